//! Counts the bytes that a game's state really takes, for the limit on all values together.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cooldowns::Cooldowns;
use super::{Anchoring, Objects, Store, Table, Tween, World, value_types};
use crate::base::{Counted, Picture, Sprite, Text, Value};

/// A running total in which a text or a list that several values share counts once.
#[derive(Default)]
pub struct Census {
    pub bytes: u64,
    /// How many values were looked at, which is the work that the count took.
    pub visited: u64,
    seen: FxHashSet<usize>,
}

impl Census {
    pub fn store(&mut self, store: &Store) {
        self.bytes += store.bytes();
        self.values(&store.values);
    }

    pub fn values<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>) {
        for value in values {
            self.visited += 1;
            value_types::count(value, self);
        }
    }

    /// Looking at registers is no counted work, since a program with probes has more.
    pub fn registers<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>) {
        values.into_iter().for_each(|value| value_types::count(value, self));
    }

    /// Counts an allocation and what is `within` it, unless that has been done.
    pub(super) fn once(
        &mut self,
        shared: &impl Counted,
        bytes: u64,
        within: impl FnOnce(&mut Self),
    ) {
        if shared.holders() == 1 || self.seen.insert(shared.address()) {
            self.bytes += bytes;
            within(self);
        }
    }

    pub(super) fn sprite(&mut self, sprite: &Arc<Sprite>) {
        self.once(sprite, Sprite::BYTES, |this| this.canvas(&sprite.picture));
    }

    pub(super) fn canvas(&mut self, picture: &Arc<Picture>) {
        if picture.is_canvas {
            self.once(picture, Picture::BYTES + picture.rgba.len() as u64, |_| ());
        }
    }

    pub(super) fn text(&mut self, text: &Text) {
        if let Text::Long(long) = text {
            self.once(long, text.len() as u64, |_| ());
        }
    }

    pub fn of(world: &World) -> Self {
        let mut census = Self::default();
        census.store(&world.globals);
        census.bytes += world.grid.bytes();
        world.saves.held().for_each(|value| census.values(std::slice::from_ref(value)));
        census.store(&world.objects.variables);
        for object in &world.objects.slots {
            census.bytes += Objects::SLOT_BYTES;
            census.text(&object.transform.text);
            object.transform.tilemap.iter().for_each(|it| census.once(it, it.bytes(), |_| ()));
            object.transform.sprite.iter().for_each(|sprite| census.sprite(sprite));
        }
        for table in &world.tables {
            census.bytes += Table::ROW_BYTES * table.rows() as u64;
            census.visited += table.rows() as u64;
            table.columns.iter().for_each(|column| census.store(column));
            table.row_names.iter().flatten().for_each(|name| census.text(name));
        }
        for (_, key) in world.cooldowns.ready_from.keys() {
            census.bytes += Cooldowns::ENTRY_BYTES;
            census.text(key);
        }
        census.bytes += Anchoring::BYTES * world.objects.children.len() as u64;
        census.bytes += world.space.bytes();
        census.bytes += Tween::BYTES * world.tweens.0.len() as u64;
        census.visited += (world.objects.slots.len() + world.cooldowns.ready_from.len()) as u64;
        census
    }
}
