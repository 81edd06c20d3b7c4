//! Moving some of a graph's nodes into a new Function, so that the game behaves exactly as before.
//!
//! `flow` finds where the flow enters and leaves the selection, `data` which data nodes go with it, and `signature`
//! what becomes an input or an output. Each refuses what a call could not do in the same way.
//!
//! It never knows how a graph is shown.

mod data;
mod flow;
mod graph;
mod rewrite;
mod signature;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::base::words::quoted;
use crate::tools::diagram::Analysis;
use crate::tools::edit::{Edit, Workspace};
use data::Data;
use flow::Flow;
use graph::{Graph, Ids};
use signature::Signature;

pub struct Collapse {
    pub edits: Vec<Edit>,
    /// The id of the node that calls the Function, and that of the node whose place it takes.
    pub call: String,
    pub replaced: String,
}

/// Some nodes of a graph that are found fit to be a Function.
pub struct Selection<'a> {
    graph: Graph<'a>,
    /// The action that runs first or, if there is no action, the data node that gives the result.
    root: usize,
    flow: Option<Flow>,
    chosen: Ids,
    comments: Vec<String>,
}

impl<'a> Selection<'a> {
    /// `ids` are those of nodes and comments. Fails with the reason.
    pub fn new(
        workspace: &'a Workspace,
        analysis: &'a Analysis,
        path: &'a str,
        ids: &[String],
    ) -> Result<Self, String> {
        if analysis.game.is_none() {
            return Err(
                "The game has errors. Mend them first, so that the result can be checked.".into()
            );
        }
        let graph = Graph::read(workspace, analysis, path)?;
        let chosen = Ids::from_iter(ids.iter().filter_map(|id| graph.find(id)));
        let comments = ids.iter().filter(|id| graph.json["comments"].get(id).is_some());
        let comments = comments.cloned().collect();
        let flow = Flow::of(&graph, &chosen)?;
        let root =
            flow.as_ref().map_or_else(|| data::result(&graph, &chosen), |it| Ok(it.entry))?;
        let selection = Self { graph, root, flow, chosen, comments };
        Signature::of(&selection, &Data::of(&selection)?)?;
        Ok(selection)
    }

    /// The edits that make the Function, once they are found to leave the game with no error.
    pub fn collapse(&self, name: &str) -> Result<Collapse, String> {
        let data = Data::of(self)?;
        let collapse = rewrite::rewrite(self, &data, &Signature::of(self, &data)?, name);
        let mut trial = Workspace::open(Arc::new(self.graph.workspace.draft()))?;
        trial.apply(collapse.edits.clone())?;
        match Analysis::of(&trial.draft()).problems().iter().find(|it| it.is_error()) {
            Some(error) => {
                let place = quoted(error.node.as_deref().unwrap_or(&error.path));
                Err(format!("That would give {place} an error: {}.", error.message))
            }
            None => Ok(collapse),
        }
    }
}
