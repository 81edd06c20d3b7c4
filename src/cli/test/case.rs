//! Runs one script as a test.

use std::time::{Duration, Instant};

use super::diff;
use crate::base::words::{count, grouped, printable, shortened};
use crate::cli::games::Found;
use crate::cli::terminal;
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
            self.check_snapshot(
                self.script,
                old_script,
                None,
                Some(&|| renewed.clone().into()),
                outcome,
            );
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
        self.check_snapshot(
            &trace_path,
            old_trace,
            difference,
            may_update.then_some(&|| produced.trace.clone().into()),
            outcome,
        );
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
            self.check_snapshot(
                &path,
                old,
                difference,
                may_update.then_some(&|| screenshot.to_png()),
                outcome,
            );
        }
    }

    /// If a snapshot is missing or has a `difference`, writes its `update` or else records a failure.
    fn check_snapshot(
        &self,
        path: &str,
        old: Option<Vec<u8>>,
        difference: Option<Option<String>>,
        update: Option<&dyn Fn() -> Vec<u8>>,
        outcome: &mut Outcome,
    ) {
        let shown = printable(&self.found.folder().shown(path)).into_owned();
        let failure = match (difference, update.zip(self.found.on_disk())) {
            (Some(None), _) => return,
            (_, Some((contents, folder))) => {
                match folder.replace(path, old.as_deref(), &contents()) {
                    Ok(()) => return outcome.is_updated = true,
                    Err(cause) => cause,
                }
            }
            (None, None) => format!(
                "there is no snapshot {shown} yet\nrun again with `--update` to write it, and then review it"
            ),
            (Some(Some(words)), None) if self.updates => format!("{shown} {words}"),
            (Some(Some(words)), None) => {
                format!("{shown} {words}\nif the change is intended, run again with `--update`")
            }
        };
        outcome.failures.push(failure);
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
    let mut failure = None;
    loop {
        let progress = runner.advance(play);
        let lines = play.take_trace_lines();
        text.write(&lines, &mut produced.trace);
        produced.lines.extend(lines);
        for effect in play.take_effects() {
            if let Effect::Log(lines) = effect {
                outcome.printed += &lines;
                outcome.printed.drain(
                    ..outcome
                        .printed
                        .floor_char_boundary(outcome.printed.len().saturating_sub(MOST_PRINTED)),
                );
            }
        }
        match progress {
            Err(problem) => failure = Some(problem.render(true)),
            _ if produced.trace.len() > MAX_FILE_BYTES => {
                let megabytes = MAX_FILE_BYTES >> 20;
                failure = Some(format!(
                    "the trace is over {megabytes} MB by step {}; give the script a lower `trace` level or a filter",
                    play.steps()
                ));
            }
            Ok(Progress::Stepped) => continue,
            Ok(Progress::Screenshot(label)) => {
                produced.screenshots.push((label, play.screenshot()));
                continue;
            }
            Ok(Progress::Finished) => {}
        }
        break;
    }
    outcome.failures.extend(
        play.errors().take(MOST_ERRORS).map(|(problem, _)| problem.render(true)).chain(failure),
    );
    produced
}

/// Processors round the edges of letters slightly differently, so a channel may be off by a little.
fn picture_difference(old: &[u8], new: &Screenshot) -> Option<String> {
    const TOLERANCE: u8 = 2;
    let old = match Screenshot::decode(old) {
        Ok(old) if old.size() == new.size() => old,
        Ok(old) => {
            return Some(format!(
                "is {} by {}, but the game is {} by {}",
                old.size()[0],
                old.size()[1],
                new.size()[0],
                new.size()[1]
            ));
        }
        Err(cause) => return Some(format!("cannot be read: {cause}")),
    };
    let differs = |(old, new): (&[u8], &[u8])| {
        old.iter().zip(new).any(|(old, new)| old.abs_diff(*new) > TOLERANCE)
    };
    let mut different = old
        .rgba()
        .chunks(4)
        .zip(new.rgba().chunks(4))
        .map(differs)
        .enumerate()
        .filter(|(_, differs)| *differs);
    let (first, width) = (different.next()?.0 as u64, u64::from(new.size()[0]));
    Some(format!(
        "differs in {}, the first at {}, {}",
        count(different.count() + 1, "pixel"),
        grouped(first % width),
        grouped(first / width)
    ))
}
