//! `wireplay run`: traces, recordings, screenshots, and how it ends.

use std::io::Read;
use std::process::Stdio;

use crate::common::Scratch;
use serde_json::{Value, json};

/// The example of the manual: two players who hear `scored`, and a function that doubles.
fn scoring() -> Scratch {
    let scratch = Scratch::with_game(
        json!({
            "variables": { "score": 0 },
            "events": { "scored": { "points": "number" } },
            "scene": [{ "object": "Main", "name": "Ann" }, { "object": "Main", "name": "Bob" }]
        }),
        json!({
            "press": { "type": "on_key", "key": "Space", "next": "tell" },
            "tell": { "type": "send_event", "event": "scored", "args": { "points": { "expr": "random(1, 6)" } } },
            "scored": { "type": "on_event", "event": "scored", "next": "twice" },
            "twice": { "type": "call", "function": "Double", "args": { "amount": { "from": "scored.points" } }, "next": "count" },
            "count": { "type": "set_variable", "variable": "$score", "op": "+=", "value": { "from": "twice" }, "next": "reached" },
            "reached": { "type": "if", "a": { "expr": "$score" }, "compare": ">=", "b": 9, "true": "rest" },
            "rest": { "type": "wait", "seconds": 0.05, "next": "say" },
            "say": { "type": "log", "value": "You won!" }
        }),
    );
    let double = json!({ "format": 1, "function": "Double", "inputs": { "amount": "number" }, "outputs": { "value": "number" }, "nodes": {
        "enter": { "type": "flow_in", "next": "answer" },
        "answer": { "type": "return", "values": { "value": { "from": "product" } } },
        "product": { "type": "math", "a": { "expr": "amount" }, "op": "*", "b": 2 } } });
    scratch.write_json("game/functions/double.json", &double);
    let commands = json!([{ "key": "Space" }, { "steps": 5 }, { "send": "scored", "target": "Ann", "args": { "points": 1 } }, { "print": "$score" }]);
    scratch.write_json("play.json", &json!({ "format": 1, "script": commands }));
    scratch
}

fn trace(scratch: &Scratch, flags: &[&str]) -> String {
    scratch
        .run(
            &[&["game", "--headless", "--script", "play.json", "--trace", "trace"], flags].concat(),
        )
        .exits(0);
    scratch.read("trace")
}

#[test]
fn each_level_shows_more() {
    let scratch = scoring();
    assert_eq!(trace(&scratch, &[]), trace(&scratch, &["--trace-level", "nodes"]));
    for level in ["events", "changes", "nodes", "values"] {
        insta::assert_snapshot!(level, trace(&scratch, &["--trace-level", level]));
    }
}

#[test]
fn filters_come_from_flags_or_from_the_script() {
    let scratch = scoring();
    let filtered = trace(
        &scratch,
        &["--trace-object", "Bob", "--trace-graph", "Double", "--trace-steps", "..6"],
    );
    insta::assert_snapshot!(filtered);
    scratch.edit(
        "play.json",
        "\"format\": 1,",
        r#""format": 1, "trace": { "objects": ["Bob"], "graphs": ["Double"], "steps": "..6" },"#,
    );
    assert_eq!(trace(&scratch, &[]), filtered);
    assert_eq!(trace(&scratch, &["--trace-steps", "2..3"]), "");
}

#[test]
fn a_misspelt_filter_is_refused() {
    let scratch = scoring();
    scratch
        .run(&["game", "--headless", "--trace", "-", "--trace-graph", "Duoble"])
        .exits(2)
        .says("did you mean `Double`?");
    scratch
        .run(&["game", "--headless", "--trace", "-", "--trace-steps", "9..3"])
        .exits(2)
        .says("7..20");
    scratch.edit(
        "play.json",
        "\"format\": 1,",
        r#""format": 1, "trace": { "objects": ["Anne"] },"#,
    );
    scratch
        .run(&["game", "--headless", "--script", "play.json"])
        .exits(2)
        .says("play.json:2:")
        .says("did you mean `Ann`?");
}

#[test]
fn json_lines_have_the_same_lines_with_their_places() {
    let scratch = scoring();
    let records: Vec<Value> = trace(&scratch, &["--trace-format", "jsonl"])
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        records.len(),
        trace(&scratch, &[]).lines().filter(|line| !line.starts_with("step ")).count()
    );
    let count = records.iter().find(|record| record["node"] == "count").unwrap();
    assert_eq!(count["change"], json!({ "name": "$score", "from": "0", "to": "4" }));
    assert_eq!(
        [&count["step"], &count["object"], &count["graph"], &count["type"]],
        [&json!(1), &json!("Ann"), &json!("Main"), &json!("set_variable")]
    );
    let file = scratch.read(count["file"].as_str().unwrap());
    assert!(
        file.lines()
            .nth(count["line"].as_u64().unwrap() as usize - 1)
            .unwrap()
            .contains("\"count\": {")
    );
}

