//! Under the canvas: the problems, the log, the trace of a step, and the profile.

use egui::{Context, RichText, ScrollArea, TopBottomPanel, Ui};

use super::none_yet;
use crate::base::words::{capitalised, count, grouped};
use crate::editor::widgets::{LINE_HEIGHT, line, tabs, tinted};
use crate::editor::{Editor, style};
use crate::lang::vm::trace::TraceText;
use crate::tools::debug::NodeName;

const MOST_TRACED: usize = 5000;

#[derive(Clone, Copy, PartialEq)]
pub enum Report {
    Problems,
    Log,
    Trace,
    Profile,
}

impl Editor {
    pub(in crate::editor) fn reports(&mut self, context: &Context) {
        let panel = match self.panels.report {
            Some(_) => TopBottomPanel::bottom("reports")
                .resizable(true)
                .default_height(170.0)
                .min_height(90.0),
            None => TopBottomPanel::bottom("folded reports"),
        };
        panel.frame(style::panel().inner_margin(egui::Margin::symmetric(6, 4))).show(
            context,
            |ui| {
                let titles = [
                    (Report::Problems, self.problems_title()),
                    (Report::Log, self.log_title()),
                    (Report::Trace, "Trace".into()),
                    (Report::Profile, "Profile".into()),
                ];
                let shown = self.panels.report;
                let bar = ui.horizontal(|ui| {
                    let clicked = tabs(ui, shown, &titles);
                    if self.panels.wants_profile() {
                        self.profile_controls(ui);
                    }
                    clicked
                });
                if let Some(clicked) = bar.inner {
                    self.panels.report = Some(clicked).filter(|clicked| Some(*clicked) != shown);
                }
                ui.spacing_mut().item_spacing.y = 0.0;
                let scroll =
                    ScrollArea::vertical().id_salt(shown.map(|it| it as u8)).auto_shrink(false);
                match shown {
                    Some(Report::Problems) => _ = scroll.show(ui, |ui| self.problems(ui)),
                    Some(Report::Log) => self.log(ui, scroll),
                    Some(Report::Trace) => self.trace(ui, scroll),
                    Some(Report::Profile) => self.profile_lists(ui),
                    None => {}
                }
            },
        );
    }

    fn problems_title(&self) -> RichText {
        let problems = self.project.analysis.problems();
        let errors = problems.iter().filter(|problem| problem.is_error()).count();
        let run_errors = self.session.debugger.as_ref().map_or(0, |it| it.run_errors().len());
        let counts =
            [(errors, "error"), (run_errors, "run error"), (problems.len() - errors, "warning")];
        let counts: Vec<String> = counts
            .iter()
            .filter(|(many, _)| *many > 0)
            .map(|(many, noun)| count(*many, noun))
            .collect();
        match counts.is_empty() {
            true => "No problems".into(),
            false => RichText::new(counts.join(", ")).color(if errors + run_errors > 0 {
                style::ERROR
            } else {
                style::WARNING
            }),
        }
    }

    fn log_title(&self) -> RichText {
        match self.session.debugger.as_ref().map_or(0, |debugger| debugger.printed().count()) {
            0 => "Log".into(),
            lines => format!("Log ({lines})").into(),
        }
    }

