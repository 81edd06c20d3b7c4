//! The instructions for the grid that are not hot enough for an arm of their own in the inner loop.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::Datum;
use crate::lang::frame::Register;
use crate::world::{ElementSet, Turn, Turns};

/// The position of a constant vector among [`GridConstants::offsets`].
pub type Offset = u16;

/// The position of a constant group among [`GridConstants::groups`].
pub type Group = u16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GridOp {
    Is { to: Register, at: Offset, group: Group },
    Read { to: Register, at: Offset, datum: Datum },
    Touching { to: Register, at: Offset, group: Group },
    CountTouching { to: Register, at: Offset, group: Group },
    Exchange { a: Offset, b: Offset },
    Duplicate { from: Offset, to: Offset },
    Change { at: Offset, element: Register, keeps_same: bool },
    Write { at: Offset, datum: Datum, from: Register, adds: bool },
    SaveTurn { to: Register },
    RestoreTurn { from: Register },
    SetTurn { turns: Turns, position: Register },
}

#[derive(Debug, Default)]
pub struct GridConstants {
    /// Each vector as every turn leaves it.
    pub offsets: Vec<[[i16; 2]; Turn::SLOTS]>,
    pub groups: Vec<ElementSet>,
    known_offsets: IndexSet<[i16; 2], FxBuildHasher>,
    known_groups: IndexSet<ElementSet, FxBuildHasher>,
}

impl GridConstants {
    /// The offset of a vector, if it is whole and small and there is room for it.
    pub fn offset(&mut self, vector: [f64; 2]) -> Option<Offset> {
        let small = vector.map(|along| (along as i16).max(-i16::MAX));
        (small.map(f64::from) == vector).then_some(())?;
        let (position, is_new) = self.known_offsets.insert_full(small);
        let turned = |turn: usize| Turn(turn as u8).apply(vector).map(|along| along as i16);
        self.offsets.extend(is_new.then(|| std::array::from_fn(turned)));
        position.try_into().ok()
    }

    pub fn group(&mut self, elements: ElementSet) -> Option<Group> {
        let (position, is_new) = self.known_groups.insert_full(elements.clone());
        self.groups.extend(is_new.then_some(elements));
        position.try_into().ok()
    }
}
