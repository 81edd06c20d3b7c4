//! The list of the game's graphs, with its search.

use egui::{Id, Key, ScrollArea, TextEdit, Ui, vec2};

use super::{SEARCH_ID, none_yet};
use crate::content::format::GraphKind;
use crate::editor::dialogs::{Dialog, Purpose};
use crate::editor::widgets::{icon_button, line, section, tinted};
use crate::editor::{Editor, GAME_FILE, style};
use crate::tools::edit::{Edit, GraphEntry};

const MOST_NODES_FOUND: usize = 60;

impl Editor {
    pub(super) fn graph_list(&mut self, ui: &mut Ui) {
        let search = TextEdit::singleline(&mut self.panels.search)
            .id(Id::new(SEARCH_ID))
            .hint_text("Search graphs and nodes");
        let response = ui.add(search.desired_width(f32::INFINITY).margin(vec2(6.0, 4.0)));
        let was_left_by = |key| response.lost_focus() && ui.input(|input| input.key_pressed(key));
        let (is_entered, is_escaped) = (was_left_by(Key::Enter), was_left_by(Key::Escape));
        let sought = self.panels.search.trim().to_lowercase();
        let all = self.project.workspace.graphs();
        let graphs: Vec<&GraphEntry> =
            all.iter().filter(|it| it.name.to_lowercase().contains(&sought)).collect();
        let nodes = self.nodes_with(&sought, &all);
        if is_entered {
            let first = graphs.first().map(|graph| (*graph, None));
            let first = first.or(nodes.first().map(|(graph, id)| (*graph, Some(id.as_str()))));
            first.into_iter().for_each(|(graph, node)| self.reveal(&graph.path, node));
        }
        if is_entered || is_escaped {
            self.panels.search.clear();
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if sought.is_empty()
                && line(
                    ui,
                    self.file_words(
                        GAME_FILE,
                        &self.project.name(),
                        self.project.workspace.differs_from_disk(GAME_FILE),
                    ),
                    self.shows_game_file,
                )
                .clicked()
            {
                self.open_file(GAME_FILE);
            }
            for kind in GraphKind::ALL {
                self.graphs_of_kind(ui, kind, &graphs, sought.is_empty());
            }
            if !nodes.is_empty() {
                section(ui, "Nodes", |_| {});
            }
            for (graph, id) in &nodes {
                if line(ui, tinted(&[(id, style::TEXT), (&graph.name, style::DIM)]), false)
                    .clicked()
                {
                    self.reveal(&graph.path, Some(id));
                }
            }
            if !sought.is_empty() && graphs.is_empty() && nodes.is_empty() {
                none_yet(ui, "Nothing has that in it.");
            }
        });
    }

    /// The nodes that have some words in their id, or anywhere in what is written in them.
    fn nodes_with<'a>(
        &self,
        sought: &str,
        graphs: &'a [GraphEntry],
    ) -> Vec<(&'a GraphEntry, String)> {
        let mut found = Vec::new();
        for graph in graphs.iter().filter(|_| sought.chars().count() > 1) {
            let json = self.project.workspace.json(&graph.path).unwrap_or_default();
            let nodes = json["nodes"].as_object().into_iter().flatten();
            let fitting = nodes
                .filter(|(id, node)| id.to_lowercase().contains(sought) || has_text(node, sought));
            found.extend(
                fitting.map(|(id, _)| (graph, id.clone())).take(MOST_NODES_FOUND - found.len()),
            );
        }
        found
    }

    fn file_words(&self, path: &str, name: &str, is_unsaved: bool) -> egui::text::LayoutJob {
        let problems = self.project.analysis.problems().iter();
        let has_error = problems.filter(|it| it.is_error()).any(|it| it.path == path);
        let color = if has_error { style::ERROR } else { style::TEXT };
        let (file, dot) =
            (if path == GAME_FILE { path } else { "" }, if is_unsaved { "•" } else { "" });
        tinted(&[(name, color), (file, style::DIM), (dot, style::WARNING)])
    }

    fn graphs_of_kind(
        &mut self,
        ui: &mut Ui,
        kind: GraphKind,
        graphs: &[&GraphEntry],
        is_whole: bool,
    ) {
        let has_grid =
            self.project.workspace.json(GAME_FILE).is_some_and(|game| game.get("grid").is_some());
        let can_be_made = is_whole && (kind != GraphKind::Element || has_grid);
        if !can_be_made && !graphs.iter().any(|graph| graph.kind == kind) {
            return;
        }
        if section(ui, GraphKind::FOLDERS[kind as usize], |ui| {
            icon_button(ui, "+", &format!("Make {}", kind.described()))
        }) {
            self.dialog = Some(Dialog::prompt(Purpose::NewGraph(kind), ""));
        }
        for GraphEntry { path, name, is_unsaved, .. } in
            graphs.iter().filter(|graph| graph.kind == kind)
        {
            let is_open = !self.shows_game_file && self.graph.path == *path;
            let row = line(ui, self.file_words(path, name, *is_unsaved), is_open);
            if is_open
                && ui.data_mut(|data| {
                    std::mem::replace(
                        data.get_temp_mut_or_default::<String>(Id::new("listed")),
                        path.clone(),
                    )
                }) != *path
            {
                row.scroll_to_me(None);
            }
            if row.clicked() {
                self.open_file(path);
            }
            row.context_menu(|ui| {
                if ui.button("Rename").clicked() {
                    self.dialog =
                        Some(Dialog::prompt(Purpose::RenameGraph(kind, name.clone()), name));
                    ui.close_menu();
                }
                if ui.button("Delete").clicked() {
                    self.delete_graph(path, name);
                    ui.close_menu();
                }
            });
        }
    }

    pub(super) fn delete_graph(&mut self, path: &str, name: &str) {
        if self.apply(vec![Edit::DeleteGraph { path: path.into() }]) {
            self.notices.tell(format!("Deleted {name}. Ctrl+Z brings it back"));
        }
    }
}

fn has_text(json: &serde_json::Value, sought: &str) -> bool {
    match json {
        serde_json::Value::String(text) => text.to_lowercase().contains(sought),
        serde_json::Value::Array(items) => items.iter().any(|item| has_text(item, sought)),
        serde_json::Value::Object(entries) => entries.values().any(|entry| has_text(entry, sought)),
        _ => false,
    }
}
