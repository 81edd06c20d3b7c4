//! What the text of a cell means in a column of each type.

use crate::base::words::{number, quoted};
use crate::base::{List, Type, Value};
use crate::content::format::sheet::{Reading, read_number};

/// How spreadsheets and people write `true` and `false`.
const BOOLEANS: [[&str; 2]; 14] = [
    ["true", "false"],
    ["yes", "no"],
    ["y", "n"],
    ["1", "0"],
    ["wahr", "falsch"],
    ["vrai", "faux"],
    ["verdadero", "falso"],
    ["verdadeiro", "falso"],
    ["vero", "falso"],
    ["waar", "onwaar"],
    ["sant", "falskt"],
    ["prawda", "fałsz"],
    ["tosi", "epätosi"],
    ["истина", "ложь"],
];

/// Which decimal marks some numbers have shown: the point, and the comma.
#[derive(Clone, Copy, Default)]
pub struct DecimalMarks(pub [bool; 2]);

/// A cell as the literal that JSON would have for it, or a message and its help.
pub fn plain(
    written: &str,
    ty: &Type,
    marks: DecimalMarks,
    has_plain_points: bool,
) -> Result<Value, (String, String)> {
    let text = written.trim();
    let wrong = |help: &str| (format!("{} is not {}", quoted(text), ty.described()), help.into());
    let as_number = || {
        Some(match (read_number(text)?, marks.0) {
            (Reading::Certain(value, _), _)
            | (Reading::Either(value, _), [true, false])
            | (Reading::Either(_, value), [false, true]) => Ok(value.into()),
            (Reading::Either(value, _), [false, false])
                if has_plain_points && text.contains('.') =>
            {
                Ok(value.into())
            }
            (Reading::Either(a, b), _) => {
                let [small, large] = if a.abs() < b.abs() { [a, b] } else { [b, a] }.map(number);
                Err((
                    format!("{} could be {small} or {large}", quoted(text)),
                    format!("write `{large}` for the whole number, or `{text}0` for the fraction"),
                ))
            }
        })
    };
    let as_boolean = |words: &[[&str; 2]]| {
        let word = text.to_lowercase();
        let side = words.iter().find_map(|pair| pair.iter().position(|known| *known == word));
        side.map(|side| Value::Boolean(side == 0))
    };
    let as_list = || {
        let list = from_json(serde_json::from_str(text).ok().filter(serde_json::Value::is_array)?)?;
        (list.ty().list_depth() <= List::MAX_DEPTH).then_some(list)
    };
    match ty {
        Type::Text => Ok(Value::text(written)),
        _ if text.is_empty() => Ok(ty.empty()),
        Type::Number => as_number().unwrap_or_else(|| {
            Err(wrong("write a plain number, such as `12` or `-0.5`, with no unit or `%`"))
        }),
        Type::Boolean => as_boolean(&BOOLEANS).ok_or_else(|| wrong("write `true` or `false`")),
        Type::Vector => as_list().ok_or_else(|| wrong("write two numbers: `[x, y]`")),
        Type::List(_) => {
            as_list().ok_or_else(|| wrong("write it as JSON does: `[1, 2.5]` or `[\"a\", \"b\"]`"))
        }
        Type::Any => as_number().unwrap_or_else(|| {
            Ok(as_boolean(&BOOLEANS[..1]).or_else(as_list).unwrap_or_else(|| Value::text(written)))
        }),
        _ => Ok(Value::text(text)),
    }
}

/// `serde_json` has bounded the depth.
fn from_json(json: serde_json::Value) -> Option<Value> {
    use serde_json::Value as Json;
    Some(match json {
        Json::Null => Value::None,
        Json::Bool(boolean) => Value::Boolean(boolean),
        Json::Number(number) => Value::Number(number.as_f64()?),
        Json::String(text) => Value::text(&text),
        Json::Array(items) => Value::list(items.into_iter().map(from_json).collect::<Option<_>>()?),
        Json::Object(_) => return None,
    })
}
