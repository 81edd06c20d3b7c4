//! The moments at which one account closes and another opens. With no meters, each does nothing.

use super::{Account, Chore, Meters};
use crate::base::{HandlerId, Id};
use crate::lang::program::{Op, Program};
use crate::lang::vm::trace::Observer;

impl Observer<'_> {
    /// Lends out the meters, if there are any, with the work that the step or its frame has left.
    #[inline]
    fn with_meters(&mut self, read: impl FnOnce(&mut Meters, i64)) {
        if let Some(meters) = &mut self.tracer.meters {
            let left = self.flow.state.world.budget.work;
            let left = if meters.is_in_frame { self.flow.visits.left_in_frame(left) } else { left };
            read(meters, left);
        }
    }

    /// Comes once a step's work has been renewed.
    pub fn meter_step(&mut self, first: Chore) {
        self.with_meters(|meters, _| meters.steps += 1);
        self.meter_chore(first);
    }

    pub fn meter_chore(&mut self, chore: Chore) {
        self.with_meters(|meters, left| {
            meters.resting = Account::Chore(chore);
            meters.switch(meters.resting, left);
        });
    }

    pub fn meter_end_of_step(&mut self) {
        self.with_meters(|meters, left| {
            meters.resting = Account::Nobody;
            meters.switch(Account::Nobody, left);
        });
    }

    /// Comes when no flow is running any more.
    pub fn meter_rest(&mut self) {
        self.with_meters(|meters, left| meters.switch(meters.resting, left));
    }

    /// Runs a meter, which stands before the op at the cursor.
    #[inline(never)]
    pub fn meter_op(&mut self, program: &Program) {
        let op = self.flow.cursor.op;
        if self.tracer.meters.is_none() {
            return self.tracer.mute(program, op - 1);
        }
        self.with_meters(|meters, left| {
            let account = match (program.ops[op], meters.resting) {
                (Op::EndVisit, _) | (Op::End, Account::Chore(Chore::Following)) => meters.resting,
                (Op::End, _) => Account::Chore(Chore::Triggers),
                _ => Account::Op(op),
            };
            meters.switch(account, left);
        });
    }

    /// Counts a run of a node, and keeps what else listens to its probe off the clock.
    pub fn meter_probe(&mut self) {
        let op = self.flow.cursor.op - 1;
        self.with_meters(|meters, left| {
            meters.settle(left);
            meters.ops[op].runs += 1;
        });
    }

    /// Comes before a trigger's flow pays for its first superblock.
    pub fn meter_flow(&mut self, program: &Program, handler: HandlerId) {
        let op = self.flow.cursor.op;
        self.with_meters(|meters, left| {
            // With no tracer, the inner loop goes from one such flow to the next by itself.
            if matches!(meters.open, Account::Chore(Chore::Triggers | Chore::Following))
                && program.handlers[handler.index()].unconditional.is_some()
            {
                meters.timed_since = None;
            }
            meters.switch(Account::Op(op), left);
        });
    }

    /// Comes after a visit has paid for its first superblock. A deferred body has none to pay for.
    pub fn meter_visit(&mut self, is_deferred: bool) {
        let (op, left_before) = (self.flow.cursor.op, self.flow.visits.left_before_visit());
        self.with_meters(|meters, _| {
            meters.switch(if is_deferred { meters.resting } else { Account::Op(op) }, left_before);
        });
    }

    /// A frame of the grid has an allowance of its own, from its start to its end.
    pub fn meter_frame(&mut self, has_begun: bool) {
        let left_in_frame = self.flow.visits.left_before_visit();
        self.with_meters(|meters, left| {
            if has_begun {
                meters.work_left = left_in_frame;
            } else {
                meters.switch(Account::Nobody, left);
            }
            meters.is_in_frame = has_begun;
        });
    }

    /// Comes before a fault changes the work that is left, so that an overrun is not lost.
    pub fn meter_fault(&mut self) {
        self.with_meters(|meters, left| meters.settle(left));
    }
}
