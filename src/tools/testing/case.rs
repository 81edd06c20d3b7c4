//! Runs one script as a test. It writes no file, but says which snapshots would have to change.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::diff::{self, TraceDifference};
use super::files::{name_of, snapshot_path};
use crate::base::words::{count, grouped};
use crate::base::{Problem, Report};
use crate::content::format::{Folder, MAX_FILE_BYTES, decode_text};
use crate::game::render::Screenshot;
use crate::game::script::{Progress, Runner, Script};
use crate::game::{Game, Play};
use crate::lang::vm::trace::{Line, Runs, TraceText, Tracer};
use crate::world::Effect;

/// What is to be done with a snapshot that differs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    Compare,
    Update,
    Review,
}

pub struct Case<'a> {
    pub game: &'a Game,
    pub folder: &'a dyn Folder,
    /// The script's path.
    pub script: &'a str,
    pub policy: Policy,
    pub counts_runs: bool,
    /// Once this is set, the test fails at its next step.
    pub stop: Option<&'a AtomicBool>,
}

#[derive(Default)]
pub struct Outcome {
    pub name: String,
    pub warnings: Option<Report>,
    pub failures: Vec<Failure>,
    /// Each fails the test, until it is accepted.
    pub mismatches: Vec<Mismatch>,
    /// The paths of the pictures that are as they should be.
    pub matching_pictures: Vec<String>,
    /// The end of what it printed.
    pub printed: String,
    pub runs: Runs,
    pub could_run: bool,
    pub is_updated: bool,
    pub time: Duration,
}

