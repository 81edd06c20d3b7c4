//! `--review`: shows each snapshot that differs, and asks what to do with it.

use std::io::{self, BufRead};
use std::path::Path;

use super::Suite;
use super::outcome::{failure, heading, painted};
use crate::base::words::{count, printable};
use crate::cli::terminal::{Paint, print_styled};
use crate::content::format::Folder;
use crate::tools::testing::{Mismatch, Outcome, SnapshotKind};

/// The lines of a diff that are shown until the rest are asked for.
const MOST_SHOWN: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Accept,
    Reject,
    Skip,
    /// Skips this one and all that follow.
    Quit,
}

impl Suite<'_> {
    /// Each mismatch is either written at once or becomes a failure.
    pub(super) fn review(&self, outcomes: &mut [Outcome]) {
        let total: usize = outcomes.iter().map(|outcome| outcome.mismatches.len()).sum();
        let (mut seen, mut accepted, mut rejected, mut has_quit) = (0, 0, 0, false);
        for outcome in outcomes {
            for mismatch in std::mem::take(&mut outcome.mismatches) {
                seen += 1;
                let mut new_picture = self.write_new_picture(&mismatch);
                let answer = match has_quit {
                    true => Answer::Skip,
                    false => {
                        let name = printable(&outcome.name);
                        print_styled(&format!("\n---- {name}: snapshot {seen} of {total} ----\n"));
                        ask(self.show(&mismatch, new_picture.as_deref()))
                    }
                };
                has_quit |= answer == Answer::Quit;
                if answer == Answer::Accept {
                    match self.accept(&mismatch, outcome) {
                        true => accepted += 1,
                        false => print_styled(&format!(
                            "{}: {}\n",
                            Paint::Red.on("not accepted"),
                            outcome.failures.last().map(failure).unwrap_or_default()
                        )),
                    }
                    continue;
                }
                if answer == Answer::Reject {
                    self.remove_new_picture(&mismatch.path);
                    (new_picture, rejected) = (None, rejected + 1);
                }
                outcome.failures.push(self.failure(&mismatch, new_picture));
            }
        }
        let skipped = total - accepted - rejected;
        print_styled(&match total {
            0 => "\nno snapshot to review\n".into(),
            _ => format!("\nreview: {accepted} accepted; {rejected} rejected; {skipped} skipped\n"),
        });
    }

    /// Prints how a snapshot would change, and gives the lines that there was no room for.
    fn show(&self, mismatch: &Mismatch, new_picture: Option<&Path>) -> Vec<String> {
        let mut text = printable(&self.folder.shown(&mismatch.path)).into_owned() + " ";
        text += &mismatch.difference.as_ref().map_or("is new".into(), heading);
        let mut lines = Vec::new();
        if mismatch.kind == SnapshotKind::Trace {
            lines.extend(mismatch.changed_lines().iter().map(painted));
        }
        text.extend(new_picture.map(|path| format!("\nopen {} to see it", path.display())));
        text.extend(lines.drain(..lines.len().min(MOST_SHOWN)).map(|line| format!("\n{line}")));
        print_styled(&(text + "\n"));
        lines
    }
}

/// Only a typed answer accepts: an empty line asks again, and the end of the input quits.
fn ask(mut hidden: Vec<String>) -> Answer {
    loop {
        let more = match hidden.len() {
            0 => String::new(),
            lines => format!(", [m]ore ({})", count(lines, "line")),
        };
        let [accept, reject, skip] =
            [Paint::Green.on("[a]ccept"), Paint::Red.on("[r]eject"), Paint::Yellow.on("[s]kip")];
        print_styled(&format!("\n{accept}, {reject}, {skip}, [q]uit{more}? "));
        let Some(Ok(line)) = io::stdin().lock().lines().next() else {
            print_styled("\n");
            return Answer::Quit;
        };
        // PowerShell starts what it pipes with a byte order mark.
        match line.trim_start_matches('\u{FEFF}').trim().to_lowercase().as_str() {
            "a" | "accept" => return Answer::Accept,
            "r" | "reject" => return Answer::Reject,
            "s" | "skip" => return Answer::Skip,
            "q" | "quit" => return Answer::Quit,
            "m" | "more" => print_styled(&String::from_iter(hidden.drain(..).map(|it| it + "\n"))),
            _ => {}
        }
    }
}
