//! What the open graph declares, shown while no node is selected.

use egui::Ui;
use serde_json::{Value, json};

use super::declarations::{Declarations, Form};
use crate::content::format::GraphKind;
use crate::content::format::json::entries;
use crate::editor::dialogs::Purpose;
use crate::editor::open_graph::OpenGraph;
use crate::editor::widgets::{
    Entry, bold, caption, choice_menu, dim, help_text, icon_button, section,
};
use crate::editor::{Command, Commands, GAME_FILE, Project};
use crate::tools::edit::{Edit, Workspace};

pub fn graph_details(ui: &mut Ui, project: &Project, graph: &OpenGraph, commands: &mut Commands) {
    let (OpenGraph { path, diagram, .. }, workspace) = (graph, &project.workspace);
    if graph.is_built_in() || graph.failure.is_some() {
        ui.label(bold(&diagram.name));
        ui.label(dim(&diagram.about));
        return;
    }
    section(ui, diagram.kind.key(), |ui| {
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (4.0, 3.0);
        if ui.small_button("Delete").clicked() {
            commands.push(delete_graph(path, &diagram.name));
        }
        if ui.small_button("Rename").clicked() {
            let purpose = Purpose::RenameGraph(diagram.kind, diagram.name.clone());
            commands.push(purpose.ask(&diagram.name));
        }
    });
    if let Some(about) = Entry::prose(&diagram.about, "What it is for").show(ui, (path, "about")) {
        commands.push(Command::edit(text_edit(path, &["about"], &about)));
    }
    let lists: &[(&str, &str, Form)] = match diagram.kind {
        GraphKind::Component => {
            users(ui, &diagram.name, workspace, commands);
            &[
                ("Per instance variables", "instance", Form::Variable("self.")),
                ("Shared variables", "shared", Form::Variable("@self.")),
            ]
        }
        GraphKind::Function => {
            help_text(
                ui,
                "Read a Function input by its name, in an expression or with its Get node. \
                 A return node sets the outputs.",
            );
            &[("Inputs", "inputs", Form::Input), ("Outputs", "outputs", Form::Output)]
        }
        GraphKind::Element => &[],
    };
    for &(title, key, form) in lists.iter().chain(&[("Locals", "locals", Form::Variable(""))]) {
        Declarations { path, key, form }.show(ui, title, project, commands);
    }
    if diagram.kind == GraphKind::Component {
        random_stream(ui, path, workspace, commands);
    }
}

fn random_stream(ui: &mut Ui, path: &str, workspace: &Workspace, commands: &mut Commands) {
    let file = workspace.json(path).unwrap_or_default();
    section(ui, "Random stream", |_| {});
    let name = file["random"].as_str().unwrap_or_default();
    let entry = Entry::new(name, "The game's stream", ui.available_width());
    if let Some(name) = entry.show(ui, (path, "random")) {
        commands.push(Command::edit(text_edit(path, &["random"], &name)));
    }
    help_text(ui, "Draws from a named stream never change those from another.");
}

/// The kinds of object that have a component.
fn users(ui: &mut Ui, component: &str, workspace: &Workspace, commands: &mut Commands) {
    let game = workspace.json(GAME_FILE).unwrap_or_default();
    let (users, others): (Vec<_>, Vec<_>) = entries(&game["objects"])
        .map(|(kind, json)| (kind, components(json)))
        .partition(|(_, own)| own.iter().any(|it| it == component));
    let added = section(ui, "On objects", |ui| {
        choice_menu(ui, "+", others.iter().map(|(kind, _)| kind.as_str()))
    });
    if let Some((kind, own)) = added.map(|at| &others[at]) {
        commands.push(set_components(kind, [own.clone(), vec![component.into()]].concat()));
    }
    if users.is_empty() {
        help_text(ui, "No object has this component, so it never runs.");
    }
    for (kind, own) in users {
        ui.horizontal(|ui| {
            caption(ui, kind, ui.available_width() - 26.0);
            if icon_button(ui, "×", "Remove the component from this object") {
                let rest = own.into_iter().filter(|it| it != component);
                commands.push(set_components(kind, rest.collect()));
            }
        });
    }
}

pub fn delete_graph(path: &str, name: &str) -> Command {
    let notice = Command::Info(format!("Deleted {name}. Ctrl+Z brings it back"));
    Command::edit(Edit::DeleteGraph { path: path.into() }).then(notice)
}

fn set_components(kind: &str, components: Vec<String>) -> Command {
    Command::edit(Edit::set(GAME_FILE, &["objects", kind, "components"], json!(components)))
}

fn components(kind: &Value) -> Vec<String> {
    let listed = kind["components"].as_array().into_iter().flatten();
    listed.filter_map(|name| name.as_str().map(String::from)).collect()
}

/// Sets a text, or leaves it out if it is empty.
pub fn text_edit(path: &str, at: &[&str], text: &str) -> Edit {
    Edit::set(path, at, (!text.trim().is_empty()).then(|| json!(text.trim())))
}
