//! Standard output and standard error. A closed pipe is never an error, and colour is dropped
//! where it is not wanted.

use std::io::{self, Write};

use annotate_snippets::{Group, Level, Renderer};

use crate::base::words::printable;
use crate::base::{Problem, Report};

/// Writes to standard output exactly. Gives false if no one is reading any more.
pub fn print(text: &str) -> bool {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).is_ok()
}

/// Writes text that may have colours to standard output.
pub fn print_styled(styled: &str) {
    let mut out = anstream::stdout().lock();
    let _ = out.write_all(styled.as_bytes()).and_then(|()| out.flush());
}

#[derive(Clone, Copy)]
pub enum Paint {
    Red = 31,
    Green = 32,
    Yellow = 33,
}

impl Paint {
    pub fn on(self, text: &str) -> String {
        format!("\x1b[{}m{text}\x1b[0m", self as u8)
    }
}

/// Writes a line to standard error.
pub fn tell(styled: &str) {
    let _ = writeln!(anstream::stderr(), "{styled}");
}

pub fn report(report: &Report) {
    if !report.problems().is_empty() {
        tell(&report.render(true));
    }
}

pub fn problem(problem: &Problem) {
    tell(&(problem.render(true) + "\n"));
}

pub fn error(message: &str, help: Option<&str>) {
    announce(Level::ERROR, message, help);
}

pub fn warning(message: &str, help: Option<&str>) {
    announce(Level::WARNING, message, help);
}

fn announce(level: Level, message: &str, help: Option<&str>) {
    let help = help.map(|help| Level::HELP.message(printable(help)));
    tell(
        &Renderer::styled()
            .render(&[Group::with_title(level.primary_title(message)).elements(help)]),
    );
}
