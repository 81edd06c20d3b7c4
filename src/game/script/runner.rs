//! Runs a script a step at a time, so that a front end can show it or write its trace as it goes.

use std::collections::VecDeque;
use std::sync::Arc;

use super::conditions::{Answer, unanswered};
use super::journal::Journal;
use super::renewal::Renewal;
use super::{Check, Command, Position, Recording, Script};
use crate::base::words::{count, quoted};
use crate::base::{Diagnostic, GraphId, IS_WEB_PLAYER, ObjectId, Problem, Span, Value};
use crate::content::format::Spanned;
use crate::game::Play;
use crate::world::Input;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    Stepped,
    /// The script asks for a screenshot of this name.
    Screenshot(String),
    Finished,
}

#[derive(Clone)]
pub struct Runner {
    pub(super) script: Script,
    pub(super) next: usize,
    /// The steps that the next command has taken so far.
    pub(super) steps_taken: u64,
    /// The halves of a click that are still to come, each of which takes a step.
    pub(super) click: VecDeque<Input>,
    /// The `self` of the call that is running.
    pub(super) this: Option<ObjectId>,
    pub(super) has_begun: bool,
    pub(super) is_trace_paused: bool,
    /// What the game has done since the last `recorded` entry, while there is another to check.
    pub(super) journal: Option<Journal>,
    /// How many of those entries it has passed.
    pub(super) recorded: usize,
    pub(super) has_drifted: bool,
    pub(super) drift: Option<Box<Problem>>,
    pub(super) renewal: Option<Renewal>,
}

impl Runner {
    pub fn new(script: Script) -> Self {
        Self {
            is_trace_paused: script.trace.is_paused == Some(true),
            script,
            next: 0,
            steps_taken: 0,
            click: VecDeque::new(),
            this: None,
            has_begun: false,
            journal: None,
            recorded: 0,
            has_drifted: false,
            drift: None,
            renewal: None,
        }
    }

    /// A runner that lets a recording play on where it drifts, for [`Self::renewed_script`].
    pub fn renewing(script: Script) -> Self {
        let renewal = Some(Renewal::new(Arc::clone(&script.program), script.file));
        Self { renewal, ..Self::new(script) }
    }

    /// The script's text with the checks that this run has given, if they are not those that it has.
    pub fn renewed_script(&self) -> Option<String> {
        self.renewal.as_ref()?.new_text()
    }

    /// Runs commands up to and through the script's next step.
    pub fn advance(&mut self, play: &mut Play) -> Result<Progress, Box<Problem>> {
        self.advance_recording(play, None)
    }

    /// The same, adding what it does to a recording.
    pub fn advance_recording(
        &mut self,
        play: &mut Play,
        mut recording: Option<&mut Recording>,
    ) -> Result<Progress, Box<Problem>> {
        assert!(
            Arc::ptr_eq(self.script.game.catalog(), &play.world().catalog),
            "a script must run on the game that it was loaded for"
        );
        self.pause_trace(play);
        if !std::mem::replace(&mut self.has_begun, true) {
            recording.iter_mut().for_each(|recording| recording.begin(play));
            self.script.check_always(play)?;
            self.begin_replay(play)?;
        }
        let commands = Arc::clone(&self.script.commands);
        loop {
            if let Some(input) = self.click.pop_front() {
                play.queue(input);
                return self.step(play, recording);
            }
            let Some((command, entry)) = commands.get(self.next) else {
                play.end_summary();
                return Ok(Progress::Finished);
            };
            let needs_step = self.needs_step(command, play);
            if let Some(recording) = recording.as_deref_mut() {
                self.record(command, *entry, matches!(needs_step, Ok(true)), recording, play);
            }
            let needs_step = needs_step.map_err(|failure| self.script.problem(failure))?;
            if !IS_WEB_PLAYER {
                self.carry_over(!needs_step, play);
            }
            if needs_step {
                self.steps_taken += 1;
                return self.step(play, recording);
            }
            (self.next, self.steps_taken) = (self.next + 1, 0);
            match command {
                Command::Screenshot(label) => return Ok(Progress::Screenshot(label.clone())),
                Command::Recorded => self.check_entry(*entry, play)?,
                _ => {}
            }
        }
    }

    fn step(
        &mut self,
        play: &mut Play,
        recording: Option<&mut Recording>,
    ) -> Result<Progress, Box<Problem>> {
        let dirty = match (recording.filter(|_| !IS_WEB_PLAYER), &self.journal) {
            (Some(recording), _) => recording.add_step(play),
            (None, Some(_)) => play.step_noting_writes(),
            (None, None) => {
                play.step();
                None
            }
        };
        self.journal.iter_mut().for_each(|journal| journal.add_step(play.world(), dirty.as_ref()));
        self.script.check_always(play)?;
        self.check_step(play).map(|()| Progress::Stepped)
    }

