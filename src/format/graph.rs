//! Components and functions. The doc comments here are the help that a text editor shows.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Declaration, Json, Named, Spanned, TypeName, Version};
use crate::base::Lint;

/// A wireplay graph: one Logic Component or one Function.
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
    /// What the graph is for.
    #[serde(rename = "about")]
    pub _about: Option<String>,
    /// Warnings that are meant, anywhere in this graph.
    #[serde(default)]
    pub allow: Vec<Lint>,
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
    /// Where an editor draws each node: `[x, y]` by id.
    #[serde(default, rename = "layout")]
    pub _layout: Named<[f64; 2]>,
}

/// A node: its `type`, and what is in its ports.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct NodeEntry(pub Spanned<Named<Spanned<Json>>>);

impl GraphFile {
    pub fn name(&self) -> Option<&Spanned<String>> {
        self.component.as_ref().or(self.function.as_ref())
    }

    pub fn is_function(&self) -> bool {
        self.component.is_none()
    }
}
