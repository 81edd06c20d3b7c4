//! Values, each with its own copy of all that it holds.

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
}

pub fn item_type(list: &str) -> Option<&str> {
    list.strip_prefix("list<")?.strip_suffix('>')
}

impl Value {
    pub fn empty(ty: &str) -> Value {
        match ty {
            "number" | "any" => Value::Number(0.0),
            "boolean" => Value::Boolean(false),
            "text" => Value::Text(String::new()),
            "vector" => Value::Vector(0.0, 0.0),
            "object" | "kind" => Value::None,
            _ => Value::List(Vec::new()),
        }
    }

    pub fn fits(&self, ty: &str) -> bool {
        match (self, ty) {
            (Value::List(items), _) if let Some(ty) = item_type(ty) => {
                items.iter().all(|item| item.fits(ty))
            }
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
            _ => 0,
        }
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
