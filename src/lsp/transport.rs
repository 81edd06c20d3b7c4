//! Reads messages. `lsp-server`'s own reader ends at the first that is malformed, and this one goes on.

use std::io::{BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// Enough for the largest file of a game, with every byte of it escaped.
const LONGEST_MESSAGE: u64 = 256 << 20;
const LONGEST_HEADER: u64 = 64 << 10;

/// The next well-formed message, or `None` at the end of the input. Any other is answered with an error.
pub fn read(input: &mut impl BufRead) -> Option<Message> {
    loop {
        let Some(length) = read_header(input)? else {
            refuse(&Value::Null, ErrorCode::ParseError, "the header has no usable Content-Length");
            continue;
        };
        let mut body = Vec::new();
        input.take(length).read_to_end(&mut body).ok()?;
        let body = String::from_utf8_lossy(&body);
        let json: Value = match serde_json::from_str(&body)
            .or_else(|_| serde_json::from_str(&with_whole_characters(&body)))
        {
            Ok(json) => json,
            Err(error) => {
                refuse(&Value::Null, ErrorCode::ParseError, &format!("this is not JSON: {error}"));
                continue;
            }
        };
        let id = json.get("id").filter(|id| id.is_number() || id.is_string()).cloned();
        let is_object = json.is_object();
        match serde_json::from_value(json) {
            Ok(Message::Notification(_)) if id.is_some() => {}
            Ok(message) if is_object => return Some(message),
            _ => {}
        }
        refuse(
            &id.unwrap_or_default(),
            ErrorCode::InvalidRequest,
            "this is not a JSON-RPC request",
        );
    }
}

/// The length of the next body, if its header gives one.
fn read_header(input: &mut impl BufRead) -> Option<Option<u64>> {
    let (mut length, mut has_lines) = (None, false);
    loop {
        let mut line = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if line.trim().is_empty() && has_lines {
            return Some(length.filter(|&length| length <= LONGEST_MESSAGE));
        }
        has_lines |= !line.trim().is_empty();
        // What is left of a body whose length was wrong comes first on the line.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        }
    }
}

/// An editor's buffer may hold half of a surrogate pair. U+FFFD takes its place, and has the same width.
fn with_whole_characters(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut whole, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        let (before, escape) = rest.split_at(at);
        let (length, replacement) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, None),
            (Some(0xD800..=0xDFFF), _) => (6, Some("\u{FFFD}")),
            _ => (escape.ceil_char_boundary(2), None),
        };
        whole.extend([before, replacement.unwrap_or(&escape[..length])]);
        rest = &escape[length..];
    }
    whole + rest
}

/// A `Response` cannot have a null id, nor one that is no 32-bit number.
fn refuse(id: &Value, code: ErrorCode, message: &str) {
    let body =
        json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } });
    let (body, mut output) = (body.to_string(), std::io::stdout().lock());
    _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())
        .and_then(|()| output.flush());
}
