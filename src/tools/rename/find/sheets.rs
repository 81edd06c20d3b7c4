//! The names in a table's CSV or TSV file.

use rustc_hash::FxHashMap;

use super::Finder;
use crate::base::{ColumnId, FileId, Names, Span, Type};
use crate::content::format::sheet::{Field, Headings, Sheet};
use crate::tools::rename::symbol::{Mention, Sort, Spelling, Symbol};

impl Finder<'_> {
    pub(super) fn sheet(&mut self, file: FileId, table: &Symbol, columns: &Names<ColumnId, Type>) {
        let text = &self.sources.file(file).text;
        let names: Vec<&str> = columns.names().chain(["name"]).collect();
        let headings = Headings::new(&names);
        let Some(sheet) = Sheet::open(text, &headings) else { return };
        let heading = |cell: &Field| Some((cell.position, names[headings.find(&cell.text)?]));
        let by_position: FxHashMap<usize, &str> =
            sheet.header.cells.iter().filter_map(heading).collect();
        for row in sheet.rows_with_headers() {
            let is_header = sheet.is_header(&row);
            for cell in &row.cells {
                let Some(column) = by_position.get(&cell.position) else { continue };
                let is_quoted = text[cell.range.clone()].starts_with('"');
                let quote = usize::from(is_quoted);
                let span = Span::new(file, cell.range.start + quote..cell.range.end - quote);
                let whole = || Mention {
                    name: cell.text.trim().into(),
                    span,
                    spelling: Spelling::Cell { is_quoted },
                };
                match columns.get(column) {
                    Some(_) if is_header => self.add(table.member(Sort::Column, column), &whole()),
                    ty @ Some(Type::List(_)) => {
                        self.typed_texts(items(&cell.text, span, is_quoted), ty)
                    }
                    ty @ Some(Type::Kind | Type::Object | Type::Element | Type::Text) => {
                        self.typed_texts(vec![whole()], ty)
                    }
                    _ => {}
                }
            }
        }
    }
}

/// The texts in a cell that holds a JSON array. In a quoted cell the file has each quote twice.
fn items(json: &str, cell: Span, is_quoted: bool) -> Vec<Mention> {
    let quote_length = 1 + u32::from(is_quoted);
    let length =
        |part: &str| part.len() as u32 + (quote_length - 1) * part.matches('"').count() as u32;
    let (mut items, mut rest, mut at) = (Vec::new(), json, cell.start);
    while let Some(opening) = rest.find('"') {
        let mut strings =
            serde_json::Deserializer::from_str(&rest[opening..]).into_iter::<String>();
        let Some(Ok(name)) = strings.next() else { break };
        let (passed, after) = rest.split_at(opening + strings.byte_offset());
        let span = Span {
            start: at + opening as u32 + quote_length,
            end: at + length(passed) - quote_length,
            ..cell
        };
        items.push(Mention { name: name.into(), span, spelling: Spelling::InCell { is_quoted } });
        (rest, at) = (after, at + length(passed));
    }
    items
}
