//! Values that a game keeps from one play to the next.

use crate::base::{Outcome, Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Node, Port, Signal};

pub fn nodes() -> Vec<Node> {
    let name = || Port::data("name", Type::Text, "The save's name, of up to 40 bytes.");
    vec![
        Node::action(
            "save_value",
            "Keeps a value in the player's data folder, in place of any of that name.",
            Native(save),
        )
        .effect()
        .input(name())
        .input(Port::data(
            "value",
            Type::Any,
            "What to keep: anything but an object, a sprite or a tilemap.",
        ))
        .example(Example::flow(
            r#""keep": { "type": "save_value", "name": "best", "value": 120, "next": "say" }
                "say": { "type": "log", "value": { "expr": "saved_value('best')" } }"#,
            "120",
        )),
        Node::data(
            "saved_value",
            "The value that was last saved under a name, in this play or an earlier one.",
            Type::Any,
            Native(saved),
        )
        .input(name())
        .input(Port::data("otherwise", Type::Any, "What it gives if there is none.").or(0.0))
        .gives("saved_value('best', 100)", "100"),
        Node::data(
            "has_saved_value",
            "Whether a value has been saved under a name.",
            Type::Boolean,
            Native(has_saved),
        )
        .input(name())
        .gives("has_saved_value('best')", "false"),
        Node::trigger(
            "on_save_changed",
            "Fires when the game takes up a newer save from another window or tab. \
             `saved_value` and saved variables already have the new value.",
            [],
            |_| Signal::SaveChanged,
        )
        .output("name", Type::Text, "The name of the save that has changed.")
        .example(
            Example::graph(
                r#""changed": { "type": "on_save_changed", "next": "say" }
                   "say": { "type": "log", "value": { "expr": "saved_value(changed.name)" } }"#,
                "30",
            )
            .played(r#"{ "save_changed": { "best": 30 } }, { "steps": 1 }"#),
        ),
        Node::trigger(
            "on_save_failed",
            "Fires in a later step if a saved value or picture could not be written, \
             as when the disk or the browser's storage is full.",
            [],
            |_| Signal::SaveFailed,
        )
        .output("name", Type::Text, "The name of the save, or of the picture.")
        .example(
            Example::graph(
                r#""failed": { "type": "on_save_failed", "next": "say" }
                   "say": { "type": "log", "value": { "expr": "text(failed.name, ' is not saved')" } }"#,
                "best is not saved",
            )
            .played(r#"{ "save_failed": "best" }, { "steps": 1 }"#),
        ),
    ]
}

fn save(call: &mut Call) -> Outcome<Value> {
    let (name, value) = (call.text(0)?, call.take(1));
    call.world.save(name, value)?;
    Ok(Value::None)
}

fn saved(call: &mut Call) -> Outcome<Value> {
    let name = call.text(0)?;
    Ok(call.world.saves.values.get(&name).unwrap_or(&call.inputs[1]).clone())
}

fn has_saved(call: &mut Call) -> Outcome<Value> {
    let name = call.text(0)?;
    Ok(call.world.saves.values.contains_key(&name).into())
}
