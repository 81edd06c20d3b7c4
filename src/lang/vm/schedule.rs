//! Waiting flows and timers, in the order they fall due. Sleepers cost a step nothing until then.

use super::timer_wheel::{Entry, TimerWheel};
use super::{Call, CallFrame};
use crate::base::{HandlerId, ObjectId, SignalId, Value};
use crate::world::{Census, Objects, Store};

/// What an object's sleepers are grouped by, so that a group can be dropped at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Flows(HandlerId),
    Timer(SignalId),
}

/// A waiting flow: all of its frames, from the trigger's up.
#[derive(Clone, Debug, Default)]
pub struct Frames {
    pub op: usize,
    /// Where the innermost frame starts among `scalars`.
    pub base: usize,
    pub scalars: smallvec::SmallVec<[f64; 4]>,
    /// Without temporaries, from the top of the stack down.
    pub boxed: Vec<Value>,
    /// Whether any frame has a boxed register, be it a temporary.
    pub has_boxed: bool,
    pub calls: Vec<CallFrame>,
}

#[derive(Clone, Debug)]
pub struct Sleeper {
    pub owner: ObjectId,
    pub group: Group,
    /// By its owner's clock.
    pub due: u64,
    /// The step of the game.
    pub started_in: u64,
    /// Of those that are due in one step, lower turns go first. No two have the same.
    pub turn: u64,
    /// The steps between the rings of a repeating timer.
    pub period: Option<u64>,
    /// Empty for a timer.
    pub frames: Frames,
}

#[derive(Clone, Debug)]
struct Linked {
    sleeper: Sleeper,
    /// Its neighbours in its group.
    previous: Option<u32>,
    next: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    slots: Vec<Option<Linked>>,
    free: Vec<u32>,
    pub timer_wheel: TimerWheel,
    /// How many entries were left when the timer_wheel was last cleared of those that wake nothing.
    calendar_floor: usize,
    /// By object slot: the first sleeper of each of its groups, in order of group.
    groups: Vec<Vec<(Group, u32)>>,
    turns: u64,
    pub call: Option<Call>,
}

impl Sleeper {
    #[inline]
    fn insert(&self, slot: u32, objects: &Objects, timer_wheel: &mut TimerWheel) {
        self.step(objects).into_iter().for_each(|step| timer_wheel.insert(step, (self.turn, slot)));
    }

    /// The step in which it is due, unless its owner's clock has stopped.
    #[inline]
    fn step(&self, objects: &Objects) -> Option<u64> {
        objects[self.owner].step_at(self.due)
    }
}

impl Frames {
    pub fn bytes(&self) -> u64 {
        Store::bytes_of(self.scalars.len() + self.calls.len(), self.boxed.len())
    }
}

impl Schedule {
    /// What a sleeper counts as, beside its frames.
    pub const SLEEPER_BYTES: u64 = 216;

    /// An empty schedule whose turns go on from those of `earlier`.
    pub fn after(earlier: &Schedule) -> Self {
        let (turns, timer_wheel) = (earlier.turns, earlier.timer_wheel.emptied());
        let call = earlier.call.clone().filter(|call| !matches!(call, Call::Waiting(_)));
        Self { turns, timer_wheel, call, ..Self::default() }
    }

    /// In no meaningful order.
    pub fn sleepers(&self) -> impl Iterator<Item = &Sleeper> {
        self.slots.iter().flatten().map(|linked| &linked.sleeper)
    }

