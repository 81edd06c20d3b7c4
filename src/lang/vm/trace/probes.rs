//! Notes a line for each cause, flow, node and error, if the trace's filters may want it.

use super::{Line, Sort};
use crate::base::{GraphId, HandlerId, Id, Place, SignalId, Text, Value};
use crate::content::format::TraceLevel;
use crate::lang::check::Operation;
use crate::lang::frame::Source;
use crate::lang::program::{Program, Site};
use crate::lang::registry::{Role, Signal};
use crate::lang::vm::trace::Observer;
use crate::lang::vm::visits::Visit;
use crate::world::World;

impl Observer<'_> {
    pub fn is_tracing(&self) -> bool {
        self.tracer.is_on(self.flow.state.world.step)
    }

    /// Whether anything shows the values of data nodes now.
    pub fn shows_values(&self) -> bool {
        let has_activity = self.tracer.watch.as_ref().is_some_and(|watch| watch.activity.is_some());
        has_activity || (self.is_tracing() && self.tracer.options.level == TraceLevel::Values)
    }

    /// Whether the filters let through what runs in `graph` on the running flow's object.
    fn is_wanted(&self, graph: &str) -> bool {
        let (world, tracer) = (&self.flow.state.world, &self.tracer);
        let objects = &tracer.options.objects;
        let names_object = |this: crate::base::ObjectId| {
            let kind = world.catalog.kinds.name(world.objects[this].kind);
            objects.iter().any(|name| **name == **kind)
                || objects.contains(&world.printer().object_name(this))
        };
        let is_chosen = match self.flow.visits.current {
            Some(_) => !tracer.is_aside,
            None if objects.is_empty() => !tracer.options.names_visits(),
            None => self.flow.cursor.this.is_some_and(names_object),
        };
        is_chosen && !tracer.is_following && tracer.options.shows_graph(graph)
    }

    pub(super) fn note(
        &mut self,
        depth: usize,
        sort: Sort,
        graph: &Text,
        detail: String,
        level: Option<TraceLevel>,
    ) {
        // What a script does and what goes wrong are part of every trace.
        let is_wanted = matches!(sort, Sort::Cause | Sort::Error { .. }) || self.is_wanted(graph);
        let world = &self.flow.state.world;
        let object = match (self.flow.cursor.this, self.flow.visits.current) {
            (Some(this), _) if depth > 0 => world.printer().object_name(this),
            (_, Some(Visit { origin: [x, y], .. })) if depth > 0 => format!("cell [{x}, {y}]"),
            _ => String::new(),
        };
        let line = Line {
            step: world.step,
            depth,
            sort,
            object,
            graph: Text::clone(graph),
            detail,
            change: None,
        };
        self.tracer.note(line, level, is_wanted);
    }

    fn note_node(
        &mut self,
        program: &Program,
        site: Site,
        depth: usize,
        detail: String,
        level: Option<TraceLevel>,
    ) {
        let vertex = program.vertex(site);
        let (id, ty) = (
            vertex.place.node.clone().unwrap_or_default(),
            vertex.node.as_ref().map_or("", |node| node.name),
        );
        self.note(
            depth,
            Sort::Node { id, ty, span: vertex.place.span },
            &program.graph(site).name,
            detail,
            level,
        );
    }

    pub fn trace_cause(&mut self, signal: &Signal, cause: impl FnOnce(&World) -> String) {
        if self.is_tracing() {
            // An input that nothing hears is left out, but an event that a script sent is not.
            let level = matches!(signal, Signal::Event(_)).then_some(TraceLevel::Events);
            self.note(0, Sort::Cause, &Text::default(), cause(&self.flow.state.world), level);
        }
    }

    /// Notes something that is done from outside the game.
    pub fn trace_note(&mut self, note: &str) {
        if self.is_tracing() {
            self.note(0, Sort::Cause, &Text::default(), note.into(), Some(TraceLevel::Events));
        }
    }

    pub fn trace_timer(&mut self, program: &Program, signal: SignalId) {
        if let signal @ Signal::Timer(name) = &program.signals[signal.index()] {
            self.trace_cause(signal, |_| format!("timer {name}"));
        }
    }

    fn list_flow(&mut self) {
        if let Some((flows, dispatch)) = self.tracer.flows.as_mut().zip(self.flow.dispatches.last())
        {
            flows.insert((dispatch.handler, self.flow.cursor.this));
        }
    }

    pub fn trace_flow(&mut self, program: &Program, handler: HandlerId) {
        self.meter_flow(program, handler);
        self.list_flow();
        if self.is_tracing() {
            let handler = &program.handlers[handler.index()];
            let is_routine =
                matches!(handler.trigger.signal, Signal::Step | Signal::EndStep | Signal::Follow);
            let level = (!is_routine).then_some(TraceLevel::Events);
            self.note(
                2 * self.flow.dispatches.len() + self.flow.calls.len() - 1,
                Sort::Flow,
                &program.graph(handler.site).name,
                String::new(),
                level,
            );
        }
    }

    /// The line that the nodes of a Function stand under, when a script calls it.
    pub fn trace_script_call(&mut self, program: &Program, function: GraphId) {
        if self.is_tracing() {
            self.note(1, Sort::Flow, &program.graphs[function.index()].name, String::new(), None);
        }
    }

    pub fn trace_resume(&mut self, program: &Program) {
        self.list_flow();
        if !self.is_tracing() {
            return;
        }
        let calls = self.flow.calls.iter().map(|call| call.return_to as usize);
        let ops = Vec::from_iter(calls.chain([self.flow.cursor.op]));
        self.note(0, Sort::Cause, &Text::default(), "resume".into(), None);
        let graph = &program.graph(program.sites[ops[0] - 1]).name;
        self.note(1, Sort::Flow, graph, String::new(), None);
        for (depth, op) in (2..).zip(ops) {
            let site = program.sites[op - 1];
            let (detail, level) = match program.vertex(site).operation {
                Operation::Call(function) => {
                    (program.graphs[function.index()].name.to_string(), None)
                }
                Operation::Wait => ("over".into(), Some(TraceLevel::Nodes)),
                // A `wait_until` wakes in every step, mostly to wait again.
                _ => ("over".into(), None),
            };
            self.note_node(program, site, depth, detail, level);
        }
    }

    pub fn trace_error(&mut self, program: &Program, site: Site, message: &str) {
        self.tracer.old_value = None;
        // An error shows even in a visit that does not.
        let is_aside = std::mem::take(&mut self.tracer.is_aside);
        if self.is_tracing() {
            if is_aside {
                self.note_visit(false);
            }
            let place = &program.vertex(site).place;
            let sort = Sort::Error { id: place.node.clone().unwrap_or_default(), span: place.span };
            self.note(
                self.flow.depth(program),
                sort,
                &program.graph(site).name,
                message.into(),
                Some(TraceLevel::Events),
            );
        }
        self.tracer.is_aside = is_aside;
    }

    /// Tells of the outputs and the exit of the native action that has just run.
    pub fn tell_of_results(&mut self, program: &Program, results: &[Value]) {
        let site = self.flow.site(program);
        let (tracer, Some(node)) = (&mut *self.tracer, &program.vertex(site).node) else {
            return;
        };
        if let Some(exit) = results.get(node.outputs.len()).map(|exit| exit.to_scalar() as u32) {
            tracer.runs.iter_mut().for_each(|runs| *runs.entry((site, exit)).or_default() += 1);
            let activity = tracer.watch.as_mut().and_then(|watch| watch.activity.as_mut());
            activity.into_iter().for_each(|activity| activity.note_exit(exit));
        }
        if tracer.is_newest_wanted {
            self.trace_result(|world| super::describe::show_results(world, node, results));
        }
    }

    /// The line that the nodes of a Function stand under, when an expression calls it.
    pub fn trace_call(&mut self, program: &Program, inputs: &[Source]) {
        let site = self.flow.site(program);
        let (Some(function), true) = (program.vertex(site).operation.callee(), self.is_tracing())
        else {
            return;
        };
        let values = Vec::from_iter(inputs.iter().map(|input| self.flow.peek(input)));
        let Place { node, span } = program.vertex(site).place.clone();
        let sort = Sort::Node { id: node.unwrap_or_else(|| "expr".into()), ty: "evaluate", span };
        let detail = self.flow.describe_call(&program.graphs[function.index()], &values);
        self.note(
            self.flow.depth(program),
            sort,
            &program.graph(site).name,
            detail,
            Some(TraceLevel::Nodes),
        );
    }

    pub fn trace_probe(&mut self, program: &Program, sources: &[Source], is_tentative: bool) {
        if self.tracer.meters.is_some() && self.tracer.runs.is_none() && !self.is_tracing() {
            return;
        }
        let site = self.flow.site(program);
        let vertex = program.vertex(site);
        let Some(node) = &vertex.node else { return };
        let branch = self.flow.branch_taken(vertex, sources).unwrap_or(0);
        let is_tracing = self.is_tracing();
        let tracer = &mut *self.tracer;
        // A native node's run is counted once it has chosen its exit.
        let has_yet_to_choose =
            vertex.operation.native().is_some_and(|node| !node.choices().is_empty());
        if let Some(runs) = tracer.runs.as_mut().filter(|_| !has_yet_to_choose) {
            *runs.entry((site, branch)).or_default() += 1;
        }
        tracer.is_newest_wanted = false;
        use Operation::{Assign, Broadcast, Call, Create, Native, Send, SetMode, Tween};
        let has_lines_under_it =
            matches!(vertex.operation, Call(_) | Send(_) | Broadcast(_) | Create(..))
                || node.fires_triggers;
        let lowest = match &vertex.operation {
            _ if node.role == Role::Data => TraceLevel::Values,
            Assign(_) | Tween(_) | SetMode(..) => TraceLevel::Changes,
            Native(_) => node.trace_level,
            _ => TraceLevel::Nodes,
        };
        let (options, graph) = (&tracer.options, &*program.graph(site).name);
        let is_passed_over = node.role == Role::Data && sources.is_empty();
        let may_show = has_lines_under_it
            || (lowest <= options.level && options.shows_graph(graph) && !is_passed_over);
        // A preview has no value outside the traced steps, or if it fails.
        if !may_show
            && tracer.runs.is_none()
            && (node.appends || node.updater().is_none() || lowest > options.level)
        {
            tracer.mute(program, self.flow.cursor.op - 1);
        }
        if is_tracing && may_show && (has_lines_under_it || self.is_wanted(graph)) {
            let values: Vec<Value> = sources.iter().map(|source| self.flow.peek(source)).collect();
            let (detail, level) = self.flow.describe_node(program, site, node, &values, branch);
            self.note_node(
                program,
                site,
                self.flow.depth(program),
                detail,
                (!is_tentative).then_some(level),
            );
        }
    }
}
