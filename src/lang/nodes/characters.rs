//! Taking texts apart and changing them. Indexes and lengths count characters, not bytes.

use super::lists::{bounds, part};
use crate::base::arithmetic::whole_index;
use crate::base::words::{count, number, quoted};
use crate::base::{List, Outcome, Text, Type, Value, fail};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{self, Call, Node, Port};

fn of_text(name: &'static str, help: &'static str, ty: Type, run: registry::Native) -> Node {
    Node::data(name, help, ty, Native(run)).input(words("text", "The text."))
}

fn words(name: &'static str, help: &'static str) -> Port {
    Port::data(name, Type::Text, help)
}

pub fn nodes() -> Vec<Node> {
    let wanted = || words("part", "What to look for.");
    let [start, end] = bounds();
    vec![
        of_text("text_length", "How many characters a text has.", Type::Number, |call| Ok((read(call, 0)?.chars().count() as f64).into())).numeric().gives("text_length('café')", "4"),
        of_text("character", "One character of a text.", Type::Text, character).input(Port::data("index", Type::Number, "Which, from 0.")).gives("character('café', 3)", "é"),
        of_text("text_slice", "A part of a text.", Type::Text, slice).input(start).input(end).gives("text_slice('wireplay', 4)", "play"),
        of_text("text_find", "The index at which a part first stands in a text, or -1.", Type::Number, find).numeric().input(wanted()).gives("text_find('café noir', 'noir')", "5"),
        of_text("text_contains", "Whether a part stands anywhere in a text.", Type::Boolean, |call| Ok(read(call, 0)?.contains(&*read(call, 1)?).into())).input(wanted()).gives("text_contains('wireplay', 'rep')", "true"),
        of_text("starts_with", "Whether a text starts with a part.", Type::Boolean, |call| Ok(call.text(0)?.starts_with(&*call.text(1)?).into())).input(wanted()).gives("starts_with('wireplay', 'wire')", "true"),
        of_text("ends_with", "Whether a text ends with a part.", Type::Boolean, |call| Ok(call.text(0)?.ends_with(&*call.text(1)?).into())).input(wanted()).gives("ends_with('wireplay', 'wire')", "false"),
        of_text("split", "The pieces of a text between its separators.", Type::Text.list(), split)
            .input(words("separator", "What lies between the pieces. If it is empty, each character is a piece."))
            .gives("split('1.5.', '.')", "[1, 5, ]"),
        of_text("replace", "A text with every such part replaced.", Type::Text, replace)
            .input(words("part", "What to replace. If it is empty, nothing is."))
            .input(words("with", "What goes in its place."))
            .gives("replace('a-b-c', '-', '+')", "a+b+c"),
        of_text("uppercase", "A text in capitals.", Type::Text, |call| changed(call, str::to_uppercase)).gives("uppercase('café')", "CAFÉ"),
        of_text("lowercase", "A text in small letters.", Type::Text, |call| changed(call, str::to_lowercase)).gives("lowercase('CAFÉ')", "café"),
        of_text("trim", "A text without the white space at its ends.", Type::Text, |call| changed(call, |text| text.trim().into())).gives("trim('  hi ')", "hi"),
        of_text("to_number", "The number that a text spells, such as `12`, `-0.5` or `1e3`. White space at its ends is passed over.", Type::Number, to_number)
            .numeric()
            .input(Port::data("otherwise", Type::Number, "What it gives if the text is no number. If left out, that is a run error.").optional())
            .gives("to_number('12 apples', -1)", "-1"),
        Node::data("fixed", "A number as text, rounded to so many decimals.", Type::Text, Native(fixed))
            .input(Port::data("value", Type::Number, "The number."))
            .input(Port::data("decimals", Type::Number, "From 0 to 100."))
            .gives("fixed(3.14159, 2)", "3.14"),
    ]
}

/// A text, with the work of going through it a character at a time counted.
fn read(call: &mut Call, input: usize) -> Outcome<Text> {
    let bytes = call.inputs[input].weight();
    call.world.budget.spend(bytes / 8)?;
    call.world.budget.go_through(bytes)?;
    // It is moved out, since counting one more holder of it takes longer than most of these nodes.
    Ok(if let Value::Text(text) = call.take(input) { text } else { Text::default() })
}

fn changed(call: &mut Call, change: fn(&str) -> String) -> Outcome<Value> {
    let text = read(call, 0)?;
    call.new_text(&change(&text))
}

fn character(call: &mut Call) -> Outcome<Value> {
    let (text, index) = (read(call, 0)?, call.number(1));
    match whole_index(index).and_then(|position| text.chars().nth(position)) {
        Some(character) => call.new_text(character.encode_utf8(&mut [0; 4])),
        None => fail!(
            "there is no character {} in a text of {}",
            number(index),
            count(text.chars().count(), "character")
        ),
    }
}

fn slice(call: &mut Call) -> Outcome<Value> {
    let text = read(call, 0)?;
    let part = part(call, text.chars().count());
    call.new_text(&text.chars().skip(part.start).take(part.len()).collect::<String>())
}

fn find(call: &mut Call) -> Outcome<Value> {
    let (text, wanted) = (read(call, 0)?, read(call, 1)?);
    Ok(text.find(&*wanted).map_or(-1.0, |byte| text[..byte].chars().count() as f64).into())
}

/// A list of new texts, within the game's limits.
pub fn new_texts<'a>(call: &mut Call, texts: impl Iterator<Item = &'a str>) -> Outcome<Value> {
    let mut items = Vec::new();
    for text in texts {
        call.world.budget.allow_items(items.len() + 1)?;
        call.world.budget.spend(2)?;
        items.push(call.new_text(text)?);
    }
    List::counted(items, &mut call.world.budget)
}

fn split(call: &mut Call) -> Outcome<Value> {
    let (text, separator) = (read(call, 0)?, read(call, 1)?);
    if let &[byte] = separator.as_bytes() {
        return new_texts(call, text.split(|character| character == char::from(byte)));
    }
    new_texts(
        call,
        text.split(&*separator).filter(|piece| !(piece.is_empty() && separator.is_empty())),
    )
}

fn replace(call: &mut Call) -> Outcome<Value> {
    let (text, old, new) = (read(call, 0)?, read(call, 1)?, call.text(2)?);
    if old.is_empty() {
        return Ok(Value::Text(text));
    }
    let times = text.matches(&*old).count();
    call.world.budget.spend(times as u64)?;
    call.world.budget.allow_text(
        (text.len() - times * old.len()).saturating_add(times.saturating_mul(new.len())),
    )?;
    call.new_text(&text.replace(&*old, &new))
}

fn to_number(call: &mut Call) -> Outcome<Value> {
    let text = read(call, 0)?;
    match (text.trim().parse().ok().filter(|number: &f64| number.is_finite()), call.take(1)) {
        (Some(number), _) => Ok(number.into()),
        (None, Value::None) => fail!("{} is not a number", quoted(&text)),
        (None, otherwise) => Ok(otherwise),
    }
}

fn fixed(call: &mut Call) -> Outcome<Value> {
    let Some(decimals) = whole_index(call.number(1)).filter(|&decimals| decimals <= 100) else {
        return fail!(
            "decimals are a whole number from 0 to 100, and not {}",
            number(call.number(1))
        );
    };
    call.world.budget.spend(8)?;
    let mut buffer = ryu_js::Buffer::new();
    let written = buffer.format_to_fixed(call.number(0), decimals as u8);
    let is_zero = written.bytes().all(|byte| b"-0.".contains(&byte));
    call.new_text(if is_zero { written.trim_start_matches('-') } else { written })
}
