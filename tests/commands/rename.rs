//! `wireplay rename`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::common::{Ran, Scratch};
use serde_json::{Value, json};

/// A game in which `«tag:name»` marks each real use of a name. All else only looks like one.
const MARKED: [(&str, &str); 6] = [
    ("game.json", include_str!("../fixtures/rename/game.txt")),
    ("components/keep-score.json", include_str!("../fixtures/rename/keep-score.txt")),
    ("components/shine.json", include_str!("../fixtures/rename/shine.txt")),
    ("functions/add.json", include_str!("../fixtures/rename/add.txt")),
    ("tables/loot.csv", include_str!("../fixtures/rename/loot.txt")),
    ("tests/deep/play.json", include_str!("../fixtures/rename/play.txt")),
];

/// The same for the sections of `game.json`. Nearly everything in it is called `Jump`.
const SECTIONS: [(&str, &str); 4] = [
    ("game.json", include_str!("../fixtures/rename/sections/game.txt")),
    ("components/hero.json", include_str!("../fixtures/rename/sections/hero.txt")),
    ("tables/moves.csv", include_str!("../fixtures/rename/sections/moves.txt")),
    ("tests/deep/play.json", include_str!("../fixtures/rename/sections/play.txt")),
];

fn marked_game(tag: &str, new: &str) -> Scratch {
    unmarked(&MARKED, tag, new)
}

fn sections_game(tag: &str, new: &str) -> Scratch {
    let scratch = unmarked(&SECTIONS, tag, new);
    scratch.write("game/assets/Jump.png", include_bytes!("../fixtures/pictures/alpha-16-bit.png"));
    scratch
}

/// The marked files, with `new` for each name that has this tag.
fn unmarked(files: &[(&str, &'static str)], tag: &str, new: &str) -> Scratch {
    let scratch = Scratch::new();
    for (path, text) in files {
        let unmark = |(at, part): (usize, &'static str)| match part.split_once(':') {
            Some((found, old)) if at % 2 == 1 => {
                if found == tag {
                    new
                } else {
                    old
                }
            }
            _ => part,
        };
        let text: String = text.split(['«', '»']).enumerate().map(unmark).collect();
        scratch.write(&format!("game/{path}"), text);
    }
    scratch
}

fn unchanged_game() -> Scratch {
    marked_game("", "")
}

fn files(scratch: &Scratch) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![scratch.path("game")]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            match path.is_dir() {
                true => folders.push(path),
                false => {
                    _ = files.insert(
                        path.strip_prefix(scratch.path("")).unwrap().into(),
                        fs::read(&path).unwrap(),
                    )
                }
            }
        }
    }
    files
}

fn rename(scratch: &Scratch, arguments: &[&str]) -> Ran {
    scratch.run(&[&["rename", "game"], arguments].concat())
}

#[track_caller]
fn refused(scratch: &Scratch, arguments: &[&str]) -> Ran {
    let before = files(scratch);
    let ran = rename(scratch, arguments).exits(2);
    assert!(before == files(scratch), "{arguments:?} changed a file");
    ran
}

fn play(scratch: &Scratch) -> String {
    scratch.run(&["game", "--headless", "--script", "game/tests/deep/play.json"]).exits(0).stdout
}

fn logged(scratch: &Scratch) -> String {
    scratch.run(&["game", "--headless", "--steps", "1"]).exits(0).stdout
}

