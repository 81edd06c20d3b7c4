//! Keys, the pointer, focus and input contexts.

use super::declarations::CONTEXTS;
use crate::base::{Key, Outcome, Type, Value};
use crate::content::format::Button;
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, NameOf, Node, Parameters, PointerEvent, Port, Signal};
use crate::world::no_such;

/// An example that prints a data node in each step of a script.
pub fn watching(ty: &str, ports: &str, script: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""tick": {{ "type": "on_step", "next": "say" }}
        "say": {{ "type": "log", "value": {{ "from": "now" }} }}
        "now": {{ "type": "{ty}"{ports} }}"#
    );
    Example::graph(&nodes, prints).played(script)
}

pub fn gate() -> Port {
    Port::parameter("context", NameOf::Context, "It fires only while this input context is on.")
        .optional()
}

pub fn nodes() -> Vec<Node> {
    let context = || Port::parameter("context", NameOf::Context, "One of `contexts` in game.json.");
    let key = [
        Port::parameter(
            "key",
            NameOf::Key,
            "The key: `A`, `1`, `Space`, `Enter`, `Escape`, `Left`, … The window keeps `F5` for restarting.",
        ),
        Port::choice(
            "when",
            &["pressed", "released", "repeated"],
            "What the key does. It is `repeated` again and again once it has been held a while.",
        ),
        Port::parameter(
            "delay",
            Type::Number,
            "For `repeated`: the seconds from the press until it first fires.",
        )
        .or(0.5),
        Port::parameter(
            "interval",
            Type::Number,
            "For `repeated`: the seconds from then on between firings.",
        )
        .or(0.03),
        gate(),
    ];
    let any_key = [Port::choice("when", &["pressed", "released"], "What the key does."), gate()];
    let pointer = [
        Port::choice(
            "when",
            &PointerEvent::NAMES,
            "What the pointer did. A click is a press and a release on the same object.",
        ),
        Port::choice(
            "on",
            &["self", "anywhere"],
            "`self` makes the object one that the pointer can be on: the topmost visible such object is.",
        ),
        Port::choice("button", &Button::NAMES, "Which button. A touch is the left one."),
        gate(),
    ];
    vec![
        Node::trigger("on_key", "Fires when a key is pressed, released or held.", key, key_signal)
        .example(Example::graph(r#""jump": { "type": "on_key", "key": "Space", "next": "say" }
                   "say": { "type": "log", "value": "Jump" }"#, "Jump").played(r#"{ "key": "Space" }"#)),
        Node::trigger("on_any_key", "Fires when any key is pressed or released, just before that key's `on_key`.", any_key, |given| Signal::AnyKey { is_pressed: given.index("when") == 0 })
            .output("key", Type::Text, "The key's name.")
            .example(Example::graph(r#""any": { "type": "on_any_key", "next": "say" }
                   "say": { "type": "log", "value": { "from": "any.key" } }"#, "Q").played(r#"{ "key": "Q" }"#)),
        Node::data("key_held", "Whether a key is down.", Type::Boolean, Native(key_held))
            .input(Port::data("key", NameOf::Key, "The key: `A`, `1`, `Space`, `Enter`, `Shift`, `Left`, …"))
            .example(watching("key_held", r#", "key": "Space""#, r#"{ "key": "Space" }"#, "true\nfalse")),
        Node::data("arrow_keys", "The direction that the held arrow keys point in. Opposite keys cancel.", Type::Vector, Native(arrow_keys))
            .example(watching("arrow_keys", "", r#"{ "key_down": "Right" }, { "key": "Up" }"#, "vec(1, -1)\nvec(1, 0)")),
        Node::trigger("on_text", "Fires when text is typed.", [gate()], |_| Signal::Text).output(
            "text",
            Type::Text,
            "What was typed.",
        )
        .example(Example::graph(r#""typed": { "type": "on_text", "next": "say" }
                   "say": { "type": "log", "value": { "from": "typed.text" } }"#, "hi").played(r#"{ "type": "hi" }, { "steps": 1 }"#)),
        Node::trigger(
            "on_pointer",
            "Fires when the mouse or a finger does something.",
            pointer,
            |given| {
                Signal::pointer(
                    PointerEvent::ALL[given.index("when")],
                    Button::ALL[given.index("button")],
                )
            },
        )
        .output("position", Type::Vector, "Where the pointer is, in game pixels.")
        .output("object", Type::Object, "What it is on, or has just left.")
        .example(Example::graph(r#""tap": { "type": "on_pointer", "when": "clicked", "next": "say" }
                   "say": { "type": "log", "value": { "expr": "text(tap.object, ' at ', tap.position)" } }"#, "Hero at vec(110, 90)").played(r#"{ "click": [110, 90] }, { "click": [500, 500] }"#)),
        Node::data("pointer_position", "Where the pointer is, in game pixels; `[-1, -1]` until it has come into the game.", Type::Vector, Native(|call| Ok(Value::Vector(call.world.pointer.position.unwrap_or([-1.0; 2])))))
            .example(watching("pointer_position", "", r#"{ "pointer_move": [40, 60] }, { "steps": 1 }"#, "vec(40, 60)")),
        Node::data("pointer_held", "Whether a button of the pointer is down.", Type::Boolean, Native(|call| Ok((call.world.capture.claims.is_empty() && call.world.pointer.pressed_on[call.number(0) as usize].is_some()).into())))
            .input(Port::choice("button", &Button::NAMES, "Which button. A touch is the left one."))
            .example(watching("pointer_held", "", r#"{ "click": [40, 60] }"#, "true\nfalse")),
        Node::trigger("on_pointer_cancel",
            "Fires when a press is cut off and will have no release.",
            [],
            |_| Signal::PointerCancel,
        )
        .example(Example::graph(r#""cut": { "type": "on_pointer_cancel", "next": "say" }
                   "say": { "type": "log", "value": "Put it back" }"#, "Put it back").played(r#"{ "pointer_down": "Hero" }, { "pointer_cancel": true }, { "steps": 1 }"#)),
        Node::trigger(
            "on_focus_lost",
            "Fires when the window loses focus, after the held keys are released.",
            [],
            |_| Signal::FocusLost,
        )
        .example(Example::graph(r#""away": { "type": "on_focus_lost", "next": "say" }
                   "say": { "type": "log", "value": "Paused" }"#, "Paused").played(r#"{ "focus": false }, { "steps": 1 }"#)),
        Node::action("capture_input", "Gives one object all keys, text and pointer input, until it is destroyed or gives them back.", Native(capture_input))
            .input(Port::data("active", Type::Boolean, "Whether it takes them, or gives them back.").or(true))
            .input(Port::target("The object."))
            .example(Example::flow(r#""make": { "type": "create_object", "object": "Coin", "next": "take" }
                "take": { "type": "capture_input", "target": { "from": "make" }, "next": "say" }
                "say": { "type": "log", "value": "Muted" }
                "jump": { "type": "on_key", "key": "Space", "next": "never" }
                "never": { "type": "log", "value": "Jump" }"#, "Muted").played(r#"{ "key": "Space" }"#)),
        Node::action("set_context",
            "Turns an input context on or off, from the next input on.",
            Native(set_context),
        )
        .input(context())
        .input(Port::data("active", Type::Boolean, "Whether it is on.").or(true))
        .example(Example::graph(r#""close": { "type": "on_key", "key": "Escape", "context": "Menu", "next": "leave" }
                   "leave": { "type": "set_context", "context": "Menu", "active": false, "next": "say" }
                   "say": { "type": "log", "value": "Closed" }"#, "Closed").declaring(CONTEXTS).played(r#"{ "key": "Escape" }, { "key": "Escape" }"#)),
        Node::data(
            "context_active",
            "Whether an input context is on.",
            Type::Boolean,
            Native(|call| Ok((call.world.contexts & context_bit(call) != 0).into())),
        )
        .input(context())
        .example(Example::expression("context_active('Menu')", "true").declaring(CONTEXTS)),
    ]
}

fn key_signal(given: &Parameters) -> Signal {
    let key = Key::numbered(given.index("key"));
    match given.index("when") {
        2 => Signal::KeyRepeat(key),
        when => Signal::Key { key, is_pressed: when == 0 },
    }
}

pub fn key_named(name: &str) -> Outcome<Key> {
    Key::named(name).ok_or_else(|| no_such("key", name, Key::NAMES.iter().copied()))
}

fn key_held(call: &mut Call) -> Outcome<Value> {
    let key = match &call.inputs[0] {
        Value::Text(name) => key_named(name)?,
        known => Key::numbered(known.to_scalar() as usize),
    };
    Ok(call.world.is_key_held(key).into())
}

fn arrow_keys(call: &mut Call) -> Outcome<Value> {
    let held = |key: Key| f64::from(u8::from(call.world.is_key_held(key)));
    let [left, right, up, down] = Key::ARROWS.map(held);
    Ok(Value::Vector([right - left, down - up]))
}

fn capture_input(call: &mut Call) -> Outcome<Value> {
    let (target, is_active, world) = (call.living(1), call.boolean(0), &mut *call.world);
    world.budget.spend(world.capture.claims.len() as u64 / 4)?;
    world.capture.claims.retain(|&claimant| Some(claimant) != target);
    world.capture.claims.extend(target.filter(|_| is_active));
    Ok(Value::None)
}

fn context_bit(call: &Call) -> u64 {
    1 << call.number(0) as u32
}

fn set_context(call: &mut Call) -> Outcome<Value> {
    let (bit, is_on) = (context_bit(call), call.boolean(1));
    call.world.contexts =
        if is_on { call.world.contexts | bit } else { call.world.contexts & !bit };
    Ok(Value::None)
}
