//! From the text that an editor saved to strict JSON, with the cause named when that fails.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::IgnoredAny;

use super::brackets::{Suspect, suspect};
use crate::base::words::quoted;
use crate::base::{Diagnostic, FileId, Span};

const CURLY_QUOTE: (&str, &str) =
    ("this is a curly quote", "JSON takes only the straight quote: `\"`");

/// Turns comments and trailing commas into spaces, which keeps every offset.
pub fn to_strict_json(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let mut blanks = Vec::new();
    // The last byte outside a comment that is not white space, and the one before it.
    let (mut last, mut before_last) = (0, 0);
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let end = match (byte, bytes.get(at + 1)) {
            (b' ' | b'\t' | b'\r' | b'\n', _) => {
                at += 1;
                continue;
            }
            (b'/', Some(b'/' | b'*')) if let Some(length) = comment_length(&text[at..]) => {
                blanks.push(at..at + length);
                at += length;
                continue;
            }
            (b'"', _) => string_end(bytes, at),
            (b'}' | b']', _) if bytes[last] == b',' && !b"{[,".contains(&bytes[before_last]) => {
                blanks.push(last..last + 1);
                at + 1
            }
            _ => at + 1,
        };
        (before_last, last, at) = (last, at, end);
    }
    if blanks.is_empty() {
        return text.into();
    }
    let mut strict = bytes.to_vec();
    for at in blanks.into_iter().flatten().filter(|&at| bytes[at] != b'\n') {
        strict[at] = b' ';
    }
    String::from_utf8_lossy(&strict).into_owned().into()
}

pub fn comment_length(rest: &str) -> Option<usize> {
    match rest.strip_prefix("/*") {
        Some(inside) => inside.find("*/").map(|end| end + 4),
        None => Some(rest.find(['\n', '\r']).unwrap_or(rest.len())),
    }
}

pub(super) fn string_end(bytes: &[u8], opening: usize) -> usize {
    let mut at = opening + 1;
    while let Some(&byte) = bytes.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == b'"' || byte == b'\n' {
            break;
        }
    }
    at
}

/// `text` as strict JSON, or its first syntax error.
pub fn checked_json(text: &str, file: FileId) -> Result<Cow<'_, str>, Box<Diagnostic>> {
    // Most files have no comment and no trailing comma, and then one pass is enough.
    if serde_json::from_str::<IgnoredAny>(text).is_ok() {
        return Ok(text.into());
    }
    let strict = to_strict_json(text);
    syntax_error(&strict, file).map_or(Ok(strict), |error| Err(error.into()))
}

/// The first place where `strict` is not JSON.
fn syntax_error(strict: &str, file: FileId) -> Option<Diagnostic> {
    let error = serde_json::from_str::<IgnoredAny>(strict).err()?;
    let at = |start: usize, message: &str, help: &str| {
        let start = strict.floor_char_boundary(start);
        let span = Span::new(file, start..strict.ceil_char_boundary(start + 1));
        Diagnostic { help: Some(help.into()), ..Diagnostic::error(span, message) }
    };
    if let Some(conflict) = merge_conflict(strict, file) {
        return Some(conflict);
    }
    if strict.trim().is_empty() {
        return Some(at(
            0,
            "this file is empty",
            "it should hold one JSON object: `{ \"format\": 1, … }`",
        ));
    }
    let line_start: usize = strict.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
    let offset = strict.floor_char_boundary((line_start + error.column()).saturating_sub(1));
    if let Some(quote) = curly_closing_quote(strict, offset) {
        return Some(at(quote, CURLY_QUOTE.0, CURLY_QUOTE.1));
    }
    let complaint = error.to_string();
    let complaint = complaint.split(" at line ").next().unwrap_or_default();
    match suspect(strict) {
        Some(Suspect::Unclosed(bracket)) if error.is_eof() => {
            let help = "going by the indentation, a closing `}` or `]` is missing after it";
            return Some(at(bracket, "this bracket is never closed", help));
        }
        Some(Suspect::Extra(bracket)) if complaint == "trailing characters" && bracket < offset => {
            let help = "going by the indentation, it is one too many; remove it";
            return Some(at(bracket, "this bracket closes too much", help));
        }
        _ => {}
    }
    if error.is_eof() {
        let end = strict.trim_end().len() - 1;
        return Some(at(end, "the file ends too soon", "a closing `}`, `]` or `\"` is missing"));
    }
    if let Some(word) = endless_number(strict, offset) {
        let message = format!("JSON has no {}", quoted(&strict[word.clone()]));
        let mut error = Diagnostic::error(Span::new(file, word), message);
        error.help("write a finite number, such as `0` or `1e308`");
        return Some(error);
    }
    let (message, help) = explain(complaint, &strict[offset..]);
    Some(at(offset, message, help))
}

