//! Enemies that find their way with `find_path`, and with the same search written as graphs.

use serde_json::{Value, json};
use wireplay::{Files, Play};

use crate::games::{self, maker};
use crate::measure::{median_pair, timed};

const SIDE: u32 = 100;
const ENEMIES: u32 = 200;
const RUNS: usize = 7;

/// A fifth of it is walls, but for the columns at each side where paths start and end.
fn rows() -> Vec<String> {
    let mut seed = 1u64;
    let mut tile = |x| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        if (1..SIDE - 1).contains(&x) && (seed >> 33).is_multiple_of(5) { '#' } else { '.' }
    };
    (0..SIDE).map(|_| (0..SIDE).map(&mut tile).collect()).collect()
}

/// Each enemy searches in one step of every 60, from the left edge to the right.
fn game(search: fn(&str, &str) -> String) -> Files {
    let start = format!("vec(8, self.turn % {SIDE} * 16 + 8)");
    let end = format!("vec({SIDE} * 16 - 8, self.turn * 37 % {SIDE} * 16 + 8)");
    let chase = json!({ "component": "Chase", "instance": { "turn": 0, "path": { "type": "list<vector>" } }, "nodes": {
        "tick": { "type": "on_step", "next": "isDue" },
        "isDue": { "type": "branch", "condition": { "expr": "(step() + self.turn) % 60 == 0" }, "true": "find" },
        "find": { "type": "set_variable", "variable": "self.path", "value": { "expr": search(&start, &end) }, "next": "count" },
        "count": { "type": "set_variable", "variable": "$tiles", "op": "+=", "value": { "expr": "length(self.path)" } }
    } });
    let game = json!({
        "variables": { "tiles": 0, "unreached": vec![1e9; (SIDE * SIDE) as usize] },
        "tilesets": { "Rock": { "size": [16, 16], "legend": { "#": { "color": "#888", "blocks": true } } } },
        "tilemaps": { "Cave": { "tileset": "Rock", "rows": rows() } },
        "objects": {
            "Main": { "components": ["MakeEnemy"], "transform": { "tilemap": "Cave" } },
            "Enemy": { "components": ["Chase"] }
        },
        "scene": [{ "object": "Main" }]
    });
    let search: Value = serde_json::from_str(include_str!("search.json")).unwrap();
    games::files(
        game,
        [maker("Enemy", ENEMIES, json!({ "turn": { "expr": "each.index" } })), chase, search],
    )
}

pub fn report() {
    let searches: [fn(&str, &str) -> String; 2] = [
        |start, end| format!("find_path({start}, {end})"),
        |start, end| format!("Search(start: {start}, end: {end})"),
    ];
    let mut plays = searches.map(|search| games::load(&game(search)).start(1));
    let second = |play: &mut Play| timed(|| games::run(play, 60)).0 * 1000.0;
    let [native, graphs] = median_pair((0..RUNS).map(|_| plays.each_mut().map(second)));
    let [own, others] = plays.map(|play| play.variable("tiles"));
    assert!(own.is_some() && own == others, "the paths differ in length: {own:?} and {others:?}");
    println!("{ENEMIES} paths across {SIDE} by {SIDE} tiles, in ms for each second of play");
    println!("find_path {native:.1}, as graphs {graphs:.1}: a ratio of {:.3}", native / graphs);
}
