//! A script's `call` and `always`.

use serde_json::{Value, json};

use crate::common::{Ran, Scratch};

fn function(scratch: &Scratch, name: &str, mut file: Value) {
    (file["format"], file["function"]) = (json!(1), json!(name));
    scratch.write_json(&format!("game/functions/{name}.json"), &file);
}

/// A Function that runs these nodes in a row.
fn in_a_row(mut file: Value, nodes: &[Value]) -> Value {
    file["nodes"] = json!({ "n0": { "type": "flow_in" } });
    for (at, node) in nodes.iter().enumerate() {
        file["nodes"][format!("n{at}")]["next"] = json!(format!("n{}", at + 1));
        file["nodes"][format!("n{}", at + 1)] = node.clone();
    }
    file
}

fn game() -> Scratch {
    let scratch = Scratch::with_game(
        json!({
            "allow": ["unused_function"],
            "variables": { "lives": 3, "heard": 0 },
            "structures": { "Item": { "count": 0, "name": "" } }
        }),
        json!({
            "hit": { "type": "on_key", "key": "H", "next": "lose" },
            "press": { "type": "on_pointer", "on": "anywhere", "next": "lose" },
            "lose": { "type": "set_variable", "variable": "$lives", "op": "-=", "value": 2 },
            "news": { "type": "on_event", "event": "news", "next": "count" },
            "count": { "type": "set_variable", "variable": "$heard", "op": "+=", "value": 1 },
            "end": { "type": "on_key", "key": "X", "next": "gone" },
            "gone": { "type": "destroy_object" }
        }),
    );
    let wait = json!({ "type": "wait", "seconds": 0.1 });
    let ports = json!({ "inputs": { "amount": "number" }, "outputs": { "result": "number" } });
    let give = json!({ "type": "return", "values": { "result": { "expr": "12 / amount" } } });
    function(&scratch, "Share", in_a_row(ports.clone(), std::slice::from_ref(&give)));
    let news = json!({ "type": "broadcast", "event": "news" });
    function(&scratch, "Slow Share", in_a_row(ports, &[news.clone(), wait.clone(), news, give]));
    let walk = json!({ "type": "set_position", "position": [5, 6] });
    function(&scratch, "Walk", in_a_row(json!({}), &[wait, walk]));
    let hang = json!({ "type": "wait_until", "condition": { "expr": "$lives > 5" } });
    function(&scratch, "Hang", in_a_row(json!({}), &[hang]));
    scratch
}

fn play_with(scratch: &Scratch, mut script: Value, flags: &[&str]) -> Ran {
    script["format"] = json!(1);
    scratch.write_json("game/tests/play.json", &script);
    scratch.run(&[&["game", "--headless", "--script", "game/tests/play.json"], flags].concat())
}

fn play(scratch: &Scratch, commands: Value) -> Ran {
    play_with(scratch, json!({ "script": commands }), &[])
}

#[test]
fn a_call_sends_events_waits_and_shows_in_the_trace() {
    let call = json!({ "call": "Slow Share", "args": { "amount": 4 }, "expect": "result == 3 && $heard == 2" });
    let ran =
        play_with(&game(), json!({ "script": [call, { "print": "step()" }] }), &["--trace", "-"]);
    insta::assert_snapshot!(ran.exits(0).stdout);
}

#[test]
fn values_of_every_sort_pass_through_a_call_that_waits_in_another() {
    let scratch = game();
    let types =
        json!({ "at": "vector", "bag": "map<text, Item>", "list": "list<number>", "name": "text" });
    let values = json!({
        "at": { "expr": "at * 2" }, "bag": { "expr": "bag" },
        "list": { "expr": "append(list, n1.result)" }, "name": { "expr": "name" }
    });
    let nodes = [
        json!({ "type": "call", "function": "Slow Share", "args": { "amount": 2 } }),
        json!({ "type": "return", "values": values }),
    ];
    function(&scratch, "Echo", in_a_row(json!({ "inputs": types, "outputs": types }), &nodes));
    let args = json!({ "at": [1, 2], "list": [7], "bag": { "expr": "{'gel': Item{count: 2}}" } });
    let expect = "at == vec(2, 4) && list == [7, 6] && bag['gel'].count == 2 && name == ''";
    play(&scratch, json!([{ "call": "Echo", "args": args, "expect": expect }])).exits(0);
}

