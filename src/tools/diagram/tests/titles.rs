//! What cards are called.

use super::*;

#[test]
fn a_title_says_what_a_node_does() {
    let long = format!(r#"{{ "expr": "{}1" }}"#, "$score + ".repeat(9));
    for (node, title) in [
        (r#""set_variable", "variable": "$score", "op": "+=", "value": 10"#, "$score += 10"),
        (r#""set_variable", "variable": "$title", "value": "Hi\nthere""#, "$title = 'Hi there'"),
        (&format!(r#""set_variable", "variable": "$score", "value": {long}"#), "Set $score"),
        (&format!(r#""wait", "seconds": {long}"#), "Wait"),
        (r#""on_event", "event": "scored""#, "When scored"),
        (r#""on_key", "key": "Space""#, "When Space is pressed"),
        (r#""on_step""#, "On each step"),
        (r#""on_step", "every": 30"#, "Every 30 steps"),
        (r#""call", "function": "Double""#, "Double"),
        (r#""branch", "condition": { "from": "other.value" }"#, "If other"),
        (r#""play_sound", "sound": "Jump""#, "Play Jump"),
        (r#""move_object", "by": [1, 0]"#, "Move self by [1, 0]"),
        (r#""clamp", "value": { "expr": "$score" }, "min": 0, "max": 9"#, "clamp($score, 0, 9)"),
        (r#""restore_grid", "copy": { "expr": "$kept" }"#, "Restore grid: $kept"),
        (r#""set_variable""#, "Set variable"),
        (r#""nonsense""#, "Unknown node"),
    ] {
        assert_eq!(open(&format!(r#""it": {{ "type": {node} }}"#)).card("it").title, title);
    }
}

#[test]
fn a_hosts_node_is_titled_as_any_other() {
    let wait = open(r#""it": { "type": "wait", "seconds": 2 }"#);
    let star = || crate::Node::action("DrawStar", "").input("seconds", "number", "");
    let worded = star().titles(&["{gone}", "Star for {seconds} s"]);
    for (node, expected) in [(star(), "Draw star: 2"), (worded, "Star for 2 s")] {
        let runtime = crate::Runtime::new().with(node).unwrap();
        let node = runtime.0.get("DrawStar").unwrap();
        assert_eq!(title::title(node, &wait.card("it").inputs), expected);
    }
}

#[test]
fn every_title_names_only_ports_that_its_node_has() {
    for node in crate::lang::nodes::built_in().iter() {
        for piece in node.titles.iter().flat_map(|title| title.split('{').skip(1)) {
            let (port, _) = piece.split_once(['!', '}']).unwrap();
            assert!(node.inputs.iter().any(|it| it.name == port), "{port} of {}", node.name);
        }
    }
}
