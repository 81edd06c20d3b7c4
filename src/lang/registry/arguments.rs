//! How a native node's typed arguments are read from the frame, and how its results become values.

use std::marker::PhantomData;

use super::{Items, Port, PortType};
use crate::base::{Budget, Fault, List, Outcome, Type, Value, fail};
use crate::lang::frame::{Input, Reader};
use crate::world::World;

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

    fn read(reader: Reader<'a>, input: &'a Input, budget: &mut Budget) -> Outcome<Self::Read>;

    /// Reads the first of the inputs that are left.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn take(
        reader: Reader<'a>,
        inputs: &mut &'a [Input],
        budget: &mut Budget,
    ) -> Outcome<Self::Read> {
        match inputs.split_off_first() {
            Some(input) => Self::read(reader, input, budget),
            None => Err(missing()),
        }
    }
}

#[cold]
fn missing() -> Fault {
    Fault::new("an input is missing".into())
}

/// The input that a node changes in place.
pub trait Subject {
    type Contents;

    fn of(value: &mut Value) -> Outcome<&mut Self::Contents>;
}

/// An output of a native node.
pub trait Returned {
    type Given;

    fn into_value(given: Self::Given, world: &mut World) -> Outcome<Value>;
}

#[cold]
pub fn mismatch(expected: PortType, found: &Value) -> Fault {
    let expected = match expected {
        PortType::Is(ty) => ty.described(),
        PortType::Items | PortType::Keys => "a list".into(),
        PortType::Entries => "a map".into(),
        PortType::Collection => "a list or a map".into(),
        _ => "another type".into(),
    };
    let needs_canvas = expected == Type::Canvas.described();
    Fault::new(format!("expected {expected}, found {}", found.described()))
        .with_help(needs_canvas.then(|| "make one with `make_canvas`".into()))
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
    fn read(reader: Reader<'a>, input: &'a Input, budget: &mut Budget) -> Outcome<Self::Read> {
        if reader.is_none(input) { Ok(None) } else { T::read(reader, input, budget).map(Some) }
    }

    #[inline]
    fn take(
        reader: Reader<'a>,
        inputs: &mut &'a [Input],
        budget: &mut Budget,
    ) -> Outcome<Self::Read> {
        inputs
            .split_off_first()
            .map_or(Ok(None), |input| <Self as Argument>::read(reader, input, budget))
    }
}

impl<T: Returned> Returned for Option<T> {
    type Given = Option<T::Given>;

    fn into_value(given: Self::Given, world: &mut World) -> Outcome<Value> {
        given.map_or(Ok(Value::None), |given| T::into_value(given, world))
    }
}

pub struct ListOf<T>(PhantomData<T>);

impl<T: Typed> Typed for ListOf<T> {
    fn ty() -> PortType {
        if let PortType::Is(item) = T::ty() { item.list().into() } else { PortType::Items }
    }
}

impl<'a, T> Argument<'a> for ListOf<T> {
    type Read = List;

    fn read(reader: Reader<'a>, input: &'a Input, budget: &mut Budget) -> Outcome<List> {
        <Items as Argument>::read(reader, input, budget).cloned()
    }
}

impl<T: Returned> Returned for ListOf<T> {
    type Given = Vec<T::Given>;

    fn into_value(given: Self::Given, world: &mut World) -> Outcome<Value> {
        let items = given.into_iter().map(|item| T::into_value(item, world));
        items.collect::<Outcome<List>>()?.counted(&mut world.budget)
    }
}

/// A result that `"numbers": "int16"` cuts, but which need not be finite.
pub struct Unchecked<T>(PhantomData<T>);

impl<T: Typed> Typed for Unchecked<T> {
    fn ty() -> PortType {
        T::ty()
    }
}

impl<T: Returned> Returned for Unchecked<T> {
    type Given = T::Given;

    #[inline]
    fn into_value(given: T::Given, world: &mut World) -> Outcome<Value> {
        T::into_value(given, world).map(|value| world.catalog.numbers.finish(value))
    }
}

/// All the inputs of a node that takes any number.
#[derive(Clone, Copy)]
pub struct Rest<'a> {
    pub reader: Reader<'a>,
    pub inputs: &'a [Input],
}

impl Typed for Rest<'_> {
    fn ty() -> PortType {
        PortType::Inferred
    }
}

impl<'a> Argument<'a> for Rest<'_> {
    type Read = Rest<'a>;

    fn read(_: Reader<'a>, _: &'a Input, _: &mut Budget) -> Outcome<Rest<'a>> {
        fail!("these inputs are taken together")
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn take(reader: Reader<'a>, inputs: &mut &'a [Input], _: &mut Budget) -> Outcome<Rest<'a>> {
        Ok(Rest { reader, inputs: std::mem::take(inputs) })
    }
}
