//! Ends a flow that has failed, and keeps the record of where and why.

use rustc_hash::FxHashMap;

use super::Machine;
use super::inspector::Inspector;
use super::visits::Visit;
use crate::base::words::quoted;
use crate::base::{Diagnostic, Fault, FileId, Problem, Span};
use crate::content::format::GraphKind;
use crate::lang::check::{Exit, Graph, Operation};
use crate::lang::program::{Program, Site};

/// The work that reporting an error counts as.
const ERROR_WORK: i64 = 200;

#[derive(Clone, Debug)]
pub struct RunError {
    /// The first time that it happened.
    pub problem: Problem,
    pub times: u64,
}

/// One entry for each place that has failed, however often.
#[derive(Clone, Debug, Default)]
pub struct Errors {
    pub found: Vec<RunError>,
    /// How many of those a front end has taken.
    told: usize,
    by_place: FxHashMap<Span, usize>,
    /// The last frame of the grid in which each place failed.
    last_frames: FxHashMap<Span, u64>,
    total: u64,
}

impl Errors {
    /// After a reload, a place in the new files is not the place that it was in the old.
    pub fn forget_places(&mut self) {
        self.by_place.clear();
        self.last_frames.clear();
    }

    fn count(&mut self, span: Span, describe: impl FnOnce() -> RunError) {
        self.total += 1;
        match self.by_place.get(&span) {
            Some(&known) => self.found[known].times += 1,
            None => {
                self.by_place.insert(span, self.found.len());
                self.found.push(describe());
            }
        }
    }

    pub fn take_new(&mut self) -> &[RunError] {
        &self.found[std::mem::replace(&mut self.told, self.found.len())..]
    }

    pub fn total(&self) -> u64 {
        self.total
    }
}

impl Machine {
    /// Reports a fault and drops the running flow; if a limit was passed, its senders too.
    #[cold]
    pub(super) fn abort(&mut self, program: &Program, fault: Fault) {
        // A followed property that waits for another has not failed.
        if self.state.world.following.wanted.is_some() {
            self.unwind();
            self.observe(|it| it.meter_fault());
            return;
        }
        self.sample(program);
        let site = self.blamed.take().unwrap_or(program.sites[self.stack.cursor.op - 1]);
        self.abort_at(program, site, fault);
    }

    /// The same for a flow that has no work left to start with. Its trigger is blamed, because what
    /// its first op belongs to depends on the lowering.
    #[cold]
    pub(super) fn abort_start(&mut self, program: &Program, fault: Fault) {
        let of_visit = |visit: Visit| {
            let first = program.sites[program.elements[usize::from(visit.element)].op as usize];
            let graph = program.graph(first);
            let is_visit = |node: &&_| matches!(graph.operation(**node), Operation::Visit);
            Some(Site { vertex: *graph.flow_order.iter().find(is_visit)?, ..first })
        };
        let trigger = match self.visits.current {
            Some(visit) => of_visit(visit),
            None => self.dispatches.last().map(|it| program.handlers[it.handler.0 as usize].site),
        };
        self.abort_at(program, trigger.unwrap_or(program.sites[self.stack.cursor.op - 1]), fault);
    }

    fn abort_at(&mut self, program: &Program, site: Site, fault: Fault) {
        let fault = self.stop_element(fault);
        let (span, frame) = (program.vertex(site).place.span, self.state.world.grid.frame);
        // Every cell of an element may fail in the same way, which a trace tells once in a frame.
        let is_told = self.visits.current.is_some()
            && self.errors.last_frames.insert(span, frame) == Some(frame);
        if !is_told || self.observe(|it| it.is_tracing()) == Some(true) {
            self.observe(|it| it.trace_error(program, site, fault.message()));
        }
        self.watch(|it, machine| {
            it.at_error(machine, program, &fault, !machine.errors.by_place.contains_key(&span))
        });
        let mut errors = std::mem::take(&mut self.errors);
        errors.count(span, || {
            self.inspect().describe(program, site, &fault, self.spenders(program, &fault))
        });
        self.errors = errors;
        if fault.is_limit() {
            self.dispatches.truncate(1);
        }
        self.unwind();
        self.spare_some_work(&fault);
    }

    /// Where the work went, if a fault is that the step has none left.
    fn spenders(&self, program: &Program, fault: &Fault) -> Vec<String> {
        let is_overrun = fault.is_limit() && self.state.world.budget.work < 0;
        if is_overrun && self.visits.current.is_none() {
            self.samples.summary(program)
        } else {
            Vec::new()
        }
    }

