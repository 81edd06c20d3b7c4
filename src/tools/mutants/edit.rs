//! The changes that a mutant can make to the JSON of a node.

use std::ops::Range;

use super::Entry;
use crate::base::Span;
use crate::content::format::{Json, Spanned};

/// A span names the value that is written there, at any depth.
pub enum Edit {
    Replace(Span, Json),
    /// Replaces some bytes of a text.
    Splice(Span, Range<usize>, String),
    /// Removes the value and its key.
    Remove(Span),
    /// Gives a word to a key, which may have been left out.
    Set(&'static str, &'static str),
    /// Exchanges the values of two keys, of which one may have been left out.
    Swap([&'static str; 2]),
}

impl Edit {
    pub fn apply(&self, entry: &mut Spanned<Entry>) {
        let (span, entry) = (entry.span, &mut entry.value);
        match *self {
            Edit::Set(key, word) => {
                entry.0.retain(|(known, _)| known.value != key);
                let word = Spanned { value: Json::Text(word.into()), span };
                entry.0.push((Spanned { value: key.into(), span }, word));
            }
            Edit::Swap(keys) => {
                for (key, _) in &mut entry.0 {
                    if let Some(at) = keys.iter().position(|it| *it == key.value) {
                        key.value = keys[1 - at].into();
                    }
                }
            }
            _ => self.apply_to_entries(entry),
        }
    }

    fn apply_to_entries(&self, entries: &mut Entry) {
        entries.0.retain(|(_, json)| !matches!(*self, Edit::Remove(span) if span == json.span));
        entries.0.iter_mut().for_each(|(_, json)| self.apply_to_value(json));
    }

    fn apply_to_value(&self, json: &mut Spanned<Json>) {
        match (self, &mut json.value) {
            (Edit::Replace(span, new), old) if *span == json.span => old.clone_from(new),
            (Edit::Splice(span, bytes, new), Json::Text(text)) if *span == json.span => {
                text.replace_range(bytes.clone(), new)
            }
            (_, Json::Array(items)) => items.iter_mut().for_each(|item| self.apply_to_value(item)),
            (_, Json::Object(entries)) => self.apply_to_entries(entries),
            _ => {}
        }
    }
}
