//! Runs any step of a history, for the first time or again.

use super::history::{Act, Checkpoint, History, Start};
use crate::base::Problem;
use crate::game::render::Screenshot;
use crate::game::script::{Progress, Runner};
use crate::game::{Game, Play};
use crate::lang::vm::meters::Meters;
use crate::lang::vm::trace::{Line, TraceOptions, Tracer};
use crate::lang::vm::watch::{Poke, Watch};
use crate::world::Effect;

pub struct Player {
    pub play: Play,
    /// The step that is to run next, if `play` still matches the history.
    next: Option<u64>,
    runner: Option<Runner>,
    /// Meters for the next step, which are put back here after it.
    pub meters: Option<Box<Meters>>,
    /// If `Some`, the screenshots that the script asks for are added, each with its label and its step.
    pub screenshots: Option<Vec<(String, u64, Screenshot)>>,
}

/// What came of running a step.
pub struct StepResult {
    pub watch: Watch,
    pub lines: Vec<Line>,
    pub effects: Vec<Effect>,
    /// How the script ended, if it has just done so. Unless a check of that step failed, it then took no step.
    pub script_end: Option<Result<(), Box<Problem>>>,
}

impl Player {
    pub fn new(start: &Start) -> Self {
        let play = start.play(Tracer::silent());
        Self { play, next: None, runner: None, meters: None, screenshots: None }
    }

    pub fn next(&self) -> u64 {
        self.next.unwrap_or(0)
    }

    /// The version of the game that the next step runs in.
    pub fn game<'a>(&'a self, history: &'a History) -> &'a Game {
        if self.next() == 0 { &history.start.game } else { self.play.game() }
    }

    /// Must follow a change to a step that has been run.
    pub fn invalidate(&mut self) {
        self.next = None;
    }

    /// Goes to where the fewest steps are left to run before `step`.
    pub fn approach(&mut self, history: &History, step: u64) {
        let kept = history.checkpoint_before(step);
        let from = kept.map_or(0, |(at, _)| at + 1);
        if self.next.is_some_and(|next| (from..=step).contains(&next)) {
            return;
        }
        self.next = Some(from);
        if let Some((_, Checkpoint { game, snapshot, runner, queued })) = kept {
            self.play.restore(game, snapshot);
            self.runner.clone_from(runner);
            queued.iter().for_each(|input| self.play.queue(input.clone()));
        }
    }

    pub fn keep_checkpoint(&self, history: &mut History) {
        let Some(step) = self.next().checked_sub(1) else { return };
        if history.checkpoint_before(step + 1).is_none_or(|(at, _)| at != step) {
            let (game, queued) = (self.play.game().clone(), self.play.queued().to_vec());
            let (snapshot, runner) = (self.play.snapshot(), self.runner.clone());
            history.keep(step, Checkpoint { game, snapshot, runner, queued });
        }
    }

    pub fn run(
        &mut self,
        history: &mut History,
        mut watch: Watch,
        trace: Option<&TraceOptions>,
    ) -> StepResult {
        let step = self.next();
        let tick = history.ticks.get(&step).cloned().unwrap_or_default();
        watch.pokes =
            tick.pokes.into_iter().map(|(step_point, edit)| (step_point, edit.poke)).collect();
        watch.arm(self.game(history).program(true));
        let mut tracer = trace.cloned().map_or_else(Tracer::silent, Tracer::new);
        tracer.watch = Some(Box::new(watch));
        tracer.meters = self.meters.take();
        let mut script_end = None;
        if step == 0 {
            self.play = history.start.play(tracer);
            self.runner = history.start.script.clone().map(Runner::new);
        } else {
            // A summary is of many steps.
            let summary = self.play.tracer().take().and_then(|old| old.summary);
            tracer.summary = tracer.summary.map(|new| summary.unwrap_or(new));
            *self.play.tracer() = Some(tracer);
            if step <= history.scripted_until {
                script_end = self.advance_script();
            } else {
                tick.inputs.into_iter().for_each(|input| self.play.queue(input));
                self.play.step();
            }
        }
        self.meters = self.play.swap_meters(None);
        let watch = self.play.tracer().as_mut().and_then(|tracer| tracer.watch.take());
        let mut watch = watch.map_or_else(Watch::default, |watch| *watch);
        if let Some(writes) = watch.writes.as_mut().filter(|_| watch.halt.is_none()) {
            writes.settle(self.play.world(), true);
        }
        let reached = self.play.steps();
        if reached == step {
            tick.acts.iter().for_each(|act| _ = self.act(act));
        } else {
            history.change(reached, |tick| tick.acts.push(Act::EndScript));
        }
        if script_end.is_some() {
            history.scripted_until = history.scripted_until.min(reached);
        }
        (self.next, history.last) = (Some(reached + 1), history.last.max(reached));
        let (lines, effects) = (self.play.take_trace_lines(), self.play.take_effects());
        if history.wants_checkpoint(reached) {
            self.keep_checkpoint(history);
        }
        StepResult { watch, lines, effects, script_end }
    }

    /// Runs the script through its next step. Gives its end, if it has come to that.
    fn advance_script(&mut self) -> Option<Result<(), Box<Problem>>> {
        let end = loop {
            match self.runner.as_mut().map(|runner| runner.advance(&mut self.play)) {
                Some(Ok(Progress::Stepped)) => return None,
                Some(Ok(Progress::Screenshot(label))) => {
                    if let Some(screenshots) = &mut self.screenshots {
                        screenshots.push((label, self.play.steps(), self.play.screenshot()));
                    }
                }
                Some(Ok(Progress::Finished)) | None => break Ok(()),
                Some(Err(problem)) => break Err(problem),
            }
        };
        self.runner = None;
        Some(end)
    }

    /// Does something between steps. Gives what a reload could not keep.
    pub fn act(&mut self, act: &Act) -> Vec<String> {
        match act {
            Act::Reload(game) => return self.play.reload(game),
            Act::EndScript => _ = self.advance_script(),
            Act::Set(edit) => {
                if let Poke::World(watched, value) = &edit.poke {
                    self.play.alter(&edit.note, |world| _ = watched.write(world, value.clone()));
                }
            }
        }
        Vec::new()
    }
}
