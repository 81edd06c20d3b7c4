//! Carries over the scene, the location, the camera and overlaps.

use std::sync::Arc;

use super::Carrier;
use crate::base::words::quoted;
use crate::base::{ObjectId, PlacementId};
use crate::world::Camera;

impl Carrier<'_> {
    /// What a scene or a location has become, if it is still among `places`.
    pub(super) fn place(&self, old: PlacementId, places: &[PlacementId]) -> Option<PlacementId> {
        let new = PlacementId(self.references.get(&ObjectId::placed(old))?.slot);
        places.binary_search(&new).is_ok().then_some(new)
    }

    pub(super) fn scenes(&mut self) {
        let (old, catalog) = (self.old, Arc::clone(&self.new.catalog));
        let mut current = |was: Option<PlacementId>, places: &[PlacementId]| {
            let new = was.and_then(|was| self.place(was, places));
            if let (Some(was), None) = (was, new) {
                let name = quoted(&old.printer().object_name(ObjectId::placed(was)));
                self.resets.insert(format!(
                    "{name} no longer exists, so the game has moved to its first scene or location"
                ));
            }
            new.or(places.first().copied())
        };
        let places = (
            current(old.scenes.scene, &catalog.scenes),
            current(old.scenes.location, &catalog.locations),
        );
        let target = old.camera.target.and_then(|target| self.survivor(target));
        self.new.camera = Camera { target, ..old.camera };
        self.new.particles = old.particles.carried(&old.catalog, &catalog, |id| self.survivor(id));
        let scenes = &mut self.new.scenes;
        (scenes.scene, scenes.location) = places;
        (scenes.is_paused, scenes.has_quit, scenes.is_unsettled) =
            (old.scenes.is_paused, old.scenes.has_quit, true);
        self.new.settle_presence(old.step);

        for (id, (_, other)) in old.space.contacts.pairs() {
            if let Some((id, other)) = self.survivor(id).zip(self.survivor(other)) {
                let serial = self.new.objects[other].serial;
                self.new.space.contacts.insert(id, (serial, other));
            }
        }
    }
}
