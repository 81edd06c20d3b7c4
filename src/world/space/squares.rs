//! One endless grid of squares, each of which may name a slot.
//!
//! Squares are kept in blocks of 8 by 8, with a bit for each. So looking at a few that are side by side
//! takes one look-up, and reads memory only for those that are in use.

use rustc_hash::FxHashMap;

pub type Square = [i32; 2];

#[derive(Clone, Copy, Debug)]
struct Block {
    /// A bit for each square in use, in reading order; never 0.
    used: u64,
    /// Where its squares start in [`Squares::slots`].
    at: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Squares {
    blocks: FxHashMap<Square, Block>,
    /// 64 for each block.
    slots: Vec<u32>,
    free: Vec<u32>,
    count: u64,
}

/// A square's block, and its bit there.
fn locate(square: Square) -> (Square, usize) {
    (square.map(|along| along >> 3), ((square[1] & 7) << 3 | square[0] & 7) as usize)
}

/// The bits of a block whose squares lie between two corners.
fn bits_between(block: Square, [least, most]: [Square; 2]) -> u64 {
    let run = |axis: usize, width: i32| {
        let [from, to] = [least[axis], most[axis] + 1].map(|it| (it - 8 * block[axis]).clamp(0, 8));
        ((1u128 << (width * to)) - (1u128 << (width * from))) as u64
    };
    (run(0, 1) * 0x0101_0101_0101_0101) & run(1, 8)
}

fn count_between([least, most]: [Square; 2]) -> u64 {
    (most[0] - least[0] + 1).max(0) as u64 * (most[1] - least[1] + 1).max(0) as u64
}

impl Squares {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Gives the slot that the square named before.
    pub fn insert(&mut self, square: Square, slot: u32) -> Option<u32> {
        let (block, bit) = locate(square);
        let block = self.blocks.entry(block).or_insert_with(|| {
            let at = self.free.pop().unwrap_or_else(|| {
                self.slots.extend([0; 64]);
                self.slots.len() as u32 - 64
            });
            Block { used: 0, at }
        });
        let was_used = block.used >> bit & 1 == 1;
        block.used |= 1 << bit;
        self.count += u64::from(!was_used);
        Some(std::mem::replace(&mut self.slots[block.at as usize + bit], slot)).filter(|_| was_used)
    }

    /// Frees a square that is in use.
    pub fn remove(&mut self, square: Square) {
        let (key, bit) = locate(square);
        let Some(block) = self.blocks.get_mut(&key) else { return };
        block.used &= !(1 << bit);
        self.count -= 1;
        if block.used == 0 {
            self.free.push(block.at);
            self.blocks.remove(&key);
        }
    }

    #[inline]
    pub fn slot_at(&self, place: u32) -> u32 {
        self.slots[place as usize]
    }

    /// Visits the squares in use between two corners, in no meaningful order, by their places for
    /// [`Self::slot_at`]. Gives the work that it took.
    #[inline]
    pub fn visit(&self, corners: [Square; 2], mut visit: impl FnMut(u32)) -> u64 {
        let work = count_between(corners).min(self.count);
        if work == 0 {
            return 0;
        }
        let mut look_in = |key: Square, block: &Block| {
            let mut bits = block.used & bits_between(key, corners);
            while bits != 0 {
                visit(block.at + bits.trailing_zeros());
                bits &= bits - 1;
            }
        };
        let keys @ [[left, top], [right, bottom]] = corners.map(|corner| locate(corner).0);
        if count_between(keys) > self.blocks.len() as u64 {
            self.blocks.iter().for_each(|(key, block)| look_in(*key, block));
            return work;
        }
        for y in top..bottom + 1 {
            for x in left..right + 1 {
                self.blocks.get(&[x, y]).into_iter().for_each(|block| look_in([x, y], block));
            }
        }
        work
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::world::Rng;

    #[test]
    fn a_visit_finds_what_a_plain_map_holds() {
        let (mut squares, mut plain) = (Squares::default(), BTreeMap::new());
        let mut rng = Rng::new(1);
        let mut square = |reach| [(); 2].map(|()| rng.whole(0.0 - reach, reach) as i32);
        for slot in 0..2000 {
            let at = square(12.0);
            if slot % 3 == 0 && plain.remove(&at).is_some() {
                squares.remove(at);
            } else {
                assert_eq!(squares.insert(at, slot), plain.insert(at, slot));
            }
            let ([least, most], mut found) = ([square(30.0), square(30.0)], Vec::new());
            squares.visit([least, most], |place| found.push(squares.slot_at(place)));
            plain.iter().for_each(|(at, slot)| {
                let is_inside = (0..2).all(|axis| (least[axis]..=most[axis]).contains(&at[axis]));
                assert_eq!(found.extract_if(.., |it| it == slot).count(), usize::from(is_inside));
            });
            assert_eq!(found, [0; 0]);
        }
    }
}
