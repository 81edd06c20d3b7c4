use serde_json::{Value, json};

use super::*;

const NODES: &str = r#""say": { "type": "log" }, "rest": { "type": "wait" }, "loop": { "type": "repeat" },
    "test": { "type": "branch" }, "end": { "type": "destroy_object" }, "make": { "type": "create_object" },
    "name": { "type": "set_variable", "variable": "$title" },
    "move": { "type": "set_variable", "variable": "self.transform.position" },
    "form": { "type": "set_variable", "variable": "self.transform.shape" },
    "key": { "type": "on_key", "mode": "Shut", "modes": { "Shut": null, "Open": null } },
    "turn": { "type": "set_mode", "trigger": "key" }, "play": { "type": "play_sound" },
    "cost": { "type": "data", "table": "Shop" }, "twice": { "type": "call", "function": "Double" },
    "same": { "type": "value", "value": 3 }, "again": { "type": "value", "value": { "from": "same" } }"#;

impl Opened {
    fn read(&self, input: &str, typed: &str) -> Result<Option<Value>, String> {
        let (card, row) = self.row(input);
        self.analysis.read_field(&self.diagram, card, row, typed)
    }

    fn check(&self, input: &str, typed: &str) -> Result<(), String> {
        let (card, row) = self.row(input);
        self.analysis.check_field(MAIN, &self.diagram, card, row, typed)
    }

    fn field(&self, input: &str) -> Field {
        let (card, row) = self.row(input);
        self.analysis.field(&self.diagram, card, row)
    }
}

#[test]
fn every_shipped_input_reads_back() {
    for folder in shipped_games() {
        let analysis = Analysis::of(&folder);
        for (_, _, path) in analysis.graphs() {
            let diagram = analysis.diagram(path).unwrap();
            for (at, card) in diagram.cards.iter().enumerate() {
                for row in 0..card.inputs.len() {
                    let Field { typed, .. } = analysis.field(&diagram, at, row);
                    let read = analysis.read_field(&diagram, at, row, &typed);
                    let written = diagram.input(at, row).unwrap().facts.written.clone();
                    assert_eq!(read, Ok(written), "{path} {} {typed}", card.id);
                }
            }
        }
    }
}

#[test]
fn what_is_typed_is_read_by_the_ports_type() {
    let opened = open(NODES);
    let expr = |text: &str| json!({ "expr": text });
    for (input, typed, json) in [
        ("rest.seconds", " .5", json!(0.5)),
        ("rest.seconds", "$score + 1", expr("$score + 1")),
        ("rest.seconds", "= 2", expr("2")),
        ("test.condition", "true", expr("true")),
        ("name.value", "$5 off", json!("$5 off")),
        ("name.value", "3", json!("3")),
        ("name.value", "\"\"", json!("")),
        ("name.op", "=", json!("=")),
        ("say.value", "Hello there", json!("Hello there")),
        ("say.value", "3", json!(3)),
        ("say.value", "\"3\"", json!("3")),
        ("say.value", "self.speed", expr("self.speed")),
        ("say.value", "step()", expr("step()")),
        ("same.value", "three", json!("three")),
        ("move.value", "3, 4", json!([3, 4])),
        ("move.value", "vec(3, $score)", expr("vec(3, $score)")),
        ("end.target", "Target", json!("Target")),
        ("end.target", "other", expr("other")),
        ("end.target", "make.value", expr("make.value")),
        ("end.target", "none", json!(null)),
        ("key.key", "1", json!("1")),
        ("key.during", "Playing, Won", json!(["Playing", "Won"])),
        ("cost.row", "0", json!(0)),
        ("cost.row", "loop.index", expr("loop.index")),
    ] {
        assert_eq!(opened.read(input, typed), Ok(Some(json)), "{input} {typed}");
    }
    assert_eq!(opened.read("say.value", " "), Ok(None));
    assert!(opened.read("key.order", "$score").unwrap_err().contains("parameter"));
}

#[test]
fn fields_are_checked_on_unreached_nodes() {
    let opened = open(NODES);
    for (input, typed, error) in [
        ("rest.seconds", "$scor", "there is no game variable `scor`\ndid you mean `score`?"),
        ("rest.seconds", "$title", "expected a number, found text"),
        ("rest.seconds", "1 +", "expected"),
        ("rest.seconds", "", "`wait` needs its input `seconds`"),
        ("twice.amount", "true", "expected a number, found a boolean"),
        ("make.speed", "self", "expected a number, found an object"),
        ("make.object", "Bal", "there is no kind of object `Bal`"),
        ("same.value", "=again.value", "depend on itself"),
    ] {
        let found = opened.check(input, typed).unwrap_err();
        assert!(found.contains(error), "{input} {typed}: {found}");
    }
    for (input, typed) in [
        ("rest.seconds", "loop.index + twice.result"),
        ("end.target", ""),
        ("twice.function", "builtin:Say"),
        ("name.variable", "@self.goal"),
    ] {
        assert_eq!(opened.check(input, typed), Ok(()), "{input} {typed}");
    }
}

#[test]
fn choices_are_the_names_that_fit() {
    let opened = open(NODES);
    for (input, choices) in [
        ("play.sound", &["Jump"][..]),
        ("make.object", &["Ball", "none"]),
        ("turn.trigger", &["key"]),
        ("turn.mode", &["Shut", "Open"]),
        ("key.mode", &["Shut", "Open"]),
        ("cost.column", &["price"]),
        ("name.op", &["=", "+=", "-=", "*=", "/="]),
        ("form.value", &["none", "rectangle", "ellipse", "grid"]),
    ] {
        let field = opened.field(input);
        assert_eq!(field.choices, choices, "{input}");
        assert!(field.is_closed);
        choices.iter().for_each(|choice| assert_eq!(opened.check(input, choice), Ok(())));
    }
    let variables = opened.field("name.variable");
    for name in ["other", "$score", "self.speed", "@self.goal", "self.transform.position"] {
        assert!(variables.choices.iter().any(|choice| choice == name), "{name}");
    }
    assert!(!variables.is_closed && !variables.takes_expression);
    assert!(!opened.field("test.condition").takes_literal);
}

#[test]
fn the_last_word_is_finished() {
    let Opened { analysis, diagram, .. } = open(NODES);
    let finish = |typed| analysis.completions(&diagram, typed);
    assert_eq!(last_word("=1 + @self.go"), "@self.go");
    assert_eq!(finish("=1 + $sc"), ["$score"]);
    assert_eq!(finish("twice."), ["twice.result"]);
    assert_eq!(finish("clam"), ["clamp("]);
    assert!(finish("spee").contains(&"self.speed".into()));
    assert!(finish("text('the sc").is_empty() && finish("1 + ").is_empty());
}

#[test]
fn an_element_has_no_self() {
    const AIR: &str = "elements/air.json";
    let mut files = Files::new();
    let grid = r#""grid": { "size": [3, 3], "elements": ["Air"] }"#;
    files.insert("game.json", format!(r#"{{ "format": 1, "name": "Test", {grid} }}"#));
    files
        .insert(AIR, r#"{ "format": 1, "element": "Air", "nodes": { "say": { "type": "log" } } }"#);
    let analysis = Analysis::of(&files);
    let diagram = analysis.diagram(AIR).unwrap();
    let error = analysis.check_field(AIR, &diagram, 0, 0, "self").unwrap_err();
    assert!(error.starts_with("an element cannot use `self`"), "{error}");
}
