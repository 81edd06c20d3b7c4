//! A debugger that runs backwards. It keeps a play's inputs and a few of its states, and makes
//! any other moment by playing on from one of those.
//!
//! It never knows about the editor that shows it.

mod breakpoints;
mod edits;
mod export;
mod history;
mod inputs;
mod player;
mod profiling;
mod search;
mod stepping;
mod test_run;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

pub use breakpoints::{Breakpoints, NodeName};
pub use edits::Settable;
pub use export::SavedTest;
pub use history::{Act, Bounds, Start};
pub use search::Answer;

use crate::base::{GraphId, Id, Problem, Text};
use crate::content::format::GraphKind;
use crate::game::Game;
use crate::lang::program::Program;
use crate::lang::vm::State;
use crate::lang::vm::meters::Meters;
use crate::lang::vm::trace::{Line, TraceOptions};
use crate::lang::vm::watch::{Activity, Halt, Instance, StepPoint, Stride, Watch};
use crate::world::{Effect, World};
use history::History;
use inputs::LiveInput;
use player::{Player, StepResult};
use search::Search;
use test_run::TestRun;

/// The most logged lines that are kept, and the most bytes of each.
const MOST_PRINTED: usize = 2000;
const LONGEST_PRINTED: usize = 2000;

pub struct Debugger {
    pub breakpoints: Breakpoints,
    history: History,
    /// It is at the end of the step that is shown.
    player: Player,
    /// The newest version of the game, which a play that goes on from the past is brought up to.
    latest: Game,
    stop: Option<Stop>,
    is_running: bool,
    stride: Option<Stride>,
    focus: Focus,
    /// The stopped instance, if its flows are shown in place of the selected instance's.
    stopped_instance: Option<Instance>,
    /// With the version of the game that its vertices belong to.
    activity: Option<(Game, Activity)>,
    meters: Option<(Game, Box<Meters>)>,
    lines: Vec<Line>,
    live_input: LiveInput,
    effects: Vec<Effect>,
    printed: VecDeque<(u64, String)>,
    /// `printed` and `errors` cover the steps before this one.
    noted: u64,
    errors: BTreeMap<u64, StepPoint>,
    search: Option<Search>,
    /// Runs searches, so that what is shown stays as it is meanwhile.
    searcher: Option<Player>,
    test_run: Option<TestRun>,
    news: Vec<News>,
}

/// A step, and a point within it or else its end.
pub type Moment = (u64, Option<StepPoint>);

/// A stop in the middle of a step.
pub struct Stop {
    pub halt: Halt,
    pub game: Game,
}

/// What the person is looking at.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    pub graph: Option<(GraphKind, Text)>,
    pub instance: Option<Instance>,
    /// If `Some`, the trace of each step is kept.
    pub trace: Option<TraceOptions>,
    /// Whether the steps that are played add to the profile.
    pub is_profiled: bool,
}

/// Something for a front end to show.
#[derive(Debug)]
pub enum News {
    /// The debugger has come to another node.
    Stopped,
    Answer(Answer),
    /// The script has been played. If it fails: why, and the node to look at.
    ScriptEnded(Option<(String, Option<NodeName>)>),
}

pub fn is_same_version(a: &Game, b: &Game) -> bool {
    Arc::ptr_eq(a.catalog(), b.catalog())
}

impl Debugger {
    /// Runs step 0, and is then running, unless that has stopped it.
    pub fn new(start: Start, breakpoints: Breakpoints, focus: Focus, bounds: Bounds) -> Self {
        let mut debugger = Self {
            breakpoints,
            player: Player::new(&start),
            latest: start.game.clone(),
            test_run: start.script.as_ref().map(TestRun::new),
            history: History::new(start, bounds),
            stop: None,
            is_running: true,
            stride: None,
            focus,
            stopped_instance: None,
            activity: None,
            meters: None,
            lines: Vec::new(),
            live_input: LiveInput::default(),
            effects: Vec::new(),
            printed: VecDeque::new(),
            noted: 0,
            errors: BTreeMap::new(),
            search: None,
            searcher: None,
            news: Vec::new(),
        };
        debugger.player.approach(&debugger.history, 0);
        debugger.tick();
        debugger
    }

    /// The step that is shown: at its end, unless there is a stop.
    pub fn step(&self) -> u64 {
        self.player.play.steps()
    }

    pub fn moment(&self) -> Moment {
        (self.step(), self.stop.as_ref().map(|stop| stop.halt.step_point))
    }

