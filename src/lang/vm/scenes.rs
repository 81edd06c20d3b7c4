//! Takes objects out of play and back in, and starts some or all of them afresh. No flow may be running.

use super::State;
use super::schedule::Schedule;
use crate::base::{Id, ObjectId, PlacementId};
use crate::content::sound::{Command, Cue};
use crate::lang::program::Program;
use crate::world::{Effect, Scope, World};

impl State {
    /// Clocks start and stop as of the end of the step `done`.
    pub fn settle_presence(&mut self, program: &Program, done: u64) {
        let scenes = &self.world.scenes;
        if scenes.is_unsettled || !scenes.unsettled.is_empty() {
            let changed = self.settle_clocks(done);
            self.relist_some(program, &changed);
        }
    }

    /// Gives the objects whose presence has changed.
    fn settle_clocks(&mut self, done: u64) -> Vec<ObjectId> {
        let (changed, step) = (self.world.settle_presence(done), self.world.step);
        for &(object, jump) in changed.iter().filter(|(_, jump)| *jump != 0) {
            self.schedule.shift_new(object, step, jump);
        }
        changed.into_iter().map(|(object, _)| object).collect()
    }

    /// Leaves a world with no objects yet, in the first scene or in `scene`.
    pub fn restart(&mut self, scene: Option<PlacementId>) {
        let mut world = self.world.restarted();
        world.scenes.scene = scene.or(world.scenes.scene);
        world.effects.push(Effect::Sound(Cue(Command::Stop(None))));
        (self.world, self.schedule) = (world, Schedule::after(&self.schedule));
    }

    /// Destroys the objects of some scopes, and gives their placements, which are back as they were written.
    pub fn reset_objects(
        &mut self,
        program: &Program,
        is_reset: impl Fn(&World, Scope) -> bool,
        done: u64,
    ) -> Vec<ObjectId> {
        // A placement goes by where it is written, wherever a parent has taken it since.
        let is_written_there =
            |world: &World, id| Some(is_reset(world, world.catalog.placement(id)?.scope));
        let all = self.world.objects.in_order();
        for &id in &all {
            let world = &mut self.world;
            if is_written_there(world, id) == Some(false)
                && is_reset(world, world.objects[id].scope)
            {
                // A detachment is complete even if it passes the limit on work.
                _ = world.set_parent(id, None);
                let scope = world.catalog.scene[id.slot as usize].scope;
                world.objects.touch(id.slot).scope = scope;
            }
        }
        self.world.objects.relink();
        for id in all {
            let world = &self.world;
            let is_due = is_written_there(world, id)
                .unwrap_or_else(|| is_reset(world, world.objects[id].scope));
            if is_due && world.objects.exists(id) {
                self.destroy(program, id);
            }
        }
        self.sweep();
        let world = &mut self.world;
        let World { objects, cooldowns, space, capture, .. } = world;
        cooldowns.ready_from.retain(|(owner, _), _| objects.exists(*owner));
        capture.claims.retain(|claimant| objects.exists(*claimant));
        for (id, other) in std::mem::take(&mut space.contacts).pairs() {
            if objects.exists(id) && objects.exists(other.1) {
                space.contacts.insert(id, other);
            }
        }

        let all = (0..world.catalog.scene.len()).map(PlacementId::from_index);
        let placements: Vec<_> =
            all.filter(|id| is_reset(world, world.catalog.scene[id.index()].scope)).collect();
        for &id in &placements {
            let kind = &world.catalog.kinds[world.catalog.scene[id.index()].kind];
            world.objects.revive(ObjectId::placed(id), kind);
            world.set_up(id);
        }
        world.objects.relink();
        world.objects.relist();
        world.scenes.is_unsettled = true;
        self.settle_clocks(done);
        self.relist(program);
        placements.into_iter().map(ObjectId::placed).collect()
    }
}
