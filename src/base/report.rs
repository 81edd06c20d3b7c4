//! Diagnostics as a person reads them.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::words::{count, grouped, is_unprintable, quoted, tidied};
use super::{Diagnostic, Diagnostics, Lint, Sources};

/// One error or warning, with the file, line and node that it is about.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) lint: Option<Lint>,
    pub(crate) message: String,
    pub(crate) path: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
    /// The line and the column just after the fault.
    pub(crate) end: (usize, usize),
    /// The fault, in the file's text.
    pub(crate) bytes: Range<usize>,
    pub(crate) node: Option<String>,
    pub(crate) notes: Vec<String>,
    pub(crate) help: Option<String>,
    /// The source line, cut down if it is long, and the part of it to underline.
    pub(crate) excerpt: String,
    marked: Range<usize>,
    is_whole_line: bool,
}

impl Problem {
    /// Bytes of a source line shown on each side of the fault.
    const CONTEXT: usize = 240;

    pub(crate) fn new(diagnostic: Diagnostic, sources: &Sources) -> Self {
        let Diagnostic { lint, message, place, notes, help } = diagnostic;
        let file = sources.file(place.span.file);
        let text = &file.text;
        let (line, bytes) = file.line_at(place.span.start as usize);
        let start = text.floor_char_boundary((place.span.start as usize).min(bytes.end));
        let from = text.ceil_char_boundary(start.saturating_sub(Self::CONTEXT).max(bytes.start));
        let to = text.floor_char_boundary((start + Self::CONTEXT).min(bytes.end));
        let end = text.floor_char_boundary((place.span.end as usize).clamp(start, to));
        let last = text.floor_char_boundary((place.span.end as usize).max(start));
        let (end_line, end_bytes) = file.line_at(last);
        let tidy = |text: &str| tidied(text, 900);
        let blank = |text: &str| text.replace(|c: char| is_unprintable(c) && c != '\t', " ");
        let [before, marked, after] =
            [from..start, start..end, end..to].map(|part| blank(&text[part]));
        Self {
            lint,
            message: tidy(&message),
            path: tidy(&file.path),
            line,
            column: text[bytes.start..start].chars().count() + 1,
            end: (end_line, text[end_bytes.start..last].chars().count() + 1),
            bytes: start..last,
            node: place.node.as_deref().map(tidy),
            notes: notes.iter().map(|note| tidied(note, 400)).collect(),
            help: help.as_deref().map(tidy),
            excerpt: format!("{before}{marked}{after}"),
            marked: before.len()..before.len() + marked.len(),
            is_whole_line: from == bytes.start,
        }
    }

    /// Whether this is an error and not a warning.
    pub fn is_error(&self) -> bool {
        self.lint.is_none()
    }

    /// `file:line:column`.
    pub fn location(&self) -> String {
        format!("{}:{}:{}", self.path, self.line, self.column)
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn in_one_line(&self) -> String {
        format!("{}: {}", self.location(), self.message)
    }

    /// Its notes and its help, less those that tell what to type in a terminal.
    #[cfg(feature = "cli")]
    pub(crate) fn remarks_without_commands(&self) -> impl Iterator<Item = &String> {
        self.notes.iter().chain(&self.help).filter(|remark| !remark.contains("`wireplay "))
    }

    /// The problem in rustc's manner, with terminal colours if `styled`.
    pub(crate) fn render(&self, styled: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut title = level.primary_title(&self.message);
        if let Some(lint) = self.lint {
            title = title.id(lint.name());
        }
        let label = self.node.as_ref().map(|node| format!("in node {}", quoted(node)));
        let mut snippet = Snippet::source(&self.excerpt)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(self.marked.clone()).label(label));
        let mut group = Group::with_title(title);
        if self.is_whole_line && !self.excerpt.is_empty() {
            snippet = snippet.path(&self.path);
        } else {
            group =
                group.element(Origin::path(&self.path).line(self.line).char_column(self.column));
        }
        if !self.excerpt.is_empty() {
            group = group.element(snippet);
        }
        let group = group
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
        renderer.term_width(Self::CONTEXT).render(&[group])
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}

/// Everything that loading a game or a script found wrong, in the order of the files.
#[derive(Clone, Debug, Default)]
pub struct Report {
    problems: Vec<Problem>,
    pub(crate) errors: usize,
    pub(crate) warnings: usize,
}

impl Report {
    /// The most that is spelled out for a reader. The rest is only counted.
    pub(crate) const MOST_BYTES: usize = 16_000;

    pub(crate) fn new(diagnostics: Diagnostics, sources: &Sources) -> Self {
        let (errors, warnings) = (diagnostics.error_count(), diagnostics.warning_count());
        let mut found = diagnostics.into_vec();
        // Errors come last, where a terminal leaves them in view.
        found.sort_by_key(|found| (found.lint.is_none(), found.place.span));
        let problems = found.into_iter().map(|found| Problem::new(found, sources)).collect();
        Self { problems, errors, warnings }
    }

    /// Adds what checking another file has found.
    pub(crate) fn append(&mut self, other: Report) {
        let all = std::mem::take(&mut self.problems).into_iter().chain(other.problems);
        let (errors, warnings): (Vec<_>, Vec<_>) = all.partition(Problem::is_error);
        for problems in [warnings, errors] {
            self.problems.extend(problems.into_iter().take(Diagnostics::MOST_SHOWN));
        }
        self.errors += other.errors;
        self.warnings += other.warnings;
    }

    /// The problems: up to a hundred warnings, then up to a hundred errors.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The problems as `write` gives them, as many as fit in one report. Errors have the first claim.
    pub(crate) fn spelled_out<T>(&self, write: impl Fn(&Problem) -> (T, usize)) -> Vec<T> {
        let mut bytes = 0;
        let mut fitting = |problems: &[Problem]| {
            let fits = |(written, length)| {
                let is_first = bytes == 0;
                bytes += length;
                (is_first || bytes <= Self::MOST_BYTES).then_some(written)
            };
            Vec::from_iter(problems.iter().map(&write).map_while(fits))
        };
        let (warnings, errors) =
            self.problems.split_at(self.problems.partition_point(|problem| !problem.is_error()));
        let errors = fitting(errors);
        fitting(warnings).into_iter().chain(errors).collect()
    }

    pub(crate) fn render(&self, styled: bool) -> String {
        let shown = self.spelled_out(|problem| {
            let plain = problem.render(false) + "\n\n";
            let length = plain.len();
            (if styled { problem.render(true) + "\n\n" } else { plain }, length)
        });
        let mut text = shown.concat();
        let totals = [(self.errors, "error"), (self.warnings, "warning")];
        let totals: Vec<String> = totals
            .iter()
            .filter(|(total, _)| *total > 0)
            .map(|&(n, noun)| count(n, noun))
            .collect();
        text += &totals.join(" and ");
        match self.errors + self.warnings - shown.len() {
            0 => text,
            hidden => format!("{text}, with {} not shown", grouped(hidden as u64)),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}

impl std::error::Error for Report {}
