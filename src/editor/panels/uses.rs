//! Under any page: everywhere that one name is used.

use egui::{Align, Color32, Layout, Panel, ScrollArea, Ui};

use crate::base::words::capitalised;
use crate::base::{Access, Symbol, SymbolKind};
use crate::content::format::json::entries;
use crate::editor::widgets::{LINE_HEIGHT, bold, dim, help_text, icon_button, line, tabs, tinted};
use crate::editor::{Command, Commands, GAME_FILE, Project, style};
use crate::tools::diagram::Usage;

pub struct Uses {
    symbol: Symbol,
    /// `None` shows them all.
    filter: Option<Access>,
    /// The row that was clicked last.
    chosen: Option<usize>,
}

impl Uses {
    pub fn of(symbol: Symbol) -> Self {
        Self { symbol, filter: None, chosen: None }
    }

    /// Returns whether it has been closed.
    pub fn show(&mut self, ui: &mut Ui, project: &Project, commands: &mut Commands) -> bool {
        let usages = project.analysis.usages().iter();
        let mut found = Vec::from_iter(usages.filter(|it| it.symbol == self.symbol));
        found.sort_by_key(|it| it.access);
        let frame = style::panel().inner_margin(egui::Margin::symmetric(6, 4));
        let panel = Panel::bottom("uses").default_size(170.0).min_size(90.0).resizable(true);
        let shown = panel.frame(frame).show(ui, |ui| {
            let is_closed = ui.horizontal(|ui| self.heading(ui, &found)).inner;
            found.retain(|it| self.filter.is_none_or(|access| access == it.access));
            if found.is_empty() {
                help_text(ui, "The game has no such use of this name.");
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            let scroll =
                ScrollArea::vertical().id_salt((&self.symbol, self.filter.map(|it| it as u8)));
            scroll.auto_shrink(false).show_rows(ui, LINE_HEIGHT, found.len(), |ui, rows| {
                rows.for_each(|at| commands.extend(self.row(ui, project, at, found[at])));
            });
            is_closed
        });
        shown.inner
    }

    /// `found` is in order of access.
    fn heading(&mut self, ui: &mut Ui, found: &[&Usage]) -> bool {
        let mut titles = vec![(None, format!("All {}", found.len()).into())];
        for alike in found.chunk_by(|a, b| a.access == b.access) {
            let title = format!("{} {}", capitalised(mark(alike[0]).0), alike.len());
            titles.push((Some(alike[0].access), title.into()));
        }
        let right_to_left = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_closed = icon_button(ui, "×", "Close the list of uses");
            titles.reverse();
            if let Some(filter) = tabs(ui, Some(self.filter), &titles) {
                (self.filter, self.chosen) = (filter, None);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                ui.label(bold(self.symbol.shown()));
                ui.label(dim(self.symbol.kind.noun()));
            });
            is_closed
        });
        right_to_left.inner
    }

    fn row(&mut self, ui: &mut Ui, project: &Project, at: usize, used: &Usage) -> Option<Command> {
        let (owner, part) = place_of(project, used);
        let words = [
            mark(used),
            (&owner, style::TEXT),
            (&part, style::ACCENT),
            (&used.excerpt, style::DIM),
        ];
        let row = line(ui, tinted(&words), self.chosen == Some(at));
        row.on_hover_text(format!("{}:{}", used.path, used.line)).clicked().then(|| {
            self.chosen = Some(at);
            go_to(project, used)
        })
    }
}

/// What a use does, in a word and a colour.
fn mark(used: &Usage) -> (&'static str, Color32) {
    use SymbolKind::*;
    match (used.access, used.symbol.kind) {
        (Access::Declare, _) => ("declared", style::DIM),
        (Access::Set, _) => ("written", style::WARNING),
        (Access::Send, Timer) => ("started", style::WARNING),
        (Access::Send, _) => ("sent", style::WARNING),
        (Access::Hear, _) => ("heard", style::GOOD),
        (
            _,
            Global | Instance | Shared | Field | Property | Local | Input | Output | EventValue
            | Column,
        ) => ("read", style::GOOD),
        (_, Function) => ("called", style::GOOD),
        _ => ("used", style::GOOD),
    }
}

/// The graph or the file that a use is in, and the node or the entry there.
fn place_of(project: &Project, used: &Usage) -> (String, String) {
    let graph = project.analysis.graphs().find(|(.., path)| *path == used.path);
    let part = match (used.node(), &used.keys[..]) {
        (Some(node), _) => node.into(),
        (_, []) => format!("line {}", used.line),
        (_, keys) => keys[..keys.len().min(2)].join(" › "),
    };
    (graph.map_or(&*used.path, |(_, name, _)| name).into(), part)
}

/// For a spreadsheet or a Tiled map, it opens the entry that names the file.
fn go_to(project: &Project, used: &Usage) -> Command {
    if used.path == GAME_FILE {
        return Command::Show(used.keys.clone());
    }
    let game = project.workspace.json(GAME_FILE).unwrap_or_default();
    let mut all =
        entries(&game).flat_map(|(section, all)| entries(all).map(move |it| (section, it)));
    match all.find(|(_, (_, entry))| entry["file"] == used.path) {
        Some((section, (name, _))) => Command::show(&[section, name]),
        None => Command::Reveal(used.path.clone(), used.node().map(String::from)),
    }
}

/// Rows that lead from a node to the other ends of its events, and to the uses of its names. Each of the two lists has
/// at most `most`.
pub fn node_links(
    ui: &mut Ui,
    project: &Project,
    path: &str,
    node: &str,
    most: usize,
) -> Option<Command> {
    let mut command = None;
    for used in project.analysis.counterparts(path, node).into_iter().take(most) {
        let verb = if used.access == Access::Hear { "Go to listener" } else { "Go to sender" };
        let (graph, node) = place_of(project, used);
        let words = tinted(&[(verb, style::TEXT), (&graph, style::ACCENT), (&node, style::DIM)]);
        command = line(ui, words, false).clicked().then(|| go_to(project, used)).or(command);
    }
    for Usage { symbol, .. } in project.analysis.names_in(path, node).into_iter().take(most) {
        let words = tinted(&[("Find uses of", style::TEXT), (&symbol.shown(), style::ACCENT)]);
        command =
            line(ui, words, false).clicked().then(|| Command::FindUses(symbol.clone())).or(command);
    }
    command
}
