//! Saved values: what a game keeps from one play to the next. A front end reads and writes their files.

use std::collections::{BTreeMap, BTreeSet};

use super::World;
use crate::base::words::{grouped, quoted};
use crate::base::{Budget, Fault, List, Outcome, Text, Value, fail};

#[derive(Clone, Debug, Default)]
pub struct Saves {
    pub values: BTreeMap<Text, Value>,
    /// The names that have been saved since a front end last took these.
    pub unwritten: BTreeSet<Text>,
}

impl Saves {
    pub const MOST: usize = 256;
    /// In one saved value. A canvas or a grid of this size always fits in a file; a list or a text may not.
    const MOST_BYTES_EACH: u64 = 20 << 20;
    /// In all saved values together.
    pub const MOST_BYTES: u64 = 80 << 20;
    pub const LONGEST_NAME: usize = 40;

    pub fn save(&mut self, name: Text, value: Value, budget: &mut Budget) -> Outcome {
        if !(1..=Self::LONGEST_NAME).contains(&name.len()) {
            return fail!(
                "a save's name is 1 to {} bytes, unlike {}",
                Self::LONGEST_NAME,
                quoted(&name)
            );
        }
        budget.spend(self.values.len() as u64 + value.weight() / List::ITEM_BYTES)?;
        check_lasts(&value)?;
        if value.weight() > Self::MOST_BYTES_EACH {
            let [most, bytes] = [Self::MOST_BYTES_EACH, value.weight()].map(grouped);
            return Err(Fault::limit(format!(
                "a save holds at most {most} bytes, and this has {bytes}"
            )));
        }
        let others = || self.values.iter().filter(|(known, _)| **known != name);
        let bytes = others().map(|(_, other)| other.weight()).sum::<u64>() + value.weight();
        if others().count() >= Self::MOST || bytes > Self::MOST_BYTES {
            let bytes = grouped(Self::MOST_BYTES);
            return Err(Fault::limit(format!(
                "a game has at most {} saves, of {bytes} bytes in all",
                Self::MOST
            )));
        }
        self.unwritten.insert(Text::clone(&name));
        self.values.insert(name, value);
        Ok(())
    }
}

/// Objects, sprites and tilemaps belong to one play.
fn check_lasts(value: &Value) -> Outcome {
    match value {
        Value::Object(_) | Value::Sprite(_) | Value::Tilemap(_) => {
            fail!("{} cannot be saved", value.described())
        }
        _ => value.items().iter().try_for_each(check_lasts),
    }
}

impl World {
    /// Gives each saved variable the value of the save with its name, if that has its type.
    pub fn load_saved_variables(&mut self) {
        for &id in &self.catalog.saved {
            let slot = &self.catalog.globals[id];
            let saved = self.saves.values.get(self.catalog.globals.name(id));
            if let Some(value) = saved.filter(|value| slot.ty.holds(value)) {
                self.globals.set(slot.bank(), slot.offset as usize, value.clone());
            }
        }
    }

    /// Saves the saved variables that have changed.
    pub fn store_saved_variables(&mut self) -> Outcome {
        for &id in &self.catalog.saved {
            let (name, slot) = (self.catalog.globals.name(id), &self.catalog.globals[id]);
            let [value, start] = [&self.globals, &self.catalog.start_globals]
                .map(|store| store.get(slot.bank(), slot.offset as usize));
            let is_same = match (
                &value,
                self.saves
                    .values
                    .get(name)
                    .filter(|value| matches!(value, Value::List(_)) || slot.ty.holds(value))
                    .unwrap_or(&start),
            ) {
                (Value::List(a), Value::List(b)) if std::sync::Arc::ptr_eq(a, b) => true,
                (Value::Number(a), Value::Number(b)) => a.to_bits() == b.to_bits(),
                (a, b) => a == b,
            };
            if !is_same {
                self.saves.save(name.clone(), value, &mut self.budget)?;
            }
        }
        Ok(())
    }
}
