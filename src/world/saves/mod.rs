//! Saved values: what a game keeps from one play to the next. A front end reads and writes their files.

mod bindings;
pub(super) mod json;

use std::collections::{BTreeMap, BTreeSet};

pub use json::{Decoder, SaveFile, encode, file_text};

use super::{Catalog, Store};
use crate::base::words::{grouped, quoted};
use crate::base::{Budget, Counted, Fault, List, Outcome, Text, Value, fail};

pub type SavedValues = BTreeMap<Text, Value>;

#[derive(Clone, Debug, Default)]
pub struct Saves {
    pub values: SavedValues,
    /// The names that have been saved since a front end last took these.
    pub unwritten: BTreeSet<Text>,
    /// The values of saved variables that cannot be saved, so that they are not tried in every step.
    pub refused: SavedValues,
}

impl Saves {
    pub const MOST: usize = 256;
    /// In one saved value.
    const MOST_BYTES_EACH: u64 = 20 << 20;
    /// In all saved values together.
    pub const MOST_BYTES: u64 = 80 << 20;
    pub const LONGEST_NAME: usize = 40;

    /// Checks that a value can be written under this name, and read back.
    fn check_value(name: &str, value: &Value, catalog: &Catalog) -> Outcome {
        let most_in_file = super::value_types::most_bytes(value, catalog)?;
        if value.weight() > Self::MOST_BYTES_EACH {
            let [most, bytes] = [Self::MOST_BYTES_EACH, value.weight()].map(grouped);
            return Err(Fault::limit(format!(
                "a save holds at most {most} bytes, and this has {bytes}"
            )));
        }
        if most_in_file > json::ALWAYS_FITS {
            file_text(Some(name), value, catalog).map_err(Fault::limit)?;
        }
        Ok(())
    }

    /// Checks that there is room for a value beside the saves of other names.
    pub fn check_room(&self, name: &str, value: &Value) -> Outcome {
        let others = || self.values.iter().filter(|(known, _)| ***known != *name);
        let bytes = others().map(|(_, other)| other.weight()).sum::<u64>() + value.weight();
        if others().count() >= Self::MOST || bytes > Self::MOST_BYTES {
            let bytes = grouped(Self::MOST_BYTES);
            return Err(Fault::limit(format!(
                "a game has at most {} saves, of {bytes} bytes in all",
                Self::MOST
            )));
        }
        Ok(())
    }

    fn insert(&mut self, name: Text, value: Value) -> Outcome {
        self.check_room(&name, &value)?;
        self.unwritten.insert(Text::clone(&name));
        self.values.insert(name, value);
        Ok(())
    }

    pub fn held(&self) -> impl Iterator<Item = &Value> {
        self.values.values().chain(self.refused.values())
    }

    pub fn held_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.values.values_mut().chain(self.refused.values_mut())
    }
}

/// The parts of a world that saving and loading may touch.
pub struct Saving<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) globals: &'a mut Store,
    pub(super) saves: &'a mut Saves,
    pub(super) budget: &'a mut Budget,
}

impl Saving<'_> {
    pub fn save(&mut self, name: Text, value: Value) -> Outcome {
        if !(1..=Saves::LONGEST_NAME).contains(&name.len()) {
            return fail!(
                "a save's name must be 1 to {} bytes long, but {} is not",
                Saves::LONGEST_NAME,
                quoted(&name)
            );
        }
        self.pay_for_save(&value)?;
        Saves::check_value(&name, &value, self.catalog)?;
        self.saves.insert(name, value)
    }

    fn pay_for_save(&mut self, value: &Value) -> Outcome {
        self.budget.spend(self.saves.values.len() as u64 + value.weight() / List::ITEM_BYTES)
    }

    /// Takes a value that something else has saved. Gives false if there is no room for it.
    pub fn take_up_save(&mut self, name: &Text, value: Value) -> bool {
        let has_room = self.saves.check_room(name, &value).is_ok();
        if has_room {
            self.saves.unwritten.remove(name);
            self.saves.values.insert(Text::clone(name), value);
            self.load_saved_variable(name);
        }
        has_room
    }

    /// Gives each saved variable the value of its save, if that has its type.
    pub fn load_saved_variables(&mut self) {
        self.catalog.saved.variables.names().for_each(|name| self.load_saved_variable(name));
    }

    fn load_saved_variable(&mut self, name: &str) {
        let Some(&id) = self.catalog.saved.variables.get(name) else { return };
        let slot = &self.catalog.globals[id];
        if let Some(value) = self.saves.values.get(name).filter(|value| slot.ty.holds(value)) {
            self.globals.set(slot.bank(), slot.offset as usize, value.clone());
        }
    }

    /// Saves the saved variables that have changed. One that fails does not hold up the others.
    pub fn store_saved_variables(&mut self) -> Outcome {
        let count = self.catalog.saved.variables.len();
        (0..count).map(|at| self.store_saved_variable(at)).fold(Ok(()), Outcome::and)
    }

    fn store_saved_variable(&mut self, at: usize) -> Outcome {
        let variables = &self.catalog.saved.variables;
        let (name, slot) = (variables.name(at), &self.catalog.globals[variables[at]]);
        let [value, start] = [&*self.globals, &self.catalog.start_globals]
            .map(|store| store.get(slot.bank(), slot.offset as usize));
        if self.saves.refused.get(name).is_some_and(|refused| is_same(&value, refused)) {
            return Ok(());
        }
        self.saves.refused.remove(name);
        let saved = self.saves.values.get(name);
        let saved =
            saved.filter(|it| matches!(it, Value::List(_) | Value::Map(_)) || slot.ty.holds(it));
        if is_same(&value, saved.unwrap_or(&start)) {
            return Ok(());
        }
        let name = Text::clone(name);
        self.pay_for_save(&value)?;
        if let Err(fault) = Saves::check_value(&name, &value, self.catalog) {
            self.saves.refused.insert(name, value);
            return Err(fault);
        }
        self.saves.insert(name, value)
    }
}

fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) if a.address() == b.address() => true,
        (Value::Map(a), Value::Map(b)) if a.address() == b.address() => true,
        (Value::Structure(a), Value::Structure(b)) if a.address() == b.address() => true,
        (Value::Number(a), Value::Number(b)) => a.to_bits() == b.to_bits(),
        _ => a == b,
    }
}
