//! Where objects are to one another. It is brought up to date only for those that have changed.

mod body;
mod contacts;
mod depenetration;
mod index;
mod moves;
mod obstacles;
mod overlaps;
mod path;
mod pushes;
mod rays;
mod roster;
mod squares;
mod sweep;
mod targets;

use std::collections::BTreeMap;

use body::Hull;
pub use body::{Body, SLACK};
pub use contacts::{Aged, Contacts};
use depenetration::{Movers, SlotSet};
use index::{Filter, Index, Search};
pub use moves::Blocked;
pub use overlaps::{Change as OverlapChange, Overlaps};
use path::Paths;
pub use pushes::Bump;
use roster::Roster;
pub use targets::Targets;

use super::objects::Object;
use super::{Catalog, Collider, Objects, Presence, Scenes, Scope, Status, Transform};
use crate::base::vectors::{Vector, is_finite, length, minus};
use crate::base::{Budget, ObjectId, Outcome};

/// A reason to look at an object in every step, or in every move.
#[derive(Clone, Copy)]
pub enum Cast {
    Tiled,
    Player,
}

#[derive(Clone, Debug, Default)]
pub struct Space {
    /// Each with all of its path.
    colliders: Index,
    /// The colliders that have only moved since they were indexed, and all their layers together. They are
    /// indexed again once a search could find one, which for a swarm of bullets may be never.
    adrift: SlotSet,
    adrift_class: Option<Filter>,
    /// The objects in play that move or are animated by themselves.
    pub moving: Roster,
    movers: Movers,
    /// The solids and tilemaps of the scenes and locations that are not in play.
    ground: Index,
    /// The objects with no collider, once a graph has looked for any.
    others: Option<Index>,
    /// What the pointer can be on, once it has been anywhere.
    targets: Option<Targets>,
    /// By [`Cast`]: the objects in play, by serial.
    casts: [BTreeMap<u64, ObjectId>; 2],
    /// By slot: what it last held, and whether that was in each cast, and among the moving.
    members: Vec<Option<(Aged, [bool; 3])>>,
    /// By slot: what it last held, if that had a collider.
    known: Vec<Option<Known>>,
    /// Whether `untested` and `paths` are kept, since some graph listens for overlaps.
    pub watches_overlaps: bool,
    /// The colliders whose overlaps may have changed, by serial.
    untested: Vec<Aged>,
    /// All their layers together.
    untested_class: Option<Filter>,
    paths: Paths,
    pub contacts: Contacts,
    /// What blocked objects are to hear after the step's overlaps.
    pub bumps: Vec<Bump>,
    /// The furthest that any object's hitbox has been from its position.
    pub furthest_hitbox: f64,
    /// How often a collider has changed.
    version: u64,
    search: Search,
}

/// A copy of a collider, which spares a search from looking at its object.
#[derive(Clone, Copy, Debug)]
struct Known {
    id: ObjectId,
    serial: u64,
    hull: Hull,
    /// [`Space::version`] when it last changed.
    version: u64,
}

impl Transform {
    fn casts(&self) -> [bool; 3] {
        let moves = [self.velocity, self.acceleration] != [[0.0; 2]; 2];
        let is_animated = !self.animation.is_empty() || !self.timeline.is_empty();
        [self.tilemap.is_some(), self.player, moves || is_animated]
    }

    /// Whether a move of it involves nothing but its position: it stops nothing, and nothing stops or steers it.
    pub(super) fn is_unhindered(&self) -> bool {
        let is_animated = !self.animation.is_empty() || !self.timeline.is_empty();
        !(self.blocked
            || self.solid
            || self.tilemap.is_some()
            || is_animated
            || self.anchoring.is_some())
    }
}

impl Space {
    pub fn cast(&self, cast: Cast) -> impl Iterator<Item = ObjectId> {
        self.casts[cast as usize].values().copied()
    }

    pub fn bytes(&self) -> u64 {
        self.contacts.bytes() + self.paths.bytes() + Bump::BYTES * self.bumps.len() as u64
    }

