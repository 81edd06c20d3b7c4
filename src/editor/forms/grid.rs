//! Like records, with a line for each and a column for each of their keys.

use egui::{ScrollArea, Ui};

use super::rows::{BUTTONS, GUTTER, fold};
use super::{View, id_of};
use crate::editor::widgets::{Tip, caption, cell, dim};
use crate::tools::form::{Column, Field, Role};

impl View<'_> {
    pub(super) fn grid(&mut self, ui: &mut Ui, field: &Field, columns: &[Column], lines: &[Field]) {
        let is_named = matches!(lines[0].role, Role::Entry { .. });
        let label_width = if is_named { 70.0 } else { 30.0 };
        let fixed = GUTTER + label_width + BUTTONS + 3.0 * (columns.len() + 3) as f32;
        let shares: f32 = columns.iter().map(|column| column.share).sum();
        let (room, left) = (ui.available_width(), ui.cursor().left());
        let unit = ((room - fixed) / shares).clamp(52.0, 150.0);
        // A floating bar would hide that there are more columns.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        let scroll = ScrollArea::horizontal().id_salt(id_of(&field.at, "grid"));
        scroll.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.add_space(GUTTER + label_width + 10.0);
                for Column { name, help, share } in columns {
                    caption(ui, dim(name).small(), unit * share).tip(&format!("`{name}`  {help}"));
                }
            });
            for line in lines {
                let (cells, mut unfolded) = (line.parts(self.form), Vec::new());
                let shown = ui.horizontal(|ui| {
                    self.grip(ui, line);
                    match is_named {
                        true => cell(ui, label_width, |ui| self.name_box(ui, line)),
                        false => _ = caption(ui, dim(&line.label), label_width),
                    }
                    if line.is_misshapen() {
                        cell(ui, unit * shares, |ui| self.control(ui, line));
                    }
                    for (part, column) in cells.iter().zip(columns) {
                        let is_open = cell(ui, unit * column.share, |ui| self.grid_cell(ui, part));
                        unfolded.extend(is_open.then_some(part));
                    }
                    self.buttons(ui, line);
                });
                self.finish_line(ui, line, &shown.response);
                ui.scope(|ui| {
                    ui.set_max_width(room.min(left + room - ui.cursor().left()));
                    self.problems(ui, line, true);
                    for part in unfolded {
                        ui.indent(id_of(&part.at, "parts"), |ui| self.parts(ui, part, &[]));
                    }
                    cells.iter().skip(columns.len()).for_each(|stray| self.row(ui, stray));
                });
            }
        });
    }

    /// Returns whether it is unfolded, below its line.
    fn grid_cell(&mut self, ui: &mut Ui, field: &Field) -> bool {
        let can_unfold = field.shape().is_group() && !field.parts(self.form).is_empty();
        let is_open = can_unfold && fold(ui, self.fold_id(field, field), false);
        let has_menu = field.shapes().len() > 1 || field.is_misshapen();
        let width = ui.available_width() - if has_menu { BUTTONS / 2.0 } else { 0.0 };
        cell(ui, width.max(10.0), |ui| self.control(ui, field));
        if has_menu {
            self.menu_button(ui, field);
        }
        is_open
    }
}
