//! Moves an object along a line: stopped by what is in its way if it is `blocked`, and sliding along that.

use smallvec::SmallVec;

use super::obstacles::Mover;
use super::sweep::Sweep;
use super::{SLACK, Space};
use crate::base::arithmetic::Numbers;
use crate::base::vectors::{Vector, dot, is_finite, minus, plus, times};
use crate::base::{ObjectId, Outcome, Shared, Value};
use crate::world::{Collider, Physics};

/// Upright walls end a move in two hits. A curve that is made of slopes may take more.
const MOST_HITS: usize = 8;

/// What stopped a move, or pushed an object.
#[derive(Clone, Debug)]
pub struct Blocked {
    pub mover: ObjectId,
    /// The first solid object that it met, or the one whose tiles those are.
    pub other: ObjectId,
    /// The way back from each surface that it met.
    pub normals: SmallVec<[Vector; 2]>,
    /// Whether it ran into something or was inside it, and was not merely resting against it.
    pub is_impact: bool,
}

impl Blocked {
    pub(super) fn new(mover: ObjectId, other: ObjectId, normal: Vector) -> Self {
        Self { mover, other, normals: [normal].into_iter().collect(), is_impact: true }
    }

    /// The outputs of `on_blocked`.
    pub fn values(&self) -> [Value; 3] {
        [Value::Object(self.other), self.sides().into(), Value::Vector(self.normal())]
    }

    /// The directions that it was stopped in, added up: up 1, down 2, left 4, right 8. A slope counts as
    /// a floor or a ceiling up to 45 degrees, and beyond that as a wall.
    pub fn sides(&self) -> f64 {
        let side = |&[x, y]: &Vector| match y.abs() >= x.abs() - SLACK {
            true => {
                if y > 0.0 {
                    1
                } else {
                    2
                }
            }
            false => {
                if x > 0.0 {
                    4
                } else {
                    8
                }
            }
        };
        self.normals.iter().map(side).fold(0, |sides, side| sides | side).into()
    }

    /// That of a slope, or else -1, 0 or 1 on each axis.
    fn normal(&self) -> Vector {
        let on_axis =
            |axis: usize| self.normals.iter().map(|it| it[axis]).find(|along| *along != 0.0);
        self.slope().unwrap_or_else(|| [0, 1].map(|axis| on_axis(axis).unwrap_or(0.0)))
    }

    fn slope(&self) -> Option<Vector> {
        self.normals.iter().copied().find(|normal| !normal.contains(&0.0))
    }
}

impl Space {
    fn note_moved(&mut self, serial: u64, id: ObjectId) -> &mut super::path::Path {
        self.note_untested((serial, id));
        self.paths.entry(id)
    }
}

