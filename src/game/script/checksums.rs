//! The checksums of a recording's steps, as it writes them: `3kQxA12bb UqRtzN`.
//!
//! A step in which anything changes has two letters, and a number stands for so many steps in which nothing does.
//! The last word is for all of the steps together.

use std::fmt::Write;
use std::ops::Range;

use crate::base::arithmetic::mix;

const ALPHABET: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

#[derive(Clone, Debug, PartialEq)]
pub struct Checksums {
    pub steps: Range<u64>,
    /// In order, the steps in which anything changed.
    of_steps: Vec<(u64, [u8; 2])>,
    total: [u8; 6],
}

/// The start of a hash, in letters.
pub fn letters<const N: usize>(mut hash: u64) -> [u8; N] {
    std::array::from_fn(|_| {
        let letter = ALPHABET[(hash % 52) as usize];
        hash /= 52;
        letter
    })
}

impl Checksums {
    pub fn starting_at(step: u64) -> Self {
        Self { steps: step..step, of_steps: Vec::new(), total: letters(0) }
    }

    /// Adds the next step, by the hash of its changes.
    pub fn push(&mut self, hash: Option<u64>) {
        if let Some(hash) = hash {
            let [a, b, c, d, e, f] = self.total;
            self.total = letters(mix(
                mix(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]), self.steps.end),
                hash,
            ));
            self.of_steps.push((self.steps.end, letters(mix(0, hash))));
        }
        self.steps.end += 1;
    }

    pub fn has_changes(&self) -> bool {
        !self.of_steps.is_empty()
    }

    pub fn of_step(&self, step: u64) -> Option<[u8; 2]> {
        let at = self.of_steps.binary_search_by_key(&step, |(step, _)| *step).ok()?;
        Some(self.of_steps[at].1)
    }

    /// Reads those of the steps from `first` on.
    pub fn parse(written: &str, first: u64) -> Option<Self> {
        let (mut rest, total) = written.split_once(' ')?;
        let total = total.as_bytes().try_into().ok()?;
        let mut checksums = Self { total, ..Self::starting_at(first) };
        while !rest.is_empty() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let (word, later) = rest.split_at_checked(if digits > 0 { digits } else { 2 })?;
            if digits == 0 {
                checksums.of_steps.push((checksums.steps.end, word.as_bytes().try_into().ok()?));
            }
            let steps = if digits > 0 { word.parse().ok()? } else { 1 };
            (checksums.steps.end, rest) = (checksums.steps.end.checked_add(steps)?, later);
        }
        Some(checksums)
    }

    pub fn write(&self) -> String {
        let (mut text, mut next) = (String::new(), self.steps.start);
        let steps = self.of_steps.iter().map(|(step, letters)| (*step, &letters[..]));
        for (step, letters) in steps.chain([(self.steps.end, &b" "[..])]) {
            if step > next {
                let _ = write!(text, "{}", step - next);
            }
            text.extend(letters.iter().copied().map(char::from));
            next = step + 1;
        }
        text.extend(self.total.map(char::from));
        text
    }
}
