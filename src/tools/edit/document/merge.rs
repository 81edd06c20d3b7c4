//! Gives an entry a new value by changing only the parts of it that differ.

use serde_json::{Map, Value};

use super::splices::{NewEntry, insertion, starts_line, tail};
use super::{Document, below, with_whole_numbers};

impl Document {
    pub(super) fn merge(&mut self, at: &[&str], new: &Value) -> Result<(), String> {
        let old = with_whole_numbers(&self.item(at)?.to_value(&self.text));
        match (old, with_whole_numbers(new)) {
            (old, new) if old == new => Ok(()),
            (Value::Object(old), Value::Object(new)) => self.merge_entries(at, &old, &new),
            (Value::Array(old), Value::Array(new)) => self.merge_items(at, old, &new),
            _ => self.replace(at, new),
        }
    }

    fn merge_entries(
        &mut self,
        at: &[&str],
        old: &Map<String, Value>,
        new: &Map<String, Value>,
    ) -> Result<(), String> {
        let mut wanted = 0;
        for (key, value) in new {
            match old.contains_key(key) {
                true => self.merge(&below(at, key), value)?,
                false => self.insert_key(at, key, value, wanted)?,
            }
            wanted = self.item(at)?.index_of(key).map_or(wanted, |index| index + 1);
        }
        // Last, so that the object is not closed up for being empty in between.
        old.keys().filter(|key| !new.contains_key(*key)).try_for_each(|key| self.cut_key(at, key))
    }

    /// `now` follows the array as it changes.
    fn merge_items(
        &mut self,
        at: &[&str],
        mut now: Vec<Value>,
        new: &[Value],
    ) -> Result<(), String> {
        // The numbers of a vector are known by their places, and never move.
        let is_vector = now.len() == new.len() && new.iter().all(Value::is_number);
        for (index, wanted) in new.iter().enumerate() {
            while now.get(index) != Some(wanted) {
                let later =
                    (index + 1..now.len()).find(|&later| !is_vector && now[later] == *wanted);
                let is_spare =
                    now.get(index).is_some_and(|it| is_vector || !new[index..].contains(it));
                match (later, is_spare) {
                    (Some(_), true) => {
                        self.cut(at, index)?;
                        now.remove(index);
                    }
                    (Some(later), false) => {
                        self.move_back(at, later, index)?;
                        now[index..=later].rotate_right(1);
                    }
                    (None, true) => {
                        self.merge(&below(at, &index.to_string()), wanted)?;
                        now[index] = wanted.clone();
                    }
                    (None, false) => {
                        self.insert(at, index, None, wanted)?;
                        now.insert(index, wanted.clone());
                    }
                }
            }
        }
        (new.len()..now.len()).rev().try_for_each(|index| self.cut(at, index))
    }

    /// Moves an item as it is written, with the comments that end its line.
    fn move_back(&mut self, at: &[&str], from: usize, to: usize) -> Result<(), String> {
        let item = self.item(&below(at, &from.to_string()))?;
        let (written, tail) = (&self.text[item.range()], tail(&self.text, item.range().end));
        let has_line = starts_line(&self.text, item.start()) && tail.ends_line();
        let entry = NewEntry {
            inline: written.into(),
            on_its_line: &|_| written.into(),
            beside: if has_line { &tail.beside } else { "" },
        };
        let splices = insertion(&self.text, &self.style, self.item(at)?, to, &entry);
        self.splice(splices)?;
        self.cut(at, from + 1)
    }
}
