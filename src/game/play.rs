//! One play of a game, and the order of a step.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Game;
use super::motion::Scratch;
use super::writes::KnownWrites;
use crate::base::{GraphId, Id, ObjectId, Outcome, Problem, Text, Value};
use crate::lang::program::Program;
use crate::lang::registry::Signal;
use crate::lang::vm::meters::{Chore, Meters};
use crate::lang::vm::trace::{Line, Runs, TraceText, Tracer};
use crate::lang::vm::{Machine, RunError, Snapshot, State};
use crate::world::{Effect, Input, SaveEvent, SavedValues, World, public_value};

/// A running game.
pub struct Play {
    pub(super) game: Game,
    pub(super) program: Arc<Program>,
    pub(super) machine: Machine,
    queued: Vec<Input>,
    pub(super) scratch: Option<Box<Scratch>>,
    trace_text: TraceText,
    pub(super) writes: KnownWrites,
    /// Whether something outside the game has changed it since a step last noted what it wrote.
    pub(super) is_altered: bool,
}

impl Play {
    pub(crate) fn new(game: &Game, seed: u64, saves: SavedValues, tracer: Option<Tracer>) -> Self {
        let program = Arc::clone(game.program(tracer.is_some()));
        let mut machine = Machine::new(World::new(Arc::clone(game.catalog()), seed), &program);
        machine.tracer = tracer;
        machine.state.world.saves.values = saves;
        machine.state.world.load_bindings();
        machine.state.world.budget.limits.work = game.work_limit();
        machine.renew_work();
        machine.observe(|it| it.meter_step(Chore::Upkeep));
        let mut play = Self::of(game, program, machine);
        play.begin();
        play.end_step();
        play
    }

    fn of(game: &Game, program: Arc<Program>, machine: Machine) -> Self {
        Self {
            game: game.clone(),
            program,
            machine,
            queued: Vec::new(),
            scratch: None,
            trace_text: TraceText::default(),
            writes: KnownWrites::default(),
            is_altered: false,
        }
    }

    /// A copy, made just after a step, that has no trace and plays on as this would.
    pub(crate) fn fork(&self) -> Self {
        let mut machine =
            Machine::new(World::new(Arc::clone(self.game.catalog()), 0), &self.program);
        machine.restore(&self.snapshot());
        Self::of(&self.game, Arc::clone(&self.program), machine)
    }

    /// Comes before something outside the game changes it, between steps.
    fn begin_altering(&mut self) {
        self.is_altered = true;
        self.machine.renew_work();
    }

    /// Goes on, between steps, with a new version of the game. State is kept by name and type, and
    /// a waiting flow goes on if its graphs are unchanged. Gives a line for each thing that is not kept.
    pub fn reload(&mut self, game: &Game) -> Vec<String> {
        let program = Arc::clone(game.program(self.machine.tracer.is_some()));
        let (newcomers, resets) =
            self.machine.reload(&self.program, &program, Arc::clone(game.catalog()));
        (self.game, self.program) = (game.clone(), program);
        // Such a value has the old version's numbers for kinds and elements.
        self.queued.retain(|input| !matches!(input, Input::Save(SaveEvent { value: Some(_), .. })));
        self.machine.errors.forget_places();
        self.writes.clear();
        self.begin_altering();
        self.machine.observe(|it| it.trace_note("reload"));
        self.machine.start(&self.program, newcomers.into_iter());
        self.follow();
        resets
    }

    /// Queues an input for the next step.
    pub fn queue(&mut self, input: Input) {
        self.queued.push(input);
    }

    /// Queues inputs ahead of the player's, which should meet the newest saves.
    pub(crate) fn queue_first(&mut self, inputs: impl IntoIterator<Item = Input>) {
        self.queued.splice(..0, inputs);
    }

    /// Runs one step: a sixtieth of a second.
    pub fn step(&mut self) {
        // A script may have destroyed something since the last step.
        self.machine.state.sweep();
        self.machine.state.world.step += 1;
        if self.world().scenes.has_quit {
            return self.queued.clear();
        }
        self.machine.renew_work();
        self.machine.observe(|it| it.meter_step(Chore::Input));
        let keyboard = &mut self.machine.state.world.keyboard;
        keyboard.key_changes.clear();
        keyboard.input_changes.clear();
        let mut queued = std::mem::take(&mut self.queued);
        queued.drain(..).for_each(|input| self.receive(input));
        self.queued = queued;
        self.repeat_keys();
        self.apply_scene_changes(self.steps() - 1);
        self.settle_captor();
        self.follow_pointer();
        self.machine.begin_chore(Chore::Waking);
        self.machine.wake_due(&self.program);
        self.machine.begin_chore(Chore::Triggers);
        self.announce(&Signal::Step, "every step");
        self.move_world();
        self.machine.begin_chore(Chore::Sweep);
        self.machine.run_frame(&self.program);
        self.machine.begin_chore(Chore::Triggers);
        self.announce(&Signal::EndStep, "end of step");
        self.end_step();
    }

