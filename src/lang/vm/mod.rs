//! Runs, suspends and traces flows.
//!
//! Frames live on the machine's own stacks and never on Rust's, so a flow can wait anywhere.
//!
//! It never knows the order of a step, and no node runs it again from inside.

mod access;
mod actions;
#[cfg(all(test, feature = "cli"))]
#[path = "../../../tests/agreement/inside/vm.rs"]
mod agreement;
mod boxed_ops;
mod call;
mod dispatch;
mod errors;
mod follow;
mod grid_ops;
mod inner_loop;
mod inspector;
mod lifecycle;
mod listeners;
mod memory;
pub mod meters;
mod places;
mod probes;
mod reload;
mod requests;
mod samples;
mod scenes;
mod schedule;
mod snapshot;
mod timer_wheel;
pub mod trace;
mod tweens;
mod visits;
mod waiting;
pub mod watch;

pub use call::Call;
pub use dispatch::InputGate;
pub use errors::RunError;
pub use snapshot::Snapshot;

use crate::base::{Bank, IS_WEB_PLAYER, Scalar, Value};
use crate::lang::frame::{
    Address, Cursor, Frame, Home, REGISTERS, Register, Source, Stack, Window,
};
use crate::lang::program::{Program, Site};
use crate::world::World;
use dispatch::Dispatch;
use errors::Errors;
use inspector::Inspector;
use listeners::Listeners;
use memory::Memos;
use samples::Samples;
use schedule::{Frames, Schedule};
use trace::{Observer, Tracer};
use visits::Visits;

/// Everything that a step depends on, beside the program and that step's inputs.
#[derive(Clone, Debug)]
pub struct State {
    pub world: World,
    listeners: Listeners,
    schedule: Schedule,
}

pub struct Machine {
    pub state: State,
    pub errors: Errors,
    pub tracer: Option<Tracer>,
    /// The work that the rest of the step gets if a runaway flow uses up what is left.
    spare_work: u64,
    samples: Samples,

    // Nothing in the rest carries meaning from one step to the next.
    stack: Stack,
    scalars: Vec<f64>,
    /// Values on their way to a trigger, a function or its caller.
    arguments: Vec<Value>,
    calls: Vec<CallFrame>,
    dispatches: Vec<Dispatch>,
    memos: Memos,
    /// What a flow that has woken no longer needs, for the next one that waits.
    spare_frames: Frames,
    /// The vertex that a fault is for, if that is not the one whose op is running.
    blamed: Option<Site>,
    visits: Box<Visits>,
}

/// What a caller needs when its callee returns. It has no absolute position on any stack, so a
/// waiting flow can be put back anywhere.
#[derive(Clone, Copy, Debug)]
struct CallFrame {
    return_to: u32,
    /// How far above the caller's frame the callee's starts.
    frame: Register,
    result: Register,
}

impl Machine {
    pub fn new(world: World, program: &Program) -> Self {
        Self {
            state: State {
                world,
                listeners: Listeners::new(program),
                schedule: Schedule::default(),
            },
            errors: Errors::default(),
            tracer: None,
            spare_work: 0,
            samples: Samples::default(),
            stack: Stack::default(),
            scalars: vec![0.0; 2 * REGISTERS],
            arguments: Vec::new(),
            calls: Vec::new(),
            dispatches: Vec::new(),
            memos: Memos::default(),
            spare_frames: Frames::default(),
            blamed: None,
            visits: Box::default(),
        }
    }

    #[inline]
    fn frame(&mut self) -> Frame<'_> {
        let registers = window(&mut self.scalars, self.stack.cursor.base);
        Frame { world: &mut self.state.world, registers, stack: &mut self.stack }
    }

    #[inline]
    fn scalar(&self, register: Register) -> f64 {
        self.scalars[self.stack.cursor.base + usize::from(register)]
    }

    #[inline]
    fn push_arguments(&mut self, sources: &[Source]) {
        for source in sources {
            match *source {
                // A value that is made right in its place is quicker than one that is made and then moved.
                Source::Address(Address {
                    home: Home::Frame,
                    bank: Bank::Scalar(Scalar::Number),
                    at,
                }) => self.arguments.push(Value::Number(self.scalar(at as Register))),
                Source::Constant(Value::Number(number)) => {
                    self.arguments.push(Value::Number(number))
                }
                _ => {
                    let value = self.frame().take(source);
                    self.arguments.push(value);
                }
            }
        }
    }

    #[inline]
    fn inspect(&self) -> Inspector<'_> {
        let Self { state, stack, scalars, calls, dispatches, visits, .. } = self;
        Inspector { state, stack, cursor: &stack.cursor, scalars, calls, dispatches, visits }
    }

    /// Tells the tracer of something, if there is one.
    #[inline]
    pub fn observe<T>(&mut self, tell: impl FnOnce(&mut Observer) -> T) -> Option<T> {
        let Self { tracer, state, stack, scalars, calls, dispatches, visits, .. } = self;
        let tracer = tracer.as_mut().filter(|_| !IS_WEB_PLAYER)?;
        let flow =
            Inspector { state, stack, cursor: &stack.cursor, scalars, calls, dispatches, visits };
        Some(tell(&mut Observer { tracer, flow }))
    }

    /// Lends out the debugger's watch beside the machine, if there is one.
    #[inline]
    fn watch(&mut self, look: impl FnOnce(&mut watch::Watch, &mut Machine)) {
        if let Some(mut watch) =
            self.tracer.as_mut().filter(|_| !IS_WEB_PLAYER).and_then(|tracer| tracer.watch.take())
        {
            look(&mut watch, self);
            self.tracer.as_mut().map(|tracer| tracer.watch.insert(watch));
        }
    }

    /// Starts a step's count of work.
    pub fn renew_work(&mut self) {
        let budget = &mut self.state.world.budget;
        budget.work = budget.limits.work as i64;
        self.spare_work = budget.limits.work / 8;
        self.samples.restart(budget.work);
    }
}

#[inline(always)]
fn window(scalars: &mut [f64], base: usize) -> &mut Window {
    scalars[base..].first_chunk_mut().expect("room is made before a frame is entered")
}
