//! A recording fails only for a reason, and says which.

use serde_json::{Value, json};

use crate::common::{Ran, Scratch};

const GAME: &str = "game/game.json";
const MAIN: &str = "game/components/main.json";
const TAKE: &str = "game/tests/take.json";

/// In step 70 it does one of everything, and `Ball` moves all the while.
fn game() -> Scratch {
    let set = |variable: &str, value: Value| json!({ "type": "set_variable", "variable": variable, "value": value });
    let actions = [
        set("$score", json!(5)),
        set("$bag", json!({ "expr": "[Item{count: 2}]" })),
        set("self.mood", json!("glad")),
        set("@self.goal", json!(8)),
        json!({ "type": "create_object", "object": "Coin", "instance": { "worth": 4 } }),
        set("$newest", json!({ "expr": "objects_of('Coin')[9]" })),
        set("objects_of('Coin')[3].worth", json!(11)),
        json!({ "type": "set_data", "table": "Shop", "row": "gel", "column": "price", "value": 12 }),
        json!({ "type": "set_state", "state": "Won" }),
        json!({ "type": "save_value", "name": "stars", "value": 13 }),
        json!({ "type": "set_color", "target": "Ball", "color": "#123456" }),
        json!({ "type": "tween", "variable": "$glow", "to": 14, "seconds": 0.5 }),
    ];
    let mut nodes = json!({
        "start": { "type": "on_start", "next": "nine" },
        "nine": { "type": "repeat", "times": 9, "body": "mint" },
        "mint": { "type": "create_object", "object": "Coin" },
        "tick": { "type": "on_step", "every": 70, "next": "n0" }
    });
    for (at, mut action) in actions.iter().cloned().enumerate() {
        if at + 1 < actions.len() {
            action["next"] = json!(format!("n{}", at + 1));
        }
        nodes[format!("n{at}")] = action;
    }
    let scratch = Scratch::with_game(
        json!({
            "variables": { "score": 0, "spare": 0, "glow": 0, "bag": { "type": "list<Item>" }, "newest": { "type": "object" } },
            "structures": { "Item": { "count": 0, "age": 0 } },
            "states": ["Playing", "Won", "Lost"],
            "tables": { "Shop": { "columns": { "price": "number" }, "rows": [{ "name": "gel", "price": 1 }] } },
            "objects": {
                "Main": { "components": ["Main"] },
                "Coin": { "components": ["Worth"], "contents": [] },
                "Gem": { "components": ["Worth"] },
                "Shape": { "transform": { "shape": "ellipse", "color": "#FF0000" } }
            },
            "scene": [
                { "object": "Main", "name": "Main" },
                { "object": "Shape", "name": "Ball", "transform": { "velocity": [60, 0] } }
            ]
        }),
        json!({}),
    );
    let main = json!({ "format": 1, "component": "Main", "instance": { "mood": "" }, "shared": { "goal": 0 }, "nodes": nodes });
    let worth =
        json!({ "format": 1, "component": "Worth", "instance": { "worth": 1 }, "nodes": {} });
    scratch.write(GAME, serde_json::from_str::<Value>(&scratch.read(GAME)).unwrap().to_string());
    scratch.write(MAIN, main.to_string());
    scratch.write("game/components/worth.json", worth.to_string());
    scratch.run(&["game", "--headless", "--steps", "130", "--record", TAKE]).exits(0);
    scratch
}

fn replay(scratch: &Scratch) -> Ran {
    scratch.run(&["game", "--headless", "--script", TAKE])
}

#[test]
fn a_recording_tells_what_changed_and_its_snapshot_is_a_summary() {
    let scratch = game();
    let recorded = scratch.read(TAKE);
    scratch.run(&["test", "game", "--update"]).exits(0);
    scratch.run(&["fmt", TAKE]).exits(0);
    assert_eq!(scratch.read(TAKE), recorded);
    insta::assert_snapshot!(recorded + &scratch.read("game/tests/take.trace"));
}

