//! The names and the texts in a table's CSV or TSV file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{
    Access, ColumnId, FileId, Names, Span, Spelling, SymbolIndex, SymbolKind, Type, Use,
};
use crate::content::format::sheet::{Headings, Sheet};

/// Checking each cell against its column's type tells which of these texts are names.
pub fn index_sheet(
    file: FileId,
    text: &str,
    table: &str,
    columns: &Names<ColumnId, Type>,
    symbols: &mut SymbolIndex,
) {
    let names: Vec<&str> = columns.names().chain(["name"]).collect();
    let (headings, table) = (Headings::new(&names), Arc::new(SymbolKind::Table.named(table)));
    let Some(sheet) = Sheet::open(text, &headings) else { return };
    let header = sheet.header.cells.iter();
    let by_position: FxHashMap<usize, &str> = header
        .filter_map(|cell| Some((cell.position, names[headings.find(&cell.text)?])))
        .collect();
    for row in sheet.rows_with_headers() {
        let is_header = sheet.is_header(&row);
        for cell in &row.cells {
            let Some(column) = by_position.get(&cell.position) else { continue };
            let is_quoted = text[cell.range.clone()].starts_with('"');
            let (span, spelling) =
                (Span::new(file, cell.range.clone()), Spelling::Cell { is_quoted });
            let span = if is_quoted { span.unquoted() } else { span };
            let mut add = |access, kind: SymbolKind, name: &str| {
                let symbol = kind.of(table.clone()).named(name);
                symbols.uses.push(Use { symbol, span, spelling, access });
            };
            match (columns.get(column), is_header) {
                (Some(_), true) => add(Access::Read, SymbolKind::Column, column),
                (None, false) => add(Access::Declare, SymbolKind::Row, &cell.text),
                (None | Some(Type::Number | Type::Boolean), _) => {}
                (Some(ty), _) if ty.is_keyed() => {}
                (Some(Type::List(_)), _) => index_items(&cell.text, span, is_quoted, symbols),
                (Some(_), _) => symbols.text(cell.text.trim(), span, spelling),
            }
        }
    }
}

/// The texts in a cell that holds a JSON array. In a quoted cell the file has each quote twice.
fn index_items(json: &str, cell: Span, is_quoted: bool, symbols: &mut SymbolIndex) {
    let quote_length = 1 + u32::from(is_quoted);
    let length =
        |part: &str| part.len() as u32 + (quote_length - 1) * part.matches('"').count() as u32;
    let (mut rest, mut at) = (json, cell.start);
    while let Some(opening) = rest.find('"') {
        let mut strings =
            serde_json::Deserializer::from_str(&rest[opening..]).into_iter::<String>();
        let Some(Ok(text)) = strings.next() else { break };
        let (passed, after) = rest.split_at(opening + strings.byte_offset());
        let (start, end) = (at + opening as u32 + quote_length, at + length(passed) - quote_length);
        symbols.text(&text, Span { start, end, ..cell }, Spelling::InCell { is_quoted });
        (rest, at) = (after, at + length(passed));
    }
}
