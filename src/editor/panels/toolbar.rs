//! The bar along the top.

use egui::{Align, Button, Layout, Ui};

use crate::base::words::capitalised;
use crate::editor::widgets::{bold, dim, tool};
use crate::editor::{Command, Commands, Dialog, OpenFiles, PendingAction, Project, style};

pub struct Toolbar<'a> {
    project: &'a Project,
    name: String,
    path: String,
    can_go_back: bool,
}

impl<'a> Toolbar<'a> {
    pub fn new(project: &'a Project, files: &OpenFiles) -> Self {
        let name = files.shown_graph().map_or_else(|| project.name(), |it| it.diagram.name.clone());
        Self { project, name, path: files.shown_path().into(), can_go_back: files.can_go_back() }
    }

    /// `page_tools` adds the buttons of the page that is shown, from right to left.
    pub fn show(
        &self,
        ui: &mut Ui,
        commands: &mut Commands,
        page_tools: impl FnOnce(&mut Ui, &mut Commands),
    ) {
        let workspace = &self.project.workspace;
        ui.horizontal(|ui| {
            let save = ui.add(Button::new("Save").selected(workspace.is_unsaved()));
            if save.on_hover_text("Save all files, and reload the game (Ctrl+S)").clicked() {
                commands.push(Command::Request(PendingAction::Save));
            }
            if tool(ui, "Undo", "Ctrl+Z", workspace.can_undo()) {
                commands.push(Command::Undo);
            }
            if tool(ui, "Redo", "Ctrl+Shift+Z", workspace.can_redo()) {
                commands.push(Command::Redo);
            }
            ui.separator();
            if tool(ui, "⏴", "Back to the previous graph (Alt+Left)", self.can_go_back) {
                commands.push(Command::GoBack);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if tool(ui, "?", "Keyboard and mouse (F1)", true) {
                    commands.push(Command::Dialog(Dialog::Help));
                }
                page_tools(ui, commands);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.heading(ui));
            });
        });
    }

    fn heading(&self, ui: &mut Ui) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.label(bold(&self.name));
        ui.label(dim(&self.path));
        if self.project.workspace.is_unsaved() {
            ui.colored_label(style::WARNING, "Unsaved");
        }
        if let Some(cause) = &self.project.backup_failure {
            ui.colored_label(style::ERROR, "No backup").on_hover_text(capitalised(cause));
        }
    }
}