    fn known(&self, id: ObjectId) -> Option<&Known> {
        self.known.get(id.slot as usize)?.as_ref().filter(|known| known.id == id)
    }

    fn note(&mut self, id: ObjectId, object: &Object) {
        let (transform, is_alive) = (&*object.transform, object.status == Status::Alive);
        let is_here = is_alive && object.is_in_play();
        let has_collider = is_here && transform.collider != Collider::None;
        if transform.anchoring.is_some() {
            self.furthest_hitbox = self.furthest_hitbox.max(length(transform.way_to_hitbox(0.0)));
        }
        if let Some(others) = &mut self.others {
            others.put(id.slot, (is_here && !has_collider).then(|| Body::of(transform).corners()));
        }
        if let Some(targets) = &mut self.targets {
            targets.note(id.slot, object);
        }
        self.note_casts(id, object.serial, if is_here { transform.casts() } else { [false; 3] });
        let has_changed =
            self.note_collider(id, object.serial, has_collider.then(|| Hull::of(transform)));
        self.movers.note(id, (is_here && transform.blocked).then(|| Hull::of_mover(transform)));

        let is_away = object.presence == Presence::Away && matches!(object.scope, Scope::Within(_));
        let ground = (is_alive && is_away && transform.is_active())
            .then(|| transform.blocking_corners())
            .flatten();
        self.ground.put(id.slot, ground);
        let may_have_entered =
            is_here && (transform.tilemap.is_some() || (transform.solid && has_changed));
        if (may_have_entered || ground.is_some()) && !self.movers.index.is_empty() {
            self.movers.stirred.insert(id.slot);
        }
    }

    fn note_casts(&mut self, id: ObjectId, serial: u64, casts: [bool; 3]) {
        let slot = id.slot as usize;
        if self.members.len() <= slot {
            if casts == [false; 3] {
                return;
            }
            self.members.resize(slot + 1, None);
        }
        let object = (serial, id);
        let (was, old_casts) =
            self.members[slot].replace((object, casts)).unwrap_or((object, [false; 3]));
        for position in 0..3 {
            let (old, new) =
                (old_casts[position].then_some(was), casts[position].then_some(object));
            for (object, is_in) in [(old, false), (new, true)].into_iter().filter(|_| old != new) {
                match (object, self.casts.get_mut(position)) {
                    (None, _) => {}
                    (Some(object), None) => self.moving.note(object, is_in),
                    (Some((serial, id)), Some(cast)) if is_in => _ = cast.insert(serial, id),
                    (Some((serial, _)), Some(cast)) => _ = cast.remove(&serial),
                }
            }
        }
    }

    /// The same as `note`, for an unhindered object that has only moved. Gives the bytes that its path has grown by.
    #[inline]
    fn note_move(&mut self, id: ObjectId, object: &Object, from: Vector) -> u64 {
        let to = object.transform.position;
        self.targets.iter_mut().for_each(|targets| targets.note(id.slot, object));
        let Some(Some(known)) = self.known.get_mut(id.slot as usize) else {
            let corners = || object.is_in_play().then(|| Body::of(&object.transform).corners());
            self.others.iter_mut().for_each(|others| others.put(id.slot, corners()));
            return 0;
        };
        self.version += 1;
        (known.hull.body.center, known.version) = (to, self.version);
        self.adrift_class = Some(known.hull.filter().with(self.adrift_class));
        self.adrift.insert(id.slot);
        self.note_untested((object.serial, id));
        let has_leg = self.watches_overlaps && is_finite(minus(to, from));
        if has_leg { self.paths.entry(id).add(from, to, false) } else { 0 }
    }

    /// Comes before a search of the colliders.
    #[inline]
    fn catch_up(&mut self, query: Option<Filter>) {
        if self.adrift_class.is_some() && Filter::finds(query, self.adrift_class) {
            self.adrift_class = None;
            while let Some(slot) = self.adrift.pop() {
                self.index_collider(slot);
            }
        }
    }

