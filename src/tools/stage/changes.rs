//! Moving, resizing, turning and restacking, as changes to properties.

use std::collections::BTreeMap;

use super::{Address, Item, Role, Selection, Stage};
use crate::base::Value;
use crate::base::arithmetic::Numbers;
use crate::base::vectors::{Vector, minus, plus, rotated};
use crate::base::words::quoted;
use crate::content::format::GAME_FILE;
use crate::tools::edit::{Edit, List, coalesced};
use crate::tools::literals::{literal_json, one_line};
use crate::world::Property;

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub address: Address,
    pub property: Property,
    pub value: Value,
}

impl std::fmt::Display for Change {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}", self.property.name(), one_line(&literal_json(&self.value)))
    }
}

/// The changes, or why there can be none.
type Changes = Result<Vec<Change>, String>;

/// The grid that edges snap to.
#[derive(Clone, Copy, Debug)]
pub struct Snap {
    pub corner: Vector,
    pub step: f64,
    /// How near to another location's edge one must come to meet it.
    pub reach: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Restack {
    Front,
    Forward,
    Backward,
    Back,
}

impl Snap {
    /// The way to the nearest line of the grid.
    fn pull(&self, axis: usize, along: f64) -> f64 {
        ((along - self.corner[axis]) / self.step).round() * self.step + self.corner[axis] - along
    }
}

fn least(pulls: impl Iterator<Item = f64>) -> Option<f64> {
    pulls.min_by(|a, b| a.abs().total_cmp(&b.abs()))
}

/// Where an item starts and ends along an axis.
fn edges(item: &Item, axis: usize) -> [f64; 2] {
    let area = item.outline.bounds();
    [[area.x, area.x + area.width], [area.y, area.y + area.height]][axis]
}

impl Stage {
    /// Refuses a change that cannot be written, or that would replace an expression.
    pub(super) fn check(&self, item: &Item, properties: &[Property]) -> Result<(), String> {
        let title = quoted(item.entry.title());
        if let Address::Tiled(..) = item.entry.address {
            let file = self.layout.written(&item.entry.address)["file"].as_str();
            return Err(format!(
                "{title} comes from {}. Edit it in Tiled",
                file.unwrap_or_default()
            ));
        }
        match properties.iter().find(|it| item.entry.follows.contains(it)).map(|it| it.name()) {
            Some(name) => Err(format!(
                "The {name} of {title} follows an expression. Replace that under Properties first"
            )),
            None => Ok(()),
        }
    }

    /// One item for each entry that is selected and can be changed.
    pub(super) fn selected(&self, selection: &Selection) -> Vec<&Item> {
        let mut left = selection.clone();
        let is_first = |item: &&Item| item.role == Role::Object && left.remove(&item.entry.address);
        self.items.iter().filter(is_first).collect()
    }

    /// Short enough to read in the file.
    pub(super) fn tidied(&self, number: f64) -> f64 {
        match self.layout.catalog.numbers {
            Numbers::Int16 => number.round() + 0.0,
            _ => (number * 100.0).round() / 100.0 + 0.0,
        }
    }

    /// The property that says where an item is, and its value once the item has gone this way in the world.
    pub(super) fn position_after(&self, item: &Item, by: Vector) -> (Property, Vector) {
        let is_relative = item.parent.is_some() && !item.is_placed_in_world();
        let has_offset = is_relative && item.container.is_none();
        let property = if has_offset { Property::Offset } else { Property::Position };
        let by = match item.parent.filter(|_| is_relative) {
            Some(parent) => {
                let mut moved = (*item.transform).clone();
                moved.position = plus(moved.position, by);
                minus(self.items[parent].transform.offset_of(&moved), moved.anchoring().offset)
            }
            None => by,
        };
        let inherited = self.layout.inherited(&item.entry).get(property);
        let Value::Vector(old) = *item.entry.value(property).unwrap_or(&inherited) else {
            return (property, by);
        };
        (property, plus(old, by).map(|along| self.tidied(along)))
    }

