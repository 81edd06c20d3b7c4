//! The canvas's keyboard shortcuts, and its buttons in the toolbar.

use egui::{Button, Context, Event, Key, Ui, vec2};

use super::{Canvas, Palette};
use crate::editor::dialogs::Purpose;
use crate::editor::open_graph::OpenGraph;
use crate::editor::widgets::tool;
use crate::editor::{Command, Commands, Project};

impl Canvas {
    /// Returns `None` if the event is not a shortcut.
    pub fn shortcut(
        &mut self,
        context: &Context,
        event: &Event,
        graph: &mut OpenGraph,
        project: &Project,
    ) -> Option<Command> {
        let workspace = &project.workspace;
        match event {
            Event::Copy | Event::Cut => {
                graph.copy(workspace, context);
                (*event == Event::Cut).then(|| graph.delete_selection())
            }
            Event::Paste(text) => {
                let at = self.insertion_point(context, graph);
                Some(graph.paste(workspace, text, at))
            }
            &Event::Key { key, pressed: true, modifiers, .. } => {
                Some(match (key, modifiers.command) {
                    (Key::A, true) => {
                        graph.selection = graph.areas().map(|(id, _)| id.clone()).collect();
                        Command::DONE
                    }
                    (Key::A, false) if modifiers.shift => {
                        self.palette =
                            Some(Palette::new(self.insertion_point(context, graph), None));
                        Command::DONE
                    }
                    (Key::Escape, _) if !self.has_popup() => {
                        self.cancel_gesture(graph);
                        Command::DONE
                    }
                    (Key::D, true) => graph.duplicate(workspace),
                    (Key::F, false) => Command::FitView,
                    (Key::C, false) => {
                        Purpose::NewComment(self.insertion_point(context, graph)).ask("")
                    }
                    (Key::F2, _) => graph.ask_to_rename(graph.selected_card()?.0),
                    (Key::Delete | Key::Backspace, _) => graph.delete_selection(),
                    _ => return None,
                })
            }
            _ => None,
        }
    }

    /// Adds the buttons from right to left.
    pub fn show_tools(&mut self, ui: &mut Ui, graph: &mut OpenGraph, commands: &mut Commands) {
        let middle = self.area.center();
        ui.separator();
        if tool(ui, "Fit", "Bring the graph, or the selection, into view (F)", true) {
            graph.fit(self.area.size());
        }
        if tool(ui, "+", "Zoom in", true) {
            self.zoom(graph, 1.25, middle);
        }
        let percent = (100.0 * self.view(graph).camera.zoom).round();
        let label = Button::new(format!("{percent}%")).frame(false).min_size(vec2(36.0, 0.0));
        if ui.add(label).on_hover_text("Zoom to 100%").clicked() {
            self.zoom(graph, 100.0 / percent, middle);
        }
        if tool(ui, "−", "Zoom out", true) {
            self.zoom(graph, 0.8, middle);
        }
        ui.separator();
        ui.checkbox(&mut self.snaps, "Snap").on_hover_text("Snap nodes to the grid");
        if tool(ui, "Tidy", "Lay out the whole graph automatically", true) {
            commands.push(graph.tidy());
        }
        if tool(ui, "Comment", "Add a comment (C)", true) {
            commands.push(Purpose::NewComment(self.insertion_point(ui.ctx(), graph)).ask(""));
        }
        if tool(ui, "Add node", "Right-click the canvas, or Shift+A", true) {
            self.palette = Some(Palette::new(self.insertion_point(ui.ctx(), graph), None));
        }
    }
}
