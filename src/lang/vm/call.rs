//! Runs a Function that a script calls, as a flow that no trigger has started.

use super::dispatch::{Audience, Then};
use super::schedule::Frames;
use super::{Machine, State};
use crate::base::{Bank, GraphId, HandlerId, Id, ObjectId, Value};
use crate::lang::frame::Cursor;
use crate::lang::program::{Op, Program};

/// Stands in for the trigger of such a flow.
pub const SCRIPT: HandlerId = HandlerId(u32::MAX - 1);

/// How far a script's call has come. It needs no object, so it waits apart from other flows.
#[derive(Clone, Debug)]
pub enum Call {
    Waiting(Box<WaitingCall>),
    Returned(Vec<Value>),
    /// It has ended in a run error.
    Failed,
}

#[derive(Clone, Debug)]
pub struct WaitingCall {
    this: Option<ObjectId>,
    /// By the clock of `this`, or else by the game's.
    due: u64,
    turn: u64,
    frames: Frames,
}

impl Call {
    pub fn values(&self) -> &[Value] {
        match self {
            Call::Waiting(call) => &call.frames.boxed,
            Call::Returned(outputs) => outputs,
            Call::Failed => &[],
        }
    }

    pub fn values_mut(&mut self) -> &mut [Value] {
        match self {
            Call::Waiting(call) => &mut call.frames.boxed,
            Call::Returned(outputs) => outputs,
            Call::Failed => &mut [],
        }
    }
}

impl State {
    /// The script's call, unless a restart or the end of its object has dropped it.
    pub fn call(&self) -> Option<&Call> {
        self.schedule.call.as_ref().filter(|call| match call {
            Call::Waiting(call) => call.this.is_none_or(|this| self.world.objects.exists(this)),
            _ => true,
        })
    }

    pub fn forget_call(&mut self) {
        self.schedule.call = None;
    }

    /// The turn of the script's call, if that goes on in this step.
    pub(super) fn due_call(&self) -> Option<u64> {
        let Some(Call::Waiting(call)) = self.call() else { return None };
        let step =
            call.this.map_or(Some(call.due), |this| self.world.objects[this].step_at(call.due))?;
        (step <= self.world.step).then_some(call.turn)
    }

    pub(super) fn put_call_aside(
        &mut self,
        this: Option<ObjectId>,
        steps: u64,
        turn: u64,
        frames: Frames,
    ) {
        let due = this.map_or(self.world.step, |this| self.time_of(this)) + steps;
        self.schedule.call = Some(Call::Waiting(Box::new(WaitingCall { this, due, turn, frames })));
    }
}

impl Machine {
    /// Between steps, runs one of the game's Functions until it returns or waits.
    pub fn start_call(
        &mut self,
        program: &Program,
        function: GraphId,
        this: Option<ObjectId>,
        inputs: Vec<Value>,
    ) {
        self.push_dispatch(Audience::Nobody, 0..0, 0, 0).handler = SCRIPT;
        self.enter(program, function, this, inputs);
        self.observe(|it| it.trace_script_call(program, function));
        self.run_call(program);
    }

    /// Puts the cursor at the start of a function, and its inputs where it looks for them.
    pub(super) fn enter(
        &mut self,
        program: &Program,
        function: GraphId,
        this: Option<ObjectId>,
        inputs: Vec<Value>,
    ) {
        let mut at = 0;
        for ((_, local), value) in program.graphs[function.index()].locals.iter().zip(inputs) {
            match local.ty.bank() {
                Bank::Boxed => self.arguments.push(value),
                bank => {
                    bank.write(&mut self.scalars, at, &value);
                    at += bank.width();
                }
            }
        }
        self.stack.cursor =
            self.cursor_at(this, program.functions[function.index()].op as usize, 0);
    }

    fn cursor_at(&self, this: Option<ObjectId>, op: usize, base: usize) -> Cursor {
        this.map_or(Cursor { op, base, ..Cursor::default() }, |this| self.cursor_on(this, op, base))
    }

    pub(super) fn resume_call(&mut self, program: &Program) {
        // A flow that woke before it may have destroyed its object, or stopped its clock.
        if self.state.due_call().is_some()
            && let Some(Call::Waiting(call)) = self.state.schedule.call.take()
        {
            let cursor = self.cursor_at(call.this, call.frames.op, call.frames.base);
            self.put_back(program, cursor, SCRIPT, call.frames);
            self.run_call(program);
        }
    }

    fn run_call(&mut self, program: &Program) {
        self.state.schedule.call = Some(Call::Failed);
        self.run_flows(program, Then::GoOn, true);
        while self.dispatches.len() > 1 {
            self.run_flows(program, Then::Dispatch, true);
        }
        // The Function has no caller to go back to, so the cursor stays just after its `return`.
        if let [_] = self.dispatches[..] {
            let last = self.stack.cursor.op - 1;
            let outputs = match (program.ops[last], &program.graph(program.sites[last]).outputs[..])
            {
                (Op::Return, _) => Some(std::mem::take(&mut self.arguments)),
                (Op::ReturnScalar { from }, [(_, ty)]) => {
                    Some(vec![ty.bank().read(&self.scalars, from.into())])
                }
                _ => None,
            };
            if let Some(outputs) = outputs {
                self.state.schedule.call = Some(Call::Returned(outputs));
            }
        }
        self.run(program, Then::Dispatch);
    }
}
