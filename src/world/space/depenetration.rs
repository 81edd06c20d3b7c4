//! Pushes a blocked object out of the solids and tiles that it is inside, the short way.
//!
//! Where there is no way out but through something else, it is crushed: it is held where it is until there is one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::body::{Body, Hull, SLACK};
use super::moves::Blocked;
use super::obstacles::{Face, Mover, Obstacle};
use super::pushes::Bump;
use super::sweep::Sweep;
use super::{Index, Space};
use crate::base::vectors::{Vector, dot, minus};
use crate::base::{ObjectId, Outcome};
use crate::world::Physics;

/// The most places that are tried for one object. That finds the way from about 15 tiles deep.
const MOST_PLACES: usize = 1024;

/// The blocked objects that are in play.
#[derive(Clone, Debug, Default)]
pub struct Movers {
    pub index: Index,
    /// By slot.
    footings: Vec<Footing>,
    /// The slots of those that may be inside something, and of the solids and tilemaps that have changed.
    suspects: SlotSet,
    pub stirred: SlotSet,
}

#[derive(Clone, Debug, Default)]
pub struct Footing {
    generation: u32,
    /// Its box when that was last known to be inside nothing.
    clear: Option<Hull>,
    /// The one-way tiles that it was in then, and so has entered by an open side.
    passing: Vec<[i64; 2]>,
    crush: Option<Crush>,
}

#[derive(Clone, Copy, Debug)]
struct Crush {
    /// A jump from here ends it.
    center: Vector,
    crusher: ObjectId,
    /// The side that it was crushed from. It may not leave against that.
    normal: Vector,
}

#[derive(Clone, Debug, Default)]
pub struct SlotSet {
    slots: Vec<u32>,
    has: Vec<bool>,
}

impl SlotSet {
    #[inline]
    pub fn insert(&mut self, slot: u32) {
        if self.has.len() <= slot as usize {
            self.has.resize(slot as usize + 1, false);
        }
        if !std::mem::replace(&mut self.has[slot as usize], true) {
            self.slots.push(slot);
        }
    }

    pub fn pop(&mut self) -> Option<u32> {
        self.slots.pop().inspect(|&slot| self.has[slot as usize] = false)
    }
}

impl Movers {
    pub fn note(&mut self, id: ObjectId, hull: Option<Hull>) {
        self.index.put(id.slot, hull.map(|hull| hull.body.corners()));
        match hull {
            Some(_) if self.footing_mut(id).clear != hull => self.suspects.insert(id.slot),
            Some(_) => {}
            None => {
                self.footings.get_mut(id.slot as usize).into_iter().for_each(|it| it.clear = None)
            }
        }
    }

    fn footing(&self, id: ObjectId) -> Option<&Footing> {
        self.footings.get(id.slot as usize).filter(|footing| footing.generation == id.generation)
    }

    fn footing_mut(&mut self, id: ObjectId) -> &mut Footing {
        let slot = id.slot as usize;
        self.footings.resize_with(self.footings.len().max(slot + 1), Footing::default);
        if self.footings[slot].generation != id.generation {
            self.footings[slot] = Footing { generation: id.generation, ..Footing::default() };
        }
        &mut self.footings[slot]
    }
}

impl Space {
    /// Takes over how an object has been moving before a reload. `survivor` tells what others have become.
    pub fn carry(
        &mut self,
        old: &Space,
        [was, id]: [ObjectId; 2],
        survivor: impl Fn(ObjectId) -> Option<ObjectId>,
    ) {
        old.paths.get(was).into_iter().for_each(|path| self.paths.copy(id, path));
        if let Some(footing) = old.movers.footing(was) {
            let crush =
                footing.crush.and_then(|it| Some(Crush { crusher: survivor(it.crusher)?, ..it }));
            *self.movers.footing_mut(id) =
                Footing { generation: id.generation, crush, ..footing.clone() };
            self.movers.suspects.insert(id.slot);
        }
    }
}

impl Obstacle {
    /// The face that is the shortest way out for a mover, and whether it blocks.
    fn nearest_face(&self, mover: Body) -> Option<(Face, bool)> {
        let depth = |(face, _): &(Face, bool)| face.depth(mover.center);
        self.faces(mover).min_by(|a, b| depth(a).total_cmp(&depth(b)))
    }

    fn holds(&self, mover: Body) -> bool {
        self.faces(mover).all(|(face, _)| !face.faces(mover.center))
    }
}

