//! A game's Functions as their callers see them: which are pure, and so can be called in an expression.

use std::collections::VecDeque;

use indexmap::IndexSet;
use petgraph::graph::NodeIndex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::model::{Graph, Operation};
use crate::base::words::quoted;
use crate::base::{Diagnostics, GraphId, Id, Names, Place, Sources, Text, Type};
use crate::lang::registry::Behaviour;

#[derive(Default)]
pub struct Functions {
    /// In the order of their graphs, which follow one another.
    signatures: Names<usize, Signature>,
    /// By their names with no spaces.
    by_call_name: FxHashMap<Text, Vec<usize>>,
}

pub struct Signature {
    pub graph: GraphId,
    pub inputs: Vec<(Text, Type)>,
    pub outputs: Vec<(Text, Type)>,
    /// These two are known once all graphs have been checked.
    impurity: Option<Impurity>,
    is_random: bool,
}

enum Impurity {
    NoOutputs,
    /// A node, and what it does.
    Node(Place, String),
    /// A call of a Function that is not pure.
    Call(Place, GraphId),
}

/// How an expression writes the name of a Function.
pub fn call_name(function: &str) -> String {
    function.replace(' ', "")
}

impl Functions {
    pub(super) fn add(
        &mut self,
        name: &str,
        graph: GraphId,
        [inputs, outputs]: [Vec<(Text, Type)>; 2],
    ) {
        let position = self
            .signatures
            .add(name, Signature { graph, inputs, outputs, impurity: None, is_random: false });
        self.by_call_name.entry(call_name(name).into()).or_default().push(position);
    }

    pub fn get(&self, name: &str) -> Option<&Signature> {
        self.signatures.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.signatures.names()
    }

    /// The names of those that an expression may mean by `name`.
    pub fn called(&self, name: &str) -> impl ExactSizeIterator<Item = &str> {
        self.by_call_name
            .get(name)
            .map_or(&[][..], Vec::as_slice)
            .iter()
            .map(|&at| &**self.signatures.name(at))
    }

    pub fn is_pure(&self, name: &str) -> bool {
        self.get(name).is_some_and(|signature| signature.impurity.is_none())
    }

    fn position(&self, graph: GraphId) -> usize {
        graph.index() - self.signatures[0].graph.index()
    }

    /// Works out which are pure, and which draw random numbers.
    pub(super) fn judge(&mut self, graphs: &[Graph]) {
        let draws = |operation: &Operation| {
            operation.is_random() || matches!(operation, Operation::InARandom(_))
        };
        let draws =
            with_callers(graphs, |graph| graph.model.node_weights().any(|it| draws(&it.operation)));
        let (mut callers, mut impure) = (vec![Vec::new(); self.signatures.len()], VecDeque::new());
        for position in 0..self.signatures.len() {
            let id = self.signatures[position].graph;
            let graph = &graphs[id.index()];
            for vertex in graph.model.node_weights() {
                let callee = vertex.operation.callee().map(|callee| self.position(callee));
                callee
                    .into_iter()
                    .for_each(|callee| callers[callee].push((position, &vertex.place)));
            }
            let by_node = |&node: &NodeIndex| {
                Some(Impurity::Node(graph.place(node), side_effect(graph, node)?))
            };
            let impurity = graph.flow_order.iter().find_map(by_node);
            let signature = &mut self.signatures[position];
            signature.impurity =
                impurity.or(signature.outputs.is_empty().then_some(Impurity::NoOutputs));
            signature.is_random = draws[id.index()];
            impure.extend(signature.impurity.is_some().then_some(position));
        }
        // Breadth first, so that each is blamed on its shortest chain of calls.
        while let Some(callee) = impure.pop_front() {
            for &(caller, place) in &callers[callee] {
                if self.signatures[caller].impurity.is_none() {
                    self.signatures[caller].impurity =
                        Some(Impurity::Call(place.clone(), self.signatures[callee].graph));
                    impure.push_back(caller);
                }
            }
        }
    }

