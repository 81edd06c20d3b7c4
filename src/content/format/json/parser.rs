//! Parses JSON with comments and trailing commas. A half-typed text still gives a tree.
//!
//! `jsonc-parser` would not do. Its tree with comments takes 80% of the time of a whole load. Its plain
//! tree is fast enough, but cannot stop at a limit: it takes 1.9 GiB for 32 MiB of `[0],`, which this
//! refuses in 260 MiB. Neither gives any tree for a text with an error.

use std::ops::Range;

use super::errors::{Mistake, explain, too_heavy};
use super::lexer::{Lexer, TokenKind};
use super::{Json, Named, Spanned};
use crate::base::words::grouped;
use crate::base::{Diagnostic, FileId, Span};
use crate::content::format::EXPRESSION_KEYS;

/// How deep JSON may nest. This bounds the recursion of all code that walks the tree.
const MAX_DEPTH: usize = 64;
/// The most items in one array. An item of a few bytes may be read as a struct of a thousand.
const MAX_ITEMS: usize = 1_500_000;
/// The most [weight](Parsed::weight) of any one file, and of all graphs together.
pub const MAX_WEIGHT: usize = 8_000_000;

pub struct Parsed {
    /// If there is an error, this is a best guess: open texts and brackets are closed, and a value
    /// that is missing or malformed is `null`.
    pub root: Spanned<Json>,
    /// How many values and keys there are, and bytes of expressions. Each takes up to a few hundred
    /// bytes while a game loads.
    pub weight: usize,
    /// The first syntax error, or that the weight is too great.
    pub error: Option<Diagnostic>,
    /// The first array or object that is too deep or too long. Each of those is empty in the tree,
    /// and the rest of the file can still be checked.
    pub skipped: Option<Diagnostic>,
}

pub fn parse(text: &str, file: FileId) -> Parsed {
    Parser::at(text, file, 0).whole()
}

/// Checks all of a text, but leaves the items of the array under its `key` out of the tree, and lists where they are.
pub fn parse_deferring(text: &str, file: FileId, key: &str, items: &mut Vec<Span>) -> Parsed {
    Parser { deferred: Some((key, items)), ..Parser::at(text, file, 0) }.whole()
}

/// The tree of one of those items.
pub fn parse_deferred(text: &str, item: Span) -> Spanned<Json> {
    Parser::at(text, item.file, item.start as usize).value(2)
}

/// The tree of a text that has no error.
pub fn parse_json(text: &str, file: FileId) -> Option<Spanned<Json>> {
    let Parsed { root, error, skipped, .. } = parse(text, file);
    error.or(skipped).is_none().then_some(root)
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    file: FileId,
    lexer: Lexer<'a>,
    /// The kind of the next token, or `None` at the end of the text.
    kind: Option<TokenKind>,
    token: Range<usize>,
    /// Where the previous token ends.
    end: usize,
    /// The children of all open arrays and objects. Each takes its own from these stacks when it
    /// closes, so that its `Vec` has no spare capacity.
    items: Vec<Spanned<Json>>,
    entries: Vec<(Spanned<String>, Spanned<Json>)>,
    weight: usize,
    error: Option<Diagnostic>,
    skipped: Option<Diagnostic>,
    deferred: Option<(&'a str, &'a mut Vec<Span>)>,
    /// Whether it is in the value of that key.
    is_deferring: bool,
}

impl<'a> Parser<'a> {
    fn at(text: &'a str, file: FileId, start: usize) -> Self {
        let mut parser =
            Parser { text, file, lexer: Lexer::new(text, start), ..Default::default() };
        parser.advance();
        parser
    }

    fn whole(mut self) -> Parsed {
        let root = self.value(0);
        if self.kind.is_some() {
            self.report(Mistake::TrailingText, self.token.start);
        }
        Parsed { root, weight: self.weight, error: self.error, skipped: self.skipped }
    }