#[test]
fn a_recording_replays_to_the_same_trace_and_step() {
    let scratch = scoring();
    let recorded = trace(&scratch, &["--seed", "5", "--steps", "4", "--record", "recorded.json"]);
    insta::assert_snapshot!(scratch.read("recorded.json"));
    scratch
        .run(&[
            "game",
            "--headless",
            "--script",
            "recorded.json",
            "--trace",
            "again",
            "--record",
            "twice.json",
        ])
        .exits(0);
    assert_eq!(scratch.read("again"), recorded);
    assert_eq!(
        scratch.read("twice.json").replace(' ', ""),
        scratch.read("recorded.json").replace(' ', "")
    );
}

#[test]
fn a_replay_that_drifts_names_the_first_step_that_differs() {
    let scratch = scoring();
    scratch.run(&["game", "--headless", "--steps", "40", "--record", "idle.json"]).exits(0);
    let late = r#""nodes": { "late": { "type": "on_step", "every": 17, "next": "cheat" }, "cheat": { "type": "set_variable", "variable": "$score", "value": 1 },"#;
    scratch.edit("game/components/main.json", "\"nodes\": {", late);
    scratch
        .run(&["game", "--headless", "--script", "idle.json"])
        .exits(1)
        .says("differs from the recording at step 17");
}

#[test]
fn a_recording_outlives_renaming_and_a_new_variable() {
    let scratch = scoring();
    scratch.write_json(
        "play.json",
        &json!({ "format": 1, "script": [{ "key": "Space" }, { "key": "Space" }] }),
    );
    trace(&scratch, &["--record", "recorded.json"]);
    scratch.run(&["rename", "game", "variable", "$score", "total"]).exits(0);
    scratch.edit("game/game.json", "\"total\": 0", "\"added\": \"\", \"total\": 0");
    scratch.run(&["game", "--headless", "--script", "recorded.json"]).exits(0);
}

#[test]
fn with_no_display_it_names_headless_but_still_takes_a_screenshot() {
    let scratch = scoring();
    scratch.write("old.json", "kept");
    let ran = scratch.run(&["game", "--record", "old.json"]).exits(2).says("--headless");
    assert!(!ran.stderr.contains("panicked"));
    assert_eq!(scratch.read("old.json"), "kept");

    let transform =
        json!({ "shape": "ellipse", "position": [20, 10], "size": [20, 20], "color": "#FF0000" });
    let scratch = Scratch::with_game(
        json!({ "screen": { "size": [40, 20], "background": "#0000FF" }, "scene": [{ "object": "Main", "transform": transform }] }),
        json!({}),
    );
    scratch.run(&["game", "--screenshot", "shot.png"]).exits(0);
    let shot = image::open(scratch.path("shot.png")).unwrap().into_rgb8();
    assert_eq!(
        (shot.dimensions(), shot.get_pixel(20, 10).0, shot.get_pixel(11, 1).0),
        ((40, 20), [255, 0, 0], [0, 0, 255])
    );
}

