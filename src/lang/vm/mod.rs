//! Runs, suspends and traces flows.
//!
//! Frames live on the machine's own stacks and never on Rust's, so a flow can wait anywhere.
//!
//! It never knows the order of a step, and no node runs it again from inside.

mod actions;
#[cfg(all(test, feature = "cli"))]
#[path = "../../../tests/agreement/inside/vm.rs"]
mod agreement;
mod assign;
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
mod natives;
mod quick;
mod registers;
mod reload;
mod scenes;
mod schedule;
mod snapshot;
mod timer_wheel;
pub mod trace;
mod visits;
mod waiting;
pub mod watch;

pub use dispatch::InputGate;
pub use errors::RunError;
pub use snapshot::Snapshot;

use crate::base::{ObjectId, Value};
use crate::lang::program::{Program, REGISTERS, Register};
use crate::world::World;
use dispatch::Dispatch;
use errors::Errors;
use inspector::Inspector;
use listeners::Listeners;
use registers::Memos;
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

    // Nothing in the rest carries meaning from one step to the next.
    cursor: Cursor,
    scalars: Vec<f64>,
    /// The running frame's boxed registers are the last of these, counted from the end.
    boxed: Vec<Value>,
    /// Values on their way to a trigger, a function, its caller or a native node.
    arguments: Vec<Value>,
    calls: Vec<CallFrame>,
    dispatches: Vec<Dispatch>,
    memos: Memos,
    /// What a flow that has woken no longer needs, for the next one that waits.
    spare_frames: Frames,
    visits: Box<Visits>,
}

/// Where the running flow is.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    /// The next op; so the one before it is running.
    op: usize,
    /// Where the running frame starts among the scalars.
    base: usize,
    /// `None` in an element's visit, and in a script's expression.
    this: Option<ObjectId>,
    /// Where the scalar variables of `this` start.
    own: usize,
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
            cursor: Cursor::default(),
            scalars: vec![0.0; 2 * REGISTERS],
            boxed: Vec::new(),
            arguments: Vec::new(),
            calls: Vec::new(),
            dispatches: Vec::new(),
            memos: Memos::default(),
            spare_frames: Frames::default(),
            visits: Box::default(),
        }
    }

    #[inline]
    fn inspect(&self) -> Inspector<'_> {
        let Self { state, cursor, scalars, boxed, calls, dispatches, visits, .. } = self;
        Inspector { state, cursor, scalars, boxed, calls, dispatches, visits }
    }

    /// Tells the tracer of something, if there is one.
    #[inline]
    pub fn observe<T>(&mut self, tell: impl FnOnce(&mut Observer) -> T) -> Option<T> {
        let Self { tracer, state, cursor, scalars, boxed, calls, dispatches, visits, .. } = self;
        let tracer = tracer.as_mut()?;
        let flow = Inspector { state, cursor, scalars, boxed, calls, dispatches, visits };
        Some(tell(&mut Observer { tracer, flow }))
    }

    /// Lends out the debugger's watch beside the machine, if there is one.
    #[inline]
    fn watch(&mut self, look: impl FnOnce(&mut watch::Watch, &mut Machine)) {
        if let Some(mut watch) = self.tracer.as_mut().and_then(|tracer| tracer.watch.take()) {
            look(&mut watch, self);
            self.tracer.as_mut().map(|tracer| tracer.watch.insert(watch));
        }
    }

    /// Starts a step's count of work.
    pub fn renew_work(&mut self) {
        let budget = &mut self.state.world.budget;
        budget.work = budget.limits.work as i64;
        self.spare_work = budget.limits.work / 8;
    }
}
