//! Literals: from JSON to a value, and from there to the type that is expected of it.

use crate::base::words::{grouped, quoted};
use crate::base::{
    Access, Budget, Color, DIRECTIONS, Diagnostic, Diagnostics, List, Map, NameList, ObjectId,
    Place, Spelling, Structure, SymbolKind, Type, Value,
};
use crate::content::format::{Json, Spanned};
use crate::world::Catalog;

pub const KEYED_HELP: &str = "on a port, a map or a structure comes from a wire or an expression, as in `{ \"expr\": \"{'gel': 2}\" }`";

/// The value as written, in which no text is a name yet.
pub fn plain(json: &Spanned<Json>, place: &Place, diagnostics: &mut Diagnostics) -> Option<Value> {
    let value = convert(json, place, diagnostics)?;
    if value.ty().depth() > List::MAX_DEPTH {
        diagnostics
            .error(place.at(json.span), format!("lists nest more than {} deep", List::MAX_DEPTH));
        return None;
    }
    Some(value)
}

fn convert(json: &Spanned<Json>, place: &Place, diagnostics: &mut Diagnostics) -> Option<Value> {
    Some(match &json.value {
        Json::Null => Value::None,
        Json::Boolean(boolean) => Value::Boolean(*boolean),
        Json::Number(number) => Value::Number(*number),
        Json::Text(text) => {
            diagnostics.symbols.text(text, json.span.unquoted(), Spelling::Json);
            Value::text(text)
        }
        Json::Array(items) => Value::list(
            items.iter().map(|item| convert(item, place, diagnostics)).collect::<Option<_>>()?,
        ),
        Json::Object(_) => {
            diagnostics.error(place.at(json.span), "expected a literal, found a JSON object").help(
                "only a number, text, `true`, `false`, `null` or an array of those can stand here",
            );
            return None;
        }
    })
}

