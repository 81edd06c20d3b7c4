//! Tables.

use super::declarations::SHOP;
use crate::base::{Id, List, Outcome, SymbolKind, Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Intrinsic, NameOf, Node, Port, PortType};
use crate::world::Table;

pub fn nodes() -> Vec<Node> {
    let table = || Port::data("table", NameOf::Table, "The table's name.");
    let row = || Port::data("row", NameOf::Row, "The row's name, or its index from 0.");
    let column = || Port::data("column", NameOf::Column, "The column's name.");
    vec![
        Node::data(
            "data",
            "The value in one cell of a table.",
            PortType::Inferred,
            Intrinsic::Data,
        )
        .input(table())
        .input(row())
        .input(column())
        .example(Example::expression("data('Shop', 'sword', 'price')", "30").declaring(SHOP)),
        Node::data("dataCount", "How many rows a table has.", Type::Number, Native(count))
            .numeric()
            .input(table())
        .example(Example::expression("dataCount('Shop')", "2").declaring(SHOP)),
        Node::data(
            "dataFind",
            "The index of the first row that has a value in a column, or -1.",
            Type::Number,
            Native(find),
        )
        .numeric()
        .input(table())
        .input(column())
        .input(Port::data("value", NameOf::Cell, "The value to look for."))
        .example(Example::expression("dataFind('Shop', 'price', 30)", "1").declaring(SHOP)),
        Node::action("set_data", "Changes one cell of a table.", Intrinsic::SetData)
            .input(table())
            .input(row())
            .input(column())
            .input(Port::data("value", NameOf::Cell, "The new value."))
        .example(Example::flow(r#""sale": { "type": "set_data", "table": "Shop", "row": "sword", "column": "price", "value": 20, "next": "say" }
                   "say": { "type": "log", "value": { "expr": "data('Shop', 'sword', 'price')" } }"#, "20").declaring(SHOP)),
        Node::action(
            "add_row",
            "Adds a row of empty cells at the end of a table.",
            Native(add_row),
        )
        .input(table())
        .input(Port::data("row", Type::Text, "A name that no row of the table has yet.").optional().naming(SymbolKind::Row))
        .output("value", Type::Number, "The new row's index.")
        .example(Example::flow(r#""stock": { "type": "add_row", "table": "Shop", "row": "shield", "next": "say" }
                   "say": { "type": "log", "value": { "from": "stock" } }"#, "2").declaring(SHOP)),
    ]
}

fn count(call: &mut Call) -> Outcome<Value> {
    let table = call.world.catalog.table(&call.inputs[0])?;
    Ok((call.world.tables[table.index()].rows() as f64).into())
}

fn find(call: &mut Call) -> Outcome<Value> {
    let (world, wanted) = (&mut *call.world, &call.inputs[2]);
    let table = world.catalog.table(&call.inputs[0])?;
    let column = world.catalog.column(table, &call.inputs[1])?;
    for row in 0..world.tables[table.index()].rows() {
        let cell = world.cell(table, row, column);
        world.budget.spend(1)?;
        world.budget.go_through(cell.weight().min(wanted.weight()))?;
        if cell == *wanted {
            return Ok((row as f64).into());
        }
    }
    Ok((-1.0).into())
}

fn add_row(call: &mut Call) -> Outcome<Value> {
    let world = &mut *call.world;
    let id = world.catalog.table(&call.inputs[0])?;
    let (table, columns) = (&mut world.tables[id.index()], &world.catalog.tables[id].columns);
    world.budget.allow_items(table.rows() + 1)?;
    world.budget.spend(columns.len() as u64)?;
    world.budget.allocate(
        Table::ROW_BYTES + call.inputs[1].weight() + List::ITEM_BYTES * columns.len() as u64,
    )?;
    let row = table.add_row(call.inputs[1].as_text().cloned(), columns.iter().map(|(_, ty)| ty))?;
    Ok((row as f64).into())
}
