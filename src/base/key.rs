//! Keys by name: those of the keyboard, and the buttons and stick directions that count as keys.

use std::fmt;

/// A key of the keyboard, a button of the pointer or of a gamepad, or a direction of a stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u8);

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M",
    "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "Space", "Enter", "Escape", "Tab", "Backspace", "Delete", "Insert",
    "Left", "Right", "Up", "Down", "Home", "End", "PageUp", "PageDown",
    "Shift", "Control", "Alt",
    "Minus", "Equal", "Comma", "Period", "Slash", "Backslash", "Semicolon", "Apostrophe",
    "Backquote", "LeftBracket", "RightBracket",
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
    "PointerLeft", "PointerRight", "PointerMiddle",
    // In the order of the W3C's standard gamepad.
    "PadSouth", "PadEast", "PadWest", "PadNorth", "PadLeftShoulder", "PadRightShoulder",
    "PadLeftTrigger", "PadRightTrigger", "PadSelect", "PadStart", "PadLeftStick", "PadRightStick",
    "PadUp", "PadDown", "PadLeft", "PadRight",
    "LeftStickLeft", "LeftStickRight", "LeftStickUp", "LeftStickDown",
    "RightStickLeft", "RightStickRight", "RightStickUp", "RightStickDown",
];
const FIRST_OF_PAD: usize = NAMES.len() - Key::ON_PAD;
const FIRST_OF_POINTER: usize = FIRST_OF_PAD - 3;

/// What a key is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Device {
    Keyboard,
    Pointer,
    Gamepad,
}

impl Key {
    pub(crate) const NAMES: &[&str] = NAMES;
    /// Left, right, up and down.
    pub(crate) const ARROWS: [Key; 4] = [Key(43), Key(44), Key(45), Key(46)];
    pub(crate) const HELP: &str =
        "keys are named like `A`, `1`, `Space`, `Enter`, `Escape` and `Left`";

    /// How many are a gamepad's.
    pub(crate) const ON_PAD: usize = 24;

    pub(crate) fn device(self) -> Device {
        match self.number() {
            FIRST_OF_PAD.. => Device::Gamepad,
            FIRST_OF_POINTER.. => Device::Pointer,
            _ => Device::Keyboard,
        }
    }

    pub(crate) fn of_pointer(button: usize) -> Key {
        Key::numbered(FIRST_OF_POINTER + button)
    }

    pub(crate) fn of_pad(position: usize) -> Key {
        Key::numbered(FIRST_OF_PAD + position)
    }

    /// Its position among a gamepad's keys.
    pub(crate) fn pad_position(self) -> Option<usize> {
        self.number().checked_sub(FIRST_OF_PAD)
    }

    /// Its position among [`Self::NAMES`].
    pub(crate) fn number(self) -> usize {
        self.0.into()
    }

    /// Each once, in the order that they first come.
    pub(crate) fn distinct(keys: impl Iterator<Item = Key>) -> Vec<Key> {
        let mut seen = [false; NAMES.len()];
        keys.filter(|key| !std::mem::replace(&mut seen[key.number()], true)).collect()
    }

    pub(crate) fn numbered(number: usize) -> Key {
        Key(number.min(NAMES.len() - 1) as u8)
    }

    /// The key with this name (`A`, `1`, `Space`, `Left`, `PadSouth`, …), in any letter case.
    pub fn named(name: &str) -> Option<Key> {
        NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|at| Key(at as u8))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(NAMES[usize::from(self.0)])
    }
}
