//! Finds how a trace differs from its snapshot.

use std::borrow::Cow;
use std::time::Duration;

use similar::{Change, ChangeTag, TextDiff};

use crate::base::Sources;
use crate::base::words::{printable, quoted, shortened};
use crate::lang::vm::trace::{Line, Sort, without_padding};

const LINES_BEFORE: usize = 4;
const MOST_SHOWN: usize = 30;
/// How far past the first difference the two are compared.
const MOST_COMPARED: usize = 300;

pub struct TraceDifference {
    /// Where it starts: the line, the step and the node.
    pub words: String,
    /// The lines around that place.
    pub excerpt: Vec<DiffLine>,
}

/// A line of a diff. `text` is safe to print.
#[derive(Debug, PartialEq)]
pub struct DiffLine {
    pub tag: ChangeTag,
    pub text: String,
}

impl DiffLine {
    /// Stands for lines that are left out.
    fn gap() -> Self {
        Self { tag: ChangeTag::Equal, text: "  …".into() }
    }
}

/// Says how `actual`, which was written from `lines`, differs from `expected`, if it does.
pub fn difference(
    expected: &str,
    actual: &str,
    lines: &[Line],
    sources: &Sources,
) -> Option<TraceDifference> {
    let [expected, actual] = [expected, actual].map(lines_of);
    let [old, new] = [&expected, &actual].map(|text| comparable(text));
    if old == new {
        return None;
    }
    let first =
        old.iter().zip(&new).position(|(old, new)| old != new).unwrap_or(old.len().min(new.len()));

    let mut text = format!("differs from line {}", first + 1);
    let heading = |text: &[&str]| {
        text.iter().take(first + 1).rfind(|line| line.starts_with("step ")).map(ToString::to_string)
    };
    text.extend(
        heading(if first < actual.len() { &actual } else { &expected })
            .map(|step| format!(", in {}", printable(&shortened(&step, 40)))),
    );
    text.extend(blame(&actual, first, lines, sources));
    let from = first.saturating_sub(LINES_BEFORE);
    let [old, new]: [Vec<&str>; 2] = [&old, &new]
        .map(|text| text.iter().skip(from).take(MOST_COMPARED).map(|it| &**it).collect());
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
    let changes: Vec<_> = diff.iter_all_changes().collect();
    let near_change = |at: usize| {
        changes[at.saturating_sub(LINES_BEFORE)..=at]
            .iter()
            .any(|change| change.tag() != ChangeTag::Equal)
    };
    let shown = (0..changes.len())
        .take(MOST_SHOWN)
        .take_while(|&at| from + at <= first || near_change(at))
        .count();
    let lines = changes[..shown].iter().map(|it| marked(it, &expected[from..], &actual[from..]));
    let excerpt = lines.chain((shown < changes.len()).then(DiffLine::gap)).collect();
    Some(TraceDifference { words: text, excerpt })
}

/// Every line that differs, with a few on each side.
pub fn all_changes(expected: &str, actual: &str) -> Vec<DiffLine> {
    let [expected, actual] = [expected, actual].map(lines_of);
    let both = [&expected, &actual].map(|text| comparable(text));
    let [old, new] = both.each_ref().map(|text| Vec::from_iter(text.iter().map(|it| &**it)));
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(LINES_BEFORE) {
        lines.extend((!lines.is_empty()).then(DiffLine::gap));
        let changes = hunk.iter().flat_map(|op| diff.iter_changes(op));
        lines.extend(changes.map(|change| marked(&change, &expected, &actual)));
    }
    lines
}

/// Git and editors change line endings and the end of a file.
pub fn lines_of(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn comparable<'a>(lines: &[&'a str]) -> Vec<Cow<'a, str>> {
    lines.iter().copied().map(without_padding).collect()
}

/// Whether `actual` matches as much of `expected` as it has.
pub fn starts_with(expected: &str, actual: &str) -> bool {
    comparable(&lines_of(expected)).starts_with(&comparable(&lines_of(actual)))
}

/// Whether two traces that match are also padded alike.
pub fn is_same_text(expected: &str, actual: &str) -> bool {
    lines_of(expected) == lines_of(actual)
}

fn marked(change: &Change<&str>, expected: &[&str], actual: &[&str]) -> DiffLine {
    let old = || expected[change.old_index().unwrap_or(0)];
    let line = change.new_index().map_or_else(old, |at| actual[at]);
    let tag = change.tag();
    DiffLine { tag, text: format!("{tag} {}", printable(&shortened(line, 200))) }
}

/// Names the node on the line of `actual` at `first`, or else the nearest one.
fn blame(actual: &[&str], first: usize, lines: &[Line], sources: &Sources) -> Option<String> {
    // Every line of the text is one of `lines`, but for the steps' headings.
    let is_line = |text: &&&str| !text.starts_with("step ");
    let (before, after) =
        lines.split_at(actual.iter().take(first).filter(is_line).count().min(lines.len()));
    let here = after.first().filter(|_| actual.get(first).is_some_and(|text| is_line(&text)));
    let candidates = here
        .map(|line| ("at", line))
        .into_iter()
        .chain(before.iter().rev().map(|line| ("after", line)));
    candidates.chain(after.iter().map(|line| ("before", line))).find_map(|(word, line)| {
        let (Sort::Node { id, span, .. } | Sort::Error { id, span }) = &line.sort else {
            return None;
        };
        let place = sources.has(*span).then(|| sources.locate(*span))?;
        Some(format!(
            ",\n{word} node {} of {}",
            quoted(id),
            printable(&format!("{}, {place}", quoted(&line.graph)))
        ))
    })
}
