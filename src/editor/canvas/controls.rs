//! The canvas's keyboard shortcuts, and its buttons in the toolbar.

use egui::{Button, Context, Event, Key, Ui, vec2};

use super::{Canvas, Palette};
use crate::editor::dialogs::Purpose;
use crate::editor::open_graph::OpenGraph;
use crate::editor::widgets::tool;
use crate::editor::{Command, Commands, Project};

/// With less, in points, some of the buttons go into a menu.
const ROOM_FOR_ALL_TOOLS: f32 = 640.0;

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
        let (key, modifiers) = match event {
            Event::Copy | Event::Cut => {
                graph.copy(workspace, context);
                return (*event == Event::Cut).then(|| graph.delete_selection());
            }
            Event::Paste(text) => {
                let at = self.insertion_point(context, graph);
                return Some(graph.paste(workspace, text, at));
            }
            &Event::Key { key, pressed: true, modifiers, .. } => (key, modifiers),
            _ => return None,
        };
        match (key, modifiers.command) {
            (Key::A, true) => graph.selection = graph.areas().map(|(id, _)| id.clone()).collect(),
            (Key::A, false) if modifiers.shift => self.open_palette(context, graph),
            (Key::Escape, _) if !self.has_popup() => self.cancel_gesture(graph),
            (Key::D, true) => return Some(graph.duplicate(workspace)),
            (Key::F, false) => return Some(Command::FitView),
            (Key::C, false) => return Some(self.ask_for_comment(context, graph)),
            (Key::G, true) => return Some(graph.ask_to_collapse(project)),
            (Key::G, false) if modifiers.shift => return Some(graph.unframe_selection()),
            (Key::G, false) => return Some(graph.ask_for_frame()),
            (Key::F2, _) => {
                let rename = graph.selected_card().map(|(card, _)| graph.ask_to_rename(card));
                return rename.or_else(|| Some(graph.ask_to_retitle(graph.selected_frame()?)));
            }
            (Key::Delete | Key::Backspace, _) => return Some(graph.delete_selection()),
            _ => return None,
        }
        Some(Command::DONE)
    }

    /// Adds the buttons from right to left.
    pub fn show_tools(&mut self, ui: &mut Ui, graph: &mut OpenGraph, commands: &mut Commands) {
        let (middle, is_roomy) = (self.area.center(), ui.available_width() > ROOM_FOR_ALL_TOOLS);
        ui.separator();
        if tool(ui, "Fit", "Bring the graph, or the selection, into view (F)", true) {
            graph.fit(self.area.size());
        }
        if is_roomy && tool(ui, "+", "Zoom in", true) {
            self.zoom(graph, 1.25, middle);
        }
        let percent = (100.0 * self.view(graph).camera.zoom).round();
        let label = Button::new(format!("{percent}%")).frame(false).min_size(vec2(36.0, 0.0));
        if ui.add(label).on_hover_text("Zoom to 100%").clicked() {
            self.zoom(graph, 100.0 / percent, middle);
        }
        if is_roomy && tool(ui, "−", "Zoom out", true) {
            self.zoom(graph, 0.8, middle);
        }
        ui.separator();
        if is_roomy {
            self.editing_tools(ui, graph, commands);
        } else {
            ui.menu_button("Edit ⏷", |ui| self.editing_tools(ui, graph, commands));
        }
    }

    fn editing_tools(&mut self, ui: &mut Ui, graph: &mut OpenGraph, commands: &mut Commands) {
        ui.checkbox(&mut self.snaps, "Snap").on_hover_text("Snap nodes to the grid");
        if tool(ui, "Tidy", "Lay out the whole graph automatically", true) {
            commands.push(graph.tidy());
        }
        if tool(ui, "Frame", "Put a titled frame round the selected nodes (G)", true) {
            commands.push(graph.ask_for_frame());
        }
        if tool(ui, "Comment", "Add a comment (C)", true) {
            commands.push(self.ask_for_comment(ui.ctx(), graph));
        }
        if tool(ui, "Add node", "Right-click the canvas, or Shift+A", true) {
            self.open_palette(ui.ctx(), graph);
        }
    }

    fn open_palette(&mut self, context: &Context, graph: &mut OpenGraph) {
        self.palette = Some(Palette::new(self.insertion_point(context, graph), None));
    }

    fn ask_for_comment(&self, context: &Context, graph: &mut OpenGraph) -> Command {
        Purpose::NewComment(self.insertion_point(context, graph)).ask("")
    }
}
