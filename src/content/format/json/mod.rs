//! The JSON tree that loading, editing and formatting share. Every key and value has a span, and
//! comments are in the text between those spans.

mod deserializer;
mod errors;
mod item;
mod lexer;
mod parser;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::base::{FileId, Span};
pub use deserializer::Reader;
pub use errors::{merge_conflict, too_heavy};
pub use item::{Item, parse_value};
pub use lexer::{Lexer, TokenKind, to_strict_json};
pub use parser::{MAX_WEIGHT, Parsed, parse, parse_json};

/// Asks our deserializer for the sequence: file, start, end, value.
const SPANNED: &str = "$spanned";

#[derive(Clone, Debug)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

/// The entries of a JSON object, as written.
#[derive(Clone, Debug)]
pub struct Named<T>(pub Vec<(Spanned<String>, T)>);

#[derive(Clone, Debug)]
pub enum Json {
    Null,
    Boolean(bool),
    Number(f64),
    Text(String),
    Array(Vec<Spanned<Json>>),
    Object(Named<Spanned<Json>>),
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Named<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.entry(name).map(|(_, item)| item)
    }

    pub fn entry(&self, name: &str) -> Option<&(Spanned<String>, T)> {
        self.0.iter().find(|(key, _)| key.value == name)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, (Spanned<String>, T)> {
        self.0.iter()
    }

    /// The entries by name. Ids are given in this order, so the order of keys changes nothing.
    pub fn sorted(&self) -> Vec<&(Spanned<String>, T)> {
        // The names lie all over memory, so most comparisons are settled by a copy of how they begin.
        let mut entries: Vec<_> = self.0.iter().map(|entry| (beginning(&entry.0), entry)).collect();
        entries.sort_by_key(|&(beginning, (name, _))| (beginning, &name.value));
        entries.into_iter().map(|(_, entry)| entry).collect()
    }
}

/// The first 16 bytes of a name, as a number that sorts as they do.
fn beginning(name: &str) -> u128 {
    let mut bytes = [0; 16];
    bytes.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
    u128::from_be_bytes(bytes)
}

impl Json {
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Json::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The entry called `key`, if this is an object.
    pub fn get(&self, key: &str) -> Option<&Spanned<Json>> {
        match self {
            Json::Object(entries) => entries.get(key),
            _ => None,
        }
    }

    pub fn described(&self) -> &'static str {
        match self {
            Json::Null => "null",
            Json::Boolean(_) => "a boolean",
            Json::Number(_) => "a number",
            Json::Text(_) => "text",
            Json::Array(_) => "an array",
            Json::Object(_) => "a JSON object",
        }
    }
}

struct Reading<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Spanned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(SPANNED, Reading::<Self>(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reading<Spanned<T>> {
    type Value = Spanned<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value and its span")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Self::Value, A::Error> {
        let mut number = || parts.next_element::<u32>().map(Option::unwrap_or_default);
        let span = Span { file: FileId(number()?), start: number()?, end: number()? };
        let value = parts.next_element()?.ok_or_else(|| de::Error::invalid_length(3, &self))?;
        Ok(Spanned { value, span })
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Reading::<Self>(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reading<Named<T>> {
    type Value = Named<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::with_capacity(map.size_hint().unwrap_or(0));
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Named(entries))
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reading::<Self>(PhantomData))
    }
}

impl<'de> Visitor<'de> for Reading<Json> {
    type Value = Json;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, boolean: bool) -> Result<Json, E> {
        Ok(Json::Boolean(boolean))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_string<E>(self, text: String) -> Result<Json, E> {
        Ok(Json::Text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Json, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Json::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Json, A::Error> {
        Reading::<Named<_>>(PhantomData).visit_map(map).map(Json::Object)
    }
}

/// Gives a type the schema that `$body` makes, written in place wherever the type is used.
macro_rules! inline_schema {
    ($ty:ty $(, $item:ident)?; |$rng:pat_param| $body:expr) => {
        impl$(<$item: JsonSchema>)? JsonSchema for $ty {
            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema($rng: &mut SchemaGenerator) -> Schema {
                $body
            }
        }
    };
}

inline_schema!(Spanned<T>, T; |rng| rng.subschema_for::<T>());
inline_schema!(Json; |_| true.into());
inline_schema!(super::Version; |_| {
    json_schema!({ "const": super::FORMAT, "description": "The version of the file format." })
});
inline_schema!(Named<T>, T; |rng| {
    json_schema!({ "type": "object", "additionalProperties": rng.subschema_for::<T>() })
});
