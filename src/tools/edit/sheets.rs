//! Changes the rows of a table that are in a CSV or TSV file, and leaves every other byte of it as it is.

use std::ops::Range;

use serde_json::Value;

use super::batch::Batch;
use super::{Document, GAME_FILE};
use crate::content::format::json::{entries, parse_value};
use crate::content::format::sheet::{
    DecimalMark, Field, Headings, Reading, Row, Sheet, read_number,
};
use crate::content::format::{Folder, MAX_FILE_BYTES, decode_text, is_inside};
use crate::tools::literals::as_text;

/// The file of a table, unless the table also has `rows`, which is an error.
pub fn sheet_path(table: &Value) -> Option<&str> {
    table["file"].as_str().filter(|path| table.get("rows").is_none() && is_inside(path))
}

/// The text of a table's file, with its own line endings, and where its cells are.
pub struct SheetText {
    text: String,
    delimiter: Option<char>,
    header: Row,
    rows: Vec<Row>,
    /// The name and the type of each of the table's columns, and its position if the header has it.
    columns: Vec<(String, String, Option<usize>)>,
}

/// The position and the text of each cell that is not empty, for each row.
type Cells = Vec<Vec<(usize, String)>>;

impl SheetText {
    pub fn read(table: &Value, folder: &dyn Folder) -> Option<Self> {
        let bytes = folder.read(sheet_path(table)?).ok().filter(|it| it.len() <= MAX_FILE_BYTES)?;
        let declared = entries(&table["columns"]).filter(|(name, _)| *name != "name");
        let declared = declared.map(|(name, ty)| (name.clone(), as_text(ty), None));
        let columns = declared.chain([("name".into(), "text".into(), None)]).collect();
        Self::new(decode_text(&bytes).text, columns)
    }

