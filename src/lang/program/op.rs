//! The instructions. Each is 16 bytes, and works on typed registers and variables.

use std::num::NonZeroU32;

use super::{GridOp, Group, Offset};
use crate::base::arithmetic::Operator;
use crate::base::{Bank, FieldId, Scalar};
use crate::lang::frame::Register;
use crate::world::{Property, Turns};

/// `at` is an offset among the globals or the variables of `self`. A conditional jump is taken if its
/// comparison comes out as `when`. A pair is a vector, in a register and the next.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Load { to: Register, number: f64 },
    Move { to: Register, from: Register },
    LoadSelf { to: Register },
    LoadGlobal { to: Register, at: u32 },
    StoreGlobal { at: u32, from: Register },
    AddToGlobal { at: u32, from: Register },
    AddNumberToGlobal { at: u32, number: f64 },
    LoadOwn { to: Register, at: u32 },
    StoreOwn { at: u32, from: Register },
    AddToOwn { at: u32, from: Register },
    AddNumberToOwn { at: u32, number: f64 },
    AddOwnToOwn { at: u32, from_at: u32 },
    /// Copies a scalar that the running trigger was fired with.
    Receive { to: Register, position: u32 },

    /// Makes room for a frame's boxed registers.
    Open { boxed: u32 },
    Close { boxed: u32 },
    /// Empties a boxed register.
    Drop { at: u32 },
    /// If it `moves`, `from` is a register, and is emptied.
    CopyBoxed { to: Slot, from: Slot, moves: bool },
    /// Takes a scalar out of an `any`.
    Unbox { to: Register, sort: Scalar, from: Slot },

    FindRow { to: Register, name: Slot, table: u32 },
    LoadTable { to: Register, row: Register, table: u32, column: u32 },
    StoreTable { from: Register, row: Register, table: u32, column: u32 },
    /// It is an error if the item is an `any` that holds another sort.
    LoadItem { to: Register, sort: Scalar, path: Path },
    StoreItem { from: Register, sort: Scalar, path: Path },
    /// The same for one step into a list of numbers or of booleans.
    LoadNumberItem { to: Register, index: Register, list: Slot },
    StoreNumberItem { from: Register, index: Register, list: Slot },
    LoadBooleanItem { to: Register, index: Register, list: Slot },
    StoreBooleanItem { from: Register, index: Register, list: Slot },
    /// A `LoadBooleanItem` that also does the work of the `JumpTrue` after it.
    JumpItemTrue { to: Register, index: Register, list: Slot, when: bool, target: u32 },
    /// An addition that gives the index of a load, as in `$list[i + 1]`. If that is in range, it does the load too.
    AddAndIndexList { sum: Register, a: Register, step: i16, to: Register, list: Slot },
    AddAndIndexTable { sum: Register, a: Register, step: i16, to: Register, table: u16, column: u16 },
    LoadPairItem { to: Register, path: Path },
    StorePairItem { from: Register, path: Path },
    /// An item or a field, into a boxed register.
    LoadBoxedItem { to: u16, path: Path },
    /// The same, for a temporary that only the next op compares. If its `other` side and the item are short texts,
    /// it compares them where they are, and does that op's work.
    CompareItem { to: u16, other: bool, path: Path },
    /// For a structure's field that is not boxed.
    LoadPart { to: Register, bank: Bank, path: Path },
    StorePart { from: Register, bank: Bank, path: Path },
    /// For a part that is not boxed, at one of the program's places, which has a key in it.
    LoadEntry { to: Register, bank: Bank, place: u32 },
    StoreEntry { from: Register, bank: Bank, place: u32 },
    LoadLength { to: Register, path: Path },
    Append { from: Register, bank: Bank, list: Slot },
    LoadField { to: Register, bank: Bank, owner: Owner, field: FieldId },
    StoreField { from: Register, bank: Bank, owner: Owner, field: FieldId },
    LoadProperty { to: Register, owner: Owner, property: Property },
    /// For a number or a vector whose setting changes nothing else.
    StoreProperty { from: Register, owner: Owner, property: Property },

    Add { to: Register, a: Register, b: Register },
    Subtract { to: Register, a: Register, b: Register },
    Multiply { to: Register, a: Register, b: Register },
    Divide { to: Register, a: Register, b: Register },
    Remainder { to: Register, a: Register, b: Register },
    AddNumber { to: Register, a: Register, number: f64 },
    SubtractFromNumber { to: Register, a: Register, number: f64 },
    MultiplyByNumber { to: Register, a: Register, number: f64 },
    /// The number is not zero.
    DivideByNumber { to: Register, a: Register, number: f64 },
    RemainderByWhole { to: Register, a: Register, divisor: NonZeroU32 },
    WrapInt16 { to: Register },
    /// These name the x and the y of each side, so that a number can stand for both.
    Pair { to: Register, from: [Register; 2] },
    AddPairs { to: Register, a: [Register; 2], b: [Register; 2] },
    SubtractPairs { to: Register, a: [Register; 2], b: [Register; 2] },
    MultiplyPairs { to: Register, a: [Register; 2], b: [Register; 2] },
    DividePairs { to: Register, a: [Register; 2], b: [Register; 2], operator: Operator },

    Jump { target: u32 },
    JumpTrue { a: Register, when: bool, target: u32 },
    JumpEqual { a: Register, b: Register, when: bool, target: u32 },
    JumpLess { a: Register, b: Register, when: bool, target: u32 },
    JumpAtMost { a: Register, b: Register, when: bool, target: u32 },
    JumpEqualNumber { a: Register, number: f64, when: bool, target: u32 },
    JumpLessNumber { a: Register, number: f64, when: bool, target: u32 },
    JumpAtMostNumber { a: Register, number: f64, when: bool, target: u32 },
    JumpGreaterNumber { a: Register, number: f64, when: bool, target: u32 },
    JumpAtLeastNumber { a: Register, number: f64, when: bool, target: u32 },
    JumpOwnEqual { at: u16, number: f64, when: bool, target: u32 },
    JumpOwnLess { at: u16, number: f64, when: bool, target: u32 },
    JumpOwnAtMost { at: u16, number: f64, when: bool, target: u32 },
    JumpOwnGreater { at: u16, number: f64, when: bool, target: u32 },
    JumpOwnAtLeast { at: u16, number: f64, when: bool, target: u32 },
    /// Compares two boxed values, and then empties the registers of those that it `drops`.
    JumpBoxedEqual { sides: [Slot; 2], drops: [bool; 2], when: bool, target: u32 },
    /// Notes where a tail that several wires enter goes on when it ends. Here `target` counts from the
    /// subgraph's first op, so that a waiting frame still holds when a reload moves the subgraph.
    Link { to: Register, target: u32 },
    JumpToLink { link: Register, subgraph: u32 },
    /// Starts a loop's next pass, or leaves it. `passes` counts those begun, and the register after it
    /// holds how many there may be.
    Pass { passes: Register, index: Register, work: u16, target: u32, exit: u32 },
    /// Starts the next pass of a `while` whose passes nothing counts.
    Again { work: u16, target: u32 },
    /// The same if the loop's condition holds, which is this comparison. Else it goes on to the next op.
    AgainIfLess { a: Register, b: Register, work: u16, target: u32 },
    AgainIfAtMost { a: Register, b: Register, work: u16, target: u32 },
    /// An addition that is followed by one of those two. If `a < b`, it does that op's work too.
    AddAndAgain { to: Register, step: Register, a: Register, b: Register, work: u16, target: u32 },
    CountAndAgain { to: Register, step: i16, a: Register, b: Register, work: u16, target: u32 },
    Spend { work: u32 },

    /// The callee's frame starts at `frame`, where its scalar inputs are already.
    Call { frame: Register, result: Register, work: u32, target: u32 },
    /// Counts a call whose code has been inlined.
    Enter { work: u32 },
    Return,
    /// Returns from a function whose one output is a scalar.
    ReturnScalar { from: Register },
    /// Ends a trigger's flow.
    End,
    /// Ends an element's flow.
    EndVisit,

    JumpCellIs { at: Offset, group: Group, when: bool, target: u32 },
    SwapMe { with: Offset },
    /// Keeps the turn in `saved`, and picks another.
    RandomTurn { turns: Turns, saved: Register },
    Grid(GridOp),
    /// Queues the code at `target` for the end of the grid's frame.
    Defer { target: u32 },

    /// Runs the code of a shared data vertex, unless its value is remembered.
    Evaluate { memo: u32, target: u32 },
    /// Jumps over the probe that follows, if the tracer has no use for it.
    SkipProbe { target: u32 },
    /// One of the program's calls of native nodes.
    Native { call: u32 },
    /// One of the program's actions.
    Act { action: u32 },
}

