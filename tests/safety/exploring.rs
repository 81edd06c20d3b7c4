//! `wireplay explore` at full size. `WIREPLAY_BINARY` should name an optimised build, and `EXPLORE_SEEDS=10` tries more
//! seeds than one.

use std::process::Command;

use serde_json::json;

use crate::common::{BINARY, Ran, Scratch};
use crate::riddles::{LOCKS, commands, lock, puzzle_with_fault};

fn run(scratch: &Scratch, arguments: &[&str]) -> Ran {
    let binary = std::env::var("WIREPLAY_BINARY").unwrap_or(BINARY.into());
    Ran::of(Command::new(binary).args(arguments).current_dir(scratch.path("")))
}

/// Explores with each seed, and replays what that writes. Both must end with `status`.
fn solve(name: &str, scratch: &Scratch, more: &[&str], status: i32, most_commands: usize) {
    let seeds = std::env::var("EXPLORE_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    for seed in (0..seeds).map(|seed: u32| seed.to_string()) {
        let arguments = ["explore", "game", "--seed", &seed, "--out", "found.json"];
        let ran = run(scratch, &[&arguments, more].concat());
        println!("{name}, seed {seed}: {}", ran.stdout.split(", and").next().unwrap());
        ran.exits(status);
        assert!(
            commands(scratch, "found.json").len() <= most_commands,
            "{}",
            scratch.read("found.json")
        );
        run(scratch, &["game", "--headless", "--script", "found.json"]).exits(status);
    }
}

#[test]
#[ignore = "needs an optimised binary"]
fn a_lock_of_twelve_keys_is_opened_however_it_is_written() {
    for sort in LOCKS {
        // With most seeds, this one takes more than a million steps.
        let steps = if sort == "number" { "5000000" } else { "1000000" };
        solve(sort, &lock(sort, 12), &["--goal", "$open", "--steps", steps], 0, 26);
    }
}

#[test]
#[ignore = "needs an optimised binary"]
fn a_fault_in_the_puzzle_that_takes_four_things_is_found() {
    let faults = [
        (
            json!({ "type": "on_step" }),
            "$picture == 'Garden' && $gridSize == 4 && $speed == 'Slow' && $moves >= 2",
        ),
        (
            json!({ "type": "on_key", "key": "Z" }),
            "$picture == 'Harbor' && $gridSize == 6 && $speed == 'Fast' && $selectedSlot == 7",
        ),
        (
            json!({ "type": "on_focus_lost" }),
            "$picture == 'Uploaded' && $swaps >= 3 && $focusSlot == 2 && context_active('Lesson Panel Controls')",
        ),
    ];
    for (trigger, condition) in faults {
        solve(condition, &puzzle_with_fault(trigger, condition), &["--steps", "1000000"], 1, 30);
    }
}

#[test]
#[ignore = "needs an optimised binary"]
fn its_own_tests_run_nine_in_ten_of_the_puzzles_nodes() {
    let scratch = puzzle_with_fault(json!({ "type": "on_start" }), "$moves < 0");
    run(&scratch, &["explore", "game", "--steps", "30000", "--tests", "game/tests"]).exits(0);
    let ran = run(&scratch, &["test", "game", "--update", "--coverage"]).exits(0);
    let total = ran.stdout.lines().find_map(|line| line.strip_prefix("total")).unwrap();
    let numbers = Vec::from_iter(total.split([' ', '/']).filter_map(|it| it.parse::<u32>().ok()));
    assert!(10 * numbers[0] >= 9 * numbers[1], "{total}");
    run(&scratch, &["test", "game"]).exits(0);
}

#[test]
#[ignore = "needs an optimised binary"]
#[cfg(target_os = "linux")]
fn a_large_world_is_explored_within_the_bound_of_memory() {
    use crate::riddles::set;
    // Each state takes 4 MB, and every key makes a new one.
    let scratch = Scratch::with_game(
        json!({ "variables": { "big": { "type": "list<number>" }, "a": 0, "b": 0 } }),
        json!({
            "start": { "type": "on_start", "next": "fill" },
            "fill": set("$big", "filled(500000, 1)", None),
            "keyA": { "type": "on_key", "key": "A", "next": "a" },
            "a": set("$a", "($a + 1) % 50", None),
            "keyB": { "type": "on_key", "key": "B", "next": "b" },
            "b": set("$b", "($b + 1) % 50", None),
        }),
    );
    let binary = std::env::var("WIREPLAY_BINARY").unwrap_or(BINARY.into());
    let capped = "ulimit -d 100000; exec \"$0\" explore game --steps 300000 --memory 64";
    Ran::of(Command::new("sh").args(["-c", capped, &binary]).current_dir(scratch.path("")))
        .exits(0)
        .says("played 300,000 steps");
}
