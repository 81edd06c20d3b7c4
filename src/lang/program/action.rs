//! The instructions whose operands do not fit in an op, because they are boxed or may be many.

use std::sync::Arc;

use crate::base::arithmetic::{Comparison, Operator};
use crate::base::{ColumnId, HandlerId, SignalId, Structure, TableId, Type, Value};
use crate::lang::check::Cases;
use crate::lang::frame::{Address, Place, Register, Source, Target};
use crate::lang::registry::{Gate, NativeCall};
use crate::world::{Easing, Member};

/// `frame` is how many scalar registers the running frame keeps from node to node.
#[rustfmt::skip]
#[derive(Debug)]
pub enum Action {
    /// Gives registers their start values.
    Start(Vec<(Address, Value)>),
    /// Puts values on the argument stack, for a function or its caller.
    Push(Vec<Source>),
    Pop(Vec<Option<Address>>),
    /// Copies the values that the running trigger was fired with.
    Receive(Vec<(usize, Address)>),

    Copy { from: Source, to: Address },
    Check { from: Source, ty: Type, to: Address },
    Load { from: Target, to: Address },
    Store { from: Source, to: Target },
    /// Makes the stand-in for a list, on which a chain of updates is tried.
    StandIn { from: Source, to: Address },
    /// Makes those updates to the list itself.
    Commit(Vec<NativeCall>),
    /// For sides whose types are known only as the game runs.
    Arithmetic { operator: Operator, sides: [Source; 2], to: Address },
    Equal { sides: [Source; 2], to: Address },
    List { items: Vec<Source>, to: Address },
    /// Each key, and then its value.
    Map { parts: Vec<Source>, to: Address },
    Record { structure: Arc<Structure>, fields: Vec<(usize, Source)>, to: Address },
    /// Gives the position of the case that a value prints as.
    Switch { value: Source, cases: Arc<Cases>, to: Register },
    /// Gives the position of the exit. `state` is among the variables of `self`.
    Gate { gate: Gate, state: u32, inputs: [Source; 2], to: Register },
    Tween { target: Target, to: Source, seconds: Source, easing: Easing },

    /// Forgets the values of shared data vertices, before a flow node reads its inputs.
    Forget,
    /// Puts those values aside while a Function runs in the midst of that, and brings them back.
    SaveMemos,
    RestoreMemos,
    /// Ends the code of a shared data vertex.
    Remember { memo: u32, value: Source },
    Recall { memo: u32, to: Address },

    /// To every object, if there is no target.
    Send { signal: SignalId, target: Option<Register>, values: Vec<Source>, frame: Register },
    /// With `is_local`, the object belongs to a location.
    Create { kind: Source, starts: Vec<(Member, Source)>, is_local: bool, to: Option<Address>, frame: Register },
    Wait { seconds: Register, frame: Register },
    /// Waits one step. `turn` keeps the flow's place among the waiting, and is 0 at first.
    Poll { turn: Register, frame: Register },
    StopFlows(HandlerId),
    /// Ends a flow that has a random stream of its own, which the next flow must not draw from.
    EndFlow,

    Probe(Probe),
}

/// What a program with probes has besides. None changes what the game does or the work that it counts.
#[rustfmt::skip]
#[derive(Debug)]
pub enum Probe {
    /// Shows a flow node and its inputs, or a data node and its value.
    Node(Vec<Source>),
    /// Shows a call in an expression, with its inputs in order of name.
    Call(Vec<Source>),
    /// Shows a `set_variable` whose value is yet to be made in place. It shows only once that has worked.
    Tentative,
    /// The same for a data node that is about to work in place. It runs the updates up to that node on a copy.
    Preview { from: Place, to: Address, calls: Vec<NativeCall> },
    BeforeWrite { target: Target, value: Option<Source> },
    AfterWrite(Target),
    BeforeTableWrite { table: TableId, column: ColumnId, row: Register, value: Source },
    /// Shows the outputs and the exit of the native action that has just run.
    Results(Vec<Address>),
    /// Shows an explorer two values that are about to be compared.
    Compare(Comparison, [Source; 2]),
    /// Keeps a value alive for whatever shows it. It is only for the liveness pass, and is in no finished code.
    Keep(Address),
    /// Empties a local's register, as `Op::Drop` does, but keeps the words that showed its value.
    Release(u32),
    /// Tells a profile that the work and the time from here on are the next op's.
    Meter,
}
