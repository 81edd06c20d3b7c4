//! The shapes that a value can take.

use serde_json::{Value, json};

use super::Form;
use super::schema::Schema;
use crate::base::{DIRECTIONS, Literal, SymbolKind, Type};
use crate::content::format::json::entries;
use crate::tools::literals::{literal_json, one_line};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Boolean,
    Number,
    Text,
    Prose,
    Color,
    Key,
    TypeName,
    /// `{ "expr": … }`.
    Expression,
    /// One of these, each with its help.
    Words(Vec<(Value, &'static str)>),
    /// The name of something that the game declares. `none` is what stands for nothing, if anything may.
    Name {
        kind: SymbolKind,
        is_location: bool,
        none: Option<Value>,
    },
    File {
        hint: &'static Value,
        built_in: Vec<String>,
    },
    /// A short array, with what each of its numbers stands for.
    Numbers(Vec<&'static str>),
    /// A start value, or `{ "type": …, "value": … }`.
    Variable,
    List(Source),
    /// Entries whose names the author chooses.
    Named(Source),
    Record(Vec<Member>),
    /// `[key, value]` in a map.
    Pair([Type; 2]),
    /// Anything, typed as JSON.
    Json,
}

/// Where the description of a value comes from. Structures can hold each other many times over, so a
/// source is expanded only one level at a time.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Schema(Schema),
    Type(Type),
    Pair([Type; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub key: String,
    pub source: Source,
    pub is_required: bool,
    /// These take the place of the source's.
    pub default: Option<Value>,
    pub help: Option<String>,
}

#[derive(Clone, Default)]
pub struct Description {
    pub shapes: Vec<Shape>,
    pub help: String,
    pub default: Option<Value>,
    /// A value to start from.
    pub example: Option<Value>,
    pub noun: Option<&'static str>,
    pub is_rare: bool,
    /// Whether its items are names that differ.
    pub is_unique: bool,
}

impl Member {
    pub fn typed(key: &str, ty: Type, default: Option<Value>, help: Option<String>) -> Self {
        Self { key: key.into(), source: Source::Type(ty), is_required: false, default, help }
    }
}

impl Source {
    /// `at` is where the value is in the file.
    pub fn describe(&self, at: &[String], form: &Form) -> Description {
        match self {
            Self::Schema(schema) => schema.describe(at, Some(form)),
            Self::Type(ty) => Description {
                shapes: shapes_of(ty, form),
                help: format!("Its type is `{ty}`."),
                default: empty(ty),
                ..Description::default()
            },
            Self::Pair(types) => {
                Description { shapes: vec![Shape::Pair(types.clone())], ..Description::default() }
            }
        }
    }
}

fn shapes_of(ty: &Type, form: &Form) -> Vec<Shape> {
    let shape = match ty.literal() {
        Literal::Number => Shape::Number,
        Literal::Boolean => Shape::Boolean,
        Literal::Text => Shape::Text,
        Literal::Color => Shape::Color,
        Literal::Vector => {
            let directions = DIRECTIONS.iter().map(|(name, _)| (json!(name), ""));
            return vec![Shape::Numbers(vec!["x", "y"]), Shape::Words(directions.collect())];
        }
        Literal::Name(kind) => Shape::Name {
            kind,
            is_location: *ty == Type::Location,
            none: ty.is_reference().then_some(Value::Null),
        },
        Literal::Null => Shape::Words(vec![(Value::Null, "Only nodes make other values.")]),
        Literal::Array(item) => Shape::List(Source::Type(Type::clone(&item))),
        Literal::Entries(types) => {
            let pairs = Shape::List(Source::Pair((*types).clone()));
            let named =
                (types[0] == Type::Text).then(|| Shape::Named(Source::Type(types[1].clone())));
            return named.into_iter().chain([pairs]).collect();
        }
        Literal::Fields(structure) => Shape::Record(form.fields_of(&structure.name)),
        Literal::Any => Shape::Json,
    };
    vec![shape]
}

/// A type's empty value, if a literal that needs no name spells it.
pub fn empty(ty: &Type) -> Option<Value> {
    match ty {
        Type::Element => None,
        Type::Structure(_) => Some(json!({})),
        Type::Map(types) if types[0] != Type::Text => Some(json!([])),
        _ => Some(literal_json(&ty.empty())),
    }
}

impl Shape {
    /// Whether a value is written in this shape, though it may be wrong in other ways.
    pub fn fits(&self, value: &Value) -> bool {
        let length = value.as_array().map(Vec::len);
        match self {
            Self::Boolean => value.is_boolean(),
            Self::Number => value.is_number(),
            Self::Text | Self::Prose | Self::Color | Self::Key => value.is_string(),
            Self::TypeName | Self::File { .. } => value.is_string(),
            Self::Expression => value["expr"].is_string() && entries(value).count() == 1,
            Self::Words(words) => {
                words.iter().any(|(word, _)| word == value || word.is_string() && value.is_string())
            }
            Self::Name { none, .. } => value.is_string() || none.as_ref() == Some(value),
            Self::Numbers(parts) => {
                length == Some(parts.len()) && (0..parts.len()).all(|at| value[at].is_number())
            }
            Self::List(_) => value.is_array(),
            Self::Named(_) | Self::Record(_) => value.is_object(),
            Self::Pair(_) => length == Some(2),
            Self::Variable | Self::Json => true,
        }
    }

    /// Whether its parts are fields of their own.
    pub fn is_group(&self) -> bool {
        matches!(self, Self::List(_) | Self::Named(_) | Self::Record(_) | Self::Pair(_))
    }

    pub fn names_sprites(&self) -> bool {
        matches!(self, Self::Name { kind: SymbolKind::Sprite, .. })
    }

    pub(super) fn required(&self) -> impl Iterator<Item = &Member> {
        let members = if let Self::Record(members) = self { &members[..] } else { &[] };
        members.iter().filter(|member| member.is_required)
    }

    /// As a menu of a field's shapes lists it.
    pub fn title(&self) -> String {
        let title = match self {
            Self::Boolean => "On or off",
            Self::Number => "A number",
            Self::Text | Self::Prose => "Text",
            Self::Color => "A colour",
            Self::Expression => "An expression",
            Self::Words(words) => {
                let first = words.iter().take(3).map(|(word, _)| super::shown(word));
                return format!("A word: {}…", Vec::from_iter(first).join(", "));
            }
            Self::Name { .. } | Self::Key | Self::TypeName => "A name",
            Self::File { .. } => "A file",
            Self::Numbers(parts) => return format!("Numbers: {}", parts.join(", ")),
            Self::List(_) | Self::Pair(_) => "A list",
            Self::Named(_) => "Named entries",
            Self::Record(_) if let Some(first) = self.required().next() => {
                return format!("With {}", first.key);
            }
            Self::Record(_) | Self::Variable | Self::Json => "With more settings",
        };
        title.into()
    }
}

/// A literal as an expression writes it.
pub fn as_expression(literal: &Value) -> String {
    match literal {
        Value::Null => "none".into(),
        Value::String(text) => {
            format!("'{}'", crate::lang::check::expression::in_quotes(text, '\''))
        }
        Value::Array(pair) if let [x, y] = &pair[..] => format!("vec({x}, {y})"),
        _ => one_line(literal),
    }
}
