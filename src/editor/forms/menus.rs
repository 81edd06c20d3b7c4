//! What can be done to a field besides giving it a value: adding, reordering, and changing its shape.

use egui::{Button, CursorIcon, DragAndDrop, Popup, Rect, Sense, Stroke, Ui, vec2};

use super::rows::GUTTER;
use super::{View, ask_for_name, id_of, reveal};
use crate::editor::widgets::{ICON_WIDTH, Tip};
use crate::editor::{Command, GAME_FILE, style};
use crate::tools::form::{Field, Role, Shape};

/// The keys that lead to the item or the entry that is being dragged.
struct Dragged(Vec<String>);

impl View<'_> {
    pub(super) fn add_button(&mut self, ui: &mut Ui, field: &Field, text: &str) {
        let button = ui.add(Button::new(text).small().truncate()).tip(field.help());
        let shape = field.part_shape(self.form).filter(|_| matches!(field.shape(), Shape::List(_)));
        let added = match shape {
            // Where there is a list to choose from, a blank item would only have to be changed.
            Some(shape @ (Shape::Key | Shape::Name { .. } | Shape::Words(_))) => {
                self.pick(&button, id_of(&field.at, "new").with(text), shape, None).map(Some)
            }
            _ if !button.clicked() => None,
            _ if let Some(asking) = ask_for_name(self.form, field) => {
                return self.commands.push(asking);
            }
            _ => Some(None),
        };
        if let Some(value) = added {
            let is_blank = value.is_none();
            let (edits, at) = field.push(value, self.form);
            if is_blank {
                reveal(ui.ctx(), &at);
            }
            self.apply(edits);
        }
    }

    pub(super) fn menu_button(&mut self, ui: &mut Ui, field: &Field) {
        let is_listed = matches!(field.role, Role::Entry { .. } | Role::Item { .. });
        if is_listed || field.shapes().len() > 1 || field.is_misshapen() {
            let button = ui.add(Button::new("…").frame(false).min_size(vec2(ICON_WIDTH, 18.0)));
            Popup::menu(&button).id(id_of(&field.at, "menu")).show(|ui| self.menu(ui, field));
        }
    }

    pub(super) fn menu(&mut self, ui: &mut Ui, field: &Field) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if field.shapes().len() > 1 || field.is_misshapen() {
            self.shape_buttons(ui, field);
            ui.separator();
        }
        let item =
            |ui: &mut Ui, text, is_enabled| ui.add_enabled(is_enabled, Button::new(text)).clicked();
        let (Role::Entry { index, count } | Role::Item { index, count }) = field.role else {
            if item(ui, "Leave it out", field.role != Role::Required && field.is_written) {
                self.delete(field);
            }
            return;
        };
        if field.has_name() && item(ui, "Find uses", true) {
            let at = Vec::from_iter(field.at.iter().map(String::as_str));
            self.commands.push(Command::find_uses(GAME_FILE, &at));
        }
        if item(ui, "Move up", index > 0) {
            self.apply(field.move_to(index - 1));
        }
        if item(ui, "Move down", index + 1 < count) {
            self.apply(field.move_to(index + 1));
        }
        if item(ui, "Duplicate", true) {
            self.add_and_show(field.duplicate(self.form));
        }
        if item(ui, "Delete", true) {
            self.delete(field);
        }
    }

    fn shape_buttons(&mut self, ui: &mut Ui, field: &Field) {
        for shape in field.shapes() {
            let is_chosen = std::ptr::eq(shape, field.shape());
            if ui.selectable_label(is_chosen, shape.title()).clicked() && !is_chosen {
                self.commands.push(Command::Edit(field.reshape(shape, self.form)));
            }
        }
    }

    /// For a whole form, which has no line of its own to put a menu on. An item has one in its list.
    pub(super) fn shape_switch(&mut self, ui: &mut Ui, field: &Field) {
        if field.shapes().len() > 1 && !matches!(field.role, Role::Item { .. }) {
            ui.horizontal_wrapped(|ui| {
                ui.add_space(GUTTER + 3.0);
                self.shape_buttons(ui, field);
            });
        }
    }

    /// The dots by which an item or an entry is dragged to another place.
    pub(super) fn grip(&mut self, ui: &mut Ui, field: &Field) {
        let (Role::Entry { count, .. } | Role::Item { count, .. }) = field.role else { return };
        let (_, area) = ui.allocate_space(vec2(GUTTER, 22.0));
        if count < 2 {
            return;
        }
        let response = ui.interact(area, id_of(&field.at, "grip"), Sense::drag());
        let color = if response.hovered() { style::TEXT } else { style::DIM.gamma_multiply(0.6) };
        for (x, y) in [-2.0, 2.0].into_iter().flat_map(|x| [(x, -4.0), (x, 0.0), (x, 4.0)]) {
            ui.painter().circle_filled(area.center() + vec2(x, y), 1.0, color);
        }
        response.on_hover_cursor(CursorIcon::Grab).dnd_set_drag_payload(Dragged(field.at.clone()));
    }

    pub(super) fn take_drop(&mut self, ui: &mut Ui, field: &Field, line: Rect) {
        let (Role::Entry { index, .. } | Role::Item { index, .. }) = field.role else { return };
        let Some(dragged) = DragAndDrop::payload::<Dragged>(ui.ctx()) else { return };
        let holder = |at: &[String]| at[..at.len() - 1].to_vec();
        let is_over = |point: egui::Pos2| line.expand(1.5).y_range().contains(point.y);
        if holder(&dragged.0) != holder(&field.at)
            || !ui.ctx().pointer_latest_pos().is_some_and(is_over)
        {
            return;
        }
        let Some(moved) = self.form.field(&dragged.0).filter(|it| it.at != field.at) else {
            return;
        };
        let is_rising = matches!(moved.role, Role::Entry { index: from, .. } | Role::Item { index: from, .. } if from > index);
        let y = if is_rising { line.top() - 1.5 } else { line.bottom() + 1.5 };
        ui.painter().hline(line.x_range(), y, Stroke::new(2.0, style::ACCENT));
        if ui.input(|input| input.pointer.any_released()) {
            DragAndDrop::clear_payload(ui.ctx());
            self.apply(moved.move_to(index));
        }
    }
}
