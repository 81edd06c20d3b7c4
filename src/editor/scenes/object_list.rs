//! The list of a stage's objects, from front to back.

use std::rc::Rc;

use egui::{Align2, Rect, ScrollArea, Ui, vec2};

use super::Scenes;
use crate::base::words::{number, shortened};
use crate::editor::pointing::modifiers_of_click;
use crate::editor::widgets::{LINE_HEIGHT, dim, help_text, line, section, tinted};
use crate::editor::{Commands, Model, style};
use crate::tools::edit::List;
use crate::tools::stage::{Address, Item, Selection, Stage};

#[derive(Default)]
pub struct ObjectList {
    /// The stage that the rows are of.
    stage: Option<Rc<Stage>>,
    rows: Vec<(usize, usize)>,
    /// The selection that was last scrolled to.
    revealed: Selection,
    /// The row that a Shift+click selects from.
    anchor: usize,
}

/// What stands after an item's name.
fn note<'a>(item: &'a Item, own: Option<&List>) -> &'a str {
    match &item.entry.address {
        Address::Marker(..) => "marker",
        Address::Tiled(..) => "Tiled",
        Address::Entry(list @ List::Map, _) if Some(list) != own => "on the map",
        Address::Entry(list @ List::Always, _) if Some(list) != own => "always",
        _ if item.entry.title() != item.entry.kind => &item.entry.kind,
        _ => item.transform.text.lines().next().unwrap_or_default(),
    }
}

impl Scenes {
    pub(super) fn show_objects(
        &mut self,
        ui: &mut Ui,
        stage: &Rc<Stage>,
        model: Model,
        commands: &mut Commands,
    ) {
        if !self.objects.stage.as_ref().is_some_and(|old| Rc::ptr_eq(old, stage)) {
            (self.objects.stage, self.objects.rows) = (Some(stage.clone()), stage.tree());
        }
        section(ui, "Objects", |ui| {
            ui.label(dim("depth").small()).on_hover_text("The frontmost comes first")
        });
        let (rows, own) = (std::mem::take(&mut self.objects.rows), stage.own_list().ok());
        if rows.is_empty() {
            help_text(ui, "Nothing is placed here yet.");
        }
        let address = |row: usize| &stage.items[rows[row].0].entry.address;
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = ScrollArea::vertical().id_salt(("objects", format!("{:?}", stage.subject)));
        scroll.auto_shrink(false).show_rows(ui, LINE_HEIGHT, rows.len(), |ui, shown| {
            if self.objects.revealed != self.selection
                && let Some(row) =
                    (0..rows.len()).find(|&row| self.selection.contains(address(row)))
            {
                let corner =
                    ui.cursor().min + vec2(0.0, (row as f32 - shown.start as f32) * LINE_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, LINE_HEIGHT)), None);
            }
            for row in shown {
                let (at, level) = rows[row];
                let (item, is_selected) = (&stage.items[at], self.selection.contains(address(row)));
                let is_known = item.is_marker() || stage.layout.has_kind(&item.entry.kind);
                let name = format!("{}{}", "     ".repeat(level.min(8)), item.entry.title());
                let color = if is_known { style::TEXT } else { style::ERROR };
                let note = shortened(note(item, own.as_ref()), 16);
                let response =
                    line(ui, tinted(&[(&name, color), (&note, style::DIM)]), is_selected);
                if !item.is_marker() && !item.is_location() {
                    let (end, depth) = (
                        response.rect.right_center() - vec2(10.0, 0.0),
                        number(item.transform.depth),
                    );
                    ui.painter().text(
                        end,
                        Align2::RIGHT_CENTER,
                        depth,
                        style::font(12.0, false),
                        style::DIM,
                    );
                }
                let keys = modifiers_of_click(&response.ctx);
                if response.double_clicked() && is_selected && !keys.any() {
                    commands.extend(self.open_item(stage, at));
                } else if response.clicked() && keys.shift {
                    let anchor = self.objects.anchor.min(rows.len() - 1);
                    self.selection
                        .extend((row.min(anchor)..=row.max(anchor)).map(address).cloned());
                } else if response.clicked() || (response.secondary_clicked() && !is_selected) {
                    self.selection.retain(|_| keys.command);
                    self.toggle(address(row).clone());
                    self.objects.anchor = row;
                }
                response.context_menu(|ui| commands.extend(self.show_actions(ui, stage, model)));
            }
        });
        self.objects.rows = rows;
        if self.objects.revealed != self.selection {
            self.objects.revealed = self.selection.clone();
        }
    }
}
