//! Runs one script as a test.

use std::time::{Duration, Instant};

use super::diff;
use crate::base::words::{count, grouped, printable, shortened};
use crate::cli::games::Found;
use crate::cli::{Ending, terminal};
use crate::content::format::{MAX_FILE_BYTES, decode_text};
use crate::game::render::Screenshot;
use crate::game::script::{Progress, Runner, Script};
use crate::game::{Game, Play};
use crate::lang::vm::trace::{Line, Runs, TraceText, Tracer};
use crate::platform::files::write_under_name;
use crate::world::Effect;

pub struct Case<'a> {
    pub game: &'a Game,
    pub found: &'a Found,
    pub script: &'a str,
    /// The script's path under `tests/`, without `.json`.
    pub name: &'a str,
    pub updates: bool,
}

#[derive(Default)]
pub struct Outcome {
    pub name: String,
    /// Each may have colours.
    pub failures: Vec<String>,
    /// The end of what it printed.
    pub printed: String,
    pub could_run: bool,
    pub is_updated: bool,
    pub time: Duration,
}

impl Outcome {
    pub fn ending(&self) -> Ending {
        match (self.failures.is_empty(), self.could_run) {
            (true, _) => Ending::Passed,
            (false, true) => Ending::Failed,
            (false, false) => Ending::Refused,
        }
    }

    pub fn details(&self) -> String {
        let lines: Vec<&str> = self.printed.lines().collect();
        let last = lines[lines.len().saturating_sub(10)..]
            .iter()
            .map(|line| format!("\n  {}", printable(&shortened(line, 200))));
        let printed =
            (!lines.is_empty()).then(|| format!("last printed:{}", last.collect::<String>()));
        let parts = self.failures.iter().cloned().chain(printed).map(|part| part + "\n\n");
        terminal::fitting(parts, "").trim_end().into()
    }
}

/// What a run of a script has produced.
#[derive(Default)]
struct Produced {
    trace: String,
    lines: Vec<Line>,
    screenshots: Vec<(String, Screenshot)>,
}

impl Case<'_> {
    /// Adds to `runs`, if there are any, how often each node ran.
    pub fn run(&self, runs: &mut Option<Runs>) -> Outcome {
        let started = Instant::now();
        let mut outcome = Outcome { name: self.name.into(), ..Outcome::default() };
        match Script::in_folder(self.game, self.found.folder(), self.script) {
            Err(report) => outcome.failures.push(report.render(true)),
            Ok(script) => {
                terminal::report(script.warnings());
                outcome.could_run = true;
                self.run_script(script, runs, &mut outcome);
            }
        }
        Outcome { time: started.elapsed(), ..outcome }
    }

    fn run_script(&self, script: Script, runs: &mut Option<Runs>, outcome: &mut Outcome) {
        // Read first, so that one which changes while the script runs is not written over.
        let trace_path = self.path("trace");
        let (old_script, old_trace) = (self.read(self.script), self.read(&trace_path));
        let mut tracer = Tracer::new(script.trace_options().clone());
        let is_counting = runs.is_some();
        tracer.runs = runs.take();
        let mut play = Play::new(self.game, script.seed(), script.saves.clone(), Some(tracer));
        let mut runner = if self.updates { Runner::renewing(script) } else { Runner::new(script) };
        let produced = play_through(&mut runner, &mut play, outcome);
        *runs = is_counting.then(|| play.take_runs());
        // The snapshot of a play that failed must not be accepted.
        let may_update = self.updates && outcome.failures.is_empty();
        if let Some(renewed) = runner.renewed_script().filter(|_| may_update) {
            self.update(self.script, old_script, renewed.as_bytes(), outcome);
        }
        let expected =
            old_trace.as_deref().map(|bytes| decode_text(bytes).text.replace("\r\n", "\n"));
        // A script that stopped early has a shorter trace, which is not worth a second failure.
        if !outcome.failures.is_empty()
            && expected.as_ref().is_none_or(|expected| expected.starts_with(&produced.trace))
        {
            return;
        }
        let sources = &self.game.program(true).sources;
        let difference = expected
            .map(|expected| diff::difference(&expected, &produced.trace, &produced.lines, sources));
        match difference {
            Some(None) => {}
            _ if may_update => {
                self.update(&trace_path, old_trace, produced.trace.as_bytes(), outcome)
            }
            _ => outcome.failures.push(self.mismatch(&trace_path, difference.flatten())),
        }
        for (label, screenshot) in produced.screenshots {
            let path = self.path(&format!("{label}.png"));
            let old = self.read(&path);
            let mut difference = old.as_deref().map(|old| picture_difference(old, &screenshot));
            if let Some(folder) = self.found.on_disk() {
                let new = folder.path.join(self.path(&format!("{label}.new.png")));
                match difference.as_mut().and_then(Option::as_mut).filter(|_| !may_update) {
                    Some(words) if write_under_name(&new, &screenshot.to_png()).is_ok() => {
                        *words += &format!("\nthe new picture is {}", new.display())
                    }
                    _ => _ = std::fs::remove_file(new),
                }
            }
            match difference {
                Some(None) => {}
                _ if may_update => self.update(&path, old, &screenshot.to_png(), outcome),
                _ => outcome.failures.push(self.mismatch(&path, difference.flatten())),
            }
        }
    }

    fn update(&self, path: &str, old: Option<Vec<u8>>, new: &[u8], outcome: &mut Outcome) {
        // `--update` is refused for a game that is not on disk.
        let Some(folder) = self.found.on_disk() else { return };
        match folder.replace(path, old.as_deref(), new) {
            Ok(()) => outcome.is_updated = true,
            Err(cause) => outcome.failures.push(cause),
        }
    }

    /// The failure of a snapshot that has this `difference`, or else is missing.
    fn mismatch(&self, path: &str, difference: Option<String>) -> String {
        let shown = printable(&self.found.folder().shown(path)).into_owned();
        match difference {
            None => format!(
                "there is no snapshot {shown} yet\nrun again with `--update` to write it, and then review it"
            ),
            Some(words) if self.updates => format!("{shown} {words}"),
            Some(words) => {
                format!("{shown} {words}\nif the change is intended, run again with `--update`")
            }
        }
    }

    fn path(&self, ending: &str) -> String {
        format!("tests/{}.{ending}", self.name)
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.found.folder().read(path).ok().map(Vec::from)
    }
}

