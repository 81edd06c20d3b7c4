//! The Rust types that stand for the types of ports in `nodes!`, and what a node's body gets for each.
//!
//! Most are their own values, as `f64` and `Vector` are. The others are markers: a `Target` arrives as an
//! `Option<ObjectId>`.

use std::sync::Arc;

use super::{FromValue, PortType, Returned, Subject, mismatch};
use crate::base::tiles::Tilemap;
use crate::base::vectors::Vector;
use crate::base::{
    Bank, Color, ContextId, GridCopy, Id, Key, KindId, List, Map, ObjectId, Outcome, Picture,
    SignalId, Sprite, StateId, TableId, Text, Type, Value,
};
use crate::world::{ElementSet, Spot, World, no_such};

/// Gives each Rust type its port's type, and says how it is read and how it is made into a value.
///
/// | Part | Reads |
/// |---|---|
/// | `word` | A scalar, from its register |
/// | `boxed` | A boxed value, by patterns. Any other is a run error |
/// | `with` | Anything else, given the `Reader`, the `Input` and the `Budget` |
macro_rules! port_types {
    (@argument $rust:ty, $read:ty, |$reader:pat_param, $input:ident, $budget:pat_param| $body:expr) => {
        impl<'a> Argument<'a> for $rust {
            type Read = $read;

            #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
            fn read($reader: Reader<'a>, $input: &'a Input, $budget: &mut Budget) -> Outcome<$read> {
                Ok($body)
            }
        }
    };
    ($($rust:ty: $ty:expr $(, port $port:expr)?
        $(, word $word:ty = |$scalar:ident| $from_scalar:expr)?
        $(, boxed $boxed:ty { $($pattern:pat => $value:expr),+ $(,)? })?
        $(, with $read:ty = |$reader:pat_param, $input:ident, $budget:pat_param| $body:expr)?
        $(, give $given:ty = $make:expr)?;
    )*) => {$(const _: () = {
        #[allow(unused_imports, reason = "not every type needs all")]
        use {
            $crate::base::{Budget, Outcome, Value},
            $crate::lang::frame::{Input, Reader},
            $crate::lang::registry::*,
            $crate::world::World,
        };

        impl Typed for $rust {
            fn ty() -> PortType {
                $ty.into()
            }
            $(fn port(name: &'static str, help: &'static str) -> Port {
                let make: fn(_, PortType, _) -> Port = $port;
                make(name, Self::ty(), help)
            })?
        }
        $(
            impl FromValue<'_> for $rust {
                type Read = $word;

                fn read(value: &Value) -> Outcome<$word> {
                    let $scalar = value.to_scalar();
                    Ok($from_scalar)
                }
            }
            port_types!(@argument $rust, $word, |reader, input, _| { let $scalar = reader.word(input); $from_scalar });
        )?
        $(
            impl<'a> FromValue<'a> for $rust {
                type Read = $boxed;

                #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
                fn read(value: &'a Value) -> Outcome<$boxed> {
                    match value {
                        $($pattern => Ok($value),)+
                        other => Err(mismatch(Self::ty(), other)),
                    }
                }
            }
            port_types!(@argument $rust, $boxed, |reader, input, _| <Self as FromValue>::read(reader.boxed(&input.source))?);
        )?
        $(port_types!(@argument $rust, $read, |$reader, $input, $budget| $body);)?
        $(impl Returned for $rust {
            type Given = $given;

            #[inline(always)]
            fn into_value(given: $given, _: &mut World) -> Outcome<Value> {
                Ok($make(given))
            }
        })?
    };)*};
}

/// Makes types for parameters that are one of a few words: `Type as Value: words => values`.
macro_rules! choices {
    ($($rust:ty as $read:ty: $words:expr => $all:expr;)*) => {
        $crate::lang::registry::port_types! {$(
            $rust: $crate::lang::registry::PortType::Choice(&$words),
                port |name, _, help| $crate::lang::registry::Port::choice(name, &$words, help),
                word $read = |position| $all[position as usize];
        )*}
    };
}

pub(crate) use {choices, port_types};

