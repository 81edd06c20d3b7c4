//! All of a game's state, as plain data. Nothing here runs logic.
//!
//! It never knows about graphs or how they are run.

mod anchoring;
mod animation;
mod attachments;
mod camera;
mod canvas;
mod catalog;
mod changes;
mod checkpoint;
mod checksum;
mod cooldowns;
mod draw;
mod draw_tiles;
mod following;
mod grid;
mod input;
mod lettering;
mod memory;
mod objects;
mod particles;
mod pixel_art;
mod print;
pub mod public_value;
mod reload;
mod rng;
mod routes;
pub mod saves;
mod scenes;
mod space;
mod store;
mod tables;
mod transform;
mod tweens;
mod value_types;
mod variables;
mod view;
mod watched;

use std::sync::Arc;

pub use anchoring::Anchoring;
pub use animation::{Animation, Timeline};
pub use camera::Camera;
pub use canvas::{Painting, pixel_at};
pub use catalog::*;
pub use changes::{Change, Dirty, Tracker, class_of, is_declared, is_name};
pub use checkpoint::DeepCopy;
pub use checksum::Hasher;
pub use cooldowns::Cooldowns;
pub use draw::{Drawing, Figure};
#[cfg(feature = "cli")]
pub use draw_tiles::TilemapView;
pub use following::Following;
pub use grid::{Element, ElementSet, Grid, GridShape, Spot, Stroke, Sweep, Turn, Turns, turned};
pub use input::{Capture, ChosenPicture, HeldKey, Input, Keyboard, Pointer, SaveEvent};
pub use memory::Census;
pub use objects::{Object, Objects, Status};
pub use particles::{ParticleStyle, Particles};
pub use print::Printer;
pub use reload::Carrier;
pub use rng::Rng;
pub use routes::Terrain;
pub use saves::{SavedValues, Saves};
pub use scenes::{Presence, Requests, SceneView, Scenes, Scope};
pub use space::{
    Aged, Blocked, Body, Bump, Cast, OverlapChange, Overlaps, Physics, SLACK, Space, Targets,
};
pub use store::Store;
pub use tables::Table;
pub use transform::{Collider, Property, Shape, Transform};
pub use tweens::{Easing, Tween};
pub use value_types::can_be_saved;
pub use variables::{Member, Variable, Variables};
#[cfg(feature = "window")]
pub use view::DrawingOrder;
pub use watched::{Watched, WatchedPart, gate_of};

use crate::base::{Budget, Id, Key, ObjectId, PlacementId, StateId, Value};
use crate::content::sound::Cue;

#[derive(Clone, Debug)]
pub struct World {
    pub catalog: Arc<Catalog>,
    /// The number of the step that is running, or of the last one between steps.
    pub step: u64,
    /// How often the game has restarted.
    pub restarts: u64,
    pub state: StateId,
    /// A bit for each input context that is on.
    pub contexts: u64,
    /// Game variables, and after them Shared Variables.
    pub globals: Store,
    pub objects: Objects,
    pub scenes: Scenes,
    pub camera: Camera,
    pub particles: Particles,
    pub space: Space,
    pub tables: Vec<Table>,
    pub grid: Grid,
    pub saves: Saves,
    pub cooldowns: Cooldowns,
    pub tweens: tweens::Tweens,
    pub last_named: animation::LastNamed,
    pub following: Following,
    pub keyboard: Keyboard,
    pub pointer: Pointer,
    pub capture: Capture,
    pub budget: Budget,
    /// What the game has asked of the outside, until a front end takes it.
    pub effects: Vec<Effect>,
    /// What nodes draw from. While a flow with a stream of its own runs, the two have changed places.
    pub rng: Rng,
    pub streams: rng::Streams,
}

/// Something that a step asks its front end to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// Print these lines, each of which ends in a new line.
    Log(String),
    /// Let the player choose a picture file, and answer with [`Input::Picture`] if they do.
    ChoosePicture,
    /// Start or stop a sound, or change its volume. A [`Mixer`](crate::Mixer) does that.
    Sound(Cue),
    /// End the game. Later steps do nothing.
    Quit,
    /// Keep a picture for the player.
    SavePicture {
        /// What the game would like it to be called. It may be any text.
        name: String,
        /// A PNG file.
        png: Vec<u8>,
    },
    /// Do what an [action of your own](crate::Node::action) stands for.
    Action {
        /// The node's type.
        node: &'static str,
        /// Its inputs, in the order they were declared.
        inputs: Vec<public_value::Value>,
    },
}

impl World {
    /// Where a printed list is cut short.
    pub const LONGEST_LINE: usize = 64 << 20;

