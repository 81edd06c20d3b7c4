//! One version of a value as it is written: its entries, with their comments and white space.

use crate::content::format::json::{Item, Lexer, TokenKind};
use crate::content::format::{Json, Spanned};

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub item: Item<'a>,
    /// The whole of its file.
    text: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Comment<'a> {
    /// The white space before it.
    pub space: &'a str,
    pub text: &'a str,
}

/// What follows a value on its line.
#[derive(Clone, Default, PartialEq)]
pub struct Tail<'a> {
    pub comments: Vec<Comment<'a>>,
    /// How many of those come before the comma, and the white space before it.
    pub comma: Option<(usize, &'a str)>,
}

pub struct Entry<'a> {
    pub above: Vec<Comment<'a>>,
    /// The white space after those comments.
    pub space: &'a str,
    /// The key and all else up to the value. It is empty in an array.
    pub label: &'a str,
    pub value: Value<'a>,
    pub tail: Tail<'a>,
}

/// An array, an object, or a whole file, which is taken for a list of one value.
pub struct Group<'a> {
    /// On the line of the opening bracket.
    pub opening: Vec<Comment<'a>>,
    pub entries: Vec<Entry<'a>>,
    /// On the lines after the last entry.
    pub closing: Vec<Comment<'a>>,
    pub spacing: Spacing<'a>,
}

/// The white space that belongs to a place in a group, whichever entry stands there.
#[derive(Clone, Copy, PartialEq)]
pub struct Spacing<'a> {
    pub first: &'a str,
    pub between: &'a str,
    /// Before the closing bracket.
    pub last: &'a str,
    pub is_one_line: bool,
}

impl<'a> Value<'a> {
    pub fn root(json: &'a Spanned<Json>, text: &'a str) -> Self {
        Self { item: Item::new(json), text }
    }

    pub fn written(self) -> &'a str {
        &self.text[self.item.range()]
    }

    pub fn json(self) -> &'a Json {
        self.item.json
    }

    pub fn to_value(self) -> serde_json::Value {
        self.item.to_value(self.text)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.item.children().map(move |item| Self { item, ..self })
    }

    pub fn get(self, key: &str) -> Option<Self> {
        Some(Self { item: self.item.find(&[key])?, ..self })
    }

    /// `None` unless it is an array or an object.
    pub fn brackets(self) -> Option<[&'static str; 2]> {
        match self.json() {
            Json::Array(_) => Some(["[", "]"]),
            Json::Object(_) => Some(["{", "}"]),
            _ => None,
        }
    }

    /// A text that is the same for equal values, however they are written.
    pub fn meaning(self) -> String {
        /// Whole numbers that are longer than this, such as seeds, can differ and be the same `f64`.
        const EXACT_DIGITS: usize = 15;

        match self.json() {
            Json::Number(number) if self.written().len() <= EXACT_DIGITS => format!("{number:?}"),
            Json::Text(text) => format!("{text:?}"),
            Json::Array(_) => {
                format!("[{}]", Vec::from_iter(self.children().map(Self::meaning)).join(","))
            }
            Json::Object(_) => {
                let mut entries = Vec::from_iter(self.children());
                entries.sort_by_key(|entry| entry.item.name());
                let entry = |it: Self| format!("{:?}:{}", it.item.name(), it.meaning());
                format!("{{{}}}", Vec::from_iter(entries.into_iter().map(entry)).join(","))
            }
            _ => self.written().into(),
        }
    }

    /// What is between its brackets.
    pub fn group(self) -> Group<'a> {
        let range = self.item.range();
        let mut group = Group::read(&self.text[..range.end - 1], range.start + 1, self.children());
        group.spacing.is_one_line = !self.written().contains('\n');
        group
    }

    /// The file that it is the root of.
    pub fn file(self) -> Group<'a> {
        Group::read(self.text, 0, std::iter::once(self))
    }
}

impl<'a> Entry<'a> {
    /// Every comment but those above it.
    pub fn own_comments(&self) -> impl Iterator<Item = &'a str> {
        let beside = self.tail.comments.iter().map(|comment| comment.text);
        comments_in(self.label).chain(comments_in(self.value.written())).chain(beside)
    }
}

pub fn comments_in(text: &str) -> impl Iterator<Item = &str> {
    let comments = Lexer::new(text, 0).filter(|(kind, _)| *kind == TokenKind::Comment);
    comments.map(|(_, range)| text[range].trim_end())
}

impl<'a> Group<'a> {
    /// The group runs from the byte `start` to the end of `text`.
    fn read(text: &'a str, start: usize, values: impl Iterator<Item = Value<'a>>) -> Self {
        let (mut entries, mut opening, mut end) = (Vec::<Entry>::new(), Tail::default(), start);
        for value in values {
            let (key, range) = (value.item.start(), value.item.range());
            let (tail, mut above, space) = split_gap(&text[end..key], false);
            match entries.last_mut() {
                Some(previous) => previous.tail = tail,
                // A file has no bracket for its first comments to stay beside.
                None if start == 0 => _ = above.splice(..0, tail.comments),
                None => opening = tail,
            }
            let label = &text[key..range.start];
            entries.push(Entry { above, space, label, value, tail: Tail::default() });
            end = range.end;
        }
        let (tail, closing, last) = split_gap(&text[end..], !entries.is_empty());
        *entries.last_mut().map_or(&mut opening, |entry| &mut entry.tail) = tail;

        let lead = |entry: &Entry<'a>| entry.above.first().map_or(entry.space, |it| it.space);
        let first = entries.first().map_or("", lead);
        let between = match entries.last().map(|entry| (entry.space, entry.space.rfind('\n'))) {
            Some((space, Some(line))) => &space[line..],
            Some((space, None)) if entries.len() > 1 => space,
            _ => " ",
        };
        // The padding inside a bracket must not go with the entry if that moves.
        if let Some(entry) = entries.first_mut().filter(|it| it.above.is_empty()) {
            entry.space = if first.contains('\n') { first } else { between };
        }
        let spacing = Spacing { first, between, last, is_one_line: false };
        Self { opening: opening.comments, entries, closing, spacing }
    }

    pub fn has_trailing_comma(&self) -> bool {
        self.entries.last().is_some_and(|entry| entry.tail.comma.is_some())
    }

    pub fn comments(&self) -> impl Iterator<Item = &Comment<'a>> {
        let above = self.entries.iter().flat_map(|entry| &entry.above);
        self.opening.iter().chain(above).chain(&self.closing)
    }
}

/// Parts what lies between two values into the tail of the first, and the comments and the white
/// space before the second. The end of the line parts them, or else the comma.
fn split_gap(gap: &str, ends_group: bool) -> (Tail<'_>, Vec<Comment<'_>>, &str) {
    let (mut tail, mut on_first_line, mut end) = (Tail::default(), None, 0);
    for (kind, range) in Lexer::new(gap, 0) {
        let (space, text) = (&gap[end..range.start], gap[range.clone()].trim_end());
        match kind {
            TokenKind::Comment => tail.comments.push(Comment { space, text }),
            TokenKind::Comma => tail.comma = Some((tail.comments.len(), space)),
            _ => {
                on_first_line.get_or_insert(tail.comments.len());
                continue;
            }
        }
        end = range.start + text.len();
    }
    let before_comma = tail.comma.map_or(0, |(count, _)| count);
    let own = on_first_line.unwrap_or(if ends_group { tail.comments.len() } else { 0 });
    let above = tail.comments.split_off(own.max(before_comma));
    (tail, above, &gap[end..])
}