    fn problems(&mut self, ui: &mut Ui) {
        let mut clicked = None;
        let mut problems: Vec<_> = self.project.analysis.problems().iter().collect();
        problems.sort_by_key(|problem| !problem.is_error());
        for problem in &problems {
            let (word, color) = if problem.is_error() {
                ("error", style::ERROR)
            } else {
                ("warning", style::WARNING)
            };
            let (path, help) = (&problem.path, problem.help.as_deref().unwrap_or_default());
            let place = format!("{path}:{}", problem.line);
            let message = capitalised(&problem.message);
            let node = problem.node.as_deref().unwrap_or_default();
            let words = tinted(&[
                (word, color),
                (node, style::ACCENT),
                (&message, style::TEXT),
                (help, style::DIM),
                (&place, style::DIM),
            ]);
            if line(ui, words, false)
                .on_hover_text(format!("{message}\n{}", capitalised(help)).trim())
                .clicked()
            {
                clicked = Some((path.to_string(), problem.node.clone()));
            }
        }
        let unreached = self
            .graph
            .diagram
            .cards
            .iter()
            .filter(|card| !card.is_reached && !self.shows_game_file);
        for (card, error) in unreached.filter_map(|card| Some((card, card.error.as_ref()?))) {
            let words = tinted(&[
                ("once wired", style::DIM),
                (&card.id, style::ACCENT),
                (&capitalised(error), style::TEXT),
            ]);
            clicked = clicked.or(line(ui, words, false)
                .clicked()
                .then(|| (self.graph.path.clone(), Some(card.id.clone()))));
        }
        let is_clean = problems.is_empty();
        if let Some((path, node)) = clicked {
            self.reveal(&path, node.as_deref());
        }
        if !self.run_errors(ui) && is_clean {
            none_yet(ui, "The checker finds nothing wrong.");
        }
    }

    /// Says whether there are any.
    fn run_errors(&mut self, ui: &mut Ui) -> bool {
        let Some(debugger) = &self.session.debugger else { return false };
        let mut clicked = None;
        for (problem, times) in debugger.run_errors() {
            let details = format!(
                "×{}  {}",
                grouped(times),
                problem.notes.first().map_or("", String::as_str)
            );
            let (node, message) =
                (problem.node.as_deref().unwrap_or_default(), capitalised(problem.message()));
            let words = tinted(&[
                ("run error", style::ERROR),
                (node, style::ACCENT),
                (&message, style::TEXT),
                (&details, style::DIM),
            ]);
            if line(ui, words, false).on_hover_text(problem.notes.join("\n")).clicked() {
                let mut paths = self.project.analysis.graphs().map(|(.., path)| path);
                clicked = paths
                    .find(|path| problem.path.ends_with(path))
                    .map(|path| (path.to_string(), node.to_string()));
            }
        }
        let has_any = debugger.run_errors().len() > 0;
        clicked.iter().for_each(|(path, node)| self.reveal(path, Some(node)));
        has_any
    }

    fn log(&mut self, ui: &mut Ui, scroll: ScrollArea) {
        let Some(debugger) = &mut self.session.debugger else { return };
        let (lines, mut clicked): (Vec<_>, _) = (debugger.printed().collect(), None);
        if lines.is_empty() {
            none_yet(ui, "What log nodes print shows here.");
        }
        scroll.stick_to_bottom(true).show_rows(ui, LINE_HEIGHT, lines.len(), |ui, range| {
            for (step, text) in &lines[range] {
                let row =
                    line(ui, tinted(&[(&grouped(*step), style::DIM), (text, style::TEXT)]), false);
                clicked =
                    clicked.or(row.on_hover_text("Go to this step").clicked().then_some(*step));
            }
        });
        clicked.into_iter().for_each(|step| debugger.go_to(step, None));
    }

    fn trace(&mut self, ui: &mut Ui, scroll: ScrollArea) {
        let Some(debugger) = &self.session.debugger else { return };
        let lines = if debugger.is_running() { &[] } else { debugger.trace() };
        let (lines, mut text, mut clicked) =
            (&lines[..lines.len().min(MOST_TRACED)], String::new(), None);
        TraceText::default().write(lines, &mut text);
        let rows: Vec<_> = text.lines().filter(|row| row.starts_with(' ')).zip(lines).collect();
        if rows.is_empty() {
            none_yet(
                ui,
                if debugger.is_running() {
                    "Pause to see all that ran in a step."
                } else {
                    "No node ran in this step."
                },
            );
        }
        scroll.show_rows(ui, LINE_HEIGHT, rows.len(), |ui, range| {
            for (row, traced) in &rows[range] {
                if line(ui, RichText::new(*row).monospace(), false).clicked() {
                    clicked = NodeName::traced(debugger.program(), traced);
                }
            }
        });
        clicked.iter().for_each(|node| self.reveal_node(node));
    }
}
