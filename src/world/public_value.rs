//! Values as a host program sees them. They share nothing with the engine's, which is free to change.

use super::{Printer, Status, World, no_such, value_types};
use crate::base::{self, Color, List, Map, ObjectId, Outcome, Record, fail};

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
    /// A `map`: each key with its value. A game gives them by ascending key.
    Map(Vec<(Value, Value)>),
    /// A value of one of the game's `structures`.
    Structure {
        /// The structure's name.
        name: String,
        /// Each field's name with its value. A game gives all, by name; one that you leave out has its start value.
        fields: Vec<(String, Value)>,
    },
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

    pub(super) fn of_map(map: &Map, printer: Printer) -> Self {
        let entries = map.sorted(map.len()).into_iter();
        Value::Map(
            entries
                .map(|(key, value)| (Self::of(key, printer), Self::of(value, printer)))
                .collect(),
        )
    }

    pub(super) fn of_record(record: &Record, printer: Printer) -> Self {
        let fields = record
            .fields()
            .map(|(field, value)| (field.name.to_string(), Self::of(value, printer)));
        Value::Structure { name: record.structure().name.to_string(), fields: fields.collect() }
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
            Value::List(_) | Value::Map(_) | Value::Structure { .. }
                if depth >= List::MAX_DEPTH =>
            {
                return fail!("lists nest more than {} deep", List::MAX_DEPTH);
            }
            Value::List(ref items) => {
                let items = items.iter().map(|item| item.import_at(world, depth + 1));
                items.collect::<Outcome<List>>()?.counted(&mut world.budget)?
            }
            Value::Map(ref entries) => {
                let entry = |(key, value): &(Value, Value)| {
                    Ok((key.import_at(world, depth + 1)?, value.import_at(world, depth + 1)?))
                };
                Map::of(entries.iter().map(entry).collect::<Outcome<Vec<_>>>()?)?
                    .counted(&mut world.budget)?
            }
            Value::Structure { ref name, ref fields } => {
                let known = &world.catalog.structures;
                let structure = known
                    .get(name)
                    .cloned()
                    .ok_or_else(|| no_such("structure", name, known.names()))?;
                let field = |(name, value): &(String, Value)| {
                    let at = structure
                        .position(name)
                        .ok_or_else(|| no_such("field", name, structure.field_names()))?;
                    let value = value.import_at(world, depth + 1)?;
                    structure.fields[at].ty.check(&value, &mut world.budget).map(|()| (at, value))
                };
                structure
                    .with(fields.iter().map(field).collect::<Outcome<Vec<_>>>()?)
                    .counted(&mut world.budget)?
            }
        })
    }
}
