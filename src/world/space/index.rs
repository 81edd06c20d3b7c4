//! A spatial index: grids of ever larger squares, with each box in the one square that has its middle,
//! on the finest grid whose squares are no smaller than it.
//!
//! With many boxes, a search mostly waits for memory. So entries are small, and have their box's
//! bounds, which spares looking at the objects that are only near.

use std::collections::BTreeMap;

use super::squares::{Square, Squares};
use crate::base::vectors::{Vector, is_finite, minus, plus, times};

/// Ends a list of slots.
const NO_SLOT: u32 = u32::MAX;

/// What a search reads of a slot.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// Two corners that lie just outside its box.
    least: [f32; 2],
    most: [f32; 2],
    /// The slot after it in its square.
    next: u32,
}

/// What only a change needs.
#[derive(Clone, Copy, Debug, Default)]
struct Address {
    /// Its level and its square, if the slot has a box.
    home: Option<(u8, Square)>,
    previous: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// The first slot of each square. No level and no square here is empty.
    levels: BTreeMap<u8, Squares>,
    /// Both by object slot.
    entries: Vec<Entry>,
    addresses: Vec<Address>,
}

/// What is looked for and what is found. It is kept only for its room.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Each as two corners.
    pub boxes: Vec<[Vector; 2]>,
    /// By box: the work that it took, which does not depend on the order of anything.
    pub work: Vec<u64>,
    /// The position of a box, with a slot found for it.
    pub hits: Vec<(u32, u32)>,
    bounds: Vec<[[f32; 2]; 2]>,
    /// The slots to look at next.
    open: Vec<(u32, u32)>,
}

fn side(level: u8) -> f64 {
    f64::from(16 << level)
}

fn square(point: Vector, level: u8) -> Square {
    // Held well inside the type, so that squares can be counted without overflow.
    point.map(|along| {
        // Rounding down by hand saves a call on processors that have no instruction for it.
        let exact = (along / side(level)).clamp(-1e9, 1e9);
        exact as i32 - i32::from(exact < f64::from(exact as i32))
    })
}

/// A corner, moved in a `direction` by more than rounding can take back.
fn outside(corner: Vector, direction: f64) -> [f32; 2] {
    corner.map(|along| (along + direction * (0.01 + along.abs() * 1e-6)) as f32)
}

impl Index {
    /// No box may be wider or higher than this.
    pub const LONGEST_SIDE: f64 = (16 << 24) as f64;

    pub fn is_empty(&self) -> bool {
        self.levels.is_empty()
    }

    /// Gives a slot the box between two corners, or none.
    pub fn put(&mut self, slot: u32, corners: Option<[Vector; 2]>) {
        let corners = corners.filter(|&[least, most]| is_finite(least) && is_finite(most));
        let home = corners.map(|[least, most]| {
            let size = minus(most, least);
            let level = (0..24).find(|&level| side(level) >= size[0].max(size[1])).unwrap_or(24);
            (level, square(plus(least, times(size, 0.5)), level))
        });
        if slot as usize >= self.entries.len() {
            if home.is_none() {
                return;
            }
            self.entries.resize(slot as usize + 1, Entry::default());
            self.addresses.resize(slot as usize + 1, Address::default());
        }
        let entry = &mut self.entries[slot as usize];
        if let Some([least, most]) = corners {
            (entry.least, entry.most) = (outside(least, -1.0), outside(most, 1.0));
        }
        let old = self.addresses[slot as usize];
        if old.home == home {
            return;
        }
        self.remove(old, self.entries[slot as usize].next);
        let next = home
            .and_then(|(level, square)| self.levels.entry(level).or_default().insert(square, slot))
            .unwrap_or(NO_SLOT);
        self.entries[slot as usize].next = next;
        self.addresses[slot as usize] = Address { home, previous: NO_SLOT };
        if let Some(after) = self.addresses.get_mut(next as usize) {
            after.previous = slot;
        }
    }

    fn remove(&mut self, Address { home, previous }: Address, next: u32) {
        let Some((level, square)) = home else { return };
        if let Some(after) = self.addresses.get_mut(next as usize) {
            after.previous = previous;
        }
        if let Some(before) = self.entries.get_mut(previous as usize) {
            before.next = next;
        } else if let Some(squares) = self.levels.get_mut(&level) {
            match next {
                NO_SLOT => squares.remove(square),
                _ => _ = squares.insert(square, next),
            }
            if squares.is_empty() {
                self.levels.remove(&level);
            }
        }
    }

    /// Finds, for each of the search's boxes, the slots of all that reach into it and of some that are near.
    /// Gives up, with false, if there are several and it has looked at more than `most` slots.
    ///
    /// It goes a stage at a time over all of them, and takes no branch on what it has just read. So
    /// the processor waits for much memory at once, and a large index is nearly as quick as a small one.
    pub fn search(&self, search: &mut Search, most: usize) -> bool {
        let Search { boxes, work, hits, bounds, open } = search;
        bounds.clear();
        bounds
            .extend(boxes.iter().map(|&[least, most]| [outside(least, -1.0), outside(most, 1.0)]));
        work.clear();
        work.resize(boxes.len(), 0);
        hits.clear();
        open.clear();
        let mut left = if boxes.len() > 1 { most } else { usize::MAX };
        for (&level, squares) in &self.levels {
            let (first, reach) = (open.len(), side(level) / 2.0);
            for (query, [least, most]) in (0..).zip(&*boxes) {
                let corners = [least.map(|along| along - reach), most.map(|along| along + reach)];
                let corners = corners.map(|corner| square(corner, level));
                work[query as usize] += squares.visit(corners, |place| open.push((query, place)));
                if open.len() > left {
                    return false;
                }
            }
            open[first..].iter_mut().for_each(|(_, place)| *place = squares.slot_at(*place));
        }
        while !open.is_empty() {
            let Some(rest) = left.checked_sub(open.len()) else { return false };
            left = rest;
            let (mut found, mut going_on) = (hits.len(), 0);
            hits.resize(found + open.len(), (0, 0));
            for at in 0..open.len() {
                let (query, slot) = open[at];
                let (entry, [low, high]) = (&self.entries[slot as usize], bounds[query as usize]);
                let is_apart =
                    |axis: usize| (entry.most[axis] < low[axis]) | (entry.least[axis] > high[axis]);
                (hits[found], open[going_on]) = ((query, slot), (query, entry.next));
                found += usize::from(!(is_apart(0) | is_apart(1)));
                going_on += usize::from(entry.next != NO_SLOT);
                work[query as usize] += 1;
            }
            hits.truncate(found);
            open.truncate(going_on);
        }
        true
    }

    /// The same for one box. Gives the work that it took, and the slots in no meaningful order.
    pub fn find<'a>(
        &self,
        corners: [Vector; 2],
        search: &'a mut Search,
    ) -> (u64, impl Iterator<Item = u32> + use<'a>) {
        search.boxes.clear();
        search.boxes.push(corners);
        self.search(search, usize::MAX);
        (search.work[0], search.hits.iter().map(|(_, slot)| *slot))
    }
}
