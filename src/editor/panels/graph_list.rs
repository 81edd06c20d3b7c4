//! The list of the game's graphs, by folder, with its search.

use std::collections::BTreeSet;

use egui::text::LayoutJob;
use egui::{Context, Frame, Id, Key, Panel, ScrollArea, TextEdit, Ui, vec2};
use serde_json::Value;

use super::graph_details::delete_graph;
use crate::base::{Symbol, SymbolKind};
use crate::content::format::GraphKind;
use crate::content::format::json::entries;
use crate::editor::dialogs::Purpose;
use crate::editor::widgets::{focus, help_text, icon_button, line, section, tinted, tinted_line};
use crate::editor::{Command, Commands, GAME_FILE, Project, style};
use crate::tools::edit::GraphEntry;

const MOST_NODES_FOUND: usize = 60;
const MOST_NAMES_FOUND: usize = 12;
const INDENT: f32 = 22.0;
const SEARCH_ID: &str = "graph search";

#[derive(Default)]
pub struct GraphList {
    search: String,
    /// The path of the graph that the list last scrolled to.
    scrolled_to: String,
    /// The paths of the folders whose graphs are hidden.
    folded: BTreeSet<String>,
}

impl GraphList {
    pub fn focus_search(&self, context: &Context) {
        focus(context, Id::unique(SEARCH_ID), &self.search);
    }

    pub fn show(&mut self, ui: &mut Ui, project: &Project, open_path: &str) -> Commands {
        let height = ui.available_height();
        let panel = Panel::top("graph list").frame(Frame::NONE).resizable(true);
        let panel = panel.default_size(0.4 * height).size_range(80.0..=(height - 80.0).max(80.0));
        panel.show(ui, |ui| self.contents(ui, project, open_path)).inner
    }

    fn contents(&mut self, ui: &mut Ui, project: &Project, open_path: &str) -> Commands {
        let mut commands = Commands::new();
        let search = TextEdit::singleline(&mut self.search).id(Id::unique(SEARCH_ID));
        let search = search.hint_text("Find a graph, name or node").desired_width(f32::INFINITY);
        let response = ui.add(search.margin(vec2(6.0, 4.0)));
        let was_left_by = |key| response.lost_focus() && ui.input(|input| input.key_pressed(key));
        let (is_entered, is_escaped) = (was_left_by(Key::Enter), was_left_by(Key::Escape));
        let (needle, workspace) = (self.search.trim().to_lowercase(), &project.workspace);
        let all = workspace.graphs();
        let mut graphs =
            Vec::from_iter(all.iter().filter(|it| it.name.to_lowercase().contains(&needle)));
        graphs.sort_by_key(|graph| (graph.kind, folder_of(&graph.path)));
        let (nodes, names) = (find_nodes(project, &needle, &all), find_names(project, &needle));
        if is_entered {
            let first = graphs.first().map(|graph| (*graph, None));
            let first = first.or(nodes.first().map(|(graph, id)| (*graph, Some(id.clone()))));
            commands.extend(first.map(|(graph, node)| Command::Reveal(graph.path.clone(), node)));
        }
        if is_entered || is_escaped {
            self.search.clear();
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let has_grid = workspace.json(GAME_FILE).is_some_and(|it| it.get("grid").is_some());
            for kind in GraphKind::ALL {
                let can_create = needle.is_empty() && (kind != GraphKind::Element || has_grid);
                let of_kind =
                    Vec::from_iter(graphs.iter().copied().filter(|graph| graph.kind == kind));
                let add =
                    |ui: &mut Ui| icon_button(ui, "+", &format!("Create {}", kind.described()));
                if (can_create || !of_kind.is_empty())
                    && section(ui, GraphKind::FOLDERS[kind as usize], add)
                {
                    commands.push(Purpose::NewGraph(kind).ask(""));
                }
                for folder in of_kind.chunk_by(|a, b| folder_of(&a.path) == folder_of(&b.path)) {
                    self.folder(ui, project, folder, open_path, &mut commands);
                }
            }
            if !names.is_empty() {
                section(ui, "Uses of", |_| {});
            }
            for &symbol in &names {
                let owner = symbol.owner.as_ref().map_or("", |owner| &owner.name);
                let name = symbol.shown();
                let words =
                    [(&*name, style::TEXT), (symbol.kind.noun(), style::DIM), (owner, style::DIM)];
                commands.extend(
                    tinted_line(ui, &words).clicked().then(|| Command::FindUses(symbol.clone())),
                );
            }
            if !nodes.is_empty() {
                section(ui, "Nodes", |_| {});
            }
            for (graph, id) in &nodes {
                if tinted_line(ui, &[(id, style::TEXT), (&graph.name, style::DIM)]).clicked() {
                    commands.push(Command::Reveal(graph.path.clone(), Some(id.clone())));
                }
            }
            if !needle.is_empty() && graphs.is_empty() && nodes.is_empty() && names.is_empty() {
                help_text(ui, "No graph, name or node matches.");
            }
        });
        commands
    }

    /// Lists graphs that share a folder. A search, or opening one of them, unfolds it.
    fn folder(
        &mut self,
        ui: &mut Ui,
        project: &Project,
        graphs: &[&GraphEntry],
        open_path: &str,
        commands: &mut Commands,
    ) {
        let folder = folder_of(&graphs[0].path);
        let is_newly_open =
            |graph: &&GraphEntry| graph.path == open_path && self.scrolled_to != open_path;
        let revealed = graphs.iter().position(is_newly_open);
        if revealed.is_some() {
            self.scrolled_to = open_path.into();
            self.folded.remove(folder);
        }
        let (is_folded, mut indent) = (self.folded.contains(folder) && self.search.is_empty(), 0.0);
        if let Some((_, name)) = folder.split_once('/') {
            let has_error = is_folded && graphs.iter().any(|graph| has_error(project, &graph.path));
            let words = [
                (if is_folded { "⏵" } else { "⏷" }, style::DIM),
                (name, if has_error { style::ERROR } else { style::DIM }),
            ];
            if tinted_line(ui, &words).clicked() && !self.folded.remove(folder) {
                self.folded.insert(folder.into());
            }
            indent = INDENT;
        }
        for (at, graph) in graphs.iter().enumerate().filter(|_| !is_folded) {
            let mut label = file_label(project, &graph.path, &graph.name, graph.is_unsaved);
            label.sections.iter_mut().take(1).for_each(|first| first.leading_space = indent);
            let row = line(ui, label, graph.path == open_path);
            if revealed == Some(at) {
                row.scroll_to_me(None);
            }
            commands.extend(row.clicked().then(|| Command::OpenFile(graph.path.clone())));
            row.context_menu(|ui| commands.extend(menu(ui, graph)));
        }
    }
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The names that have `needle` in them, the shortest first.
fn find_names<'a>(project: &'a Project, needle: &str) -> Vec<&'a Symbol> {
    if needle.chars().count() < 2 {
        return Vec::new();
    }
    let all = BTreeSet::from_iter(project.analysis.usages().iter().map(|used| &used.symbol));
    let fits =
        |it: &&Symbol| it.kind != SymbolKind::Node && it.shown().to_lowercase().contains(needle);
    let mut found = Vec::from_iter(all.into_iter().filter(fits));
    found.sort_by_key(|symbol| symbol.name.len());
    found.truncate(MOST_NAMES_FOUND);
    found
}

