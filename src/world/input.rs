//! What reaches a game from outside, and what the world remembers of it.

use std::sync::Arc;

use crate::base::{Key, ObjectId, Picture, Text, Value};
use crate::content::format::{Button, Side};

/// Something that the player did. Positions are in game pixels from the top left.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// A key was pressed. Pressing a held key does nothing.
    KeyDown(Key),
    /// A key was released.
    KeyUp(Key),
    /// A gamepad's stick is now tilted so far to the right and downward, each from -1 to 1. The game
    /// applies the dead zone.
    Stick(Side, [f64; 2]),
    /// A gamepad's trigger is now pulled so far, from 0 to 1.
    Trigger(Side, f64),
    /// The player has made the game fill the screen, or stop doing so.
    Fullscreen(bool),
    /// Text was typed.
    Text(String),
    /// A button of the pointer was pressed here.
    PointerDown([f64; 2], Button),
    /// A button of the pointer was released here.
    PointerUp([f64; 2], Button),
    /// The pointer moved here.
    PointerMove([f64; 2]),
    /// The wheel was turned by so many notches, to the right and downward.
    Wheel([f64; 2]),
    /// A press was cut off, as a system gesture cuts off a touch.
    PointerCancel,
    /// The window lost focus, which releases the held keys and cancels a press.
    FocusLost,
    /// The player chose or dropped a file.
    Picture(ChosenPicture),
    /// Something happened to a save. Only wireplay's own front ends, which keep saves, make this.
    Save(SaveEvent),
}

/// News of a save, from outside the play.
#[derive(Clone, Debug)]
pub struct SaveEvent {
    pub(crate) name: Text,
    /// What something else has saved under the name, or `None` if this play's write has failed.
    pub(crate) value: Option<Value>,
}

impl Input {
    /// A stick or a trigger that is no further than this from rest counts as at rest.
    pub(crate) const DEAD_ZONE: f64 = 0.2;

    pub(crate) fn save_changed(name: &str, value: Value) -> Self {
        Self::Save(SaveEvent { name: name.into(), value: Some(value) })
    }

    pub(crate) fn save_failed(name: &str) -> Self {
        Self::Save(SaveEvent { name: name.into(), value: None })
    }
}

/// A file that the player chose: its picture, or why it has none.
#[derive(Clone)]
pub struct ChosenPicture {
    pub(crate) picture: Result<Arc<Picture>, String>,
    /// Kept for a recording to store.
    pub(crate) file: Arc<[u8]>,
}

impl std::fmt::Debug for ChosenPicture {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.picture.fmt(out)
    }
}

impl ChosenPicture {
    /// Its file and its pixels together.
    pub(crate) fn bytes(&self) -> usize {
        self.file.len() + self.picture.as_ref().map_or(0, |picture| picture.rgba.len())
    }

    pub(crate) fn failed(reason: String) -> Self {
        Self { picture: Err(reason), file: Arc::default() }
    }

    /// Decodes a PNG, JPEG, WebP, AVIF, GIF or BMP file. A large one takes seconds, so use a thread.
    pub fn decode(file: &[u8]) -> Self {
        Self {
            picture: crate::content::pictures::chosen_picture(file).map(Arc::new),
            file: file.into(),
        }
    }
}

/// The player's keys on every device, and their settings, which outlast a restart.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    /// In the order they were pressed.
    pub held: Vec<HeldKey>,
    /// How far each of a gamepad's keys is down, from 0 to 1, beyond the dead zone.
    pub tilts: [f64; Key::ON_PAD],
    /// Whether the last press was on a gamepad.
    pub is_gamepad_in_use: bool,
    /// Nothing until the player or a graph has changed it.
    pub fullscreen: Option<bool>,
    /// By named input.
    pub bindings: Vec<Vec<Key>>,
    /// The keys, and the named inputs, that the game at large has seen go down (true) or up in this step.
    pub key_changes: Vec<(Key, bool)>,
    pub input_changes: Vec<(usize, bool)>,
}

#[derive(Clone, Copy, Debug)]
pub struct HeldKey {
    pub key: Key,
    /// The step that it was pressed in.
    pub since: u64,
    /// Whether input has changed hands since then.
    pub is_muted: bool,
}

/// The objects that have asked for all input.
#[derive(Clone, Debug, Default)]
pub struct Capture {
    /// The last has it, from the next input on.
    pub claims: Vec<ObjectId>,
    pub captor: Option<ObjectId>,
}

impl Keyboard {
    /// How many of a named input's keys are down.
    pub fn keys_down(&self, input: usize) -> usize {
        self.held
            .iter()
            .filter(|held| !held.is_muted && self.bindings[input].contains(&held.key))
            .count()
    }

    /// How far the furthest of a named input's keys is down, from 0 to 1.
    pub fn strength(&self, input: usize) -> f64 {
        let of_key = |&key: &Key| match (self.find(key), key.pad_position()) {
            (Some(HeldKey { is_muted: true, .. }), _) | (None, None) => 0.0,
            (_, Some(position)) => self.tilts[position],
            (Some(_), None) => 1.0,
        };
        self.bindings[input].iter().map(of_key).fold(0.0, f64::max)
    }

    pub fn find(&self, key: Key) -> Option<HeldKey> {
        self.held.iter().copied().find(|held| held.key == key)
    }
}

impl super::World {
    pub fn is_fullscreen(&self) -> bool {
        self.keyboard.fullscreen.unwrap_or(self.catalog.screen.starts_fullscreen)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Pointer {
    /// Unknown until it first moves, and after it is cancelled.
    pub position: Option<[f64; 2]>,
    pub over: Option<ObjectId>,
    /// For each button that is down, what it was pressed on.
    pub pressed_on: [Option<Option<ObjectId>>; 3],
}