    fn announce(&mut self, signal: &Signal, cause: &str) {
        self.machine.signal(&self.program, signal, None, &[], None, |_| cause.into());
    }

    /// Brings the properties that follow an expression up to date, for drawing.
    fn follow(&mut self) {
        self.machine.follow(&self.program);
    }

    fn end_step(&mut self) {
        self.machine.begin_chore(Chore::Upkeep);
        self.follow_player();
        self.apply_scene_changes(self.steps());
        self.machine.state.world.advance_camera();
        self.machine.begin_chore(Chore::Following);
        self.follow();
        self.machine.begin_chore(Chore::Upkeep);
        self.machine.state.world.advance_particles();
        self.machine.store_saved_variables(&self.program);
        self.machine.state.sweep();
        self.machine.observe(|it| it.meter_end_of_step());
        self.machine.observe(|it| it.summarise(false));
    }

    /// The number of the last step that has run.
    pub fn steps(&self) -> u64 {
        self.world().step
    }

    /// Takes what the game has asked of its front end since this was last called.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.machine.state.world.effects)
    }

    /// Takes the trace since it was last taken, as `wireplay test` stores it; nothing unless the play was started with one.
    pub fn take_trace_snapshot(&mut self) -> String {
        let (lines, mut text) = (self.take_trace_lines(), String::new());
        self.trace_text.write(&lines, &mut text);
        text
    }

    /// The same, with the ids and types of neighbouring nodes lined up in columns.
    pub fn take_trace(&mut self) -> String {
        let (lines, mut text) = (self.take_trace_lines(), String::new());
        self.trace_text.write_in_columns(&lines, &mut text);
        text
    }

    /// Lets a trace that is a summary tell of the steps that it has not told of yet.
    pub(crate) fn end_summary(&mut self) {
        self.machine.observe(|it| it.summarise(true));
    }

    /// Of the whole state, looks included, for tests that compare builds.
    #[doc(hidden)]
    pub fn checksum(&self) -> u32 {
        self.world().checksum()
    }

    pub(crate) fn take_trace_lines(&mut self) -> Vec<Line> {
        self.machine.tracer.as_mut().map_or(Vec::new(), Tracer::take_lines)
    }

    /// How often each node has run, if the play's tracer counts that.
    pub(crate) fn take_runs(&mut self) -> Runs {
        self.machine.tracer.as_mut().and_then(|tracer| tracer.runs.take()).unwrap_or_default()
    }

    /// Gives a play that has a tracer these meters between steps, and gives back those that it had.
    pub(crate) fn swap_meters(&mut self, meters: Option<Box<Meters>>) -> Option<Box<Meters>> {
        std::mem::replace(&mut self.machine.tracer.as_mut()?.meters, meters)
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn tracer(&mut self) -> &mut Option<Tracer> {
        &mut self.machine.tracer
    }

    pub(crate) fn state(&self) -> &State {
        &self.machine.state
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let mut snapshot = self.machine.snapshot();
        // The game's own count leaves them out, so that they cannot take it past its limit.
        snapshot.bytes += self.world().particles.bytes();
        snapshot
    }

    /// Goes back, or on, to where a traced play of `game` was between two steps.
    pub(crate) fn restore(&mut self, game: &Game, snapshot: &Snapshot) {
        (self.game, self.program) = (game.clone(), Arc::clone(game.program(true)));
        self.machine.restore(snapshot);
        self.queued.clear();
        self.writes.clear();
        self.is_altered = true;
    }

    /// The inputs that the next step will get.
    pub(crate) fn queued(&self) -> &[Input] {
        &self.queued
    }

    /// The run errors so far, one for each place that has failed, with how often it has.
    pub fn errors(&self) -> impl ExactSizeIterator<Item = (&Problem, u64)> {
        self.machine.errors.found.iter().map(|RunError { problem, times }| (problem, *times))
    }

    /// Those that have first happened since the last call.
    pub(crate) fn take_new_errors(&mut self) -> impl Iterator<Item = &Problem> {
        self.machine.errors.take_new().iter().map(|error| &error.problem)
    }

    pub(crate) fn forget_errors(&mut self) {
        self.machine.errors = Default::default();
    }

    pub(crate) fn world(&self) -> &World {
        &self.machine.state.world
    }

    /// Between steps, calls a function of another program. Gives its outputs, unless it failed.
    pub(crate) fn evaluate(&mut self, program: &Program, function: GraphId) -> Option<Vec<Value>> {
        self.evaluate_on(program, function, None, Vec::new())
    }

    /// The same, on an object and with inputs.
    pub(crate) fn evaluate_on(
        &mut self,
        program: &Program,
        function: GraphId,
        this: Option<ObjectId>,
        inputs: Vec<Value>,
    ) -> Option<Vec<Value>> {
        self.machine.renew_work();
        self.machine.evaluate_on(program, function, this, inputs)
    }

    /// The same, for a function that changes the world.
    pub(crate) fn perform(&mut self, program: &Program, function: GraphId, cause: &str) {
        self.begin_altering();
        self.machine.observe(|it| it.trace_note(cause));
        self.evaluate(program, function);
        self.follow();
    }

    /// Between steps, changes the world.
    pub(crate) fn alter(&mut self, cause: &str, change: impl FnOnce(&mut World)) {
        self.begin_altering();
        self.machine.observe(|it| it.trace_note(cause));
        change(&mut self.machine.state.world);
        self.follow();
    }

    /// Calls a function as [`Self::evaluate`] does, for a value that is only looked at. The game's random numbers and
    /// its counts stay as they are, and failing to give a value is no run error.
    pub(crate) fn peek(&mut self, program: &Program, function: GraphId) -> Option<Value> {
        self.peek_on(program, function, None, Vec::new())
    }

    pub(crate) fn peek_on(
        &mut self,
        program: &Program,
        function: GraphId,
        this: Option<ObjectId>,
        inputs: Vec<Value>,
    ) -> Option<Value> {
        let errors = std::mem::take(&mut self.machine.errors);
        let kept = (self.world().rng.clone(), self.world().budget.clone());
        let outputs = self.evaluate_on(program, function, this, inputs);
        self.machine.errors = errors;
        let world = &mut self.machine.state.world;
        (world.rng, world.budget) = kept;
        outputs?.pop()
    }

    /// Lets `look` search a copy of the spatial index, since a search changes what later ones cost the game.
    pub(crate) fn with_spare_index<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let World { objects, space, .. } = self.world();
        let kept = (objects.clone(), space.clone());
        let found = look(self);
        let world = &mut self.machine.state.world;
        (world.objects, world.space) = kept;
        found
    }

    /// Between steps, starts one of the game's Functions. [`State::call`] tells how far it has come.
    pub(crate) fn call(&mut self, function: GraphId, this: Option<ObjectId>, inputs: Vec<Value>) {
        let (graph, printer) = (&self.program.graphs[function.index()], self.world().printer());
        let on = this.map_or(String::new(), |this| format!(" on {}", printer.object_name(this)));
        let shown = printer.show_named(graph.locals.names(), &inputs);
        let note = format!("call {}({shown}){on}", graph.name);
        self.begin_altering();
        self.machine.observe(|it| it.trace_note(&note));
        self.machine.start_call(&self.program, function, this, inputs);
        self.follow();
    }

    /// Drops what is left of that call, and traces its outputs if it has given any.
    pub(crate) fn end_call(&mut self, function: GraphId, outputs: Option<&[Value]>) {
        self.machine.state.forget_call();
        if let Some(outputs @ [_, ..]) = outputs {
            let graph = &self.program.graphs[function.index()];
            let names = graph.outputs.iter().map(|(name, _)| &**name);
            let shown = self.world().printer().show_named(names, outputs);
            self.machine.observe(|it| it.trace_note(&format!("{} returned {shown}", graph.name)));
        }
    }

    /// Prints a value as a `log` node would.
    pub(crate) fn print(&mut self, value: &Value) {
        let (world, mut line) = (&mut self.machine.state.world, String::new());
        world.printer().print(value, &mut line, World::LONGEST_LINE);
        world.log(&line);
        let note = format!("print {}", world.show(value));
        self.machine.observe(|it| it.trace_note(&note));
    }

    pub(crate) fn print_line(&mut self, line: &str) {
        self.machine.state.world.log(line);
        self.machine.observe(|it| it.trace_note(&format!("print {line}")));
    }

    /// Takes the names that have been saved since this was last called.
    pub(crate) fn take_unwritten_saves(&mut self) -> BTreeSet<Text> {
        std::mem::take(&mut self.machine.state.world.saves.unwritten)
    }

    /// Between steps, takes in a value of the host's.
    pub(crate) fn import(&mut self, value: &public_value::Value) -> Outcome<Value> {
        self.machine.renew_work();
        self.machine.recount_if_due()?;
        value.import(&mut self.machine.state.world)
    }

    /// Between steps, sends an event to one object or else to all.
    pub(crate) fn deliver(&mut self, event: &str, target: Option<ObjectId>, values: &[Value]) {
        self.begin_altering();
        self.machine.signal(
            &self.program,
            &Signal::Event(event.into()),
            target,
            values,
            None,
            |world| {
                let to = target.map_or(String::new(), |target| {
                    format!(" to {}", world.printer().object_name(target))
                });
                format!("send {}{to}", world.printer().show_event(event, values))
            },
        );
        self.follow();
    }
}

impl std::fmt::Debug for Play {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Play")
            .field("game", &self.world().catalog.name)
            .field("step", &self.steps())
            .finish()
    }
}