    fn shifted(&self, item: &Item, by: Vector) -> Result<Change, String> {
        self.check(item, &[Property::Position, Property::Offset])?;
        let (property, to) = self.position_after(item, by);
        Ok(Change { address: item.entry.address.clone(), property, value: Value::Vector(to) })
    }

    /// The way near `by` that puts an item on whole pixels, or its position or an edge on the grid.
    pub fn snapped(
        &self,
        item: usize,
        by: Vector,
        snap: Option<Snap>,
        moving: &Selection,
    ) -> Vector {
        let item = &self.items[item];
        [0, 1].map(|axis| {
            let position = item.transform.position[axis];
            let own = edges(item, axis).map(|edge| edge + by[axis]);
            let pull = snap.and_then(|snap| {
                let stays = |it: &&Item| it.is_location() && !moving.contains(&it.entry.address);
                let others = self.items.iter().filter(stays).filter(|_| item.is_location());
                let others = others.flat_map(|other| edges(other, axis));
                let meeting = least(others.flat_map(|other| own.map(|edge| other - edge)));
                // The edges of a text move whenever its words change.
                let sides = own.into_iter().filter(|_| item.transform.area().width > 0.0);
                let on_grid = sides.chain([position + by[axis]]).map(|it| snap.pull(axis, it));
                meeting.filter(|pull| pull.abs() <= snap.reach).or_else(|| least(on_grid))
            });
            (position + by[axis] + pull.unwrap_or(0.0)).round() - position
        })
    }

    /// A location takes along the map's own objects that lie in it.
    pub fn moved(&self, selection: &Selection, by: Vector) -> Changes {
        let mut items = self.selected(selection);
        let areas = items.iter().filter(|it| it.is_location()).map(|it| it.outline.bounds());
        let areas = Vec::from_iter(areas);
        let is_taken_along = |item: &&Item| {
            matches!(item.entry.address, Address::Entry(List::Map, _))
                && !selection.contains(&item.entry.address)
                && item.transform.scrolls
                && (item.parent.is_none() || item.is_placed_in_world())
                && areas.iter().any(|area| area.contains(item.transform.position))
                && self.shifted(item, by).is_ok()
        };
        items.extend(self.items.iter().filter(is_taken_along));
        let is_carried = |item: &Item| {
            let parent =
                |it: &&Item| Some(&self.items[it.parent.filter(|_| !it.is_placed_in_world())?]);
            let mut above = std::iter::successors(parent(&item), parent);
            above.any(|it| it.role == Role::Object && selection.contains(&it.entry.address))
        };
        items.into_iter().filter(|it| !is_carried(it)).map(|it| self.shifted(it, by)).collect()
    }

    /// Takes a corner or a side, given as in [`Outline::point`](super::Outline::point), to a point.
    /// The opposite one stays where it is.
    pub fn resized(
        &self,
        at: usize,
        handle: Vector,
        to: Vector,
        snap: Option<Snap>,
        keeps_ratio: bool,
    ) -> Changes {
        let item = &self.items[at];
        self.check(item, &[Property::Size])?;
        let (old, scale) = (item.outline, item.transform.world_scale().map(f64::abs));
        let snap = snap.filter(|_| old.degrees % 90.0 == 0.0);
        let to =
            old.local([0, 1].map(|it| to[it] + snap.map_or(0.0, |snap| snap.pull(it, to[it]))));
        let mut seen = [0, 1].map(|axis| match handle[axis] {
            0.0 => old.size[axis],
            side => (side * to[axis] + old.size[axis] / 2.0).max(1.0),
        });
        if keeps_ratio {
            let dragged = (0..2).filter(|&axis| handle[axis] != 0.0);
            let factor = dragged.map(|axis| seen[axis] / old.size[axis]).fold(0.0, f64::max);
            seen = old.size.map(|side| side * factor);
        }
        let size = [0, 1].map(|it| (seen[it] / scale[it].max(1e-6)).round().max(1.0));
        let address = item.entry.address.clone();
        let mut changes =
            vec![Change { address, property: Property::Size, value: Value::Vector(size) }];

        let mut grown = (*item.transform).clone();
        grown.size = size;
        let growth = [0, 1].map(|it| handle[it] * (size[it] * scale[it] - old.size[it]) / 2.0);
        let by = minus(plus(old.center, rotated(growth, old.degrees)), grown.middle());
        if by.iter().any(|along| along.abs() > 1e-6) {
            changes.push(self.shifted(item, by)?);
        }
        Ok(changes)
    }

