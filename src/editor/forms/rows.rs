//! A form's lines: a label, a control, and below them the errors and whatever the field holds.

use std::ops::Range;

use egui::collapsing_header::paint_default_icon;
use egui::{Id, Label, RichText, Sense, Ui, vec2};

use super::{View, id_of, revealed};
use crate::base::words::{capitalised, grouped};
use crate::editor::style;
use crate::editor::widgets::{ICON_WIDTH, Tip, caption, cell, dim, icon_button, marked, tool};
use crate::tools::form::{Field, Role, Shape};

pub const GUTTER: f32 = 14.0;
/// The two buttons at the end of a line, with their gaps.
pub const BUTTONS: f32 = 2.0 * (ICON_WIDTH + 3.0);
const PARTS_AT_ONCE: usize = 100;
/// Of more entries than this, each starts folded.
const MOST_UNFOLDED: usize = 3;
const MOST_PROBLEMS: usize = 3;

impl View<'_> {
    pub(super) fn row(&mut self, ui: &mut Ui, field: &Field) {
        // A variable's line is also that of its start value.
        let is_variable = *field.shape() == Shape::Variable;
        let group = if is_variable { &field.parts(self.form)[0] } else { field };
        let can_unfold = group.shape().is_group() && !group.parts(self.form).is_empty();
        let mut is_open = false;
        let line = ui.horizontal_top(|ui| {
            match can_unfold {
                true => {
                    is_open = fold(ui, self.fold_id(field, group), self.starts_open(field, group))
                }
                false => _ = ui.allocate_space(vec2(GUTTER, 1.0)),
            }
            self.label(ui, field);
            let width = (ui.available_width() - BUTTONS).max(40.0);
            match field.shape() {
                Shape::Prose => _ = ui.allocate_ui(vec2(width, 0.0), |ui| self.control(ui, field)),
                _ if is_open && !is_variable && !self.is_inline(field) => cell(ui, width, |_| {}),
                _ => cell(ui, width, |ui| self.control(ui, field)),
            }
            self.buttons(ui, field);
        });
        self.finish_line(ui, field, &line.response);
        self.problems(ui, field, !is_open);
        if is_open {
            ui.indent(id_of(&field.at, "parts"), |ui| {
                if group.at != field.at {
                    self.problems(ui, group, false);
                }
                self.parts(ui, group, &[]);
            });
        }
    }

    /// A list that its own line shows in full is not unfolded to reveal an item.
    pub(super) fn fold_id(&self, field: &Field, group: &Field) -> Id {
        id_of(&field.at, if self.is_inline(group) { "listed" } else { "open" })
    }

    fn starts_open(&self, field: &Field, group: &Field) -> bool {
        match field.role {
            _ if self.is_inline(group) => false,
            Role::Entry { count, .. } => count <= MOST_UNFOLDED,
            Role::Item { .. } => *field.shape() == Shape::Variable,
            _ => true,
        }
    }

    fn label(&mut self, ui: &mut Ui, field: &Field) {
        self.grip(ui, field);
        let width = (self.column - ui.cursor().left()).max(44.0);
        match field.role {
            Role::Entry { .. } => cell(ui, width, |ui| self.name_box(ui, field)),
            Role::Item { .. } => _ = caption(ui, dim(&field.label), 26.0),
            _ => {
                let color = if field.is_written { style::TEXT } else { style::DIM };
                let label = caption(ui, RichText::new(&field.label).color(color), width);
                let label = label.tip(&format!("`{}`  {}", field.label, field.help()));
                label.context_menu(|ui| self.menu(ui, field));
            }
        }
    }

    /// Takes what is dragged on to a line, and scrolls to the line if it is being revealed.
    pub(super) fn finish_line(&mut self, ui: &mut Ui, field: &Field, line: &egui::Response) {
        self.take_drop(ui, field, line.rect);
        if revealed(ui.ctx()).is_some_and(|at| at.starts_with(&field.at)) {
            ui.scroll_to_rect(line.rect, None);
        }
    }

    pub(super) fn buttons(&mut self, ui: &mut Ui, field: &Field) {
        cell(ui, ICON_WIDTH, |ui| self.menu_button(ui, field));
        let help = match field.role {
            Role::Optional if field.is_written => "Leave it out",
            Role::Optional | Role::Required => return,
            _ => "Delete it",
        };
        if cell(ui, ICON_WIDTH, |ui| icon_button(ui, "×", help)) {
            self.delete(field);
        }
    }

    pub(super) fn problems(&self, ui: &mut Ui, field: &Field, is_deep: bool) {
        for problem in self.form.problems(&field.at, is_deep).take(MOST_PROBLEMS) {
            let color = if problem.is_error() { style::ERROR } else { style::WARNING };
            let help = problem.help.as_deref().map_or(String::new(), |it| format!("; {it}"));
            let text = capitalised(problem.message()) + &help;
            ui.horizontal(|ui| {
                ui.add_space(GUTTER + 3.0);
                ui.add(Label::new(marked(&text, 12.0, color)).wrap());
            });
        }
    }

    pub(super) fn parts(&mut self, ui: &mut Ui, field: &Field, left_out: &[&str]) {
        let parts = field.parts(self.form);
        if let Shape::Record(_) | Shape::Pair(_) = field.shape() {
            let parts = parts.iter().filter(|part| !left_out.contains(&part.label.as_str()));
            return self.members(ui, field, parts);
        }
        let shown = &parts[page(ui, field, parts)];
        match field.columns(self.form).filter(|_| !parts.is_empty()) {
            Some(columns) => self.grid(ui, field, columns, shown),
            None => {
                if let Some(Shape::Numbers(names)) = shown.first().map(Field::shape) {
                    self.number_headings(ui, &shown[0], names);
                }
                shown.iter().for_each(|part| self.row(ui, part))
            }
        }
        ui.horizontal(|ui| {
            ui.add_space(GUTTER + 3.0);
            self.add_button(ui, field, &format!("+ Add {}", field.noun(self.form)));
        });
    }

    /// The rare ones are shown if they are written, or on request.
    fn members<'f>(&mut self, ui: &mut Ui, field: &Field, parts: impl Iterator<Item = &'f Field>) {
        let id = id_of(&field.at, "more");
        let (shows_all, mut spare) = (ui.data(|data| data.get_temp(id)) == Some(true), 0);
        for part in parts {
            let is_spare = part.is_rare() && (part.value.is_none() || field.at.is_empty());
            let is_spare = is_spare && self.form.problems(&part.at, true).next().is_none();
            spare += usize::from(is_spare);
            let is_empty = matches!(part.shape(), Shape::Record(it) if it.is_empty());
            if (shows_all || !is_spare) && (part.is_written || !is_empty) {
                self.row(ui, part);
            }
        }
        if spare > 0 {
            ui.horizontal(|ui| {
                ui.add_space(GUTTER + 3.0);
                let text =
                    if shows_all { "Show fewer".into() } else { format!("Show {spare} more") };
                if ui.link(RichText::new(text).small().color(style::ACCENT)).clicked() {
                    ui.data_mut(|data| data.insert_temp(id, !shows_all));
                }
            });
        }
    }

    fn number_headings(&self, ui: &mut Ui, first: &Field, names: &[&str]) {
        ui.horizontal(|ui| {
            let start = match first.role {
                Role::Entry { .. } => self.column - ui.cursor().left(),
                _ => 2.0 * (GUTTER + 3.0) + 26.0,
            };
            ui.add_space(start + 6.0);
            let width = (ui.available_width() - BUTTONS) / names.len() as f32 - 2.0;
            names.iter().for_each(|name| _ = caption(ui, dim(*name).small(), width.max(1.0)));
        });
    }
}

