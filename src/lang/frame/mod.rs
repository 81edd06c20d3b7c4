//! The running frame as instructions and native nodes see it: where values are, and how to read and change them.
//!
//! It never knows which instruction or node is asking.

mod operand;
mod reader;
mod writer;

pub use operand::{Address, Home, Input, Lookup, Name, Place, Root, Source, Step, Target};
pub use reader::Reader;
pub use writer::Frame;

use crate::base::{ColumnId, ObjectId, SignalId, StateId, TableId, Value};
use crate::world::Blocked;

/// A scalar register, counted from the start of the running frame. A vector takes this one and the next.
pub type Register = u16;

pub const REGISTERS: usize = 1 << Register::BITS;

/// A frame sees so many scalar registers that none needs a bounds check.
pub type Window = [f64; REGISTERS + 1];

/// What the running flow has beside its scalar registers.
#[derive(Default)]
pub struct Stack {
    pub cursor: Cursor,
    /// The running frame's boxed registers are the last of these, counted from the end.
    pub boxed: Vec<Value>,
    pub request: Option<Request>,
}

/// Where the running flow is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    /// The next op; so the one before it is running.
    pub op: usize,
    /// Where the running frame starts among the scalars.
    pub base: usize,
    /// `None` in an element's visit, and in a script's expression.
    pub this: Option<ObjectId>,
    /// Where the scalar variables of `this` start, and the boxed ones.
    pub own: u32,
    pub own_boxed: u32,
}

/// What a native action cannot do by itself, because it involves other flows or the tracer. The interpreter
/// does it as soon as the node has returned.
pub enum Request {
    /// Fires `on_blocked`.
    TellBlocked(Blocked),
    SetState(StateId),
    Destroy(ObjectId),
    StartTimer {
        owner: ObjectId,
        timer: SignalId,
        steps: u64,
        repeats: bool,
    },
    StopTimer {
        owner: ObjectId,
        timer: SignalId,
    },
    WriteTable {
        table: TableId,
        row: usize,
        column: ColumnId,
        value: Value,
    },
}
