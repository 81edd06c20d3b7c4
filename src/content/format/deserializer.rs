//! A serde deserializer over checked JSON text that gives spans and never gives up.
//!
//! A value of the wrong sort is reported and read as an empty one, so one pass finds every error
//! in a file. An `Option`, a list or a map may be left out; anything else is required.

use std::borrow::Cow;
use std::cell::{RefCell, RefMut};

use rustc_hash::FxHashSet;
use serde::de::value::{Error, StrDeserializer, U32Deserializer};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::FORMAT;
use super::extents::{Extents, ValueId};
use super::json::SPANNED;
use super::names::{LONGEST_NAME, check_length};
use crate::base::words::{grouped, one_of, quoted};
use crate::base::{Diagnostic, Diagnostics, FileId, Span};

/// How deep JSON may nest.
const MAX_DEPTH: u32 = 64;
/// The most items in one array. An item of a few bytes may be read as a struct of a thousand.
const MAX_ITEMS: usize = 1_500_000;
const FEW_KEYS: usize = 16;

pub struct Reader<'a> {
    /// Strict JSON, with every value at the offset that it has in the file.
    pub values: Extents<'a>,
    pub file: FileId,
    pub diagnostics: RefCell<&'a mut Diagnostics>,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a, 'r> {
    reader: &'r Reader<'a>,
    /// Means nothing for a key that was left out.
    id: ValueId,
    /// The value's text; for a key that was left out, the first byte of its object.
    raw: &'a str,
    left_out: Option<&'static str>,
    /// Set inside a value that has drawn an error already.
    is_quiet: bool,
    depth: u32,
}

impl<'a> Reader<'a> {
    pub fn root(&self) -> Cursor<'a, '_> {
        let (id, raw) = (Extents::ROOT, self.values.raw(Extents::ROOT));
        Cursor { reader: self, id, raw, left_out: None, is_quiet: false, depth: 0 }
    }
}

impl<'a, 'r> Cursor<'a, 'r> {
    fn span(self) -> Span {
        let start = self.raw.as_ptr() as usize - self.reader.values.text.as_ptr() as usize;
        Span::new(self.reader.file, start..start + self.raw.len())
    }

    fn diagnostics(self) -> RefMut<'r, &'a mut Diagnostics> {
        self.reader.diagnostics.borrow_mut()
    }

    fn child(self, id: ValueId) -> Self {
        Self { id, raw: self.reader.values.raw(id), depth: self.depth + 1, ..self }
    }

    fn first_byte(self) -> Option<u8> {
        self.raw.bytes().next().filter(|_| self.left_out.is_none())
    }

    fn expected(self, wanted: &str) {
        if self.is_quiet {
            return;
        }
        let found = match self.first_byte() {
            Some(b'{') => "a JSON object",
            Some(b'[') => "an array",
            Some(b'"') => "text",
            _ => &quoted(self.raw),
        };
        let message = match self.left_out {
            Some(key) => format!("the key `{key}` is missing"),
            None => format!("expected {wanted}, found {found}"),
        };
        let help = match (self.left_out, self.first_byte(), wanted) {
            (Some("format"), ..) => Some(format!("add `\"format\": {FORMAT}`")),
            (Some(key), ..) => Some(format!("add `\"{key}\": …`")),
            (_, Some(b'{'), "text") if self.raw.contains("\"expr\"") => Some(
                "write the text or the expression itself here, with no `{ \"expr\": … }`".into(),
            ),
            (_, Some(b'{' | b'[' | b'n'), "text") => None,
            (_, _, "text") => Some("put it in quotes".into()),
            (_, Some(b'"' | b'{'), "an array") => {
                Some("an array is written `[…, …]`, even for one item".into())
            }
            (_, _, "a JSON object") => Some("write `{ \"name\": …, … }`".into()),
            (_, Some(b'"'), _) => {
                let inside = serde_json::from_str::<serde_json::Value>(self.raw.trim_matches('"'));
                inside.is_ok().then(|| "remove the quotes".into())
            }
            _ => None,
        };
        self.diagnostics()
            .unreadable(Diagnostic { help, ..Diagnostic::error(self.span(), message) });
        self.discard();
    }

    /// Passes over a value, whose keys and texts may have been meant to declare names.
    fn discard(self) {
        let texts = self.raw.split('"').skip(1).step_by(2);
        self.diagnostics().lose(texts);
    }

