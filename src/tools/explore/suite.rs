//! Puts the ways to new nodes and branches together into a few tests.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::command::{Command, steps_in};
use super::player::{Player, Sensing, Stop};
use super::search::Reached;
use super::shrink::shrink;
use crate::lang::vm::watch::Branch;

const MOST_TESTS: usize = 10;
/// A test takes on more only while it has fewer commands than this.
const MOST_COMMANDS: usize = 80;
/// What all the shrinking may cost. Each way gets a part of what is left.
const EFFORT: u64 = 4_000_000_000;

#[derive(Default)]
pub struct Test {
    /// Each with the branch that it leads to.
    pub parts: Vec<(Vec<Command>, Branch)>,
    /// What it reaches, and no earlier test does.
    pub gain: Vec<Branch>,
}

impl Test {
    fn commands(&self) -> Vec<Command> {
        self.parts.iter().flat_map(|(commands, _)| commands.iter().cloned()).collect()
    }
}

/// Plays on until all of `wanted` has run, and says whether it has, with no failure on the way.
fn reaches(player: &mut Player, commands: &[Command], wanted: &[Branch]) -> Result<bool, Stop> {
    for command in commands {
        let outcome = player.run(command);
        let is_done = player.has_covered(wanted);
        match outcome {
            Err(Stop::Spent) => return Err(Stop::Spent),
            Err(Stop::Found(_)) => return Ok(false),
            Ok(()) if !is_done => {}
            Ok(()) | Err(Stop::Quit) => return Ok(is_done),
        }
    }
    Ok(false)
}

/// Whether `commands` reach `wanted` when they come after `before`.
fn trial(
    player: &mut Player,
    before: &[Command],
    commands: &[Command],
    wanted: &[Branch],
) -> Result<bool, Stop> {
    player.sense(Sensing::Coverage);
    match player.replay(before) {
        Ok(()) => reaches(player, commands, wanted),
        Err(Stop::Spent) => Err(Stop::Spent),
        Err(_) => Ok(false),
    }
}

/// `at_start` is what the given script runs, and so every test. `tested` is what need not be reached again.
pub fn assemble(
    player: &mut Player,
    reached: Reached,
    at_start: &[Branch],
    mut tested: FxHashSet<Branch>,
) -> Vec<Test> {
    let gain = Vec::from_iter(at_start.iter().copied().filter(|&branch| tested.insert(branch)));
    let mut tests = Vec::from_iter((!gain.is_empty()).then(|| Test { parts: Vec::new(), gain }));
    let untested = reached.into_iter().filter(|(_, all)| all.iter().any(|it| !tested.contains(it)));
    let mut reached = Vec::from_iter(untested);
    // The longest ways pass through most of the others.
    reached.sort_by_cached_key(|(waypoint, _)| Reverse(steps_in(&waypoint.path())));
    let end = player.effort + EFFORT;
    for (waypoint, mut wanted) in reached {
        wanted.retain(|branch| !tested.contains(branch));
        let Some(&last) = wanted.last() else { continue };
        player.allow(u64::MAX, end.saturating_sub(player.effort) / 12);
        let path = shrink(player, waypoint.path(), &mut |it, path| trial(it, &[], path, &wanted));
        player.allow(u64::MAX, u64::MAX);
        let has_room = |test: &Test| {
            test.parts.is_empty() || test.commands().len() + path.len() <= MOST_COMMANDS
        };
        tests.push(Test::default());
        let takes_it = |test: &&mut Test| {
            has_room(test) && trial(player, &test.commands(), &path, &wanted) == Ok(true)
        };
        if let Some(test) = tests.iter_mut().find(takes_it) {
            let done = test.commands().len();
            test.parts.push((player.trail.split_off(done.min(player.trail.len())), last));
            let game = player.play.game().clone();
            let covered = player.covered().filter(|&branch| super::is_own(&game, branch));
            test.gain.extend(covered.filter(|&branch| tested.insert(branch)));
        }
        tests.retain(|test| !test.gain.is_empty());
        if player.interruptions > 1 {
            break;
        }
    }
    tests.sort_by_key(|test| Reverse(test.gain.len()));
    tests.truncate(MOST_TESTS);
    tests
}
