//! Tiny graphs for the expressions that stand outside any graph file: in scripts, and in
//! properties that follow an expression. They run on the same interpreter as all others.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::build::{Builder, Operand, Owner};
use super::declare::Follow;
use super::draft::Drafts;
use super::model::{Exit, Graph, Operation, Trigger, Wire};
use super::symbols::index_model;
use super::{Follower, Functions, Scope, expression, functions, loops, with_callers};
use crate::base::words::{grouped, quoted};
use crate::base::{Access, Diagnostics, Fault, GraphId, Id, Sources, Span, SymbolKind, Type, Use};
use crate::content::format::{Json, Named, Spanned, library};
use crate::lang::registry::{Node, Object, Registry, Signal, nodes};
use crate::world::{Catalog, Property};

/// The most in one script, or in `game.json`. Each takes kilobytes.
const MOST_SNIPPETS: usize = 200_000;

/// Whether there is room for one more after `count`. The first that has none draws an error.
pub(super) fn has_room(count: usize, span: Span, diagnostics: &mut Diagnostics) -> bool {
    if count == MOST_SNIPPETS {
        let most = grouped(MOST_SNIPPETS as u64);
        diagnostics.error(span, format!("this file has more than {most} expressions"));
    }
    count < MOST_SNIPPETS
}

/// A graph of `trigger` and the one action that `action` gives with its inputs.
fn snippet(
    trigger: Operation,
    owner: Owner,
    span: Span,
    scope: Scope,
    diagnostics: &mut Diagnostics,
    action: impl FnOnce(&mut Builder) -> (Operation, Vec<Operand>),
) -> Graph {
    let mut builder = Builder::new(Drafts::default(), owner, scope, diagnostics);
    builder.place = span.into();
    let [first, second] =
        [trigger, Operation::Invalid].map(|operation| builder.add_flow_node(operation));
    let (operation, inputs) = action(&mut builder);
    if let Operation::Return = operation {
        builder.graph.outputs =
            inputs.iter().map(|input| (Default::default(), input.ty.clone())).collect();
    }
    builder.fill(second, operation, inputs);
    let mut graph = builder.graph;
    graph.model.add_edge(first, second, Wire::Flow(Exit::Next));
    graph.flow_order = vec![first, second];
    loops::check(&graph, diagnostics);
    scope.functions.check_calls(&mut graph, scope.sources, diagnostics);
    index_model(&graph, &mut diagnostics.symbols);
    graph
}

nodes! {
    /// The object, once it has this step's value of a property. No file can name this node.
    data wait_for_property(
        world,
        /// The object whose property is about to be read.
        object: Object,
        /// The property's position among all.
        property: f64,
    ) -> Object {
        let living = object.filter(|&owner| world.objects.exists(owner));
        if let Some(owner) = living && world.must_wait(owner, Property::ALL[property as usize])? {
            return Err(Fault::new(String::new()));
        }
        object
    }
    example Example::default();
}

pub(super) static WAIT_FOR_PROPERTY: LazyLock<Arc<Node>> =
    LazyLock::new(|| Arc::new(nodes().remove(0)));

/// `followed` are all the properties that follow an expression anywhere in the game.
pub(super) fn follower(
    (kind, property, json): Follow,
    followed: &[Property],
    scope: Scope,
    diagnostics: &mut Diagnostics,
) -> Graph {
    let trigger = Operation::Trigger(Box::new(Trigger::always(Signal::Follow)));
    let mut graph = snippet(trigger, Owner::Caller, json.span, scope, diagnostics, |builder| {
        builder.followed = followed.into();
        builder.symbol = Some(SymbolKind::Kind.named(scope.catalog.kinds.name(kind)).into());
        let mut value = builder.source(json);
        if property == Property::Text && value.ty != Type::Text {
            value = builder.call("text", json.span, vec![value], json.span);
        }
        let this = builder.this(json.span);
        let variable =
            builder.vertex(Operation::Property(property), property.ty(), vec![this], json.span);
        (Operation::Assign(None), vec![variable, builder.convert(value, &property.ty())])
    });
    if let Some(vertex) = graph.first_draw() {
        diagnostics
            .error(vertex.place.clone(), "a property cannot follow a random number")
            .help("draw the number in a graph, keep it in a variable, and follow that");
    }
    let reads_itself = graph.data_vertices().any(|vertex| {
        let is_waited_for = |wait| graph.inputs(wait).first().is_some_and(|&it| graph.is_this(it));
        matches!(graph.operation(vertex), Operation::Property(it) if *it == property)
            && is_waited_for(graph.inputs(vertex)[0])
    });
    graph.follower = Some(Follower { property, may_wait: false, reads_itself, searches: false });
    graph
}

