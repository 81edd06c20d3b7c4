//! The JSON Schemas, and `wireplay schema`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{Scratch, repository};
use jsonschema::Validator;
use serde_json::{Value, json};

const NAMES: [&str; 3] = ["game.schema.json", "graph.schema.json", "script.schema.json"];

fn strict_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap())
        .unwrap_or_else(|error| panic!("{} is not strict JSON: {error}", path.display()))
}

fn validator(name: &str) -> Validator {
    let schema = strict_json(&repository().join("schema").join(name));
    jsonschema::draft7::meta::validate(&schema).unwrap();
    jsonschema::draft7::new(&schema).unwrap()
}

fn errors(validator: &Validator, file: &Value) -> Vec<String> {
    validator.iter_errors(file).map(|error| format!("{}: {error}", error.instance_path)).collect()
}

fn graph_with(node: Value) -> Value {
    json!({ "format": 1, "component": "Main", "nodes": { "it": node } })
}

#[test]
fn the_repositorys_schemas_are_fresh() {
    let scratch = Scratch::new();
    scratch.run(&["schema", "--out", "made/here"]).exits(0);
    for name in NAMES {
        let kept = fs::read_to_string(repository().join("schema").join(name)).unwrap();
        assert!(
            kept.replace("\r\n", "\n") == scratch.read(&format!("made/here/{name}")),
            "schema/{name} is stale; refresh it with `cargo run -- schema --out schema`"
        );
    }
}

#[test]
fn every_shipped_file_is_strict_json_that_its_linked_schema_accepts() {
    let validators = NAMES.map(validator);
    let mut paths: Vec<PathBuf> =
        ["graphs", "assets/starter", "assets/empty"].map(|path| repository().join(path)).into();
    let mut seen = [0; 3];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "json") {
            let file = strict_json(&path);
            let link = path.with_file_name(file["$schema"].as_str().unwrap_or("no link"));
            let kind = NAMES.iter().position(|name| link.ends_with(name) && link.is_file());
            let kind = kind.unwrap_or_else(|| panic!("{} links to no schema", path.display()));
            assert_eq!(errors(&validators[kind], &file), [""; 0], "in {}", path.display());
            seen[kind] += 1;
        }
    }
    assert!(seen.iter().all(|&files| files > 0), "{seen:?}");
}

#[test]
fn a_misspelt_port_gives_one_error_that_names_it() {
    let node = json!({ "type": "start_timer", "timer": "t", "seconds": 1, "repaet": true });
    let errors = errors(&validator(NAMES[1]), &graph_with(node));
    assert!(
        matches!(&errors[..], [only] if only.starts_with("/nodes/it") && only.contains("repaet")),
        "{errors:?}"
    );
}

#[test]
fn mistakes_in_a_graph_fail() {
    let validator = validator(NAMES[1]);
    let nodes = [
        json!({ "type": "lgo", "value": 1 }),
        json!({ "value": 1 }),
        json!({ "type": "log" }),
        json!({ "type": "log", "value": { "exp": "1" } }),
        json!({ "type": "log", "value": { "expr": "1", "from": "a" } }),
        json!({ "type": "log", "value": 1, "next": ["a", "b"] }),
        json!({ "type": "log", "value": 1, "allow": ["everything"] }),
        json!({ "type": "wait", "seconds": "1" }),
        json!({ "type": "branch", "condition": true }),
        json!({ "type": "math", "a": 1, "op": "^", "b": 2 }),
        json!({ "type": "floor", "value": 1, "next": "a" }),
        json!({ "type": "call", "function": { "expr": "'F'" } }),
        json!({ "type": "set_shape", "shape": "circle" }),
        json!({ "type": "on_key", "key": "Spacebar" }),
        json!({ "type": "on_start", "modes": { "A": null } }),
    ];
    let files = [
        json!({ "format": 1, "nodes": {} }),
        json!({ "format": 1, "component": "A", "function": "A", "nodes": {} }),
        json!({ "format": 1, "function": "A", "inputs": { "a": "map<boolean, text>" }, "nodes": {} }),
        json!({ "format": 1, "component": "A", "about": null, "nodes": {} }),
    ];
    for file in nodes.map(graph_with).iter().chain(&files) {
        assert!(!validator.is_valid(file), "{file}");
    }
}

