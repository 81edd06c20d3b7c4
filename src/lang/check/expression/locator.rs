//! From the bytes of an expression to those of its file.

use std::ops::Range;

use crate::base::Span;

/// Finds where the bytes of an expression lie in its file, where JSON escapes may lengthen them.
pub struct Locator {
    /// Inside the quotes.
    text: Span,
    /// For each escape: the offset in the expression just after it, and the offset in `text` there.
    escapes: Vec<(usize, usize)>,
}

impl Locator {
    /// `written` is the JSON string at `span`, with its quotes, and `decoded` is its value.
    pub fn new(written: &str, span: Span, decoded: &str) -> Self {
        let text = span.unquoted();
        let mut escapes = Vec::new();
        if written.len() != decoded.len() + 2 {
            let (written, mut at) = (written.as_bytes().get(1..).unwrap_or_default(), 0);
            for (offset, character) in decoded.char_indices() {
                let length = match written.get(at..at + 2) {
                    Some(b"\\u") => 6 * character.len_utf16(),
                    Some([b'\\', _]) => 2,
                    _ => character.len_utf8(),
                };
                at += length;
                if length != character.len_utf8() {
                    escapes.push((offset + character.len_utf8(), at));
                }
            }
        }
        Self { text, escapes }
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        let place = |offset: usize| {
            let escapes = self.escapes.partition_point(|&(after, _)| after <= offset);
            let (decoded, written) =
                escapes.checked_sub(1).map_or((0, 0), |last| self.escapes[last]);
            (self.text.start + (written + offset - decoded) as u32).min(self.text.end)
        };
        Span { start: place(range.start), end: place(range.end), ..self.text }
    }
}
