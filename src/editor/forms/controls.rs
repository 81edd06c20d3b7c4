//! The control that shows a field's value on one line, in all the room that it is given.

use egui::{Button, Color32, Label, Ui};
use serde_json::Value;

use super::pickers::{choice_button, color_picker, type_picker};
use super::{View, id_of};
use crate::base::SymbolKind;
use crate::content::format::GraphKind;
use crate::editor::assets::pictures;
use crate::editor::widgets::{Entry, Tip, cell, dim};
use crate::editor::{Command, style};
use crate::tools::form::{Field, Shape, Variable, shown};

/// What is left out of the file is dim.
fn color_of(field: &Field) -> Color32 {
    match field.shape() {
        Shape::Expression if field.is_written => style::EXPRESSION,
        _ if field.is_written => style::TEXT,
        _ => style::DIM.gamma_multiply(0.8),
    }
}

impl View<'_> {
    /// Whether it is a list that its own line shows in full, without being unfolded.
    pub(super) fn is_inline(&self, field: &Field) -> bool {
        const MOST: usize = 64;
        let parts = field.parts(self.form);
        matches!(field.shape(), Shape::List(_))
            && matches!(field.part_shape(self.form), Some(Shape::Number | Shape::Key))
            && parts.len() <= MOST
            && !parts.iter().any(Field::is_misshapen)
    }

    pub(super) fn control(&mut self, ui: &mut Ui, field: &Field) {
        let (value, id) = (field.shown(), id_of(&field.at, "picker"));
        let text = || match (value, field.shape()) {
            (Some(value), Shape::Name { none: Some(none), .. }) if value == none => "none".into(),
            _ => value.map_or(String::new(), shown),
        };
        let new = match field.shape() {
            Shape::Boolean => {
                let mut is_on = value == Some(&Value::Bool(true));
                ui.multiply_opacity(if is_on && !field.is_written { 0.6 } else { 1.0 });
                ui.checkbox(&mut is_on, "").tip(field.help()).changed().then_some(is_on.into())
            }
            Shape::Color => {
                let picked = color_picker(ui, id, value.and_then(Value::as_str), self.form);
                self.text_box(ui, field);
                picked.map(|color| color.to_string().into())
            }
            Shape::TypeName => type_picker(ui, id, &text(), self.model.project).map(Value::from),
            Shape::Key | Shape::Words(_) | Shape::Name { .. } | Shape::File { .. } => {
                let catalog = &self.model.project.analysis.catalog;
                let name = value.and_then(Value::as_str).filter(|_| field.shape().names_sprites());
                let sprite = name.and_then(|name| pictures::sprite(catalog, name));
                let opening = self.opening(field).filter(|_| ui.available_width() > 200.0);
                let width = ui.available_width() - opening.as_ref().map_or(0.0, |_| 54.0);
                let button =
                    cell(ui, width, |ui| choice_button(ui, &text(), color_of(field), sprite));
                self.commands.extend(opening.filter(|_| ui.button("Open").clicked()));
                self.pick(&button.tip(field.help()), id, field.shape(), value)
            }
            Shape::Numbers(names) => return self.numbers(ui, field, names),
            Shape::Variable => return self.variable(ui, field),
            _ if field.shape().is_group() => return self.group(ui, field),
            _ => return self.text_box(ui, field),
        };
        if new.is_some() && new != field.value {
            self.apply(field.set(new, self.form));
        }
    }

    /// What opens the graph or the entry that a field names.
    fn opening(&self, field: &Field) -> Option<Command> {
        let (&Shape::Name { kind, .. }, Some(name)) = (field.shape(), field.shown()?.as_str())
        else {
            return None;
        };
        let graph =
            |kind| Some(Command::OpenFile(self.model.project.analysis.path_of(kind, name)?.into()));
        match kind {
            SymbolKind::Component => graph(GraphKind::Component),
            SymbolKind::Element => graph(GraphKind::Element),
            _ => Some(Command::Show(self.form.entry_named(kind, name)?.into())),
        }
    }

    fn text_box(&mut self, ui: &mut Ui, field: &Field) {
        let text = field.text();
        let entry = match field.shape() {
            Shape::Prose => Entry::prose(&text, ""),
            Shape::List(_) => Entry::new(&text, "Numbers, with commas", f32::INFINITY),
            _ => Entry::new(&text, "", f32::INFINITY),
        };
        if let Some(typed) = entry.colored(color_of(field)).show(ui, (&field.at, "value")) {
            self.try_apply(field.enter(&typed, self.form, &self.model.project.analysis));
        }
    }

    fn numbers(&mut self, ui: &mut Ui, field: &Field, names: &[&str]) {
        let width = (ui.available_width() + 3.0) / names.len() as f32 - 3.0;
        for (index, name) in names.iter().enumerate() {
            let text = field.shown().map_or(String::new(), |numbers| shown(&numbers[index]));
            let entry = Entry::new(&text, name, f32::INFINITY).colored(color_of(field));
            if let Some(typed) = cell(ui, width.max(1.0), |ui| entry.show(ui, (&field.at, index))) {
                let value = field.read_number(index, &typed, self.form);
                self.try_apply(value.map(|value| field.set(value, self.form)));
            }
        }
    }

    fn group(&mut self, ui: &mut Ui, field: &Field) {
        let parts = field.parts(self.form);
        match field.part_shape(self.form) {
            Some(Shape::Key) if self.is_inline(field) => self.keys(ui, field),
            Some(_) if self.is_inline(field) => self.text_box(ui, field),
            Some(_) if parts.is_empty() => {
                self.add_button(ui, field, &format!("+ Add {}", field.noun(self.form)))
            }
            _ => {
                let summary = Label::new(dim(field.summary(self.form))).truncate();
                if ui.add(summary.sense(egui::Sense::click())).clicked() {
                    super::reveal(ui.ctx(), &field.at);
                }
            }
        }
    }

    /// Those that do not fit are seen when the list is unfolded.
    fn keys(&mut self, ui: &mut Ui, field: &Field) {
        for key in field.parts(self.form) {
            if ui.available_width() < 70.0 {
                ui.label(dim("…"));
                break;
            }
            ui.scope(|ui| {
                ui.set_max_width(ui.available_width() - 30.0);
                let button = ui.add(Button::new(key.text()).truncate());
                let button = button.tip("Click to change it, or right-click for more");
                button.context_menu(|ui| self.menu(ui, key));
                let picked = self.pick(&button, id_of(&key.at, "chip"), &Shape::Key, key.shown());
                picked.into_iter().for_each(|new| self.apply(key.set(Some(new), self.form)));
            });
        }
        self.add_button(ui, field, "+");
    }

    fn variable(&mut self, ui: &mut Ui, field: &Field) {
        const SAVED_WIDTH: f32 = 62.0;
        let Variable { ty, .. } = Variable::read(field.shown().unwrap_or(&Value::Null));
        let saved = field.part("saved", self.form);
        let room = ui.available_width() - saved.map_or(0.0, |_| SAVED_WIDTH + 3.0) - 3.0;
        let (id, project) = (id_of(&field.at, "type"), self.model.project);
        let chosen = cell(ui, (0.42 * room).max(1.0), |ui| type_picker(ui, id, &ty, project));
        if let Some(new) = chosen.filter(|new| *new != ty) {
            self.apply(field.retype(&new));
        }
        cell(ui, (0.58 * room).max(1.0), |ui| self.control(ui, &field.parts(self.form)[0]));
        let Some(saved) = saved else { return };
        let mut is_saved = saved.shown() == Some(&Value::Bool(true));
        if ui.checkbox(&mut is_saved, "saved").tip(saved.help()).changed() {
            self.apply(saved.set(Some(is_saved.into()), self.form));
        }
    }
}
