//! Fires the triggers that listen for a signal, one flow after another.
//!
//! A dispatch is a frame like a call: a flow that sends an event pushes one, and goes on when it
//! has been popped.

use super::samples::Spender;
use super::schedule::Group;
use super::trace::Tracer;
use super::{CallFrame, Cursor, Machine};
use crate::base::{
    Bank, GraphId, HandlerId, Id, Limits, ObjectId, Outcome, SignalId, StateId, Value,
};
use crate::lang::check::Overlap;
use crate::lang::frame::Register;
use crate::lang::program::{Entry, Program, Site};
use crate::lang::registry::Signal;
use crate::world::World;

#[derive(Clone, Copy, Debug)]
pub enum Audience {
    /// Positions count in the signal's listeners.
    Everyone(SignalId),
    /// Positions count in the handlers of the object's kind.
    One(ObjectId),
    /// Positions count in the arguments, which are pairs of an object and one of its handlers.
    Listed,
    /// The cells of the grid, in a frame.
    Cells,
    /// No trigger is to fire: the dispatch only carries a flow that has been waiting, or a script's.
    Nobody,
}

/// How things stood just before an input's first trigger, which all of its triggers go by.
#[derive(Clone, Copy, Debug)]
pub struct InputGate {
    pub state: StateId,
    pub contexts: u64,
    pub pointer_on: Option<ObjectId>,
    /// The steps since the key that repeats was pressed.
    pub held_for: u64,
}

#[derive(Debug)]
pub struct Dispatch {
    pub audience: Audience,
    /// The positions of the listeners that have not had their turn. The end is fixed at the start,
    /// which leaves out objects that are made meanwhile.
    pub next: usize,
    pub end: usize,
    /// The trigger whose flow is running.
    pub handler: HandlerId,
    gate: Option<InputGate>,
    /// Where each flow starts on each stack.
    pub base: usize,
    pub boxed: usize,
    pub calls: usize,
    /// Where the signal's values lie on the argument stack.
    pub arguments: std::ops::Range<usize>,
    /// Meaningless in the outermost dispatch, which has no sender.
    pub sender: Cursor,
}

/// What running an action leads to.
pub enum Then {
    GoOn,
    /// The flow has been suspended, or has started a dispatch.
    Dispatch,
}

impl Machine {
    /// Sends a signal from outside any flow, to `target` or else to every object. `cause` is asked
    /// for the trace's heading only if there is a trace.
    pub fn signal(
        &mut self,
        program: &Program,
        signal: &Signal,
        target: Option<ObjectId>,
        values: &[Value],
        gate: Option<InputGate>,
        cause: impl FnOnce(&World) -> String,
    ) {
        self.observe(|it| it.trace_cause(signal, cause));
        if let Some(signal) = program.signal(signal) {
            self.arguments.extend_from_slice(values);
            self.fire_from_outside(program, signal, target, gate);
        }
    }

    pub(super) fn fire_from_outside(
        &mut self,
        program: &Program,
        signal: SignalId,
        target: Option<ObjectId>,
        gate: Option<InputGate>,
    ) {
        let (audience, positions) = self.audience(program, signal, target);
        self.push_dispatch(audience, positions, 0, 0).gate = gate;
        self.run(program, Then::Dispatch);
    }

