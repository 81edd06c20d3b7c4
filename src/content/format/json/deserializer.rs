//! A serde deserializer that turns the tree into typed documents, gives spans and never gives up.
//!
//! A value of the wrong sort is reported and read as an empty one, so one pass finds every error
//! in a file. An `Option`, a list or a map may be left out; anything else is required.

use std::mem;
use std::vec::IntoIter;

use rustc_hash::FxHashSet;
use serde::de::value::{Error, StrDeserializer, U32Deserializer};
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Json, SPANNED, Spanned};
use crate::base::words::{one_of, quoted};
use crate::base::{Diagnostic, Diagnostics, Span};
use crate::content::format::{FORMAT, LONGEST_NAME, check_length};

const FEW_KEYS: usize = 16;

type Entry = (Spanned<String>, Spanned<Json>);

/// Takes the tree apart as it reads, so that no text is copied and no file is held twice.
pub struct Reader<'a> {
    text: &'a str,
    diagnostics: &'a mut Diagnostics,
    /// The value to read next. For a key that was left out, `null` at the start of its object.
    json: Spanned<Json>,
    left_out: Option<&'static str>,
    /// Set inside a value that has drawn an error already.
    is_quiet: bool,
}

impl<'a> Reader<'a> {
    /// `root` was parsed from `text` without an error.
    pub fn new(root: Spanned<Json>, text: &'a str, diagnostics: &'a mut Diagnostics) -> Self {
        Self { text, diagnostics, json: root, left_out: None, is_quiet: false }
    }

    fn move_to(&mut self, json: Spanned<Json>, left_out: Option<&'static str>, is_quiet: bool) {
        (self.json, self.left_out, self.is_quiet) = (json, left_out, is_quiet);
    }

