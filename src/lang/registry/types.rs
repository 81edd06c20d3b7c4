//! The Rust types that stand for the types of ports in `nodes!`, and what a node's body gets for each.
//!
//! Most are their own values, as `f64` and `Vector` are. The others are markers: a `Target` arrives as an
//! `Option<ObjectId>`.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{NameOf, Port, PortType};
use crate::base::tiles::Tilemap;
use crate::base::vectors::Vector;
use crate::base::{
    Color, ContextId, Fault, GridCopy, Id, Key, KindId, List, ObjectId, Outcome, Picture, SignalId,
    Sprite, StateId, TableId, Text, Type, Value, fail,
};
use crate::world::{ElementSet, Spot, World, no_such};

pub trait Typed {
    fn ty() -> PortType;

    fn port(name: &'static str, help: &'static str) -> Port {
        Port::data(name, Self::ty(), help)
    }
}

/// An input that can be read with no game running, as a trigger's parameters are.
pub trait FromValue<'a> {
    type Read;

    fn read(value: &'a Value) -> Outcome<Self::Read>;
}

/// An input of a native node.
pub trait Argument<'a> {
    type Read;

    fn read(value: &'a mut Value, world: &mut World) -> Outcome<Self::Read>;

    /// Reads the first of the inputs that are left.
    #[inline]
    fn take(inputs: &mut &'a mut [Value], world: &mut World) -> Outcome<Self::Read> {
        inputs
            .split_off_first_mut()
            .map_or_else(|| fail!("an input is missing"), |it| Self::read(it, world))
    }
}

/// An output of a native node.
pub trait Returned {
    type Given;

    fn into_value(given: Self::Given, world: &mut World) -> Outcome<Value>;
}

#[cold]
pub fn mismatch(expected: PortType, found: &Value) -> Fault {
    let expected =
        if let PortType::Is(ty) = expected { ty.described() } else { "another type".into() };
    let fault = Fault::new(format!("expected {expected}, found {}", found.described()));
    if expected == Type::Canvas.described() {
        fault.with_help("make one with `make_canvas`".to_string())
    } else {
        fault
    }
}

/// Gives each Rust type its port's type, and says how it is read from a value and made into one.
macro_rules! port_types {
    ($($rust:ty: $ty:expr $(, port $port:expr)?
        $(, read $read:ty { $($pattern:pat => $value:expr),+ $(,)? })?
        $(, give $given:ty = $make:expr)?;
    )*) => {$(
        impl $crate::lang::registry::Typed for $rust {
            fn ty() -> $crate::lang::registry::PortType {
                $ty.into()
            }
            $(fn port(name: &'static str, help: &'static str) -> $crate::lang::registry::Port {
                let make: fn(_, $crate::lang::registry::PortType, _) -> $crate::lang::registry::Port = $port;
                make(name, Self::ty(), help)
            })?
        }
        $(
            impl<'a> $crate::lang::registry::FromValue<'a> for $rust {
                type Read = $read;

                #[inline]
                #[allow(unreachable_patterns, reason = "some types take any value")]
                fn read(value: &'a $crate::base::Value) -> $crate::base::Outcome<$read> {
                    use $crate::lang::registry::{Typed, mismatch};
                    match value {
                        $($pattern => Ok($value),)+
                        other => Err(mismatch(Self::ty(), other)),
                    }
                }
            }
            impl<'a> $crate::lang::registry::Argument<'a> for $rust {
                type Read = $read;

                #[inline]
                fn read(value: &'a mut $crate::base::Value, _: &mut $crate::world::World) -> $crate::base::Outcome<$read> {
                    <Self as $crate::lang::registry::FromValue>::read(value)
                }
            }
        )?
        $(impl $crate::lang::registry::Returned for $rust {
            type Given = $given;

            #[inline]
            fn into_value(given: $given, _: &mut $crate::world::World) -> $crate::base::Outcome<$crate::base::Value> {
                Ok($make(given))
            }
        })?
    )*};
}

