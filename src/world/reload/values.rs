//! Translates values, whose objects, kinds, sprites and elements have other ids in the new game.

use std::sync::Arc;

use super::Carrier;
use crate::base::tiles::Tilemap;
use crate::base::words::quoted;
use crate::base::{Counted, KindId, Map, ObjectId, Record, Sprite, Value};
use crate::world::value_types;

impl Carrier<'_> {
    pub fn value(&mut self, value: &Value) -> Value {
        value_types::reload(value, self)
    }

    /// Carries what several values may share, so that they share it afterwards too.
    pub fn once(&mut self, shared: &impl Counted, carry: impl FnOnce(&mut Self) -> Value) -> Value {
        let address = shared.address();
        let carried = self.shared.get(&address).cloned().unwrap_or_else(|| carry(self));
        self.shared.insert(address, carried.clone());
        carried
    }

    /// Keys that the new game cannot tell apart become one, with the value of the highest.
    pub fn map(&mut self, map: &Map) -> Value {
        let entries = map
            .sorted(map.len())
            .into_iter()
            .map(|(key, value)| (self.value(key), self.value(value)));
        Value::Map(Map::of(entries).unwrap_or_default())
    }

    /// Fields are kept by name and type. A new one has its start value.
    pub fn record(&mut self, record: &Record) -> Value {
        let (old, catalog) = (record.structure(), Arc::clone(&self.new.catalog));
        let renamed = || catalog.saved.structures.get(&old.saved_as);
        let Some(new) = catalog.structures.get(&old.name).or_else(renamed) else {
            self.resets.insert(format!("the structure {} no longer exists", quoted(&old.name)));
            return Value::None;
        };
        let mut kept = Vec::new();
        for (field, value) in record.fields() {
            let renamed = || new.fields.iter().position(|it| it.saved_as == field.saved_as);
            let position = new.position(&field.name).or_else(renamed);
            let name = || format!("the field {} of {}", quoted(&field.name), quoted(&old.name));
            if self.is_kept(name, &field.ty, position.map(|at| &new.fields[at].ty)) {
                kept.extend(position.map(|at| (at, self.value(value))));
            }
        }
        Value::Structure(new.with(kept))
    }

    pub fn element(&self, element: u8) -> u8 {
        self.elements[usize::from(element)].unwrap_or(0)
    }

    /// A reference to an object that is no more stays unlike every other.
    pub fn reference(&mut self, object: ObjectId) -> ObjectId {
        if let Some(&known) = self.references.get(&object) {
            return known;
        }
        let kind = self.old.objects.kind_of(object).and_then(|kind| self.kind(kind));
        let gone = self.new.objects.leave_behind(kind);
        self.references.insert(object, gone);
        gone
    }

    /// What an object has become, if it still exists.
    pub fn survivor(&self, object: ObjectId) -> Option<ObjectId> {
        self.references.get(&object).copied().filter(|&object| self.new.objects.exists(object))
    }

    pub fn kind(&self, kind: KindId) -> Option<KindId> {
        // A register that a waiting flow has not written yet may hold any number.
        let kinds = &self.old.catalog.kinds;
        self.new.catalog.kinds.find(((kind.0 as usize) < kinds.len()).then(|| kinds.name(kind))?)
    }

    /// The kind that saves call by the same name.
    pub fn renamed_kind(&self, kind: KindId) -> Option<KindId> {
        let kinds = &self.old.catalog.saved.kinds;
        let name = ((kind.0 as usize) < kinds.len()).then(|| kinds.name(kind))?;
        self.new.catalog.saved.kinds.find(name)
    }

    /// The new tilemap of its name, with the tiles that play has changed.
    pub fn tilemap(&self, played: &Arc<Tilemap>) -> Value {
        let declared = [&self.old.catalog, &self.new.catalog]
            .map(|catalog| catalog.tilemaps.get(&played.name).and_then(Option::as_ref));
        let [Some(old), Some(new)] = declared else { return Value::Tilemap(Arc::clone(played)) };
        let mut merged = Arc::clone(new);
        for layer in played.layers().iter().filter(|_| !Arc::ptr_eq(played, old)) {
            let Some(new_layer) = new.layer_named(&layer.name) else { continue };
            let old_layer = old.layer_named(&layer.name).map(|index| &old.layers()[index]);
            for (at, &tile) in played.bounds.cells().zip(&layer.tiles) {
                if old_layer.and_then(|layer| old.get(layer, at)) != Some(tile)
                    && let Some(look) = new.tileset.tile(played.tileset.key(tile))
                {
                    Arc::make_mut(&mut merged).set(new_layer, at, tile.with_look_of(look));
                }
            }
        }
        Value::Tilemap(merged)
    }

    /// A sprite of the game's gets its new picture, and so does one that was cut from it.
    pub fn sprite(&self, sprite: &Arc<Sprite>) -> Arc<Sprite> {
        let declared = [&self.old.catalog, &self.new.catalog]
            .map(|catalog| catalog.sprites.get(&sprite.name).and_then(Option::as_ref));
        let size = |sprite: &Sprite| (sprite.picture.width, sprite.picture.height);
        match declared {
            [Some(old), Some(new)] if old == sprite => Arc::clone(new),
            [Some(old), Some(new)]
                if Arc::ptr_eq(&old.picture, &sprite.picture) && size(old) == size(new) =>
            {
                Arc::new(Sprite { picture: Arc::clone(&new.picture), ..Sprite::clone(sprite) })
            }
            _ => Arc::clone(sprite),
        }
    }
}