    /// Reports each call in an expression of a Function that is not pure, and marks those that draw.
    pub(super) fn check_calls(
        &self,
        graph: &mut Graph,
        sources: &Sources,
        diagnostics: &mut Diagnostics,
    ) {
        for vertex in graph.model.node_weights_mut() {
            let Operation::Evaluate(call) = &mut vertex.operation else { continue };
            let position = self.position(call.function);
            call.is_random = self.signatures[position].is_random;
            if self.signatures[position].impurity.is_some() {
                let notes = diagnostics.is_explaining().then(|| self.why_impure(position, sources));
                let name = quoted(self.signatures.name(position));
                diagnostics
                    .error(vertex.place.clone(), format!("the function {name} is not pure, so only a flow can run it"))
                    .help("run it with a `call` node; or let it change only its own locals and inputs, and never wait")
                    .notes = notes.unwrap_or_default();
            }
        }
        for [step, read] in std::mem::take(&mut graph.repeated_keys) {
            if !graph.is_same_read(step, read) {
                graph.model[read].operation = Operation::Entry { is_lenient: false };
            }
        }
    }

    fn why_impure(&self, mut position: usize, sources: &Sources) -> Vec<String> {
        let mut notes = Vec::new();
        while let Some(impurity) = &self.signatures[position].impurity {
            let name = quoted(self.signatures.name(position));
            let at = |place: &Place| {
                format!(
                    "{} of {name}, at {},",
                    quoted(place.node.as_deref().unwrap_or_default()),
                    sources.locate(place.span)
                )
            };
            notes.push(match impurity {
                Impurity::NoOutputs => format!("{name} has no outputs"),
                Impurity::Node(place, what) => format!("{} {what}", at(place)),
                Impurity::Call(place, callee) => {
                    position = self.position(*callee);
                    format!("{} calls {}", at(place), quoted(self.signatures.name(position)))
                }
            });
            if !matches!(impurity, Impurity::Call(..)) {
                break;
            }
        }
        notes
    }
}

/// What a flow node does that a pure Function may not.
fn side_effect(graph: &Graph, node: NodeIndex) -> Option<String> {
    use Operation::*;
    let sets_variable = || {
        let root = graph.variable_path(*graph.inputs(node).first()?).0;
        (!matches!(graph.operation(root), Local(_) | Invalid))
            .then(|| "changes a variable that is not a local".into())
    };
    match graph.operation(node) {
        Assign(_) => sets_variable(),
        Native(native) if let Behaviour::Edit(..) = native.behaviour => sets_variable(),
        // A host's function with exits only answers.
        Native(native)
            if matches!(native.behaviour, Behaviour::Custom(_)) && !native.choices().is_empty() =>
        {
            None
        }
        Wait | WaitUntil | EndOfFrame => Some("waits".into()),
        Invalid | FlowIn | Store | If(_) | Branch | Switch(_) | Sequence | Repeat | While
        | ForEach | Break => None,
        Call(_) | Return | InARandom(_) | ForEachTurn(_) | RotatedBy => None,
        _ => Some(format!(
            "is a `{}` node, which acts on the game",
            graph.model[node].node.as_ref()?.name
        )),
    }
}

/// By graph: whether it passes a test, or calls a function that does, however indirectly.
pub fn with_callers(graphs: &[Graph], test: impl Fn(&Graph) -> bool) -> Vec<bool> {
    let (mut callers, mut found) = (vec![Vec::new(); graphs.len()], Vec::new());
    for (index, graph) in graphs.iter().enumerate() {
        graph.callees().for_each(|function| callers[function.index()].push(index));
        found.extend(test(graph).then_some(index));
    }
    let mut passes = vec![false; graphs.len()];
    while let Some(index) = found.pop() {
        passes[index] = true;
        found.append(&mut callers[index]);
    }
    passes
}

/// The functions among `graphs` that `callers` lead to, once each.
pub(super) fn reached(callers: &[Graph], graphs: &[Graph]) -> Vec<GraphId> {
    let mut found =
        IndexSet::<GraphId, FxBuildHasher>::from_iter(callers.iter().flat_map(Graph::callees));
    let mut next = 0;
    while let Some(&function) = found.get_index(next) {
        found.extend(graphs[function.index()].callees());
        next += 1;
    }
    found.into_iter().collect()
}
