//! Moves an object by its velocity.

use super::News;
use crate::base::vectors::{Vector, dot, is_finite, minus, plus, times};
use crate::base::{ObjectId, Outcome, STEPS_PER_SECOND};
use crate::lang::registry::Signal;
use crate::world::{Bump, SLACK, World};

pub fn advance(world: &mut World, id: ObjectId, news: &mut Vec<News>) -> Outcome {
    let in_a_step = |vector: Vector| vector.map(|along| along / f64::from(STEPS_PER_SECOND));
    let transform = &world.objects[id].transform;
    let (gain, bounce) = (in_a_step(transform.acceleration), transform.bounce);
    let mut velocity = plus(transform.velocity, gain);
    let goal = plus(transform.position, in_a_step(velocity));
    if (velocity == [0.0; 2] && transform.velocity == velocity) || !is_finite(goal) {
        return Ok(());
    }
    // What is too slow to leave a surface in a step rests on it, and slides along it.
    let bounces = |velocity: Vector, normal: Vector| {
        dot(velocity, normal).abs() > 2.0 * dot(gain, normal).abs()
    };
    let is_resting =
        (0..2).any(|axis| gain[axis] != 0.0 && velocity[axis].abs() <= 2.0 * gain[axis].abs());
    let stops = |normal| bounce > 0.0 && !is_resting && bounces(velocity, normal);
    if let Some(stop) = world.physics().move_object(id, goal, stops)? {
        for &normal in &stop.normals {
            let inward = dot(velocity, normal).min(0.0);
            let outward = if bounces(velocity, normal) { -inward * bounce } else { 0.0 };
            velocity = plus(minus(velocity, times(normal, inward)), times(normal, outward));
        }
        // In a wedge, its speed would only grow.
        if bounce == 0.0 && stop.normals.iter().any(|&normal| dot(velocity, normal) < -SLACK) {
            velocity = [0.0; 2];
        }
        // A shot that is destroyed at a wall must first hit what it has passed on the way.
        match stop.is_impact && world.physics().has_new_overlap(id)? {
            true => world.physics().bump(Bump::Blocked(stop))?,
            false => news.push(News {
                signal: Signal::Blocked,
                target: id,
                values: stop.values().into(),
            }),
        }
    }
    if world.objects[id].transform.velocity != velocity {
        world.transform_mut(id)?.velocity = velocity;
    }
    Ok(())
}
