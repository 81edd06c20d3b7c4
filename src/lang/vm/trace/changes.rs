//! Adds to a node's line what the node changed. These words are a stored format too.

use crate::base::vectors::AXES;
use crate::base::words::number;
use crate::base::{ColumnId, StateId, TableId, Value};
use crate::content::format::TraceLevel;
use crate::lang::check::Operation;
use crate::lang::frame::{Name, Place, Step, Target};
use crate::lang::program::Program;
use crate::lang::vm::trace::Observer;
use crate::world::{Variable, Watched, World};

/// The words for a name, its old value and its new one, and the lowest level that shows them.
pub(super) fn change([name, before, after]: &[String; 3]) -> (String, TraceLevel) {
    // Two values that have been cut short may differ in what is not shown.
    if before == after && !after.contains('…') {
        (format!("{name} stays {after}"), TraceLevel::Nodes)
    } else {
        (format!("{name} {before} -> {after}"), TraceLevel::Changes)
    }
}

impl Observer<'_> {
    /// Whether the running node has a line that may be shown.
    fn is_node_traced(&self) -> bool {
        self.is_tracing() && self.tracer.is_newest_wanted
    }

    /// `level` is the lowest that shows it, if it is a change at all.
    fn trace_change(&mut self, parts: [String; 3], level: TraceLevel) {
        let (detail, usual) = change(&parts);
        let is_change = usual == TraceLevel::Changes;
        self.tracer.amend(if is_change { level } else { usual }, |line| {
            (line.detail, line.change) = (detail, is_change.then(|| Box::new(parts)));
        });
    }

    pub fn trace_result(&mut self, result: impl FnOnce(&World) -> String) {
        if self.is_tracing() {
            let result = result(&self.flow.state.world);
            self.tracer.amend(TraceLevel::Changes, |line| line.detail.extend([" -> ", &result]));
        }
    }

    pub fn trace_state(&mut self, before: StateId) {
        if self.is_tracing() {
            let world = &self.flow.state.world;
            let [before, after] =
                [before, world.state].map(|state| world.catalog.states.name(state).to_string());
            self.trace_change(["state".into(), before, after], TraceLevel::Events);
        }
    }

    pub fn trace_cell(&mut self, table: TableId, row: usize, column: ColumnId, value: &Value) {
        if self.is_node_traced() {
            let world = &self.flow.state.world;
            let name = Watched::TableCell(table, row, column).name(world);
            self.trace_change(
                [name, world.show(&world.cell(table, row, column)), world.show(value)],
                TraceLevel::Changes,
            );
        }
    }

    fn show_place(&self, place: &Place) -> String {
        self.flow.reader().read(place).map_or(String::new(), |it| self.flow.state.world.show(&it))
    }

    pub fn note_old_value(&mut self, program: &Program, target: &Target) {
        let assigns =
            matches!(program.vertex(self.flow.site(program)).operation, Operation::Assign(_));
        self.tracer.old_value = (assigns && self.is_node_traced()).then(|| {
            let mut strict = target.place.clone();
            for step in &mut strict.steps {
                if let Step::Key(lookup) = step {
                    lookup.empty = None;
                }
            }
            (self.show_place(&target.place), self.flow.reader().read(&strict).is_ok())
        });
    }

    pub fn trace_assignment(&mut self, program: &Program, target: &Target) {
        if self.tracer.options.level < TraceLevel::Changes {
            self.tracer.mute(program, self.flow.cursor.op - 1);
        }
        let (reader, world) = (self.flow.reader(), &self.flow.state.world);
        let Some(((before, was_there), Ok(target))) =
            self.tracer.old_value.take().map(|it| (it, reader.resolve(target)))
        else {
            return;
        };
        let variable = reader.variable(&target).ok().flatten();
        let mut name = match (target.name, variable) {
            (_, Some(variable)) => world.printer().variable_name(variable, self.flow.cursor.this),
            (Name::Local(id), _) => {
                program.graph(self.flow.site(program)).locals.name(id).to_string()
            }
            _ => String::new(),
        };
        let mut place = Place { root: target.place.root.clone(), steps: Default::default() };
        for step in &target.place.steps {
            name += &match (step, reader.read(&place).as_deref()) {
                (&Step::Item(index), _) => {
                    format!("[{}]", number(reader.registers[usize::from(index)]))
                }
                (&Step::Axis(axis), _) => format!(".{}", AXES[axis]),
                (&Step::Field(at), Ok(Value::Structure(it))) => {
                    format!(".{}", it.structure().fields[at].name)
                }
                (Step::Field(_), _) => String::new(),
                (Step::Key(lookup), _) => world.printer().show_key(&reader.get(&lookup.key)),
            };
            place.steps.push(step.clone());
        }
        // Adding a key is a change, even with the empty value.
        let after = self.show_place(&target.place);
        let before = if !was_there && before == after { "(no entry)".into() } else { before };
        // A local is gone when its flow ends, so it is no change to the game.
        let level = if variable.is_some() { TraceLevel::Changes } else { TraceLevel::Nodes };
        self.trace_change([name, before, after], level);
    }

    pub fn trace_tween(
        &mut self,
        variable: Variable,
        axis: Option<usize>,
        to: &Value,
        seconds: f64,
    ) {
        if self.is_node_traced() {
            let world = &self.flow.state.world;
            let (name, axis) = (
                world.printer().variable_name(variable, self.flow.cursor.this),
                axis.map_or(String::new(), |axis| format!(".{}", AXES[axis])),
            );
            let words = format!("{name}{axis} to {} in {} s", world.show(to), number(seconds));
            self.tracer.amend(TraceLevel::Changes, |line| line.detail = words);
        }
    }
}
