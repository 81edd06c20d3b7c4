//! Edits of cases, gates and expressions with labels.

use serde_json::json;

use super::*;

const GRAPH: &str = r#"{ "format": 1, "component": "Main", "nodes": {
    "which": { "type": "switch", "value": { "from": "count.index" }, "cases": { "1": "count", "from": "reset" } },
    "count": { "type": "do_n", "times": 2 },
    "reset": { "type": "reset_gate", "gate": "count" },
    "make": { "type": "make_structure", "structure": "count", "fields": { "count": { "from": "count.index" } } },
    "say": { "type": "log", "value": {
        "expr": "[count{count: count.index}, F(a: 1, count: b ? count : 2), {count: 1, count.index: 2}]" } } } }"#;

fn after(edit: impl FnOnce(&Workspace) -> Edit) -> Value {
    let (_, mut workspace) = open(GRAPH);
    workspace.apply(vec![edit(&workspace)]).unwrap();
    workspace.json(MAIN).unwrap()["nodes"].clone()
}

#[test]
fn a_new_id_reaches_cases_and_gates_but_no_label() {
    let nodes = after(|_| Edit::rename_node(MAIN, "count", "n"));
    assert_eq!(nodes["which"]["cases"], json!({ "1": "n", "from": "reset" }));
    assert_eq!(nodes["reset"]["gate"], "n");
    assert_eq!(nodes["make"]["fields"], json!({ "count": { "from": "n.index" } }));
    assert_eq!(
        nodes["say"]["value"]["expr"],
        "[count{count: n.index}, F(a: 1, count: b ? n : 2), {n: 1, n.index: 2}]"
    );
}

#[test]
fn a_case_outlives_its_wire() {
    let nodes = after(|_| Edit::Delete { path: MAIN.into(), ids: strings("count") });
    assert_eq!(nodes["which"]["cases"], json!({ "1": null, "from": "reset" }));
    assert_eq!(nodes["make"].get("fields"), None);
}

#[test]
fn pasted_cases_and_resets_follow_the_copies() {
    let pasted = |ids: &str| {
        after(|workspace| {
            let places = Vec::from_iter(strings(ids).into_iter().map(|id| (id, [0.0; 2])));
            let clip = workspace.read_clip(MAIN, &workspace.copy(MAIN, &places), [0.0; 2]).unwrap();
            Edit::Add { path: MAIN.into(), clip }
        })
    };
    assert_eq!(pasted("which count")["which2"]["cases"], json!({ "1": "count2", "from": null }));
    assert_eq!(pasted("reset count")["reset2"]["gate"], "count2");
}

#[test]
fn a_flow_is_joined_up_across_deleted_nodes() {
    let graph = r#"{ "format": 1, "component": "Main", "nodes": {
        "start": { "type": "sequence", "steps": ["a", "ring", "fork"], "next": "b" },
        "a": { "type": "log", "next": "b" }, "b": { "type": "branch", "true": "c" },
        "c": { "type": "branch", "true": "fork", "next": "end" }, "end": { "type": "log" },
        "ring": { "type": "log", "next": "ring" },
        "fork": { "type": "branch", "true": "end", "false": "c" } } }"#;
    for (ids, steps, next) in [
        ("a", json!(["b", "ring", "fork"]), json!("b")),
        ("a b c", json!(["end", "ring", "fork"]), json!("end")),
        ("b c end", json!(["a", "ring", "fork"]), Value::Null),
        ("ring fork", json!(["a"]), json!("b")),
    ] {
        let (_, mut workspace) = open(graph);
        workspace.apply(vec![Edit::Delete { path: MAIN.into(), ids: strings(ids) }]).unwrap();
        let start = &workspace.json(MAIN).unwrap()["nodes"]["start"];
        assert_eq!([&start["steps"], &start["next"]], [&steps, &next], "{ids}");
    }
}
