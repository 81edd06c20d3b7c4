//! Fills a table from its CSV or TSV file.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::words::{grouped, number, one_of, quoted, suggestion};
use crate::base::{ColumnId, Diagnostic, Diagnostics, FileId, Id, List, Names, Span, Type, Value};
use crate::format::sheet::{self, Cell, DecimalMark, Headings, Reading, Row, Sheet, read_number};
use crate::graph::literal;
use crate::world::{Catalog, Table};

/// How spreadsheets and people write `true` and `false`.
const BOOLEANS: [[&str; 2]; 14] = [
    ["true", "false"],
    ["yes", "no"],
    ["y", "n"],
    ["1", "0"],
    ["wahr", "falsch"],
    ["vrai", "faux"],
    ["verdadero", "falso"],
    ["verdadeiro", "falso"],
    ["vero", "falso"],
    ["waar", "onwaar"],
    ["sant", "falskt"],
    ["prawda", "fałsz"],
    ["tosi", "epätosi"],
    ["истина", "ложь"],
];

/// What a column of the file is for.
#[derive(Clone, Copy)]
enum Purpose {
    RowName,
    Column(ColumnId),
    Ignored,
}

/// Which decimal marks some numbers have shown: the point, and the comma.
#[derive(Clone, Copy, Default)]
struct Marks([bool; 2]);

pub struct SheetReader<'a> {
    pub file: FileId,
    pub columns: &'a Names<ColumnId, Type>,
    pub catalog: &'a Catalog,
    pub diagnostics: &'a mut Diagnostics,
}

impl SheetReader<'_> {
    pub fn fill(&mut self, table: &mut Table, text: &str, most_rows: usize) {
        let names: Vec<&str> = self.columns.names().chain(["name"]).collect();
        let headings = Headings::new(&names);
        let Some(sheet) = Sheet::open(text, &headings) else {
            self.error(sheet::first_line(text), "no row of this file names the table's columns")
                .help(format!("start with a header, whose cells are {}", one_of(names)));
            return;
        };
        let Some(purposes) = self.purposes(&sheet.header, &headings) else { return };
        let marks = self.decimal_marks(&sheet, &purposes);
        for row in sheet.rows() {
            if table.rows() == most_rows {
                let range = row.cells.first().map_or(0..0, |cell| cell.range.clone());
                let most = grouped(most_rows as u64);
                self.error(
                    range,
                    format!("row {}: this table has room for {most} rows", row.number),
                )
                .help("raise `limits.items` in game.json, or make the tables smaller");
                return;
            }
            if self.is_well_formed(&row, &purposes) {
                self.add_row(table, &row, &purposes, &marks, sheet.has_plain_points());
            }
        }
    }

    fn error(&mut self, range: Range<usize>, message: impl Into<String>) -> &mut Diagnostic {
        self.diagnostics.error(Span::new(self.file, range), message)
    }

    /// By position in the file. Gives nothing if the header is wrong.
    fn purposes(&mut self, header: &Row, headings: &Headings) -> Option<FxHashMap<usize, Purpose>> {
        let errors = self.diagnostics.error_count();
        let (columns, row) = (self.columns, header.number);
        let mut purposes = FxHashMap::default();
        let mut is_found = vec![false; columns.len() + 1];
        let mut unknown = Vec::new();
        for cell in &header.cells {
            let purpose = match headings.find(&cell.text) {
                Some(found) if std::mem::replace(&mut is_found[found], true) => {
                    let message =
                        format!("row {row}: two columns are called {}", quoted(&cell.text));
                    self.error(cell.range.clone(), message).help("remove or rename one of them");
                    continue;
                }
                Some(found) if found == columns.len() => Purpose::RowName,
                Some(found) => Purpose::Column(ColumnId::from_index(found)),
                None if cell.text.starts_with('#') => Purpose::Ignored,
                None => {
                    unknown.push(cell);
                    continue;
                }
            };
            purposes.insert(cell.position, purpose);
        }
        let missing: Vec<&str> =
            columns.names().zip(&is_found).filter(|(_, found)| !**found).map(|(n, _)| n).collect();
        for cell in &unknown {
            let is_explained = self.diagnostics.is_explaining();
            let near = is_explained.then(|| suggestion(&cell.text, missing.iter().copied()));
            let message = format!("row {row}: the table has no column {}", quoted(&cell.text));
            self.error(cell.range.clone(), message).help(near.flatten().unwrap_or_else(|| {
                "declare it under the table's `columns`, or start it with `#` to skip it".into()
            }));
        }
        if let (false, true, Some(last)) =
            (missing.is_empty(), unknown.is_empty(), header.cells.last())
        {
            let message = format!("row {row}: the header has no column {}", one_of(missing));
            self.error(header.cells[0].range.start..last.range.end, message)
                .help("add it here, or remove it from the table's `columns` in game.json");
        }
        (self.diagnostics.error_count() == errors).then_some(purposes)
    }

    /// By column: the decimal marks that its numbers show, or else those that the file's do.
    fn decimal_marks(&self, sheet: &Sheet, purposes: &FxHashMap<usize, Purpose>) -> Vec<Marks> {
        let (mut in_file, mut marks) =
            (Marks::default(), vec![Marks::default(); self.columns.len()]);
        for cell in sheet.rows().flat_map(|row| row.cells) {
            if let Some(&Purpose::Column(column)) = purposes.get(&cell.position)
                && matches!(self.columns[column], Type::Number | Type::Any)
                && let Some(Reading::Certain(_, Some(mark))) = read_number(cell.text.trim())
            {
                let mark = usize::from(mark == DecimalMark::Comma);
                (marks[column.index()].0[mark], in_file.0[mark]) = (true, true);
            }
        }
        marks.into_iter().map(|own| if own.0.contains(&true) { own } else { in_file }).collect()
    }

    fn is_well_formed(&mut self, row: &Row, purposes: &FxHashMap<usize, Purpose>) -> bool {
        let at = |position: usize| format!("row {}, column {}", row.number, position + 1);
        if let Some((position, range)) = &row.broken {
            self.error(
                range.clone(),
                format!("{}: this cell's quotes do not pair up", at(*position)),
            )
            .help("end a quoted cell with `\"`, and write a quote inside it as `\"\"`");
            return false;
        }
        let stray = row.cells.iter().find(|cell| !purposes.contains_key(&cell.position));
        if let Some(Cell { position, range, .. }) = stray {
            self.error(range.clone(), format!("{}: this cell has no heading", at(*position))).help(
                "if an earlier cell holds the delimiter, as in `1,5`, put that cell in quotes",
            );
        }
        stray.is_none()
    }

    fn add_row(
        &mut self,
        table: &mut Table,
        row: &Row,
        purposes: &FxHashMap<usize, Purpose>,
        marks: &[Marks],
        has_plain_points: bool,
    ) {
        let columns = self.columns;
        let name =
            row.cells.iter().find(|cell| matches!(purposes[&cell.position], Purpose::RowName));
        let types = columns.iter().map(|(_, ty)| ty);
        let index = match table.add_row(name.map(|cell| cell.text.as_str().into()), types) {
            Ok(index) => index,
            Err(fault) => {
                let message = format!("row {}, column `name`: {}", row.number, fault.message());
                self.error(name.map_or(0..0, |cell| cell.range.clone()), message)
                    .help("give each row a name of its own, or none");
                return;
            }
        };
        for cell in &row.cells {
            let Purpose::Column(column) = purposes[&cell.position] else { continue };
            let (ty, place) = (&columns[column], Span::new(self.file, cell.range.clone()).into());
            let errors = self.diagnostics.error_count();
            let value = match plain(&cell.text, ty, marks[column.index()], has_plain_points) {
                Ok(value) => literal::resolve(&value, ty, self.catalog, &place, self.diagnostics),
                Err((message, help)) => {
                    self.diagnostics.error(place, message).help(help);
                    None
                }
            };
            if let Some(value) = value {
                table.columns[column.index()].set(ty.bank(), index, value);
            } else if self.diagnostics.error_count() > errors
                && let Some(error) = self.diagnostics.last_mut()
            {
                let column = quoted(columns.name(column));
                error.message = format!("row {}, column {column}: {}", row.number, error.message);
            }
        }
    }
}

