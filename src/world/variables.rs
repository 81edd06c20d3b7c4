//! Reading and changing the world's variables, wherever they are kept.

use std::borrow::Cow;

use super::objects::Object;
use super::{Catalog, Objects, Printer, Property, Slot, Store, Transform, World};
use crate::base::words::quoted;
use crate::base::{
    Budget, ColumnId, FieldId, GlobalId, Id, ObjectId, Outcome, TableId, Type, Value, fail,
};

/// One variable of a running game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    Global(GlobalId),
    Field(ObjectId, FieldId),
    Transform(ObjectId, Property),
}

impl Variable {
    /// The variable with the same name in another version of the game, on what its owner has become.
    pub(super) fn carried(
        self,
        old: &Catalog,
        new: &Catalog,
        owner: impl Fn(ObjectId) -> Option<ObjectId>,
    ) -> Option<Variable> {
        Some(match self {
            Self::Global(id) => Self::Global(new.globals.find(old.globals.name(id))?),
            Self::Field(object, id) => {
                Self::Field(owner(object)?, new.fields.find(old.fields.name(id))?)
            }
            Self::Transform(object, property) => Self::Transform(owner(object)?, property),
        })
    }

    pub fn owner(self) -> Option<ObjectId> {
        match self {
            Variable::Global(_) => None,
            Variable::Field(owner, _) | Variable::Transform(owner, _) => Some(owner),
        }
    }
}

/// A variable of whichever object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Member {
    Field(FieldId),
    Property(Property),
}

impl Member {
    /// As a key of `instance` has it.
    pub fn written(self, catalog: &Catalog) -> String {
        match self {
            Member::Field(field) => catalog.fields.name(field).to_string(),
            Member::Property(property) => format!("transform.{}", property.name()),
        }
    }

    pub fn of(self, owner: ObjectId) -> Variable {
        match self {
            Member::Field(field) => Variable::Field(owner, field),
            Member::Property(property) => Variable::Transform(owner, property),
        }
    }
}

/// The parts of a world that hold its variables. It changes nothing.
#[derive(Clone, Copy)]
pub struct Variables<'a> {
    pub catalog: &'a Catalog,
    pub objects: &'a Objects,
    pub globals: &'a Store,
}

impl<'a> Variables<'a> {
    pub fn printer(self) -> Printer<'a> {
        Printer { catalog: self.catalog, objects: self.objects }
    }

    #[inline]
    fn object(self, id: ObjectId) -> Outcome<&'a Object> {
        match self.objects.get(id) {
            Some(object) => Ok(object),
            None => fail!(
                "the variables of {} are gone: it was destroyed in an earlier step",
                self.printer().object_name(id)
            ),
        }
    }

    /// An object's variable, and its position in the store and bank that the slot names.
    #[inline]
    fn field(self, id: ObjectId, field: FieldId) -> Outcome<(&'a Slot, usize)> {
        let object = self.object(id)?;
        let Some(slot) = self.catalog.kinds[object.kind].slot(field) else {
            let name = quoted(self.catalog.fields.name(field));
            return fail!("{} has no variable {name}", self.printer().object_name(id));
        };
        let base = if slot.is_global { 0 } else { object.base(slot.bank()) };
        Ok((slot, base + slot.offset as usize))
    }

    #[inline]
    fn global(self, id: GlobalId) -> (&'a Slot, usize) {
        let slot = &self.catalog.globals[id];
        (slot, slot.offset as usize)
    }

    /// The value of a structure that an object uses. Its fields are variables of their own.
    fn whole(self, owner: ObjectId, field: FieldId) -> Option<Value> {
        let (members, _) = (self.catalog.members.get(&field)?, self.objects.get(owner)?);
        let Type::Structure(structure) = &self.catalog.fields[field] else { return None };
        let value = |&member| self.get(Variable::Field(owner, member)).ok().map(Cow::into_owned);
        let values: Vec<Value> = members.iter().map(value).collect::<Option<_>>()?;
        Some(Value::Structure(structure.with(values.into_iter().enumerate())))
    }

    pub fn get(self, variable: Variable) -> Outcome<Cow<'a, Value>> {
        let (slot, at) = match variable {
            Variable::Transform(owner, property) => {
                return Ok(Cow::Owned(self.object(owner)?.transform.get(property)));
            }
            Variable::Field(owner, field) => match self.field(owner, field) {
                Ok(found) => found,
                Err(fault) => return self.whole(owner, field).map(Cow::Owned).ok_or(fault),
            },
            Variable::Global(id) => self.global(id),
        };
        let store = if slot.is_global { self.globals } else { &self.objects.variables };
        Ok(store.borrow(slot.bank(), at))
    }
}

