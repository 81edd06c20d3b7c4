//! One version of one file.

use std::sync::Arc;

use serde_json::Value;

use crate::content::format::json::parse_value;
use crate::content::format::{Decoded, Encoding, decode_text};

/// What a file holds, or `None` where there is no such file.
pub type Version = Option<Arc<[u8]>>;

pub struct File {
    pub bytes: Arc<[u8]>,
    pub text: String,
    /// `None` unless the text is Unicode, and parses.
    pub json: Option<Arc<Value>>,
    pub encoding: Encoding,
}

impl File {
    pub fn new(bytes: Arc<[u8]>) -> Self {
        let Decoded { text, encoding, flaw } = decode_text(&bytes);
        let json = parse_value(&text).filter(|_| flaw.is_none()).map(Arc::new);
        Self { bytes, text, json, encoding }
    }
}