/// A cell as the literal that JSON would have for it, or a message and its help.
fn plain(
    written: &str,
    ty: &Type,
    marks: Marks,
    has_plain_points: bool,
) -> Result<Value, (String, String)> {
    let text = written.trim();
    let wrong = |help: &str| (format!("{} is not {}", quoted(text), ty.described()), help.into());
    let as_number = || {
        Some(match (read_number(text)?, marks.0) {
            (Reading::Certain(value, _), _)
            | (Reading::Either(value, _), [true, false])
            | (Reading::Either(_, value), [false, true]) => Ok(value.into()),
            (Reading::Either(value, _), [false, false])
                if has_plain_points && text.contains('.') =>
            {
                Ok(value.into())
            }
            (Reading::Either(a, b), _) => {
                let [small, large] = if a.abs() < b.abs() { [a, b] } else { [b, a] }.map(number);
                Err((
                    format!("{} could be {small} or {large}", quoted(text)),
                    format!("write `{large}` for the whole number, or `{text}0` for the fraction"),
                ))
            }
        })
    };
    let as_boolean = |words: &[[&str; 2]]| {
        let word = text.to_lowercase();
        let side = words.iter().find_map(|pair| pair.iter().position(|known| *known == word));
        side.map(|side| Value::Boolean(side == 0))
    };
    let as_list = || {
        let list = from_json(serde_json::from_str(text).ok().filter(serde_json::Value::is_array)?)?;
        (list.ty().list_depth() <= List::MAX_DEPTH).then_some(list)
    };
    match ty {
        Type::Text => Ok(Value::text(written)),
        _ if text.is_empty() => Ok(ty.empty()),
        Type::Number => as_number().unwrap_or_else(|| {
            Err(wrong("write a plain number, such as `12` or `-0.5`, with no unit or `%`"))
        }),
        Type::Boolean => as_boolean(&BOOLEANS).ok_or_else(|| wrong("write `true` or `false`")),
        Type::Vector => as_list().ok_or_else(|| wrong("write two numbers: `[x, y]`")),
        Type::List(_) => {
            as_list().ok_or_else(|| wrong("write it as JSON does: `[1, 2.5]` or `[\"a\", \"b\"]`"))
        }
        Type::Any => as_number().unwrap_or_else(|| {
            Ok(as_boolean(&BOOLEANS[..1]).or_else(as_list).unwrap_or_else(|| Value::text(written)))
        }),
        _ => Ok(Value::text(text)),
    }
}

/// `serde_json` has bounded the depth.
fn from_json(json: serde_json::Value) -> Option<Value> {
    use serde_json::Value as Json;
    Some(match json {
        Json::Null => Value::None,
        Json::Bool(boolean) => Value::Boolean(boolean),
        Json::Number(number) => Value::Number(number.as_f64()?),
        Json::String(text) => Value::text(&text),
        Json::Array(items) => Value::list(items.into_iter().map(from_json).collect::<Option<_>>()?),
        Json::Object(_) => return None,
    })
}
