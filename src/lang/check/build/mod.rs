//! Checks the nodes that a trigger reaches, and builds the graph's model from them.

mod actions;
mod calls;
mod expressions;
mod functions;
mod keyed;
mod operand;
mod operators;
mod outline;
mod paths;
mod ports;
mod switches;
mod symbols;
mod triggers;

use std::rc::Rc;
use std::sync::Arc;

use petgraph::algo::toposort;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeFiltered, EdgeRef};
use rustc_hash::FxHashMap;

pub use operand::Operand;
pub use outline::{NodeOutline, Outline};

use super::declare::{Interface, declared_variable};
use super::draft::{Draft, DraftId, Drafts};
use super::model::{Graph, Local, Modes, Operation, Vertex, Wire};
use super::names::check_variable;
use super::shape::{Reach, Shape, shape};
use super::symbols::index_model;
use super::{Scope, loops, outputs};
use crate::base::words::{grouped, quoted};
use crate::base::{Diagnostic, Diagnostics, FieldId, KindId, Place, Span, Symbol, Text, Type};
use crate::content::format::{GraphFile, GraphKind};
use crate::lang::registry::{Intrinsic, Role};
use crate::world::Property;

/// The most in all graphs. An input that is left out is a vertex too, so a file's size does not bound them.
pub const MOST_VERTICES: usize = 10_000_000;

/// What `self` is in a graph.
pub enum Owner<'a> {
    Component {
        fields: FxHashMap<FieldId, Type>,
        kinds: &'a [KindId],
    },
    /// Any object at all.
    Caller,
    Nobody,
}

pub struct Builder<'a, 'd> {
    scope: Scope<'a>,
    diagnostics: &'d mut Diagnostics,
    drafts: Drafts<'a>,
    owner: Owner<'a>,
    pub graph: Graph,
    /// The node that is being built.
    pub place: Place,
    /// By draft: a flow node's vertex from the start, and a data node's once it is built.
    vertices: Vec<Option<NodeIndex>>,
    /// By draft: the type of a flow node's output that depends on its inputs, once it is known.
    inferred: Vec<Option<Type>>,
    /// The modes of the triggers that a `set_mode` has named, so that each is sorted once.
    modes: FxHashMap<DraftId, Option<Rc<Modes>>>,
    /// The type of what is in each input, if an outline is wanted.
    given: Option<Vec<(DraftId, &'static str, Type)>>,
    /// The first vertex of the node that is being built.
    built_from: usize,
    /// How many vertices the graph may have.
    room: usize,
    /// In an expression that a property follows: all the properties that follow one.
    pub followed: Vec<Property>,
    /// For the symbol index: this graph, or the kind whose property follows it.
    pub symbol: Option<Arc<Symbol>>,
}

/// A graph's file, and what the game declares around it.
#[derive(Clone, Copy)]
pub struct GraphChecker<'a> {
    pub file: &'a GraphFile,
    pub interface: &'a Interface,
    /// The kinds that list it.
    pub kinds: &'a [KindId],
    pub scope: Scope<'a>,
}

impl<'a> GraphChecker<'a> {
    /// The graph may have `room` vertices.
    pub fn graph(self, room: usize, diagnostics: &mut Diagnostics) -> (Graph, Shape) {
        let mut builder = Builder { room, ..self.builder(diagnostics) };
        let shape = shape(&mut builder.drafts, Reach::Triggers, builder.diagnostics);
        builder.build_all(self.file, &shape, self.assumed_types(&shape));
        if !shape.has_cycle {
            builder.order_flow(&shape);
        }
        // Where a flow wire has gone astray, so has every conclusion about what runs when.
        if !shape.has_cycle && !shape.lacks_wires {
            loops::check(&builder.graph, builder.diagnostics);
            outputs::check(&builder.graph, builder.diagnostics);
        }
        (builder.graph, shape)
    }

    /// The graph of a Function that has been checked already, for when a property follows it.
    pub fn following(self, followed: &[Property]) -> Graph {
        let mut unheard = Diagnostics::default();
        let mut builder = Builder { followed: followed.into(), ..self.builder(&mut unheard) };
        let shape = shape(&mut builder.drafts, Reach::Triggers, builder.diagnostics);
        builder.build_all(self.file, &shape, self.assumed_types(&shape));
        builder.order_flow(&shape);
        self.scope.functions.check_calls(
            &mut builder.graph,
            self.scope.sources,
            builder.diagnostics,
        );
        builder.graph
    }

