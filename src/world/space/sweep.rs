//! Finds what first stops a box that moves along a line. Nothing is stepped over, since the whole line is tested.

use smallvec::SmallVec;

use super::body::{Body, SLACK};
use super::obstacles::{Face, Obstacle, Slab};
use crate::base::ObjectId;
use crate::base::vectors::{Vector, dot};

#[derive(Clone, Copy)]
pub struct Hit {
    /// The share of the way.
    pub time: f64,
    pub face: Face,
    /// Whether only corners meet, as they do at each seam of a floor.
    is_corner: bool,
    pub other: ObjectId,
}

pub struct Sweep {
    body: Body,
    way: Vector,
    pub first: Option<Hit>,
    /// Whether the box starts inside an obstacle, which then does not stop it.
    pub starts_inside: bool,
    pub has_one_way_tiles: bool,
}

impl Sweep {
    pub fn new(body: Body, way: Vector) -> Self {
        Self { body, way, first: None, starts_inside: false, has_one_way_tiles: false }
    }

    fn length(&self) -> f64 {
        self.way[0].abs().max(self.way[1].abs())
    }

    /// How far the way goes in a direction. A slide along a slope is level with it only to within rounding.
    fn along(&self, direction: Vector) -> f64 {
        let way = dot(self.way, direction);
        let is_level = !direction.contains(&0.0) && way.abs() <= 1e-9 + 1e-12 * self.length();
        if is_level { 0.0 } else { way }
    }

    /// When the mover is between two `ends` along a direction, as shares of its way.
    pub fn within(&self, direction: Vector, [from, to]: [f64; 2]) -> [f64; 2] {
        let (center, half) = (dot(self.body.center, direction), self.body.reach(direction));
        let ([near, far], way) =
            ([from - half - center, to + half - center], self.along(direction));
        let reach = |gap: f64| if gap.abs() <= SLACK { 0.0 } else { gap / way };
        match way {
            0.0 if near < -SLACK && far > SLACK => [f64::NEG_INFINITY, f64::INFINITY],
            0.0 => [f64::INFINITY, f64::NEG_INFINITY],
            _ if way > 0.0 => [reach(near), reach(far)],
            _ => [reach(far), reach(near)],
        }
    }

    pub fn test(&mut self, obstacle: &Obstacle) {
        self.has_one_way_tiles |= obstacle.is_one_way();
        let spans = obstacle.slabs().map(|slab| (slab, self.within(slab.direction, slab.ends)));
        let spans: SmallVec<[(Slab, [f64; 2]); 4]> = spans.collect();
        let shared = |[start, end]: [f64; 2], (_, span): &(Slab, [f64; 2])| {
            [start.max(span[0]), end.min(span[1])]
        };
        let [time, end] = spans.iter().fold([f64::NEG_INFINITY, f64::INFINITY], shared);
        self.starts_inside |= time < 0.0 && end > 0.0;
        if !(0.0..1.0).contains(&time) || time >= end {
            return;
        }
        // Two entries may differ by rounding alone, and then neither was first.
        let entries = spans.iter().filter_map(|&(slab, [entry, _])| {
            let way = self.along(slab.direction);
            (entry >= 0.0 && (time - entry) * way.abs() <= SLACK).then_some((
                slab,
                entry,
                usize::from(way < 0.0),
            ))
        });
        let is_corner = entries.clone().count() > 1;
        let Some((slab, time, end)) = entries.clone().find(|(slab, _, end)| slab.blocks[*end])
        else {
            return;
        };
        let hit = Hit { time, face: slab.face(end, self.body), is_corner, other: obstacle.owner };
        let is_sooner = |first: Hit| match (first.time - hit.time) * self.length() {
            lead if lead.abs() <= SLACK && first.is_corner != hit.is_corner => first.is_corner,
            lead => lead > 0.0,
        };
        if self.first.is_none_or(is_sooner) {
            self.first = Some(hit);
        }
    }

    /// The stretch of an axis that the mover covers between two shares of its way, and a pixel more.
    pub fn covered(&self, axis: usize, [start, end]: [f64; 2]) -> [f64; 2] {
        let [a, b] =
            [start, end].map(|time| self.body.center[axis] + self.way[axis] * time.clamp(0.0, 1.0));
        let reach = self.body.half[axis] + 1.0;
        [a.min(b) - reach, a.max(b) + reach]
    }

    /// The corners of all that.
    pub fn bounds(&self) -> [Vector; 2] {
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| self.covered(axis, [0.0, 1.0]));
        [[left, top], [right, bottom]]
    }
}
