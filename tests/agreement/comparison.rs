//! The interpreter against the naive evaluator.

use std::collections::BTreeMap;

use super::case::Case;
use super::engine::{difference, files_of, load};
use super::evaluator::evaluate;
use super::generator::generate;
use super::shrinker::shrink;
use super::seeds;
use crate::Game;

fn disagreement(case: &Case) -> Option<String> {
    let game = Game::load(&files_of(case)).ok()?;
    // A cut may leave something that the evaluator does not know.
    let sights = std::panic::catch_unwind(|| evaluate(case).sights).ok()?;
    difference(&game, case, &sights)
}

#[test]
fn explore() {
    let mut reached = BTreeMap::<String, u64>::new();
    let mut shrunk: u64 = std::env::var("SHRINK").map_or(0, |it| it.parse().unwrap());
    let (mut bad, mut steps, mut nodes) = (0, 0, 0);
    for seed in seeds(100) {
        let case = generate(seed);
        nodes += case.graphs.iter().map(|it| it["nodes"].as_object().unwrap().len()).sum::<usize>();
        let game = match Game::load(&files_of(&case)) {
            Ok(game) => game,
            Err(report) => {
                report.problems().iter().filter(|it| it.is_error()).take(1).for_each(|it| println!("LOAD {seed} {it}"));
                continue;
            }
        };
        let evaluation = evaluate(&case);
        steps += evaluation.sights.len();
        evaluation.reached.into_keys().for_each(|it| *reached.entry(it).or_default() += 1);
        if let Some(found) = difference(&game, &case, &evaluation.sights) {
            bad += 1;
            println!("DIFF {seed} {found}");
            if shrunk > 0 {
                shrunk -= 1;
                let small = shrink(&case, &|case| disagreement(case).is_some());
                println!("SMALL {}\n{}", serde_json::json!(small), disagreement(&small).unwrap());
            }
        }
    }
    let _ = load;
    println!("bad {bad} steps {steps} nodes {nodes} {reached:?}");
}
