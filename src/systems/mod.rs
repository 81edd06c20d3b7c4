//! What moves the world in each step, between `on_step` and `on_end_step`.

mod tweens;

use crate::world::World;

pub fn advance(world: &mut World) {
    tweens::advance(world);
}
