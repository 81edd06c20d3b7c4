//! What a host program can do: add nodes, send events and read variables.

use serde_json::json;
use wireplay::{Answer, Effect, Files, Node, Play, Runtime, TraceLevel, TraceOptions, Value};

fn runtime() -> Runtime {
    let halve = Node::data("Halve", "Half of a number.", "number", |inputs| match inputs {
        [Value::Number(13.0)] => Err("that is unlucky".into()),
        [Value::Number(0.0)] => Ok("nothing".into()),
        [Value::Number(number)] => Ok((number / 2.0).into()),
        _ => unreachable!(),
    });
    let ring = Node::action("Ring", "Rings a bell.")
        .input("bells", "list<text>", "Which.")
        .input_or("loudness", "number", 1.0, "How hard.");
    Runtime::new().with(halve.input("value", "number", "It.")).unwrap().with(ring).unwrap()
}

fn files() -> Files {
    let game = json!({ "format": 1, "name": "Host", "variables": { "total": 0 },
        "events": { "give": { "amount": "number", "friend": "object" } },
        "objects": { "Box": { "components": ["Keep"], "transform": { "position": [3, 4] } } },
        "scene": [{ "object": "Box", "name": "First" }, { "object": "Box", "name": "Second" }] });
    let keep = json!({ "format": 1, "component": "Keep", "shared": { "goal": 9 },
        "instance": { "held": 0, "friend": { "type": "object" } }, "nodes": {
        "given": { "type": "on_event", "event": "give", "next": "hold" },
        "hold": { "type": "set_variable", "variable": "self.held", "value": { "expr": "Halve(given.amount)" }, "next": "meet" },
        "meet": { "type": "set_variable", "variable": "self.friend", "value": { "from": "given.friend" }, "next": "add" },
        "add": { "type": "set_variable", "variable": "$total", "op": "+=", "value": { "expr": "self.held" } },
        "leave": { "type": "on_event", "event": "leave", "next": "ring" },
        "ring": { "type": "Ring", "bells": ["front", "back"], "next": "go" },
        "go": { "type": "destroy_object" } } });
    let mut files = Files::new();
    files.insert("game.json", game.to_string()).insert("components/keep.json", keep.to_string());
    files
}

fn play() -> Play {
    runtime().load(&files()).unwrap().start_traced(0, TraceOptions::default())
}

#[test]
fn events_go_to_one_object_or_to_all() {
    let mut play = play();
    let [first, second] = ["First", "Second"].map(|name| play.placed(name).unwrap());
    assert_eq!(play.objects_of("Box"), [first, second]);
    play.send("give", None, &[("amount", 4.0.into())]).unwrap();
    play.send("give", Some(second), &[("friend", first.into()), ("amount", 10.0.into())]).unwrap();
    assert_eq!(play.variable("total"), Some(9.0.into()));
    assert_eq!(play.variable_of(first, "held"), Some(2.0.into()));
    assert_eq!(play.variable_of(first, "friend"), Some(Value::None));
    assert_eq!(play.variable_of(second, "friend"), Some(first.into()));
    assert_eq!(play.variable_of(second, "@goal"), Some(9.0.into()));
    assert_eq!(play.variable_of(second, "transform.position"), Some([3.0, 4.0].into()));
    assert_eq!([play.variable("held"), play.variable_of(first, "total")], [None, None]);
}

#[test]
fn an_action_comes_out_as_an_effect_and_shows_in_the_trace() {
    let mut play = play();
    let first = play.placed("First").unwrap();
    play.send("leave", Some(first), &[]).unwrap();
    let inputs = vec![Value::List(vec!["front".into(), "back".into()]), 1.0.into()];
    assert_eq!(play.take_effects(), [Effect::Action { node: "Ring", inputs }]);
    assert!(play.take_trace().contains("Ring"));
    play.step();
    play.send("leave", Some(first), &[]).unwrap();
    assert_eq!(play.take_effects(), []);
    assert_eq!((play.placed("First"), play.variable_of(first, "held")), (None, None));
}

