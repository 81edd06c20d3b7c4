//! Makes JSON of a text that is half typed, by adding what is missing and blanking what is in the way.
//!
//! Quotes and brackets are closed where their author probably will close them, going by the cursor
//! and the indentation, so that one mistake does not change the meaning of the rest of the file.

use std::ops::Range;

use crate::base::FileId;
use crate::content::format::json::{self, Lexer, TokenKind};
use crate::content::format::{Json, Spanned};

pub struct Mended {
    pub text: String,
    pub root: Spanned<Json>,
    /// For each insertion: its offset in the original, and the length of it and all those before it.
    insertions: Vec<(usize, usize)>,
    pub hole: Option<Hole>,
}

/// The key or the value that is being typed at the cursor. In the mended text it is a string.
pub struct Hole {
    /// Where it starts in the mended text.
    pub start: usize,
    /// What has been typed of it, without any quotes, in the original.
    pub written: Range<usize>,
    pub is_quoted: bool,
    pub is_closed: bool,
    pub has_colon: bool,
    /// Where a comma is missing before it.
    pub comma_before: Option<usize>,
    pub needs_comma_after: bool,
}

impl Mended {
    pub fn new(original: &str, cursor: Option<usize>) -> Self {
        if let Some(root) =
            cursor.is_none().then(|| json::parse_json(original, FileId(0))).flatten()
        {
            return Self { text: original.into(), root, insertions: Vec::new(), hole: None };
        }
        let tokens = tokens(original, cursor);
        let depth = |token: &Token| match token.kind {
            TokenKind::Open(_) => 1,
            TokenKind::Close(_) => -1,
            _ => 0,
        };
        let unclosed = tokens.iter().map(depth).sum();
        let mut mender = Mender { original, unclosed, ..Mender::default() };
        let root = tokens.iter().position(|token| token.kind == TokenKind::Open(b'{'));
        let (junk, tokens) = tokens.split_at(root.unwrap_or(tokens.len()));
        junk.iter().for_each(|token| mender.blank(token));
        (0..tokens.len()).for_each(|at| mender.take(&tokens[at], &tokens[at + 1..]));
        while !mender.open.is_empty() {
            mender.close();
        }
        if root.is_none() {
            mender.insert("{}");
        }
        mender.copy_to(original.len());
        let Mender { text, insertions, hole, .. } = mender;
        Self { root: json::parse(&text, FileId(0)).root, text, insertions, hole }
    }

    /// Where a range of the mended text is in the original.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let place = |offset: usize| {
            let passed = self.insertions.partition_point(|&(at, total)| at + total <= offset);
            let shifted = offset - self.inserted_by(passed);
            self.insertions.get(passed).map_or(shifted, |&(at, _)| shifted.min(at))
        };
        place(range.start)..place(range.end)
    }

    /// Where an offset of the original is in the mended text, before anything that was inserted there.
    pub fn mended(&self, offset: usize) -> usize {
        offset + self.inserted_by(self.insertions.partition_point(|&(at, _)| at < offset))
    }

    fn inserted_by(&self, count: usize) -> usize {
        self.insertions[..count].last().map_or(0, |&(_, total)| total)
    }
}

struct Token {
    kind: TokenKind,
    range: Range<usize>,
    /// That of its line.
    indent: usize,
    starts_line: bool,
    has_cursor: bool,
}

