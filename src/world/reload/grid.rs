//! Carries the grid over.

use super::Carrier;
use crate::base::words::quoted;
use crate::world::Grid;

impl Carrier<'_> {
    pub(super) fn grid(&mut self) {
        let (old, new) = (&self.old.grid, &mut self.new.grid);
        (new.frame, new.is_paused, new.is_stepping) = (old.frame, old.is_paused, old.is_stepping);
        if old.cells == Grid::new(&old.shape).cells {
            return;
        }
        if (0..2).any(|axis| new.shape.size[axis] < old.shape.size[axis]) {
            self.resets
                .insert("the grid is now smaller, so the cells outside it were removed".into());
        }
        for name in new.restore(&old.copy()) {
            self.resets.insert(format!(
                "the element {} no longer exists, so its cells were cleared",
                quoted(&name)
            ));
        }
    }
}
