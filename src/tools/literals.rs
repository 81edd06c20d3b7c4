//! Values as a game's files write them.
//!
//! It never reads a file.

use serde_json::Value as Json;

use crate::base::Value;

/// `null` for a value that no literal spells, or none without the game's names.
pub fn literal_json(value: &Value) -> Json {
    match value {
        Value::Number(number) => json_number(*number),
        Value::Boolean(boolean) => (*boolean).into(),
        Value::Text(text) => (**text).into(),
        Value::Color(color) => color.to_string().into(),
        Value::Vector(vector) => vector.iter().copied().map(json_number).collect(),
        Value::List(items) => items.iter().map(|item| literal_json(&item)).collect(),
        _ => Json::Null,
    }
}

/// A whole number is written with no point.
pub fn json_number(number: f64) -> Json {
    whole(number).map_or_else(|| number.into(), Json::from)
}

pub fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
}

pub fn one_line(json: &Json) -> String {
    match json {
        Json::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(one_line)).join(", "))
        }
        _ => json.to_string(),
    }
}

/// A text without its quotes, and anything else on one line.
pub fn as_text(json: &Json) -> String {
    json.as_str().map_or_else(|| one_line(json), String::from)
}
