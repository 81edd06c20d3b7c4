//! The trace: what ran, as lines that a person can read and a test can keep.

mod changes;
mod describe;
mod json;
mod options;
mod probes;
mod summary;
mod text;
mod visits;

pub use json::write_json_lines;
pub use options::{
    FilterError, TraceOptions, check_cell_filter, check_element_filter, check_graph_filter,
    check_object_filter, parse_steps,
};
pub use text::{TraceText, without_padding};

use rustc_hash::{FxHashMap, FxHashSet};

use super::inspector::Inspector;
use super::meters::Meters;
use super::watch::Watch;
use crate::base::{HandlerId, ObjectId, Span, Text};
use crate::content::format::TraceLevel;
use crate::lang::program::{Program, Site};
use summary::Summary;

#[derive(Clone, Debug)]
pub struct Line {
    pub step: u64,
    /// An input or a timer is at 0, a flow that it starts at 1, that flow's nodes at 2.
    pub depth: usize,
    pub sort: Sort,
    pub object: String,
    pub graph: Text,
    pub detail: String,
    /// What `detail` says has changed: its name, its old value and its new one.
    pub change: Option<Box<[String; 3]>>,
}

#[derive(Clone, Debug)]
pub enum Sort {
    /// What made triggers fire from outside any flow, or what a script did.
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

impl Line {
    /// Where the line's node is written.
    pub fn span(&self) -> Option<Span> {
        if let Sort::Node { span, .. } | Sort::Error { span, .. } = self.sort {
            Some(span)
        } else {
            None
        }
    }
}

/// How often each node has run, by the branch or the mode that it took; 0 for one with neither.
pub type Runs = FxHashMap<(Site, u32), u64>;

/// The triggers whose flows have run, each with its object.
pub type Flows = FxHashSet<(HandlerId, Option<ObjectId>)>;

#[derive(Debug)]
pub struct Tracer {
    pub options: TraceOptions,
    /// Counted whatever the options leave out, once this is `Some`.
    pub runs: Option<Runs>,
    /// What a debugger asks of the step.
    pub watch: Option<Box<Watch>>,
    /// What a profile is made from. They are good for one program only.
    pub meters: Option<Box<Meters>>,
    /// Listed once this is `Some`. It needs no probes.
    pub flows: Option<Flows>,
    /// At the level `summary`, what a trace of events is folded into.
    pub summary: Option<Box<Summary>>,
    lines: Vec<Line>,
    /// How many lines have been put into words since the last were taken, shown or not.
    noted: usize,
    is_cut: bool,
    /// The newest line and those that it stands under, each with its place in `lines` once it has one.
    open: Vec<(Line, Option<usize>)>,
    /// Whether the filters let through the node that is running.
    is_newest_wanted: bool,
    /// How the place that the running `set_variable` changes was shown before, and whether it was there.
    old_value: Option<(String, bool)>,
    /// By op: whether it is a probe that these options can never show, which is then skipped.
    muted: Vec<bool>,
    /// Whether a frame of the grid is running whose visits must each be looked at or metered.
    pub(super) watches_visits: bool,
    /// Whether any of them may show.
    shows_visits: bool,
    /// Whether properties are following their expressions. The Functions that those call in every step do not show.
    pub(super) is_following: bool,
    /// Whether a visit is running that does not show.
    is_aside: bool,
}

/// The tracer, with a view of the running flow. It cannot change the game.
pub struct Observer<'a> {
    pub(super) tracer: &'a mut Tracer,
    pub(super) flow: Inspector<'a>,
}

impl Tracer {
    /// These bound the memory and the time that tracing a runaway step takes.
    const MOST_LINES: usize = 1_000_000;
    const MOST_NOTED: usize = 4_000_000;

    pub fn new(options: TraceOptions) -> Self {
        Self {
            summary: (options.level == TraceLevel::Summary).then(Box::default),
            options: TraceOptions { level: options.level.max(TraceLevel::Events), ..options },
            flows: None,
            runs: None,
            watch: None,
            meters: None,
            lines: Vec::new(),
            noted: 0,
            is_cut: false,
            open: Vec::new(),
            is_newest_wanted: false,
            old_value: None,
            muted: Vec::new(),
            watches_visits: false,
            shows_visits: false,
            is_following: false,
            is_aside: false,
        }
    }

    /// A tracer that shows nothing, so that a play has probes for a watch or for meters to use.
    pub fn silent() -> Self {
        Self::new(TraceOptions { steps: Some(u64::MAX..=u64::MAX), ..TraceOptions::default() })
    }

    /// Takes the lines so far. No flow may be running.
    pub fn take_lines(&mut self) -> Vec<Line> {
        self.fold_lines();
        match &mut self.summary {
            Some(summary) => std::mem::take(&mut summary.lines),
            None => self.take_noted(),
        }
    }

    fn fold_lines(&mut self) {
        if let Some(mut summary) = self.summary.take() {
            summary.add(self.take_noted());
            self.summary = Some(summary);
        }
    }

    fn take_noted(&mut self) -> Vec<Line> {
        self.open.clear();
        (self.noted, self.is_cut) = (0, false);
        std::mem::take(&mut self.lines)
    }

    /// The probes that can be skipped in this step; `None` if all can.
    pub(super) fn muted_probes(&self, step: u64) -> Option<&[bool]> {
        match (&self.watch, self.runs.is_some() || self.is_on(step)) {
            _ if self.meters.is_some() => Some(&[]),
            (None, is_wanted) => is_wanted.then_some(&self.muted),
            (Some(watch), false) => Some(watch.muted()),
            (Some(_), true) => Some(&[]),
        }
    }

    pub(super) fn mute(&mut self, program: &Program, op: usize) {
        self.muted.resize(program.ops.len(), false);
        self.muted[op] = true;
    }

    /// Whether anything may show the value of a local.
    pub(super) fn shows_locals(&self) -> bool {
        self.options.level >= TraceLevel::Nodes || self.watch.is_some()
    }

    /// Forgets which probes are muted, for a new program.
    pub(super) fn unmute(&mut self) {
        self.muted.clear();
    }

    fn is_on(&self, step: u64) -> bool {
        self.options.steps.as_ref().is_none_or(|steps| steps.contains(&step))
            && self.options.is_paused != Some(true)
            && !self.is_cut
            && !self.is_aside
    }

    /// Notes a line, which shows from `level` up if it `is_wanted`, or else only above one that shows.
    fn note(&mut self, line: Line, level: Option<TraceLevel>, is_wanted: bool) {
        self.open.truncate(self.open.partition_point(|(open, _)| open.depth < line.depth));
        let step = line.step;
        self.open.push((line, None));
        self.is_newest_wanted = is_wanted;
        level.into_iter().for_each(|level| self.show_newest(level));
        self.noted += 1;
        if self.lines.len() >= Self::MOST_LINES || self.noted >= Self::MOST_NOTED {
            let (object, graph, detail) = (
                String::new(),
                Text::default(),
                "… the rest of this step is too long to trace".into(),
            );
            self.lines.push(Line {
                step,
                depth: 0,
                sort: Sort::Cut,
                object,
                graph,
                detail,
                change: None,
            });
            self.is_cut = true;
        }
    }

    /// Says more about the newest line, which now shows from `level` up.
    fn amend(&mut self, level: TraceLevel, change: impl FnOnce(&mut Line)) {
        let Some((line, place)) = self.open.last_mut() else { return };
        change(line);
        match place.and_then(|place| self.lines.get_mut(place)) {
            Some(shown) => shown.clone_from(line),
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
    }
}
