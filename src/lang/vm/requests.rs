//! Does what a native action has asked for.

use super::Machine;
use super::dispatch::Then;
use super::schedule::Group;
use crate::base::{Id, Outcome};
use crate::lang::frame::{Register, Request};
use crate::lang::program::Program;

impl Machine {
    #[inline(never)]
    pub(super) fn after_native(&mut self, program: &Program, frame: Register) -> Outcome<Then> {
        let then =
            self.stack.request.take().map_or(Ok(Then::GoOn), |it| self.fulfil(program, it, frame));
        self.sample(program);
        then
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
                self.before_table_write(table, row, column, &value);
                let world = &mut self.state.world;
                let ty = &world.catalog.tables[table].columns[column];
                world.tables[table.index()].set(column, ty, row, value);
            }
        }
        Ok(Then::GoOn)
    }
}
