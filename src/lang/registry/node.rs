//! One type of node: its name, ports, help, example and behaviour together.

use std::sync::Arc;

use super::{Call, Example, NameOf, Native, Parameters, Port, PortType, Signal, Sort};
use crate::base::{ObjectId, Outcome, Type, Value};
use crate::content::format::TraceLevel;
use crate::world::{Property, World};

#[derive(Debug)]
pub struct Node {
    pub name: &'static str,
    /// The group that it is listed in, which the registry sets.
    pub family: &'static str,
    pub role: Role,
    pub help: &'static str,
    /// What its card may be called, with `{port}` for what an input holds. The first that can be filled in and is
    /// short is used. `{port!}` is not filled in by a default. With no titles, one is made from its name and inputs.
    pub titles: &'static [&'static str],
    /// Other words that a search finds it by, separated by commas, with the most apt first.
    pub aliases: &'static str,
    pub example: Option<fn() -> Example>,
    /// In the order they are read.
    pub inputs: Vec<Port>,
    pub outputs: Vec<Output>,
    pub flows: Vec<Flow>,
    pub behaviour: Behaviour,
    /// Whether an expression may give it more inputs than it has ports.
    pub is_variadic: bool,
    /// Whether its result is a number that `"numbers": "int16"` cuts, and that must be finite.
    pub is_numeric: bool,
    /// Whether it draws random numbers.
    pub is_random: bool,
    /// Whether it is `append`, whose list and result a trace leaves out when it works in place.
    pub appends: bool,
    /// Whether it is an update that adds or removes items of a list, and looks at none.
    pub splices: bool,
    /// Whether triggers may fire before its `next`.
    pub fires_triggers: bool,
    /// For a native node that allocates nothing and is as quick as an operator: its counted work, in sixteenths of a unit.
    pub weight: Option<u64>,
    /// Whether its result may depend on where any object is, or on its size.
    pub reads_places: bool,
    /// Whether it reads or changes the saves.
    pub uses_saves: bool,
    /// The property of its `target` that a native action sets.
    pub sets: Option<Property>,
    pub doubt: Option<Doubt>,
    /// The lowest level of trace that shows a native action.
    pub trace_level: TraceLevel,
    /// The words for its inputs in a trace, in place of the usual list.
    pub wording: Option<Wording>,
    pub needs: Needs,
    pub primitive: Option<Primitive>,
    /// For a native node that is not an update, but can work as one if its first input has its result's type.
    pub in_place: Option<Native>,
}

/// Given the inputs that are literal numbers, a warning and its help if they make a node pointless.
pub type Doubt = fn(&[Option<f64>]) -> Option<[&'static str; 2]>;

/// It is given the object that the flow runs on. The line shows from the level `nodes`, unless it gains a change.
pub type Wording = fn(&World, Option<ObjectId>, &[Value]) -> String;

/// What a game must have, or a flow must be, for a node to run in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    Grid,
    /// A flow that runs on an object, which an element's does not.
    Object,
    /// An element's visit to a cell.
    Visit,
}

/// A native node that only reaches into a cell, a table, a list or a vector. Where its directions, groups or
/// columns are literals, it is an address known at load, and compiles to one op that counts the same work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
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
    ReadTable,
    WriteTable,
    Length,
    Vector,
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
    pub wires: Wires,
    pub help: &'static str,
}

/// What a flow output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wires {
    One,
    Array,
    /// An object, with a wire for each key.
    Named,
}

/// The function of a node that a host program has added, which may keep things of its own.
#[derive(Clone)]
pub struct Custom(pub Arc<Closure>);

pub type Closure = dyn Fn(Call) -> Outcome + Send + Sync;

impl std::fmt::Debug for Custom {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Custom")
    }
}

