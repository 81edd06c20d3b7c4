//! Cooldowns: the time, by its own clock, from which each key of each object is ready again.

use std::collections::BTreeMap;

use super::World;
use crate::base::{Limits, ObjectId, Outcome, Text};

#[derive(Clone, Debug, Default)]
pub struct Cooldowns {
    /// Each with the step of the game that it started in.
    pub ready_from: BTreeMap<(ObjectId, Text), (u64, u64)>,
    /// Ended cooldowns are cleared out when there are this many entries.
    tidy_at: usize,
}

impl Cooldowns {
    pub const ENTRY_BYTES: u64 = 64;

    /// Moves those of an object's cooldowns that started in this step.
    pub fn shift_new(&mut self, owner: ObjectId, step: u64, by: i64) {
        if by != 0 && !self.ready_from.is_empty() {
            let from_owner = self.ready_from.range_mut((owner, Text::from(""))..);
            for (_, (time, started_in)) in from_owner.take_while(|((id, _), _)| *id == owner) {
                *time = time.wrapping_add_signed(if *started_in == step { by } else { 0 });
            }
        }
    }

    pub fn is_ready(world: &World, owner: ObjectId, key: Text) -> bool {
        world
            .cooldowns
            .ready_from
            .get(&(owner, key))
            .is_none_or(|&(time, _)| time <= world.objects[owner].time(world.step))
    }

    pub fn start(world: &mut World, owner: ObjectId, key: Text, steps: u64) -> Outcome {
        let Cooldowns { ready_from, tidy_at } = &mut world.cooldowns;
        let key = (owner, key);
        let now = |owner: ObjectId| world.objects[owner].time(world.step);
        if ready_from.remove(&key).is_none() && steps > 0 {
            let most = world.budget.limits.waits;
            if ready_from.len() >= (*tidy_at).min(most as usize) {
                world.budget.spend(ready_from.len() as u64)?;
                ready_from.retain(|(owner, _), (time, _)| {
                    world.objects.exists(*owner) && *time > now(*owner)
                });
                *tidy_at = 2 * ready_from.len() + 64;
            }
            if ready_from.len() as u64 >= most {
                return Err(Limits::passed(
                    "waits",
                    "a game has at most",
                    most,
                    "cooldowns running",
                ));
            }
            world.budget.allocate(Cooldowns::ENTRY_BYTES)?;
        }
        if steps > 0 {
            ready_from.insert(key, (now(owner) + steps, world.step));
        }
        Ok(())
    }
}
