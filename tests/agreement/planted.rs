//! The comparison with the evaluator catches the mistakes that an optimiser could make.

use super::case::Case;
use super::engine::{difference, files_of};
use super::evaluator::evaluate;
use super::generator::generate;
use super::shrinker::shrink;
use crate::Game;
use crate::lang::program::{Action, Op, Path, Program, Slot};

/// It changes only ops.
type Fault = fn(&mut Program);

/// Replaces each op that matches.
macro_rules! each_op {
    ($pattern:pat => $change:expr) => {
        |program| {
            for op in &mut program.ops {
                if let $pattern = op {
                    *op = $change;
                }
            }
        }
    };
}

const MEMO_KEPT: Fault = |program| {
    for (next, op) in (1..).zip(&mut program.ops) {
        if let Op::Act { action } = *op
            && let Action::Forget = program.actions[action as usize]
        {
            *op = Op::Jump { target: next };
        }
    }
};

const MEMOS_SHARED: Fault = |program| {
    for (next, op) in (1..).zip(&mut program.ops) {
        if let Op::Act { action } = *op
            && let Action::SaveMemos | Action::RestoreMemos = program.actions[action as usize]
        {
            *op = Op::Jump { target: next };
        }
    }
};

const FAULTS: &[(&str, Fault)] = &[
    (
        "a fused branch takes the wrong edge",
        each_op!(&mut Op::JumpOwnLess { at, number, when, target } => Op::JumpOwnLess { at, number, when: !when, target }),
    ),
    (
        "`<` is fused as `<=`",
        each_op!(&mut Op::JumpLess { a, b, when, target } => Op::JumpAtMost { a, b, when, target }),
    ),
    (
        "an add in place goes to its other side",
        each_op!(&mut Op::AddOwnToOwn { at, from_at } => Op::AddOwnToOwn { at: from_at, from_at: at }),
    ),
    (
        "an add in place overwrites",
        each_op!(&mut Op::AddToGlobal { at, from } => Op::StoreGlobal { at, from }),
    ),
    (
        "a constant is subtracted the wrong way round",
        each_op!(&mut Op::SubtractFromNumber { to, a, number } => Op::AddNumber { to, a, number: -number }),
    ),
    (
        "a division becomes a product",
        each_op!(&mut Op::DivideByNumber { to, a, number } => Op::MultiplyByNumber { to, a, number: 1.0 / number }),
    ),
    ("an `int16` is not wrapped", each_op!(&mut Op::WrapInt16 { to } => Op::Move { to, from: to })),
    (
        "a vector's parts change places",
        each_op!(&mut Op::Pair { to, from: [x, y] } => Op::Pair { to, from: [y, x] }),
    ),
    (
        "vectors are subtracted the wrong way round",
        each_op!(&mut Op::SubtractPairs { to, a, b } => Op::SubtractPairs { to, a: b, b: a }),
    ),
    (
        "another object's variable is not set",
        each_op!(&mut Op::StoreField { from, .. } => Op::Move { to: from, from }),
    ),
    ("a memo is kept too long", MEMO_KEPT),
    ("a call in an expression disturbs its caller's memos", MEMOS_SHARED),
    (
        "a structure's field is not set",
        each_op!(&mut Op::StorePart { from, .. } => Op::Move { to: from, from }),
    ),
    (
        "a variable's value is moved and not copied",
        each_op!(&mut Op::CopyBoxed { to, from: from @ Slot::Frame(_), moves: false } => Op::CopyBoxed { to, from, moves: true }),
    ),
    (
        "the indexes into a list of lists change places",
        each_op!(&mut Op::LoadItem { to, sort, path: path @ Path { depth: 2, fields: 0, indexes: [a, b, c], .. } } => Op::LoadItem { to, sort, path: Path { indexes: [b, a, c], ..path } }),
    ),
];

fn with_fault(case: &Case, fault: Fault) -> Option<Game> {
    let mut game = Game::load(&files_of(case)).ok()?;
    game.alter_program(fault);
    // A fault may keep a loop from ending.
    game.alter_limits(|limits| limits.work = 200_000);
    Some(game)
}

fn is_caught(case: &Case, fault: Fault) -> bool {
    let Some(game) = with_fault(case, fault) else { return false };
    let Ok(evaluation) = std::panic::catch_unwind(|| evaluate(case)) else { return false };
    difference(&game, case, &evaluation.sights).is_some()
}

#[test]
fn each_planted_fault_is_caught() {
    let mut uncaught = FAULTS.to_vec();
    for seed in 0..300 {
        let case = generate(seed);
        let sights = evaluate(&case).sights;
        let mut game = with_fault(&case, |_| {}).unwrap();
        let sound_ops = game.program(false).ops.clone();
        uncaught.retain(|&(name, fault)| {
            game.alter_program(fault);
            let is_caught =
                game.program(false).ops != sound_ops && difference(&game, &case, &sights).is_some();
            game.alter_program(|program| program.ops.clone_from(&sound_ops));
            if is_caught {
                assert_eq!(difference(&game, &case, &sights), None, "seed {seed}, with no fault");
                println!("seed {seed}: {name}");
            }
            !is_caught
        });
        if uncaught.is_empty() {
            return;
        }
    }
    panic!("not caught: {:?}", Vec::from_iter(uncaught.iter().map(|(name, _)| name)));
}

#[test]
#[ignore = "it takes some seconds, and tests only the shrinker"]
fn a_caught_fault_shrinks_to_a_few_nodes() {
    let case = (0..).map(generate).find(|case| is_caught(case, MEMO_KEPT)).unwrap();
    let small = shrink(&case, &|case| is_caught(case, MEMO_KEPT));
    let nodes: usize =
        small.graphs.iter().map(|graph| graph["nodes"].as_object().unwrap().len()).sum();
    assert!(is_caught(&small, MEMO_KEPT) && nodes <= 12, "{}", serde_json::json!(small));
}
