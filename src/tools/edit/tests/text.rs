//! The exact text that each operation leaves.

use serde_json::json;

use super::*;

/// Checks that an edit makes just these replacements, however the file ends and indents its lines.
#[track_caller]
fn check(before: &str, edit: Edit, replacements: &[(&str, &str)]) {
    let after = replacements.iter().fold(before.to_string(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    });
    for (ending, indent) in [("\n", "  "), ("\r\n", "\t")] {
        let styled = |text: &str| text.replace('\n', ending).replace("  ", indent);
        let (_, mut workspace) = open(styled(before));
        workspace.apply(vec![edit.clone()]).unwrap();
        assert_eq!(workspace.text(MAIN).unwrap(), styled(&after));
        assert_eq!(workspace.can_undo(), before != after);
    }
}

#[test]
fn slots_are_set_and_cleared_in_place() {
    let entry = |key: &str, name: &str| Slot::Entry(key.into(), name.into());
    let step = |index| Slot::Item("steps".into(), index);
    check(SAMPLE, set_slot("dice", Slot::key("max"), json!(8.0)), &[(": 6", ": 8")]);
    check(SAMPLE, set_slot("dice", Slot::key("min"), json!(1)), &[]);
    let expression = set_slot("send", entry("args", "x"), json!({ "expr": "2" }));
    check(SAMPLE, expression, &[(r#""from": "dice""#, r#""expr": "2""#)]);
    check(SAMPLE, set_slot("both", step(2), json!("say")), &[(r#""send"]"#, r#""send", "say"]"#)]);
    check(SAMPLE, clear_slot("both", step(0)), &[(r#"["say", "#, "[")]);
    check(SAMPLE, clear_slot("start", entry("modes", "On")), &[(r#": "both""#, ": null")]);
    let args = r#", "args": { "x": { "from": "dice" } }"#;
    check(SAMPLE, clear_slot("send", entry("args", "x")), &[(args, "")]);
    check(
        &SAMPLE.replace(r#""min": 1.0, "#, ""),
        set("nodes dice min", json!(2)),
        &[(r#""max""#, r#""min": 2, "max""#)],
    );
}

#[test]
fn a_node_is_broken_into_lines_when_it_outgrows_one_and_joined_again() {
    let note = "n".repeat(90);
    let flat = r#"{ "type": "random", "min": 1.0, "max": 6 }"#;
    let ports = format!("\"type\": \"random\",|\"min\": 1.0,|\"max\": 6,|\"note\": \"{note}\"");
    let tall = format!("{{|{ports}\n    }}").replace('|', "\n      ");
    check(SAMPLE, set("nodes dice note", json!(note)), &[(flat, &tall)]);
    check(&SAMPLE.replace(flat, &tall), remove("nodes dice note"), &[(&tall, flat)]);
}

#[test]
fn missing_parents_are_made_in_order_and_empty_ones_dropped() {
    let (without, with) = ("  \"nodes\"", "  \"locals\": { \"a\": 1 },\n  \"nodes\"");
    check(SAMPLE, set("locals a", json!(1)), &[(without, with)]);
    check(&SAMPLE.replace(without, with), remove("locals a"), &[(with, without)]);
}

#[test]
fn items_keep_their_comments_when_an_array_is_set() {
    let before = "{\n  \"uses\": [\n    \"a\", // A.\n    \"b\" // B.\n  ]\n}";
    let after = "\"b\", // B.\n    \"a\", // A.\n    \"c\"";
    check(before, set("uses", json!(["b", "a", "c"])), &[("\"a\", // A.\n    \"b\" // B.", after)]);
}

#[test]
fn nodes_and_comments_are_added_and_placed() {
    let (path, at) = (String::from(MAIN), [1.4, -2.6]);
    let node = json!({ "value": 1, "type": "log" });
    let added = "6 },\n    \"new\": { \"type\": \"log\", \"value\": 1 }";
    let placed = ("90],", "90],\n    \"new\": [1, -3],");
    check(SAMPLE, Edit::add_node(&path, "new", node, at), &[("6 }", added), placed]);
    let comment = Edit::add_comment(&path, "new", "Hi", at);
    check(
        SAMPLE,
        comment,
        &[("\"layout", "\"comments\": {\n    \"new\": \"Hi\"\n  },\n  \"layout"), placed],
    );
    let places = vec![("dice".into(), [0.2, 90.0]), ("say".into(), [200.0, 7.0])];
    check(SAMPLE, Edit::Place { path, places }, &[("200, 0", "200, 7")]);
}

#[test]
fn deleting_takes_wires_and_leaves_expressions() {
    let cuts = [
        (",\n    \"dice\": { \"type\": \"random\", \"min\": 1.0, \"max\": 6 }", ""),
        ("\n    \"both\": { \"type\": \"sequence\", \"steps\": [\"say\", \"send\"] },", ""),
        (r#", "args": { "x": { "from": "dice" } }"#, ""),
        (r#": "both""#, ": null"),
        ("\n    \"dice\": [0, 90],", ""),
    ];
    check(SAMPLE, Edit::Delete { path: MAIN.into(), ids: strings("dice both") }, &cuts);
}

#[test]
fn a_node_is_renamed_in_a_game_with_errors() {
    let uses = [
        ("dice.value", "die.value"),
        ("\"dice\" }", "\"die\" }"),
        ("\"dice\": {", "\"die\": {"),
        ("\"dice\": [", "\"die\": ["),
    ];
    check(&SAMPLE.replace("$n", "$dice +"), Edit::rename_node(MAIN, "dice", "die"), &uses);
}

#[test]
fn pasting_gives_fresh_ids_and_rewires() {
    let (_, mut workspace) = open(SAMPLE);
    let places = [("both", [50.0, 5.0]), ("say", [60.0, 5.0]), ("dice", [50.0, 25.0])];
    let text = workspace.copy(MAIN, &places.map(|(id, at)| (id.into(), at)));
    let clip = workspace.read_clip(MAIN, &text, [1.0, 2.0]).unwrap();
    assert_eq!(clip.ids(), ["both2", "say2", "dice2"]);
    workspace.apply(vec![Edit::Add { path: MAIN.into(), clip }]).unwrap();
    let graph = workspace.json(MAIN).unwrap();
    assert_eq!(graph["nodes"]["both2"]["steps"], json!(["say2"]));
    assert_eq!(graph["nodes"]["say2"]["value"]["expr"], "text('dice', dice2.value, $n)");
    assert_eq!(graph["layout"]["say2"], json!([11, 2]));

    let read = |text| workspace.read_clip(MAIN, text, [0.0; 2]);
    let fragment =
        r#""x": { "type": "if", "a": { "from": "dice" }, "b": { "from": "no" } }, // C."#;
    assert_eq!(
        read(fragment).unwrap().contents["nodes"]["x"],
        json!({ "type": "if", "a": { "from": "dice" } })
    );
    assert_eq!(read(SAMPLE).unwrap().ids().len(), 5);
    assert!(["", "hello", "[1]", "{}", GAME].into_iter().all(|text| read(text).is_err()));
    let ids = ["set_variable", "say", "self", "9"].map(|id| workspace.free_id(MAIN, id));
    assert_eq!(ids, ["setVariable", "say3", "self2", "node9"]);
}
