//! Schemas of literals, types, variables, keys and transforms.

use serde_json::{Map, Value, json};

use super::{defined, described, hints};
use crate::base::{DIRECTIONS, GridCell, Key, Literal, Type};
use crate::content::fonts::Font;
use crate::tools::literals::literal_json;
use crate::world::{Property, Transform};

/// What a port may hold as a literal of a type.
pub fn literal(ty: &Type) -> Value {
    match ty.literal() {
        Literal::Number => json!({ "type": "number" }),
        Literal::Boolean => json!({ "type": "boolean" }),
        Literal::Name(_) if ty.is_reference() => json!({ "type": ["string", "null"] }),
        Literal::Text | Literal::Name(_) => json!({ "type": "string" }),
        Literal::Null => json!({ "type": "null" }),
        Literal::Vector => {
            json!({ "anyOf": [pair(), { "enum": DIRECTIONS.map(|(name, _)| name) }] })
        }
        Literal::Color => {
            json!({ "type": "string", "pattern": "^#([0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})$" })
        }
        Literal::Array(item) => json!({ "type": "array", "items": literal(&item) }),
        Literal::Entries(_) | Literal::Fields(_) => false.into(),
        Literal::Any => json!({ "type": ["number", "string", "boolean", "array", "null"] }),
    }
}

fn pair() -> Value {
    json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 })
}

pub fn cell() -> Value {
    let byte = |most: usize| json!({ "type": "integer", "minimum": 0, "maximum": most });
    let element = json!({ "anyOf": [literal(&Type::Element), byte(GridCell::ELEMENTS - 1)] });
    let datum = byte(GridCell::MOST.into());
    json!({
        "description": "A cell: an element's name or number, or that under `type` with the cell's other data.",
        "anyOf": [element, {
            "type": "object",
            "properties": { "type": element, "fade": datum, "hue": datum, "extra": datum },
            "required": ["type"],
            "additionalProperties": false
        }]
    })
}

pub fn property_literal(property: Property) -> Value {
    match property.choices() {
        [] if property == Property::Font => {
            json!({ "anyOf": [{ "enum": Font::NAMES }, literal(&property.ty())] })
        }
        [] => literal(&property.ty()),
        choices => json!({ "enum": choices }),
    }
}

pub fn transform() -> Value {
    let follows = expression("An expression that the property follows.");
    let entry = |&property: &Property| {
        let mut forms = json!({
            "anyOf": [property_literal(property), follows],
            "default": literal_json(&Transform::default().get(property))
        });
        hints::add_to_property(&mut forms, property);
        (property.name().into(), described(forms, property.help()))
    };
    json!({
        "description": "Where an object is and how it looks. A property given as `{ \"expr\": … }` follows that expression.",
        "type": "object",
        "properties": Map::from_iter(Property::ALL.iter().map(entry)),
        "additionalProperties": false
    })
}

/// The `enum` is what an editor offers, and the `pattern` is all that is allowed.
pub fn type_name() -> Value {
    let names = Vec::from_iter(Type::NAMED.iter().map(|(name, _)| *name));
    let offered = names
        .iter()
        .map(|name| name.to_string())
        .chain(names.iter().map(|name| format!("list<{name}>")));
    let offered = offered.chain(["map<text, number>".into()]);
    // Any name may be that of a structure.
    let keys = Type::KEYS.map(|key| key.to_string()).join("|");
    let pattern = format!(r"^\s*((list<|map<\s*({keys})\s*,)\s*)*[^\s<>,]+(\s*>)*\s*$");
    json!({
        "description": "A type, such as `number`, `list<text>`, `map<text, number>` or the name of a structure.",
        "type": "string",
        "anyOf": [{ "enum": Vec::from_iter(offered) }, { "pattern": pattern }]
    })
}

pub fn declaration() -> Value {
    let saved = described(
        literal(&Type::Boolean),
        "For a game variable: whether it lasts from play to play.",
    );
    let saved_as = described(
        literal(&Type::Text),
        "What saves call a saved variable or a field, if not by its name. `wireplay rename` writes it.",
    );
    let start = described(json!({}), "The start value; the type's empty value if left out.");
    json!({
        "description": "A variable: its start value, or `{ \"type\": …, \"value\": … }`.",
        "anyOf": [
            { "type": ["number", "string", "boolean", "array"] },
            {
                "type": "object",
                "properties": { "type": defined("TypeName"), "value": start, "saved": saved, "saved_as": saved_as },
                "required": ["type"],
                "additionalProperties": false
            }
        ]
    })
}

/// Patterns have no flag for letter case, so each letter is spelt both ways.
pub fn key_name() -> Value {
    let either_case = |c: char| match c.is_ascii_alphabetic() {
        true => format!("[{}{}]", c.to_ascii_uppercase(), c.to_ascii_lowercase()),
        false => c.into(),
    };
    let names: Vec<String> =
        Key::NAMES.iter().map(|name| name.chars().map(either_case).collect()).collect();
    json!({
        "type": "string",
        "anyOf": [{ "enum": Key::NAMES }, { "pattern": format!("^({})$", names.join("|")) }]
    })
}

pub fn pointer_position() -> Value {
    json!({
        "anyOf": [
            described(pair(), "`[x, y]` in game pixels, from the top left."),
            described(literal(&Type::Text), "The name of a placement."),
            expression("An expression that gives a vector.")
        ]
    })
}

fn expression(help: &str) -> Value {
    json!({
        "type": "object",
        "properties": { "expr": { "type": "string", "description": help } },
        "required": ["expr"],
        "additionalProperties": false
    })
}
