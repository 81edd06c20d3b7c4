//! A play with its script and its outputs. A window and a headless run share this.

use std::sync::Arc;

use super::outputs::Outputs;
use super::persistence::Persistence;
use crate::base::Problem;
use crate::base::words::{count, grouped};
use crate::cli::{Ending, Refusal, terminal};
use crate::game::script::{Progress, Recording, Runner, Script};
use crate::game::{Game, Play};
use crate::lang::vm::trace::{TraceOptions, Tracer};
use crate::platform::audio::Speaker;
use crate::platform::interrupt;
use crate::tools::profile::{Profile, meters_for};
use crate::world::{Effect, SavedValues};

/// When a run is over. A script always runs to its end first.
#[derive(Clone, Copy)]
pub enum End {
    StepsAfterScript(u64),
    /// Or never, for `None`.
    AtStep(Option<u64>),
}

/// What a play starts from.
pub struct Start {
    pub game: Game,
    pub seed: u64,
    pub saves: SavedValues,
    pub trace: Option<TraceOptions>,
    pub is_profiled: bool,
}

impl Start {
    fn play(&self) -> Play {
        let mut tracer = self.trace.clone().map(Tracer::new);
        if self.is_profiled {
            tracer.get_or_insert_with(Tracer::silent).meters = Some(meters_for(&self.game));
        }
        Play::new(&self.game, self.seed, self.saves.clone(), tracer)
    }
}

pub struct Playback {
    pub play: Play,
    pub wants_picture: bool,
    pub persistence: Persistence,
    /// Only a window has one.
    pub speaker: Option<Speaker>,
    start: Start,
    script: Option<Runner>,
    /// The same script, whose `always` goes on holding after its last command.
    invariants: Option<Script>,
    end: End,
    outputs: Outputs,
    throttle: terminal::Throttle,
    has_failed: bool,
    /// Why an output is incomplete.
    write_failure: Option<String>,
    is_output_closed: bool,
}

impl Playback {
    pub fn start(
        start: Start,
        persistence: Persistence,
        script: Option<Script>,
        end: End,
        outputs: Outputs,
    ) -> Self {
        Self {
            play: start.play(),
            wants_picture: false,
            persistence,
            speaker: None,
            start,
            invariants: script.clone(),
            script: script.map(Runner::new),
            end,
            outputs,
            throttle: Default::default(),
            has_failed: false,
            write_failure: None,
            is_output_closed: false,
        }
    }

    pub fn is_scripted(&self) -> bool {
        self.script.is_some()
    }

    /// A script whose last checks have not run has not passed.
    pub fn fail_if_script_is_cut_short(&mut self) {
        if self.is_scripted() && interrupt::has_come() {
            terminal::tell(&format!("the script was interrupted after step {}", self.play.steps()));
            self.has_failed = true;
        }
    }

    /// Runs one step, with what the script does before it. Gives false at the end.
    pub fn step(&mut self) -> bool {
        let goes_on = self.advance();
        self.deliver();
        // With no reader and no file to write, there is no point in going on.
        goes_on
            && self.write_failure.is_none()
            && (!self.is_output_closed || self.outputs.has_files())
    }

    fn advance(&mut self) -> bool {
        while let Some(script) = &mut self.script {
            match script.advance_recording(&mut self.play, self.outputs.recording()) {
                Ok(Progress::Stepped) => return true,
                Ok(Progress::Screenshot(_)) => {}
                Ok(Progress::Finished) => self.script = None,
                Err(problem) => return self.fail(&problem),
            }
        }
        match &mut self.end {
            _ if self.play.world().scenes.has_quit => return false,
            End::StepsAfterScript(0) => return false,
            End::StepsAfterScript(steps) => *steps -= 1,
            End::AtStep(last) if last.is_some_and(|last| self.play.steps() >= last) => {
                return false;
            }
            End::AtStep(_) => {}
        }
        self.persistence.with_saves(|saves| saves.inform(&mut self.play));
        Recording::step(self.outputs.recording(), &mut self.play);
        match self.invariants.as_ref().map(|script| script.check_always(&mut self.play)) {
            Some(Err(problem)) => self.fail(&problem),
            _ => true,
        }
    }

