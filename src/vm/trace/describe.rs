//! Puts into words what the machine is doing. These words are a stored format: users keep them
//! as snapshots.

use super::{Line, Sort, TraceLevel, Tracer};
use crate::base::words::number;
use crate::base::{ColumnId, ContextId, HandlerId, Id, SignalId, StateId, TableId, Text, Value};
use crate::graph::{Member, Operation};
use crate::program::{Access, Program, Root, Site, Source, Target};
use crate::registry::{NameOf, Node, PortType, Role, Signal, Sort as PortSort};
use crate::vm::Machine;
use crate::world::{Variable, World};

impl Machine {
    fn is_tracing(&self) -> bool {
        self.tracer.as_ref().is_some_and(|tracer| tracer.is_on(self.state.world.step))
    }

    fn note(
        &mut self,
        depth: usize,
        sort: Sort,
        graph: &Text,
        detail: String,
        level: Option<TraceLevel>,
    ) {
        let (world, Some(tracer)) = (&self.state.world, &mut self.tracer) else { return };
        let this = self.cursor.this.filter(|_| depth > 0);
        let object = this.map_or(String::new(), |this| world.object_name(this));
        let kind =
            this.map(|this| world.catalog.kinds.name(world.objects.slots[this.slot as usize].kind));
        let Tracer { options, .. } = &*tracer;
        let names_object =
            |name: &String| *name == object || kind.is_some_and(|kind| **kind == **name);
        let is_wanted = (options.objects.is_empty() || options.objects.iter().any(names_object))
            && (options.graphs.is_empty() || options.graphs.iter().any(|name| **name == **graph));
        tracer.note(
            Line { step: world.step, depth, sort, object, graph: Text::clone(graph), detail },
            level,
            is_wanted,
        );
    }

    fn amend(&mut self, level: TraceLevel, change: impl FnOnce(&mut String)) {
        if let Some(tracer) = &mut self.tracer {
            tracer.amend(level, change);
        }
    }

    /// The depth of the running flow's nodes.
    fn depth(&self) -> usize {
        2 * self.dispatches.len() + self.calls.len()
    }

    pub(in crate::vm) fn trace_cause(
        &mut self,
        signal: &Signal,
        cause: impl FnOnce(&World) -> String,
    ) {
        if self.is_tracing() {
            // An input that nothing hears is left out, but an event that a script sent is not.
            let level = matches!(signal, Signal::Event(_)).then_some(TraceLevel::Events);
            self.note(0, Sort::Cause, &Text::default(), cause(&self.state.world), level);
        }
    }

    /// Notes something that a script does to the world.
    pub fn trace_note(&mut self, note: &str) {
        if self.is_tracing() {
            self.note(0, Sort::Cause, &Text::default(), note.into(), Some(TraceLevel::Changes));
        }
    }

    pub(in crate::vm) fn trace_timer(&mut self, program: &Program, signal: SignalId) {
        if let signal @ Signal::Timer(name) = &program.signals[signal.index()] {
            self.trace_cause(signal, |_| format!("timer {name}"));
        }
    }

    pub(in crate::vm) fn trace_flow(&mut self, program: &Program, handler: HandlerId) {
        if self.is_tracing() {
            let handler = &program.handlers[handler.index()];
            let is_routine =
                matches!(handler.trigger.signal, Signal::Step | Signal::EndStep | Signal::Follow);
            let level = (!is_routine).then_some(TraceLevel::Events);
            self.note(
                self.depth() - 1,
                Sort::Flow,
                &program.graph(handler.site).name,
                String::new(),
                level,
            );
        }
    }