fn menu(ui: &mut Ui, GraphEntry { path, name, kind, .. }: &GraphEntry) -> Option<Command> {
    let rename =
        ui.button("Rename").clicked().then(|| Purpose::RenameGraph(*kind, name.clone()).ask(name));
    let uses = ui.button("Find uses").clicked().then(|| Command::find_uses(path, &[kind.key()]));
    let delete = ui.button("Delete").clicked().then(|| delete_graph(path, name));
    rename.or(uses).or(delete).inspect(|_| ui.close())
}

/// The nodes that have `needle` in their id or in any of their values.
fn find_nodes<'a>(
    project: &Project,
    needle: &str,
    graphs: &'a [GraphEntry],
) -> Vec<(&'a GraphEntry, String)> {
    let mut found = Vec::new();
    for graph in graphs.iter().filter(|_| needle.chars().count() > 1) {
        let json = project.workspace.json(&graph.path).unwrap_or_default();
        let fits = |(id, node): &(&String, &Value)| {
            id.to_lowercase().contains(needle) || has_text(node, needle)
        };
        let fitting = entries(&json["nodes"]).filter(fits).take(MOST_NODES_FOUND - found.len());
        found.extend(fitting.map(|(id, _)| (graph, id.clone())));
    }
    // Enter goes to the first, which should be the node itself and not one that leads to it.
    found.sort_by_key(|(_, id)| id.to_lowercase() != needle);
    found
}

fn has_error(project: &Project, path: &str) -> bool {
    project.analysis.problems().iter().any(|it| it.is_error() && it.path == path)
}

fn file_label(project: &Project, path: &str, name: &str, is_unsaved: bool) -> LayoutJob {
    let color = if has_error(project, path) { style::ERROR } else { style::TEXT };
    tinted(&[(name, color), (if is_unsaved { "•" } else { "" }, style::WARNING)])
}

fn has_text(json: &Value, needle: &str) -> bool {
    match json {
        Value::String(text) => text.to_lowercase().contains(needle),
        Value::Array(items) => items.iter().any(|item| has_text(item, needle)),
        Value::Object(entries) => entries.values().any(|entry| has_text(entry, needle)),
        _ => false,
    }
}
