//! Stages with a part left out: what is in the way of editing, or a tilemap that is being painted.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Address, Entry, Layout, Role, Selection, Stage, Subject};
use crate::base::vectors::Vector;
use crate::game::Game;
use crate::tools::edit::List;

/// Placements that the view leaves out. Each is known by what is written for it, since its index
/// changes when another is deleted.
#[derive(Default)]
pub struct Hidden(BTreeSet<String>);

impl Hidden {
    /// Markers, locations and the objects of a Tiled map stay in view.
    pub fn add(&mut self, layout: &Layout, selection: &Selection) {
        self.0.extend(selection.iter().filter_map(|address| key(layout, address)));
    }
}

fn key(layout: &Layout, address: &Address) -> Option<String> {
    let is_plain = matches!(address, Address::Entry(list, _) if *list != List::Locations);
    is_plain.then(|| layout.written(address).to_string())
}

impl Stage {
    /// The same, with these objects and their children neither drawn nor there to be picked.
    pub fn without(mut self, Hidden(keys): &Hidden) -> Self {
        if keys.is_empty() {
            return self;
        }
        // A container comes before what it contains.
        for at in 0..self.items.len() {
            let item = &self.items[at];
            let is_hidden = item.container.is_some_and(|above| self.items[above].is_hidden)
                || key(&self.layout, &item.entry.address).is_some_and(|it| keys.contains(&it));
            if is_hidden && item.role == Role::Object {
                (self.items[at].is_hidden, self.items[at].role) = (true, Role::Scenery);
            }
        }
        self.lay(&[]);
        self
    }

    pub fn hidden_count(&self) -> usize {
        self.items.iter().filter(|item| item.is_hidden).count()
    }

    /// The first stage that shows a tilemap, with all but that drawn. Also gives the tilemap's corner.
    pub fn around(
        layout: Rc<Layout>,
        tilemap: &str,
        game: Option<&Game>,
    ) -> Option<(Self, Vector)> {
        let shows = |entry: &Rc<Entry>| layout.tilemap_of(entry) == Some(tilemap);
        let holds = |list: List| layout.list(&list).iter().any(shows);
        let place = layout
            .places()
            .find(|(_, entry)| shows(entry) || holds(List::Contents(entry.kind.clone())));
        let subject = (place.map(|(subject, _)| subject))
            .or_else(|| holds(List::Always).then_some(Subject::Always))
            .or_else(|| holds(List::Map).then_some(Subject::Map))?;
        let mut stage = Self::new(layout.clone(), subject, game);
        let own = stage.items.iter_mut().find(|it| it.role != Role::Scenery && shows(&it.entry))?;
        own.is_hidden = true;
        let corner = own.transform.position;
        stage.lay(&[]);
        Some((stage, corner))
    }
}
