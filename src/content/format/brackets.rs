//! Finds a missing or extra bracket by a file's indentation. A parser notices only at the end.

use super::text::string_end;

pub enum Suspect {
    /// An opening bracket that is still open when the indentation says it has closed.
    Unclosed(usize),
    /// A closing bracket after which the indentation goes on as if it were not there.
    Extra(usize),
}

/// `text` has no comments.
pub fn suspect(text: &str) -> Option<Suspect> {
    // Each open bracket, with the indentation of its line.
    let mut open: Vec<(usize, usize)> = Vec::new();
    // A bracket from an earlier line that the last line closed, and that earlier indentation.
    let mut closed: Option<(usize, usize)> = None;
    let mut next_line = 0;
    for line in text.split_inclusive('\n') {
        let start = next_line;
        next_line += line.len();
        let indent = line.len() - line.trim_start().len();
        let Some(first) = line.as_bytes().get(indent) else { continue };
        if let Some((bracket, _)) = closed.take().filter(|(_, outer)| indent > *outer) {
            return Some(Suspect::Extra(bracket));
        }
        let level = indent + usize::from(b"}]".contains(first));
        if let Some(&(bracket, _)) = open.last().filter(|(_, own)| *own > 0 && level <= *own) {
            return Some(Suspect::Unclosed(bracket));
        }
        let mut at = indent;
        while let Some(byte) = line.as_bytes().get(at) {
            match byte {
                b'"' => at = string_end(line.as_bytes(), at) - 1,
                b'{' | b'[' => {
                    open.push((start + at, indent));
                    closed = None;
                }
                b'}' | b']' => {
                    let (opening, outer) = open.pop()?;
                    closed = (opening < start).then_some((start + at, outer));
                }
                _ => {}
            }
            at += 1;
        }
    }
    None
}
