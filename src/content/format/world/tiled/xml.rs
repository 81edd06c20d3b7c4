//! XML as a tree of elements that know where they are written.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use quick_xml::escape::unescape;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use super::{Quota, Reading, refusal};
use crate::base::words::{grouped, one_of, quoted};
use crate::base::{Diagnostic, FileId, Span};
use crate::content::format::Spanned;

/// Bounds the recursion through groups of layers, and through properties.
const DEEPEST: usize = 64;
/// Keeps sums of positions and sizes exact.
const LARGEST_NUMBER: u32 = 1_000_000_000;

pub struct Element<'a> {
    /// Its start tag, without the brackets.
    tag: &'a str,
    /// Of its name.
    pub span: Span,
    /// The bytes from its start tag to its end.
    pub length: u32,
    pub text: Cow<'a, str>,
    pub children: Vec<Element<'a>>,
}

/// Gives the root. A `DOCTYPE` is passed over, so no entity is ever declared or fetched.
pub fn parse<'a>(text: &'a str, file: FileId, tags: &mut Quota) -> Reading<Element<'a>> {
    let (mut reader, mut open) = (quick_xml::Reader::from_str(text), Vec::<Element>::new());
    let broken = |at: usize, cause: &dyn Display| {
        refusal(Span::new(file, at..at + 1), format!("this file is damaged: {cause}"), None)
    };
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let event = event.map_err(|error| broken(reader.error_position() as usize, &error))?;
        let end = reader.buffer_position() as usize;
        let written = text.get(start..end).unwrap_or_default();
        if let Event::Start(tag) | Event::Empty(tag) = &event {
            let span = Span::new(file, start + 1..start + 1 + tag.name().as_ref().len());
            tags.take(1, span)?;
            if open.len() == DEEPEST {
                return Err(refusal(span, format!("tags nest more than {DEEPEST} deep"), None));
            }
            for attribute in tag.attributes() {
                let attribute = attribute.map_err(|error| broken(start, &error))?;
                unescape(&attribute.value).map_err(|error| broken(start, &error))?;
            }
            let (tag, text) = (written.get(1..=tag.len()).unwrap_or_default(), "".into());
            open.push(Element { tag, span, length: 0, text, children: Vec::new() });
        }
        let content = match event {
            Event::End(_) | Event::Empty(_) => {
                let Some(mut closed) = open.pop() else { continue };
                closed.length = end as u32 + 1 - closed.span.start;
                match open.last_mut() {
                    Some(parent) => parent.children.push(closed),
                    None => return Ok(closed),
                }
                continue;
            }
            Event::Text(content) => content.xml10_content(),
            Event::CData(content) => content.xml10_content(),
            Event::GeneralRef(_) => unescape(written).map_err(|error| broken(start, &error))?,
            Event::Eof => {
                let inside = open.last().map(|it| format!("it ends inside {}", quoted(it.name())));
                return Err(broken(end, &inside.unwrap_or("it holds no XML".into())));
            }
            _ => continue,
        };
        if let Some(element) = open.last_mut().filter(|it| it.children.is_empty()) {
            element.text += content;
        }
    }
}

impl<'a> Element<'a> {
    pub fn name(&self) -> &'a str {
        self.tag.get(..self.span.range().len()).unwrap_or_default()
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name() == name)
    }

    pub fn child(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next()
    }

    /// An attribute. Its span has the quotes, as that of a JSON string does.
    pub fn get(&self, name: &str) -> Option<Spanned<String>> {
        let mut attributes = Attributes::new(self.tag, self.name().len());
        let found = attributes.with_checks(false).flatten().find(|it| it.key.as_ref() == name)?;
        let start =
            self.span.range().start + found.value.as_ptr().addr() - self.tag.as_ptr().addr();
        let span = Span::new(self.span.file, start - 1..start + found.value.len() + 1);
        Some(Spanned { value: unescape(&found.value).ok()?.into(), span })
    }

    /// An attribute, unless it is empty.
    pub fn filled(&self, name: &str) -> Option<Spanned<String>> {
        self.get(name).filter(|text| !text.is_empty())
    }

    pub fn required(&self, name: &str) -> Reading<Spanned<String>> {
        self.filled(name).ok_or_else(|| self.lacks(name))
    }

    pub fn lacks(&self, name: &str) -> Box<Diagnostic> {
        refusal(self.span, format!("this {} has no `{name}`", quoted(self.name())), None)
    }

    pub fn whole<T: FromStr>(&self, name: &str) -> Reading<Option<T>> {
        self.get(name).map(|text| parsed(&text, "a whole number in range", Some)).transpose()
    }

    /// A whole number from 1 to `most`, which must be there.
    pub fn size(&self, name: &str, most: u32) -> Reading<u32> {
        let wanted = format!("a whole number from 1 to {}", grouped(most.into()));
        parsed(&self.required(name)?, &wanted, |size| (1..=most).contains(&size).then_some(size))
    }

    pub fn number(&self, name: &str) -> Reading<Option<f64>> {
        self.get(name).map(|text| number(&text)).transpose()
    }

    /// Two numbers, each of which is `default` if it is left out.
    pub fn pair(&self, [x, y]: [&str; 2], default: f64) -> Reading<[f64; 2]> {
        Ok([self.number(x)?.unwrap_or(default), self.number(y)?.unwrap_or(default)])
    }

    pub fn flag(&self, name: &str) -> Reading<Option<bool>> {
        Ok(self.choice(name, &["0", "1", "false", "true"])?.map(|choice| choice % 2 == 1))
    }

    /// Which of `choices` an attribute is.
    pub fn choice(&self, name: &str, choices: &[&str]) -> Reading<Option<usize>> {
        let position = |text: Spanned<String>| {
            let found = choices.iter().position(|choice| *choice == text.value);
            found.ok_or_else(|| unexpected(&text, &one_of(choices.iter().copied())))
        };
        self.filled(name).map(position).transpose()
    }
}

pub fn number(text: &Spanned<String>) -> Reading<f64> {
    let within = |number: f64| (number.abs() <= LARGEST_NUMBER.into()).then_some(number);
    parsed(text, "a number of at most a billion", within)
}

/// Parses a text, and has `accept` take the result further.
pub fn parsed<T: FromStr, U>(
    text: &Spanned<String>,
    wanted: &str,
    accept: impl FnOnce(T) -> Option<U>,
) -> Reading<U> {
    text.trim().parse().ok().and_then(accept).ok_or_else(|| unexpected(text, wanted))
}

fn unexpected(text: &Spanned<String>, wanted: &str) -> Box<Diagnostic> {
    refusal(text.span, format!("expected {wanted}, found {}", quoted(text)), None)
}
