//! Changes of scene and of location, and restarts. They wait until no flow is running.

use super::Play;
use crate::base::{Id, ObjectId, PlacementId};
use crate::lang::registry::Signal;
use crate::world::{Cast, Requests, Scope, World};

impl Play {
    /// Makes the placements of a new world, and starts them.
    pub(super) fn begin(&mut self) {
        let world = &mut self.machine.state.world;
        world.make_scene();
        world.saving().load_saved_variables();
        world.settle_presence(world.step);
        self.machine.add_listeners(&self.program);
        let placed = (0..self.world().catalog.scene.len()).map(PlacementId::from_index);
        self.machine.start(&self.program, placed.map(ObjectId::placed));
        self.cross(&Signal::Enter, self.places());
    }

    /// The scene and the location that are in play.
    fn places(&self) -> [Option<PlacementId>; 2] {
        [self.world().scenes.scene, self.world().view().shown_location()]
    }

    /// Does what graphs have asked for. Clocks start and stop as of the end of the step `done`.
    pub(super) fn apply_scene_changes(&mut self, done: u64) {
        let Requests { scene, resets_scene, location, restarts } =
            std::mem::take(&mut self.machine.state.world.scenes.requests);
        if restarts {
            self.machine.observe(|it| it.trace_note("restart"));
            self.machine.store_saved_variables(&self.program);
            self.machine.state.restart(scene);
            self.begin();
        } else if scene.is_some() || location.is_some() {
            self.go_to(scene, resets_scene, location, done);
        }
        self.machine.state.settle_presence(&self.program, done);
    }

    fn go_to(
        &mut self,
        scene: Option<PlacementId>,
        resets: bool,
        location: Option<PlacementId>,
        done: u64,
    ) {
        let (before, world) = (self.places(), &mut self.machine.state.world);
        let (old, scene) =
            ([world.scenes.scene, world.scenes.location], scene.or(world.scenes.scene));
        world.scenes.scene = scene;
        let resets_map = resets && world.scenes.shows_map(&world.catalog);
        let first = world.catalog.locations.first().copied().filter(|_| resets_map);
        world.scenes.location = location.or(first).or(old[1]);
        let (new, after) = ([scene, world.scenes.location], self.places());
        let changed = |places: [Option<PlacementId>; 2]| {
            [0, 1].map(|at| places[at].filter(|_| resets || before[at] != after[at]))
        };

        let scenes = &mut self.machine.state.world.scenes;
        [scenes.scene, scenes.location] = old;
        self.cross(&Signal::Exit, changed(before));
        let world = &mut self.machine.state.world;
        [world.scenes.scene, world.scenes.location] = new;
        world.scenes.is_unsettled = true;
        if changed(after) != [None; 2] {
            world.camera.position = None;
        }
        if resets {
            let is_reset = |world: &World, scope| match scope {
                Scope::Within(place) if world.catalog.location_area(place).is_none() => {
                    Some(place) == scene
                }
                scope => resets_map && scope != Scope::Always,
            };
            let revived = self.machine.state.reset_objects(&self.program, is_reset, done);
            self.machine.start(&self.program, revived.into_iter());
        }
        self.machine.state.settle_presence(&self.program, done);
        self.cross(&Signal::Enter, changed(after));
    }

    /// Tells scenes and locations, and the objects in them, that they are entered or left.
    fn cross(&mut self, signal: &Signal, places: [Option<PlacementId>; 2]) {
        let verb = if *signal == Signal::Enter { "enter" } else { "exit" };
        for place in places.into_iter().flatten() {
            let note =
                format!("{verb} {}", self.world().printer().object_name(ObjectId::placed(place)));
            self.machine.observe(|it| it.trace_note(&note));
            let objects = self.world().view().objects_within(place);
            self.machine.fire_on_each(&self.program, signal, objects.into_iter());
        }
    }

    /// A `player` that has left the current location asks for the one that it is in.
    pub(super) fn follow_player(&mut self) {
        let world = &mut self.machine.state.world;
        let Some(current) = world.view().shown_location() else { return };
        world.physics().refresh_space();
        let position = |id: ObjectId| world.objects[id].transform.position;
        let entered = world
            .space
            .cast(Cast::Player)
            .next()
            .and_then(|player| world.view().location_at(position(player)));
        let requests = &mut world.scenes.requests;
        if requests.location.is_none() && !requests.resets_scene {
            requests.location = entered.filter(|&entered| entered != current);
        }
    }
}