const _: () = assert!(size_of::<Op>() == 16);

/// Where a boxed value is, in few enough bits for an op.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Frame(u16),
    Global(u16),
    Own(u16),
    Constant(u16),
}

/// A list or a structure, and `depth` steps into it: the registers with their indexes, from the last to the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Path {
    pub list: Slot,
    pub depth: u8,
    pub indexes: [Register; 3],
    /// A bit for each of `indexes` that is no register, but the position of a structure's field.
    pub fields: u8,
}

impl Path {
    pub fn item(list: Slot, index: Register) -> Self {
        Self { list, depth: 1, indexes: [index, 0, 0], fields: 0 }
    }

    #[inline(always)]
    pub fn is_field(&self, step: usize) -> bool {
        self.fields >> step & 1 == 1
    }
}

/// The object whose variable is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    This,
    In(Register),
}

impl Op {
    /// The places in the same subgraph that the op names.
    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        let targets = match self {
            Op::Pass { target, exit, .. } => [Some(target), Some(exit)],
            Op::Jump { target }
            | Op::Again { target, .. }
            | Op::AgainIfLess { target, .. }
            | Op::AgainIfAtMost { target, .. }
            | Op::JumpTrue { target, .. }
            | Op::JumpEqual { target, .. }
            | Op::JumpLess { target, .. }
            | Op::JumpAtMost { target, .. }
            | Op::JumpEqualNumber { target, .. }
            | Op::JumpLessNumber { target, .. }
            | Op::JumpAtMostNumber { target, .. }
            | Op::JumpGreaterNumber { target, .. }
            | Op::JumpAtLeastNumber { target, .. }
            | Op::JumpOwnEqual { target, .. }
            | Op::JumpOwnLess { target, .. }
            | Op::JumpOwnAtMost { target, .. }
            | Op::JumpOwnGreater { target, .. }
            | Op::JumpOwnAtLeast { target, .. }
            | Op::JumpBoxedEqual { target, .. }
            | Op::JumpCellIs { target, .. }
            | Op::Defer { target }
            | Op::SkipProbe { target }
            | Op::Link { target, .. }
            | Op::Evaluate { target, .. } => [Some(target), None],
            _ => [None, None],
        };
        targets.into_iter().flatten()
    }

    /// Whether it may start a pass of a loop.
    pub fn is_back_edge(self) -> bool {
        use Op::{Again, AgainIfAtMost, AgainIfLess, Pass};
        matches!(self, Pass { .. } | Again { .. } | AgainIfLess { .. } | AgainIfAtMost { .. })
    }

    /// Whether the op after this one never runs next.
    pub fn always_leaves(self) -> bool {
        use Op::{Again, End, EndVisit, Jump, JumpToLink, Pass, Return, ReturnScalar};
        matches!(self, Jump { .. } | JumpToLink { .. } | Pass { .. } | Again { .. })
            || matches!(self, Return | ReturnScalar { .. } | End | EndVisit)
    }
}