    /// The boxed registers of all waiting flows.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let frames = self.sleepers().flat_map(|sleeper| &sleeper.frames.boxed);
        frames.chain(self.call.iter().flat_map(Call::values))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let frames = self.slots.iter_mut().flatten().flat_map(|it| &mut it.sleeper.frames.boxed);
        frames.chain(self.call.iter_mut().flat_map(Call::values_mut))
    }

    /// Books every sleeper anew.
    pub fn requeue(&mut self, objects: &Objects) {
        (self.timer_wheel, self.calendar_floor) = (self.timer_wheel.emptied(), 0);
        for (slot, linked) in (0..).zip(&self.slots) {
            linked.iter().for_each(|it| it.sleeper.insert(slot, objects, &mut self.timer_wheel));
        }
    }

    /// Moves those of an object's sleepers that started in this step. They must then be booked again.
    pub fn shift_new(&mut self, owner: ObjectId, step: u64, by: i64) {
        for &(_, first) in self.groups.get(owner.slot as usize).into_iter().flatten() {
            let mut next = Some(first);
            while let Some(linked) = next.and_then(|slot| self.slots[slot as usize].as_mut()) {
                if linked.sleeper.started_in == step {
                    linked.sleeper.due = linked.sleeper.due.wrapping_add_signed(by);
                }
                next = linked.next;
            }
        }
    }

    /// Must follow the starting of an object's clock. Its old entries stay, and wake nothing.
    pub fn requeue_one(&mut self, owner: ObjectId, objects: &Objects) {
        for &(_, first) in self.groups.get(owner.slot as usize).into_iter().flatten() {
            let mut next = Some(first);
            while let Some(slot) = next
                && let Some(linked) = &self.slots[slot as usize]
            {
                linked.sleeper.insert(slot, objects, &mut self.timer_wheel);
                next = linked.next;
            }
        }
        if self.is_overbooked() {
            self.requeue(objects);
        }
    }

    fn is_overbooked(&self) -> bool {
        self.timer_wheel.entries() > 2 * self.len().max(self.calendar_floor) + 512
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// A turn after all that have been given out; never 0.
    pub fn new_turn(&mut self) -> u64 {
        self.turns += 1;
        self.turns
    }

    fn find(&self, owner: ObjectId, group: Group) -> Result<usize, usize> {
        self.groups
            .get(owner.slot as usize)
            .map_or(Err(0), |groups| groups.binary_search_by_key(&group, |(known, _)| *known))
    }

    pub fn has(&self, owner: ObjectId, group: Group) -> bool {
        self.find(owner, group).is_ok()
    }

    pub fn add(&mut self, sleeper: Sleeper, objects: &Objects) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let (owner, found) = (sleeper.owner.slot as usize, self.find(sleeper.owner, sleeper.group));
        if self.groups.len() <= owner {
            self.groups.resize(owner + 1, Vec::new());
        }
        let next = match found {
            Ok(at) => Some(std::mem::replace(&mut self.groups[owner][at].1, slot)),
            Err(at) => {
                self.groups[owner].insert(at, (sleeper.group, slot));
                None
            }
        };
        if let Some(next) = self.linked(next) {
            next.previous = Some(slot);
        }
        sleeper.insert(slot, objects, &mut self.timer_wheel);
        self.slots[slot as usize] = Some(Linked { sleeper, previous: None, next });
    }

    fn linked(&mut self, slot: Option<u32>) -> Option<&mut Linked> {
        self.slots[slot? as usize].as_mut()
    }

    fn remove(&mut self, slot: u32) -> Option<Sleeper> {
        let Linked { sleeper, previous, next } = self.slots[slot as usize].take()?;
        self.free.push(slot);
        if let Some(after) = self.linked(next) {
            after.previous = previous;
        }
        if let Some(before) = self.linked(previous) {
            before.next = next;
        } else if let Ok(at) = self.find(sleeper.owner, sleeper.group) {
            let groups = &mut self.groups[sleeper.owner.slot as usize];
            match next {
                Some(next) => groups[at].1 = next,
                None => _ = groups.remove(at),
            }
        }
        Some(sleeper)
    }

    /// Wakes the sleeper of a entry, if it is still there and due. A repeating timer stays, and is booked again.
    #[inline]
    pub fn wake(
        &mut self,
        entry @ (_, slot): Entry,
        now: u64,
        objects: &Objects,
    ) -> Option<(ObjectId, Group, Option<Frames>)> {
        let sleeper = booked(&mut self.slots, entry)?;
        sleeper.step(objects).filter(|&due| due <= now)?;
        let Some(period) = sleeper.period else {
            return self.remove(slot).map(|it| (it.owner, it.group, Some(it.frames)));
        };
        sleeper.due += period;
        sleeper.insert(slot, objects, &mut self.timer_wheel);
        Some((sleeper.owner, sleeper.group, None))
    }

    pub fn drop_group(&mut self, owner: ObjectId, group: Group) {
        while let Ok(at) = self.find(owner, group) {
            self.remove(self.groups[owner.slot as usize][at].1);
        }
        if self.is_overbooked() {
            self.timer_wheel.retain(|&entry| booked(&mut self.slots, entry).is_some());
            self.calendar_floor = self.timer_wheel.entries();
        }
    }

    pub fn drop_all(&mut self, owner: ObjectId) {
        while let Some(&(group, _)) =
            self.groups.get(owner.slot as usize).and_then(|groups| groups.last())
        {
            self.drop_group(owner, group);
        }
    }

    pub fn count(&self, census: &mut Census) {
        census.visited += self.slots.len() as u64;
        self.call.iter().for_each(|call| census.values(call.values()));
        for Linked { sleeper, .. } in self.slots.iter().flatten() {
            census.bytes += Self::SLEEPER_BYTES + sleeper.frames.bytes();
            census.values(&sleeper.frames.boxed);
        }
    }
}

/// The sleeper that a entry was made for, unless it has been dropped since.
#[inline]
fn booked(slots: &mut [Option<Linked>], (turn, slot): Entry) -> Option<&mut Sleeper> {
    Some(&mut slots[slot as usize].as_mut()?.sleeper).filter(|sleeper| sleeper.turn == turn)
}