#[test]
fn a_node_that_fails_or_gives_the_wrong_type_is_a_run_error() {
    for (amount, message) in
        [(13.0, "that is unlucky"), (0.0, "`Halve` must give a number, and gave text")]
    {
        let mut play = play();
        play.send("give", None, &[("amount", amount.into())]).unwrap();
        let errors: Vec<_> =
            play.errors().map(|(problem, times)| (problem.message(), times)).collect();
        assert_eq!(errors, [(message, 2)]);
    }
}

#[test]
fn a_mistaken_event_is_refused() {
    let refusal =
        |event, args: &[(&str, Value)]| play().send(event, None, args).unwrap_err().to_string();
    assert_eq!(refusal("leafe", &[]), "there is no event `leafe`: did you mean `leave`?");
    assert!(refusal("give", &[("amont", 1.0.into())]).ends_with("did you mean `amount`?"));
    assert_eq!(
        refusal("give", &[("amount", true.into())]),
        "`amount` must be a number, and is a boolean"
    );
    let deep = (0..40).fold(Value::None, |inner, _| Value::List(vec![inner]));
    assert_eq!(refusal("give", &[("amount", deep)]), "lists nest more than 32 deep");
}

#[test]
fn a_mistaken_node_is_refused() {
    let action = |name| Node::action(name, "");
    for (node, message) in [
        (action("ring"), "capital letter"),
        (action("Ring"), "already a node"),
        (action("Beep").input("next", "number", ""), "is taken"),
        (action("Beep").input("pitch", "float", ""), "no type `float`"),
        (action("Beep").input_or("pitch", "number", "high", ""), "must be a plain `number`"),
    ] {
        let refusal = runtime().with(node).unwrap_err().to_string();
        assert!(refusal.contains(message), "{refusal}");
    }
    assert!(Runtime::new().load(&files()).unwrap_err().to_string().contains("Halve"));
}

#[test]
fn the_graphs_of_the_host_example_ask_for_a_star_for_each_spark() {
    let star = Node::action("DrawStar", "")
        .input("position", "vector", "")
        .input("radius", "number", "")
        .input("color", "color", "");
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/fireworks");
    let mut play = Runtime::new().with(star).unwrap().open(folder).unwrap().start(0);
    play.send("launch", None, &[("at", [9.0, 9.0].into())]).unwrap();
    play.step();
    assert_eq!((play.take_effects().len(), play.objects_of("Spark").len()), (96, 96));
}

fn dividing() -> Runtime {
    let parts = |value: f64, by: f64| Answer::new().with((value / by).trunc()).with(value % by);
    let ports = |node: Node| {
        node.input("value", "number", "The number to divide.")
            .input_or("by", "number", 3.0, "The number to divide it by.")
            .output("times", "number", "How often it goes in.")
            .output("rest", "number", "What is left over.")
    };
    let split = Node::function("Split", "Divides.", move |value, by| Ok(parts(value, by)));
    let divide = Node::function("Divide", "Divides.", move |value: f64, by: f64| {
        Ok(parts(value, by).exit(if value % by == 0.0 { "exact" } else { "inexact" }))
    });
    let divide = ports(divide).exit("exact", "No rest.").exit("inexact", "A rest.");
    Runtime::new().with(ports(split)).unwrap().with(divide).unwrap()
}