/// Notes what each follower may have to wait for, with the Functions that it calls.
pub(super) fn schedule_followers(graphs: &mut [Graph], followed: &[Property]) {
    let has_node = |test: fn(&Node) -> bool| {
        with_callers(graphs, |graph| {
            graph.model.node_weights().filter_map(|it| it.operation.native()).any(test)
        })
    };
    let (waits, searches) =
        (has_node(|node| node.name == WAIT_FOR_PROPERTY.name), has_node(|node| node.reads_places));
    let is_any_spatial = followed.iter().any(|it| it.is_spatial());
    for (id, follower) in
        graphs.iter_mut().enumerate().filter_map(|(id, it)| Some((id, it.follower.as_mut()?)))
    {
        (follower.may_wait, follower.searches) = (waits[id], searches[id] && is_any_spatial);
    }
}

/// The action that returns one value.
fn giving(value: Operand, expected: &Type, builder: &mut Builder) -> (Operation, Vec<Operand>) {
    (Operation::Return, vec![builder.convert(value, expected)])
}

/// What the names in an expression outside a graph can mean.
pub type Vocabulary<'a> = (&'a Catalog, &'a Registry, &'a Functions);

/// The call that an expression follows.
#[derive(Clone, Copy)]
pub struct Returned<'a> {
    pub function: &'a str,
    pub has_self: bool,
}

/// Collects a script's expressions, each as a function.
pub struct Snippets<'a> {
    scope: Scope<'a>,
    pub diagnostics: &'a mut Diagnostics,
    pub graphs: Vec<Graph>,
    asked: usize,
}