#[test]
fn mistakes_in_a_game_or_a_script_fail() {
    let (game, script) = (validator(NAMES[0]), validator(NAMES[2]));
    for transform in
        [json!({ "colour": "#FFF" }), json!({ "color": "red" }), json!({ "size": [1] })]
    {
        let file =
            json!({ "format": 1, "name": "A", "objects": { "A": { "transform": transform } } });
        assert!(!game.is_valid(&file), "{file}");
    }
    let commands = [
        json!({}),
        json!({ "key": "A", "steps": 1 }),
        json!({ "key": "Any" }),
        json!({ "until": "true" }),
        json!({ "click": [1] }),
    ];
    for command in commands {
        assert!(!script.is_valid(&json!({ "format": 1, "script": [command] })), "{command}");
    }
}

#[test]
fn unusual_forms_that_load_are_valid() {
    let scratch = Scratch::with_game(
        json!({ "variables": { "grid": { "type": "list< list<any> >" }, "path": [1, 2] } }),
        json!({
            "key": { "type": "on_key", "key": "pAgEuP", "mode": "A", "modes": { "A": "all", "B": null } },
            "all": { "type": "sequence", "steps": ["tint", null, "gone"], "next": null, "note": "!" },
            "tint": { "type": "set_color", "color": "#abcd", "target": "Main", "next": "make" },
            "make": { "type": "create_object", "object": "Main", "instance": { "transform.sprite": null }, "next": "say" },
            "say": { "type": "log", "value": { "from": "joined" }, "allow": ["unused_node"] },
            "joined": { "type": "text", "a": [[1], []], "z": null },
            "gone": { "type": "destroy_object", "target": null }
        }),
    );
    let commands =
        json!([{ "key": "space" }, { "click": { "expr": "vec(1, 2)" }, "button": "right" }]);
    scratch.write_json("play.json", &json!({ "format": 1, "script": commands }));
    scratch.run(&["game", "--headless", "--script", "play.json"]).exits(0);
    for (name, path) in
        NAMES.into_iter().zip(["game/game.json", "game/components/main.json", "play.json"])
    {
        assert_eq!(errors(&validator(name), &strict_json(&scratch.path(path))), [""; 0]);
    }
}

#[test]
fn a_port_has_its_help_choices_and_default() {
    let schema = strict_json(&repository().join("schema").join(NAMES[1]));
    let easing = &schema["definitions"]["node.tween"]["properties"]["easing"];
    assert_eq!(easing["default"], "linear");
    assert!(easing["enum"].as_array().unwrap().contains(&json!("bounce")));
    assert!(easing["description"].as_str().unwrap().starts_with("How the speed changes"));
}

#[test]
fn vs_code_is_told_of_comments_and_trailing_commas_and_given_snippets() {
    let schemas = NAMES.map(|name| strict_json(&repository().join("schema").join(name)));
    assert!(
        schemas.iter().all(|it| it["allowComments"] == true && it["allowTrailingCommas"] == true)
    );
    let body = |file: usize, definition: &str, label: &str| {
        let snippets = schemas[file]["definitions"][definition]["defaultSnippets"].as_array();
        snippets.unwrap().iter().find(|it| it["label"] == label).unwrap()["body"].clone()
    };
    assert_eq!(body(0, "PlacementEntry", "object"), json!({ "object": "${1}" }));
    assert_eq!(body(1, "Computed", "from"), json!({ "from": "${1}" }));
    assert_eq!(body(1, "NodeEntry", "wait"), json!({ "type": "wait", "seconds": "^${1:0}" }));
    let branch = json!({ "type": "branch", "condition": { "expr": "${1}" } });
    assert_eq!(body(1, "NodeEntry", "branch"), branch);
    assert_eq!(body(2, "CommandEntry", "until"), json!({ "until": "${1}", "within": "^${2:0}" }));
}