    /// The world before step 0, with no objects yet.
    pub fn new(catalog: Arc<Catalog>, seed: u64) -> Self {
        let contexts = catalog.contexts.iter().map(|(id, &on)| u64::from(on) << id.0).sum();
        Self {
            step: 0,
            restarts: 0,
            state: StateId(0),
            contexts,
            globals: catalog.start_globals.clone(),
            objects: Objects::new(catalog.kinds.len(), catalog.scene.len()),
            scenes: Scenes {
                scene: catalog.scenes.first().copied(),
                location: catalog.locations.first().copied(),
                is_unsettled: true,
                ..Scenes::default()
            },
            camera: Camera::default(),
            particles: Particles::default(),
            space: Space::default(),
            tables: catalog.tables.iter().map(|(_, table)| table.start.clone()).collect(),
            grid: Grid::new(&catalog.grid),
            saves: Saves::default(),
            cooldowns: Default::default(),
            tweens: Default::default(),
            last_named: Default::default(),
            following: Following::default(),
            keyboard: Keyboard {
                bindings: catalog.inputs.iter().map(|(_, keys)| keys.clone()).collect(),
                ..Keyboard::default()
            },
            pointer: Pointer::default(),
            capture: Capture::default(),
            budget: Budget::new(catalog.limits),
            effects: Vec::new(),
            rng: Rng::new(seed),
            streams: rng::Streams::new(seed, &catalog.streams),
            catalog,
        }
    }

    /// The same world as before step 0, but for what belongs to the player and not to one play.
    pub fn restarted(&mut self) -> World {
        use std::mem::take;
        World {
            step: self.step,
            restarts: self.restarts + 1,
            rng: self.rng.clone(),
            streams: self.streams.clone(),
            budget: self.budget.clone(),
            saves: take(&mut self.saves),
            keyboard: take(&mut self.keyboard),
            effects: take(&mut self.effects),
            pointer: Pointer { position: self.pointer.position, ..Pointer::default() },
            ..World::new(Arc::clone(&self.catalog), 0)
        }
    }

    /// Makes the placements, which must be the first objects.
    pub fn make_scene(&mut self) {
        for index in 0..self.catalog.scene.len() {
            let Placement { kind, scope, .. } = self.catalog.scene[index];
            self.objects.create(kind, &self.catalog.kinds[kind], scope);
            self.set_up(PlacementId::from_index(index));
        }
        self.objects.relink();
    }

    /// Gives a placement what is written for it, on top of what its kind has.
    pub fn set_up(&mut self, id: PlacementId) {
        let placement = &self.catalog.scene[id.index()];
        self.objects.slots[id.index()].scope = placement.scope;
        self.objects.set_up(id.0, placement, &self.catalog.kinds[placement.kind]);
    }

    /// Brings every object's presence up to date, as of the end of the step `done`. Gives those for
    /// which it has changed, oldest first.
    ///
    /// Each comes with the jump of its clock, which gains or loses the running step if it starts or stops
    /// after the inputs. What the inputs have started must jump with it, to be as long as it was meant to be.
    pub fn settle_presence(&mut self, done: u64) -> Vec<(ObjectId, i64)> {
        let (mut changed, some) = (Vec::new(), std::mem::take(&mut self.scenes.unsettled));
        let all = if std::mem::take(&mut self.scenes.is_unsettled) {
            self.objects.slots.len()
        } else {
            0
        };
        for slot in (0..all as u32).chain(some) {
            let object = &self.objects.slots[slot as usize];
            let (presence, generation) = (self.view().due_presence(object), object.generation);
            if presence != object.presence {
                let (id, object) = (ObjectId { slot, generation }, self.objects.touch(slot));
                let before = object.time(self.step);
                object.set_presence(presence, done);
                let jump = object.time(self.step).wrapping_sub(before) as i64;
                self.cooldowns.shift_new(id, self.step, jump);
                changed.push((id, jump));
            }
        }
        changed.retain(|&(id, _)| self.objects.exists(id));
        changed.sort_by_key(|&(id, _)| self.objects[id].serial);
        changed
    }

    #[inline]
    pub fn physics(&mut self) -> Physics<'_> {
        let Self { catalog, scenes, objects, space, budget, .. } = self;
        Physics { catalog, scenes, objects, space, budget }
    }

    #[inline]
    pub fn view(&self) -> SceneView<'_> {
        let Self { catalog, scenes, objects, camera, particles, grid, .. } = self;
        SceneView { catalog, scenes, objects, camera, particles, grid, step: self.step }
    }

    pub fn saving(&mut self) -> saves::Saving<'_> {
        let Self { catalog, globals, saves, budget, .. } = self;
        saves::Saving { catalog, globals, saves, budget }
    }

    pub fn printer(&self) -> Printer<'_> {
        self.variables().printer()
    }

    pub fn show(&self, value: &Value) -> String {
        self.printer().show(value)
    }

    /// Of the whole world, looks included.
    pub fn checksum(&self) -> u32 {
        Hasher::new(self).checksum()
    }

    /// Whether the game at large sees a key as down.
    pub fn is_key_held(&self, key: Key) -> bool {
        self.capture.claims.is_empty()
            && self.keyboard.held.iter().any(|held| held.key == key && !held.is_muted)
    }

    pub fn log(&mut self, line: &str) {
        if !matches!(self.effects.last(), Some(Effect::Log(_))) {
            self.effects.push(Effect::Log(String::new()));
        }
        if let Some(Effect::Log(lines)) = self.effects.last_mut() {
            lines.extend([line, "\n"]);
        }
    }
}
