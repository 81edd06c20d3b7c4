//! Keys, the pointer, focus and input contexts.

use crate::base::{Key, Outcome, Type, Value};
use crate::format::Button;
use crate::registry::Behaviour::Native;
use crate::registry::{Call, NameOf, Node, Parameters, PointerEvent, Port, Signal};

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
            "The key: `A`, `1`, `Space`, `Enter`, `Escape`, `Left`, …",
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
        Node::trigger("on_key", "Fires when a key is pressed or released.", key, key_signal),
        Node::trigger("on_text", "Fires when text is typed.", [gate()], |_| Signal::Text).output(
            "text",
            Type::Text,
            "What was typed.",
        ),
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
        .output("object", Type::Object, "What it is on, or has just left."),
        Node::trigger(
            "on_pointer_cancel",
            "Fires when a press is cut off and will have no release.",
            [],
            |_| Signal::PointerCancel,
        ),
        Node::trigger(
            "on_focus_lost",
            "Fires when the window loses focus, after the held keys are released.",
            [],
            |_| Signal::FocusLost,
        ),
        Node::action(
            "set_context",
            "Turns an input context on or off, from the next input on.",
            Native(set_context),
        )
        .input(context())
        .input(Port::data("active", Type::Boolean, "Whether it is on.").or(true)),
        Node::data(
            "context_active",
            "Whether an input context is on.",
            Type::Boolean,
            Native(|call| Ok((call.world.contexts & context_bit(call) != 0).into())),
        )
        .input(context()),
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