#[test]
fn links_are_mended_and_nothing_else_changes() {
    let scratch = Scratch::with_game(json!({}), json!({}));
    let files = [
        (
            "game/components/deep/er.json",
            "\u{FEFF}{ // \"$schema\": \"x\"\r\n\t\"about\": \"é\", \"$schema\" : \"old\", }\r\n",
            "\u{FEFF}{ // \"$schema\": \"x\"\r\n\t\"about\": \"é\", \"$schema\" : \"../../schema/graph.schema.json\", }\r\n",
        ),
        (
            "game/functions/f.json",
            "// Mine\r\n{\r\n\t// Keep\r\n\t\"format\": 1\r\n}",
            "// Mine\r\n{\r\n\t\"$schema\": \"../schema/graph.schema.json\",\r\n\t// Keep\r\n\t\"format\": 1\r\n}",
        ),
        (
            "game/tests/t.json",
            r#"{ "format": 1 }"#,
            r#"{ "$schema": "../schema/script.schema.json", "format": 1 }"#,
        ),
        ("game/tests/empty.json", "{}", r#"{"$schema": "../schema/script.schema.json"}"#),
        ("game/assets/other.json", "{}", "{}"),
    ];
    files.iter().for_each(|(path, before, _)| scratch.write(path, before));
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    scratch.write("game/tests/wide.json", utf16("\u{FEFF}{\"about\":\"é\",\"$schema\":1}"));
    scratch.write("game/schema/graph.schema.json", "stale");

    scratch.run(&["schema", "game"]).exits(0).says("7 files");
    files.iter().for_each(|(path, _, after)| assert_eq!(scratch.read(path), *after));
    assert_eq!(
        fs::read(scratch.path("game/tests/wide.json")).unwrap(),
        utf16("\u{FEFF}{\"about\":\"é\",\"$schema\":\"../schema/script.schema.json\"}")
    );
    assert_eq!(strict_json(&scratch.path("game/game.json"))["$schema"], "schema/game.schema.json");
    assert_eq!(
        strict_json(&scratch.path("game/schema/graph.schema.json"))["title"],
        "wireplay graph"
    );
    scratch.run(&["schema", "game"]).exits(0).says("0 files");
}

#[test]
fn a_broken_file_is_reported_and_left_while_the_others_are_mended() {
    let scratch = Scratch::with_game(json!({}), json!({}));
    scratch.write("game/components/broken.json", "{ \"format\": ");
    scratch.run(&["schema", "game"]).exits(1).says("broken.json:1");
    assert_eq!(scratch.read("game/components/broken.json"), "{ \"format\": ");
    assert!(scratch.read("game/components/main.json").contains("../schema/graph.schema.json"));
}

#[test]
fn nothing_is_written_without_a_game_of_this_format_on_disk() {
    let scratch = Scratch::with_game(json!({ "format": 2 }), json!({}));
    scratch.run(&["schema", "game"]).exits(2).says("newer");
    scratch.run(&["schema"]).exits(2).says("not a game");
    scratch.run(&["schema", "picture-puzzle"]).exits(2).says("--from picture-puzzle");
    assert!(!scratch.path("schema").exists() && !scratch.path("game/schema").exists());
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_not_written_through() {
    let scratch = Scratch::with_game(json!({}), json!({}));
    scratch.write("notes.txt", "mine");
    fs::create_dir(scratch.path("game/schema")).unwrap();
    std::os::unix::fs::symlink("../../notes.txt", scratch.path("game/schema/game.schema.json"))
        .unwrap();
    scratch.run(&["schema", "game"]).exits(2).says("symbolic link");
    assert_eq!(scratch.read("notes.txt"), "mine");
}
