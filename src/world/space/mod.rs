//! Where objects are to one another. It is brought up to date only for those that have changed.

mod body;
mod contacts;
mod index;
mod lookahead;
mod squares;
mod sweep;
mod targets;

use std::collections::BTreeMap;

use body::Hull;
pub use body::{Body, SLACK};
pub use contacts::{Aged, Contacts};
use index::{Index, Search};
pub use lookahead::Lookahead;
pub use sweep::Blocked;
use targets::Targets;

use super::objects::Object;
use super::{Collider, Status, Transform, World};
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
    /// By slot: the serial of what it last held, and the casts that it was in.
    members: Vec<(u64, [bool; 3])>,
    /// By slot: what it last held, if that had a collider.
    known: Vec<Option<Known>>,
    /// Whether `untested` is kept, since some graph listens for overlaps.
    pub watches_overlaps: bool,
    /// The colliders whose overlaps may have changed, by serial.
    pub untested: Vec<Aged>,
    pub contacts: Contacts,
    /// How often a collider has changed.
    changes: u64,
    search: Search,
}

/// A copy of a collider, which spares a search from looking at its object.
#[derive(Clone, Copy, Debug)]
struct Known {
    id: ObjectId,
    serial: u64,
    hull: Hull,
}

impl Known {
    /// The object, if `hull` meets it.
    fn met_by(&self, hull: &Hull) -> Option<Aged> {
        hull.meets(&self.hull).then_some((self.serial, self.id))
    }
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
}

impl Space {
    pub fn cast(&self, cast: Cast) -> impl Iterator<Item = ObjectId> {
        self.casts[cast as usize].values().copied()
    }

    fn note(&mut self, id: ObjectId, object: &Object) {
        let transform = &*object.transform;
        let is_here = object.status == Status::Alive && object.is_in_play();
        let has_collider = is_here && transform.collider != Collider::None;
        if let Some(others) = &mut self.others {
            others.put(id.slot, (is_here && !has_collider).then(|| Body::of(transform)));
        }
        if let Some(targets) = &mut self.targets {
            targets.note(id.slot, object);
        }
        self.note_casts(id, object.serial, if is_here { transform.casts() } else { [false; 3] });
        self.note_collider(
            id.slot,
            has_collider.then(|| Known { id, serial: object.serial, hull: Hull::of(transform) }),
        );
    }

    fn note_casts(&mut self, id: ObjectId, serial: u64, casts: [bool; 3]) {
        let slot = id.slot as usize;
        if self.members.len() <= slot {
            if casts == [false; 3] {
                return;
            }
            self.members.resize(slot + 1, (0, [false; 3]));
        }
        let (old_serial, old_casts) = std::mem::replace(&mut self.members[slot], (serial, casts));
        for (position, cast) in self.casts.iter_mut().enumerate() {
            let (old, new) =
                (old_casts[position].then_some(old_serial), casts[position].then_some(serial));
            if old != new {
                old.map(|serial| cast.remove(&serial));
                cast.extend(new.map(|serial| (serial, id)));
            }
        }
    }

    fn note_collider(&mut self, slot: u32, new: Option<Known>) {
        if new.is_none() && self.known.get(slot as usize).is_none_or(Option::is_none) {
            return;
        }
        if self.known.len() <= slot as usize {
            self.known.resize(slot as usize + 1, None);
        }
        let old = std::mem::replace(&mut self.known[slot as usize], new);
        self.colliders.put(slot, new.map(|known| known.hull.body));
        for known in [&old, &new].into_iter().flatten().filter(|_| self.watches_overlaps) {
            self.changes += 1;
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
        while let Some((id, object)) = self.objects.take_touched() {
            self.space.note(id, object);
        }
    }

    /// The objects in play that may reach between two corners and pass `test`, oldest first.
    pub fn find_objects(
        &mut self,
        corners: [Vector; 2],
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
            let (work, found) = index.find(corners, &mut self.space.search);
            self.budget.spend(work)?;
            slots.extend(found);
        }
        let all = &self.objects.slots;
        let id = |slot: u32| ObjectId { slot, generation: all[slot as usize].generation };
        slots.retain(|&slot| test(id(slot), &all[slot as usize]));
        slots.sort_unstable_by_key(|&slot| all[slot as usize].serial);
        Ok(slots.into_iter().map(id).collect())
    }

    /// The colliders that an object in play overlaps, where either checks a layer of the other.
    pub fn overlapping(&mut self, id: ObjectId) -> Outcome<Vec<ObjectId>> {
        self.refresh_space();
        let object =
            self.objects.get(id).filter(|object| self.objects.exists(id) && object.is_in_play());
        let Some(own) = object.map(|object| Hull::of(&object.transform)) else {
            return Ok(Vec::new());
        };
        let Space { colliders, known, search, .. } = &mut self.space;
        let (work, near) = colliders.find(own.body.corners(), search);
        self.budget.spend(work)?;
        let others = near.filter(|&slot| slot != id.slot);
        let mut found: Vec<Aged> =
            others.filter_map(|slot| known[slot as usize]?.met_by(&own)).collect();
        found.sort_unstable();
        Ok(found.into_iter().map(|(_, other)| other).collect())
    }
}
