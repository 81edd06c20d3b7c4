//! The types of the graph language.

use std::fmt;
use std::sync::Arc;

use super::{Budget, Color, KindId, List, ObjectId, Outcome, SymbolKind, Value, fail};

/// Makes `Type` from the table of the types that files name in one word.
macro_rules! types {
    ($($variant:ident $name:literal: $bank:expr, $empty:expr, $literal:expr, $color:literal;)*) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Type {
            $($variant,)*
            List(Arc<Type>),
            Any,
            /// The type of the literal `none`, which fits every kind of reference.
            None,
            /// Fits everywhere: the items of `[]`, and whatever has already drawn an error.
            Unknown,
        }

        impl Type {
            /// The types that files can name, apart from lists.
            pub const NAMED: &[(&str, Type)] = &[$(($name, Type::$variant),)* ("any", Type::Any)];

            #[inline]
            pub fn bank(&self) -> Bank {
                match self {
                    $(Type::$variant => $bank,)*
                    Type::List(_) | Type::Any | Type::None | Type::Unknown => Bank::Boxed,
                }
            }

            pub fn empty(&self) -> Value {
                match self {
                    $(Type::$variant => $empty,)*
                    Type::List(_) => Value::List(List::default()),
                    Type::Any | Type::Unknown => Value::Number(0.0),
                    Type::None => Value::None,
                }
            }

            pub fn literal(&self) -> Literal {
                match self {
                    $(Type::$variant => $literal,)*
                    Type::List(item) => Literal::Array(Arc::clone(item)),
                    Type::Any | Type::None | Type::Unknown => Literal::Any,
                }
            }

            /// The colour of its ports and wires, as `0xRRGGBB`. A list has that of its items.
            #[cfg(feature = "cli")]
            pub fn port_color(&self) -> u32 {
                match self {
                    $(Type::$variant => $color,)*
                    Type::List(item) => item.port_color(),
                    Type::Any | Type::None | Type::Unknown => 0xA0A6B1,
                }
            }
        }
    };
}

// Each has its name, its bank, its empty value, its literals and its colour. `world/value_types.rs` has the rest.
types! {
    Number "number": Bank::Scalar(Scalar::Number), Value::Number(0.0), Literal::Number, 0x4FD66B;
    Boolean "boolean": Bank::Scalar(Scalar::Boolean), Value::Boolean(false), Literal::Boolean, 0xFF7F6E;
    Text "text": Bank::Boxed, Value::text(""), Literal::Text, 0xFFAFD2;
    Object "object": Bank::Scalar(Scalar::Object), Value::None, Literal::Name(SymbolKind::Placement), 0x4C9AFF;
    Kind "kind": Bank::Scalar(Scalar::Kind), Value::None, Literal::Name(SymbolKind::Kind), 0xA47DFF;
    Location "location": Bank::Scalar(Scalar::Object), Value::None, Literal::Name(SymbolKind::Placement), 0xEE4FE0;
    Vector "vector": Bank::Vector, Value::Vector([0.0; 2]), Literal::Vector, 0xFFD83D;
    Color "color": Bank::Scalar(Scalar::Color), Value::Color(Color::CLEAR), Literal::Color, 0xFF9A2E;
    Sprite "sprite": Bank::Boxed, Value::None, Literal::Name(SymbolKind::Sprite), 0x3FDDF0;
    Element "element": Bank::Scalar(Scalar::Element), Value::Element(0), Literal::Name(SymbolKind::Element), 0xD2B48C;
    Grid "grid": Bank::Boxed, Value::None, Literal::Null, 0x1FA596;
    Canvas "canvas": Bank::Boxed, Value::None, Literal::Null, 0xBCCBFF;
    Tilemap "tilemap": Bank::Boxed, Value::None, Literal::Name(SymbolKind::Tilemap), 0xC2E860;
}

/// How a file writes a value of some type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    Number,
    Boolean,
    Text,
    Vector,
    Color,
    /// The name of something that the game declares.
    Name(SymbolKind),
    /// Only `null`, since nodes make all its other values.
    Null,
    Array(Arc<Type>),
    Any,
}

/// Whether a value of one type may go where another is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Always,
    /// Only some values do, so each is checked while the game runs.
    Checked,
    Never,
}

/// A type whose values are stored as one `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Number,
    Boolean,
    Object,
    Kind,
    Color,
    Element,
}

/// Where values of a type are stored: registers, variables and columns all come in two banks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bank {
    Scalar(Scalar),
    /// Two neighbours in the scalar bank.
    Vector,
    Boxed,
}

impl Bank {
    /// How many places a value takes.
    #[inline]
    pub fn width(self) -> usize {
        if self == Bank::Vector { 2 } else { 1 }
    }

    /// A value that is not boxed.
    #[inline]
    pub fn read(self, scalars: &[f64], at: usize) -> Value {
        match self {
            Bank::Scalar(scalar) => scalar.value(scalars[at]),
            _ => Value::Vector([scalars[at], scalars[at + 1]]),
        }
    }

    #[inline]
    pub fn write(self, scalars: &mut [f64], at: usize, value: &Value) {
        match self {
            Bank::Scalar(_) => scalars[at] = value.to_scalar(),
            _ => [scalars[at], scalars[at + 1]] = value.to_vector(),
        }
    }
}

