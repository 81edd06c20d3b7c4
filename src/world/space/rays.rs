//! Finds the first blocking tile or solid object on a line.

use super::body::Hull;
use super::obstacles::{Mover, Obstacle};
use super::sweep::Sweep;
use super::{Cast, Filter};
use crate::base::vectors::{Vector, dot, minus, plus, times};
use crate::base::{ObjectId, Outcome};
use crate::world::{Physics, Transform};

/// Shares of a line that are this close differ only by rounding.
const TIE: f64 = 1e-12;

#[derive(Clone, Copy)]
pub struct RayHit {
    pub point: Vector,
    pub normal: Vector,
    pub object: ObjectId,
    /// The share of the line.
    time: f64,
    /// Whether it enters by two sides at once, as at a seam in a wall.
    is_corner: bool,
}

/// The left and top edges of a box are inside it, so that no line runs along a seam between tiles.
fn meeting(start: Vector, way: Vector, obstacle: &Obstacle) -> Option<RayHit> {
    let mut hit = RayHit {
        point: start,
        normal: [0.0; 2],
        object: obstacle.owner,
        time: 0.0,
        is_corner: false,
    };
    let (mut entry, mut exit, mut side) = (f64::NEG_INFINITY, f64::INFINITY, None);
    for slab in obstacle.slabs() {
        let (at, speed) = (dot(start, slab.direction), dot(way, slab.direction));
        if speed == 0.0 {
            (slab.ends[0]..slab.ends[1]).contains(&at).then_some(())?;
            continue;
        }
        let near = usize::from(speed < 0.0);
        let [from, to] = [near, 1 - near].map(|end| (slab.ends[end] - at) / speed);
        let is_tie = (from - entry).abs() <= TIE;
        if from > entry + TIE {
            (hit.is_corner, side) = (false, None);
        }
        if (is_tie || from > entry) && slab.blocks[near] {
            side = side.or(Some((slab, near)));
        }
        (entry, exit, hit.is_corner) = (entry.max(from), exit.min(to), hit.is_corner || is_tie);
    }
    if !(entry < 1.0 && exit > 0.0 && entry <= exit + TIE) {
        return None;
    }
    if entry < 0.0 {
        return (!obstacle.is_one_way()).then_some(hit);
    }
    let (slab, near) = side?;
    hit.normal = slab.direction.map(|along| along * [-1.0, 1.0][near] + 0.0);
    (hit.time, hit.point) = (entry, plus(start, times(way, entry)));
    if let Some(axis) = slab.direction.iter().position(|along| *along == 1.0) {
        hit.point[axis] = slab.ends[near];
    }
    Some(hit)
}

impl Physics<'_> {
    /// The line passes through the box of its `caster`, and those of the caster's descendants.
    pub fn raycast(
        &mut self,
        [start, end]: [Vector; 2],
        checks: f64,
        caster: Option<ObjectId>,
    ) -> Outcome<Option<RayHit>> {
        // It meets what a blocked object with no size would.
        let point = Transform { position: start, blocked: true, checks, ..Transform::default() };
        let mover = Mover { id: ObjectId::gone(0), hull: Hull::of_mover(&point), pusher: None };
        let (way, mut first) = (minus(end, start), None::<RayHit>);
        let mut test = |obstacle: &Obstacle| {
            let Some(hit) = meeting(start, way, obstacle) else { return };
            let is_sooner = |first: RayHit| match first.time - hit.time {
                lead if lead.abs() <= TIE => first.is_corner && !hit.is_corner,
                lead => lead > 0.0,
            };
            if first.is_none_or(is_sooner) {
                first = Some(hit);
            }
        };
        let sweep = Sweep::new(mover.hull.body, way);
        let blockers = Filter { layers: 0, is_solid: true, ..mover.hull.filter() };
        let solids =
            self.find_objects(sweep.bounds(), Some(blockers), |_, it| it.transform.solid)?;
        let ground = self.ground_near(&mover, sweep.bounds())?;
        for &other in solids.iter().chain(&ground) {
            let is_own = |caster| self.objects.is_within(other, caster, self.budget);
            if !caster.map_or(Ok(false), is_own)? {
                self.solid(&mover, other).iter().for_each(&mut test);
            }
        }
        self.budget.spend(4 * solids.len() as u64)?;
        for other in self.space.cast(Cast::Tiled).chain(ground) {
            self.budget.spend(1 + 2 * self.visit_tiles(&mover, &sweep, other, &mut test))?;
        }
        Ok(first)
    }
}
