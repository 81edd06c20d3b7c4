//! The way that each collider has come since overlaps were last tested, and when two such ways meet.
//!
//! A jump adds nothing to a path. An object is taken to go along its path at an even speed.

use smallvec::SmallVec;

use super::body::{Body, Hull, union};
use crate::base::ObjectId;
use crate::base::vectors::{Vector, length, minus, plus, times};

/// A turn is tested in parts that each move a corner by a pixel, but in no more than this many.
const MOST_PARTS: f64 = 256.0;

#[derive(Clone, Copy, Debug)]
struct Leg {
    from: Vector,
    to: Vector,
}

impl Leg {
    fn length(self) -> f64 {
        (self.to[0] - self.from[0]).abs() + (self.to[1] - self.from[1]).abs()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Path {
    generation: u32,
    legs: SmallVec<[Leg; 1]>,
    /// The corners of the box round the legs.
    bounds: [Vector; 2],
    /// The degrees that it has turned meanwhile.
    pub turn: f64,
    /// Whether any leg paid no heed to solids.
    is_unblocked: bool,
}

impl Path {
    /// What a leg counts as.
    pub const LEG_BYTES: u64 = 64;

    /// Gives the bytes that this takes.
    #[inline]
    pub fn add(&mut self, from: Vector, to: Vector, is_blocked: bool) -> u64 {
        let bounds = union([from; 2], [to; 2]);
        self.bounds = if self.legs.is_empty() { bounds } else { union(self.bounds, bounds) };
        self.legs.push(Leg { from, to });
        self.is_unblocked |= !is_blocked;
        if self.legs.len() > 1 { Self::LEG_BYTES } else { 0 }
    }

    #[inline]
    pub fn is_longer_than(&self, pixels: f64) -> bool {
        !self.legs.is_empty() && Leg { from: self.bounds[0], to: self.bounds[1] }.length() > pixels
    }
}

/// By object slot.
#[derive(Clone, Debug, Default)]
pub struct Paths(Vec<Path>);

impl Paths {
    #[inline]
    pub fn get(&self, id: ObjectId) -> Option<&Path> {
        let path = self.0.get(id.slot as usize).filter(|path| path.generation == id.generation);
        path.filter(|path| !path.legs.is_empty() || path.turn != 0.0)
    }

    #[inline]
    pub fn entry(&mut self, id: ObjectId) -> &mut Path {
        let slot = id.slot as usize;
        if self.0.len() <= slot {
            self.0.resize(slot + 1, Path::default());
        }
        if self.0[slot].generation != id.generation {
            self.0[slot] = Path::default();
        }
        self.0[slot].generation = id.generation;
        &mut self.0[slot]
    }

    pub fn copy(&mut self, to: ObjectId, path: &Path) {
        *self.entry(to) = Path { generation: to.generation, ..path.clone() };
    }

    #[inline]
    pub fn clear(&mut self, slot: u32) {
        if let Some(path) = self.0.get_mut(slot as usize) {
            (path.legs, path.turn, path.is_unblocked) = (SmallVec::new(), 0.0, false);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|path| Path::LEG_BYTES * path.legs.len().saturating_sub(1) as u64).sum()
    }
}

/// A collider where it is now, with the path that led there.
#[derive(Clone, Copy)]
pub struct Track<'a> {
    pub hull: &'a Hull,
    pub path: Option<&'a Path>,
}

/// A leg, with the shares of the step at which it starts and ends.
struct Timed {
    leg: Leg,
    start: f64,
    end: f64,
}

impl Timed {
    fn at(&self, time: f64) -> Vector {
        let share =
            if time < self.end { (time - self.start) / (self.end - self.start) } else { 1.0 };
        plus(self.leg.from, times(minus(self.leg.to, self.leg.from), share))
    }
}

impl Track<'_> {
    /// The corners of the box round all that it has covered.
    #[inline]
    pub fn bounds(self) -> [Vector; 2] {
        let body = self.hull.body;
        let Some(path) = self.path else { return body.corners() };
        let body = match path.turn {
            0.0 => body,
            _ => Body::upright(body.center, [length(body.half); 2]),
        };
        let ([least, most], half) = (path.bounds, body.reaches());
        let here = body.corners();
        if path.legs.is_empty() {
            here
        } else {
            union(here, [minus(least, half), plus(most, half)])
        }
    }

    /// The share of the step at which two first overlapped, if they have. Adds to the `work` for long paths.
    pub fn first_meeting(self, other: Track, work: &mut u64) -> Option<f64> {
        let (own, others) = (self.hull.body, other.hull.body);
        let on_the_way = if self.path.is_none() && other.path.is_none() {
            return own.overlaps(others).then_some(0.0);
        } else if self.was_stopped_by(other) || other.was_stopped_by(self) {
            // Neither has entered the other on the way, though even speeds might say so.
            self.start().overlaps(other.start()).then_some(0.0)
        } else {
            self.meeting_on_the_way(other, work)
        };
        on_the_way.or_else(|| own.overlaps(others).then_some(1.0))
    }

    fn was_stopped_by(self, other: Track) -> bool {
        self.hull.is_stopped_by(other.hull) && self.path.is_none_or(|path| !path.is_unblocked)
    }

    fn start(self) -> Body {
        let first = self.path.and_then(|path| path.legs.first());
        self.body(first.map_or(self.hull.body.center, |leg| leg.from), 0.0)
    }

    fn meeting_on_the_way(self, other: Track, work: &mut u64) -> Option<f64> {
        let (mut own_legs, mut other_legs) = (self.legs(), other.legs());
        let (mut own, mut others, mut now) = (own_legs.next()?, other_legs.next()?, 0.0);
        let turning = (self.turning() + other.turning()).min(MOST_PARTS);
        loop {
            let end = own.end.min(others.end);
            let parts = (turning * (end - now)).ceil().max(1.0);
            for part in 0..parts as u32 {
                let [from, to] =
                    [part, part + 1].map(|it| now + (end - now) * f64::from(it) / parts);
                let [way, other_way] = [&own, &others].map(|leg| minus(leg.at(to), leg.at(from)));
                let (body, other_body) =
                    (self.body(own.at(from), to), other.body(others.at(from), to));
                if let Some(share) = body.first_overlap(other_body, minus(way, other_way)) {
                    return Some(from + (to - from) * share);
                }
                *work += u64::from(to < 1.0);
            }
            match own.end <= others.end {
                true => own = own_legs.next()?,
                false => others = other_legs.next()?,
            }
            now = end;
        }
    }

    fn legs(self) -> impl Iterator<Item = Timed> {
        let (legs, center) = (self.path.map_or(&[][..], |path| &path.legs), self.hull.body.center);
        let whole: f64 = legs.iter().map(|leg| leg.length()).sum();
        let timed = legs.iter().scan(0.0, move |done, &leg| {
            let start = std::mem::replace(done, *done + leg.length());
            Some(Timed { leg, start: start / whole, end: *done / whole })
        });
        let still = Timed { leg: Leg { from: center, to: center }, start: 0.0, end: 1.0 };
        timed.chain(legs.is_empty().then_some(still))
    }

    /// The pixels that its turn has moved its corners.
    fn turning(self) -> f64 {
        let turn = self.path.map_or(0.0, |path| path.turn);
        if turn == 0.0 { 0.0 } else { turn.abs().to_radians() * length(self.hull.body.half) }
    }

    /// At a point, and turned as it was at a time.
    fn body(self, center: Vector, time: f64) -> Body {
        self.hull.body.at(center).turned(self.path.map_or(0.0, |path| path.turn) * (time - 1.0))
    }
}