    fn advance(&mut self) {
        self.end = self.token.end;
        let is_code = |kind: &TokenKind| !matches!(kind, TokenKind::Comment | TokenKind::LineBreak);
        let (kind, token) = self.lexer.find(|(kind, _)| is_code(kind)).unzip();
        (self.kind, self.token) = (kind, token.unwrap_or(self.text.len()..self.text.len()));
    }

    fn report(&mut self, mistake: Mistake, at: usize) {
        self.error.get_or_insert_with(|| explain(mistake, self.text, at, self.file));
    }

    /// Skips the rest of the array or object that opened at `start`, without recursion.
    fn skip(&mut self, start: usize, message: impl FnOnce() -> String) {
        let mut open = 1_usize;
        while let Some(kind) = self.kind.filter(|_| open > 0) {
            match kind {
                TokenKind::Open(_) => open += 1,
                TokenKind::Close(_) => open -= 1,
                _ => {}
            }
            self.advance();
        }
        let span = Span::new(self.file, start..self.end);
        self.skipped.get_or_insert_with(|| Diagnostic::error(span, message()));
    }

    /// Past the limit, the rest of the text is left unread.
    fn add_weight(&mut self, weight: usize) {
        self.weight += weight;
        if self.weight > MAX_WEIGHT {
            self.error.get_or_insert_with(|| too_heavy("this file has", self.file));
            self.lexer = Lexer::default();
            self.advance();
        }
    }

    /// `value`, spanning from `start` to the end of the previous token.
    fn spanned<T>(&mut self, start: usize, value: T) -> Spanned<T> {
        let span = Span::new(self.file, start.min(self.end)..self.end);
        self.add_weight(1);
        Spanned { value, span }
    }

    /// Reports a value that is not there, and gives a `null` of no width in its place.
    fn missing(&mut self, mistake: Mistake) -> Spanned<Json> {
        self.report(mistake, self.token.start);
        self.spanned(self.end, Json::Null)
    }

    fn value(&mut self, depth: usize) -> Spanned<Json> {
        let start = self.token.start;
        let value = match self.kind {
            Some(TokenKind::Open(bracket)) if depth == MAX_DEPTH => {
                self.advance();
                self.skip(start, || format!("JSON nests more than {MAX_DEPTH} deep"));
                if bracket == b'[' {
                    Json::Array(Vec::new())
                } else {
                    Json::Object(Named::default())
                }
            }
            Some(TokenKind::Open(b'[')) => self.array(depth),
            Some(TokenKind::Open(_)) => self.object(depth),
            Some(TokenKind::Text | TokenKind::UnclosedText) => Json::Text(self.string()),
            Some(TokenKind::Word) => self.word(),
            _ => return self.missing(Mistake::NoValue),
        };
        self.spanned(start, value)
    }

    fn array(&mut self, depth: usize) -> Json {
        let (start, first) = (self.token.start, self.items.len());
        let (is_deferred, mut length) = (self.is_deferring && depth == 1, 0);
        self.advance();
        while self.has_child(b']', Mistake::NoValue) {
            let item = self.value(depth + 1);
            match self.deferred.as_mut().filter(|_| is_deferred) {
                Some((_, spans)) => spans.push(item.span),
                None => self.items.push(item),
            }
            length += 1;
            if length > MAX_ITEMS {
                let most = grouped(MAX_ITEMS as u64);
                self.skip(start, || format!("this array has more than {most} items"));
                self.items.truncate(first);
                self.deferred
                    .iter_mut()
                    .filter(|_| is_deferred)
                    .for_each(|(_, spans)| spans.clear());
                break;
            }
            self.comma(b']');
        }
        Json::Array(self.items.drain(first..).collect())
    }

    fn object(&mut self, depth: usize) -> Json {
        let first = self.entries.len();
        self.advance();
        while self.has_child(b'}', Mistake::NoKey) {
            let entry = self.entry(depth + 1);
            self.entries.push(entry);
            self.comma(b'}');
        }
        let entries = Named(self.entries.drain(first..).collect());
        self.add_weight(expression_bytes(&entries));
        Json::Object(entries)
    }