impl Type {
    /// Checks a value that has come out of an `any`.
    pub fn check(&self, value: &Value, budget: &mut Budget) -> Outcome {
        let is_list = matches!(value, Value::List(_));
        match self {
            Type::Any => return Ok(()),
            Type::List(item) if is_list && **item == Type::Any => return Ok(()),
            _ if is_list => budget.spend(value.weight() / List::ITEM_BYTES / 2)?,
            _ => {}
        }
        match (self.holds(value), self) {
            (true, _) => Ok(()),
            (false, Type::List(item)) if is_list && **item != Type::Any => {
                fail!("expected {}, found a list with other items in it", self.described())
            }
            (false, Type::List(item)) if **item == Type::Any => {
                fail!("expected a list, found {}", value.described())
            }
            (false, _) => fail!("expected {}, found {}", self.described(), value.described()),
        }
    }

    pub fn parse(written: &str) -> Option<Type> {
        let mut rest = written.trim();
        let mut lists = 0;
        while let Some(item) = rest.strip_prefix("list<").and_then(|rest| rest.strip_suffix('>')) {
            rest = item.trim();
            lists += 1;
        }
        let (_, item) = Self::NAMED.iter().find(|(name, _)| *name == rest)?.clone();
        (lists <= List::MAX_DEPTH).then(|| (0..lists).fold(item, |item, _| item.list()))
    }

    pub fn list(self) -> Type {
        Type::List(Arc::new(self))
    }

    /// The type of an item, if a value of this type can be a list.
    pub fn item(&self) -> Option<Type> {
        match self {
            Type::List(item) => Some((**item).clone()),
            Type::Any | Type::Unknown => Some(self.clone()),
            _ => None,
        }
    }

    pub fn list_depth(&self) -> u32 {
        match self {
            Type::List(item) => 1 + item.list_depth(),
            _ => 0,
        }
    }

    /// Whether `none` is one of its values.
    pub fn is_reference(&self) -> bool {
        !matches!(self, Type::Text | Type::List(_)) && matches!(self.empty(), Value::None)
    }

    pub fn fit(&self, expected: &Type) -> Fit {
        match (self, expected) {
            (Type::Unknown, _) | (_, Type::Unknown | Type::Any) => Fit::Always,
            (Type::Any, _) => Fit::Checked,
            (Type::Location, Type::Object) => Fit::Always,
            (Type::None, expected) if expected.is_reference() => Fit::Always,
            (Type::List(item), Type::List(expected)) => item.fit(expected),
            _ if self == expected => Fit::Always,
            _ => Fit::Never,
        }
    }

    /// The narrowest type that holds the values of both.
    pub fn join(&self, other: &Type) -> Type {
        match (self, other) {
            (Type::Unknown, known) | (known, Type::Unknown) => known.clone(),
            (Type::None, kept) | (kept, Type::None) if kept.is_reference() => kept.clone(),
            (Type::Location, Type::Object) | (Type::Object, Type::Location) => Type::Object,
            (Type::List(a), Type::List(b)) => a.join(b).list(),
            _ if self == other => self.clone(),
            _ => Type::Any,
        }
    }

    pub fn holds(&self, value: &Value) -> bool {
        match (self, value) {
            (Type::Any | Type::Unknown, _) => true,
            (Type::List(item), Value::List(list)) => list.iter().all(|value| item.holds(&value)),
            (_, Value::List(_)) => false,
            (_, Value::None) => self.is_reference(),
            // Only the world knows which objects are locations, so the nodes that take one check that.
            (Type::Location, Value::Object(_)) => true,
            _ => *self == value.ty(),
        }
    }

    /// The type as a message names it: "a number", "text".
    pub fn described(&self) -> String {
        match self {
            Type::Text | Type::None => self.to_string(),
            Type::Any => "any value".into(),
            Type::Object | Type::Element => format!("an {self}"),
            _ => format!("a {self}"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::List(item) if **item == Type::Unknown => out.write_str("list"),
            Type::List(item) => write!(out, "list<{item}>"),
            Type::None => out.write_str("none"),
            _ => {
                let named = Self::NAMED.iter().find(|(_, ty)| ty == self);
                out.write_str(named.map_or("any", |(name, _)| name))
            }
        }
    }
}

impl Scalar {
    /// The sort of a value that is one. `none` counts as an object.
    #[inline]
    pub fn of(value: &Value) -> Option<Scalar> {
        Some(match value {
            Value::Number(_) => Scalar::Number,
            Value::Boolean(_) => Scalar::Boolean,
            Value::Object(_) | Value::None => Scalar::Object,
            Value::Kind(_) => Scalar::Kind,
            Value::Color(_) => Scalar::Color,
            Value::Element(_) => Scalar::Element,
            _ => return None,
        })
    }

    #[inline]
    pub fn holds(self, value: &Value) -> bool {
        Self::of(value) == Some(self) || (self == Scalar::Kind && matches!(value, Value::None))
    }

    /// The inverse of [`Value::to_scalar`].
    #[inline]
    pub fn value(self, scalar: f64) -> Value {
        match self {
            Scalar::Number => Value::Number(scalar),
            Scalar::Boolean => Value::Boolean(scalar != 0.0),
            Scalar::Object => ObjectId::from_scalar(scalar).map_or(Value::None, Value::Object),
            Scalar::Kind => {
                (scalar as u32).checked_sub(1).map_or(Value::None, |id| Value::Kind(KindId(id)))
            }
            Scalar::Element => Value::Element(scalar as u8),
            Scalar::Color => Value::Color(Color((scalar as u32).to_be_bytes())),
        }
    }
}
