//! Lists of things with a name and a type: variables, a structure's fields, a Function's inputs and outputs, an event's values.

use egui::Ui;
use serde_json::{Value, json};

use crate::base::Type;
use crate::base::words::is_identifier;
use crate::content::format::json::entries;
use crate::editor::dialogs::Purpose;
use crate::editor::open_graph::OpenGraph;
use crate::editor::widgets::{Entry, choice_menu, icon_button, section};
use crate::editor::{Command, Commands, GAME_FILE};
use crate::tools::edit::{Edit, Workspace};
use crate::tools::rename::What;

pub struct Declarations<'a> {
    pub path: &'a str,
    /// The keys that lead to the list in its file.
    pub at: &'a [&'a str],
    pub form: Form<'a>,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    /// With the prefix of its name in an expression, such as `$`, or of a field, such as `Item.`.
    Variable(&'a str),
    Input,
    Output,
    ValueOf(&'a str),
}

/// A variable, whichever way it is written.
#[derive(Clone, Debug, PartialEq)]
struct Variable {
    ty: String,
    start: Option<Value>,
    is_saved: bool,
}

/// The type that can be inferred from a start value, if any.
fn inferred_type(start: &Value) -> Option<String> {
    match start {
        Value::Number(_) => Some("number".into()),
        Value::Bool(_) => Some("boolean".into()),
        Value::String(_) => Some("text".into()),
        Value::Array(items) => {
            let first = inferred_type(items.first().filter(|item| !item.is_array())?);
            let is_uniform = items.iter().all(|item| inferred_type(item) == first);
            is_uniform.then_some(format!("list<{}>", first?))
        }
        _ => None,
    }
}

impl Variable {
    fn read(json: &Value) -> Self {
        let (ty, start) = match json["type"].as_str() {
            Some(ty) => (ty.into(), json.get("value")),
            None => (inferred_type(json).unwrap_or("any".into()), Some(json)),
        };
        let is_saved = json["type"].is_string() && json["saved"] == true;
        Self { ty, start: start.cloned(), is_saved }
    }

    /// Uses the short form, a bare value, if that loses nothing and the file did not use the long form.
    fn written(&self, was_long: bool) -> Value {
        let has_type = |start: &Value| inferred_type(start).as_ref() == Some(&self.ty);
        let empty = [json!(0), json!(false), json!("")].into_iter().find(has_type);
        match self.start.clone().or(empty).filter(has_type) {
            Some(start) if !was_long && !self.is_saved => start,
            _ => {
                let mut long = json!({ "type": self.ty });
                if let Some(start) = &self.start {
                    long["value"] = start.clone();
                }
                if self.is_saved {
                    long["saved"] = true.into();
                }
                long
            }
        }
    }

    fn typed(&self) -> String {
        match &self.start {
            Some(Value::String(text)) if self.ty != "any" => text.clone(),
            start => start.as_ref().map_or(String::new(), Value::to_string),
        }
    }

    /// Anything that is not JSON is taken as text, so text and names need no quotes.
    fn with_typed(self, typed: &str) -> Self {
        let parsed = serde_json::from_str(typed).ok().filter(|_| self.ty != "text");
        Self { start: (!typed.is_empty()).then(|| parsed.unwrap_or_else(|| json!(typed))), ..self }
    }
}

impl Declarations<'_> {
    fn set(&self, name: &str, value: impl Into<Option<Value>>) -> Edit {
        Edit::set(self.path, &[self.at, &[name]].concat(), value)
    }

    fn rename(&self, old: &str, new: &str) -> Edit {
        let within = Some(self.path).filter(|path| *path != GAME_FILE);
        match self.form {
            Form::Variable(prefix) => {
                Edit::rename(What::Variable, within, &format!("{prefix}{old}"), new)
            }
            Form::Input => Edit::rename(What::Input, within, old, new),
            Form::Output => Edit::rename(What::Output, within, old, new),
            Form::ValueOf(event) => Edit::rename(What::Input, Some(event), old, new),
        }
    }

    pub fn show(&self, ui: &mut Ui, title: &str, workspace: &Workspace, commands: &mut Commands) {
        if section(ui, title, |ui| icon_button(ui, "+", "Add one")) {
            commands.push(self.ask_for_name());
        }
        self.show_rows(ui, workspace, commands);
    }

    pub fn show_rows(&self, ui: &mut Ui, workspace: &Workspace, commands: &mut Commands) {
        let file = workspace.json(self.path).unwrap_or_default();
        for (name, json) in entries(lookup(&file, self.at)) {
            let edit = ui.horizontal_wrapped(|ui| row(ui, self, name, json, workspace)).inner;
            commands.extend(edit.map(Command::edit));
        }
    }

    pub fn ask_for_name(&self) -> Command {
        let (what, value) = match self.form {
            Form::Variable(_) if self.at[0] == "structures" => ("field", json!(0)),
            Form::Variable(_) => ("variable", json!(0)),
            Form::Input => ("Function input", json!("number")),
            Form::Output => ("Function output", json!("number")),
            Form::ValueOf(_) => ("event value", json!("number")),
        };
        NewDeclaration::ask(what, self.path, self.at, value)
    }
}

/// A declaration that is waiting for its name.
#[derive(Clone)]
pub struct NewDeclaration {
    pub what: &'static str,
    path: String,
    /// The keys that lead to its list in the file.
    at: Vec<String>,
    value: Value,
}

impl NewDeclaration {
    pub fn ask(what: &'static str, path: &str, at: &[&str], value: Value) -> Command {
        let at = at.iter().map(|key| key.to_string()).collect();
        Purpose::Declare(Self { what, path: path.into(), at, value }).ask("")
    }

