//! What the engine does with each type of value, in one table. `base/types.rs` has what the checker knows of it.
//!
//! Printed text, hashes and saved JSON are stored formats, so a type's entries for them never change.

use std::fmt::Write;
use std::sync::Arc;

use super::checkpoint::DeepCopy;
use super::checksum::{Hasher, at, of_canvas, of_cells, of_number, unordered};
use super::print::{Printer, Printing};
use super::public_value::{Object, Value as Public};
use super::saves::json::{Decoder, Encoder, SMALL, picture_bytes, saved_elements, text_bytes};
use super::{Carrier, Catalog, Census};
use crate::base::arithmetic::mix;
use crate::base::words::push_number;
use crate::base::{Color, List, Map, Outcome, Type, Value, fail};
use crate::content::format::Json;

/// Makes one function for each operation, with an arm for each type, so that a missing entry fails to build.
///
/// In an entry `it` is the value's contents, and `with` is what does the operation.
///
/// | Entry | `with` | Gives |
/// |---|---|---|
/// | `print` | `Printing` | Nothing. It adds the value's text |
/// | `hash` | `Hasher` | A hash that no name goes into, and that is 0 for an empty value |
/// | `reload` | `Carrier` | The same value in a new version of the game |
/// | `export` | `Printer` | The value for a host program, or `None` to give it the printed text |
/// | `count` | `Census` | Nothing. It adds the memory that is not counted yet |
/// | `hold`, `copy` | `DeepCopy` | Nothing. The two passes of a checkpoint, over what a graph can change in place |
/// | `most_bytes` | `Catalog` | An upper bound on the length of its JSON. A type with no `saved` cannot be saved |
/// | `save` | `Encoder` | Nothing. It adds the JSON |
/// | `load` | `Decoder` | The value of `{ "the type's name": it }`, or `None` if that is wrong |
macro_rules! value_types {
    (|$it:ident, $with:ident| inline { $($inline:ident $entries:tt)* } heap {$(
        $heap:ident { count: $count:expr, hold: $hold:expr, copy: $copy:expr, $($rest:tt)* }
    )*}) => {
        value_types!(@all $it $with $($inline $entries)* $($heap { $($rest)* })*);
        value_types!(@heap $it $with count(&Value, Census) [$($inline)*] $($heap $count)*);
        value_types!(@heap $it $with hold(&Value, DeepCopy) [$($inline)*] $($heap $hold)*);
        value_types!(@heap $it $with copy(&mut Value, DeepCopy) [$($inline)*] $($heap $copy)*);
    };
    (@heap $it:ident $with:ident $name:ident($value:ty, $by:ty) [$($inline:ident)*] $($heap:ident $body:expr)*) => {
        #[inline]
        #[allow(unused_variables, reason = "not every type needs both")]
        pub fn $name(value: $value, $with: &mut $by) {
            match value {
                Value::None $(| Value::$inline(_))* => {}
                $(Value::$heap($it) => $body,)*
            }
        }
    };
    (@all $it:ident $with:ident $($variant:ident {
        print: $print:expr, hash: $hash:expr, reload: $reload:expr, export: $export:expr,
        $(saved { most_bytes: $bytes:expr, save: $save:expr, load: $load:expr $(,)? })?
    })*) => {
        value_types!(@each $it $with print(&mut Printing) -> (), $with.add("none"), $($variant $print)*);
        value_types!(@each $it $with hash(&mut Hasher) -> u64, 0, $($variant $hash)*);
        value_types!(@each $it $with reload(&mut Carrier) -> Value, Value::None, $($variant $reload)*);
        value_types!(@each $it $with export(Printer) -> Option<Public>, Some(Public::None), $($variant $export)*);
        value_types!(@each $it $with save(&mut Encoder) -> (), $with.add("null"), $(
            $variant value_types!(@or $($save,)? $with.add("null"))
        )*);
        value_types!(@each $it $with most_bytes(&Catalog) -> Outcome<u64>, Ok(SMALL / 2), $(
            $variant value_types!(@or $(Ok($bytes),)? fail!("{} cannot be saved", Value::$variant($it.to_owned()).described()))
        )*);

        /// Whether values of a type that holds no others can be saved.
        pub fn can_be_saved(ty: &Type) -> bool {
            matches!(ty, Type::Any | Type::Unknown)
                $(|| value_types!(@or $({ stringify!($bytes); matches!(ty, Type::$variant { .. }) },)? false))*
        }

        #[allow(unused_variables, reason = "not every type needs both")]
        pub fn load(ty: &Type, $it: &Json, $with: &mut Decoder) -> Option<Value> {
            $($(if let Type::$variant { .. } = ty { return $load; })?)*
            None
        }
    };
    (@each $it:ident $with:ident $name:ident($by:ty) -> $result:ty, $none:expr, $($variant:ident $body:expr)*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "not every type needs both")]
        pub fn $name(value: &Value, $with: $by) -> $result {
            match value {
                Value::None => $none,
                $(Value::$variant($it) => $body,)*
            }
        }
    };
    (@or $first:expr $(, $second:expr)?) => { $first };
}

