//! How `wireplay fmt` would write a part of a file. It is asked, by formatting an extract that has
//! only that part, so its rules stand in one place.

use serde_json::Value;

use super::Document;
use super::splices::{indentation, starts_line};
use crate::base::FileId;
use crate::content::format::json::{Item, parse_json, to_strict_json};
use crate::tools::fmt::formatted_extract;
use crate::tools::literals::whole;

const STANDARD_INDENT: &str = "  ";

impl Document {
    /// The standard lines for the JSON `written` if it stood at `at`, as though that were not indented.
    pub(super) fn standard(&self, at: &[&str], written: &str) -> Option<String> {
        let (mut extract, mut steps) = (written.to_string(), at.to_vec());
        for depth in (0..at.len()).rev() {
            if self.find(&at[..depth]).is_some_and(Item::is_array) {
                (extract, steps[depth]) = (format!("[{extract}]"), "0");
            } else {
                extract = format!("{{{}:{extract}}}", Value::from(at[depth]));
            }
        }
        let formatted = formatted_extract(&extract, self.is_graph)?;
        let value = Item::new(&parse_json(&formatted, FileId(0))?).find(&steps)?.range();
        Some(formatted[value].replace(&format!("\n{}", STANDARD_INDENT.repeat(at.len())), "\n"))
    }

    pub(super) fn standard_value(&self, at: &[&str], value: &Value) -> String {
        let written = with_whole_numbers(value).to_string();
        self.standard(at, &written).unwrap_or(written)
    }

    /// Standard lines in this file's style, for an entry whose first line has `indent`.
    pub(super) fn indented(&self, lines: &str, indent: &str) -> String {
        let mut lines = lines.lines();
        let mut out = lines.next().unwrap_or_default().to_string();
        for line in lines {
            let code = line.trim_start_matches(' ');
            let levels = (line.len() - code.len()) / STANDARD_INDENT.len();
            out.extend([self.style.line_ending, indent, &self.style.indent.repeat(levels), code]);
        }
        out
    }

    /// Standard lines, written to take the place of an item's value.
    pub(super) fn in_place_of(&self, item: Item, lines: &str) -> String {
        match starts_line(&self.text, item.start()) {
            true => self.indented(lines, indentation(&self.text, item.start())),
            false => on_one_line(lines),
        }
    }

    /// The value at `at` laid out afresh, if it is an array or an object that starts a line and has
    /// neither comments nor trailing commas.
    pub(super) fn laid_out(&self, at: &[&str]) -> Option<(Item<'_>, String)> {
        let item = self.find(at).filter(|item| !item.is_scalar())?;
        let written = &self.text[item.range()];
        if !starts_line(&self.text, item.start()) || to_strict_json(written) != written {
            return None;
        }
        Some((item, self.in_place_of(item, &self.standard(at, written)?)))
    }

    /// Where a new key goes in an object. Among names that the author chose, that is at `wanted`.
    pub(super) fn standard_index(&self, at: &[&str], key: &str, wanted: usize) -> Option<usize> {
        let group = self.find(at)?;
        match at {
            ["nodes"] if self.is_graph => return None,
            ["layout"] if self.is_graph => {
                let before =
                    (1..).zip(group.children()).filter(|(_, item)| item.name() < key).last();
                return Some(before.map_or(0, |(after, _)| after));
            }
            _ => {}
        }
        let mut names: Vec<&str> = group.children().map(Item::name).collect();
        names.insert(wanted.min(names.len()), key);
        // The order of a node's ports depends on its type.
        let ty = group.find(&["type"]).map(|ty| ty.to_value(&self.text)).unwrap_or_default();
        let entry = |name: &str| (name.into(), if name == "type" { ty.clone() } else { 1.into() });
        let extract = Value::Object(names.into_iter().map(entry).collect());
        let ordered = parse_json(&self.standard(at, &extract.to_string())?, FileId(0))?;
        let ordered = Item::new(&ordered);
        match ordered.index_of(key)?.checked_sub(1) {
            Some(before) => Some(group.index_of(ordered.child(before)?.name())? + 1),
            None => Some(0),
        }
    }
}

pub fn on_one_line(lines: &str) -> String {
    let mut out = String::new();
    for line in lines.lines().map(|line| line.trim_start_matches(' ')) {
        let is_tight = out.is_empty() || out.ends_with('[') || line.starts_with(']');
        out.extend([if is_tight { "" } else { " " }, line]);
    }
    out
}

/// `3.0` becomes `3`, which is both how people write it and what makes equal numbers compare equal.
pub fn with_whole_numbers(value: &Value) -> Value {
    match value {
        Value::Number(number) => {
            number.as_f64().and_then(whole).map_or_else(|| value.clone(), Value::from)
        }
        Value::Array(items) => items.iter().map(with_whole_numbers).collect(),
        Value::Object(entries) => {
            entries.iter().map(|(key, value)| (key.clone(), with_whole_numbers(value))).collect()
        }
        _ => value.clone(),
    }
}
