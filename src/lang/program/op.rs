//! The instructions that the interpreter's inner loop runs. All work on plain `f64`s.

use std::num::NonZeroU32;

use super::{Boxed, GridOp, Group, Offset, Owner, Parts};
use crate::base::arithmetic::Operator;
use crate::base::{Formula, Scalar};
use crate::world::{Property, Turns};

/// A scalar register, counted from the start of the running frame.
pub type Register = u16;

/// A frame sees this many registers, so no register needs a bounds check.
pub const REGISTERS: usize = 1 << Register::BITS;

/// `at` is an offset among the globals or the variables of `self`. A conditional jump is taken if
/// its comparison comes out as `when`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Load {
        to: Register,
        number: f64,
    },
    Move {
        to: Register,
        from: Register,
    },
    LoadSelf {
        to: Register,
    },
    LoadGlobal {
        to: Register,
        at: u32,
    },
    StoreGlobal {
        at: u32,
        from: Register,
    },
    AddToGlobal {
        at: u32,
        from: Register,
    },
    AddNumberToGlobal {
        at: u32,
        number: f64,
    },
    LoadOwn {
        to: Register,
        at: u32,
    },
    StoreOwn {
        at: u32,
        from: Register,
    },
    AddToOwn {
        at: u32,
        from: Register,
    },
    AddNumberToOwn {
        at: u32,
        number: f64,
    },
    AddOwnToOwn {
        at: u32,
        from_at: u32,
    },
    LoadTable {
        to: Register,
        row: Register,
        table: u32,
        column: u32,
    },
    StoreTable {
        from: Register,
        row: Register,
        table: u32,
        column: u32,
    },

    Add {
        to: Register,
        a: Register,
        b: Register,
    },
    Subtract {
        to: Register,
        a: Register,
        b: Register,
    },
    Multiply {
        to: Register,
        a: Register,
        b: Register,
    },
    Divide {
        to: Register,
        a: Register,
        b: Register,
    },
    Remainder {
        to: Register,
        a: Register,
        b: Register,
    },
    AddNumber {
        to: Register,
        a: Register,
        number: f64,
    },
    SubtractFromNumber {
        to: Register,
        a: Register,
        number: f64,
    },
    MultiplyByNumber {
        to: Register,
        a: Register,
        number: f64,
    },
    /// The number is not zero.
    DivideByNumber {
        to: Register,
        a: Register,
        number: f64,
    },
    RemainderByWhole {
        to: Register,
        a: Register,
        divisor: NonZeroU32,
    },
    WrapInt16 {
        to: Register,
    },

    Jump {
        target: u32,
    },
    JumpEqual {
        a: Register,
        b: Register,
        when: bool,
        target: u32,
    },
    JumpLess {
        a: Register,
        b: Register,
        when: bool,
        target: u32,
    },
    JumpAtMost {
        a: Register,
        b: Register,
        when: bool,
        target: u32,
    },
    JumpEqualNumber {
        a: Register,
        number: f64,
        when: bool,
        target: u32,
    },
    JumpLessNumber {
        a: Register,
        number: f64,
        when: bool,
        target: u32,
    },
    JumpAtMostNumber {
        a: Register,
        number: f64,
        when: bool,
        target: u32,
    },
    JumpGreaterNumber {
        a: Register,
        number: f64,
        when: bool,
        target: u32,
    },
    JumpAtLeastNumber {
        a: Register,
        number: f64,
        when: bool,
        target: u32,
    },
    JumpOwnEqual {
        at: u16,
        number: f64,
        when: bool,
        target: u32,
    },
    JumpOwnLess {
        at: u16,
        number: f64,
        when: bool,
        target: u32,
    },
    JumpOwnAtMost {
        at: u16,
        number: f64,
        when: bool,
        target: u32,
    },
    JumpOwnGreater {
        at: u16,
        number: f64,
        when: bool,
        target: u32,
    },
    JumpOwnAtLeast {
        at: u16,
        number: f64,
        when: bool,
        target: u32,
    },
    /// Notes where a tail that several wires enter goes on when it ends. Here `target` counts from
    /// the subgraph's first op, so that a waiting frame still holds when a reload moves the subgraph.
    Link {
        to: Register,
        target: u32,
    },
    JumpToLink {
        link: Register,
        subgraph: u32,
    },
    /// Starts a loop's next pass, or leaves it. `passes` counts those begun, and the register
    /// after it holds how many there may be.
    Pass {
        passes: Register,
        index: Register,
        work: u16,
        target: u32,
        exit: u32,
    },
    Spend {
        work: u32,
    },

    /// The callee's frame starts at `frame`, where its scalar inputs are already.
    Call {
        frame: Register,
        result: Register,
        work: u32,
        target: u32,
    },
    Return,
    /// Returns from a function whose one output is a scalar.
    ReturnScalar {
        from: Register,
    },
    /// Ends a trigger's flow.
    End,
    /// Ends an element's flow.
    EndVisit,

    /// Copies a scalar that the running trigger was fired with.
    Receive {
        to: Register,
        position: u32,
    },

    // From here to `Random`, these are the [quick ops](super::quick).
    LoadItem {
        to: Register,
        index: Register,
        list: Boxed,
    },
    LoadLength {
        to: Register,
        list: Boxed,
    },
    StoreItem {
        from: Register,
        scalar: Scalar,
        index: Register,
        list: Boxed,
    },
    LoadInnerItem {
        to: Register,
        indexes: [Register; 2],
        list: Boxed,
    },
    /// Changes a number in a list or, if it `is_inner`, in a list of lists.
    ChangeItem {
        from: Register,
        indexes: [Register; 2],
        is_inner: bool,
        list: Boxed,
        operator: Option<Operator>,
    },
    AppendItem {
        from: Register,
        scalar: Scalar,
        list: Boxed,
    },
    LoadField {
        to: Register,
        owner: Owner,
        field: u32,
    },
    StoreField {
        from: Register,
        owner: Owner,
        field: u32,
        adds: bool,
    },
    /// It stands in front of so many `actions`.
    LoadProperty {
        to: Register,
        owner: Owner,
        property: Property,
        axis: u8,
        actions: u8,
    },
    /// Into `to` and the next register; a number goes into both.
    LoadPropertyParts {
        to: Register,
        owner: Owner,
        property: Property,
    },
    StoreProperty {
        from: [Register; 2],
        owner: Owner,
        property: Property,
        parts: Parts,
        operator: Option<Operator>,
    },
    StoreVector {
        from: [Register; 2],
        vector: Boxed,
        parts: Parts,
        operator: Option<Operator>,
    },
    Calculate {
        to: Register,
        formula: Formula,
        a: Register,
        b: Register,
        c: Register,
    },
    Random {
        to: Register,
        min: Register,
        max: Register,
    },

    /// Into `to` and the next register.
    LoadVector {
        to: Register,
        vector: Boxed,
    },
    LoadAxis {
        to: Register,
        vector: Boxed,
        axis: u8,
    },
    /// Makes room for a frame's boxed registers, or else leaves that to the `action`.
    Open {
        boxed: u32,
        action: u32,
    },
    Close {
        boxed: u32,
    },

    JumpCellIs {
        at: Offset,
        group: Group,
        when: bool,
        target: u32,
    },
    SwapMe {
        with: Offset,
    },
    /// Keeps the turn in `saved`, and picks another.
    RandomTurn {
        turns: Turns,
        saved: Register,
    },
    Grid(GridOp),
    /// Queues the code at `target` for the end of the grid's frame.
    Defer {
        target: u32,
    },

    /// Runs the code of a shared data vertex, unless its value is remembered.
    Evaluate {
        memo: u32,
        target: u32,
    },
    /// Jumps over the probe that follows, if the tracer has no use for it.
    SkipProbe {
        target: u32,
    },
    /// Leaves the inner loop for one of the program's actions.
    Act {
        action: u32,
    },
}

impl Op {
    /// The places in the same graph that the op can go to.
    pub fn targets_mut(&mut self) -> [Option<&mut u32>; 2] {
        match self {
            Op::Pass { target, exit, .. } => [Some(target), Some(exit)],
            Op::Jump { target }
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
            | Op::JumpCellIs { target, .. }
            | Op::Defer { target }
            | Op::SkipProbe { target }
            | Op::Link { target, .. }
            | Op::Evaluate { target, .. } => [Some(target), None],
            _ => [None, None],
        }
    }

    /// Whether the op after this one never runs next.
    pub fn always_leaves(self) -> bool {
        use Op::{End, EndVisit, Jump, JumpToLink, Pass, Return, ReturnScalar};
        matches!(
            self,
            Jump { .. }
                | JumpToLink { .. }
                | Pass { .. }
                | Return
                | ReturnScalar { .. }
                | End
                | EndVisit
        )
    }
}

const _: () = assert!(size_of::<Op>() == 16);
