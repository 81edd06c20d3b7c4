//! The cases of a `switch`.

use crate::base::words::{number, printable};
use crate::base::{Text, Value};
use crate::world::Printer;

#[derive(Debug)]
pub struct Cases {
    /// In order. The position after the last is that of `default`.
    pub keys: Vec<Text>,
    longest: usize,
    /// The numbers that print as a key, in order, so that a number is found without being printed.
    numbers: Vec<(f64, u32)>,
}

impl Cases {
    pub fn new(keys: Vec<Text>) -> Self {
        let numbered =
            keys.iter().zip(0..).filter_map(|(key, at)| Some((number_printed_as(key)?, at)));
        let mut numbers = Vec::from_iter(numbered.filter(|(number, _)| !number.is_nan()));
        numbers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self { longest: keys.iter().map(|key| key.len()).max().unwrap_or(0), keys, numbers }
    }

    pub fn position(&self, value: &Value, printer: Printer) -> u32 {
        let of_text =
            |text: &str| self.keys.binary_search_by(|key| (**key).cmp(text)).map(|at| at as u32);
        let found = match *value {
            Value::Text(ref text) => of_text(text),
            // Adding 0 turns -0 into 0.
            Value::Number(number) if !number.is_nan() => self
                .numbers
                .binary_search_by(|it| it.0.total_cmp(&(number + 0.0)))
                .map(|at| self.numbers[at].1),
            _ => {
                let mut printed = String::new();
                printer.print(value, &mut printed, self.longest);
                of_text(&printed)
            }
        };
        found.unwrap_or(self.keys.len() as u32)
    }

    /// An exit, as traces and coverage name it.
    pub fn label(&self, position: u32) -> String {
        self.keys
            .get(position as usize)
            .map_or("default".into(), |key| format!("[{}]", printable(key)))
    }
}

pub(super) fn number_printed_as(key: &str) -> Option<f64> {
    key.parse().ok().filter(|&parsed| number(parsed) == key)
}
