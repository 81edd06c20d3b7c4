//! The part of a step in which the world moves by itself, and objects hear what came of it.

use std::convert::identity;

use super::Play;
use crate::base::vectors::Vector;
use crate::base::{Fault, ObjectId, Outcome, Value};
use crate::game::systems::{self, News};
use crate::lang::registry::Signal;
use crate::lang::vm::meters::Chore;
use crate::world::{Aged, Bump, OverlapChange, Overlaps, World};

/// Lists that a step fills. Between steps they are kept only for their room.
#[derive(Default)]
pub struct Scratch {
    objects: Vec<ObjectId>,
    tweened: Vec<(ObjectId, Vector)>,
    overlaps: Overlaps,
}

impl Play {
    pub(super) fn move_world(&mut self) {
        let mut scratch = self.scratch.take().unwrap_or_default();
        let Scratch { objects, tweened, overlaps } = &mut *scratch;
        self.machine.begin_chore(Chore::Tweens);
        systems::advance_tweens(&mut self.machine.state.world, tweened);
        self.run_system(
            "moving",
            tweened,
            |(id, _)| id,
            |world, (id, goal), _| world.physics().glide(id, goal),
        );

        self.machine.begin_chore(Chore::Motion);
        systems::list_movers(&mut self.machine.state.world, objects);
        self.run_system("moving", objects, identity, systems::advance);
        if let Err(fault) = self.machine.state.world.physics().list_suspects(objects) {
            let during = "while finding what solids push";
            self.machine.report_outside_flows(&self.program, &fault, during);
        }
        self.run_system("pushing out", objects, identity, |world, id, _| {
            world.physics().settle(id, None)
        });

        self.machine.begin_chore(Chore::Overlaps);
        match overlaps.find(&mut self.machine.state.world.physics()) {
            Ok(()) => {
                overlaps.changes.iter().for_each(|&change| self.tell_of_overlap(change, overlaps))
            }
            Err((id, fault)) => self.report("testing overlaps of", id, &fault),
        }
        overlaps.finish(&mut self.machine.state.world.physics());
        self.scratch = Some(scratch);
        std::mem::take(&mut self.machine.state.world.space.bumps)
            .into_iter()
            .for_each(|it| self.tell_of_bump(it));

        self.machine.begin_chore(Chore::Tiles);
        let listeners = self.machine.running_listeners(&self.program, &Signal::Tile);
        self.run_system("finding the tiles under", &listeners, identity, systems::touched_tiles);
    }

    /// Each object hears its news before the next one's turn.
    fn run_system<T: Copy>(
        &mut self,
        doing: &str,
        turns: &[T],
        object_of: impl Fn(T) -> ObjectId,
        mut system: impl FnMut(&mut World, T, &mut Vec<News>) -> Outcome,
    ) {
        let mut news = Vec::new();
        for &turn in turns {
            let outcome = self
                .machine
                .recount_if_due()
                .and_then(|()| system(&mut self.machine.state.world, turn, &mut news));
            if let Err(fault) = outcome {
                return self.report(doing, object_of(turn), &fault);
            }
            if !news.is_empty() {
                news.drain(..).for_each(|it| self.tell(it.signal, it.target, &it.values));
            }
        }
    }

    fn report(&mut self, doing: &str, id: ObjectId, fault: &Fault) {
        let during = format!("while {doing} {}", self.world().printer().object_name(id));
        self.machine.report_outside_flows(&self.program, fault, &during);
    }

    /// Two that have passed through each other within the step hear of both the beginning and the end.
    fn tell_of_overlap(
        &mut self,
        OverlapChange { began, pair }: OverlapChange,
        overlaps: &Overlaps,
    ) {
        if began.is_some() {
            let Some(goes_on) = overlaps.confirm(&mut self.machine.state.world.physics(), pair)
            else {
                return;
            };
            if let Err(fault) = self.machine.recount_if_due() {
                return self.report("testing overlaps of", pair[0].1, &fault);
            }
            self.tell_both(pair, true);
            if goes_on {
                return;
            }
        }
        self.tell_both(pair, false);
    }

    /// The newer hears even if the older has just destroyed itself.
    fn tell_both(&mut self, [older, newer]: [Aged; 2], has_begun: bool) {
        for ((_, id), other) in [(older, newer), (newer, older)] {
            let contacts = &mut self.machine.state.world.space.contacts;
            if has_begun {
                contacts.insert(id, other)
            } else {
                contacts.remove(id, other)
            }
            self.tell(Signal::Overlap { has_begun }, id, &[Value::Object(other.1)]);
        }
    }

    fn tell_of_bump(&mut self, bump: Bump) {
        match bump {
            Bump::Blocked(blocked) => self.tell(Signal::Blocked, blocked.mover, &blocked.values()),
            Bump::Crushed { mover, other } => {
                self.tell(Signal::Crushed, mover, &[Value::Object(other)])
            }
        }
    }

    fn tell(&mut self, signal: Signal, target: ObjectId, values: &[Value]) {
        let cause = |world: &World| {
            let shown: Vec<String> = values.iter().map(|value: &Value| world.show(value)).collect();
            match signal {
                Signal::Blocked => format!("blocked by {}, sides {}", shown[0], shown[1]),
                Signal::Crushed => format!("crushed by {}", shown[0]),
                Signal::Overlap { has_begun: true } => format!("overlap with {} began", shown[0]),
                Signal::Overlap { .. } => format!("overlap with {} ended", shown[0]),
                Signal::Tile => format!("tile {} at {}", shown[0], shown[1]),
                Signal::Keyframe => format!("keyframe {}", shown[0]),
                _ => format!("animation {} ended", shown[0]),
            }
        };
        self.machine.signal(&self.program, &signal, Some(target), values, None, cause);
    }
}
