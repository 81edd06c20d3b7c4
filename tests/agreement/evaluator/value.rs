//! Values, each with its own copy of all that it holds.

use std::cmp::Ordering;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    None,
    Number(f64),
    Boolean(bool),
    Text(String),
    Vector(f64, f64),
    /// By how many were made before it.
    Object(usize),
    Kind(String),
    List(Vec<Value>),
    /// By ascending key.
    Map(Vec<(Value, Value)>),
    /// Of a structure. A colour's channels and a Function's outputs are kept so too.
    Record(String, BTreeMap<String, Value>),
}

/// The types of a map's keys and values.
pub fn entry_types(map: &str) -> Option<(&str, &str)> {
    map.strip_prefix("map<")?.strip_suffix('>')?.split_once(", ")
}

pub fn item_type(list: &str) -> Option<&str> {
    list.strip_prefix("list<")?.strip_suffix('>')
}

impl Value {
    /// Of a type that is no structure.
    pub fn empty(ty: &str) -> Value {
        match ty {
            "number" | "any" => Value::Number(0.0),
            "boolean" => Value::Boolean(false),
            "text" => Value::Text(String::new()),
            "vector" => Value::Vector(0.0, 0.0),
            "object" | "kind" => Value::None,
            _ if entry_types(ty).is_some() => Value::Map(Vec::new()),
            _ => Value::List(Vec::new()),
        }
    }

    pub fn fits(&self, ty: &str) -> bool {
        match (self, ty) {
            (Value::List(items), _) if let Some(ty) = item_type(ty) => {
                items.iter().all(|item| item.fits(ty))
            }
            (Value::Map(entries), _) if let Some((keys, values)) = entry_types(ty) => {
                entries.iter().all(|(key, value)| key.fits(keys) && value.fits(values))
            }
            (Value::Record(name, _), _) if name == ty => true,
            (_, "any")
            | (Value::None, "object" | "kind")
            | (Value::Number(_), "number")
            | (Value::Boolean(_), "boolean")
            | (Value::Text(_), "text")
            | (Value::Vector(..), "vector")
            | (Value::Object(_), "object")
            | (Value::Kind(_), "kind") => true,
            _ => false,
        }
    }

    pub fn number(&self) -> Option<f64> {
        if let Value::Number(number) = *self { Some(number) } else { None }
    }

    pub fn is_true(&self) -> bool {
        *self == Value::Boolean(true)
    }

    pub fn size(&self) -> usize {
        match self {
            Value::Text(text) => text.len() / 8,
            Value::List(items) => items.iter().map(|item| 1 + item.size()).sum(),
            Value::Map(entries) => entries.iter().map(|(_, value)| 1 + value.size()).sum(),
            Value::Record(_, fields) => fields.values().map(Value::size).sum(),
            _ => 0,
        }
    }

    /// Where this key is among a map's entries, or else where it would go. A NaN has no place.
    pub fn key_among(&self, entries: &[(Value, Value)]) -> Option<Result<usize, usize>> {
        self.order(self)?;
        Some(entries.binary_search_by(|(key, _)| key.order(self).unwrap()))
    }

    fn order(&self, other: &Value) -> Option<Ordering> {
        let rank = |key: &Value| match key {
            Value::Number(number) => (*number, 0.0, String::new()),
            Value::Vector(x, y) => (*y, *x, String::new()),
            Value::Object(age) => (*age as f64, 0.0, String::new()),
            Value::Text(text) => (0.0, 0.0, text.clone()),
            _ => (-1.0, 0.0, String::new()),
        };
        rank(self).partial_cmp(&rank(other))
    }

    /// A later key wins.
    pub fn map(given: impl IntoIterator<Item = (Value, Value)>) -> Option<Value> {
        let mut entries = Vec::new();
        for (key, value) in given {
            match key.key_among(&entries)? {
                Ok(at) => entries[at].1 = value,
                Err(at) => entries.insert(at, (key, value)),
            }
        }
        Some(Value::Map(entries))
    }

    pub fn field(&self, name: &str) -> Value {
        let Value::Record(_, fields) = self else { panic!("{self:?} has no fields") };
        fields[name].clone()
    }

    /// The position that this names among so many things.
    pub fn index_among(&self, count: usize) -> Option<usize> {
        (0..count).find(|&at| *self == Value::Number(at as f64))
    }
}

/// As JavaScript prints it.
pub fn print_number(number: f64) -> String {
    match number {
        0.0 => "0".into(),
        _ if number.is_nan() => "NaN".into(),
        _ if number < 0.0 => format!("-{}", print_number(-number)),
        f64::INFINITY => "Infinity".into(),
        _ => {
            // Of two shortest forms that are as near, JavaScript takes the even one.
            let digits = format!("{number:e}").find('e').unwrap().saturating_sub(2);
            let even = format!("{number:.digits$e}");
            let written = if even.parse() == Ok(number) { even } else { format!("{number:e}") };
            let (mantissa, exponent) = written.split_once('e').unwrap();
            let (digits, exponent) = (mantissa.replace('.', ""), exponent.parse::<i32>().unwrap());
            let point = exponent.unsigned_abs() as usize + 1;
            match exponent {
                21.. | ..=-7 => format!("{mantissa}e{exponent:+}"),
                ..0 => format!("0.{}{digits}", "0".repeat(point - 2)),
                _ if digits.len() <= point => format!("{digits:0<point$}"),
                _ => format!("{}.{}", &digits[..point], &digits[point..]),
            }
        }
    }
}
