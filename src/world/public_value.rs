//! Values as a host program sees them. They share nothing with the engine's, which is free to change.

use super::{Printer, Status, World, value_types};
use crate::base::{self, Color, List, ObjectId, Outcome, fail};

/// A value that goes between a game and the program that runs it.
///
/// A kind, a sprite, an element or any other type with no variant here comes out as the text that `log` prints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No object, kind or sprite.
    None,
    /// A `number`.
    Number(f64),
    /// A `boolean`.
    Boolean(bool),
    /// A `text`.
    Text(String),
    /// A `vector`: x and y.
    Vector([f64; 2]),
    /// A `color`: red, green, blue and alpha.
    Color([u8; 4]),
    /// An `object` or a `location`.
    Object(Object),
    /// A `list`.
    List(Vec<Value>),
}

/// One object of one [`Play`](crate::Play). It means nothing after a reload or a restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object(pub(crate) ObjectId);

macro_rules! from {
    ($($rust:ty => $variant:ident),*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Value::$variant(value.into())
            }
        }
    )*};
}

from!(f64 => Number, bool => Boolean, &str => Text, String => Text, [f64; 2] => Vector, Object => Object);

impl Value {
    pub(crate) fn of(value: &base::Value, printer: Printer) -> Self {
        value_types::export(value, printer).unwrap_or_else(|| {
            let mut text = String::new();
            printer.print(value, &mut text, usize::MAX);
            Value::Text(text)
        })
    }

    /// Takes it into a game, within that game's limits.
    pub(crate) fn import(&self, world: &mut World) -> Outcome<base::Value> {
        self.import_at(world, 0)
    }

    fn import_at(&self, world: &mut World, depth: u32) -> Outcome<base::Value> {
        Ok(match *self {
            Value::None => base::Value::None,
            Value::Number(number) => number.into(),
            Value::Boolean(boolean) => boolean.into(),
            Value::Vector(vector) => base::Value::Vector(vector),
            Value::Color(color) => base::Value::Color(Color(color)),
            Value::Object(Object(id)) => match world.objects.slots.get(id.slot as usize) {
                Some(object)
                    if id.generation < object.generation
                        || (id.generation == object.generation
                            && object.status != Status::Gone) =>
                {
                    base::Value::Object(id)
                }
                _ => base::Value::None,
            },
            Value::Text(ref text) => base::Value::Text(world.budget.new_text(text)?),
            Value::List(_) if depth >= List::MAX_DEPTH => {
                return fail!("lists nest more than {} deep", List::MAX_DEPTH);
            }
            Value::List(ref items) => {
                let items = items.iter().map(|item| item.import_at(world, depth + 1));
                items.collect::<Outcome<List>>()?.counted(&mut world.budget)?
            }
        })
    }
}
