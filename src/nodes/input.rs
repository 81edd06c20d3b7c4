//! Keys, the pointer, focus and input contexts.

use super::declarations::CONTEXTS;
use crate::base::{Key, Outcome, Type, Value};
use crate::format::Button;
use crate::registry::Behaviour::Native;
use crate::registry::{Call, Example, NameOf, Node, Parameters, PointerEvent, Port, Signal};

pub fn nodes() -> Vec<Node> {
    let gate = || {
        Port::parameter("context", NameOf::Context, "It fires only while this input context is on.")
            .optional()
    };
    let context = || Port::parameter("context", NameOf::Context, "One of `contexts` in game.json.");
    let key = [
        Port::parameter(
            "key",
            NameOf::Key,
            "The key: `A`, `1`, `Space`, `Enter`, `Escape`, `Left`, … The window keeps `F5` for restarting.",
        ),
        Port::choice(
            "when",
            &["pressed", "released"],
            "Which change of the key fires it. A held key does not repeat.",
        ),
        gate(),
    ];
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
        Node::trigger("on_key", "Fires when a key is pressed or released.", key, key_signal)
        .example(Example::graph(r#""jump": { "type": "on_key", "key": "Space", "next": "say" }
                   "say": { "type": "log", "value": "Jump" }"#, "Jump").played(r#"{ "key": "Space" }"#)),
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
        Node::trigger(
            "on_pointer_cancel",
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
        Node::action(
            "set_context",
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
    match Key::named(&given.text("key")) {
        Some(key) => Signal::Key { key, is_pressed: given.index("when") == 0 },
        // The checker has reported the key, so this graph never runs.
        None => Signal::FocusLost,
    }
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
