//! The types of the graph language.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{
    Budget, Color, KindId, List, Map, ObjectId, Outcome, Structure, SymbolKind, Text, Value, fail,
};

/// Makes `Type` from the table of the types that files name in one word.
macro_rules! types {
    ($($variant:ident $name:literal: $bank:expr, $empty:expr, $literal:expr, $color:literal;)*) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Type {
            $($variant,)*
            List(Arc<Type>),
            /// Its keys and its values.
            Map(Arc<[Type; 2]>),
            Structure(Arc<Structure>),
            Any,
            /// The type of the literal `none`, which fits every kind of reference.
            None,
            /// Fits everywhere: the items of `[]`, and whatever has already drawn an error.
            Unknown,
        }

        impl Type {
            /// The types that files can name, apart from lists, maps and structures.
            pub const NAMED: &[(&str, Type)] = &[$(($name, Type::$variant),)* ("any", Type::Any)];

            #[inline]
            pub fn bank(&self) -> Bank {
                match self {
                    $(Type::$variant => $bank,)*
                    Type::List(_) | Type::Map(_) | Type::Structure(_) => Bank::Boxed,
                    Type::Any | Type::None | Type::Unknown => Bank::Boxed,
                }
            }

            pub fn empty(&self) -> Value {
                match self {
                    $(Type::$variant => $empty,)*
                    Type::List(_) => Value::List(List::default()),
                    Type::Map(_) => Value::Map(Map::default()),
                    Type::Structure(structure) => Value::Structure(structure.with([])),
                    Type::Any | Type::Unknown => Value::Number(0.0),
                    Type::None => Value::None,
                }
            }

            pub fn literal(&self) -> Literal {
                match self {
                    $(Type::$variant => $literal,)*
                    Type::List(item) => Literal::Array(Arc::clone(item)),
                    Type::Map(types) => Literal::Entries(Arc::clone(types)),
                    Type::Structure(structure) => Literal::Fields(Arc::clone(structure)),
                    Type::Any | Type::None | Type::Unknown => Literal::Any,
                }
            }

            /// The colour of its ports and wires, as `0xRRGGBB`. A list or a map has that of what it holds.
            #[cfg(feature = "cli")]
            pub fn port_color(&self) -> u32 {
                match self {
                    $(Type::$variant => $color,)*
                    Type::List(item) => item.port_color(),
                    Type::Map(types) => types[1].port_color(),
                    Type::Structure(_) => 0x7C83FF,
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
    /// An object if the keys are text, or else an array of `[key, value]` pairs. A port takes neither.
    Entries(Arc<[Type; 2]>),
    /// An object, which a port does not take.
    Fields(Arc<Structure>),
    Any,
}

/// Whether a value of one type may go where another is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
        let inner = match (self, value) {
            (Type::Any, _) => return Ok(()),
            (Type::List(item), Value::List(_)) => std::slice::from_ref(&**item),
            (Type::Map(types), Value::Map(_)) => &types[..],
            _ if self.holds(value) => return Ok(()),
            (Type::List(item), _) if **item == Type::Any => {
                return fail!("expected a list, found {}", value.described());
            }
            _ => return fail!("expected {}, found {}", self.described(), value.described()),
        };
        if inner.iter().all(|ty| *ty == Type::Any) {
            return Ok(());
        }
        budget.spend(value.weight() / List::ITEM_BYTES / 2)?;
        let others = if let Value::List(_) = value {
            "a list with other items"
        } else {
            "a map with other entries"
        };
        if self.holds(value) {
            Ok(())
        } else {
            fail!("expected {}, found {others} in it", self.described())
        }
    }

    pub fn map(key: Type, value: Type) -> Type {
        Type::Map(Arc::new([key, value]))
    }

    /// The types of a key and of a value, if a value of this type can be a map.
    pub fn entry(&self) -> Option<[Type; 2]> {
        match self {
            Type::Map(types) => Some((**types).clone()),
            Type::Any | Type::Unknown => Some([self.clone(), self.clone()]),
            _ => None,
        }
    }

    /// Whether a value of this type can be a key.
    pub fn is_key(&self) -> bool {
        Self::KEYS.contains(self) || matches!(self, Type::None | Type::Any | Type::Unknown)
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

    /// How deep its lists, maps and structures nest.
    pub fn depth(&self) -> u32 {
        match self {
            Type::List(item) => 1 + item.depth(),
            Type::Map(types) => 1 + types[1].depth(),
            Type::Structure(structure) => structure.depth,
            _ => 0,
        }
    }

    /// The types at any depth of it that hold no others.
    pub fn leaves(&self) -> BTreeSet<Type> {
        match self {
            Type::List(item) => item.leaves(),
            Type::Map(types) => types.iter().flat_map(Type::leaves).collect(),
            Type::Structure(structure) => structure.leaves.clone(),
            leaf => [leaf.clone()].into(),
        }
    }

    /// Adds the name of each structure at any depth of it.
    pub fn add_structures(&self, names: &mut BTreeSet<Text>) {
        match self {
            Type::List(item) => item.add_structures(names),
            Type::Map(types) => types[1].add_structures(names),
            Type::Structure(structure) if names.insert(structure.name.clone()) => {
                structure.fields.iter().for_each(|field| field.ty.add_structures(names))
            }
            _ => {}
        }
    }

    /// Whether it is a map or a structure, or lists of them, whose literals have JSON objects.
    pub fn is_keyed(&self) -> bool {
        match self {
            Type::List(item) => item.is_keyed(),
            other => matches!(other, Type::Map(_) | Type::Structure(_)),
        }
    }

    /// Whether `none` is one of its values.
    pub fn is_reference(&self) -> bool {
        !matches!(self, Type::Text | Type::List(_) | Type::Map(_) | Type::Structure(_))
            && matches!(self.empty(), Value::None)
    }

    pub fn fit(&self, expected: &Type) -> Fit {
        match (self, expected) {
            (Type::Unknown, _) | (_, Type::Unknown | Type::Any) => Fit::Always,
            (Type::Any, _) => Fit::Checked,
            (Type::Location, Type::Object) => Fit::Always,
            (Type::None, expected) if expected.is_reference() => Fit::Always,
            (Type::List(item), Type::List(expected)) => item.fit(expected),
            (Type::Map(a), Type::Map(b)) => a[0].fit(&b[0]).max(a[1].fit(&b[1])),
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
            (Type::Map(a), Type::Map(b)) => Type::map(a[0].join(&b[0]), a[1].join(&b[1])),
            _ if self == other => self.clone(),
            _ => Type::Any,
        }
    }

    pub fn holds(&self, value: &Value) -> bool {
        match (self, value) {
            (Type::Any | Type::Unknown, _) => true,
            (Type::List(item), Value::List(list)) => list.iter().all(|value| item.holds(&value)),
            (Type::Map(types), Value::Map(map)) => {
                map.iter().all(|(key, value)| types[0].holds(key) && types[1].holds(value))
            }
            (_, Value::List(_) | Value::Map(_)) => false,
            (_, Value::None) => self.is_reference(),
            // Only the world knows which objects are locations, so the nodes that take one check that.
            (Type::Location, Value::Object(_)) => true,
            _ => *self == value.ty(),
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

    /// `f64::from` would branch.
    #[inline(always)]
    pub fn of_boolean(boolean: bool) -> f64 {
        f64::from_bits(u64::from(boolean) * 1f64.to_bits())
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
