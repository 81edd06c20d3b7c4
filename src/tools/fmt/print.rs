//! Breaks a document into lines.

use super::tree::{Document, Entry, Group, Value};
use crate::content::format::Json;

const COLUMNS: usize = 120;
const INDENT: &str = "  ";

/// Gives nothing if the text would pass `most_bytes`.
pub fn print(document: &Document, most_bytes: usize) -> Option<String> {
    let mut printer = Printer { out: String::new(), most_bytes };
    printer.entry(&document.root, 0, "")?;
    printer.comment_lines(&document.footer, 0)?;
    Some(printer.out)
}

struct Printer {
    out: String,
    most_bytes: usize,
}

impl Printer {
    fn entry(&mut self, entry: &Entry, depth: usize, comma: &str) -> Option<()> {
        self.comment_lines(&entry.above, depth)?;
        let Some(group) = broken_group(entry, depth) else {
            let mut line = String::new();
            push_flat(&mut line, entry);
            return self.line(depth, &(line + comma), &entry.beside);
        };
        let [open, close] = brackets(entry);
        let opening = entry.key.map_or(open.into(), |key| format!("{key}: {open}"));
        self.line(depth, &opening, &group.opening)?;
        let is_plain_number = |item: &Entry| {
            item.key.is_none() && matches!(item.json, Json::Number(_)) && !item.has_comments()
        };
        if group.entries.iter().all(is_plain_number) {
            self.filled(&group.entries, depth + 1)?;
        } else {
            for (inner, comma) in with_commas(&group.entries) {
                self.entry(inner, depth + 1, comma)?;
            }
        }
        self.comment_lines(&group.closing, depth + 1)?;
        self.line(depth, &format!("{close}{comma}"), &entry.beside)
    }

    /// As many numbers on each line as fit.
    fn filled(&mut self, numbers: &[Entry], depth: usize) -> Option<()> {
        let mut line = String::new();
        for (number, comma) in with_commas(numbers) {
            if !line.is_empty() && !fits(line.len() + width(number)?, depth) {
                self.line(depth, std::mem::take(&mut line).trim_end(), &[])?;
            }
            push_flat(&mut line, number);
            line.extend([comma, " "]);
        }
        if line.is_empty() { Some(()) } else { self.line(depth, line.trim_end(), &[]) }
    }

    fn comment_lines(&mut self, comments: &[&str], depth: usize) -> Option<()> {
        comments.iter().try_for_each(|comment| self.line(depth, "", &[comment]))
    }

    fn line(&mut self, depth: usize, code: &str, comments: &[&str]) -> Option<()> {
        self.out.extend(std::iter::repeat_n(INDENT, depth).chain([code]));
        for comment in comments {
            self.out.push_str(if code.is_empty() { "" } else { " " });
            self.out.push_str(&comment.replace("\r\n", "\n").replace('\r', "\n"));
        }
        self.out.push('\n');
        (self.out.len() <= self.most_bytes).then_some(())
    }
}

/// The entry's array or object, if that takes several lines.
fn broken_group<'e, 'a>(entry: &'e Entry<'a>, depth: usize) -> Option<&'e Group<'a>> {
    let Value::Group(group) = &entry.value else { return None };
    // Breaking these would make no line much shorter.
    let is_unbreakable = matches!(
        group.entries[..],
        [] | [Entry { name: "expr" | "from", value: Value::Scalar(_), .. }]
    );
    let is_flat = width(entry).is_some_and(|width| is_unbreakable || fits(width, depth));
    (!is_flat).then_some(group)
}

/// Room is always left for a comma, so that adding an entry never breaks up the one before it.
fn fits(width: usize, depth: usize) -> bool {
    depth * INDENT.len() + width < COLUMNS
}

/// The columns that an entry takes on one line, if it may be on one.
fn width(entry: &Entry) -> Option<usize> {
    let key = entry.key.map_or(0, |key| key.chars().count() + ": ".len());
    let group = match &entry.value {
        Value::Scalar(text) => return Some(key + text.chars().count()),
        Value::Group(group) => group,
    };
    if !group.opening.is_empty() || !group.closing.is_empty() {
        return None;
    }
    let Some(first) = group.entries.first() else { return Some(key + "[]".len()) };
    if group.is_tall || group.entries.iter().any(Entry::has_comments) {
        return None;
    }
    let frame = if first.key.is_some() { "{  }" } else { "[]" };
    let inside: usize = group.entries.iter().map(width).sum::<Option<_>>()?;
    Some(key + frame.len() + inside + (group.entries.len() - 1) * ", ".len())
}

fn push_flat(line: &mut String, entry: &Entry) {
    line.extend(entry.key.into_iter().flat_map(|key| [key, ": "]));
    let entries = match &entry.value {
        Value::Scalar(text) => return line.push_str(text),
        Value::Group(group) => &group.entries,
    };
    let [open, close] = brackets(entry);
    let padding = if entries.first().is_some_and(|first| first.key.is_some()) { " " } else { "" };
    line.extend([open, padding]);
    for (position, inner) in entries.iter().enumerate() {
        line.push_str(if position == 0 { "" } else { ", " });
        push_flat(line, inner);
    }
    line.extend([padding, close]);
}

fn brackets(entry: &Entry) -> [&'static str; 2] {
    if matches!(entry.json, Json::Array(_)) { ["[", "]"] } else { ["{", "}"] }
}

fn with_commas<T>(items: &[T]) -> impl Iterator<Item = (&T, &'static str)> {
    (1..).zip(items).map(|(count, item)| (item, if count < items.len() { "," } else { "" }))
}
