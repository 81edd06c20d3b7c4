//! Taking texts apart and changing them. Indexes and lengths count characters, not bytes.

use super::lists::part;
use crate::base::arithmetic::whole_index;
use crate::base::words::{count, number, quoted};
use crate::base::{Budget, Outcome, Text, Type, fail};
use crate::lang::registry::{ListOf, nodes, port_types};

/// A text that is gone through a character at a time, which counts more work than copying it.
struct Scanned;

port_types! {
    Scanned: Type::Text,
        with &'a Text = |reader, it, budget| {
            let text = <&str as Argument>::read(reader, it, budget)?;
            budget.spend(text.len() as u64 / 8)?;
            budget.go_through(text.len() as u64).map(|()| text)?
        };
}

nodes! {
    /// How many characters a text has.
    data text_length(
        /// The text to count.
        text: &str,
    ) -> f64 { text.characters() as f64 }
    .numeric()
    aliases "string length, strlen, len"
    example Example::expression("text_length('café')", "4");

    /// One character of a text.
    data character(
        /// The text to read.
        text: &str,
        /// The character's position, from 0.
        index: f64,
    ) -> Text {
        let Some(character) = whole_index(index).and_then(|at| text.characters_from(at).chars().next()) else {
            let length = count(text.characters(), "character");
            return fail!("there is no character {} in a text of {length}", number(index));
        };
        character.into()
    }
    aliases "letter, char at"
    example Example::expression("character('café', 3)", "é");

    /// A part of a text. It costs by the length of the part.
    data text_slice(
        budget,
        /// The text to take a part of.
        text: &str,
        /// The index that the part starts at. A negative index counts from the end.
        start: f64,
        /// The index that it stops before, counted in the same way. If left out, it goes to the end.
        end: Option<f64>,
    ) -> Text { budget.new_text(text.slice(part(start, end, text.characters())))? }
    aliases "substring, substr"
    example Example::expression("text_slice('wireplay', 4)", "play");

    /// The index at which a part first occurs in a text, or -1.
    /// It costs by the length of the text.
    data text_find(
        /// The text to search.
        text: Scanned,
        /// The text to look for.
        part: Scanned,
    ) -> f64 { text.find(&**part).map_or(-1.0, |byte| text[..byte].chars().count() as f64) }
    .numeric()
    aliases "index of, find substring"
    example Example::expression("text_find('café noir', 'noir')", "5");

    /// Whether a part occurs anywhere in a text.
    /// It costs by the length of the text.
    data text_contains(
        /// The text to search.
        text: Scanned,
        /// The text to look for.
        part: Scanned,
    ) -> bool { text.contains(&**part) }
    aliases "string contains, includes"
    example Example::expression("text_contains('wireplay', 'rep')", "true");

    /// Whether a text starts with a part.
    /// It costs by the length of the part.
    data starts_with(
        budget,
        /// The text to test.
        text: &str,
        /// The text to look for at its start.
        part: &str,
    ) -> bool { budget.go_through(part.len() as u64).map(|()| text.starts_with(&**part))? }
    aliases "begins with, prefix"
    example Example::expression("starts_with('wireplay', 'wire')", "true");

    /// Whether a text ends with a part.
    /// It costs by the length of the part.
    data ends_with(
        budget,
        /// The text to test.
        text: &str,
        /// The text to look for at its end.
        part: &str,
    ) -> bool { budget.go_through(part.len() as u64).map(|()| text.ends_with(&**part))? }
    aliases "suffix"
    example Example::expression("ends_with('wireplay', 'wire')", "false");

    /// The pieces of a text that lie between its separators.
    /// It costs by the length of the text.
    data split(
        budget,
        /// The text to split.
        text: Scanned,
        /// What lies between the pieces. If it is empty, each character is a piece.
        separator: Scanned,
    ) -> ListOf<Text> {
        match separator.as_bytes() {
            &[byte] => new_texts(budget, text.split(|character| character == char::from(byte)))?,
            [] => new_texts(budget, text.split("").filter(|piece| !piece.is_empty()))?,
            _ => new_texts(budget, text.split(&**separator))?,
        }
    }
    aliases "parse into array, explode, tokenize"
    example Example::expression("split('1.5.', '.')", "[1, 5, ]");

    /// A text with every occurrence of a part replaced.
    /// It costs by the length of the text.
    data replace(
        budget,
        /// The text to search.
        text: Scanned,
        /// The text to replace. If it is empty, nothing is replaced.
        part: Scanned,
        /// The text that goes in its place.
        with: &str,
    ) -> Text {
        let times = if part.is_empty() { 0 } else { text.matches(&**part).count() };
        budget.spend(times as u64)?;
        budget.allow_text((text.len() - times * part.len()).saturating_add(times.saturating_mul(with.len())))?;
        if part.is_empty() { text.clone() } else { budget.new_text(&text.replace(&**part, with))? }
    }
    aliases "substitute"
    example Example::expression("replace('a-b-c', '-', '+')", "a+b+c");

    /// A text in capital letters.
    /// It costs by the length of the text.
    data uppercase(
        budget,
        /// The text to convert.
        text: Scanned,
    ) -> Text { budget.new_text(&text.to_uppercase())? }
    aliases "to upper, capitals"
    example Example::expression("uppercase('café')", "CAFÉ");

    /// A text in small letters.
    /// It costs by the length of the text.
    data lowercase(
        budget,
        /// The text to convert.
        text: Scanned,
    ) -> Text { budget.new_text(&text.to_lowercase())? }
    aliases "to lower"
    example Example::expression("lowercase('CAFÉ')", "café");

    /// A text without the white space at its ends.
    /// It costs by the length of the text.
    data trim(
        budget,
        /// The text to trim.
        text: Scanned,
    ) -> Text { budget.new_text(text.trim())? }
    aliases "strip, strip edges"
    example Example::expression("trim('  hi ')", "hi");

    /// The number that a text spells, such as `12`, `-0.5` or `1e3`. White space at its ends is ignored.
    /// It costs by the length of the text.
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
    aliases "parse, parse int, parse float, to int, to float, string to number"
    example Example::expression("to_number('12 apples', -1)", "-1");

    /// A number as text, rounded to so many decimals.
    data fixed(
        budget,
        /// The number to write.
        value: f64,
        /// How many digits follow the point, from 0 to 100.
        decimals: f64,
    ) -> Text {
        let Some(digits) = whole_index(decimals).filter(|&digits| digits <= 100) else {
            return fail!("decimals are a whole number from 0 to 100, and not {}", number(decimals));
        };
        budget.spend(8)?;
        let mut buffer = ryu_js::Buffer::new();
        let written = buffer.format_to_fixed(value, digits as u8);
        let is_zero = written.bytes().all(|byte| b"-0.".contains(&byte));
        budget.new_text(if is_zero { written.trim_start_matches('-') } else { written })?
    }
    aliases "decimal places, format number, to fixed"
    example Example::expression("fixed(3.14159, 2)", "3.14");
}

/// New texts for a list, within the game's limits.
pub fn new_texts<'a>(
    budget: &mut Budget,
    pieces: impl Iterator<Item = &'a str>,
) -> Outcome<Vec<Text>> {
    let mut texts = Vec::new();
    for piece in pieces {
        budget.allow_items(texts.len() + 1)?;
        budget.spend(2)?;
        texts.push(budget.new_text(piece)?);
    }
    Ok(texts)
}
