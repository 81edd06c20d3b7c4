//! Tests that the interpreter is right, and that the same play always gives the same result.
//!
//! They are built into the library's own tests, because they need its private parts.
//! `AGREEMENT_SCALE=100` tries a hundred times as much, and `AGREEMENT_SEED` is the first seed.

#[cfg(feature = "cli")]
mod builds;
mod case;
mod comparison;
mod dice;
mod engine;
mod evaluator;
mod frames;
mod generator;
mod json;
mod limits;
mod monkey;
mod planted;
mod random_play;
mod recordings;
mod renaming;
mod rewriting;
mod sameness;
mod shrinker;
mod trial;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

fn scaled(count: u64) -> u64 {
    count * setting("AGREEMENT_SCALE", 1)
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    let first = setting("AGREEMENT_SEED", 0);
    first..first + scaled(count)
}
