//! One type of node: its name, ports, help, example and behaviour together.

use std::sync::Arc;

use super::{Call, Example, NameOf, Parameters, Port, PortType, Signal};
use crate::base::{Budget, Formula, Outcome, Type, Value};
use crate::content::format::TraceLevel;
use crate::world::Property;

#[derive(Debug)]
pub struct Node {
    pub name: &'static str,
    /// The group that it is listed in, which the registry sets.
    pub family: &'static str,
    pub role: Role,
    pub help: &'static str,
    pub example: Option<Example>,
    /// In the order they are read.
    pub inputs: Vec<Port>,
    pub outputs: Vec<Output>,
    pub flows: Vec<Flow>,
    pub behaviour: Behaviour,
    /// Whether an expression may give it more inputs than it has ports.
    pub is_variadic: bool,
    /// Whether its result is a number that `"numbers": "int16"` cuts, and that must be finite.
    pub is_numeric: bool,
    /// Whether it draws from the game's generator.
    pub is_random: bool,
    /// Whether it gives its first input, a list, with its second at the end. That can be done in place.
    pub appends: bool,
    /// Whether `on_blocked` may fire before its `next`.
    pub may_be_blocked: bool,
    /// Whether its result may depend on where any object is, or on its size.
    pub reads_places: bool,
    /// The property of its `target` that a native action sets.
    pub sets: Option<Property>,
    pub doubt: Option<Doubt>,
    /// The lowest level of trace that shows a native action.
    pub trace_level: TraceLevel,
    pub needs: Needs,
    /// What the compiler may put in place of a native node whose inputs are simple enough.
    pub shortcut: Option<Shortcut>,
}

/// Given the inputs that are literal numbers, a warning and its help if they make a node pointless.
pub type Doubt = fn(&[Option<f64>]) -> Option<[&'static str; 2]>;

/// What a game must have, or a flow must be, for a node to run in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    Grid,
    /// An element's visit to a cell.
    Visit,
}

/// A native node that has an op of its own. The two do the same, and count the same work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    CellIs,
    CellElement,
    CellData,
    Touching,
    CountTouching,
    Swap,
    SwapCells,
    CopyCell,
    ChangeInto,
    SetCellData,
    IncreaseCellData,
    EveryNFrames,
    OneIn,
    Length,
    Random,
    Vector,
    /// When its inputs are just so many numbers.
    Formula(Formula),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Trigger,
    Action,
    Data,
}

#[derive(Debug)]
pub struct Output {
    pub name: &'static str,
    pub ty: PortType,
    pub help: &'static str,
}

/// A flow output.
#[derive(Debug)]
pub struct Flow {
    pub name: &'static str,
    /// Whether it holds an array of wires.
    pub is_array: bool,
    pub help: &'static str,
}

/// Gives the node's output, or `none` if it has no output.
pub type Native = fn(&mut Call) -> Outcome<Value>;

/// The same for a node that a host program has added, which may keep things of its own.
#[derive(Clone)]
pub struct Custom(pub Arc<Closure>);

type Closure = dyn Fn(&mut Call) -> Outcome<Value> + Send + Sync;

impl std::fmt::Debug for Custom {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Custom")
    }
}

/// Changes the value of a variable where it is, given the node's other inputs.
pub type Edit = fn(&mut Value, &[Value], &mut Budget) -> Outcome;

#[derive(Clone, Debug)]
pub enum Behaviour {
    Native(Native),
    Custom(Custom),
    /// An action whose first port names a variable of this type.
    Edit(Type, Edit),
    /// A trigger, and what its parameters make it listen for.
    Listens(fn(&Parameters) -> Signal),
    Intrinsic(Intrinsic),
}

