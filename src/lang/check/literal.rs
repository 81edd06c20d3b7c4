//! Literals: from JSON to a value, and from there to the type that is expected of it.

use crate::base::words::{grouped, quoted};
use crate::base::{
    Access, Color, DIRECTIONS, Diagnostics, List, ObjectId, Place, Spelling, SymbolKind, Type,
    Value,
};
use crate::content::format::{Json, Spanned};
use crate::world::Catalog;

/// The value as written, in which no text is a name yet.
pub fn plain(json: &Spanned<Json>, place: &Place, diagnostics: &mut Diagnostics) -> Option<Value> {
    let value = convert(json, place, diagnostics)?;
    if value.ty().list_depth() > List::MAX_DEPTH {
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
    let value = plain(json, &place, diagnostics);
    let value = value.and_then(|value| resolve(&value, expected, catalog, &place, diagnostics));
    value.unwrap_or_else(|| expected.empty())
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
    let mut unknown = |what: &str, name: &str, known: &mut dyn Iterator<Item = &str>| {
        diagnostics.unknown(place.clone(), what, name, known);
        None
    };
    let limits = catalog.limits;
    let (message, help) = match (value, expected) {
        (Value::Text(name), Type::Object) => {
            return match catalog.placement_names.get(name) {
                Some(&placement) => Some(Value::Object(ObjectId::placed(placement))),
                None if catalog.kinds.find(name).is_some() => {
                    diagnostics.unknown(place.clone(), "placement named", name, []).help(
                        "that is a kind of object; give one of them a `name` in the `scene`, and use that",
                    );
                    None
                }
                None => unknown("placement named", name, &mut catalog.placement_names.names()),
            };
        }
        (Value::Text(name), Type::Location) => {
            let is_location = |name: &&str| {
                catalog
                    .placement_names
                    .get(name)
                    .is_some_and(|id| catalog.locations.binary_search(id).is_ok())
            };
            return match catalog.placement_names.get(name).filter(|_| is_location(&&**name)) {
                Some(&placement) => Some(Value::Object(ObjectId::placed(placement))),
                None => unknown(
                    "location",
                    name,
                    &mut catalog.placement_names.names().filter(is_location),
                ),
            };
        }
        (Value::Text(name), Type::Tilemap) => {
            return match catalog.tilemaps.get(name) {
                Some(tilemap) => Some(tilemap.clone().map_or(Value::None, Value::Tilemap)),
                None => unknown("tilemap", name, &mut catalog.tilemaps.names()),
            };
        }
        (Value::Text(name), Type::Kind) => {
            let kind = catalog.kinds.find(name).map(Value::Kind);
            return kind.or_else(|| unknown("kind of object", name, &mut catalog.kinds.names()));
        }
        (Value::Text(name), Type::Element) => {
            let element = catalog.elements.find(name).map(|number| Value::Element(number as u8));
            return element.or_else(|| unknown("element", name, &mut catalog.elements.names()));
        }
        (Value::Text(name), Type::Vector) if !looks_computed(name) => {
            let found = DIRECTIONS.iter().find(|(known, _)| **known == **name);
            let vector = found.map(|(_, vector)| Value::Vector(vector.map(f64::from)));
            return vector.or_else(|| {
                unknown("direction", name, &mut DIRECTIONS.iter().map(|(known, _)| *known))
            });
        }
        (Value::Text(name), Type::Sprite) => {
            return match catalog.sprites.get(name) {
                Some(sprite) => Some(sprite.clone().map_or(Value::None, Value::Sprite)),
                None => unknown("sprite", name, &mut catalog.sprites.names()),
            };
        }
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
            if let [Value::Number(x), Value::Number(y)] = list[..] =>
        {
            return Some(Value::Vector([x, y]));
        }
        (Value::List(list), _) if list.len() as u64 > limits.items => (
            format!("a list holds at most {} items", grouped(limits.items)),
            Some("raise `limits.items` in game.json"),
        ),
        (Value::List(list), Type::List(item)) => {
            let items = list.iter().map(|value| resolve(value, item, catalog, place, diagnostics));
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