    /// Says whether it has a hull that it did not have.
    fn note_collider(&mut self, id: ObjectId, serial: u64, hull: Option<Hull>) -> bool {
        let slot = id.slot as usize;
        let old = self.known.get(slot).copied().flatten();
        if hull.is_none() && old.is_none() {
            return false;
        }
        if self.known.len() <= slot {
            self.known.resize(slot + 1, None);
        }
        let same = old.filter(|old| old.id == id && Some(old.hull) == hull);
        self.version += 1;
        let version = same.map_or(self.version, |same| same.version);
        self.known[slot] = hull.map(|hull| Known { id, serial, hull, version });
        self.index_collider(id.slot);
        let old = old.map(|old| (old.serial, old.id));
        old.into_iter().chain(hull.map(|_| (serial, id))).for_each(|aged| self.note_untested(aged));
        hull.is_some() && same.is_none()
    }

    fn index_collider(&mut self, slot: u32) {
        let known = self.known.get(slot as usize).and_then(Option::as_ref);
        let bounds = known.map(|known| {
            // The far end of an absurd path is cut off. It still finds what it has met by its own search.
            let (center, reach) = (known.hull.body.center, Index::LONGEST_SIDE / 2.0);
            let [least, most] = known.track(&self.paths).bounds();
            [
                [0, 1].map(|axis| least[axis].max(center[axis] - reach)),
                [0, 1].map(|axis| most[axis].min(center[axis] + reach)),
            ]
        });
        self.colliders.put_in_class(slot, bounds, known.map(|known| known.hull.filter()));
    }

    #[inline]
    fn note_untested(&mut self, aged: Aged) {
        if let Some(known) = self.known(aged.1) {
            self.untested_class = Some(known.hull.filter().with(self.untested_class));
        }
        if self.watches_overlaps && self.untested.last() != Some(&aged) {
            self.untested.push(aged);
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

/// The parts of a world that moving and finding objects may touch.
pub struct Physics<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) scenes: &'a Scenes,
    pub(super) objects: &'a mut Objects,
    pub(super) space: &'a mut Space,
    pub(super) budget: &'a mut Budget,
}

impl Physics<'_> {
    #[inline]
    pub fn refresh_space(&mut self) {
        while let Some((id, object)) = self.objects.take_touched() {
            self.space.note(id, object);
        }
    }

    /// The objects in play that may reach between two corners and pass `test`, oldest first. With a
    /// filter, only colliders are looked at.
    pub fn find_objects(
        &mut self,
        corners: [Vector; 2],
        filter: Option<Filter>,
        test: impl Fn(ObjectId, &Object) -> bool,
    ) -> Outcome<Vec<ObjectId>> {
        let needs_collider = filter.is_some();
        if !needs_collider && self.space.others.is_none() {
            self.space.others = Some(Index::default());
            (0..self.objects.slots.len() as u32).for_each(|slot| _ = self.objects.touch(slot));
        }
        self.refresh_space();
        self.space.catch_up(filter);
        let (mut slots, others) =
            (Vec::new(), self.space.others.iter().filter(|_| !needs_collider));
        for index in [&self.space.colliders].into_iter().chain(others) {
            let (work, found) = index.find(corners, filter, &mut self.space.search);
            self.budget.spend(work)?;
            slots.extend(found);
        }
        let (all, id) = (&self.objects.slots, |slot: u32| self.objects.id(slot));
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
        self.space.catch_up(own.query());
        let Space { colliders, known, search, .. } = &mut self.space;
        let (work, near) = colliders.find(own.body.corners(), own.query(), search);
        self.budget.spend(work)?;
        let others = near.filter(|&slot| slot != id.slot);
        let others = others.flat_map(|slot| &known[slot as usize]).filter(|it| own.meets(&it.hull));
        let mut found: Vec<Aged> = others.map(|other| (other.serial, other.id)).collect();
        found.sort_unstable();
        Ok(found.into_iter().map(|(_, other)| other).collect())
    }
}
