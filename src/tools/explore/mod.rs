//! Plays a game with no player, to find a failure or a goal, or to write tests.
//!
//! It keeps the states that did something new, and goes on from those, as Go-Explore and coverage-guided fuzzers do.
//! It never knows a game, and never reads a clock or a file, so the same settings always give the same result.

mod archive;
mod author;
mod command;
mod controls;
mod gestures;
mod novelty;
mod player;
mod search;
mod shrink;
mod suite;
mod targets;
mod writer;

use rustc_hash::FxHashSet;

pub use writer::{Opening, Written};

use crate::base::Problem;
use crate::content::format::library;
use crate::game::script::{Condition, Script};
use crate::game::{Game, Play};
use crate::lang::vm::trace::{Runs, Tracer};
use crate::lang::vm::watch::Branch;
use author::{Author, about_failure};
use player::Player;
use search::Search;
use writer::{Draft, replay};

/// When no number of steps is given: so many, or fewer of a game whose steps are slow.
const USUAL_STEPS: u64 = 1_000_000;
const USUAL_EFFORT: u64 = 30_000_000_000;

pub struct Settings {
    pub goal: Option<Condition>,
    pub steps: Option<u64>,
    pub seed: u64,
    /// Whether to play at random from the start, and never go back to a state.
    pub is_random: bool,
    /// In bytes.
    pub memory: u64,
    /// The name, without `.json`, of the script for a failure or the goal.
    pub stem: String,
    /// The game's tests, if more are to be written.
    pub tests: Option<Vec<Script>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Running the given script, and the game's tests.
    Preparing,
    Exploring,
    Shrinking,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub phase: Phase,
    pub steps: u64,
    /// How many of the game's nodes have run.
    pub nodes: usize,
}

/// Hears of each step, and gives false to interrupt the phase.
pub type Host<'a> = &'a mut dyn FnMut(Progress) -> bool;

pub enum Verdict {
    NothingFound,
    Failed(Box<Problem>, Written),
    GoalReached(Written),
    /// With the step that came closest, and the values in the goal then.
    GoalMissed(u64, Vec<String>),
}

pub struct Exploration {
    pub verdict: Verdict,
    pub steps: u64,
    pub was_interrupted: bool,
    /// Each node and branch that ran is there once.
    pub runs: Runs,
    /// Each with its name, and what it reaches that no other test does, in words.
    pub tests: Vec<(String, String, Written)>,
}

/// `is_taken` tells which names a new test may not have.
pub fn explore(
    opening: &Opening,
    settings: &Settings,
    is_taken: &dyn Fn(&str) -> bool,
    host: Host,
) -> Result<Exploration, String> {
    let (game, mut goes_on) = (opening.script.game(), true);
    let mut run = |script: &Script| -> (Play, Option<Problem>, Vec<Branch>) {
        let (mut tracer, progress) =
            (Tracer::silent(), Progress { phase: Phase::Preparing, steps: 0, nodes: 0 });
        tracer.runs = Some(Runs::default());
        let (mut play, failure) = replay(script, tracer, |_| {
            goes_on = goes_on && host(progress);
            goes_on
        });
        let failure = play.errors().next().map(|it| it.0.clone()).or(failure.map(|it| *it));
        let covered = play.take_runs().into_keys().filter(|&it| is_own(game, it)).collect();
        (play, failure, covered)
    };
    let (play, failure, at_start) = run(&opening.script);
    let tested = FxHashSet::from_iter(settings.tests.iter().flatten().flat_map(|test| run(test).2));
    let mut exploration = Exploration {
        verdict: match settings.goal {
            Some(_) => Verdict::GoalMissed(0, Vec::new()),
            None => Verdict::NothingFound,
        },
        steps: 0,
        was_interrupted: !goes_on,
        runs: at_start.iter().map(|&branch| (branch, 1)).collect(),
        tests: Vec::new(),
    };
    if let Some(failure) = failure {
        let draft = Draft::new(opening, &settings.stem, &about_failure(&failure));
        return Ok(Exploration {
            verdict: Verdict::Failed(failure.into(), draft.finish()?.0),
            ..exploration
        });
    } else if !goes_on {
        return Ok(exploration);
    }

    let mut player = Player::new(play, &opening.script, settings.goal.as_ref(), host);
    match settings.steps {
        Some(steps) => player.allow(steps, u64::MAX),
        None => player.allow(USUAL_STEPS, USUAL_EFFORT),
    }
    let mut search = Search::new(&mut player, settings, &at_start);
    let found = search.run();
    let (reached, closest) = search.into_waypoints();
    exploration.steps = player.progress.steps;
    exploration.runs.extend(player.covered().map(|branch| (branch, 1)));
    player.progress.phase = Phase::Shrinking;
    let mut author = Author { opening, settings, player };
    match (found, &settings.goal) {
        (Some((finding, path)), _) => exploration.verdict = author.finding(&finding, path)?,
        (None, Some(goal)) => exploration.verdict = author.near_miss(goal, &closest.path())?,
        (None, None) => {}
    }
    if settings.tests.is_some() {
        author.player.forget_goal();
        for test in suite::assemble(&mut author.player, reached, &at_start, tested) {
            let is_ours = |name: &str| exploration.tests.iter().any(|test| test.0 == name);
            let test = author.test(&test, &|name| is_taken(name) || is_ours(name))?;
            exploration.tests.push(test);
        }
    }
    Ok(Exploration { was_interrupted: author.player.interruptions > 0, ..exploration })
}

/// Whether a node is in the game's files, and not in the built-in library's.
fn is_own(game: &Game, (site, _): Branch) -> bool {
    let program = game.program(true);
    !library::has_path(&program.sources.file(program.vertex(site).place.span.file).path)
}