    fn parse<T: de::Deserialize<'a> + Default>(self, wanted: &str) -> T {
        let parsed = self.first_byte().and_then(|_| serde_json::from_str(self.raw).ok());
        parsed.unwrap_or_else(|| {
            self.expected(wanted);
            T::default()
        })
    }

    fn text(self) -> Cow<'a, str> {
        match self.first_byte() {
            Some(b'"') if !has_escape(self.raw) => self.raw[1..self.raw.len() - 1].into(),
            Some(b'"') => {
                self.parse::<String>("text whose `\\u` escapes are whole characters").into()
            }
            _ => self.parse::<String>("text").into(),
        }
    }

    /// The values inside an array or an object, if this is one; keys count as values.
    fn children(self, opening: u8, wanted: &str) -> Option<Vec<Self>> {
        if self.first_byte() != Some(opening) {
            if self.left_out.is_none() {
                self.expected(wanted);
            }
            return None;
        }
        if self.depth >= MAX_DEPTH {
            let message = format!("JSON nests more than {MAX_DEPTH} deep");
            self.diagnostics().unreadable(Diagnostic::error(self.span(), message));
            return None;
        }
        let ids = || self.reader.values.children(self.id);
        let count = ids().count();
        if opening == b'[' && count > MAX_ITEMS {
            let message = format!("this array has more than {} items", grouped(MAX_ITEMS as u64));
            self.diagnostics().unreadable(Diagnostic::error(self.span(), message));
            return None;
        }
        let mut children = Vec::with_capacity(count);
        children.extend(ids().map(|id| self.child(id)));
        Some(children)
    }

    /// An object's keys and values by turns, without repeated keys or keys that are not `known`.
    fn entries(self, known: Option<&[&str]>) -> Option<Vec<Self>> {
        let children = self.children(b'{', "a JSON object")?;
        if Self::are_plainly_right(&children, known) {
            return Some(children);
        }
        let mut seen = FxHashSet::default();
        let mut kept = Vec::with_capacity(children.len());
        for entry in children.chunks(2) {
            let (name, span) = (entry[0].text(), entry[0].span());
            if let Some(known) = known.filter(|known| !known.contains(&&*name)) {
                self.diagnostics()
                    .unknown(span, "key", &name, known.iter().copied())
                    .help
                    .get_or_insert_with(|| format!("expected {}", one_of(known.iter().copied())));
                entry[1].discard();
            } else if seen.insert(name.clone()) {
                check_length(&name, span, &mut self.diagnostics());
                kept.extend(entry);
            } else {
                self.diagnostics()
                    .error(span, format!("the key {} is repeated", quoted(&name)))
                    .help("remove or rename one of them");
                entry[1].discard();
            }
        }
        Some(kept)
    }

    /// Most objects have a few keys with no escapes, which are quicker to compare than to hash.
    fn are_plainly_right(entries: &[Self], known: Option<&[&str]>) -> bool {
        let keys = || entries.iter().step_by(2).map(|key| &key.raw[1..key.raw.len() - 1]);
        entries.len() <= 2 * FEW_KEYS
            && keys().enumerate().all(|(position, key)| {
                known.map_or_else(
                    || key.len() <= LONGEST_NAME && !has_escape(key),
                    |known| known.contains(&key),
                ) && keys().take(position).all(|earlier| earlier != key)
            })
    }
}

fn has_escape(raw: &str) -> bool {
    raw.as_bytes().contains(&b'\\')
}

/// Hands out the children of an array or an object.
struct Walk<'a, 'r>(std::vec::IntoIter<Cursor<'a, 'r>>);

impl<'a, 'r> Walk<'a, 'r> {
    fn over(children: Option<Vec<Cursor<'a, 'r>>>) -> Self {
        Self(children.unwrap_or_default().into_iter())
    }
}

impl<'a> SeqAccess<'a> for Walk<'a, '_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'a>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        self.0.next().map(|child| seed.deserialize(child)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

/// Hands out the numbers of a span, and then its value.
struct SpanThenValue<'a, 'r>(std::array::IntoIter<u32, 3>, Cursor<'a, 'r>);

