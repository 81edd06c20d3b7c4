//! Runs commands on a play, checks the conditions after each step, and counts what that costs.

use super::command::Command;
use super::targets::{Origin, Target};
use super::{Host, Phase, Progress};
use crate::game::script::{Condition, Script};
use crate::game::{Game, Play};
use crate::lang::vm::Snapshot;
use crate::lang::vm::trace::Tracer;
use crate::lang::vm::watch::{Branch, Reading};
use crate::world::{ChosenPicture, Input};

/// What a step costs beside its counted work, and what each cell of a frame does.
const STEP_EFFORT: u64 = 1000;
const CELL_EFFORT: u64 = 8;
/// Work is slower than that of a long loop, up to about so much in a step.
const SLOW_WORK: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// With the place in the files.
    Error(String),
    /// With its position among the script's `always`.
    Broken(usize),
    Goal,
}

/// Why a play cannot go on.
#[derive(Debug, PartialEq, Eq)]
pub enum Stop {
    Found(Finding),
    Quit,
    /// The allowance is used up, or the user has interrupted.
    Spent,
}

/// What the probes report.
#[derive(Clone, Copy, PartialEq)]
pub enum Sensing {
    Nothing,
    Coverage,
    Everything,
}

pub struct Player<'a> {
    pub play: Play,
    game: Game,
    /// The end of the given script, and the inputs that it left for the next step.
    start: (Snapshot, Vec<Input>),
    pub first_step: u64,
    /// The script's `always`, and then the goal.
    targets: Vec<Target>,
    pub picture: ChosenPicture,
    /// What has been run since the last jump to another state.
    pub trail: Vec<Command>,
    pub progress: Progress,
    host: Host<'a>,
    pub interruptions: u32,
    /// A measure of time that is the same on every machine: a unit is a nanosecond or two.
    pub effort: u64,
    most_steps: u64,
    most_effort: u64,
}

impl<'a> Player<'a> {
    /// `play` is at the end of `script`.
    pub fn new(play: Play, script: &Script, goal: Option<&Condition>, host: Host<'a>) -> Self {
        let game = script.game().clone();
        let target = |(condition, is_goal)| Target::new(condition, is_goal, &game);
        let always = script.always().iter().map(|condition| (condition, false));
        Self {
            targets: always.chain(goal.map(|goal| (goal, true))).map(target).collect(),
            start: (play.snapshot(), play.queued().to_vec()),
            first_step: play.steps(),
            play,
            game,
            picture: ChosenPicture::decode(&sample_picture()),
            trail: Vec::new(),
            progress: Progress { phase: Phase::Exploring, steps: 0, nodes: 0 },
            host,
            interruptions: 0,
            effort: 0,
            most_steps: u64::MAX,
            most_effort: u64::MAX,
        }
    }

    /// Sets how much more it may spend. After an interruption, only a little is left for tidying up.
    pub fn allow(&mut self, steps: u64, effort: u64) {
        self.most_steps = self.progress.steps.saturating_add(steps);
        let effort = effort.checked_shr(5 * self.interruptions).unwrap_or(0);
        self.most_effort = self.effort.saturating_add(effort);
    }

    /// Starts to listen afresh.
    pub fn sense(&mut self, sensing: Sensing) {
        *self.play.tracer() = Some(match sensing {
            Sensing::Nothing => Tracer::silent(),
            _ => Tracer::sensing(self.game.program(true), sensing == Sensing::Everything),
        });
    }

    pub fn forget_goal(&mut self) {
        self.targets.retain(|target| !target.is_goal);
    }

    /// What has run since it began to listen, in no meaningful order.
    pub fn covered(&mut self) -> impl Iterator<Item = Branch> {
        let sensor = self.play.tracer().as_mut().and_then(Tracer::sensor);
        sensor.into_iter().flat_map(|sensor| sensor.covered.iter().copied())
    }

    pub fn has_covered(&mut self, branches: &[Branch]) -> bool {
        let sensor = self.play.tracer().as_mut().and_then(Tracer::sensor);
        sensor.is_some_and(|sensor| branches.iter().all(|it| sensor.covered.contains(it)))
    }

