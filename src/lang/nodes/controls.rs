//! Named inputs, the keys as a list, and the wheel.

use super::characters::new_texts;
use super::declarations::INPUTS;
use super::input::{gate, key_named, watching};
use crate::base::{Key, Outcome, SymbolKind, Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Node, Port, Signal};
use crate::world::{Catalog, no_such};

const STATES: [&str; 3] = ["held", "pressed", "released"];

pub fn nodes() -> Vec<Node> {
    let checked = |port: Port| port.naming(SymbolKind::NamedInput);
    let input = |name, help| checked(Port::data(name, Type::Text, help));
    let help = "One of `inputs` in game.json.";
    let state =
        || Port::choice("state", &STATES, "Down now, or gone down or come up in this step.");
    let parameters = [
        checked(Port::parameter("input", Type::Text, help)),
        Port::choice(
            "when",
            &["pressed", "released"],
            "It is pressed with the first of its keys, and released with the last.",
        ),
        gate(),
    ];
    vec![
        Node::trigger("on_input", "Fires when a named input is pressed or released.", parameters, |given| Signal::Input { name: given.text("input"), is_pressed: given.index("when") == 0 })
            .example(Example::graph(r#""jump": { "type": "on_input", "input": "jump", "next": "say" }
                "say": { "type": "log", "value": "Jump" }"#, "Jump\nJump").declaring(INPUTS).played(r#"{ "key": "Space" }, { "key": "Z" }"#)),
        Node::data("input_is", "Whether a named input is held, or was pressed or released in this step.", Type::Boolean, Native(|call| Ok(is(call, 0, call.number(1) as usize)?.into())))
            .input(input("input", help))
            .input(state())
            .example(watching("input_is", r#", "input": "jump", "state": "released""#, r#"{ "key": "Z" }"#, "false\ntrue").declaring(INPUTS)),
        Node::data("input_axis", "-1 while one named input is held, 1 while another is, and 0 for neither or both.", Type::Number, Native(|call| Ok((f64::from(is(call, 1, 0)?) - f64::from(is(call, 0, 0)?)).into())))
            .input(input("negative", "The input that gives -1."))
            .input(input("positive", "The input that gives 1."))
            .example(watching("input_axis", r#", "negative": "left", "positive": "right""#, r#"{ "key": "Left" }"#, "-1\n0").declaring(INPUTS)),
        Node::data("input_keys", "The names of the keys that a named input has.", Type::Text.list(), Native(input_keys))
            .input(input("input", help))
            .example(Example::expression("input_keys('jump')", "[Space, Z]").declaring(INPUTS)),
        Node::action("bind_input", "Gives a named input other keys.", Native(bind_input))
            .input(input("input", help))
            .input(Port::data("keys", Type::Text.list(), "The names of its keys from now on.").checked(|_, names| keys_named(names).map(drop)))
            .example(Example::flow(r#""bind": { "type": "bind_input", "input": "jump", "keys": ["Up"] }
                "jump": { "type": "on_input", "input": "jump", "next": "say" }
                "say": { "type": "log", "value": "Jump" }"#, "Jump").declaring(INPUTS).played(r#"{ "key": "Space" }, { "key": "Up" }"#)),
        Node::data("keys", "The names of the keys that are held, or were pressed or released in this step, in order.", Type::Text.list(), Native(keys))
            .input(state())
            .example(watching("keys", r#", "state": "pressed""#, r#"{ "key": "Q" }"#, "[Q]\n[]")),
        Node::trigger("on_wheel", "Fires when the wheel of the mouse is turned.", [gate()], |_| Signal::Wheel)
            .output("notches", Type::Vector, "How far, to the right and downward.")
            .example(Example::graph(r#""turn": { "type": "on_wheel", "next": "say" }
                "say": { "type": "log", "value": { "expr": "turn.notches.y" } }"#, "-1").played(r#"{ "wheel": [0, -1] }, { "steps": 1 }"#)),
    ]
}

fn input_named(catalog: &Catalog, name: &Value) -> Outcome<usize> {
    let name = name.as_text().cloned().unwrap_or_default();
    catalog.inputs.find(&name).ok_or_else(|| no_such("named input", &name, catalog.inputs.names()))
}

fn keys_named(names: &Value) -> Outcome<Vec<Key>> {
    names.items().iter().filter_map(Value::as_text).map(|name| key_named(name)).collect()
}

fn is(call: &Call, port: usize, state: usize) -> Outcome<bool> {
    let (input, keyboard) =
        (input_named(&call.world.catalog, &call.inputs[port])?, &call.world.keyboard);
    Ok(match state {
        0 => call.world.capture.claims.is_empty() && keyboard.keys_down(input) > 0,
        _ => keyboard.input_changes.contains(&(input, state == 1)),
    })
}

fn names(call: &mut Call, keys: Vec<Key>) -> Outcome<Value> {
    new_texts(call, keys.into_iter().map(|key| Key::NAMES[key.number()]))
}

fn input_keys(call: &mut Call) -> Outcome<Value> {
    names(
        call,
        call.world.keyboard.bindings[input_named(&call.world.catalog, &call.inputs[0])?].clone(),
    )
}

fn bind_input(call: &mut Call) -> Outcome<Value> {
    call.world.budget.spend(8 * call.inputs[1].items().len() as u64)?;
    let input = input_named(&call.world.catalog, &call.inputs[0])?;
    call.world.keyboard.bindings[input] = Key::distinct(keys_named(&call.inputs[1])?.into_iter());
    Ok(Value::None)
}

fn keys(call: &mut Call) -> Outcome<Value> {
    let (world, state) = (&*call.world, call.number(0));
    let keys = match state {
        0.0 => world
            .keyboard
            .held
            .iter()
            .map(|held| held.key)
            .filter(|&key| world.is_key_held(key))
            .collect(),
        _ => Key::distinct(
            world
                .keyboard
                .key_changes
                .iter()
                .filter(|(_, is_pressed)| *is_pressed == (state == 1.0))
                .map(|(key, _)| *key),
        ),
    };
    names(call, keys)
}
