//! Runs the probes of a traced program.

use super::Machine;
use crate::base::arithmetic::whole_index;
use crate::base::{Bank, ColumnId, Id, TableId, Value};
use crate::lang::frame::{Address, Place, Source, Target};
use crate::lang::program::{Probe, Program};
use crate::lang::registry::NativeCall;
use crate::world::Watched;

impl Machine {
    #[inline(never)]
    pub(super) fn probe(&mut self, program: &Program, probe: &Probe) {
        match *probe {
            Probe::Node(ref values) => self.show_node(program, values, false),
            Probe::Call(ref inputs) => _ = self.observe(|it| it.trace_call(program, inputs)),
            Probe::Tentative => self.show_node(program, &[], true),
            Probe::Preview { ref from, to, ref calls } => {
                let value = self.preview(from, to, calls).map(Source::Constant);
                self.show_node(program, value.as_slice(), false);
            }
            Probe::BeforeWrite { ref target, ref value } => {
                self.before_write(program, target, value)
            }
            Probe::AfterWrite(ref target) => {
                _ = self.observe(|it| it.trace_assignment(program, target))
            }
            Probe::BeforeTableWrite { table, column, row, ref value } => {
                let rows = self.state.world.tables[table.index()].rows();
                if let Some(row) =
                    whole_index(self.frame().registers[usize::from(row)]).filter(|&it| it < rows)
                {
                    self.before_table_write(table, row, column, &self.inspect().peek(value));
                }
            }
            Probe::Results(ref results) => {
                let results =
                    Vec::from_iter(results.iter().map(|&it| self.inspect().reader().at(it)));
                self.sense(|it, flow| it.at_results(flow, &results));
                self.observe(|it| it.tell_of_results(program, &results));
            }
            Probe::Compare(comparison, [ref a, ref b]) => {
                if !self.sense(|it, flow| it.at_comparison(flow, comparison, [a, b])) {
                    self.observe(|it| it.tracer.mute(program, it.flow.cursor.op - 1));
                }
            }
            Probe::Keep(_) => {}
            Probe::Release(at) => self.release(Address::register(Bank::Boxed, at)),
            Probe::Meter => _ = self.observe(|it| it.meter_op(program)),
        }
    }

    fn show_node(&mut self, program: &Program, values: &[Source], is_tentative: bool) {
        if self.sense(|it, flow| it.at_node(flow, values)) {
            return;
        }
        self.observe(|it| it.meter_probe());
        self.watch(|it, machine| it.at_probe(machine, program, values));
        self.observe(|it| it.trace_probe(program, values, is_tentative));
    }

    /// What updates will give, if that is to be shown and none fails.
    fn preview(&mut self, from: &Place, copy: Address, calls: &[NativeCall]) -> Option<Value> {
        self.observe(|it| it.shows_values()).filter(|&shows| shows)?;
        let mut frame = self.frame();
        let old = frame.reader().read(from).ok()?.into_owned();
        frame.put(copy, old);
        let outcome = self.run_uncounted(calls);
        Some(self.frame().take(&Source::Moved(copy.at))).filter(|_| outcome.is_ok())
    }

    fn before_write(&mut self, program: &Program, target: &Target, value: &Option<Source>) {
        let reader = self.inspect().reader();
        let Ok(target) = reader.resolve(target) else { return };
        let Ok(variable) = reader.variable(&target) else { return };
        self.observe(|it| it.note_old_value(program, &target));
        let inputs = |it: &Machine| {
            Vec::from_iter(value.iter().map(|value| ("value", it.inspect().peek(value))))
        };
        let (watched, place) = (variable.map(Watched::Variable), Some(&target.place));
        self.watch(|it, machine| it.at_write_of_part(machine, watched, place, inputs));
    }

    pub(super) fn before_table_write(
        &mut self,
        table: TableId,
        row: usize,
        column: ColumnId,
        value: &Value,
    ) {
        let cell = Some(Watched::TableCell(table, row, column));
        self.watch(|it, machine| it.at_write(machine, cell, |_| vec![("value", value.clone())]));
        self.observe(|it| it.trace_cell(table, row, column, value));
    }

    /// A value with no allocation of its own can stay, since nothing can tell that it has.
    fn release(&mut self, register: Address) {
        let is_shown =
            self.tracer.as_mut().is_some_and(|it| it.shows_locals() && it.sensor().is_none());
        let mut frame = self.frame();
        if frame.boxed(register).0.is_allocated() {
            let value = std::mem::take(frame.boxed(register).0);
            if is_shown {
                frame.put(register, Value::Released(frame.world.show(&value).into()));
            }
        }
    }
}
