//! Draws the form of any part of `game.json`. What a form holds is worked out by [`tools::form`](crate::tools::form).

mod controls;
mod game_page;
mod grid;
mod menus;
mod pickers;
mod rows;

use std::sync::Arc;

use egui::{Context, Id, Ui};

pub use game_page::{GamePage, Opened, part_line};
pub use pickers::type_picker;

use super::panels::NewDeclaration;
use super::widgets::{self, Entry, Tip};
use super::{Command, Commands, Model};
use crate::base::words::count;
use crate::tools::edit::Edit;
use crate::tools::form::{Field, Form, Role};

/// What the parts of one form are drawn with.
struct View<'a> {
    model: Model<'a>,
    form: &'a Form,
    commands: &'a mut Commands,
    /// Where the controls start, so that they line up at any depth.
    column: f32,
}

/// The form of the files as they are now, which is kept until they change.
pub fn current(context: &Context, model: Model) -> Option<Arc<Form>> {
    let (id, project) = (Id::unique("form"), model.project);
    let kept = context.data(|data| data.get_temp::<Arc<Form>>(id));
    kept.filter(|form| form.is_of(&project.analysis)).or_else(|| {
        let form = Arc::new(Form::new(&project.workspace, &project.analysis)?);
        context.data_mut(|data| data.insert_temp(id, form.clone()));
        Some(form)
    })
}

/// Does nothing if the file has no such part.
fn with_field(
    ui: &mut Ui,
    (model, at, commands): (Model, &[&str], &mut Commands),
    show: impl FnOnce(&mut View, &mut Ui, &Field),
) {
    let Some(form) = current(ui.ctx(), model) else { return };
    let Some(field) = form.field(at) else { return };
    let column = ui.cursor().left() + (0.36 * ui.available_width()).clamp(90.0, 190.0);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        show(&mut View { model, form: &form, commands, column }, ui, field);
    });
}

/// Shows all that the part at these keys holds, whether it is written yet or not.
pub fn form(ui: &mut Ui, model: Model, at: &[&str], commands: &mut Commands) {
    form_without(ui, model, at, &[], commands);
}

pub fn form_without(
    ui: &mut Ui,
    model: Model,
    at: &[&str],
    left_out: &[&str],
    commands: &mut Commands,
) {
    with_field(ui, (model, at, commands), |view, ui, field| {
        if !field.shape().is_group() {
            return view.row(ui, field);
        }
        view.problems(ui, field, false);
        view.parts(ui, field, left_out);
        view.shape_switch(ui, field);
    });
}

/// Shows one part with its label, as the form that holds it would.
pub fn row(ui: &mut Ui, model: Model, at: &[&str], commands: &mut Commands) {
    with_field(ui, (model, at, commands), |view, ui, field| view.row(ui, field));
}

/// The heading of an entry: its name, which can be changed, and buttons to duplicate and delete it.
pub fn title(ui: &mut Ui, model: Model, at: &[&str], commands: &mut Commands) {
    with_field(ui, (model, at, commands), |view, ui, field| {
        ui.horizontal(|ui| {
            let width = (ui.available_width() - 190.0).clamp(60.0, 260.0);
            widgets::cell(ui, width, |ui| view.name_box(ui, field));
            if ui.button("Duplicate").clicked() {
                view.add_and_show(field.duplicate(view.form));
            }
            if ui.button("Delete").tip("Ctrl+Z brings it back").clicked() {
                view.delete(field);
            }
            view.menu_button(ui, field);
        });
    });
}

/// Fills a menu with what can be done to an item or an entry.
pub fn menu(ui: &mut Ui, model: Model, at: &[&str], commands: &mut Commands) {
    with_field(ui, (model, at, commands), |view, ui, field| view.menu(ui, field));
}

/// Asks for a name, adds an entry of that name to the part at these keys, and shows it.
pub fn ask_for_entry(ui: &Ui, model: Model, at: &[&str]) -> Command {
    let asking = |form: Arc<Form>| ask_for_name(&form, form.field(at)?);
    let broken = || Command::Fail("Mend game.json in a text editor first".into());
    current(ui.ctx(), model).and_then(asking).unwrap_or_else(broken)
}

fn ask_for_name(form: &Form, field: &Field) -> Option<Command> {
    let entry = field.new_entry(form)?;
    Some(NewDeclaration::ask_then(field.noun(form), move |name, _, _| match entry.named(name) {
        Ok((edits, at)) => Command::Edit(edits).then(Command::Show(at)),
        Err(cause) => Command::Fail(cause),
    }))
}

/// Unfolds the way to a part, and scrolls to it when it is next shown.
pub fn reveal(context: &Context, at: &[String]) {
    let until = context.cumulative_pass_nr() + 2;
    context.data_mut(|data| {
        (1..=at.len()).for_each(|depth| _ = data.insert_temp(id_of(&at[..depth], "open"), true));
        data.insert_temp(Id::unique("revealed"), (at.to_vec(), until));
    });
}

/// The part that is being revealed. It is forgotten after a few frames, in case no form shows it.
fn revealed(context: &Context) -> Option<Vec<String>> {
    let (id, now) = (Id::unique("revealed"), context.cumulative_pass_nr());
    let (at, until) = context.data(|data| data.get_temp::<(Vec<String>, u64)>(id))?;
    (now <= until).then_some(at)
}

fn id_of(at: &[String], purpose: &str) -> Id {
    Id::unique(("form", at, purpose))
}

impl View<'_> {
    fn apply(&mut self, edits: Vec<Edit>) {
        self.commands.extend((!edits.is_empty()).then_some(Command::Edit(edits)));
    }

    fn try_apply(&mut self, edits: Result<Vec<Edit>, String>) {
        match edits {
            Ok(edits) => self.apply(edits),
            Err(cause) => self.commands.push(Command::Fail(cause)),
        }
    }

    fn add_and_show(&mut self, added: Option<(Vec<Edit>, Vec<String>)>) {
        self.commands.extend(added.map(|(edits, at)| Command::Edit(edits).then(Command::Show(at))));
    }

    fn delete(&mut self, field: &Field) {
        let (deletion, others) = (field.delete(self.form), self.form.dependents(&field.at).len());
        if others == 0 {
            return self.apply(deletion);
        }
        let name =
            if let Role::Item { .. } = field.role { field.text() } else { field.label.clone() };
        let uses = count(others, "use");
        let notice =
            format!("Deleted {name}, with its {uses} in game.json. Ctrl+Z brings them back");
        self.commands.push(Command::Edit(deletion).then(Command::Info(notice)));
    }

    fn name_box(&mut self, ui: &mut Ui, field: &Field) {
        let entry = Entry::new(&field.label, "name", f32::INFINITY).colored(super::style::TEXT);
        if let Some(new) = entry.show(ui, (&field.at, "name")) {
            self.try_apply(field.rename(new.trim(), &self.model.project.analysis));
        }
    }
}
