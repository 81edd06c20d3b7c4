//! Calls a native node, takes its results, and does what it has asked for.

use super::Machine;
use super::dispatch::Then;
use super::schedule::Group;
use crate::base::{Id, Outcome, Value, fail};
use crate::lang::program::{NativeCall, Program, Register, Results};
use crate::lang::registry::{Call, Request};
use crate::world::{Watched, World};

impl Machine {
    #[inline]
    pub(super) fn native(
        &mut self,
        program: &Program,
        run: impl FnOnce(&mut Call) -> Outcome<Value>,
        NativeCall { inputs, results, numeric, may_allocate, frame }: &NativeCall,
    ) -> Outcome<Then> {
        let first = self.arguments.len();
        self.push_arguments(inputs);
        if *may_allocate {
            self.recount_if_due()?;
        }
        let mut call = Call {
            world: &mut self.state.world,
            inputs: &mut self.arguments[first..],
            request: None,
        };
        let mut result = run(&mut call)?;
        if let Some(name) = numeric {
            result = finite(result, name, call.inputs, call.world)?;
        }
        let request = call.request;
        self.arguments.truncate(first);
        match results {
            Results::One(None) => {}
            Results::One(Some(to)) => self.put(*to, result),
            Results::Several(places) => {
                let placed =
                    places.iter().zip(result.items()).filter_map(|(to, value)| to.zip(Some(value)));
                placed.for_each(|(to, value)| self.put(to, value.clone()));
                self.observe(|it| it.tell_of_results(program, result.items()));
            }
        }
        request.map_or(Ok(Then::GoOn), |request| self.fulfil(program, request, *frame))
    }

    fn fulfil(&mut self, program: &Program, request: Request, frame: Register) -> Outcome<Then> {
        match request {
            Request::TellBlocked(blocked) => {
                if let Some(signal) = program.blocked {
                    self.arguments.extend(blocked.values());
                    return self.fire(
                        program,
                        signal,
                        Some(blocked.mover),
                        blocked.values().len(),
                        frame,
                    );
                }
            }
            Request::SetState(state) => {
                let before = std::mem::replace(&mut self.state.world.state, state);
                self.observe(|it| it.trace_state(before));
                if let Some(signal) = program.state_changed.filter(|_| before != state) {
                    return self.fire(program, signal, None, 0, frame);
                }
            }
            Request::Destroy(object) => self.state.destroy(program, object),
            Request::StartTimer { owner, timer, steps, repeats } => {
                self.recount_if_due()?;
                self.state.start_timer(owner, timer, steps, repeats)?
            }
            Request::StopTimer { owner, timer } => {
                self.state.schedule.drop_group(owner, Group::Timer(timer))
            }
            Request::WriteTable { table, row, column, value } => {
                self.watch(|it, machine| {
                    it.at_write(machine, Some(Watched::TableCell(table, row, column)), |_| {
                        vec![("value", value.clone())]
                    })
                });
                self.observe(|it| it.trace_cell(table, row, column, &value));
                let world = &mut self.state.world;
                let bank = world.catalog.tables[table].columns[column].bank();
                world.tables[table.index()].columns[column.index()].set(bank, row, value);
            }
        }
        Ok(Then::GoOn)
    }
}

#[inline]
fn finite(result: Value, name: &str, inputs: &[Value], world: &World) -> Outcome<Value> {
    let is_finite = match result {
        Value::Vector(vector) => vector.iter().all(|axis| axis.is_finite()),
        _ => result.to_scalar().is_finite(),
    };
    if !is_finite {
        let inputs = Vec::from_iter(inputs.iter().take(8).map(|input| world.show(input)));
        return fail!("`{name}({})` has no finite answer", inputs.join(", "));
    }
    Ok(world.catalog.numbers.finish(result))
}