    fn unwind(&mut self) {
        self.blamed = None;
        if let Some(dispatch) = self.dispatches.last() {
            self.calls.truncate(dispatch.calls);
            self.stack.boxed.truncate(dispatch.boxed);
            self.arguments.truncate(dispatch.arguments.end);
        }
        self.memos.forget_all();
    }

    fn spare_some_work(&mut self, fault: &Fault) {
        self.observe(|it| it.meter_fault());
        let work = &mut self.state.world.budget.work;
        if *work < 0 && fault.is_limit() {
            // The flows that come later in the step still get to run, but all of them together
            // cannot take more than a quarter of the limit again.
            (*work, self.spare_work) = (self.spare_work as i64, self.spare_work / 2);
            self.samples.restart(*work);
        } else {
            *work -= ERROR_WORK.min(*work / 16).max(1);
        }
    }

    pub fn store_saved_variables(&mut self, program: &Program) {
        if let Err(fault) = self.state.world.saving().store_saved_variables() {
            self.report_outside_flows(program, &fault, "while saving a variable");
        }
    }

    /// Reports a fault that no node is to blame for, at the top of `game.json`.
    pub fn report_outside_flows(&mut self, program: &Program, fault: &Fault, during: &str) {
        let span = Span::new(FileId(0), 0..0);
        self.observe(|it| it.trace_note(&format!("error: {}", fault.message())));
        self.samples
            .note(self.state.world.budget.work, super::samples::Spender::Chore(self.samples.chore));
        let spenders = self.spenders(program, fault);
        self.errors.count(span, || {
            let mut diagnostic = Diagnostic::error(span, fault.message());
            diagnostic.note(format!("in step {}, {during}", self.state.world.step)).help =
                fault.help().map(String::from);
            spenders.into_iter().for_each(|note| _ = diagnostic.note(note));
            RunError { problem: Problem::new(diagnostic, &program.sources), times: 1 }
        });
        self.spare_some_work(fault);
    }
}

impl Inspector<'_> {
    fn describe(
        &self,
        program: &Program,
        site: Site,
        fault: &Fault,
        notes: Vec<String>,
    ) -> RunError {
        const MOST_LINKS: usize = 12;
        let world = &self.state.world;
        let mut diagnostic = Diagnostic::of_fault(program.vertex(site).place.clone(), fault);
        let graph = program.graph(site);
        let mut whereabouts = format!("in step {}", world.step);
        whereabouts.extend(
            self.cursor
                .this
                .map(|this| format!(", on {}", quoted(&world.printer().object_name(this)))),
        );
        whereabouts.extend(self.visits.current.map(|Visit { element, origin: [x, y] }| {
            format!(
                ", in the visit of {} to cell [{x}, {y}]",
                quoted(&world.catalog.element_name(element))
            )
        }));
        whereabouts.extend(
            (!graph.name.is_empty() && graph.kind != GraphKind::Element)
                .then(|| format!(", in {}", quoted(&graph.name))),
        );
        whereabouts
            .extend(enclosing_loop(graph, site).map(|id| format!(", inside the loop `{id}`")));
        diagnostic.note(whereabouts);

        let links = self.links(program);
        for &(how, site) in links.iter().take(MOST_LINKS) {
            let (graph, place) =
                (program.graph(site), program.sources.locate(program.vertex(site).place.span));
            diagnostic.note(format!(
                "{how} {} of {} at {place}",
                quoted(graph.id(site.vertex)),
                quoted(&graph.name)
            ));
        }
        if let Some(more @ 1..) = links.len().checked_sub(MOST_LINKS) {
            diagnostic.note(format!("and so on, {more} more deep"));
        }
        notes.into_iter().for_each(|note| _ = diagnostic.note(note));
        RunError { problem: Problem::new(diagnostic, &program.sources), times: 1 }
    }
}

/// The id of a loop that the site is in, on the first path that leads to it.
fn enclosing_loop(graph: &Graph, site: Site) -> Option<&str> {
    const FURTHEST: usize = 1000;
    let mut vertex = site.vertex;
    for _ in 0..FURTHEST {
        vertex = match graph.entrances(vertex).next() {
            Some((from, Exit::Branch(_))) if graph.operation(from).is_loop() => {
                return Some(graph.id(from));
            }
            Some((from, _)) => from,
            None if graph.is_flow_node(vertex) => return None,
            None => graph.readers(vertex).next()?,
        };
    }
    None
}
