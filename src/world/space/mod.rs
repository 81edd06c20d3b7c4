//! Where objects are to one another. It is brought up to date only for those that have changed.

mod body;
mod index;
mod sweep;
mod targets;

use std::collections::{BTreeMap, BTreeSet};

pub use body::{Body, SLACK};
use index::Index;
use rustc_hash::FxHashMap;
pub use sweep::Blocked;
use targets::Targets;

use super::objects::Object;
use super::{Collider, Objects, Status, Transform, World};
use crate::base::vectors::Vector;
use crate::base::{ObjectId, Outcome};

/// A reason to look at an object in every step, or in every move.
#[derive(Clone, Copy)]
pub enum Cast {
    Moving,
    Tiled,
    Player,
}

#[derive(Clone, Debug, Default)]
pub struct Space {
    colliders: Index,
    /// The objects with no collider, once a graph has looked for any.
    others: Option<Index>,
    /// What the pointer can be on, once it has been anywhere.
    targets: Option<Targets>,
    /// By [`Cast`]: the objects in play, by serial.
    casts: [BTreeMap<u64, ObjectId>; 3],
    /// By slot: what it last held, if that was in a cast or had a collider.
    known: Vec<Option<Known>>,
    /// Whether `untested` is kept, since some graph listens for overlaps.
    pub watches_overlaps: bool,
    /// The colliders whose overlaps may have changed, by serial.
    pub untested: Vec<(u64, ObjectId)>,
    /// What each collider overlapped when it was last tested, by serial.
    pub contacts: FxHashMap<ObjectId, BTreeSet<(u64, ObjectId)>>,
}

#[derive(Clone, Copy, Debug)]
struct Known {
    id: ObjectId,
    serial: u64,
    casts: [bool; 3],
    has_collider: bool,
}

impl Transform {
    fn casts(&self) -> [bool; 3] {
        let moves = [self.velocity, self.acceleration] != [[0.0; 2]; 2];
        [
            moves || !self.animation.is_empty() || !self.timeline.is_empty(),
            self.tilemap.is_some(),
            self.player,
        ]
    }

    /// Whether one of this object's `checks` is one of the other's `layers`.
    pub fn checks(&self, other: &Transform) -> bool {
        self.scrolls == other.scrolls && (self.checks as i64 & other.layers as i64) != 0
    }
}

impl Space {
    pub const CONTACT_BYTES: u64 = 128;

    pub fn cast(&self, cast: Cast) -> impl Iterator<Item = ObjectId> {
        self.casts[cast as usize].values().copied()
    }

    pub fn refresh(&mut self, objects: &mut Objects) {
        while let Some((id, object)) = objects.take_touched() {
            self.note(id, object);
        }
    }

    fn note(&mut self, id: ObjectId, object: &Object) {
        let (transform, slot) = (&*object.transform, id.slot as usize);
        let is_here = object.status == Status::Alive && object.is_in_play();
        let has_collider = is_here && transform.collider != Collider::None;
        if let Some(others) = &mut self.others {
            others.put(id.slot, (is_here && !has_collider).then(|| Body::of(transform)));
        }
        if let Some(targets) = &mut self.targets {
            targets.note(id.slot, object);
        }
        let known = Known { id, serial: object.serial, casts: transform.casts(), has_collider };
        let new = (is_here && (has_collider || known.casts.contains(&true))).then_some(known);
        let old = self.known.get(slot).copied().flatten();
        if old.is_none() && new.is_none() {
            return;
        }
        self.known.resize(self.known.len().max(slot + 1), None);
        self.known[slot] = new;
        self.colliders.put(id.slot, has_collider.then(|| Body::of(transform)));
        for (position, cast) in self.casts.iter_mut().enumerate() {
            let member = |known: Option<Known>| Some(known.filter(|it| it.casts[position])?.serial);
            if member(old) != member(new) {
                member(old).map(|serial| cast.remove(&serial));
                cast.extend(member(new).map(|serial| (serial, id)));
            }
        }
        let colliders = [old, new].into_iter().flatten().filter(|known| known.has_collider);
        for known in colliders.filter(|_| self.watches_overlaps) {
            if self.untested.last() != Some(&(known.serial, known.id)) {
                self.untested.push((known.serial, known.id));
            }
        }
        // An object that moves many times in a step is here as many times.
        if self.untested.len() > 4 * self.known.len() + 64
            && self.untested.len() == self.untested.capacity()
        {
            self.untested.sort_unstable();
            self.untested.dedup();
        }
    }
}

impl World {
    pub fn refresh_space(&mut self) {
        self.space.refresh(&mut self.objects);
    }

    /// The objects in play that may reach between two corners and pass `test`, oldest first.
    pub fn find_objects(
        &mut self,
        [least, most]: [Vector; 2],
        needs_collider: bool,
        test: impl Fn(ObjectId, &Object) -> bool,
    ) -> Outcome<Vec<ObjectId>> {
        if !needs_collider && self.space.others.is_none() {
            self.space.others = Some(Index::default());
            (0..self.objects.slots.len() as u32).for_each(|slot| _ = self.objects.touch(slot));
        }
        self.refresh_space();
        let (mut slots, others) =
            (Vec::new(), self.space.others.iter().filter(|_| !needs_collider));
        for index in [&self.space.colliders].into_iter().chain(others) {
            self.budget.spend(index.find(least, most, &mut slots))?;
        }
        let all = &self.objects.slots;
        let id = |slot: u32| ObjectId { slot, generation: all[slot as usize].generation };
        slots.retain(|&slot| test(id(slot), &all[slot as usize]));
        slots.sort_unstable_by_key(|&slot| all[slot as usize].serial);
        Ok(slots.into_iter().map(id).collect())
    }

    /// The colliders that an object in play overlaps, where either checks a layer of the other.
    pub fn overlapping(&mut self, id: ObjectId) -> Outcome<Vec<ObjectId>> {
        let object =
            self.objects.get(id).filter(|object| self.objects.exists(id) && object.is_in_play());
        let Some(own) = object.map(|object| object.transform.clone()) else {
            return Ok(Vec::new());
        };
        let body = Body::of(&own);
        self.find_objects([body.least(), body.most()], true, |other, Object { transform, .. }| {
            other != id
                && (own.checks(transform) || transform.checks(&own))
                && body.overlaps(Body::of(transform))
        })
    }
}
