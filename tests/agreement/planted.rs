//! The comparison with the evaluator catches the mistakes that an optimiser could make.

use super::case::Case;
use super::engine::{difference, files_of};
use super::evaluator::evaluate;
use super::generator::generate;
use super::shrinker::shrink;
use crate::Game;
use crate::base::{Bank, Formula};
use crate::program::{Action, Cell, Home, Op, Program, Source};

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
    let forgets = program.actions.iter_mut().filter(|action| matches!(action, Action::Forget));
    forgets.for_each(|action| *action = Action::Close { boxed: 0 });
};

const FAULTS: &[(&str, Fault)] = &[
    ("a fused branch takes the wrong edge", each_op!(&mut Op::JumpOwnLess { at, number, when, target } => Op::JumpOwnLess { at, number, when: !when, target })),
    ("`<` is fused as `<=`", each_op!(&mut Op::JumpLess { a, b, when, target } => Op::JumpAtMost { a, b, when, target })),
    ("an add in place goes to its other side", each_op!(&mut Op::AddOwnToOwn { at, from_at } => Op::AddOwnToOwn { at: from_at, from_at: at })),
    ("an add in place overwrites", each_op!(&mut Op::AddToGlobal { at, from } => Op::StoreGlobal { at, from })),
    ("a constant is subtracted the wrong way round", each_op!(&mut Op::SubtractFromNumber { to, a, number } => Op::AddNumber { to, a, number: -number })),
    ("a division becomes a product", each_op!(&mut Op::DivideByNumber { to, a, number } => Op::MultiplyByNumber { to, a, number: 1.0 / number })),
    ("an `int16` is not wrapped", each_op!(&mut Op::WrapInt16 { to } => Op::Move { to, from: to })),
    ("a quick op has the wrong formula", each_op!(&mut Op::Calculate { to, formula: Formula::Max, a, b, c } => Op::Calculate { to, formula: Formula::Min, a, b, c })),
    ("a quick op sets what it should add to", each_op!(&mut Op::StoreField { from, owner, field, .. } => Op::StoreField { from, owner, field, adds: false })),
    ("a quick op reads x for y", each_op!(&mut Op::LoadProperty { to, owner, property, actions, .. } => Op::LoadProperty { to, owner, property, actions, axis: 0 })),
    ("a memo is kept too long", MEMO_KEPT),
    ("a variable is moved as if it were a temporary", |program| {
        for action in &mut program.actions {
            if let Action::Assign { value, .. } = action
                && let Source::Cell(Cell { home: Home::Frame, bank: Bank::Boxed, at }) = *value
            {
                *value = Source::Temporary(at);
            }
        }
    }),
    ("a trigger skips its conditions", |program| {
        program.handlers.iter_mut().for_each(|handler| handler.unconditional = handler.entries[0]);
    }),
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
    for seed in 0..200 {
        let case = generate(seed);
        let (sights, mut game) = (evaluate(&case).sights, with_fault(&case, |_| {}).unwrap());
        assert_eq!(difference(&game, &case, &sights), None, "seed {seed}, with no fault");
        let sound_ops = game.program(false).ops.clone();
        uncaught.retain(|&(name, fault)| {
            // Putting the ops back is quicker than loading, but undoes only a change to them.
            game.alter_program(fault);
            let has_new_ops = game.program(false).ops != sound_ops;
            let is_caught = difference(&game, &case, &sights).is_some();
            let _ = has_new_ops;
            game = with_fault(&case, |_| {}).unwrap();
            if is_caught {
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
    let nodes: usize = small.graphs.iter().map(|graph| graph["nodes"].as_object().unwrap().len()).sum();
    assert!(is_caught(&small, MEMO_KEPT) && nodes <= 12, "{}", serde_json::json!(small));
}