    fn new(text: String, mut columns: Vec<(String, String, Option<usize>)>) -> Option<Self> {
        let names = Vec::from_iter(columns.iter().map(|(name, ..)| name.clone()));
        let headings = Headings::new(&Vec::from_iter(names.iter().map(String::as_str)));
        let sheet = Sheet::open(text.trim_end_matches('\x1A'), &headings)?;
        for cell in sheet.header.cells.iter().rev() {
            headings.find(&cell.text).inspect(|&at| columns[at].2 = Some(cell.position));
        }
        let (delimiter, rows) = (sheet.delimiter(), sheet.rows().collect());
        Some(Self { header: sheet.header, text, delimiter, rows, columns })
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The name of its column and the text, for each cell of a row that is read.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = (&str, &str)> {
        self.columns.iter().filter_map(move |(name, _, position)| {
            Some((name.as_str(), self.cell(&self.rows[row], (*position)?)?.text.as_str()))
        })
    }

    /// The row that is on a line of the file, counting lines from 1.
    pub fn row_on(&self, line: usize) -> Option<usize> {
        let start = self.text.match_indices('\n').nth(line.checked_sub(2)?)?.0 + 1;
        self.rows.iter().position(|row| self.line(row).contains(&start))
    }

    fn cell<'r>(&self, row: &'r Row, position: usize) -> Option<&'r Field> {
        row.cells.iter().find(|cell| cell.position == position)
    }

    /// Without its line ending.
    fn line(&self, row: &Row) -> Range<usize> {
        let ranges =
            row.cells.iter().map(|cell| &cell.range).chain(row.broken.iter().map(|it| &it.1));
        let (start, end) = ranges
            .fold((self.text.len(), 0), |(start, end), it| (it.start.min(start), it.end.max(end)));
        let rest = self.text[end..].find(['\r', '\n', '\x1A']).unwrap_or(self.text.len() - end);
        self.text[..start].rfind('\n').map_or(0, |at| at + 1)..end + rest
    }

    fn contents(&self) -> Cells {
        let cells = |row: &Row| row.cells.iter().map(|it| (it.position, it.text.clone())).collect();
        self.rows.iter().map(cells).collect()
    }

    /// Reading the result again shows whether the splices did just what was meant.
    fn spliced(&self, splices: Vec<(Range<usize>, String)>, meant: Cells) -> Option<Self> {
        let mut text = self.text.clone();
        splices.into_iter().rev().for_each(|(range, new)| text.replace_range(range, &new));
        let is_sound =
            |it: &Self| it.contents() == meant && it.rows.iter().all(|row| row.broken.is_none());
        Self::new(text, self.columns.clone()).filter(is_sound)
    }

    fn quoted(&self, cell: &str) -> String {
        let is_plain =
            cell.trim() == cell && !cell.contains(['"', '\n', '\r', self.delimiter.unwrap_or(',')]);
        if is_plain { cell.into() } else { format!("\"{}\"", cell.replace('"', "\"\"")) }
    }

    /// The splice that fills a cell, whether the row reaches that far or not.
    fn filling(&self, row: &Row, position: usize, text: &str) -> (Range<usize>, String) {
        if let Some(cell) = self.cell(row, position) {
            return (cell.range.clone(), self.quoted(text));
        }
        let (line, delimiter) = (self.line(row), self.delimiter.unwrap_or(','));
        let before = row.cells.iter().rfind(|cell| cell.position < position);
        let (mut at, mut reached) =
            before.map_or((line.start, 0), |it| (it.range.end, it.position));
        while reached < position
            && let Some(gap) = self.text[at..line.end].find(delimiter)
        {
            (at, reached) = (at + gap + 1, reached + 1);
        }
        let end = self.text[at..line.end].find(delimiter).map_or(line.end, |gap| at + gap);
        (at..end, String::from(delimiter).repeat(position - reached) + &self.quoted(text))
    }

    /// Adds the column to the header if that lacks it.
    fn with_column(self, name: &str) -> Option<(Self, usize)> {
        if let Some(position) = self.columns.iter().find(|it| it.0 == name)?.2 {
            return Some((self, position));
        }
        let position = self.header.cells.last()?.position + 1;
        Some((
            self.spliced(vec![self.filling(&self.header, position, name)], self.contents())?,
            position,
        ))
    }

    /// A number has the file's decimal mark, and cannot be taken for one with a thousands separator.
    fn spelled(&self, value: &Value) -> String {
        if !value.is_number() {
            return if value.is_null() { String::new() } else { as_text(value) };
        }
        let numeric =
            self.columns.iter().filter(|(_, ty, _)| matches!(ty.trim(), "number" | "any"));
        let mut cells =
            numeric.flat_map(|it| self.rows.iter().filter_map(|row| self.cell(row, it.2?)));
        let mark = cells.find_map(|cell| match read_number(cell.text.trim())? {
            Reading::Certain(_, mark) => mark,
            Reading::Either(..) => None,
        });
        let text = value
            .to_string()
            .replace('.', if mark == Some(DecimalMark::Comma) { "," } else { "." });
        if let Some(Reading::Either(..)) = read_number(&text) { text + "0" } else { text }
    }

    /// The JSON in a cell, after a change to it.
    fn changed_cell(
        &self,
        row: usize,
        column: &str,
        change: impl FnOnce(&mut Document) -> Result<(), String>,
    ) -> Option<Value> {
        let (_, text) =
            (row < self.row_count()).then(|| self.cells(row).find(|it| it.0 == column))??;
        let mut cell = Document::new(text, false)?;
        change(&mut cell).ok()?;
        parse_value(cell.text())
    }

    fn set(self, row: usize, column: &str, value: Option<&Value>) -> Option<Self> {
        let (sheet, position) = self.with_column(column)?;
        let (written, mut meant) = (sheet.rows.get(row)?, sheet.contents());
        let mut text = value.map_or(String::new(), |value| sheet.spelled(value));
        meant[row].retain(|cell| cell.0 != position);
        // A blank line is no row.
        if text.is_empty() && meant[row].is_empty() {
            text = sheet
                .columns
                .iter()
                .find(|it| it.0 == column)
                .and_then(|it| empty_cell(&it.1))?
                .into();
        }
        meant[row].extend((!text.is_empty()).then(|| (position, text.clone())));
        meant[row].sort();
        sheet.spliced(vec![sheet.filling(written, position, &text)], meant)
    }

    fn push(self, row: &Value) -> Option<Self> {
        let mut named =
            Vec::from_iter(entries(row).map(|(name, it)| (name.clone(), self.spelled(it))));
        named.retain(|(_, text)| !text.is_empty());
        if named.is_empty() {
            let empty =
                self.columns.iter().find_map(|it| Some((it.0.clone(), empty_cell(&it.1)?.into())));
            named.push(empty.unwrap_or(("name".into(), format!("row {}", self.row_count()))));
        }
        let (mut sheet, mut cells) = (self, Vec::new());
        for (name, text) in named {
            let (widened, position) = sheet.with_column(&name)?;
            sheet = widened;
            cells.push((position, text));
        }
        cells.sort();
        let text_at =
            |position| cells.iter().find(|it| it.0 == position).map(|it| sheet.quoted(&it.1));
        let line =
            Vec::from_iter((0..sheet.header.width).map(|at| text_at(at).unwrap_or_default()));
        let ending = if sheet.text.contains("\r\n") { "\r\n" } else { "\n" };
        let line = ending.to_string() + &line.join(&String::from(sheet.delimiter.unwrap_or(',')));
        let end = sheet.line(sheet.rows.last().unwrap_or(&sheet.header)).end;
        sheet.spliced(vec![(end..end, line)], [sheet.contents(), vec![cells]].concat())
    }

    fn remove(self, row: usize) -> Option<Self> {
        let (line, mut meant) = (self.line(self.rows.get(row)?), self.contents());
        let before = self.text[..line.start].strip_suffix('\n')?;
        meant.remove(row);
        self.spliced(vec![(before.trim_end_matches('\r').len()..line.end, String::new())], meant)
    }

    fn move_to(self, from: usize, to: usize) -> Option<Self> {
        let (mut order, contents) = (Vec::from_iter(0..self.row_count()), self.contents());
        let moved = (from < self.row_count()).then(|| order.remove(from))?;
        order.insert(to.min(order.len()), moved);
        let splice = |(row, &source): (&Row, &usize)| {
            (self.line(row), self.text[self.line(&self.rows[source])].into())
        };
        let splices = self.rows.iter().zip(&order).map(splice);
        let changed =
            splices.zip(order.iter().enumerate()).filter(|(_, (at, source))| at != *source);
        self.spliced(
            changed.map(|it| it.0).collect(),
            order.iter().map(|&at| contents[at].clone()).collect(),
        )
    }
}

