//! The Profile tab: the graphs and the nodes that cost most in the steps that are played.

use std::collections::HashMap;

use egui::{Align, Align2, Color32, Layout, Rect, Response, ScrollArea, Sense, Ui, pos2, vec2};

use crate::base::words::{count, grouped};
use crate::editor::widgets::{dim, help_text, tabs, tinted};
use crate::editor::{Command, Commands, style};
use crate::tools::debug::{Debugger, NodeName};
use crate::tools::diagram::Diagram;
use crate::tools::profile::{Cost, Measure, Profile, duration, percent};

/// Figures that changed in every frame could not be read.
const REFRESH_SECONDS: f64 = 0.5;
/// A card with a smaller share is not highlighted.
const LEAST_HOT: f64 = 0.002;
const ROW_HEIGHT: f32 = 21.0;
const BAR_WIDTH: f32 = 44.0;
const SHARE_WIDTH: f32 = 50.0;
const AMOUNT_WIDTH: f32 = 76.0;

#[derive(Default)]
pub struct ProfileTab {
    pub measure: Measure,
    shown: Profile,
    refreshed_at: f64,
}

struct Row<'a> {
    words: [(&'a str, Color32); 3],
    cost: Cost,
    runs: Option<u64>,
    /// Where a click goes. An empty id stands for the whole graph.
    leads_to: Option<NodeName>,
}

impl ProfileTab {
    /// Brings the figures up to date, and shows what stands at the right of the tabs.
    pub fn show_controls(&mut self, ui: &mut Ui, debugger: &Debugger, commands: &mut Commands) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Reset").on_hover_text("Clear the profile").clicked() {
                commands.push(Command::debug(Debugger::reset_profile));
            }
            let (now, steps) = (ui.input(|input| input.time), debugger.profiled_steps());
            let is_due = now - self.refreshed_at >= REFRESH_SECONDS || !debugger.is_running();
            if steps < self.shown.steps || (steps > self.shown.steps && is_due) {
                (self.shown, self.refreshed_at) = (debugger.profile().unwrap_or_default(), now);
            }
            let measures = [(Measure::Time, "Time".into()), (Measure::Work, "Work".into())];
            self.measure = tabs(ui, Some(self.measure), &measures).unwrap_or(self.measure);
            if self.shown.steps > 0 {
                let steps = count(self.shown.steps as usize, "step");
                let summary = format!("{steps}, {} each", self.per_step(self.shown.total));
                ui.add(egui::Label::new(dim(summary)).truncate());
            }
        });
    }

    pub fn show_lists(&self, ui: &mut Ui, commands: &mut Commands) {
        if self.shown.steps == 0 {
            help_text(ui, "Play the game with this tab open to see what its steps cost.");
            ui.allocate_space(ui.available_size());
            return;
        }
        let clicked = ui.columns(2, |columns| {
            let graph = self.list(&mut columns[0], "GRAPHS", self.graph_rows());
            graph.or(self.list(&mut columns[1], "NODES", self.node_rows()))
        });
        commands.extend(clicked.map(Command::RevealNode));
    }

    /// The cards to highlight, with their shares of the whole game's cost.
    pub fn hot_cards(&self, diagram: &Diagram) -> Vec<(usize, f64)> {
        let nodes = self.shown.nodes.iter();
        let own = nodes.filter(|node| node.kind == diagram.kind && *node.graph == *diagram.name);
        let shares: HashMap<&str, f64> = own.map(|it| (&*it.id, self.share(it.cost))).collect();
        let cards = diagram.cards.iter().enumerate();
        let known = cards.filter_map(|(at, card)| Some((at, *shares.get(&*card.id)?)));
        known.filter(|(_, share)| *share >= LEAST_HOT).collect()
    }

    fn share(&self, cost: Cost) -> f64 {
        self.shown.share(cost, self.measure)
    }

    fn per_step(&self, cost: Cost) -> String {
        let steps = self.shown.steps.max(1) as f64;
        match (self.measure, cost.work as f64 / steps) {
            (Measure::Work, work @ ..10.0) => format!("{work:.1} units"),
            (Measure::Work, work) => format!("{} units", grouped(work.round() as u64)),
            (Measure::Time, _) => duration(cost.seconds / steps),
        }
    }

    fn graph_rows(&self) -> Vec<Row<'_>> {
        let graphs = self.shown.graphs.iter().map(|graph| Row {
            words: [(&graph.name, style::TEXT), (graph.kind.key(), style::DIM), ("", style::DIM)],
            cost: graph.cost,
            runs: Some(graph.runs),
            leads_to: Some(NodeName { kind: graph.kind, graph: graph.name.clone(), id: "".into() }),
        });
        let chores = self.shown.chores.iter().map(|&(name, cost)| Row {
            words: [(name, style::DIM), ("", style::DIM), ("", style::DIM)],
            cost,
            runs: None,
            leads_to: None,
        });
        graphs.chain(chores).collect()
    }

    fn node_rows(&self) -> Vec<Row<'_>> {
        let rows = self.shown.nodes.iter().map(|node| Row {
            words: [(&node.id, style::ACCENT), (&node.graph, style::TEXT), (node.ty, style::DIM)],
            cost: node.cost,
            runs: Some(node.runs),
            leads_to: Some(NodeName {
                kind: node.kind,
                graph: node.graph.clone(),
                id: node.id.to_string(),
            }),
        });
        rows.collect()
    }

    /// Returns the node or graph of the row that is clicked.
    fn list(&self, ui: &mut Ui, title: &str, mut rows: Vec<Row>) -> Option<NodeName> {
        rows.retain(|row| self.share(row.cost) > 0.0);
        rows.sort_by(|a, b| self.share(b.cost).total_cmp(&self.share(a.cost)));
        let (_, heading) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let heading = heading.shrink2(vec2(6.0, 0.0));
        for (at, align, text) in [
            (heading.left_center(), Align2::LEFT_CENTER, title),
            (heading.right_center() - vec2(6.0, 0.0), Align2::RIGHT_CENTER, "PER STEP"),
        ] {
            ui.painter().text(at, align, text, style::font(11.0, true), style::DIM);
        }
        let (most, mut clicked) = (rows.first().map_or(1.0, |row| self.share(row.cost)), None);
        let scroll = ScrollArea::vertical().id_salt(title).auto_shrink(false);
        scroll.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            for row in &rows[range] {
                if self.row(ui, row, most).on_hover_text(self.details(row)).clicked() {
                    clicked.clone_from(&row.leads_to);
                }
            }
        });
        clicked
    }

    /// The bar is full for a share of `most`.
    fn row(&self, ui: &mut Ui, row: &Row, most: f64) -> Response {
        let size = vec2(ui.available_width(), ROW_HEIGHT);
        let (area, response) = ui.allocate_exact_size(size, Sense::click());
        let (painter, share, middle) = (ui.painter(), self.share(row.cost), area.center().y);
        if response.hovered() && row.leads_to.is_some() {
            painter.rect_filled(area, 4, ui.visuals().widgets.inactive.bg_fill);
        }
        let track =
            Rect::from_min_size(pos2(area.left() + 6.0, middle - 3.0), vec2(BAR_WIDTH, 6.0));
        let filled = (BAR_WIDTH * (share / most) as f32).max(2.0);
        painter.rect_filled(track, 3, style::LINE);
        painter.rect_filled(track.with_max_x(track.left() + filled), 3, style::heat(share));
        let (left, right) = (track.right() + SHARE_WIDTH, area.right() - 12.0);
        for (x, text, color) in
            [(left, percent(share), style::TEXT), (right, self.per_step(row.cost), style::DIM)]
        {
            let font = style::font(12.0, false);
            painter.text(pos2(x, middle), Align2::RIGHT_CENTER, text, font, color);
        }
        let mut words = tinted(&row.words);
        let room = (right - AMOUNT_WIDTH - left - 10.0).max(0.0);
        words.wrap = egui::text::TextWrapping::truncate_at_width(room);
        let galley = painter.layout_job(words);
        painter.galley(pos2(left + 10.0, middle - galley.size().y / 2.0), galley, style::TEXT);
        response
    }

    fn details(&self, Row { words, cost, runs, .. }: &Row) -> String {
        let runs = runs.map_or("Outside any node".into(), |runs| count(runs as usize, "run"));
        format!(
            "{}\n{runs}\n{} units of work, {}\n{}, {}",
            words.map(|(word, _)| word).join("  ").trim_end(),
            grouped(cost.work),
            percent(self.shown.share(*cost, Measure::Work)),
            duration(cost.seconds),
            percent(self.shown.share(*cost, Measure::Time)),
        )
    }
}
