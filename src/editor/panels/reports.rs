//! Under the canvas: the problems, the log, the trace of a step, and the profile.

use egui::{Color32, Panel, Response, RichText, ScrollArea, Ui};

use self::ReportTab::{Log, Problems, Profile, Trace};
use super::profile::ProfileTab;
use crate::base::words::{capitalised, count, grouped};

use crate::editor::widgets::{LINE_HEIGHT, help_text, line, tabs, tinted_line};
use crate::editor::{Command, Commands, Model, Project, style};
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
                    _ = scroll.show(ui, |ui| problems(ui, model, shows_graph, commands))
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

fn problems(ui: &mut Ui, model: Model, shows_graph: bool, commands: &mut Commands) {
    let Model { project: Project { analysis, .. }, graph, debugger } = model;
    let mut problems: Vec<_> = analysis.problems().iter().collect();
    problems.sort_by_key(|problem| !problem.is_error());
    for problem in &problems {
        let severity = match problem.is_error() {
            true => ("error", style::ERROR),
            false => ("warning", style::WARNING),
        };
        let (path, help) = (&problem.path, problem.help.as_deref().unwrap_or_default());
        let (node, place) =
            (problem.node.as_deref().unwrap_or_default(), format!("{path}:{}", problem.line));
        let row = problem_line(ui, severity, node, &problem.message, [help, &place]);
        let tooltip = format!("{}\n{}", capitalised(&problem.message), capitalised(help));
        if row.on_hover_text(tooltip.trim()).clicked() {
            commands.push(Command::Reveal(path.to_string(), problem.node.clone()));
        }
    }
    if shows_graph {
        let unreached = graph.diagram.cards.iter().filter(|card| !card.is_reached);
        for (card, error) in unreached.filter_map(|card| Some((card, card.error.as_ref()?))) {
            let label = ("error if connected", style::DIM);
            if problem_line(ui, label, &card.id, error, [""; 2]).clicked() {
                commands.push(Command::Reveal(graph.path.clone(), Some(card.id.clone())));
            }
        }
    }
    match debugger.filter(|debugger| debugger.run_errors().len() > 0) {
        Some(debugger) => run_errors(ui, analysis, debugger, commands),
        None if problems.is_empty() => help_text(ui, "The checker finds nothing wrong."),
        None => {}
    }
}

fn problem_line(
    ui: &mut Ui,
    label: (&str, Color32),
    node: &str,
    text: &str,
    notes: [&str; 2],
) -> Response {
    let (text, [first, second]) = (capitalised(text), notes.map(|note| (note, style::DIM)));
    tinted_line(ui, &[label, (node, style::ACCENT), (&text, style::TEXT), first, second])
}

fn run_errors(ui: &mut Ui, analysis: &Analysis, debugger: &Debugger, commands: &mut Commands) {
    for (problem, times) in debugger.run_errors() {
        let details =
            format!("×{}  {}", grouped(times), problem.notes.first().map_or("", String::as_str));
        let (label, node) =
            (("run error", style::ERROR), problem.node.as_deref().unwrap_or_default());
        let row = problem_line(ui, label, node, problem.message(), [&details, ""]);
        if row.on_hover_text(problem.notes.join("\n")).clicked() {
            let mut paths = analysis.graphs().map(|(.., path)| path);
            let path = paths.find(|path| problem.path.ends_with(path));
            commands.extend(path.map(|path| Command::Reveal(path.into(), Some(node.into()))));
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
