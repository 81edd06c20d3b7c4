//! Carries a world over to a new version of its game.
//!
//! Things are matched by name and type. What play has changed is kept; what still has its start
//! value follows the files, so editing a start value or a table shows at once.

mod grid;
mod input;
mod objects;
mod scenes;
mod tables;
mod values;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::grid::renumbering;
use super::{Catalog, Slot, Variable, World};
use crate::base::words::quoted;
use crate::base::{GridCell, ObjectId, Type, Value};

pub struct Carrier<'a> {
    old: &'a World,
    pub new: World,
    /// What each old reference has become.
    references: FxHashMap<ObjectId, ObjectId>,
    /// What each shared allocation has become, by its old address.
    shared: FxHashMap<usize, Value>,
    /// What each old element has become.
    elements: [Option<u8>; GridCell::ELEMENTS],
    /// The placements and the contents that the old game did not have.
    pub newcomers: Vec<ObjectId>,
    /// What could not be kept, for the author.
    pub resets: BTreeSet<String>,
}

impl<'a> Carrier<'a> {
    pub fn carry(old: &'a World, catalog: Arc<Catalog>) -> Self {
        let mut new = World::new(catalog, 0);
        (new.step, new.rng) = (old.step, old.rng.clone());
        new.streams = old.streams.carried(&old.catalog.streams, &new.catalog.streams);
        new.effects.clone_from(&old.effects);
        let (references, shared, newcomers, resets) = Default::default();
        let elements = renumbering(&old.catalog.grid.names, &new.catalog.grid.names);
        let mut carrier = Self { old, new, references, shared, elements, newcomers, resets };
        // Any value may refer to an object, so the objects are made before any value is carried.
        let pairs = carrier.make_objects();
        carrier.fill_objects(&pairs);
        carrier.new.objects.relink();
        carrier.new.objects.relist();
        carrier.new.objects.sweep(&carrier.new.catalog.kinds);
        carrier.add_new_contents(&pairs);
        carrier.saves();
        // Or a variable that is new would write its start value over its save.
        carrier.new.saving().load_saved_variables();
        carrier.globals();
        carrier.tables();
        carrier.grid();

        carrier.settings();
        carrier.cooldowns_and_tweens();
        carrier.input();
        carrier.scenes();
        carrier
    }

    /// Whether a variable can keep its value. If it cannot, the author is told.
    fn is_kept(&mut self, name: impl FnOnce() -> String, old: &Type, new: Option<&Type>) -> bool {
        let reason = match new {
            Some(new) if new == old => return true,
            Some(new) => format!("is now {}, so it was reset to its start value", new.described()),
            None => "no longer exists".into(),
        };
        self.resets.insert(format!("{} {reason}", name()));
        false
    }

    fn saves(&mut self) {
        let saves = &self.old.saves;
        self.new.saves.unwritten.clone_from(&saves.unwritten);
        self.new.saves.values =
            saves.values.iter().map(|(name, value)| (name.clone(), self.value(value))).collect();
    }

    fn globals(&mut self) {
        let (old, new) = (&*self.old.catalog, Arc::clone(&self.new.catalog));
        for (id, slot) in old.globals.iter() {
            let name = old.globals.name(id);
            self.global(|| quoted(&format!("${name}")), slot, new.globals.get(name));
        }
        for (id, kind) in old.kinds.iter() {
            let Some(new_kind) = new.kinds.get(old.kinds.name(id)) else { continue };
            for (field, slot) in kind.fields.iter().filter(|(_, slot)| slot.is_global) {
                let name = old.fields.name(*field);
                let new_slot = new.fields.find(name).and_then(|field| new_kind.slot(field));
                self.global(
                    || format!("{} of {}", quoted(name), quoted(old.kinds.name(id))),
                    slot,
                    new_slot,
                );
            }
        }
    }

    fn global(&mut self, name: impl FnOnce() -> String, old: &Slot, new: Option<&Slot>) {
        let [current, start] = [&self.old.globals, &self.old.catalog.start_globals]
            .map(|store| store.get(old.bank(), old.offset as usize));
        if self.is_kept(name, &old.ty, new.map(|slot| &slot.ty))
            && let Some(new) = new
            && current != start
        {
            let value = self.value(&current);
            self.new.globals.set(new.bank(), new.offset as usize, value);
        }
    }

    /// The state and the input contexts.
    fn settings(&mut self) {
        let (old, new) = (&self.old.catalog, &self.new.catalog);
        if old.states.len() > 0 {
            let name = old.states.name(self.old.state);
            match new.states.find(name) {
                Some(state) => self.new.state = state,
                None => {
                    _ = self.resets.insert(format!(
                        "the state {} no longer exists, so the game is now in its first state",
                        quoted(name)
                    ))
                }
            }
        }
        for (id, &starts_on) in old.contexts.iter() {
            let is_on = self.old.contexts >> id.0 & 1 == 1;
            if let Some(id) =
                new.contexts.find(old.contexts.name(id)).filter(|_| is_on != starts_on)
            {
                self.new.contexts = self.new.contexts & !(1 << id.0) | u64::from(is_on) << id.0;
            }
        }
    }

    fn cooldowns_and_tweens(&mut self) {
        let old = self.old;
        for ((owner, key), &times) in &old.cooldowns.ready_from {
            if let Some(owner) = self.survivor(*owner) {
                self.new.cooldowns.ready_from.insert((owner, key.clone()), times);
            }
        }
        for (&(variable, axis), tween) in &old.tweens.0 {
            let is_same_sort = |new: &Variable| {
                self.new
                    .read(*new)
                    .ok()
                    .zip(old.read(variable).ok())
                    .is_some_and(|(a, b)| a.described() == b.described())
            };
            let carried = variable.carried(&old.catalog, &self.new.catalog, |id| self.survivor(id));
            if let Some(variable) = carried.filter(is_same_sort) {
                self.new.tweens.0.insert((variable, axis), tween.clone());
            }
        }
    }
}