    /// Calls a function that never waits. Gives its outputs, unless it failed.
    pub fn evaluate_on(
        &mut self,
        program: &Program,
        function: GraphId,
        this: Option<ObjectId>,
        inputs: Vec<Value>,
    ) -> Option<Vec<Value>> {
        let errors = self.errors.total();
        // A sensor that was made for this program stays.
        let mut tracer = self.tracer.take_if(|it| !it.senses(program));
        // Nothing of another program is traced, but coverage counts the game's Functions that it calls.
        if tracer.as_ref().is_some_and(|it| it.runs.is_some()) {
            self.tracer.insert(Tracer::silent()).runs = Some(Default::default());
        }
        self.push_dispatch(Audience::Nobody, 0..0, 0, 0);
        self.calls.push(CallFrame { return_to: 0, frame: 0, result: 0 });
        self.enter(program, function, this, inputs);
        self.run_flows(program, Then::GoOn, true);
        let outputs = match &program.graphs[function.index()].outputs[..] {
            [(_, ty)] if let Bank::Scalar(scalar) = ty.bank() => {
                vec![scalar.value(self.scalars[0])]
            }
            _ => std::mem::take(&mut self.arguments),
        };
        self.run(program, Then::Dispatch);
        let counted = self.tracer.as_mut().and_then(|it| it.runs.take()).into_iter().flatten();
        if let Some(runs) = tracer.as_mut().and_then(|it| it.runs.as_mut()) {
            for ((site, branch), count) in counted {
                let original =
                    program.graph(site).original.map(|graph| (Site { graph, ..site }, branch));
                original.into_iter().for_each(|key| *runs.entry(key).or_default() += count);
            }
        }
        self.tracer = tracer.or(self.tracer.take());
        (self.errors.total() == errors).then_some(outputs)
    }

    /// Starts a dispatch from the running flow, whose last `values` arguments are the signal's.
    pub(super) fn fire(
        &mut self,
        program: &Program,
        signal: SignalId,
        target: Option<ObjectId>,
        values: usize,
        frame: Register,
    ) -> Outcome<Then> {
        let (audience, positions) = self.audience(program, signal, target);
        let first_value = self.arguments.len() - values;
        self.start_dispatch(audience, positions, first_value, frame)
    }

    /// The same, for a signal with no values that goes to each of these objects in turn.
    pub(super) fn fire_on_all(
        &mut self,
        program: &Program,
        signal: SignalId,
        objects: impl Iterator<Item = ObjectId>,
        frame: Register,
    ) -> Outcome<Then> {
        let first_value = self.arguments.len();
        for object in objects {
            let kind = self.state.world.objects[object].kind;
            for (_, handler) in
                &program.kind_handlers[kind.index()][program.handlers_for(kind, signal)]
            {
                self.arguments.extend([Value::Object(object), Value::Number(handler.0.into())]);
            }
        }
        let count = (self.arguments.len() - first_value) / 2;
        self.start_dispatch(Audience::Listed, 0..count, first_value, frame)
    }

    #[inline(always)]
    fn start_dispatch(
        &mut self,
        audience: Audience,
        positions: std::ops::Range<usize>,
        first_value: usize,
        frame: Register,
    ) -> Outcome<Then> {
        if positions.is_empty() {
            self.arguments.truncate(first_value);
            return Ok(Then::GoOn);
        }
        if self.calls.len() >= self.most_calls() {
            return Err(self.too_deep());
        }
        let base = self.stack.cursor.base + usize::from(frame);
        self.reserve_scalars(base)?;
        self.push_dispatch(audience, positions, base, first_value);
        Ok(Then::Dispatch)
    }

    #[inline(always)]
    fn audience(
        &self,
        program: &Program,
        signal: SignalId,
        target: Option<ObjectId>,
    ) -> (Audience, std::ops::Range<usize>) {
        let Some(target) = target else {
            return (Audience::Everyone(signal), 0..self.state.listeners.of(signal).len());
        };
        let object = self.state.world.objects.get(target);
        (
            Audience::One(target),
            object.map_or(0..0, |object| program.handlers_for(object.kind, signal)),
        )
    }

    #[inline(always)]
    pub(super) fn push_dispatch(
        &mut self,
        audience: Audience,
        positions: std::ops::Range<usize>,
        base: usize,
        first_value: usize,
    ) -> &mut Dispatch {
        self.dispatches.push_mut(Dispatch {
            audience,
            next: positions.start,
            end: positions.end,
            handler: HandlerId(0),
            gate: None,
            base,
            boxed: self.stack.boxed.len(),
            calls: self.calls.len(),
            arguments: first_value..self.arguments.len(),
            sender: self.stack.cursor,
        })
    }

