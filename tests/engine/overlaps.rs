//! Overlaps are looked for ahead of their turns, and must still be those of the moment.

use serde_json::json;
use wireplay::{Files, Game, Value};

#[test]
fn overlaps_in_a_crowd_stay_true_while_their_flows_move_other_objects() {
    let place = json!({ "expr": "vec(random(0, 400), random(0, 400))" });
    let game = json!({ "format": 1, "name": "Crowd", "scene": [{ "object": "Maker" }],
        "variables": { "begun": 0, "moved": 0, "wrong": 0 },
        "objects": {
            "Maker": { "components": ["Make"] },
            "Ball": { "components": ["Meet"], "transform": { "size": [16, 16], "collider": "circle" } }
        } });
    let make = json!({ "format": 1, "component": "Make", "nodes": {
        "start": { "type": "on_start", "next": "each" },
        "each": { "type": "repeat", "times": 400, "body": "make" },
        "make": { "type": "create_object", "object": "Ball", "instance": {
            "transform.position": place, "transform.velocity": { "expr": "from_angle(random(0, 359), 90)" } } } } });
    let add = |variable: &str, value: &str, next: Option<&str>| json!({ "type": "set_variable", "variable": variable, "op": "+=", "value": { "expr": value }, "next": next });
    let meet = json!({ "format": 1, "component": "Meet", "instance": { "touching": 0 }, "nodes": {
        "began": { "type": "on_overlap", "next": "more" },
        "more": add("self.touching", "1", Some("count")),
        "count": add("$begun", "1", Some("check")),
        // Two that have grazed each other are up to a step's way apart.
        "check": add("$wrong", "distance(began.other.transform.position, self.transform.position) < 16 + 3 ? 0 : 1", Some("choose")),
        "choose": { "type": "store_value", "value": { "expr": "pick(objects_of('Ball'))" }, "next": "ifApart" },
        // The rest of this turn's news is about these two, so nothing near them is moved.
        "ifApart": { "type": "branch", "true": "throw", "condition": { "expr":
            "step() < 20 && one_in(8) && distance(choose.value.transform.position, self.transform.position) > 40" } },
        "throw": { "type": "set_position", "target": { "from": "choose" }, "position": place, "next": "thrown" },
        "thrown": add("$moved", "1", None),
        "ended": { "type": "on_overlap", "when": "ended", "next": "fewer" },
        "fewer": add("self.touching", "-1", None),
        "last": { "type": "on_end_step", "next": "compare" },
        "compare": add("$wrong", "step() == 21 ? abs(self.touching - length(overlapping())) : 0", None) } });
    let mut files = Files::new();
    for (path, json) in [("game", game), ("components/make", make), ("components/meet", meet)] {
        files.insert(&format!("{path}.json"), json.to_string());
    }
    let mut play = Game::load(&files).unwrap_or_else(|report| panic!("{report}")).start(1);
    (0..21).for_each(|_| play.step());
    let number = |name| {
        if let Some(Value::Number(number)) = play.variable(name) { number } else { f64::NAN }
    };
    assert!(number("begun") > 2000.0 && number("moved") > 100.0);
    assert_eq!((number("wrong"), play.errors().len()), (0.0, 0));
}
