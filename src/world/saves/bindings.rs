//! The keys that the player has given to named inputs, as one save.

use crate::base::{Key, Map, Outcome, Value};
use crate::world::World;

/// It holds a map from each rebound input to the names of its keys. The rest follow `game.json`, even as that changes.
const SAVE: &str = "builtin:inputs";

impl World {
    fn saved_name(&self, input: usize) -> Value {
        Value::text(self.catalog.saved.inputs.name(input))
    }

    pub fn save_bindings(&mut self) -> Outcome {
        self.budget.spend(8 * self.keyboard.bindings.len() as u64)?;
        let name = |key: &Key| Value::text(Key::NAMES[key.number()]);
        let inputs = self.catalog.inputs.iter().zip(&self.keyboard.bindings);
        let entries =
            inputs.filter(|((_, start), keys)| start != keys).map(|((input, _), keys)| {
                (self.saved_name(input), Value::list(keys.iter().map(name).collect()))
            });
        let map = Map::of(entries.collect::<Vec<_>>())?.counted(&mut self.budget)?;
        self.saving().save(SAVE.into(), map)
    }

    /// An entry that is not a list of keys is passed over, so that its input still works.
    pub fn load_bindings(&mut self) {
        let Some(Value::Map(saved)) = self.saves.values.get(SAVE) else { return };
        for input in 0..self.keyboard.bindings.len() {
            if let Ok(Some(Value::List(names))) = saved.get(&self.saved_name(input))
                && let Some(keys) =
                    names.iter().map(|name| Key::named(name.as_text()?)).collect::<Option<Vec<_>>>()
            {
                self.keyboard.bindings[input] = Key::distinct(keys.into_iter());
            }
        }
    }
}
