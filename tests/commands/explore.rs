//! `wireplay explore`, on small games. tests/safety/exploring.rs has the full sizes.

use serde_json::{Value, json};

use crate::common::{Ran, Scratch};
use crate::riddles::{LOCKS, branch, commands, lock, set};

const OUT: &str = "found.json";

fn explore(scratch: &Scratch, more: &[&str]) -> Ran {
    let steps: &[&str] = if more.contains(&"--steps") { &[] } else { &["--steps", "60000"] };
    scratch.run(&[&["explore", "game"], steps, more].concat())
}

fn replay(scratch: &Scratch, script: &str) -> Ran {
    scratch.run(&["game", "--headless", "--script", script])
}

/// Gives the commands that lead to a goal, without the `expect` after them.
#[track_caller]
fn way_to(scratch: &Scratch, goal: &str) -> Value {
    explore(scratch, &["--goal", goal, "--out", OUT]).exits(0).says("reached the goal");
    replay(scratch, OUT).exits(0);
    let mut commands = commands(scratch, OUT);
    assert_eq!(commands.pop(), Some(json!({ "expect": goal })));
    commands.into()
}

/// A game in which `trigger` adds one to `$n`, if `condition` holds.
fn counting(mut trigger: Value, condition: &str) -> Scratch {
    trigger["next"] = "check".into();
    Scratch::with_game(
        json!({ "variables": { "n": 0 }, "inputs": { "left": ["LeftStickLeft"], "right": ["LeftStickRight"] } }),
        json!({ "it": trigger, "check": branch(condition, "add", None), "add": set("$n", "$n + 1", None) }),
    )
}

/// A adds one to `$n`, B takes one away, and C divides by `$n - 3`.
fn fragile() -> Scratch {
    Scratch::with_game(
        json!({ "variables": { "n": 0, "ratio": 0, "best": { "type": "number", "saved": true } } }),
        json!({
            "a": { "type": "on_key", "key": "A", "next": "add" },
            "add": set("$n", "$n + 1", Some("keep")),
            "keep": set("$best", "max($best, $n)", None),
            "b": { "type": "on_key", "key": "B", "next": "take" },
            "take": set("$n", "$n - 1", None),
            "c": { "type": "on_key", "key": "C", "next": "divide" },
            "divide": set("$ratio", "1 / ($n - 3)", None),
        }),
    )
}

fn keys(names: &str) -> Vec<Value> {
    names.chars().map(|key| json!({ "key": key })).collect()
}

#[test]
fn a_short_lock_is_opened_however_it_is_written() {
    for sort in LOCKS {
        let way = way_to(&lock(sort, 4), "$open");
        assert!(way.as_array().unwrap().len() <= 9, "{sort}: {way}");
        match sort {
            "counter" | "any key" | "modes" => assert_eq!(way, json!(keys("IEPP")), "{sort}"),
            "buttons" => assert_eq!(way[0], json!({ "click": "Button 7" })),
            _ => {}
        }
    }
}

#[test]
fn random_input_does_not_open_a_lock_that_guidance_does() {
    let (scratch, goal) = (lock("counter", 7), ["--goal", "$open", "--steps", "40000"]);
    explore(&scratch, &[&goal[..], &["--random"]].concat()).exits(1).says("played 40,000 steps");
    explore(&scratch, &goal).exits(0);
}

#[test]
fn a_run_error_is_shrunk_to_a_formatted_script_that_ends_in_it() {
    let scratch = fragile();
    explore(&scratch, &["--out", "game/tests/bug.json"])
        .exits(1)
        .says("division by zero")
        .says("in node `divide`");
    assert_eq!(commands(&scratch, "game/tests/bug.json"), keys("AAAC"));
    replay(&scratch, "game/tests/bug.json").exits(1).says("division by zero");
    let written = scratch.read("game/tests/bug.json");
    scratch.run(&["fmt", "game"]).exits(0);
    assert_eq!(scratch.read("game/tests/bug.json"), written);
    explore(&scratch, &[]).exits(1).says(&written);
}

#[test]
fn the_same_seed_and_steps_give_the_same_result() {
    let scratch = lock("window", 4);
    let output = |seed| explore(&scratch, &["--goal", "$open", "--seed", seed]).stdout;
    assert_eq!(output("5"), output("5"));
    assert_ne!(output("5"), output("6"));
}

