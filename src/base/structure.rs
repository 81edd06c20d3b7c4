//! Structures: the types that `game.json` declares, and their values.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Budget, Counted, List, Outcome, Room, Shared, Text, Type, Value};

/// A game has one of each name, so the name stands for the whole.
#[derive(Debug)]
pub struct Structure {
    pub name: Text,
    /// What players' saves call it.
    pub saved_as: Text,
    /// In order of name.
    pub fields: Vec<StructureField>,
    /// These two are kept, since a structure can hold another many times over.
    pub(super) depth: u32,
    pub(super) leaves: BTreeSet<Type>,
}

#[derive(Debug)]
pub struct StructureField {
    pub name: Text,
    pub saved_as: Text,
    pub ty: Type,
    pub start: Value,
}

impl Structure {
    pub fn new(name: Text, saved_as: Text, fields: Vec<StructureField>) -> Self {
        let depth = 1 + fields.iter().map(|field| field.ty.depth()).max().unwrap_or(0);
        let leaves = fields.iter().flat_map(|field| field.ty.leaves()).collect();
        Self { name, saved_as, fields, depth, leaves }
    }

    pub fn position(&self, field: &str) -> Option<usize> {
        self.fields.binary_search_by(|known| (*known.name).cmp(field)).ok()
    }

    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| &*field.name)
    }

    /// A value whose fields have their start values, but for those that are given by position.
    pub fn with(self: &Arc<Self>, given: impl IntoIterator<Item = (usize, Value)>) -> Record {
        let mut values = Box::from_iter(self.fields.iter().map(|field| field.start.clone()));
        given.into_iter().for_each(|(position, value)| values[position] = value);
        let inner_weight = values.iter().map(Value::weight).sum();
        let inner_depth = values.iter().map(Value::depth).max().unwrap_or(0);
        Record(Shared::new(Contents {
            structure: Arc::clone(self),
            values,
            inner_weight,
            inner_depth,
        }))
    }
}

impl PartialEq for Structure {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Structure {}

impl PartialOrd for Structure {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Structure {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(&other.name)
    }
}

impl Hash for Structure {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// A value of a structure. It is copied on write, and each field always has its declared type.
#[derive(Clone, Debug)]
pub struct Record(Shared<Contents>);

#[derive(Clone, Debug)]
struct Contents {
    structure: Arc<Structure>,
    values: Box<[Value]>,
    /// The weights of the fields together.
    inner_weight: u64,
    /// The deepest nesting that a field has ever had.
    inner_depth: u32,
}

/// Sharing must not show, so one with a NaN in it does not equal itself.
impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.structure() == other.structure() && self.values() == other.values()
    }
}

impl Record {
    pub fn structure(&self) -> &Arc<Structure> {
        &self.0.structure
    }

    #[inline(always)]
    pub fn values(&self) -> &[Value] {
        &self.0.values
    }

    pub fn fields(&self) -> impl ExactSizeIterator<Item = (&StructureField, &Value)> {
        self.0.structure.fields.iter().zip(self.values())
    }

    /// A field to change, if nothing else holds the record. Its weight must stay as it is.
    #[inline(always)]
    pub fn value_mut(&mut self, position: usize) -> Option<&mut Value> {
        Shared::get_mut(&mut self.0)?.values.get_mut(position)
    }

    /// What it counts as, without what its fields point to.
    pub fn bytes(&self) -> u64 {
        List::BYTES + List::ITEM_BYTES * self.values().len() as u64
    }

    /// The bytes of a copy that shares nothing.
    pub fn weight(&self) -> u64 {
        self.bytes() + self.0.inner_weight
    }

    pub fn depth(&self) -> u32 {
        self.0.inner_depth + 1
    }

    /// Counts a record that has been made while a game runs, and refuses it if it exceeds a limit.
    pub fn counted(self, budget: &mut Budget) -> Outcome<Value> {
        Room::new(budget).allow(self.weight(), self.depth())?;
        budget.allocate(self.bytes())?;
        Ok(Value::Structure(self))
    }

    /// A copy in which `replace` has put an equal value in the place of each field's.
    pub fn copied(&self, replace: impl FnMut(&mut Value)) -> Self {
        let mut contents = Contents::clone(&self.0);
        contents.values.iter_mut().for_each(replace);
        Self(Shared::new(contents))
    }

    /// Lets `change` work on one field in place, and tells it the field's type.
    pub fn change(
        &mut self,
        position: usize,
        mut room: Room,
        change: impl FnOnce(&mut Value, &Type, Room) -> Outcome,
    ) -> Outcome {
        if !self.0.is_unique() {
            room.budget.allocate(self.bytes())?;
        }
        let (weight, contents) = (self.weight(), Shared::make_mut(&mut self.0));
        let (value, ty) = (&mut contents.values[position], &contents.structure.fields[position].ty);
        let before = value.weight();
        let outcome = change(value, ty, room.inside(weight - before));
        contents.inner_weight = contents.inner_weight - before + value.weight();
        contents.inner_depth = contents.inner_depth.max(value.depth());
        outcome
    }
}

impl Counted for Record {
    fn address(&self) -> usize {
        self.0.address()
    }

    fn holders(&self) -> usize {
        self.0.holders()
    }
}
