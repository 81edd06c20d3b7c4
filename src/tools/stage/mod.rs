//! A scene, a location, the map or a kind as the files lay it out, and the edits that rearrange it.
//!
//! A [`Layout`] reads every placement, whatever errors the game has. A [`Stage`] is the part of that which
//! is seen together, in world coordinates. A gesture gives [`Change`]s, which can be previewed and then written.
//!
//! It never knows about windows or pointers.

mod build;
mod changes;
mod hiding;
mod layout;
mod lists;
mod outline;
mod picking;
mod places;
#[cfg(test)]
mod tests;
mod transforms;

use std::collections::BTreeSet;
use std::rc::Rc;

pub use changes::{Change, Restack, Snap};
pub use hiding::Hidden;
pub use layout::{Address, Entry, Layout};
pub use outline::Outline;
pub use places::{NewPlace, Template};
pub use transforms::gallery;

use crate::base::vectors::Vector;
use crate::base::{Region, Shared};
use crate::tools::edit::List;
use crate::world::{Transform, World};

/// What a stage shows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// The top-level `scene`.
    Always,
    Scene(usize),
    Location(usize),
    Map,
    /// An object of this kind, with its children.
    Kind(String),
}

pub type Selection = BTreeSet<Address>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What can be selected and moved.
    Object,
    /// The scene, the location or the kind that the stage is of.
    Subject,
    /// What is only there to be seen, such as the next room.
    Scenery,
}

/// An object or a marker on a stage. An entry of a kind's `contents` gives one for each object of that kind.
#[derive(Clone)]
pub struct Item {
    pub entry: Rc<Entry>,
    pub role: Role,
    /// The item that has it as a child in its `contents`.
    pub container: Option<usize>,
    pub parent: Option<usize>,
    pub transform: Shared<Transform>,
    pub outline: Outline,
    /// Whether the editor leaves it out of the picture, whatever the game would do.
    is_hidden: bool,
    /// The location or the owner of a marker, whose position its own counts from.
    within: Option<usize>,
    /// With the names of its location and its containers.
    full_name: Option<String>,
    /// Its number among the game's placements.
    placed: Option<usize>,
    /// Its transform as the game begins, which has the values of the properties that follow an expression.
    in_play: Option<Shared<Transform>>,
}

#[derive(Clone)]
pub struct Stage {
    pub layout: Rc<Layout>,
    pub subject: Subject,
    /// In the order that the game makes them.
    pub items: Vec<Item>,
    /// Where the screen lies when play begins here.
    pub screen: Option<Region>,
    /// The part of that which shows the map.
    pub window: Option<Region>,
    /// It has an object for each item, in the same order, and serves only to draw them.
    pub world: Rc<World>,
    pub back_to_front: Vec<usize>,
    /// The items, each after its parent.
    parents_first: Vec<usize>,
}

impl Item {
    pub fn is_location(&self) -> bool {
        matches!(self.entry.address, Address::Entry(List::Locations, _))
    }

    pub fn is_marker(&self) -> bool {
        matches!(self.entry.address, Address::Marker(..))
    }
}

impl Stage {
    /// The first item that is made from an entry, unless that is only scenery.
    pub fn find(&self, address: &Address) -> Option<usize> {
        self.items.iter().position(|it| it.role != Role::Scenery && it.entry.address == *address)
    }

    pub fn subject_item(&self) -> Option<&Item> {
        self.items.iter().find(|item| item.role == Role::Subject)
    }

    /// The lists that objects can be placed in here, with the stage's own first.
    pub fn lists(&self) -> Vec<List> {
        let own = self.subject_item().filter(|it| self.layout.has_kind(&it.entry.kind));
        let own = own.map(|item| List::Contents(item.entry.kind.clone()));
        let others: &[List] = match self.subject {
            Subject::Always | Subject::Scene(_) => &[List::Always],
            Subject::Location(_) => &[List::Map, List::Always],
            Subject::Map => &[List::Map],
            Subject::Kind(_) => &[],
        };
        own.into_iter().chain(others.iter().cloned()).collect()
    }

    /// What to bring into view.
    pub fn extent(&self) -> Region {
        let areas = self.items.iter().filter(|item| match self.subject {
            Subject::Kind(_) => true,
            Subject::Map => item.is_location(),
            _ => item.role != Role::Scenery && item.is_location(),
        });
        let extent = areas.map(|it| it.outline.bounds()).chain(self.screen).reduce(outline::union);
        extent.unwrap_or(self.layout.catalog.screen.area())
    }

    /// The corner and the cell size of the first tilemap, or else a grid that suits the screen.
    pub fn natural_grid(&self) -> (Vector, f64) {
        let own = || self.items.iter().filter(|item| item.role != Role::Scenery);
        let tiled = self.subject_item().into_iter().chain(own()).find_map(|item| {
            Some((item.transform.position, item.transform.tilemap.as_ref()?.tileset.size[0]))
        });
        let location = self.subject_item().filter(|item| item.is_location());
        let corner = location.map(|item| item.transform.position);
        let plain = if self.layout.catalog.screen.is_pixel_art { 8.0 } else { 10.0 };
        let grid = tiled.filter(|&(_, cell)| cell >= 1.0);
        grid.unwrap_or((corner.or(self.screen.map(|it| [it.x, it.y])).unwrap_or_default(), plain))
    }
}