    /// How many calls may be running, since calls and dispatches share one limit.
    #[inline]
    pub(super) fn most_calls(&self) -> usize {
        (self.state.world.budget.limits.depth as usize + 1).saturating_sub(self.dispatches.len())
    }

    #[cold]
    #[inline(never)]
    pub(super) fn too_deep(&self) -> crate::base::Fault {
        let most = self.state.world.budget.limits.depth;
        Limits::passed("depth", "calls, events and `create_object` nest more than", most, "deep")
    }

    /// Runs until the outermost dispatch has ended.
    pub(super) fn run(&mut self, program: &Program, then: Then) {
        self.run_flows(program, then, false);
    }

    /// The one caller of the functions that run a flow and find the next, so that a short flow pays for no call.
    #[inline(never)]
    pub(super) fn run_flows(&mut self, program: &Program, mut then: Then, stops_after_one: bool) {
        loop {
            if let Then::Dispatch = std::mem::replace(&mut then, Then::Dispatch) {
                match self.next_flow(program) {
                    Ok(true) => {}
                    Ok(false) => {
                        self.observe(|it| it.meter_rest());
                        self.watch(|it, machine| it.at_rest(machine));
                        return self.memos.forget();
                    }
                    Err(fault) => {
                        self.abort_start(program, fault);
                        continue;
                    }
                }
            }
            let outcome = if program.has_streams {
                self.run_in_stream(program)
            } else {
                self.run_ops(program)
            };
            if let Err(fault) = outcome {
                self.abort(program, fault);
            }
            if stops_after_one {
                return;
            }
        }
    }

    /// Runs the flow at the cursor with its component's random stream in the place of the game's.
    #[inline(never)]
    fn run_in_stream(&mut self, program: &Program) -> Outcome {
        let handler =
            self.dispatches.last().and_then(|it| program.handlers.get(it.handler.index()));
        let Some(stream) = handler.and_then(|it| program.graph(it.site).stream) else {
            return self.run_ops(program);
        };
        let swap =
            |world: &mut World| std::mem::swap(&mut world.rng, &mut world.streams.by_id[stream]);
        swap(&mut self.state.world);
        let outcome = self.run_ops(program);
        swap(&mut self.state.world);
        outcome
    }

    /// Puts the cursor on the next flow of the innermost dispatch, or else back on its sender.
    /// Gives false if it had none.
    #[inline(always)]
    fn next_flow(&mut self, program: &Program) -> Outcome<bool> {
        if let Some(Dispatch { audience: Audience::Cells, .. }) = self.dispatches.last()
            && self.next_visit()?
        {
            return Ok(true);
        }
        while let Some(dispatch) =
            self.dispatches.last_mut().filter(|dispatch| dispatch.next < dispatch.end)
        {
            let objects = &self.state.world.objects;
            let (object, handler) = match dispatch.audience {
                Audience::Everyone(signal) => {
                    let listener = self.state.listeners.of(signal)[dispatch.next];
                    (listener.object, listener.handler)
                }
                Audience::One(object) => (
                    object,
                    program.kind_handlers[objects.slots[object.slot as usize].kind.index()]
                        [dispatch.next]
                        .1,
                ),
                Audience::Listed => {
                    match self.arguments[dispatch.arguments.start + 2 * dispatch.next..] {
                        [Value::Object(object), Value::Number(handler), ..] => {
                            (object, HandlerId(handler as u32))
                        }
                        _ => break,
                    }
                }
                Audience::Cells | Audience::Nobody => break,
            };
            (dispatch.next, dispatch.handler) = (dispatch.next + 1, handler);
            let (base, gate) = (dispatch.base, dispatch.gate);
            let Some(entry) = self.entry(program, object, handler, gate) else {
                self.state.world.budget.work -= 1;
                continue;
            };
            self.stack.cursor = self.cursor_on(object, entry.op as usize, base);
            self.observe(|it| it.trace_flow(program, handler));
            let (budget, samples) = (&mut self.state.world.budget, &mut self.samples);
            samples.note(budget.work, Spender::Chore(samples.chore));
            let paid = budget.spend(entry.work.into());
            samples.note(budget.work, Spender::Node(program.handlers[handler.index()].site));
            // A flow that fails has its cursor past an op.
            paid.inspect_err(|_| self.stack.cursor.op += 1)?;
            return Ok(true);
        }
        if let Some(ended) = self.dispatches.pop() {
            self.arguments.truncate(ended.arguments.start);
            self.stack.cursor = ended.sender;
        }
        Ok(!self.dispatches.is_empty())
    }

