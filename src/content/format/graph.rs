//! Components, functions and elements. The doc comments here are the help that a text editor shows.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Declaration, Json, Named, Spanned, TypeName, Version};
use crate::base::{Lint, Symbol, SymbolKind};

/// A wireplay graph: one Logic Component, Function or element.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GraphFile {
    /// The JSON Schema that a text editor checks this file with.
    #[serde(rename = "$schema")]
    pub _schema: Option<String>,
    #[serde(rename = "format")]
    pub _format: Version,
    /// The name of this Logic Component.
    pub component: Option<Spanned<String>>,
    /// The name of this Function.
    pub function: Option<Spanned<String>>,
    /// The name of this element of the grid.
    pub element: Option<Spanned<String>>,
    /// What players' saves call this element, if not by its name. `wireplay rename` writes it.
    pub saved_as: Option<Spanned<String>>,
    /// What the graph is for.
    pub about: Option<String>,
    /// An element's two colours, between which each cell's fade chooses.
    pub colors: Option<Spanned<[Spanned<String>; 2]>>,
    /// Whether an element is left out of `elements()`, and so of a palette.
    pub hidden: Option<Spanned<bool>>,
    /// Warnings that are meant, anywhere in this graph.
    #[serde(default)]
    pub allow: Vec<Lint>,
    /// A name for the stream of random numbers that this component's flows draw from, in place of the game's.
    pub random: Option<Spanned<String>>,
    /// The structures whose fields this component's object has.
    #[serde(default)]
    pub uses: Vec<Spanned<String>>,
    /// Shared Variables, one for all instances of an Object, written `@self.name`.
    #[serde(default)]
    pub shared: Named<Declaration>,
    /// Per Instance Variables, written `self.name`.
    #[serde(default)]
    pub instance: Named<Declaration>,
    /// What a call gives this function: each input's name and type.
    #[serde(default)]
    pub inputs: Named<TypeName>,
    /// What this function gives back: each output's name and type.
    #[serde(default)]
    pub outputs: Named<TypeName>,
    /// Variables that start afresh in each run of a trigger and each call.
    #[serde(default)]
    pub locals: Named<Declaration>,
    /// The nodes, by id.
    pub nodes: Spanned<Named<NodeEntry>>,
    /// Words that stand by themselves in the drawing of the graph, by id.
    #[serde(default)]
    pub comments: Named<String>,
    /// Titled boxes round groups of nodes in the drawing of the graph, by id.
    #[serde(default)]
    pub frames: Named<FrameEntry>,
    /// Where an editor draws each node and comment: `[x, y]` by id.
    #[serde(default)]
    pub layout: Named<[f64; 2]>,
}

/// A titled box round some nodes. It has no effect on the game.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FrameEntry {
    /// What these nodes do, in a few words.
    #[serde(rename = "title")]
    pub _title: String,
    /// The ids of the nodes and comments in it.
    pub nodes: Vec<Spanned<String>>,
}

/// A node: its `type`, and what is in its ports.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct NodeEntry(pub Spanned<Named<Spanned<Json>>>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GraphKind {
    #[default]
    Component,
    Function,
    Element,
}

impl GraphKind {
    /// The kind that belongs at a path, if a graph would be loaded from there.
    pub fn of_path(path: &str) -> Option<Self> {
        let (folder, _) = path.split_once('/').filter(|_| super::is_json(path))?;
        Self::ALL.into_iter().find(|&kind| Self::FOLDERS[kind as usize] == folder)
    }

    pub const ALL: [GraphKind; 3] = [Self::Component, Self::Function, Self::Element];
    /// The key that names a graph of each kind.
    pub const KEYS: [&str; 3] = ["component", "function", "element"];
    pub const FOLDERS: [&str; 3] = ["components", "functions", "elements"];

    pub fn key(self) -> &'static str {
        Self::KEYS[self as usize]
    }

    pub fn described(self) -> &'static str {
        ["a component", "a function", "an element"][self as usize]
    }
}

impl GraphFile {
    /// Each name that the file gives itself. It should have one.
    pub fn names(&self) -> impl Iterator<Item = (GraphKind, &Spanned<String>)> {
        let names = [&self.component, &self.function, &self.element];
        GraphKind::ALL
            .into_iter()
            .zip(names)
            .filter_map(|(kind, name)| Some((kind, name.as_ref()?)))
    }

    pub fn name(&self) -> Option<&Spanned<String>> {
        self.names().next().map(|(_, name)| name)
    }

    pub fn kind(&self) -> GraphKind {
        self.names().next().map_or(GraphKind::Function, |(kind, _)| kind)
    }

    pub fn symbol(&self) -> Symbol {
        let kinds = [SymbolKind::Component, SymbolKind::Function, SymbolKind::Element];
        kinds[self.kind() as usize].named(self.name().map_or("", |name| name))
    }

    /// The ids that its frames list.
    pub fn framed(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.frames.iter().flat_map(|(_, frame)| &frame.nodes)
    }

    pub fn is_function(&self) -> bool {
        self.kind() == GraphKind::Function
    }
}

/// Whether a key is taken for flow outputs where a node's type does not explain it.
pub fn is_usual_flow(key: &str) -> bool {
    key == "modes" || super::USUAL_FLOWS.contains(&key)
}

/// Whether a node of a type that does not exist is taken for a trigger.
pub fn looks_like_trigger(type_name: &str) -> bool {
    type_name.to_lowercase().starts_with("on")
}

/// The node and the output that the `from` of a wire names.
pub fn wire_source(from: &str) -> (&str, &str) {
    from.split_once('.').unwrap_or((from, "value"))
}
