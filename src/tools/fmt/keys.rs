//! The order of keys in each sort of file. Names that the author chose keep the author's order.

use rustc_hash::FxHashMap;
use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::tree::{Entry, Value};
use crate::base::sections;
use crate::content::format::*;
use crate::lang::nodes;
use crate::world::Property;

pub fn arrange_game(file: &mut Entry) {
    for part in tall(order_like::<GameFile>(file)) {
        match part.name {
            "limits" => order::<LimitsEntry>(part),
            "screen" => order::<ScreenEntry>(part),
            "grid" => order::<GridEntry>(part),
            "variables" => declarations(part),
            "structures" => part.entries().iter_mut().for_each(declarations),
            "sprites" => part.entries().iter_mut().for_each(order::<SpriteEntry>),
            "particles" => tall(part).for_each(order::<ParticlesEntry>),
            "tables" => tall(part).for_each(table),
            "timelines" => tall(part)
                .flat_map(|it| tall_part::<TimelineEntry>(it, "keys"))
                .for_each(order::<KeyframeEntry>),
            "tilesets" => tall(part)
                .flat_map(|it| tall_part::<TilesetEntry>(it, "legend"))
                .for_each(order::<TileEntry>),
            "tilemaps" => {
                tall(part).for_each(|it| tall_part::<TilemapEntry>(it, "rows").for_each(drop))
            }
            "objects" => tall(part).for_each(|kind| {
                transform(kind);
                tall_part::<ObjectEntry>(kind, "contents").for_each(placement);
            }),
            "scene" | "scenes" => tall(part).for_each(placement),
            "map" => tall(order_like::<MapEntry>(part)).flat_map(tall).for_each(placement),
            _ => section(part),
        }
    }
}

macro_rules! arrange_sections {
    ($($(#[$help:meta])* $kind:ident $key:ident: $entry:ty => $kept:ty, $noun:literal;)*) => {
        /// In a section whose entries have keys, each entry gets a line and its keys are ordered.
        fn section(part: &mut Entry) {
            let keys = match part.name {
                $(stringify!($key) => keys_of::<$entry>(),)*
                _ => &[],
            };
            if !keys.is_empty() {
                let order = Order::of(keys.iter().copied());
                tall(part).for_each(|entry| order.apply(entry));
            }
        }
    };
}

sections!(arrange_sections);

pub fn arrange_graph(file: &mut Entry, flow_order: &[&str]) {
    for part in tall(order_like::<GraphFile>(file)) {
        match part.name {
            "shared" | "instance" | "locals" => declarations(part),
            "nodes" => {
                Order::of(flow_order.iter().copied()).apply(part);
                tall(part).for_each(node);
            }
            "comments" => _ = tall(part),
            "frames" => tall(part).for_each(order::<FrameEntry>),
            // By id, so that rewiring nodes leaves it as it is.
            "layout" => tall(part).into_slice().sort_by_key(|place| place.name),
            _ => {}
        }
    }
}

pub fn arrange_script(file: &mut Entry) {
    let keys = keys_of::<CommandEntry>().iter().copied().filter(|key| *key != "note");
    let command = Order::of(keys.chain(["note"]));
    for part in tall(order_like::<ScriptFile>(file)) {
        match part.name {
            "trace" => order::<TraceEntry>(part),
            "script" => tall(part).for_each(|entry| {
                command.apply(entry);
                entry.parts("changes").flat_map(tall).for_each(drop);
                // Rows of cells stand one under another, as on the grid.
                let cells = entry.parts("set_cells");
                cells.flat_map(|it| tall_part::<CellsEntry>(it, "rows")).for_each(drop);
            }),
            _ => {}
        }
    }
}

fn node(entry: &mut Entry) {
    let registry = nodes::offered();
    let definition = entry.json.get("type").and_then(|ty| registry.get(ty.as_text()?));
    Order::of(["type"].into_iter().chain(definition.iter().flat_map(|node| node.keys())))
        .apply(entry);
}

fn declarations(variables: &mut Entry) {
    let order = Order::of(["type", "value", "saved", "saved_as"]);
    variables.entries().iter_mut().for_each(|variable| order.apply(variable));
}

fn table(table: &mut Entry) {
    let mut cells = vec!["name"];
    let columns = table.json.get("columns").and_then(|columns| columns.as_object());
    cells.extend(columns.into_iter().flat_map(Named::keys).map(|name| name.as_str()));
    let order = Order::of(cells);
    tall_part::<TableEntry>(table, "rows").for_each(|row| order.apply(row));
}

fn placement(entry: &mut Entry) {
    transform(order_like::<PlacementEntry>(entry));
}

/// Orders an entry, and gives a line of its own to each of the entries in one of its parts.
fn tall_part<'e, 'a, T: Deserialize<'static>>(
    entry: &'e mut Entry<'a>,
    name: &str,
) -> impl Iterator<Item = &'e mut Entry<'a>> {
    order_like::<T>(entry).parts(name).flat_map(tall)
}

fn transform(owner: &mut Entry) {
    owner.parts("transform").for_each(|transform| Order::of(Property::names()).apply(transform));
}

/// Gives each of the entries inside a line of its own.
fn tall<'e, 'a>(entry: &'e mut Entry<'a>) -> std::slice::IterMut<'e, Entry<'a>> {
    if let Value::Group(group) = &mut entry.value {
        group.is_tall = true;
    }
    entry.entries().iter_mut()
}

fn order_like<'e, 'a, T: Deserialize<'static>>(entry: &'e mut Entry<'a>) -> &'e mut Entry<'a> {
    order::<T>(entry);
    entry
}

fn order<T: Deserialize<'static>>(entry: &mut Entry) {
    Order::of(keys_of::<T>().iter().copied()).apply(entry);
}

struct Order<'k>(FxHashMap<&'k str, usize>);

impl<'k> Order<'k> {
    fn of(keys: impl IntoIterator<Item = &'k str>) -> Self {
        let mut ranks = FxHashMap::default();
        for (rank, key) in keys.into_iter().enumerate() {
            ranks.entry(key).or_insert(rank);
        }
        Self(ranks)
    }

    /// Other keys go last, as they were. An array's items have no keys, so they never move.
    fn apply(&self, entry: &mut Entry) {
        entry.entries().sort_by_cached_key(|inner| *self.0.get(inner.name).unwrap_or(&usize::MAX));
    }
}

/// The keys of one of the file format's structs, in the order of its fields.
fn keys_of<T: Deserialize<'static>>() -> &'static [&'static str] {
    let mut keys: &[&str] = &[];
    let _ = T::deserialize(KeyCatcher(&mut keys));
    keys
}

/// A deserializer that only notes which keys it is asked for.
struct KeyCatcher<'k>(&'k mut &'static [&'static str]);

impl<'de> Deserializer<'de> for KeyCatcher<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("there is nothing to read"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
