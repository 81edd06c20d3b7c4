//! Under the canvas: the problems, the log, the trace of a step, and the profile.

use egui::{Color32, Panel, Response, RichText, ScrollArea, Ui};

use self::ReportTab::{Log, Problems, Profile, Trace};
use super::profile::ProfileTab;
use crate::base::words::{capitalised, count, grouped};

use crate::editor::widgets::{self, LINE_HEIGHT, help_text, line, tabs, tinted_line};
use crate::editor::{Command, Commands, Model, Project, problems, style};
use crate::lang::vm::trace::TraceText;
use crate::tools::debug::{Debugger, NodeName};
use crate::tools::diagram::{Analysis, Diagram};

const MOST_TRACED: usize = 5000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReportTab {
    Problems,
    Log,
    Trace,
    Profile,
}

#[derive(Default)]
pub struct Reports {
    /// `None` while the panel is collapsed.
    pub open: Option<ReportTab>,
    pub profile: ProfileTab,
}

impl Reports {
    pub fn hot_cards(&self, diagram: &Diagram) -> Vec<(usize, f64)> {
        if self.open == Some(Profile) { self.profile.hot_cards(diagram) } else { Vec::new() }
    }

    pub fn show(&mut self, ui: &mut Ui, model: Model, shows_graph: bool) -> Commands {
        let (open, analysis, debugger) = (self.open, &model.project.analysis, model.debugger);
        let mut commands = Commands::new();
        let panel = match open {
            Some(_) => Panel::bottom("reports").default_size(170.0).min_size(90.0),
            None => Panel::bottom("folded reports"),
        };
        let frame = style::panel().inner_margin(egui::Margin::symmetric(6, 4));
        panel.resizable(open.is_some()).frame(frame).show(ui, |ui| {
            let commands = &mut commands;
            let titles = [
                (Problems, problems_title(analysis, debugger)),
                (Log, log_title(debugger)),
                (Trace, "Trace".into()),
                (Profile, "Profile".into()),
            ];
            ui.horizontal(|ui| {
                if let Some(clicked) = tabs(ui, open, &titles) {
                    self.open = (Some(clicked) != open).then_some(clicked);
                }
                if let (Some(Profile), Some(debugger)) = (open, debugger) {
                    self.profile.show_controls(ui, debugger, commands);
                }
            });
            ui.spacing_mut().item_spacing.y = 0.0;
            let scroll = ScrollArea::vertical().id_salt(open.map(|it| it as u8)).auto_shrink(false);
            match (open, debugger) {
                (Some(Problems), _) => {
                    _ = scroll.show(ui, |ui| problem_list(ui, model, shows_graph, commands))
                }
                (Some(Log), Some(debugger)) => log(ui, scroll, debugger, commands),
                (Some(Trace), Some(debugger)) => trace(ui, scroll, debugger, commands),
                (Some(Profile), _) => self.profile.show_lists(ui, commands),
                _ => {}
            }
        });
        commands
    }
}

fn problems_title(analysis: &Analysis, debugger: Option<&Debugger>) -> RichText {
    let problems = analysis.problems();
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let run_errors = debugger.map_or(0, |it| it.run_errors().len());
    let counts =
        [(errors, "error"), (run_errors, "run error"), (problems.len() - errors, "warning")];
    let counts = counts.into_iter().filter(|(many, _)| *many > 0);
    let counts = Vec::from_iter(counts.map(|(many, noun)| count(many, noun)));
    let color = if errors + run_errors > 0 { style::ERROR } else { style::WARNING };
    if counts.is_empty() {
        "No problems".into()
    } else {
        RichText::new(counts.join(", ")).color(color)
    }
}

fn log_title(debugger: Option<&Debugger>) -> RichText {
    match debugger.map_or(0, |debugger| debugger.printed().count()) {
        0 => "Log".into(),
        lines => format!("Log ({lines})").into(),
    }
}

