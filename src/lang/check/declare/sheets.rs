//! Fills a table from its CSV or TSV file.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cells::{DecimalMarks, keyed, plain};
use crate::base::words::{grouped, nearest, one_of, quoted};
use crate::base::{ColumnId, Diagnostic, Diagnostics, FileId, Id, Lint, Names, Place, Span, Type};
use crate::content::format::sheet::{
    self, DecimalMark, Field, Headings, Reading, Row, Sheet, read_number,
};
use crate::lang::check::literal;
use crate::world::{Catalog, Table};

const TOTALS: [&str; 8] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal"];

/// What a column of the file is for.
#[derive(Clone, Copy)]
enum Purpose {
    RowName,
    Column(ColumnId),
    Ignored,
}

pub struct SheetReader<'a> {
    pub file: FileId,
    pub columns: &'a Names<ColumnId, Type>,
    pub catalog: &'a Catalog,
    /// Whether to warn of stray cells.
    pub warns: bool,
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
        let mut last = None;
        for row in sheet.rows() {
            if table.rows() == most_rows {
                let range = row.cells.first().map_or(0..0, |cell| cell.range.clone());
                let most = grouped(most_rows as u64);
                let message = format!("row {}: this table has room for {most} rows", row.number);
                self.error(range, message)
                    .help("raise `limits.items` in game.json, or make the tables smaller");
                return;
            }
            if self.is_well_formed(&row, &purposes) {
                self.add_row(table, &row, &purposes, &marks, sheet.has_plain_points());
            }
            if let (1, 2.., [only]) = (row.width, sheet.header.cells.len(), &row.cells[..]) {
                self.warn_of_remark(row.number, only);
            }
            last = Some(row);
        }
        if let Some(row) = last.filter(|_| self.warns) {
            self.warn_of_totals(table, &row);
        }
    }

    /// A line with no delimiter in it is more often a remark than a row.
    fn warn_of_remark(&mut self, row: usize, cell: &Field) {
        if !self.diagnostics.is_wrong(Span::new(self.file, cell.range.clone())) {
            self.warn(cell, format!("row {row} has only one cell, and is read as a row"))
                .help("if it is a remark, move it above the header; if not, add its delimiters");
        }
    }

    /// A last row such as `Total,,1200` is read like any other, since it may be meant.
    fn warn_of_totals(&mut self, table: &Table, row: &Row) {
        let is_label =
            |cell: &&Field| TOTALS.contains(&cell.text.to_lowercase().trim_end_matches(':'));
        let is_summed = |(column, ty): (ColumnId, &Type)| {
            let Some((&total, above)) = table.columns[column.index()].scalars.split_last() else {
                return false;
            };
            let is_sum = (above.iter().sum::<f64>() - total).abs() < 0.01;
            *ty == Type::Number && above.len() > 1 && total != 0.0 && is_sum
        };
        if let Some(label) = row.cells.first().filter(is_label)
            && self.columns.iter().any(is_summed)
        {
            let message = format!(
                "row {} holds the totals of the others, and is read as one more row",
                row.number
            );
            self.warn(label, message).help("remove it from the file");
        }
    }

    fn warn(&mut self, cell: &Field, message: String) -> &mut Diagnostic {
        let span = Span::new(self.file, cell.range.clone());
        self.diagnostics
            .push_unless(!self.warns, Diagnostic::warning(Lint::StrayCells, span, message))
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
                None => {
                    unknown.push(cell);
                    Purpose::Ignored
                }
            };
            purposes.insert(cell.position, purpose);
        }
        let names = columns.names().chain(["name"]).zip(is_found);
        let mut missing: Vec<&str> =
            names.filter(|(_, found)| !found).map(|(name, _)| name).collect();
        for cell in unknown {
            let is_explained =
                self.diagnostics.is_explaining() && self.diagnostics.is_explaining_warnings();
            let near = is_explained.then(|| nearest(&cell.text, missing.iter().copied())).flatten();
            let message = format!("row {row}: the table has no column {}", quoted(&cell.text));
            if let Some(near) = near {
                self.error(cell.range.clone(), message)
                    .help(format!("did you mean {}?", quoted(near)));
                missing.retain(|name| *name != near);
            } else {
                let warning = self
                    .warn(cell, message + ", so its cells are not read")
                    .help("declare it under the table's `columns` in game.json, or remove it");
                if missing.last() == Some(&"name") {
                    warning.note("if it holds the names of the rows, its heading must be `name`");
                }
            }
        }
        missing.retain(|name| *name != "name");
        if let (false, Some(last)) = (missing.is_empty(), header.cells.last()) {
            let message = format!("row {row}: the header has no column {}", one_of(missing));
            self.error(header.cells[0].range.start..last.range.end, message)
                .help("add it here, or remove it from the table's `columns` in game.json");
        }
        (self.diagnostics.error_count() == errors).then_some(purposes)
    }

    /// By column: the decimal marks that its numbers show, or else those that the file's do.
    fn decimal_marks(
        &self,
        sheet: &Sheet,
        purposes: &FxHashMap<usize, Purpose>,
    ) -> Vec<DecimalMarks> {
        let (mut in_file, mut marks) =
            (DecimalMarks::default(), vec![DecimalMarks::default(); self.columns.len()]);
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
            let message = format!("{}: this cell's quotes do not pair up", at(*position));
            self.error(range.clone(), message)
                .help("end a quoted cell with `\"`, and write a quote inside it as `\"\"`");
            return false;
        }
        let stray = row.cells.iter().find(|cell| !purposes.contains_key(&cell.position));
        if let Some(Field { position, range, .. }) = stray {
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
        marks: &[DecimalMarks],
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
            let (ty, place) =
                (&columns[column], Place::from(Span::new(self.file, cell.range.clone())));
            let errors = self.diagnostics.error_count();
            let value = match plain(&cell.text, ty, marks[column.index()], has_plain_points) {
                _ if ty.is_keyed() && !cell.text.trim().is_empty() => {
                    keyed(cell, place.span, ty, self.catalog, self.diagnostics)
                }
                Ok(_) if ty.is_keyed() => continue,
                Ok(value) => literal::resolve(&value, ty, self.catalog, &place, self.diagnostics),
                Err((message, help)) => {
                    self.diagnostics.error(place, message).help(help);
                    None
                }
            };
            if let Some(value) = value {
                table.set(column, ty, index, value);
            } else if self.diagnostics.error_count() > errors
                && let Some(error) = self.diagnostics.last_mut()
            {
                let column = quoted(columns.name(column));
                error.message = format!("row {}, column {column}: {}", row.number, error.message);
            }
        }
    }
}