/// A node that the compiler lowers itself, because it steers flows or is among the hottest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    FlowIn,
    OnVisit,
    InARandom,
    ForEachTurn,
    RotatedBy,
    EndOfFrame,
    SetVariable,
    SetProperty(Property),
    Tween,
    StoreValue,
    If,
    Branch,
    Sequence,
    Repeat,
    While,
    ForEach,
    Break,
    Call,
    Return,
    SendEvent,
    Broadcast,
    SetMode,
    StopFlows,
    SetState,
    CreateObject,
    DestroyObject,
    SetData,
    Wait,
    WaitUntil,
    StartTimer,
    StopTimer,
    Value,
    GetVariable,
    Math,
    Compare,
    And,
    Or,
    Not,
    Choose,
    List,
    Item,
    Data,
}

impl From<Intrinsic> for Behaviour {
    fn from(intrinsic: Intrinsic) -> Self {
        Behaviour::Intrinsic(intrinsic)
    }
}

impl Node {
    pub const COMMON_KEYS: [&str; 3] = ["type", "note", "allow"];
    const OVERLAPS: [&str; 3] = ["parallel", "skip", "restart"];
    pub const MODES_HELP: &str = "In place of `next`: the node that runs in each mode, by the mode's \
                                  name. In a `null` mode the trigger does not fire.";

    fn new(name: &'static str, role: Role, help: &'static str, behaviour: Behaviour) -> Self {
        let (inputs, outputs, flows) = Default::default();
        let [is_variadic, is_numeric, is_random, appends] = [false; 4];
        Self {
            name,
            family: "",
            role,
            help,
            example: None,
            inputs,
            outputs,
            flows,
            behaviour,
            is_variadic,
            is_numeric,
            is_random,
            appends,
            may_be_blocked: false,
            reads_places: false,
            sets: None,
            doubt: None,
            trace_level: TraceLevel::Changes,
            needs: Needs::Nothing,
            shortcut: None,
        }
    }

    /// A trigger with `parameters` of its own, and after them those that every trigger has.
    pub fn trigger(
        name: &'static str,
        help: &'static str,
        parameters: impl IntoIterator<Item = Port>,
        signal: fn(&Parameters) -> Signal,
    ) -> Self {
        let overlap = "What firing does while flows that it started on this object are waiting: start \
                       another, skip, or drop them and restart.";
        let mut node = Self::new(name, Role::Trigger, help, Behaviour::Listens(signal)).next();
        node.inputs.extend(parameters);
        node.input(
            Port::parameter("mode", NameOf::Mode, "The one of `modes` that each object starts in.")
                .optional(),
        )
        .input(
            Port::parameter("during", NameOf::States, "The game states in which it fires.")
                .optional(),
        )
        .input(Port::choice("overlap", &Self::OVERLAPS, overlap))
        .input(
            Port::parameter(
                "order",
                Type::Number,
                "Among a graph's triggers that fire together, lower goes first.",
            )
            .or(0.0),
        )
    }

    /// The one trigger of a function or of an element.
    pub fn entry(name: &'static str, help: &'static str, intrinsic: Intrinsic) -> Self {
        Self::new(name, Role::Trigger, help, intrinsic.into()).next()
    }

    pub fn action(name: &'static str, help: &'static str, behaviour: impl Into<Behaviour>) -> Self {
        Self::last_action(name, help, behaviour).next()
    }

    /// An action that the flow does not come back from.
    pub fn last_action(
        name: &'static str,
        help: &'static str,
        behaviour: impl Into<Behaviour>,
    ) -> Self {
        Self::new(name, Role::Action, help, behaviour.into())
    }

    /// A data node, which is also a function in expressions.
    pub fn data(
        name: &'static str,
        help: &'static str,
        ty: impl Into<PortType>,
        behaviour: impl Into<Behaviour>,
    ) -> Self {
        Self::new(name, Role::Data, help, behaviour.into()).output("value", ty, "The result.")
    }

    pub fn input(mut self, port: Port) -> Self {
        self.inputs.push(port);
        self
    }