    fn builder<'d>(self, diagnostics: &'d mut Diagnostics) -> Builder<'a, 'd> {
        let Self { file, interface, kinds, scope } = self;
        let owner = match file.kind() {
            GraphKind::Component => Owner::Component { fields: interface.types(), kinds },
            GraphKind::Function | GraphKind::Element => Owner::Caller,
        };
        Builder::new(Drafts::read(file, scope.registry, diagnostics), owner, scope, diagnostics)
    }

    /// By draft, the type of each output that feeds itself. A trial with `any` shows what it really is.
    fn assumed_types(self, shape: &Shape) -> Vec<Option<Type>> {
        let mut assumed: Vec<_> =
            shape.feeds_itself.iter().map(|feeds| feeds.then_some(Type::Any)).collect();
        if shape.feeds_itself.contains(&true) {
            let mut unheard = Diagnostics::default();
            let mut trial = self.builder(&mut unheard);
            trial.build_all(self.file, shape, assumed.clone());
            for (id, ty) in assumed.iter_mut().enumerate().filter(|(_, ty)| ty.is_some()) {
                *ty = trial.stored_type(id).or(ty.take());
            }
        }
        assumed
    }
}

impl<'a, 'd> Builder<'a, 'd> {
    pub fn new(
        drafts: Drafts<'a>,
        owner: Owner<'a>,
        scope: Scope<'a>,
        diagnostics: &'d mut Diagnostics,
    ) -> Self {
        let (vertices, inferred) = (vec![None; drafts.nodes.len()], vec![None; drafts.nodes.len()]);
        Self {
            scope,
            diagnostics,
            drafts,
            owner,
            graph: Graph::default(),
            place: Place::default(),
            vertices,
            inferred,
            modes: FxHashMap::default(),
            given: None,
            built_from: 0,
            room: MOST_VERTICES,
            followed: Vec::new(),
            symbol: None,
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.diagnostics.error(self.place.at(span), message)
    }

    /// Reports an error, and gives the operand that stands for the value at fault.
    fn refuse(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Operand {
        self.error(span, message).help(help);
        Operand::invalid(span)
    }

    fn unknown<'n>(
        &mut self,
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> &mut Diagnostic {
        self.diagnostics.unknown(self.place.at(span), what, name, known)
    }

    /// `assumed` has, by draft, the type of each output that is read before its node can be built.
    fn build_all(&mut self, file: &GraphFile, shape: &Shape, assumed: Vec<Option<Type>>) {
        self.inferred = assumed;
        self.declare(file);
        self.index_file(file);
        self.check_triggers(file);
        self.lay_out_flow(shape);
        for &id in &shape.order {
            self.build(id);
            if self.graph.model.node_count() > self.room {
                if !self.diagnostics.has_errors() {
                    let most = grouped(MOST_VERTICES as u64);
                    self.error(self.place.span, format!("the graphs have more than {most} parts"))
                        .note("each node, each term of an expression and each input is a part");
                }
                return;
            }
        }
        index_model(&self.graph, &mut self.diagnostics.symbols);
    }

    /// The type of what a `store_value` node is given.
    fn stored_type(&self, id: DraftId) -> Option<Type> {
        let node = self.vertices[id]
            .filter(|&node| matches!(self.graph.operation(node), Operation::Store))?;
        Some(self.graph.model[*self.graph.inputs(node).first()?].ty.clone())
            .filter(|ty| *ty != Type::Unknown)
    }

    /// Inputs must all be added before any local.
    pub fn add_input(&mut self, name: &str, ty: &Type) {
        self.graph.locals.add(name, Local { ty: ty.clone(), start: ty.empty() });
        self.graph.inputs += 1;
    }

    fn declare(&mut self, file: &GraphFile) {
        self.graph.name = file.name().map_or(Text::default(), |name| name.as_str().into());
        self.graph.kind = file.kind();
        self.graph.stream =
            file.random.as_ref().and_then(|name| self.scope.catalog.streams.find(name));
        if let Some(signature) =
            self.scope.functions.get(&self.graph.name).filter(|_| file.is_function())
        {
            for (name, ty) in &signature.inputs {
                self.add_input(name, ty);
            }
            self.graph.outputs = signature.outputs.clone();
        }
        for (name, declaration) in file.locals.sorted() {
            check_variable(name, self.diagnostics);
            if self.graph.locals.find(name).is_some() {
                self.diagnostics
                    .error(name.span, format!("{} is both an input and a local", quoted(name)))
                    .help("rename or remove the local");
            }
            let (ty, start) =
                declared_variable(declaration, false, self.scope.catalog, self.diagnostics);
            self.graph.locals.add(name, Local { ty, start });
        }
        for (id, local) in self.graph.locals.iter().map(|(id, _)| (id, self.graph.locals.name(id)))
        {
            if let Some(draft) = self.drafts.nodes.get(local) {
                let what = if (id.0 as usize) < self.graph.inputs { "an input" } else { "a local" };
                let message = format!("{} is the name of both a node and {what}", quoted(local));
                self.diagnostics
                    .error(draft.place.clone(), message)
                    .help("give the node another id");
            }
        }
    }

    fn check_triggers(&mut self, file: &GraphFile) {
        let mut has_entry = false;
        for (_, draft) in
            self.drafts.nodes.iter().filter(|(_, draft)| draft.role() == Some(Role::Trigger))
        {
            let belongs_to = match draft.node.and_then(|node| node.intrinsic()) {
                Some(Intrinsic::FlowIn) => GraphKind::Function,
                Some(Intrinsic::OnVisit) => GraphKind::Element,
                _ => GraphKind::Component,
            };
            let entry = |kind| if kind == GraphKind::Element { "on_visit" } else { "flow_in" };
            let (kind, own) = (file.kind(), entry(file.kind()));
            let (message, help) = match kind {
                GraphKind::Component if kind == belongs_to => continue,
                GraphKind::Component => (
                    format!("only {} has `{}`", belongs_to.described(), entry(belongs_to)),
                    "use a trigger such as `on_start` or `on_event`".into(),
                ),
                _ if kind != belongs_to => (
                    format!("{}'s only trigger is `{own}`", kind.described()),
                    format!("move this trigger to {}", belongs_to.described()),
                ),
                _ if !std::mem::replace(&mut has_entry, true) => continue,
                _ => {
                    (format!("{} has only one `{own}`", kind.described()), "remove this one".into())
                }
            };
            self.diagnostics.error(draft.place.clone(), message).help(help);
        }
        if file.is_function() && !has_entry && !self.diagnostics.has_errors_in(file.nodes.span.file)
        {
            let help = "add a node such as `\"start\": { \"type\": \"flow_in\", \"next\": … }`";
            self.diagnostics.error(file.nodes.span, "this function has no `flow_in`").help(help);
        }
    }

    /// Gives every flow node its vertex, since an input may name one that is built later.
    fn lay_out_flow(&mut self, shape: &Shape) {
        for id in 0..self.drafts.nodes.len() {
            let Draft { place, node, .. } = &self.drafts.nodes[id];
            if node.is_none_or(|node| node.role != Role::Data) {
                let node = node.cloned();
                self.place = place.clone();
                let vertex = self.add_flow_node(Operation::Invalid);
                self.graph.model[vertex].node = node;
                self.vertices[id] = Some(vertex);
            }
        }
        for &(from, exit, to) in &shape.flow_wires {
            if let (Some(from), Some(to)) = (self.vertices[from], self.vertices[to]) {
                self.graph.model.add_edge(from, to, Wire::Flow(exit));
            }
        }
    }

    /// Flow nodes must all be added before any data vertex.
    pub fn add_flow_node(&mut self, operation: Operation) -> NodeIndex {
        self.graph.flow_nodes += 1;
        let place = self.place.clone();
        self.graph.model.add_node(Vertex { operation, ty: Type::None, place, node: None })
    }

    /// Says what a flow node does, and wires its inputs.
    pub fn fill(&mut self, node: NodeIndex, operation: Operation, inputs: Vec<Operand>) {
        let inputs: Vec<NodeIndex> = inputs.into_iter().map(|input| self.settle(input)).collect();
        self.graph.model[node].operation = operation;
        self.connect(inputs, node);
    }

    fn build(&mut self, id: DraftId) {
        let draft = &self.drafts.nodes[id];
        let Some(node) = draft.node else { return };
        self.place = draft.place.clone();
        self.built_from = self.graph.model.node_count();
        let mut ports = self.read_ports(node, draft.entry);
        if let Some(given) = &mut self.given {
            given.extend(ports.operands.iter().map(|(port, input)| (id, *port, input.ty.clone())));
        }
        match (node.role, self.vertices[id]) {
            (Role::Trigger, Some(vertex)) => {
                self.graph.model[vertex].operation = self.trigger(id, node, &ports)
            }
            (Role::Action, Some(vertex)) => {
                let (operation, inputs) = self.action(id, node, &mut ports);
                self.fill(vertex, operation, inputs);
            }
            _ => {
                let built_from = self.graph.model.node_count();
                let mut value = self.data_node(node, ports, self.place.span);
                if value.vertex().is_some_and(|vertex| vertex.index() < built_from) {
                    let (ty, span) = (value.ty.clone(), self.place.span);
                    value = self.vertex(Operation::Same, ty, vec![value], span);
                }
                let vertex = self.settle(value);
                self.graph.model[vertex].node = Some(Arc::clone(node));
                self.vertices[id] = Some(vertex);
            }
        }
    }

    fn order_flow(&mut self, shape: &Shape) {
        let mut is_run = vec![false; self.graph.model.node_count()];
        for vertex in shape.order.iter().filter_map(|&id| self.vertices[id]) {
            is_run[vertex.index()] = self.graph.is_flow_node(vertex);
        }
        let flow = EdgeFiltered::from_fn(&self.graph.model, |edge| {
            matches!(edge.weight(), Wire::Flow(_)) && is_run[edge.source().index()]
        });
        let mut order = toposort(&flow, None).unwrap_or_default();
        order.retain(|vertex| is_run[vertex.index()]);
        self.graph.flow_order = order;
    }
}
