//! Making and printing text.

use super::examples::SCORE;
use std::borrow::Cow;

use crate::base::arithmetic::whole_index;
use crate::base::{Budget, Outcome, Text, Type, Value};
use crate::lang::frame::{Input, Reader};
use crate::lang::registry::{Any, Argument, OwnedItems, nodes, port_types};
use crate::world::{Printer, World};

/// All the inputs that are left, written one after another.
struct Written;

port_types! { Written: Type::Any; }

impl<'a> Argument<'a> for Written {
    type Read = Text;

    fn read(reader: Reader<'a>, input: &'a Input, budget: &mut Budget) -> Outcome<Text> {
        Self::take(reader, &mut std::slice::from_ref(input), budget)
    }

    #[inline(always)]
    fn take(reader: Reader<'a>, inputs: &mut &'a [Input], budget: &mut Budget) -> Outcome<Text> {
        if let [input] = *inputs
            && let Value::Text(text @ Text::Short(_)) = reader.boxed(&input.source)
        {
            return budget
                .spend(1)
                .and_then(|()| budget.allow_text(text.len()))
                .map(|()| text.clone());
        }
        let values = std::mem::take(inputs).iter().map(|input| reader.input(input));
        joined(values, "", reader.variables.printer(), budget)
    }
}

nodes! {
    /// Prints a value as one line of standard output.
    /// It costs by the length of the line.
    action log(
        world,
        /// The value to print, of any type.
        value: Any,
    ) {
        let printer = Printer { catalog: &world.catalog, objects: &world.objects };
        let line = written([Cow::Owned(value)], "", printer, &mut world.budget, World::LONGEST_LINE)?;
        // Lines are held until the step ends, so their work also bounds their memory.
        world.budget.spend(16 + line.len() as u64)?;
        world.log(&line);
    }
    .effect()
    title "Log {value}"
    aliases "print, print string, debug log, debug, console, output, echo"
    example Example::flow(r#""title": { "type": "log", "value": "The score is", "next": "say" }"#, "The score is\n3")
        .logging("$score").declaring(SCORE);

    /// Any number of values, written one after another. It costs by the length of the result, or by that of what is
    /// added in `$s = text($s, …)`.
    data text(
        /// A value to write, of any type.
        values: Written,
    ) -> Text { values }
    .any_number_of(Type::Any, 0)
    .or_in_place(behaviour!(@update [room] [text: Text, more: Written] {
        room.budget.allow_text(text.len() + more.len())?;
        room.allow((text.len() + more.len()) as u64, 0)?;
        room.budget.allocate(text.shared_bytes())?;
        text.push_str(&more)
    }))
    aliases "string, to string, format, format text, str, concatenate, append string"
    example Example::expression("text('Score: ', $score)", "Score: 3").declaring(SCORE);

    /// The items of a list, written with a separator between them. It costs by the length of the result.
    data join(
        world,
        /// The list whose items are written.
        list: OwnedItems,
        /// The text that goes between two items.
        separator: Text = "",
    ) -> Text {
        let printer = Printer { catalog: &world.catalog, objects: &world.objects };
        joined(list.iter(), &separator, printer, &mut world.budget)?
    }
    aliases "join strings, implode"
    example Example::expression("join([1, 2, 3], ' + ')", "1 + 2 + 3");
}

#[inline]
fn joined<'a>(
    values: impl Iterator<Item = Cow<'a, Value>>,
    separator: &str,
    printer: Printer,
    budget: &mut Budget,
) -> Outcome<Text> {
    let text = written(values, separator, printer, budget, budget.limits.text as usize)?;
    budget.allow_text(text.len())?;
    budget.allocate(text.len() as u64).map(|()| text)
}

/// Writes values one after another, stopping soon after `most` bytes.
#[inline]
fn written<'a>(
    values: impl IntoIterator<Item = Cow<'a, Value>>,
    separator: &str,
    printer: Printer,
    budget: &mut Budget,
    most: usize,
) -> Outcome<Text> {
    let mut text = Text::default();
    for (position, value) in values.into_iter().enumerate() {
        if text.len() > most {
            break;
        }
        // Working out the digits of a number takes far longer than copying them.
        budget.spend(if let Value::Text(_) = *value { 1 } else { 3 + value.weight() / 8 })?;
        if position > 0 && !separator.is_empty() {
            text.push_str(separator);
        }
        match *value {
            Value::Text(ref part @ Text::Short(_)) if text.is_empty() => text = part.clone(),
            Value::Text(ref part) => text.push_str(part),
            Value::Number(number) if let Some(whole) = whole_index(number) => {
                text.push_str(itoa::Buffer::new().format(whole as u32))
            }
            _ => {
                let mut part = String::new();
                printer.print(&value, &mut part, most - text.len().min(most));
                text.push_str(&part);
            }
        }
    }
    Ok(text)
}
