//! The JSON tree that loading, editing and formatting share. Every key and value has a span, and
//! comments are in the text between those spans.

mod deserializer;
mod errors;
mod item;
mod lexer;
mod parser;

use std::borrow::Cow;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use crate::base::Span;
use deserializer::SpanAndValue;
pub use deserializer::deserialize;
pub use errors::{merge_conflict, too_heavy};
pub use item::{Item, entries, parse_value};
pub use lexer::{Lexer, TokenKind, to_strict_json};
pub use parser::{MAX_WEIGHT, Parsed, parse, parse_deferred, parse_deferring, parse_json};

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "SpanAndValue<T>")]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

/// The entries of a JSON object, as written.
#[derive(Clone, Debug, Deserialize)]
pub struct Named<T>(pub Vec<(Spanned<String>, T)>);

#[derive(Clone, Debug, Deserialize)]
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

    pub fn keys(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.0.iter().map(|(key, _)| key)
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

impl Named<Spanned<Json>> {
    /// The entry called `key`, if it is a text.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    /// The entry called `key`, if it is an object.
    pub fn object(&self, key: &str) -> Option<&Self> {
        self.get(key)?.as_object()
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
        if let Json::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_object(&self) -> Option<&Named<Spanned<Json>>> {
        if let Json::Object(entries) = self { Some(entries) } else { None }
    }

    /// The entry called `key`, if this is an object.
    pub fn get(&self, key: &str) -> Option<&Spanned<Json>> {
        self.as_object()?.get(key)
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