#[test]
fn an_output_never_replaces_what_the_run_reads() {
    let scratch = scoring();
    let before = ["game/game.json", "play.json"].map(|path| scratch.read(path));
    scratch
        .run(&["game", "--headless", "--trace", "game/components/../game.json"])
        .exits(2)
        .says("the game's own files");
    scratch
        .run(&["game", "--headless", "--script", "play.json", "--record", "./play.json"])
        .exits(2)
        .says("is given to two flags");
    scratch
        .run(&["game", "--headless", "--screenshot", "missing/shot.png"])
        .exits(2)
        .says("cannot write missing/shot.png");
    scratch.write("game/tests/mine.json", &before[1]);
    for (record, status) in [
        ("tests/mine.json", 2),
        ("components/new.json", 2),
        ("tests/take.json", 0),
        ("tests/take.json", 0),
    ] {
        scratch
            .run(&["game", "--headless", "--steps", "1", "--record", &format!("game/{record}")])
            .exits(status);
    }
    assert_eq!(scratch.read("game/tests/mine.json"), before[1]);
    assert_eq!(["game/game.json", "play.json"].map(|path| scratch.read(path)), before);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = Scratch::with_game(
        json!({}),
        json!({ "tick": { "type": "on_step", "next": "say" }, "say": { "type": "log", "value": "tick" } }),
    );
    let mut command = scratch.command(&["game", "--headless", "--steps", "9000000000"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 5]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_game_is_a_folder_or_a_name() {
    let scratch = scoring();
    scratch.write("graphs/mine/game.json", r#"{ "format": 1, "name": "Mine" }"#);
    for game in ["game/", "game/game.json", "mine", "picture-puzzle"] {
        scratch.run(&[game, "--headless"]).exits(0);
    }
    scratch.run(&["picture-puzle", "--headless"]).exits(2).says("did you mean `picture-puzzle`?");
    scratch.run(&["chek"]).exits(2).says("did you mean `check`?");
    scratch.run(&["chek", "game"]).exits(2).says("did you mean `check`?");
    let inside =
        scratch.command(&["check"]).current_dir(scratch.path("game/components")).output().unwrap();
    assert!(String::from_utf8_lossy(&inside.stderr).contains("Checked Test"));
    scratch.run(&["game/components"]).exits(2).says("not a game");
}

#[test]
fn every_command_has_an_example_and_colour_only_when_wanted() {
    let scratch = scoring();
    for command in ["run", "check", "test", "new", "nodes", "fmt", "rename", "schema"] {
        scratch
            .run(&[command, "--help"])
            .exits(0)
            .says("Example")
            .says(&format!("  wireplay {command}"));
    }
    let has_colour = |variables: &[(&str, &str)]| {
        scratch
            .command(&["nowhere"])
            .env_remove("NO_COLOR")
            .envs(variables.iter().copied())
            .output()
            .unwrap()
            .stderr
            .contains(&0x1B)
    };
    let forced = ("CLICOLOR_FORCE", "1");
    assert_eq!(
        [has_colour(&[]), has_colour(&[forced]), has_colour(&[forced, ("NO_COLOR", "1")])],
        [false, true, false]
    );
}

#[test]
fn the_readmes_edit_solves_the_puzzle_with_no_rebuild() {
    let scratch = Scratch::new();
    scratch.copy("graphs/picture-puzzle", "graphs/picture-puzzle");
    scratch.copy("README.md", "README.md");
    let readme = scratch.read("README.md");
    let edit = readme.split("```json").nth(1).unwrap().split("```").next().unwrap();
    scratch.write_json(
        "play.json",
        &json!({ "format": 1, "script": [{ "key": "S" }, { "print": "state()" }] }),
    );
    let state = || scratch.run(&["--headless", "--script", "play.json"]).exits(0).stdout;
    assert_eq!(state(), "Playing\n");
    scratch.edit(
        "graphs/picture-puzzle/components/puzzle-commands.json",
        "\"nodes\": {",
        &format!("\"nodes\": {{{edit}"),
    );
    assert_eq!(state(), "Solved\n");
}

#[test]
fn an_object_that_a_script_destroys_keeps_its_variables_until_the_next_step() {
    let scratch = Scratch::with_game(
        json!({}),
        json!({ "pop": { "type": "on_event", "event": "pop", "next": "go" }, "go": { "type": "destroy_object" } }),
    );
    let depth = json!({ "print": "placed('Main').transform.depth" });
    scratch.write_json(
        "play.json",
        &json!({ "format": 1, "script": [{ "send": "pop" }, depth, { "steps": 1 }, depth] }),
    );
    let ran = scratch
        .run(&["game", "--headless", "--script", "play.json"])
        .exits(1)
        .says("destroyed in an earlier step");
    assert_eq!(ran.stdout, "0\n");
}

#[test]
fn a_trace_does_not_change_the_work_that_a_wait_counts() {
    let scratch = Scratch::with_game(
        json!({ "limits": { "work": 1000 }, "variables": { "passes": 0, "a": [0], "b": "" } }),
        json!({
            "first": { "type": "on_start", "next": "rest" },
            "rest": { "type": "wait", "seconds": 0, "next": "keep" },
            "keep": { "type": "set_variable", "variable": "$a", "value": { "expr": "$passes > 0 ? [$passes] : [1, $passes]" }, "next": "name" },
            "name": { "type": "set_variable", "variable": "$b", "value": { "expr": "text($passes)" } },
            "second": { "type": "on_start", "next": "forever" },
            "forever": { "type": "while", "condition": true, "body": "count" },
            "count": { "type": "set_variable", "variable": "$passes", "op": "+=", "value": 1 }
        }),
    );
    scratch.write_json("play.json", &json!({ "format": 1, "script": [{ "print": "$passes" }] }));
    let passes = |more: &[&str]| {
        scratch
            .run(&[&["game", "--headless", "--script", "play.json"], more].concat())
            .exits(1)
            .stdout
    };
    assert_eq!(passes(&[]), passes(&["--trace", "trace"]));
}

#[test]
fn a_picture_anywhere_in_the_game_is_safe_from_outputs() {
    let scratch =
        Scratch::with_game(json!({ "sprites": { "Hero": { "picture": "hero.png" } } }), json!({}));
    scratch.copy("tests/fixtures/pictures/wide.png", "game/hero.png");
    scratch
        .run(&["game", "--headless", "--screenshot", "game/hero.png"])
        .exits(2)
        .says("the game's own files");
    scratch.run(&["game", "--headless", "--screenshot", "game/shot.png"]).exits(0);
}

#[test]
fn passing_the_work_limit_shows_where_the_work_went() {
    let scratch = Scratch::with_game(
        json!({ "limits": { "work": 1_000_000 }, "variables": { "row": { "type": "list<number>" } } }),
        json!({
            "start": { "type": "on_start", "next": "forever" },
            "forever": { "type": "while", "condition": true, "body": "refill" },
            "refill": { "type": "set_variable", "variable": "$row", "value": { "expr": "range(0, 5000)" } }
        }),
    );
    let ran = scratch.run(&["run", "game", "--headless", "--steps", "1"]).exits(1);
    ran.says("about 100% of the work went to `refill` of `Main`");
}