/// The word at `offset`, if it is what other programs write for a number that is not finite.
fn endless_number(text: &str, offset: usize) -> Option<Range<usize>> {
    let is_in_word = |c: char| c.is_ascii_alphabetic() || c == '-' || c == '+';
    let start = text[..offset].trim_end_matches(is_in_word).len();
    let end = text.len() - text[offset..].trim_start_matches(is_in_word).len();
    let is_value = text[..start].trim_end().ends_with([':', ',', '[']);
    let is_number = text[start..end].parse::<f64>().is_ok();
    (is_value && is_number).then_some(start..end)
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

/// A message and help for one of `serde_json`'s complaints about the start of `rest`.
fn explain<'a>(complaint: &'a str, rest: &str) -> (&'a str, &'static str) {
    let line = rest.lines().next().unwrap_or_default();
    match rest.chars().next().unwrap_or_default() {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => CURLY_QUOTE,
        '\'' => ("this is a single quote", "JSON puts text in double quotes: `\"`"),
        space if space.is_whitespace() && !space.is_ascii() => {
            ("this is a special space, such as a no-break space", "replace it with a plain space")
        }
        '/' if line.starts_with("/*") => ("this comment never ends", "end it with `*/`"),
        '#' => {
            ("JSON has no `#` comments", "start a comment with `//`, and put a colour in quotes")
        }
        '}' | ']' if complaint.starts_with("expected `,`") => {
            (complaint, "this bracket does not match the one that is open")
        }
        '=' if line.starts_with("=======") => (
            "this line is left from a merge conflict",
            "delete it, and one of the sides that it parts",
        ),
        '`' => ("this is a Markdown fence or a backtick", "remove it, and put text in `\"`"),
        '.' | '+' if complaint == "expected value" => {
            ("invalid number", "write numbers like `5`, `-0.5` or `1e6`")
        }
        _ if complaint.starts_with("control character") => (
            "this text has no closing quote on its line, or holds a control character",
            "end it with a straight `\"`; write a new line as `\\n` and a tab as `\\t`",
        ),
        _ if complaint.starts_with("expected `,`") => {
            (complaint, "a comma is missing before this, or a quote inside text needs a backslash")
        }
        _ if complaint == "expected `:`" => {
            (complaint, "a key is followed by a colon and its value")
        }
        _ if complaint == "invalid escape" => (complaint, "write a backslash in text as `\\\\`"),
        _ if complaint == "invalid number" => {
            (complaint, "write numbers like `5`, `-0.5` or `1e6`")
        }
        _ if complaint == "trailing characters" => {
            ("there is more after the file's last `}`", "look for one `}` too many, here or above")
        }
        ',' => {
            ("there is no value before this comma", "remove the comma, or put a value before it")
        }
        _ if complaint == "key must be a string" => {
            ("expected a key", "put the key in double quotes")
        }
        _ => (
            "expected a value",
            "put text in double quotes; write `true`, `false` and `null` in lower case",
        ),
    }
}
