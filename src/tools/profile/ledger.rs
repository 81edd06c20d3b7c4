//! Turns the meters' readings, which are by op, into costs by node.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::calibration::Calibration;
use super::{Cost, GraphCost, NodeCost, Profile};
use crate::base::{GraphId, Id};
use crate::content::format::GraphKind;
use crate::game::Game;
use crate::lang::check::{Graph, Operation};
use crate::lang::compile::{Superblock, Superblocks};
use crate::lang::program::{Op, Program, Site};
use crate::lang::vm::meters::{Chore, Meters, Reading};

/// The accounts of one graph that has run.
struct Ledger<'a> {
    graph: &'a Graph,
    /// By vertex: the node that it is or is written in, and for a node its runs and its cost.
    owners: Vec<NodeIndex>,
    runs: Vec<u64>,
    costs: Vec<Cost>,
    superblocks: BTreeMap<Superblock, Reading>,
}

struct Ledgers<'a> {
    program: &'a Program,
    by_graph: BTreeMap<GraphId, Ledger<'a>>,
}

pub fn profile(game: &Game, meters: &Meters, calibration: Calibration) -> Profile {
    let seconds = |reading: &Reading| {
        (reading.nanoseconds as f64 / 1e9 - reading.timings as f64 * calibration.timing).max(0.0)
    };
    let cost = |reading: &Reading| Cost { work: reading.work, seconds: seconds(reading) };
    let mut ledgers = Ledgers { program: game.program(true), by_graph: BTreeMap::new() };
    ledgers.enter(meters, cost);
    ledgers.add_plain_ops(game.program(false), calibration.op);

    let mut profile = Profile { steps: meters.steps, ..Profile::default() };
    let mut chores = meters.chores.each_ref().map(cost);
    for mut ledger in ledgers.by_graph.into_values() {
        ledger.share_out_superblocks();
        let sum = ledger.sum();
        if ledger.is_followed_expression() {
            chores[Chore::Following as usize] += sum.cost;
        } else {
            profile.total += sum.cost;
            profile.graphs.push(sum);
            profile.nodes.extend(ledger.nodes());
        }
    }
    for chore in Chore::ALL {
        let cost = chores[chore as usize];
        profile.total += cost;
        profile.chores.extend((cost != Cost::default()).then_some((chore.label(), cost)));
    }
    profile.graphs.sort_by_key(|graph| Reverse(graph.cost.work));
    profile.nodes.sort_by_key(|node| Reverse(node.cost.work));
    profile.chores.sort_by_key(|(_, cost)| Reverse(cost.work));
    profile
}

impl<'a> Ledgers<'a> {
    fn of(&mut self, graph: GraphId) -> &mut Ledger<'a> {
        let graphs = &self.program.graphs;
        self.by_graph.entry(graph).or_insert_with(|| Ledger::new(&graphs[graph.index()]))
    }

    /// Enters each reading under its node, or else under the superblock that it paid for.
    fn enter(&mut self, meters: &Meters, cost: impl Fn(&Reading) -> Cost) {
        let program = self.program;
        let entries = entries(program);
        for (op, reading) in meters.ops.iter().enumerate().filter(|(_, it)| it.runs > 0) {
            let site = program.sites[op];
            let (graph, superblock) = match (program.ops[op], &program.vertex(site).operation) {
                _ if let Some(root) = entries.get(&op) => {
                    (root.graph, Superblock::Entry(root.vertex))
                }
                (Op::Call { .. } | Op::Enter { .. }, operation)
                    if let Some(function) = operation.callee() =>
                {
                    (function, Superblock::Entry(root_of(&program.graphs[function.index()])))
                }
                (op, _) if op.is_back_edge() => (site.graph, Superblock::Pass(site.vertex)),
                (Op::Spend { .. }, _) => (site.graph, Superblock::At(site.vertex)),
                _ if program.is_probe(op) => {
                    self.of(site.graph).runs[site.vertex.index()] += reading.runs;
                    continue;
                }
                _ => {
                    self.of(site.graph).charge(site.vertex, cost(reading));
                    continue;
                }
            };
            let paid = self.of(graph).superblocks.entry(superblock).or_default();
            paid.runs += reading.runs;
            paid.work += reading.work;
        }
    }

    /// Estimates the time of the ops that are too quick to measure, from the code without probes.
    fn add_plain_ops(&mut self, plain: &Program, op_seconds: f64) {
        for (at, (op, site)) in plain.ops.iter().zip(&plain.sites).enumerate() {
            // A Function's own code stands for all its inlined copies.
            if let (Some(ledger), None) = (self.by_graph.get_mut(&site.graph), plain.inlined_at(at))
            {
                let ops = effort(op) * ledger.times_run(op, site.vertex) as f64;
                ledger.charge(site.vertex, Cost::of_time(ops * op_seconds));
            }
        }
        for ledger in self.by_graph.values_mut() {
            for (superblock, paid) in ledger.superblocks.clone() {
                if let Superblock::Entry(root) = superblock {
                    let ops = ENTRY_EFFORT * paid.runs as f64;
                    ledger.charge(root, Cost::of_time(ops * op_seconds));
                }
            }
        }
    }
}

/// The cost of entering and leaving a flow, a Function or a visit, in plain ops.
const ENTRY_EFFORT: f64 = 3.0;

