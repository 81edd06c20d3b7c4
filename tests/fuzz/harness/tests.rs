//! The fuzzers' quick, seeded versions. `WIREPLAY_SCALE=100` runs a hundred times as many inputs.

use super::{EXPRESSION, GRAPH, IMPORT, MAP, SAVE, SCRIPT, TABLE, Target, mutated};
use crate::world::Rng;

/// Longer seeds are left to the real fuzzers.
const LONGEST_SEED: usize = 6000;

fn fuzz(target: &Target, inputs: usize) {
    let scale = std::env::var("WIREPLAY_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let (mut corpus, random) = ((target.seeds)(), &mut Rng::new(0));
    corpus.retain(|seed| seed.len() <= LONGEST_SEED);
    let (inputs, mut accepted) = (inputs * scale, 0);
    for seed in 0..inputs {
        let [text, donor] = [(); 2].map(|()| &corpus[random.below(corpus.len())]);
        let mut input = mutated(text, donor, seed as u64).into_bytes();
        if random.one_in(8.0) && !input.is_empty() {
            let at = random.below(input.len());
            input[at] = random.below(256) as u8;
        }
        let outcome = std::panic::catch_unwind(|| (target.run)(&input));
        let input = String::from_utf8_lossy(&input).into_owned();
        if outcome.unwrap_or_else(|_| panic!("the input was:\n{input}")) {
            accepted += 1;
            corpus.extend((input.len() <= LONGEST_SEED).then_some(input));
        }
    }
    let shares = inputs / 10..inputs * 19 / 20;
    assert!(
        shares.contains(&accepted),
        "{accepted} of {inputs} were accepted, which tries too little"
    );
}

#[test]
fn expressions() {
    fuzz(&EXPRESSION, 800);
}

#[test]
fn graphs() {
    fuzz(&GRAPH, 500);
}

#[test]
fn the_seed_with_maps_structures_and_gates_loads() {
    assert!((GRAPH.run)(include_bytes!("values.txt")));
}

#[test]
fn scripts() {
    fuzz(&SCRIPT, 500);
}

#[test]
fn tables() {
    fuzz(&TABLE, 800);
}

#[test]
fn maps() {
    fuzz(&MAP, 600);
}

#[test]
fn saves() {
    fuzz(&SAVE, 300);
}

#[test]
fn a_save_under_another_name_is_told_of_in_printable_words() {
    assert!(!(SAVE.run)(br#"{"format":1,"name":"\u001b","value":0}"#));
}

#[test]
fn imports() {
    fuzz(&IMPORT, 200);
}
