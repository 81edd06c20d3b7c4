//! Plays a script onto the timeline, and goes to the first thing that is wrong with it.

use super::{Debugger, News, NodeName};
use crate::base::Problem;
use crate::base::words::{quoted, shortened};
use crate::game::render::Screenshot;
use crate::game::script::Script;
use crate::lang::program::Program;
use crate::lang::vm::trace::{Line, Sort, TraceOptions, TraceText, without_padding};
use crate::lang::vm::watch::Watch;
use crate::tools::testing::diff::lines_of;
use crate::tools::testing::snapshot_difference;

/// Reads the snapshot of the screenshot that has this label.
type ReadPicture = Box<dyn Fn(&str) -> Option<Vec<u8>> + Send>;

pub struct TestRun {
    trace: TraceOptions,
    /// The snapshot's lines that are still to come, last first.
    expected: Option<Vec<String>>,
    text: TraceText,
    pictures: Option<ReadPicture>,
    difference: Option<(u64, String, Option<NodeName>)>,
}

impl TestRun {
    pub fn new(script: &Script) -> Self {
        let (trace, text) = (script.trace_options().clone(), TraceText::default());
        Self { trace, expected: None, text, pictures: None, difference: None }
    }

    /// `None` once there is nothing to compare a trace with.
    pub fn trace_options(&self) -> Option<&TraceOptions> {
        self.expected.as_ref().map(|_| &self.trace)
    }

    fn compare(&mut self, program: &Program, lines: &[Line], step: u64, is_last: bool) {
        let Some(expected) = &mut self.expected else { return };
        let mut given = String::new();
        self.text.write(lines, &mut given);
        let mut lines = lines.iter().peekable();
        let told = |text: Option<&str>| {
            text.map_or("nothing more".into(), |text| format!("`{}`", shortened(text.trim(), 100)))
        };
        for text in given.lines().map(Some).chain(is_last.then_some(None)) {
            // A step's heading is the only text that is not indented.
            let line = if text.is_some_and(|text| text.starts_with(' ')) {
                lines.next()
            } else {
                lines.peek().copied()
            };
            let wanted = expected.pop();
            if wanted.as_deref().map(without_padding) != text.map(without_padding) {
                let (wanted, text) = (told(wanted.as_deref()), told(text));
                let message = format!("The trace has {text} where its snapshot has {wanted}");
                let node = line.and_then(|line| NodeName::traced(program, line));
                self.difference = Some((line.map_or(step, |line| line.step), message, node));
                (self.expected, self.pictures) = (None, None);
                return;
            }
        }
    }

    fn compare_picture(&mut self, (label, step, screenshot): (String, u64, Screenshot)) {
        let snapshot = self.pictures.as_ref().and_then(|read| read(&label));
        if let Some(words) = snapshot.and_then(|it| snapshot_difference(&it, &screenshot)) {
            let message = format!("The snapshot of the screenshot {} {words}", quoted(&label));
            self.difference = Some((step, message, None));
            (self.expected, self.pictures) = (None, None);
        }
    }
}

impl NodeName {
    /// The node that a line of a trace is about.
    pub fn traced(program: &Program, line: &Line) -> Option<Self> {
        let (Sort::Node { id, span, .. } | Sort::Error { id, span }) = &line.sort else {
            return None;
        };
        let is_its = |graph: &&crate::lang::check::Graph| {
            graph.name == line.graph && graph.model.node_weights().any(|it| it.place.span == *span)
        };
        let graph = program.graphs.iter().find(is_its)?;
        Some(Self { kind: graph.kind, graph: graph.name.clone(), id: id.to_string() })
    }
}

impl Debugger {
    /// Has the script's trace compared with its snapshot. It must come before any work.
    pub fn expect_trace(&mut self, snapshot: &str) {
        if let Some(test_run) = &mut self.test_run {
            test_run.expected =
                Some(lines_of(snapshot).into_iter().rev().map(String::from).collect());
        }
    }

    /// The same for its screenshots, whose snapshots are read by label.
    pub fn expect_pictures(&mut self, read: impl Fn(&str) -> Option<Vec<u8>> + Send + 'static) {
        if let Some(test_run) = &mut self.test_run {
            test_run.pictures = Some(Box::new(read));
        }
    }

    /// Stops playing the script at the current step.
    pub fn stop_running_test(&mut self) {
        if self.test_run.take().is_some() {
            self.history.cut_after(self.step());
            self.go_to(self.step(), None);
        }
    }

    pub(super) fn run_test_step(&mut self) {
        let is_compared = self.test_run.as_ref().is_some_and(|it| it.pictures.is_some());
        self.player.screenshots = is_compared.then(Vec::new);
        let end = self.run(Watch::default(), false).script_end;
        let screenshots = self.player.screenshots.take().unwrap_or_default();
        let (game, step) = (self.game().clone(), self.step());
        let Some(test_run) = &mut self.test_run else { return };
        let lines = std::mem::take(&mut self.lines);
        screenshots.into_iter().for_each(|taken| test_run.compare_picture(taken));
        test_run.compare(game.program(true), &lines, step, matches!(end, Some(Ok(()))));
        if let Some(end) = end {
            let difference = self.test_run.take().and_then(|test_run| test_run.difference);
            self.go_to_first_fault(difference, end.err().as_deref());
        }
    }

    fn go_to_first_fault(
        &mut self,
        difference: Option<(u64, String, Option<NodeName>)>,
        failure: Option<&Problem>,
    ) {
        let error = self.error_steps().next().zip(self.run_errors().next());
        let error = error.map(|((step, step_point), (problem, _))| {
            (step, Some(step_point), format!("Run error: {}", problem.in_one_line()), None)
        });
        let difference = difference.map(|(step, message, node)| (step, None, message, node));
        let failure = failure.map(|problem| {
            let notes =
                String::from_iter(problem.remarks_without_commands().map(|it| format!("; {it}")));
            (self.step(), None, problem.in_one_line() + &notes, None)
        });
        let also = failure.as_ref().map(|(.., message, _)| message.clone());
        let first =
            [error, failure, difference].into_iter().flatten().min_by_key(|(step, ..)| *step);
        let (step, step_point) = first
            .as_ref()
            .map_or((self.step(), None), |&(step, step_point, ..)| (step, step_point));
        self.go_to(step, step_point);
        self.news.push(News::ScriptEnded(first.map(|(_, _, message, node)| {
            match also.filter(|also| *also != message) {
                Some(also) => (format!("{message}. Later, {also}"), node),
                None => (message, node),
            }
        })));
    }
}
