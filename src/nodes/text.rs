//! Making and printing text.

use super::declarations::SCORE;
use crate::base::{Outcome, Type, Value};
use crate::registry::Behaviour::Native;
use crate::registry::{Call, Example, Node, Port};
use crate::world::World;

pub fn nodes() -> Vec<Node> {
    vec![
        Node::action("log", "Prints a value as one line of standard output.", Native(log))
            .effect()
            .input(Port::data("value", Type::Any, "What to print."))
            .example(
                Example::flow(
                    r#""say": { "type": "log", "value": "The score is", "next": "show" }
                   "show": { "type": "log", "value": { "expr": "$score" } }"#,
                    "The score is\n3",
                )
                .declaring(SCORE),
            ),
        Node::data(
            "text",
            "Any number of values, written one after another.",
            Type::Text,
            Native(join),
        )
        .any_number_of(Type::Any, 0, "A value.")
        .example(Example::expression("text('Score: ', $score)", "Score: 3").declaring(SCORE)),
    ]
}

/// Writes the inputs one after another, stopping soon after `most` bytes.
fn written(call: &mut Call, most: u64) -> Outcome<String> {
    let mut text = String::new();
    for value in &*call.inputs {
        if text.len() as u64 > most {
            break;
        }
        // Working out the digits of a number takes far longer than copying them.
        call.world.budget.spend(match value {
            Value::Text(_) => 1,
            _ => 3 + value.weight() / 8,
        })?;
        call.world.print(value, &mut text, most as usize);
    }
    Ok(text)
}

fn log(call: &mut Call) -> Outcome<Value> {
    let line = written(call, World::LONGEST_LINE as u64)?;
    // Lines are held until the step ends, so their work also bounds their memory.
    call.world.budget.spend(16 + line.len() as u64)?;
    call.world.log(&line);
    Ok(Value::None)
}

fn join(call: &mut Call) -> Outcome<Value> {
    let text = written(call, call.world.budget.limits.text)?;
    call.world.budget.allow_text(text.len())?;
    call.world.budget.allocate(text.len() as u64)?;
    Ok(Value::text(&text))
}
