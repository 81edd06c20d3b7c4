//! The parts of a value whose type is known only as the game runs: a list's items by index, a map's values by key, and
//! a structure's fields by name.

use std::borrow::Cow;

use super::words::{quoted, suggestion};
use super::{Fault, Outcome, Record, Room, Type, Value, fail};

impl Value {
    /// Gives nothing for a key that a map lacks.
    #[inline]
    pub fn part(&self, key: &Value) -> Outcome<Option<Cow<'_, Value>>> {
        Ok(Some(match self {
            Value::Map(map) => return Ok(map.get(key)?.map(Cow::Borrowed)),
            Value::List(list) => list.item(index(key)?)?,
            Value::Structure(record) => Cow::Borrowed(&record.values()[field(record, key)?]),
            other => return Err(no_parts(other, key)),
        }))
    }

    /// Lets `change` work on a part in place, and tells it the type that the part must keep if this value must keep
    /// `ty`. A key that a map lacks starts with the empty value of that type, or else with `empty`.
    pub fn change_part(
        &mut self,
        key: &Value,
        (ty, empty): (&Type, &Value),
        room: Room,
        change: impl FnOnce(&mut Value, &Type, Room) -> Outcome,
    ) -> Outcome {
        match (self, ty) {
            (Value::Map(map), Type::Map(types)) => {
                let [keys, values] = &**types;
                keys.check(key, room.budget)?;
                map.change(key, || values.empty(), room, |value, room| change(value, values, room))
            }
            (Value::Map(map), _) => map.change(
                key,
                || empty.clone(),
                room,
                |value, room| change(value, &Type::Any, room),
            ),
            (Value::List(list), _) => {
                let ty = if let Type::List(item) = ty { item } else { &Type::Any };
                list.change_item(list.position(index(key)?)?, room, |item, room| {
                    change(item, ty, room)
                })
            }
            (Value::Structure(record), _) => record.change(field(record, key)?, room, change),
            (other, _) => Err(no_parts(other, key)),
        }
    }
}

fn index(key: &Value) -> Outcome<f64> {
    if let Value::Number(index) = *key {
        Ok(index)
    } else {
        fail!("expected a number, found {}", key.described())
    }
}

fn field(record: &Record, key: &Value) -> Outcome<usize> {
    let structure = record.structure();
    let Value::Text(name) = key else {
        return fail!(
            "expected the name of a field of {}, found {}",
            quoted(&structure.name),
            key.described()
        );
    };
    structure.position(name).ok_or_else(|| {
        Fault::new(format!("{} has no field {}", quoted(&structure.name), quoted(name)))
            .with_help(suggestion(name, structure.field_names().take(30)))
    })
}

#[cold]
fn no_parts(found: &Value, key: &Value) -> Fault {
    let wanted = match key {
        Value::Number(_) => "a list",
        Value::Text(_) => "a map or a structure",
        _ => "a map",
    };
    Fault::new(format!("expected {wanted}, found {}", found.described()))
}