    /// What has been new in the game since they were last taken, and in the targets now.
    pub fn take_readings(&mut self) -> Vec<(Origin, Reading)> {
        let sensor = self.play.tracer().as_mut().and_then(Tracer::sensor);
        let of_game = sensor.into_iter().flat_map(|sensor| sensor.take_readings());
        let mut readings = Vec::from_iter(of_game.map(|reading| (Origin::default(), reading)));
        for (position, target) in self.targets.iter_mut().enumerate() {
            target.measure(&mut self.play, position, &mut readings);
        }
        readings
    }

    pub fn state_bytes(&self) -> u64 {
        self.start.0.bytes
    }

    /// Goes to a state, or back to the end of the given script.
    pub fn jump(&mut self, state: Option<&Snapshot>) {
        let (start, queued) = &self.start;
        self.play.restore(&self.game, state.unwrap_or(start));
        queued.iter().filter(|_| state.is_none()).for_each(|input| self.play.queue(input.clone()));
        self.effort += state.unwrap_or(start).bytes / 2;
        self.trail.clear();
    }

    /// Plays commands from the end of the given script.
    pub fn replay(&mut self, commands: &[Command]) -> Result<(), Stop> {
        self.jump(None);
        commands.iter().try_for_each(|command| self.run(command))
    }

    /// Runs a command, and adds to the trail as much of it as came before a stop.
    pub fn run(&mut self, command: &Command) -> Result<(), Stop> {
        if let &Command::Steps(steps) = command {
            let before = self.progress.steps;
            let outcome = (0..steps).try_for_each(|_| self.step());
            self.trail.push(Command::Steps((self.progress.steps - before) as u32));
            return outcome;
        }
        let Some(input) = command.input(self.play.world(), &self.picture) else { return Ok(()) };
        let release = match input {
            Input::KeyDown(key) => Some(Input::KeyUp(key)),
            Input::PointerDown(position, button) => Some(Input::PointerUp(position, button)),
            _ => None,
        };
        self.play.queue(input);
        self.trail.push(command.clone());
        let first = if command.steps() > 0 { self.step() } else { Ok(()) };
        let Some((press, release)) = command.press().zip(release) else { return first };
        if !matches!(first, Ok(()) | Err(Stop::Found(Finding::Goal))) {
            return first;
        }
        self.play.queue(release);
        let second = self.step();
        // A script must end while the goal holds, even if that is only while the key is down.
        if first.is_err() && second != first {
            self.trail.pop();
            self.trail.extend([press, Command::Steps(1)]);
        }
        first.and(second)
    }

    fn step(&mut self) -> Result<(), Stop> {
        if !(self.host)(self.progress) {
            (self.interruptions, self.most_effort) = (self.interruptions + 1, 0);
        }
        if self.progress.steps >= self.most_steps || self.effort >= self.most_effort {
            return Err(Stop::Spent);
        }
        let frame = self.play.world().grid.frame;
        self.play.step();
        self.play.take_effects();
        let world = self.play.world();
        let cells = if world.grid.frame == frame { 0 } else { world.grid.cells.len() as u64 };
        let work = (world.budget.limits.work as i64 - world.budget.work).max(0) as u64;
        self.effort += STEP_EFFORT + CELL_EFFORT * cells + work + 7 * work.min(SLOW_WORK);
        self.progress.steps += 1;
        self.check()
    }

    /// Looks at the state between two steps.
    pub fn check(&mut self) -> Result<(), Stop> {
        if let Some((error, _)) = self.play.errors().next() {
            return Err(Stop::Found(Finding::Error(error.location())));
        }
        for (position, target) in self.targets.iter().enumerate() {
            match (target.condition.holds(&mut self.play) == Some(true), target.is_goal) {
                (true, true) => return Err(Stop::Found(Finding::Goal)),
                (false, false) => return Err(Stop::Found(Finding::Broken(position))),
                _ => {}
            }
        }
        if self.play.world().scenes.has_quit { Err(Stop::Quit) } else { Ok(()) }
    }
}

/// A PNG file for a game that lets the player choose a picture. Its sides are odd, to upset any cutting.
fn sample_picture() -> Vec<u8> {
    let [width, height] = [37, 23];
    let pixel = |at: u32| [(at % width * 7) as u8, (at / width * 11) as u8, 128];
    let pixels = Vec::from_iter((0..width * height).flat_map(pixel));
    crate::content::pictures::opaque_png([width, height], &pixels)
}
