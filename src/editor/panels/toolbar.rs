//! The bar along the top.

use egui::{Align, Button, Layout, RichText, Ui};

use crate::base::words::capitalised;
use crate::editor::dialogs::Dialog;
use crate::editor::project::PendingAction;
use crate::editor::widgets::{bold, dim, tool};
use crate::editor::{Editor, style};

impl Editor {
    pub(in crate::editor) fn toolbar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            self.file_tools(ui);
            ui.separator();
            if tool(ui, "⏴", "Back to the last graph (Alt+Left)", !self.trail.is_empty()) {
                self.go_back();
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if tool(ui, "?", "Keys and the pointer (F1)", true) {
                    self.dialog = Some(Dialog::Help);
                }
                if !self.shows_game_file {
                    self.canvas_tools(ui);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.heading(ui));
            });
        });
    }

    fn file_tools(&mut self, ui: &mut Ui) {
        let workspace = &self.project.workspace;
        let (is_unsaved, can_undo, can_redo) =
            (workspace.is_unsaved(), workspace.can_undo(), workspace.can_redo());
        let save = Button::new("Save").selected(is_unsaved);
        if ui.add(save).on_hover_text("Save all files, and reload the game (Ctrl+S)").clicked() {
            self.ask_to(PendingAction::Save, ui.ctx());
        }
        if tool(ui, "Undo", "Ctrl+Z", can_undo) {
            self.retrace(false);
        }
        if tool(ui, "Redo", "Ctrl+Shift+Z", can_redo) {
            self.retrace(true);
        }
    }

    fn heading(&self, ui: &mut Ui) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        let (name, path) = match self.shows_game_file {
            true => (self.project.name(), crate::editor::GAME_FILE),
            false => (self.graph.diagram.name.clone(), self.graph.path.as_str()),
        };
        ui.label(bold(name));
        ui.label(dim(path));
        if self.project.workspace.is_unsaved() {
            ui.label(RichText::new("Unsaved").color(style::WARNING));
        }
        if let Some(cause) = &self.backup_failure {
            ui.label(RichText::new("No backup").color(style::ERROR))
                .on_hover_text(capitalised(cause));
        }
    }

    /// From right to left.
    fn canvas_tools(&mut self, ui: &mut Ui) {
        let (middle, size) = (self.canvas_area.center(), self.canvas_area.size());
        ui.separator();
        if tool(ui, "Fit", "Bring the graph, or the selection, into view (F)", true) {
            self.graph.fit(size);
        }
        if tool(ui, "+", "Zoom in", true) {
            self.zoom(1.25, middle);
        }
        let percent = self.zoom_percent();
        let label = Button::new(format!("{percent}%")).frame(false).min_size(egui::vec2(36.0, 0.0));
        if ui.add(label).on_hover_text("Zoom to 100%").clicked() {
            self.zoom(100.0 / percent, middle);
        }
        if tool(ui, "−", "Zoom out", true) {
            self.zoom(0.8, middle);
        }
        ui.separator();
        ui.checkbox(&mut self.panels.snaps, "Snap").on_hover_text("Keep nodes to the grid");
        if tool(ui, "Tidy", "Lay the whole graph out afresh", true) {
            self.tidy();
        }
        if tool(ui, "Comment", "Add a comment (C)", true) {
            self.dialog = Some(Dialog::new_comment(self.spot_for_new(ui.ctx())));
        }
        if tool(ui, "Add node", "Right-click the canvas, or Shift+A", true) {
            let at = self.spot_for_new(ui.ctx());
            self.open_palette(at, None);
        }
    }
}
