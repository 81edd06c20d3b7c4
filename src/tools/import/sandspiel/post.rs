//! Reads an export, which is an array of XML texts, or a saved post, which has one inside.

use serde_json::Value as Json;

use crate::base::{FileId, GridCell};
use crate::content::format::json::{Item, Parsed, parse};
use crate::content::format::{Decoded, MAX_FILE_BYTES, decode_text};
use crate::world::GridShape;

const LAST_WITH_WALLS: f64 = 938.0;
const FIRST_WITH_A_SIZE: f64 = 1436.0;
const FULL_SIZE: f64 = 300.0;
pub const USUAL_SIZE: u32 = 150;

pub struct Post {
    /// By type: the element's XML, if it has any.
    pub elements: Vec<Option<String>>,
    pub hidden: Vec<bool>,
    pub wraps: bool,
    /// An export does not say.
    pub size: Option<u32>,
}

impl Post {
    pub fn read(file: &[u8]) -> Result<Post, String> {
        if file.len() > MAX_FILE_BYTES {
            return Err(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20));
        }
        let Decoded { text, flaw, .. } = decode_text(file);
        if let Some(flaw) = flaw {
            return Err(format!("it {}; save it as UTF-8", flaw.cause()));
        }
        let Parsed { root, error, skipped, .. } = parse(&text, FileId(0));
        if let Some(error) = error.or(skipped) {
            let line = text[..error.place.span.range().start].split('\n').count();
            return Err(format!("it is not JSON: on line {line}, {}", error.message));
        }
        let root = Item::new(&root).to_value(&text);
        if root.is_array() {
            let elements = elements(&root)?;
            return Ok(Post { elements, hidden: Vec::new(), wraps: true, size: None });
        }
        let (code, metadata) = (unpacked(&root, "code")?, unpacked(&root, "metadata")?);
        let id = root["id"].as_f64().or_else(|| root["id"].as_str()?.parse().ok());
        let id = id.unwrap_or(f64::INFINITY);
        let size = match &metadata["worldScale"] {
            scale if scale.is_null() || id < FIRST_WITH_A_SIZE => f64::from(USUAL_SIZE),
            scale => scale.as_f64().map_or(0.0, |scale| (scale * FULL_SIZE).round()),
        };
        if !(1.0..=GridShape::LONGEST_SIDE.into()).contains(&size) {
            let longest = GridShape::LONGEST_SIDE;
            return Err(format!("its `worldScale` does not give a size from 1 to {longest}"));
        }
        let disabled = metadata["disabled"].as_array().into_iter().flatten();
        Ok(Post {
            elements: elements(code.get("xmls").unwrap_or(&root["xmls"]))?,
            hidden: disabled.map(|is_disabled| *is_disabled == true).collect(),
            wraps: id > LAST_WITH_WALLS,
            size: Some(size as u32),
        })
    }
}

/// A post keeps these parts as JSON inside a text.
fn unpacked(post: &Json, key: &str) -> Result<Json, String> {
    match &post[key] {
        Json::String(text) => {
            serde_json::from_str(text).map_err(|error| format!("its `{key}` is not JSON: {error}"))
        }
        other => Ok(other.clone()),
    }
}

fn elements(xmls: &Json) -> Result<Vec<Option<String>>, String> {
    let xmls = xmls.as_array().ok_or(
        "it is neither an export, which is an array of XML texts, nor a post, \
         which has `xmls` in its `code`",
    )?;
    if !(1..=GridCell::ELEMENTS).contains(&xmls.len()) {
        let (count, most) = (xmls.len(), GridCell::ELEMENTS);
        return Err(format!("it has {count} elements, but a game must have 1 to {most}"));
    }
    let xml = |(number, xml): (usize, &Json)| match xml {
        Json::Null => Ok(None),
        Json::String(xml) => Ok(Some(xml.clone())),
        _ => Err(format!("element {number} is not a string of XML")),
    };
    xmls.iter().enumerate().map(xml).collect()
}