impl Physics<'_> {
    pub(super) fn stops_on_whole_pixels(&self) -> bool {
        self.catalog.numbers == Numbers::Int16
    }

    /// Moves an object toward a finite point. If it is `blocked` it slides along what it meets, but goes no
    /// further at a surface whose normal `stops` it.
    #[inline]
    pub fn move_object(
        &mut self,
        id: ObjectId,
        goal: Vector,
        stops: impl Fn(Vector) -> bool,
    ) -> Outcome<Option<Blocked>> {
        let Some(mut mover) = self.mover(id) else { return self.glide(id, goal).map(|()| None) };
        let transform = &self.objects[id].transform;
        let center = if transform.anchoring.is_none() {
            goal
        } else {
            plus(goal, transform.way_to_hitbox(0.0))
        };
        let blocked = self.slide(&mut mover, center, stops)?;
        self.displace(id, self.position_of(&mover, goal), true).map(|()| blocked)
    }

    /// The position that puts a mover's object where the mover has come to. Along an axis on which it has
    /// stayed put or has reached `goal`, that has no error from rounding.
    pub(super) fn position_of(&self, mover: &Mover, goal: Vector) -> Vector {
        let (transform, center) = (&self.objects[mover.id].transform, mover.hull.body.center);
        if transform.anchoring.is_none() {
            return center;
        }
        let way = transform.way_to_hitbox(0.0);
        [0, 1].map(|axis| {
            let mut exact = [goal[axis], transform.position[axis]].into_iter();
            exact
                .find(|along| along + way[axis] == center[axis])
                .unwrap_or(center[axis] - way[axis])
        })
    }

    pub fn teleport(&mut self, id: ObjectId, to: Vector) -> Outcome {
        self.objects.teleport(id, to, self.budget)
    }

    /// Moves an object through whatever is in the way, as a tween or a timeline does.
    #[inline]
    pub fn glide(&mut self, id: ObjectId, goal: Vector) -> Outcome {
        let object = &mut self.objects.slots[id.slot as usize];
        if object.is_unhindered && object.transform.position != goal {
            let from =
                std::mem::replace(&mut Shared::make_mut(&mut object.transform).position, goal);
            let bytes = self.space.note_move(id, object, from);
            self.objects.note(id.slot);
            return if bytes == 0 { Ok(()) } else { self.budget.allocate(bytes) };
        }
        self.note_leg(id, self.objects[id].transform.position, goal, false)?;
        self.displace(id, goal, false)
    }

    /// Notes that an object has turned through these degrees, and not jumped over them.
    pub fn note_turn(&mut self, id: ObjectId, degrees: f64) {
        let object = &self.objects[id];
        if self.space.watches_overlaps
            && object.transform.collider == Collider::Box
            && degrees.is_finite()
        {
            self.space.note_moved(object.serial, id).turn += degrees;
        }
    }

    /// The ends are those of a [`Mover`]'s middle if it `is_blocked`, and else positions.
    pub(super) fn note_leg(
        &mut self,
        id: ObjectId,
        mut from: Vector,
        mut to: Vector,
        is_blocked: bool,
    ) -> Outcome {
        let object = &self.objects[id];
        let has_collider = object.transform.collider != Collider::None && object.is_in_play();
        if !self.space.watches_overlaps
            || !has_collider
            || from == to
            || !is_finite(minus(to, from))
        {
            return Ok(());
        }
        let transform = &object.transform;
        if transform.anchoring.is_some() {
            let counted = if is_blocked { transform.way_to_hitbox(0.0) } else { [0.0; 2] };
            let way = minus(transform.way_to_hitbox(transform.world_rotation()), counted);
            [from, to] = [from, to].map(|end| plus(end, way));
        }
        match self.space.note_moved(object.serial, id).add(from, to, is_blocked) {
            0 => Ok(()),
            bytes => self.budget.allocate(bytes),
        }
    }

    pub(super) fn sweep(&mut self, mover: &Mover, way: Vector) -> Outcome<Sweep> {
        let mut sweep = Sweep::new(mover.hull.body, way);
        self.visit_obstacles(mover, way, |obstacle| sweep.test(obstacle))?;
        Ok(sweep)
    }

    /// Takes a mover as far toward a goal as it gets. Its object stays where it is.
    pub(super) fn slide(
        &mut self,
        mover: &mut Mover,
        mut goal: Vector,
        stops: impl Fn(Vector) -> bool,
    ) -> Outcome<Option<Blocked>> {
        let (start, is_whole) = (mover.hull.body.center, self.stops_on_whole_pixels());
        let wanted = minus(goal, start);
        let (mut blocked, mut slope_met, mut has_one_way_tiles) = (None::<Blocked>, None, false);
        let mut may_be_inside = mover.pusher.is_none();
        while mover.hull.body.center != goal {
            let (center, way) = (mover.hull.body.center, minus(goal, mover.hull.body.center));
            let sweep = self.sweep(mover, way)?;
            has_one_way_tiles |= sweep.has_one_way_tiles;
            if std::mem::take(&mut may_be_inside) && sweep.starts_inside {
                blocked = self.push_out(mover, None)?;
                if let Some(other) = self.crusher(mover) {
                    let axes = (0..2).filter(|&axis| way[axis] != 0.0);
                    let back = |axis: usize| {
                        [0, 1].map(|it| if it == axis { -way[axis].signum() } else { 0.0 })
                    };
                    let normals = axes.map(back).collect();
                    return Ok(Some(Blocked { mover: mover.id, other, normals, is_impact: false }));
                }
                continue;
            }
            let mut reached = goal;
            if let Some(hit) = sweep.first {
                let (normal, other) = (hit.face.normal(), hit.other);
                let none =
                    Blocked { mover: mover.id, other, normals: SmallVec::new(), is_impact: false };
                let found = blocked.get_or_insert(none);
                found.normals.push(normal);
                found.is_impact |= hit.time > 0.0;
                slope_met = slope_met.or((!normal.contains(&0.0)).then_some(hit.face));
                [reached, goal] = [plus(center, times(way, hit.time)), goal]
                    .map(|it| hit.face.flush(it, is_whole));
                // In a wedge, sliding along one side leads into the other, or back.
                let rest = minus(goal, reached);
                let is_wedged = slope_met.is_some()
                    && (dot(rest, wanted) <= 0.0
                        || found.normals.iter().any(|&it| dot(rest, it) < -SLACK));
                if stops(normal)
                    || is_wedged
                    || found.normals.len() >= MOST_HITS
                    || !is_finite(goal)
                {
                    goal = reached;
                }
            }
            self.note_leg(mover.id, center, reached, true)?;
            mover.hull.body.center = reached;
        }
        if wanted != [0.0; 2] {
            // The sweeps have passed over its pusher's tiles.
            self.note_clear(mover, has_one_way_tiles || mover.pusher.is_some())?;
        }
        let were_whole =
            is_whole && [start, wanted].as_flattened().iter().all(|it| it.fract() == 0.0);
        if let Some(slope) = slope_met.filter(|_| were_whole) {
            mover.hull.body.center = slope.rounded(goal);
        }
        Ok(blocked)
    }
}
