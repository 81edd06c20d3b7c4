//! What the open graph declares, shown while no node is selected.

use egui::Ui;
use serde_json::{Value, json};

use super::declarations::{Declarations, Form, keys};
use super::none_yet;
use crate::content::format::GraphKind;
use crate::editor::dialogs::{Dialog, Purpose};
use crate::editor::widgets::{Entry, bold, caption, choice_menu, dim, icon_button, section};
use crate::editor::{Editor, GAME_FILE};
use crate::tools::edit::Edit;

impl Editor {
    pub(super) fn graph_details(&mut self, ui: &mut Ui) {
        let (path, diagram) = (self.graph.path.clone(), self.graph.diagram.clone());
        if self.graph.is_built_in() || self.graph.failure.is_some() {
            ui.label(bold(&diagram.name));
            ui.label(dim(&diagram.about));
            return;
        }
        section(ui, diagram.kind.key(), |ui| {
            if ui.small_button("Delete").clicked() {
                self.delete_graph(&path, &diagram.name);
            }
            if ui.small_button("Rename").clicked() {
                let purpose = Purpose::RenameGraph(diagram.kind, diagram.name.clone());
                self.dialog = Some(Dialog::prompt(purpose, &diagram.name));
            }
        });
        if let Some(about) =
            Entry::prose(&diagram.about, "What it is for").show(ui, (&path, "about"))
        {
            self.apply(vec![text_edit(&path, &["about"], &about)]);
        }
        let lists: &[(&str, &str, Form)] = match diagram.kind {
            GraphKind::Component => {
                self.users(ui, &diagram.name);
                &[
                    ("Per instance variables", "instance", Form::Variable("self.")),
                    ("Shared variables", "shared", Form::Variable("@self.")),
                ]
            }
            GraphKind::Function => {
                none_yet(
                    ui,
                    "Read an input by its name, in an expression or with its Get node. A return node gives the outputs.",
                );
                &[("Inputs", "inputs", Form::Input), ("Outputs", "outputs", Form::Output)]
            }
            GraphKind::Element => &[],
        };
        for &(title, key, form) in lists.iter().chain(&[("Locals", "locals", Form::Variable(""))]) {
            self.declarations(ui, title, &Declarations { path: &path, at: keys(&[key]), form });
        }
    }

    /// The kinds of object that have a component.
    fn users(&mut self, ui: &mut Ui, component: &str) {
        let game = self.project.workspace.json(GAME_FILE).unwrap_or_default();
        let kinds = game["objects"].as_object().into_iter().flatten();
        let (users, others): (Vec<_>, Vec<_>) = kinds
            .map(|(kind, json)| (kind, components(json)))
            .partition(|(_, own)| own.iter().any(|it| it == component));
        let added = section(ui, "On objects", |ui| {
            choice_menu(ui, "+", others.iter().map(|(kind, _)| kind.as_str()))
        });
        if let Some((kind, own)) = added.map(|at| &others[at]) {
            self.set_components(kind, [own.clone(), vec![component.into()]].concat());
        }
        if users.is_empty() {
            none_yet(ui, "No object has it, so it never runs.");
        }
        for (kind, own) in users {
            ui.horizontal(|ui| {
                caption(ui, kind, ui.available_width() - 26.0);
                if icon_button(ui, "×", "Take it off this object") {
                    self.set_components(
                        kind,
                        own.into_iter().filter(|it| it != component).collect(),
                    );
                }
            });
        }
    }

    pub(super) fn set_components(&mut self, kind: &str, components: Vec<String>) {
        let (path, at) = (GAME_FILE.into(), keys(&["objects", kind, "components"]));
        self.apply(vec![Edit::Set { path, at, value: json!(components) }]);
    }
}

pub fn components(kind: &Value) -> Vec<String> {
    let listed = kind["components"].as_array().into_iter().flatten();
    listed.filter_map(|name| name.as_str().map(String::from)).collect()
}

/// Sets a text, or leaves it out if it is empty.
pub fn text_edit(path: &str, at: &[&str], text: &str) -> Edit {
    match text.trim() {
        "" => Edit::Remove { path: path.into(), at: keys(at) },
        text => Edit::Set { path: path.into(), at: keys(at), value: json!(text) },
    }
}
