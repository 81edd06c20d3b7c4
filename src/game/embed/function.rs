//! The typed functions of a host's nodes, and what they give.

use crate::world::public_value::{Object, Value};

/// What the function of a [`Node::function`](super::Node::function) gives: its outputs, and the exit to take.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    pub(super) outputs: Vec<Value>,
    pub(super) exit: Option<&'static str>,
}

impl Answer {
    /// One with no outputs and no exit yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the value of the next output, in the order they are declared.
    #[must_use]
    pub fn with(mut self, output: impl Into<Value>) -> Self {
        self.outputs.push(output.into());
        self
    }

    /// Chooses one of the node's exits.
    #[must_use]
    pub fn exit(self, name: &'static str) -> Self {
        Self { exit: Some(name), ..self }
    }
}

/// A Rust type that a [`Function`] can take for an input. A [`Value`] stands for any type.
pub trait Parameter: Sized {
    /// The type that the input must have, as graph files name it.
    fn ty() -> String;

    /// Gives nothing for a value of another type.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! parameters {
    ($($rust:ty = $ty:expr, { $($pattern:pat => $value:expr),+ })*) => {$(
        impl Parameter for $rust {
            fn ty() -> String {
                $ty.into()
            }

            fn from_value(value: &Value) -> Option<Self> {
                $(if let Some($pattern) = Some(value) { return Some($value); })+
                None
            }
        }
    )*};
}

parameters! {
    f64 = "number", { Value::Number(it) => *it }
    bool = "boolean", { Value::Boolean(it) => *it }
    String = "text", { Value::Text(it) => it.clone() }
    [f64; 2] = "vector", { Value::Vector(it) => *it }
    [u8; 4] = "color", { Value::Color(it) => *it }
    Option<Object> = "object", { Value::Object(it) => Some(*it), Value::None => None }
    Value = "any", { it => it.clone() }
}

impl<T: Parameter> Parameter for Vec<T> {
    fn ty() -> String {
        format!("list<{}>", T::ty())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::List(items) = value {
            items.iter().map(T::from_value).collect()
        } else {
            None
        }
    }
}

/// A closure that takes up to eight [`Parameter`]s, and gives an [`Answer`] or the message of a run error.
pub trait Function<Parameters>: Send + Sync + 'static {
    /// The types of its parameters.
    fn types() -> Vec<String>;

    /// Runs it on a value for each parameter.
    ///
    /// # Errors
    /// If it fails, or a value has another type.
    fn call(&self, inputs: &[Value]) -> Result<Answer, String>;
}

macro_rules! functions {
    (@one $($ty:ident)*) => {
        impl<F, $($ty: Parameter),*> Function<($($ty,)*)> for F
        where
            F: Fn($($ty),*) -> Result<Answer, String> + Send + Sync + 'static,
        {
            fn types() -> Vec<String> {
                vec![$($ty::ty()),*]
            }

            #[allow(unused_variables, unused_mut, reason = "a function may take nothing")]
            fn call(&self, inputs: &[Value]) -> Result<Answer, String> {
                let mut inputs = inputs.iter();
                self($(inputs.next().and_then($ty::from_value).ok_or_else(|| format!("expected `{}`", $ty::ty()))?),*)
            }
        }
    };
    ($($first:ident $($rest:ident)*)?) => {
        functions!(@one $($first $($rest)*)?);
        $(functions!($($rest)*);)?
    };
}

functions!(A B C D E G H I);
