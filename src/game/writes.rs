//! Works out what a step may have changed from the flows that ran in it, so that the interpreter need not note each write.

use petgraph::graph::NodeIndex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Play;
use crate::base::{FieldId, GlobalId, GraphId, HandlerId, IS_WEB_PLAYER, Id, TableId, Type};
use crate::lang::check::{Graph, Operation};
use crate::lang::program::{Program, Site};
use crate::lang::registry::{NameOf, Needs, PortType};
use crate::lang::vm::trace::{Flows, Tracer};
use crate::world::{Catalog, Dirty, Input, Variable};

/// What each trigger's flow may change, once it has run. With no trigger, what the visits of a frame may.
pub type KnownWrites = FxHashMap<Option<HandlerId>, Writes>;

#[derive(Default)]
pub struct Writes {
    /// Variables of the flow's own object.
    own: Vec<FieldId>,
    others: Dirty,
}

impl Writes {
    /// Of all that can run after these flow nodes, in the Functions that they call too.
    fn after(starts: impl Iterator<Item = Site>, program: &Program, catalog: &Catalog) -> Self {
        let (mut writes, mut seen, mut next) =
            (Self::default(), FxHashSet::default(), Vec::from_iter(starts));
        while let Some(site) = next.pop() {
            if seen.insert(site) {
                let graph = program.graph(site);
                writes.add(graph, site.vertex, catalog);
                next.extend(
                    graph.exits(site.vertex).into_iter().map(|(_, vertex)| Site { vertex, ..site }),
                );
                if let Operation::Call(function) = *graph.operation(site.vertex) {
                    next.extend(flow_nodes(function, program));
                }
            }
        }
        distinct(&mut writes.own);
        writes.others.remove_repeats();
        writes
    }

    fn add(&mut self, graph: &Graph, node: NodeIndex, catalog: &Catalog) {
        let (operation, inputs) = (graph.operation(node), graph.inputs(node));
        if operation.writes_variable() {
            self.add_variable(graph, inputs[0], catalog);
        }
        let Some(native) = operation.native() else { return };
        self.others.has_grid |= matches!(native.needs, Needs::Grid | Needs::Visit);
        self.others.has_saves |= native.uses_saves;
        let ports = native.inputs.iter().zip(inputs);
        for (_, table) in ports.filter(|(port, _)| port.ty == PortType::Name(NameOf::Table)) {
            let named: Option<TableId> =
                graph.constant(table).and_then(|it| catalog.table(it).ok());
            let tables = catalog.tables.iter().map(|(id, _)| id);
            self.others.tables.extend(tables.filter(|&id| named.is_none_or(|named| named == id)));
        }
    }

    fn add_variable(&mut self, graph: &Graph, vertex: NodeIndex, catalog: &Catalog) {
        let root = graph.variable_path(vertex).0;
        let owner = graph.inputs(root).pop();
        match *graph.operation(root) {
            Operation::Global(id) => self.add_global(id),
            Operation::Own(field, _) | Operation::Field(field) => {
                let placed = owner.and_then(|owner| graph.constant(owner)?.as_object());
                for &field in catalog.members.get(&field).into_iter().flatten().chain([&field]) {
                    match placed {
                        _ if catalog.is_shared(field) => self.others.fields.push(field),
                        Some(placed) => self.others.variables.push(Variable::Field(placed, field)),
                        None if owner.is_none_or(|it| graph.is_this(it)) => self.own.push(field),
                        None => self.others.fields.push(field),
                    }
                }
            }
            _ => {}
        }
        // The `x` of an `any` may be a part of the variable that holds it.
        if let Some(holder) = owner.filter(|&it| graph.model[it].ty == Type::Any) {
            self.add_variable(graph, holder, catalog);
        }
    }

    fn add_global(&mut self, id: GlobalId) {
        self.others.variables.push(Variable::Global(id));
    }
}

fn flow_nodes(graph: GraphId, program: &Program) -> impl Iterator<Item = Site> {
    program.graphs[graph.index()].flow_order.iter().map(move |&vertex| Site { graph, vertex })
}

fn distinct<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}

impl Dirty {
    fn add(&mut self, other: &Dirty) {
        self.variables.extend(&other.variables);
        self.fields.extend(&other.fields);
        self.tables.extend(&other.tables);
        self.has_grid |= other.has_grid;
        self.has_saves |= other.has_saves;
    }

    fn remove_repeats(&mut self) {
        distinct(&mut self.slots);
        distinct(&mut self.variables);
        distinct(&mut self.fields);
        distinct(&mut self.tables);
    }
}

impl Play {
    /// Runs a step. Gives what may have changed since the last step that ran in this way, unless anything may have.
    pub(crate) fn step_noting_writes(&mut self) -> Option<Dirty> {
        let watch = self.machine.tracer.as_ref().and_then(|tracer| tracer.watch.as_ref());
        let is_altered = std::mem::take(&mut self.is_altered)
            || watch.is_some_and(|watch| !watch.pokes.is_empty())
            || self.queued().iter().any(|input| matches!(input, Input::Save(_)));
        // The web player has no tracer.
        if is_altered || IS_WEB_PLAYER {
            self.step();
            return None;
        }
        let (world, tracer) = (&mut self.machine.state.world, &mut self.machine.tracer);
        let tweened = Vec::from_iter(world.tweens.0.keys().map(|&(variable, _)| variable));
        let (frame, is_traced) = (world.grid.frame, tracer.is_some());
        world.objects.noted = Some(Vec::new());
        tracer.get_or_insert_with(Tracer::silent).flows = Some(Flows::default());
        self.step();
        let (world, tracer) = (&mut self.machine.state.world, &mut self.machine.tracer);
        let flows = tracer.as_mut().and_then(|tracer| tracer.flows.take());
        tracer.take_if(|_| !is_traced);

        let mut dirty =
            Dirty { slots: world.objects.noted.take()?, variables: tweened, ..Dirty::default() };
        dirty.slots.extend(&world.objects.touched);
        dirty.has_grid = world.grid.frame != frame;
        let (program, catalog) = (&*self.program, &*world.catalog);
        let mut flows =
            Vec::from_iter(flows?.into_iter().map(|(handler, this)| (Some(handler), this)));
        flows.extend(dirty.has_grid.then_some((None, None)));
        flows.sort_unstable_by_key(|&(handler, _)| handler);
        for flows in flows.chunk_by(|a, b| a.0 == b.0) {
            let starts = match flows[0].0 {
                // A script's call has no trigger, and may be of any Function.
                Some(handler) => vec![program.handlers.get(handler.index())?.site],
                None => Vec::new(),
            };
            let writes = self.writes.entry(flows[0].0).or_insert_with(|| {
                let elements = catalog.elements.iter().filter(|_| starts.is_empty());
                let visits = elements.flat_map(|(_, element)| flow_nodes(element.graph, program));
                Writes::after(starts.iter().copied().chain(visits), program, catalog)
            });
            dirty.add(&writes.others);
            for this in flows.iter().filter_map(|&(_, this)| this) {
                dirty
                    .variables
                    .extend(writes.own.iter().map(|&field| Variable::Field(this, field)));
            }
        }
        dirty.remove_repeats();
        Some(dirty)
    }
}
