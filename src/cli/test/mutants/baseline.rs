//! What a test does without a mutant, and whether it does anything else with one.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::look::Look;
use crate::content::format::Folder;
use crate::game::render::Screenshot;
use crate::game::script::{Progress, Runner, Script};
use crate::game::{Game, Play};
use crate::lang::program::Site;
use crate::lang::vm::trace::Runs;
use crate::tools::testing::files::snapshot_path;
use crate::tools::testing::picture_difference;

/// How many times the unchanged game's work a mutant may do before it counts as a runaway.
const HEADROOM: u64 = 10;
/// The work that every step is taken to need.
const LEAST_STEP_WORK: u64 = 10_000;
/// The same for a whole test.
const LEAST_TOTAL_WORK: u64 = 1_000_000;

pub struct Baseline<'a> {
    folder: &'a (dyn Folder + Sync),
    path: &'a str,
    pub reached: FxHashSet<Site>,
    trace: String,
    /// For each screenshot in turn: how it looked, and its snapshot.
    screens: Vec<(Look, Screenshot)>,
    step_work: u64,
    total_work: u64,
    pub time: Duration,
}

/// What a play shows as it goes.
enum Seen<'a> {
    Trace(&'a str),
    Screen(&'a str, &'a Play),
}

impl<'a> Baseline<'a> {
    /// For a test that has passed with these `runs`. Gives nothing if its files have changed, so that it now fails.
    pub fn new(
        game: &Game,
        folder: &'a (dyn Folder + Sync),
        path: &'a str,
        runs: Runs,
    ) -> Option<Self> {
        let reached = FxHashSet::from_iter(runs.into_keys().map(|(site, _)| site));
        // Steps, frames of the grid and a script's commands each count work afresh, so the most that any needs is
        // found by trying.
        let limits = std::iter::successors(Some(LEAST_STEP_WORK), |&work| {
            (work < game.work_limit()).then_some(work * 10)
        });
        let attempt = |step_work| {
            let (started, mut trace, mut screens) = (Instant::now(), String::new(), Vec::new());
            let script = Script::in_folder(&game.with_work_limit(step_work), folder, path).ok()?;
            let total_work = play(script, u64::MAX, |seen| {
                match seen {
                    Seen::Trace(text) => trace += text,
                    Seen::Screen(label, play) => {
                        let file = folder.read(&snapshot_path(path, &format!("{label}.png")));
                        let snapshot = file.and_then(|file| Screenshot::decode(&file)).ok()?;
                        screens.push((Look::of(play.world().view().drawing()), snapshot));
                    }
                }
                Some(())
            })?;
            let (reached, time) = (reached.clone(), started.elapsed());
            Some(Self { folder, path, reached, trace, screens, step_work, total_work, time })
        };
        limits.into_iter().find_map(attempt)
    }

    /// Whether the test fails on a mutant, or runs away. It stops at the first difference.
    pub fn catches(&self, mutant: &Game) -> bool {
        let game = mutant.with_work_limit(HEADROOM * self.step_work);
        let Ok(script) = Script::in_folder(&game, self.folder, self.path) else { return true };
        let (mut trace, mut screens) = (&*self.trace, self.screens.iter());
        let most_work = HEADROOM * self.total_work.max(LEAST_TOTAL_WORK);
        let work = play(script, most_work, |seen| match seen {
            Seen::Trace(text) => trace.strip_prefix(text).map(|rest| trace = rest),
            Seen::Screen(_, play) => {
                let (look, snapshot) = screens.next()?;
                let is_same = look.is_that_of(&play.world().view().drawing())
                    || picture_difference(snapshot, &play.screenshot()).is_none();
                is_same.then_some(())
            }
        });
        work.is_none() || !trace.is_empty()
    }
}

/// Gives the work of all the steps, unless the script fails, that passes `most_work`, or `see` gives nothing.
fn play(script: Script, most_work: u64, mut see: impl FnMut(Seen) -> Option<()>) -> Option<u64> {
    let (mut play, mut work) = (script.start(), 0);
    let mut runner = Runner::new(script);
    while play.errors().len() == 0 && work <= most_work {
        let progress = runner.advance(&mut play).ok()?;
        let budget = &play.world().budget;
        work += budget.limits.work.saturating_sub(budget.work.max(0) as u64);
        play.take_effects();
        see(Seen::Trace(&play.take_trace()))?;
        match progress {
            Progress::Stepped => {}
            Progress::Screenshot(label) => see(Seen::Screen(&label, &play))?,
            Progress::Finished => return (play.errors().len() == 0).then_some(work),
        }
    }
    None
}
