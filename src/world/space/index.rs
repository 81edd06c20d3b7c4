//! A spatial index: grids of ever larger squares, with each box in the one square that has its middle,
//! on the finest grid whose squares are no smaller than it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Body;
use crate::base::vectors::{Vector, is_finite};

type Square = [i64; 2];

#[derive(Clone, Copy, Debug)]
struct Home {
    level: u8,
    square: Square,
    /// Its position among the square's slots.
    at: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// No level and no square here is empty.
    levels: BTreeMap<u8, FxHashMap<Square, Vec<u32>>>,
    /// By object slot.
    homes: Vec<Option<Home>>,
}

fn side(level: u8) -> f64 {
    f64::from(16 << level)
}

fn square(point: Vector, level: u8) -> Square {
    // Held well inside the type, so that squares can be counted without overflow.
    point.map(|along| (along / side(level)).floor().clamp(-1e9, 1e9) as i64)
}

impl Index {
    pub fn put(&mut self, slot: u32, body: Option<Body>) {
        let place = body.filter(|body| is_finite(body.center)).map(|body| {
            // A body is at most `Transform::LARGEST` across.
            let longest = 2.0 * body.half[0].max(body.half[1]);
            let level = (0..24).find(|&level| side(level) >= longest).unwrap_or(24);
            (level, square(body.center, level))
        });
        let old = self.homes.get(slot as usize).copied().flatten();
        if old.map(|home| (home.level, home.square)) == place {
            return;
        }
        self.homes.resize(self.homes.len().max(slot as usize + 1), None);
        old.into_iter().for_each(|home| self.remove(home));
        self.homes[slot as usize] = place.map(|(level, square)| {
            let slots = self.levels.entry(level).or_default().entry(square).or_default();
            slots.push(slot);
            Home { level, square, at: slots.len() as u32 - 1 }
        });
    }

    fn remove(&mut self, home: Home) {
        let Some(squares) = self.levels.get_mut(&home.level) else { return };
        let Some(slots) = squares.get_mut(&home.square) else { return };
        slots.swap_remove(home.at as usize);
        if let Some(&moved) = slots.get(home.at as usize) {
            self.homes[moved as usize] = Some(home);
        }
        if slots.is_empty() {
            squares.remove(&home.square);
        }
        if squares.is_empty() {
            self.levels.remove(&home.level);
        }
    }

    /// Adds, in no meaningful order, the slots of all boxes that reach between two corners, and some
    /// that are near. Gives the work that it took, which does not depend on that order.
    pub fn find(&self, least: Vector, most: Vector, found: &mut Vec<u32>) -> u64 {
        let (mut work, before) = (0, found.len());
        for (&level, squares) in &self.levels {
            let reach = side(level) / 2.0;
            let [left, top] = square(least.map(|along| along - reach), level);
            let [right, bottom] = square(most.map(|along| along + reach), level);
            let count = ((right - left + 1).max(0) * (bottom - top + 1).max(0)) as u64;
            work += count.min(squares.len() as u64);
            if count > squares.len() as u64 {
                let is_near =
                    |[x, y]: &Square| (left..=right).contains(x) && (top..=bottom).contains(y);
                found.extend(
                    squares.iter().filter(|(at, _)| is_near(at)).flat_map(|(_, slots)| slots),
                );
            } else if count > 0 {
                let near = (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y]));
                found.extend(near.filter_map(|at| squares.get(&at)).flatten());
            }
        }
        work + (found.len() - before) as u64
    }
}
