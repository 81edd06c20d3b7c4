//! What a moving solid or tilemap does to blocked objects: it pushes those in its way, and carries its riders.

use std::collections::VecDeque;

use super::body::{Hull, SLACK, union};
use super::moves::Blocked;
use super::obstacles::{Face, Mover};
use super::sweep::Sweep;
use crate::base::vectors::{Vector, dot, is_finite, minus, plus, times};
use crate::base::{ObjectId, Outcome};
use crate::world::Physics;
use crate::world::attachments::CHILD_WORK;

/// A push up a slope falls short of its goal by a share each time, and so is repeated.
const MOST_TRIES: usize = 32;

/// What has happened to a blocked object, other than in a move of its own.
#[derive(Clone, Debug)]
pub enum Bump {
    Blocked(Blocked),
    Crushed { mover: ObjectId, other: ObjectId },
}

impl Bump {
    /// What one counts as.
    pub const BYTES: u64 = 64;
}

struct Push {
    mover: ObjectId,
    pusher: ObjectId,
    goal: Vector,
    /// The pusher's side, where that has come to.
    face: Face,
    is_rider: bool,
}

/// All that one move sets off.
#[derive(Default)]
struct Chain {
    pushes: VecDeque<Push>,
    /// Those that a one-way tile may have come over from an open side.
    passed: Vec<ObjectId>,
}

