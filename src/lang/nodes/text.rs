//! Making and printing text.

use super::declarations::SCORE;
use crate::base::{Outcome, Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Node, Port, PortType};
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
            Native(text),
        )
        .any_number_of(Type::Any, 0, "A value.")
        .example(Example::expression("text('Score: ', $score)", "Score: 3").declaring(SCORE)),
        Node::data(
            "join",
            "The items of a list, written with a separator between them.",
            Type::Text,
            Native(join),
        )
        .input(Port::data("list", PortType::Items, "The list."))
        .input(
            Port::data("separator", Type::Text, "What goes between two items.").or(Value::text("")),
        )
        .gives("join([1, 2, 3], ' + ')", "1 + 2 + 3"),
    ]
}

/// Writes values one after another, stopping soon after `most` bytes.
fn written(values: &[Value], separator: &str, world: &mut World, most: u64) -> Outcome<String> {
    let mut text = String::with_capacity(64);
    for (position, value) in values.iter().enumerate() {
        if text.len() as u64 > most {
            break;
        }
        // Working out the digits of a number takes far longer than copying them.
        world.budget.spend(match value {
            Value::Text(_) => 1,
            _ => 3 + value.weight() / 8,
        })?;
        if position > 0 && !separator.is_empty() {
            text += separator;
        }
        world.print(value, &mut text, most as usize);
    }
    Ok(text)
}

fn log(call: &mut Call) -> Outcome<Value> {
    let line = written(call.inputs, "", call.world, World::LONGEST_LINE as u64)?;
    // Lines are held until the step ends, so their work also bounds their memory.
    call.world.budget.spend(16 + line.len() as u64)?;
    call.world.log(&line);
    Ok(Value::None)
}

fn text(call: &mut Call) -> Outcome<Value> {
    let most = call.world.budget.limits.text;
    let text = written(call.inputs, "", call.world, most)?;
    call.new_text(&text)
}

fn join(call: &mut Call) -> Outcome<Value> {
    let (separator, most) = (call.text(1)?, call.world.budget.limits.text);
    let text = written(call.inputs[0].items(), &separator, call.world, most)?;
    call.new_text(&text)
}
