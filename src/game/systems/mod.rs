//! What moves the world in each step, between `on_step` and `on_end_step`.
//!
//! It never runs a flow: it reports what happened, and the caller fires the triggers.

mod animations;
mod motion;
mod tiles;
mod tweens;

pub use tiles::touched_tiles;
pub use tweens::advance as advance_tweens;

use crate::base::{ObjectId, Outcome, Value};
use crate::lang::registry::Signal;
use crate::world::{Presence, World};

/// Something that has happened to an object, for its triggers to hear.
pub struct News {
    pub signal: Signal,
    pub target: ObjectId,
    pub values: Vec<Value>,
}

/// Lists the objects that move by themselves, oldest first.
pub fn list_movers(world: &mut World, movers: &mut Vec<ObjectId>) {
    world.physics().refresh_space();
    movers.clear();
    movers.extend(world.space.moving.walk());
}

/// Takes one object a step along its animation, its timeline and its velocity.
pub fn advance(world: &mut World, id: ObjectId, news: &mut Vec<News>) -> Outcome {
    if world.objects.exists(id) && world.objects[id].presence == Presence::Running {
        world.budget.spend(4)?;
        if !world.objects[id].is_unhindered {
            animations::advance_animation(world, id, news)?;
            animations::advance_timeline(world, id, news)?;
        }
        motion::advance(world, id, news)?;
        // Later, among many objects, its transform would have left the processor's cache.
        world.physics().refresh_space();
    }
    Ok(())
}
