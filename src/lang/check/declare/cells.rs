//! What the text of a cell means in a column of each type.

use crate::base::words::{number, quoted};
use crate::base::{Diagnostics, List, Span, Spelling, SymbolIndex, Type, Value};
use crate::content::format::sheet::{Field, Reading, read_number};
use crate::content::format::{Json, Spanned, parse_json};
use crate::lang::check::literal;
use crate::world::Catalog;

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
        (list.ty().depth() <= List::MAX_DEPTH).then_some(list)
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

/// A cell that holds a map or a structure, written as a start value is.
pub fn keyed(
    cell: &Field,
    span: Span,
    ty: &Type,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> Option<Value> {
    let Some(mut json) = parse_json(&cell.text, span.file) else {
        diagnostics
            .error(span, format!("{} is not {}", quoted(cell.text.trim()), ty.described()))
            .help("write it as JSON does, as in `{ \"count\": 2 }`");
        return None;
    };
    // In a quoted cell the file has each quote twice.
    let quotes = Vec::from_iter(cell.text.match_indices('"').map(|(at, _)| at as u32));
    let is_quoted = span.range().len() >= cell.text.len() + quotes.len() + 2;
    let extra = u32::from(is_quoted);
    let in_file = |at: u32| {
        (span.start + at + extra * (1 + quotes.partition_point(|&quote| quote < at) as u32))
            .min(span.end)
    };
    relocate(&mut json, &|part, is_string| {
        let inset = extra * u32::from(is_string);
        Span { start: in_file(part.start) + inset, end: in_file(part.end) - inset, ..span }
    });
    let (errors, indexed) = (
        diagnostics.error_count(),
        [diagnostics.symbols.texts.len(), diagnostics.symbols.uses.len()],
    );
    let value = literal::typed(&json, ty, catalog, diagnostics);
    let (SymbolIndex { texts, uses, .. }, spelling) =
        (&mut diagnostics.symbols, Spelling::InCell { is_quoted });
    texts[indexed[0]..].iter_mut().for_each(|text| text.spelling = spelling);
    uses[indexed[1]..].iter_mut().for_each(|used| used.spelling = spelling);
    (diagnostics.error_count() == errors).then_some(value)
}

/// The parser has bounded the depth.
fn relocate(json: &mut Spanned<Json>, moved: &impl Fn(Span, bool) -> Span) {
    json.span = moved(json.span, json.as_text().is_some());
    match &mut json.value {
        Json::Array(items) => items.iter_mut().for_each(|item| relocate(item, moved)),
        Json::Object(entries) => {
            for (key, value) in &mut entries.0 {
                key.span = moved(key.span, true);
                relocate(value, moved);
            }
        }
        _ => {}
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
