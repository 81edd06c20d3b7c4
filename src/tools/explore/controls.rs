//! Learns from a game's graphs what a player can do in it.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::command::Command;
use crate::base::{Device, Id, Key, KindId, Text, Value};
use crate::content::format::{Button, Side};
use crate::game::Game;
use crate::lang::check::{Graph, Operation};
use crate::lang::registry::{PointerEvent, Signal};
use crate::lang::vm::watch::spelling;
use crate::world::Catalog;

const MOST_WORDS: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// With whether it matters for how long it is held.
    Key(Key, bool),
    NamedInput(usize, bool),
    AnyKey(Option<Device>, bool),
    /// The pointer, on an object of this kind or else anywhere.
    Pointer(Option<KindId>),
    /// Enters one of the game's words, or a letter.
    Word,
    Wheel,
    Stick(Side),
    Trigger(Side),
    Fullscreen,
    SaveFailed,
    Once(Command),
}

#[derive(Default)]
pub struct Controls {
    /// Each with how often it is chosen.
    pub all: Vec<(Control, usize)>,
    pub buttons: Vec<Button>,
    /// Whether anything but a whole click is noticed.
    pub has_drags: bool,
    pub has_text: bool,
    /// The short texts in the game, and its lists of them, each spelt out.
    pub words: Vec<Vec<Text>>,
    /// The kinds whose components read keys, so that where they are may be the player's doing.
    pub steered: Vec<KindId>,
    /// By placement: its position among the named ones.
    pub names: Vec<Option<u32>>,
}

/// What is gathered on the way. Each key and named input comes with whether holding it matters.
#[derive(Default)]
struct Survey {
    controls: Controls,
    keys: IndexMap<Key, bool, FxBuildHasher>,
    any_keys: IndexMap<Option<Device>, bool, FxBuildHasher>,
    holds_inputs: bool,
    words: IndexSet<Vec<Text>, FxBuildHasher>,
}

impl Controls {
    pub fn of(game: &Game) -> Self {
        let (program, catalog, mut survey) =
            (game.program(true), game.catalog(), Survey::default());
        let reads_keys = Vec::from_iter(program.graphs.iter().map(|graph| survey.graph(graph)));
        survey.start_values(catalog);
        survey.keys(catalog);
        let mut controls = survey.controls;
        for (id, kind) in catalog.kinds.iter() {
            if kind.components.iter().any(|graph| reads_keys[graph.index()]) {
                controls.steered.push(id);
            }
            let mut handlers = program.kind_handlers[id.index()].iter();
            if handlers.any(|(_, it)| program.handlers[it.index()].trigger.needs_pointer_on_self) {
                // A kind that graphs create may have any number of objects.
                let placed = catalog.all_placements().filter(|it| it.kind == id).count();
                controls.add(
                    Control::Pointer(Some(id)),
                    10 * if placed == 0 { 6 } else { placed.min(12) },
                );
            }
        }
        controls.names = vec![None; catalog.scene.len()];
        for (position, placement) in catalog.placement_names.iter() {
            controls.names[placement.index()] = Some(position as u32);
        }
        controls
    }

    fn add(&mut self, control: Control, weight: usize) {
        if !self.all.iter().any(|(known, _)| *known == control) {
            self.all.push((control, weight));
        }
    }

    pub fn has(&self, command: Command) -> bool {
        self.all.iter().any(|(known, _)| matches!(known, Control::Once(it) if *it == command))
    }
}

impl Survey {
    /// Says whether the graph reads keys.
    fn graph(&mut self, graph: &Graph) -> bool {
        let mut reads_keys = false;
        for vertex in graph.model.node_indices() {
            match graph.operation(vertex) {
                Operation::Trigger(trigger) => {
                    reads_keys |= self.signal(&trigger.signal, trigger.needs_pointer_on_self)
                }
                Operation::Native(node) => {
                    let first = || graph.constant(*graph.inputs(vertex).first()?);
                    reads_keys |= self.poll(node.name, first)
                }
                Operation::Constant(value) => self.value(value),
                Operation::Switch(cases) => {
                    cases.keys.iter().for_each(|key| self.value(&Value::Text(key.clone())))
                }
                _ => {}
            }
        }
        reads_keys
    }

    fn signal(&mut self, signal: &Signal, is_on_self: bool) -> bool {
        let controls = &mut self.controls;
        match *signal {
            Signal::Key { key, is_pressed } => *self.keys.entry(key).or_default() |= !is_pressed,
            Signal::KeyRepeat(key) => _ = self.keys.insert(key, true),
            Signal::AnyKey { device, is_pressed } => {
                *self.any_keys.entry(device).or_default() |= !is_pressed
            }
            Signal::Input { is_pressed, .. } => self.holds_inputs |= !is_pressed,
            Signal::Pointer(event, button) => {
                controls.has_drags |= event != PointerEvent::Clicked;
                controls.buttons.extend((!controls.buttons.contains(&button)).then_some(button));
                if !is_on_self {
                    controls.add(Control::Pointer(None), 30);
                }
            }
            Signal::Text => controls.has_text = true,
            Signal::Wheel => controls.add(Control::Wheel, 10),
            Signal::PointerCancel => controls.add(Control::Once(Command::PointerCancel), 2),
            Signal::FocusLost => controls.add(Control::Once(Command::FocusLost), 2),
            Signal::PictureLoaded => controls.add(Control::Once(Command::Picture), 3),
            Signal::PictureFailed => controls.add(Control::Once(Command::PictureFailed), 2),
            Signal::SaveFailed => controls.add(Control::SaveFailed, 2),
            _ => {}
        }
        matches!(signal, Signal::Key { .. } | Signal::KeyRepeat(_) | Signal::Input { .. })
    }

