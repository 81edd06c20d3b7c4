//! Random input gives no run error in any shipped game.

use super::dice::Dice;
use super::engine::{load, step};
use super::monkey::Monkey;
use super::trial::{shipped_files, steps_for};
use super::{scaled, seeds};
use crate::base::{ColumnId, Value};
use crate::content::format::{script_paths, shipped_games};
use crate::game::script::{Progress, Runner, coverage};
use crate::lang::vm::trace::{Runs, Tracer};
use crate::world::{Variable, World};
use crate::{Files, Game, Play, Script, TraceOptions};

/// The most steps of random input in one play.
const LONGEST_PLAY: u64 = 2500;

/// Each of the puzzle's pieces is on its board once.
fn check_puzzle_board(world: &World) {
    let side = world
        .read(Variable::Global(world.catalog.globals.find("gridSize").unwrap()))
        .unwrap()
        .to_scalar();
    let (slots, table) =
        ((side * side) as usize, world.catalog.tables.find("Board Slots").unwrap());
    let column: ColumnId = world.catalog.tables[table].columns.find("piece").unwrap();
    let mut pieces = Vec::from_iter((0..slots).map(|slot| world.cell(table, slot, column)));
    pieces.sort_by(|a, b| a.to_scalar().total_cmp(&b.to_scalar()));
    assert_eq!(
        pieces,
        Vec::from_iter((0..slots).map(|piece| Value::Number(piece as f64))),
        "in step {}",
        world.step
    );
}

/// Follows one of the game's own scripts part of the way, to reach places that chance would not.
fn opening(
    game: &Game,
    files: &Files,
    dice: &mut Dice,
    most_steps: u64,
    tracer: Option<Tracer>,
) -> Play {
    let cheats = |path: &String| {
        ["\"set", "\"send"]
            .iter()
            .any(|key| String::from_utf8_lossy(&files.contents[path]).contains(key))
    };
    let paths =
        Vec::from_iter(script_paths(files).unwrap().into_iter().filter(|path| !cheats(path)));
    // A longer script goes further.
    let weighted = Vec::from_iter(paths.iter().map(|path| (files.contents[path].len(), &**path)));
    if paths.is_empty() || dice.percent(30) {
        return Play::new(game, dice.next(), Default::default(), tracer);
    }
    let script = Script::in_folder(game, files, dice.weighted(&weighted)).unwrap();
    let (mut play, mut runner) =
        (Play::new(game, script.seed(), Default::default(), tracer), Runner::new(script));
    let steps = dice.below(most_steps as usize) as u64 >> dice.below(4);
    while play.steps() < steps
        && runner.advance(&mut play).is_ok_and(|progress| progress != Progress::Finished)
    {}
    play
}

/// Gives the percentage of the game's nodes that random input ran, in the plays that counted that.
fn play_at_random(name: &str, steps: u64) -> usize {
    let (files, seed) = (shipped_files(name), seeds(1).start);
    let (game, mut dice, mut monkey) = (load(&files), Dice::new(seed), Monkey::new(&files, seed));
    let (steps, mut runs) = (steps_for(&game, steps), Runs::default());
    let (mut left, mut plays) = (steps, 0);
    while left > 0 {
        let silent = TraceOptions { steps: Some(0..=0), ..TraceOptions::default() };
        let tracer = (plays % 2 == 0).then(|| Tracer::new(silent));
        let length = (steps / 2).clamp(1, LONGEST_PLAY).min(left);
        let mut play = opening(&game, &files, &mut dice, 2 * length, tracer);
        play.tracer().iter_mut().for_each(|tracer| tracer.runs = Some(Runs::default()));
        for _ in 0..length {
            let inputs = monkey.inputs(&mut play);
            step(&mut play, &inputs);
            if let Some((error, _)) = play.errors().next() {
                panic!("{name}, in play {plays}:\n{error}");
            }
            if name == "picture-puzzle" {
                check_puzzle_board(play.world());
            }
        }
        assert_eq!(play.check_soundness(), Ok(()), "{name}, in play {plays}");
        runs.extend(play.take_runs());
        (left, plays) = (left - length, plays + 1);
    }
    let nodes = Vec::from_iter(
        coverage(game.program(true), &runs).into_iter().flat_map(|graph| graph.nodes),
    );
    let ran = nodes.iter().filter(|node| node.runs > 0).count();
    println!("{name}: {steps} steps in {plays} plays ran {ran} of {} nodes", nodes.len());
    100 * ran / nodes.len()
}

#[test]
fn random_input_gives_no_run_error_in_a_shipped_game() {
    assert!(shipped_games().contains(&"picture-puzzle".into()));
    for name in shipped_games() {
        let reached = play_at_random(&name, scaled(1000));
        assert!(reached >= 3, "random input ran only {reached}% of {name}");
    }
}
