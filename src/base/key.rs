//! The keys of the keyboard, by name.

use std::fmt;

/// A key of the keyboard.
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
];

impl Key {
    pub(crate) const NAMES: &[&str] = NAMES;
    /// Left, right, up and down.
    pub(crate) const ARROWS: [Key; 4] = [Key(43), Key(44), Key(45), Key(46)];
    pub(crate) const HELP: &str =
        "keys are named like `A`, `1`, `Space`, `Enter`, `Escape` and `Left`";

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

    /// The key with this name (`A`, `1`, `Space`, `Left`, …), in any letter case.
    pub fn named(name: &str) -> Option<Key> {
        NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|at| Key(at as u8))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(NAMES[usize::from(self.0)])
    }
}
