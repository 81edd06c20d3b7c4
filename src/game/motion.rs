//! The part of a step in which the world moves by itself, and objects hear what came of it.

use super::Play;
use crate::base::{ObjectId, Outcome, Value};
use crate::registry::Signal;
use crate::systems::{self, News};
use crate::vm::meters::Chore;
use crate::world::{Aged, World};

impl Play {
    pub(super) fn move_world(&mut self) {
        self.machine.meter_chore(Chore::Tweens);
        systems::advance_tweens(&mut self.machine.state.world);

        self.machine.meter_chore(Chore::Motion);
        let mut movers = std::mem::take(&mut self.movers);
        systems::list_movers(&mut self.machine.state.world, &mut movers);
        self.run_system("moving", &movers, systems::advance);
        self.movers = movers;

        self.machine.meter_chore(Chore::Overlaps);
        let (mut overlaps, mut turns) = std::mem::take(&mut self.overlaps);
        overlaps.begin(&mut self.machine.state.world, &mut turns);
        self.run_system("testing overlaps of", &turns, |world, _, news| {
            overlaps.test_next(world, &turns, news)
        });
        self.overlaps = (overlaps, turns);

        self.machine.meter_chore(Chore::Tiles);
        let listeners = self.machine.running_listeners(&self.program, &Signal::Tile);
        self.run_system("finding the tiles under", &listeners, systems::touched_tiles);
    }

    /// Each object hears its news before the next one's turn.
    fn run_system<T: Copy + Turn>(
        &mut self,
        doing: &str,
        turns: &[T],
        mut system: impl FnMut(&mut World, T, &mut Vec<News>) -> Outcome,
    ) {
        let mut news = Vec::new();
        for &turn in turns {
            let outcome = self
                .machine
                .recount_if_due()
                .and_then(|()| system(&mut self.machine.state.world, turn, &mut news));
            if let Err(fault) = outcome {
                let during = format!("while {doing} {}", self.world().object_name(turn.object()));
                return self.machine.report_outside_flows(&self.program, &fault, &during);
            }
            let mut lapsed = None;
            for (position, item) in news.drain(..).enumerate() {
                // Overlaps come in pairs. What an earlier one has destroyed begins no other, and both
                // of a pair hear even if the first destroys itself.
                if item.signal == (Signal::Overlap { has_begun: true }) && position % 2 == 0 {
                    lapsed = self.forget_lapsed(&item).then_some(position + 1);
                }
                if lapsed.is_none_or(|last| position > last) {
                    self.tell(item);
                }
            }
        }
    }

    fn forget_lapsed(&mut self, overlap: &News) -> bool {
        let world = &mut self.machine.state.world;
        let pair = [overlap.target, overlap.values[0].as_object().unwrap_or(overlap.target)];
        let has_lapsed = !pair.iter().all(|&id| world.objects.exists(id));
        for [id, other] in [pair, [pair[1], pair[0]]].into_iter().filter(|_| has_lapsed) {
            let other = (world.objects[other].serial, other);
            world.space.contacts.remove(id, other);
        }
        has_lapsed
    }

    fn tell(&mut self, News { signal, target, values }: News) {
        let cause = |world: &World| {
            let shown: Vec<String> = values.iter().map(|value: &Value| world.show(value)).collect();
            match signal {
                Signal::Blocked => format!("blocked by {}, sides {}", shown[0], shown[1]),
                Signal::Overlap { has_begun: true } => format!("overlap with {} began", shown[0]),
                Signal::Overlap { .. } => format!("overlap with {} ended", shown[0]),
                Signal::Tile => format!("tile {} at {}", shown[0], shown[1]),
                Signal::Keyframe => format!("keyframe {}", shown[0]),
                _ => format!("animation {} ended", shown[0]),
            }
        };
        self.machine.signal(&self.program, &signal, Some(target), &values, None, cause);
    }
}

/// What a system is given for one object.
trait Turn {
    fn object(self) -> ObjectId;
}

impl Turn for ObjectId {
    fn object(self) -> ObjectId {
        self
    }
}

impl Turn for Aged {
    fn object(self) -> ObjectId {
        self.1
    }
}
