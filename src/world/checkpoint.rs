//! Copies a state so that neither the copy nor the original can tell.
//!
//! Changing a list, a canvas or a tilemap counts more work while something else holds it. A plain
//! clone would hold them all, so what only the state holds is copied, and is then shared within
//! the copy just as it was within the original.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Transform, World, value_types};
use crate::base::{Counted, Shared, Sprite, Value};

#[derive(Default)]
pub struct DeepCopy {
    /// By address: how many of its holders have been found in the state, and how many it has.
    holders: FxHashMap<usize, (usize, usize)>,
    copies: FxHashMap<usize, Box<dyn Any>>,
    copies_all: bool,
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
            self.copy(&mut object.transform, |this, transform| {
                let mut transform = Transform::clone(transform);
                transform.tilemap.iter_mut().for_each(|tilemap| this.copy_leaf(tilemap));
                transform.sprite.iter_mut().for_each(|sprite| this.copy_sprite(sprite));
                Shared::new(transform)
            });
        }
    }

    /// Notes one holder. If that was the last, the state also holds what is `within`.
    pub(super) fn hold(&mut self, shared: &impl Counted, within: impl FnOnce(&mut Self)) {
        let (found, all) = self.holders.entry(shared.address()).or_insert((0, shared.holders()));
        *found += 1;
        if found == all {
            within(self);
        }
    }

    /// Puts what `duplicate` makes in the place of an allocation that only the state holds.
    pub(super) fn copy<T: Counted + Clone + 'static>(
        &mut self,
        shared: &mut T,
        duplicate: impl FnOnce(&mut Self, &T) -> T,
    ) {
        let at = shared.address();
        if let Some(copy) = self.copies.get(&at).and_then(|copy| copy.downcast_ref::<T>()) {
            *shared = copy.clone();
        } else if self.copies_all || self.holders.get(&at).is_some_and(|(found, all)| found == all)
        {
            *shared = duplicate(self, shared);
            self.copies.insert(at, Box::new(shared.clone()));
        }
    }

    /// The same for one that holds no other.
    pub(super) fn copy_leaf<T: Clone + 'static>(&mut self, shared: &mut Arc<T>) {
        self.copy(shared, |_, it| Arc::new(T::clone(it)));
    }

    pub(super) fn hold_sprite(&mut self, sprite: &Arc<Sprite>) {
        if sprite.picture.is_canvas {
            self.hold(sprite, |this| this.hold(&sprite.picture, |_| ()));
        }
    }

    pub(super) fn copy_sprite(&mut self, sprite: &mut Arc<Sprite>) {
        if sprite.picture.is_canvas {
            self.copy(sprite, |this, sprite| {
                let mut sprite = Sprite::clone(sprite);
                this.copy_leaf(&mut sprite.picture);
                Arc::new(sprite)
            });
        }
    }
}