impl<'a> Snippets<'a> {
    pub fn new(
        (catalog, registry, functions): Vocabulary<'a>,
        sources: &'a Sources,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let scope = Scope {
            catalog,
            registry,
            sources,
            functions,
            is_partial: false,
            lacks_components: false,
        };
        Self { scope, diagnostics, graphs: Vec::new(), asked: 0 }
    }

    /// The graphs so far, and after them a copy of each Function among the game's `graphs` that they lead to.
    pub fn finish(self, graphs: &[Graph]) -> Vec<Graph> {
        let (called, mut all) = (functions::reached(&self.graphs, graphs), self.graphs);
        let copies = FxHashMap::from_iter(
            called.iter().copied().zip((all.len()..).map(GraphId::from_index)),
        );
        all.extend(
            called.into_iter().map(|id| Graph { original: Some(id), ..graphs[id.index()].clone() }),
        );
        for vertex in all.iter_mut().flat_map(|graph| graph.model.node_weights_mut()) {
            let function = match &mut vertex.operation {
                Operation::Call(function) => function,
                Operation::Evaluate(call) => &mut call.function,
                _ => continue,
            };
            *function = copies[function];
        }
        all
    }

    fn add(
        &mut self,
        span: Span,
        action: impl FnOnce(&mut Builder) -> (Operation, Vec<Operand>),
    ) -> GraphId {
        self.add_on(Owner::Nobody, span, action)
    }

    fn add_on(
        &mut self,
        owner: Owner,
        span: Span,
        action: impl FnOnce(&mut Builder) -> (Operation, Vec<Operand>),
    ) -> GraphId {
        self.asked += 1;
        if !has_room(self.asked - 1, span, self.diagnostics) {
            return GraphId::from_index(0);
        }
        self.graphs.push(snippet(
            Operation::FlowIn,
            owner,
            span,
            self.scope,
            self.diagnostics,
            action,
        ));
        GraphId::from_index(self.graphs.len() - 1)
    }

    /// Gives the value of an expression.
    pub fn expression(&mut self, text: &Spanned<String>, expected: &Type) -> GraphId {
        self.expression_after(None, text, expected)
    }

    /// The same for one that may follow a call. Its inputs are then the Function's outputs.
    pub fn expression_after(
        &mut self,
        returned: Option<Returned>,
        text: &Spanned<String>,
        expected: &Type,
    ) -> GraphId {
        let signature = returned.and_then(|it| self.scope.functions.get(it.function));
        let outputs = signature.map_or(&[][..], |it| &it.outputs);
        let has_self = returned.is_some_and(|it| it.has_self);
        let (owner, known) = (
            if has_self { Owner::Caller } else { Owner::Nobody },
            self.diagnostics.symbols.uses.len(),
        );
        let function = self.add_on(owner, text.span, |builder| {
            outputs.iter().for_each(|(name, ty)| builder.add_input(name, ty));
            giving(builder.expression(text, text.span), expected, builder)
        });
        if let Some(returned) = returned.filter(|_| self.diagnostics.symbols.is_recording()) {
            let outputs = SymbolKind::Output.of(SymbolKind::Function.named(returned.function));
            for Use { symbol, .. } in &mut self.diagnostics.symbols.uses[known..] {
                if symbol.kind == SymbolKind::Input && symbol.owner.is_none() {
                    *symbol = outputs.named(&symbol.name);
                }
            }
        }
        function
    }

    /// The game's Function of this name, and a function that gives its inputs in order of name.
    pub fn call_inputs(
        &mut self,
        name: &Spanned<String>,
        args: Option<&Named<Spanned<Json>>>,
    ) -> Option<(GraphId, GraphId)> {
        let (functions, is_in_reach) =
            (self.scope.functions, |it: &&str| !library::is_internal(it));
        self.diagnostics.symbols.string(Access::Read, SymbolKind::Function, name, name.span);
        let Some(signature) = functions.get(name).filter(|_| is_in_reach(&name.as_str())) else {
            let known = functions.names().filter(is_in_reach);
            self.diagnostics.unknown(name.span, "function", name, known);
            return None;
        };
        let among = SymbolKind::Input.of(SymbolKind::Function.named(name));
        let owner = format!("the function {} has no input", quoted(name));
        let inputs = self.add(name.span, |builder| {
            (Operation::Return, builder.named_values(args, &signature.inputs, among, &owner, false))
        });
        Some((signature.graph, inputs))
    }

    /// Gives the value of an expression that may name `self` and these inputs.
    pub fn query<'i>(
        &mut self,
        text: &Spanned<String>,
        expected: &Type,
        inputs: impl Iterator<Item = (&'i str, &'i Type)>,
    ) {
        let action = |builder: &mut Builder| {
            inputs.for_each(|(name, ty)| builder.add_input(name, ty));
            giving(builder.expression(text, text.span), expected, builder)
        };
        let (entry, owner) = (Operation::FlowIn, Owner::Caller);
        self.graphs.push(snippet(entry, owner, text.span, self.scope, self.diagnostics, action));
    }

    /// Gives the value of a literal or of `{ "expr": … }`.
    pub fn input(&mut self, json: &Spanned<Json>, expected: &Type) -> GraphId {
        self.add(json.span, |builder| giving(builder.source(json), expected, builder))
    }

    /// Gives an event's values, in order of name.
    pub fn event_values(
        &mut self,
        event: &str,
        args: Option<&Named<Spanned<Json>>>,
        span: Span,
    ) -> GraphId {
        self.add(span, |builder| (Operation::Return, builder.event_values(event, span, args)))
    }

    pub fn assignment(&mut self, variable: &Spanned<Json>, value: &Spanned<Json>) -> GraphId {
        self.add(variable.span, |builder| {
            let variable = builder.variable(variable);
            let value = builder.source(value);
            let value = builder.convert(value, &variable.ty);
            variable.vertex().into_iter().for_each(|vertex| builder.add_missing_keys(vertex));
            (Operation::Assign(None), vec![variable, value])
        })
    }

    /// The parts of an expression whose values explain its result, as written.
    pub fn telling_parts(text: &str) -> Vec<&str> {
        const MOST: usize = 8;
        let mut parts: Vec<&str> = Vec::new();
        for range in expression::parse(text).map_or(Vec::new(), |parsed| parsed.telling_parts()) {
            if parts.len() < MOST && !parts.contains(&&text[range.clone()]) {
                parts.push(&text[range]);
            }
        }
        parts
    }
}