/// Makes types for parameters that are one of a few words: `Type as Value: words => values`.
macro_rules! choices {
    ($($rust:ty as $read:ty: $words:expr => $all:expr;)*) => {
        $crate::lang::registry::port_types! {$(
            $rust: $crate::lang::registry::PortType::Choice(&$words),
                port |name, _, help| $crate::lang::registry::Port::choice(name, &$words, help),
                read $read { &$crate::base::Value::Number(position) => $all[position as usize] };
        )*}
    };
}

pub(crate) use {choices, port_types};

macro_rules! markers {
    ($($(#[$doc:meta])* $name:ident,)*) => { $($(#[$doc])* pub struct $name;)* };
}

markers! {
    /// A value of any type.
    Any,
    /// A type that the checker works out from the node's other ports.
    Inferred,
    /// A list of any one type.
    Items,
    /// The same, moved out of its input, so that it can change in place if nothing else holds it.
    OwnedItems,
    /// An item of the node's `Items`.
    Item,
    /// All the inputs of a node that takes any number.
    Rest,
    /// Named values, such as a Function's inputs.
    Values,
    /// An object or `none`, which may have been destroyed.
    Object,
    /// An object, or nothing if it is `none` or destroyed.
    Living,
    /// The same, and `self` if it is left out.
    Target,
    Location,
    Kind,
    /// An element, by its number.
    Element,
    /// An element, or a list of them.
    Group,
    /// A vector that addresses a cell of the grid. It gives nothing beyond a wall.
    CellAt,
    /// A text that names something, and so is too short to count any work for.
    Name,
    Variable,
    Event,
    Timer,
    /// A table's row, by name or by index.
    Row,
    /// A table's column, by name or by id.
    Column,
    /// A value of the type of the node's `Column`.
    TableValue,
}

pub type Canvas = Picture;

pub struct ListOf<T>(PhantomData<T>);

/// A result that `"numbers": "int16"` cuts, but which need not be finite.
pub struct Unchecked<T>(PhantomData<T>);

/// A number or a vector.
#[derive(Clone, Copy)]
pub enum Measure {
    Number(f64),
    Vector(Vector),
}

impl Measure {
    /// A number beside a vector stands for both its parts.
    pub fn parts(self) -> Vector {
        match self {
            Self::Number(number) => [number; 2],
            Self::Vector(vector) => vector,
        }
    }

    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        self.zip(Self::Number(0.0), |part, _| function(part))
    }

    pub fn zip(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Self::Number(function(a, b)),
            _ => Self::Vector([0, 1].map(|axis| function(self.parts()[axis], other.parts()[axis]))),
        }
    }
}

pub fn key_named(name: &str) -> Outcome<Key> {
    Key::named(name).ok_or_else(|| no_such("key", name, Key::NAMES.iter().copied()))
}

port_types! {
    f64: Type::Number, read f64 { &Value::Number(it) => it }, give f64 = Value::Number;
    bool: Type::Boolean, read bool { &Value::Boolean(it) => it }, give bool = Value::Boolean;
    Vector: Type::Vector, read Vector { &Value::Vector(it) => it }, give Vector = Value::Vector;
    Color: Type::Color, read Color { &Value::Color(it) => it }, give Color = Value::Color;
    Element: Type::Element, read u8 { &Value::Element(it) => it }, give u8 = Value::Element;
    Measure: PortType::Measure,
        read Self { &Value::Number(it) => Self::Number(it), &Value::Vector(it) => Self::Vector(it) },
        give Self = |it| match it {
            Self::Number(it) => Value::Number(it),
            Self::Vector(it) => Value::Vector(it),
        };
    Text: Type::Text, give Text = Value::Text;
    &str: Type::Text;
    Name: Type::Text, read &'a Text { Value::Text(it) => it };

    Object: Type::Object,
        read Option<ObjectId> { &Value::Object(it) => Some(it), Value::None => None },
        give Option<ObjectId> = Value::from;
    Location: Type::Location,
        read Option<ObjectId> { &Value::Object(it) => Some(it), Value::None => None },
        give Option<ObjectId> = Value::from;
    ObjectId: Type::Object, read Self { &Value::Object(it) => it }, give Self = Value::Object;
    Living: Type::Object;
    Target: Type::Object, port |name, ty, help| Port::data(name, ty, help).or_self();
    Kind: Type::Kind,
        read KindId { &Value::Kind(it) => it },
        give Option<KindId> = |it: Option<_>| it.map_or(Value::None, Value::Kind);

    Sprite: Type::Sprite, read &'a Arc<Sprite> { Value::Sprite(it) => it };
    Canvas: Type::Canvas, read &'a Arc<Picture> { Value::Canvas(it) => it }, give Arc<Picture> = Value::Canvas;
    Tilemap: Type::Tilemap, read &'a Arc<Tilemap> { Value::Tilemap(it) => it };
    GridCopy: Type::Grid, read &'a Arc<GridCopy> { Value::Grid(it) => it }, give Arc<GridCopy> = Value::Grid;
    Group: PortType::Group;
    CellAt: PortType::Spot;

    Any: Type::Any, give Value = Value::from;
    Item: PortType::Item, give Value = Value::from;
    Items: PortType::Items, read &'a List { Value::List(it) => it };
    OwnedItems: PortType::Items, give Arc<List> = Value::List;
    Inferred: PortType::Inferred;
    Rest: PortType::Inferred;
    Values: PortType::Inferred, port |name, _, help| Port::values(name, help);

    Key: NameOf::Key, read Key { &Value::Number(it) => Key::numbered(it as usize), Value::Text(it) => key_named(it)? };
    Variable: NameOf::Variable, port Port::parameter;
    Event: NameOf::Event, port Port::parameter, read &'a Text { Value::Text(it) => it };
    Timer: NameOf::Timer, port Port::parameter;
    StateId: NameOf::State, port Port::parameter, read Self { &Value::Number(it) => Id::from_index(it as usize) };
    ContextId: NameOf::Context, port Port::parameter, read Self { &Value::Number(it) => Id::from_index(it as usize) };
    TableId: NameOf::Table;
    Row: NameOf::Row, read &'a Value { it => it };
    Column: NameOf::Column, read &'a Value { it => it };
    TableValue: NameOf::Cell, give Value = Value::from;
}

/// The inputs that need the game, or that are moved out of their place.
macro_rules! arguments {
    ($($rust:ty => $read:ty, |$value:ident, $world:pat_param| $body:expr;)*) => {$(
        impl<'a> Argument<'a> for $rust {
            type Read = $read;

            #[inline]
            fn read($value: &'a mut Value, $world: &mut World) -> Outcome<$read> {
                Ok($body)
            }
        }
    )*};
}

arguments! {
    &str => &'a str, |value, world| counted_text(value, world)?;
    Text => Text, |value, world| counted_text(value, world)?.clone();
    Living => Option<ObjectId>, |value, world| world.objects.living(value);
    Target => Option<ObjectId>, |value, world| world.objects.living(value);
    TableId => TableId, |value, world| world.catalog.table(value)?;
    CellAt => Option<Spot>, |value, world| world.grid.aim(<Vector as FromValue>::read(value)?);
    Group => ElementSet, |value, world| world.budget.spend(Group::work(value)).map(|()| ElementSet::of(value))?;
    // The compiler has put the signal's id in the place of the timer's name.
    Timer => SignalId, |value, _| Id::from_index(<f64 as FromValue>::read(value)? as usize);
    Any => Value, |value, _| std::mem::take(value);
    Item => Value, |value, _| std::mem::take(value);
    TableValue => Value, |value, _| std::mem::take(value);
    OwnedItems => Arc<List>, |value, _| match std::mem::take(value) {
        Value::List(list) => list,
        other => return Err(mismatch(Type::Any.list().into(), &other)),
    };
}

fn counted_text<'a>(value: &'a Value, world: &mut World) -> Outcome<&'a Text> {
    world.budget.go_through(value.weight())?;
    <Name as FromValue>::read(value)
}

