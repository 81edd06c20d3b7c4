//! What came of a test, as a terminal shows it.

use similar::ChangeTag;

use crate::base::words::{printable, shortened};
use crate::cli::Ending;
use crate::cli::terminal::{self, Paint};
use crate::tools::testing::diff::DiffLine;
use crate::tools::testing::{Difference, Failure, Outcome};

pub fn ending(outcome: &Outcome) -> Ending {
    match (outcome.has_passed(), outcome.could_run) {
        (true, _) => Ending::Passed,
        (false, true) => Ending::Failed,
        (false, false) => Ending::Refused,
    }
}

pub fn details(outcome: &Outcome) -> String {
    let lines = outcome.last_printed();
    let last = lines.iter().map(|line| format!("\n  {}", printable(&shortened(line, 200))));
    let printed = (!lines.is_empty()).then(|| format!("last printed:{}", last.collect::<String>()));
    let parts = outcome.failures.iter().map(failure).chain(printed).map(|part| part + "\n\n");
    terminal::fitting(parts, "").trim_end().into()
}

pub fn failure(failure: &Failure) -> String {
    match failure {
        Failure::Script(report) => report.render(true),
        Failure::Problem(problem) => problem.render(true),
        Failure::Message(message) => message.clone(),
    }
}

/// What follows a snapshot's path, up to the lines of its diff.
pub fn heading(difference: &Difference) -> String {
    let words = difference.words();
    match difference {
        Difference::Drift(drift) => format!("{words}\n{}", drift.render(true)),
        Difference::Trace(_) => {
            format!("{words}\n{} {}", Paint::Red.on("- snapshot"), Paint::Green.on("+ this run"))
        }
        Difference::Picture(_) => words.into(),
    }
}

/// The same, with the first of those lines.
pub fn difference(difference: &Difference) -> String {
    let Difference::Trace(trace) = difference else { return heading(difference) };
    let lines = trace.excerpt.iter().map(|line| format!("\n{}", painted(line)));
    heading(difference) + &String::from_iter(lines)
}

pub fn painted(DiffLine { tag, text }: &DiffLine) -> String {
    match tag {
        ChangeTag::Equal => text.clone(),
        ChangeTag::Delete => Paint::Red.on(text),
        ChangeTag::Insert => Paint::Green.on(text),
    }
}
