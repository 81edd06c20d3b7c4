//! Follows text back from where it is shown to where it is written.

use petgraph::graph::NodeIndex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fonts::FontSet;
use crate::base::{ColumnId, Id, TableId, Type};
use crate::lang::check::{Graph, Member, Operation};
use crate::lang::registry::{Behaviour, NameOf, Node, PortType, Signal};
use crate::world::Catalog;

/// Something that holds text, alone or in a list or a map. Graphs go by their ids.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder<'a> {
    Vertex(usize, NodeIndex),
    Global(&'a str),
    /// A variable of any object, or a field of any structure.
    Field(&'a str),
    Local(usize, &'a str),
    Output(usize, usize),
    Event(&'a str),
    Column(TableId, ColumnId),
}

impl<'a> Holder<'a> {
    /// For `bonus`, `@goal` or `item.label`.
    pub fn field(name: &'a str) -> Self {
        Holder::Field(name.rsplit(['.', '@']).next().unwrap_or(name))
    }
}

pub struct TextFlow<'a> {
    catalog: &'a Catalog,
    pub graphs: Vec<&'a Graph>,
    /// What graphs put into each holder that is not a vertex.
    stored: FxHashMap<Holder<'a>, Vec<Holder<'a>>>,
    pub read_columns: FxHashSet<Holder<'a>>,
    /// The fonts that each holder's text may be shown in.
    pub shown: FxHashMap<Holder<'a>, FontSet>,
}

pub fn holds_text(ty: &Type) -> bool {
    match ty {
        Type::List(item) => holds_text(item),
        Type::Map(types) => holds_text(&types[1]),
        _ => matches!(ty, Type::Text | Type::Any),
    }
}

impl<'a> TextFlow<'a> {
    pub fn new(catalog: &'a Catalog, graphs: Vec<&'a Graph>) -> Self {
        let (stored, read_columns, shown) = Default::default();
        let mut flow = Self { catalog, graphs: graphs.clone(), stored, read_columns, shown };
        for (id, graph) in graphs.into_iter().enumerate() {
            for vertex in graph.model.node_indices() {
                for (holder, value) in flow.stores(id, vertex) {
                    flow.stored.entry(holder).or_default().push(Holder::Vertex(id, value));
                }
                if let Some(node) = graph.operation(vertex).native() {
                    flow.read_columns.extend(flow.columns(graph, vertex, node));
                }
            }
        }
        flow
    }

    pub fn show(&mut self, holder: Holder<'a>, fonts: FontSet) {
        let mut rest = vec![holder];
        while let Some(holder) = rest.pop() {
            if let Holder::Vertex(id, vertex) = holder
                && !holds_text(&self.graphs[id].model[vertex].ty)
            {
                continue;
            }
            let known = self.shown.entry(holder).or_default();
            if std::mem::replace(known, *known | fonts) & fonts != fonts {
                match holder {
                    Holder::Vertex(id, vertex) => rest.extend(self.sources(id, vertex)),
                    _ => rest.extend(self.stored.get(&holder).into_iter().flatten()),
                }
            }
        }
    }

    /// The variable, or the field of a structure, that a vertex reads all or a part of.
    fn variable(&self, id: usize, mut vertex: NodeIndex) -> Option<Holder<'a>> {
        let (graph, catalog) = (self.graphs[id], self.catalog);
        while let Operation::Item | Operation::Entry { .. } = graph.operation(vertex) {
            vertex = graph.inputs(vertex)[0];
        }
        Some(match *graph.operation(vertex) {
            Operation::Local(local) => Holder::Local(id, graph.locals.name(local)),
            Operation::Global(global) => Holder::Global(catalog.globals.name(global)),
            Operation::Own(field, _) | Operation::Field(field) => {
                Holder::field(catalog.fields.name(field))
            }
            Operation::Part(at) => match &graph.model[graph.inputs(vertex)[0]].ty {
                Type::Structure(structure) => Holder::Field(&structure.fields[at].name),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Where a vertex puts its inputs, for other vertices to read.
    fn stores(&self, id: usize, vertex: NodeIndex) -> Vec<(Holder<'a>, NodeIndex)> {
        let graph = self.graphs[id];
        let inputs = || graph.inputs(vertex);
        let input_of = |function: usize, at: usize| {
            Holder::Local(function, self.graphs[function].locals.name(Id::from_index(at)))
        };
        let each = |holder: &dyn Fn(usize) -> Option<Holder<'a>>| {
            let texts =
                inputs().into_iter().enumerate().filter(|it| holds_text(&graph.model[it.1].ty));
            texts.filter_map(|(at, value)| Some((holder(at)?, value))).collect()
        };
        match graph.operation(vertex) {
            Operation::Assign(_) => each(&|_| self.variable(id, inputs()[0])),
            Operation::Native(node) if matches!(node.behaviour, Behaviour::Edit(..)) => {
                each(&|at| self.variable(id, inputs()[0]).filter(|_| passes_on(node, at)))
            }
            Operation::Create(members, _) => each(&|at| match members.get(at.checked_sub(1)?)? {
                Member::Field(field) => Some(Holder::field(self.catalog.fields.name(*field))),
                Member::Property(_) => None,
            }),
            Operation::Record(structure, positions) => {
                each(&|at| Some(Holder::Field(&structure.fields[positions[at]].name)))
            }
            Operation::Call(function) => each(&|at| Some(input_of(function.index(), at))),
            Operation::Evaluate(call) => each(&|at| {
                Some(input_of(call.function.index(), call.order.iter().position(|&it| it == at)?))
            }),
            Operation::Return => each(&|at| Some(Holder::Output(id, at))),
            Operation::Send(event) | Operation::Broadcast(event) => {
                each(&|_| Some(Holder::Event(event)))
            }
            _ => Vec::new(),
        }
    }

    /// What a vertex takes its text from.
    fn sources(&self, id: usize, vertex: NodeIndex) -> Vec<Holder<'a>> {
        let graph = self.graphs[id];
        let (vertex, output) = match (graph.operation(vertex), graph.producer(vertex)) {
            (&Operation::Output(at), Some(producer)) => (producer, at),
            _ => (vertex, 0),
        };
        let inputs = |is_wanted: &dyn Fn(usize) -> bool| {
            let wanted = graph.inputs(vertex).into_iter().enumerate().filter(|it| is_wanted(it.0));
            wanted.map(|(_, input)| Holder::Vertex(id, input)).collect()
        };
        match graph.operation(vertex) {
            Operation::Call(function) => vec![Holder::Output(function.index(), output)],
            Operation::Evaluate(call) => {
                Vec::from_iter(call.output.map(|at| Holder::Output(call.function.index(), at)))
            }
            Operation::Trigger(trigger) => match &trigger.signal {
                Signal::Event(event) => vec![Holder::Event(event)],
                _ => Vec::new(),
            },
            Operation::Native(node) => {
                [inputs(&|at| passes_on(node, at)), self.columns(graph, vertex, node)].concat()
            }
            Operation::Item | Operation::Entry { .. } => inputs(&|at| at == 0),
            Operation::Map => inputs(&|at| at % 2 == 1),
            Operation::Part(_) => Vec::from_iter(self.variable(id, vertex)),
            operation if operation.is_variable() => Vec::from_iter(self.variable(id, vertex)),
            _ => inputs(&|_| true),
        }
    }

    /// The columns that a node may use. Any of a table's may be one whose name is computed.
    fn columns(&self, graph: &Graph, vertex: NodeIndex, node: &Node) -> Vec<Holder<'a>> {
        let port = |name| {
            let at = node.inputs.iter().position(|port| port.ty == PortType::Name(name))?;
            Some(graph.constant(*graph.inputs(vertex).get(at)?))
        };
        let Some((Some(table), column)) = port(NameOf::Table).zip(port(NameOf::Column)) else {
            return Vec::new();
        };
        let Ok(table) = self.catalog.table(table) else { return Vec::new() };
        match column.and_then(|column| self.catalog.column(table, column).ok()) {
            Some(column) => vec![Holder::Column(table, column)],
            None => {
                let all = self.catalog.tables[table].columns.iter();
                all.map(|(column, _)| Holder::Column(table, column)).collect()
            }
        }
    }
}

/// Whether the text at an input may end up in a node's result, as names and what is searched for do not.
fn passes_on(node: &Node, at: usize) -> bool {
    node.inputs.get(at).is_none_or(|port| {
        port.symbol_kind().is_none()
            && !matches!(
                (node.name, port.name),
                (_, "part" | "key" | "keys") | ("split", "separator")
            )
    })
}