    /// The steps that can be gone to.
    pub fn steps(&self) -> std::ops::RangeInclusive<u64> {
        self.history.first()..=self.history.last
    }

    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }

    pub fn state(&self) -> &State {
        self.stop.as_ref().map_or(self.player.play.state(), |stop| &stop.halt.state)
    }

    pub fn world(&self) -> &World {
        &self.state().world
    }

    /// The version of the game that is shown.
    pub fn game(&self) -> &Game {
        self.stop.as_ref().map_or(self.player.play.game(), |stop| &stop.game)
    }

    pub fn latest(&self) -> &Game {
        &self.latest
    }

    pub fn program(&self) -> &Program {
        self.game().program(true)
    }

    pub fn is_running(&self) -> bool {
        self.is_running && self.test_run.is_none()
    }

    /// Whether the step that is shown is one that the script plays.
    pub fn is_in_script(&self) -> bool {
        self.history.start.script.is_some() && self.step() <= self.history.scripted_until
    }

    pub fn focus(&self) -> &Focus {
        &self.focus
    }

    /// What has lately run in the graph that is looked at.
    pub fn activity(&self) -> Option<(&crate::lang::check::Graph, &Activity)> {
        let (game, activity) = self.activity.as_ref()?;
        Some((&game.program(true).graphs[activity.graph.index()], activity))
    }

    /// The trace of the step that is shown, if the focus asks for one.
    pub fn trace(&self) -> &[Line] {
        &self.lines
    }

    /// What has been logged up to the step that is shown, each line with its step.
    pub fn printed(&self) -> impl DoubleEndedIterator<Item = &(u64, String)> {
        self.printed.range(..self.printed.partition_point(|(step, _)| *step <= self.step()))
    }

    pub fn run_errors(&self) -> impl ExactSizeIterator<Item = (&Problem, u64)> {
        self.player.play.errors()
    }

    /// The steps in which a place failed for the first time.
    pub fn error_steps(&self) -> impl Iterator<Item = (u64, StepPoint)> {
        self.errors.iter().map(|(&step, &step_point)| (step, step_point))
    }

    /// The steps after which the game was reloaded, or in which a variable was changed by hand.
    pub fn changed_steps(&self) -> impl Iterator<Item = u64> {
        let is_changed = |tick: &history::Tick| {
            !tick.pokes.is_empty() || tick.acts.iter().any(|act| !matches!(act, Act::EndScript))
        };
        self.history.ticks.iter().filter(move |(_, tick)| is_changed(tick)).map(|(&step, _)| step)
    }

    /// The memory that the history uses.
    pub fn bytes(&self) -> u64 {
        self.history.bytes()
    }

    /// The effects of the steps that have been played forward, for a front end to carry out.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.news)
    }

    pub fn look_at(&mut self, focus: Focus) {
        self.focus.is_profiled = focus.is_profiled;
        let Focus { graph, instance, trace, .. } = &self.focus;
        let level = |trace: &Option<TraceOptions>| trace.as_ref().map(|trace| trace.level);
        if (graph, instance, level(trace)) == (&focus.graph, &focus.instance, level(&focus.trace)) {
            return;
        }
        (self.focus, self.activity) = (focus, None);
        if !self.is_running && self.test_run.is_none() {
            self.show_again();
        }
    }

    /// Runs the next step under `watch`, with what the focus asks for.
    fn run(&mut self, mut watch: Watch, is_traced: bool) -> StepResult {
        let (game, step) = (self.player.game(&self.history).clone(), self.player.next());
        let kept = self.activity.take().filter(|(of, _)| is_same_version(of, &game));
        watch.activity = kept.map(|(_, activity)| activity).or_else(|| {
            self.focus.activity(&game, self.player.play.world(), self.stopped_instance)
        });
        let scripts = self.test_run.as_ref().and_then(TestRun::trace_options);
        let trace = scripts.or(self.focus.trace.as_ref().filter(|_| is_traced));
        let mut ran = self.player.run(&mut self.history, watch, trace);
        self.activity = ran.watch.activity.take().map(|activity| (game.clone(), activity));
        if step >= self.noted {
            self.note(&ran);
        }
        let halt = ran.watch.halt.take().filter(|_| self.step() == step);
        self.stop = halt.map(|halt| Stop { halt, game });
        self.lines = std::mem::take(&mut ran.lines);
        ran
    }

    fn note(&mut self, ran: &StepResult) {
        let step = self.step();
        self.noted = step + 1;
        if let Some(step_point) = ran.watch.new_error {
            self.errors.entry(step).or_insert(step_point);
        }
        for effect in &ran.effects {
            let Effect::Log(lines) = effect else { continue };
            let newest: Vec<&str> = lines.lines().rev().take(MOST_PRINTED).collect();
            let shortened =
                |line| crate::base::words::shortened(line, LONGEST_PRINTED).into_owned();
            self.printed.extend(newest.into_iter().rev().map(|line| (step, shortened(line))));
        }
        self.printed.drain(..self.printed.len().saturating_sub(MOST_PRINTED));
    }

    /// Must follow a change to what `step` is given.
    fn forget_from(&mut self, step: u64) {
        self.noted = self.noted.min(step);
        self.errors.split_off(&step);
        self.printed.retain(|(at, _)| *at < step);
        (self.search, self.searcher) = (None, None);
    }
}

impl Focus {
    fn activity(
        &self,
        game: &Game,
        world: &World,
        stopped_instance: Option<Instance>,
    ) -> Option<Activity> {
        let (kind, name) = self.graph.as_ref()?;
        let graphs = &game.program(true).graphs;
        let graph = graphs.iter().position(|graph| graph.kind == *kind && graph.name == *name)?;
        let graph = GraphId::from_index(graph);
        let instance = self.instance.filter(|instance| match *instance {
            Instance::Cell(_) => true,
            Instance::Object(object) => can_run(game, world, object, graph),
        });
        Some(Activity::new(graph, stopped_instance.or(instance)))
    }
}

/// Whether a graph is one of an object's components, or a function that those may call.
pub fn can_run(game: &Game, world: &World, object: crate::base::ObjectId, graph: GraphId) -> bool {
    let slot = world.objects.slots.get(object.slot as usize);
    let Some(slot) = slot.filter(|_| Arc::ptr_eq(game.catalog(), &world.catalog)) else {
        return false;
    };
    let (mut reached, mut next) = (game.catalog().kinds[slot.kind].components.clone(), 0);
    while let Some(caller) = reached.get(next) {
        next += 1;
        for function in game.program(true).graphs[caller.index()].callees() {
            if !reached.contains(&function) {
                reached.push(function);
            }
        }
    }
    reached.contains(&graph)
}
