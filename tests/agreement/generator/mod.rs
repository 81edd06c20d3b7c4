//! Makes a well-typed random game from a seed.
//!
//! Whatever could run away, such as a call or an event, first takes from `$fuel`, which is filled in each step.

mod actions;
mod declarations;
mod expressions;
mod flows;
mod graphs;
mod inputs;
mod keyed;
mod places;
mod pure;
mod sharing;
mod signatures;

use serde_json::{Map, Value as Json};

use super::case::Case;
use super::dice::Dice;
use declarations::{Declarations, Function, any_type};

/// A type, as files write it.
type Type = &'static str;

/// Something that an expression can name, and its type.
type Named = (String, Type);

const KEYS: [&str; 2] = ["A", "B"];
const TIMERS: [&str; 2] = ["tick", "tock"];
const STATES: [&str; 3] = ["Calm", "Storm", "Over"];
const MODES: [&str; 3] = ["Open", "Shut", "Stuck"];

pub fn generate(seed: u64) -> Case {
    let mut dice = Dice::new(seed);
    let declared = Declarations::new(&mut dice);
    let mut graphs = vec![graphs::fuel()];
    for component in &declared.components {
        graphs.push(Builder::new(&mut dice, &declared).component(component));
    }
    for function in &declared.functions {
        graphs.push(Builder::new(&mut dice, &declared).function(function));
    }
    for at in 0..declared.pure.len() {
        graphs.push(Builder::new(&mut dice, &declared).pure_function(at));
    }
    let game = declared.game(&mut dice);
    let keys =
        (0..12).map(|_| KEYS.iter().filter(|_| dice.percent(40)).map(|&key| key.into()).collect());
    Case { game, graphs, seed, keys: keys.collect() }
}

/// Builds one graph.
struct Builder<'a> {
    dice: &'a mut Dice,
    declared: &'a Declarations,
    nodes: Map<String, Json>,
    ids: usize,
    /// The locals, the inputs, and the variables of `self`.
    variables: Vec<Named>,
    /// What a `return` can give; `None` in a component.
    outputs: Option<&'a [Named]>,
    /// Each trigger's id, and whether it has modes.
    triggers: Vec<(String, bool)>,
    /// Finished flows that more wires may enter, and whether they must come from inside a loop.
    tails: Vec<(String, bool)>,
    /// How many wires so far may lead to a `break` or a `return`.
    exits: usize,
    /// The chance, in percent, of leaving out the care that keeps a node from failing.
    risk: usize,
    /// Whether it runs no other flow and never waits, so that it may be inlined.
    is_leaf: bool,
    is_pure: bool,
    /// The pure Functions that it may call.
    callees: &'a [Function],
    /// The ids of its finished gates.
    gates: Vec<String>,
}

/// What a node can read where it stands.
#[derive(Clone, Default)]
struct Scope {
    is_in_loop: bool,
    /// Outputs of flow nodes that can have run.
    outputs: Vec<Named>,
    data_nodes: Vec<Named>,
    /// Outputs of data nodes that have several.
    ports: Vec<Named>,
}

impl<'a> Builder<'a> {
    fn new(dice: &'a mut Dice, declared: &'a Declarations) -> Self {
        Self {
            risk: dice.pick(&[0, 3, 10, 25]),
            dice,
            declared,
            nodes: Map::new(),
            ids: 0,
            variables: Vec::new(),
            outputs: None,
            triggers: Vec::new(),
            tails: Vec::new(),
            exits: 0,
            is_leaf: false,
            is_pure: false,
            callees: &declared.pure,
            gates: Vec::new(),
        }
    }

    /// Its first letter is random, so that the order of ids is not that of the nodes.
    fn new_id(&mut self) -> String {
        self.ids += 1;
        format!("{}{}", self.dice.pick(&['m', 'n', 'p', 'q']), self.ids)
    }

    fn add(&mut self, node: Json) -> String {
        let id = self.new_id();
        self.put(&id, node);
        id
    }

    /// A port that holds `null` is left out.
    fn put(&mut self, id: &str, mut node: Json) {
        node.as_object_mut().unwrap().retain(|_, port| !port.is_null());
        self.nodes.insert(id.into(), node);
    }

    fn any_type(&mut self) -> Type {
        if self.dice.percent(30) { self.declared.favourite_type } else { any_type(self.dice) }
    }

    fn dares(&mut self) -> bool {
        self.dice.percent(self.risk)
    }
}
