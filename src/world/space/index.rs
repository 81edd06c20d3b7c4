//! A spatial index: grids of ever larger squares, with each box in the one square that has its middle,
//! on the finest grid whose squares are no smaller than it.
//!
//! With many boxes, a search mostly waits for memory. So entries are small, and have their box's
//! bounds, which spares looking at the objects that are only near.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Body;
use crate::base::vectors::{Vector, is_finite};

type Square = [i32; 2];

/// Ends a list of slots.
const NO_SLOT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// Its level and its square, if the slot has a box.
    home: Option<(u8, Square)>,
    /// Its neighbours among the slots of that square.
    previous: u32,
    next: u32,
    /// Two corners that lie just outside its box.
    least: [f32; 2],
    most: [f32; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// The first slot of each square. No level and no square here is empty.
    levels: BTreeMap<u8, FxHashMap<Square, u32>>,
    /// By object slot.
    entries: Vec<Entry>,
}

fn side(level: u8) -> f64 {
    f64::from(16 << level)
}

fn square(point: Vector, level: u8) -> Square {
    // Held well inside the type, so that squares can be counted without overflow.
    point.map(|along| (along / side(level)).floor().clamp(-1e9, 1e9) as i32)
}

/// A corner, moved in a `direction` by more than rounding can take back.
fn outside(corner: Vector, direction: f64) -> [f32; 2] {
    corner.map(|along| (along + direction * (0.01 + along.abs() * 1e-6)) as f32)
}

impl Index {
    pub fn put(&mut self, slot: u32, body: Option<Body>) {
        let body = body.filter(|body| is_finite(body.center));
        let home = body.map(|body| {
            // A body is at most `Transform::LARGEST` across.
            let longest = 2.0 * body.half[0].max(body.half[1]);
            let level = (0..24).find(|&level| side(level) >= longest).unwrap_or(24);
            (level, square(body.center, level))
        });
        if slot as usize >= self.entries.len() {
            if home.is_none() {
                return;
            }
            self.entries.resize(slot as usize + 1, Entry::default());
        }
        let entry = &mut self.entries[slot as usize];
        if let Some(body) = body {
            (entry.least, entry.most) = (outside(body.least(), -1.0), outside(body.most(), 1.0));
        }
        if entry.home == home {
            return;
        }
        let old = *entry;
        self.remove(old);
        let next = home
            .and_then(|(level, square)| self.levels.entry(level).or_default().insert(square, slot))
            .unwrap_or(NO_SLOT);
        self.entries[slot as usize] = Entry { home, previous: NO_SLOT, next, ..old };
        if let Some(after) = self.entries.get_mut(next as usize) {
            after.previous = slot;
        }
    }

    fn remove(&mut self, Entry { home, previous, next, .. }: Entry) {
        let Some((level, square)) = home else { return };
        if let Some(after) = self.entries.get_mut(next as usize) {
            after.previous = previous;
        }
        if let Some(before) = self.entries.get_mut(previous as usize) {
            before.next = next;
        } else if let Some(squares) = self.levels.get_mut(&level) {
            _ = if next == NO_SLOT {
                squares.remove(&square)
            } else {
                squares.insert(square, next)
            };
            if squares.is_empty() {
                self.levels.remove(&level);
            }
        }
    }

    /// Adds, in no meaningful order, the slots of all boxes that reach between two corners, and some
    /// that are near. Gives the work that it took, which does not depend on that order.
    pub fn find(&self, least: Vector, most: Vector, found: &mut Vec<u32>) -> u64 {
        let (mut work, mut looked_at) = (0, 0);
        let (low, high) = (outside(least, -1.0), outside(most, 1.0));
        let mut look_in = |&first: &u32| {
            let mut slot = first;
            while let Some(entry) = self.entries.get(slot as usize) {
                let is_apart =
                    |axis: usize| entry.most[axis] < low[axis] || entry.least[axis] > high[axis];
                found.extend((!is_apart(0) && !is_apart(1)).then_some(slot));
                (slot, looked_at) = (entry.next, looked_at + 1);
            }
        };
        for (&level, squares) in &self.levels {
            let reach = side(level) / 2.0;
            let [left, top] = square(least.map(|along| along - reach), level);
            let [right, bottom] = square(most.map(|along| along + reach), level);
            let count = (right - left + 1).max(0) as u64 * (bottom - top + 1).max(0) as u64;
            work += count.min(squares.len() as u64);
            if count > squares.len() as u64 {
                let is_near =
                    |[x, y]: &Square| (left..=right).contains(x) && (top..=bottom).contains(y);
                squares.iter().filter(|(at, _)| is_near(at)).for_each(|(_, first)| look_in(first));
            } else if count > 0 {
                let near = (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y]));
                near.filter_map(|at| squares.get(&at)).for_each(&mut look_in);
            }
        }
        work + looked_at
    }
}
