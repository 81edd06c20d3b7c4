//! `wireplay nodes`, and the examples that it shows.

use std::fs;

use crate::common::{Scratch, repository};
use serde_json::{Value, json};

const ELEMENT_NODES: &str = "Nodes of `Sand`";

fn nodes(arguments: &[&str]) -> String {
    Scratch::new().run(&[&["nodes"], arguments].concat()).exits(0).stdout
}

/// The names that a list shows, in order.
fn names(list: &str) -> Vec<&str> {
    let rows = list.lines().filter_map(|line| line.strip_prefix("  "));
    rows.filter_map(|row| row.split(' ').next()).filter(|name| !name.is_empty()).collect()
}

/// The code under a caption in a part of the Markdown reference.
fn piece<'a>(section: &'a str, caption: &str) -> Option<&'a str> {
    let (_, rest) = section.split_once(&format!("\n- {caption}:"))?;
    match rest.strip_prefix(" `") {
        Some(inline) => inline.lines().next()?.strip_suffix('`'),
        None => rest.split("```").nth(1).map(str::trim),
    }
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error} in {json}"))
}

/// The `nodes` of each way in which an example is written.
fn forms(section: &str) -> Vec<Value> {
    let keys = |caption| piece(section, caption).map(|keys| parsed(&format!("{{{keys}}}")));
    let printing = |mut nodes: Value, value: Value| {
        nodes["start"] = json!({ "type": "on_start", "next": "say" });
        nodes["say"] = json!({ "type": "log", "value": value });
        nodes
    };
    let expression = piece(section, "As an expression");
    let forms = [
        keys("Nodes"),
        keys(ELEMENT_NODES),
        keys("As a node").map(|node| printing(node, json!({ "from": "result" }))),
        expression.map(|expression| printing(json!({}), json!({ "expr": expression }))),
    ];
    forms.into_iter().flatten().collect()
}

/// What an example prints, when it is put together from only what the reference shows.
fn output_of(section: &str, manual: &str, component: &Value) -> String {
    let (scratch, game) = (Scratch::new(), piece(manual, "game.json").unwrap());
    let mut component = component.clone();
    for name in ["Air", "Wall", "Sand"].into_iter().filter(|_| section.contains("\"grid\": {")) {
        let mut element =
            parsed(&piece(manual, "elements/sand.json").unwrap().replace("Sand", name));
        if name == "Sand" && piece(section, ELEMENT_NODES).is_some() {
            std::mem::swap(&mut element["nodes"], &mut component["nodes"]);
        }
        scratch.write_json(&format!("elements/{name}.json"), &element);
    }
    let declarations = piece(section, "In game.json").map(|keys| format!("{{{keys},"));
    scratch.write("game.json", game.replacen('{', declarations.as_deref().unwrap_or("{"), 1));
    scratch.write_json("components/example.json", &component);
    if let Some(function) = piece(section, "In a file under functions/") {
        scratch.write("functions/example.json", function);
    }
    let script = piece(section, "Played by the script").unwrap_or("[]");
    scratch.write_json("play.json", &json!({ "format": 1, "script": parsed(script) }));
    fs::create_dir(scratch.path("assets")).unwrap();
    image::RgbaImage::new(64, 32).save(scratch.path("assets/tiles.png")).unwrap();
    let ran = scratch.run(&[".", "--headless", "--script", "play.json"]);
    if ran.status == 0 { ran.stdout } else { ran.stderr }
}

#[test]
fn every_node_has_an_example_that_uses_it_and_prints_what_it_says() {
    let (manual, index) = (nodes(&["--markdown"]), nodes(&[]));

    let schema = fs::read_to_string(repository().join("schema/graph.schema.json")).unwrap();
    let validator = jsonschema::draft7::new(&parsed(&schema)).unwrap();
    assert_eq!(names(&index).len(), manual.matches("\n### ").count());
    let mut failures = Vec::new();
    for name in names(&index) {
        let (_, rest) = manual.split_once(&format!("\n### `{name}`\n")).unwrap();
        let section = rest.split("\n##").next().unwrap();
        let expected = piece(section, "Prints").or(piece(section, "Gives"));
        let expected = expected.unwrap_or_else(|| panic!("`{name}` has no example"));
        let expected = expected.replace("\n  ", "\n") + "\n";
        assert!(
            section.contains(&format!("\"type\": \"{name}\"")),
            "`{name}` is not in its example"
        );
        assert!(!forms(section).is_empty(), "the example of `{name}` has no nodes");
        for nodes in forms(section) {
            let component = json!({ "format": 1, "component": "Example", "nodes": nodes });
            assert!(validator.is_valid(&component), "the schema refuses {component}");
            let output = output_of(section, &manual, &component);
            if output != expected {
                failures.push(format!("`{name}` should print\n{expected}but gave\n{output}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_manual_page_is_fresh() {
    let kept = fs::read_to_string(repository().join("docs/reference/nodes.md")).unwrap();
    assert!(
        kept.replace("\r\n", "\n") == nodes(&["--markdown"]),
        "docs/reference/nodes.md is stale; refresh it with `cargo run -- nodes --markdown > docs/reference/nodes.md`"
    );
}

#[test]
fn one_node_is_shown_with_its_ports_and_example() {
    insta::assert_snapshot!(nodes(&["start_timer"]) + "\n" + &nodes(&["clamp"]));
    assert_eq!(nodes(&["Start", "Timer"]), nodes(&["start_timer"]));
    assert!(nodes(&["wait"]).contains("See also `wait_for_all`, `wait_until`"));
    assert!(nodes(&["transform"]).contains("corner_radius"));
}

#[test]
fn a_search_covers_names_help_and_ports_with_names_first() {
    assert_eq!(names(&nodes(&["timer"]))[..3], ["on_timer", "start_timer", "stop_timer"]);
    assert_eq!(names(&nodes(&["square root"])), ["sqrt"]);
    assert_eq!(names(&nodes(&["EASING"])), ["tween", "pan_camera", "zoom_camera"]);
    assert_eq!(names(&nodes(&["opacity"])), ["transform"]);
}

#[test]
fn everyday_words_and_other_engines_names_find_their_nodes() {
    for (words, node) in [
        ("collision", "on_overlap"),
        ("hit", "on_blocked"),
        ("delete", "destroy_object"),
        ("tick", "on_step"),
        ("begin play", "on_start"),
        ("dictionary", "make_map"),
        ("Print String", "log"),
        ("queue_free", "destroy_object"),
        ("OnTriggerEnter2D", "on_overlap"),
        ("when I receive", "on_event"),
    ] {
        assert_eq!(names(&nodes(&[words]))[0], node, "{words}");
    }
    let exact = nodes(&["remove"]);
    assert!(exact.lines().next().unwrap().trim_matches('`') == "remove", "{exact}");
    assert!(exact.contains("`destroy_object`"), "{exact}");
}

#[test]
fn a_search_that_finds_nothing_suggests_something() {
    let scratch = Scratch::new();
    scratch.run(&["nodes", "set_varaible"]).exits(2).says("did you mean `set_variable`?");
    scratch.run(&["nodes", "xyzzy"]).exits(2).says("`wireplay nodes` lists them all");
}
