//! The Tests page: the list of tests, the result of one, and the coverage of all.

mod actions;
mod comparison;
mod coverage;
mod details;
mod run;
mod suite;

use std::any::Any;

use egui::{Button, Color32, Event, Frame, Key, ProgressBar, ScrollArea, Ui, vec2};

pub use actions::TestAction;
pub use suite::Status;

use super::widgets::{LINE_HEIGHT, caution, dim, error_text, help_text, line, section, tinted};
use super::{Command, Commands, Model, Page, Project, style};
use crate::base::words::{count, printable};
use crate::tools::testing::files::name_of;
use suite::Suite;

#[derive(Default)]
pub struct TestsPage {
    pub suite: Suite,
    /// The script whose result is shown. With none, the coverage is.
    selected: Option<String>,
    /// A script, and what it says that it is for.
    about: (String, String),
    is_coverage_on_canvas: bool,
}

impl TestsPage {
    pub fn among(pages: &mut [Box<dyn Page>]) -> &mut Self {
        let mut pages = pages.iter_mut().map(|page| page.as_mut() as &mut dyn Any);
        pages.find_map(|page| page.downcast_mut()).expect("the editor has this page")
    }

    fn show_buttons(&mut self, ui: &mut Ui, project: &Project, commands: &mut Commands) {
        let (size, can_run) = (vec2(ui.available_width(), 26.0), project.analysis.game.is_some());
        if let Some((done, total)) = self.suite.progress() {
            if ui.add(Button::new("Stop").min_size(size)).clicked() {
                self.suite.stop();
            }
            let bar = ProgressBar::new(done as f32 / total as f32).desired_height(size.y);
            ui.add(bar.corner_radius(4).text(format!("{done} of {total} done")));
            return;
        }
        let can_run_all = can_run && !self.suite.scripts.is_empty();
        let run = Button::new("Run all tests").min_size(size).selected(can_run_all);
        if ui.add_enabled(can_run_all, run).on_hover_text("Ctrl+T").clicked() {
            self.suite.run_all();
        }
        let record = ui.add_enabled(can_run, Button::new("Record a new test").min_size(size));
        if record.on_hover_text("Start the game again, and keep what you play").clicked() {
            commands.push(Command::Test(TestAction::Record));
        }
    }

    fn show_list(&mut self, ui: &mut Ui) {
        let Self { suite, selected, .. } = self;
        ui.spacing_mut().item_spacing.y = 0.0;
        if line(ui, "Summary and coverage", selected.is_none()).clicked() {
            *selected = None;
        }
        section(ui, &count(suite.scripts.len(), "test"), |_| {});
        let scroll = ScrollArea::vertical().auto_shrink(false);
        scroll.show_rows(ui, LINE_HEIGHT, suite.scripts.len(), |ui, rows| {
            for script in &suite.scripts[rows] {
                let ((mark, words, color), name) =
                    (suite.status(script).look(), printable(name_of(script)));
                let is_stale = suite.staleness(script).is_some();
                let [color, ink] = if is_stale { [style::DIM; 2] } else { [color, style::TEXT] };
                let row = line(
                    ui,
                    tinted(&[(mark, color), (&name, ink)]),
                    selected.as_ref() == Some(script),
                );
                let remark = if is_stale { " (out of date)" } else { "" };
                if row.on_hover_text(format!("{name}: {words}{remark}")).clicked() {
                    *selected = Some(script.clone());
                }
            }
        });
    }