    /// For a node that may ask about the input without waiting for a trigger.
    fn poll<'a>(&mut self, node: &str, first: impl FnOnce() -> Option<&'a Value>) -> bool {
        let controls = &mut self.controls;
        match node {
            "key_held" => match first() {
                Some(Value::Text(name)) => self.keys.extend(Key::named(name).map(|it| (it, true))),
                Some(key) => _ = self.keys.insert(Key::numbered(key.to_scalar() as usize), true),
                None => _ = self.any_keys.insert(None, true),
            },
            "arrow_keys" => self.keys.extend(Key::ARROWS.map(|key| (key, true))),
            "keys" => _ = self.any_keys.insert(Some(Device::Keyboard), true),
            "input_is" | "input_axis" | "input_strength" => self.holds_inputs = true,
            "gamepad_in_use" => _ = self.keys.entry(Key::of_pad(0)).or_default(),
            "pointer_position" | "pointer_held" => {
                let held = first().map(|button| Button::ALL[button.to_scalar() as usize % 3]);
                let button = held.unwrap_or_default();
                controls.buttons.extend((!controls.buttons.contains(&button)).then_some(button));
                controls.has_drags = true;
                controls.add(Control::Pointer(None), 30);
            }
            "is_fullscreen" => {
                controls.add(Control::Fullscreen, 2);
                return false;
            }
            _ => return false,
        }
        true
    }

    fn value(&mut self, value: &Value) {
        if self.words.len() >= MOST_WORDS {
            return;
        }
        match value {
            Value::Text(text) => {
                self.words.extend(Key::named(text).map(|_| vec![text.clone()]));
                self.words.extend(spelling(value).filter(|letters| letters.len() <= 32));
            }
            Value::List(list) => {
                self.words.extend(spelling(value));
                list.boxed_items().take(MOST_WORDS).for_each(|item| self.value(item));
            }
            Value::Map(map) => {
                let entries = map.sorted(MOST_WORDS).into_iter();
                entries.flat_map(<[_; 2]>::from).for_each(|part| self.value(part));
            }
            Value::Structure(record) => record.values().iter().for_each(|field| self.value(field)),
            _ => {}
        }
    }

    fn start_values(&mut self, catalog: &Catalog) {
        let kinds = catalog.kinds.iter().map(|(_, kind)| &kind.start);
        let tables = catalog.tables.iter().flat_map(|(_, table)| &table.start.columns);
        let stores = [&catalog.start_globals].into_iter().chain(kinds).chain(tables);
        let placed = catalog.all_placements().flat_map(|it| &it.instance).map(|(_, value)| value);
        stores.flat_map(|store| &store.values).chain(placed).for_each(|value| self.value(value));
    }

    /// Turns what is known of keys into controls.
    fn keys(&mut self, catalog: &Catalog) {
        let controls = &mut self.controls;
        for (&device, &is_held) in &self.any_keys {
            controls.add(Control::AnyKey(device, is_held), 60);
            // A game that hears any key tells them apart by their names.
            let named = self.words.iter().filter(|word| word.len() == 1);
            for key in named.filter_map(|word| Key::named(&word[0])) {
                *self.keys.entry(key).or_default() |= is_held;
            }
        }
        controls.all.extend(self.keys.iter().map(|(&key, &held)| (Control::Key(key, held), 10)));
        let inputs =
            catalog.inputs.iter().map(|(id, _)| Control::NamedInput(id, self.holds_inputs));
        controls.all.extend(inputs.map(|input| (input, 15)));
        let is_used = |key: Key| {
            self.keys.contains_key(&key) || catalog.inputs.iter().any(|(_, it)| it.contains(&key))
        };
        for side in Side::ALL {
            if side.directions().into_iter().any(is_used) {
                controls.add(Control::Stick(side), 2);
            }
            if is_used(side.trigger()) {
                controls.add(Control::Trigger(side), 2);
            }
        }
        let is_pressable = |word: &Vec<Text>| {
            let is_heard = |key| !self.any_keys.is_empty() || is_used(key);
            word.len() > 1 && word.iter().all(|part| Key::named(part).is_some_and(is_heard))
        };
        let has_text = controls.has_text;
        controls.words =
            self.words.iter().filter(|it| has_text || is_pressable(it)).cloned().collect();
        if has_text || !controls.words.is_empty() {
            controls.add(Control::Word, if has_text { 40 } else { 4 });
        }
    }
}
