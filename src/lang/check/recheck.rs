//! Checks another version of one graph, without checking the rest of its game again.

use std::collections::BTreeSet;

use super::build::{GraphChecker, MOST_VERTICES};
use super::{Declared, Graph, functions, outputs};
use crate::base::{Diagnostics, GraphId, Sources};
use crate::content::format::GraphFile;
use crate::lang::registry::Registry;
use crate::world::Catalog;

impl Declared {
    /// The graph that `file` gives in place of the one at `id` among `graphs`, unless it has an error.
    ///
    /// What other graphs were checked against must still hold: the file declares the same things, and runs no node
    /// that it did not run before.
    pub fn recheck(
        &self,
        file: &GraphFile,
        (id, graphs): (GraphId, &[Graph]),
        (catalog, registry, sources): (&Catalog, &Registry, &Sources),
    ) -> Option<Graph> {
        let (scope, unlisted) = (self.scope(catalog, registry, sources), Default::default());
        let listed = file.component.as_ref().and_then(|name| self.components.get(name));
        let (interface, kinds) = listed.unwrap_or(&unlisted);
        let (checker, diagnostics) =
            (GraphChecker { file, interface, kinds, scope }, &mut Diagnostics::default());
        let (mut graph, _) = checker.graph(MOST_VERTICES, diagnostics);
        self.functions.check_calls(&mut graph, sources, diagnostics);
        outputs::check_none_is_hidden(&graph, diagnostics);
        if diagnostics.has_errors() {
            return None;
        }
        let followers = &graphs[graphs.partition_point(|graph| graph.follower.is_none())..];
        if !functions::reached(followers, graphs).contains(&id) {
            return Some(graph);
        }
        let followed = followers.iter().filter_map(|graph| Some(graph.follower?.property));
        Some(checker.following(&Vec::from_iter(BTreeSet::from_iter(followed))))
    }
}