fn play_through(runner: &mut Runner, play: &mut Play, outcome: &mut Outcome) -> Produced {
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
            Err(problem) => break Some(problem.render(true)),
            _ if produced.trace.len() > MAX_FILE_BYTES => {
                let megabytes = MAX_FILE_BYTES >> 20;
                break Some(format!(
                    "the trace is over {megabytes} MB by step {}; give the script a lower `trace` level or a filter",
                    play.steps()
                ));
            }
            Ok(Progress::Stepped) => {}
            Ok(Progress::Screenshot(label)) => {
                produced.screenshots.push((label, play.screenshot()))
            }
            Ok(Progress::Finished) => break None,
        }
    };
    let errors = play.errors().take(MOST_ERRORS).map(|(problem, _)| problem.render(true));
    outcome.failures.extend(errors.chain(failure));
    produced
}

/// Processors round the edges of letters slightly differently, so a channel may be off by a little.
fn picture_difference(old: &[u8], new: &Screenshot) -> Option<String> {
    const TOLERANCE: u8 = 2;
    let old = match Screenshot::decode(old) {
        Ok(old) => old,
        Err(cause) => return Some(format!("cannot be read: {cause}")),
    };
    if old.size() != new.size() {
        let [old, new] =
            [old.size(), new.size()].map(|[width, height]| format!("{width} by {height}"));
        return Some(format!("is {old}, but the game is {new}"));
    }
    let differs = |(old, new): (&[u8], &[u8])| {
        old.iter().zip(new).any(|(old, new)| old.abs_diff(*new) > TOLERANCE)
    };
    let pixels = old.rgba().chunks(4).zip(new.rgba().chunks(4));
    let mut different = (0..).zip(pixels).filter(|(_, pair)| differs(*pair));
    let (first, width): (u64, u64) = (different.next()?.0, new.size()[0].into());
    let (pixels, [x, y]) =
        (count(different.count() + 1, "pixel"), [first % width, first / width].map(grouped));
    Some(format!("differs in {pixels}, the first at {x}, {y}"))
}
