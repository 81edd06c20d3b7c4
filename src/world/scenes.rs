//! Which objects are in play: the current scene and location, the pause, and each object's own clock.

use std::collections::BTreeSet;

use super::objects::Object;
use super::{Camera, Catalog, Grid, Objects, Particles, Role, Screen, Transform};
use crate::base::{Id, ObjectId, PlacementId, Region};

/// What an object comes into play with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Always,
    Map,
    /// A scene or a location.
    Within(PlacementId),
}

/// How much of the game reaches an object. Each loses what the one before has lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Running,
    /// Its clock has stopped, and it hears no step.
    Paused,
    /// It hears only what is sent to it, and nothing meets it.
    Inactive,
    /// It is not drawn.
    Away,
}

/// An object's own count of steps: while it runs, how many it has missed, and else the count itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock(u64);

#[derive(Clone, Debug, Default)]
pub struct Scenes {
    pub scene: Option<PlacementId>,
    pub location: Option<PlacementId>,
    pub is_paused: bool,
    pub has_quit: bool,
    pub requests: Requests,
    /// Whether any object's presence may be out of date.
    pub is_unsettled: bool,
    /// The slots of those whose own properties have made it so.
    pub unsettled: BTreeSet<u32>,
}

/// What graphs have asked for, which happens once no flow is running.
#[derive(Clone, Debug, Default)]
pub struct Requests {
    pub scene: Option<PlacementId>,
    pub resets_scene: bool,
    pub location: Option<PlacementId>,
    pub restarts: bool,
}

impl Object {
    /// Its own time in a step of the game.
    pub fn time(&self, step: u64) -> u64 {
        if self.presence == Presence::Running {
            step.wrapping_sub(self.clock.0)
        } else {
            self.clock.0
        }
    }

    /// The step of the game in which its clock will reach `time`, unless that has stopped.
    pub fn step_at(&self, time: u64) -> Option<u64> {
        (self.presence == Presence::Running).then_some(time.wrapping_add(self.clock.0))
    }

    /// Starts or stops its clock, as of the end of the step `done`.
    pub fn set_presence(&mut self, presence: Presence, done: u64) {
        if (presence == Presence::Running) != (self.presence == Presence::Running) {
            self.clock = Clock(done.wrapping_sub(self.clock.0));
        }
        self.presence = presence;
    }

    /// Whether it can be met, hit and found.
    pub fn is_in_play(&self) -> bool {
        self.presence <= Presence::Paused && self.transform.is_active()
    }
}

impl Transform {
    /// A location covers its `size`, or else its tilemap, or else as much as the screen.
    pub fn location_area(&self, screen: Screen) -> Region {
        let [x, y] = self.position;
        let tiled = self.tilemap.as_ref().map(|it| it.area([x, y]));
        let mut area = tiled.unwrap_or(Region { x, y, ..screen.area() });
        if let width @ f64::MIN_POSITIVE.. = self.size[0] {
            area = Region { x, width, ..area };
        }
        if let height @ f64::MIN_POSITIVE.. = self.size[1] {
            area = Region { y, height, ..area };
        }
        area
    }
}

impl Scenes {
    pub fn shows_map(&self, catalog: &Catalog) -> bool {
        self.scene.is_none_or(|scene| catalog.scene[scene.index()].role != Role::Scene(None))
    }

    /// The current location, if the map is in play.
    pub fn shown_location(&self, catalog: &Catalog) -> Option<PlacementId> {
        self.location.filter(|_| self.shows_map(catalog))
    }
}

/// The parts of a world that say what is in play and what is seen. It changes nothing.
#[derive(Clone, Copy)]
pub struct SceneView<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) scenes: &'a Scenes,
    pub(super) objects: &'a Objects,
    pub(super) camera: &'a Camera,
    pub(super) particles: &'a Particles,
    pub(super) grid: &'a Grid,
    pub(super) step: u64,
}

impl SceneView<'_> {
    /// The part of the screen that the world is seen through.
    pub fn window(&self) -> Region {
        match self.scenes.scene.map(|scene| self.catalog.scene[scene.index()].role) {
            Some(Role::Scene(Some(window))) => window,
            _ => self.catalog.screen.area(),
        }
    }

    pub fn shown_location(&self) -> Option<PlacementId> {
        self.scenes.shown_location(self.catalog)
    }

    /// The location that covers a point: the current one if it does, and else the first.
    pub fn location_at(&self, point: [f64; 2]) -> Option<PlacementId> {
        let mut all = self.scenes.location.iter().chain(&self.catalog.locations).copied();
        all.find(|&location| {
            self.catalog.location_area(location).is_some_and(|area| area.contains(point))
        })
    }

    /// The scope of what an object makes. That outlives a location, but not a scene.
    pub fn scope_for_made(&self, maker: Option<ObjectId>) -> Scope {
        match maker.map(|maker| self.objects[maker].scope) {
            Some(Scope::Within(place)) if self.catalog.location_area(place).is_some() => Scope::Map,
            scope => scope.unwrap_or(Scope::Always),
        }
    }

    /// The location that a new object can belong to: its maker's, or else the one that it is in, or the current.
    pub fn location_for_made(
        &self,
        maker: Option<ObjectId>,
        made: ObjectId,
    ) -> Option<PlacementId> {
        match maker.map(|maker| self.objects[maker].scope) {
            Some(Scope::Within(place)) if self.catalog.location_area(place).is_some() => {
                Some(place)
            }
            _ => self.location_at(self.objects[made].transform.position).or(self.scenes.location),
        }
    }

    pub(super) fn is_current(&self, scope: Scope) -> bool {
        match scope {
            Scope::Always => true,
            Scope::Map => self.scenes.shows_map(self.catalog),
            Scope::Within(place) => {
                [self.scenes.scene, self.shown_location()].contains(&Some(place))
            }
        }
    }

    pub fn due_presence(&self, object: &Object) -> Presence {
        match &object.transform {
            _ if !self.is_current(object.scope) => Presence::Away,
            transform if !transform.is_active() => Presence::Inactive,
            transform if transform.is_pausable() && self.scenes.is_paused => Presence::Paused,
            _ => Presence::Running,
        }
    }

    /// The objects of a scene or a location, itself first.
    pub fn objects_within(&self, place: PlacementId) -> Vec<ObjectId> {
        self.objects.matching(|object| object.scope == Scope::Within(place))
    }
}