    pub(in crate::vm) fn trace_resume(&mut self, program: &Program, handler: HandlerId) {
        if !self.is_tracing() {
            return;
        }
        self.note(0, Sort::Cause, &Text::default(), "resume".into(), None);
        self.note(
            1,
            Sort::Flow,
            &program.graph(program.handlers[handler.index()].site).name,
            String::new(),
            None,
        );
        let calls = self.calls.iter().map(|call| call.return_to as usize);
        for (depth, op) in (2..).zip(calls.chain([self.cursor.op]).collect::<Vec<_>>()) {
            let site = program.sites[op - 1];
            let detail = match program.vertex(site).operation {
                Operation::Call(function) => program.graphs[function.index()].name.to_string(),
                _ => "over".into(),
            };
            // A `wait_until` wakes in every step, mostly to wait again.
            let level = matches!(program.vertex(site).operation, Operation::Wait)
                .then_some(TraceLevel::Nodes);
            self.note_node(program, site, depth, detail, level);
        }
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

    pub(in crate::vm) fn trace_error(&mut self, program: &Program, site: Site, message: &str) {
        if self.is_tracing() {
            let place = &program.vertex(site).place;
            let sort = Sort::Error { id: place.node.clone().unwrap_or_default(), span: place.span };
            self.note(
                self.depth(),
                sort,
                &program.graph(site).name,
                message.into(),
                Some(TraceLevel::Events),
            );
        }
    }

    pub(in crate::vm) fn trace_probe(&mut self, program: &Program, sources: &[Source]) {
        let site = program.sites[self.cursor.op - 1];
        let vertex = program.vertex(site);
        let Some(node) = &vertex.node else { return };
        let values: Vec<Value> = sources.iter().map(|source| self.peek(source)).collect();
        let answer = match (&vertex.operation, &values[..]) {
            (Operation::If(comparison), [a, b]) => Some(comparison.holds(a, b)),
            (Operation::Branch, [condition]) => Some(*condition == Value::Boolean(true)),
            _ => None,
        };
        if let Some(tracer) = &mut self.tracer {
            *tracer.runs.entry((vertex.place.span, answer)).or_default() += 1;
        }
        if self.is_tracing() {
            let (detail, level) = match node.role {
                Role::Data => (self.state.world.show(&values[0]), TraceLevel::Values),
                Role::Trigger => (self.describe_trigger(&vertex.operation), TraceLevel::Nodes),
                Role::Action => self.describe_action(program, site, node, &values),
            };
            let detail = match answer.filter(|_| values.len() == 2) {
                Some(answer) => format!("{detail} -> {answer}"),
                None => detail,
            };
            self.note_node(program, site, self.depth(), detail, Some(level));
        }
    }

    fn describe_trigger(&self, operation: &Operation) -> String {
        let Operation::Trigger(trigger) = operation else { return String::new() };
        let variables = &self.state.world.objects.variables.scalars;
        let mode = trigger
            .modes
            .as_ref()
            .map(|modes| &modes.names[variables[self.cursor.own + modes.offset as usize] as usize]);
        mode.map_or(String::new(), |mode| format!("[{mode}]"))
    }

    fn describe_action(
        &self,
        program: &Program,
        site: Site,
        node: &Node,
        values: &[Value],
    ) -> (String, TraceLevel) {
        let (world, graph) = (&self.state.world, program.graph(site));
        let named = |names: &mut dyn Iterator<Item = &str>, values: &[Value]| {
            let pairs: Vec<String> = names
                .zip(values)
                .map(|(name, value)| format!("{name}: {}", world.show(value)))
                .collect();
            pairs.join(", ")
        };
        let to = |word: &str, target: &Value| match target.as_object() {
            Some(object) if Some(object) == self.cursor.this => String::new(),
            _ => format!(" {word} {}", world.show(target)),
        };
        let detail = match graph.operation(site.vertex) {
            Operation::Send(event) => {
                return (
                    world.show_event(event, &values[1..]) + &to("to", &values[0]),
                    TraceLevel::Events,
                );
            }
            Operation::Broadcast(event) => {
                return (world.show_event(event, values), TraceLevel::Events);
            }
            Operation::If(comparison) => format!(
                "{} {} {}",
                world.show(&values[0]),
                comparison.symbol(),
                world.show(&values[1])
            ),
            Operation::Call(function) => {
                let function = &program.graphs[function.index()];
                format!("{}({})", function.name, named(&mut function.locals.names(), values))
            }
            Operation::Return => named(&mut graph.outputs.iter().map(|(name, _)| &**name), values),
            Operation::Create(members) => {
                let name = |member: &Member| match *member {
                    Member::Field(field) => world.catalog.fields.name(field).to_string(),
                    Member::Property(property) => format!("transform.{}", property.name()),
                };
                let names: Vec<String> = members.iter().map(name).collect();
                let starts = named(&mut names.iter().map(String::as_str), &values[1..]);
                world.show(&values[0])
                    + &if starts.is_empty() { starts } else { format!("({starts})") }
            }
            &Operation::SetMode(trigger, _, mode) => {
                let Operation::Trigger(found) = graph.operation(trigger) else {
                    return (String::new(), TraceLevel::Nodes);
                };
                let name = |mode: usize| {
                    found
                        .modes
                        .as_ref()
                        .map_or(String::new(), |modes| format!("[{}]", modes.names[mode]))
                };
                return change(
                    graph.id(trigger),
                    name(values[0].to_scalar() as usize),
                    name(mode as usize),
                );
            }
            Operation::StopFlows(trigger) => graph.id(*trigger).into(),
            Operation::StartTimer(timer) => {
                let when = if values[1] == Value::Boolean(true) { "every" } else { "in" };
                format!("{timer} {when} {} s{}", world.show(&values[0]), to("on", &values[2]))
            }
            Operation::StopTimer(timer) => format!("{timer}{}", to("on", &values[0])),
            Operation::Wait => format!("{} s", world.show(&values[0])),
            Operation::Repeat => format!("{} times", world.show(&values[0])),
            Operation::Destroy => return (world.show(&values[0]), TraceLevel::Changes),
            Operation::Native(_) => return (self.describe_inputs(node, values), node.trace_level),
            Operation::WriteCell => String::new(),
            _ => values.first().map_or(String::new(), |value| world.show(value)),
        };
        (detail, TraceLevel::Nodes)
    }

    /// A native node's inputs: the first bare, the others by name, and none that is left out.
    fn describe_inputs(&self, node: &Node, values: &[Value]) -> String {
        let (world, mut parts) = (&self.state.world, Vec::new());
        for (port, value) in
            node.inputs.iter().filter(|port| port.sort != PortSort::Values).zip(values)
        {
            let position = value.to_scalar() as usize;
            let shown = match (&port.ty, value) {
                (_, Value::None) if !port.is_required() && port.name != "target" => continue,
                (_, &Value::Object(object))
                    if port.name == "target"
                        && Some(object) == self.cursor.this
                        && !parts.is_empty() =>
                {
                    continue;
                }
                (PortType::Choice(choices), _) => choices[position].to_string(),
                (PortType::Name(NameOf::Table), Value::Number(_)) => {
                    world.catalog.tables.name(TableId::from_index(position)).to_string()
                }
                (PortType::Name(NameOf::Context), _) => {
                    world.catalog.contexts.name(ContextId::from_index(position)).to_string()
                }
                _ => world.show(value),
            };
            parts.push(if parts.is_empty() { shown } else { format!("{}: {shown}", port.name) });
        }
        parts.join(", ")
    }

    pub(in crate::vm) fn trace_result(&mut self, result: impl FnOnce(&World) -> String) {
        if self.is_tracing() {
            let result = result(&self.state.world);
            self.amend(TraceLevel::Changes, |detail| detail.extend([" -> ", &result]));
        }
    }

    fn trace_change(&mut self, name: &str, before: String, after: String) {
        let (words, level) = change(name, before, after);
        self.amend(level, |detail| *detail = words);
    }

    pub(in crate::vm) fn trace_state(&mut self, before: StateId) {
        if self.is_tracing() {
            let world = &self.state.world;
            let [before, after] =
                [before, world.state].map(|state| world.catalog.states.name(state).to_string());
            let (words, level) = change("state", before, after);
            self.amend(
                if level == TraceLevel::Changes { TraceLevel::Events } else { level },
                |detail| *detail = words,
            );
        }
    }

    pub(in crate::vm) fn trace_cell(
        &mut self,
        table: TableId,
        row: usize,
        column: ColumnId,
        value: &Value,
    ) {
        if self.is_tracing() {
            let world = &self.state.world;
            let row_name = world.tables[table.index()].row_names[row].clone();
            let shown_row = row_name.map_or(row.to_string(), |name| world.show(&Value::Text(name)));
            let name = format!(
                "{}[{shown_row}].{}",
                world.catalog.tables.name(table),
                world.catalog.tables[table].columns.name(column)
            );
            self.trace_change(
                &name,
                world.show(&world.cell(table, row, column)),
                world.show(value),
            );
        }
    }

    /// The value of the part of a variable that a target names.
    pub(in crate::vm) fn show_target(&self, target: &Target, variable: Option<Variable>) -> String {
        let whole = match (&target.root, variable) {
            (&Root::Local(_, cell), _) => Some(self.peek(&Source::Cell(cell))),
            (_, variable) => variable.and_then(|variable| self.state.world.read(variable).ok()),
        };
        let part = target.path.iter().fold(whole, |part, access| match (part?, access) {
            (Value::Vector(vector), &Access::Axis(axis)) => Some(Value::Number(vector[axis])),
            (list, Access::Item(index)) => {
                list.items().get(self.peek(index).to_scalar() as usize).cloned()
            }
            _ => None,
        });
        part.map_or(String::new(), |part| self.state.world.show(&part))
    }

    pub(in crate::vm) fn trace_assignment(
        &mut self,
        program: &Program,
        target: &Target,
        variable: Option<Variable>,
        before: String,
    ) {
        let site = program.sites[self.cursor.op - 1];
        if !self.is_tracing() || program.vertex(site).node.is_none() {
            return;
        }
        let mut name = match (&target.root, variable) {
            (&Root::Local(id, _), _) => program.graph(site).locals.name(id).to_string(),
            (_, variable) => variable.map_or(String::new(), |variable| {
                self.state.world.variable_name(variable, self.cursor.this)
            }),
        };
        for access in &target.path {
            name += &match access {
                Access::Item(index) => format!("[{}]", self.state.world.show(&self.peek(index))),
                &Access::Axis(axis) => AXES[axis].into(),
            };
        }
        // A local is gone when its flow ends, so it is no change to the game.
        let (words, level) = change(&name, before, self.show_target(target, variable));
        self.amend(if variable.is_some() { level } else { TraceLevel::Nodes }, |detail| {
            *detail = words
        });
    }

    pub(in crate::vm) fn trace_tween(
        &mut self,
        variable: Variable,
        axis: Option<usize>,
        to: &Value,
        seconds: f64,
    ) {
        if self.is_tracing() {
            let world = &self.state.world;
            let (name, axis) = (
                world.variable_name(variable, self.cursor.this),
                axis.map_or("", |axis| AXES[axis]),
            );
            let words = format!("{name}{axis} to {} in {} s", world.show(to), number(seconds));
            self.amend(TraceLevel::Changes, |detail| *detail = words);
        }
    }
}

const AXES: [&str; 2] = [".x", ".y"];

fn change(name: &str, before: String, after: String) -> (String, TraceLevel) {
    // Two values that have been cut short may differ in what is not shown.
    if before == after && !after.contains('…') {
        (format!("{name} stays {after}"), TraceLevel::Nodes)
    } else {
        (format!("{name} {before} -> {after}"), TraceLevel::Changes)
    }
}
