//! Makes and plays the games that are measured.

use serde_json::{Value, json};
use wireplay::{Files, Game, Play};

/// A game with these keys in its `game.json`, and these components.
pub fn files(mut game: Value, components: impl IntoIterator<Item = Value>) -> Files {
    let mut files = Files::new();
    (game["format"], game["name"]) = (json!(1), json!("Scale"));
    files.insert("game.json", game.to_string());
    for (number, mut component) in components.into_iter().enumerate() {
        component["format"] = json!(1);
        files.insert(&format!("components/{number}.json"), component.to_string());
    }
    files
}

/// A component that makes `count` objects of a kind at the start. `each.index` counts them.
pub fn maker(kind: &str, count: u32, instance: Value) -> Value {
    json!({ "component": format!("Make{kind}"), "nodes": {
        "start": { "type": "on_start", "next": "each" },
        "each": { "type": "repeat", "times": count, "body": "make" },
        "make": { "type": "create_object", "object": kind, "instance": instance }
    } })
}

/// For a [`maker`]: puts its objects in rows, 40 pixels apart.
pub fn in_rows() -> Value {
    json!({ "transform.position": { "expr": "vec(each.index % 300, floor(each.index / 300)) * 40" } })
}

/// A component with four numbers, two of which change in each step.
pub fn drift() -> Value {
    json!({ "component": "Drift", "instance": { "x": 0, "y": 0, "vx": 1, "vy": 2 }, "nodes": {
        "tick": { "type": "on_step", "next": "across" },
        "across": { "type": "set_variable", "variable": "self.x", "op": "+=", "value": { "expr": "self.vx" }, "next": "down" },
        "down": { "type": "set_variable", "variable": "self.y", "op": "+=", "value": { "expr": "self.vy" } }
    } })
}

pub fn load(files: &Files) -> Game {
    Game::load(files).unwrap_or_else(|report| panic!("{report}"))
}

pub fn run(play: &mut Play, steps: u32) {
    (0..steps).for_each(|_| play.step());
    if let Some((problem, _)) = play.errors().next() {
        panic!("{problem}");
    }
}
