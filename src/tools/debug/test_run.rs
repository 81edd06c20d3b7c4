//! Plays a script onto the timeline, and goes to the first thing that is wrong with it.

use super::{Debugger, News, NodeName};
use crate::base::Problem;
use crate::base::words::shortened;
use crate::game::script::Script;
use crate::lang::program::Program;
use crate::lang::vm::trace::{Line, Sort, TraceOptions, TraceText, without_padding};
use crate::lang::vm::watch::Watch;

pub struct TestRun {
    trace: TraceOptions,
    /// The snapshot's lines that are still to come, last first.
    expected: Option<Vec<String>>,
    text: TraceText,
    difference: Option<(u64, String, Option<NodeName>)>,
}

impl TestRun {
    pub fn new(script: &Script) -> Self {
        let (trace, text) = (script.trace_options().clone(), TraceText::default());
        Self { trace, expected: None, text, difference: None }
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
                self.expected = None;
                return;
            }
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
            test_run.expected = Some(snapshot.lines().rev().map(String::from).collect());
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
        let end = self.run(Watch::default(), false).script_end;
        let (game, step) = (self.game().clone(), self.step());
        let Some(test_run) = &mut self.test_run else { return };
        let lines = std::mem::take(&mut self.lines);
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
            (step, Some(step_point), format!("Run error: {}", problem.message()), None)
        });
        let difference = difference.map(|(step, message, node)| (step, None, message, node));
        let failure = failure.map(|problem| {
            let notes = problem.notes.iter().map(|note| format!("; {note}")).collect::<String>();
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
