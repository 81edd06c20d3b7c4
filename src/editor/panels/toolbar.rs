//! The bar along the top.

use egui::{Align, Button, Layout, Ui};

use crate::base::words::capitalised;
use crate::editor::widgets::{bold, dim, tabs, tool};
use crate::editor::{Command, Commands, Dialog, OpenFiles, Page, PendingAction, Project, style};

/// Saving, undoing and the tabs of the pages.
pub fn main_tools(
    ui: &mut Ui,
    project: &Project,
    files: &OpenFiles,
    pages: &[Box<dyn Page>],
    commands: &mut Commands,
) {
    let workspace = &project.workspace;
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
    let titles = pages.iter().enumerate().map(|(at, page)| (Some(at), page.title().into()));
    let titles = Vec::from_iter([(None, "Graphs".into())].into_iter().chain(titles));
    commands.extend(tabs(ui, Some(files.page), &titles).map(Command::OpenPage));
    ui.separator();
    if files.page.is_none()
        && tool(ui, "⏴", "Back to the previous graph (Alt+Left)", files.can_go_back())
    {
        commands.push(Command::GoBack);
    }
}

pub fn help_button(ui: &mut Ui) -> Option<Command> {
    tool(ui, "?", "Keyboard and mouse (F1)", true).then_some(Command::Dialog(Dialog::Help))
}

/// Takes the room that the tools on both sides have left.
pub fn heading(ui: &mut Ui, project: &Project, files: &OpenFiles) {
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        if project.workspace.is_unsaved() {
            ui.colored_label(style::WARNING, "Unsaved");
        }
        if let Some(cause) = &project.backup_failure {
            ui.colored_label(style::ERROR, "No backup").on_hover_text(capitalised(cause));
        }
        if let Some(graph) = files.shown_graph() {
            ui.label(bold(&graph.diagram.name));
            ui.label(dim(&graph.path));
        }
    });
}
