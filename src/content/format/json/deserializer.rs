//! A serde deserializer that turns the tree into typed documents, gives spans and never gives up.
//!
//! A value of the wrong sort is reported and read as an empty one, so one pass finds every error
//! in a file. An `Option`, a list or a map may be left out; anything else is required.

use std::mem;

use rustc_hash::FxHashSet;
use serde::de::value::{Error, MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::{Json, Spanned};
use crate::base::words::{one_of, quoted};
use crate::base::{Diagnostic, Diagnostics, FileId, Span};
use crate::content::format::{FORMAT, LONGEST_NAME, check_length};

const FEW_KEYS: usize = 16;

type Entry = (Spanned<String>, Spanned<Json>);
type Next<T> = Result<Option<T>, Error>;

/// Reads the tree of `text` as a `T`, taking it apart so that no file is held twice.
pub fn deserialize<T: de::DeserializeOwned>(
    json: Spanned<Json>,
    text: &str,
    diagnostics: &mut Diagnostics,
) -> Option<T> {
    let span = json.span;
    let mut reader =
        Reader { text, diagnostics, json, left_out: None, value: None, is_quiet: false };
    T::deserialize(&mut reader).map_err(|error| _ = diagnostics.error(span, error.to_string())).ok()
}

/// How a [`Spanned`] passes through serde: its file, start and end, and then its value.
#[derive(serde::Deserialize)]
pub struct SpanAndValue<T>(u32, u32, u32, T);

impl<T> From<SpanAndValue<T>> for Spanned<T> {
    fn from(SpanAndValue(file, start, end, value): SpanAndValue<T>) -> Self {
        Self { value, span: Span { file: FileId(file), start, end } }
    }
}

struct Reader<'a> {
    text: &'a str,
    diagnostics: &'a mut Diagnostics,
    /// The key or value to read next. For a key that was left out, `null` at the start of its object.
    json: Spanned<Json>,
    left_out: Option<&'static str>,
    /// The value that follows, while the reader is at a key.
    value: Option<Spanned<Json>>,
    /// Set inside a value that has drawn an error already.
    is_quiet: bool,
}

impl<'a> Reader<'a> {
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
        let Json::Text(text) = &mut self.json.value else { return self.mismatch("text") };
        mem::take(text)
    }

    /// Walks an array's items, or `length` empty values if it must have that many and does not.
    fn items(&mut self, length: Option<usize>) -> Walk<'_, 'a, impl Advance + use<>> {
        let wanted = || length.map_or("an array".into(), |it| format!("an array of {it} values"));
        let (span, is_right) = (self.json.span, |count| length.is_none_or(|it| it == count));
        let items = match &mut self.json.value {
            Json::Array(items) if is_right(items.len()) => Some(mem::take(items)),
            Json::Array(_) => {
                self.diagnostics
                    .unreadable(Diagnostic::error(span, format!("expected {}", wanted())));
                None
            }
            _ if self.left_out.is_some() => None,
            _ => self.mismatch(&wanted()),
        };
        let is_quiet = self.is_quiet || items.is_none();
        let nulls = || vec![Spanned { value: Json::Null, span }; length.unwrap_or(0)];
        let mut items = items.unwrap_or_else(nulls).into_iter();
        Walk(self, items.len(), move |reader: &mut Reader| {
            items.next().map(|item| reader.move_to(item, None, is_quiet))
        })
    }

    /// Walks an object's keys, without repeats. For a struct, keys that are not its `fields` are
    /// dropped too, and the fields that were left out come last.
    fn entries(&mut self, fields: Option<&'static [&str]>) -> Walk<'_, 'a, impl Advance + use<>> {
        let (errors_before, is_quiet) = (self.diagnostics.error_count(), self.is_quiet);
        let mut entries = match &mut self.json.value {
            Json::Object(named) => mem::take(&mut named.0),
            _ if self.left_out.is_some() => Vec::new(),
            _ => self.mismatch("a JSON object"),
        };
        if !are_plainly_right(&entries, fields) {
            self.drop_wrong_keys(&mut entries, fields);
        }
        let mut left_out = fields.unwrap_or_default().to_vec();
        left_out.retain(|field| !entries.iter().any(|(key, _)| key.value == *field));
        // A misspelt key is one mistake, not an unknown key and a missing one.
        let has_errors = self.diagnostics.error_count() > errors_before;
        // An entry that names a `file` has its contents from there.
        let needs_no_more = has_errors || entries.iter().any(|(key, _)| key.value == "file");
        let opening = Span { end: self.json.span.start + 1, ..self.json.span };
        let (mut entries, mut left_out) = (entries.into_iter(), left_out.into_iter());
        Walk(self, entries.len(), move |reader: &mut Reader| {
            let Some((Spanned { value: key, span }, value)) = entries.next() else {
                let null = Spanned { value: Json::Null, span: opening };
                return left_out
                    .next()
                    .map(|key| reader.move_to(null, Some(key), is_quiet || needs_no_more));
            };
            reader.move_to(Spanned { value: Json::Text(key), span }, None, is_quiet);
            reader.value = Some(value);
            Some(())
        })
    }

    fn drop_wrong_keys(&mut self, entries: &mut Vec<Entry>, known: Option<&[&str]>) {
        let mut seen = FxHashSet::default();
        entries.retain(|(key, json)| {
            if let Some(known) = known.filter(|known| !known.contains(&key.as_str())) {
                let error = self.diagnostics.unknown(key.span, "key", key, known.iter().copied());
                error
                    .help
                    .get_or_insert_with(|| format!("expected {}", one_of(known.iter().copied())));
            } else if seen.insert(key.value.clone()) {
                check_length(key, key.span, self.diagnostics);
                return true;
            } else {
                self.diagnostics
                    .error(key.span, format!("the key {} is repeated", quoted(key)))
                    .help("remove or rename one of them");
            }
            self.discard(json.span);
            false
        });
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

/// Moves the reader to the next item or key, if there is one.
trait Advance: FnMut(&mut Reader) -> Option<()> {}

impl<F: FnMut(&mut Reader) -> Option<()>> Advance for F {}

/// Hands out the children of an array or an object. The number is how many there are.
struct Walk<'r, 'a, F>(&'r mut Reader<'a>, usize, F);

impl<'de, F: Advance> de::SeqAccess<'de> for Walk<'_, '_, F> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Next<T::Value> {
        self.2(self.0).map(|()| seed.deserialize(&mut *self.0)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.1)
    }
}