/// The tokens other than comments. A cursor that is between two gets an empty word of its own.
fn tokens(text: &str, cursor: Option<usize>) -> Vec<Token> {
    use TokenKind::*;
    let mut found: Vec<(TokenKind, Range<usize>)> = Vec::new();
    let mut at = 0;
    while let Some((mut kind, mut range)) = Lexer::new(text, at).next() {
        // A quote with a word right after it opens the next string, and does not close this one.
        let is_followed = text[range.end..].starts_with(|c| !" \t\r\n,:]}/".contains(c));
        if kind == UnclosedText || (kind == Text && is_followed) {
            let end = range.end - usize::from(kind == Text);
            (kind, range.end) = (UnclosedText, likely_end(text, range.start + 1..end, cursor));
        }
        at = range.end;
        match found.last_mut() {
            Some((Word, word)) if kind == Word && word.end == range.start => word.end = range.end,
            _ => found.push((kind, range)),
        }
    }
    let holds = |(kind, range): &(TokenKind, Range<usize>), cursor: usize| match kind {
        Word => (range.start..=range.end).contains(&cursor),
        UnclosedText => range.start < cursor && cursor <= range.end,
        Text => range.start < cursor && cursor < range.end,
        _ => false,
    };
    let rules_out = |(kind, range): &(TokenKind, Range<usize>), cursor: usize| match kind {
        Text | UnclosedText | Word => (range.start..=range.end).contains(&cursor),
        Comment => range.start < cursor && cursor <= range.end,
        Open(_) => cursor == range.start,
        Close(_) => cursor == range.end,
        _ => false,
    };
    if let Some(cursor) = cursor.filter(|&cursor| !found.iter().any(|it| rules_out(it, cursor))) {
        found.insert(
            found.partition_point(|(_, range)| range.start < cursor),
            (Word, cursor..cursor),
        );
    }

    let (mut tokens, mut indent, mut end) = (Vec::<Token>::new(), 0, 0);
    let mut cursor = cursor;
    for token in found.into_iter().filter(|(kind, _)| !matches!(kind, Comment | LineBreak)) {
        let has_cursor = cursor.take_if(|cursor| holds(&token, *cursor)).is_some();
        let (kind, range) = token;
        let line = text[end..range.start].rsplit_once(['\n', '\r']).map(|(_, line)| line);
        indent = line.map_or(indent, |line| line.len() - line.trim_start().len());
        end = range.end;
        tokens.push(Token { kind, range, indent, starts_line: line.is_some(), has_cursor });
    }
    tokens
}