#[test]
fn it_goes_on_from_a_script_and_breaks_its_always() {
    let scratch = fragile();
    scratch.copy("tests/fixtures/pictures/wide.png", "given/wide.png");
    scratch.write(
        "given/start.json",
        "\u{feff}{ // A comment.\r\n\"format\": 1, \"seed\": 9, \"saves\": { \"best\": 40 }, \"always\": [\"$n > -12\"],
         \"script\": [{ \"set\": \"$n\", \"value\": -9 }, { \"picture\": \"wide.png\" }, { \"key_down\": \"B\" },] }",
    );
    let ran = explore(&scratch, &["--script", "given/start.json", "--out", OUT]);
    ran.exits(1).says("start.json:2").says("`$n` is -12");
    let script: Value = serde_json::from_str(&scratch.read(OUT)).unwrap();
    assert_eq!([&script["seed"], &script["saves"]], [&json!(9), &json!({ "best": 40 })]);
    assert_eq!(script["script"][1], json!({ "picture": "found.file-1.png" }));
    assert!(commands(&scratch, OUT).len() <= 7, "{script}");
    replay(&scratch, OUT).exits(1).says("`$n` is -12");
}

#[test]
fn a_distant_goal_is_reached_by_getting_closer() {
    let scratch = fragile();
    scratch.edit("game/components/main.json", "$n - 3", "$n - 0.5");
    assert_eq!(way_to(&scratch, "$n > 120"), json!(keys(&"A".repeat(121))));
    assert_eq!(way_to(&scratch, "$n == -20 && $ratio > 1").as_array().unwrap().len(), 23);
    assert_eq!(way_to(&scratch, "$n == 0"), json!([]));
}

#[test]
fn a_goal_that_is_not_reached_is_a_failure_and_writes_nothing() {
    let scratch = counting(json!({ "type": "on_key", "key": "A" }), "$n < 7");
    let ran = explore(&scratch, &["--goal", "$n == 9", "--steps", "2000", "--out", OUT]);
    ran.exits(1).says("did not reach the goal").says("`$n` is 7");
    assert!(!scratch.path(OUT).exists());
    explore(&scratch, &["--goal", "$m"]).exits(2).says("--goal");
    let ran = explore(&scratch, &["--steps", "2000", "--coverage"]).exits(0);
    assert_eq!(
        ran.says("played 2,000 steps, and reached 3 of 3 nodes").says("found no failure").stderr,
        ""
    );
}

#[test]
fn it_finds_each_sort_of_input_that_a_game_hears_or_asks_about() {
    let step = || json!({ "type": "on_step" });
    let pointer = |when: &str| json!({ "type": "on_pointer", "when": when, "on": "anywhere", "button": "right" });
    let cases = [
        (step(), "key_held('J') && key_held('K')", "key_down"),
        (step(), "arrow_keys() == vec(-1, 1)", "Down"),
        (step(), "contains(keys('pressed'), 'Home')", "Home"),
        (step(), "input_axis('left', 'right') > 0.2 && input_axis('left', 'right') < 0.6", "stick"),
        (step(), "pointer_held('middle') && pointer_position().x > 900", "middle"),
        (step(), "is_fullscreen()", "fullscreen"),
        (
            json!({ "type": "on_key", "key": "H", "when": "repeated", "delay": 1.5 }),
            "true",
            "\"steps\":91",
        ),
        (json!({ "type": "on_wheel" }), "it.notches.y < 0", "wheel"),
        (json!({ "type": "on_text" }), "it.text == 'xyzzy'", "xyzzy"),
        (pointer("released"), "distance(it.position, vec(400, 300)) < 30", "right"),
        (json!({ "type": "on_focus_lost" }), "true", "focus"),
        (json!({ "type": "on_picture_loaded" }), "true", "found.picture.png"),
    ];
    for (trigger, condition, expected) in cases {
        let way = way_to(&counting(trigger, condition), "$n > 0").to_string();
        assert!(way.contains(expected) && way.len() < 150, "{condition}: {way}");
    }
    let way = way_to(&counting(step(), "key_held('J')"), "key_held('J')");
    assert_eq!(way, json!([{ "key_down": "J" }, { "steps": 1 }]));
}

