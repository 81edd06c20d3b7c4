//! Which sleepers fall due in which step. Adding and taking one cost the same however many there are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The steps ahead that have a bucket of their own.
const BUCKETS: u64 = 256;

/// A sleeper's turn and its slot. It stays a while after its sleeper has been dropped.
pub type Entry = (u64, u32);

#[derive(Clone, Debug, Default)]
pub struct TimerWheel {
    /// The last step whose bucket has been taken.
    now: u64,
    /// By step, round and round; none until the first is needed.
    buckets: Vec<Vec<Entry>>,
    later: BinaryHeap<Reverse<(u64, Entry)>>,
    /// Buckets that have been used, so that their room is used again.
    spares: Vec<Vec<Entry>>,
    entries: usize,
}

impl TimerWheel {
    pub fn emptied(&self) -> Self {
        Self { now: self.now, ..Self::default() }
    }

    pub fn entries(&self) -> usize {
        self.entries
    }

    #[inline]
    pub fn insert(&mut self, step: u64, entry: Entry) {
        self.entries += 1;
        if !(1..BUCKETS).contains(&step.wrapping_sub(self.now)) {
            return self.later.push(Reverse((step, entry)));
        }
        if self.buckets.is_empty() {
            self.buckets.resize(BUCKETS as usize, Vec::new());
        }
        let bucket = &mut self.buckets[(step % BUCKETS) as usize];
        if bucket.capacity() == 0 {
            *bucket = self.spares.pop().unwrap_or_default();
        }
        bucket.push(entry);
    }

    /// Takes the entries of a step, in turn. Every step must be taken, in order.
    pub fn take(&mut self, step: u64) -> Vec<Entry> {
        self.now = step;
        let mut bucket =
            self.buckets.get_mut((step % BUCKETS) as usize).map(std::mem::take).unwrap_or_default();
        while let Some(&Reverse((_, entry))) =
            self.later.peek().filter(|Reverse((due, _))| *due <= step)
        {
            self.later.pop();
            if bucket.capacity() == 0 {
                bucket = self.spares.pop().unwrap_or_default();
            }
            bucket.push(entry);
        }
        bucket.sort_unstable_by_key(|(turn, _)| *turn);
        self.entries -= bucket.len();
        bucket
    }

    pub fn give_back(&mut self, mut bucket: Vec<Entry>) {
        bucket.clear();
        self.spares.extend((bucket.capacity() > 0).then_some(bucket));
    }

    pub fn retain(&mut self, mut holds: impl FnMut(&Entry) -> bool) {
        self.buckets.iter_mut().for_each(|bucket| bucket.retain(&mut holds));
        self.later.retain(|Reverse((_, entry))| holds(entry));
        self.entries = self.later.len() + self.buckets.iter().map(Vec::len).sum::<usize>();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_and_far_bookings_come_in_their_step_and_in_turn() {
        let mut timer_wheel = TimerWheel::default();
        let steps = [300, 1, 255, 256, 300, 1];
        (0..)
            .zip(steps)
            .for_each(|(slot, step)| timer_wheel.insert(step, (9 - u64::from(slot), slot)));
        let mut taken = Vec::new();
        for step in 1..=600 {
            if step == 100 {
                timer_wheel.insert(300, (7, 6));
            }
            taken.extend(timer_wheel.take(step).into_iter().map(|(_, slot)| (step, slot)));
        }
        assert_eq!(taken, [(1, 5), (1, 1), (255, 2), (256, 3), (300, 4), (300, 6), (300, 0)]);
        assert_eq!(timer_wheel.entries(), 0);
    }
}
