//! Moves every tween on by one step.

use crate::base::ObjectId;
use crate::base::vectors::Vector;
use crate::world::{Presence, Property, Variable, World};

/// A position is not set but listed in `moves`, with both its axes, since its object must travel there.
pub fn advance(world: &mut World, moves: &mut Vec<(ObjectId, Vector)>) {
    moves.clear();
    if world.tweens.0.is_empty() {
        return;
    }
    let numbers = world.catalog.numbers;
    let mut tweens = std::mem::take(&mut world.tweens);
    tweens.0.retain(|&(variable, axis), tween| {
        let owner = variable.owner().and_then(|owner| world.objects.get(owner));
        let is_held = match owner {
            Some(owner) => owner.presence != Presence::Running,
            None => world.scenes.is_paused && tween.is_pausable,
        };
        if is_held {
            return true;
        }
        tween.steps_done += 1;
        let current =
            if tween.has_ended() { tween.current() } else { numbers.finish(tween.current()) };
        match (variable, axis, owner.map(|owner| &owner.transform)) {
            (Variable::Transform(id, Property::Position), Some(axis), Some(transform)) => {
                let mut goal =
                    moves.pop_if(|(last, _)| *last == id).map_or(transform.position, |it| it.1);
                goal[axis] = current.to_scalar();
                moves.push((id, goal));
                return !tween.has_ended();
            }
            (Variable::Transform(id, Property::Rotation), _, Some(transform)) => {
                let turn = current.to_scalar() - transform.rotation;
                world.physics().note_turn(id, turn);
            }
            _ => {}
        }
        // Only a variable whose object is gone can fail to move, and that ends its tween.
        world.set_tweened(variable, axis, current).is_ok() && !tween.has_ended()
    });
    world.tweens = tweens;
    moves.sort_unstable_by_key(|&(id, _)| world.objects[id].serial);
}