#[test]
fn every_use_changes_and_nothing_else() {
    let cases: [(&str, &[&str]); 22] = [
        ("global", &["variable", "$score"]),
        ("own", &["variable", "self.score"]),
        ("x", &["variable", "x"]),
        ("shared", &["variable", "@self.goal"]),
        ("field", &["variable", "self.slotNumber.slot"]),
        ("local", &["variable", "total", "--in", "Keep Score"]),
        ("structure", &["structure", "slotNumber"]),
        ("function", &["function", "Add"]),
        ("input", &["input", "points", "--in", "functions/add.json"]),
        ("value", &["input", "points", "--in", "scored"]),
        ("output", &["output", "total"]),
        ("event", &["event", "scored"]),
        ("timer", &["timer", "scored"]),
        ("component", &["component", "Keep Score"]),
        ("kind", &["object", "Coin"]),
        ("placement", &["object", "Referee"]),
        ("trigger", &["node", "scored"]),
        ("node", &["node", "say", "--in", "Keep Score"]),
        ("made", &["node", "made"]),
        ("table", &["table", "Loot"]),
        ("column", &["column", "prize", "--in", "Loot"]),
        ("state", &["state", "Won"]),
    ];
    let played = play(&unchanged_game());
    for (tag, arguments) in cases {
        let (scratch, expected) = (unchanged_game(), marked_game(tag, "renamed"));
        rename(&scratch, &[&arguments[..2], &["renamed"], &arguments[2..]].concat()).exits(0);
        for path in MARKED.map(|(path, _)| format!("game/{path}")) {
            assert_eq!(scratch.read(&path), expected.read(&path), "{arguments:?} in {path}");
        }
        assert_eq!(play(&scratch), played, "{arguments:?}");
    }
}

#[test]
fn every_use_of_a_section_entry_changes_and_nothing_else() {
    let cases: [(&str, &[&str]); 15] = [
        ("context", &["context"]),
        ("input", &["named-input"]),
        ("sprite", &["sprite"]),
        ("animation", &["animation"]),
        ("timeline", &["timeline"]),
        ("sound", &["sound"]),
        ("tileset", &["tileset"]),
        ("tilemap", &["tilemap"]),
        ("marker", &["marker"]),
        ("tag", &["tag"]),
        ("tile", &["tile-type"]),
        ("price", &["row", "--in", "Prices"]),
        ("move", &["row", "--in", "Moves"]),
        ("mode", &["mode", "--in", "press"]),
        ("other", &["mode", "--in", "Hero.other"]),
    ];
    let played = play(&sections_game("", ""));
    for (tag, arguments) in cases {
        let (scratch, expected) = (sections_game("", ""), sections_game(tag, "z z"));
        let ran = rename(&scratch, &[&arguments[..1], &["Jump", "z z"], &arguments[1..]].concat());
        assert!(!ran.exits(0).stderr.contains("warning"), "{arguments:?}");
        for path in SECTIONS.map(|(path, _)| format!("game/{path}")) {
            assert_eq!(scratch.read(&path), expected.read(&path), "{arguments:?} in {path}");
        }
        assert_eq!(play(&scratch), played, "{arguments:?}");
    }
    let scratch = sections_game("", "");
    refused(&scratch, &["mode", "Jump", "n"]).says("`--in 'Hero.press'` or `--in 'Hero.other'`");
    refused(&scratch, &["mode", "Jump", "Rest", "--in", "press"]).says("taken by the mode `Rest`");
    refused(&scratch, &["sound", "Jump", "Land"]).says("taken by the sound `Land`");
    refused(&scratch, &["input", "left", "n"]).says("there is the named input `left`");
}

#[test]
fn section_entries_that_are_computed_printed_or_recorded_are_told() {
    let cases = [
        ("input_keys($word)", &["named-input", "Jump", "n"][..]),
        ("marker_position($word, 'Hero')", &["marker", "Jump", "n"]),
        ("data('Prices', $word, 'cost')", &["row", "Jump", "n", "--in", "Prices"]),
        ("text($look)", &["sprite", "Jump", "n"]),
        ("placed('Hero').transform.animation == $word", &["animation", "Jump", "n"]),
    ];
    for (expression, arguments) in cases {
        let scratch = sections_game("", "");
        scratch.edit("game/tests/deep/play.json", "length($brushes)", expression);
        rename(&scratch, arguments).exits(0).says("cannot follow").says("`Jump` is left as it is");
    }
    let scratch = sections_game("", "");
    scratch.run(&["game", "--headless", "--steps", "2", "--record", "game/tests/r.json"]).exits(0);
    rename(&scratch, &["timeline", "Jump", "n"]).exits(0);
    scratch.run(&["game", "--headless", "--script", "game/tests/r.json"]).exits(0);
}

