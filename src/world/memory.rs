//! Counts the bytes that a game's state really takes, for the limit on all values together.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cooldowns::Cooldowns;
use super::{Objects, Store, Table, Tween, World};
use crate::base::{List, Picture, Sprite, Value};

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

    pub fn values(&mut self, values: &[Value]) {
        self.visited += values.len() as u64;
        for value in values {
            match value {
                Value::Text(text) => self.text(text),
                Value::List(list) if self.is_new(list) => {
                    self.bytes += List::BYTES + List::ITEM_BYTES * list.len() as u64;
                    self.values(list);
                }
                Value::Grid(copy) if self.is_new(copy) => self.bytes += copy.bytes(),
                Value::Tilemap(tilemap) if self.is_new(tilemap) => self.bytes += tilemap.bytes(),
                Value::Sprite(sprite) => self.sprite(sprite),
                Value::Canvas(canvas) => self.canvas(canvas),
                _ => {}
            }
        }
    }

    fn sprite(&mut self, sprite: &Arc<Sprite>) {
        if self.is_new(sprite) {
            self.bytes += Sprite::BYTES;
            self.canvas(&sprite.picture);
        }
    }

    fn canvas(&mut self, picture: &Arc<Picture>) {
        if picture.is_canvas && self.is_new(picture) {
            self.bytes += Picture::BYTES + picture.rgba.len() as u64;
        }
    }

    fn text(&mut self, text: &Arc<str>) {
        if self.is_new(text) {
            self.bytes += text.len() as u64;
        }
    }

    fn is_new<T: ?Sized>(&mut self, shared: &Arc<T>) -> bool {
        Arc::strong_count(shared) == 1 || self.seen.insert(Arc::as_ptr(shared).addr())
    }
}

impl World {
    pub fn census(&self) -> Census {
        let mut census = Census::default();
        census.store(&self.globals);
        census.bytes += self.grid.bytes();
        self.saves.held().for_each(|value| census.values(std::slice::from_ref(value)));
        census.store(&self.objects.variables);
        for object in &self.objects.slots {
            census.bytes += Objects::SLOT_BYTES;
            census.text(&object.transform.text);
            if let Some(tilemap) = object.transform.tilemap.as_ref().filter(|it| census.is_new(it))
            {
                census.bytes += tilemap.bytes();
            }
            object.transform.sprite.iter().for_each(|sprite| census.sprite(sprite));
        }
        for table in &self.tables {
            census.bytes += Table::ROW_BYTES * table.rows() as u64;
            census.visited += table.rows() as u64;
            table.columns.iter().for_each(|column| census.store(column));
            table.row_names.iter().flatten().for_each(|name| census.text(name));
        }
        for (_, key) in self.cooldowns.ready_from.keys() {
            census.bytes += Cooldowns::ENTRY_BYTES;
            census.text(key);
        }
        census.bytes += self.space.bytes();
        census.bytes += Tween::BYTES * self.tweens.0.len() as u64;
        census.visited += (self.objects.slots.len() + self.cooldowns.ready_from.len()) as u64;
        census
    }
}