/// Where a string that has no closing quote ends: before the commas and brackets that it has run into.
fn likely_end(text: &str, inside: Range<usize>, cursor: Option<usize>) -> usize {
    let cursor = cursor.filter(|cursor| (inside.start..=inside.end).contains(cursor));
    let content = &text[inside.clone()];
    let mut surplus =
        content.matches(['}', ']']).count().saturating_sub(content.matches(['{', '[']).count());
    let is_outside = |c: char| match c {
        '}' | ']' => surplus.checked_sub(1).map(|fewer| surplus = fewer).is_some(),
        _ => matches!(c, ' ' | ','),
    };
    let code = content.split_once(" //").map_or(content, |(code, _)| code);
    (inside.start + code.trim_end_matches(is_outside).len()).max(cursor.unwrap_or(0))
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Expected {
    Key,
    Colon,
    #[default]
    Value,
    Comma,
}

#[derive(Default)]
struct Mender<'a> {
    original: &'a str,
    text: String,
    /// How much of the original is in `text`.
    copied: usize,
    insertions: Vec<(usize, usize)>,
    /// The bracket that will close each open array and object, and the indentation of its first line.
    open: Vec<(&'static str, usize)>,
    /// How many more opening brackets there are than closing ones.
    unclosed: isize,
    expected: Expected,
    hole: Option<Hole>,
}

impl Mender<'_> {
    fn copy_to(&mut self, end: usize) {
        self.text += &self.original[self.copied..end];
        self.copied = end;
    }

    fn insert(&mut self, text: &str) {
        self.text += text;
        self.insertions.push((self.copied, self.text.len() - self.copied));
    }

    fn blank(&mut self, token: &Token) {
        self.copy_to(token.range.start);
        self.text += &" ".repeat(token.range.len());
        self.copied = token.range.end;
    }

    fn is_in_object(&self) -> bool {
        self.open.last().is_some_and(|(closing, _)| *closing == "}")
    }

    fn start_entry(&mut self) {
        self.expected = if self.is_in_object() { Expected::Key } else { Expected::Value };
    }

    /// Gives a key the value that it lacks.
    fn end_entry(&mut self) {
        match self.expected {
            Expected::Colon => self.insert(":null"),
            Expected::Value if self.is_in_object() => self.insert("null"),
            _ => return,
        }
        self.expected = Expected::Comma;
    }

    fn close(&mut self) {
        self.end_entry();
        self.open.pop().into_iter().for_each(|(closing, _)| self.insert(closing));
        self.expected = Expected::Comma;
    }

    fn take(&mut self, token: &Token, rest: &[Token]) {
        let level = token.indent + usize::from(matches!(token.kind, TokenKind::Close(_)));
        let is_left =
            |(_, indent): &(_, usize)| token.starts_line && *indent > 0 && level <= *indent;
        while self.unclosed > 0 && self.open.len() > 1 && self.open.last().is_some_and(is_left) {
            self.unclosed -= 1;
            self.close();
        }
        match token.kind {
            _ if self.open.is_empty() && self.expected == Expected::Comma => self.blank(token),
            TokenKind::Close(_) => self.closing_bracket(token, rest),
            TokenKind::Colon if self.expected == Expected::Colon => {
                self.copy_to(token.range.end);
                self.expected = Expected::Value;
            }
            TokenKind::Colon => self.blank(token),
            TokenKind::Comma => {
                self.end_entry();
                match self.expected {
                    Expected::Comma => self.copy_to(token.range.end),
                    _ => self.blank(token),
                }
                self.start_entry();
            }
            _ => self.key_or_value(token, rest),
        }
    }

    fn closing_bracket(&mut self, token: &Token, rest: &[Token]) {
        let bracket = &self.original[token.range.clone()];
        let is_other = |(closing, _): &(&str, _)| *closing != bracket;
        while self.unclosed > 0 && self.open.len() > 1 && self.open.last().is_some_and(is_other) {
            self.unclosed -= 1;
            self.close();
        }
        let Some(&(closing, indent)) = self.open.last() else { return };
        let next =
            rest.iter().take(3).find(|it| it.kind != TokenKind::Comma && !it.range.is_empty());
        let is_too_soon = |next: &Token| {
            self.open.len() == 1 || (self.unclosed < 0 && next.starts_line && next.indent > indent)
        };
        if next.is_some_and(is_too_soon) {
            self.unclosed += 1;
            return self.blank(token);
        }
        if closing != bracket {
            self.blank(token);
            return self.close();
        }
        self.end_entry();
        self.copy_to(token.range.end);
        self.open.pop();
        self.expected = Expected::Comma;
    }

    fn key_or_value(&mut self, token: &Token, rest: &[Token]) {
        let next = rest.first().map(|next| next.kind);
        let is_opening = matches!(token.kind, TokenKind::Open(_));
        let is_key = next == Some(TokenKind::Colon) && !is_opening;
        match self.expected {
            Expected::Colon if !is_key && !token.starts_line && !token.has_cursor => {
                self.insert(":");
                self.expected = Expected::Value;
            }
            Expected::Colon => self.end_entry(),
            Expected::Value if is_key => self.end_entry(),
            _ => {}
        }
        let comma_before = (self.expected == Expected::Comma).then_some(self.copied);
        if comma_before.is_some() {
            self.insert(",");
            self.start_entry();
        }
        if let TokenKind::Open(bracket) = token.kind {
            if self.expected == Expected::Key {
                self.insert("\"\":");
            }
            self.copy_to(token.range.end);
            self.open.push((if bracket == b'{' { "}" } else { "]" }, token.indent));
            return self.start_entry();
        }

        self.copy_to(token.range.start);
        let (is_quoted, is_closed) = (token.kind != TokenKind::Word, token.kind == TokenKind::Text);
        let written =
            token.range.start + usize::from(is_quoted)..token.range.end - usize::from(is_closed);
        if token.has_cursor {
            self.hole = Some(Hole {
                start: self.text.len(),
                written: written.clone(),
                is_quoted,
                is_closed,
                has_colon: is_key,
                comma_before,
                needs_comma_after: !is_key
                    && !matches!(next, None | Some(TokenKind::Comma | TokenKind::Close(_))),
            });
        }
        let is_key = self.expected == Expected::Key;
        self.expected = if is_key { Expected::Colon } else { Expected::Comma };
        let content = &self.original[written.clone()];
        let is_literal = || serde_json::from_str::<serde_json::Value>(content).is_ok();
        if !is_quoted && !is_key && !token.has_cursor && is_literal() {
            return self.copy_to(token.range.end);
        }
        if is_quoted {
            self.copy_to(written.start)
        } else {
            self.insert("\"")
        }
        if serde_json::from_str::<String>(&format!("\"{content}\"")).is_err() {
            self.text += &content.replace(|c| c < ' ' || c == '\\' || c == '"', " ");
            self.copied = written.end;
        }
        self.copy_to(token.range.end);
        if !is_closed {
            self.insert("\"");
        }
    }
}
