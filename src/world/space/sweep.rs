//! Moves a box along a line until a tile or a solid object stops it. Nothing is stepped over, since the
//! whole line is tested.

use super::{Body, Cast, Hull, SLACK};
use crate::base::arithmetic::Numbers;
use crate::base::tiles::{ALL_SIDES, Tilemap};
use crate::base::vectors::{Vector, minus, plus, times};
use crate::base::{ObjectId, Outcome, Value};
use crate::world::World;

/// What stopped a move.
#[derive(Clone, Copy, Debug)]
pub struct Blocked {
    pub mover: ObjectId,
    /// The first solid object that it met, or the one whose tiles those are.
    pub other: ObjectId,
    /// On each axis: -1 or 1, back the way that it came, or 0 if it was free.
    pub normal: Vector,
}

impl Blocked {
    /// The outputs of `on_blocked`.
    pub fn values(&self) -> [Value; 3] {
        [Value::Object(self.other), self.sides().into(), Value::Vector(self.normal)]
    }
    /// The directions that it was stopped in, added up: up 1, down 2, left 4, right 8.
    pub fn sides(&self) -> f64 {
        let [x, y] = self.normal;
        (0..4)
            .zip([y > 0.0, y < 0.0, x > 0.0, x < 0.0])
            .map(|(bit, is_set)| u8::from(is_set) << bit)
            .sum::<u8>()
            .into()
    }
}

#[derive(Clone, Copy)]
struct Hit {
    /// The share of the way.
    time: f64,
    axis: usize,
    /// Whether only corners meet, as they do at each seam of a floor.
    is_corner: bool,
    /// Where the mover's middle stops on that axis.
    stop: f64,
    other: ObjectId,
}

struct Sweep {
    body: Body,
    way: Vector,
    first: Option<Hit>,
}

impl Sweep {
    /// When the mover is within a stretch of one axis, as shares of its way.
    fn within(&self, axis: usize, from: f64, to: f64) -> [f64; 2] {
        let (center, half, way) = (self.body.center[axis], self.body.half[axis], self.way[axis]);
        let [near, far] = [from - half - center, to + half - center];
        let reach = |gap: f64| if gap.abs() <= SLACK { 0.0 } else { gap / way };
        match way {
            0.0 if near < -SLACK && far > SLACK => [f64::NEG_INFINITY, f64::INFINITY],
            0.0 => [f64::INFINITY, f64::NEG_INFINITY],
            _ if way > 0.0 => [reach(near), reach(far)],
            _ => [reach(far), reach(near)],
        }
    }

    fn test(&mut self, least: Vector, most: Vector, blocks: u8, other: ObjectId) {
        let [x, y] = [0, 1].map(|axis| self.within(axis, least[axis], most[axis]));
        let (time, end) = (x[0].max(y[0]), x[1].min(y[1]));
        if !(0.0..1.0).contains(&time) || time >= end {
            return;
        }
        // The bits are top, bottom, left and right.
        let is_blocked =
            |axis: usize| blocks >> (2 * (1 - axis) + usize::from(self.way[axis] < 0.0)) & 1 == 1;
        // The two axes may differ by rounding alone, and then neither was first.
        let is_entry = |axis: usize| {
            let entry = [x, y][axis][0];
            entry >= 0.0 && (time - entry) * self.way[axis].abs() <= SLACK
        };
        let Some(axis) = [1, 0].into_iter().find(|&axis| is_entry(axis) && is_blocked(axis)) else {
            return;
        };
        let half = self.body.half[axis];
        let stop = if self.way[axis] > 0.0 { least[axis] - half } else { most[axis] + half };
        let hit = Hit { time: [x, y][axis][0], axis, is_corner: is_entry(1 - axis), stop, other };
        let length = self.way[0].abs().max(self.way[1].abs());
        let is_sooner = |first: Hit| match (first.time - hit.time) * length {
            lead if lead.abs() <= SLACK && first.is_corner != hit.is_corner => first.is_corner,
            lead => lead > 0.0,
        };
        if self.first.is_none_or(is_sooner) {
            self.first = Some(hit);
        }
    }

