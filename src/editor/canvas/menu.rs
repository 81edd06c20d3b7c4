//! The menu that a right-click on a node, a port, a wire or a comment opens.

use egui::{Area, Context, Id, Order, Ui};

use super::{Gesture, Target};
use crate::editor::dialogs::Dialog;
use crate::editor::widgets::{is_pressed_outside, line, tinted};
use crate::editor::{Editor, style};

fn item(ui: &mut Ui, label: &str, keys: &str) -> bool {
    line(ui, tinted(&[(label, style::TEXT), (keys, style::DIM)]), false).clicked()
}

impl Editor {
    pub(super) fn context_menu(&mut self, context: &Context) {
        let Gesture::Menu(target, corner, age) = &mut self.gesture else { return };
        *age += 1;
        let (target, corner, is_new) = (target.clone(), *corner, *age == 1);
        let area = Area::new(Id::new(("menu", corner.x.to_bits(), corner.y.to_bits())))
            .order(Order::Foreground);
        let shown = area.fixed_pos(corner).show(context, |ui| {
            let items = style::popup().inner_margin(4).show(ui, |ui| {
                ui.set_width(210.0);
                ui.spacing_mut().item_spacing.y = 1.0;
                self.menu_items(ui, &target)
            });
            items.inner
        });
        if shown.inner || (!is_new && is_pressed_outside(context, shown.response.rect)) {
            self.gesture = Gesture::None;
        }
    }

    /// Says whether one was chosen.
    fn menu_items(&mut self, ui: &mut Ui, target: &Target) -> bool {
        match *target {
            Target::Wire(wire) if item(ui, "Delete the wire", "Delete") => {
                self.edit_graph(Vec::from_iter(self.unlinking(wire)));
            }
            Target::Pin(end) if item(ui, "Disconnect this port", "") => {
                self.unlink_all(|other| other == end)
            }
            Target::Comment(comment) if item(ui, "Edit", "") => self.edit_comment(comment),
            Target::Comment(_) => return self.selection_items(ui),
            Target::Card(card) | Target::Field { card, .. } => {
                return self.node_items(ui, card) || self.selection_items(ui);
            }
            _ => return false,
        }
        true
    }

    fn node_items(&mut self, ui: &mut Ui, card: usize) -> bool {
        let id = self.graph.diagram.cards[card].id.clone();
        let breakpoints = self.session.debugger.as_ref().map(|debugger| &debugger.breakpoints);
        let has_breakpoint =
            breakpoints.is_some_and(|it| it.condition(&self.node_name(&id)).is_some());
        if let Some(path) = self.callee(card).filter(|_| item(ui, "Open the function", "")) {
            self.open_file(&path);
        } else if item(
            ui,
            if has_breakpoint { "Remove the breakpoint" } else { "Add a breakpoint" },
            "F9",
        ) {
            self.toggle_breakpoint(&id);
        } else if item(ui, "Rename", "F2") {
            self.dialog = Some(Dialog::rename_node(&id));
        } else if item(ui, "Disconnect", "") {
            self.unlink_all(|end| end.card == card);
        } else {
            return false;
        }
        true
    }

    fn selection_items(&mut self, ui: &mut Ui) -> bool {
        if item(ui, "Copy", "Ctrl+C") {
            self.copied().into_iter().for_each(|text| ui.ctx().copy_text(text));
        } else if item(ui, "Duplicate", "Ctrl+D") {
            self.duplicate();
        } else if item(ui, "Delete", "Delete") {
            self.delete_selection();
        } else {
            return false;
        }
        true
    }
}
