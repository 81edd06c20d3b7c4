//! Tables in CSV and TSV files, as spreadsheets save them.

mod numbers;
mod rows;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

pub use numbers::{DecimalMark, Reading, read_number};
pub use rows::{Field, Row};

use super::encoding::{self, Decoded, Flaw};

/// How many rows are searched for the header.
const MAX_TITLE_ROWS: usize = 100;
/// Stands for the delimiter of a file with one column, whose cells may hold any of the others.
const NO_DELIMITER: u8 = 0;

/// The text of a table's file, with `\n` ending its lines, and the name of its encoding if that is in doubt.
pub fn decode(bytes: &[u8]) -> Result<(String, Option<&'static str>), String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err("it is a workbook; save the sheet as CSV".into());
    }
    let Decoded { text, flaw, .. } = encoding::decode(bytes);
    let doubt = match flaw {
        None => None,
        Some(Flaw::Guessed { name, is_doubtful }) => is_doubtful.then_some(name),
        Some(flaw) => return Err(format!("it {}; save it as UTF-8", flaw.cause())),
    };
    Ok((text.trim_end_matches('\x1A').replace("\r\n", "\n").replace('\r', "\n"), doubt))
}

/// A file whose delimiter and header have been found.
pub struct Sheet<'a> {
    text: &'a str,
    delimiter: u8,
    pub header: Row,
}

impl<'a> Sheet<'a> {
    /// Finds the row that names the most of `columns`, by whichever delimiter shows the most.
    pub fn open(text: &'a str, columns: &Headings) -> Option<Self> {
        let declared = declared_delimiter(text).map(|delimiter| vec![delimiter]);
        let delimiters = declared.unwrap_or_else(|| vec![NO_DELIMITER, b',', b';', b'\t', b'|']);
        let candidates = delimiters.into_iter().flat_map(|delimiter| {
            let rows = rows::read(text, delimiter).take(MAX_TITLE_ROWS);
            rows.map(move |header| Self { text, delimiter, header })
        });
        let scored = candidates.map(|sheet| {
            let found = sheet.header.cells.iter().filter_map(|cell| columns.find(&cell.text));
            (found.collect::<FxHashSet<_>>().len(), sheet)
        });
        let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
        best.filter(|(score, _)| *score > 0).map(|(_, sheet)| sheet)
    }

    /// The rows below the header, without blank ones and without repeats of the header.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.rows_with_headers().filter(move |row| !self.is_header(row) && !is_fence(row))
    }

    /// The bytes of the cells that are above the header, or in none of the `columns`.
    pub fn unread(&self, columns: &Headings) -> Vec<Range<usize>> {
        let named = self.header.cells.iter().filter(|cell| columns.find(&cell.text).is_some());
        let read = FxHashSet::from_iter(named.map(|cell| cell.position));
        let first = 1 + usize::from(declared_delimiter(self.text).is_some());
        let rows = rows::read(self.text, self.delimiter);
        let mut unread = Vec::new();
        for row in rows.filter(|row| row.number >= first && !is_fence(row)) {
            let is_unread =
                |cell: &Field| row.number < self.header.number || !read.contains(&cell.position);
            unread.extend(row.cells.into_iter().filter(is_unread).map(|cell| cell.range));
            unread.extend(row.broken.map(|(_, range)| range));
        }
        unread
    }

    /// The header, and every row below it that is not blank.
    pub fn rows_with_headers(&self) -> impl Iterator<Item = Row> {
        rows::read(self.text, self.delimiter).filter(|row| row.number >= self.header.number)
    }

    /// Whether a row is the header or a repeat of it.
    pub fn is_header(&self, row: &Row) -> bool {
        let Row { number, cells, .. } = &self.header;
        row.number == *number
            || cells.len() > 1
                && row.cells.iter().map(Field::content).eq(cells.iter().map(Field::content))
    }

    /// A file with one column has none.
    #[cfg(feature = "cli")]
    pub fn delimiter(&self) -> Option<char> {
        (self.delimiter != NO_DELIMITER).then_some(self.delimiter.into())
    }

    /// What `1.234` means if no other number tells: a comma-separated file is not from a place
    /// that groups digits with points.
    pub fn has_plain_points(&self) -> bool {
        matches!(self.delimiter, b',' | NO_DELIMITER)
    }
}

/// A table that was copied from Markdown may still have its fence.
fn is_fence(row: &Row) -> bool {
    matches!(&row.cells[..], [only] if only.text == "```")
}

/// The delimiter that a first line such as `sep=;` names.
fn declared_delimiter(text: &str) -> Option<u8> {
    match text.lines().next()?.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, ..] if delimiter.is_ascii() => {
            Some(*delimiter)
        }
        _ => None,
    }
}

/// The bytes of the first line that has anything on it.
pub fn first_line(text: &str) -> Range<usize> {
    let rest = text.trim_start();
    let start = text.len() - rest.len();
    start..start + rest.find('\n').unwrap_or(rest.len())
}

/// Finds the column that a header's cell names, in any letter case and with any word spacing.
pub struct Headings<'a> {
    exact: FxHashMap<&'a str, usize>,
    /// `None` where two columns are alike, so that only their exact names tell them apart.
    loose: FxHashMap<String, Option<usize>>,
}

impl<'a> Headings<'a> {
    pub fn new(names: &[&'a str]) -> Self {
        let mut loose = FxHashMap::default();
        for (position, name) in names.iter().enumerate() {
            loose
                .entry(Self::plain(name))
                .and_modify(|known| *known = None)
                .or_insert(Some(position));
        }
        Self { exact: names.iter().copied().zip(0..).collect(), loose }
    }

    pub fn find(&self, heading: &str) -> Option<usize> {
        self.exact.get(heading).copied().or_else(|| *self.loose.get(&Self::plain(heading))?)
    }

    fn plain(name: &str) -> String {
        name.to_lowercase().replace(|c: char| c.is_whitespace() || c == '_' || c == '-', "")
    }
}
