//! Taking texts apart and changing them. Indexes and lengths count characters, not bytes.

use super::lists::part;
use crate::base::arithmetic::whole_index;
use crate::base::words::{count, number, quoted};
use crate::base::{Outcome, Text, Type, Value, fail};
use crate::lang::registry::{Argument, ListOf, Name, nodes, port_types};
use crate::world::World;

/// A text that is gone through a character at a time, which counts more work than copying it.
struct Scanned;

port_types! { Scanned: Type::Text; }

impl<'a> Argument<'a> for Scanned {
    type Read = &'a Text;

    #[inline]
    fn read(value: &'a mut Value, world: &mut World) -> Outcome<&'a Text> {
        world.budget.spend(value.weight() / 8)?;
        world.budget.go_through(value.weight())?;
        Name::read(value, world)
    }
}

nodes! {
    /// How many characters a text has.
    data text_length(
        /// The text to count.
        text: Scanned,
    ) -> f64 { text.chars().count() as f64 }
    .numeric()
    example Example::expression("text_length('café')", "4");

    /// One character of a text.
    data character(
        world,
        /// The text to read.
        text: Scanned,
        /// The character's position, from 0.
        index: f64,
    ) -> Text {
        let Some(character) = whole_index(index).and_then(|position| text.chars().nth(position)) else {
            let length = count(text.chars().count(), "character");
            return fail!("there is no character {} in a text of {length}", number(index));
        };
        world.new_text(character.encode_utf8(&mut [0; 4]))?
    }
    example Example::expression("character('café', 3)", "é");

    /// A part of a text.
    data text_slice(
        world,
        /// The text to take a part of.
        text: Scanned,
        /// The index that the part starts at. A negative index counts from the end.
        start: f64,
        /// The index that it stops before, counted in the same way. If left out, it goes to the end.
        end: Option<f64>,
    ) -> Text {
        let part = part(start, end, text.chars().count());
        world.new_text(&String::from_iter(text.chars().skip(part.start).take(part.len())))?
    }
    example Example::expression("text_slice('wireplay', 4)", "play");

    /// The index at which a part first occurs in a text, or -1.
    data text_find(
        /// The text to search.
        text: Scanned,
        /// The text to look for.
        part: Scanned,
    ) -> f64 { text.find(&**part).map_or(-1.0, |byte| text[..byte].chars().count() as f64) }
    .numeric()
    example Example::expression("text_find('café noir', 'noir')", "5");

    /// Whether a part occurs anywhere in a text.
    data text_contains(
        /// The text to search.
        text: Scanned,
        /// The text to look for.
        part: Scanned,
    ) -> bool { text.contains(&**part) }
    example Example::expression("text_contains('wireplay', 'rep')", "true");

    /// Whether a text starts with a part.
    data starts_with(
        /// The text to test.
        text: &str,
        /// The text to look for at its start.
        part: &str,
    ) -> bool { text.starts_with(part) }
    example Example::expression("starts_with('wireplay', 'wire')", "true");

    /// Whether a text ends with a part.
    data ends_with(
        /// The text to test.
        text: &str,
        /// The text to look for at its end.
        part: &str,
    ) -> bool { text.ends_with(part) }
    example Example::expression("ends_with('wireplay', 'wire')", "false");

    /// The pieces of a text that lie between its separators.
    data split(
        world,
        /// The text to split.
        text: Scanned,
        /// What lies between the pieces. If it is empty, each character is a piece.
        separator: Scanned,
    ) -> ListOf<Text> {
        match separator.as_bytes() {
            &[byte] => new_texts(world, text.split(|character| character == char::from(byte)))?,
            [] => new_texts(world, text.split("").filter(|piece| !piece.is_empty()))?,
            _ => new_texts(world, text.split(&**separator))?,
        }
    }
    example Example::expression("split('1.5.', '.')", "[1, 5, ]");

    /// A text with every occurrence of a part replaced.
    data replace(
        world,
        /// The text to search.
        text: Scanned,
        /// The text to replace. If it is empty, nothing is replaced.
        part: Scanned,
        /// The text that goes in its place.
        with: &str,
    ) -> Text {
        if part.is_empty() {
            return Ok(Value::Text(text.clone()));
        }
        let times = text.matches(&**part).count();
        world.budget.spend(times as u64)?;
        world.budget.allow_text((text.len() - times * part.len()).saturating_add(times.saturating_mul(with.len())))?;
        world.new_text(&text.replace(&**part, with))?
    }
    example Example::expression("replace('a-b-c', '-', '+')", "a+b+c");

    /// A text in capital letters.
    data uppercase(
        world,
        /// The text to convert.
        text: Scanned,
    ) -> Text { world.new_text(&text.to_uppercase())? }
    example Example::expression("uppercase('café')", "CAFÉ");

    /// A text in small letters.
    data lowercase(
        world,
        /// The text to convert.
        text: Scanned,
    ) -> Text { world.new_text(&text.to_lowercase())? }
    example Example::expression("lowercase('CAFÉ')", "café");

    /// A text without the white space at its ends.
    data trim(
        world,
        /// The text to trim.
        text: Scanned,
    ) -> Text { world.new_text(text.trim())? }
    example Example::expression("trim('  hi ')", "hi");

    /// The number that a text spells, such as `12`, `-0.5` or `1e3`. White space at its ends is ignored.
    data to_number(
        /// The text to read.
        text: Scanned,
        /// The result if the text is not a number. If left out, such a text is a run error.
        otherwise: Option<f64>,
    ) -> f64 {
        let spelled = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let Some(number) = spelled.or(otherwise) else { return fail!("{} is not a number", quoted(text)) };
        number
    }
    .numeric()
    example Example::expression("to_number('12 apples', -1)", "-1");

    /// A number as text, rounded to so many decimals.
    data fixed(
        world,
        /// The number to write.
        value: f64,
        /// How many digits follow the point, from 0 to 100.
        decimals: f64,
    ) -> Text {
        let Some(digits) = whole_index(decimals).filter(|&digits| digits <= 100) else {
            return fail!("decimals are a whole number from 0 to 100, and not {}", number(decimals));
        };
        world.budget.spend(8)?;
        let mut buffer = ryu_js::Buffer::new();
        let written = buffer.format_to_fixed(value, digits as u8);
        let is_zero = written.bytes().all(|byte| b"-0.".contains(&byte));
        world.new_text(if is_zero { written.trim_start_matches('-') } else { written })?
    }
    example Example::expression("fixed(3.14159, 2)", "3.14");
}

/// New texts for a list, within the game's limits.
pub fn new_texts<'a>(
    world: &mut World,
    pieces: impl Iterator<Item = &'a str>,
) -> Outcome<Vec<Text>> {
    let mut texts = Vec::new();
    for piece in pieces {
        world.budget.allow_items(texts.len() + 1)?;
        world.budget.spend(2)?;
        texts.push(world.new_text(piece)?);
    }
    Ok(texts)
}
