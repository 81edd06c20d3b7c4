//! Words a syntax error, naming its likely cause.

use super::MAX_WEIGHT;
use super::lexer::{Lexer, TokenKind, to_strict_json};
use crate::base::words::{grouped, quoted};
use crate::base::{Diagnostic, FileId, Span};

const CURLY_QUOTE: (&str, &str) =
    ("this is a curly quote", "JSON takes only the straight quote: `\"`");

/// What the parser has found wrong.
#[derive(Clone, Copy, PartialEq)]
pub enum Mistake {
    NoValue,
    NoKey,
    NoColon,
    NoComma { closing: u8 },
    KeyForValue,
    UnclosedText,
    InvalidEscape,
    InvalidWord,
    TrailingText,
}

/// The error for the first mistake in `text`, which the parser noticed at `offset`.
pub fn explain(mistake: Mistake, text: &str, offset: usize, file: FileId) -> Diagnostic {
    let text = &*to_strict_json(text);
    let offset = text.floor_char_boundary(offset);
    if let Some(conflict) = merge_conflict(text, file) {
        return conflict;
    }
    if let Some((_, word)) = Lexer::new(text, offset).next()
        && mistake == Mistake::InvalidWord
        && text[word.clone()].parse().is_ok_and(|number: f64| !number.is_finite())
    {
        let message = match &text[word.clone()] {
            name if name.ends_with(char::is_alphabetic) => format!("JSON has no {}", quoted(name)),
            _ => "this number is too large".into(),
        };
        let mut error = Diagnostic::error(Span::new(file, word), message);
        error.help("write a finite number, between -1e308 and 1e308");
        return error;
    }
    let (at, (message, help)) = locate(mistake, text, offset);
    let start = text.floor_char_boundary(at);
    let span = Span::new(file, start..text.ceil_char_boundary(start + 1));
    Diagnostic { help: Some(help.into()), ..Diagnostic::error(span, message) }
}

/// The error for passing [`MAX_WEIGHT`]. `subject` begins its sentence.
pub fn too_heavy(subject: &str, file: FileId) -> Diagnostic {
    let most = grouped(MAX_WEIGHT as u64);
    let message = format!("{subject} more than {most} keys, values and bytes of expressions");
    let mut error = Diagnostic::error(Span::new(file, 0..0), message);
    error.help("keep large data in a CSV file");
    error
}

/// Where the cause is, which may be long before `offset`, with a message and help.
fn locate(mistake: Mistake, text: &str, offset: usize) -> (usize, (&'static str, &'static str)) {
    if text.trim().is_empty() {
        let help = "it should hold one JSON object: `{ \"format\": 1, … }`";
        return (0, ("this file is empty", help));
    }
    if let Some(quote) = curly_closing_quote(text, offset) {
        return (quote, CURLY_QUOTE);
    }
    match suspect_bracket(text).map(|at| (at, text.as_bytes()[at])) {
        Some((bracket, b'{' | b'[')) if offset == text.len() => {
            let help = "going by the indentation, a closing `}` or `]` is missing after it";
            (bracket, ("this bracket is never closed", help))
        }
        Some((bracket, b'}' | b']')) if mistake == Mistake::TrailingText && bracket < offset => {
            let help = "going by the indentation, it is one too many; remove it";
            (bracket, ("this bracket closes too much", help))
        }
        _ if offset == text.len() => {
            let help = "a closing `}`, `]` or `\"` is missing";
            (text.trim_end().len() - 1, ("the file ends too soon", help))
        }
        // A line ending cannot be underlined, so this points at the character before it.
        _ if mistake == Mistake::UnclosedText => (offset - 1, describe(mistake, "")),
        _ => (offset, describe(mistake, &text[offset..])),
    }
}

/// By the indentation, an opening bracket that is never closed, or a closing one too many.
/// The parser notices either only at the end.
fn suspect_bracket(text: &str) -> Option<usize> {
    // Each open bracket, with the indentation of its line.
    let mut open: Vec<(usize, usize)> = Vec::new();
    // A bracket that has just closed one from an earlier line, and that line's indentation.
    let mut closed: Option<(usize, usize)> = None;
    let (mut line_start, mut indent) = (0, 0);
    for (kind, token) in Lexer::new(text, 0) {
        match kind {
            TokenKind::LineBreak if token.end < text.len() => {
                line_start = token.end;
                indent = text[token].bytes().rev().take_while(|&byte| byte != b'\n').count();
                if let Some((bracket, _)) = closed.take().filter(|(_, outer)| indent > *outer) {
                    return Some(bracket);
                }
                let level = indent + usize::from(text[line_start..].starts_with(['}', ']']));
                if let Some(&(at, _)) = open.last().filter(|(_, own)| *own > 0 && level <= *own) {
                    return Some(at);
                }
            }
            TokenKind::Open(_) => {
                open.push((token.start, indent));
                closed = None;
            }
            TokenKind::Close(_) => {
                let (opening, outer) = open.pop()?;
                closed = (opening < line_start).then_some((token.start, outer));
            }
            _ => {}
        }
    }
    None
}