impl<'a> SeqAccess<'a> for SpanThenValue<'a, '_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'a>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        match self.0.next() {
            Some(number) => seed.deserialize(U32Deserializer::new(number)).map(Some),
            None => seed.deserialize(self.1).map(Some),
        }
    }
}

impl<'a> MapAccess<'a> for Walk<'a, '_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Error> {
        self.next_element_seed(seed)?.ok_or_else(|| de::Error::custom("a key has no value"))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len() / 2)
    }
}

impl<'a> Deserializer<'a> for Cursor<'a, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.first_byte() {
            Some(b'{') => self.deserialize_map(visitor),
            Some(b'[') => self.deserialize_seq(visitor),
            Some(b'"') => self.deserialize_str(visitor),
            Some(b't' | b'f') => self.deserialize_bool(visitor),
            Some(b'n') => visitor.visit_unit(),
            _ => self.deserialize_f64(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.parse("`true` or `false`"))
    }

    fn deserialize_u64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        // `2.0` and `1e6` are whole numbers too, though `serde_json` reads them as fractions.
        let written = serde_json::from_str::<f64>(self.raw).ok();
        match written.filter(|number| (0.0..9e15).contains(number) && number.fract() == 0.0) {
            Some(number) => visitor.visit_u64(number as u64),
            None => visitor.visit_u64(self.parse("a whole number from 0")),
        }
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(self.parse("a number between -1e308 and 1e308"))
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(&self.text())
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.left_out {
            Some(key) => visitor.visit_str(key),
            None => self.deserialize_str(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.left_out.is_some() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if name != SPANNED {
            let wanted = match (name, self.first_byte()) {
                (_, None) | ("TypeName", Some(b'"')) | ("NodeEntry", Some(b'{')) => None,
                ("TypeName", _) => Some("the name of a type, such as `\"number\"`"),
                ("NodeEntry", _) => Some("a node, such as `{ \"type\": \"log\", \"value\": 1 }`"),
                _ => None,
            };
            wanted.into_iter().for_each(|wanted| self.expected(wanted));
            return visitor.visit_newtype_struct(Self {
                is_quiet: self.is_quiet || wanted.is_some(),
                ..self
            });
        }
        if self.left_out.is_some() {
            self.expected("");
        }
        let Span { file, start, end } = self.span();
        let value = Self { is_quiet: self.is_quiet || self.left_out.is_some(), ..self };
        visitor.visit_seq(SpanThenValue([file.0, start, end].into_iter(), value))
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Walk::over(self.children(b'[', "an array")))
    }

    fn deserialize_tuple<V: Visitor<'a>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let wanted = format!("an array of {length} values");
        let mut items = self.children(b'[', &wanted);
        if items.take_if(|items| items.len() != length).is_some() {
            self.diagnostics()
                .unreadable(Diagnostic::error(self.span(), format!("expected {wanted}")));
        }
        let blank = Self { left_out: Some(""), is_quiet: true, ..self };
        visitor.visit_seq(Walk::over(items.or_else(|| Some(vec![blank; length]))))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(Walk::over(self.entries(None)))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let errors_before = self.diagnostics().error_count();
        let mut entries = self.entries(Some(fields)).unwrap_or_default();
        // A misspelt key is one mistake, not an unknown key and a missing one.
        let is_quiet = self.is_quiet || self.diagnostics().error_count() > errors_before;
        let written: Vec<_> = entries.iter().step_by(2).map(|key| key.text()).collect();
        entries.reserve_exact(2 * fields.len() - entries.len());
        let opening = &self.raw[..self.raw.ceil_char_boundary(1)];
        for &field in fields.iter().filter(|&&field| !written.iter().any(|key| key == field)) {
            entries.extend([Self { raw: opening, left_out: Some(field), is_quiet, ..self }; 2]);
        }
        visitor.visit_map(Walk::over(Some(entries)))
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let written = self.text();
        let variant = variants.iter().find(|variant| **variant == written);
        if variant.is_none() && self.first_byte() == Some(b'"') {
            let what = if name == "Lint" { "warning" } else { "choice" };
            self.diagnostics().unknown(self.span(), what, &written, variants.iter().copied());
        }
        visitor.visit_enum(StrDeserializer::new(variant.unwrap_or(&variants[0])))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        i8 i16 i32 i64 u8 u16 u32 f32 char bytes byte_buf unit unit_struct tuple_struct ignored_any
    }
}
