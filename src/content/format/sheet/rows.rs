//! Splits a table's file into rows and fields that know where they were written.
//!
//! `csv-core`, the tokeniser of the `csv` crate, reads one field at a time, which gives each its place.
//! It takes a quote after a space for plain text and accepts quotes that do not pair up, so padding is
//! skipped here first, and quotes are checked afterwards.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

#[derive(Clone, Debug)]
pub struct Field {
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
    pub cells: Vec<Field>,
    /// How many fields it has, with the empty ones.
    pub width: usize,
    /// The column and the bytes of a field whose quotes do not pair up.
    pub broken: Option<(usize, Range<usize>)>,
}

impl Field {
    pub fn content(&self) -> (usize, &str) {
        (self.position, &self.text)
    }
}

/// The rows that are not blank.
pub fn read(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build();
    let rows = Rows { text, delimiter, reader, at: 0, count: 0 };
    rows.filter(|row| !row.cells.is_empty() || row.broken.is_some())
}

struct Rows<'a> {
    text: &'a str,
    delimiter: u8,
    reader: Reader,
    at: usize,
    count: usize,
}

impl Rows<'_> {
    fn skip_padding(&mut self) {
        let is_padding = |c: char| c.is_whitespace() && !self.ends_field(c);
        self.at = self.text.len() - self.text[self.at..].trim_start_matches(is_padding).len();
    }

    fn ends_field(&self, c: char) -> bool {
        c == '\n' || c == char::from(self.delimiter)
    }

    /// Moves to the end of a field, and gives it unless its quotes are broken.
    fn field(&mut self, position: usize) -> Option<Field> {
        let (start, mut buffer, mut bytes) = (self.at, [0; 256], Vec::new());
        // A fresh reader would drop a byte order mark from the field, so it reads a blank line first.
        self.reader.reset();
        self.reader.read_field(b"\n", &mut buffer);
        let mut has_more = self.text[start..].starts_with(|c| !self.ends_field(c));
        while has_more {
            let rest = &self.text.as_bytes()[self.at..];
            let (result, read, written) = self.reader.read_field(rest, &mut buffer);
            bytes.extend(&buffer[..written]);
            // The delimiter or line ending is left for the caller.
            self.at += read - usize::from(matches!(result, ReadFieldResult::Field { .. }));
            has_more = result == ReadFieldResult::OutputFull;
        }
        let written = self.text[start..self.at].trim_end();
        let range = start..start + written.len();
        bytes.truncate(bytes.len().saturating_sub(self.at - range.end));
        let text = String::from_utf8(bytes).ok()?;
        let is_whole =
            !written.starts_with('"') || written == format!("\"{}\"", text.replace('"', "\"\""));
        is_whole.then_some(Field { position, text, range })
    }
}

impl Iterator for Rows<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        if self.at >= self.text.len() {
            return None;
        }
        self.count += 1;
        let mut row = Row { number: self.count, cells: Vec::new(), width: 0, broken: None };
        for position in 0.. {
            self.skip_padding();
            let start = self.at;
            match self.field(position) {
                Some(field) if field.text.is_empty() => {}
                Some(field) => row.cells.push(field),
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
