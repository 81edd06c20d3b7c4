//! Tables.

use super::examples::{SHOP, doing};
use crate::base::{ColumnId, Id, List, Outcome, SymbolKind, TableId, Value};
use crate::lang::registry::{Column, Name, Primitive, Request, Row, TableValue, nodes};
use crate::world::{Table, World};

nodes! {
    /// The value in one cell of a table.
    data data(
        world,
        /// One of `tables` in game.json.
        table: TableId,
        /// The row's name, or its index from 0.
        row: Row,
        /// The name of one of the table's columns.
        column: Column,
    ) -> TableValue {
        let (row, column) = find_cell(world, table, &row, &column)?;
        world.cell(table, row, column)
    }
    .primitive(Primitive::ReadTable).weighing(4)
    example Example::expression("data('Shop', 'sword', 'price')", "30").declaring(SHOP);

    /// How many rows a table has.
    data dataCount(
        world,
        /// One of `tables` in game.json.
        table: TableId,
    ) -> f64 { world.tables[table.index()].rows() as f64 }
    .numeric()
    example Example::expression("dataCount('Shop')", "2").declaring(SHOP);

    /// The index of the first row that has a value in a column, or -1.
    /// It costs by the number of rows that it passes.
    data dataFind(
        world,
        /// One of `tables` in game.json.
        table: TableId,
        /// The name of the column to search.
        column: Column,
        /// The value to look for.
        value: TableValue,
    ) -> f64 { find_row(world, table, &column, &value)?.map_or(-1.0, |row| row as f64) }
    .numeric()
    example Example::expression("dataFind('Shop', 'price', 30)", "1").declaring(SHOP);

    /// Changes one cell of a table.
    request set_data(
        world,
        /// One of `tables` in game.json.
        table: TableId,
        /// The row's name, or its index from 0.
        row: Row,
        /// The name of one of the table's columns.
        column: Column,
        /// The value to put in the cell.
        value: TableValue,
    ) {
        // A column that was known at load is given by its id, and has had its value checked then.
        let (is_checked, (row, column)) = (column.as_text().is_none(), find_cell(world, table, &row, &column)?);
        if !is_checked {
            world.catalog.tables[table].columns[column].check(&value, &mut world.budget)?;
        }
        Some(Request::WriteTable { table, row, column, value })
    }
    .primitive(Primitive::WriteTable).weighing(4).worded(|_, _, _| String::new())
    example doing("sale", r#""type": "set_data", "table": "Shop", "row": "sword", "column": "price", "value": 20"#, "20")
        .logging("data('Shop', 'sword', 'price')").declaring(SHOP);

    /// Adds a row of empty cells at the end of a table.
    /// It costs by the number of columns.
    action add_row(
        world,
        /// One of `tables` in game.json.
        table: TableId,
        /// A name for the row, which no other row of the table has.
        row: Option<Name> [naming(SymbolKind::Row)],
    ) outputs {
        /// The index of the new row.
        value: f64,
    } {
        let (rows, columns) = (&mut world.tables[table.index()], &world.catalog.tables[table].columns);
        let (name_bytes, width) = (row.as_ref().map_or(0, |name| name.len() as u64), columns.len() as u64);
        world.budget.allow_items(rows.rows() + 1)?;
        world.budget.spend(width)?;
        world.budget.allocate(Table::ROW_BYTES + name_bytes + List::ITEM_BYTES * width)?;
        rows.add_row(row, columns.iter().map(|(_, ty)| ty))? as f64
    }
    example doing("stock", r#""type": "add_row", "table": "Shop", "row": "shield""#, "2")
        .logging("stock.value").declaring(SHOP);
}

#[inline]
fn find_cell(
    world: &mut World,
    table: TableId,
    row: &Value,
    column: &Value,
) -> Outcome<(usize, ColumnId)> {
    world.budget.go_through(row.weight() + column.weight())?;
    let row = world.tables[table.index()].row(row, world.catalog.tables.name(table))?;
    Ok((row, world.catalog.column(table, column)?))
}

fn find_row(
    world: &mut World,
    table: TableId,
    column: &Value,
    wanted: &Value,
) -> Outcome<Option<usize>> {
    let column = world.catalog.column(table, column)?;
    for row in 0..world.tables[table.index()].rows() {
        let cell = world.cell(table, row, column);
        world.budget.spend(1)?;
        world.budget.go_through(cell.weight().min(wanted.weight()))?;
        if cell == *wanted {
            return Ok(Some(row));
        }
    }
    Ok(None)
}
