//! Making and printing text.

use super::examples::SCORE;
use crate::base::{Outcome, Text, Type, Value};
use crate::lang::registry::{Any, Items, Rest, nodes};
use crate::world::World;

nodes! {
    /// Prints a value as one line of standard output.
    action log(
        world,
        /// The value to print, of any type.
        value: Any,
    ) {
        let line = written(&[value], "", world, World::LONGEST_LINE as u64)?;
        // Lines are held until the step ends, so their work also bounds their memory.
        world.budget.spend(16 + line.len() as u64)?;
        world.log(&line);
    }
    .effect()
    example Example::flow(r#""title": { "type": "log", "value": "The score is", "next": "say" }"#, "The score is\n3")
        .logging("$score").declaring(SCORE);

    /// Any number of values, written one after another.
    data text(
        world,
        /// A value to write, of any type.
        values: Rest,
    ) -> Text { joined(values, "", world)? }
    .any_number_of(Type::Any, 0)
    example Example::expression("text('Score: ', $score)", "Score: 3").declaring(SCORE);

    /// The items of a list, written with a separator between them.
    data join(
        world,
        /// The list whose items are written.
        list: Items,
        /// The text that goes between two items.
        separator: &str = "",
    ) -> Text { joined(list, separator, world)? }
    example Example::expression("join([1, 2, 3], ' + ')", "1 + 2 + 3");
}

fn joined(values: &[Value], separator: &str, world: &mut World) -> Outcome<Text> {
    let text = written(values, separator, world, world.budget.limits.text)?;
    world.new_text(&text)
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
        world.printer().print(value, &mut text, most as usize);
    }
    Ok(text)
}