    /// Adds a command that has just run to a recording, if it is more than input and checks.
    fn record(
        &self,
        command: &Command,
        entry: Span,
        needs_step: bool,
        recording: &mut Recording,
        play: &Play,
    ) {
        let entry = (self.steps_taken == 0).then(|| self.script.program.sources.text(entry));
        match command {
            Command::Call(_) => recording.add_call(entry, needs_step, play),
            Command::Print(_) | Command::Cells(_) | Command::Set { .. } | Command::Send { .. } => {
                entry.into_iter().for_each(|entry| recording.add_entry(entry))
            }
            _ => {}
        }
    }

    /// It is told again before each step, since a debugger gives each step a new tracer.
    fn pause_trace(&self, play: &mut Play) {
        if let Some(is_paused) = play.tracer().as_mut().and_then(|it| it.options.is_paused.as_mut())
        {
            *is_paused = self.is_trace_paused;
        }
    }

    /// Runs a command, or says that it is waiting for a step. An expression that fails has been
    /// recorded as a run error, and its command does nothing.
    fn needs_step(&mut self, command: &Command, play: &mut Play) -> Result<bool, Diagnostic> {
        let program = &*self.script.program;
        match *command {
            Command::Screenshot(_) | Command::Recorded => {}
            Command::Trace(starts) => {
                play.end_summary();
                self.is_trace_paused = !starts;
                self.pause_trace(play);
            }
            Command::Cells(ref command) => command.run(play),
            Command::Steps(steps) => return Ok(self.steps_taken < steps),
            Command::OlderForm(ref older) => return Ok(self.steps_taken < older.steps()),
            Command::Input(ref input) => play.queue(input.clone()),
            Command::Pointer(position, input, button) => {
                self.position(position, play)
                    .into_iter()
                    .for_each(|position| play.queue(input(position, button)));
            }
            Command::Click(position, button) => {
                let halves = |position| {
                    [Input::PointerDown(position, button), Input::PointerUp(position, button)]
                };
                self.click.extend(self.position(position, play).into_iter().flat_map(halves));
            }
            Command::Check(ref check, within) => {
                let Check { condition, ref text } = **check;
                match self.value(condition, play) {
                    Some(Value::Boolean(true)) => {}
                    Some(_) if self.steps_taken < within.unwrap_or(0) => return Ok(true),
                    answer => return Err(self.failure(text, within, answer.is_some(), play)),
                }
            }
            Command::Call(ref call) => {
                if self.steps_taken == 0 {
                    self.this = call.start(&self.script, play)?;
                }
                return call.is_waiting(&self.script, self.this, self.steps_taken, play);
            }
            Command::Print(value) => {
                self.value(value, play).into_iter().for_each(|value| play.print(&value))
            }
            Command::Set { assignment, ref note } => play.perform(program, assignment, note),
            Command::Send { ref event, target, values } => {
                let target = target
                    .map(|target| self.value(target, play).and_then(|target| target.as_object()));
                if let Some(values) =
                    play.evaluate(program, values).filter(|_| target != Some(None))
                {
                    play.deliver(event, target.flatten(), &values);
                }
            }
        }
        Ok(false)
    }

    fn value(&self, function: GraphId, play: &mut Play) -> Option<Value> {
        play.evaluate(&self.script.program, function)?.pop()
    }

    fn position(&self, position: Position, play: &mut Play) -> Option<[f64; 2]> {
        let function = match position {
            Position::At(position) => return Some(position),
            Position::Computed(function) => function,
        };
        let position = match self.value(function, play)? {
            // A placement that has been destroyed is nowhere, and a click on it does nothing.
            Value::Object(object) => Value::Vector(play.world().view().position_on_screen(object)?),
            position => position,
        };
        let Value::Vector(position) = position else { return None };
        position.iter().all(|axis| axis.is_finite()).then_some(position)
    }

    fn failure(
        &self,
        text: &Spanned<String>,
        within: Option<u64>,
        was_answered: bool,
        play: &mut Play,
    ) -> Diagnostic {
        let (condition, step) = (quoted(text), play.steps());
        let message = match within {
            Some(within) => format!(
                "{condition} is still false after {}, in step {step}",
                count(within as usize, "step")
            ),
            None => format!("expected {condition} after step {step}, but it is false"),
        };
        let mut diagnostic = match was_answered {
            true => self.script.explained(message, text, Answer::default(), play),
            false => unanswered(text, step),
        };
        if !play.queued().is_empty() {
            diagnostic.help(
                "the player input above takes effect only in the next step; put `{ \"steps\": 1 }` before this",
            );
        }
        diagnostic
    }
}
