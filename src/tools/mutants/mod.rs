//! Mutants: small wrong changes to a game, which its tests should catch.
//!
//! Each is an edit of one node's JSON, which the checker then reads as it would a person's.
//!
//! It never writes a file, and never knows how a mutant is tested.

mod edit;
mod expressions;
mod ports;
mod wires;

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use crate::base::{Diagnostics, FileId, GraphId, Id, Lint, Sources, Span, Text};
use crate::content::format::{GraphFile, Json, Named, NodeEntry, Spanned, json, library};
use crate::game::Game;
use crate::lang::check::Graph;
use crate::lang::program::Site;
use crate::lang::registry::{Node, Role};
use edit::Edit;

type Entry = Named<Spanned<Json>>;

pub struct Mutant {
    /// The node that is changed.
    pub site: Site,
    pub node: Text,
    /// Where the change is.
    pub span: Span,
    /// What is changed, in words.
    pub change: String,
    /// The change can make a difference only to a play in which all these nodes run.
    needs: Vec<NodeIndex>,
    edit: Edit,
}

impl Mutant {
    /// Whether it may make a difference to a play, given which nodes run there without it.
    pub fn is_reached(&self, has_run: impl Fn(Site) -> bool) -> bool {
        self.needs.iter().all(|&vertex| has_run(Site { vertex, ..self.site }))
    }

    /// The changed graph, unless that does not load.
    pub fn graph(&self, game: &Game) -> Option<Graph> {
        let mut file = read(self.span.file, &game.program(false).sources)?;
        let (_, NodeEntry(entry)) =
            file.nodes.value.0.iter_mut().find(|(id, _)| ***id == *self.node)?;
        self.edit.apply(entry);
        game.recheck(self.site.graph, &file)
    }
}

/// The graphs that have a file in the game's folder, each with its path as messages show it, in order of path.
pub fn own_graphs(game: &Game) -> Vec<(&str, GraphId)> {
    let program = game.program(false);
    let own = |(id, graph): (GraphId, &Graph)| {
        let path = &*program.sources.file(file_of(graph)?).path;
        (graph.follower.is_none() && !library::has_path(path)).then_some((path, id))
    };
    let mut graphs = Vec::from_iter((0..).map(GraphId).zip(&*program.graphs).filter_map(own));
    graphs.sort_unstable();
    graphs
}

/// The mutants of a graph, in the order of its file.
pub fn of_graph(game: &Game, id: GraphId) -> Vec<Mutant> {
    let program = game.program(false);
    let (graph, sources) = (&program.graphs[id.index()], &program.sources);
    let file = file_of(graph).and_then(|file| read(file, sources));
    let Some(file) = file.filter(|file| !file.allow.contains(&Lint::UncaughtMutant)) else {
        return Vec::new();
    };
    let entries =
        FxHashMap::from_iter(file.nodes.iter().map(|(id, entry)| (id.as_str(), &entry.0.value)));
    // No change to a node that no trigger reaches can matter.
    let live = graph.flow_order.iter().copied().chain(graph.data_vertices());
    let subject = |vertex: NodeIndex| {
        let (node, entry) = (graph.model[vertex].node.as_deref()?, *entries.get(graph.id(vertex))?);
        Some((graph.id(vertex), Subject { vertex, node, entry }))
    };
    let subjects = FxHashMap::from_iter(live.filter_map(subject));
    let has_rest = wires::nodes_with_a_rest(graph);
    let mut finder =
        Finder { id, graph, sources, subjects: &subjects, has_rest, found: Vec::new() };
    for &subject in subjects.values().filter(|subject| !subject.is_allowed()) {
        finder.in_ports(subject);
        finder.in_wires(subject);
    }
    finder.found.sort_by_key(|mutant| mutant.span.start);
    finder.found
}

fn file_of(graph: &Graph) -> Option<FileId> {
    Some(graph.model.node_weights().next()?.place.span.file)
}

/// Reads a graph again from the text that the game was loaded from.
fn read(file: FileId, sources: &Sources) -> Option<GraphFile> {
    let text = &sources.file(file).text;
    json::deserialize(json::parse(text, file).root, text, &mut Diagnostics::default())
}

/// A node that may run, as it is checked and as it is written.
#[derive(Clone, Copy)]
struct Subject<'a> {
    vertex: NodeIndex,
    node: &'a Node,
    entry: &'a Entry,
}

impl Subject<'_> {
    fn is_allowed(&self) -> bool {
        let is_it = |name: &Spanned<Json>| name.as_text() == Some(Lint::UncaughtMutant.name());
        let allow = self.entry.get("allow").map(|json| &json.value);
        matches!(allow, Some(Json::Array(names)) if names.iter().any(is_it))
    }
}

struct Finder<'a> {
    id: GraphId,
    graph: &'a Graph,
    sources: &'a Sources,
    /// By id.
    subjects: &'a FxHashMap<&'a str, Subject<'a>>,
    /// By flow node: whether more of its graph may run once it and all that it leads to have ended.
    has_rest: Vec<bool>,
    found: Vec<Mutant>,
}

impl Finder<'_> {
    fn add(&mut self, subject: Subject, span: Span, change: String, edit: Edit) -> &mut Mutant {
        let (graph, vertex) = (self.graph, subject.vertex);
        // A trigger's ports decide whether it runs, and a constant may be used up when the game loads.
        let is_always_reached =
            subject.node.role == Role::Trigger || graph.constant(vertex).is_some();
        let needs = Vec::from_iter((!is_always_reached).then_some(vertex));
        let (site, node) = (Site { graph: self.id, vertex }, graph.id(vertex).into());
        self.found.push_mut(Mutant { site, node, span, change, needs, edit })
    }
}
