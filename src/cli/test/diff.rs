//! Shows where a trace first differs from its snapshot.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::base::Sources;
use crate::base::words::{printable, quoted, shortened};
use crate::cli::terminal::Paint;
use crate::lang::vm::trace::{Line, Sort};

const LINES_BEFORE: usize = 4;
const MOST_SHOWN: usize = 30;
/// How far past the first difference the two are compared.
const MOST_COMPARED: usize = 300;

/// Says how `actual`, which was written from `lines`, differs from `expected`, if it does.
pub fn difference(
    expected: &str,
    actual: &str,
    lines: &[Line],
    sources: &Sources,
) -> Option<String> {
    // Git and editors change line endings and the end of a file.
    let [expected, actual]: [Vec<&str>; 2] =
        [expected, actual].map(|text| text.trim_end().lines().map(str::trim_end).collect());
    if expected == actual {
        return None;
    }
    // One longer id moves the columns of all the lines around it, which would hide the real change.
    let squeezed = |text: &[&str]| text.iter().map(|line| squeeze(line)).collect::<Vec<_>>();
    let (mut old, mut new) = (squeezed(&expected), squeezed(&actual));
    if old == new {
        [old, new] =
            [&expected, &actual].map(|text| text.iter().map(ToString::to_string).collect());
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
    text += &format!("\n{} {}", Paint::Red.on("- snapshot"), Paint::Green.on("+ this run"));
    let from = first.saturating_sub(LINES_BEFORE);
    let [old, new]: [Vec<&str>; 2] = [&old, &new]
        .map(|text| text.iter().skip(from).take(MOST_COMPARED).map(String::as_str).collect());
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
    for change in &changes[..shown] {
        let line = change.new_index().map_or_else(
            || expected[from + change.old_index().unwrap_or(0)],
            |at| actual[from + at],
        );
        let line = printable(&shortened(line, 200)).into_owned();
        text += &match change.tag() {
            ChangeTag::Equal => format!("\n  {line}"),
            ChangeTag::Delete => format!("\n{}", Paint::Red.on(&format!("- {line}"))),
            ChangeTag::Insert => format!("\n{}", Paint::Green.on(&format!("+ {line}"))),
        };
    }
    Some(if shown < changes.len() { text + "\n  …" } else { text })
}

fn squeeze(line: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    format!("{}{}", &line[..line.len() - line.trim_start().len()], words.join(" "))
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
