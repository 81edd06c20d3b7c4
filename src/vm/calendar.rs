//! Which sleepers fall due in which step. Adding and taking one cost the same however many there are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The steps ahead that have a page of their own.
const PAGES: u64 = 256;

/// A sleeper's turn and its slot. It stays a while after its sleeper has been dropped.
pub type Booking = (u64, u32);

#[derive(Clone, Debug, Default)]
pub struct Calendar {
    /// The last step whose page has been taken.
    today: u64,
    /// By step, round and round; none until the first is needed.
    pages: Vec<Vec<Booking>>,
    later: BinaryHeap<Reverse<(u64, Booking)>>,
    /// Pages that have been used, so that their room is used again.
    blanks: Vec<Vec<Booking>>,
    bookings: usize,
}

impl Calendar {
    pub fn emptied(&self) -> Self {
        Self { today: self.today, ..Self::default() }
    }

    pub fn bookings(&self) -> usize {
        self.bookings
    }

    #[inline]
    pub fn book(&mut self, step: u64, booking: Booking) {
        self.bookings += 1;
        if !(1..PAGES).contains(&step.wrapping_sub(self.today)) {
            return self.later.push(Reverse((step, booking)));
        }
        if self.pages.is_empty() {
            self.pages.resize(PAGES as usize, Vec::new());
        }
        let page = &mut self.pages[(step % PAGES) as usize];
        if page.capacity() == 0 {
            *page = self.blanks.pop().unwrap_or_default();
        }
        page.push(booking);
    }

    /// Takes the bookings of a step, in turn. Every step must be taken, in order.
    pub fn take(&mut self, step: u64) -> Vec<Booking> {
        self.today = step;
        let mut page =
            self.pages.get_mut((step % PAGES) as usize).map(std::mem::take).unwrap_or_default();
        while let Some(&Reverse((_, booking))) =
            self.later.peek().filter(|Reverse((due, _))| *due <= step)
        {
            self.later.pop();
            if page.capacity() == 0 {
                page = self.blanks.pop().unwrap_or_default();
            }
            page.push(booking);
        }
        page.sort_unstable_by_key(|(turn, _)| *turn);
        self.bookings -= page.len();
        page
    }

    pub fn give_back(&mut self, mut page: Vec<Booking>) {
        page.clear();
        self.blanks.extend((page.capacity() > 0).then_some(page));
    }

    pub fn retain(&mut self, mut holds: impl FnMut(&Booking) -> bool) {
        self.pages.iter_mut().for_each(|page| page.retain(&mut holds));
        self.later.retain(|Reverse((_, booking))| holds(booking));
        self.bookings = self.later.len() + self.pages.iter().map(Vec::len).sum::<usize>();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_and_far_bookings_come_in_their_step_and_in_turn() {
        let mut calendar = Calendar::default();
        let steps = [300, 1, 255, 256, 300, 1];
        (0..).zip(steps).for_each(|(slot, step)| calendar.book(step, (9 - u64::from(slot), slot)));
        let mut taken = Vec::new();
        for step in 1..=600 {
            if step == 100 {
                calendar.book(300, (7, 6));
            }
            taken.extend(calendar.take(step).into_iter().map(|(_, slot)| (step, slot)));
        }
        assert_eq!(taken, [(1, 5), (1, 1), (255, 2), (256, 3), (300, 4), (300, 6), (300, 0)]);
        assert_eq!(calendar.bookings(), 0);
    }
}
