//! Standard output and standard error. A closed pipe is never an error, colour is dropped where it
//! is not wanted, and no text that a game supplies can send control codes to the terminal.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;

use annotate_snippets::{Group, Level, Renderer};

use super::Refusal;
use crate::base::words::{grouped, is_unprintable, printable, spliced, tidied};
use crate::base::{Problem, Report};

/// Bytes of a message or of its help.
pub const LONGEST_LINE: usize = 4000;

static FAILURE: OnceLock<String> = OnceLock::new();

/// Why standard output is incomplete, as when it goes to a full disk.
pub fn output_failure() -> Option<&'static str> {
    FAILURE.get().map(String::as_str)
}

fn send(mut out: impl Write, text: &str) -> bool {
    let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush()) else { return true };
    if error.kind() != io::ErrorKind::BrokenPipe {
        FAILURE.get_or_init(|| {
            format!("cannot write the output: {}", crate::platform::files::cause(&error))
        });
    }
    false
}

/// Writes to standard output. Gives false if no one is reading any more.
pub fn print(text: &str) -> bool {
    send(io::stdout().lock(), &escape_controls(text, false))
}

/// Writes text that may have colours to standard output.
pub fn print_styled(styled: &str) {
    send(anstream::stdout().lock(), &escape_controls(styled, true));
}

/// Escapes control characters other than tabs and line endings. It does so as JSON would, which
/// leaves the meaning of JSON output as it is.
fn escape_controls(text: &str, has_colors: bool) -> String {
    let is_kept = |rest: &str| rest.starts_with("\r\n") || (has_colors && starts_with_color(rest));
    let escape = |(at, control): (usize, &str)| {
        let units = control.encode_utf16().map(|unit| format!("\\u{unit:04x}"));
        (at..at + control.len(), String::from_iter(units))
    };
    let controls = text.match_indices(|c| c != '\n' && c != '\t' && is_unprintable(c));
    spliced(text, controls.filter(|(at, _)| !is_kept(&text[*at..])).map(escape))
}

fn starts_with_color(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [0x1B, b'[', b'0' | b'1', b'm', ..] | [0x1B, b'[', b'3' | b'9', b'1'..=b'7', b'm', ..]
    )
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
    let _ = writeln!(anstream::stderr(), "{}", escape_controls(styled, true));
}

/// Shows a short line of progress in place of the last one, if standard error is a terminal. Show an empty one
/// before printing anything else.
pub fn status(line: &str) {
    const WIDTH: usize = 60;
    if io::stderr().is_terminal() {
        let _ = io::stderr().write_all(format!("\r{:WIDTH$}\r", tidied(line, WIDTH)).as_bytes());
    }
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
    tell(&render_message(Level::ERROR, message, help));
}

pub fn warning(message: &str, help: Option<&str>) {
    tell(&render_message(Level::WARNING, message, help));
}

fn render_message(level: Level, message: &str, help: Option<&str>) -> String {
    let help = help.map(|help| Level::HELP.message(tidied(help, LONGEST_LINE)));
    let title = level.primary_title(tidied(message, LONGEST_LINE));
    Renderer::styled().render(&[Group::with_title(title).elements(help)])
}

/// Limits a stream of messages. Past the size limit of a report, the rest are only counted.
#[derive(Default)]
pub struct Throttle {
    bytes: usize,
    hidden: u64,
}

impl Throttle {
    pub fn problem(&mut self, problem: &Problem) {
        self.tell(|| problem.render(true) + "\n");
    }

    pub fn error(&mut self, message: &str, help: Option<&str>) {
        self.tell(|| render_message(Level::ERROR, message, help));
    }

    pub fn warning(&mut self, message: &str, help: Option<&str>) {
        self.tell(|| render_message(Level::WARNING, message, help));
    }

    pub(super) fn refusal(&mut self, refusal: &Refusal) {
        match refusal {
            Refusal::Report(report) => report.problems().iter().for_each(|it| self.problem(it)),
            Refusal::Message { message, help } => self.error(message, help.as_deref()),
        }
    }

    pub fn line(&mut self, line: &str) {
        self.tell(|| tidied(line, LONGEST_LINE));
    }

    fn tell(&mut self, styled: impl FnOnce() -> String) {
        self.admit(styled).inspect(|styled| tell(styled));
    }

    /// The message, if there is room for it.
    pub fn admit(&mut self, styled: impl FnOnce() -> String) -> Option<String> {
        let is_first = self.bytes == 0;
        let styled = if self.hidden == 0 { styled() } else { String::new() };
        self.bytes += anstream::adapter::strip_str(&styled).map(str::len).sum::<usize>() + 1;
        let has_room = is_first || self.bytes <= Report::MOST_BYTES;
        self.hidden += u64::from(!has_room);
        has_room.then_some(styled)
    }

    /// Says how many were not shown, if any, and starts again.
    pub fn end(&mut self) {
        std::mem::take(self).rest().inspect(|rest| tell(rest));
    }

    pub fn rest(&self) -> Option<String> {
        (self.hidden > 0).then(|| format!("and {} more, not shown", grouped(self.hidden)))
    }
}

/// As many parts as fit in a report, and then a line that counts the others and ends in `advice`.
pub fn fitting(parts: impl Iterator<Item = String>, advice: &str) -> String {
    let mut throttle = Throttle::default();
    let mut text = String::from_iter(parts.filter_map(|part| throttle.admit(|| part)));
    text.extend(throttle.rest().map(|rest| format!("{rest}{advice}\n")));
    text
}

/// A path as one argument that can be pasted into a shell.
pub fn shell_word(path: &Path) -> String {
    let path = path.to_string_lossy();
    let word = printable(&path);
    let word = if word.starts_with('-') { format!("./{word}") } else { word.into() };
    let is_plain =
        |c: char| c.is_alphanumeric() || "-_./:".contains(c) || (cfg!(windows) && c == '\\');
    if word.chars().all(is_plain) {
        word
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
