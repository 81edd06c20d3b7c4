//! Walks the tree by position or by path, for the tools that rewrite a file's text.

use std::ops::Range;

use serde_json::Value;

use super::{Json, Spanned, parse_json};
use crate::base::FileId;

/// A value in the tree, with its key if it is in an object.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub key: Option<&'a Spanned<String>>,
    pub json: &'a Spanned<Json>,
}

impl<'a> Item<'a> {
    pub fn new(json: &'a Spanned<Json>) -> Self {
        Self { key: None, json }
    }

    /// The key with its escapes decoded; empty in an array.
    pub fn name(self) -> &'a str {
        self.key.map_or("", |key| key)
    }

    /// Where the key starts, or the value if there is no key.
    pub fn start(self) -> usize {
        self.key.map_or(self.json.span, |key| key.span).range().start
    }

    /// The bytes of the value.
    pub fn range(self) -> Range<usize> {
        self.json.span.range()
    }

    pub fn is_array(self) -> bool {
        matches!(self.json.value, Json::Array(_))
    }

    pub fn is_scalar(self) -> bool {
        !matches!(self.json.value, Json::Array(_) | Json::Object(_))
    }

    pub fn child(self, index: usize) -> Option<Self> {
        match &self.json.value {
            Json::Array(items) => items.get(index).map(Self::new),
            Json::Object(named) => {
                named.0.get(index).map(|(key, json)| Self { key: Some(key), json })
            }
            _ => None,
        }
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        (0..).map_while(move |index| self.child(index))
    }

    /// The index of the child that a key or a number names. If a key is repeated the last one
    /// counts, as in a `serde_json::Value`.
    pub fn index_of(self, step: &str) -> Option<usize> {
        match &self.json.value {
            Json::Array(items) => step.parse().ok().filter(|&index| index < items.len()),
            Json::Object(named) => named.iter().rposition(|(key, _)| key.value == step),
            _ => None,
        }
    }

    pub fn find(self, path: &[&str]) -> Option<Self> {
        path.iter().try_fold(self, |item, step| item.child(item.index_of(step)?))
    }

    /// The value without its spans. Numbers are taken from `text`, so that integers stay exact.
    pub fn to_value(self, text: &str) -> Value {
        match &self.json.value {
            Json::Null => Value::Null,
            Json::Boolean(boolean) => Value::Bool(*boolean),
            Json::Number(_) => text[self.range()].parse().map_or(Value::Null, Value::Number),
            Json::Text(string) => string.as_str().into(),
            Json::Array(_) => self.children().map(|item| item.to_value(text)).collect(),
            Json::Object(_) => {
                self.children().map(|item| (item.name(), item.to_value(text))).collect()
            }
        }
    }
}

/// The value of a text that has no error.
pub fn parse_value(text: &str) -> Option<Value> {
    Some(Item::new(&parse_json(text, FileId(0))?).to_value(text))
}

/// The entries of an object; none for any other value.
pub fn entries(json: &Value) -> impl Iterator<Item = (&String, &Value)> {
    json.as_object().into_iter().flatten()
}
