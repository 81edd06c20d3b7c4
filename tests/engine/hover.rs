//! A pointer that keeps still notices whatever comes and goes under it.

use serde_json::{Value, json};
use wireplay::{Effect, Files, Game, Input};

/// What an object logs of a pointer at 100, 100, if step 2 sets one of its properties.
fn heard(transform: Value, property: &str, value: Value) -> String {
    let game = json!({ "format": 1, "name": "Hover", "scene": [{ "object": "Thing" }],
        "objects": { "Thing": { "components": ["Hover"], "transform": transform } } });
    let hover = json!({ "format": 1, "component": "Hover", "nodes": {
        "late": { "type": "on_end_step", "next": "second" },
        "second": { "type": "if", "a": { "expr": "step()" }, "b": 2, "true": "change" },
        "change": { "type": "set_variable", "variable": format!("self.transform.{property}"), "value": value },
        "enter": { "type": "on_pointer", "when": "entered", "next": "entered" },
        "entered": { "type": "log", "value": { "expr": "text('entered ', step())" } },
        "leave": { "type": "on_pointer", "when": "left", "next": "left" },
        "left": { "type": "log", "value": { "expr": "text('left ', step())" } }
    } });
    let mut files = Files::new();
    files.insert("game.json", game.to_string()).insert("components/hover.json", hover.to_string());
    let mut play = Game::load(&files).unwrap_or_else(|report| panic!("{report}")).start(0);
    play.queue(Input::PointerMove([100.0, 100.0]));
    (0..4).for_each(|_| play.step());
    match &play.take_effects()[..] {
        [Effect::Log(lines)] => lines.trim().replace('\n', ", "),
        _ => String::new(),
    }
}

#[test]
fn an_object_is_entered_in_the_step_after_it_comes_to_cover_the_pointer() {
    let bar = json!({ "position": [100, 590], "size": [1000, 4] });
    let label = json!({ "position": [20, 100], "align": "left" });
    for (transform, property, value) in [
        (&bar, "position", json!([100, 100])),
        (&bar, "size", json!([4, 1000])),
        (&bar, "rotation", json!(90)),
        (&label, "text", json!("Long enough to reach")),
    ] {
        assert_eq!(heard(transform.clone(), property, value), "entered 3", "{property}");
    }
}

#[test]
fn an_object_is_left_in_the_step_after_it_goes() {
    let square = json!({ "position": [100, 100], "size": [10, 10] });
    for (property, value) in [("position", json!([900, 100])), ("visible", json!(false))] {
        assert_eq!(heard(square.clone(), property, value), "entered 1, left 3", "{property}");
    }
}
