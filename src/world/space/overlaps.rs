//! Finds the overlaps that have begun and ended in a step, and puts them in the order in which they did.

use super::path::{Paths, Track};
use super::{Aged, Contacts, Filter, Known, Search, Space};
use crate::base::{Fault, ObjectId, Outcome};
use crate::world::Physics;

const LONGEST_BATCH: usize = 128;
/// Bounds the work that is wasted, and so never counted, if a batch turns out to be too crowded.
const MOST_LOOKED_AT: usize = 16 * LONGEST_BATCH;
/// Times are rounded to so many parts of a step, so that rounding errors do not decide between equals.
const TICKS: f64 = (1 << 30) as f64;

/// Ends come first, then beginnings by time, and then the older objects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    /// When the overlap began, or `None` if it has ended.
    pub began: Option<u32>,
    /// The older first.
    pub pair: [Aged; 2],
}

impl Change {
    fn new(began: Option<u32>, a: Aged, b: Aged) -> Self {
        Self { began, pair: [a.min(b), a.max(b)] }
    }
}

/// One step's test of the colliders that have changed. Between steps it is kept only for its room.
#[derive(Default)]
pub struct Overlaps {
    pub changes: Vec<Change>,
    /// The colliders to test, oldest first, and the paths that they have taken.
    turns: Vec<Aged>,
    paths: Paths,
    /// [`Space::version`] when they were tested.
    version: u64,
    search: Search,
    near: Vec<(u32, Option<Known>)>,
    contacts: Vec<Aged>,
}

impl Overlaps {
    /// Fills `changes`. A fault comes with the object that was being tested.
    pub fn find(&mut self, physics: &mut Physics) -> Result<(), (ObjectId, Fault)> {
        physics.refresh_space();
        let space = &mut physics.space;
        if let Some(query) = space.untested_class.take() {
            space.catch_up(Some(Filter { is_solid: false, ..query }));
        }
        std::mem::swap(&mut self.turns, &mut space.untested);
        std::mem::swap(&mut self.paths, &mut space.paths);
        self.turns.sort();
        self.turns.dedup();
        self.version = space.version;
        let (mut done, mut length) = (0, 1);
        while done < self.turns.len() {
            let batch = done..self.turns.len().min(done + length);
            let found = self.changes.len();
            if !self.look(physics.space, batch.clone()) {
                length = 1;
                continue;
            }
            let bytes = 2
                * Contacts::BYTES
                * self.changes[found..].iter().flat_map(|it| it.began).count() as u64;
            let turns = || self.turns[batch.clone()].iter().map(|(_, id)| *id);
            for (id, work) in turns().zip(&self.search.work) {
                physics.budget.spend(*work).map_err(|fault| (id, fault))?;
            }
            if bytes > 0 {
                physics.budget.allocate(bytes).map_err(|fault| (self.turns[done].1, fault))?;
            }
            (done, length) = (batch.end, LONGEST_BATCH.min(2 * length));
        }
        self.changes.sort_unstable();
        self.changes.dedup();
        Ok(())
    }