impl<'de, F: Advance> de::MapAccess<'de> for Walk<'_, '_, F> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Next<K::Value> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        if let Some(value) = self.0.value.take() {
            (self.0.json, self.0.left_out) = (value, None);
        }
        seed.deserialize(&mut *self.0)
    }
}

/// Hands out the numbers of a span, and then its value.
struct SpanThenValue<'r, 'a>(std::array::IntoIter<u32, 3>, &'r mut Reader<'a>);

impl<'de> de::SeqAccess<'de> for SpanThenValue<'_, '_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Next<T::Value> {
        match self.0.next() {
            Some(number) => seed.deserialize(number.into_deserializer()).map(Some),
            None => seed.deserialize(&mut *self.1).map(Some),
        }
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'_> {
    type Error = Error;

    /// Of the types that have no method here, the file formats use only `()`, in [`Json::Null`].
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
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
            ("Named", _) => {
                return visitor
                    .visit_newtype_struct(SeqAccessDeserializer::new(self.entries(None)));
            }
            ("InputEntry", first) if first != Some(b'{') => return self.deserialize_seq(visitor),
            (_, None) | ("TypeName", Some(b'"')) | ("NodeEntry", Some(b'{')) => None,
            ("TypeName", _) => Some("the name of a type, such as `\"number\"`"),
            ("NodeEntry", _) => Some("a node, such as `{ \"type\": \"log\", \"value\": 1 }`"),
            _ => None,
        };
        if let Some(wanted) = wanted {
            self.mismatch::<()>(wanted);
            self.is_quiet = true;
        }
        visitor.visit_newtype_struct(self)
    }

    /// The only tuple struct is [`SpanAndValue`].
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.left_out.is_some() {
            self.mismatch::<()>("a value");
            self.is_quiet = true;
        }
        let Span { file, start, end } = self.json.span;
        visitor.visit_seq(SpanThenValue([file.0, start, end].into_iter(), self))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.items(None))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Error> {
        let Some(value) = self.value.take() else {
            return visitor.visit_seq(self.items(Some(len)));
        };
        // This is an entry of a `Named`: the key that the reader is at, and then its value.
        let mut moves = [None, Some(value)].into_iter();
        visitor.visit_seq(Walk(self, len, |reader: &mut Reader| {
            moves.next().map(|next| next.into_iter().for_each(|value| reader.json = value))
        }))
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
        if name == "Json" {
            // serde reads an enum as a map of one entry, whose key names the variant.
            let null = Spanned { value: Json::Null, span: self.json.span };
            self.left_out = Some(match self.json.value {
                Json::Null if self.left_out.is_none() => "Null",
                Json::Boolean(_) => "Boolean",
                Json::Null | Json::Number(_) => "Number",
                Json::Text(_) => "Text",
                Json::Array(_) => "Array",
                Json::Object(_) => "Object",
            });
            self.value = Some(mem::replace(&mut self.json, null));
            let entry = Walk(self, 1, |_: &mut Reader| Some(()));
            return visitor.visit_enum(MapAccessDeserializer::new(entry));
        }
        let written = self.take_text();
        let variant = variants.iter().find(|variant| **variant == written);
        if variant.is_none() && self.json.as_text().is_some() {
            let what = if name == "Lint" { "warning" } else { "choice" };
            self.diagnostics.unknown(self.json.span, what, &written, variants.iter().copied());
        }
        visitor.visit_enum(variant.unwrap_or(&variants[0]).into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 char str map bytes byte_buf unit unit_struct ignored_any
    }
}
