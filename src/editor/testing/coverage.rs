//! What the tests have run: a figure for each graph, and the bar over a canvas that shows it.

use egui::{Align2, Area, Context, Id, ProgressBar, Rect, Ui, vec2};

use super::{TestAction, TestsPage};
use crate::base::words::{count, printable};
use crate::editor::open_graph::OpenGraph;
use crate::editor::widgets::{bold, caption, cell, dim, help_text, icon_button, section, tool};
use crate::editor::{Command, Commands, Project, style};
use crate::game::script::{GraphCoverage, tally};

impl TestsPage {
    pub(super) fn show_coverage(&mut self, ui: &mut Ui, commands: &mut Commands) {
        let (graphs, tests) = (&self.suite.coverage, self.suite.scripts.len());
        if graphs.is_empty() {
            return;
        }
        ui.add_space(10.0);
        section(ui, "Coverage", |ui| {
            ui.checkbox(&mut self.is_coverage_on_canvas, "Show on the canvas")
        });
        let by = match self.suite.covering {
            some if some < tests => format!("{some} of the {}", count(tests, "test")),
            _ => "the tests".into(),
        };
        help_text(ui, &format!("What {by} ran. Click a graph to see what is left."));
        show_row(ui, tally(graphs), |ui| _ = ui.label(bold("All graphs")));
        for graph in graphs {
            show_row(ui, tally([graph]), |ui| {
                if ui.link(printable(&graph.name)).clicked() {
                    self.is_coverage_on_canvas = true;
                    let first = gaps(graph).first().map(|id| id.to_string());
                    commands.push(Command::Reveal(graph.path.clone(), first));
                }
            });
        }
    }

    /// What to mark on a graph's canvas.
    pub fn coverage_of(&self, path: &str) -> Option<&GraphCoverage> {
        let graphs = self.is_coverage_on_canvas.then_some(&self.suite.coverage)?;
        graphs.iter().find(|graph| graph.path == path)
    }

    pub fn show_coverage_bar(
        &mut self,
        context: &Context,
        canvas: Rect,
        graph: &OpenGraph,
        project: &Project,
        commands: &mut Commands,
    ) {
        if !self.is_coverage_on_canvas {
            return;
        }
        self.suite.survey(project);
        let place = Area::new(Id::unique("coverage")).pivot(Align2::LEFT_BOTTOM);
        place.fixed_pos(canvas.left_bottom() + vec2(10.0, -10.0)).show(context, |ui| {
            style::popup().inner_margin(vec2(10.0, 5.0)).show(ui, |ui| {
                ui.horizontal(|ui| {
                    self.show_figure(ui, graph, commands);
                    self.is_coverage_on_canvas = !icon_button(ui, "×", "Hide the coverage");
                })
            })
        });
    }

    fn show_figure(&self, ui: &mut Ui, graph: &OpenGraph, commands: &mut Commands) {
        if let Some((done, total)) = self.suite.progress() {
            ui.label(format!("Running the tests: {done} of {total} done"));
            return;
        }
        if let Some(covered) = self.coverage_of(&graph.path) {
            let [nodes_run, nodes, taken, branches] = tally([covered]);
            ui.label(format!("Tests ran {nodes_run}/{nodes} nodes, {taken}/{branches} branches"));
            let gaps = gaps(covered);
            if !gaps.is_empty() && tool(ui, "Next", "Go to the next that no test ran", true) {
                let at = gaps.iter().position(|id| graph.selection.contains(*id));
                let next = gaps[at.map_or(0, |at| (at + 1) % gaps.len())];
                commands.push(Command::Reveal(graph.path.clone(), Some(next.into())));
            }
        } else {
            ui.label(dim("No coverage for this graph"));
        }
        if self.suite.any_staleness().is_some() {
            ui.colored_label(style::WARNING, "Out of date");
            if tool(ui, "Run", "Run all tests again (Ctrl+T)", true) {
                commands.push(Command::Test(TestAction::RunAll));
            }
        }
    }
}

/// The nodes that did not run, or have a branch that was not taken.
fn gaps(graph: &GraphCoverage) -> Vec<&str> {
    let nodes = graph.nodes.iter();
    let gaps = nodes.filter(|it| it.runs == 0 || it.branches.iter().any(|(_, runs)| *runs == 0));
    gaps.map(|node| node.id.as_str()).collect()
}

fn show_row(ui: &mut Ui, tally: [usize; 4], name: impl FnOnce(&mut Ui)) {
    let [nodes_run, nodes, taken, branches] = tally;
    let (done, all) = (nodes_run + taken, (nodes + branches).max(1));
    let color = if done == all { style::GOOD } else { style::WARNING };
    ui.horizontal(|ui| {
        let width = (ui.available_width() - 350.0).clamp(80.0, 260.0);
        cell(ui, width, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            name(ui);
        });
        ui.visuals_mut().extreme_bg_color = style::LINE;
        let bar = ProgressBar::new(done as f32 / all as f32).fill(color);
        ui.add(bar.desired_width(70.0).desired_height(6.0));
        caption(ui, format!("{}%", 100 * done / all), 38.0);
        caption(ui, dim(format!("{nodes_run}/{nodes} nodes")), 100.0);
        caption(ui, dim(format!("{taken}/{branches} branches")), 116.0);
    });
}
