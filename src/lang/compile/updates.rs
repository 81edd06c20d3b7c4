//! Lowers the setting of a variable to an update of itself, which happens where the variable is.
//!
//! A run error must leave the variable as it was. One update sees to that itself. A chain of them, such as
//! `append(remove($trail, 0), here)`, is first tried on a stand-in for the list, and is committed once all have worked.

use std::sync::Arc;

use petgraph::graph::NodeIndex;

use super::Lowering;
use crate::base::Bank;
use crate::lang::check::Operation;
use crate::lang::frame::{Home, Root, Source, Target};
use crate::lang::program::{Action, Probe};
use crate::lang::registry::{NativeCall, Node};

/// A vertex, and the node that it is.
type Update<'a> = (NodeIndex, &'a Arc<Node>);

/// The trace of each link of a chain runs those before it again.
const LONGEST_CHAIN: usize = 8;

impl<'a> Lowering<'a> {
    /// Lowers an assignment if its value can be made in place, and says whether it could.
    pub(super) fn update(
        &mut self,
        target: &Target,
        variable: NodeIndex,
        value: NodeIndex,
    ) -> bool {
        // The liveness pass moves a local into a chain, since no one sees it after a run error.
        let is_local = target.place.address().is_some_and(|it| it.home == Home::Frame);
        match self.updates_of(variable, value).as_deref() {
            Some(&[only]) => self.update_once(target, variable, only),
            Some(chain) if !is_local && !target.is_checked => self.update_in_chain(target, chain),
            _ => return false,
        }
        true
    }

    /// The updates that make `value` from the variable's own value, in the order in which they run.
    fn updates_of(&self, variable: NodeIndex, mut value: NodeIndex) -> Option<Vec<Update<'a>>> {
        let (graph, mut chain) = (self.graph, Vec::new());
        while chain.len() < LONGEST_CHAIN && !self.analysis.work.is_shared(value) {
            let Operation::Native(node) = graph.operation(value) else { return None };
            let input = *graph.inputs(value).first().filter(|_| node.updater().is_some())?;
            let is_check = matches!(graph.operation(input), Operation::Check);
            let first = if is_check { graph.inputs(input)[0] } else { input };
            let fits = node.in_place.is_none() || graph.model[first].ty == graph.model[value].ty;
            chain.insert(0, (value, node));
            if fits && graph.is_same_read(variable, first) {
                return (chain.len() == 1 || chain.iter().all(|(_, it)| it.splices))
                    .then_some(chain);
            }
            value = input;
        }
        None
    }

    fn update_once(&mut self, target: &Target, variable: NodeIndex, (update, node): Update) {
        let (graph, assignment) = (self.graph, self.code.site.vertex);
        let inputs = graph.inputs(update);
        // A value that is not there must fail at its own node, and before another input draws.
        let shows_order = |vertex: NodeIndex| {
            graph.model[vertex].place.node != graph.model[variable].place.node
                || graph.operation(vertex).is_observable()
        };
        let is_fixed = node.appends && self.address(variable).is_some();
        let mut passed_over = vec![inputs[0]];
        if !is_fixed && self.may_hold(update, shows_order) {
            let old = self.value(inputs[0]);
            self.discard(&old);
            passed_over.clear();
        }
        // Coverage hears of the nodes whose values are never made.
        passed_over.extend(node.appends.then_some(update));
        while let Some(vertex) = passed_over.pop() {
            self.code.site.vertex = vertex;
            self.probe(&[]);
            passed_over.extend(graph.inputs(vertex).into_iter().filter(|_| vertex != update));
        }
        self.code.site.vertex = update;
        let others = self.values(&inputs[1..]);
        let call = self.native_call(node, others, Some(target.clone()), Vec::new());
        if !node.appends {
            self.preview(target, std::slice::from_ref(&call));
        }
        self.code.site.vertex = assignment;
        let probe = if node.appends { Probe::Node(Vec::new()) } else { Probe::Tentative };
        self.before_write(probe, target, None);
        self.code.site.vertex = if node.appends { assignment } else { update };
        self.emit_native(call);
        self.code.site.vertex = assignment;
    }

    fn update_in_chain(&mut self, target: &Target, chain: &[Update]) {
        let (graph, assignment) = (self.graph, self.code.site.vertex);
        let from = self.value(graph.inputs(chain[0].0)[0]);
        let stand_in = self.frame.temporary(Bank::Boxed);
        self.act(Action::StandIn { from, to: stand_in });
        let mut calls = Vec::new();
        for &(update, node) in chain {
            self.code.site.vertex = update;
            let values = self.values(&graph.inputs(update)[1..]);
            let others = values.into_iter().map(|value| self.pinned(value)).collect();
            let call = self.native_call(node, others, Some(target.clone()), Vec::new());
            let subject = Target::unnamed(Root::Fixed(Source::Address(stand_in)), []);
            self.emit_call(NativeCall { subject: Some(subject), ..call.clone() });
            calls.push(call);
            self.preview(target, &calls);
        }
        self.code.site.vertex = assignment;
        self.discard(&Source::Moved(stand_in.at));
        self.before_write(Probe::Tentative, target, None);
        let inputs = calls.iter().flat_map(|call| &call.inputs);
        let spent = Vec::from_iter(inputs.map(|input| input.source.clone()));
        self.act(Action::Commit(calls));
        spent.iter().for_each(|source| self.discard(source));
    }

    /// A boxed variable may be, or may hold, the list that is about to change. So its value goes into a temporary.
    fn pinned(&mut self, value: Source) -> Source {
        let Source::Address(address) = value else { return value };
        if address.bank != Bank::Boxed {
            return value;
        }
        let to = self.frame.temporary(Bank::Boxed);
        self.store(value, to);
        Source::Moved(to.at)
    }

    /// Shows the running data node, whose value is what these calls would make of the variable.
    fn preview(&mut self, target: &Target, calls: &[NativeCall]) {
        if self.is_probed(self.code.site.vertex) {
            let to = self.frame.temporary(Bank::Boxed);
            let subject = Some(Target::unnamed(Root::Fixed(Source::Address(to)), []));
            let on_copy =
                |call: &NativeCall| NativeCall { subject: subject.clone(), ..call.clone() };
            let (from, calls) = (target.place.clone(), calls.iter().map(on_copy).collect());
            self.probes([Probe::Preview { from, to, calls }]);
        }
    }
}