macro_rules! markers {
    ($($(#[$doc:meta])* $name:ident,)*) => { $($(#[$doc])* pub struct $name;)* };
}

markers! {
    /// A value of any type.
    Any,
    /// A type that the checker works out from the node's other ports.
    Inferred,
    /// A list of any one type.
    Items,
    /// The same, as a value of its own.
    OwnedItems,
    /// An item of the node's `Items`.
    Item,
    /// A map, whose values are the node's `Item`.
    Entries,
    /// A key of the node's `Entries`.
    EntryKey,
    /// A list of such keys.
    EntryKeys,
    /// A list or a map, by its length.
    Collection,
    /// Named values, such as a Function's inputs.
    Values,
    /// An object or `none`, which may have been destroyed.
    Object,
    /// An object, or nothing if it is `none` or destroyed.
    Living,
    /// The same, and `self` if it is left out.
    Target,
    Location,
    Kind,
    /// An element, by its number.
    Element,
    /// An element, or a list of them.
    Group,
    /// A vector that addresses a cell of the grid. It gives nothing beyond a wall.
    CellAt,
    /// A text that names something, and so is too short to count any work for.
    Name,
    Variable,
    Event,
    Timer,
    /// A table's row, by name or by index.
    Row,
    /// A table's column, by name or by id.
    Column,
    /// A value of the type of the node's `Column`.
    TableValue,
}

pub type Canvas = Picture;

/// A number or a vector.
#[derive(Clone, Copy)]
pub enum Measure {
    Number(f64),
    Vector(Vector),
}

impl Measure {
    /// A number beside a vector stands for both its parts.
    #[inline]
    pub fn parts(self) -> Vector {
        match self {
            Self::Number(number) => [number; 2],
            Self::Vector(vector) => vector,
        }
    }

    #[inline]
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        self.zip(Self::Number(0.0), |part, _| function(part))
    }

    #[inline]
    pub fn zip(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Self::Number(function(a, b)),
            _ => Self::Vector([0, 1].map(|axis| function(self.parts()[axis], other.parts()[axis]))),
        }
    }
}

pub fn key_named(name: &str) -> Outcome<Key> {
    Key::named(name).ok_or_else(|| no_such("key", name, Key::NAMES.iter().copied()))
}

#[cold]
fn none_for(ty: Type) -> crate::base::Fault {
    mismatch(ty.into(), &Value::None)
}

port_types! {
    f64: Type::Number, word f64 = |it| it, give f64 = Value::Number;
    bool: Type::Boolean, word bool = |it| it != 0.0, give bool = Value::Boolean;
    Color: Type::Color, word Color = |it| Color((it as u32).to_be_bytes()), give Color = Value::Color;
    Element: Type::Element, word u8 = |it| it as u8, give u8 = Value::Element;
    Vector: Type::Vector, with Vector = |reader, it, _| reader.vector(it), give Vector = Value::Vector;
    Measure: PortType::Measure,
        with Self = |reader, it, _| match it.bank {
            Bank::Vector => Self::Vector(reader.vector(it)),
            _ => Self::Number(reader.word(it)),
        },
        give Self = |it| match it {
            Self::Number(it) => Value::Number(it),
            Self::Vector(it) => Value::Vector(it),
        };

    &str: Type::Text, boxed &'a Text { Value::Text(it) => it };
    Name: Type::Text, boxed Text { Value::Text(it) => it.clone() };
    Text: Type::Text,
        with Text = |reader, it, budget| {
            let text = <Name as Argument>::read(reader, it, budget)?;
            budget.go_through(text.len() as u64).map(|()| text)?
        },
        give Text = Value::Text;

    Object: Type::Object, word Option<ObjectId> = |it| ObjectId::from_scalar(it), give Option<ObjectId> = Value::from;
    Location: Type::Location,
        word Option<ObjectId> = |it| ObjectId::from_scalar(it),
        give Option<ObjectId> = Value::from;
    ObjectId: Type::Object,
        word Self = |it| ObjectId::from_scalar(it).ok_or_else(|| none_for(Type::Object))?,
        give Self = Value::Object;
    Living: Type::Object,
        with Option<ObjectId> = |reader, it, _| {
            ObjectId::from_scalar(reader.word(it)).filter(|&id| reader.variables.objects.exists(id))
        };
    Target: Type::Object, port |name, ty, help| Port::data(name, ty, help).or_self(),
        with Option<ObjectId> = |reader, it, budget| Living::read(reader, it, budget)?;
    Kind: Type::Kind,
        word KindId = |it| KindId((it as u32).checked_sub(1).ok_or_else(|| none_for(Type::Kind))?),
        give Option<KindId> = |it: Option<_>| it.map_or(Value::None, Value::Kind);

    Sprite: Type::Sprite, boxed &'a Arc<Sprite> { Value::Sprite(it) => it };
    Canvas: Type::Canvas, boxed &'a Arc<Picture> { Value::Canvas(it) => it }, give Arc<Picture> = Value::Canvas;
    Arc<Picture>: Type::Canvas, boxed Self { Value::Canvas(it) => Arc::clone(it) };
    Tilemap: Type::Tilemap, boxed Arc<Tilemap> { Value::Tilemap(it) => Arc::clone(it) };
    GridCopy: Type::Grid, boxed Arc<GridCopy> { Value::Grid(it) => Arc::clone(it) }, give Arc<GridCopy> = Value::Grid;
    CellAt: PortType::Spot, with Option<Spot> = |reader, it, _| reader.grid.aim(reader.vector(it));
    Group: PortType::Group,
        with ElementSet = |reader, it, budget| {
            let group = reader.input(it);
            budget.spend(Group::work(&group)).map(|()| ElementSet::of(&group))?
        };

    Any: Type::Any, with Value = |reader, it, _| reader.input(it).into_owned(), give Value = Value::from;
    Item: PortType::Item, with Value = |reader, it, _| reader.input(it).into_owned(), give Value = Value::from;
    Items: PortType::Items, boxed &'a List { Value::List(it) => it };
    OwnedItems: PortType::Items, boxed List { Value::List(it) => it.clone() };
    Entries: PortType::Entries, boxed &'a Map { Value::Map(it) => it };
    EntryKey: PortType::Key,
        with Value = |reader, it, budget| {
            let key = reader.input(it).into_owned();
            budget.go_through(key.weight()).map(|()| key)?
        };
    EntryKeys: PortType::Keys, boxed &'a List { Value::List(it) => it };
    Collection: PortType::Collection, boxed usize { Value::List(it) => it.len(), Value::Map(it) => it.len() };
    Inferred: PortType::Inferred;
    Values: PortType::Inferred, port |name, _, help| Port::values(name, help);

    Key: NameOf::Key, with Key = |reader, it, _| <Key as FromValue>::read(&reader.input(it))?;
    Variable: NameOf::Variable, port Port::parameter;
    Event: NameOf::Event, port Port::parameter, boxed Text { Value::Text(it) => it.clone() };
    // The compiler has put the signal's id in the place of the timer's name.
    Timer: NameOf::Timer, port Port::parameter, with SignalId = |reader, it, _| Id::from_index(reader.word(it) as usize);
    StateId: NameOf::State, port Port::parameter, word Self = |it| Id::from_index(it as usize);
    ContextId: NameOf::Context, port Port::parameter, word Self = |it| Id::from_index(it as usize);
    TableId: NameOf::Table, with Self = |reader, it, _| reader.variables.catalog.table(&reader.input(it))?;
    Row: NameOf::Row, with Value = |reader, it, _| reader.input(it).into_owned();
    Column: NameOf::Column, with Value = |reader, it, _| reader.input(it).into_owned();
    TableValue: NameOf::Cell, with Value = |reader, it, _| reader.input(it).into_owned(), give Value = Value::from;
}

impl Group {
    /// The work of reading through one.
    pub fn work(group: &Value) -> u64 {
        if let Value::List(list) = group { list.len() as u64 / 32 } else { 0 }
    }
}

impl FromValue<'_> for Key {
    type Read = Key;

    fn read(value: &Value) -> Outcome<Key> {
        match value {
            Value::Text(name) => key_named(name),
            number => Ok(Key::numbered(number.to_scalar() as usize)),
        }
    }
}