    pub(super) fn cursor_on(&self, object: ObjectId, op: usize, base: usize) -> Cursor {
        let found = &self.state.world.objects[object];
        Cursor { op, base, this: Some(object), own: found.scalars, own_boxed: found.values }
    }

    /// Where a trigger's flow starts, if it fires now.
    fn entry(
        &mut self,
        program: &Program,
        object: ObjectId,
        id: HandlerId,
        gate: Option<InputGate>,
    ) -> Option<Entry> {
        let (world, handler) = (&self.state.world, &program.handlers[id.index()]);
        if !world.objects.exists(object) {
            return None;
        }
        if handler.unconditional.is_some() {
            return handler.unconditional;
        }
        let trigger = &handler.trigger;
        let gate = gate.unwrap_or(InputGate {
            state: world.state,
            contexts: world.contexts,
            pointer_on: None,
            held_for: 0,
        });
        let is_open = (trigger.every == 1 || world.step.is_multiple_of(trigger.every))
            && trigger
                .during
                .as_ref()
                .is_none_or(|states| states.binary_search(&gate.state).is_ok())
            && trigger.filter.as_ref().is_none_or(|wanted| {
                match (
                    wanted,
                    self.dispatches.last().and_then(|it| self.arguments.get(it.arguments.start)),
                ) {
                    (&Value::Kind(kind), Some(Value::Object(other))) => world
                        .objects
                        .slots
                        .get(other.slot as usize)
                        .is_some_and(|other| other.kind == kind),
                    (wanted, first) => first == Some(wanted),
                }
            })
            && trigger.context.is_none_or(|context| gate.contexts >> context.0 & 1 == 1)
            && trigger.repeat.is_none_or(|[delay, interval]| {
                gate.held_for >= delay && (gate.held_for - delay).is_multiple_of(interval)
            })
            && (!trigger.needs_pointer_on_self || gate.pointer_on == Some(object));
        let own = world.objects.slots[object.slot as usize].scalars;
        let mode = trigger
            .modes
            .as_ref()
            .map_or(0.0, |modes| world.objects.variables.scalars[(own + modes.offset) as usize]);
        let entry = handler.entries[mode as usize].filter(|_| is_open)?;
        match trigger.overlap {
            Overlap::Skip if self.state.schedule.has(object, Group::Flows(id)) => return None,
            Overlap::Restart => self.state.schedule.drop_group(object, Group::Flows(id)),
            Overlap::Skip | Overlap::Parallel => {}
        }
        Some(entry)
    }

    /// The objects that listen for a signal and whose clocks run, oldest first.
    pub fn running_listeners(&self, program: &Program, signal: &Signal) -> Vec<ObjectId> {
        let listeners =
            program.signal(signal).map_or(&[][..], |signal| self.state.listeners.of(signal));
        let mut objects: Vec<ObjectId> = listeners.iter().map(|listener| listener.object).collect();
        objects.dedup();
        objects.retain(|&object| self.state.world.objects.exists(object));
        objects
    }
}
