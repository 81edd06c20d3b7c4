//! One version of one file.

use std::sync::Arc;

use serde_json::Value;

use crate::format::{decode_text, encoded_like, to_strict_json};

/// What a file holds, or `None` where there is no such file.
pub type Version = Option<Arc<[u8]>>;

pub struct File {
    pub bytes: Arc<[u8]>,
    pub text: String,
    /// `None` unless the text parses, and can be written back as the bytes that it came from.
    pub json: Option<Arc<Value>>,
    /// Whether the lines end with a lone CR, which `text` has as LF.
    has_cr_endings: bool,
}

impl File {
    pub fn new(bytes: Arc<[u8]>) -> Self {
        let (text, _) = decode_text(&bytes);
        let has_cr_endings = *encoded_like(&bytes, &text) != *bytes;
        let mut file = Self { bytes, text, json: None, has_cr_endings };
        if !has_cr_endings || *file.encoded(&file.text) == *file.bytes {
            file.json = parse(&file.text).map(Arc::new);
        }
        file
    }

    /// The bytes of this file if it held another text.
    pub fn encoded(&self, text: &str) -> Vec<u8> {
        match self.has_cr_endings {
            true => encoded_like(&self.bytes, &text.replace('\n', "\r")),
            false => encoded_like(&self.bytes, text),
        }
    }
}

pub fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(&to_strict_json(text)).ok()
}

/// The entries of the object under `key`; none if that is missing or is something else.
pub fn entries<'a>(
    json: &'a Value,
    key: &str,
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    json[key].as_object().into_iter().flatten()
}
