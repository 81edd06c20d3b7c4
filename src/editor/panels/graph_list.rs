//! The list of the game's graphs, with its search.

use egui::text::LayoutJob;
use egui::{Context, Frame, Id, Key, Panel, ScrollArea, TextEdit, Ui, vec2};
use serde_json::Value;

use super::graph_details::delete_graph;
use crate::content::format::GraphKind;
use crate::content::format::json::entries;
use crate::editor::dialogs::Purpose;
use crate::editor::widgets::{focus, help_text, icon_button, line, section, tinted, tinted_line};
use crate::editor::{Command, Commands, GAME_FILE, Project, style};
use crate::tools::edit::GraphEntry;

const MOST_NODES_FOUND: usize = 60;
const SEARCH_ID: &str = "graph search";

#[derive(Default)]
pub struct GraphList {
    search: String,
    /// The path of the graph that the list last scrolled to.
    scrolled_to: String,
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
        let search = search.hint_text("Search graphs and nodes").desired_width(f32::INFINITY);
        let response = ui.add(search.margin(vec2(6.0, 4.0)));
        let was_left_by = |key| response.lost_focus() && ui.input(|input| input.key_pressed(key));
        let (is_entered, is_escaped) = (was_left_by(Key::Enter), was_left_by(Key::Escape));
        let (needle, workspace) = (self.search.trim().to_lowercase(), &project.workspace);
        let all = workspace.graphs();
        let graphs =
            Vec::from_iter(all.iter().filter(|it| it.name.to_lowercase().contains(&needle)));
        let nodes = find_nodes(project, &needle, &all);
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
                let mut of_kind = graphs.iter().filter(|graph| graph.kind == kind).peekable();
                let add =
                    |ui: &mut Ui| icon_button(ui, "+", &format!("Create {}", kind.described()));
                if (can_create || of_kind.peek().is_some())
                    && section(ui, GraphKind::FOLDERS[kind as usize], add)
                {
                    commands.push(Purpose::NewGraph(kind).ask(""));
                }
                for graph in of_kind {
                    let label = file_label(project, &graph.path, &graph.name, graph.is_unsaved);
                    let row = line(ui, label, graph.path == open_path);
                    if graph.path == open_path && self.scrolled_to != open_path {
                        self.scrolled_to = open_path.into();
                        row.scroll_to_me(None);
                    }
                    commands.extend(row.clicked().then(|| Command::OpenFile(graph.path.clone())));
                    row.context_menu(|ui| commands.extend(menu(ui, graph)));
                }
            }
            if !nodes.is_empty() {
                section(ui, "Nodes", |_| {});
            }
            for (graph, id) in &nodes {
                if tinted_line(ui, &[(id, style::TEXT), (&graph.name, style::DIM)]).clicked() {
                    commands.push(Command::Reveal(graph.path.clone(), Some(id.clone())));
                }
            }
            if !needle.is_empty() && graphs.is_empty() && nodes.is_empty() {
                help_text(ui, "No graph or node matches.");
            }
        });
        commands
    }
}

fn menu(ui: &mut Ui, GraphEntry { path, name, kind, .. }: &GraphEntry) -> Option<Command> {
    let rename =
        ui.button("Rename").clicked().then(|| Purpose::RenameGraph(*kind, name.clone()).ask(name));
    let delete = ui.button("Delete").clicked().then(|| delete_graph(path, name));
    rename.or(delete).inspect(|_| ui.close())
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
    found
}

fn file_label(project: &Project, path: &str, name: &str, is_unsaved: bool) -> LayoutJob {
    let problems = project.analysis.problems().iter();
    let has_error = problems.filter(|it| it.is_error()).any(|it| it.path == path);
    let color = if has_error { style::ERROR } else { style::TEXT };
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