fn problem_list(ui: &mut Ui, model: Model, shows_graph: bool, commands: &mut Commands) {
    let Model { project, graph, debugger } = model;
    let mut found: Vec<_> = project.analysis.problems().iter().collect();
    found.sort_by_key(|problem| !problem.is_error());
    for problem in &found {
        let severity = match problem.is_error() {
            true => ("error", style::ERROR),
            false => ("warning", style::WARNING),
        };
        let (node, place) =
            (problem.node.as_deref().unwrap_or_default(), problems::place(problem, project));
        let help = problem.help.as_deref().unwrap_or_default();
        let row = problem_line(ui, severity, [&place, node], &problem.message, help);
        let tooltip = format!("{place}\n{}\n{}", capitalised(&problem.message), capitalised(help));
        if row.on_hover_text(tooltip.trim()).clicked() {
            commands.extend(problems::reveal(problem, &project.analysis.sources, project));
        }
    }
    if shows_graph {
        let unreached = graph.diagram.cards.iter().filter(|card| !card.is_reached);
        for (card, error) in unreached.filter_map(|card| Some((card, card.error.as_ref()?))) {
            let label = ("error if connected", style::DIM);
            if problem_line(ui, label, ["", &card.id], error, "").clicked() {
                commands.push(Command::Reveal(graph.path.clone(), Some(card.id.clone())));
            }
        }
    }
    match debugger.filter(|debugger| debugger.run_errors().len() > 0) {
        Some(debugger) => run_errors(ui, project, debugger, commands),
        None if found.is_empty() => help_text(ui, "The checker finds nothing wrong."),
        None => {}
    }
}

/// The end of a long line is cut off, so the place comes before the message.
fn problem_line(
    ui: &mut Ui,
    label: (&str, Color32),
    [place, node]: [&str; 2],
    text: &str,
    note: &str,
) -> Response {
    let mut words = widgets::tinted(&[label, (place, style::DIM), (node, style::ACCENT)]);
    for (text, color) in [(&*capitalised(text), style::TEXT), (note, style::DIM)] {
        widgets::append_marked(&mut words, &format!("  {text}"), 13.0, color);
    }
    widgets::line(ui, words, false)
}

fn run_errors(ui: &mut Ui, project: &Project, debugger: &Debugger, commands: &mut Commands) {
    for (problem, times) in debugger.run_errors() {
        let details =
            format!("×{}  {}", grouped(times), problem.notes.first().map_or("", String::as_str));
        let (node, place) =
            (problem.node.as_deref().unwrap_or_default(), problems::place(problem, project));
        let label = ("run error", style::ERROR);
        let row = problem_line(ui, label, [&place, node], problem.message(), &details);
        let tooltip = [&[place, capitalised(problem.message())], &problem.notes[..]].concat();
        if row.on_hover_text(tooltip.join("\n")).clicked() {
            commands.extend(problems::reveal(problem, &debugger.program().sources, project));
        }
    }
}

fn log(ui: &mut Ui, scroll: ScrollArea, debugger: &Debugger, commands: &mut Commands) {
    let (lines, mut clicked): (Vec<_>, _) = (debugger.printed().collect(), None);
    if lines.is_empty() {
        help_text(ui, "Lines printed by log nodes appear here.");
    }
    scroll.stick_to_bottom(true).show_rows(ui, LINE_HEIGHT, lines.len(), |ui, range| {
        for (step, text) in &lines[range] {
            let row = tinted_line(ui, &[(&grouped(*step), style::DIM), (text, style::TEXT)]);
            clicked = clicked.or(row.on_hover_text("Go to this step").clicked().then_some(*step));
        }
    });
    commands.extend(clicked.map(|step| Command::debug(move |it| it.go_to(step, None))));
}

fn trace(ui: &mut Ui, scroll: ScrollArea, debugger: &Debugger, commands: &mut Commands) {
    let lines = if debugger.is_running() { &[] } else { debugger.trace() };
    let (lines, mut text, mut clicked) =
        (&lines[..lines.len().min(MOST_TRACED)], String::new(), None);
    TraceText::default().write_in_columns(lines, &mut text);
    let rows: Vec<_> = text.lines().filter(|row| row.starts_with(' ')).zip(lines).collect();
    if rows.is_empty() {
        match debugger.is_running() {
            true => help_text(ui, "Pause to see all that ran in a step."),
            false => help_text(ui, "No node ran in this step."),
        }
    }
    scroll.show_rows(ui, LINE_HEIGHT, rows.len(), |ui, range| {
        for (row, traced) in &rows[range] {
            if line(ui, RichText::new(*row).monospace(), false).clicked() {
                clicked = NodeName::traced(debugger.program(), traced);
            }
        }
    });
    commands.extend(clicked.map(Command::RevealNode));
}
