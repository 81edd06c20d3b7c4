//! The types and errors of all of a graph's nodes. Loading leaves out those that no trigger
//! reaches, but in an editor every node starts as one of them.

use std::collections::BTreeMap;

use super::{Builder, GraphChecker};
use crate::base::{Diagnostic, Diagnostics, Text, Type};
use crate::lang::check::draft::DraftId;
use crate::lang::check::shape::{Reach, shape};
use crate::lang::check::visits;

#[derive(Debug, Default)]
pub struct Outline {
    pub nodes: BTreeMap<Text, NodeOutline>,
    /// A function's inputs, and then the locals.
    pub locals: Vec<(Text, Type)>,
    /// A function's outputs.
    pub outputs: Vec<(Text, Type)>,
    /// Those that loading finds in this graph alone, and then those of the unreached nodes.
    pub errors: Vec<Diagnostic>,
}

#[derive(Debug, Default)]
pub struct NodeOutline {
    pub is_reached: bool,
    /// The type of what each port holds, before the node has weighed one against another.
    pub given: Vec<(&'static str, Type)>,
    /// `None` if an error hides them.
    pub outputs: Option<Vec<(Text, Type)>>,
}

impl<'a> GraphChecker<'a> {
    pub fn outline(self) -> Outline {
        let (mut of_reached, mut of_all) = (Diagnostics::default(), Diagnostics::default());
        let (mut graph, loaded) = self.graph(super::MOST_VERTICES, &mut of_reached);
        self.scope.functions.check_calls(&mut graph, self.scope.sources, &mut of_reached);
        visits::check_alone(&graph, &mut of_reached);

        let mut builder = self.build_whole(&mut of_all);
        self.scope.functions.check_calls(
            &mut builder.graph,
            self.scope.sources,
            builder.diagnostics,
        );
        visits::check_alone(&builder.graph, builder.diagnostics);

        let node = |(id, &is_reached): (DraftId, &bool)| NodeOutline {
            is_reached,
            given: Vec::new(),
            outputs: builder.typed_outputs(id),
        };
        let mut nodes: Vec<_> = loaded.is_reached.iter().enumerate().map(node).collect();
        for (id, port, ty) in builder.given.take().unwrap_or_default() {
            nodes[id].given.push((port, ty));
        }
        let nodes: BTreeMap<_, _> =
            builder.drafts.nodes.names().map(Text::from).zip(nodes).collect();
        let locals = &builder.graph.locals;
        let locals =
            locals.iter().map(|(id, it)| (locals.name(id).clone(), it.ty.clone())).collect();
        let outputs = builder.graph.outputs;

        let is_unreached = |error: &Diagnostic| {
            let node = error.place.node.as_ref().and_then(|id| nodes.get(id));
            node.is_some_and(|node| !node.is_reached)
        };
        let mut errors = of_reached.into_vec();
        errors.extend(of_all.into_vec().into_iter().filter(is_unreached));
        errors.retain(|found| found.lint.is_none());
        Outline { nodes, locals, outputs, errors }
    }

    /// Records the names in the graph, with those in the nodes that no trigger reaches.
    pub fn index_unreached(self, quiet: &mut Diagnostics) {
        let mut builder = self.build_whole(quiet);
        // Such nodes may have errors, and a call to an unknown function, say, never reads its `args`.
        for id in 0..builder.drafts.nodes.len() {
            for (is_expression, json) in builder.drafts.nodes[id].sources() {
                match json.as_text() {
                    Some(text) if !is_expression => _ = builder.wire(text, json.span),
                    Some(text) if builder.drafts.expressions.contains_key(&json.span) => {
                        builder.expression(text, json.span);
                    }
                    _ => {}
                }
            }
        }
    }

    /// Builds the graph as if a trigger reached every node.
    fn build_whole<'d>(self, diagnostics: &'d mut Diagnostics) -> Builder<'a, 'd> {
        let mut builder = Builder { given: Some(Vec::new()), ..self.builder(diagnostics) };
        let shape = shape(&mut builder.drafts, Reach::All, builder.diagnostics);
        builder.build_all(self.file, &shape, self.assumed_types(&shape));
        builder
    }
}

impl Builder<'_, '_> {
    fn typed_outputs(&self, id: DraftId) -> Option<Vec<(Text, Type)>> {
        let mut outputs = self.outputs_of(id)?;
        let has_own_outputs =
            self.drafts.nodes[id].node.is_some_and(|node| !node.outputs.is_empty());
        let value =
            self.vertices[id].filter(|&vertex| has_own_outputs && !self.graph.is_flow_node(vertex));
        if let (Some(value), [(_, ty @ Type::Any)]) = (value, &mut outputs[..]) {
            *ty = self.graph.model[value].ty.clone();
        }
        Some(outputs)
    }
}
