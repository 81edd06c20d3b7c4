//! The order of random draws among named values, which are read in order of name.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::compare::Sequence;
use crate::base::Type;
use crate::base::arithmetic::Operator;
use crate::lang::check::{Graph, Operation};

/// What working out a value can do to the generator, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Nothing,
    /// A run error, after which no later value draws.
    MayFail,
    Draws,
}

/// For each node that has named values, its draws and whatever may fail between them.
pub fn draws(graph: &Graph) -> Vec<Sequence> {
    let mut effects = vec![Effect::Nothing; graph.model.node_count()];
    for vertex in graph.data_vertices() {
        let of_inputs = graph.inputs(vertex).into_iter().map(|input| effects[input.index()]);
        effects[vertex.index()] = of_inputs.fold(own_effect(graph, vertex), Effect::max);
    }
    let has_named_values = |node: &NodeIndex| {
        use Operation::{Broadcast, Call, Create, Evaluate, Record, Return, Send};
        matches!(
            graph.operation(*node),
            Evaluate(_) | Record(..) | Call(_) | Return | Send(_) | Broadcast(_) | Create(..)
        )
    };
    let nodes = graph
        .model
        .node_indices()
        .filter(|&it| graph.model[it].node.is_some() || graph.is_flow_node(it));
    nodes.filter(has_named_values).map(|node| sequence(graph, node, &effects)).collect()
}

/// `effects` has, by vertex, the greatest of its own and its inputs'.
fn sequence(graph: &Graph, node: NodeIndex, effects: &[Effect]) -> Sequence {
    let inputs = |vertex| {
        graph.inputs(vertex).into_iter().filter(|input| effects[input.index()] > Effect::Nothing)
    };
    let span = |vertex: NodeIndex| graph.model[vertex].place.span;
    let (mut read, mut seen, mut may_skip) = (Vec::new(), FxHashSet::default(), false);
    let mut stack: Vec<_> = inputs(node).rev().map(|input| (input, false)).collect();
    while let Some((vertex, has_inputs)) = stack.pop() {
        if has_inputs {
            read.push((own_effect(graph, vertex), span(vertex)));
        } else if seen.insert(vertex) {
            may_skip |= matches!(
                graph.operation(vertex),
                Operation::And | Operation::Or | Operation::Choose
            );
            stack.push((vertex, true));
            stack.extend(inputs(vertex).rev().map(|input| (input, false)));
        }
    }
    read.retain(|(effect, _)| *effect > Effect::Nothing);
    let mut orders = vec![read];
    // Where a side may be skipped, which value gets to a shared part first is not known.
    if may_skip && orders[0].len() > 1 {
        orders.push(inputs(node).map(|input| (effects[input.index()], span(input))).collect());
    }
    // Between two draws, it is all one to the generator which value fails.
    for order in &mut orders {
        order.split_mut(|(effect, _)| *effect == Effect::Draws).for_each(<[_]>::sort_unstable);
    }
    (graph.model[node].place.clone(), orders.concat().into_iter().map(|(_, span)| span).collect())
}

fn own_effect(graph: &Graph, vertex: NodeIndex) -> Effect {
    use Operation::*;
    let is_typed = || graph.inputs(vertex).iter().all(|&input| graph.model[input].ty != Type::Any);
    match graph.operation(vertex) {
        operation if operation.is_random() => Effect::Draws,
        Constant(_) | This | Local(_) | Global(_) | Own(..) | Output(_) | LoopIndex | Same
        | Part(_) | Compare(_) | And | Or | Not | Choose => Effect::Nothing,
        Arithmetic(Operator::Add | Operator::Subtract | Operator::Multiply)
        | Negate
        | Axis(_)
        | List
            if is_typed() =>
        {
            Effect::Nothing
        }
        _ => Effect::MayFail,
    }
}
