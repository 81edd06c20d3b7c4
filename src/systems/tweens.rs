//! Moves every tween on by one step.

use crate::world::{Presence, World};

pub fn advance(world: &mut World) {
    if world.tweens.0.is_empty() {
        return;
    }
    let numbers = world.catalog.numbers;
    let mut tweens = std::mem::take(&mut world.tweens);
    tweens.0.retain(|&(variable, axis), tween| {
        let is_held = match variable.owner().and_then(|owner| world.objects.get(owner)) {
            Some(owner) => owner.presence != Presence::Running,
            None => world.stage.is_paused && tween.is_pausable,
        };
        if is_held {
            return true;
        }
        tween.steps_done += 1;
        let current =
            if tween.has_ended() { tween.current() } else { numbers.finish(tween.current()) };
        // Only a variable whose object is gone can fail to move, and that ends its tween.
        world.set_tweened(variable, axis, current).is_ok() && !tween.has_ended()
    });
    world.tweens = tweens;
}
