//! What a debugger can show, change and ask the history of.

use std::borrow::Cow;

use super::{Catalog, Variable, World};
use crate::base::{Budget, ColumnId, FieldId, Id, List, Map, Outcome, TableId, Type, Value, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watched {
    Variable(Variable),
    TableCell(TableId, usize, ColumnId),
    /// The game's state.
    State,
}

/// An item, an entry or a field at any depth of something, or with no path the whole of it.
#[derive(Clone, Debug, PartialEq)]
pub struct WatchedPart {
    pub whole: Watched,
    /// Each index, key or name of a field.
    pub path: Vec<Value>,
}

/// The type and the id of the gate whose state a field keeps, if it keeps one.
pub fn gate_of(catalog: &Catalog, field: FieldId) -> Option<(&str, &str)> {
    let (type_name, rest) = catalog.fields.name(field).split_once('@')?;
    Some((type_name, rest.rsplit_once('@')?.1)).filter(|_| !type_name.is_empty())
}

impl Watched {
    /// `None` if there is no such object or row now.
    pub fn read(self, world: &World) -> Option<Value> {
        match self {
            Watched::Variable(variable) => world.read(variable).ok(),
            Watched::TableCell(table, row, column) => {
                (row < world.tables[table.index()].rows()).then(|| world.cell(table, row, column))
            }
            Watched::State => {
                world.catalog.states.names().nth(world.state.index()).map(Value::text)
            }
        }
    }

    /// `None` if it cannot be set.
    pub fn ty(self, world: &World) -> Option<Type> {
        let catalog = &world.catalog;
        match self {
            Watched::Variable(Variable::Global(id)) => Some(catalog.globals[id].ty.clone()),
            Watched::Variable(Variable::Transform(_, property)) => Some(property.ty()),
            Watched::Variable(Variable::Field(owner, field)) if !catalog.is_mode(field) => {
                Some(catalog.kinds[world.objects.get(owner)?.kind].slot(field)?.ty.clone())
            }
            Watched::TableCell(table, _, column) => {
                Some(catalog.tables[table].columns[column].clone())
            }
            Watched::Variable(_) | Watched::State => None,
        }
    }

    pub fn write(self, world: &mut World, value: Value) -> Outcome {
        let ty = self.read(world).and_then(|_| self.ty(world));
        match (self, ty.filter(|ty| ty.holds(&value))) {
            (Watched::Variable(variable), Some(_)) => world.write(variable, value),
            (Watched::TableCell(table, row, column), Some(ty)) => {
                world.tables[table.index()].set(column, &ty, row, value);
                Ok(())
            }
            _ => fail!("{} cannot be set to that", self.name(world)),
        }
    }

    pub fn name(self, world: &World) -> String {
        match self {
            Watched::Variable(variable) => world.printer().variable_name(variable, None),
            Watched::TableCell(table, row, column) => {
                let named = world.tables[table.index()].row_names.get(row).cloned().flatten();
                let row = named.map_or(row.to_string(), |name| world.show(&Value::Text(name)));
                let tables = &world.catalog.tables;
                format!("{}[{row}].{}", tables.name(table), tables[table].columns.name(column))
            }
            Watched::State => "the state".into(),
        }
    }

    /// Whether writing this writes `other`, as a whole structure does its fields.
    pub fn covers(self, other: Watched, catalog: &Catalog) -> bool {
        match (self, other) {
            (
                Watched::Variable(Variable::Field(a, whole)),
                Watched::Variable(Variable::Field(b, field)),
            ) if let Some(members) = catalog.members.get(&whole) => {
                a == b && (whole == field || members.contains(&field))
            }
            _ => self == other,
        }
    }

    /// What has the same name in `world` as this has in `other`, a play of another version of the game.
    pub fn carried(self, world: &World, other: &World) -> Option<Watched> {
        let (ours, theirs) = (&world.catalog, &other.catalog);
        let object = |id| world.printer().object_named(&other.printer().object_name(id));
        Some(match self {
            Watched::Variable(variable) => {
                Watched::Variable(variable.carried(theirs, ours, object)?)
            }
            Watched::TableCell(table, row, column) => {
                let own = ours.tables.find(theirs.tables.name(table))?;
                let name = theirs.tables[table].columns.name(column);
                Watched::TableCell(own, row, ours.tables[own].columns.find(name)?)
            }
            Watched::State => Watched::State,
        })
    }
}

impl From<Watched> for WatchedPart {
    fn from(whole: Watched) -> Self {
        Self { whole, path: Vec::new() }
    }
}

impl WatchedPart {
    pub fn child(&self, key: &Value) -> Self {
        // Sharing a text with the game would make changing it cost more.
        let key = key.as_text().map_or_else(|| key.clone(), |text| Value::text(text));
        Self { whole: self.whole, path: self.path.iter().cloned().chain([key]).collect() }
    }

    /// `None` if the whole is not there now, and `Some(None)` if it lacks this part.
    pub fn read(&self, world: &World) -> Option<Option<Value>> {
        Some(self.path.iter().try_fold(self.whole.read(world)?, |value, key| part(&value, key)))
    }

    /// The type of the whole, and then of each part on the way to this one. `None` if it cannot be set.
    fn types(&self, world: &World) -> Option<Vec<Type>> {
        let (mut types, mut value) = (vec![self.whole.ty(world)?], self.whole.read(world));
        for key in &self.path {
            // The fields of a structure keep their types inside an `any`.
            if let Some(Value::Structure(record)) = &value {
                *types.last_mut()? = Type::Structure(record.structure().clone());
            }
            types.push(match types.last()? {
                Type::Structure(it) => it.fields[it.position(key.as_text()?)?].ty.clone(),
                Type::Map(types) => types[1].clone(),
                other => other.item()?,
            });
            value = value.and_then(|value| part(&value, key));
        }
        Some(types)
    }

    /// `None` if it cannot be set.
    pub fn ty(&self, world: &World) -> Option<Type> {
        self.types(world)?.pop()
    }

    pub fn write(&self, world: &mut World, value: Value) -> Outcome {
        let fits = self.ty(world).is_some_and(|ty| ty.holds(&value));
        let Some(whole) = self.whole.read(world).filter(|_| fits) else {
            return fail!("{} cannot be set to that", self.name(world));
        };
        let budget = &mut Budget { work: i64::MAX, ..Budget::new(world.catalog.limits) };
        let new = replaced(whole, &self.path, value, budget)?;
        self.whole.write(world, new)
    }

    pub fn name(&self, world: &World) -> String {
        let path = self.spelled_path(world, |key| Some(world.printer().show_key(key)));
        self.whole.name(world) + &path.unwrap_or_default()
    }

    /// The path as it follows a variable, where `subscript` spells each index and key in its brackets.
    pub fn spelled_path(
        &self,
        world: &World,
        subscript: impl Fn(&Value) -> Option<String>,
    ) -> Option<String> {
        let types = self.types(world).unwrap_or_default();
        let step = |(at, key): (usize, &Value)| match (types.get(at), key) {
            (Some(Type::Structure(_)), Value::Text(field)) => Some(format!(".{field}")),
            _ => subscript(key),
        };
        self.path.iter().enumerate().map(step).collect()
    }

    /// What has the same name in `world` as this has in `other`, a play of another version of the game.
    pub fn carried(&self, world: &World, other: &World) -> Option<Self> {
        let (ours, theirs) = (&world.catalog, &other.catalog);
        let key = |key: &Value| match *key {
            Value::Object(id) => {
                world.printer().object_named(&other.printer().object_name(id)).map(Value::Object)
            }
            Value::Kind(id) => ours.kinds.find(theirs.kinds.name(id)).map(Value::Kind),
            Value::Element(id) => {
                let name = theirs.element_name(id);
                ours.grid.names.iter().position(|it| *it == name).map(|at| Value::Element(at as u8))
            }
            _ => Some(key.clone()),
        };
        let path = self.path.iter().map(key).collect::<Option<_>>()?;
        Some(Self { whole: self.whole.carried(world, other)?, path })
    }
}

fn part(whole: &Value, key: &Value) -> Option<Value> {
    whole.part(key).ok().flatten().map(Cow::into_owned)
}

/// A copy of `whole` with `new` at the end of `path`.
fn replaced(whole: Value, path: &[Value], new: Value, budget: &mut Budget) -> Outcome<Value> {
    let Some((key, rest)) = path.split_first() else { return Ok(new) };
    let Some(old) = whole.part(key)? else { return fail!("that entry is not there any more") };
    let new = replaced(old.into_owned(), rest, new, budget)?;
    match &whole {
        Value::Map(map) => {
            let kept = map.iter().map(|(key, value)| (key.clone(), value.clone()));
            Map::of(kept.chain([(key.clone(), new)]))?.counted(budget)
        }
        Value::Structure(record) => {
            let at = key.as_text().and_then(|name| record.structure().position(name));
            let kept = record.values().iter().cloned().enumerate();
            record.structure().with(kept.chain(at.zip(Some(new)))).counted(budget)
        }
        _ => {
            let item = |(at, old): (usize, Cow<Value>)| match at as f64 == key.to_scalar() {
                true => new.clone(),
                false => old.into_owned(),
            };
            whole.items().enumerate().map(item).collect::<List>().counted(budget)
        }
    }
}
