//! Between what a person types in a field and the JSON that it stands for.

use serde_json::{Value, json};

use super::{Field, Form, Shape};
use crate::base::Color;
use crate::base::words::{count, quoted, shortened};
use crate::content::format::json::{entries, parse_value};
use crate::tools::literals::{as_text, json_number, one_line};

/// A value as a field shows it.
pub fn shown(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        _ => as_text(value),
    }
}

fn number(typed: &str) -> Result<Value, String> {
    let number = typed.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.map(json_number).ok_or_else(|| format!("{} is not a number.", quoted(typed.trim())))
}

impl Field {
    /// What its text box holds. A line break is shown as `\n`, so a backslash before an `n` is doubled.
    pub fn text(&self) -> String {
        match (self.shape(), self.shown()) {
            (_, None) => String::new(),
            (Shape::Expression, Some(value)) => format!("={}", shown(&value["expr"])),
            (Shape::Text, Some(Value::String(text))) => {
                text.replace("\\n", "\\\\n").replace('\n', "\\n")
            }
            (Shape::List(_), Some(Value::Array(items))) => {
                Vec::from_iter(items.iter().map(shown)).join(", ")
            }
            (Shape::Json, Some(value @ Value::String(text))) if parse_value(text).is_none() => {
                shown(value)
            }
            (Shape::Json, Some(value)) => one_line(value),
            (_, Some(value)) => shown(value),
        }
    }

    /// The value for what is typed in that box. `None` leaves it out.
    pub fn read(&self, typed: &str) -> Result<Option<Value>, String> {
        let (trimmed, may) = (typed.trim(), |shape| self.shapes().contains(&shape));
        if let Some(expression) = trimmed.strip_prefix('=').filter(|_| may(Shape::Expression)) {
            return Ok(Some(json!({ "expr": expression.trim_start() })));
        }
        let literal = match self.shape() {
            Shape::Expression => &self.shapes()[0],
            _ if self.is_misshapen() => &self.shapes()[0],
            shape => shape,
        };
        let numbers = || {
            let parts = trimmed.split(|c: char| c.is_whitespace() || "[,]".contains(c));
            parts.filter(|part| !part.is_empty()).map(number).collect::<Result<Value, _>>()
        };
        let may_be_list = self.shapes().iter().any(|shape| matches!(shape, Shape::List(_)));
        Ok(Some(match literal {
            Shape::Text if !typed.is_empty() => {
                let lines = typed.split("\\\\n").map(|part| part.replace("\\n", "\n"));
                Vec::from_iter(lines).join("\\n").into()
            }
            // An empty text may be meant, where leaving it out would give another.
            Shape::Text if self.description.default.is_some() => "".into(),
            _ if trimmed.is_empty() => return Ok(None),
            Shape::Number if may_be_list => number(typed).or_else(|_| numbers())?,
            Shape::Number => number(typed)?,
            Shape::Numbers(_) => numbers()?,
            Shape::List(_) if !self.is_misshapen() => numbers()?,
            Shape::Color => {
                let written = format!("#{}", trimmed.trim_start_matches('#'));
                let help = || format!("{} is not a colour. Write `#RRGGBB`.", quoted(trimmed));
                Color::parse(&written).map(|_| written.into()).ok_or_else(help)?
            }
            Shape::Prose | Shape::Name { .. } | Shape::File { .. } | Shape::TypeName => {
                trimmed.into()
            }
            _ => parse_value(trimmed).unwrap_or_else(|| trimmed.into()),
        }))
    }

    /// Its array of numbers, with one of them as it has been typed.
    pub fn read_number(
        &self,
        index: usize,
        typed: &str,
        form: &Form,
    ) -> Result<Option<Value>, String> {
        if typed.trim().is_empty() || typed.trim().starts_with('=') || typed.contains(',') {
            return self.read(typed);
        }
        let mut numbers = self.shown().cloned().unwrap_or_else(|| self.blank(self.shape(), form));
        numbers[index] = number(typed)?;
        Ok(Some(numbers))
    }

    /// A few words on what a group holds.
    pub fn summary(&self, form: &Form) -> String {
        const MOST: usize = 8;
        let Some(value) = self.shown() else { return String::new() };
        let is_plain = |it: &Value| !it.is_array() && !it.is_object();
        let words: Vec<String> = match (self.shape(), value) {
            (_, Value::Array(items)) if items.iter().take(MOST).all(is_plain) => {
                items.iter().take(MOST).map(shown).collect()
            }
            (_, Value::Array(items)) => {
                return count(items.len(), self.noun(form)).replace("entrys", "entries");
            }
            (Shape::Record(_), _) => {
                let word = |(key, it): (&String, &Value)| match it {
                    Value::String(text) => text.clone(),
                    _ if is_plain(it) => format!("{key} {}", shown(it)),
                    _ => key.clone(),
                };
                entries(value).take(MOST).map(word).collect()
            }
            _ => entries(value).take(MOST).map(|(key, _)| key.clone()).collect(),
        };
        shortened(&words.join(", "), 160).replace(char::is_control, " ")
    }
}
