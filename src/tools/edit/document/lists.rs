//! Changes to many items of an array at once. One by one, each would parse the file again.

use std::ops::Range;

use serde_json::Value;

use super::Document;
use super::splices::{self, NewEntry};

impl Document {
    /// Gives new texts to some items, which are in order.
    pub fn set_texts(&mut self, at: &[&str], texts: Vec<(usize, String)>) -> Result<(), String> {
        let list = self.item(at)?;
        let splice = |(index, text): (usize, String)| {
            Some((list.child(index)?.range(), Value::from(text).to_string()))
        };
        self.splice(texts.into_iter().filter_map(splice).collect())
    }

    /// Adds `count` copies of a text to an array that is not empty.
    pub fn insert_texts(
        &mut self,
        at: &[&str],
        index: usize,
        text: &str,
        count: usize,
    ) -> Result<(), String> {
        if count == 0 {
            return Ok(());
        }
        let (copies, ending) = (vec![Value::from(text).to_string(); count], self.style.line_ending);
        let entry = NewEntry {
            inline: copies.join(", "),
            on_its_line: &|indent| copies.join(&format!(",{ending}{indent}")),
        };
        self.splice(splices::insertion(&self.text, &self.style, self.item(at)?, index, &entry))
    }

    pub fn remove_items(&mut self, at: &[&str], items: Range<usize>) -> Result<(), String> {
        let Some(last) = items.clone().last() else { return Ok(()) };
        let (list, mut end) = (self.item(at)?, 0);
        let mut cuts = Vec::from_iter(
            (items.start..last).flat_map(|index| splices::removal(&self.text, list, index)),
        );
        // Two neighbours may both take the blanks between them.
        for (cut, _) in &mut cuts {
            *cut = cut.start.max(end)..cut.end.max(end);
            end = cut.end;
        }
        self.splice(cuts)?;
        // The last of an array takes the comma before it, which is known only now.
        self.cut(at, items.start)
    }
}