/// A trigger is given its timer's name.
impl FromValue<'_> for Timer {
    type Read = Text;

    fn read(value: &Value) -> Outcome<Text> {
        <Name as FromValue>::read(value)
    }
}

impl Subject for Items {
    type Contents = List;

    #[inline(always)]
    fn of(value: &mut Value) -> Outcome<&mut List> {
        if let Value::List(list) = value { Ok(list) } else { Err(mismatch(PortType::Items, value)) }
    }
}

impl Subject for Text {
    type Contents = Text;

    #[inline(always)]
    fn of(value: &mut Value) -> Outcome<&mut Text> {
        if let Value::Text(text) = value {
            Ok(text)
        } else {
            Err(mismatch(Type::Text.into(), value))
        }
    }
}

impl Returned for Sprite {
    type Given = Sprite;

    fn into_value(sprite: Sprite, world: &mut World) -> Outcome<Value> {
        world.budget.allocate(Sprite::BYTES).map(|()| Value::Sprite(Arc::new(sprite)))
    }
}

macro_rules! counted {
    ($($port:ty: $given:ty),*) => {$(
        impl Returned for $port {
            type Given = $given;

            fn into_value(given: $given, world: &mut World) -> Outcome<Value> {
                given.counted(&mut world.budget)
            }
        }
    )*};
}

counted!(Items: List, EntryKeys: List, Entries: Map);

impl Subject for Entries {
    type Contents = Map;

    fn of(value: &mut Value) -> Outcome<&mut Map> {
        if let Value::Map(map) = value { Ok(map) } else { Err(mismatch(PortType::Entries, value)) }
    }
}