    /// The stretch of an axis that the mover covers between two shares of its way.
    fn covered(&self, axis: usize, [start, end]: [f64; 2]) -> [f64; 2] {
        let [a, b] =
            [start, end].map(|time| self.body.center[axis] + self.way[axis] * time.clamp(0.0, 1.0));
        let reach = self.body.half[axis] + 1.0;
        [a.min(b) - reach, a.max(b) + reach]
    }

    /// Tests only the tiles along the line. Gives how many those are.
    fn test_tiles(&mut self, tilemap: &Tilemap, corner: Vector, other: ObjectId) -> u64 {
        let size = tilemap.tileset.size;
        let span = |axis: usize, [from, to]: [f64; 2]| {
            tilemap.span(axis, from - corner[axis], to - corner[axis])
        };
        let mut count = 0;
        for row in span(1, self.covered(1, [0.0, 1.0])) {
            let top = corner[1] + row as f64 * size[1];
            let columns = span(0, self.covered(0, self.within(1, top - 1.0, top + size[1] + 1.0)));
            count += 1 + columns.clone().count() as u64;
            for column in columns {
                if let Some(tile) = tilemap.get([column, row]).filter(|tile| tile.blocks != 0) {
                    let least = [corner[0] + column as f64 * size[0], top];
                    self.test(least, plus(least, size), tile.blocks, other);
                }
            }
        }
        count
    }
}

impl World {
    /// Moves an object toward a finite point. If it is `blocked`, it slides along what it meets, or, with
    /// `stops_at_first`, goes no further.
    pub fn move_object(
        &mut self,
        mover: ObjectId,
        mut goal: Vector,
        stops_at_first: bool,
    ) -> Outcome<Option<Blocked>> {
        let object = &self.objects.slots[mover.slot as usize];
        let (mut body, mut blocked) = (Body::of(&object.transform), None);
        // A mere point would slip through the seams between tiles.
        body.half = body.half.map(|half| half.max(1.0 / 1024.0));
        let own =
            (object.transform.blocked && object.is_in_play()).then(|| Hull::of(&object.transform));
        // Each hit ends the move on one axis.
        while let Some(own) = own.as_ref().filter(|_| body.center != goal)
            && let Some(Hit { time, axis, stop, other, .. }) =
                self.first_hit(mover, own, body, goal)?
        {
            let way = minus(goal, body.center);
            let found: &mut Blocked =
                blocked.get_or_insert(Blocked { mover, other, normal: [0.0; 2] });
            found.normal[axis] = -way[axis].signum();
            let is_whole = self.catalog.numbers == Numbers::Int16;
            let stop = if !is_whole {
                stop
            } else if way[axis] > 0.0 {
                stop.floor()
            } else {
                stop.ceil()
            };
            body.center = plus(body.center, times(way, time));
            (body.center[axis], goal[axis]) = (stop, stop);
            if stops_at_first {
                goal = body.center;
            }
        }
        self.transform_mut(mover)?.position = goal;
        Ok(blocked)
    }

    fn first_hit(
        &mut self,
        mover: ObjectId,
        own: &Hull,
        body: Body,
        goal: Vector,
    ) -> Outcome<Option<Hit>> {
        let mut sweep = Sweep { body, way: minus(goal, body.center), first: None };
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| sweep.covered(axis, [0.0, 1.0]));
        let solids = self.find_objects([[left, top], [right, bottom]], true, |other, object| {
            other != mover && object.transform.solid && own.checks(&Hull::of(&object.transform))
        })?;
        for other in solids {
            let solid = Body::of(&self.objects.slots[other.slot as usize].transform);
            sweep.test(solid.least(), solid.most(), ALL_SIDES, other);
        }
        for other in self.space.cast(Cast::Tiled).filter(|&other| other != mover) {
            let transform = &self.objects.slots[other.slot as usize].transform;
            let tilemap = transform.tilemap.as_ref().filter(|_| own.scrolls == transform.scrolls);
            self.budget.spend(
                1 + tilemap
                    .map_or(0, |tilemap| sweep.test_tiles(tilemap, transform.position, other))
                    / 2,
            )?;
        }
        Ok(sweep.first)
    }
}
