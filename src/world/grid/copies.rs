//! Copies of the grid, and putting one back when the elements or the size have changed since.

use std::sync::Arc;

use super::Grid;
use crate::base::{GridCell, GridCopy, Text};

impl Grid {
    pub fn copy(&self) -> GridCopy {
        GridCopy::new(self.shape.size, Arc::clone(&self.shape.names), self.cells.clone())
    }

    /// Lays a copy over the grid from the top left, and empties the rest. Gives the elements that
    /// the game no longer has, whose cells are emptied too.
    pub fn restore(&mut self, copy: &GridCopy) -> Vec<Text> {
        let numbers = renumbering(&copy.elements, &self.shape.names);
        let mut is_lost = [false; GridCell::ELEMENTS];
        self.cells.fill(GridCell::default());
        let rows = self.cells.chunks_mut(self.shape.size[0].max(1) as usize);
        let pairs = rows.zip(copy.cells.chunks(copy.size[0].max(1) as usize));
        for (cell, &old) in pairs.flat_map(|(row, old)| row.iter_mut().zip(old)) {
            let GridCell([element, fade, hue, extra]) = old;
            match numbers[usize::from(element)] {
                Some(element) => *cell = GridCell([element, fade, hue, extra]),
                None => is_lost[usize::from(element)] = true,
            }
        }
        copy.elements
            .iter()
            .zip(is_lost)
            .filter(|(_, is_lost)| *is_lost)
            .map(|(name, _)| name.clone())
            .collect()
    }
}

/// By old number, the new number of each element. One whose place a new name has taken was renamed.
pub fn renumbering(old: &[Text], new: &[Text]) -> [Option<u8>; GridCell::ELEMENTS] {
    std::array::from_fn(|number| {
        let is_unclaimed = || new.get(number).is_none_or(|name| !old.contains(name));
        let found = match old.get(number) {
            Some(name) if new.get(number) == Some(name) => Some(number),
            Some(name) => (new.iter().position(|known| known == name))
                .or_else(|| (number < new.len() && is_unclaimed()).then_some(number)),
            None => is_unclaimed().then_some(number),
        };
        found.map(|number| number as u8)
    })
}
