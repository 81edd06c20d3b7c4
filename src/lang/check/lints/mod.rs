//! Warnings: what a game may do, but its author probably did not mean.

mod cases;
mod glyphs;
mod literals;
mod mentions;
mod names;
mod numbers;
mod properties;
mod randoms;
mod signals;
mod unused;
mod variables;

use petgraph::graph::NodeIndex;

use super::declare::Interface;
use super::shape::Shape;
use super::{Graph, GraphChecker, Operation, Scope};
use crate::base::{Diagnostic, Diagnostics, KindId, Lint, Place};
use crate::content::format::{Folder, GameFile, GraphFile, Json, NodeEntry, Spanned};
use mentions::Mentions;

/// One graph, as written and as checked.
pub struct Unit<'a> {
    pub file: &'a GraphFile,
    /// In order of id, which is how `shape` numbers them.
    pub nodes: Vec<&'a (Spanned<String>, NodeEntry)>,
    pub shape: Shape,
    pub graph: &'a Graph,
    pub interface: &'a Interface,
    /// The kinds that list it.
    pub kinds: &'a [KindId],
}

pub struct CheckedGame<'a> {
    pub game: &'a GameFile,
    /// By the id of the graph.
    pub units: &'a [Unit<'a>],
    /// The graphs of the properties that follow an expression.
    pub followers: &'a [Graph],
    pub scope: Scope<'a>,
}

pub fn check(checked: &CheckedGame, folder: &dyn Folder, diagnostics: &mut Diagnostics) {
    let mut mentions = Mentions::new(checked, folder);
    // Warnings about what has errors are mostly echoes of those errors.
    for unit in checked.units {
        if !diagnostics.has_errors_in(unit.file.nodes.span.file) {
            unused::nodes(unit, diagnostics);
            randoms::check(unit, diagnostics);
            cases::check(unit, checked.scope.catalog, diagnostics);
            literals::in_graph(unit, checked.scope, &mut mentions, diagnostics);
        }
    }
    if diagnostics.has_errors() {
        return;
    }
    literals::in_game(checked, &mut mentions, diagnostics);
    checked.units.iter().for_each(|unit| unused::modes(unit, &mentions, diagnostics));
    unused::graphs(checked, &mentions, diagnostics);
    variables::unused(checked, &mentions, diagnostics);
    variables::conflicting_starts(checked, diagnostics);
    glyphs::check(checked, diagnostics);
    names::check(checked, diagnostics);
    names::in_frames(checked, diagnostics);
    names::hidden_functions(checked, diagnostics);
    numbers::check(checked, diagnostics);
    properties::check(checked, &mentions, diagnostics);
    signals::check(checked, &mentions, diagnostics);
}

impl CheckedGame<'_> {
    /// Every graph, with its unit unless a property follows it.
    fn graphs(&self) -> impl Iterator<Item = (&Graph, Option<&Unit<'_>>)> {
        let units = self.units.iter().map(|unit| (unit.graph, Some(unit)));
        units.chain(self.followers.iter().map(|graph| (graph, None)))
    }

    fn allows(&self, lint: Lint, unit: Option<&Unit>, vertex: NodeIndex) -> bool {
        unit.map_or(self.game.allow.contains(&lint), |unit| {
            unit.allows(lint, unit.graph.id(vertex))
        })
    }
}

impl<'a> Unit<'a> {
    fn node(&self, id: &str) -> Option<&'a NodeEntry> {
        let position = self.nodes.binary_search_by(|(known, _)| known.as_str().cmp(id)).ok()?;
        Some(&self.nodes[position].1)
    }

    /// Whether the graph, or its node called `id`, says that a warning is meant.
    fn allows(&self, lint: Lint, id: &str) -> bool {
        let written = self.node(id).and_then(|node| node.0.get("allow"));
        let names = match written.map(|json| &json.value) {
            Some(Json::Array(names)) => &names[..],
            _ => &[],
        };
        self.file.allow.contains(&lint)
            || names.iter().any(|name| name.as_text() == Some(lint.name()))
    }

    /// Warns about a node, unless that is allowed.
    fn warn<'d>(
        &self,
        lint: Lint,
        place: Place,
        message: String,
        diagnostics: &'d mut Diagnostics,
    ) -> &'d mut Diagnostic {
        let is_allowed = self.allows(lint, place.node.as_deref().unwrap_or_default());
        diagnostics.push_unless(is_allowed, Diagnostic::warning(lint, place, message))
    }

    /// Records the names in the graph, if loading has left out some of its nodes.
    pub(super) fn index_unreached(&self, scope: Scope, quiet: &mut Diagnostics) {
        let Self { file, interface, kinds, .. } = *self;
        if self.shape.is_reached.contains(&false) {
            GraphChecker { file, interface, kinds, scope }.index_unreached(quiet);
        }
    }

    /// The flow nodes that a trigger reaches.
    fn flow(&self) -> impl Iterator<Item = (NodeIndex, &'a Operation)> + use<'a> {
        let graph = self.graph;
        graph.flow_order.iter().map(move |&node| (node, graph.operation(node)))
    }

    /// Where one of a node's ports is written.
    fn port(&self, node: NodeIndex, port: &str) -> Place {
        let place = &self.graph.model[node].place;
        let written = self.node(self.graph.id(node)).and_then(|entry| entry.0.get(port));
        place.at(written.map_or(place.span, |json| json.span))
    }
}