/// About how many plain ops an op is worth, unless its time is counted elsewhere.
fn effort(op: &Op) -> f64 {
    match op {
        Op::Act { .. } | Op::Native { .. } | Op::Defer { .. } => 0.0,
        Op::End | Op::EndVisit | Op::Return | Op::ReturnScalar { .. } => 0.0,
        Op::Grid(_) | Op::JumpCellIs { .. } | Op::SwapMe { .. } | Op::RandomTurn { .. } => 3.0,
        Op::Remainder { .. } | Op::LoadTable { .. } | Op::StoreTable { .. } => 2.0,
        Op::Evaluate { .. } => 5.0,
        _ => 1.0,
    }
}

/// By the op that it starts at: the node that begins each flow and each visit.
fn entries(program: &Program) -> FxHashMap<usize, Site> {
    let flows = program.handlers.iter().flat_map(|handler| {
        handler.entries.iter().flatten().map(|entry| (entry.op as usize, handler.site))
    });
    let graphs = program.graphs.iter().zip(&program.functions).enumerate();
    let elements = graphs.filter(|(_, (it, entry))| it.kind == GraphKind::Element && entry.op != 0);
    let visits = elements.map(|(index, (graph, entry))| {
        (entry.op as usize, Site { graph: GraphId::from_index(index), vertex: root_of(graph) })
    });
    flows.chain(visits).collect()
}

/// Where a function or an element starts.
fn root_of(graph: &Graph) -> NodeIndex {
    graph.flow_order.first().copied().unwrap_or_default()
}

impl<'a> Ledger<'a> {
    fn new(graph: &'a Graph) -> Self {
        let vertices = || graph.model.node_indices();
        let nodes = vertices().filter(|&vertex| graph.model[vertex].node.is_some());
        let by_id: FxHashMap<&str, NodeIndex> = nodes.map(|it| (graph.id(it), it)).collect();
        let owner = |vertex: NodeIndex| match graph.model[vertex].node {
            Some(_) => vertex,
            None => by_id.get(graph.id(vertex)).copied().unwrap_or(root_of(graph)),
        };
        Self {
            graph,
            owners: vertices().map(owner).collect(),
            runs: vec![0; graph.model.node_count()],
            costs: vec![Cost::default(); graph.model.node_count()],
            superblocks: BTreeMap::new(),
        }
    }

    /// Such a graph is made for a property, and has no nodes.
    fn is_followed_expression(&self) -> bool {
        self.graph.model[root_of(self.graph)].node.is_none()
    }

    fn charge(&mut self, vertex: NodeIndex, cost: Cost) {
        self.costs[self.owners[vertex.index()].index()] += cost;
    }

    /// About how often an op of this vertex has run.
    fn times_run(&self, op: &Op, vertex: NodeIndex) -> u64 {
        let node = self.owners[vertex.index()];
        let starts = |superblock| self.superblocks.get(&superblock).map_or(0, |paid| paid.runs);
        match self.graph.operation(node) {
            _ if self.is_followed_expression() => starts(Superblock::Entry(node)),
            operation if op.is_back_edge() || matches!(operation, Operation::While) => {
                starts(Superblock::Pass(node))
            }
            Operation::WaitUntil => self.runs[node.index()] + starts(Superblock::At(node)),
            _ => self.runs[node.index()],
        }
    }

    fn share_out_superblocks(&mut self) {
        let superblocks = Superblocks::new(self.graph);
        for (superblock, paid) in self.superblocks.clone() {
            let members =
                superblocks.members(superblock, paid.runs, |node| self.runs[node.index()]);
            let mut weights: BTreeMap<NodeIndex, u128> = BTreeMap::new();
            for (vertex, weight) in members {
                *weights.entry(self.owners[vertex.index()]).or_default() += weight;
            }
            // Rounding the running total, and not each share, loses no unit.
            let (whole, mut weighed, mut given) = (weights.values().sum::<u128>(), 0, 0);
            for (node, weight) in weights {
                weighed += weight;
                let due = ((u128::from(paid.work) * weighed + whole / 2) / whole) as u64;
                self.charge(node, Cost::of_work(due - given));
                given = due;
            }
        }
    }

    fn sum(&self) -> GraphCost {
        let entries = self.superblocks.iter().filter(|(it, _)| matches!(it, Superblock::Entry(_)));
        let mut cost = Cost::default();
        self.costs.iter().for_each(|own| cost += *own);
        let runs = entries.map(|(_, paid)| paid.runs).sum();
        GraphCost { kind: self.graph.kind, name: self.graph.name.clone(), runs, cost }
    }

    fn nodes(&self) -> impl Iterator<Item = NodeCost> {
        let accounts = self.graph.model.node_weights().zip(&self.runs).zip(&self.costs);
        let used = accounts.filter(|((_, runs), cost)| **runs > 0 || **cost != Cost::default());
        used.filter_map(|((vertex, &runs), &cost)| {
            Some(NodeCost {
                kind: self.graph.kind,
                graph: self.graph.name.clone(),
                id: vertex.place.node.clone().unwrap_or_default(),
                ty: vertex.node.as_ref()?.name,
                span: vertex.place.span,
                runs,
                cost,
            })
        })
    }
}
