//! Carries tables over: the new file's rows, with the cells and rows that play has changed, added or removed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::Carrier;
use crate::base::words::quoted;
use crate::base::{Id, TableId};
use crate::world::{TableShape, World};

impl Carrier<'_> {
    pub(super) fn tables(&mut self) {
        let (old, catalog) = (self.old, Arc::clone(&self.new.catalog));
        for (id, shape) in old.catalog.tables.iter() {
            let name = old.catalog.tables.name(id);
            let Some(new_id) = catalog.tables.find(name) else {
                self.resets.insert(format!("the table {} no longer exists", quoted(name)));
                continue;
            };
            let mut rows = self.remove_rows(id, new_id, &self.start_rows(id, new_id));
            let serials = &old.tables[id.index()].serials;
            self.add_rows(id, new_id, &mut rows);
            let new_columns = &catalog.tables[new_id].columns;
            for (column, ty) in shape.columns.iter() {
                let column_name = shape.columns.name(column);
                let described =
                    || format!("the column {} of {}", quoted(column_name), quoted(name));
                let is_kept = self.is_kept(described, ty, new_columns.get(column_name));
                let Some(new_column) = new_columns.find(column_name).filter(|_| is_kept) else {
                    continue;
                };
                for (row, new_row) in rows.iter().enumerate() {
                    let current = old.cell(id, row, column);
                    let start = serials[row];
                    if start < shape.start.rows() && current == shape.start.get(column, ty, start) {
                        continue;
                    }
                    let value = self.value(&current);
                    match *new_row {
                        Some(row) => self.new.tables[new_id.index()].set(new_column, ty, row, value),
                        None => {
                            _ = self.resets.insert(format!(
                                "a row of {} no longer exists, so the changes that the game made to it were lost",
                                quoted(name)
                            ))
                        }
                    }
                }
            }
        }
    }

    /// For each row that the old table started with, its index in the new. A row with no name is
    /// known by its index or, once rows have been put in or taken out, by its cells.
    fn start_rows(&self, id: TableId, new_id: TableId) -> Vec<Option<usize>> {
        let (old, new) = (&self.old.catalog.tables[id], &self.new.catalog.tables[new_id]);
        let is_same_length = old.start.rows() == new.start.rows();
        let columns: Vec<&str> =
            old.columns.names().filter(|name| new.columns.find(name).is_some()).collect();
        let key = |world: &World, shape: &TableShape, row: usize| {
            let cell = |name: &&str| {
                let column = shape.columns.find(name)?;
                Some(world.show(&shape.start.get(column, &shape.columns[column], row)))
            };
            if is_same_length { Ok(row) } else { Err(columns.iter().map(cell).collect::<Vec<_>>()) }
        };
        let mut unnamed: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
        for row in (0..new.start.rows()).filter(|&row| new.start.row_names[row].is_none()) {
            unnamed.entry(key(&self.new, new, row)).or_default().push_back(row);
        }
        let find = |row: usize| match &old.start.row_names[row] {
            Some(name) => new.start.row_named(name),
            None => unnamed.get_mut(&key(self.old, old, row))?.pop_front(),
        };
        (0..old.start.rows()).map(find).collect()
    }

    /// Removes the rows that play removed. Gives the new index of each of the `start_rows` that is left.
    fn remove_rows(
        &mut self,
        id: TableId,
        new_id: TableId,
        start_rows: &[Option<usize>],
    ) -> Vec<Option<usize>> {
        let (table, columns) =
            (&mut self.new.tables[new_id.index()], &self.new.catalog.tables[new_id].columns);
        let left = &self.old.tables[id.index()].serials;
        let removed = (0..start_rows.len()).filter(|row| left.binary_search(row).is_err());
        let removed = BTreeSet::from_iter(removed.filter_map(|row| start_rows[row]));
        removed
            .into_iter()
            .rev()
            .for_each(|row| table.remove_row(row, columns.iter().map(|(_, ty)| ty)));
        let left = left.iter().map_while(|&row| start_rows.get(row));
        left.map(|row| table.serials.binary_search(row.as_ref()?).ok()).collect()
    }

    /// Adds the rows that play added, and their new indexes to `rows`.
    fn add_rows(&mut self, id: TableId, new_id: TableId, rows: &mut Vec<Option<usize>>) {
        let (table, columns) =
            (&mut self.new.tables[new_id.index()], &self.new.catalog.tables[new_id].columns);
        for name in &self.old.tables[id.index()].row_names[rows.len()..] {
            let found = name.as_ref().and_then(|name| table.row_named(name));
            let row = found
                .or_else(|| table.add_row(name.clone(), columns.iter().map(|(_, ty)| ty)).ok());
            if row != Some(rows.len()) {
                let table = quoted(self.old.catalog.tables.name(id));
                self.resets.insert(format!(
                    "the rows that the game added to {table} while running have new indexes"
                ));
            }
            rows.push(row);
        }
    }
}
