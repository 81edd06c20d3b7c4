//! Between bytes of a text and the protocol's positions, which count UTF-16 units in lines that end in LF, CRLF or CR.

use std::ops::Range;

use gen_lsp_types::{self as protocol, Position, TextEdit};

use crate::tools::assist::{Splice, text_of};

pub struct Lines {
    pub text: String,
    starts: Vec<usize>,
    /// For each character that is not ASCII: where it ends, and how many more bytes than units there are so far.
    wide: Vec<(usize, usize)>,
    /// The width of a byte order mark that the editor has and `text` has not.
    mark: u32,
    /// Whether the editor's lines end in CR alone, where those of `text` end in LF.
    has_cr_endings: bool,
}

impl Lines {
    pub fn new(text: String) -> Self {
        let (mut starts, mut wide, mut surplus) = (vec![0], Vec::new(), 0);
        for (at, character) in text.char_indices() {
            if character == '\n' || (character == '\r' && !text[at..].starts_with("\r\n")) {
                starts.push(at + 1);
            } else if !character.is_ascii() {
                surplus += character.len_utf8() - character.len_utf16();
                wide.push((at + character.len_utf8(), surplus));
            }
        }
        Self { text, starts, wide, mark: 0, has_cr_endings: false }
    }

    /// Of the text that loading makes of a file. An editor that opens a file leaves its mark out, unless it says otherwise.
    pub fn of_file(path: &str, bytes: &[u8], is_open: bool) -> Self {
        Self {
            mark: (is_open && bytes.starts_with("\u{FEFF}".as_bytes())).into(),
            has_cr_endings: bytes.contains(&b'\r') && !bytes.contains(&b'\n'),
            ..Self::new(text_of(path, bytes))
        }
    }

    fn units_before(&self, offset: usize) -> usize {
        let passed = self.wide.partition_point(|&(end, _)| end <= offset);
        offset - self.wide[..passed].last().map_or(0, |&(_, surplus)| surplus)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let is_in_ending =
            self.text[..offset].ends_with('\r') && self.text[offset..].starts_with('\n');
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let units = self.units_before(offset - usize::from(is_in_ending))
            - self.units_before(self.starts[line]);
        Position {
            line: line as u32,
            character: units as u32 + if line == 0 { self.mark } else { 0 },
        }
    }

    pub fn range(&self, range: Range<usize>) -> protocol::Range {
        protocol::Range { start: self.position(range.start), end: self.position(range.end) }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line as usize) else { return self.text.len() };
        let content = self.text[start..].split(['\r', '\n']).next().unwrap_or_default();
        let mut left = character.saturating_sub(if line == 0 { self.mark } else { 0 }) as usize;
        let is_beyond =
            |c: char| left.checked_sub(c.len_utf16()).map(|fewer| left = fewer).is_none();
        start + content.find(is_beyond).unwrap_or(content.len())
    }

    pub fn offsets(&self, range: protocol::Range) -> Range<usize> {
        self.offset(range.start.min(range.end))..self.offset(range.start.max(range.end))
    }

    /// A text with its lines ending as those of this one do.
    pub fn with_own_endings(&self, text: &str) -> String {
        let is_crlf =
            self.starts.get(1).is_some_and(|&second| self.text[..second].ends_with("\r\n"));
        text.replace("\r\n", "\n").replace('\n', if is_crlf { "\r\n" } else { "\n" })
    }

    pub fn edit(&self, (range, new): Splice) -> TextEdit {
        let new_text =
            if self.has_cr_endings { new.replace('\n', "\r") } else { self.with_own_endings(&new) };
        TextEdit { range: self.range(range), new_text }
    }
}
