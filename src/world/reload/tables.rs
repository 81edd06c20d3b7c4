//! Carries tables over: the new file's rows, with the cells and rows that play has changed or added.

use std::sync::Arc;

use super::Carrier;
use crate::base::words::quoted;
use crate::base::{Id, TableId};

impl Carrier<'_> {
    pub(super) fn tables(&mut self) {
        let (old, catalog) = (self.old, Arc::clone(&self.new.catalog));
        for (id, shape) in old.catalog.tables.iter() {
            let name = old.catalog.tables.name(id);
            let Some(new_id) = catalog.tables.find(name) else {
                self.resets.insert(format!("the table {} is gone", quoted(name)));
                continue;
            };
            let (rows, new_columns) = (self.rows(id, new_id), &catalog.tables[new_id].columns);
            for (column, ty) in shape.columns.iter() {
                let column_name = shape.columns.name(column);
                let described =
                    || format!("the column {} of {}", quoted(column_name), quoted(name));
                let is_kept = self.is_kept(described, ty, new_columns.get(column_name));
                let Some(new_column) = new_columns.find(column_name).filter(|_| is_kept) else {
                    continue;
                };
                for &[row, new_row] in &rows {
                    let current = old.cell(id, row, column);
                    if row >= shape.start.rows()
                        || current != shape.start.columns[column.index()].get(ty.bank(), row)
                    {
                        let value = self.value(&current);
                        self.new.tables[new_id.index()].columns[new_column.index()].set(
                            ty.bank(),
                            new_row,
                            value,
                        );
                    }
                }
            }
        }
    }

    /// Adds the rows that play added, and gives each old row that lives on with its new index.
    fn rows(&mut self, id: TableId, new_id: TableId) -> Vec<[usize; 2]> {
        let (table, started_with) =
            (&self.old.tables[id.index()], self.old.catalog.tables[id].start.rows());
        let (new, shape) = (&mut self.new.tables[new_id.index()], &self.new.catalog.tables[new_id]);
        let place = |(row, name): (usize, &Option<crate::base::Text>)| {
            let found = match name {
                Some(name) => new.row_named(name),
                None => (row < started_with && shape.start.row_names.get(row) == Some(&None))
                    .then_some(row),
            };
            let added = || new.add_row(name.clone(), shape.columns.iter().map(|(_, ty)| ty)).ok();
            Some([row, found.or_else(|| (row >= started_with).then(added).flatten())?])
        };
        table.row_names.iter().enumerate().filter_map(place).collect()
    }
}
