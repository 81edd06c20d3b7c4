//! Hashes of values, and a checksum of all that a game's graphs can see. Recordings store them, so the method is part
//! of the format.
//!
//! They take in no name, and nothing that is empty or at its default. So they outlive renaming things, and a later
//! release that has more properties.

use rustc_hash::FxHashMap;

use super::{Property, Slot, Transform, World, value_types};
use crate::base::arithmetic::mix;
use crate::base::{
    Counted, GridCell, Id, ObjectId, Picture, PlacementId, Record, StructureField, TableId, Text,
    Value,
};

pub(super) fn of_text(text: &str) -> u64 {
    text.bytes().fold(0, |sum, byte| mix(sum, byte.into()))
}

pub(super) fn of_number(number: f64) -> u64 {
    // The bits of a NaN differ between machines, and -0 prints as 0.
    if number == 0.0 { 0 } else { mix(1, if number.is_nan() { 0 } else { number.to_bits() }) }
}

pub(super) fn of_cells(cells: &[GridCell]) -> u64 {
    of_words(cells.iter().map(|cell| cell.0))
}

pub(super) fn of_canvas(canvas: &Picture) -> u64 {
    *canvas.sum.get_or_init(|| of_words(canvas.rgba.as_chunks().0.iter().copied()))
}

fn of_words(words: impl Iterator<Item = [u8; 4]>) -> u64 {
    unordered((0..).zip(words).map(|(place, word)| at(place, u32::from_le_bytes(word).into())))
}

/// The same for any order of its parts.
pub(super) fn unordered(parts: impl Iterator<Item = u64>) -> u64 {
    parts.fold(0, u64::wrapping_add)
}

/// Ties a sum to where it is, but leaves an empty one empty.
pub(super) fn at(place: u64, sum: u64) -> u64 {
    if sum == 0 { 0 } else { mix(place, sum) }
}

pub struct Hasher<'a> {
    pub(super) world: &'a World,
    /// The hashes of texts and lists that the world holds, by address.
    known: FxHashMap<usize, u64>,
    /// For the hashes of changes: the generations of the objects that do not count, in order.
    untracked: Option<&'a [u32]>,
}

impl<'a> Hasher<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, known: FxHashMap::default(), untracked: None }
    }

    /// One whose hashes stay the same if the game gets a decoration, or a structure gets a field.
    pub(super) fn of_changes(world: &'a World, untracked: &'a [u32]) -> Self {
        Self { untracked: Some(untracked), ..Self::new(world) }
    }

    pub(super) fn object(&self, id: ObjectId) -> u64 {
        let World { objects, catalog, .. } = self.world;
        let Some(untracked) = self.untracked else {
            return mix(4, objects.get(id).map_or(u64::MAX, |object| object.serial));
        };
        // A placement goes by where it starts, and any other object by how many that count were made before it.
        if let Some(placement) = catalog.placement(id) {
            return placement.transform.position.map(of_number).into_iter().fold(4, mix);
        }
        let before = catalog.scene.len() + untracked.partition_point(|&it| it < id.generation);
        mix(4, u64::from(id.generation).wrapping_sub(before as u64))
    }

    pub(super) fn record(&mut self, record: &Record) -> u64 {
        let field = |(field, value): (&StructureField, &Value)| {
            let start = self.untracked.map_or(0, |_| self.value(&field.start));
            self.value(value).wrapping_sub(start)
        };
        at(15, unordered(record.fields().map(field)))
    }

    pub fn value(&mut self, value: &Value) -> u64 {
        value_types::hash(value, self)
    }

    pub(super) fn checksum(&mut self) -> u32 {
        let World { catalog, scenes, grid, globals, .. } = self.world;
        let world = self.world;
        let global = |slot: &Slot| globals.get(slot.bank(), slot.offset as usize);
        let fields = catalog.kinds.iter().flat_map(|(_, kind)| &kind.fields).map(|(_, slot)| slot);
        let position = |among: &[PlacementId], id| among.partition_point(|it| *it < id) as u64;
        let parts = [
            world.rng.peek(),
            world.state.0.into(),
            world.contexts.count_ones().into(),
            self.values(catalog.globals.iter().map(|(_, slot)| global(slot))),
            self.values(fields.filter(|slot| slot.is_global).map(global)),
            unordered(catalog.tables.iter().map(|(id, _)| self.table(id))),
            self.objects(),
            of_cells(&grid.cells),
            2 * grid.frame + u64::from(grid.is_paused),
            self.values(world.saves.values.values().cloned()),
            scenes.scene.map_or(0, |scene| position(&catalog.scenes, scene)),
            scenes.location.map_or(0, |location| position(&catalog.locations, location)),
            u64::from(scenes.is_paused) + 2 * u64::from(scenes.has_quit),
            self.value(&Value::Vector(world.view().scroll())),
        ];
        (unordered((1..).zip(parts).map(|(place, sum)| at(place, sum))) >> 32) as u32
    }

    fn values(&mut self, values: impl Iterator<Item = Value>) -> u64 {
        unordered(values.map(|value| self.value(&value)))
    }

    fn table(&mut self, id: TableId) -> u64 {
        let world = self.world;
        let (rows, columns) = (world.tables[id.index()].rows(), &world.catalog.tables[id].columns);
        let cells = |row| columns.iter().map(move |(column, _)| world.cell(id, row, column));
        let sum = unordered((0..rows).map(|row| at(row as u64, self.values(cells(row)))));
        sum.wrapping_add(at(0, rows as u64))
    }

    fn objects(&mut self) -> u64 {
        let (World { catalog, objects, .. }, default) = (self.world, Transform::default());
        unordered(objects.iter().map(|object| {
            let fields = catalog.kinds[object.kind].fields.iter();
            let own = fields.filter(|(field, slot)| !slot.is_global && !catalog.is_mode(*field));
            let own = self.values(
                own.map(|(_, slot)| objects.variables.get(slot.bank(), object.position_of(slot))),
            );
            let property = |&property: &Property| {
                let value = object.transform.get(property);
                let is_default = value == default.get(property);
                if is_default { 0 } else { mix(of_text(property.name()), self.value(&value)) }
            };
            mix(object.serial, own.wrapping_add(unordered(Property::ALL.iter().map(property))))
        }))
    }

    pub(super) fn text(&mut self, text: &Text) -> u64 {
        let hash = |_: &mut Self| at(3, of_text(text));
        if let Text::Long(long) = text { self.once(long, hash) } else { hash(self) }
    }

    /// A list can hold another many times over, so what is shared is hashed only once.
    pub(super) fn once(
        &mut self,
        shared: &impl Counted,
        hash: impl FnOnce(&mut Self) -> u64,
    ) -> u64 {
        let address = shared.address();
        let sum = self.known.get(&address).copied().unwrap_or_else(|| hash(self));
        self.known.insert(address, sum);
        sum
    }
}
