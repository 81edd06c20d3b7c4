//! Times steps of moving colliders at one density, to show that their cost grows in step with their
//! number: `cargo bench --bench overlaps`.

#[expect(dead_code, reason = "memory is not measured here")]
#[path = "scale/measure.rs"]
mod measure;

use measure::{median_pair, timed};
use serde_json::json;
use wireplay::{Effect, Files, Game};

const COUNTS: [u32; 3] = [1_000, 10_000, 100_000];
const STEPS: u32 = 30;
const RUNS: usize = 11;

/// Balls of 16 pixels, with a square of 40 by 40 for each, that count their overlaps.
fn game(count: u32) -> Game {
    let side = (f64::from(count).sqrt() * 40.0).round();
    let start = json!({
        "transform.position": { "expr": format!("vec(random(0, {side}), random(0, {side}))") },
        "transform.velocity": { "expr": "from_angle(random(0, 359), 60)" }
    });
    let files = [
        (
            "game.json",
            json!({ "format": 1, "name": "Balls", "variables": { "met": 0 }, "scene": [{ "object": "Maker" }], "objects": {
            "Maker": { "components": ["Make"] },
            "Ball": { "components": ["Meet"], "transform": { "size": [16, 16], "collider": "circle" } }
        } }),
        ),
        (
            "components/make.json",
            json!({ "format": 1, "component": "Make", "nodes": {
            "start": { "type": "on_start", "next": "each" },
            "each": { "type": "repeat", "times": count, "body": "make" },
            "make": { "type": "create_object", "object": "Ball", "instance": start },
            "last": { "type": "on_step", "every": STEPS + 1, "next": "say" },
            "say": { "type": "log", "value": { "expr": "$met / 2" } }
        } }),
        ),
        (
            "components/meet.json",
            json!({ "format": 1, "component": "Meet", "nodes": {
            "meet": { "type": "on_overlap", "next": "count" },
            "count": { "type": "set_variable", "variable": "$met", "op": "+=", "value": 1 }
        } }),
        ),
    ];
    let mut folder = Files::new();
    files.into_iter().for_each(|(path, json)| _ = folder.insert(path, json.to_string()));
    Game::load(&folder).unwrap_or_else(|report| panic!("{report}"))
}

/// The CPU seconds of a step after the first, which fills the index, and how many overlaps began.
fn played(game: &Game) -> (f64, String) {
    let mut play = game.start(1);
    play.step();
    let (seconds, ()) = timed(|| (0..STEPS).for_each(|_| play.step()));
    let [Effect::Log(overlaps)] = &play.take_effects()[..] else {
        panic!("the game printed nothing")
    };
    assert_eq!(play.errors().len(), 0);
    (seconds / f64::from(STEPS), overlaps.trim().into())
}

fn main() {
    println!("{:>18} {:>9} {:>18} {:>6}", "objects", "overlaps", "ms a step", "ratio");
    let games = COUNTS.map(game);
    let runs: Vec<_> = (0..RUNS).map(|_| games.each_ref().map(played)).collect();
    for more in 1..COUNTS.len() {
        let pairs = runs.iter().map(|run| [run[more - 1].0, run[more].0]);
        let [small, large] = median_pair(pairs).map(|seconds| seconds * 1e3);
        let (fewer, count, overlaps) = (COUNTS[more - 1], COUNTS[more], &runs[0][more].1);
        let ratio = large / small;
        println!(
            "{fewer:>7} to {count:>7} {overlaps:>9} {small:>7.2} to {large:>7.2} {ratio:>6.1}"
        );
    }
}