/// A curly quote before `offset` on its line that stands where a text should have ended, which
/// made that text run on into the next.
fn curly_closing_quote(text: &str, offset: usize) -> Option<usize> {
    let before = &text[..text.ceil_char_boundary(offset + 1)].trim_end();
    let start = before.rfind('\n').map_or(0, |at| at + 1);
    let line = text[start..].lines().next()?;
    let is_unpaired = (line.matches('"').count() - line.matches("\\\"").count()) % 2 == 1;
    let ends_a_text = |(at, quote): &(usize, &str)| {
        let rest = line[at + quote.len()..].trim_start();
        rest.is_empty() || rest.starts_with([',', ':', '}', ']'])
    };
    let (at, _) =
        line.match_indices(['“', '”']).filter(|(at, _)| start + at < offset).rfind(ends_a_text)?;
    is_unpaired.then_some(start + at)
}

/// The first line that a merge has left as a marker.
pub fn merge_conflict(text: &str, file: FileId) -> Option<Diagnostic> {
    let start = ["<<<<<<<", ">>>>>>>"].into_iter().find_map(|marker| {
        let mut places = text.match_indices(marker).map(|(at, _)| at);
        places.find(|&at| at == 0 || text[..at].ends_with('\n'))
    })?;
    let span = Span::new(file, start..start + "<<<<<<<".len());
    let mut error = Diagnostic::error(span, "this file has an unresolved merge conflict");
    error.help(
        "keep one side of the conflict, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines",
    );
    Some(error)
}

/// A message and help for a mistake at the start of `rest`.
fn describe(mistake: Mistake, rest: &str) -> (&'static str, &'static str) {
    match (rest.chars().next().unwrap_or_default(), mistake) {
        (_, Mistake::InvalidEscape) => (
            "invalid escape",
            "write a backslash in text as `\\\\`; a `\\u` escape must give a whole character",
        ),
        ('“' | '”' | '„' | '‘' | '’' | '«' | '»', _) => CURLY_QUOTE,
        ('\'', _) => ("this is a single quote", "JSON puts text in double quotes: `\"`"),
        (space, _) if space.is_whitespace() && !space.is_ascii() => {
            ("this is a special space, such as a no-break space", "replace it with a plain space")
        }
        _ if rest.starts_with("/*") => ("this comment never ends", "end it with `*/`"),
        ('#', _) => {
            ("JSON has no `#` comments", "start a comment with `//`, and put a colour in quotes")
        }
        _ if rest.starts_with("=======") => (
            "this line is left from a merge conflict",
            "delete it, and one of the sides that it parts",
        ),
        ('`', _) => ("this is a Markdown fence or a backtick", "remove it, and put text in `\"`"),
        ('.' | '+' | '-' | '0'..='9', Mistake::InvalidWord) => {
            ("invalid number", "write numbers like `5`, `-0.5` or `1e6`")
        }
        (_, Mistake::UnclosedText) => (
            "this text has no closing quote on its line, or holds a control character",
            "end it with a straight `\"`; write a new line as `\\n` and a tab as `\\t`",
        ),
        (found, Mistake::NoComma { closing }) => (
            if closing == b'}' { "expected `,` or `}`" } else { "expected `,` or `]`" },
            match found {
                '}' | ']' => "this bracket does not match the one that is open",
                _ => "a comma is missing before this, or a quote inside text needs a backslash",
            },
        ),
        (_, Mistake::NoColon) => ("expected `:`", "a key is followed by a colon and its value"),
        (_, Mistake::KeyForValue) => {
            ("expected a value, found a key", "a value or a `{` is missing before this")
        }
        (_, Mistake::TrailingText) => {
            ("there is more after the file's last `}`", "look for one `}` too many, here or above")
        }
        (',', _) => {
            ("there is no value before this comma", "remove the comma, or put a value before it")
        }
        (_, Mistake::NoKey) => ("expected a key", "put the key in double quotes"),
        (_, Mistake::NoValue | Mistake::InvalidWord) => (
            "expected a value",
            "put text in double quotes; write `true`, `false` and `null` in lower case",
        ),
    }
}
