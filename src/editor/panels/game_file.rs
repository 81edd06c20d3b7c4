//! The page of `game.json`: the game's variables, its structures and events, and the components of its objects.

use egui::{Frame, ScrollArea, Ui};
use serde_json::{Value, json};

use super::declarations::{Declarations, Form, NewDeclaration};
use super::graph_details::{components, set_components, text_edit};
use crate::content::format::GraphKind;
use crate::content::format::json::entries;
use crate::editor::widgets::{
    Entry, bold, broken_file, caption, choice_menu, help_text, icon_button, section,
};
use crate::editor::{Command, Commands, GAME_FILE, Model, Page, Project, style};
use crate::tools::edit::{Edit, Workspace};
use crate::tools::rename::What;

const OTHER_SECTIONS: &str = "To change sprites, scenes, tables and the rest, edit game.json in a \
                              text editor. It is reloaded whenever you save it.";

pub struct GameFile;

impl Page for GameFile {
    fn title(&self) -> &'static str {
        "Game"
    }

    fn show_side(&mut self, ui: &mut Ui, _: Model, _: &mut Commands) {
        ui.label(bold(GAME_FILE));
    }

    fn show_middle(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        game_file(ui, model.project, commands);
    }

    fn turn_to(&mut self, _: &[String], _: Model) -> bool {
        true
    }
}

fn game_file(ui: &mut Ui, project: &Project, commands: &mut Commands) {
    let workspace = &project.workspace;
    let Some(game) = workspace.json(GAME_FILE) else {
        return broken_file(ui, "the file is not valid JSON", GAME_FILE);
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let page =
            Frame::NONE.fill(style::PANEL).corner_radius(8).inner_margin(16).outer_margin(16);
        page.show(ui, |ui| {
            ui.set_width(ui.available_width().min(680.0));
            ui.heading(project.name());
            let about = game["about"].as_str().unwrap_or_default();
            let about = Entry::prose(about, "A description of the game");
            if let Some(about) = about.show(ui, "about the game") {
                commands.push(Command::edit(text_edit(GAME_FILE, &["about"], &about)));
            }
            let variables =
                Declarations { path: GAME_FILE, at: &["variables"], form: Form::Variable("$") };
            variables.show(ui, "Game variables", workspace, commands);
            structures(ui, &game["structures"], workspace, commands);
            events(ui, &game["events"], workspace, commands);
            objects(ui, &game["objects"], workspace, commands);
            ui.add_space(8.0);
            help_text(ui, OTHER_SECTIONS);
        });
    });
}

fn structures(ui: &mut Ui, structures: &Value, workspace: &Workspace, commands: &mut Commands) {
    if section(ui, "Structures", |ui| icon_button(ui, "+", "Declare a structure")) {
        commands.push(NewDeclaration::ask("structure", GAME_FILE, &["structures"], json!({})));
    }
    for (name, _) in entries(structures) {
        let (at, prefix) = (&["structures", name], format!("{name}."));
        let fields = Declarations { path: GAME_FILE, at, form: Form::Variable(&prefix) };
        group(ui, &fields, (What::Structure, "Add a field"), workspace, commands);
    }
}

fn events(ui: &mut Ui, events: &Value, workspace: &Workspace, commands: &mut Commands) {
    if section(ui, "Events", |ui| icon_button(ui, "+", "Declare an event")) {
        commands.push(NewDeclaration::ask("event", GAME_FILE, &["events"], json!({})));
    }
    if entries(events).next().is_none() {
        help_text(ui, "An event needs declaring only if it carries values.");
    }
    for (name, _) in entries(events) {
        let at = &["events", name];
        let values = Declarations { path: GAME_FILE, at, form: Form::ValueOf(name) };
        group(ui, &values, (What::Event, "Add a value"), workspace, commands);
    }
}

/// A structure or an event, which is named by the last key that leads to its `list`.
fn group(
    ui: &mut Ui,
    list: &Declarations,
    (what, adding): (What, &str),
    workspace: &Workspace,
    commands: &mut Commands,
) {
    let Some(name) = list.at.last() else { return };
    ui.horizontal(|ui| {
        let entry = Entry::new(name, "name", (ui.available_width() - 130.0).min(240.0));
        if let Some(new) = entry.show(ui, list.at) {
            commands.push(Command::edit(Edit::rename(what, None, name, new.trim())));
        }
        if ui.button(adding).clicked() {
            commands.push(list.ask_for_name());
        }
        if icon_button(ui, "×", "Delete its declaration") {
            commands.push(Command::edit(Edit::set(GAME_FILE, list.at, None)));
        }
    });
    ui.indent(list.at, |ui| {
        ui.set_max_width(ui.available_width().min(340.0));
        list.show_rows(ui, workspace, commands);
    });
}

fn objects(ui: &mut Ui, kinds: &Value, workspace: &Workspace, commands: &mut Commands) {
    section(ui, "Objects and their components", |_| {});
    let graphs = workspace.graphs();
    let all: Vec<_> = graphs.iter().filter(|graph| graph.kind == GraphKind::Component).collect();
    for (kind, json) in entries(kinds) {
        let (old, mut new) = (components(json), components(json));
        ui.horizontal_wrapped(|ui| {
            caption(ui, bold(kind), 130.0);
            for (at, name) in old.iter().enumerate() {
                let files = all.iter().filter(|it| it.name == *name);
                let mut actions = vec!["Open", "Remove"];
                actions.extend((at > 0).then_some("Move earlier"));
                match choice_menu(ui, name, actions.into_iter()) {
                    Some(0) => commands.extend(files.map(|it| Command::OpenFile(it.path.clone()))),
                    Some(1) => _ = new.remove(at),
                    Some(_) => new.swap(at - 1, at),
                    None => {}
                }
            }
            let unused =
                Vec::from_iter(all.iter().map(|it| &it.name).filter(|it| !old.contains(it)));
            if !unused.is_empty() {
                let added = choice_menu(ui, "+", unused.iter().map(|it| it.as_str()));
                new.extend(added.map(|at| unused[at].clone()));
            }
        });
        if new != old {
            commands.push(set_components(kind, new));
        }
    }
}