impl Physics<'_> {
    /// The blocked objects in play that may reach between two corners, oldest first.
    pub(super) fn movers_between(&mut self, corners: [Vector; 2]) -> Outcome<Vec<ObjectId>> {
        self.refresh_space();
        let (work, slots) = self.space.movers.index.find(corners, None, &mut self.space.search);
        let mut found = Vec::from_iter(slots.map(|slot| self.objects.id(slot)));
        found.sort_unstable_by_key(|&id| self.objects[id].serial);
        self.budget.spend(work).map(|()| found)
    }

    /// Lists the blocked objects that may have come to be inside something, oldest first.
    pub fn list_suspects(&mut self, suspects: &mut Vec<ObjectId>) -> Outcome {
        self.refresh_space();
        suspects.clear();
        while let Some(slot) = self.space.movers.stirred.pop() {
            let Some(corners) = self.objects.slots[slot as usize].transform.blocking_corners()
            else {
                continue;
            };
            let near = self.movers_between(corners)?.into_iter().filter(|id| id.slot != slot);
            near.for_each(|id| self.space.movers.suspects.insert(id.slot));
        }
        let slots = std::iter::from_fn(|| self.space.movers.suspects.pop());
        suspects
            .extend(slots.map(|slot| self.objects.id(slot)).filter(|&id| self.objects.exists(id)));
        suspects.sort_unstable_by_key(|&id| self.objects[id].serial);
        Ok(())
    }

    /// Pushes an object out of what it is inside. With `squeeze`, that solid has pushed it this way in vain.
    pub fn settle(&mut self, id: ObjectId, squeeze: Option<(ObjectId, Vector)>) -> Outcome {
        let Some(mut mover) = self.mover(id) else { return Ok(()) };
        let Some(blocked) = self.push_out(&mut mover, squeeze)? else { return Ok(()) };
        self.teleport(id, self.position_of(&mover, self.objects[id].transform.position))?;
        // It has been told of a push already.
        if squeeze.is_none() { self.bump(Bump::Blocked(blocked)) } else { Ok(()) }
    }

    fn crush(&self, mover: &Mover) -> Option<Crush> {
        self.space
            .movers
            .footing(mover.id)?
            .crush
            .filter(|crush| crush.center == mover.hull.body.center)
    }

    /// What holds a mover fast, if it is crushed.
    pub(super) fn crusher(&self, mover: &Mover) -> Option<ObjectId> {
        self.crush(mover).map(|crush| crush.crusher)
    }

    /// Takes a mover out of what it is inside, and says what that was. Its object stays where it is.
    pub(super) fn push_out(
        &mut self,
        mover: &mut Mover,
        squeeze: Option<(ObjectId, Vector)>,
    ) -> Outcome<Option<Blocked>> {
        let (body, known) = (mover.hull.body, self.crush(mover));
        let (id, center) = (mover.id, body.center);
        let crush = squeeze.map(|(crusher, normal)| Crush { center, crusher, normal }).or(known);
        let inside = self.obstacles_at(mover, center)?;
        if let Some(first) = inside.first()
            && let Some(way_out) = self.find_way_out(mover, &inside, crush)?
        {
            let (free, first_face) = way_out;
            self.note_leg(id, center, free, true)?;
            mover.hull.body.center = free;
            self.note_clear(mover, true)?;
            return Ok(Some(Blocked::new(id, first.owner, first_face.normal())));
        }
        let mut walls = inside.iter().filter(|it| !it.is_one_way());
        let held = match walls.next() {
            None => None,
            Some(first) => crush.or_else(|| {
                let way_out = |it: &Obstacle| {
                    it.nearest_face(body).map_or([0.0; 2], |(face, _)| face.normal())
                };
                let is_between = walls.any(|other| dot(way_out(other), way_out(first)) < 0.0);
                let normal = if is_between { [0.0; 2] } else { way_out(first) };
                Some(Crush { center, crusher: first.owner, normal })
            }),
        };
        // A fast solid may have gone right over it.
        if let Some(Crush { crusher, .. }) = held.or(crush).filter(|_| known.is_none()) {
            self.bump(Bump::Crushed { mover: id, other: crusher })?;
        }
        if held.is_none() {
            return self.note_clear(mover, true).map(|()| None);
        }
        self.space.movers.footing_mut(id).crush = held;
        self.space.movers.suspects.insert(id.slot);
        Ok(None)
    }

    /// The nearest middle at which a mover is inside nothing, and the side by which it leaves the first obstacle.
    ///
    /// Its middle passes through nothing, and it leaves each obstacle by a side that its middle is outside of. That
    /// cannot hold for what has come over its middle, nor for anything if it has been placed inside an obstacle.
    fn find_way_out(
        &mut self,
        mover: &Mover,
        inside: &[Obstacle],
        crush: Option<Crush>,
    ) -> Outcome<Option<(Vector, Face)>> {
        let (body, is_whole) = (mover.hull.body, self.stops_on_whole_pixels());
        let clear = self.space.movers.footing(mover.id).and_then(|footing| footing.clear);
        let is_covered = crush.is_none() && inside.iter().any(|obstacle| obstacle.holds(body));
        let is_buried = is_covered && clear.is_none_or(|clear| clear.body.center != body.center);
        let may_cross =
            |obstacle: &Obstacle| is_buried || (is_covered && obstacle.is_entered_by(body));
        let may_leave = |obstacle: &Obstacle, face: Face| {
            (face.faces(body.center) || may_cross(obstacle))
                && crush.is_none_or(|crush| dot(face.normal(), crush.normal) > -SLACK)
        };
        // Best-first search: each place leads to those just outside one obstacle that it is in.
        let mut places: Vec<(Vector, Option<Face>)> = vec![(body.center, None)];
        let (mut open, mut seen) = (BinaryHeap::from([Reverse((0, 0))]), FxHashSet::default());
        for _ in 0..MOST_PLACES {
            let Some(Reverse((_, at))) = open.pop() else { break };
            let (center, first_face) = places[at];
            let Some(obstacle) = self.obstacles_at(mover, center)?.into_iter().next() else {
                let way = minus(center, body.center);
                let mut middle = Sweep::new(Body::upright(body.center, [Body::LEAST_HALF; 2]), way);
                self.visit_obstacles(mover, way, |it| {
                    _ = (!may_cross(it)).then(|| middle.test(it))
                })?;
                match middle.first {
                    None => return Ok(first_face.map(|face| (center, face))),
                    Some(_) => continue,
                }
            };
            let faces =
                obstacle.faces(body).filter(|&(face, blocks)| blocks && may_leave(&obstacle, face));
            for (face, _) in faces {
                let next = face.flush(center, is_whole);
                if seen.insert(next.map(f64::to_bits)) {
                    // The bits of numbers that are not negative are in the same order as they are.
                    let offset = minus(next, body.center);
                    open.push(Reverse((dot(offset, offset).to_bits(), places.len())));
                    places.push((next, first_face.or(Some(face))));
                }
            }
        }
        Ok(None)
    }

    /// What a mover would be inside with its middle here. A one-way tile counts only if the mover has not
    /// come in by an open side, and the short way out is not by one.
    fn obstacles_at(&mut self, mover: &Mover, center: Vector) -> Outcome<Vec<Obstacle>> {
        let mut inside = self.entered_at(mover, center)?;
        let passing = self.space.movers.footing(mover.id).map_or(&[][..], |it| &it.passing);
        let body = mover.hull.body.at(center);
        let pushes = |it: &Obstacle| {
            !passing.contains(&it.tile) && it.nearest_face(body).is_some_and(|(_, blocks)| blocks)
        };
        inside.retain(|obstacle| !obstacle.is_one_way() || pushes(obstacle));
        Ok(inside)
    }

    fn entered_at(&mut self, mover: &Mover, center: Vector) -> Outcome<Vec<Obstacle>> {
        let (mut there, mut inside) = (*mover, Vec::new());
        there.hull.body.center = center;
        self.visit_obstacles(&there, [0.0; 2], |obstacle| {
            inside.extend(obstacle.is_entered_by(there.hull.body).then_some(*obstacle));
        })?;
        Ok(inside)
    }

    /// Notes that a mover has come to where it is without entering anything by a side that blocks.
    pub(super) fn note_clear(&mut self, mover: &Mover, has_one_way_tiles: bool) -> Outcome {
        let footing = self.space.movers.footing_mut(mover.id);
        (footing.clear, footing.crush) = (Some(mover.hull), None);
        footing.passing.clear();
        if has_one_way_tiles { self.note_one_way_tiles(mover) } else { Ok(()) }
    }

    pub(super) fn note_one_way_tiles(&mut self, mover: &Mover) -> Outcome {
        let inside = self.entered_at(&Mover { pusher: None, ..*mover }, mover.hull.body.center)?;
        let tiles = inside.iter().filter(|it| it.is_one_way()).map(|it| it.tile);
        self.space.movers.footing_mut(mover.id).passing = tiles.collect();
        Ok(())
    }
}
