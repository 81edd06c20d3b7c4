//! Rewrites a recording's checks to match a replay. The rest of its text stays as it is.

use std::ops::Range;
use std::sync::Arc;

use super::journal::{Journal, Listed, Recorded, text};
use crate::base::words::spliced;
use crate::base::{FileId, Span};
use crate::content::format::MAX_FILE_BYTES;
use crate::lang::program::Program;
use crate::world::World;

#[derive(Clone)]
pub struct Renewal {
    /// The script's, whose sources have its text.
    program: Arc<Program>,
    file: FileId,
    /// Each part of the text that is replaced, and the entries that take its place.
    edits: Vec<(Range<usize>, String)>,
    /// The steps in the older form that the last edit has no entry for yet.
    steps: u64,
    /// How much longer the text has become.
    growth: isize,
}

impl Renewal {
    pub fn new(program: Arc<Program>, file: FileId) -> Self {
        Self { program, file, edits: Vec::new(), steps: 0, growth: 0 }
    }

    fn old_text(&self) -> &str {
        &self.program.sources.file(self.file).text
    }

    /// Unless nothing has changed.
    pub fn new_text(&self) -> Option<String> {
        let line_break = if self.old_text().contains("\r\n") { "\r\n" } else { "\n" };
        let edits =
            self.edits.iter().map(|(range, new)| (range.clone(), new.replace('\n', line_break)));
        (!self.edits.is_empty()).then(|| spliced(self.old_text(), edits))
    }

    /// A script that is nearly too long to be read gets only checksums.
    fn listed(&self, journal: &Journal, world: &World) -> Listed {
        let length = self.old_text().len().saturating_add_signed(self.growth);
        if length < MAX_FILE_BYTES - (1 << 19) { journal.listed(world) } else { Listed::new() }
    }

    fn replace(&mut self, entry: Span) {
        self.growth -= entry.range().len() as isize;
        self.edits.push((entry.range(), String::new()));
    }

    fn add(&mut self, entry: Option<String>) {
        if let Some(((_, new), entry)) = self.edits.last_mut().zip(entry) {
            let separator = if new.is_empty() { "" } else { ",\n    " };
            new.extend([separator, &entry]);
            self.growth += (separator.len() + entry.len()) as isize;
        }
    }

    pub fn renew_entry(&mut self, entry: Span, old: &Recorded, journal: &Journal, world: &World) {
        let listed = self.listed(journal, world);
        let lines = old.changes.iter().flatten().map(|(label, words)| (&label.value, words));
        if old.checksums != journal.checksums || !lines.eq(listed.iter().map(|(a, b)| (a, b))) {
            self.replace(entry);
            self.add(journal.entry(&listed, old.note.as_deref()).or(Some(steps_entry(0))));
        }
    }

    /// Comes before the steps of an entry in the older form. It joins one that stands just before it.
    pub fn begin_older_form(&mut self, entry: Span, note: Option<&str>) {
        let between =
            self.edits.last().map(|(last, _)| &self.old_text()[last.end..entry.range().start]);
        if between.is_some_and(|text| text.trim() == ",")
            && let Some((last, _)) = self.edits.last_mut()
        {
            self.growth -= (entry.range().end - last.end) as isize;
            last.end = entry.range().end;
        } else {
            self.replace(entry);
        }
        if let Some(note) = note {
            self.add_steps();
            self.add(Some(format!("{{ \"steps\": 0, \"note\": {} }}", text(note))));
        }
    }

    pub fn add_step(&mut self, journal: &mut Journal, world: &World) {
        self.steps += 1;
        if journal.is_due() {
            self.add_recorded(journal, world);
        }
    }

    /// Comes after them. `next` is the entry that follows, if that is in the older form too.
    pub fn end_older_form(&mut self, next: Option<Span>) {
        let between = self
            .edits
            .last()
            .zip(next)
            .map(|((last, _), next)| &self.old_text()[last.end..next.range().start]);
        if between.is_none_or(|text| text.trim() != ",") {
            self.add_steps();
            let is_empty = self.edits.last().is_some_and(|(_, new)| new.is_empty());
            self.add(is_empty.then(|| steps_entry(0)));
        }
    }

    pub fn add_recorded(&mut self, journal: &mut Journal, world: &World) {
        self.add_steps();
        self.add(journal.entry(&self.listed(journal, world), None));
        journal.start_next();
    }

    fn add_steps(&mut self) {
        let steps = std::mem::take(&mut self.steps);
        self.add((steps > 0).then(|| steps_entry(steps)));
    }
}

pub fn steps_entry(steps: u64) -> String {
    format!("{{ \"steps\": {steps} }}")
}
