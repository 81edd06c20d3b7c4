use serde_json::{Value, json};

use super::super::analysis::document;
use super::*;
use crate::Game;
use crate::base::Type;
use crate::content::format::GraphKind;

fn wires_in(node: &Value) -> usize {
    let ids = |json: &Value| match json {
        Value::Array(steps) => steps.iter().filter(|to| to.is_string()).count(),
        // The `steps` of `rotated_by` is an input.
        _ if json.get("expr").or(json.get("from")).is_some() => 0,
        Value::Object(modes) => modes.values().filter(|to| to.is_string()).count(),
        to => usize::from(to.is_string()),
    };
    let flows =
        ["next", "true", "false", "body", "steps", "modes", "cases", "default", "first", "later"]
            .map(|key| ids(&node[key]));
    flows.iter().sum::<usize>() + node.to_string().matches(r#"{"from":"#).count()
}

fn assert_whole(analysis: &Analysis, path: &str) {
    let diagram = analysis.diagram(path).unwrap();
    for card in &diagram.cards {
        assert_eq!(card.error, None, "{path} {}", card.id);
        assert!(card.exits.iter().all(|exit| exit.broken.is_none()), "{path} {card:?}");
        let is_wrong =
            |row: &InputRow| matches!(row.content, Content::Broken(_) | Content::Missing);
        assert!(!card.inputs.iter().any(is_wrong), "{path} {card:?}");
    }
    let document = document(analysis.text(path).unwrap()).unwrap();
    let written: usize = document["nodes"].as_object().unwrap().values().map(wires_in).sum();
    assert_eq!(diagram.wires.iter().filter(|wire| !wire.is_mention).count(), written, "{path}");
}

#[test]
fn every_shipped_graph_is_whole() {
    for folder in shipped_games() {
        let analysis = Analysis::of(&folder);
        assert!(analysis.problems().is_empty(), "{:?}", analysis.problems());
        assert!(analysis.graphs().count() > 0);
        analysis.graphs().for_each(|(_, _, path)| assert_whole(&analysis, path));
    }
}

#[test]
fn the_library_opens_but_is_not_listed() {
    let Opened { analysis, .. } = open(r#""ask": { "type": "call", "function": "builtin:Ask" }"#);
    assert_whole(&analysis, analysis.path_of(GraphKind::Function, "builtin:Ask").unwrap());
    let listed: Vec<_> = analysis.graphs().collect();
    assert_eq!(
        listed,
        [(GraphKind::Component, "Main", MAIN), (GraphKind::Function, "Double", DOUBLE)]
    );
}

#[test]
fn problems_are_those_of_loading() {
    fn is_shared_safely(_: &(impl Send + Sync)) {}
    let opened = open(
        r#""start": { "type": "on_start", "next": "say" }, "say": { "type": "log", "value": { "expr": "$scor" } },
        "idle": { "type": "wait", "seconds": "soon" }"#,
    );
    is_shared_safely(&opened.analysis);
    let report = Game::load(&opened.files).unwrap_err();
    let found = opened.analysis.problems();
    assert!(found.iter().map(|it| &it.message).eq(report.problems().iter().map(|it| it.message())));
    let error = found.last().unwrap();
    assert_eq!((&*error.path, error.node.as_deref()), (MAIN, Some("say")));
    assert_eq!(opened.card("say").error.as_ref(), Some(&error.message));
    assert_eq!(opened.card("idle").error.as_deref(), Some("expected a number, found text"));
}

#[test]
fn unreached_nodes_have_types() {
    let opened = open(
        r#""loop": { "type": "for_each", "list": { "expr": "$path" } },
        "kept": { "type": "store_value", "value": { "expr": "vec(loop.item, loop.item)" } },
        "which": { "type": "choose", "condition": true, "a": "x", "b": "y" },
        "set": { "type": "set_variable", "variable": "self.transform.color" },
        "twice": { "type": "call", "function": "Double" },
        "heard": { "type": "on_event", "event": "scored" },
        "make": { "type": "create_object", "object": "Ball", "instance": { "speed": 2 } }"#,
    );
    let output = |id| opened.card(id).outputs.last().map(|it| (&*it.name, it.ty.clone())).unwrap();
    assert_eq!(output("loop"), ("item", Type::Number));
    assert_eq!(output("kept"), ("value", Type::Vector));
    assert_eq!(output("which"), ("value", Type::Text));
    assert_eq!(output("twice"), ("result", Type::Number));
    assert_eq!(output("heard"), ("points", Type::Number));
    assert_eq!(opened.input("set.value").ty, Type::Color);
    assert_eq!(opened.input("twice.amount").content, Content::Missing);
    assert_eq!(opened.input("make.speed").ty, Type::Number);
    assert!(!opened.card("loop").is_reached && opened.card("heard").is_reached);
    assert!(matches!(opened.diagram.wires[..], [Wire { is_mention: true, .. }]));
}

#[test]
fn rows_show_what_matters() {
    let opened = open(
        r#""key": { "type": "on_key", "key": "A", "mode": "Shut", "modes": { "Shut": "all", "Open": null } },
        "all": { "type": "sequence", "steps": ["end"] }, "end": { "type": "destroy_object" },
        "words": { "type": "text", "a": "3", "b": "three", "c": [3, 4] }"#,
    );
    let exits =
        |id| Vec::from_iter(opened.card(id).exits.iter().map(|it| (&*it.label, it.is_spare)));
    assert_eq!(exits("key"), [("Shut", false), ("Open", false)]);
    assert_eq!(exits("all"), [("next", false), ("1", false), ("2", true)]);
    assert_eq!(exits("end"), [("", false)]);
    let shown = opened.card("key").inputs.iter().filter(|row| !row.is_folded);
    assert_eq!(Vec::from_iter(shown.map(|row| &*row.label)), ["key", "when", "mode"]);
    assert_eq!(opened.input("end.target").content, Content::Default("self".into()));
    let mut words = Vec::from(["\"3\"", "three", "[3, 4]"].map(|it| Content::Literal(it.into())));
    words.push(Content::Default(String::new()));
    assert!(opened.card("words").inputs.iter().map(|row| &row.content).eq(&words));
}

#[test]
fn mistakes_are_kept_in_view() {
    let opened = open(
        r#""odd": { "type": "teleport", "where": { "from": "gone" }, "next": "say" },
        "say": { "type": "log", "value": { "from": "odd.place" }, "loud": true, "next": "nowhere" }"#,
    );
    assert_eq!(opened.card("odd").look, Look::Unknown);
    assert_eq!(opened.input("odd.where").content, Content::Broken("gone".into()));
    assert_eq!(opened.input("say.value").content, Content::Wired);
    assert_eq!(opened.input("say.loud").content, Content::Literal("true".into()));
    assert_eq!(opened.card("say").exits[0].broken.as_deref(), Some("nowhere"));
    assert_eq!(opened.diagram.wires.len(), 2);
}

#[test]
fn unreadable_files_spoil_only_themselves() {
    let mut files = game(r#""add": { "type": "set_variable", "variable": "$score", "value": 1 }"#);
    files.insert("game.json", "{").insert(DOUBLE, "[]");
    let analysis = Analysis::of(&files);
    assert_eq!(analysis.problems().len(), 2);
    assert_eq!(analysis.graphs().count(), 2);
    assert!(analysis.diagram(DOUBLE).is_err());
    assert_eq!(analysis.diagram(MAIN).unwrap().cards[0].error, None);
}

#[test]
fn comments_are_placed_as_nodes_are() {
    let mut files = game("");
    files.insert(
        MAIN,
        r#"{ "nodes": {}, "comments": { "why": "Because" }, "layout": { "why": [1, 2] } }"#,
    );
    let why = Comment { id: "why".into(), text: "Because".into(), position: Some([1.0, 2.0]) };
    assert_eq!(Analysis::of(&files).diagram(MAIN).unwrap().comments, [why]);
}

/// A xorshift generator: a number below `count`.
fn below(count: usize, state: &mut u64) -> usize {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    (*state % count as u64) as usize
}

fn mangle(json: &mut Value, spares: &[Value], state: &mut u64) {
    let mut parts: Vec<&mut Value> = match json {
        Value::Object(entries) => entries.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    if parts.is_empty() || below(8, state) == 0 {
        *json = spares[below(spares.len(), state)].clone();
    } else {
        let part = below(parts.len(), state);
        mangle(parts[part], spares, state);
    }
}

#[test]
fn mangled_files_give_diagrams() {
    let mut state = 0x9E37_79B9_7F4A_7C15;
    for folder in shipped_games() {
        let shipped = Analysis::of(&folder);
        for (_, _, path) in shipped.graphs().step_by(3) {
            let mut document = document(shipped.text(path).unwrap()).unwrap();
            let mut spares = vec![
                json!(null),
                json!(3),
                json!([[]]),
                json!({}),
                json!("é.("),
                json!({ "expr": 1 }),
            ];
            for (id, node) in document["nodes"].as_object().unwrap().iter().take(8) {
                let expression = json!({ "expr": format!("{id}.value") });
                spares.extend([json!(id), json!({ "from": id }), expression, node["type"].clone()]);
            }
            for round in 0..3 {
                for _ in 0..6 {
                    let part = if round < 2 { &mut document["nodes"] } else { &mut document };
                    let parts = part.as_object_mut().into_iter().flat_map(|it| it.values_mut());
                    let mut parts: Vec<_> = parts.collect();
                    let at = below(parts.len().max(1), &mut state);
                    parts.get_mut(at).into_iter().for_each(|it| mangle(it, &spares, &mut state));
                }
                let mut files = game("");
                files.insert("game.json", shipped.text("game.json").unwrap());
                files.insert(path, document.to_string());
                Analysis::of(&files).diagram(path).unwrap();
            }
        }
    }
}