    fn entry(&mut self, depth: usize) -> (Spanned<String>, Spanned<Json>) {
        let start = self.token.start;
        let name = if let Some(TokenKind::Text | TokenKind::UnclosedText) = self.kind {
            self.string()
        } else if self.kind == Some(TokenKind::Word) {
            self.report(Mistake::NoKey, start);
            self.advance();
            self.text[start..self.end].into()
        } else {
            self.report(Mistake::NoKey, start);
            return (self.spanned(self.end, String::new()), self.value(depth));
        };
        if depth == 1 {
            self.is_deferring = self.deferred.as_ref().is_some_and(|(key, _)| *key == name);
        }
        let key = self.spanned(start, name);
        if self.kind != Some(TokenKind::Colon) {
            return (key, self.missing(Mistake::NoColon));
        }
        self.advance();
        let is_next_key =
            self.kind == Some(TokenKind::Text) && self.text[self.token.end..].starts_with(':');
        (key, if is_next_key { self.missing(Mistake::KeyForValue) } else { self.value(depth) })
    }

    /// Moves to the next child of an array or an object, or else past its `closing` bracket.
    /// A bracket of the other sort is left to close the parent.
    fn has_child(&mut self, closing: u8, mistake: Mistake) -> bool {
        while let Some(TokenKind::Comma | TokenKind::Colon) = self.kind {
            self.report(mistake, self.token.start);
            self.advance();
        }
        match self.kind {
            Some(TokenKind::Close(bracket)) if bracket == closing => self.advance(),
            Some(TokenKind::Close(_)) | None => self.report(mistake, self.token.start),
            Some(_) => return true,
        }
        false
    }

    fn comma(&mut self, closing: u8) {
        match self.kind {
            Some(TokenKind::Comma) => self.advance(),
            Some(TokenKind::Close(bracket)) if bracket == closing => {}
            _ => self.report(Mistake::NoComma { closing }, self.token.start),
        }
    }

    fn string(&mut self) -> String {
        let Range { start, end } = self.token;
        let written = &self.text[start..end];
        let string = if self.kind == Some(TokenKind::UnclosedText) {
            self.report(Mistake::UnclosedText, end);
            written[1..].into()
        } else if written.bytes().any(|byte| byte == b'\\') {
            serde_json::from_str(written).unwrap_or_else(|error| {
                self.report(Mistake::InvalidEscape, start + error.column().saturating_sub(1));
                written[1..written.len() - 1].into()
            })
        } else {
            written[1..written.len() - 1].into()
        };
        self.advance();
        string
    }

    fn word(&mut self) -> Json {
        let value = match &self.text[self.token.clone()] {
            "null" => Json::Null,
            "true" => Json::Boolean(true),
            "false" => Json::Boolean(false),
            word => serde_json::from_str(word).map(Json::Number).unwrap_or_else(|_| {
                self.report(Mistake::InvalidWord, self.token.start);
                Json::Null
            }),
        };
        self.advance();
        value
    }
}

fn expression_bytes(object: &Named<Spanned<Json>>) -> usize {
    let is_expression = |key: &str| match key {
        // With no other key this is a saved picture. A node would have a `type` too.
        "canvas" if object.0.len() == 1 => false,
        key => EXPRESSION_KEYS.contains(&key),
    };
    let texts = object.iter().filter(|(key, json)| json.as_text().is_some() && is_expression(key));
    let always = match object.get("always").map(|json| &json.value) {
        Some(Json::Array(items)) => &items[..],
        _ => &[],
    };
    let texts =
        texts.map(|(_, json)| json).chain(always.iter().filter(|it| it.as_text().is_some()));
    texts.map(|json| json.span.range().len().saturating_sub("\"\"".len())).sum()
}
