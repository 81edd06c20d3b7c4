//! Which data nodes go into the Function.
//!
//! A data node is evaluated when it is read. One that is not selected can therefore give an input only if it would be
//! read once, before anything else happens. Any other goes along, and leaves a copy if nodes that stay read it too.

use super::Selection;
use super::graph::{Graph, Ids};
use crate::lang::registry::Intrinsic;

pub struct Data {
    /// The nodes of the Function, actions included.
    pub inside: Ids,
    /// The nodes that the graph keeps. A data node may be in both.
    pub outside: Ids,
}

/// Of some data nodes, the one that the others feed.
pub fn result(graph: &Graph, chosen: &Ids) -> Result<usize, String> {
    let sources = chosen.iter().flat_map(|&node| graph.data_of(node).map(|(from, _)| from));
    match Vec::from_iter(chosen - &graph.with_data(sources, &Ids::new()))[..] {
        [] => Err("Select the nodes that the Function should hold.".into()),
        [only] => Ok(only),
        [one, other, ..] => {
            let [one, other] = [one, other].map(|node| graph.name(node));
            Err(format!(
                "{one} and {other} give separate results. Select one of them, or the actions that read them too."
            ))
        }
    }
}

impl Data {
    pub fn of(selection: &Selection) -> Result<Self, String> {
        let Selection { graph, root, flow, chosen, .. } = selection;
        let heads = flow.as_ref().map_or(Ids::from([*root]), |flow| flow.actions.clone());
        let (none, mut passed) = (Ids::new(), Ids::new());
        let at_start = graph.with_data([*root], &none);
        // Arguments are evaluated in order of name, which could change the order of draws.
        if !at_start.iter().any(|&node| graph.may_draw(node)) {
            let mut late = Vec::new();
            for node in graph.with_data(heads.clone(), &none) {
                let is_early = node == *root || (graph.is_data(node) && chosen.contains(&node));
                let reads = graph.data_of(node).filter(|(_, read)| read.is_lazy || !is_early);
                late.extend(reads.map(|(from, _)| from));
                // It may hold a name that is looked up at load, which an input cannot.
                let is_value = graph.intrinsic(node) == Some(Intrinsic::Value);
                late.extend((is_value && !is_early).then_some(node));
            }
            passed = &(&at_start - chosen) - &graph.with_data(late, &none);
        }
        let inside = graph.with_data(heads.clone(), &passed);
        let staying = graph.nodes().filter(|node| !inside.contains(node));
        let outside = graph.with_data(staying, &heads);
        // One action sees one value of a data node, but could now get it from both copies.
        let mut copied = inside.intersection(&outside).filter(|_| flow.is_none());
        if let Some(&node) = copied.find(|&&node| graph.may_draw(node)) {
            return Err(format!(
                "{} is also read outside the selection, and might draw twice.",
                graph.name(node)
            ));
        }
        Ok(Self { inside, outside })
    }
}
