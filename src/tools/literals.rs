//! Values as a game's files write them.
//!
//! It never reads a file.

use serde_json::Value as Json;

use crate::base::Value;

/// `null` for a value that no literal spells, or none without the game's names.
pub fn literal_json(value: &Value) -> Json {
    named_literal_json(value, &|_| Json::Null)
}

/// The same, where `name` spells what only the game has names for.
pub fn named_literal_json(value: &Value, name: &dyn Fn(&Value) -> Json) -> Json {
    let inner = |value: &Value| named_literal_json(value, name);
    match value {
        Value::Number(number) => json_number(*number),
        Value::Boolean(boolean) => (*boolean).into(),
        Value::Text(text) => (**text).into(),
        Value::Color(color) => color.to_string().into(),
        Value::Vector(vector) => vector.iter().copied().map(json_number).collect(),
        Value::List(items) => items.iter().map(|item| inner(&item)).collect(),
        Value::Map(map) => {
            let entries = map.sorted(map.len());
            let by_text =
                |&(key, value): &(&Value, _)| Some((key.as_text()?.to_string(), inner(value)));
            let pair = |&(key, value): &(_, _)| Json::Array(vec![inner(key), inner(value)]);
            let object = entries.iter().map(by_text).collect::<Option<_>>();
            object.map_or_else(|| entries.iter().map(pair).collect(), Json::Object)
        }
        Value::Structure(record) => {
            record.fields().map(|(field, value)| (field.name.to_string(), inner(value))).collect()
        }
        _ => name(value),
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
        Json::Object(entries) => {
            let entry =
                |(key, value): (&String, _)| format!("{}: {}", Json::from(&**key), one_line(value));
            format!("{{{}}}", Vec::from_iter(entries.iter().map(entry)).join(", "))
        }
        _ => json.to_string(),
    }
}

/// A text without its quotes, and anything else on one line.
pub fn as_text(json: &Json) -> String {
    json.as_str().map_or_else(|| one_line(json), String::from)
}