pub enum Failure {
    /// The script has errors.
    Script(Report),
    /// A run error, or a check that has failed.
    Problem(Box<Problem>),
    Message(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SnapshotKind {
    /// The file is the recording itself.
    Checksums,
    Trace,
    Picture,
}

pub struct Mismatch {
    pub kind: SnapshotKind,
    pub path: String,
    /// What the file held when it was compared.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
    /// `None` if the file is missing.
    pub difference: Option<Difference>,
}

pub enum Difference {
    /// Where the run left its recording.
    Drift(Box<Problem>),
    Trace(TraceDifference),
    Picture(String),
}

impl Difference {
    /// What follows the snapshot's path in a sentence.
    pub fn words(&self) -> &str {
        match self {
            Self::Drift(_) => "has checksums that differ from this run's",
            Self::Trace(TraceDifference { words, .. }) | Self::Picture(words) => words,
        }
    }
}

impl Mismatch {
    /// For a trace: every line that differs, with a few on each side.
    pub fn changed_lines(&self) -> Vec<diff::DiffLine> {
        let old = self.old.as_deref().map(|old| decode_text(old).text).unwrap_or_default();
        diff::all_changes(&old, &String::from_utf8_lossy(&self.new))
    }
}

impl Outcome {
    pub fn has_passed(&self) -> bool {
        self.failures.is_empty() && self.mismatches.is_empty()
    }

    /// The snapshot of a play that failed must not be accepted.
    pub fn is_acceptable(&self) -> bool {
        self.failures.is_empty()
    }

    pub fn last_printed(&self) -> Vec<&str> {
        let mut lines: Vec<&str> = self.printed.lines().collect();
        lines.split_off(lines.len().saturating_sub(10))
    }
}

pub fn add_runs(total: &mut Runs, runs: &Runs) {
    runs.iter().for_each(|(site, count)| *total.entry(*site).or_default() += count);
}

/// What a run of a script has produced.
#[derive(Default)]
struct Produced {
    trace: String,
    lines: Vec<Line>,
    screenshots: Vec<(String, Screenshot)>,
}

impl Case<'_> {
    pub fn run(&self) -> Outcome {
        let started = Instant::now();
        let mut outcome = Outcome { name: name_of(self.script).into(), ..Outcome::default() };
        // Read first, so that one which changes while it is loaded or run is not written over.
        let old_script = self.read(self.script);
        match Script::in_folder(self.game, self.folder, self.script) {
            Err(report) => outcome.failures.push(Failure::Script(report)),
            Ok(script) => {
                (outcome.warnings, outcome.could_run) = (Some(script.warnings().clone()), true);
                self.run_script(script, old_script, &mut outcome);
            }
        }
        Outcome { time: started.elapsed(), ..outcome }
    }

    fn run_script(&self, script: Script, old_script: Option<Vec<u8>>, outcome: &mut Outcome) {
        let trace_path = snapshot_path(self.script, "trace");
        let old_trace = self.read(&trace_path);
        // Only `--update` carries over what passes in the form of an earlier release.
        let passes = || {
            script.run(&mut Play::new(self.game, script.seed(), script.saves.clone(), None)).is_ok()
        };
        let (is_update, is_review) = (self.policy == Policy::Update, self.policy == Policy::Review);
        let renews = is_update || (is_review && !(script.is_in_older_form() && passes()));
        let options =
            if renews { script.renewed_trace_options() } else { script.trace_options().clone() };
        let mut tracer = Tracer::new(options);
        tracer.runs = self.counts_runs.then(Runs::default);
        let mut play = Play::new(self.game, script.seed(), script.saves.clone(), Some(tracer));
        let mut runner = if renews { Runner::renewing(script) } else { Runner::new(script) };
        let produced = play_through(&mut runner, &mut play, self.stop, outcome);
        outcome.runs = play.take_runs();
        let drift = runner.drift().map(|drift| Difference::Drift(drift.clone().into()));
        let is_offered = outcome.failures.is_empty() && (is_update || drift.is_some());
        if let Some(renewed) = runner.renewed_script().filter(|_| is_offered) {
            outcome.mismatches.push(Mismatch {
                kind: SnapshotKind::Checksums,
                path: self.script.into(),
                old: old_script,
                new: renewed.into(),
                difference: drift,
            });
        }
        let expected =
            old_trace.as_deref().map(|bytes| decode_text(bytes).text.replace("\r\n", "\n"));
        // A script that stopped early has a shorter trace, which is not worth a second failure.
        if !outcome.failures.is_empty()
            && expected.as_ref().is_none_or(|expected| diff::starts_with(expected, &produced.trace))
        {
            return;
        }
        let sources = &self.game.program(true).sources;
        let difference = (expected.as_ref())
            .map(|expected| diff::difference(expected, &produced.trace, &produced.lines, sources));
        let is_padded =
            || expected.is_some_and(|expected| !diff::is_same_text(&expected, &produced.trace));
        if !matches!(difference, Some(None))
            || (is_update && outcome.failures.is_empty() && is_padded())
        {
            outcome.mismatches.push(Mismatch {
                kind: SnapshotKind::Trace,
                path: trace_path,
                old: old_trace,
                new: produced.trace.into(),
                difference: difference.flatten().map(Difference::Trace),
            });
        }
        for (label, screenshot) in produced.screenshots {
            let path = snapshot_path(self.script, &format!("{label}.png"));
            let old = self.read(&path);
            match old.as_deref().map(|old| snapshot_difference(old, &screenshot)) {
                Some(None) => outcome.matching_pictures.push(path),
                difference => outcome.mismatches.push(Mismatch {
                    kind: SnapshotKind::Picture,
                    path,
                    old,
                    new: screenshot.to_png(),
                    difference: difference.flatten().map(Difference::Picture),
                }),
            }
        }
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.folder.read(path).ok().map(Vec::from)
    }
}

fn play_through(
    runner: &mut Runner,
    play: &mut Play,
    stop: Option<&AtomicBool>,
    outcome: &mut Outcome,
) -> Produced {
    const MOST_PRINTED: usize = 8 << 10;
    const MOST_ERRORS: usize = 5;
    let (mut produced, mut text) = (Produced::default(), TraceText::default());
    let failure = loop {
        let progress = runner.advance(play);
        let lines = play.take_trace_lines();
        text.write(&lines, &mut produced.trace);
        produced.lines.extend(lines);
        for effect in play.take_effects() {
            if let Effect::Log(lines) = effect {
                outcome.printed += &lines;
                let excess = outcome.printed.len().saturating_sub(MOST_PRINTED);
                outcome.printed.drain(..outcome.printed.floor_char_boundary(excess));
            }
        }
        match progress {
            Err(problem) => break Some(Failure::Problem(problem)),
            _ if stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) => {
                break Some(Failure::Message("the test was stopped".into()));
            }
            _ if produced.trace.len() > MAX_FILE_BYTES => {
                let megabytes = MAX_FILE_BYTES >> 20;
                break Some(Failure::Message(format!(
                    "the trace is over {megabytes} MB by step {}; give the script a lower `trace` level or a filter",
                    play.steps()
                )));
            }
            Ok(Progress::Stepped) => {}
            Ok(Progress::Screenshot(label)) => {
                produced.screenshots.push((label, play.screenshot()))
            }
            Ok(Progress::Finished) => break None,
        }
    };
    let errors = play.errors().take(MOST_ERRORS);
    let errors = errors.map(|(problem, _)| Failure::Problem(problem.clone().into()));
    outcome.failures.extend(errors.chain(failure));
    produced
}

/// How a screenshot differs from its snapshot's file, if it does.
pub fn snapshot_difference(snapshot: &[u8], new: &Screenshot) -> Option<String> {
    match Screenshot::decode(snapshot) {
        Ok(old) => picture_difference(&old, new),
        Err(cause) => Some(format!("cannot be read: {cause}")),
    }
}

/// Processors round the edges of letters slightly differently, so a channel may be off by a little.
pub fn pixels_differ(old: &[u8], new: &[u8]) -> bool {
    const TOLERANCE: u8 = 2;
    old.iter().zip(new).any(|(old, new)| old.abs_diff(*new) > TOLERANCE)
}

pub fn picture_difference(old: &Screenshot, new: &Screenshot) -> Option<String> {
    if old.size() != new.size() {
        let [old, new] =
            [old.size(), new.size()].map(|[width, height]| format!("{width} by {height}"));
        return Some(format!("is {old}, but the game is {new}"));
    }
    let pixels = old.rgba().chunks(4).zip(new.rgba().chunks(4));
    let mut different = (0..).zip(pixels).filter(|(_, (old, new))| pixels_differ(old, new));
    let (first, width): (u64, u64) = (different.next()?.0, new.size()[0].into());
    let (pixels, [x, y]) =
        (count(different.count() + 1, "pixel"), [first % width, first / width].map(grouped));
    Some(format!("differs in {pixels}, the first at {x}, {y}"))
}
