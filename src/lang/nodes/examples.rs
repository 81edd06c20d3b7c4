//! What the examples of many nodes share: parts of `game.json`, and common shapes of example.

use crate::lang::registry::Example;

pub const SCORE: &str = r#""variables": { "score": 3 }"#;
pub const BAG: &str =
    r#""variables": { "bag": { "type": "map<text, number>", "value": { "gel": 2, "key": 1 } } }"#;
pub const SCORED: &str = r#""events": { "scored": { "points": "number" } }"#;
pub const STATES: &str = r#""states": ["Playing", "Won"]"#;
pub const CONTEXTS: &str = r#""contexts": { "Menu": true }"#;
pub const TILES: &str =
    r#""sprites": { "Tiles": { "picture": "assets/tiles.png", "columns": 4, "rows": 2 } }"#;
pub const SHOP: &str = r#""tables": { "Shop": {
  "columns": { "price": "number" },
  "rows": [{ "name": "apple", "price": 2 }, { "name": "sword", "price": 30 }]
} }"#;

pub const GRID: &str = r#""grid": { "size": [3, 3], "elements": ["Air", "Wall", "Sand"] }"#;

/// The script that lays out `rows`, which have spaces between them, and runs one frame.
fn one_frame(rows: &str) -> String {
    let rows = rows.replace(' ', r#"", ""#);
    let legend = r##"{ ".": "Air", "#": "Wall", "s": "Sand" }"##;
    format!(r#"{{ "set_cells": {{ "legend": {legend}, "rows": ["{rows}"] }} }}, {{ "steps": 1 }}"#)
}

/// An example of an element that prints something in one frame.
pub fn visiting(nodes: &str, rows: &str, prints: &str) -> Example {
    Example::visit(nodes, prints).declaring(GRID).played(&one_frame(rows))
}

/// An example of an element, after one frame of which the top row has these `data`.
pub fn on_cells(nodes: &str, row: &str, datum: &str, data: &str) -> Example {
    let script =
        format!(r#"{}, {{ "print_cells": "{datum}", "area": [0, 0, 3, 1] }}"#, one_frame(row));
    Example::visit(nodes, data).declaring(GRID).played(&script)
}

pub const INPUTS: &str =
    r#""inputs": { "jump": ["Space", "Z"], "left": ["Left"], "right": ["Right"] }"#;
pub const SOUNDS: &str = r#""sounds": { "Jump": { "notes": [[440, 0.05], [660, 0.1]] } }"#;
pub const ANIMATIONS: &str =
    r#""animations": { "Burst": { "frames": [4, 5, 6], "steps": 5, "loop": false } }"#;
pub const TIMELINES: &str = r#""timelines": { "Patrol": { "keys": [
  { "step": 0, "offset": [0, 0] }, { "step": 30, "offset": [60, 0], "tag": "turn" }, { "step": 60, "offset": [0, 0] }
] } }"#;
pub const SCENES: &str = r#""scenes": [{ "object": "Screen", "name": "Title" }, { "object": "Screen", "name": "Level" }]"#;
pub const MAP: &str = r#""map": { "locations": [
  { "object": "Room", "name": "Hall" },
  { "object": "Room", "name": "Cave", "transform": { "position": [960, 0] } }
] }"#;
pub const TILEMAPS: &str = r##""tilesets": { "Rock": { "size": [100, 100], "legend": {
  "#": { "color": "#888", "blocks": true }, "~": { "color": "#F40", "type": "lava" }
} } },
"tilemaps": { "Pit": { "tileset": "Rock", "rows": ["...", "#~#"] } },
"map": { "locations": [{ "object": "Room", "name": "Cave", "transform": { "tilemap": "Pit" } }] }"##;

/// An example in which a node with these keys runs at the start, and an expression is printed after step 0.
pub fn then_printing(keys: &str, expression: &str, prints: &str) -> Example {
    Example::flow(&format!(r#""do": {{ {keys} }}"#), prints)
        .played(&format!(r#"{{ "print": "{expression}" }}"#))
}

/// An example in which a node with these keys, called `id`, runs at the start and goes on to `say`.
pub fn doing(id: &str, keys: &str, prints: &str) -> Example {
    Example::flow(&format!(r#""{id}": {{ {keys}, "next": "say" }}"#), prints)
}

/// An example in which a trigger with these keys, called `id`, goes on to `say` as a script plays.
pub fn hearing(id: &str, keys: &str, script: &str, prints: &str) -> Example {
    Example::graph(&format!(r#""{id}": {{ {keys}, "next": "say" }}"#), prints).played(script)
}

/// An example that prints a data node with these keys in each step of a script.
pub fn watching(keys: &str, script: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""tick": {{ "type": "on_step", "next": "say" }}
        "say": {{ "type": "log", "value": {{ "from": "now" }} }}
        "now": {{ {keys} }}"#
    );
    Example::graph(&nodes, prints).played(script)
}
