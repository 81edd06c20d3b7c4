//! Sprite animations and timelines, and what starting one does to an object.

use std::sync::Arc;

use super::{Catalog, Property, Transform};
use crate::base::arithmetic::Numbers;
use crate::base::vectors::{Vector, minus, plus, times};
use crate::base::{ObjectId, Outcome, Sprite, Text, Value};

#[derive(Debug)]
pub struct Animation {
    pub sprite: Option<Arc<Sprite>>,
    /// Each frame, and the step at which it ends. Never empty.
    frames: Vec<(f64, f64)>,
    /// It may go round its frames several times before it ends.
    steps: f64,
    last_frame: f64,
    pub loops: bool,
}

#[derive(Debug)]
pub struct Timeline {
    /// Both in order of step.
    pub offsets: Vec<(f64, Vector)>,
    pub tags: Vec<(f64, Text)>,
    pub steps: f64,
    pub loops: bool,
}

impl Animation {
    /// Each of `frames` comes with the step at which it ends. It goes round them until it has shown
    /// `count`, which is at least 1.
    pub fn new(
        sprite: Option<Arc<Sprite>>,
        frames: Vec<(f64, f64)>,
        count: u64,
        loops: bool,
    ) -> Self {
        let length = frames.len() as u64;
        let (last_frame, end) = frames[((count - 1) % length) as usize];
        let steps = ((count - 1) / length) as f64 * frames[frames.len() - 1].1 + end;
        Self { sprite, frames, steps, last_frame, loops }
    }

    pub fn steps(&self) -> f64 {
        self.steps
    }

    /// Whether it has come to its last step, or to its first if it plays backwards.
    pub fn has_ended(&self, step: f64, speed: f64) -> bool {
        !self.loops && if speed < 0.0 { step <= 0.0 } else { step >= self.steps() }
    }

    pub fn show(&self, transform: &mut Transform) {
        transform.frame = self.frame_at(transform.animation_step);
        if self.sprite.is_some() {
            transform.sprite.clone_from(&self.sprite);
        }
    }

    pub fn frame_at(&self, step: f64) -> f64 {
        if step >= self.steps {
            return self.last_frame;
        }
        let (_, round) = self.frames[self.frames.len() - 1];
        let step = if step < round { step } else { step % round };
        self.frames[self.frames.partition_point(|&(_, end)| end <= step)].0
    }
}

impl Timeline {
    /// It is rounded, so that adding up the differences of a loop leaves an object where it began.
    pub fn offset(&self, step: f64, numbers: Numbers) -> Vector {
        let after = self.offsets.partition_point(|(at, _)| *at <= step);
        let offset =
            match (after.checked_sub(1).map(|at| self.offsets[at]), self.offsets.get(after)) {
                (Some((start, from)), Some(&(end, to))) => {
                    plus(from, times(minus(to, from), (step - start) / (end - start)))
                }
                (Some((_, only)), None) | (None, Some(&(_, only))) => only,
                (None, None) => [0.0; 2],
            };
        let parts = if numbers == Numbers::Int16 { 1.0 } else { 1024.0 };
        offset.map(|along| (along * parts).round() / parts)
    }
}

/// When `play_animation` and `play_timeline` last named one for each object, by that object's clock.
#[derive(Clone, Debug, Default)]
pub struct LastNamed(Vec<[Option<u64>; 2]>);

impl LastNamed {
    pub fn of(&self, id: ObjectId) -> [Option<u64>; 2] {
        self.0.get(id.slot as usize).copied().unwrap_or_default()
    }

    pub fn entry(&mut self, id: ObjectId) -> &mut [Option<u64>; 2] {
        self.0.resize(self.0.len().max(id.slot as usize + 1), [None; 2]);
        &mut self.0[id.slot as usize]
    }

    /// Notes that an object's `Animation` or `Timeline` has been named. Says whether it was in this step
    /// or the one before, too.
    pub fn note(&mut self, id: ObjectId, property: Property, now: u64) -> bool {
        let last = &mut self.entry(id)[usize::from(property == Property::Timeline)];
        last.replace(now).is_some_and(|last| last.abs_diff(now) <= 1)
    }
}

impl Catalog {
    /// Refuses a value of a property that should name something and does not.
    pub fn check_property(&self, property: Property, value: &Value) -> Outcome {
        property.symbol_kind().map_or(Ok(()), |kind| self.check_name(kind, value))
    }

    /// Sets a property, and those that follow from it.
    pub fn set_property(
        &self,
        transform: &mut Transform,
        property: Property,
        value: Value,
    ) -> Outcome {
        use Property::{Animation, AnimationStep, Timeline};
        if property.is_plain() {
            return transform.set(property, value);
        }
        if let (Property::Font, Value::Text(name)) = (property, &value) {
            return self.font(name).map(|font| transform.font = font);
        }
        self.check_property(property, &value)?;
        let (before, is_new) = (self.timeline_offset(transform), transform.get(property) != value);
        transform.set(property, value)?;
        match property {
            Animation if is_new => transform.animation_step = 0.0,
            Timeline if is_new => transform.timeline_step = 0.0,
            _ => {}
        }
        if let (Animation | AnimationStep, Some(animation)) =
            (property, self.animations.get(&transform.animation))
        {
            animation.show(transform);
        }
        if let Some(now) = self.timeline_offset(transform) {
            transform.position = plus(transform.position, minus(now, before.unwrap_or_default()));
        }
        Ok(())
    }

    fn timeline_offset(&self, transform: &Transform) -> Option<Vector> {
        Some(self.timelines.get(&transform.timeline)?.offset(transform.timeline_step, self.numbers))
    }
}