#[derive(Clone, Debug)]
pub enum Behaviour {
    Native(Native),
    Custom(Custom),
    /// An action whose first port names a variable of this type.
    Edit(Type, Native),
    /// A data node whose result is its first input, changed. That is copied only if something else needs it.
    Update(Native),
    /// A trigger, and what its parameters make it listen for.
    Listens(fn(&Parameters) -> Outcome<Signal>),
    Intrinsic(Intrinsic),
}

/// A node that the compiler lowers itself, because it steers flows, or is what an expression writes as a variable
/// or an operator.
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
    CreateObject,
    Wait,
    WaitUntil,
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
    Lookup,
    Evaluate,
    MakeStructure,
    SplitStructure,
    Switch,
    Gate(Gate),
    ResetGate,
}

/// A node that chooses its exit by what it remembers, for each object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Counter,
    FlipFlop,
    Barrier,
}

impl Gate {
    /// A barrier has a bit for each wire into it, in a number.
    pub const MOST_WIRES: usize = 52;

    /// The exit to take, given a counter's limit, or the bit of a barrier's wire and those of all its wires.
    pub fn pass(self, state: &mut f64, [first, second]: [f64; 2]) -> u32 {
        let (is_first_exit, next) = match self {
            Gate::Counter if *state + 1.0 <= first => (true, *state + 1.0),
            Gate::Counter => (false, *state),
            Gate::FlipFlop => (*state == 0.0, f64::from(*state == 0.0)),
            Gate::Barrier => match (*state as u64 | first as u64) & second as u64 {
                arrived if arrived == second as u64 => (true, 0.0),
                arrived => (false, arrived as f64),
            },
        };
        *state = next;
        u32::from(!is_first_exit)
    }
}

impl Node {
    pub const COMMON_KEYS: [&str; 3] = ["type", "note", "allow"];
    const OVERLAPS: [&str; 3] = ["parallel", "skip", "restart"];
    pub const MODES_HELP: &str = "In place of `next`: the node that runs in each mode, by the mode's \
                                  name. In a `null` mode the trigger does not fire.";

    /// A node with no ports yet. Add them, and then call [`Self::with_usual_ports`].
    #[inline(never)]
    pub fn new(name: &'static str, role: Role, help: &'static str, behaviour: Behaviour) -> Self {
        let (inputs, outputs, flows) = Default::default();
        Self {
            name,
            family: "",
            role,
            help,
            titles: &[],
            aliases: "",
            example: None,
            inputs,
            outputs,
            flows,
            behaviour,
            is_variadic: false,
            is_numeric: false,
            is_random: false,
            appends: false,
            splices: false,
            fires_triggers: false,
            weight: None,
            reads_places: false,
            uses_saves: false,
            sets: None,
            doubt: None,
            trace_level: TraceLevel::Changes,
            wording: None,
            needs: Needs::Nothing,
            primitive: None,
            in_place: None,
        }
    }

    /// Adds `next` to a flow node, and the parameters that every trigger has. A trigger takes only literals.
    #[inline(never)]
    pub fn with_usual_ports(mut self) -> Self {
        if self.has_modes() {
            let overlap = "What to do if it fires while an earlier flow of this trigger is still waiting on this \
                           object: start another flow, skip this one, or drop the earlier flows and restart.";
            let order = "Among a graph's triggers that fire together, the one with the lowest order goes first.";
            self.inputs.extend([
                Port::data("mode", NameOf::Mode, "The one of `modes` that each object starts in.")
                    .optional(),
                Port::data("during", NameOf::States, "The game states in which it fires.")
                    .optional(),
                Port::choice("overlap", &Self::OVERLAPS, overlap),
                Port::data("order", Type::Number, order).or(0.0),
            ]);
            self.inputs.iter_mut().for_each(|port| port.sort = Sort::Parameter);
        }
        if self.role == Role::Data { self } else { self.exit("next", "The node that runs next.") }
    }

    #[inline(never)]
    pub fn input(mut self, port: Port) -> Self {
        self.inputs.push(port);
        self
    }

