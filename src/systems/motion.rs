//! Moves an object by its velocity.

use super::News;
use crate::base::vectors::{is_finite, plus};
use crate::base::{ObjectId, Outcome, STEPS_PER_SECOND};
use crate::registry::Signal;
use crate::world::World;

pub fn advance(world: &mut World, id: ObjectId, news: &mut Vec<News>) -> Outcome {
    let in_a_step = |vector: [f64; 2]| vector.map(|along| along / f64::from(STEPS_PER_SECOND));
    let transform = &world.objects[id].transform;
    let (mut velocity, bounce) =
        (plus(transform.velocity, in_a_step(transform.acceleration)), transform.bounce);
    let goal = plus(transform.position, in_a_step(velocity));
    if (velocity == [0.0; 2] && transform.velocity == velocity) || !is_finite(goal) {
        return Ok(());
    }
    // What is too slow to leave a surface in a step rests on it, and slides along it.
    let resting = in_a_step(transform.acceleration).map(|along| 2.0 * along.abs());
    let is_resting =
        (0..2).any(|axis| resting[axis] > 0.0 && velocity[axis].abs() <= resting[axis]);
    if let Some(stop) = world.move_object(id, goal, bounce > 0.0 && !is_resting)? {
        for axis in (0..2).filter(|&axis| stop.normal[axis] != 0.0) {
            let bounces = velocity[axis].abs() > resting[axis];
            velocity[axis] = if bounces { 0.0 - velocity[axis] * bounce } else { 0.0 };
        }
        news.push(News { signal: Signal::Blocked, target: id, values: stop.values().into() });
    }
    if world.objects[id].transform.velocity != velocity {
        world.transform_mut(id)?.velocity = velocity;
    }
    Ok(())
}
