//! A named input in `game.json`. The doc comments here are the help that a text editor shows.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserializer, SeqAccess, Visitor};

use super::{KeyName, Spanned};

#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub enum InputEntry {
    Short(Vec<KeyName>),
    Long(LongInput),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LongInput {
    /// The keys that it starts with.
    #[serde(default)]
    pub keys: Vec<KeyName>,
    /// What players' saves call this input, if not by its name. `wireplay rename` writes it.
    #[schemars(extend("x-rare" = true))]
    pub saved_as: Option<Spanned<String>>,
}

impl InputEntry {
    /// Its keys, and its `saved_as`.
    pub fn parts(&self) -> (&[KeyName], Option<&Spanned<String>>) {
        match self {
            Self::Short(keys) => (keys, None),
            Self::Long(LongInput { keys, saved_as }) => (keys, saved_as.as_ref()),
        }
    }
}

impl<'de> Deserialize<'de> for InputEntry {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_newtype_struct("InputEntry", EitherForm)
    }
}

struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = InputEntry;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a named input")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, keys: A) -> Result<InputEntry, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(keys)).map(InputEntry::Short)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, reader: D) -> Result<InputEntry, D::Error> {
        LongInput::deserialize(reader).map(InputEntry::Long)
    }
}
