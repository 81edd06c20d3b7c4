//! The least text to change so as to add an entry or take one out, commas and line endings included.

use std::ops::Range;

use crate::content::format::json::{Item, Lexer, TokenKind};

/// A range of the text, and what takes its place.
pub type Splice = (Range<usize>, String);

const BLANKS: [char; 2] = [' ', '\t'];

/// An entry to add, in both of the ways that it may be written.
pub struct NewEntry<'a> {
    pub inline: String,
    /// For a line of its own, given that line's indentation.
    pub on_its_line: &'a dyn Fn(&str) -> String,
}

/// What follows a value or an opening bracket, up to the next key, value or bracket.
pub struct Tail {
    comma: Option<usize>,
    /// Where the line ends, unless the comma or the next entry is still to come there.
    line_end: Option<usize>,
    /// The comments before the first line ending, each after a space.
    pub beside: String,
    /// Where the last of those ends.
    beside_end: usize,
}

pub fn tail(text: &str, start: usize) -> Tail {
    let mut tail = Tail { comma: None, line_end: None, beside: String::new(), beside_end: start };
    for (kind, token) in Lexer::new(text, start) {
        match kind {
            TokenKind::LineBreak => _ = tail.line_end.get_or_insert(token.start),
            TokenKind::Comma => tail.comma = Some(token.start),
            TokenKind::Comment if tail.line_end.is_none() => {
                tail.beside_end = token.end;
                tail.beside.extend([" ", &text[token]]);
            }
            TokenKind::Comment => {}
            _ => break,
        }
    }
    tail.line_end = tail.line_end.filter(|&end| tail.comma.is_none_or(|comma| comma < end));
    tail
}

pub fn starts_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(BLANKS);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

/// The indentation of the line that `at` is on.
pub fn indentation(text: &str, at: usize) -> &str {
    let line = &text[text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)..at];
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// How a file ends its lines, and by how much it indents.
pub struct Style {
    pub line_ending: &'static str,
    pub indent: String,
}

impl Style {
    pub fn of(text: &str, root: Item) -> Self {
        let is_crlf = text.find('\n').is_some_and(|end| text[..end].ends_with('\r'));
        let first = root.children().map(Item::start).find(|&at| starts_line(text, at));
        Self {
            line_ending: if is_crlf { "\r\n" } else { "\n" },
            indent: first.map_or("  ", |at| indentation(text, at)).into(),
        }
    }
}

pub fn insertion(
    text: &str,
    style: &Style,
    group: Item,
    index: usize,
    entry: &NewEntry,
) -> Vec<Splice> {
    let put = |at: usize, new: String| (at..at, new);
    let NewEntry { inline, on_its_line } = entry;
    let line = |indent: &str, comma: &str| {
        format!("{}{indent}{}{comma}", style.line_ending, on_its_line(indent))
    };

    if let Some(before) = index.checked_sub(1).and_then(|index| group.child(index)) {
        let Tail { comma, line_end, beside, beside_end } = tail(text, before.range().end);
        let has_line = starts_line(text, before.start()) || !beside.is_empty();
        let indent = indentation(text, before.start());
        return match (line_end.filter(|_| has_line), comma) {
            (Some(end), Some(_)) => vec![put(end, line(indent, ","))],
            (Some(end), None) => {
                vec![put(before.range().end, ",".into()), put(end, line(indent, ""))]
            }
            (None, Some(comma)) => vec![put(comma + 1, format!(" {inline},"))],
            (None, None) => vec![put(beside_end, format!(", {inline}"))],
        };
    }
    let (inside, close) = (group.range().start + 1, group.range().end - 1);
    let splice = match (group.child(0), tail(text, inside).line_end) {
        (Some(first), Some(end)) => put(end, line(indentation(text, first.start()), ",")),
        (Some(_), None) => put(after_blanks(text, inside), format!("{inline}, ")),
        (None, Some(end)) => {
            put(end, line(&[indentation(text, group.start()), &style.indent].concat(), ""))
        }
        (None, None) => put(close, format!("{inline} ")),
    };
    vec![splice]
}

/// An entry with a line to itself takes that line's comments with it. Those above it stay, as they
/// may be a heading for the entries after it.
pub fn removal(text: &str, group: Item, index: usize) -> Vec<Splice> {
    let Some(item) = group.child(index) else { return Vec::new() };
    let (start, end) = (item.start(), item.range().end);
    let Tail { comma, line_end, .. } = tail(text, end);
    let before = text[..start].trim_end_matches(BLANKS);
    let mut cuts = Vec::new();
    if let (None, Some(previous)) = (comma, index.checked_sub(1).and_then(|it| group.child(it))) {
        cuts.extend(tail(text, previous.range().end).comma.map(|at| at..at + 1));
    }
    match (line_end, comma) {
        (Some(line_end), _) if starts_line(text, start) => {
            let ending = if before.ends_with("\r\n") { 2 } else { 1 };
            cuts.push(before.len().saturating_sub(ending)..line_end);
        }
        (None, Some(comma)) if after_blanks(text, end) == comma => {
            cuts.push(start..after_blanks(text, comma + 1));
        }
        _ => {
            cuts.push(before.len()..end);
            cuts.extend(comma.map(|at| at..at + 1));
        }
    }
    cuts.into_iter().map(|cut| (cut, String::new())).collect()
}

/// Entries change places, and the commas stay. Where each ends a line, the comments there go with it.
pub fn rotation(text: &str, group: Item, from: usize, to: usize) -> Vec<Splice> {
    let items = || (from.min(to)..=from.max(to)).filter_map(|index| group.child(index));
    let comments = |item: Item| {
        let Tail { comma, line_end, .. } = tail(text, item.range().end);
        Some(comma.map_or(item.range().end, |comma| comma + 1)..line_end?)
    };
    let entries = Vec::from_iter(items().map(|item| item.start()..item.range().end));
    let comments: Vec<_> = items().map(comments).collect::<Option<_>>().unwrap_or_default();
    let shift = if from < to { 1 } else { from - to };
    let rotated = |places: Vec<Range<usize>>| {
        let texts = places.iter().cycle().skip(shift).map(|place| text[place.clone()].to_string());
        Vec::from_iter(places.iter().cloned().zip(texts))
    };
    let mut splices = [rotated(entries), rotated(comments)].concat();
    splices.sort_by_key(|(range, _)| range.start);
    splices
}

fn after_blanks(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(BLANKS).len()
}
