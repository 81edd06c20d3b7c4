//! A checksum of what a game's graphs can see. Recordings store it, so the method is part of the format.
//!
//! It takes in no name, and nothing that is empty or at its default. So it outlives renaming
//! things, adding a variable that stays empty, and a later release that has more properties.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Property, Slot, Store, Transform, World};
use crate::base::arithmetic::mix;
use crate::base::{GridCell, Id, Value};

fn of_text(text: &str) -> u64 {
    text.bytes().fold(0, |sum, byte| mix(sum, byte.into()))
}

fn of_number(number: f64) -> u64 {
    // The bits of a NaN differ between machines, and -0 prints as 0.
    if number == 0.0 { 0 } else { mix(1, if number.is_nan() { 0 } else { number.to_bits() }) }
}

fn of_cells(cells: &[GridCell]) -> u64 {
    of_words(cells.iter().map(|cell| cell.0))
}

fn of_words(words: impl Iterator<Item = [u8; 4]>) -> u64 {
    unordered((0..).zip(words).map(|(place, word)| at(place, u32::from_le_bytes(word).into())))
}

/// The same for any order of its parts.
fn unordered(parts: impl Iterator<Item = u64>) -> u64 {
    parts.fold(0, u64::wrapping_add)
}

/// Ties a sum to where it is, but leaves an empty one empty.
fn at(place: u64, sum: u64) -> u64 {
    if sum == 0 { 0 } else { mix(place, sum) }
}

impl World {
    pub fn checksum(&self) -> u32 {
        Summer { world: self, known: RefCell::default() }.checksum()
    }

    pub fn checksum_of(&self, value: &Value) -> u64 {
        Summer { world: self, known: RefCell::default() }.sum(value)
    }
}

struct Summer<'a> {
    world: &'a World,
    /// The sums of texts and lists that the world holds, by address.
    known: RefCell<FxHashMap<usize, u64>>,
}

impl Summer<'_> {
    fn checksum(&self) -> u32 {
        let (catalog, scenes) = (&self.world.catalog, &self.world.scenes);
        let global =
            |slot: &Slot| self.sum(&self.world.globals.get(slot.bank(), slot.offset as usize));
        let shared = catalog
            .kinds
            .iter()
            .flat_map(|(_, kind)| &kind.fields)
            .map(|(_, slot)| slot)
            .filter(|slot| slot.is_global);
        let table = |(id, shape): (crate::base::TableId, &super::TableShape)| {
            let (rows, columns) = (self.world.tables[id.index()].rows(), &shape.columns);
            let row = |row: usize| {
                at(
                    row as u64,
                    unordered(
                        columns
                            .iter()
                            .map(|(column, _)| self.sum(&self.world.cell(id, row, column))),
                    ),
                )
            };
            unordered((0..rows).map(row)).wrapping_add(at(0, rows as u64))
        };
        let parts = [
            self.world.rng.peek(),
            self.world.state.0.into(),
            self.world.contexts.count_ones().into(),
            unordered(catalog.globals.iter().map(|(_, slot)| global(slot))),
            unordered(shared.map(global)),
            unordered(catalog.tables.iter().map(table)),
            self.sum_of_objects(&self.world.objects.variables),
            of_cells(&self.world.grid.cells),
            2 * self.world.grid.frame + u64::from(self.world.grid.is_paused),
            unordered(self.world.saves.values.values().map(|value| self.sum(value))),
            scenes
                .scene
                .map_or(0, |scene| catalog.scenes.partition_point(|other| *other < scene) as u64),
            scenes.location.map_or(0, |location| {
                catalog.locations.partition_point(|other| *other < location) as u64
            }),
            u64::from(scenes.is_paused) + 2 * u64::from(scenes.has_quit),
            self.sum(&Value::Vector(self.world.scroll())),
        ];
        (unordered((1..).zip(parts).map(|(place, sum)| at(place, sum))) >> 32) as u32
    }

    fn sum_of_objects(&self, variables: &Store) -> u64 {
        let default = Transform::default();
        unordered(self.world.objects.iter().map(|object| {
            let fields = self.world.catalog.kinds[object.kind].fields.iter();
            let own = fields
                .filter(|(field, slot)| !slot.is_global && !self.world.catalog.is_mode(*field));
            let own = own
                .map(|(_, slot)| self.sum(&variables.get(slot.bank(), object.position_of(slot))));
            let property = |&property: &Property| {
                let value = object.transform.get(property);
                match &value {
                    _ if value == default.get(property) => 0,
                    // The text of a choice is made afresh each time, so its address means nothing.
                    Value::Text(choice) if !property.choices().is_empty() => {
                        mix(of_text(property.name()), at(3, of_text(choice)))
                    }
                    _ => mix(of_text(property.name()), self.sum(&value)),
                }
            };
            mix(object.serial, unordered(own.chain(Property::ALL.iter().map(property))))
        }))
    }

    /// A list can hold another many times over, so what is shared is summed only once.
    fn once<T: ?Sized>(&self, shared: &Arc<T>, sum: impl FnOnce() -> u64) -> u64 {
        let address = Arc::as_ptr(shared).addr();
        let known = self.known.borrow().get(&address).copied();
        let sum = known.unwrap_or_else(sum);
        self.known.borrow_mut().insert(address, sum);
        sum
    }

    fn sum(&self, value: &Value) -> u64 {
        match value {
            Value::None | Value::Boolean(false) => 0,
            Value::Number(number) => of_number(*number),
            Value::Boolean(true) => mix(2, 0),
            Value::Text(text) => self.once(text, || at(3, of_text(text))),
            Value::Object(id) => {
                mix(4, self.world.objects.get(*id).map_or(u64::MAX, |object| object.serial))
            }
            Value::Kind(_) => mix(5, 0),
            Value::Color(color) => at(6, u32::from_be_bytes(color.0).into()),
            Value::Vector([x, y]) => at(7, of_number(*x)).wrapping_add(at(8, of_number(*y))),
            Value::Sprite(sprite) => mix(9, sprite.frame_count().into()),
            Value::Canvas(canvas) => {
                let pixels = || of_words(canvas.rgba.as_chunks().0.iter().copied());
                mix(mix(12, canvas.width.into()), *canvas.sum.get_or_init(pixels))
            }
            Value::Tilemap(tilemap) => {
                let word = |tile: &crate::base::tiles::Tile| {
                    [
                        tile.color.0,
                        (u32::from(tilemap.look(*tile).character) << 4 | u32::from(tile.blocks))
                            .to_le_bytes(),
                    ]
                };
                mix(
                    13,
                    *tilemap.sum.get_or_init(|| of_words(tilemap.tiles().iter().flat_map(word))),
                )
            }
            Value::Element(element) => at(10, (*element).into()),
            Value::Grid(copy) => mix(11, *copy.sum.get_or_init(|| of_cells(&copy.cells))),
            Value::List(list) => {
                self.once(list, || list.iter().fold(0, |sum, item| mix(sum, self.sum(item))))
            }
        }
    }
}
