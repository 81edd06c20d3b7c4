//! Writing a value that was tried in the debugger into the files, as a start value.

use std::cell::Cell;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::homes::{Home, homes};
use super::{Field, Form, Shape};
use crate::base::{Type, Value};
use crate::content::format::Folder;
use crate::tools::edit::{Edit, with_whole_numbers};
use crate::tools::literals::{as_text, named_literal_json};
use crate::world::{Catalog, WatchedPart, World};

/// It goes by names and not by ids, so it outlasts a reload.
pub struct Tried {
    pub name: String,
    /// The value, as the debugger shows it.
    pub words: String,
    /// Where it can be kept, the most particular place first, or else why it cannot be.
    pub homes: Result<Vec<Home>, String>,
    /// The indexes, keys and fields that lead from a variable or a cell to the part that was set.
    path: Vec<Json>,
}

impl Tried {
    /// `saved` holds the files that the running game was loaded from.
    pub fn new(watched: &WatchedPart, value: &Value, world: &World, saved: &dyn Folder) -> Self {
        let catalog = &world.catalog;
        let path: Option<Vec<Json>> =
            watched.path.iter().map(|key| literal(key, catalog)).collect();
        // Where any value will do, a file's vector would be read as a list, and its name as text.
        let is_misread = watched.ty(world) == Some(Type::Any)
            && value.ty().leaves().iter().any(|ty| {
                !matches!(
                    ty,
                    Type::Number
                        | Type::Boolean
                        | Type::Text
                        | Type::None
                        | Type::Any
                        | Type::Unknown
                )
            });
        let homes = match literal(value, catalog).filter(|_| path.is_some() && !is_misread) {
            Some(literal) => homes(watched, literal, world, saved),
            None => Err("No start value can spell it.".into()),
        };
        Self {
            name: watched.name(world),
            words: world.show(value),
            homes,
            path: path.unwrap_or_default(),
        }
    }

    /// Whether the files have the value by now.
    pub fn is_kept(&self, form: &Form) -> bool {
        self.homes.iter().flatten().any(|home| {
            let shown = self
                .walk(home, form)
                .ok()
                .and_then(|(field, rest)| field.shown().filter(|_| rest.is_empty()));
            shown.map(with_whole_numbers) == Some(with_whole_numbers(&home.literal))
        })
    }

    pub fn keep(&self, home: &Home, form: &Form) -> Result<Vec<Edit>, String> {
        let literal = home.literal.clone();
        match self.walk(home, form)? {
            (field, []) => Ok(field.set(Some(literal), form)),
            (map, [key]) if let Some(Shape::Pair(_)) = map.part_shape(form) => {
                Ok(map.push(Some(json!([key, literal])), form).0)
            }
            (map, [key]) if let Some(entry) = map.new_entry(form) => {
                Ok(entry.holding(literal).named(&as_text(key))?.0)
            }
            _ => Err(format!(
                "The start value has no place for {}. Set the whole of it, and keep that.",
                self.name
            )),
        }
    }

    /// The deepest field on the way to the part, and what is left of the way.
    fn walk<'f>(&self, home: &Home, form: &'f Form) -> Result<(&'f Field, &[Json]), String> {
        let lost = || {
            format!("The files no longer have the place of {}. Save, and try it again.", self.name)
        };
        let (mut field, mut rest) = (home.field(form).ok_or_else(lost)?, &self.path[..]);
        while let [key, later @ ..] = rest {
            let part = match field.part_shape(form) {
                Some(Shape::Pair(_)) => {
                    let has_key = |pair: &&Field| {
                        pair.shown().is_some_and(|it| with_whole_numbers(&it[0]) == *key)
                    };
                    field.parts(form).iter().find(has_key).and_then(|pair| pair.parts(form).get(1))
                }
                _ => field.part(&as_text(key), form),
            };
            let Some(part) = part else { break };
            (field, rest) = (part, later);
        }
        Ok((field, rest))
    }
}

/// Gives nothing for what only a play can make, such as an object that has no name.
fn literal(value: &Value, catalog: &Catalog) -> Option<Json> {
    let name = |value: &Value| -> Option<Json> {
        let name: &str = match value {
            Value::None => return Some(Json::Null),
            Value::Kind(kind) => catalog.kinds.name(*kind),
            Value::Element(element) => catalog.grid.names.get(usize::from(*element))?,
            Value::Object(id) => catalog.placement(*id)?.name.as_ref()?,
            Value::Sprite(sprite) => {
                let declared = catalog.sprites.get(&sprite.name)?.as_ref();
                &declared.filter(|it| Arc::ptr_eq(it, sprite))?.name
            }
            Value::Tilemap(tiles) => {
                let mut all = catalog.tilemaps.iter();
                let (id, _) =
                    all.find(|(_, it)| it.as_ref().is_some_and(|it| Arc::ptr_eq(it, tiles)))?;
                catalog.tilemaps.name(id)
            }
            _ => return None,
        };
        Some(name.into())
    };
    let is_whole = Cell::new(!matches!(value, Value::Number(number) if !number.is_finite()));
    let json = named_literal_json(value, &|value| {
        name(value).unwrap_or_else(|| is_whole.replace(false).into())
    });
    is_whole.get().then_some(json)
}