    /// Gives a port another value for when it is left out.
    pub fn with_default(mut self, port: &str, literal: Value) -> Self {
        if let Some(port) = self.inputs.iter_mut().find(|known| known.name == port) {
            *port = port.clone().or(literal);
        }
        self
    }

    /// Adds the ports `a` to `z`, of which the first `required` are.
    pub fn any_number_of(
        mut self,
        ty: impl Into<PortType>,
        required: usize,
        help: &'static str,
    ) -> Self {
        const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
        let ty = ty.into();
        self.inputs.extend((0..LETTERS.len()).map(|at| {
            let port = Port::data(&LETTERS[at..=at], ty.clone(), help);
            if at < required { port } else { port.optional() }
        }));
        Self { is_variadic: true, ..self }
    }

    pub fn output(
        mut self,
        name: &'static str,
        ty: impl Into<PortType>,
        help: &'static str,
    ) -> Self {
        self.outputs.push(Output { name, ty: ty.into(), help });
        self
    }

    /// Adds a flow output, which runs before `next`.
    pub fn flow(self, name: &'static str, help: &'static str) -> Self {
        self.before_next(Flow { name, is_array: false, help })
    }

    pub fn flow_array(self, name: &'static str, help: &'static str) -> Self {
        self.before_next(Flow { name, is_array: true, help })
    }

    fn before_next(mut self, flow: Flow) -> Self {
        self.flows.insert(self.flows.len().saturating_sub(1), flow);
        self
    }

    fn next(mut self) -> Self {
        self.flows.push(Flow { name: "next", is_array: false, help: "The node that runs next." });
        self
    }

    pub fn example(self, example: Example) -> Self {
        Self { example: Some(example), ..self }
    }

    /// Makes the example of a data node an expression that calls it.
    pub fn gives(self, expression: &'static str, value: &str) -> Self {
        self.example(Example::expression(expression, value))
    }

    pub fn numeric(self) -> Self {
        Self { is_numeric: true, ..self }
    }

    pub fn random(self) -> Self {
        Self { is_random: true, ..self }
    }

    pub fn with_shortcut(self, shortcut: Shortcut) -> Self {
        Self { shortcut: Some(shortcut), ..self }
    }

    pub fn by(self, formula: Formula) -> Self {
        self.with_shortcut(Shortcut::Formula(formula))
    }

    pub fn blocking(self) -> Self {
        Self { may_be_blocked: true, ..self }
    }

    pub fn setting(self, property: Property) -> Self {
        Self { sets: Some(property), ..self }
    }

    pub fn doubting(self, doubt: Doubt) -> Self {
        Self { doubt: Some(doubt), ..self }
    }

    pub fn reading_places(self) -> Self {
        Self { reads_places: true, ..self }
    }

    pub fn appending(self) -> Self {
        Self { appends: true, ..self }
    }

    /// Makes a native action show in traces of every level, because it reaches outside the game.
    pub fn effect(self) -> Self {
        Self { trace_level: TraceLevel::Events, ..self }
    }

    pub fn intrinsic(&self) -> Option<Intrinsic> {
        match self.behaviour {
            Behaviour::Intrinsic(intrinsic) => Some(intrinsic),
            _ => None,
        }
    }

    /// The property of a transform that a port's value goes into.
    pub fn property_set_by(&self, port: &Port) -> Option<Property> {
        match self.intrinsic()? {
            Intrinsic::SetProperty(property) if property.name() == port.name => Some(property),
            _ => None,
        }
    }

    /// Whether the node may have `modes` in place of `next`.
    pub fn has_modes(&self) -> bool {
        matches!(self.behaviour, Behaviour::Listens(_))
    }

    /// Every key that a node of this type may have.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        let ports =
            self.inputs.iter().map(|port| port.name).chain(self.flows.iter().map(|flow| flow.name));
        ports.chain(self.has_modes().then_some("modes")).chain(Self::COMMON_KEYS)
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.keys().any(|known| known == key)
    }
}
