//! The Kinds page: the entries of `objects`, and an inspector for one of them.

mod portrait;

use egui::{ScrollArea, TextEdit, Ui};
use serde_json::json;

use super::forms::{self, Opened, part_line};
use super::panels::NewDeclaration;
use super::widgets::{LINE_HEIGHT, broken_file, help_text, icon_button, section, tool};
use super::{Command, Commands, GAME_FILE, Model, Page};
use crate::content::format::GraphKind;
use crate::tools::edit::Edit;
use crate::tools::form::{Field, Form, Shape};
use portrait::Portrait;

const SECTION: &str = "objects";
/// With more kinds than this, there is a box to filter them by.
const MOST_UNFILTERED: usize = 12;

#[derive(Default)]
pub struct KindsPage {
    opened: Opened,
    /// Where the open kind was in the list. That finds it after a rename, and the next one after it is deleted.
    index: usize,
    filter: String,
    portrait: Portrait,
}

impl KindsPage {
    fn open_kind<'f>(&mut self, form: &'f Form) -> Option<&'f Field> {
        let kinds = form.field(&[SECTION])?.parts(form);
        let named = kinds.iter().position(|kind| self.opened.at.starts_with(&kind.at));
        self.index = named.unwrap_or(self.index.min(kinds.len().checked_sub(1)?));
        if named.is_none() {
            self.opened.at.clone_from(&kinds[self.index].at);
        }
        Some(&kinds[self.index])
    }
}

impl Page for KindsPage {
    fn title(&self) -> &'static str {
        "Kinds"
    }

    fn show_side(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        if section(ui, "Kinds of object", |ui| icon_button(ui, "+", "Add a kind")) {
            commands.push(forms::ask_for_entry(ui, model, &[SECTION]));
        }
        let Some(form) = forms::current(ui.ctx(), model) else { return };
        let (Some(open), Some(all)) = (self.open_kind(&form), form.field(&[SECTION])) else {
            return;
        };
        if all.parts(&form).len() > MOST_UNFILTERED || !self.filter.is_empty() {
            ui.add(
                TextEdit::singleline(&mut self.filter)
                    .hint_text("Filter")
                    .desired_width(f32::INFINITY),
            );
        }
        let wanted = self.filter.trim().to_lowercase();
        let is_wanted =
            |kind: &&Field| wanted.is_empty() || kind.label.to_lowercase().contains(&wanted);
        let kinds = Vec::from_iter(all.parts(&form).iter().filter(is_wanted));
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            LINE_HEIGHT,
            kinds.len(),
            |ui, rows| {
                for kind in &kinds[rows] {
                    let line =
                        part_line(ui, &kind.label, "", form.worst(&kind.at), kind.at == open.at);
                    if line.clicked() {
                        self.opened.next = Some(kind.at.clone());
                    }
                    line.context_menu(|ui| {
                        forms::menu(ui, model, &[SECTION, &kind.label], commands)
                    });
                }
            },
        );
    }

    fn show_middle(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        let Some(form) = forms::current(ui.ctx(), model) else {
            return broken_file(ui, "the file does not hold a valid JSON object", GAME_FILE);
        };
        let kind = self.open_kind(&form);
        self.opened.show(ui, 2, |ui| match kind {
            Some(kind) => {
                ui.horizontal_top(|ui| {
                    self.portrait.show(ui, &kind.label, &model.project.analysis.catalog);
                    ui.vertical(|ui| {
                        forms::title(ui, model, &[SECTION, &kind.label], commands);
                        help_text(ui, "Dim values are defaults. Type `=` and an expression to make a property follow it.");
                    });
                });
                inspector(ui, kind, &form, model, commands)
            }
            None => {
                ui.heading("Kinds of object");
                help_text(
                    ui,
                    "A kind says how its objects look, and which components run on them.",
                );
                forms::form(ui, model, &[SECTION], commands);
            }
        });
    }

    fn turn_to(&mut self, at: &[String], _: Model) -> bool {
        // A kind's children as a whole are laid out on the Scenes page.
        let is_own = at.first().is_some_and(|key| key == SECTION)
            && !matches!(at, [_, _, key] if key == "contents");
        is_own.then(|| self.opened.turn_to(at)).is_some()
    }
}

fn inspector(ui: &mut Ui, kind: &Field, form: &Form, model: Model, commands: &mut Commands) {
    let at = |key| [SECTION, &kind.label, key];
    if section(ui, "Components", |ui| {
        tool(ui, "New component", "Make a graph for this kind, and open it", true)
    }) {
        commands.extend(kind.part("components", form).map(|list| ask_for_component(list, form)));
    }
    forms::form(ui, model, &at("components"), commands);
    for (key, title) in [("instance", "Per instance variables"), ("shared", "Shared variables")] {
        let is_empty =
            |it: &Field| matches!(it.shape(), Shape::Record(_)) && it.parts(form).is_empty();
        if kind.part(key, form).is_some_and(|it| !is_empty(it)) {
            section(ui, title, |_| {});
            forms::form(ui, model, &at(key), commands);
        }
    }
    section(ui, "Transform", |_| {});
    forms::form(ui, model, &at("transform"), commands);
    if section(ui, "Children", |ui| {
        tool(ui, "Lay out", "Place its children on the Scenes page", true)
    }) {
        commands.push(Command::show(&at("contents")));
    }
    forms::form(ui, model, &at("contents"), commands);
    section(ui, "More", |_| {});
    let shown = ["components", "instance", "shared", "transform", "contents"];
    forms::form_without(ui, model, &[SECTION, &kind.label], &shown, commands);
}

/// Making the graph and listing it are one step to undo.
fn ask_for_component(list: &Field, form: &Form) -> Command {
    let (opening, at) = list.push(Some(json!("")), form);
    NewDeclaration::ask_then("component", move |name, workspace, _| {
        let (kind, value) = (GraphKind::Component, Some(json!(name)));
        let path = workspace.path_for(kind, name);
        let making = Edit::MakeGraph { path: path.clone(), kind, name: name.into() };
        let naming = Edit::Set { path: GAME_FILE.into(), at: at.clone(), value };
        Command::Edit([opening.clone(), vec![naming, making]].concat())
            .then(Command::OpenFile(path))
    })
}
