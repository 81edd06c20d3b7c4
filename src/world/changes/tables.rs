//! Tracks the rows and the cells of a table.

use super::{Part, Scan};
use crate::base::arithmetic::mix;
use crate::base::{Id, TableId};

#[derive(Clone, Default)]
pub struct KnownTable {
    /// Of its rows, which keep them as other rows come and go.
    serials: Vec<usize>,
    /// Of its cells, row by row.
    fingerprints: Vec<u64>,
}

impl KnownTable {
    pub fn scan(&mut self, id: TableId, scan: &mut Scan) {
        let (table, shape) = (&scan.world.tables[id.index()], &scan.world.catalog.tables[id]);
        // Rows that play has added are counted apart, so that the file may get more.
        let place = |serial: usize| match serial.checked_sub(shape.start.rows()) {
            Some(added) => mix(5, added as u64),
            None => mix(6, serial as u64),
        };
        let width = shape.columns.len();
        if self.serials != table.serials {
            let empty =
                Vec::from_iter(shape.columns.iter().map(|(_, ty)| scan.measure(&ty.empty())[0]));
            let old = std::mem::take(self);
            for &serial in &table.serials {
                self.fingerprints.extend(match old.serials.binary_search(&serial) {
                    Ok(row) => &old.fingerprints[row * width..][..width],
                    Err(_) => {
                        scan.log.add(Part::Rows(id), place(serial));
                        &empty
                    }
                });
            }
            let removed = old.serials.iter().filter(|it| table.serials.binary_search(it).is_err());
            removed.for_each(|&serial| scan.log.add(Part::Rows(id), !place(serial)));
            self.serials.clone_from(&table.serials);
        }
        let mut known = self.fingerprints.iter_mut();
        for (row, &serial) in table.serials.iter().enumerate() {
            for ((column, ty), known) in shape.columns.iter().zip(&mut known) {
                let part = || Part::Cell(id, column, serial);
                scan.compare(known, &table.get(column, ty, row), place(serial), part);
            }
        }
    }
}
