//! Copies a state so that neither the copy nor the original can tell.
//!
//! Changing a list, a canvas or a tilemap counts more work while something else holds it. A plain
//! clone would hold them all, so what only the state holds is copied, and is then shared within
//! the copy just as it was within the original.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Transform, World};
use crate::base::tiles::Tilemap;
use crate::base::{Picture, Sprite, Value};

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
    /// A copier that leaves nothing shared, and needs no count. Its copy is only for looking at.
    pub fn of_everything() -> Self {
        Self { copies_all: true, ..Self::default() }
    }

    /// Notes one holder, and says whether that was the last.
    fn hold<T>(&mut self, shared: &Arc<T>) -> bool {
        let (found, all) =
            self.holders.entry(address(shared)).or_insert((0, Arc::strong_count(shared)));
        *found += 1;
        found == all
    }

    pub fn count(&mut self, value: &Value) {
        match value {
            Value::List(list) if self.hold(list) => list.iter().for_each(|item| self.count(item)),
            Value::Canvas(canvas) => _ = self.hold(canvas),
            Value::Tilemap(tilemap) => _ = self.hold(tilemap),
            Value::Sprite(sprite) => self.count_sprite(sprite),
            _ => {}
        }
    }

    fn count_sprite(&mut self, sprite: &Arc<Sprite>) {
        if sprite.picture.is_canvas && self.hold(sprite) {
            self.hold(&sprite.picture);
        }
    }

    fn part<T: Clone + Send + Sync + 'static>(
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

    /// Parts a value of the clone from the original, which must still be there.
    pub fn separate(&mut self, value: &mut Value) {
        match value {
            Value::List(list) => self.part(list, |deep_copy, list| {
                list.replace_by_equals(|item| deep_copy.separate(item));
            }),
            Value::Canvas(canvas) => self.part::<Picture>(canvas, |_, _| {}),
            Value::Tilemap(tilemap) => self.part::<Tilemap>(tilemap, |_, _| {}),
            Value::Sprite(sprite) => self.separate_sprite(sprite),
            _ => {}
        }
    }

    fn separate_sprite(&mut self, sprite: &mut Arc<Sprite>) {
        if sprite.picture.is_canvas {
            self.part(sprite, |deep_copy, sprite| deep_copy.part(&mut sprite.picture, |_, _| {}));
        }
    }
}

impl World {
    pub fn count_holders(&self, deep_copy: &mut DeepCopy) {
        let columns = self.tables.iter().flat_map(|table| &table.columns);
        let stores = [&self.globals, &self.objects.variables].into_iter().chain(columns);
        let values = stores.flat_map(|store| &store.values).chain(self.saves.held());
        values.for_each(|value| deep_copy.count(value));
        for transform in self.objects.slots.iter().map(|object| &object.transform) {
            if deep_copy.hold(transform) {
                transform.tilemap.iter().for_each(|tilemap| _ = deep_copy.hold(tilemap));
                transform.sprite.iter().for_each(|sprite| deep_copy.count_sprite(sprite));
            }
        }
    }

    pub fn separate(&mut self, deep_copy: &mut DeepCopy) {
        let columns = self.tables.iter_mut().flat_map(|table| &mut table.columns);
        let stores = [&mut self.globals, &mut self.objects.variables].into_iter().chain(columns);
        let values = stores.flat_map(|store| &mut store.values);
        values.chain(self.saves.held_mut()).for_each(|value| deep_copy.separate(value));
        for object in &mut self.objects.slots {
            deep_copy.part(&mut object.transform, |deep_copy, transform: &mut Transform| {
                transform.tilemap.iter_mut().for_each(|tilemap| deep_copy.part(tilemap, |_, _| {}));
                transform.sprite.iter_mut().for_each(|sprite| deep_copy.separate_sprite(sprite));
            });
        }
    }
}
