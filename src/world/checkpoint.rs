//! Copies a state so that neither the copy nor the original can tell.
//!
//! Changing a list, a canvas or a tilemap counts more work while something else holds it. A plain
//! clone would hold them all, so what only the state holds is copied, and is then shared within
//! the copy just as it was within the original.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Transform, World, value_types};
use crate::base::{Sprite, Value};

#[derive(Default)]
pub struct DeepCopy {
    /// By address: how many of its holders have been found in the state, and how many it has.
    holders: FxHashMap<usize, (usize, usize)>,
    copies: FxHashMap<usize, Arc<dyn Any + Send + Sync>>,
    copies_all: bool,
}

fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

impl DeepCopy {
    /// One that leaves nothing shared, and needs no count. Its copy is only for looking at.
    pub fn of_everything() -> Self {
        Self { copies_all: true, ..Self::default() }
    }

    /// The first pass: notes that the original holds a value.
    pub fn count(&mut self, value: &Value) {
        value_types::hold(value, self);
    }

    /// The second pass: parts a value of the clone from the original, which must still be there.
    pub fn separate(&mut self, value: &mut Value) {
        value_types::copy(value, self);
    }

    pub fn count_world(&mut self, world: &World) {
        let columns = world.tables.iter().flat_map(|table| &table.columns);
        let stores = [&world.globals, &world.objects.variables].into_iter().chain(columns);
        let values = stores.flat_map(|store| &store.values).chain(world.saves.held());
        values.for_each(|value| self.count(value));
        for transform in world.objects.slots.iter().map(|object| &object.transform) {
            self.hold(transform, |this| {
                transform.tilemap.iter().for_each(|tilemap| this.hold(tilemap, |_| ()));
                transform.sprite.iter().for_each(|sprite| this.hold_sprite(sprite));
            });
        }
    }

    pub fn separate_world(&mut self, world: &mut World) {
        let columns = world.tables.iter_mut().flat_map(|table| &mut table.columns);
        let stores = [&mut world.globals, &mut world.objects.variables].into_iter().chain(columns);
        let values = stores.flat_map(|store| &mut store.values);
        values.chain(world.saves.held_mut()).for_each(|value| self.separate(value));
        for object in &mut world.objects.slots {
            self.copy(&mut object.transform, |this, transform: &mut Transform| {
                transform.tilemap.iter_mut().for_each(|tilemap| this.copy(tilemap, |_, _| ()));
                transform.sprite.iter_mut().for_each(|sprite| this.copy_sprite(sprite));
            });
        }
    }

    /// Notes one holder. If that was the last, the state also holds what is `within`.
    pub(super) fn hold<T>(&mut self, shared: &Arc<T>, within: impl FnOnce(&mut Self)) {
        let (found, all) =
            self.holders.entry(address(shared)).or_insert((0, Arc::strong_count(shared)));
        *found += 1;
        if found == all {
            within(self);
        }
    }

    pub(super) fn copy<T: Clone + Send + Sync + 'static>(
        &mut self,
        shared: &mut Arc<T>,
        within: impl FnOnce(&mut Self, &mut T),
    ) {
        let at = address(shared);
        if let Some(copy) = self.copies.get(&at).and_then(|copy| Arc::clone(copy).downcast().ok()) {
            *shared = copy;
        } else if self.copies_all || self.holders.get(&at).is_some_and(|(found, all)| found == all)
        {
            let mut copy = T::clone(shared);
            within(self, &mut copy);
            *shared = Arc::new(copy);
            self.copies.insert(at, Arc::<T>::clone(shared));
        }
    }

    pub(super) fn hold_sprite(&mut self, sprite: &Arc<Sprite>) {
        if sprite.picture.is_canvas {
            self.hold(sprite, |this| this.hold(&sprite.picture, |_| ()));
        }
    }

    pub(super) fn copy_sprite(&mut self, sprite: &mut Arc<Sprite>) {
        if sprite.picture.is_canvas {
            self.copy(sprite, |this, sprite| this.copy(&mut sprite.picture, |_, _| ()));
        }
    }
}
