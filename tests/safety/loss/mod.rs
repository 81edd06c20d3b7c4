//! Nothing is lost: not to a failed write, a full disk or a kill, and not to a flag.

mod flags;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod recovery;
mod replacing;
mod sweep;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod writers;

use crate::common::Scratch;
use serde_json::json;

/// A game that has `$score` in three files. It saves that, and a picture, when S is pressed.
fn game() -> Scratch {
    let scratch = Scratch::with_game(
        json!({ "screen": { "size": [16, 16] }, "variables": { "score": 0 } }),
        json!({
            "tick": { "type": "on_step", "next": "add" },
            "add": { "type": "set_variable", "variable": "$score", "op": "+=", "value": 1 },
            "press": { "type": "on_key", "key": "S", "next": "keep" },
            "keep": { "type": "save_value", "name": "best", "value": { "expr": "$score" }, "next": "snap" },
            "snap": { "type": "save_picture", "canvas": { "expr": "make_canvas([2, 2])" } }
        }),
    );
    let script = json!([{ "key": "S" }, { "expect": "$score > 0" }, { "screenshot": "end" }]);
    scratch.write_json("game/tests/play.json", &json!({ "format": 1, "script": script }));
    let air = "<xml><block type='sand_behavior_base'><field name='ELEMENT_NAME'>Air</field></block></xml>";
    scratch.write_json("export.json", &json!([air]));
    scratch
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

const RENAME: &str = "rename game variable $score points";