#[test]
fn a_wrong_output_is_shown() {
    let call = json!({ "call": "Slow Share", "args": { "amount": 2 }, "expect": "result == 5" });
    let ran = play(&game(), json!([call, { "print": "1" }])).exits(1);
    assert_eq!(ran.says("returned in step 6").says("`result` is 6").stdout, "");
}

#[test]
fn on_gives_a_call_its_self_and_its_clock() {
    let scratch = game();
    let walk = json!({ "call": "Walk", "on": "Main", "expect": "self.transform.position.y == 6" });
    play(&scratch, json!([walk])).exits(0);
    play(&scratch, json!([{ "call": "Walk" }])).exits(1).says("name its object with `on`");
    play(&scratch, json!([{ "key_down": "X" }, walk]))
        .exits(1)
        .says("dropped as it waited, in step 1");
    play(&scratch, json!([{ "key": "X" }, walk])).exits(1).says("has no object to run on");
    let stop = json!({ "set": "placed('Main').transform.active", "value": false });
    play(&scratch, json!([stop, { "call": "Walk", "on": "Main", "within": 20 }]))
        .exits(1)
        .says("still waiting after 20 steps");
}

#[test]
fn a_call_that_never_returns_stops_the_script() {
    let scratch = game();
    play(&scratch, json!([{ "call": "Hang" }])).exits(1).says("still waiting after 36,000 steps");
    let ran =
        play(&scratch, json!([{ "call": "Share", "args": { "amount": 0 } }, { "print": "1" }]));
    assert_eq!(ran.exits(1).says("by zero").says("`Share` ended in a run error").stdout, "");
    let spin = json!({ "type": "while", "condition": { "expr": "$lives > 0" } });
    function(&scratch, "Spin", in_a_row(json!({}), &[spin]));
    scratch.edit("game/game.json", r#""allow""#, r#""limits": { "work": 10000 }, "allow""#);
    play(&scratch, json!([{ "call": "Spin" }])).exits(1).says("`Spin` ended in a run error");
}

#[test]
fn a_call_wakes_in_its_turn_and_may_restart_the_game() {
    let scratch = game();
    let say = |text| json!({ "type": "log", "value": text });
    let wait = json!({ "type": "wait", "seconds": 0.1 });
    let later = r#""nodes": { "later": { "type": "on_event", "event": "later", "next": "pause" },
        "pause": { "type": "wait", "seconds": 0.1, "next": "tell" }, "tell": { "type": "log", "value": "flow" },"#;
    scratch.edit("game/components/main.json", r#""nodes": {"#, later);
    function(
        &scratch,
        "Again",
        in_a_row(json!({}), &[wait, say("call"), json!({ "type": "restart_game" })]),
    );
    let ran =
        play(&scratch, json!([{ "send": "later" }, { "call": "Again" }, { "print": "step()" }]));
    assert_eq!(ran.exits(0).stdout, "flow\ncall\n6\n");
}

#[test]
fn mistakes_in_a_call_are_found_before_the_game_starts() {
    let commands = json!([
        { "call": "Shar" },
        { "call": "Share", "args": { "amuont": 1 }, "expect": "reslt == 1" },
        { "call": "Walk", "on": "Nobody" },
        { "steps": 1, "on": "Main" }
    ]);
    play_with(&game(), json!({ "always": ["$lives"], "script": commands }), &[])
        .exits(2)
        .says("did you mean `Share`?")
        .says("did you mean `amount`?")
        .says("did you mean `result`?")
        .says("`Nobody`")
        .says("`on` can be used only with `call`")
        .says("expected a boolean");
}

#[test]
fn calls_and_invariants_count_for_coverage_and_follow_a_rename() {
    let scratch = game();
    let call = json!({ "call": "Slow Share", "args": { "amount": 4 }, "on": "Main", "expect": "result == 3" });
    play_with(&scratch, json!({ "always": ["Share($lives) == 4"], "script": [call] }), &[])
        .exits(0);
    scratch.run(&["test", "game", "--update", "--lcov", "lcov"]).exits(0);
    let lcov = scratch.read("lcov");
    let of_shares = lcov.split("SF:").filter(|file| file.contains("Share.json"));
    assert_eq!(Vec::from_iter(of_shares.map(|file| file.contains(",0\n"))), [false; 2], "{lcov}");
    for rename in [
        &["input", "amount", "people", "--in", "Slow Share"][..],
        &["output", "result", "each", "--in", "Slow Share"],
        &["function", "Slow Share", "Deal"],
        &["placement", "Main", "Dealer"],
        &["variable", "$lives", "hearts"],
    ] {
        scratch.run(&[&["rename", "game"], rename].concat()).exits(0);
    }
    scratch.run(&["fmt", "game"]).exits(0);
    let script = scratch.read("game/tests/play.json");
    let call =
        r#"{ "call": "Deal", "args": { "people": 4 }, "on": "Dealer", "expect": "each == 3" }"#;
    assert!(script.contains(call) && script.contains("Share($hearts) == 4"), "{script}");
    assert!(script.find("always") < script.find("\"script\""));
}

#[test]
fn a_recording_of_a_call_replays_its_inputs_and_steps_once() {
    let scratch = game();
    let commands = json!([
        { "key_down": "H" },
        { "call": "Share", "args": { "amount": 1 } },
        { "call": "Slow Share", "args": { "amount": 1 }, "expect": "$lives == 1" },
        { "steps": 2 },
        { "print": "[step(), $lives, $heard]" }
    ]);
    let ran = play_with(&scratch, json!({ "script": commands }), &["--record", "again.json"]);
    assert_eq!(ran.exits(0).stdout, "[8, 1, 2]\n");
    let replayed = scratch.run(&["game", "--headless", "--script", "again.json"]).exits(0);
    assert_eq!(replayed.stdout, "[8, 1, 2]\n");
}

#[test]
fn always_is_checked_after_every_sort_of_step() {
    let scratch = game();
    let fails = |always: &str, commands: Value, step: u32| {
        play_with(
            &scratch,
            json!({ "always": ["true", always], "script": commands }),
            &["--steps", "9"],
        )
        .exits(1)
        .says(&format!("expected `{always}` always, but it is false after step {step}\n"))
    };
    fails("$lives > 3", json!([]), 0).says("`$lives` is 3");
    fails("$lives > 0", json!([{ "key": "H" }, { "click": [1, 1] }]), 3).says("`$lives` is -1");
    fails("step() != 4", json!([{ "until": "step() > 8", "within": 20 }]), 4);
    fails("step() != 5", json!([{ "call": "Hang" }]), 5);
    fails("step() != 7", json!([{ "steps": 2 }]), 7);
    play_with(
        &scratch,
        json!({ "always": ["12 / ($lives - 1) > 0"], "script": [{ "key": "H" }] }),
        &[],
    )
    .exits(1)
    .says("by zero")
    .says("could not be evaluated after step 1");
}

#[test]
fn always_moves_neither_random_numbers_nor_work() {
    let seek = json!({ "type": "log", "value": { "expr": "[random(0, 1000), length(objects_at(vec(0, 0)))]" } });
    let tick = json!({ "type": "on_step", "every": 2, "next": "seek" });
    let scratch = Scratch::with_game(json!({}), json!({ "tick": tick, "seek": seek }));
    let told = |always: Value| {
        let script = json!({ "always": always, "script": [{ "steps": 6 }] });
        let ran = play_with(&scratch, script, &["--profile"]).exits(0);
        let work = ran.stderr.lines().find(|line| line.contains("work")).unwrap();
        (ran.stdout.clone(), work.split(" in ").next().unwrap().to_string())
    };
    let always = json!(["random(0, 9) >= 0", "length(objects_at(vec(0, 0))) < 9"]);
    assert_eq!(told(always), told(json!([])));
}