value_types! { |it, with|
    inline {
        Number {
            print: push_number(with.out, *it),
            hash: of_number(*it),
            reload: Value::Number(*it),
            export: Some(Public::Number(*it)),
            saved {
                most_bytes: SMALL / 2,
                save: with.number(*it),
                load: it.as_text()?.parse().ok().map(Value::Number),
            }
        }
        Boolean {
            print: with.add(if *it { "true" } else { "false" }),
            hash: if *it { mix(2, 0) } else { 0 },
            reload: Value::Boolean(*it),
            export: Some(Public::Boolean(*it)),
            saved { most_bytes: SMALL / 2, save: with.add(if *it { "true" } else { "false" }), load: None }
        }
        Object {
            print: with.add(&with.printer.object_name(*it)),
            hash: with.object(*it),
            reload: Value::Object(with.reference(*it)),
            export: Some(Public::Object(Object(*it))),
        }
        Kind {
            print: with.add(with.printer.catalog.kinds.name(*it)),
            hash: mix(5, 0),
            reload: with.kind(*it).or_else(|| with.renamed_kind(*it)).map_or(Value::None, Value::Kind),
            export: None,
            saved {
                most_bytes: SMALL + text_bytes(with.saved.kinds.name(*it)),
                save: with.typed("kind", |with| with.text(with.catalog.saved.kinds.name(*it))),
                load: with.kind(it),
            }
        }
        Color {
            print: with.add(&it.to_string()),
            hash: at(6, u32::from_be_bytes(it.0).into()),
            reload: Value::Color(*it),
            export: Some(Public::Color(it.0)),
            saved {
                most_bytes: SMALL / 2,
                save: with.typed("color", |with| with.text(&it.to_string())),
                load: Color::parse(it.as_text()?).map(Value::Color),
            }
        }
        Element {
            print: with.add(&with.printer.catalog.element_name(*it)),
            hash: at(10, (*it).into()),
            reload: Value::Element(with.element(*it)),
            export: None,
            saved {
                most_bytes: SMALL + with.saved.element(*it).map_or(0, text_bytes),
                save: with.typed("element", |with| with.element(*it)),
                load: with.element(it),
            }
        }
        Vector {
            print: with.vector(*it),
            hash: at(7, of_number(it[0])).wrapping_add(at(8, of_number(it[1]))),
            reload: Value::Vector(*it),
            export: Some(Public::Vector(*it)),
            saved {
                most_bytes: SMALL,
                save: with.typed("vector", |with| with.array(*it, Encoder::number)),
                load: Decoder::vector(it),
            }
        }
        Released {
            print: with.add(it),
            hash: 0,
            reload: Value::Released(Arc::clone(it)),
            export: None,
        }
    }
    heap {
        Text {
            count: with.text(it),
            hold: (),
            copy: (),
            print: with.text(it),
            hash: with.text(it),
            reload: Value::Text(it.clone()),
            export: Some(Public::Text(it.to_string())),
            saved { most_bytes: text_bytes(it), save: with.text(it), load: None }
        }
        List {
            count: with.once(it, List::BYTES + List::ITEM_BYTES * it.len() as u64, |with| with.values(it.boxed_items())),
            hold: with.hold(it, |with| it.boxed_items().for_each(|item| hold(item, with))),
            copy: with.copy(it, |with, list| list.copied(|item| copy(item, with))),
            print: with.items(it),
            hash: with.once(it, |with| it.iter().fold(0, |sum, item| mix(sum, hash(&item, with)))),
            reload: with.once(it, |with| Value::List(it.iter().map(|item| reload(&item, with)).collect())),
            export: Some(Public::List(it.iter().map(|item| Public::of(&item, with)).collect())),
            saved {
                most_bytes: 3 + it.iter().map(|item| most_bytes(&item, with)).sum::<Outcome<u64>>()?,
                save: with.array(it.iter(), |with, item| save(&item, with)),
                load: None,
            }
        }
        Map {
            count: with.once(it, Map::BYTES + Map::ENTRY_BYTES * it.len() as u64, |with| {
                with.values(it.iter().flat_map(|(key, value)| [key, value]))
            }),
            hold: with.hold(it, |with| it.iter().for_each(|(_, value)| hold(value, with))),
            copy: with.copy(it, |with, map| map.copied(|value| copy(value, with))),
            print: with.entries(it),
            hash: with.once(it, |with| {
                unordered(it.iter().map(|(key, value)| mix(mix(14, hash(key, with)), hash(value, with))))
            }),
            reload: with.once(it, |with| with.map(it)),
            export: Some(Public::of_map(it, with)),
            saved {
                most_bytes: it.iter().try_fold(SMALL, |sum, (key, value)| {
                    Outcome::Ok(sum + 3 + most_bytes(key, with)? + most_bytes(value, with)?)
                })?,
                save: with.typed("map", |with| with.map(it)),
                load: None,
            }
        }
        Structure {
            count: with.once(it, it.bytes(), |with| with.values(it.values())),
            hold: with.hold(it, |with| it.values().iter().for_each(|value| hold(value, with))),
            copy: with.copy(it, |with, record| record.copied(|value| copy(value, with))),
            print: with.fields(it),
            hash: with.once(it, |with| with.record(it)),
            reload: with.once(it, |with| with.record(it)),
            export: Some(Public::of_record(it, with)),
            saved {
                most_bytes: it.fields().try_fold(SMALL + text_bytes(&it.structure().saved_as), |sum, (field, value)| {
                    Outcome::Ok(sum + text_bytes(&field.saved_as) + most_bytes(value, with)?)
                })?,
                save: with.typed("structure", |with| with.record(it)),
                load: None,
            }
        }
        Sprite {
            count: with.sprite(it),
            hold: with.hold_sprite(it),
            copy: with.copy_sprite(it),
            print: with.add(&it.name),
            hash: mix(9, it.frame_count().into()),
            reload: Value::Sprite(with.sprite(it)),
            export: None,
        }
        Grid {
            count: with.once(it, it.bytes(), |_| ()),
            hold: (),
            copy: (),
            print: _ = write!(with.out, "grid({} by {})", it.size[0], it.size[1]),
            hash: mix(11, *it.sum.get_or_init(|| of_cells(&it.cells))),
            reload: Value::Grid(Arc::clone(it)),
            export: None,
            saved {
                most_bytes: picture_bytes(it.bytes()) + saved_elements(it, with).map(text_bytes).sum::<u64>(),
                save: with.typed("grid", |with| with.grid(it)),
                load: with.grid(it),
            }
        }
        Canvas {
            count: with.canvas(it),
            hold: with.hold(it, |_| ()),
            copy: with.copy_leaf(it),
            print: _ = write!(with.out, "canvas({} by {})", it.width, it.height),
            hash: mix(mix(12, it.width.into()), of_canvas(it)),
            reload: Value::Canvas(Arc::clone(it)),
            export: None,
            saved {
                most_bytes: picture_bytes(it.rgba.len() as u64),
                save: with.typed("canvas", |with| with.canvas(it)),
                load: Decoder::canvas(it),
            }
        }
        Tilemap {
            count: with.once(it, it.bytes(), |_| ()),
            hold: with.hold(it, |_| ()),
            copy: with.copy_leaf(it),
            print: with.add(&it.name),
            hash: mix(13, it.checksum()),
            reload: with.tilemap(it),
            export: None,
        }
    }
}
