//! The columns and first rows of `tables`.

use std::collections::BTreeSet;

use super::Context;
use super::sheets::SheetReader;
use super::variables::declared_type;
use crate::base::words::grouped;
use crate::base::{ColumnId, Diagnostics, Lint, Names, Text, Type};
use crate::content::format::{GraphFile, Json, Named, Spanned, TypeName};
use crate::lang::check::literal;
use crate::lang::check::symbols::index_sheet;
use crate::world::{Catalog, Table, TableShape};

/// The most cells that a game's tables may start with, written or not.
const MAX_CELLS: usize = 20_000_000;

pub fn declare(graphs: &[&GraphFile], catalog: &mut Catalog, context: &mut Context) {
    // `None` stands for a name that is computed.
    let nodes = graphs.iter().flat_map(|file| file.nodes.iter()).map(|(_, node)| &node.0);
    let losers = BTreeSet::from_iter(
        nodes.filter(|it| it.text("type") == Some("remove_row")).map(|it| it.text("table")),
    );
    let diagnostics = &mut *context.diagnostics;
    let mut cells = 0;
    for (name, entry) in context.game.tables.sorted() {
        let mut columns = Names::default();
        for (column, TypeName(ty)) in entry.columns.sorted() {
            if column.value == "name" {
                diagnostics.error(column.span, "no column may be called `name`").help(
                    "a row's `name` is how graphs find the row; call the column something else",
                );
                diagnostics.lose(["name"]);
            } else {
                columns.add(column, declared_type(ty, ty.span, catalog, diagnostics));
            }
        }
        let mut start = Table::with_columns(columns.len());
        let most_rows =
            (catalog.limits.items as usize).min((MAX_CELLS - cells) / columns.len().max(1));
        if let Some(file) = entry.file.as_ref().filter(|_| !entry.rows.is_empty()) {
            diagnostics
                .error(file.span, "a table has `rows` or a `file`, not both")
                .help("move the rows into the file");
        } else if let Some(file) =
            entry.sheet.filter(|_| columns.len() > 0 || !diagnostics.has_lost_names())
        {
            let text = &context.sources.file(file).text;
            if diagnostics.symbols.is_recording() {
                index_sheet(file, text, name, &columns, &mut diagnostics.symbols);
            }
            let warns = !context.game.allow.contains(&Lint::StrayCells);
            let mut reader = SheetReader { file, columns: &columns, catalog, warns, diagnostics };
            reader.fill(&mut start, text, most_rows);
        } else if entry.rows.len() > most_rows {
            let (rows, cells) = (grouped(catalog.limits.items), grouped(MAX_CELLS as u64));
            let message = format!("a table has at most {rows} rows, and all tables {cells} cells");
            diagnostics.error(name.span, message);
        } else {
            for row in &entry.rows {
                add_row(&mut start, &columns, row, catalog, diagnostics);
            }
        }
        let loses_rows = losers.contains(&Some(name.as_str())) || losers.contains(&None);
        cells += columns.len() * start.rows();
        catalog.tables.add(name, TableShape { columns, start, loses_rows });
    }
}

fn add_row(
    table: &mut Table,
    columns: &Names<ColumnId, Type>,
    cells: &Named<Spanned<Json>>,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) {
    let written_name = cells.get("name");
    let name = written_name.map(|name| literal::typed(name, &Type::Text, catalog, diagnostics));
    let name: Option<Text> = name.and_then(|name| name.as_text().cloned());
    let row = match table.add_row(name, columns.iter().map(|(_, ty)| ty)) {
        Ok(row) => row,
        Err(fault) => {
            diagnostics
                .error(written_name.map(|name| name.span).unwrap_or_default(), fault.message());
            return;
        }
    };
    for (key, json) in cells.iter().filter(|(key, _)| key.value != "name") {
        let Some(column) = columns.find(key) else {
            diagnostics.unknown(key.span, "column", key, columns.names().chain(["name"]));
            continue;
        };
        let value = literal::typed(json, &columns[column], catalog, diagnostics);
        table.set(column, &columns[column], row, value);
    }
}