/// The empty value of a type, if a cell can spell it.
fn empty_cell(ty: &str) -> Option<&'static str> {
    match ty.trim() {
        "number" | "any" => Some("0"),
        "boolean" => Some("false"),
        _ => None,
    }
}

impl Batch {
    /// The table that these keys lead into, if its rows are in a file.
    pub fn table_with_file(&self, path: &str, at: &[&str]) -> Option<Value> {
        let (GAME_FILE, ["tables", table, ..]) = (path, at) else { return None };
        Some(self.draft.json(GAME_FILE)?["tables"][table].clone())
            .filter(|it| sheet_path(it).is_some())
    }

    /// `keys` lead from the table's rows to a row, a cell or a part of a cell.
    pub fn set_in_sheet(
        &mut self,
        table: &Value,
        keys: &[&str],
        value: Option<&Value>,
    ) -> Result<(), String> {
        self.edit_sheet(table, |sheet| match (keys[0].parse().ok()?, &keys[1..], value) {
            (row, [], None) => sheet.remove(row),
            (row, [], Some(cells)) if row == sheet.row_count() => sheet.push(cells),
            (_, [], Some(_)) => None,
            (row, [column], _) => sheet.set(row, column, value),
            (row, [column, keys @ ..], _) => {
                let changed = sheet.changed_cell(row, column, |cell| match value {
                    Some(value) => cell.set(keys, value),
                    None => cell.remove(keys),
                })?;
                sheet.set(row, column, Some(&changed))
            }
        })
    }

    pub fn move_in_sheet(&mut self, table: &Value, keys: &[&str], to: usize) -> Result<(), String> {
        self.edit_sheet(table, |sheet| match (keys[0].parse().ok()?, &keys[1..]) {
            (row, []) => sheet.move_to(row, to),
            (row, [column, keys @ ..]) => {
                let moved = sheet.changed_cell(row, column, |cell| cell.move_to(keys, to))?;
                sheet.set(row, column, Some(&moved))
            }
        })
    }

    /// Gives a new column its heading, if the file has a header yet.
    pub fn add_heading(&mut self, table: &Value, column: &str) -> Result<(), String> {
        match SheetText::read(table, &self.draft) {
            Some(_) => self.edit_sheet(table, |sheet| Some(sheet.with_column(column)?.0)),
            None => Ok(()),
        }
    }

    fn edit_sheet(
        &mut self,
        table: &Value,
        change: impl FnOnce(SheetText) -> Option<SheetText>,
    ) -> Result<(), String> {
        let path = sheet_path(table).unwrap_or_default();
        let old = self
            .draft
            .read(path)
            .map_err(|cause| format!("Cannot read {path}: {cause}."))?
            .to_vec();
        let unsafe_change = || {
            format!(
                "That change cannot be made safely in {path}. Make it in a spreadsheet or a text editor."
            )
        };
        let decoded = decode_text(&old);
        let text =
            SheetText::read(table, &self.draft).and_then(change).ok_or_else(unsafe_change)?.text;
        let new = decoded.encoding.encode(&text);
        // A regional encoding may lack a character, or be guessed otherwise after the change.
        if decoded.encoding.encode(&decoded.text) != old
            || decode_text(&new).text != text
            || new.len() > MAX_FILE_BYTES
        {
            return Err(unsafe_change());
        }
        if !self.draft.files.contains_key(path) {
            self.taken_in.push((path.into(), old.into()));
        }
        self.put(path, Some(new.into()));
        Ok(())
    }
}