/// A triangle that folds and unfolds. Returns whether the field is unfolded.
pub fn fold(ui: &mut Ui, id: Id, starts_open: bool) -> bool {
    let (area, response) = ui.allocate_exact_size(vec2(GUTTER, 22.0), Sense::click());
    // Asking this while the context is locked would deadlock.
    let is_clicked = response.clicked();
    let is_open = ui.data_mut(|data| {
        let is_open = data.get_temp_mut_or(id, starts_open);
        *is_open ^= is_clicked;
        *is_open
    });
    let icon =
        response.with_new_rect(egui::Rect::from_center_size(area.center(), vec2(11.0, 11.0)));
    paint_default_icon(ui, f32::from(u8::from(is_open)), &icon);
    is_open
}

/// Which of a long list's parts to show, with buttons to turn to the others.
fn page(ui: &mut Ui, field: &Field, parts: &[Field]) -> Range<usize> {
    let (id, count) = (id_of(&field.at, "page"), parts.len());
    if count <= PARTS_AT_ONCE {
        return 0..count;
    }
    let wanted =
        revealed(ui.ctx()).and_then(|at| parts.iter().position(|it| at.starts_with(&it.at)));
    let kept = wanted.map(|at| at / PARTS_AT_ONCE).or(ui.data(|data| data.get_temp(id)));
    let last = (count - 1) / PARTS_AT_ONCE;
    let mut page = kept.unwrap_or(0).min(last);
    let range = page * PARTS_AT_ONCE..count.min((page + 1) * PARTS_AT_ONCE);
    ui.horizontal(|ui| {
        page -= usize::from(tool(ui, "⏴", "The previous page", page > 0));
        ui.add(egui::DragValue::new(&mut page).range(0..=last).prefix("Page "));
        page += usize::from(tool(ui, "⏵", "The next page", page < last));
        ui.label(dim(format!("{} to {} of {}", range.start, range.end - 1, grouped(count as u64))));
    });
    ui.data_mut(|data| data.insert_temp(id, page));
    range
}
