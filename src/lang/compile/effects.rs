//! Which variables a subgraph may change, so that the others can be read where they are and not copied.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use crate::base::{FieldId, GlobalId, LocalId, Type};
use crate::lang::check::{Graph, Operation};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Written {
    Local(LocalId),
    Global(GlobalId),
    /// Of any object.
    Field(FieldId),
}

#[derive(Default)]
pub struct Effects {
    written: FxHashSet<Written>,
    /// Whether it may set the whole of a structure that an object uses, and so each of its fields.
    writes_wholes: bool,
    /// Whether code from outside the subgraph may run in the midst of it.
    pub yields: bool,
}

impl Written {
    fn of(operation: &Operation) -> Option<Self> {
        match *operation {
            Operation::Local(id) => Some(Self::Local(id)),
            Operation::Global(id) => Some(Self::Global(id)),
            Operation::Own(id, _) | Operation::Field(id) => Some(Self::Field(id)),
            _ => None,
        }
    }

    /// The variable at a fixed address that a vertex is, if it is one.
    pub fn read_by(graph: &Graph, vertex: NodeIndex) -> Option<Self> {
        Self::of(graph.operation(vertex)).filter(|_| graph.inputs(vertex).is_empty())
    }
}

impl Effects {
    pub fn of(graph: &Graph, flow_nodes: &[NodeIndex]) -> Self {
        use Operation::*;
        let mut effects = Self::default();
        for &node in flow_nodes {
            let operation = graph.operation(node);
            effects.yields |= matches!(operation, Call(_) | Send(_) | Broadcast(_) | Create(..))
                || matches!(operation, Wait | WaitUntil | EndOfFrame)
                || operation.native().is_some_and(|node| node.fires_triggers);
            if operation.writes_variable() {
                let root = graph.variable_path(graph.inputs(node)[0]).0;
                effects.writes_wholes |= matches!(
                    (graph.operation(root), &graph.model[root].ty),
                    (Field(_), Type::Structure(_))
                );
                // The `x` of an `any` may be a part of the variable that holds it.
                let holder =
                    graph.inputs(root).into_iter().filter(|&it| graph.model[it].ty == Type::Any);
                let roots = holder.map(|holder| graph.variable_path(holder).0).chain([root]);
                effects.written.extend(roots.filter_map(|root| Written::of(graph.operation(root))));
            }
        }
        effects
    }

    pub fn may_change(&self, variable: Written) -> bool {
        self.written.contains(&variable)
            || (self.writes_wholes && matches!(variable, Written::Field(_)))
            || (self.yields && !matches!(variable, Written::Local(_)))
    }
}
