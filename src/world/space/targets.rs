//! Finds what the pointer is on without asking every object that it could be on.

use super::{Body, Index};
use crate::base::vectors::{Vector, dot, minus};
use crate::base::{Id, KindId, ObjectId};
use crate::world::{Object, Presence, Status, Transform, World};

/// The objects that the pointer can be on. Changes are only listed until it is next looked for.
#[derive(Clone, Debug, Default)]
pub struct Targets {
    /// By kind: whether it has a trigger for the pointer being on it.
    kinds: Vec<bool>,
    /// Holds the world and the screen layer alike, each by its own coordinates.
    index: Index,
    changed: Vec<u32>,
    by_slot: Vec<Target>,
    /// Kept only for its room.
    near: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Target {
    /// Whether it is among [`Targets::changed`].
    has_changed: bool,
    reach: f64,
}

impl Targets {
    pub fn note(&mut self, slot: u32, object: &Object) {
        if self.kinds[object.kind.index()] {
            self.by_slot.resize(self.by_slot.len().max(slot as usize + 1), Target::default());
            if !std::mem::replace(&mut self.by_slot[slot as usize].has_changed, true) {
                self.changed.push(slot);
            }
        }
    }

    fn catch_up(&mut self, objects: &[Object]) {
        for slot in self.changed.drain(..) {
            let Object { status, presence, transform, .. } = &objects[slot as usize];
            let is_here =
                *status == Status::Alive && *presence <= Presence::Paused && transform.is_visible();
            let reach = is_here.then(|| reach(transform)).flatten();
            let corners = |half| Body::upright(transform.middle(), [half; 2]).corners();
            self.index.put(slot, reach.map(corners));
            self.by_slot[slot as usize] =
                Target { has_changed: false, reach: reach.unwrap_or(0.0) };
        }
    }
}

/// How far from its middle an object may cover a point, however it is turned.
fn reach(transform: &Transform) -> Option<f64> {
    let area = transform.area();
    let corner = if area.width != 0.0 && area.height != 0.0 {
        [area.width / 2.0, area.height / 2.0]
    } else if transform.text.len() > Transform::LONGEST_HIT_TEXT {
        return None;
    } else {
        transform.text_block()?.bounds().reach()
    };
    // The extra pixel is for rounding.
    Some(dot(corner, corner).sqrt() + 1.0)
}

impl Targets {
    /// The topmost object at a point of the screen that listens for input, is not shut out by a capture,
    /// and is of a kind that `is_target`. That is asked only once in a world's life.
    pub fn at(
        world: &mut World,
        point: Vector,
        is_target: impl Fn(KindId) -> bool,
    ) -> Option<ObjectId> {
        let (taken, mut search) =
            (world.space.targets.take(), std::mem::take(&mut world.space.search));
        let (view, captor, objects) = (world.view(), world.capture.captor, &world.objects.slots);
        let mut targets = taken.unwrap_or_else(|| {
            let kinds = view.catalog.kinds.iter().map(|(kind, _)| is_target(kind)).collect();
            let mut targets = Targets { kinds, ..Targets::default() };
            (0..).zip(objects).for_each(|(slot, object)| targets.note(slot, object));
            targets
        });
        // These are left for the next refresh, so that the pointer has no effect on overlaps.
        for &slot in &view.objects.touched {
            targets.note(slot, &objects[slot as usize]);
        }
        targets.catch_up(objects);

        targets.near.clear();
        let in_world = view.screen_to_world(point);
        for spot in [point].into_iter().chain((in_world != point).then_some(in_world)) {
            targets.near.extend(targets.index.find([spot; 2], None, &mut search).1);
        }
        // The index also gives neighbours, and the exact test may have to lay their text out.
        targets.near.retain(|&slot| {
            let transform = &objects[slot as usize].transform;
            let offset =
                minus(if transform.scrolls { in_world } else { point }, transform.middle());
            offset.iter().all(|along| along.abs() <= targets.by_slot[slot as usize].reach)
        });
        let id = |&slot: &u32| ObjectId { slot, generation: objects[slot as usize].generation };
        let found = view.hit(
            point,
            targets.near.iter().map(id).filter(|&id| captor.is_none_or(|captor| captor == id)),
        );
        (world.space.targets, world.space.search) = (Some(targets), search);
        found
    }
}
