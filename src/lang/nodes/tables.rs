//! Tables.

use super::examples::{SHOP, doing};
use crate::base::{ColumnId, Id, List, Outcome, SymbolKind, TableId, Text, Value};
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
    title "{table}[{row}].{column}", "{column} of {table}"
    aliases "data table, get data table row, csv, spreadsheet, database, scriptable object"
    example Example::expression("data('Shop', 'sword', 'price')", "30").declaring(SHOP);

    /// How many rows a table has.
    data dataCount(
        world,
        /// One of `tables` in game.json.
        table: TableId,
    ) -> f64 { world.tables[table.index()].rows() as f64 }
    .numeric()
    title "Rows of {table}"
    aliases "row count"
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
    title "Find in {table}"
    aliases "find row, query"
    example Example::expression("dataFind('Shop', 'price', 30)", "1").declaring(SHOP);

    /// Whether a table has a row with a name, or with an index.
    data has_row(
        world,
        /// One of `tables` in game.json.
        table: TableId,
        /// The row's name, or its index from 0.
        row: Row,
    ) -> bool {
        world.budget.go_through(row.weight())?;
        let rows = &world.tables[table.index()];
        row.as_text().map_or_else(|| rows.row(&row, "").is_ok(), |name| rows.row_named(name).is_some())
    }
    example Example::expression("has_row('Shop', 'sword')", "true").declaring(SHOP);

    /// The name of a row of a table, which is empty if the row has none.
    data row_name(
        world,
        /// One of `tables` in game.json.
        table: TableId,
        /// The row's index from 0.
        index: f64,
    ) -> Text {
        let rows = &world.tables[table.index()];
        rows.row_names[rows.row(&index.into(), world.catalog.tables.name(table))?].clone().unwrap_or_default()
    }
    example Example::expression("row_name('Shop', 1)", "sword").declaring(SHOP);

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
    title "Set {column} in {table}"
    aliases "data table, write table"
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
        let records: u64 = columns.iter().map(|(_, ty)| ty.empty().weight()).sum();
        world.budget.allocate(Table::ROW_BYTES + name_bytes + List::ITEM_BYTES * width + records)?;
        rows.add_row(row, columns.iter().map(|(_, ty)| ty))? as f64
    }
    title "Add a row to {table}"
    aliases "insert row"
    example doing("stock", r#""type": "add_row", "table": "Shop", "row": "shield""#, "2")
        .logging("stock.value").declaring(SHOP);

    /// Removes a row of a table. The rows after it move up.
    /// It costs by the number of cells that move.
    action remove_row(
        world,
        /// One of `tables` in game.json.
        table: TableId,
        /// The row's name, or its index from 0.
        row: Row,
    ) {
        let (rows, columns) = (&mut world.tables[table.index()], &world.catalog.tables[table].columns);
        let position = rows.row(&row, world.catalog.tables.name(table))?;
        let names = rows.row_names[position..].iter().flatten().map(|name| Table::ROW_BYTES + name.len() as u64);
        let cells = ((rows.rows() - position) * (columns.len() + 1)) as u64;
        world.budget.go_through(names.sum::<u64>() + List::ITEM_BYTES * cells)?;
        rows.remove_row(position, columns.iter().map(|(_, ty)| ty))
    }
    title "Remove a row of {table}"
    aliases "delete row"
    example doing("sell", r#""type": "remove_row", "table": "Shop", "row": "apple""#, "sword")
        .logging("row_name('Shop', 0)").declaring(SHOP);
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