impl Physics<'_> {
    /// Puts an object at the end of its move, and moves whatever it has pushed or carried on the way.
    pub(super) fn displace(&mut self, id: ObjectId, goal: Vector, was_blocked: bool) -> Outcome {
        let (mut chain, mut squeezed) = (Chain::default(), Vec::new());
        self.arrive(id, goal, was_blocked, None, &mut chain)?;
        while let Some(push) = chain.pushes.pop_front() {
            let Some(mover) = self.mover(push.mover).filter(|it| self.crusher(it).is_none()) else {
                continue;
            };
            let mut mover = Mover { pusher: Some(push.pusher), ..mover };
            let mut goal = push.goal;
            for _ in 0..MOST_TRIES {
                let before = mover.hull.body.center;
                self.slide(&mut mover, goal, |_| false)?;
                let center = mover.hull.body.center;
                if push.face.depth(center) <= SLACK || center == before {
                    break;
                }
                goal = push.face.flush(center, self.stops_on_whole_pixels());
            }
            let position = self.position_of(&mover, self.objects[mover.id].transform.position);
            self.arrive(mover.id, position, false, mover.pusher, &mut chain)?;
            if !push.is_rider {
                self.bump(Bump::Blocked(Blocked::new(mover.id, push.pusher, push.face.normal())))?;
            }
            squeezed.extend((push.face.depth(mover.hull.body.center) > SLACK).then_some(push));
        }
        for mover in Vec::from_iter(chain.passed.into_iter().flat_map(|id| self.mover(id))) {
            self.note_one_way_tiles(&mover)?;
        }
        squeezed
            .into_iter()
            .try_for_each(|it| self.settle(it.mover, Some((it.pusher, it.face.normal()))))
    }

    pub fn bump(&mut self, bump: Bump) -> Outcome {
        self.space.bumps.push(bump);
        self.budget.allocate(Bump::BYTES)
    }

    /// Moves an object and its descendants, each of which sweeps its own way.
    fn arrive(
        &mut self,
        id: ObjectId,
        goal: Vector,
        was_blocked: bool,
        pusher: Option<ObjectId>,
        chain: &mut Chain,
    ) -> Outcome {
        self.plan_pushes([id; 2], goal, was_blocked, pusher, chain)?;
        let from = std::mem::replace(&mut self.objects.transform_mut(id).position, goal);
        if !self.objects[id].is_attached || from == goal {
            return Ok(());
        }
        self.objects.update_offset(id);
        let descendants = self.objects.descendants(id);
        let mut outcome = self.budget.spend(CHILD_WORK * descendants.len() as u64);
        // No fault may leave a child behind.
        for child in descendants {
            let transform = &self.objects[child].transform;
            let parent = &self.objects[transform.parent().unwrap_or(id)].transform;
            let (from, to) = (transform.position, parent.point_at(transform.anchoring().offset));
            outcome = outcome
                .and_then(|()| self.note_leg(child, from, to, false))
                .and_then(|()| self.plan_pushes([child, id], to, false, pusher, chain));
            self.objects.transform_mut(child).position = to;
        }
        outcome
    }

    /// The object is about to go to `goal`, since `leader` does: itself, or one of its ancestors.
    fn plan_pushes(
        &mut self,
        [id, leader]: [ObjectId; 2],
        goal: Vector,
        was_blocked: bool,
        pusher: Option<ObjectId>,
        chain: &mut Chain,
    ) -> Outcome {
        let object = &self.objects[id];
        let way = minus(goal, object.transform.position);
        let blocks = object.transform.blocking_corners().filter(|_| object.is_in_play());
        if let Some(corners) = blocks.filter(|_| way != [0.0; 2] && is_finite(way)) {
            let own = Hull::of_mover(&object.transform);
            let [least, most] = union(corners, corners.map(|corner| plus(corner, way)));
            for other in self.movers_between([minus(least, [1.0; 2]), plus(most, [1.0; 2])])? {
                // It pushes nothing that moves with it, and nothing that would move it or its pusher in turn.
                let mut is_within =
                    |id, ancestor| self.objects.is_within(id, ancestor, self.budget);
                let is_related = is_within(other, leader)?
                    || is_within(leader, other)?
                    || pusher.map_or(Ok(false), |pusher| is_within(pusher, other))?;
                if let Some(mover) = self.mover(other).filter(|_| !is_related) {
                    // What has stopped its move has not been run into.
                    let may_push = !(was_blocked && own.is_stopped_by(&mover.hull));
                    self.plan_push(id, way, &mover, may_push, chain)?;
                }
            }
        }
        Ok(())
    }

    /// The pusher is still where its way starts.
    fn plan_push(
        &mut self,
        pusher: ObjectId,
        way: Vector,
        mover: &Mover,
        may_push: bool,
        chain: &mut Chain,
    ) -> Outcome {
        let (center, id) = (mover.hull.body.center, mover.id);
        if let Some(face) = self.support(mover, pusher)? {
            let (goal, face) = (plus(center, way), face.moved(way));
            chain.pushes.push_back(Push { mover: id, pusher, goal, face, is_rider: true });
            return Ok(());
        }
        // To the pusher, it is the mover that comes toward it.
        let mut sweep = Sweep::new(mover.hull.body, times(way, -1.0));
        self.visit_obstacles_of(pusher, mover, times(way, -1.0), |obstacle| sweep.test(obstacle))?;
        chain.passed.extend(sweep.has_one_way_tiles.then_some(id));
        let face = sweep.first.map(|hit| hit.face.moved(way));
        if let Some(face) = face.filter(|face| may_push && face.depth(center) > SLACK) {
            let goal = face.flush(center, self.stops_on_whole_pixels());
            chain.pushes.push_back(Push { mover: id, pusher, goal, face, is_rider: false });
        }
        Ok(())
    }

    /// The side of an object against which a mover's acceleration holds it. One that lies across two
    /// objects rides only the first.
    fn support(&mut self, mover: &Mover, carrier: ObjectId) -> Outcome<Option<Face>> {
        let transform = &self.objects[mover.id].transform;
        let (velocity, [x, y]) = (transform.velocity, transform.acceleration);
        let gap = if self.stops_on_whole_pixels() { 1.0 } else { 0.01 };
        let down = match [x, y] {
            [0.0, 0.0] => return Ok(None),
            _ if y.abs() >= x.abs() => [0.0, gap * y.signum()],
            _ => [gap * x.signum(), 0.0],
        };
        let hit = self.sweep(mover, down)?.first.filter(|hit| hit.other == carrier);
        Ok(hit.map(|hit| hit.face).filter(|face| dot(velocity, face.normal()) <= SLACK))
    }
}