#[test]
fn looks_decorations_and_unused_declarations_are_no_drift() {
    let scratch = game();
    scratch.run(&["test", "game", "--update"]).exits(0);
    let decorations = json!([
        { "object": "Coin", "transform": { "position": [5, 5] } },
        { "object": "Shape", "name": "Moon" },
        { "object": "Shape", "transform": { "velocity": [1, 0] } },
        { "object": "Shape", "name": "Shadow", "transform": { "position": { "expr": "placed('Ball').transform.position" } } }
    ]);
    let decorations = decorations.to_string().replace("Coin", "Gem").replace("}]", "},");
    for (path, old, new) in [
        (GAME, "#FF0000", "#00FF00"),
        (MAIN, "#123456", "#654321"),
        (GAME, r#""scene":["#, &*format!(r#""scene":{decorations}"#)),
        (GAME, r#""contents":[]"#, r#""contents":[{ "object": "Shape" }]"#),
        (GAME, r#""score":0"#, r#""aaa": 7, "names": ["x"], "score":0"#),
        (GAME, r#""Won","Lost""#, r#""Lost","Drawn","Won""#),
        (GAME, r#""price":"number""#, r#""about": "text", "price":"number""#),
        (GAME, r#""price":1}"#, r#""price":1, "about": "wet" }, { "price": 9 }"#),
        ("game/components/worth.json", r#""worth":1"#, r#""age": 3, "worth":1"#),
        (MAIN, r#""goal":0"#, r#""aim": 2, "goal":0"#),
    ] {
        scratch.edit(path, old, new);
    }
    scratch.run(&["test", "game"]).exits(0);
    scratch.edit(GAME, r#""count":0"#, r#""charges": 6, "count":0"#);
    replay(&scratch).exits(0);
}

#[test]
fn renames_are_no_drift_and_do_not_hide_one() {
    let scratch = game();
    for rename in [
        ["variable", "$score", "total"],
        ["variable", "self.worth", "value"],
        ["variable", "@self.goal", "aim"],
        ["object", "Coin", "Token"],
        ["placement", "Ball", "Orb"],
        ["state", "Won", "Done"],
        ["table", "Shop", "Stall"],
    ] {
        scratch.run(&[&["rename", "game"], &rename[..]].concat()).exits(0);
    }
    replay(&scratch).exits(0);
    scratch.edit(MAIN, "glad", "sad");
    replay(&scratch).exits(1).says("at step 70, in `Main.mood`\n");
}

#[test]
fn a_drift_names_its_step_and_what_differs() {
    let scratch = game();
    for (path, old, new, told) in [
        (MAIN, r#""value":5"#, r#""value":6"#, "70, in `$score`\n"),
        (MAIN, "$score", "$spare", "70, in `$score` and `$spare`\n"),
        (MAIN, "count: 2", "count: 3", "70, in `$bag`\n"),
        (MAIN, "count: 2", "age: 2", "70, in `$bag`\n"),
        (MAIN, r#""value":8"#, r#""value":9"#, "70, in `@Main.goal`\n"),
        (MAIN, r#""worth":4"#, r#""worth":5"#, "70, in `Coin#10.worth`\n"),
        (MAIN, "[9]", "[8]", "70, in `$newest`\n"),
        (MAIN, "[3]", "[2]", "70, in `Coin#4.worth` and `Coin#3.worth`\n"),
        (MAIN, r#""value":12"#, r#""value":2"#, "70, in `Shop['gel'].price`\n"),
        (MAIN, r#""Won""#, r#""Lost""#, "70, in `state()`\n"),
        (MAIN, r#""value":13"#, r#""value":3"#, "70, in `save stars`\n"),
        (MAIN, r#""to":14"#, r#""to":15"#, "70, in `$glow`\n"),
        (MAIN, r#""times":9"#, r#""times":12"#, "0, in `Coin`\n"),
        (MAIN, r#""every":70"#, r#""every":69"#, "69, in `state()`, `$bag`"),
        (GAME, "[60,0]", "[61,0]", "1, in `Ball.transform.position`\n"),
    ] {
        let before = scratch.read(path);
        scratch.edit(path, old, new);
        replay(&scratch)
            .exits(1)
            .says(&format!("the replay differs from the recording at step {told}"));
        scratch.write(path, before);
    }
}

#[test]
fn making_another_kind_of_object_is_a_drift() {
    let mint = json!({ "type": "create_object", "object": "Coin" });
    let objects = json!({ "Main": { "components": ["Main"] }, "Coin": {}, "Gem": {} });
    let nodes = json!({ "tick": { "type": "on_step", "every": 3, "next": "mint" }, "mint": mint });
    let scratch = Scratch::with_game(json!({ "objects": objects }), nodes);
    scratch.run(&["game", "--headless", "--steps", "4", "--record", TAKE]).exits(0);
    scratch.edit(MAIN, "Coin", "Gem");
    replay(&scratch).exits(1).says("at step 3, in `Coin#1` and `Gem#1`\n");
}

#[test]
fn update_changes_only_the_lines_that_differ_and_keeps_what_was_added() {
    let scratch = game();
    scratch.edit(
        TAKE,
        r#""script": ["#,
        "\"script\": [ // Mine.\n    { \"expect\": \"$score == 0\" },",
    );
    scratch.write(TAKE, scratch.read(TAKE).replace('\n', "\r\n"));
    let before = scratch.read(TAKE);
    scratch.edit(MAIN, r#""value":5"#, r#""value":6"#);
    scratch
        .run(&["test", "game"])
        .exits(1)
        .says("`$score`: recorded 5 in step 70; now 6 in step 70");
    scratch.run(&["test", "game", "--update"]).exits(0).says("(updated)");
    let after = scratch.read(TAKE);
    let changed = before.split('\n').zip(after.split('\n')).filter(|(old, new)| old != new);
    let [score, checksums] = Vec::from_iter(changed.map(|(_, new)| new.trim()))[..] else {
        panic!("{after}")
    };
    assert_eq!(score, r#""$score": "6 in step 70","#);
    assert!(checksums.starts_with(r#""checksums""#));
    scratch.run(&["test", "game"]).exits(0);
}

#[test]
fn a_recording_whose_steps_are_edited_is_renewed_and_a_damaged_one_is_refused() {
    let scratch = game();
    let recorded = scratch.read(TAKE);
    scratch.edit(TAKE, r#""steps": 10 "#, r#""steps": 4 "#);
    replay(&scratch)
        .exits(1)
        .says("is for steps 121..130, but the script has just run steps 121..124");
    scratch.run(&["test", "game", "--update"]).exits(0);
    replay(&scratch).exits(0);
    for (old, new) in [
        ("121..130", "121..131"),
        ("121..130", "121.."),
        (r#""checksums": ""#, r#""checksums": "xé"#),
    ] {
        scratch.write(TAKE, recorded.replace(old, new));
        replay(&scratch).exits(2).says("these checksums are damaged");
    }
}

#[test]
fn a_recording_that_was_cut_off_is_still_checked() {
    let scratch = game();
    let mut recording: Value = serde_json::from_str(&scratch.read(TAKE)).unwrap();
    recording["script"][3].as_object_mut().unwrap().remove("changes");
    scratch.write_json(TAKE, &recording);
    replay(&scratch).exits(0);
    scratch.edit(MAIN, r#""value":5"#, r#""value":6"#);
    replay(&scratch).exits(1).says("at step 70\n").says("`$score`");
}

#[test]
fn an_hour_has_a_short_summary() {
    let nodes = json!({ "tick": { "type": "on_step", "every": 50, "next": "say" }, "say": { "type": "log", "value": "hi" } });
    let scratch = Scratch::with_game(json!({}), nodes);
    let script =
        json!([{ "steps": 216_000 }, { "recorded": "0..216000", "checksums": "216001 AAAAAA" }]);
    scratch.write_json(TAKE, &json!({ "format": 1, "script": script }));
    scratch.run(&["test", "game", "--update"]).exits(0);
    assert_eq!(scratch.read("game/tests/take.trace").matches("summary of steps").count(), 30);
}

#[test]
fn a_script_starts_and_stops_its_trace() {
    let scratch = game();
    let print = |word: &str| json!({ "print": format!("'{word}'") });
    let script = json!([print("set-up"), { "trace": true }, print("shown"), { "trace": false }, { "steps": 70 }]);
    scratch.write_json(TAKE, &json!({ "format": 1, "script": script }));
    scratch.run(&["test", "game", "--update"]).exits(0);
    assert_eq!(scratch.read("game/tests/take.trace"), "step 0\n  print \"shown\"\n");
    let flags = ["game", "--headless", "--script", TAKE, "--trace", "-", "--trace-steps", "70"];
    scratch.run(&flags).exits(0).says("$score 0 -> 5");
}

#[test]
fn renaming_a_node_changes_only_its_own_lines_of_a_trace() {
    let scratch = game();
    let trace =
        || scratch.run(&["game", "--headless", "--script", TAKE, "--trace", "-"]).exits(0).stdout;
    let before = trace();
    scratch.run(&["rename", "game", "node", "n0", "aMuchLongerName"]).exits(0);
    assert_eq!(trace(), before.replace(" n0 ", " aMuchLongerName "));
    assert!(before.contains(" n0 "));
}
