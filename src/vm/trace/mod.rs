//! The trace: what ran, as lines that a person can read and a test can keep.

mod describe;
mod text;

pub use text::TraceText;

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::base::{Span, Text};
use crate::format::TraceLevel;

/// What a trace shows. The calls and events that led to a line are always shown with it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TraceOptions {
    /// How much to show.
    pub level: TraceLevel,
    /// Only what runs on the objects with these names or of these kinds; all, if empty.
    pub objects: Vec<String>,
    /// Only what runs in the components and functions with these names; all, if empty.
    pub graphs: Vec<String>,
    /// Only these steps.
    pub steps: Option<RangeInclusive<u64>>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub step: u64,
    /// An input or a timer is at 0, a flow that it starts at 1, that flow's nodes at 2.
    pub depth: usize,
    pub sort: Sort,
    pub object: String,
    pub graph: Text,
    pub detail: String,
}

#[derive(Clone, Debug)]
pub enum Sort {
    /// What made triggers fire from outside any flow.
    Cause,
    /// A flow starts or goes on.
    Flow,
    Node {
        id: Text,
        ty: &'static str,
        span: Span,
    },
    Error {
        id: Text,
        span: Span,
    },
    /// There was too much in this step to keep.
    Cut,
}

#[derive(Debug)]
pub struct Tracer {
    pub options: TraceOptions,
    lines: Vec<Line>,
    /// The newest line and those that it stands under, each with its place in `lines` once it has one.
    open: Vec<(Line, Option<usize>)>,
    /// Whether the filters let the newest line through.
    is_newest_wanted: bool,
    /// How often each flow node has run, and each way out of it was taken, by where it is written.
    pub runs: FxHashMap<(Span, Option<bool>), u64>,
}

impl Tracer {
    /// Bounds what a runaway step can make a trace hold.
    const MOST_LINES: usize = 1_000_000;

    pub fn new(options: TraceOptions) -> Self {
        Self {
            options,
            lines: Vec::new(),
            open: Vec::new(),
            is_newest_wanted: false,
            runs: FxHashMap::default(),
        }
    }

    /// Takes the lines so far. No flow may be running.
    pub fn take_lines(&mut self) -> Vec<Line> {
        self.open.clear();
        std::mem::take(&mut self.lines)
    }

    fn is_on(&self, step: u64) -> bool {
        self.options.steps.as_ref().is_none_or(|steps| steps.contains(&step))
            && self.lines.len() <= Self::MOST_LINES
    }

    /// Notes a line, which shows from `level` up if it `is_wanted`, or else only above one that shows.
    fn note(&mut self, line: Line, level: Option<TraceLevel>, is_wanted: bool) {
        self.open.truncate(self.open.partition_point(|(open, _)| open.depth < line.depth));
        self.open.push((line, None));
        self.is_newest_wanted = is_wanted;
        level.into_iter().for_each(|level| self.show_newest(level));
    }

    /// Says more about the newest line, which now shows from `level` up.
    fn amend(&mut self, level: TraceLevel, change: impl FnOnce(&mut String)) {
        let Some((line, place)) = self.open.last_mut() else { return };
        change(&mut line.detail);
        match place.and_then(|place| self.lines.get_mut(place)) {
            Some(shown) => shown.detail.clone_from(&line.detail),
            None => self.show_newest(level),
        }
    }

    fn show_newest(&mut self, level: TraceLevel) {
        if level > self.options.level || !self.is_newest_wanted {
            return;
        }
        let first_hidden = self.open.partition_point(|(_, place)| place.is_some());
        for (line, place) in &mut self.open[first_hidden..] {
            *place = Some(self.lines.len());
            self.lines.push(line.clone());
        }
        if let Some(last) = self.lines.get(Self::MOST_LINES..).and_then(<[Line]>::last) {
            let detail = "… the rest of this step is too long to trace".into();
            self.lines.push(Line { depth: 0, sort: Sort::Cut, detail, ..last.clone() });
        }
    }
}
