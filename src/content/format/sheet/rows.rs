//! Splits a table's file into rows and cells that know where they were written.
//!
//! The `csv` crate gives no place for a cell, takes a quote after a space for plain text, and
//! swallows the rest of a file after a quote that never closes. So a side pass finds each cell's
//! bytes, and hands the crate those without the spaces round them.

use std::io::Cursor;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Cell {
    /// Its column in the file, from 0.
    pub position: usize,
    pub text: String,
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// As a spreadsheet numbers it: from 1, with blank rows counted.
    pub number: usize,
    /// Those that are not empty.
    pub cells: Vec<Cell>,
    /// How many cells it has, with the empty ones.
    pub width: usize,
    /// The column and the bytes of a cell whose quotes do not pair up.
    pub broken: Option<(usize, Range<usize>)>,
}

impl Cell {
    pub fn content(&self) -> (usize, &str) {
        (self.position, &self.text)
    }
}

/// Up to `most` rows that are not blank.
pub fn read(text: &str, delimiter: u8, most: usize) -> impl Iterator<Item = Row> {
    let outlines = || {
        let outlines = Outlines { text, delimiter, at: 0, rows: 0 };
        outlines.filter(|row| !row.cells.is_empty() || row.broken.is_some()).take(most)
    };
    let mut tidy = Vec::new();
    for row in outlines() {
        // Each cell follows a delimiter, so that no line is empty and none starts with a BOM.
        for cell in &row.cells {
            tidy.push(delimiter);
            tidy.extend(text[cell.range.clone()].bytes());
        }
        tidy.extend([delimiter, b'\n']);
    }
    let records = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(Cursor::new(tidy))
        .into_records();
    outlines().zip(records.flatten()).map(|(mut row, record)| {
        for (cell, text) in row.cells.iter_mut().zip(record.iter().skip(1)) {
            cell.text = text.into();
        }
        row
    })
}

/// Rows whose cells have no text yet.
struct Outlines<'a> {
    text: &'a str,
    delimiter: u8,
    at: usize,
    rows: usize,
}

impl Outlines<'_> {
    fn skip_padding(&mut self) {
        let is_padding = |c: char| c.is_whitespace() && !self.ends_cell(c);
        self.at = self.text.len() - self.text[self.at..].trim_start_matches(is_padding).len();
    }

    fn ends_cell(&self, c: char) -> bool {
        c == '\n' || c == char::from(self.delimiter)
    }

    /// Moves to the end of a cell, and gives its bytes unless its quotes are broken.
    fn cell(&mut self) -> Option<Range<usize>> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        if !rest.starts_with('"') {
            let length = rest.find(|c| self.ends_cell(c)).unwrap_or(rest.len());
            self.at += length;
            return Some(start..start + rest[..length].trim_end().len());
        }
        while self.text[self.at..].starts_with('"') {
            self.at += self.text[self.at + 1..].find('"')? + 2;
        }
        let end = self.at;
        self.skip_padding();
        self.text[self.at..].chars().next().is_none_or(|c| self.ends_cell(c)).then_some(start..end)
    }
}

impl Iterator for Outlines<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        if self.at >= self.text.len() {
            return None;
        }
        self.rows += 1;
        let mut row = Row { number: self.rows, cells: Vec::new(), width: 0, broken: None };
        for position in 0.. {
            self.skip_padding();
            let start = self.at;
            match self.cell() {
                Some(range) if matches!(&self.text[range.clone()], "" | "\"\"") => {}
                Some(range) => row.cells.push(Cell { position, text: String::new(), range }),
                None => {
                    self.at = self.text[start..].find('\n').map_or(self.text.len(), |n| start + n);
                    row.broken = Some((position, start..self.at));
                }
            }
            row.width += 1;
            let ending = self.text.as_bytes().get(self.at);
            self.at += 1;
            if ending.is_none_or(|&byte| byte == b'\n') {
                break;
            }
        }
        Some(row)
    }
}
