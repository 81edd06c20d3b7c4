//! Nodes, ports, wires and positions.

use serde_json::json;

use super::*;

const LAST: &str = r#""seconds": 1 }"#;
const REST: &str = r#""rest": { "type": "wait", "seconds": 1 }"#;

fn with_node(graph: &str, node: &str) -> String {
    edited(graph, &[(LAST, &format!("{LAST},\n    {node}"))])
}

#[test]
fn two_nodes_added_at_the_end_both_stay_whatever_ends_the_list() {
    let [a, b] = [r#""a": { "type": "on_step" }"#, r#""b": { "type": "on_start" }"#];
    // What follows the last node, and what that becomes as nodes are added.
    let endings = [
        "|;|,\n    A|;|,\n    B|;|,\n    A,\n    B|",
        "|,|;|,\n    A,|;|,\n    B,|;|,\n    A,\n    B,|",
        "| // R.|;|, // R.\n    A // 1.|;|, // R.\n    B // 2.|;|, // R.\n    A, // 1.\n    B // 2.|",
        "|\n    // More.|;|,\n    A\n    // More.|;|,\n    B\n    // More.|;|,\n    A,\n    B\n    // More.|",
        "|\n    // More.|;|,\n    // More.\n    A|;|,\n    // More.\n    B|;|,\n    // More.\n    A,\n    B|",
        "|;|,\n\n    // New.\n    A|;|,\n\n    // New.\n    B|;|,\n\n    // New.\n    A,\n\n    // New.\n    B|",
    ];
    for endings in endings {
        let graph = |ending: &str| {
            let ending = ending.trim_matches('|').replace('A', a).replace('B', b);
            edited(GRAPH, &[(LAST, &format!("{LAST}{ending}"))])
        };
        let graphs = Vec::from_iter(endings.split(';').map(graph));
        assert_eq!(merged([&graphs[0], &graphs[1], &graphs[2]], 0), graphs[3]);
    }
}

#[test]
fn different_ports_of_one_node_merge() {
    assert_keeps_both(GRAPH, &[("1.0", "2")], &[(": 6", ": 8, \"note\": \"Eight\"")]);
    assert_keeps_both(GRAPH, &[(r#", "next": "rest""#, "")], &[("dice.value", "dice.value + 1")]);
    assert_keeps_both(GRAPH, &[(r#""type": "random", "#, "")], &[(": 6", ": 8")]);
}

#[test]
fn the_same_change_on_both_sides_is_made_once() {
    let ours = with_node(GRAPH, r#""a": { "type": "wait", "seconds": 2 }"#);
    let theirs = with_node(&GRAPH.replace(": 6", ": 8"), r#""a": {"seconds":2.0,"type":"wait"}"#);
    assert_eq!(merged([GRAPH, &ours, &theirs], 0), ours.replace(": 6", ": 8"));
}

#[test]
fn a_conflict_is_marked_round_just_its_value() {
    let (ours, theirs) =
        (edited(GRAPH, &[("1.0", "2")]), edited(GRAPH, &[("1.0", "3"), (": 6", ": 8")]));
    let marked = r#"{
      "type": "random",
<<<<<<<<< ours
      "min": 2,
=========
      "min": 3,
>>>>>>>>> theirs
      "max": 8
    }"#;
    let (bytes, ran) = run([GRAPH, &ours, &theirs], &["--marker-size=9", "--path=my main.json"]);
    ran.exits(1).says("my main.json:10: both sides changed `nodes.dice.min`");
    let flat = r#"{ "type": "random", "min": 1.0, "max": 6 }"#;
    assert_eq!(String::from_utf8(bytes).unwrap(), edited(GRAPH, &[(flat, marked)]));
}

#[test]
fn a_wire_or_an_expression_is_one_value() {
    let (wire, expression) = (r#""from": "dice""#, r#""expr": "dice.value""#);
    let sides = [r#""value": { "from": "dice" },"#, r#""value": { "expr": "2" },"#];
    assert_conflicts(GRAPH, &[(expression, wire)], &[("dice.value", "2")], &[sides]);
}

#[test]
fn two_different_nodes_with_one_id_are_not_mixed() {
    let sides = [r#""a": { "type": "on_step" }"#, r#""a": { "type": "on_step", "order": 1 }"#];
    let [ours, theirs] = sides.map(|node| format!("{LAST},\n    {node}"));
    assert_conflicts(GRAPH, &[(LAST, &ours)], &[(LAST, &theirs)], &[sides])
        .says("both sides added `nodes.a`");
}

#[test]
fn a_removal_merges_unless_the_other_side_changed_or_commented_on_that_node() {
    let removal = [(r#", "next": "rest""#, ""), (&*format!(",\n    {REST}"), "")];
    assert_keeps_both(GRAPH, &removal, &[(": 6", ": 8")]);
    let respelt = edited(GRAPH, &[(LAST, r#""seconds":1.0}"#)]);
    assert_merges(GRAPH, [&edited(GRAPH, &removal), &respelt], &edited(GRAPH, &removal));

    let changed = r#", "rest": { "type": "wait", "seconds": 2 }"#;
    assert_conflicts(GRAPH, &removal, &[(LAST, r#""seconds": 2 }"#)], &[["", changed]])
        .says("ours removed or renamed `nodes.rest`, and theirs changed it");
    let comment = format!("{LAST} // Keep.");
    let commented = format!(", {REST} // Keep.");
    assert_conflicts(GRAPH, &[(LAST, &comment)], &removal, &[[&commented, ""]]);
}

#[test]
fn removals_that_may_empty_an_object_leave_no_stray_comma() {
    let sides = ["\"b\": 3", "\"a\": 2"];
    let [ours, theirs] = sides.map(|side| [(r#""a": 1, "b": 1"#, side)]);
    assert_conflicts(r#"{ "variables": { "a": 1, "b": 1 } }"#, &ours, &theirs, &[sides]);
}

#[test]
fn a_new_wire_to_a_node_that_is_gone_is_a_conflict() {
    let renaming = [("\"dice\"", "\"die\""), ("dice.value", "die.value")];
    let dice = r#""dice": { "type": "random", "min": 1.0, "max": 6 },"#;
    for wire in
        [r#""seconds": { "from": "dice" } }"#, r#""seconds": { "expr": "2 * dice.value" } }"#]
    {
        assert_conflicts(GRAPH, &renaming, &[(LAST, wire)], &[["", dice]])
            .says("ours removed or renamed `nodes.dice`, and theirs wired `rest.seconds` to it");
    }
    assert_keeps_both(GRAPH, &renaming, &[(r#", "next": "rest""#, "")]);
}

#[test]
fn one_side_may_reorder_and_reformat_while_the_other_edits() {
    let edits = [("1.0", "2"), (LAST, "\"seconds\": 1 },\n    \"a\": { \"type\": \"on_step\" }")];
    let pretty = |text: &str| {
        let mut graph = json(text);
        let start = graph["nodes"].as_object_mut().unwrap().shift_remove("start").unwrap();
        graph["nodes"].as_object_mut().unwrap().shift_insert(2, "start".into(), start);
        format!("{graph:#}\n").replace("  ", "\t")
    };
    let theirs = edited(GRAPH, &edits);
    let expected = pretty(&theirs)
        .replace("{\n\t\t\t\"type\": \"on_step\"\n\t\t}", "{ \"type\": \"on_step\" }");
    assert_merges(GRAPH, [&pretty(GRAPH), &theirs], &expected);
}

#[test]
fn comments_merge_like_lines() {
    assert_keeps_both(
        GRAPH,
        &[("The start.", "Begins.")],
        &[(r#""next": "say""#, r#""next": null"#)],
    );
    assert_keeps_both(
        GRAPH,
        &[("Says.", "Speaks.")],
        &[("dice.value", "1"), ("{\n  \"f", "// Top.\n{\n  \"f")],
    );
    assert_keeps_both(
        GRAPH,
        &[("// The", "// One.\n    // The")],
        &[("start.", "start.\n    // Two.")],
    );
    assert_conflicts(GRAPH, &[("The start", "A")], &[("The start", "B")], &[["// A.", "// B."]])
        .says("both sides changed a comment on `nodes.start`");
    let say = |comment| {
        format!(
            r#""say": {{ "type": "log", "value": {{ "expr": "1" }}, "next": "rest" }}, // {comment}."#
        )
    };
    let theirs = [("Says", "B"), ("dice.value", "1")];
    assert_conflicts(GRAPH, &[("Says", "A")], &theirs, &[[&say("A"), &say("B")]]);
}

#[test]
fn positions_never_conflict() {
    let placed = |graph: &str, layout: &str| {
        edited(graph, &[("\n  }\n", &format!("\n  }},\n  \"layout\": {{ {layout} }}\n"))])
    };
    let base = placed(GRAPH, r#""say": [0, 0], "dice": [0, 0], "rest": [0, 0]"#);
    let ours = placed(GRAPH, r#""say": [1, 0], "dice": [0, 0], "rest": [3, 3]"#);
    let theirs = placed(GRAPH, r#""say": [0, 2], "dice": [2, 2]"#);
    let (bytes, ran) = run([&base, &ours, &theirs], &[]);
    ran.exits(0).says("both sides placed `say` in `layout`; ours is kept");
    assert_eq!(bytes, placed(GRAPH, r#""say": [1, 0], "dice": [2, 2]"#).as_bytes());

    let [ours, theirs] = [r#""say": [1, 0], "a": [1, 1]"#, r#""say": [2, 0], "b": [2, 2]"#];
    let merged = merged([GRAPH, &placed(GRAPH, ours), &placed(GRAPH, theirs)], 0);
    assert_eq!(json(&merged)["layout"], json!({ "say": [1, 0], "a": [1, 1], "b": [2, 2] }));
}

#[test]
fn both_sides_can_add_to_a_frame_while_one_retitles_it() {
    let framed = |title: &str, nodes: &str| {
        let frames =
            format!(r#""frames": {{ "f": {{ "title": "{title}", "nodes": [{nodes}] }} }}"#);
        edited(GRAPH, &[("\n  }\n", &format!("\n  }},\n  {frames}\n"))])
    };
    let [base, ours] = [framed("A", r#""say""#), framed("B", r#""say", "dice""#)];
    let merged = merged([&base, &ours, &framed("A", r#""say", "rest""#)], 0);
    assert_eq!(merged, framed("B", r#""say", "dice", "rest""#));
}

#[test]
fn a_file_that_both_sides_added_merges_by_node() {
    let [ours, theirs] = ["a", "b"].map(|id| with_node(GRAPH, &format!("\"{id}\": {{}}")));
    assert_eq!(merged(["", &ours, &theirs], 0), with_node(GRAPH, "\"a\": {},\n    \"b\": {}"));
    let marked = merged(["", GRAPH, &GRAPH.replace("Main", "Other")], 1);
    assert_eq!(resolved(&marked, 1), GRAPH.replace("Main", "Other"));
}
