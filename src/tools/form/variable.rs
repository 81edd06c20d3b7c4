//! A variable's declaration, which is a bare start value or an object with a `type`.

use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub ty: String,
    pub start: Option<Value>,
}

/// The type that can be inferred from a start value, if any.
fn inferred_type(start: &Value) -> Option<String> {
    match start {
        Value::Number(_) => Some("number".into()),
        Value::Bool(_) => Some("boolean".into()),
        Value::String(_) => Some("text".into()),
        Value::Array(items) => {
            let first = inferred_type(items.first().filter(|item| !item.is_array())?);
            let is_uniform = items.iter().all(|item| inferred_type(item) == first);
            is_uniform.then_some(format!("list<{}>", first?))
        }
        _ => None,
    }
}

impl Variable {
    pub fn read(json: &Value) -> Self {
        let (ty, start) = match json.is_object() {
            true => (json["type"].as_str().map(String::from), json.get("value")),
            false => (inferred_type(json), Some(json)),
        };
        Self { ty: ty.unwrap_or("any".into()), start: start.cloned() }
    }

    /// Uses the short form if that loses nothing, unless the type stays and `old` has the long form.
    pub fn in_place_of(&self, old: &Value) -> Value {
        let has_type = |start: &Value| inferred_type(start).as_ref() == Some(&self.ty);
        let empty = [json!(0), json!(false), json!("")].into_iter().find(has_type);
        let has_more = ["saved", "saved_as"].iter().any(|key| old.get(key).is_some());
        match self.start.clone().or(empty).filter(has_type) {
            Some(start) if !has_more && old["type"] != *self.ty => start,
            _ => self.long(old),
        }
    }

    /// Keeps the other keys of `old`.
    pub(super) fn long(&self, old: &Value) -> Value {
        let mut long = old.as_object().cloned().unwrap_or_default();
        long.insert("type".into(), self.ty.clone().into());
        match &self.start {
            Some(start) => long.insert("value".into(), start.clone()),
            None => long.shift_remove("value"),
        };
        long.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_keeps_its_form_unless_that_cannot_hold_it() {
        let started =
            |json: Value, start| Variable { start, ..Variable::read(&json) }.in_place_of(&json);
        assert_eq!(started(json!(3), Some(json!(4.5))), json!(4.5));
        assert_eq!(started(json!("a"), Some(json!("12"))), json!("12"));
        let emptied = started(json!([1, 2]), Some(json!([])));
        assert_eq!(emptied, json!({ "type": "list<number>", "value": [] }));
        let colored = started(json!({ "type": "color" }), Some(json!("#F80")));
        assert_eq!(colored, json!({ "type": "color", "value": "#F80" }));
        let saved = json!({ "type": "number", "value": 1, "saved": true });
        assert_eq!(started(saved, None), json!({ "type": "number", "saved": true }));
    }
}
