//! Runs a script a step at a time, so that a front end can show it or write its trace as it goes.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::checksums::{self, Runs};
use super::conditions::{Answer, unanswered};
use super::{Check, Command, Position, Recording, Script};
use crate::base::words::{count, quoted, spliced};
use crate::base::{Diagnostic, GraphId, ObjectId, Problem, Span, Value};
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
    script: Script,
    next: usize,
    /// The steps that the next command has taken so far.
    steps_taken: u64,
    /// The halves of a click that are still to come, each of which takes a step.
    click: VecDeque<Input>,
    /// The `self` of the call that is running.
    this: Option<ObjectId>,
    has_begun: bool,
    /// If checksums are being renewed and not checked: the new ones, by where the old are written.
    renewed: Option<BTreeMap<Span, Runs>>,
    has_drifted: bool,
}

impl Runner {
    pub fn new(script: Script) -> Self {
        Self {
            script,
            next: 0,
            steps_taken: 0,
            click: VecDeque::new(),
            this: None,
            has_begun: false,
            renewed: None,
            has_drifted: false,
        }
    }

    /// A runner that lets a recording play on where it drifts, for [`Self::renewed_script`].
    pub fn renewing(script: Script) -> Self {
        Self { renewed: Some(BTreeMap::new()), ..Self::new(script) }
    }

    /// The script's text with the checksums that it has just given, if they are not those that it has.
    pub fn renewed_script(&self) -> Option<String> {
        let renewed = self.renewed.as_ref().filter(|_| self.has_drifted)?;
        let old = &self.script.program.sources.file(renewed.keys().next()?.file).text;
        let quoted = |runs| format!("\"{}\"", checksums::write(runs));
        Some(spliced(old, renewed.iter().map(|(written, runs)| (written.range(), quoted(runs)))))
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
        if !std::mem::replace(&mut self.has_begun, true) {
            self.script.check_always(play)?;
        }
        let commands = Arc::clone(&self.script.commands);
        loop {
            if let Some(input) = self.click.pop_front() {
                play.queue(input);
                Recording::step(recording, play);
                return self.script.check_always(play).map(|()| Progress::Stepped);
            }
            let Some((command, entry)) = commands.get(self.next) else {
                return Ok(Progress::Finished);
            };
            let is_first = self.steps_taken == 0;
            let needs_step = self.needs_step(command, play);
            let is_call = matches!(command, Command::Call(_));
            if let Some(recording) = recording.as_deref_mut().filter(|_| is_first) {
                let entry = self.script.program.sources.text(*entry);
                match command {
                    Command::Call(_) if matches!(needs_step, Ok(true)) => {
                        recording.add_waiting_call(entry, play)
                    }
                    Command::Call(_)
                    | Command::Print(_)
                    | Command::Cells(_)
                    | Command::Set { .. }
                    | Command::Send { .. } => recording.add_entry(entry),
                    _ => {}
                }
            }
            if needs_step.map_err(|failure| self.script.problem(failure))? {
                self.steps_taken += 1;
                Recording::step(recording.filter(|_| !is_call), play);
                self.script.check_always(play)?;
                return self.check_checksum(command, play).map(|()| Progress::Stepped);
            }
            (self.next, self.steps_taken) = (self.next + 1, 0);
            if let Command::Screenshot(label) = command {
                return Ok(Progress::Screenshot(label.clone()));
            }
        }
    }

    fn check_checksum(&mut self, command: &Command, play: &Play) -> Result<(), Box<Problem>> {
        let &Command::Recorded { checksum, written, .. } = command else { return Ok(()) };
        let found = play.world().checksum();
        self.has_drifted |= found != checksum;
        if let Some(renewed) = &mut self.renewed {
            checksums::push(renewed.entry(written).or_default(), found);
        } else if self.has_drifted {
            let step = play.steps();
            let message = format!("the replay differs from the recording at step {step}");
            let mut diagnostic = Diagnostic::error(written, message);
            diagnostic
                .note("a variable, a table, a grid cell, an object's position or appearance, \
                     or the random number generator is not as it was when recorded")
                .note(format!("`wireplay run` with `--script` and `--trace - --trace-steps ..{step}` shows what led to it"))
                .help("if the change is intended, `wireplay test --update` rewrites the \
                     checksums of a recording under tests/");
            return Err(Box::new(Problem::new(diagnostic, &self.script.program.sources)));
        }
        Ok(())
    }

    /// Runs a command, or says that it is waiting for a step. An expression that fails has been
    /// recorded as a run error, and its command does nothing.
    fn needs_step(&mut self, command: &Command, play: &mut Play) -> Result<bool, Diagnostic> {
        let program = &*self.script.program;
        match *command {
            Command::Screenshot(_) => {}
            Command::Cells(ref command) => command.run(play),
            Command::Steps(steps) | Command::Recorded { steps, .. } => {
                return Ok(self.steps_taken < steps);
            }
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
            Command::Check(Check { condition, ref text }, within) => {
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