    /// Ends the run, and so gives false.
    fn fail(&mut self, problem: &Problem) -> bool {
        self.deliver();
        terminal::problem(problem);
        self.has_failed = true;
        false
    }

    /// Handles the play's new effects, errors and trace lines.
    fn deliver(&mut self) {
        for effect in self.play.take_effects() {
            match effect {
                Effect::Log(lines) => self.is_output_closed |= !terminal::print(&lines),
                Effect::SavePicture { name, png } => self.persistence.write_picture(&name, &png),
                Effect::Sound(cue) => {
                    if let Some(speaker) = &mut self.speaker {
                        speaker.play(cue)
                    }
                }
                Effect::Quit | Effect::Action { .. } => {}
                // A script brings its own pictures.
                Effect::ChoosePicture => self.wants_picture = self.script.is_none(),
            }
        }
        self.persistence.with_saves(|saves| saves.write_soon(&mut self.play));
        self.play.take_new_errors().for_each(|problem| self.throttle.problem(problem));
        match self.outputs.write(&mut self.play) {
            Ok(is_read) => self.is_output_closed |= !is_read,
            Err(cause) => _ = self.write_failure.get_or_insert(cause),
        }
    }

    /// Continues with a new version of the game. Returns notes for the author.
    pub fn reload(&mut self, game: &Game) -> Vec<String> {
        let mut notes = self.end_version("the game has changed");
        notes.extend(self.play.reload(game));
        self.persistence.with_saves(|saves| saves.read_again(&self.play));
        self.play.swap_meters(self.start.is_profiled.then(|| meters_for(game)));
        notes
    }

    /// Starts again from step 0, with the same seed and what has been saved so far.
    pub fn restart(&mut self, game: &Game) -> Vec<String> {
        let notes = self.end_version("the game has been restarted");
        if !Arc::ptr_eq(game.catalog(), &self.play.world().catalog) {
            // Saved values may hold kinds and elements, whose numbers are not those of the new version.
            self.play.reload(game);
            self.persistence.with_saves(|saves| saves.read_again(&self.play));
        }
        (self.start.game, self.start.saves) =
            (game.clone(), self.play.world().saves.values.clone());
        (self.play, self.script) = (self.start.play(), None);
        self.speaker.iter_mut().for_each(Speaker::hush);
        notes
    }

    /// A recording can be replayed only on one version of the files, from one start.
    fn end_version(&mut self, reason: &str) -> Vec<String> {
        self.summarise_errors();
        self.print_profile();
        self.invariants = None;
        let ended = self.outputs.end_recording(reason, &self.play);
        Vec::from_iter(ended.map_err(|cause| self.write_failure = Some(cause)).ok().flatten())
    }

    /// Each error was shown when it first happened; this says which happened again.
    fn summarise_errors(&mut self) {
        self.play.end_summary();
        self.deliver();
        self.persistence.with_saves(|saves| saves.write_now(&mut self.play));
        let errors = self.play.errors();
        let (places, total) =
            (errors.len(), self.play.errors().map(|(_, times)| times).sum::<u64>());
        for (problem, times) in errors.filter(|(_, times)| *times > 1) {
            let (place, times) = (problem.location(), grouped(times));
            self.throttle.line(&format!("the error at {place} happened {times} times"));
        }
        self.throttle.end();
        if places > 0 {
            terminal::tell(&format!(
                "{}, in {}",
                count(total as usize, "run error"),
                count(places, "place")
            ));
        }
        self.has_failed |= places > 0;
        self.play.forget_errors();
    }

    /// A profile is of one version of the game, so this ends it.
    fn print_profile(&mut self) {
        if let Some(meters) = self.play.swap_meters(None) {
            let game = self.play.game();
            terminal::tell(&Profile::new(game, &meters).to_text(&game.program(true).sources));
        }
    }

    pub fn finish(&mut self) -> Result<Ending, Refusal> {
        self.summarise_errors();
        self.print_profile();
        // A file that could not be written whole is dropped, and leaves what was there before.
        self.write_failure.take().map_or_else(|| self.outputs.finish(&self.play), Err)?;
        let has_failed = self.has_failed || self.persistence.has_failed();
        Ok(if has_failed { Ending::Failed } else { Ending::Passed })
    }
}
