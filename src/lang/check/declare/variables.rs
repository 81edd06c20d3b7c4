//! Declarations of variables and types.

use std::ops::Range;
use std::sync::Arc;

use super::saved;
use crate::base::words::{nearest, one_of, quoted};
use crate::base::{Access, Diagnostics, List, Span, SymbolKind, Text, Type, TypeMistake, Value};
use crate::content::format::{Declaration, Json, Named, Spanned, TypeName};
use crate::lang::check::literal;
use crate::lang::check::names::{check_identifier, check_variable};
use crate::world::{Catalog, Saves, Slot, can_be_saved};

/// `span` is that of the JSON string.
pub fn declared_type(
    written: &str,
    span: Span,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> Type {
    // With an escape in the string, its bytes are not those of the file.
    let is_plain = span.range().len() == written.len() + 2;
    let part = |range: Range<usize>| {
        let start = span.start as usize + 1;
        if is_plain {
            Span::new(span.file, start + range.start..start + range.end)
        } else {
            span.unquoted()
        }
    };
    let parsed = Type::parse_with(written, &mut |name, range| {
        let structure = catalog.structures.get(name)?;
        diagnostics.symbols.word(Access::Read, SymbolKind::Structure, name, part(range));
        Some(Type::Structure(Arc::clone(structure)))
    });
    let pointed =
        |range: Range<usize>| if range.len() == written.len() { span } else { part(range) };
    match parsed {
        Ok(ty) => return ty,
        Err(TypeMistake::Unknown(range)) => {
            let (name, span) = (&written[range.clone()], pointed(range));
            let built_in =
                Type::NAMED.iter().map(|(name, _)| *name).chain(["list<…>", "map<…, …>"]);
            let error =
                diagnostics.unknown(span, "type", name, built_in.chain(catalog.structures.names()));
            match name.split('<').next().unwrap_or(name) {
                "string" | "str" => error.help("write `text`"),
                "int" | "integer" | "float" => error.help("write `number`"),
                "bool" => error.help("write `boolean`"),
                "list" | "array" => {
                    error.help("a list names the type of its items, as in `list<number>`")
                }
                "map" | "dict" | "dictionary" => error.help(
                    "a map names the types of its keys and its values, as in `map<text, number>`",
                ),
                _ => error,
            };
        }
        Err(TypeMistake::NoKey(range)) => {
            let message =
                format!("{} cannot be the type of a map's keys", quoted(&written[range.clone()]));
            let keys = Type::KEYS.map(|key| key.to_string());
            diagnostics
                .error(pointed(range), message)
                .help(format!("use {}", one_of(keys.iter().map(String::as_str))));
        }
        Err(TypeMistake::TooDeep) => {
            diagnostics
                .error(span, format!("lists nest more than {} deep", List::MAX_DEPTH))
                .help(List::DEPTH_HELP);
        }
    }
    Type::Unknown
}

/// Named ports and their types, in order of name.
pub fn declared_types(
    written: &Named<TypeName>,
    what: &str,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> Vec<(Text, Type)> {
    /// Each call, `return` and send has an input for every one.
    const MOST: usize = 100;
    let declare = |(name, TypeName(ty)): &(_, TypeName)| {
        check_identifier(name, what, diagnostics);
        (name.as_str().into(), declared_type(ty, ty.span, catalog, diagnostics))
    };
    let declared = written.sorted().into_iter().take(MOST).map(declare).collect();
    if let Some((name, _)) = written.0.get(MOST) {
        diagnostics
            .error(name.span, format!("there may be at most {MOST} of these"))
            .help("put some in a list");
        diagnostics.lose(written.keys().map(|name| name.as_str()));
    }
    declared
}

/// A game variable, which alone may be `saved`.
pub fn declare_global(
    name: &Spanned<String>,
    Declaration(json): &Declaration,
    catalog: &mut Catalog,
    diagnostics: &mut Diagnostics,
) {
    check_variable(name, diagnostics);
    let (ty, start) = variable(json, &["type", "value", "saved", "saved_as"], catalog, diagnostics);
    let offset = catalog.start_globals.push(ty.bank(), start);
    let id = catalog.globals.add(name, Slot { ty: ty.clone(), offset, is_global: true });
    let Some(saved) = json.get("saved") else { return };
    let saved_as = json.get("saved_as").map(|json| (json.as_text().unwrap_or_default(), json.span));
    let length = saved_as.map_or(name.len(), |(name, _)| name.len());
    let unsavable = ty.leaves().into_iter().find(|leaf| !can_be_saved(leaf));
    let mistake = match saved.value {
        Json::Boolean(false) => return,
        Json::Boolean(true) if let Some(item) = unsavable => {
            format!("{} cannot be saved", item.described())
        }
        Json::Boolean(true) if !(1..=Saves::LONGEST_NAME).contains(&length) => {
            let most = Saves::LONGEST_NAME;
            match saved_as {
                Some(_) => format!("`saved_as` is a name of 1 to {most} bytes"),
                None => format!("a saved variable's name has at most {most} bytes"),
            }
        }
        Json::Boolean(true) if catalog.saved.variables.len() == Saves::MOST => {
            format!("a game has at most {} saves", Saves::MOST)
        }
        Json::Boolean(true) => {
            return saved::add(&mut catalog.saved.variables, id, name, saved_as, diagnostics);
        }
        _ => "expected `true` or `false`".into(),
    };
    diagnostics.error(saved.span, mistake);
}

/// The type and start value of a variable, or of a field of a structure.
pub fn declared_variable(
    Declaration(json): &Declaration,
    is_field: bool,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> (Type, Value) {
    variable(
        json,
        if is_field { &["type", "value", "saved_as"] } else { &["type", "value"] },
        catalog,
        diagnostics,
    )
}

fn variable(
    json: &Spanned<Json>,
    keys: &[&str],
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> (Type, Value) {
    const LONG_FORM: &str =
        "write `{ \"type\": …, \"value\": … }`, with a type such as `object` or `list<number>`";
    let unknown = (Type::Unknown, Type::Unknown.empty());
    let Json::Object(entries) = &json.value else {
        let Some(value) = literal::plain(json, &json.span.into(), diagnostics) else {
            return unknown;
        };
        let ty = value.ty();
        if !matches!(ty.item().unwrap_or(ty.clone()), Type::Number | Type::Boolean | Type::Text) {
            diagnostics
                .error(json.span, "this start value does not tell the variable's type")
                .help(LONG_FORM);
            return unknown;
        }
        return (ty.clone(), literal::typed(json, &ty, catalog, diagnostics));
    };

    if let Some(key) = entries.keys().find(|key| !keys.contains(&key.as_str())) {
        let error = diagnostics.unknown(key.span, "key", key, keys.iter().copied());
        if key.value == "saved" {
            error.note("only a game variable can be saved");
        } else if entries.get("type").is_none() && nearest(key, ["type"]).is_none() {
            error.note("a map or a structure is written `{ \"type\": \"map<text, number>\", \"value\": { … } }`");
        }
        return unknown;
    }
    let Some((ty, span)) = entries.get("type").and_then(|ty| Some((ty.as_text()?, ty.span))) else {
        diagnostics.error(json.span, "this variable has no type").help(LONG_FORM);
        return unknown;
    };
    let ty = declared_type(ty, span, catalog, diagnostics);
    let start = entries
        .get("value")
        .map_or(ty.empty(), |value| literal::typed(value, &ty, catalog, diagnostics));
    (ty, start)
}