    fn show_summary(&mut self, ui: &mut Ui, project: &Project, commands: &mut Commands) {
        let suite = &self.suite;
        if suite.scripts.is_empty() {
            ui.heading("This game has no tests yet");
            ui.label(
                "A test replays what you did in the game, and tells you when a later change makes the \
                 game behave differently. Press Record, play for a while, and save.",
            );
            let can_run = project.analysis.game.is_some();
            let record = Button::new("Record the first test").min_size(vec2(160.0, 28.0));
            if ui.horizontal(|ui| ui.add_enabled(can_run, record.selected(true))).inner.clicked() {
                commands.push(Command::Test(TestAction::Record));
            }
            return;
        }
        ui.heading("Summary");
        let statuses = Vec::from_iter(suite.scripts.iter().map(|script| suite.status(script)));
        ui.horizontal_wrapped(|ui| {
            use Status::*;
            for status in [Failed, Differs, Passed, Waiting, NotRun] {
                let (mark, words, color) = status.look();
                let many = statuses.iter().filter(|it| **it == status).count();
                if many > 0 {
                    ui.colored_label(color, format!("{mark} {many} {words}"));
                    ui.add_space(8.0);
                }
            }
        });
        match suite.has_results() {
            true => show_freshness(ui, suite.any_staleness(), project),
            false => _ = ui.label(dim("Run the tests to see their results, and what they cover.")),
        }
        self.show_coverage(ui, commands);
    }
}

impl Page for TestsPage {
    fn title(&self) -> &'static str {
        "Tests"
    }

    fn show_side(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        self.suite.survey(model.project);
        self.selected.take_if(|script| !self.suite.scripts.contains(script));
        ui.add_space(2.0);
        ui.vertical_centered(|ui| self.show_buttons(ui, model.project, commands));
        ui.add_space(6.0);
        self.show_list(ui);
    }

    fn show_middle(&mut self, ui: &mut Ui, Model { project, .. }: Model, commands: &mut Commands) {
        let scroll = ScrollArea::vertical().id_salt(&self.selected).auto_shrink(false);
        scroll.show(ui, |ui| {
            Frame::NONE.inner_margin(16).show(ui, |ui| {
                if let Some(error) = project.analysis.problems().iter().find(|it| it.is_error()) {
                    ui.label(error_text(
                        "Tests cannot run while the game has errors. The first is:",
                    ));
                    details::show_problem(ui, error, project, commands);
                    ui.add_space(10.0);
                } else if let Some(cause) =
                    self.suite.unlisted.as_ref().or(self.suite.failure.as_ref())
                {
                    ui.label(error_text(&format!("The tests could not run: {cause}")));
                }
                match self.selected.clone() {
                    Some(script) => self.show_test(ui, &script, project, commands),
                    None => self.show_summary(ui, project, commands),
                }
            })
        });
    }

    fn shortcut(&mut self, event: &Event, _: Model) -> Option<Command> {
        let &Event::Key { key, pressed: true, .. } = event else { return None };
        let scripts = &self.suite.scripts;
        let at = scripts.iter().position(|script| Some(script) == self.selected.as_ref());
        let next = match key {
            Key::ArrowUp => at?.checked_sub(1),
            Key::ArrowDown => {
                Some(at.map_or(0, |at| at + 1)).filter(|at| *at < scripts.len()).or(at)
            }
            Key::F2 => return self.selected.as_deref().map(actions::ask_for_name),
            Key::Delete => {
                return Some(Command::Test(TestAction::AskToDelete(self.selected.clone()?)));
            }
            _ => return None,
        };
        self.selected = next.map(|at| scripts[at].clone());
        Some(Command::DONE)
    }

    fn turn_to(&mut self, _: &[String], _: Model) -> bool {
        false
    }
}

impl Status {
    /// Its mark, its words and its colour.
    fn look(self) -> (&'static str, &'static str, Color32) {
        match self {
            Self::NotRun => ("○", "not run", style::DIM),
            Self::Waiting => ("⏵", "running", style::ACCENT),
            Self::Passed => ("✔", "passed", style::GOOD),
            Self::Differs => ("⚠", "to review", style::WARNING),
            Self::Failed => ("✖", "failed", style::ERROR),
        }
    }
}

/// A result that is not out of date is of the files as they now stand, saved or not.
fn show_freshness(ui: &mut Ui, staleness: Option<&str>, project: &Project) {
    match staleness {
        Some(cause) => caution(ui, &format!("Out of date: {cause} since this ran.")),
        None if project.workspace.is_unsaved() => caution(ui, "Ran with your unsaved edits."),
        None => help_text(ui, "Ran on the saved files."),
    }
}
