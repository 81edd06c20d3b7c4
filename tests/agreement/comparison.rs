//! The interpreter against the naive evaluator.

use std::collections::{BTreeMap, BTreeSet};

use super::case::{Case, once_failed};
use super::engine::{difference, files_of, load};
use super::evaluator::{Evaluation, evaluate};
use super::generator::generate;
use super::seeds;
use super::shrinker::shrink;
use crate::Game;
use crate::lang::program::Op;

/// Each of these must happen in at least one game of twenty.
#[rustfmt::skip]
const MUST_REACH: &[&str] = &[
    "on_start", "on_step", "on_end_step", "on_event", "on_timer", "on_key", "on_state_changed",
    "event's value", "changed mode", "order", "held back by every", "held back by during",
    "held back by a null mode", "overlap: parallel", "overlap: skip", "overlap: restart",
    "wait", "wait_until", "wait in a loop", "wait in a call", "waiting flow dropped",
    "repeating timer", "running timer dropped", "cooldown_ready",
    "repeat", "while", "for_each", "break", "local.index", "call", "return", "recursion",
    "tail entered by a second wire", "data node read again", "output of a node that has not run",
    "set an item", "set x or y", "append", "text", "vec", "random", "data", "set_data", "add_row",
    "read another's variable", "set another's variable", "set another's shared variable",
    "read another's property", "set another's property", "overlapping", "objects_near",
    "out of play", "back in play", "create_object", "destroy_object", "int16",
    "remove", "slice", "concat", "Op::Append", "Op::Enter", "Op::Again", "Op::AgainIfLess",
    "Op::StoreNumberItem", "Op::Drop",
    "map", "make_map", "lookup", "value_or", "has_key", "with_key", "remove_key", "map_keys", "map_values",
    "set an entry", "read a key that is being added", "read a field", "set a field",
    "make_structure", "split_structure", "read own whole structure", "set own whole structure",
    "call in an expression", "evaluate", "recursion in an expression", "call after a data node was read",
    "a case", "no case", "do_once", "do_n", "reset_gate",
    "gate: first", "gate: later", "gate: a", "gate: b", "gate: done", "gate: waiting",
    "filled", "sum", "pick", "chance", "has_row", "row_name", "remove_row", "rgb", "color_channel",
    "draw from a stream", "Op::LoadPart", "Op::StorePart", "Op::LoadEntry", "Op::StoreEntry",
    "error: math", "error: item", "error: data", "error: type", "error: variable",
];

fn disagreement(case: &Case) -> Option<String> {
    let game = Game::load(&files_of(case)).ok()?;
    // A cut may leave something that the evaluator does not know.
    let sights = std::panic::catch_unwind(|| evaluate(case).sights).ok()?;
    difference(&game, case, &sights)
}

/// For seeing which of the optimiser's ops the generator leads it to.
fn name_of(op: &Op) -> String {
    format!("Op::{op:?}").split([' ', '(']).next().unwrap().into()
}

fn is_trivial(Evaluation { sights, reached }: &Evaluation) -> bool {
    let lines = BTreeSet::from_iter(sights.iter().flat_map(|sight| &sight.log));
    sights.len() < 4 || lines.len() < 3 || reached.get("any action").is_none_or(|&runs| runs < 100)
}

#[test]
fn generated_games_do_what_the_evaluator_does() {
    let mut games_with = BTreeMap::<String, u64>::new();
    let (mut games, mut trivial, mut actions, mut failed) = (0, 0, 0, Vec::new());
    for seed in seeds(150) {
        let case = generate(seed);
        let evaluation = evaluate(&case);
        let game = load(&files_of(&case));
        if let Some(found) = difference(&game, &case, &evaluation.sights) {
            println!("seed {seed}, {found}");
            failed.push(seed);
        }
        (games, trivial) = (games + 1, trivial + u64::from(is_trivial(&evaluation)));
        actions += evaluation.reached.get("any action").unwrap_or(&0);
        let numbers = case.game["numbers"].as_str().map(String::from);
        let ops = BTreeSet::from_iter(game.program(false).ops.iter().map(name_of));
        for reached in evaluation.reached.into_keys().chain(numbers).chain(ops) {
            *games_with.entry(reached).or_default() += 1;
        }
    }
    println!(
        "{games} games, {trivial} of them trivial, ran {actions} actions. Games with each: {games_with:?}"
    );
    if let Some(&first) = failed.first() {
        let small = shrink(&generate(first), &|case| disagreement(case).is_some());
        let (json, found) = (serde_json::json!(small), disagreement(&small).unwrap());
        panic!(
            "seeds {failed:?} disagree. The first, cut down for `once-failed/`:\n{json}\n{found}"
        );
    }
    let is_rare = |what: &&&str| games_with.get(**what).is_none_or(|&count| count * 20 < games);
    assert_eq!(Vec::from_iter(MUST_REACH.iter().filter(is_rare)), [&""; 0], "these are rare");
    assert!(trivial * 7 < games, "{trivial} of {games} games are trivial");
}

#[test]
fn games_that_once_failed_do_what_the_evaluator_does() {
    for (name, case) in once_failed() {
        let sights = evaluate(&case).sights;
        assert_eq!(sights.len(), case.keys.len() + 1, "{name}");
        assert_eq!(difference(&load(&files_of(&case)), &case, &sights), None, "{name}");
    }
}

/// A profile can measure what ships only if probes are all that a traced program adds.
#[test]
fn a_program_with_probes_has_the_same_ops_that_count_work_or_reach_into_lists() {
    for seed in seeds(20) {
        let game = load(&files_of(&generate(seed)));
        let [plain, probed] = [false, true].map(|has_probes| {
            let is_telling = |name: &String| {
                ["Item", "Append", "Length", "Native", "Call", "Enter", "Spend"]
                    .iter()
                    .any(|it| name.contains(it))
            };
            // A probe between two ops keeps them from being fused. The debugger is given a copy of a loop's boxed item.
            let names = game
                .program(has_probes)
                .ops
                .iter()
                .map(|op| name_of(op).replace("JumpItemTrue", "LoadBooleanItem"))
                .filter(|it| it != "Op::LoadBoxedItem" && it != "Op::CompareItem");
            Vec::from_iter(names.filter(is_telling))
        });
        assert_eq!(plain, probed, "seed {seed}");
    }
}
