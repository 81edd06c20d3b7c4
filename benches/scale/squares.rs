//! Jobs that would grow as the square of their size if one node cost by what it does not need.

use serde_json::{Value, json};
use wireplay::Files;

use crate::games::{self, in_rows, maker};
use crate::measure::{median_pair, timed};

const RUNS: usize = 7;

/// A name, the smaller count, and the game with a count of them.
type Case = (&'static str, u32, fn(u32) -> Files);

const CASES: [Case; 7] = [
    ("popping a list", 50_000, |count| emptying(count, "remove($items, length($items) - 1)")),
    ("emptying a queue", 50_000, |count| emptying(count, "remove($items, 0)")),
    ("moving a trail on", 50_000, |count| emptying(count, "append(remove($items, 0), 1)")),
    ("reading a text", 30_000, reading),
    ("nearest of a rare kind", 3_000, |count| {
        seeking(count, "nearest_object(self.transform.position, 'Rare')")
    }),
    ("objects of a rare kind", 3_000, |count| seeking(count, "objects_of('Rare')[0]")),
    ("a crowd of bullets", 1_000, crowd),
];

/// A game whose one object runs `first` and then `count` times `each`, in every step.
fn repeating(variables: Value, count: u32, first: [&str; 2], each: [&str; 2]) -> Files {
    let set = |[variable, value]: [&str; 2], next: Option<&str>| json!({ "type": "set_variable", "variable": variable, "value": { "expr": value }, "next": next });
    let main = json!({ "component": "Main", "nodes": {
        "tick": { "type": "on_step", "next": "first" },
        "first": set(first, Some("loop")),
        "loop": { "type": "repeat", "times": count, "body": "each" },
        "each": set(each, None)
    } });
    let objects = json!({ "Main": { "components": ["Main"] } });
    games::files(
        json!({ "variables": variables, "objects": objects, "scene": [{ "object": "Main" }] }),
        [main],
    )
}

fn emptying(count: u32, shorter: &str) -> Files {
    repeating(
        json!({ "items": [0] }),
        count,
        ["$items", &format!("range(0, {count})")],
        ["$items", shorter],
    )
}

fn reading(count: u32) -> Files {
    let variables = json!({ "story": "aé".repeat(count as usize / 2), "letter": "" });
    repeating(
        variables,
        count,
        ["$letter", "''"],
        ["$letter", "character($story, text_length($story) - 1 - loop.index)"],
    )
}

/// Each of many objects looks for one of three, in every step.
fn seeking(count: u32, search: &str) -> Files {
    let seek = json!({ "component": "Seek", "instance": { "found": { "type": "object" } }, "nodes": {
        "tick": { "type": "on_step", "next": "look" },
        "look": { "type": "set_variable", "variable": "self.found", "value": { "expr": search } }
    } });
    let game = json!({ "scene": [{ "object": "Main" }], "objects": {
        "Main": { "components": ["MakeSeeker", "MakeRare"] }, "Seeker": { "components": ["Seek"] }, "Rare": {}
    } });
    games::files(game, [maker("Seeker", count, in_rows()), maker("Rare", 3, in_rows()), seek])
}

/// Bullets fly in one bunch, and check only a layer that none of them is on.
fn crowd(count: u32) -> Files {
    let hit = json!({ "component": "Hit", "nodes": {
        "meet": { "type": "on_overlap", "next": "end" }, "end": { "type": "destroy_object" }
    } });
    let transform =
        json!({ "size": [8, 8], "collider": "box", "velocity": [60, 0], "layers": 1, "checks": 2 });
    let game = json!({ "scene": [{ "object": "Main" }], "objects": {
        "Main": { "components": ["MakeBullet"] }, "Bullet": { "components": ["Hit"], "transform": transform }
    } });
    games::files(game, [maker("Bullet", count, json!({})), hit])
}

pub fn report() {
    println!("{:24} {:>7} {:>22}", "Ten times the size", "from", "a step, ms");
    for (name, count, files) in CASES {
        let mut plays = [count, 10 * count].map(|count| games::load(&files(count)).start(1));
        plays.iter_mut().for_each(|play| games::run(play, 1));
        let pair = |_| plays.each_mut().map(|play| timed(|| games::run(play, 4)).0 * 250.0);
        let [few, many] = median_pair((0..RUNS).map(pair));
        println!("{name:24} {count:>7} {few:>8.2} {many:>7.2} ×{:.1}", many / few);
    }
}