#[test]
fn a_node_has_several_outputs_and_chooses_among_its_exits() {
    let game = json!({ "format": 1, "name": "Host",
        "objects": { "Box": { "components": ["Count"] } }, "scene": [{ "object": "Box" }] });
    let count = json!({ "format": 1, "component": "Count", "nodes": {
        "start": { "type": "on_start", "next": "each" },
        "each": { "type": "for_each", "list": [6, 7], "body": "divide" },
        "divide": { "type": "Divide", "value": { "from": "each.item" }, "exact": "even", "inexact": "pause", "next": "after" },
        "even": { "type": "log", "value": { "expr": "text('exact ', divide.times)" } },
        "pause": { "type": "wait", "seconds": 0.01, "next": "odd" },
        "odd": { "type": "log", "value": { "expr": "text(divide.times, ' rest ', divide.rest)" } },
        "split": { "type": "Split", "value": { "expr": "each.item * 2" }, "by": 5 },
        "after": { "type": "log", "value": { "expr": "[split.times, split.rest, Split(20, 6)]" } } } });
    let mut files = Files::new();
    files.insert("game.json", game.to_string()).insert("components/count.json", count.to_string());
    let game = dividing().load(&files).unwrap();
    let mut options = TraceOptions::default();
    options.level = TraceLevel::Values;
    let mut plays = [game.start(0), game.start_traced(0, options)];
    for play in &mut plays {
        (0..3).for_each(|_| play.step());
        let logs = play.take_effects().into_iter().map(|effect| match effect {
            Effect::Log(lines) => lines,
            other => panic!("{other:?}"),
        });
        let logs = Vec::from_iter(logs).join("\n");
        let lines = Vec::from_iter(logs.lines().filter(|line| !line.is_empty()));
        assert_eq!(lines, ["exact 2", "[2, 2, 3]", "2 rest 1", "[2, 4, 3]"]);
    }
    insta::assert_snapshot!(plays[1].take_trace());
}

#[test]
fn a_function_must_fit_its_ports() {
    let halve = || Node::function("Halve", "", |value: f64| Ok(Answer::new().with(value / 2.0)));
    for (node, message) in [
        (halve().input("value", "number", ""), "a function needs an output or an exit"),
        (
            halve().input("value", "text", "").output("half", "number", ""),
            "its function takes (number), but its inputs are (text)",
        ),
        (halve().input("value", "number", "").exit("next", ""), "cannot be the name of an exit"),
        (
            Node::action("Ring", "").exit("rung", ""),
            "only a `Node::function` has outputs and exits",
        ),
    ] {
        let error = Runtime::new().with(node).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn maps_and_structures_go_both_ways_and_a_hosts_node_wins_over_a_function() {
    let mut files = Files::new();
    let game = json!({ "format": 1, "name": "Host", "structures": { "Item": { "count": 1, "name": "" } },
        "variables": { "bag": { "type": "map<text, Item>" }, "half": 0 },
        "events": { "fill": { "bag": "map<text, Item>" } },
        "objects": { "Box": { "components": ["Keep"] } }, "scene": [{ "object": "Box" }] });
    let keep = json!({ "format": 1, "component": "Keep", "nodes": {
        "given": { "type": "on_event", "event": "fill", "next": "hold" },
        "hold": { "type": "set_variable", "variable": "$bag", "value": { "from": "given.bag" }, "next": "halve" },
        "halve": { "type": "set_variable", "variable": "$half", "value": { "expr": "Halve(8)" } } } });
    let halve = json!({ "format": 1, "function": "Halve", "outputs": { "value": "number" },
        "nodes": { "begin": { "type": "flow_in" } } });
    for (path, file) in
        [("game.json", game), ("components/keep.json", keep), ("functions/halve.json", halve)]
    {
        files.insert(path, file.to_string());
    }
    let game = runtime().load(&files).unwrap();
    assert!(game.warnings().to_string().contains("hidden_function"));

    let item = |fields: &[(&str, Value)]| Value::Structure {
        name: "Item".into(),
        fields: fields.iter().map(|(name, value)| (name.to_string(), value.clone())).collect(),
    };
    let bag = |item: Value| Value::Map(vec![("gel".into(), item)]);
    let mut play = game.start(0);
    play.send("fill", None, &[("bag", bag(item(&[("name", "Gel".into())])))]).unwrap();
    assert_eq!(
        play.variable("bag"),
        Some(bag(item(&[("count", 1.0.into()), ("name", "Gel".into())])))
    );
    assert_eq!(play.variable("half"), Some(4.0.into()));
    let refusal =
        play.send("fill", None, &[("bag", bag(item(&[("count", "many".into())])))]).unwrap_err();
    assert!(refusal.to_string().contains("expected a number"), "{refusal}");
}
