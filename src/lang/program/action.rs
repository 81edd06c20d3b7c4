//! The instructions that work on any value, or reach beyond the running frame.

use super::Register;
use crate::base::arithmetic::Operator;
use crate::base::{Bank, FieldId, GlobalId, HandlerId, LocalId, SignalId, Type, Value};
use crate::lang::check::Member;
use crate::lang::registry::{Custom, Edit, Native};
use crate::world::Easing;

/// A place for a value that is known at load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Address {
    pub home: Home,
    pub bank: Bank,
    pub at: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Frame,
    Global,
    /// Among the variables of `self`.
    Own,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Constant(Value),
    Address(Address),
    /// A boxed register that is read once. Its value is moved out, so it keeps no list shared.
    Temporary(u32),
    This,
}

/// A variable, or a part of one.
#[derive(Debug)]
pub struct Target {
    pub root: Root,
    pub path: Vec<Access>,
    /// Whether the variable's type depends on the object, so that a new value must be checked.
    pub is_checked: bool,
    /// Where the variable is, if it is one of `self` whose place is known at load.
    pub own: Option<Address>,
    /// The path ends in `x` or `y` of an `any`, which is this variable unless that holds a vector.
    pub or_field: Option<FieldId>,
}

#[derive(Debug)]
pub enum Root {
    Local(LocalId, Address),
    Global(GlobalId),
    Member(Source, Member),
}

#[derive(Debug)]
pub enum Access {
    Item(Source),
    Axis(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Set,
    Operate(Operator),
    /// `x = append(x, value)`, done in place.
    Append,
    /// What a node does to the value where it is.
    Edit(Edit),
}

#[derive(Debug)]
pub struct NativeCall {
    pub inputs: Vec<Source>,
    pub results: Results,
    /// The node's name, if its result must be finite.
    pub numeric: Option<&'static str>,
    pub may_allocate: bool,
    pub frame: Register,
}

/// Where a native node's results go, if they are read.
#[derive(Debug)]
pub enum Results {
    One(Option<Address>),
    /// An action's outputs, and then the position of its exit.
    Several(Box<[Option<Address>]>),
}

/// `frame` is how many scalar registers the running frame keeps from node to node.
#[derive(Debug)]
pub enum Action {
    /// Makes room for a frame's boxed registers, and gives registers their start values.
    Open {
        boxed: u32,
        starts: Vec<(Address, Value)>,
    },
    Close {
        boxed: u32,
    },
    /// Puts values on the argument stack, for a function or its caller.
    Push(Vec<Source>),
    Pop(Vec<Option<Address>>),
    /// Copies the values that the running trigger was fired with.
    Receive(Vec<(usize, Address)>),

    Copy {
        from: Source,
        to: Address,
    },
    Check {
        from: Source,
        ty: Type,
        to: Address,
    },
    Read {
        owner: Source,
        member: Member,
        to: Address,
    },
    Access {
        from: Source,
        access: Access,
        to: Address,
    },
    Arithmetic {
        operator: Operator,
        a: Source,
        b: Source,
        to: Address,
    },
    Equal {
        a: Source,
        b: Source,
        to: Address,
    },
    List {
        items: Vec<Source>,
        to: Address,
    },
    Vector {
        parts: [Source; 2],
        to: Address,
    },
    Length {
        list: Source,
        to: Address,
    },
    Native(Native, NativeCall),
    Custom(Custom, NativeCall),
    Assign {
        target: Target,
        change: Change,
        value: Source,
    },
    Edit {
        target: Target,
        edit: Edit,
        inputs: Vec<Source>,
    },
    Tween {
        target: Target,
        to: Source,
        seconds: Source,
        easing: Easing,
    },

    /// Forgets the values of shared data vertices, before a flow node reads its inputs.
    Forget,
    /// Ends the code of a shared data vertex.
    Remember {
        memo: u32,
        value: Source,
    },
    Recall {
        memo: u32,
        to: Address,
    },

    /// To every object, if there is no target.
    Send {
        signal: SignalId,
        target: Option<Source>,
        values: Vec<Source>,
        frame: Register,
    },
    Create {
        kind: Source,
        starts: Vec<(Member, Source)>,
        /// Whether it belongs to a location.
        is_local: bool,
        to: Option<Address>,
        frame: Register,
    },
    Wait {
        seconds: Source,
        frame: Register,
    },
    /// Waits one step. `turn` keeps the flow's place among the waiting, and is 0 at first.
    Poll {
        turn: Register,
        frame: Register,
    },
    StopFlows(HandlerId),

    /// Shows a flow node and its inputs, or a data node and its value, to the tracer.
    Probe(Vec<Source>),
    /// Tells a profile that the work and the time from here on are the next op's.
    Meter,
}

impl Action {
    /// Whether it does a part of a node's job, so that a meter comes before it.
    pub fn is_metered(&self) -> bool {
        use Action::{Close, Forget, Meter, Open, Probe};
        !matches!(self, Open { .. } | Close { .. } | Forget | Probe(_) | Meter)
    }
}

impl Address {
    pub fn register(bank: Bank, at: u32) -> Self {
        Self { home: Home::Frame, bank, at }
    }
}