    /// Tests several at once, so that their cache misses overlap. Gives false if they are too crowded.
    fn look(&mut self, space: &Space, batch: std::ops::Range<usize>) -> bool {
        let Self { changes, turns, paths, search, near, contacts, .. } = self;
        let batch = &turns[batch];
        let nowhere = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
        let bounds = |(_, id): &Aged| {
            space.track(*id, paths).map_or((nowhere, None), |it| (it.bounds(), it.hull.query()))
        };
        search.boxes.clear();
        search.boxes.extend(batch.iter().map(bounds));
        if !space.colliders.search(search, MOST_LOOKED_AT) {
            return false;
        }
        search.hits.retain(|&(turn, slot)| batch[turn as usize].1.slot != slot);
        near.extend(search.hits.iter().map(|&(turn, slot)| (turn, space.known[slot as usize])));
        for (turn, other) in near.drain(..) {
            let (own, work) = (batch[turn as usize], &mut search.work[turn as usize]);
            let Some((known, other)) = space.known(own.1).zip(other) else { continue };
            let aged = (other.serial, other.id);
            if known.hull.may_meet(&other.hull)
                && let Some(time) = known.track(paths).first_meeting(other.track(paths), work)
            {
                *work += 8;
                // If both have changed, the older finds the pair.
                let is_found = || aged < own && turns.binary_search(&aged).is_ok();
                if !space.contacts.contains(own.1, aged) && !is_found() {
                    changes.push(Change::new(Some((time * TICKS).round() as u32), own, aged));
                }
            }
        }
        for (&own, work) in batch.iter().zip(&mut search.work) {
            if !space.contacts.may_have(own.1) {
                continue;
            }
            space.contacts.list(own.1, contacts);
            *work += 8 * contacts.len() as u64;
            let parted = contacts.iter().filter(|(_, other)| !space.are_meeting(own.1, *other));
            changes.extend(parted.map(|&other| Change::new(None, own, other)));
        }
        true
    }

    /// Just before a beginning is told: whether the overlap goes on, or `None` if it is off. One that an
    /// earlier flow has moved, resized or destroyed is no longer on its path.
    pub fn confirm(&self, physics: &mut Physics, pair: [Aged; 2]) -> Option<bool> {
        physics.refresh_space();
        let [Some(a), Some(b)] = pair.map(|(_, id)| physics.space.known(id)) else { return None };
        if a.version.max(b.version) > self.version {
            let [a, b] = [a, b].map(|it| Track {
                hull: &it.hull,
                path: self.paths.get(it.id).filter(|_| it.version <= self.version),
            });
            a.first_meeting(b, &mut 0).filter(|_| a.hull.may_meet(b.hull))?;
        }
        Some(a.hull.meets(&b.hull))
    }

    /// Forgets the step's paths.
    pub fn finish(&mut self, physics: &mut Physics) {
        /// A short path's box is not worth taking back from the index.
        const SHORT: f64 = 64.0;
        self.changes.clear();
        for (_, id) in self.turns.drain(..) {
            if self.paths.get(id).is_some_and(|path| path.is_longer_than(SHORT)) {
                physics.space.index_collider(id.slot);
            }
            self.paths.clear(id.slot);
        }
    }
}

impl Known {
    pub(super) fn track<'a>(&'a self, paths: &'a Paths) -> Track<'a> {
        Track { hull: &self.hull, path: paths.get(self.id) }
    }
}

impl Space {
    fn track<'a>(&'a self, id: ObjectId, paths: &'a Paths) -> Option<Track<'a>> {
        Some(self.known(id)?.track(paths))
    }

    fn are_meeting(&self, a: ObjectId, b: ObjectId) -> bool {
        self.known(a).zip(self.known(b)).is_some_and(|(a, b)| a.hull.meets(&b.hull))
    }
}

impl Physics<'_> {
    /// Whether an object's path has so far met a collider that it did not overlap before.
    pub fn has_new_overlap(&mut self, id: ObjectId) -> Outcome<bool> {
        self.refresh_space();
        self.space.catch_up(self.space.known(id).and_then(|it| it.hull.query()));
        let Space { colliders, known, paths, contacts, search, .. } = &mut self.space;
        let own = known.get(id.slot as usize).and_then(Option::as_ref).map(|it| it.track(paths));
        let Some(own) = own.filter(|own| own.path.is_some()) else { return Ok(false) };
        let (mut work, near) = colliders.find(own.bounds(), own.hull.query(), search);
        let others = near.filter(|&slot| slot != id.slot).flat_map(|slot| &known[slot as usize]);
        let others = others
            .filter(|it| own.hull.may_meet(&it.hull) && !contacts.contains(id, (it.serial, it.id)));
        let count =
            others.filter_map(|other| own.first_meeting(other.track(paths), &mut work)).count();
        self.budget.spend(work).map(|()| count > 0)
    }
}
