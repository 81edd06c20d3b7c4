//! Moves an object's sprite animation and its timeline on.

use std::sync::Arc;

use super::News;
use crate::base::vectors::{minus, plus};
use crate::base::{ObjectId, Outcome, Value};
use crate::lang::registry::Signal;
use crate::world::World;

pub fn advance_animation(world: &mut World, id: ObjectId, news: &mut Vec<News>) -> Outcome {
    let transform = &world.objects[id].transform;
    if transform.animation.is_empty() || transform.animation_speed == 0.0 {
        return Ok(());
    }
    let catalog = Arc::clone(&world.catalog);
    let Some(animation) = catalog.animations.get(&transform.animation) else { return Ok(()) };
    let (before, speed, steps) =
        (transform.animation_step, transform.animation_speed, animation.steps());
    let reached = before + speed;
    let step = if animation.loops {
        reached - (reached / steps).floor() * steps
    } else {
        reached.clamp(0.0, steps)
    };
    if step == before || !step.is_finite() {
        return Ok(());
    }
    if animation.has_ended(step, speed) {
        let values = vec![Value::Text(transform.animation.clone())];
        news.push(News { signal: Signal::AnimationEnd, target: id, values });
    }
    let transform = world.transform_mut(id)?;
    transform.animation_step = step.max(0.0);
    animation.show(transform);
    Ok(())
}

pub fn advance_timeline(world: &mut World, id: ObjectId, news: &mut Vec<News>) -> Outcome {
    let transform = &world.objects[id].transform;
    if transform.timeline.is_empty() {
        return Ok(());
    }
    let (catalog, before) = (Arc::clone(&world.catalog), transform.timeline_step);
    let timeline = catalog.timelines.get(&transform.timeline);
    let Some(timeline) = timeline.filter(|timeline| timeline.loops || before < timeline.steps)
    else {
        return Ok(());
    };
    // A key is passed on arriving at it, but the one at step 0 on leaving it.
    let (reached, tags) = (before + 1.0, &timeline.tags);
    let first = if before == 0.0 { 0 } else { tags.partition_point(|(at, _)| *at <= before) };
    for (at, tag) in tags[first..].iter().take_while(|(at, _)| *at <= reached) {
        let values = vec![Value::Text(tag.clone()), (*at).into()];
        news.push(News { signal: Signal::Keyframe, target: id, values });
    }
    let step = if timeline.loops && reached >= timeline.steps { 0.0 } else { reached };
    let offset = |step| timeline.offset(step, catalog.numbers);
    let [end, landing] =
        [reached, step].map(|step| plus(transform.position, minus(offset(step), offset(before))));
    world.physics().glide(id, end)?;
    // A timeline that does not end where it began jumps back.
    world.transform_mut(id)?.timeline_step = step;
    world.physics().teleport(id, landing)
}
