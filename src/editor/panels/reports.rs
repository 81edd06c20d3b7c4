//! Under the canvas: the problems, the log, the trace of a step, and the profile.

use egui::{Context, RichText, ScrollArea, TopBottomPanel, Ui};

use super::profile::ProfileTab;
use crate::base::words::{capitalised, count, grouped};
use crate::editor::open_graph::OpenGraph;
use crate::editor::widgets::{LINE_HEIGHT, help_text, line, tabs, tinted};
use crate::editor::{Command, Commands, style};
use crate::lang::vm::trace::TraceText;
use crate::tools::debug::{Debugger, NodeName};
use crate::tools::diagram::{Analysis, Diagram};

const MOST_TRACED: usize = 5000;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Problems,
    Log,
    Trace,
    Profile,
}

#[derive(Default)]
pub struct Reports {
    /// `None` while the panel is collapsed.
    open: Option<Tab>,
    pub profile: ProfileTab,
}

impl Reports {
    pub fn open_problems(&mut self) {
        self.open = Some(Tab::Problems);
    }

    pub fn shows_trace(&self) -> bool {
        self.open == Some(Tab::Trace)
    }

    pub fn shows_profile(&self) -> bool {
        self.open == Some(Tab::Profile)
    }

    pub fn hot_cards(&self, diagram: &Diagram) -> Vec<(usize, f64)> {
        if self.shows_profile() { self.profile.hot_cards(diagram) } else { Vec::new() }
    }

    pub fn show(
        &mut self,
        context: &Context,
        analysis: &Analysis,
        graph: Option<&OpenGraph>,
        debugger: Option<&Debugger>,
        commands: &mut Commands,
    ) {
        let open = self.open;
        let panel = match open {
            Some(_) => TopBottomPanel::bottom("reports")
                .resizable(true)
                .default_height(170.0)
                .min_height(90.0),
            None => TopBottomPanel::bottom("folded reports"),
        };
        let frame = style::panel().inner_margin(egui::Margin::symmetric(6, 4));
        panel.frame(frame).show(context, |ui| {
            let titles = [
                (Tab::Problems, problems_title(analysis, debugger)),
                (Tab::Log, log_title(debugger)),
                (Tab::Trace, "Trace".into()),
                (Tab::Profile, "Profile".into()),
            ];
            ui.horizontal(|ui| {
                if let Some(clicked) = tabs(ui, open, &titles) {
                    self.open = (Some(clicked) != open).then_some(clicked);
                }
                if let (Some(Tab::Profile), Some(debugger)) = (open, debugger) {
                    self.profile.show_controls(ui, debugger, commands);
                }
            });
            ui.spacing_mut().item_spacing.y = 0.0;
            let scroll = ScrollArea::vertical().id_salt(open.map(|it| it as u8)).auto_shrink(false);
            match (open, debugger) {
                (Some(Tab::Problems), _) => {
                    _ = scroll.show(ui, |ui| problems(ui, analysis, graph, debugger, commands))
                }
                (Some(Tab::Log), Some(debugger)) => log(ui, scroll, debugger, commands),
                (Some(Tab::Trace), Some(debugger)) => trace(ui, scroll, debugger, commands),
                (Some(Tab::Profile), _) => self.profile.show_lists(ui, commands),
                _ => {}
            }
        });
    }
}

fn problems_title(analysis: &Analysis, debugger: Option<&Debugger>) -> RichText {
    let problems = analysis.problems();
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let run_errors = debugger.map_or(0, |it| it.run_errors().len());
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

fn log_title(debugger: Option<&Debugger>) -> RichText {
    match debugger.map_or(0, |debugger| debugger.printed().count()) {
        0 => "Log".into(),
        lines => format!("Log ({lines})").into(),
    }
}

fn problems(
    ui: &mut Ui,
    analysis: &Analysis,
    graph: Option<&OpenGraph>,
    debugger: Option<&Debugger>,
    commands: &mut Commands,
) {
    let mut problems: Vec<_> = analysis.problems().iter().collect();
    problems.sort_by_key(|problem| !problem.is_error());
    for problem in &problems {
        let (word, color) =
            if problem.is_error() { ("error", style::ERROR) } else { ("warning", style::WARNING) };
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
            commands.push(Command::Reveal(path.to_string(), problem.node.clone()));
        }
    }
    if let Some(graph) = graph {
        let unreached = graph.diagram.cards.iter().filter(|card| !card.is_reached);
        for (card, error) in unreached.filter_map(|card| Some((card, card.error.as_ref()?))) {
            let words = tinted(&[
                ("error if connected", style::DIM),
                (&card.id, style::ACCENT),
                (&capitalised(error), style::TEXT),
            ]);
            if line(ui, words, false).clicked() {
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

fn run_errors(ui: &mut Ui, analysis: &Analysis, debugger: &Debugger, commands: &mut Commands) {
    for (problem, times) in debugger.run_errors() {
        let details =
            format!("×{}  {}", grouped(times), problem.notes.first().map_or("", String::as_str));
        let (node, message) =
            (problem.node.as_deref().unwrap_or_default(), capitalised(problem.message()));
        let words = tinted(&[
            ("run error", style::ERROR),
            (node, style::ACCENT),
            (&message, style::TEXT),
            (&details, style::DIM),
        ]);
        if line(ui, words, false).on_hover_text(problem.notes.join("\n")).clicked() {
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
            let row =
                line(ui, tinted(&[(&grouped(*step), style::DIM), (text, style::TEXT)]), false);
            clicked = clicked.or(row.on_hover_text("Go to this step").clicked().then_some(*step));
        }
    });
    commands.extend(clicked.map(|step| Command::debug(move |it| it.go_to(step, None))));
}

fn trace(ui: &mut Ui, scroll: ScrollArea, debugger: &Debugger, commands: &mut Commands) {
    let lines = if debugger.is_running() { &[] } else { debugger.trace() };
    let (lines, mut text, mut clicked) =
        (&lines[..lines.len().min(MOST_TRACED)], String::new(), None);
    TraceText::default().write(lines, &mut text);
    let rows: Vec<_> = text.lines().filter(|row| row.starts_with(' ')).zip(lines).collect();
    if rows.is_empty() {
        help_text(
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
    commands.extend(clicked.map(Command::RevealNode));
}
