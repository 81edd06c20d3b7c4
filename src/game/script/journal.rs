//! A recording's `recorded` entries. Each tells what the game did in about a second: in words, and in checksums.

use std::ops::RangeInclusive;

use serde_json::Value as Json;

use super::checksums::{Checksums, letters};
use crate::base::words::grouped;
use crate::base::{Diagnostics, STEPS_PER_SECOND, Span};
use crate::content::format::{CommandEntry, Spanned};
use crate::lang::vm::trace::parse_steps;
use crate::world::{Change, Dirty, Tracker, World};

/// The most changes that one entry lists. Its checksums cover the rest too.
const MOST_LISTED: usize = 64;
/// The label of the line that says how many more there are.
pub const UNLISTED: &str = "…";

/// A label such as `$score`, and words such as `20 in step 47`.
pub type Listed = Vec<(String, String)>;

/// An entry, as a script has it.
#[derive(Debug)]
pub struct Recorded {
    pub checksums: Checksums,
    /// The last entry of a recording that was cut off has none.
    pub changes: Option<Vec<(Spanned<String>, String)>>,
    pub note: Option<String>,
    /// Where its steps are written.
    pub span: Span,
}

impl Recorded {
    pub fn read(entry: &CommandEntry, diagnostics: &mut Diagnostics) -> Option<Self> {
        let (steps, written) = (entry.recorded.as_ref()?, entry.checksums.as_ref()?);
        let range =
            parse_steps(steps).map_err(|cause| _ = diagnostics.error(steps.span, cause)).ok()?;
        let checksums = Checksums::parse(written, *range.start());
        let Some(checksums) =
            checksums.filter(|it| it.steps.end.checked_sub(1) == Some(*range.end()))
        else {
            diagnostics
                .error(written.span, format!("these checksums are damaged, or are not for steps {}", steps.value))
                .help("remove this entry, and `wireplay test --update` makes the next one cover its steps");
            return None;
        };
        let listed = entry.changes.as_ref().map(|changes| changes.0.clone());
        let changes = listed.or((!checksums.has_changes()).then(Vec::new));
        Some(Self { checksums, changes, note: entry.note.clone(), span: steps.span })
    }
}

/// Gathers the entry for the steps since the last one.
#[derive(Clone)]
pub struct Journal {
    pub tracker: Tracker,
    pub checksums: Checksums,
}

impl Journal {
    /// Starts with step 0, which has run.
    pub fn start(world: &World) -> Self {
        let checksums = Checksums::starting_at(world.step);
        let mut journal = Self { tracker: Tracker::new(world), checksums };
        journal.add_step(world, None);
        journal
    }

    pub fn add_step(&mut self, world: &World, dirty: Option<&Dirty>) {
        self.checksums.push(self.tracker.add_step(world, dirty));
    }

    /// Whether a second has just ended, with anything to tell.
    pub fn is_due(&self) -> bool {
        self.checksums.steps.end % u64::from(STEPS_PER_SECOND) == 1 && self.checksums.has_changes()
    }

    pub fn start_next(&mut self) {
        self.checksums = Checksums::starting_at(self.checksums.steps.end);
        self.tracker.forget_changes();
    }

    pub fn changes(&self, world: &World) -> Listed {
        let changes = self.tracker.changes(world).into_iter();
        changes.map(|(label, change)| (label, words(&change))).collect()
    }

    /// Those that an entry has room for.
    pub fn listed(&self, world: &World) -> Listed {
        let mut listed = self.changes(world);
        if let Some(more @ 1..) = listed.len().checked_sub(MOST_LISTED) {
            listed.truncate(MOST_LISTED);
            listed.push((UNLISTED.into(), format!("{} more", grouped(more as u64))));
        }
        listed
    }

    /// As JSON, in the layout of `wireplay fmt`. There is none for no steps.
    pub fn entry(&self, listed: &Listed, note: Option<&str>) -> Option<String> {
        let steps = &self.checksums.steps;
        let mut keys =
            vec![format!("\"recorded\": \"{}..{}\"", steps.start, steps.clone().next_back()?)];
        let line = |(label, words): &(String, String)| {
            format!("\n        {}: {}", text(label), text(words))
        };
        let lines = Vec::from_iter(listed.iter().map(line)).join(",");
        keys.extend((!listed.is_empty()).then(|| format!("\"changes\": {{{lines}\n      }}")));
        keys.push(format!("\"checksums\": \"{}\"", self.checksums.write()));
        keys.extend(note.map(|note| format!("\"note\": {}", text(note))));
        Some(match listed.is_empty() {
            true => format!("{{ {} }}", keys.join(", ")),
            false => format!("{{\n      {}\n    }}", keys.join(",\n      ")),
        })
    }
}

pub fn text(text: &str) -> String {
    Json::from(text).to_string()
}

fn words(Change { value, steps, hash }: &Change) -> String {
    let (first, last) = (steps.start(), steps.end());
    let steps =
        if first == last { format!("step {last}") } else { format!("steps {first}..{last}") };
    let hash =
        hash.map(|hash| format!(" ({})", String::from_iter(letters::<4>(hash).map(char::from))));
    format!("{value} in {steps}{}", hash.unwrap_or_default())
}

/// The value and the steps in the words for a change.
pub fn parse_words(words: &str) -> Option<(&str, RangeInclusive<u64>)> {
    let (value, rest) = words.rsplit_once(" in step")?;
    Some((value, parse_steps(rest.split(' ').nth(1)?).ok()?))
}