    /// The value as it is written.
    fn raw(&self) -> &'a str {
        &self.text[self.json.span.range()]
    }

    fn first_byte(&self) -> Option<u8> {
        self.raw().bytes().next().filter(|_| self.left_out.is_none())
    }

    /// Reports a value of the wrong sort, and gives an empty one of the right sort.
    fn mismatch<T: Default>(&mut self, wanted: &str) -> T {
        if !self.is_quiet {
            self.report(wanted);
        }
        T::default()
    }

    fn report(&mut self, wanted: &str) {
        let found = match self.json.value {
            Json::Object(_) | Json::Array(_) | Json::Text(_) => self.json.described(),
            _ => &quoted(self.raw()),
        };
        let message = match self.left_out {
            Some(key) => format!("the key `{key}` is missing"),
            None => format!("expected {wanted}, found {found}"),
        };
        let help = match (self.left_out, self.first_byte(), wanted) {
            (Some("format"), ..) => Some(format!("add `\"format\": {FORMAT}`")),
            (Some(key), ..) => Some(format!("add `\"{key}\": …`")),
            (_, Some(b'{'), "text") if self.raw().contains("\"expr\"") => Some(
                "write the text or the expression itself here, with no `{ \"expr\": … }`".into(),
            ),
            (_, Some(b'{' | b'[' | b'n'), "text") => None,
            (_, _, "text") => Some("put it in quotes".into()),
            (_, Some(b'"' | b'{'), "an array") => {
                Some("an array is written `[…, …]`, even for one item".into())
            }
            (_, _, "a JSON object") => Some("write `{ \"name\": …, … }`".into()),
            (_, Some(b'"'), _) => {
                let inside =
                    serde_json::from_str::<serde::de::IgnoredAny>(self.raw().trim_matches('"'));
                inside.is_ok().then(|| "remove the quotes".into())
            }
            _ => None,
        };
        let span = self.json.span;
        self.diagnostics.unreadable(Diagnostic { help, ..Diagnostic::error(span, message) });
        self.discard(span);
    }

    /// Passes over a value, whose keys and texts may have been meant to declare names.
    fn discard(&mut self, span: Span) {
        self.diagnostics.lose(self.text[span.range()].split('"').skip(1).step_by(2));
    }

    fn take_text(&mut self) -> String {
        match &mut self.json.value {
            Json::Text(text) => mem::take(text),
            _ => self.mismatch("text"),
        }
    }

    fn take_items(&mut self, wanted: &str) -> Option<Vec<Spanned<Json>>> {
        match &mut self.json.value {
            Json::Array(items) => Some(mem::take(items)),
            _ if self.left_out.is_some() => None,
            _ => self.mismatch(wanted),
        }
    }

    /// An object's entries, without repeated keys or keys that are not `known`.
    fn take_entries(&mut self, known: Option<&[&str]>) -> Vec<Entry> {
        let mut entries = match &mut self.json.value {
            Json::Object(named) => mem::take(&mut named.0),
            _ if self.left_out.is_some() => Vec::new(),
            _ => self.mismatch("a JSON object"),
        };
        if are_plainly_right(&entries, known) {
            return entries;
        }
        let mut seen = FxHashSet::default();
        let is_kept = Vec::from_iter(entries.iter().map(|(key, json)| {
            if let Some(known) = known.filter(|known| !known.contains(&key.as_str())) {
                self.diagnostics
                    .unknown(key.span, "key", key, known.iter().copied())
                    .help
                    .get_or_insert_with(|| format!("expected {}", one_of(known.iter().copied())));
            } else if seen.insert(key.as_str()) {
                check_length(key, key.span, self.diagnostics);
                return true;
            } else {
                self.diagnostics
                    .error(key.span, format!("the key {} is repeated", quoted(key)))
                    .help("remove or rename one of them");
            }
            self.discard(json.span);
            false
        }));
        let mut is_kept = is_kept.into_iter();
        entries.retain(|_| is_kept.next() == Some(true));
        entries
    }

    /// Walks an object. The `fields` of a struct that it lacks come last, as keys that were left out.
    fn entries(&mut self, fields: Option<&'static [&'static str]>) -> Entries<'_, 'a> {
        let (errors, span) = (self.diagnostics.error_count(), self.json.span);
        let written = self.take_entries(fields);
        let is_left_out = |field: &&str| !written.iter().any(|(key, _)| key.value == *field);
        let left_out = fields.unwrap_or_default().iter().copied().filter(is_left_out);
        Entries {
            left_out: Vec::from_iter(left_out).into_iter(),
            written: written.into_iter(),
            value: None,
            opening: Span { end: span.start + 1, ..span },
            has_errors: self.diagnostics.error_count() > errors,
            is_quiet: self.is_quiet,
            reader: self,
        }
    }
}

/// Most objects have a few keys, which are quicker to compare than to hash.
fn are_plainly_right(entries: &[Entry], known: Option<&[&str]>) -> bool {
    let keys = || entries.iter().map(|(key, _)| key.as_str());
    entries.len() <= FEW_KEYS
        && keys().enumerate().all(|(position, key)| {
            known.map_or(key.len() <= LONGEST_NAME, |known| known.contains(&key))
                && keys().take(position).all(|earlier| earlier != key)
        })
}

/// Hands out the items of an array.
struct Items<'r, 'a> {
    reader: &'r mut Reader<'a>,
    items: IntoIter<Spanned<Json>>,
    is_quiet: bool,
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        let Some(item) = self.items.next() else { return Ok(None) };
        self.reader.move_to(item, None, self.is_quiet);
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

/// Hands out the keys and values of an object.
struct Entries<'r, 'a> {
    reader: &'r mut Reader<'a>,
    written: IntoIter<Entry>,
    left_out: IntoIter<&'static str>,
    /// The value of the written key that was handed out last.
    value: Option<Spanned<Json>>,
    opening: Span,
    /// If so, no key is called missing: a misspelt key is one mistake, not two.
    has_errors: bool,
    is_quiet: bool,
}

impl<'a> Entries<'_, 'a> {
    fn move_to_key(&mut self) -> Option<&mut Reader<'a>> {
        if let Some((Spanned { value: key, span }, value)) = self.written.next() {
            self.reader.move_to(Spanned { value: Json::Text(key), span }, None, self.is_quiet);
            self.value = Some(value);
        } else {
            let (key, null) =
                (self.left_out.next()?, Spanned { value: Json::Null, span: self.opening });
            self.reader.move_to(null, Some(key), self.is_quiet || self.has_errors);
        }
        Some(self.reader)
    }

    fn move_to_value(&mut self) -> &mut Reader<'a> {
        if let Some(value) = self.value.take() {
            self.reader.move_to(value, None, self.is_quiet);
        }
        self.reader
    }
}

