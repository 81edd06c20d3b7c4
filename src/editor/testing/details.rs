//! One test: what can be done with it, why it fails, and how it differs from its snapshots.

use egui::{Button, Frame, Label, RichText, Ui};

use super::actions::{TestAction, ask_for_name};
use super::run::TestResult;
use super::{Status, TestsPage, show_freshness};
use crate::base::Problem;
use crate::base::words::{capitalised, count, printable, shortened};
use crate::content::format::json::parse_value;
use crate::content::format::{Folder, decode_text};
use crate::editor::widgets::{bold, dim, error_text, help_text, marked, section, tool};
use crate::editor::{Command, Commands, Project, problems, style};
use crate::tools::testing::files::name_of;
use crate::tools::testing::{Difference, Failure};

impl TestsPage {
    pub(super) fn show_test(
        &mut self,
        ui: &mut Ui,
        script: &str,
        project: &Project,
        commands: &mut Commands,
    ) {
        if self.about.0 != script {
            self.about = (script.into(), about(project, script).unwrap_or_default());
        }
        let (mark, words, color) = self.suite.status(script).look();
        ui.horizontal_wrapped(|ui| {
            ui.heading(printable(name_of(script)));
            ui.colored_label(color, format!("{mark} {words}"));
            if let Some(result) = self.suite.result(script) {
                ui.label(dim(format!("{:.2} s", result.outcome.time.as_secs_f64())));
            }
        });
        if !self.about.1.is_empty() {
            ui.label(marked(&self.about.1, 13.0, style::DIM));
        }
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| self.show_actions(ui, script, project, commands));
        if let Some(result) = self.suite.result(script) {
            show_freshness(ui, self.suite.staleness(script), project);
            show_result(ui, result, project, commands);
        }
    }

    fn show_actions(
        &mut self,
        ui: &mut Ui,
        script: &str,
        project: &Project,
        commands: &mut Commands,
    ) {
        let (status, can_run) = (self.suite.status(script), project.analysis.game.is_some());
        let action = |action: fn(String) -> TestAction| Command::Test(action(script.into()));
        if tool(ui, "Run", "Run only this test", can_run && status != Status::Waiting) {
            self.suite.run(script);
        }
        let help = "Play it on the timeline, and stop where it first fails or differs";
        if tool(ui, "Open", help, can_run) {
            commands.push(action(TestAction::Open));
        }
        if matches!(status, Status::Differs | Status::Failed) {
            let refusal = match status {
                Status::Failed => Some("The snapshots of a test that fails cannot be accepted"),
                _ => {
                    self.suite.staleness(script).map(|_| "This result is out of date: run it again")
                }
            };
            let accept = Button::new("Accept").selected(refusal.is_none());
            let accept = ui.add_enabled(refusal.is_none(), accept);
            let accept = accept.on_disabled_hover_text(refusal.unwrap_or_default());
            if accept.on_hover_text("Make what is shown below the test's snapshots").clicked() {
                commands.push(action(TestAction::Accept));
            }
        }
        ui.add_space(12.0);
        if tool(ui, "Rename", "Rename the test and its snapshots (F2)", true) {
            commands.push(ask_for_name(script));
        }
        if tool(ui, "Delete", "Delete the test and its snapshots", true) {
            commands.push(action(TestAction::AskToDelete));
        }
    }
}

fn about(project: &Project, script: &str) -> Option<String> {
    let json = parse_value(&decode_text(&project.workspace.draft().read(script).ok()?).text)?;
    Some(shortened(json.get("about")?.as_str()?, 1000).into())
}

fn show_result(ui: &mut Ui, result: &TestResult, project: &Project, commands: &mut Commands) {
    let TestResult { outcome, comparisons, .. } = result;
    for failure in &outcome.failures {
        match failure {
            Failure::Message(message) => _ = ui.label(error_text(message)),
            Failure::Problem(problem) => show_problem(ui, problem, project, commands),
            Failure::Script(report) => {
                let errors = report.problems().iter().filter(|problem| problem.is_error());
                errors.for_each(|error| show_problem(ui, error, project, commands));
            }
        }
    }
    let printed = outcome.last_printed();
    if !outcome.failures.is_empty() && !printed.is_empty() {
        section(ui, "Last printed", |_| {});
        printed.iter().for_each(|line| _ = ui.monospace(printable(&shortened(line, 200))));
    }
    if outcome.mismatches.len() > 1 {
        help_text(ui, &format!("{} differ.", count(outcome.mismatches.len(), "file")));
    }
    // A trace's diff may be long, so it comes last.
    for (mismatch, comparison) in outcome.mismatches.iter().zip(comparisons).rev() {
        ui.add_space(10.0);
        ui.label(bold(printable(&mismatch.path)));
        let words = match &mismatch.difference {
            Some(difference) => format!("It {}.", difference.words().replace('\n', " ")),
            None => "There is no such snapshot yet. This run gave:".into(),
        };
        ui.label(marked(&words, 13.0, style::TEXT));
        if let Some(Difference::Drift(drift)) = &mismatch.difference {
            show_problem(ui, drift, project, commands);
        }
        ui.push_id(&mismatch.path, |ui| comparison.show(ui));
    }
    for warning in outcome.warnings.iter().flat_map(|report| report.problems()) {
        show_problem(ui, warning, project, commands);
    }
}

/// Its place, which leads there if the editor can show it, then its message and its line of the file.
pub fn show_problem(ui: &mut Ui, problem: &Problem, project: &Project, commands: &mut Commands) {
    let color = if problem.is_error() { style::ERROR } else { style::WARNING };
    ui.add_space(6.0);
    Frame::NONE.fill(style::PANEL).corner_radius(6).inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let mut place = problems::place(problem, project);
        place.extend(problem.node.iter().map(|node| format!(", in {node}")));
        if problem.path.starts_with("tests/") {
            ui.label(dim(place));
        } else if ui.link(place).clicked() {
            commands.extend(problems::reveal(problem, &project.analysis.sources, project));
        }
        ui.label(marked(&capitalised(problem.message()), 13.0, color));
        if !problem.excerpt.trim().is_empty() {
            ui.add(Label::new(RichText::new(problem.excerpt.trim()).monospace()).selectable(true));
        }
        problem
            .remarks_without_commands()
            .for_each(|remark| _ = ui.label(marked(remark, 13.0, style::DIM)));
    });
}
