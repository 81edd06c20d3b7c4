//! The changes to a node's flow wires.

use petgraph::graph::NodeIndex;

use super::{Edit, Finder, Subject};
use crate::base::words::quoted;
use crate::content::format::{Json, Spanned};
use crate::lang::check::{Exit, Graph, Operation, Vertex};
use crate::lang::registry::Gate;

impl Finder<'_> {
    pub(super) fn in_wires(&mut self, subject: Subject) {
        let Subject { node, entry, vertex } = subject;
        let keys =
            node.flows.iter().map(|flow| flow.name).chain(node.has_modes().then_some("modes"));
        for (key, json) in keys.filter_map(|key| Some((quoted(key), entry.get(key)?))) {
            match &json.value {
                Json::Array(wires) => wires.iter().for_each(|it| self.in_wire(subject, &key, it)),
                Json::Object(wires) => {
                    wires.iter().for_each(|(name, it)| self.in_wire(subject, &quoted(name), it))
                }
                _ => self.in_wire(subject, &key, json),
            }
        }
        // Negating a comparison or dropping a `!` does the same as a swap.
        let is_repeat = match self.graph.operation(vertex) {
            Operation::Branch => {
                let condition = self.graph.operation(self.graph.inputs(vertex)[0]);
                matches!(condition, Operation::Compare(_) | Operation::Not)
            }
            operation => matches!(operation, Operation::If(_)),
        };
        if let ([first, second], false) = (node.choices(), is_repeat) {
            self.swap(subject, [first.name, second.name]);
        }
    }

    fn in_wire(&mut self, subject: Subject, exit: &str, wire: &Spanned<Json>) {
        let Some(&target) = wire.as_text().and_then(|id| self.subjects.get(id)) else { return };
        // Dropping the wire into a node is how that node is left out, so either may allow it.
        if target.is_allowed() || self.is_idle_return(subject.vertex, target.vertex) {
            return;
        }
        let name = quoted(self.graph.id(target.vertex));
        let mut changes = vec![(format!("drop the wire from {exit} to {name}"), Json::Null)];
        if let [(Exit::Next, after)] = self.graph.exits(target.vertex)[..] {
            let after = self.graph.id(after);
            let change = format!("skip {name}, by wiring {exit} to {}", quoted(after));
            changes.push((change, Json::Text(after.into())));
        }
        // A barrier counts the wires into it, even those that are never followed.
        let is_barrier =
            matches!(self.graph.operation(target.vertex), Operation::Gate(Gate::Barrier, _));
        let source = if is_barrier { target } else { subject };
        for (change, new) in changes {
            self.add(subject, wire.span, change, Edit::Replace(wire.span, new)).needs =
                vec![source.vertex, target.vertex];
        }
    }

    /// Whether `to` is a `return` of empty values, where the graph would end anyway.
    fn is_idle_return(&self, from: NodeIndex, to: NodeIndex) -> bool {
        let graph = self.graph;
        let is_empty = |input: NodeIndex| {
            let Vertex { operation, ty, .. } = &graph.model[input];
            matches!(operation, Operation::Constant(value) if *value == ty.empty())
        };
        matches!(graph.operation(to), Operation::Return)
            && graph.inputs(to).into_iter().all(is_empty)
            && !self.has_rest[from.index()]
            && !exits_with_a_rest(graph, from).contains(&to)
    }
}

/// The nodes that a node leads to, and then does not end with.
fn exits_with_a_rest(graph: &Graph, node: NodeIndex) -> Vec<NodeIndex> {
    let (operation, mut exits) = (graph.operation(node), graph.exits(node));
    let has_next = exits.pop_if(|(exit, _)| *exit == Exit::Next).is_some();
    match operation {
        _ if has_next || operation.is_loop() => {}
        Operation::Sequence => _ = exits.pop(),
        _ => exits.clear(),
    }
    exits.into_iter().map(|(_, to)| to).collect()
}

/// By flow node: whether more of its graph may run once it and all that it leads to have ended.
pub fn nodes_with_a_rest(graph: &Graph) -> Vec<bool> {
    let mut has_rest = vec![false; graph.flow_nodes];
    for &node in &graph.flow_order {
        let followers = match has_rest[node.index()] {
            true => graph.exits(node).into_iter().map(|(_, to)| to).collect(),
            false => exits_with_a_rest(graph, node),
        };
        followers.into_iter().for_each(|to| has_rest[to.index()] = true);
    }
    has_rest
}
