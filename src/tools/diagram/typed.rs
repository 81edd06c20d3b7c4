//! Between what a person types in a field and the JSON that it stands for.

use serde_json::{Value, json};

use super::InputFacts;
use crate::base::words::{continues_identifier, is_identifier};
use crate::base::{DIRECTIONS, Literal, Type};
use crate::lang::registry::Sort;
use crate::tools::literals::{json_number, one_line};

/// How one input reads what is typed in it.
pub struct Reader<'a> {
    pub sort: Sort,
    pub facts: &'a InputFacts,
    pub locals: &'a [String],
    pub is_node: Box<dyn Fn(&str) -> bool + 'a>,
}

impl Reader<'_> {
    /// `None` leaves the input out.
    pub fn read(&self, typed: &str) -> Result<Option<Value>, String> {
        let trimmed = typed.trim();
        if trimmed.is_empty() {
            return Ok(None);
        }
        if self.sort == Sort::Parameter {
            return self.parameter(trimmed).map(Some);
        }
        let expression = |text: &str| Ok(Some(json!({ "expr": text })));
        match trimmed.strip_prefix('=').map(str::trim_start) {
            Some("") => Err("write an expression after the `=`".into()),
            Some(text) => expression(text),
            None if self.sort == Sort::PortOnly => expression(trimmed),
            None => self.literal(typed).map_or_else(|| expression(trimmed), |json| Ok(Some(json))),
        }
    }

    /// A literal on one line, with quotes only where it would read as something else without.
    pub fn show(&self, literal: &Value) -> String {
        let bare = match literal {
            Value::Null => return "none".into(),
            Value::String(text) => Some(text.clone()),
            Value::Array(items) if self.sort == Sort::Parameter => {
                let names: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
                names.map(|names| names.join(", "))
            }
            _ => None,
        };
        let reads_back = |text: &String| {
            !text.contains(char::is_control)
                && text.trim() == text
                && self.read(text).is_ok_and(|read| read.as_ref() == Some(literal))
        };
        bare.filter(reads_back).unwrap_or_else(|| one_line(literal))
    }

    fn parameter(&self, typed: &str) -> Result<Value, String> {
        if self.facts.is_variable {
            return Ok(typed.trim_start_matches('=').trim_start().into());
        }
        self.literal(typed).ok_or_else(|| {
            let expected = self.facts.literals.first().unwrap_or(&Type::Any).described();
            format!("expected {expected}; this is a parameter, which takes only a literal")
        })
    }

    fn literal(&self, typed: &str) -> Option<Value> {
        // Any text can be a name, so names are tried last.
        let types = || self.facts.literals.iter();
        let formed = types().find_map(|ty| self.formed(typed.trim(), ty));
        formed.or_else(|| types().find_map(|ty| self.worded(typed, ty)))
    }

    /// A literal that is known by its form.
    fn formed(&self, typed: &str, ty: &Type) -> Option<Value> {
        let json = || serde_json::from_str::<Value>(typed).ok();
        match ty {
            Type::Number => number(typed),
            Type::Boolean => json().filter(Value::is_boolean),
            Type::Vector => vector(typed),
            Type::Color => typed.starts_with('#').then(|| typed.into()),
            Type::List(_) => json().filter(|json| json.is_array() && !has_object(json)),
            Type::Any if typed == "none" => Some(Value::Null),
            Type::Any => json().filter(|json| !has_object(json)).or_else(|| number(typed)),
            _ if ty.is_reference() && typed == "none" => Some(Value::Null),
            _ => json().filter(Value::is_string),
        }
    }

    /// A text or a name with no quotes.
    fn worded(&self, typed: &str, ty: &Type) -> Option<Value> {
        let trimmed = typed.trim();
        let is_parameter = self.sort == Sort::Parameter;
        match ty {
            // Where a number would do as well, a name is less likely than a variable.
            Type::Text if self.facts.literals.len() > 1 && self.is_computed(trimmed) => None,
            Type::Text => Some(typed.into()),
            Type::Any if looks_computed(trimmed) || trimmed.starts_with('[') => None,
            Type::Any => Some(typed.into()),
            Type::List(_) if is_parameter => {
                let names = trimmed.trim_start_matches('[').trim_end_matches(']').split(',');
                Some(names.map(str::trim).filter(|name| !name.is_empty()).collect())
            }
            _ if matches!(ty.literal(), Literal::Name(_)) => {
                (is_parameter || !self.is_computed(trimmed)).then(|| trimmed.into())
            }
            _ => None,
        }
    }

    fn is_computed(&self, typed: &str) -> bool {
        let (word, rest) = first_word(typed);
        looks_computed(typed)
            || typed.starts_with(['[', '(', '\''])
            || typed.starts_with("local.")
            || self.locals.iter().any(|local| local == word)
            || (rest.starts_with('.') && (self.is_node)(word))
    }
}

/// On a port, a map or a structure is no literal, but an expression.
fn has_object(json: &Value) -> bool {
    json.is_object() || json.as_array().is_some_and(|items| items.iter().any(has_object))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !continues_identifier(c)).unwrap_or(text.len()))
}

fn looks_computed(typed: &str) -> bool {
    let (word, rest) = first_word(typed);
    typed.starts_with(['$', '@', '{'])
        || (word == "self" && (rest.is_empty() || rest.starts_with('.')))
        || (is_identifier(word) && rest.starts_with(['(', '{']))
}

fn number(typed: &str) -> Option<Value> {
    let loose = || typed.parse().ok().filter(|number: &f64| number.is_finite()).map(json_number);
    serde_json::from_str(typed).ok().filter(Value::is_number).or_else(loose)
}

fn vector(typed: &str) -> Option<Value> {
    if DIRECTIONS.iter().any(|(name, _)| *name == typed) {
        return Some(typed.into());
    }
    let parts = typed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(typed);
    let (x, y) = parts.split_once(',')?;
    Some(json!([number(x.trim())?, number(y.trim())?]))
}