    pub fn command(self, name: &str, workspace: &Workspace, graph: &OpenGraph) -> Command {
        let Self { path, mut at, value, .. } = self;
        let file = workspace.json(&path).unwrap_or_default();
        if name.is_empty() || (at != ["events"] && !is_identifier(name)) {
            return Command::Fail(
                "Use letters, digits and _, and do not start with a digit.".into(),
            );
        }
        if lookup(&file, &at).get(name).is_some() {
            return Command::Fail("That name is already in use.".into());
        }
        // Only a `return` node can set a Function's outputs, so one is added if there is none.
        let lacks_return =
            at == ["outputs"] && entries(&file["nodes"]).all(|(_, node)| node["type"] != "return");
        at.push(name.into());
        let mut edits = vec![Edit::Set { path: path.clone(), at, value: Some(value) }];
        if lacks_return {
            let (id, bounds) = (workspace.free_id(&path, "out"), graph.geometry.bounds());
            let (node, at) = (json!({ "type": "return" }), [bounds.max[0] + 200.0, bounds.min[1]]);
            edits.extend([graph.pin_layout(), Edit::add_node(&path, &id, node, at)]);
        }
        Command::Edit(edits)
    }
}

fn lookup<'a>(file: &'a Value, keys: &[impl AsRef<str>]) -> &'a Value {
    keys.iter().fold(file, |json, key| &json[key.as_ref()])
}

/// Offers the plain types and the game's structures, and a submenu of them for lists and for each type of key.
fn type_menu(ui: &mut Ui, current: &str, workspace: &Workspace) -> Option<String> {
    let menu = ui.menu_button(current, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let game = workspace.json(GAME_FILE).unwrap_or_default();
        let structures = entries(&game["structures"]).map(|(name, _)| name.as_str());
        let structures = structures.filter(|name| !Type::is_built_in(name));
        let types = Vec::from_iter(Type::NAMED.iter().map(|(name, _)| *name).chain(structures));
        let mut chosen = None;
        let mut holder = |ui: &mut Ui, opening: &str| {
            if let Some(at) = choice_menu(ui, &format!("{opening}…>"), types.iter().copied()) {
                chosen = Some(format!("{opening}{}>", types[at]));
            }
        };
        holder(ui, "list<");
        ui.menu_button("map<…>", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            Type::KEYS.iter().for_each(|key| holder(ui, &format!("map<{key}, ")));
        });
        ui.separator();
        egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for &ty in &types {
                if ui.button(ty).clicked() {
                    chosen = Some(ty.into());
                    ui.close();
                }
            }
        });
        chosen
    });
    menu.inner.flatten()
}

fn row(
    ui: &mut Ui,
    list: &Declarations,
    name: &str,
    json: &Value,
    workspace: &Workspace,
) -> Option<Edit> {
    let variable = matches!(list.form, Form::Variable(_)).then(|| Variable::read(json));
    let can_be_saved = variable.is_some() && list.at == ["variables"];
    ui.spacing_mut().item_spacing.x = 3.0;
    let width = ui.available_width();
    let room = width - 106.0 - if can_be_saved { 64.0 } else { 0.0 };
    // In a narrow panel a variable's name has a line to itself.
    let [name_width, start_width] = match variable {
        Some(_) if room < 220.0 => [width - 2.0, room.max(40.0)],
        Some(_) => [0.5 * room; 2],
        None => [room; 2],
    };
    let id = |part| (list.path, list.at, name, part);
    let renamed = Entry::new(name, "name", name_width).show(ui, id("name"));
    let mut edit = renamed.map(|new| list.rename(name, new.trim()));
    let ty = variable.as_ref().map_or(json.as_str().unwrap_or("any"), |variable| &variable.ty);
    let layout = egui::Layout::top_down_justified(egui::Align::Min);
    let chosen = ui.allocate_ui_with_layout(egui::vec2(72.0, 22.0), layout, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        type_menu(ui, ty, workspace)
    });
    let retyped = chosen.inner.filter(|new| new != ty);
    if let Some(old) = variable {
        let typed = Entry::new(&old.typed(), "start", start_width).show(ui, id("start"));
        let mut new = typed.map_or(old.clone(), |typed| old.clone().with_typed(typed.trim()));
        if can_be_saved {
            ui.checkbox(&mut new.is_saved, "saved")
                .on_hover_text("Keep its value after the game is closed");
        }
        let was_long = json.is_object() && retyped.is_none();
        let new = retyped.map_or(new.clone(), |ty| Variable { ty, start: None, ..new });
        edit = edit.or((new != old).then(|| list.set(name, new.written(was_long))));
    } else {
        edit = edit.or(retyped.map(|ty| list.set(name, json!(ty))));
    }
    edit.or(icon_button(ui, "×", "Delete it").then(|| list.set(name, None)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_keeps_its_form_unless_that_cannot_hold_it() {
        let retyped = |json: Value, typed: &str| {
            Variable::read(&json).with_typed(typed).written(json.is_object())
        };
        assert_eq!(retyped(json!(3), "4.5"), json!(4.5));
        assert_eq!(retyped(json!("a"), "12"), json!("12"));
        assert_eq!(retyped(json!([1, 2]), "[]"), json!({ "type": "list<number>", "value": [] }));
        assert_eq!(
            retyped(json!({ "type": "color" }), "#F80"),
            json!({ "type": "color", "value": "#F80" })
        );
        let saved = json!({ "type": "number", "value": 1, "saved": true });
        assert_eq!(retyped(saved, ""), json!({ "type": "number", "saved": true }));
    }
}