impl Group {
    /// The work of reading through one.
    pub fn work(group: &Value) -> u64 {
        group.items().len() as u64 / 32
    }
}

/// A trigger is given its timer's name.
impl<'a> FromValue<'a> for Timer {
    type Read = &'a Text;

    fn read(value: &'a Value) -> Outcome<&'a Text> {
        <Name as FromValue>::read(value)
    }
}

impl<'a> Argument<'a> for Rest {
    type Read = &'a [Value];

    fn read(value: &'a mut Value, _: &mut World) -> Outcome<&'a [Value]> {
        Ok(std::slice::from_ref(value))
    }

    fn take(inputs: &mut &'a mut [Value], _: &mut World) -> Outcome<&'a [Value]> {
        Ok(&*std::mem::take(inputs))
    }
}

/// An input that may be left out, or be `none`.
impl<T: Typed> Typed for Option<T> {
    fn ty() -> PortType {
        T::ty()
    }

    fn port(name: &'static str, help: &'static str) -> Port {
        T::port(name, help).optional()
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    type Read = Option<T::Read>;

    fn read(value: &'a Value) -> Outcome<Self::Read> {
        if let Value::None = value { Ok(None) } else { T::read(value).map(Some) }
    }
}

impl<'a, T: Argument<'a>> Argument<'a> for Option<T> {
    type Read = Option<T::Read>;

    #[inline]
    fn read(value: &'a mut Value, world: &mut World) -> Outcome<Self::Read> {
        if let Value::None = value { Ok(None) } else { T::read(value, world).map(Some) }
    }
}

impl<T: Returned> Returned for Option<T> {
    type Given = Option<T::Given>;

    fn into_value(given: Self::Given, world: &mut World) -> Outcome<Value> {
        given.map_or(Ok(Value::None), |given| T::into_value(given, world))
    }
}

impl Returned for () {
    type Given = ();

    #[inline]
    fn into_value((): (), _: &mut World) -> Outcome<Value> {
        Ok(Value::None)
    }
}

impl Returned for Sprite {
    type Given = Sprite;

    fn into_value(sprite: Sprite, world: &mut World) -> Outcome<Value> {
        world.budget.allocate(Sprite::BYTES).map(|()| Value::Sprite(Arc::new(sprite)))
    }
}

impl Returned for Items {
    type Given = Vec<Value>;

    fn into_value(items: Vec<Value>, world: &mut World) -> Outcome<Value> {
        List::counted(items, &mut world.budget)
    }
}

impl<T: Typed> Typed for ListOf<T> {
    fn ty() -> PortType {
        if let PortType::Is(item) = T::ty() { item.list().into() } else { PortType::Items }
    }
}

impl<'a, T> Argument<'a> for ListOf<T> {
    type Read = &'a List;

    fn read(value: &'a mut Value, world: &mut World) -> Outcome<&'a List> {
        <Items as Argument>::read(value, world)
    }
}

impl<T: Returned> Returned for ListOf<T> {
    type Given = Vec<T::Given>;

    fn into_value(given: Self::Given, world: &mut World) -> Outcome<Value> {
        let mut items = Vec::with_capacity(given.len());
        given
            .into_iter()
            .try_for_each(|item| T::into_value(item, world).map(|item| items.push(item)))?;
        Items::into_value(items, world)
    }
}

impl<T: Typed> Typed for Unchecked<T> {
    fn ty() -> PortType {
        T::ty()
    }
}

impl<T: Returned> Returned for Unchecked<T> {
    type Given = T::Given;

    fn into_value(given: T::Given, world: &mut World) -> Outcome<Value> {
        T::into_value(given, world).map(|value| world.catalog.numbers.finish(value))
    }
}
