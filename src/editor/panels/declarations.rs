//! What a graph declares with a name and a type: its variables, and a Function's inputs and outputs.

use std::rc::Rc;

use egui::{Id, Ui};
use serde_json::{Value, json};

use crate::base::words::is_identifier;
use crate::content::format::json::entries;
use crate::editor::dialogs::Purpose;
use crate::editor::forms::type_picker;
use crate::editor::open_graph::OpenGraph;
use crate::editor::widgets::{Entry, cell, icon_button, section};
use crate::editor::{Command, Commands, Project};
use crate::tools::edit::{Edit, Workspace};
use crate::tools::form::{Variable, lookup};
use crate::tools::rename::What;

pub struct Declarations<'a> {
    pub path: &'a str,
    /// The key of the list in its file.
    pub key: &'a str,
    pub form: Form<'a>,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    /// With the prefix of its name in an expression, such as `self.`.
    Variable(&'a str),
    Input,
    Output,
}

impl Declarations<'_> {
    fn set(&self, name: &str, value: impl Into<Option<Value>>) -> Edit {
        Edit::set(self.path, &[self.key, name], value)
    }

    fn rename(&self, old: &str, new: &str) -> Edit {
        let (what, prefix) = match self.form {
            Form::Variable(prefix) => (What::Variable, prefix),
            Form::Input => (What::Input, ""),
            Form::Output => (What::Output, ""),
        };
        Edit::rename(what, Some(self.path), &format!("{prefix}{old}"), new)
    }

    pub fn show(&self, ui: &mut Ui, title: &str, project: &Project, commands: &mut Commands) {
        if section(ui, title, |ui| icon_button(ui, "+", "Add one")) {
            let (what, value) = match self.form {
                Form::Variable(_) => ("variable", json!(0)),
                Form::Input => ("Function input", json!("number")),
                Form::Output => ("Function output", json!("number")),
            };
            commands.push(NewDeclaration::ask(what, self.path, &[self.key], value));
        }
        let file = project.workspace.json(self.path).unwrap_or_default();
        for (name, json) in entries(&file[self.key]) {
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
                self.rows(ui, name, json, project, commands);
            });
        }
    }

    /// The name has a line to itself, so that it is not cut off.
    fn rows(
        &self,
        ui: &mut Ui,
        name: &str,
        json: &Value,
        project: &Project,
        commands: &mut Commands,
    ) {
        let id = |part| (self.path, self.key, name, part);
        ui.horizontal(|ui| {
            let entry = Entry::new(name, "name", f32::INFINITY).colored(crate::editor::style::TEXT);
            let renamed = cell(ui, ui.available_width() - 43.0, |ui| entry.show(ui, id("name")));
            commands.extend(renamed.map(|new| Command::edit(self.rename(name, new.trim()))));
            if icon_button(ui, "🔍", "Find its uses") {
                commands.push(Command::find_uses(self.path, &[self.key, name]));
            }
            if icon_button(ui, "×", "Delete it") {
                commands.push(Command::edit(self.set(name, None)));
            }
        });
        let variable = matches!(self.form, Form::Variable(_)).then(|| Variable::read(json));
        let ty = variable.as_ref().map_or(json.as_str().unwrap_or("any"), |variable| &variable.ty);
        let row = ui.horizontal(|ui| {
            let width = (ui.available_width() - 43.0) * if variable.is_some() { 0.5 } else { 1.0 };
            let retyped =
                cell(ui, width, |ui| type_picker(ui, Id::unique(id("type")), ty, project));
            let retyped = retyped.filter(|new| new != ty);
            let Some(old) = &variable else { return retyped.map(Value::from) };
            let start = typed_start(old);
            let entry = Entry::new(&start, "start", f32::INFINITY);
            let typed = cell(ui, width - 3.0, |ui| entry.show(ui, id("start")));
            let started = typed.map(|typed| with_start(old, typed.trim()));
            Some(retyped.map(|ty| Variable { ty, start: None }).or(started)?.in_place_of(json))
        });
        commands.extend(row.inner.map(|new| Command::edit(self.set(name, new))));
    }
}

fn typed_start(variable: &Variable) -> String {
    match &variable.start {
        Some(Value::String(text)) if variable.ty != "any" => text.clone(),
        start => start.as_ref().map_or(String::new(), Value::to_string),
    }
}

/// Anything that is not JSON is taken as text, so text and names need no quotes.
fn with_start(variable: &Variable, typed: &str) -> Variable {
    let parsed = serde_json::from_str(typed).ok().filter(|_| variable.ty != "text");
    let start = (!typed.is_empty()).then(|| parsed.unwrap_or_else(|| json!(typed)));
    Variable { ty: variable.ty.clone(), start }
}

type Naming = dyn Fn(&str, &Workspace, &OpenGraph) -> Command;

/// Something new that is waiting for its name.
#[derive(Clone)]
pub struct NewDeclaration {
    pub what: &'static str,
    naming: Rc<Naming>,
}

impl NewDeclaration {
    pub fn ask_then(
        what: &'static str,
        naming: impl Fn(&str, &Workspace, &OpenGraph) -> Command + 'static,
    ) -> Command {
        Purpose::Declare(Self { what, naming: Rc::new(naming) }).ask("")
    }

    /// `at` is the keys that lead to its list in a graph's file.
    pub fn ask(what: &'static str, path: &str, at: &[&str], value: Value) -> Command {
        let (path, at) = (path.to_string(), Vec::from_iter(at.iter().map(|key| key.to_string())));
        Self::ask_then(what, move |name, workspace, graph| {
            let file = workspace.json(&path).unwrap_or_default();
            if !is_identifier(name) {
                let help = "Use letters, digits and _, and do not start with a digit.";
                return Command::Fail(help.into());
            }
            if lookup(&file, &at).get(name).is_some() {
                return Command::Fail("That name is already in use.".into());
            }
            // Only a `return` node can set a Function's outputs, so one is added if there is none.
            let lacks_return = at == ["outputs"]
                && entries(&file["nodes"]).all(|(_, node)| node["type"] != "return");
            let (at, value) = ([&at[..], &[name.into()]].concat(), Some(value.clone()));
            let mut edits = vec![Edit::Set { path: path.clone(), at, value }];
            if lacks_return {
                let (id, bounds) = (workspace.free_id(&path, "out"), graph.geometry.bounds());
                let (node, at) =
                    (json!({ "type": "return" }), [bounds.max[0] + 200.0, bounds.min[1]]);
                edits.extend([graph.pin_layout(), Edit::add_node(&path, &id, node, at)]);
            }
            Command::Edit(edits)
        })
    }

    pub fn command(self, name: &str, workspace: &Workspace, graph: &OpenGraph) -> Command {
        (self.naming)(name, workspace, graph)
    }
}
