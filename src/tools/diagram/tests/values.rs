//! Maps, structures, pure Functions, `switch` and gates.

use serde_json::{Value, json};

use super::*;
use crate::tools::edit::Slot;

const GAME: &str = r#"{ "format": 1, "name": "Test",
    "structures": { "Item": { "name": "", "count": 1, "tags": { "type": "map<text, number>", "value": { "new": 1 } } },
                    "health": { "most": 3 } },
    "variables": { "bag": { "type": "map<text, Item>" }, "held": { "type": "Item" } },
    "objects": { "Ball": { "components": ["Main"] } }, "scene": [{ "object": "Ball" }] }"#;

const SHOUT: &str = r#"{ "format": 1, "function": "Shout", "outputs": { "result": "number" },
    "nodes": { "in": { "type": "flow_in", "next": "say" }, "say": { "type": "log", "value": 1 } } }"#;

const NODES: &str = r#""begin": { "type": "on_start", "next": "which" },
    "which": { "type": "switch", "value": { "from": "twice.result" }, "cases": { "2": "once", "from": null } },
    "once": { "type": "do_once", "first": "say" }, "reset": { "type": "reset_gate" }, "say": { "type": "log", "value": 1 },
    "twice": { "type": "evaluate", "function": "Double", "args": { "amount": { "from": "parts.count" } } },
    "gel": { "type": "make_structure", "structure": "Item", "fields": { "name": "gel" } },
    "parts": { "type": "split_structure", "structure": "Item", "value": { "from": "gel" } },
    "bag": { "type": "get_variable", "variable": "$bag" }, "find": { "type": "lookup", "map": { "from": "bag" } },
    "has": { "type": "has_key" }, "size": { "type": "length" }"#;

fn opened() -> Opened {
    let mut files = game("");
    let head = r#""format": 1, "component": "Main", "uses": ["health"]"#;
    files.insert("game.json", GAME).insert("functions/shout.json", SHOUT);
    files.insert(MAIN, format!(r#"{{ {head}, "nodes": {{ {NODES} }} }}"#));
    let analysis = Analysis::of(&files);
    Opened { diagram: analysis.diagram(MAIN).unwrap(), analysis, files }
}

#[test]
fn each_case_is_an_exit_that_can_be_wired() {
    let opened = opened();
    let (which, card) = (opened.position("which"), opened.card("which"));
    assert_eq!(card.error, None);
    let labels = Vec::from_iter(card.exits.iter().map(|exit| &*exit.label));
    assert_eq!(labels, ["next", "2", "from", "default"]);
    assert_eq!(card.followers, [opened.position("once")]);
    let say = End { card: opened.position("say"), pin: Pin::FlowIn };
    let link = opened.diagram.link(End { card: which, pin: Pin::Exit(2) }, say).unwrap();
    assert_eq!(link.slot, Slot::Entry("cases".into(), "from".into()));
}

#[test]
fn fields_and_arguments_have_typed_ports() {
    let opened = opened();
    let outputs = |id| {
        Vec::from_iter(opened.card(id).outputs.iter().map(|it| format!("{}: {}", it.name, it.ty)))
    };
    assert_eq!(outputs("twice"), ["result: number"]);
    assert_eq!(outputs("gel"), ["value: Item"]);
    assert_eq!(outputs("parts"), ["count: number", "name: text", "tags: map<text, number>"]);
    assert_eq!(outputs("bag"), ["value: map<text, Item>"]);
    for (input, ty, content) in [
        ("twice.amount", "number", Content::Wired),
        ("gel.count", "number", Content::Default("1".into())),
        ("gel.name", "text", Content::Literal("gel".into())),
        ("gel.tags", "map<text, number>", Content::Default(r#"{"new": 1}"#.into())),
        ("parts.value", "Item", Content::Wired),
        ("find.map", "map<text, Item>", Content::Wired),
        ("find.key", "text", Content::Missing),
    ] {
        let row = opened.input(input);
        assert_eq!((&*row.ty.to_string(), &row.content), (ty, &content), "{input}");
    }
}

#[test]
fn a_port_takes_only_the_wires_that_fit() {
    let opened = opened();
    for (from, (to, row), fits) in [
        ("bag", ("has", 0), true),
        ("bag", ("has", 1), false),
        ("bag", ("size", 0), true),
        ("gel", ("size", 0), false),
        ("gel", ("has", 0), false),
        ("twice", ("has", 1), true),
        ("twice", ("find", 1), false),
        ("bag", ("parts", 1), false),
    ] {
        let output = End { card: opened.position(from), pin: Pin::Output(0) };
        let input = End { card: opened.position(to), pin: Pin::Input(row) };
        assert_eq!(opened.diagram.link(output, input).is_ok(), fits, "{from} {to} {row}");
    }
}

#[test]
fn fields_offer_structures_gates_and_pure_functions() {
    let opened = opened();
    let choices = |input| {
        let (card, row) = opened.row(input);
        opened.analysis.field(&opened.diagram, card, row).choices
    };
    assert_eq!(choices("gel.structure"), ["health", "Item"]);
    assert_eq!(choices("reset.gate"), ["once"]);
    assert_eq!(choices("twice.function"), ["Double"]);
    let variables = choices("bag.variable");
    assert!(variables.contains(&"self.health".into()), "{variables:?}");
    assert!(variables.iter().all(|name| !name.contains('@')), "{variables:?}");
}

#[test]
fn a_typed_map_or_structure_is_an_expression() {
    let opened = opened();
    for (input, typed) in [
        ("say.value", "{'gel': 2}"),
        ("say.value", r#"[{"gel": 2}]"#),
        ("say.value", "Item{count: 2}"),
        ("gel.tags", r#"{"gel": 2}"#),
    ] {
        let (card, row) = opened.row(input);
        let read = opened.analysis.read_field(&opened.diagram, card, row, typed);
        assert_eq!(read, Ok(Some(json!({ "expr": typed }))));
        assert_eq!(opened.analysis.check_field(MAIN, &opened.diagram, card, row, typed), Ok(()));
    }
}

#[test]
fn the_palette_has_shortcuts_for_structures_and_pure_functions() {
    let opened = opened();
    let offered = |path, title: &str| {
        let offers =
            opened.analysis.offers(path, &opened.analysis.diagram(path).unwrap(), title, None);
        offers.into_iter().find(|offer| offer.title == title).map_or(Value::Null, |it| it.node)
    };
    assert_eq!(
        offered(MAIN, "Make Item"),
        json!({ "type": "make_structure", "structure": "Item" })
    );
    assert_eq!(offered(MAIN, "Split Item")["structure"], "Item");
    assert_eq!(offered(MAIN, "Evaluate Double")["args"], json!({ "amount": 0 }));
    assert_eq!(offered(MAIN, "Evaluate Shout"), Value::Null);
    assert_eq!(offered(MAIN, "do_once")["type"], "do_once");
    assert_eq!(offered(DOUBLE, "do_once"), Value::Null);
}

#[test]
fn completions_know_fields_labels_and_pure_functions() {
    let opened = opened();
    for (typed, first) in [
        ("Dou", Some("Double(")),
        ("Shou", None),
        ("Item", Some("Item{")),
        ("Item{name: 'a', co", Some("count: ")),
        ("1 + Double(am", Some("amount: ")),
        ("$held.t", Some("$held.tags")),
        ("gel.value.c", Some("gel.value.count")),
        ("make_str", None),
        ("self.do_", None),
    ] {
        let found = opened.analysis.completions(&opened.diagram, typed);
        assert_eq!(found.first().map(String::as_str), first, "{typed}");
    }
}
