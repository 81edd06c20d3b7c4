//! Maps, structures and pure Functions in saves, tables, traces, coverage and renaming.

use serde_json::json;

use crate::common::{Ran, Scratch};

fn inventory() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/values/game", "game");
    scratch.copy("tests/fixtures/values/saves", "saves");
    scratch
}

fn play(scratch: &Scratch, script: serde_json::Value, more: &[&str]) -> Ran {
    scratch.write_json("script.json", &json!({ "format": 1, "script": script }));
    scratch.run(&[&["game", "--headless", "--script", "script.json"], more].concat())
}

fn saved_hero(scratch: &Scratch, expression: &str) -> Ran {
    play(scratch, json!([{ "print": expression }]), &["--saves", "saves"])
}

#[test]
fn a_stored_game_passes_its_test_with_the_same_snapshot_and_covers_all() {
    inventory()
        .run(&["test", "game", "--coverage"])
        .exits(0)
        .says("1 passed; 0 failed")
        .says("12/12        6/6");
}

#[test]
fn a_stored_save_opens_after_fields_are_added_and_renamed() {
    let scratch = inventory();
    let whole = "Hero{bag: {gel: Item{count: 3, price: 2}}, seen: {vec(1, 2): true}}\n";
    assert_eq!(saved_hero(&scratch, "$hero").exits(0).stdout, whole);

    scratch.edit("game/game.json", r#""count": 0"#, r#""aaa": 7, "count": 0"#);
    scratch
        .run(&["rename", "game", "variable", "Item.count", "stack"])
        .exits(0)
        .says("`saved_as` keeps");
    scratch
        .run(&["rename", "game", "structure", "Item", "Thing"])
        .exits(0)
        .says("`saved_as` keeps");
    let ran = saved_hero(&scratch, "$hero.bag").exits(0);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("{gel: Thing{aaa: 7, price: 2, stack: 3}}\n", ""));
    assert!(scratch.read("game/tables/loot.csv").contains(r#"""stack"": 2"#));
}

#[test]
fn a_save_with_a_field_that_is_gone_is_read_in_part_and_says_so() {
    let scratch = inventory();
    scratch.edit("saves/hero.json", r#""price":2"#, r#""price":2,"weight":5"#);
    let ran = saved_hero(&scratch, "$hero.bag['gel'].count").says("`Item.weight`");
    assert_eq!(ran.stdout, "3\n");
}

#[test]
fn renaming_a_function_follows_it_into_expressions_and_scripts() {
    let scratch = inventory();
    scratch.run(&["rename", "game", "function", "Worth Of", "Full Price"]).exits(0);
    scratch.run(&["rename", "game", "input", "item", "thing"]).exits(0);
    assert!(scratch.read("game/components/main.json").contains("FullPrice(thing: "));
    assert!(scratch.read("game/tests/play.json").contains("FullPrice(Item{"));
    scratch
        .run(&["rename", "game", "function", "Full Price", "small"])
        .exits(2)
        .says("capital letter");
}

#[test]
fn a_mistake_in_a_cell_is_pointed_at() {
    let scratch = inventory();
    scratch.edit("game/tables/loot.csv", r#"""count"": 2"#, r#"""cuont"": 2"#);
    scratch.run(&["check", "game"]).exits(2).says("loot.csv:2:9").says("did you mean `count`?");
}

#[test]
fn the_error_for_a_function_that_is_not_pure_names_each_call() {
    let scratch = Scratch::with_game(
        json!({}),
        json!({ "start": { "type": "on_start", "next": "say" }, "say": { "type": "log", "value": { "expr": "Outer()" } } }),
    );
    for (name, id, node) in [
        ("Outer", "descend", json!({ "type": "call", "function": "Inner" })),
        ("Inner", "shout", json!({ "type": "log", "value": 1 })),
    ] {
        let nodes = json!({ "begin": { "type": "flow_in", "next": id }, id: node });
        let file = json!({ "format": 1, "function": name, "outputs": { "value": "number" }, "nodes": nodes });
        scratch.write_json(&format!("game/functions/{name}.json"), &file);
    }
    scratch
        .run(&["check", "game"])
        .exits(2)
        .says("`descend` of `Outer`")
        .says("`shout` of `Inner`");
}

#[test]
fn a_profile_counts_the_calls_in_expressions() {
    play(&inventory(), json!([{ "send": "loot" }]), &["--profile"]).exits(0).says("Worth Of");
}
