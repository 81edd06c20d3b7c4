//! Saved values as JSON, for their files and for the scripts that carry them.
//!
//! What JSON has no word for is an object with one key that names its type: `{ "vector": [3, 4] }`.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::json;

use crate::assets::{png, read_canvas, read_scene, write_scene};
use crate::base::words::{number, quoted};
use crate::base::{Color, Diagnostic, GridCopy, List, Text, Value};
use crate::format::{Json, Spanned};
use crate::world::Catalog;

pub type SavedValues = BTreeMap<Text, Value>;

pub fn encode(value: &Value, catalog: &Catalog) -> serde_json::Value {
    let numeric = |value: f64| match number(value) {
        written if value.is_finite() => written.parse().unwrap_or_default(),
        written => json!({ "number": written }),
    };
    match value {
        Value::None | Value::Object(_) | Value::Sprite(_) | Value::Tilemap(_) => json!(null),
        Value::Number(value) => numeric(*value),
        Value::Boolean(boolean) => json!(boolean),
        Value::Text(text) => json!(**text),
        Value::List(items) => items.iter().map(|item| encode(item, catalog)).collect(),
        Value::Vector(vector) => json!({ "vector": vector.map(numeric) }),
        Value::Color(color) => json!({ "color": color.to_string() }),
        Value::Kind(kind) => json!({ "kind": **catalog.kinds.name(*kind) }),
        &Value::Element(element) => {
            let name = catalog.grid.names.get(usize::from(element));
            json!({ "element": name.map_or(json!(element), |name| json!(**name)) })
        }
        Value::Canvas(canvas) => {
            json!({ "canvas": BASE64.encode(png(canvas.size(), &canvas.rgba)) })
        }
        Value::Grid(copy) => {
            let elements: Vec<&str> = copy.elements.iter().map(|name| &**name).collect();
            let scene = BASE64.encode(write_scene(copy.size, &copy.cells));
            json!({ "grid": { "elements": elements, "scene": scene } })
        }
    }
}

/// Reads values, and refuses them once they would take more than `room` bytes.
pub struct Decoder<'a> {
    pub catalog: &'a Catalog,
    pub room: u64,
}

impl Decoder<'_> {
    pub fn value(&mut self, json: &Spanned<Json>) -> Result<Value, Box<Diagnostic>> {
        self.nested(json, 0)
    }

    /// The same for the save with this name, which must fit the saved variable of that name if there is one. One
    /// that is refused takes no room.
    pub fn saved(&mut self, name: &str, json: &Spanned<Json>) -> Result<Value, Box<Diagnostic>> {
        let room = self.room;
        let fitting = self.value(json).and_then(|value| match self.catalog.saved_type(name) {
            Some(ty) if !ty.holds(&value) => {
                let message = format!("expected {}, found {}", ty.described(), value.described());
                Err(Box::new(Diagnostic::error(json.span, message)))
            }
            _ => Ok(value),
        });
        fitting.inspect_err(|_| self.room = room)
    }

    fn nested(&mut self, json: &Spanned<Json>, depth: u32) -> Result<Value, Box<Diagnostic>> {
        let wrong = |message: &str| Box::new(Diagnostic::error(json.span, message));
        let value = match &json.value {
            Json::Null => Value::None,
            Json::Boolean(boolean) => Value::Boolean(*boolean),
            Json::Number(number) => Value::Number(*number),
            Json::Text(text) => Value::text(text),
            Json::Array(_) if depth >= List::MAX_DEPTH => {
                return Err(wrong("these lists nest too deep"));
            }
            Json::Array(items) => {
                let items = items.iter().map(|item| self.nested(item, depth + 1));
                return Ok(Value::list(items.collect::<Result<_, _>>()?));
            }
            Json::Object(entries) => match &entries.0[..] {
                [(ty, inner)] => self
                    .typed(ty, inner)
                    .ok_or_else(|| wrong(&format!("this is no saved {}", quoted(ty))))?,
                _ => {
                    return Err(wrong("expected one key, which names the type of the saved value"));
                }
            },
        };
        let bytes = value.weight() + if depth > 0 { List::ITEM_BYTES } else { 0 };
        self.room =
            self.room.checked_sub(bytes).ok_or_else(|| wrong("the saved values are too large"))?;
        Ok(value)
    }

    /// A kind or an element that the game no longer has is read as the empty one.
    fn typed(&self, ty: &str, json: &Json) -> Option<Value> {
        let numeric = |json: &Json| match json {
            Json::Number(number) => Some(*number),
            _ => json.get("number")?.as_text()?.parse().ok(),
        };
        Some(match (ty, json) {
            ("number", Json::Text(written)) => Value::Number(written.parse().ok()?),
            ("vector", Json::Array(axes)) if let [x, y] = &axes[..] => {
                Value::Vector([numeric(x)?, numeric(y)?])
            }
            ("color", Json::Text(written)) => Value::Color(Color::parse(written)?),
            ("kind", Json::Text(name)) => {
                self.catalog.kinds.find(name).map_or(Value::None, Value::Kind)
            }
            ("element", Json::Text(name)) => {
                Value::Element(self.catalog.elements.find(name).unwrap_or(0) as u8)
            }
            ("element", &Json::Number(number)) => Value::Element(number as u8),
            ("canvas", Json::Text(file)) => {
                Value::Canvas(Arc::new(read_canvas(&BASE64.decode(file).ok()?)?))
            }
            ("grid", _) if let Json::Array(names) = &json.get("elements")?.value => {
                let names = names.iter().map(|name| name.as_text().map(Text::from));
                let (size, cells) =
                    read_scene(&BASE64.decode(json.get("scene")?.as_text()?).ok()?).ok()?;
                Value::Grid(Arc::new(GridCopy::new(size, names.collect::<Option<_>>()?, cells)))
            }
            _ => return None,
        })
    }
}
