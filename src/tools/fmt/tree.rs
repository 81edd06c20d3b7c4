//! A view of the JSON tree that can be reordered, with each comment tied to the entry beside it.

use crate::content::format::json::{Item, Lexer, TokenKind};
use crate::content::format::{Json, Spanned};

type Comments<'a> = Vec<&'a str>;

pub struct Document<'a> {
    pub root: Entry<'a>,
    /// On the lines after the last bracket.
    pub footer: Comments<'a>,
}

/// A value, with its key if it is in an object.
pub struct Entry<'a> {
    /// The key, with its escapes read; empty in an array.
    pub name: &'a str,
    /// The key as it was written, in its quotes.
    pub key: Option<&'a str>,
    pub json: &'a Json,
    pub value: Value<'a>,
    pub above: Comments<'a>,
    /// At the end of the entry's last line.
    pub beside: Comments<'a>,
}

pub enum Value<'a> {
    /// As it was written, so that no digit or escape changes.
    Scalar(&'a str),
    Group(Box<Group<'a>>),
}

/// An array or an object.
#[derive(Default)]
pub struct Group<'a> {
    pub entries: Vec<Entry<'a>>,
    /// On the line of the opening bracket.
    pub opening: Comments<'a>,
    /// On the lines after the last entry.
    pub closing: Comments<'a>,
    /// Whether each entry gets a line of its own even if all would fit on one.
    pub is_tall: bool,
}

impl<'a> Document<'a> {
    /// `json` was read from `text`, which bounds how deep it nests.
    pub fn new(json: &'a Spanned<Json>, text: &'a str) -> Self {
        let mut root = Entry::new(Item::new(json), text);
        root.above = Gap::new(&text[..json.span.range().start]).comments;
        let (beside, footer) = Gap::new(&text[json.span.range().end..]).split(usize::MAX);
        root.beside = beside;
        Self { root, footer }
    }
}

impl<'a> Entry<'a> {
    fn new(item: Item<'a>, text: &'a str) -> Self {
        let Item { key, json } = item;
        let value = match item.is_scalar() {
            true => Value::Scalar(&text[item.range()]),
            false => Value::Group(Box::new(Group::new(item, text))),
        };
        let around_colon = key.map(|key| &text[key.span.range().end..json.span.range().start]);
        Self {
            name: item.name(),
            key: key.map(|key| &text[key.span.range()]),
            json,
            value,
            above: Gap::new(around_colon.unwrap_or_default()).comments,
            beside: Vec::new(),
        }
    }

    pub fn entries(&mut self) -> &mut [Entry<'a>] {
        match &mut self.value {
            Value::Scalar(_) => &mut [],
            Value::Group(group) => &mut group.entries,
        }
    }

    /// The entries inside that have this key.
    pub fn parts(&mut self, name: &str) -> impl Iterator<Item = &mut Entry<'a>> {
        self.entries().iter_mut().filter(move |part| part.name == name)
    }

    pub fn has_comments(&self) -> bool {
        !self.above.is_empty() || !self.beside.is_empty()
    }
}

impl<'a> Group<'a> {
    fn new(parent: Item<'a>, text: &'a str) -> Self {
        let mut group = Self::default();
        let mut end = parent.range().start + 1;
        for item in parent.children() {
            let gap = Gap::new(&text[end..item.start()]);
            let before_comma = gap.before_comma;
            let (earlier, above) = gap.split(before_comma);
            group.end_line_with(earlier);
            let mut entry = Entry::new(item, text);
            entry.above.splice(..0, above);
            group.entries.push(entry);
            end = item.range().end;
        }
        let gap = Gap::new(&text[end..parent.range().end - 1]);
        let (earlier, closing) = gap.split(if group.entries.is_empty() { 0 } else { usize::MAX });
        group.end_line_with(earlier);
        Self { closing, ..group }
    }

    fn end_line_with(&mut self, comments: Comments<'a>) {
        *self.entries.last_mut().map_or(&mut self.opening, |last| &mut last.beside) = comments;
    }
}

/// What lies between two values: white space, comments and at most one comma or colon.
#[derive(Default)]
struct Gap<'a> {
    comments: Comments<'a>,
    /// How many of the comments come before the comma.
    before_comma: usize,
    /// How many come before the first line ending, if there is one.
    before_line_end: Option<usize>,
}

impl<'a> Gap<'a> {
    fn new(text: &'a str) -> Self {
        let mut gap = Self::default();
        for (kind, range) in Lexer::new(text, 0) {
            match kind {
                TokenKind::Comment => gap.comments.push(text[range].trim_end()),
                TokenKind::Comma => gap.before_comma = gap.comments.len(),
                TokenKind::LineBreak => _ = gap.before_line_end.get_or_insert(gap.comments.len()),
                _ => {}
            }
        }
        gap
    }

    /// The comments that belong to what is before the gap, and the others. The end of the line
    /// parts them; in a gap that is all on one line, the first `otherwise` go to what is before.
    fn split(mut self, otherwise: usize) -> (Comments<'a>, Comments<'a>) {
        let count = self.before_line_end.unwrap_or(otherwise).min(self.comments.len());
        let later = self.comments.split_off(count);
        (self.comments, later)
    }
}