#[test]
fn a_name_that_is_also_plain_text_is_refused() {
    let scratch = sections_game("", "");
    let logged = r#"{ "expr": "key.tag == 'Jump'" }"#;
    scratch.edit("game/components/hero.json", logged, r#"{ "from": "which" }"#);
    refused(&scratch, &["sound", "Jump", "Hop"]).says("both as a name and as plain text");
}

#[test]
fn named_inputs_that_share_a_key_keep_their_order() {
    let game = |second_key: &str| {
        let nodes = json!({
            "one": { "type": "on_input", "input": "b", "next": "bind" },
            "two": { "type": "on_input", "input": "d" },
            "bind": { "type": "bind_input", "input": "d", "keys": ["X"] }
        });
        Scratch::with_game(json!({ "inputs": { "b": ["X"], "d": [second_key] } }), nodes)
    };
    refused(&game("X"), &["named-input", "b", "z"]).says("order in which `on_input` triggers fire");
    assert_eq!(rename(&game("X"), &["named-input", "b", "c"]).exits(0).stderr, "");
    rename(&game("Y"), &["named-input", "b", "z"]).exits(0).says("if `bind_input` makes it share");
}

#[test]
fn free_text_is_escaped_for_each_place_it_stands_in() {
    let scratch = unchanged_game();
    let played = play(&scratch);
    for (kind, old) in
        [("object", "Coin"), ("placement", "Referee"), ("table", "Loot"), ("state", "Won")]
    {
        rename(&scratch, &[kind, old, &format!(r#"{old}'s "bést", \ 🙂"#)]).exits(0);
    }
    assert_eq!(play(&scratch), played);
    rename(&scratch, &["object", r#"Coin's "bést", \ 🙂"#, "Gem"]).exits(0);
    assert_eq!(play(&scratch), played);
    assert!(scratch.read("game/tables/loot.csv").contains(r#""[""Rules"", ""Gem""]""#));
}

#[test]
fn encodings_and_line_endings_survive() {
    let encode = |scratch: &Scratch| {
        let crlf = |path| scratch.read(path).replace('\n', "\r\n");
        let utf16 = |text: String, unit: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(unit).collect::<Vec<_>>()
        };
        let [game, graph, script, table] = [
            "game/game.json",
            "game/components/keep-score.json",
            "game/tests/deep/play.json",
            "game/tables/loot.csv",
        ];
        scratch.write(game, format!("\u{FEFF}{}", crlf(game)));
        scratch.write(graph, utf16(format!("\u{FEFF}{}", crlf(graph)), u16::to_le_bytes));
        scratch.write(script, utf16(format!("\u{FEFF}{}", scratch.read(script)), u16::to_be_bytes));
        scratch.write(table, crlf(table).chars().map(|c| c as u8).collect::<Vec<_>>());
    };
    let (scratch, expected) = (unchanged_game(), marked_game("kind", "Pièce"));
    encode(&scratch);
    encode(&expected);
    refused(&scratch, &["object", "Coin", "Монета"]).says("loot.csv; save that as UTF-8");
    rename(&scratch, &["object", "Coin", "Pièce"]).exits(0);
    assert!(files(&scratch) == files(&expected));
}

#[test]
fn an_old_name_must_mean_one_thing() {
    let scratch = unchanged_game();
    refused(&scratch, &["variable", "$scroe", "n"]).says("did you mean `$score`?");
    refused(&scratch, &["variable", "score", "n"]).says("`$score` or `self.score`");
    refused(&scratch, &["node", "say", "n"]).says("`--in 'Keep Score'` or `--in 'Shine'`");
    refused(&scratch, &["node", "say", "n", "--in", "Keep Scor"])
        .says("did you mean `Keep Score`?");
    refused(&scratch, &["function", "Shine", "n"]).says("there is the component `Shine`");
    refused(&scratch, &["variable", "self.score", "n", "--in", "Shine"])
        .says("may be the variable of another component");
    scratch.run(&["rename", "picture-puzzle", "node", "a", "b"]).exits(2).says("is built in");
}

#[test]
fn a_new_name_must_be_valid_and_free() {
    let scratch = unchanged_game();
    refused(&scratch, &["variable", "$score", "two words"])
        .says("cannot be the name of a variable");
    refused(&scratch, &["variable", "$score", "self.points"]).says("cannot move a variable");
    refused(&scratch, &["variable", "x", "transform"]).says("reserved");
    refused(&scratch, &["node", "made", "self"]).says("reserved");
    refused(&scratch, &["event", "scored", ""]).says("empty");
    refused(&scratch, &["variable", "$score", "$score"]).says("has that name already");
    refused(&scratch, &["variable", "$score", "$leader"])
        .says("taken by the game variable `$leader`");
    refused(&scratch, &["variable", "x", "slotNumber"]).says("taken by the structure");
    refused(&scratch, &["node", "made", "total"]).says("taken by the local `total`");
    refused(&scratch, &["event", "scored", "undeclared"])
        .says("taken by the event")
        .says("shine.json:");
    // `@self.owner.goal` would become `@self.owner.owner`, where the `@` goes to the first.
    refused(&scratch, &["variable", "@goal", "owner"]).says("nothing was renamed");
}

#[test]
fn errors_in_the_game_or_a_script_stop_it() {
    for path in ["game/functions/add.json", "game/tests/deep/play.json"] {
        let scratch = unchanged_game();
        scratch.edit(path, "\"format\": 1,", "\"format\": 1, \"wrong\": 1,");
        refused(&scratch, &["variable", "$score", "points"])
            .says(path)
            .says("fix the errors first");
    }
}

#[test]
fn one_read_only_file_stops_them_all() {
    let scratch = unchanged_game();
    let path = scratch.path("game/tests/deep/play.json");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
    refused(&scratch, &["variable", "$score", "points"]).says("play.json: it is read-only");
}

#[test]
fn a_dry_run_shows_a_diff_and_a_real_one_mentions_snapshots() {
    let scratch = unchanged_game();
    scratch.write("game/tests/deep/play.trace", "");
    let before = files(&scratch);
    rename(&scratch, &["function", "Add", "Sum", "--dry-run"])
        .exits(0)
        .says("+  \"function\": \"Sum\",");
    assert!(before == files(&scratch));
    rename(&scratch, &["function", "Add", "Sum"]).exits(0).says("`wireplay test game --update`");
}

#[test]
fn a_wire_that_names_no_port_gets_one() {
    let scratch = unchanged_game();
    let played = play(&scratch);
    rename(&scratch, &["output", "total", "value"]).exits(0);
    scratch.edit("game/components/keep-score.json", "\"add.value\"", "\"add\"");
    rename(&scratch, &["output", "value", "total"]).exits(0);
    assert!(files(&scratch) == files(&unchanged_game()));
    assert_eq!(play(&scratch), played);
}

#[test]
fn in_leaves_the_variable_of_an_unrelated_component() {
    let game = |name: &str| {
        let scratch = Scratch::new();
        let graph = |component: &str, declared: Value, read: String| {
            let nodes = json!({
                "start": { "type": "on_start", "next": "say" },
                "say": { "type": "log", "value": { "expr": read } }
            });
            let file = json!({ "format": 1, "component": component, "instance": declared, "nodes": nodes });
            scratch.write_json(&format!("game/components/{component}.json"), &file);
        };
        graph("Drive", json!({ name: 1 }), format!("self.{name} + placed('Cloud').speed"));
        graph("Brake", json!({}), format!("self.{name}"));
        graph("Drift", json!({ "speed": 2 }), format!("self.speed + placed('Car').{name}"));
        let objects = json!({
            "Car": { "components": ["Drive", "Brake"], "instance": { name: 3 } },
            "Cloud": { "components": ["Drift"], "transform": { "text": { "expr": "self.speed" } } }
        });
        let scene = json!([
            { "object": "Car", "name": "Car", "instance": { name: 4 } },
            { "object": "Cloud", "name": "Cloud", "instance": { "speed": 5 } }
        ]);
        scratch.write_json(
            "game/game.json",
            &json!({ "format": 1, "name": "Two", "objects": objects, "scene": scene }),
        );
        scratch
    };
    let scratch = game("speed");
    rename(&scratch, &["variable", "speed", "pace", "--in", "Drive"]).exits(0);
    assert!(files(&scratch) == files(&game("pace")));
    assert_eq!(logged(&scratch), "9\n4\n9\n");
}

/// Triggers with these ids and orders, each of which logs its id.
fn triggers(orders: &[(&str, Option<f64>)]) -> Scratch {
    let mut nodes = json!({ "other": { "type": "on_start" } });
    for (id, order) in orders {
        nodes[id] = json!({ "type": "on_step", "next": format!("say_{id}") });
        if let Some(order) = order {
            nodes[id]["order"] = json!(order);
        }
        nodes[format!("say_{id}")] = json!({ "type": "log", "value": id });
    }
    Scratch::with_game(json!({}), nodes)
}

#[test]
fn triggers_keep_their_order() {
    let tied = [("b", None), ("d", None), ("f", None)];
    let hemmed_in =
        [("b", Some(0.0)), ("d", None), ("f", None), ("first", Some(-1.0)), ("last", Some(1.0))];
    for orders in [&tied[..], &hemmed_in] {
        for (old, new) in [("b", "e"), ("d", "a"), ("d", "z"), ("f", "c")] {
            let scratch = triggers(orders);
            let before = logged(&scratch);
            rename(&scratch, &["node", old, new]).exits(0).says("`order` on");
            assert_eq!(logged(&scratch), before, "{old} to {new}");
        }
    }
    let scratch = triggers(&tied);
    rename(&scratch, &["node", "d", "c"]).exits(0);
    rename(&scratch, &["node", "other", "a"]).exits(0);
    assert!(!scratch.read("game/components/main.json").contains("order"));
    rename(&scratch, &["node", "b", "z"]).exits(0);
    assert!(
        scratch
            .read("game/components/main.json")
            .contains("\"on_step\",\n      \"order\": -1,\n      \"next\"")
    );

    let scratch = triggers(&[("b", Some(1e300)), ("d", Some(1e300))]);
    refused(&scratch, &["node", "b", "z"]).says("order in which this trigger and others fire");
}

fn sending(b: Value, d: Value) -> Scratch {
    let nodes = json!({
        "start": { "type": "on_start", "next": "send" },
        "send": { "type": "broadcast", "event": "rolled", "args": { "b": b, "d": d } },
        "die": { "type": "random", "min": 1, "max": 1000 },
        "twice": { "type": "math", "a": { "from": "die" }, "op": "*", "b": 2 },
        "heard": { "type": "on_event", "event": "rolled", "next": "say" },
        "say": { "type": "log", "value": { "expr": "[heard.b, heard.d]" } }
    });
    Scratch::with_game(json!({ "events": { "rolled": { "b": "number", "d": "number" } } }), nodes)
}

#[test]
fn random_draws_keep_their_order() {
    let (drawn, wired) = (json!({ "expr": "random(1, 1000)" }), json!({ "from": "twice" }));
    refused(&sending(drawn.clone(), wired.clone()), &["input", "b", "z"])
        .says("order in which random numbers are drawn")
        .says("`send`");
    let harmless = [
        (sending(drawn.clone(), wired.clone()), "c"),
        (sending(drawn, json!(3)), "z"),
        (sending(json!({ "from": "die" }), wired), "z"),
    ];
    for (scratch, new) in harmless {
        let before = logged(&scratch);
        rename(&scratch, &["input", "b", new]).exits(0);
        assert_eq!(logged(&scratch), before);
    }
}

#[test]
fn a_draw_keeps_its_side_of_a_value_that_can_fail() {
    let (drawn, failing) = (json!({ "from": "die" }), json!({ "expr": "[1][2]" }));
    let skipping = json!({ "expr": "true || [1][2] == 1 ? 1 : 2" });
    for (b, d) in [(&drawn, &failing), (&failing, &drawn), (&skipping, &drawn)] {
        refused(&sending(b.clone(), d.clone()), &["input", "b", "z"]).says("can give a run error");
    }
    rename(&sending(skipping, failing), &["input", "b", "z"]).exits(0);
}

#[test]
fn draws_count_in_every_sort_of_named_values() {
    let draw = r#"{ "expr": "random(1, 9)" }"#;
    let scratch = unchanged_game();
    scratch.edit("game/components/keep-score.json", "\"x\": 4", &format!("\"x\": {draw}"));
    scratch.edit("game/components/keep-score.json", "slot\": 5", &format!("slot\": {draw}"));
    scratch.edit("game/tests/deep/play.json", "\"points\": 2", &format!("\"points\": {draw}"));
    scratch.edit(
        "game/tests/deep/play.json",
        "\"by\": \"Referee\"",
        r#""by": { "expr": "random(0, 1) == 0 ? 'Referee' : 'Coin'" }"#,
    );
    for arguments in
        [["variable", "x", "a"], ["structure", "slotNumber", "z"], ["input", "by", "z"]]
    {
        refused(&scratch, &arguments).says("order in which random numbers are drawn");
    }
}

#[test]
fn what_cannot_be_followed_is_told() {
    let variables = json!({ "variables": { "who": "Main", "thing": { "type": "any" } } });
    let scratch = Scratch::with_game(
        variables,
        json!({
            "start": { "type": "on_start", "next": "say" },
            "say": { "type": "log", "value": { "expr": "placed($who)" } },
            "draft": { "type": "log", "value": { "expr": "$thing.x" } },
            "broken": { "type": "log", "value": { "expr": "$who +" } }
        }),
    );
    scratch.edit("game/components/main.json", "\"nodes\"", "\"instance\": { \"x\": 0 }, \"nodes\"");
    refused(&scratch, &["variable", "x", "across"])
        .says("may be the variable or a part of a vector");
    rename(&scratch, &["object", "Main", "Lead"])
        .exits(0)
        .says("printed")
        .says("the placement `Main` keeps its name");
    rename(&scratch, &["placement", "Main", "Hero"])
        .exits(0)
        .says("computed")
        .says("`Main` is left as it is at game/game.json:");
    rename(&scratch, &["variable", "who", "whom"]).exits(0).says("an expression that has an error");
}

#[test]
fn a_computed_column_is_told_only_for_its_own_table() {
    let scratch = unchanged_game();
    scratch.edit("game/tests/deep/play.json", "dataCount('Loot')", "data('Shop', 0, $scores)");
    assert_eq!(rename(&scratch, &["column", "label", "a", "--in", "Loot"]).exits(0).stderr, "");
    rename(&scratch, &["column", "label", "a", "--in", "Shop"]).exits(0).says("is computed");
}

#[test]
fn a_row_whose_name_the_game_may_read_is_told_of() {
    let scratch = Scratch::new();
    scratch.write_json(
        "game/game.json",
        &json!({ "format": 1, "name": "Rows",
        "tables": { "Shop": { "rows": [{ "name": "axe" }] } },
        "objects": { "Sign": { "transform": { "text": { "expr": "row_name('Shop', 0)" } } } },
        "scene": [{ "object": "Sign" }] }),
    );
    rename(&scratch, &["row", "axe", "adze", "--in", "Shop"]).exits(0).says("computed or printed");
}

#[test]
fn picture_puzzle_plays_the_same_and_renaming_back_restores_it() {
    let scratch = Scratch::new();
    scratch.copy("graphs/picture-puzzle", "game");
    scratch.write_json("play.json", &json!({ "format": 1, "seed": 3, "script": [{ "click": [854, 509] }, { "key": "1" }, { "key": "2" }, { "steps": 5 }] }));
    let picture = || {
        scratch
            .run(&["game", "--headless", "--script", "play.json", "--screenshot", "shot.png"])
            .exits(0);
        fs::read(scratch.path("shot.png")).unwrap()
    };
    let (original, shown) = (files(&scratch), picture());
    let names = [
        ("variable", "@puzzleRules"),
        ("function", "Request Shuffle"),
        ("placement", "Puzzle Rules"),
    ];
    for (kind, name) in names {
        rename(&scratch, &[kind, name, &format!("{name}2")]).exits(0);
    }
    assert!(picture() == shown);
    for (kind, name) in names {
        rename(&scratch, &[kind, &format!("{name}2"), name]).exits(0);
    }
    assert!(files(&scratch) == original);
}
