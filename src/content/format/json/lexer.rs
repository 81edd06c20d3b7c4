//! Splits JSON with comments into tokens. It accepts any text, and leaves errors to the parser.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    /// `{` or `[`.
    Open(u8),
    /// `}` or `]`.
    Close(u8),
    Comma,
    Colon,
    Text,
    /// Text that meets a control character, or the end of the file, before its closing quote.
    UnclosedText,
    /// A number, `true`, `false` or `null`, or anything that JSON does not have.
    Word,
    Comment,
    /// A line ending and all the white space after it.
    LineBreak,
}

#[derive(Default)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    /// Starts at the byte `at`, which is not inside a token.
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) {
        let bytes = self.text.as_bytes();
        while self.at < bytes.len() && is_skipped(bytes[self.at]) {
            self.at += 1;
        }
    }

    fn rest_of_text(&mut self) -> TokenKind {
        loop {
            self.skip_while(|byte| byte >= b' ' && byte != b'"' && byte != b'\\');
            match self.text.as_bytes()[self.at..] {
                [b'\\', b'"' | b'\\', ..] => self.at += 2,
                [b'\\', ..] => self.at += 1,
                [b'"', ..] => break,
                _ => return TokenKind::UnclosedText,
            }
        }
        self.at += 1;
        TokenKind::Text
    }
}

impl Iterator for Lexer<'_> {
    type Item = (TokenKind, Range<usize>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let is_in_word =
            |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-' | b'_');
        self.skip_while(|byte| byte == b' ' || byte == b'\t');
        let (start, bytes) = (self.at, self.text.as_bytes());
        let first = *bytes.get(start)?;
        self.at += 1;
        let kind = match first {
            b'{' | b'[' => TokenKind::Open(first),
            b'}' | b']' => TokenKind::Close(first),
            b',' => TokenKind::Comma,
            b':' => TokenKind::Colon,
            b'"' => self.rest_of_text(),
            b'\r' | b'\n' => {
                self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
                TokenKind::LineBreak
            }
            b'/' if bytes.get(self.at) == Some(&b'/') => {
                self.skip_while(|byte| byte != b'\r' && byte != b'\n');
                TokenKind::Comment
            }
            b'/' if bytes.get(self.at) == Some(&b'*') => {
                let inside = self.text[start + 2..].find("*/");
                self.at = inside.map_or(bytes.len(), |length| start + length + "/**/".len());
                inside.map_or(TokenKind::Word, |_| TokenKind::Comment)
            }
            _ if is_in_word(first) => {
                self.skip_while(is_in_word);
                TokenKind::Word
            }
            _ => {
                self.at = self.text.ceil_char_boundary(self.at);
                TokenKind::Word
            }
        };
        Some((kind, start..self.at))
    }
}

/// Turns comments and trailing commas into spaces, which keeps every offset.
pub fn to_strict_json(text: &str) -> Cow<'_, str> {
    let mut strict = Cow::Borrowed(text);
    let mut blank = |range: Range<usize>| {
        let spaces = text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        strict.to_mut().replace_range(range, &String::from_iter(spaces));
    };
    let (mut comma, mut is_after_value) = (None, false);
    for (kind, range) in Lexer::new(text, 0).filter(|(kind, _)| *kind != TokenKind::LineBreak) {
        if kind == TokenKind::Comment {
            blank(range);
            continue;
        }
        if let (TokenKind::Close(_), Some(comma)) = (kind, comma) {
            blank(comma);
        }
        comma = (kind == TokenKind::Comma && is_after_value).then_some(range);
        is_after_value = !matches!(kind, TokenKind::Open(_) | TokenKind::Comma);
    }
    strict
}