    /// Turns an item about its position by the angle between two points, to a multiple of `step` degrees.
    pub fn turned(&self, at: usize, [from, to]: [Vector; 2], step: f64) -> Changes {
        let item = &self.items[at];
        self.check(item, &[Property::Rotation])?;
        let angle = |point: Vector| {
            let [x, y] = minus(point, item.transform.position);
            libm::atan2(y, x).to_degrees()
        };
        let [x, y] = item.parent.map_or([1.0; 2], |it| self.items[it].transform.world_scale());
        let sense = if (x < 0.0) == (y < 0.0) { 1.0 } else { -1.0 };
        let degrees = item.transform.rotation + sense * (angle(to) - angle(from));
        let degrees = 180.0 - (180.0 - (degrees / step).round() * step).rem_euclid(360.0);
        let address = item.entry.address.clone();
        Ok(vec![Change { address, property: Property::Rotation, value: Value::Number(degrees) }])
    }

    /// The selected objects keep their order among themselves.
    pub fn restacked(&self, selection: &Selection, how: Restack) -> Changes {
        let mut items = self.selected(selection);
        items.retain(|item| !item.is_marker());
        let is_rival = |other: &&Item| {
            other.transform.shows()
                && !selection.contains(&other.entry.address)
                && items.iter().any(|item| item.transform.scrolls == other.transform.scrolls)
        };
        let others = self.items.iter().filter(is_rival).map(|item| item.transform.depth);
        let own = items.iter().map(|item| item.transform.depth);
        let (lowest, highest) = (f64::NEG_INFINITY, f64::INFINITY);
        let by = match how {
            Restack::Forward => 1.0,
            Restack::Backward => -1.0,
            Restack::Front => {
                (others.fold(lowest, f64::max) + 1.0 - own.fold(highest, f64::min)).max(0.0)
            }
            Restack::Back => {
                (others.fold(highest, f64::min) - 1.0 - own.fold(lowest, f64::max)).min(0.0)
            }
        };
        let change = |item: &&Item| {
            self.check(item, &[Property::Depth])?;
            let (address, depth) =
                (item.entry.address.clone(), self.tidied(item.transform.depth + by));
            Ok(Change { address, property: Property::Depth, value: Value::Number(depth) })
        };
        items.iter().filter(|_| by != 0.0 && by.is_finite()).map(change).collect()
    }

    /// A value that is the same as the kind's is left to the kind, unless it says where the object is.
    pub fn edits(&self, changes: &[Change]) -> Vec<Edit> {
        let entries =
            BTreeMap::from_iter(self.items.iter().map(|it| (&it.entry.address, &it.entry)));
        let edit = |Change { address, property, value }: &Change| {
            let entry = entries.get(address)?;
            let inherited = self.layout.inherited(entry).get(*property);
            if value == entry.value(*property).unwrap_or(&inherited) {
                return None;
            }
            let kind = self.layout.catalog.kinds.get(&entry.kind);
            let is_own = *value != inherited
                || matches!(property, Property::Position | Property::Offset)
                || kind.is_some_and(|it| it.follows.iter().any(|(other, _)| other == property));
            let json = is_own.then(|| literal_json(value));
            match address {
                Address::Entry(list, at) => {
                    Some(list.set(*at, &["transform", property.name()], json))
                }
                Address::Marker(kind, name) => {
                    Some(Edit::set(GAME_FILE, &["objects", kind, "markers", name], json))
                }
                Address::Tiled(..) | Address::Kind(_) => None,
            }
        };
        coalesced(&self.layout.json, changes.iter().filter_map(edit).collect())
    }
}
