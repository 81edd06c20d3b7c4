//! Types as files write them: `number`, `list<Item>`, `map<text, list<number>>`.

use std::fmt;
use std::ops::Range;

use super::{List, Type};

/// What is wrong with a written type, and in which of its bytes.
#[derive(Clone, Debug, PartialEq)]
pub enum TypeMistake {
    Unknown(Range<usize>),
    NoKey(Range<usize>),
    TooDeep,
}

impl Type {
    /// The types that the keys of a map may have.
    pub const KEYS: [Type; 7] = [
        Type::Number,
        Type::Text,
        Type::Vector,
        Type::Object,
        Type::Location,
        Type::Kind,
        Type::Element,
    ];

    /// Whether a word has a meaning among types, and so cannot stand for a structure there.
    pub fn is_built_in(name: &str) -> bool {
        matches!(name, "list" | "map") || Self::NAMED.iter().any(|(known, _)| *known == name)
    }

    /// A type with no structure in it.
    pub fn parse(written: &str) -> Option<Type> {
        Self::parse_with(written, &mut |_, _| None).ok()
    }

    /// `structure` is given each word that is no built-in type, with its bytes.
    pub fn parse_with(
        written: &str,
        structure: &mut dyn FnMut(&str, Range<usize>) -> Option<Type>,
    ) -> Result<Type, TypeMistake> {
        let ty = parse_part(written, 0..written.len(), 0, structure)?;
        if ty.depth() > List::MAX_DEPTH { Err(TypeMistake::TooDeep) } else { Ok(ty) }
    }

    /// The type as a message names it: "a number", "text".
    pub fn described(&self) -> String {
        match (self, self.to_string()) {
            (Type::Text | Type::None, name) => name,
            (Type::Any | Type::Unknown, _) => "any value".into(),
            (_, name) if name.starts_with(|first| "aeioAEIO".contains(first)) => {
                format!("an {name}")
            }
            (_, name) => format!("a {name}"),
        }
    }
}

fn parse_part(
    written: &str,
    range: Range<usize>,
    depth: u32,
    structure: &mut dyn FnMut(&str, Range<usize>) -> Option<Type>,
) -> Result<Type, TypeMistake> {
    let trimmed = |range: Range<usize>| {
        let start = range.end - written[range.clone()].trim_start().len();
        start..start + written[range].trim().len()
    };
    let range = trimmed(range);
    let text = &written[range.clone()];
    let inside = |opening: &str| {
        (text.starts_with(opening) && text.ends_with('>'))
            .then(|| range.start + opening.len()..range.end - 1)
    };
    if depth > List::MAX_DEPTH {
        Err(TypeMistake::TooDeep)
    } else if let Some(item) = inside("list<") {
        parse_part(written, item, depth + 1, structure).map(Type::list)
    } else if let Some(both) = inside("map<")
        && let Some(comma) = written[both.clone()].find(',').map(|at| both.start + at)
    {
        let key = parse_part(written, both.start..comma, depth + 1, structure)?;
        if !Type::KEYS.contains(&key) {
            return Err(TypeMistake::NoKey(trimmed(both.start..comma)));
        }
        Ok(Type::map(key, parse_part(written, comma + 1..both.end, depth + 1, structure)?))
    } else {
        let built_in = Type::NAMED.iter().find(|(name, _)| *name == text).map(|(_, ty)| ty.clone());
        built_in.or_else(|| structure(text, range.clone())).ok_or(TypeMistake::Unknown(range))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::List(item) if **item == Type::Unknown => out.write_str("list"),
            Type::List(item) => write!(out, "list<{item}>"),
            Type::Map(types) if matches!(types[0], Type::Unknown | Type::Any) => {
                out.write_str("map")
            }
            Type::Map(types) => write!(out, "map<{}, {}>", types[0], types[1]),
            Type::Structure(structure) => out.write_str(&structure.name),
            Type::None => out.write_str("none"),
            _ => {
                let named = Self::NAMED.iter().find(|(_, ty)| ty == self);
                out.write_str(named.map_or("any", |(name, _)| name))
            }
        }
    }
}