    /// Gives a port another value for when it is left out.
    pub fn with_default(mut self, port: &str, literal: &str) -> Self {
        if let Some(port) = self.inputs.iter_mut().find(|known| known.name == port) {
            *port = port.clone().or(literal);
        }
        self
    }

    /// Turns its last port into the ports `a` to `z`, of which the first `required` are.
    pub fn any_number_of(mut self, ty: impl Into<PortType>, required: usize) -> Self {
        const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
        let (ty, help) = (ty.into(), self.inputs.pop().map_or("", |port| port.help));
        self.inputs.extend((0..LETTERS.len()).map(|at| {
            let port = Port::data(&LETTERS[at..=at], ty.clone(), help);
            if at < required { port } else { port.optional() }
        }));
        Self { is_variadic: true, ..self }
    }

    #[inline(never)]
    pub fn output(
        mut self,
        name: &'static str,
        ty: impl Into<PortType>,
        help: &'static str,
    ) -> Self {
        self.outputs.push(Output { name, ty: ty.into(), help });
        self
    }

    /// Adds a flow output. A native node chooses one of these, which runs before `next`.
    #[inline(never)]
    pub fn exit(mut self, name: &'static str, help: &'static str) -> Self {
        self.flows.push(Flow { name, wires: Wires::One, help });
        self
    }

    /// Makes its first flow output hold several wires.
    pub fn with_wires(mut self, wires: Wires) -> Self {
        self.flows[0].wires = wires;
        self
    }

    /// Takes `next` from an action that the flow does not come back from.
    pub fn ending(mut self) -> Self {
        self.flows.pop();
        self
    }

    /// Only the command shows examples, and other programs are smaller without them.
    #[inline]
    pub fn example(self, example: fn() -> Example) -> Self {
        Self { example: cfg!(feature = "cli").then_some(example), ..self }
    }

    pub fn numeric(self) -> Self {
        Self { is_numeric: true, ..self }
    }

    pub fn random(self) -> Self {
        Self { is_random: true, ..self }
    }

    pub fn primitive(self, primitive: Primitive) -> Self {
        Self { primitive: Some(primitive), ..self }
    }

    pub fn or_in_place(self, update: Native) -> Self {
        Self { in_place: Some(update), ..self }
    }

    pub fn firing_triggers(self) -> Self {
        Self { fires_triggers: true, needs: Needs::Object, ..self }
    }

    pub fn needing(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    pub fn weighing(self, weight: u64) -> Self {
        Self { weight: Some(weight), ..self }
    }

    pub fn worded(self, wording: Wording) -> Self {
        Self { wording: Some(wording), ..self }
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
        Self { appends: true, ..self.splicing() }
    }

    pub fn splicing(self) -> Self {
        Self { splices: true, ..self }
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

    /// The flow outputs of which exactly one is followed before `next`, if it has such a choice.
    pub fn choices(&self) -> &[Flow] {
        match self.intrinsic() {
            None | Some(Intrinsic::If | Intrinsic::Branch | Intrinsic::Gate(_)) => {
                self.flows.split_last().map_or(&[], |(_, rest)| rest)
            }
            Some(_) => &[],
        }
    }

    /// Whether it is native, and gives a list of results in place of one value.
    pub fn has_several_results(&self) -> bool {
        let is_native = matches!(self.behaviour, Behaviour::Native(_) | Behaviour::Custom(_));
        is_native && (self.outputs.len() > 1 || !self.choices().is_empty())
    }

    /// Whether an expression can call it by its type. Functions and structures have a syntax of their own.
    pub fn is_callable(&self) -> bool {
        let names_own =
            |port: &Port| matches!(port.ty, PortType::Name(NameOf::Function | NameOf::Structure));
        self.role == Role::Data && !self.inputs.iter().any(names_own)
    }

    pub fn needs_grid(&self) -> bool {
        matches!(self.needs, Needs::Grid | Needs::Visit)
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