/// Reads a literal as a value of type `expected`.
pub fn typed(
    json: &Spanned<Json>,
    expected: &Type,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> Value {
    let place = json.span.into();
    let value = match (&json.value, expected) {
        (_, Type::Unknown) if json.as_object().is_some() => None,
        _ if expected.is_keyed() => keyed(json, expected, catalog, diagnostics),
        _ => plain(json, &place, diagnostics)
            .and_then(|value| resolve(&value, expected, catalog, &place, diagnostics)),
    };
    value.unwrap_or_else(|| expected.empty())
}

/// The same for a map, a structure or lists of those. The type bounds the depth.
fn keyed(
    json: &Spanned<Json>,
    expected: &Type,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> Option<Value> {
    let budget = &mut Budget { work: i64::MAX, ..Budget::new(catalog.limits) };
    let value = match (&json.value, expected) {
        (Json::Array(items), Type::List(item)) => items
            .iter()
            .map(|it| typed(it, item, catalog, diagnostics))
            .collect::<List>()
            .counted(budget),
        (Json::Object(entries), Type::Map(types))
            if types[0] == Type::Text || entries.0.is_empty() =>
        {
            let entry = |(key, value): &(Spanned<String>, _)| {
                (Value::text(key), typed(value, &types[1], catalog, diagnostics))
            };
            Map::of(entries.iter().map(entry)).and_then(|map| map.counted(budget))
        }
        (Json::Array(pairs), Type::Map(types)) => {
            let mut entry = |pair: &Spanned<Json>| match &pair.value {
                Json::Array(parts) if let [key, value] = &parts[..] => Some((
                    typed(key, &types[0], catalog, diagnostics),
                    typed(value, &types[1], catalog, diagnostics),
                )),
                _ => {
                    diagnostics
                        .error(pair.span, "expected a key and its value")
                        .help("write `[key, value]`");
                    None
                }
            };
            Map::of(pairs.iter().filter_map(&mut entry)).and_then(|map| map.counted(budget))
        }
        (Json::Object(fields), Type::Structure(structure)) => {
            let field = |(name, value): &(Spanned<String>, _)| {
                let position = field_position(
                    structure,
                    name,
                    name.span.unquoted().into(),
                    Access::Set,
                    diagnostics,
                )?;
                Some((position, typed(value, &structure.fields[position].ty, catalog, diagnostics)))
            };
            structure.with(fields.iter().filter_map(field)).counted(budget)
        }
        (found, _) => {
            diagnostics
                .error(
                    json.span,
                    format!("expected {}, found {}", expected.described(), found.described()),
                )
                .help(match expected {
                    Type::Map(types) if types[0] == Type::Text => "write `{ \"key\": value }`",
                    Type::Map(_) => {
                        "with keys other than text, write an array of pairs: `[[key, value]]`"
                    }
                    Type::List(_) => "a list is written in brackets, even with one item: `[…]`",
                    _ => "write `{ \"field\": value }`",
                });
            return None;
        }
    };
    value.map_err(|fault| diagnostics.push(Diagnostic::of_fault(json.span, &fault))).ok()
}

/// The field of a structure that is named at `place`. It records the use, and reports an unknown name.
pub fn field_position(
    structure: &Structure,
    name: &str,
    place: Place,
    access: Access,
    diagnostics: &mut Diagnostics,
) -> Option<usize> {
    let position = structure.position(name);
    diagnostics.symbols.word(
        access,
        SymbolKind::Field.of(SymbolKind::Structure.named(&structure.name)),
        name,
        place.span,
    );
    if position.is_none() {
        diagnostics.unknown(place, "field", name, structure.field_names()).message =
            format!("{} has no field {}", quoted(&structure.name), quoted(name));
    }
    position
}

/// Makes a literal the `expected` type: text may name something that the game declares, a direction or a
/// colour, and two numbers may be a vector.
pub fn resolve(
    value: &Value,
    expected: &Type,
    catalog: &Catalog,
    place: &Place,
    diagnostics: &mut Diagnostics,
) -> Option<Value> {
    if let (Value::Text(_), Some(kind)) = (value, SymbolKind::of_type(expected)) {
        diagnostics.symbols.literal(Access::Read, kind, place.span);
    }
    if let Value::Text(name) = value
        && let Some(found) = look_up(name, expected, catalog)
    {
        return found.map_err(|(what, known)| {
let is_kind = *expected == Type::Object && catalog.kinds.find(name).is_some();
let error = diagnostics.unknown(place.clone(), what, name, known);
if is_kind { error.help("that is a kind of object; give one of them a `name` in the `scene`, and use that"); }
}).ok();
    }
    let limits = catalog.limits;
    let (message, help) = match (value, expected) {
        (Value::Text(written), Type::Color) => match Color::parse(written) {
            Some(color) => return Some(Value::Color(color)),
            None => (
                format!("{} is not a colour", quoted(written)),
                Some("write `#RRGGBB` or `#RRGGBBAA`"),
            ),
        },
        (Value::Text(text), _) if text.len() as u64 > limits.text => (
            format!("a text holds at most {} bytes", grouped(limits.text)),
            Some("raise `limits.text` in game.json"),
        ),
        (Value::List(list), Type::Vector)
            if list.len() == 2 && value.ty() == Type::Number.list() =>
        {
            return Some(Value::Vector([
                list.item(0.0).ok()?.to_scalar(),
                list.item(1.0).ok()?.to_scalar(),
            ]));
        }
        (Value::List(list), _) if list.len() as u64 > limits.items => (
            format!("a list holds at most {} items", grouped(limits.items)),
            Some("raise `limits.items` in game.json"),
        ),
        (Value::List(list), Type::List(item)) => {
            let items = list.iter().map(|value| resolve(&value, item, catalog, place, diagnostics));
            return Some(Value::list(items.collect::<Option<_>>()?));
        }
        _ if expected.holds(value) => return Some(value.clone()),
        _ => (
            format!("expected {}, found {}", expected.described(), value.ty().described()),
            advice(value, expected),
        ),
    };
    diagnostics.error(place.clone(), message).help = help.map(String::from);
    None
}

/// What a name should have been the name of, and the names that there are.
type Unknown<'a> = (&'static str, Box<dyn Iterator<Item = &'a str> + 'a>);

/// What a name stands for, if values of this type are written as names.
fn look_up<'a>(name: &str, ty: &Type, catalog: &'a Catalog) -> Option<Result<Value, Unknown<'a>>> {
    let Catalog { placement_names: placements, tilemaps, kinds, elements, sprites, .. } = catalog;
    let placed = || placements.get(name).map(|&id| Value::Object(ObjectId::placed(id)));
    let is_location = move |name: &&str| {
        placements.get(name).is_some_and(|id| catalog.locations.binary_search(id).is_ok())
    };
    let (found, what, known) = match ty {
        Type::Object => (placed(), "placement named", placements.all()),
        Type::Location => {
            let known = Box::new(placements.names().filter(is_location));
            (placed().filter(|_| is_location(&name)), "location", known as _)
        }
        Type::Kind => (kinds.find(name).map(Value::Kind), "kind of object", kinds.all()),
        Type::Element => {
            (elements.find(name).map(|it| Value::Element(it as u8)), "element", elements.all())
        }
        Type::Tilemap => {
            let found = tilemaps.get(name).map(|it| it.clone().map_or(Value::None, Value::Tilemap));
            (found, "tilemap", tilemaps.all())
        }
        Type::Sprite => {
            let found = sprites.get(name).map(|it| it.clone().map_or(Value::None, Value::Sprite));
            (found, "sprite", sprites.all())
        }
        Type::Vector if !looks_computed(name) => {
            let found = DIRECTIONS.iter().find(|(known, _)| *known == name);
            let known = Box::new(DIRECTIONS.iter().map(|(known, _)| *known));
            (found.map(|(_, vector)| Value::Vector(vector.map(f64::from))), "direction", known as _)
        }
        _ => return None,
    };
    Some(found.ok_or((what, known)))
}

fn advice(value: &Value, expected: &Type) -> Option<&'static str> {
    match (value, expected) {
        (Value::Text(text), _) if looks_computed(text) => {
            Some("this is plain text; to compute a value, write `{ \"expr\": … }`")
        }
        (Value::Text(text), Type::Number) if text.trim().parse::<f64>().is_ok() => {
            Some("remove the quotes")
        }
        (Value::Text(text), Type::Boolean) if text.parse::<bool>().is_ok() => {
            Some("remove the quotes")
        }
        (Value::Text(_), Type::Number | Type::Boolean) => {
            Some("to use a variable write `{ \"expr\": … }`, and to use a node `{ \"from\": … }`")
        }
        (Value::Number(_) | Value::Boolean(_), Type::Text) => Some("put it in quotes"),
        (Value::Number(_), Type::Element) => Some("write its name, or make it with `element(…)`"),
        (_, Type::Map(_) | Type::Structure(_)) => Some(KEYED_HELP),
        (_, Type::List(_)) => Some("a list is written in brackets, even with one item: `[…]`"),
        (_, Type::Vector) => Some("write two numbers: `[x, y]`"),
        _ => None,
    }
}

/// Whether a text reads like a variable or an expression that starts with one.
pub fn looks_computed(text: &str) -> bool {
    let names_global =
        text.strip_prefix('$').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    names_global || text.trim_start_matches('@').starts_with("self.")
}