#[test]
fn a_game_may_have_no_inputs_or_quit_or_fail_at_once_or_run_away() {
    let doing = |trigger: Value, node: Value| {
        let mut nodes = json!({ "trigger": trigger, "it": node });
        nodes["trigger"]["next"] = "it".into();
        Scratch::with_game(json!({ "variables": { "n": 0 }, "limits": { "work": 10000 } }), nodes)
    };
    let (start, key) = (json!({ "type": "on_start" }), json!({ "type": "on_key", "key": "Q" }));
    let late = doing(json!({ "type": "on_step" }), set("$n", "1 / (step() - 9000)", None));
    explore(&late, &["--out", OUT]).exits(1).says("played 9,000 steps");
    assert_eq!(commands(&late, OUT), [json!({ "steps": 9000 })]);

    let quit = json!({ "type": "quit_game" });
    explore(&doing(start.clone(), quit.clone()), &[]).exits(0).says("played 0 steps");
    explore(&doing(key.clone(), quit), &["--steps", "500"]).exits(0).says("2 of 2 nodes");

    let broken = doing(start, set("$n", "1 / $n", None));
    explore(&broken, &["--out", OUT]).exits(1).says("in step 0");
    replay(&broken, OUT).exits(1);

    let endless = doing(key, json!({ "type": "while", "condition": { "expr": "$n == 0" } }));
    explore(&endless, &["--out", OUT]).exits(1).says("units of work");
    assert_eq!(commands(&endless, OUT), keys("Q"));
}

#[test]
fn new_tests_reach_what_the_old_do_not_and_then_pass() {
    let scratch = lock("modes", 4);
    scratch
        .write_json("game/tests/explored-main.json", &json!({ "format": 1, "script": keys("IE") }));
    let arguments = ["--tests", "game/tests", "--steps", "10000"];
    explore(&scratch, &arguments).exits(0).says("wrote game/tests/explored-main-2.json");
    assert_eq!(commands(&scratch, "game/tests/explored-main.json"), keys("IE"));
    let ran = scratch.run(&["test", "game", "--update", "--coverage"]).exits(0);
    assert!(!ran.stdout.contains("never"), "{}", ran.stdout);
    scratch.run(&["test", "game"]).exits(0);
    explore(&scratch, &arguments).exits(0).says("wrote no test");
}

#[test]
fn it_writes_over_nothing_of_the_games_and_leaves_saves_alone() {
    let scratch = fragile();
    scratch.write_json("game/tests/mine.json", &json!({ "format": 1, "script": [] }));
    scratch.write_json("start.json", &json!({ "format": 1 }));
    for path in ["game/game.json", "game/components/new.json", "game/tests/mine.json"] {
        explore(&scratch, &["--out", path]).exits(2).says("among the game's own files");
    }
    explore(&scratch, &["--tests", "game/components"]).exits(2).says("among the game's own files");
    explore(&scratch, &["--script", "start.json", "--out", "start.json"])
        .exits(2)
        .says("two flags");
    assert_eq!(explore(&scratch, &["--out", "nowhere/found.json"]).exits(2).stdout, "");

    let mut command = scratch.command(&["explore", "game"]);
    Ran::of(command.env("HOME", scratch.path("home")).env("XDG_DATA_HOME", scratch.path("home")))
        .exits(1);
    assert!(!scratch.path("home").exists());
}

#[test]
#[cfg(unix)]
fn an_interrupted_search_reports_and_writes_what_it_has() {
    use std::process::{Command, Stdio};
    let scratch = counting(json!({ "type": "on_key", "key": "A" }), "$n < 3");
    let mut command =
        scratch.command(&["explore", "game", "--steps", "1000000000000", "--tests", "new"]);
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    // The folder is made just before the search begins.
    while !scratch.path("new").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::thread::sleep(std::time::Duration::from_millis(700));
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -s INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stdout.starts_with(b"interrupted after"),
        "{output:?}"
    );
    replay(&scratch, "new/explored-main.json").exits(0);
}

#[test]
fn a_dialog_that_closes_in_the_step_that_opens_it_is_no_failure() {
    let menu = json!({ "question": "", "options": ["a", "b"], "selected": 0, "cancel": 1, "anchor": [0, 0] });
    let dialogs =
        [("Prompt", json!({ "question": "Who?" }), "answer", "[]"), ("Menu", menu, "text", "[b]")];
    for (dialog, args, output, printed) in dialogs {
        let nodes = json!({
            "open": { "type": "on_key", "key": "O", "next": "ask" },
            "ask": { "type": "call", "function": format!("builtin:{dialog}"), "args": args, "next": "say" },
            "say": { "type": "log", "value": { "expr": format!("text('[', ask.{output}, ']')") } },
        });
        let scratch = Scratch::with_game(json!({}), nodes);
        scratch.write_json(
            OUT,
            &json!({ "format": 1, "script": [{ "key_down": "O" }, { "key": "Enter" }] }),
        );
        replay(&scratch, OUT).exits(0).says(printed);
    }
}
