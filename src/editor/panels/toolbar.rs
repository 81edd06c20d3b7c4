//! The bar along the top.

use egui::{Align, Button, Layout, Ui};

use crate::base::words::capitalised;
use crate::editor::widgets::{bold, dim, tool};
use crate::editor::{Canvas, Command, Commands, Dialog, OpenFiles, PendingAction, Project, style};

pub fn toolbar(
    ui: &mut Ui,
    project: &Project,
    files: &mut OpenFiles,
    canvas: &mut Canvas,
    commands: &mut Commands,
) {
    let workspace = &project.workspace;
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
        if tool(ui, "⏴", "Back to the previous graph (Alt+Left)", files.can_go_back()) {
            commands.push(Command::GoBack);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if tool(ui, "?", "Keyboard and mouse (F1)", true) {
                commands.push(Command::Dialog(Dialog::Help));
            }
            if !files.shows_game_file {
                canvas.show_tools(ui, &mut files.graph, commands);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| heading(ui, project, files));
        });
    });
}

fn heading(ui: &mut Ui, project: &Project, files: &OpenFiles) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    ui.label(bold(
        files.shown_graph().map_or_else(|| project.name(), |it| it.diagram.name.clone()),
    ));
    ui.label(dim(files.shown_path()));
    if project.workspace.is_unsaved() {
        ui.colored_label(style::WARNING, "Unsaved");
    }
    if let Some(cause) = &project.backup_failure {
        ui.colored_label(style::ERROR, "No backup").on_hover_text(capitalised(cause));
    }
}
