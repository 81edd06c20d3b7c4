//! Tables: a store for each column, and the names of the rows.

use rustc_hash::FxHashMap;

use super::{Store, no_such};
use crate::base::arithmetic::whole_index;
use crate::base::words::{count, number, quoted};
use crate::base::{Bank, ColumnId, Fault, Id, Outcome, Text, Type, Value, fail};

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<Store>,
    pub row_names: Vec<Option<Text>>,
    /// For each row, how many were added before it. That tells it apart while the rows above it are removed.
    pub serials: Vec<usize>,
    added: usize,
    /// Only ever looked up, so its order reaches nothing.
    rows_by_name: FxHashMap<Text, u32>,
}

impl Table {
    /// What a row takes beside its cells and the letters of its name.
    pub const ROW_BYTES: u64 = 64;

    pub fn with_columns(columns: usize) -> Self {
        Self { columns: vec![Store::default(); columns], ..Self::default() }
    }

    pub fn rows(&self) -> usize {
        self.row_names.len()
    }

    /// `ty` is the column's.
    pub fn get(&self, column: ColumnId, ty: &Type, row: usize) -> Value {
        self.columns[column.index()].get(ty.bank(), row * ty.bank().width())
    }

    pub fn set(&mut self, column: ColumnId, ty: &Type, row: usize, value: Value) {
        self.columns[column.index()].set(ty.bank(), row * ty.bank().width(), value);
    }

    pub fn row_named(&self, name: &str) -> Option<usize> {
        self.rows_by_name.get(name).map(|&row| row as usize)
    }

    /// The row that an index or a name stands for. `table` is the table's name, for the message.
    pub fn row(&self, row: &Value, table: &str) -> Outcome<usize> {
        match row {
            &Value::Number(index) => whole_index(index)
                .filter(|&row| row < self.rows())
                .ok_or_else(|| self.no_row(index, table)),
            Value::Text(name) => self.row_named(name).ok_or_else(|| {
                let known = self.row_names.iter().take(30).flatten().map(|name| &**name);
                no_such(&format!("row of {} called", quoted(table)), name, known)
            }),
            other => fail!("a row is a number or a name, not {}", other.described()),
        }
    }

    #[cold]
    pub fn no_row(&self, index: f64, table: &str) -> Fault {
        let rows = count(self.rows(), "row");
        Fault::new(format!(
            "there is no row {} in {}, which has {rows}",
            number(index),
            quoted(table)
        ))
    }

    /// Removes a row, and moves the later ones up. `types` are those of the columns.
    pub fn remove_row<'a>(&mut self, row: usize, types: impl Iterator<Item = &'a Type>) {
        self.serials.remove(row);
        self.row_names.remove(row).and_then(|name| self.rows_by_name.remove(&name));
        for name in self.row_names[row..].iter().flatten() {
            self.rows_by_name.get_mut(name).into_iter().for_each(|row| *row -= 1);
        }
        for (column, bank) in self.columns.iter_mut().zip(types.map(Type::bank)) {
            match bank {
                Bank::Boxed => _ = column.values.remove(row),
                _ => _ = column.scalars.drain(row * bank.width()..(row + 1) * bank.width()),
            }
        }
    }

    /// Adds a row of empty cells of these `types`, and gives its index.
    pub fn add_row<'a>(
        &mut self,
        name: Option<Text>,
        types: impl Iterator<Item = &'a Type>,
    ) -> Outcome<usize> {
        let row = self.rows();
        if let Some(name) = &name {
            if self.rows_by_name.contains_key(name) {
                return fail!("the table already has a row called {}", quoted(name));
            }
            self.rows_by_name.insert(Text::clone(name), row as u32);
        }
        self.row_names.push(name);
        self.serials.push(self.added);
        self.added += 1;
        for (column, ty) in self.columns.iter_mut().zip(types) {
            column.push(ty.bank(), ty.empty());
        }
        Ok(row)
    }
}