impl World {
    #[inline]
    pub fn variables(&self) -> Variables<'_> {
        Variables { catalog: &self.catalog, objects: &self.objects, globals: &self.globals }
    }

    pub fn transform_mut(&mut self, id: ObjectId) -> Outcome<&mut Transform> {
        self.variables().object(id)?;
        Ok(self.objects.transform_mut(id))
    }

    pub fn read(&self, variable: Variable) -> Outcome<Value> {
        self.variables().get(variable).map(Cow::into_owned)
    }

    pub fn cell(&self, table: TableId, row: usize, column: ColumnId) -> Value {
        self.tables[table.index()].get(column, &self.catalog.tables[table].columns[column], row)
    }

    pub fn set_tweened(&mut self, variable: Variable, axis: Option<usize>, to: Value) -> Outcome {
        self.change(variable, |value, _, _| {
            match (value, axis) {
                (Value::Vector(vector), Some(axis)) => vector[axis] = to.to_scalar(),
                (value, None) => *value = to,
                // An `any` that has stopped being a vector has no axis left to move.
                _ => {}
            }
            Ok(())
        })
    }

    /// Gives a variable a value of its type.
    pub fn write(&mut self, variable: Variable, value: Value) -> Outcome {
        self.change(variable, |old, _, _| {
            *old = value;
            Ok(())
        })
    }

    fn write_members(&mut self, owner: ObjectId, field: FieldId, whole: &Value) -> Outcome {
        let Value::Structure(record) = whole else { return Ok(()) };
        self.budget.go_through(record.bytes())?;
        for (position, value) in record.values().iter().enumerate() {
            let (slot, at) =
                self.variables().field(owner, self.catalog.members[&field][position])?;
            self.objects.variables.set(slot.bank(), at, value.clone());
        }
        Ok(())
    }

    /// Lets `change` work on a variable in place. It must leave a value of the type that it is given.
    pub fn change(
        &mut self,
        variable: Variable,
        change: impl FnOnce(&mut Value, &Type, &mut Budget) -> Outcome,
    ) -> Outcome {
        let variables = self.variables();
        let (slot, at) = match variable {
            Variable::Transform(owner, property) => {
                let mut value = self.read(variable)?;
                change(&mut value, &property.ty(), &mut self.budget)?;
                if matches!(property, Property::Active | Property::Pausable)
                    && self.read(variable)? != value
                {
                    self.scenes.unsettled.insert(owner.slot);
                }
                if property == Property::Parent {
                    return self.set_parent(owner, value.as_object());
                } else if self.objects[owner].is_attached {
                    return self.set_attached(owner, property, value);
                }
                return self.catalog.set_property(
                    self.objects.transform_mut(owner),
                    property,
                    value,
                );
            }
            Variable::Field(owner, field) => match variables.field(owner, field) {
                Ok(found) => found,
                Err(fault) => {
                    let mut whole = variables.whole(owner, field).ok_or(fault)?;
                    change(&mut whole, &self.catalog.fields[field], &mut self.budget)?;
                    return self.write_members(owner, field, &whole);
                }
            },
            Variable::Global(id) => variables.global(id),
        };
        let Slot { ty, is_global, .. } = slot.clone();
        let store = if is_global { &mut self.globals } else { &mut self.objects.variables };
        store.change(ty.bank(), at, |value| change(value, &ty, &mut self.budget))
    }
}
