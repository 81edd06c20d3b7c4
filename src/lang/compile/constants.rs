//! Hoists constants out of loops, into registers that are loaded when the frame is entered.

use crate::base::vectors::Vector;
use crate::lang::frame::Register;
use crate::lang::program::Op;

#[derive(Default)]
pub struct ConstantPool {
    /// The first of its registers. A frame that may be put aside has none, since its size counts as memory.
    first: Option<Register>,
    /// How many loops are round the code that is being lowered.
    pub loops: u32,
    words: Vec<u64>,
}

impl ConstantPool {
    pub const SIZE: u32 = 12;
    /// A larger subgraph may need every register for itself.
    pub const MOST_VERTICES: usize = 4096;

    pub fn at(first: Option<Register>) -> Self {
        Self { first, ..Self::default() }
    }

    /// The registers that hold the first `width` of these words, if the code is in a loop and there is room.
    pub fn find(&mut self, words: Vector, width: usize) -> Option<Register> {
        let (first, words) =
            (self.first.filter(|_| self.loops > 0)?, &words.map(f64::to_bits)[..width]);
        let position = match self.words.windows(width).position(|held| held == words) {
            Some(position) => position,
            None if self.words.len() + width > Self::SIZE as usize => return None,
            None => {
                self.words.extend(words);
                self.words.len() - width
            }
        };
        Some(first.wrapping_add(position as Register))
    }

    pub fn loads(&self) -> impl Iterator<Item = Op> {
        let to = |position: usize| self.first.unwrap_or(0).wrapping_add(position as Register);
        let words = self.words.iter().enumerate();
        words.map(move |(position, &bits)| Op::Load {
            to: to(position),
            number: f64::from_bits(bits),
        })
    }
}