impl<'de> MapAccess<'de> for Entries<'_, '_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        self.move_to_key().map(|reader| seed.deserialize(reader)).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(self.move_to_value())
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.written.len())
    }
}

/// Hands out the numbers of a span, and then its value.
struct SpanThenValue<'r, 'a>(std::array::IntoIter<u32, 3>, &'r mut Reader<'a>);

impl<'de> SeqAccess<'de> for SpanThenValue<'_, '_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        match self.0.next() {
            Some(number) => seed.deserialize(U32Deserializer::new(number)).map(Some),
            None => seed.deserialize(&mut *self.1).map(Some),
        }
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.json.value {
            Json::Object(_) => self.deserialize_map(visitor),
            Json::Array(_) => self.deserialize_seq(visitor),
            Json::Text(_) => self.deserialize_string(visitor),
            Json::Boolean(boolean) => visitor.visit_bool(boolean),
            Json::Null if self.left_out.is_none() => visitor.visit_unit(),
            _ => self.deserialize_f64(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(match self.json.value {
            Json::Boolean(boolean) => boolean,
            _ => self.mismatch("`true` or `false`"),
        })
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(match self.json.value {
            // `2.0` and `1e6` are whole numbers too. Larger ones are exact only as they are written.
            Json::Number(it) if (0.0..9e15).contains(&it) && it.fract() == 0.0 => it as u64,
            Json::Number(_) if let Ok(number) = self.raw().parse() => number,
            _ => self.mismatch("a whole number from 0"),
        })
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(match self.json.value {
            Json::Number(number) => number,
            _ => self.mismatch("a number between -1e308 and 1e308"),
        })
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_string(visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_string(self.take_text())
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.left_out.or(self.json.as_text()).unwrap_or_default())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.left_out.is_some() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let wanted = match (name, self.first_byte()) {
            (SPANNED, None) => Some("a value"),
            (_, None) | ("TypeName", Some(b'"')) | ("NodeEntry", Some(b'{')) => None,
            ("TypeName", _) => Some("the name of a type, such as `\"number\"`"),
            ("NodeEntry", _) => Some("a node, such as `{ \"type\": \"log\", \"value\": 1 }`"),
            _ => None,
        };
        if let Some(wanted) = wanted {
            self.mismatch::<()>(wanted);
            self.is_quiet = true;
        }
        let Span { file, start, end } = self.json.span;
        match name {
            SPANNED => visitor.visit_seq(SpanThenValue([file.0, start, end].into_iter(), self)),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = self.take_items("an array").unwrap_or_default().into_iter();
        visitor.visit_seq(Items { items, is_quiet: self.is_quiet, reader: self })
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let (wanted, span) = (format!("an array of {length} values"), self.json.span);
        let mut items = self.take_items(&wanted);
        if items.take_if(|items| items.len() != length).is_some() {
            self.diagnostics.unreadable(Diagnostic::error(span, format!("expected {wanted}")));
        }
        let is_quiet = self.is_quiet || items.is_none();
        let items = items.unwrap_or_else(|| vec![Spanned { value: Json::Null, span }; length]);
        visitor.visit_seq(Items { items: items.into_iter(), is_quiet, reader: self })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.entries(None))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_map(self.entries(Some(fields)))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let written = self.take_text();
        let variant = variants.iter().find(|variant| **variant == written);
        if variant.is_none() && self.json.as_text().is_some() {
            let what = if name == "Lint" { "warning" } else { "choice" };
            self.diagnostics.unknown(self.json.span, what, &written, variants.iter().copied());
        }
        visitor.visit_enum(StrDeserializer::new(variant.unwrap_or(&variants[0])))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 char bytes byte_buf unit unit_struct tuple_struct ignored_any
    }
}
