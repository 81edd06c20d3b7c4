//! The keyboard shortcuts that work anywhere. The canvas has more of its own.

use egui::{Event, Key};

use super::open_graph::OpenGraph;
use super::testing::TestAction;
use super::{Command, Dialog, PendingAction};
use crate::tools::debug::Debugger;

/// For the help dialog.
pub const GUIDE: [(&str, &[(&str, &str)]); 4] = [
    (
        "Editing",
        &[
            ("Right-click, Shift+A", "Add a node"),
            ("Drag from a port", "Draw a wire; drop it on empty canvas to add a node"),
            ("Drag a wire's input end", "Move the wire, or drop it to delete it"),
            ("Click a field", "Type a value, or = and an expression"),
            ("Double-click", "Open a call's Function; rename a node or frame; edit a comment"),
            ("Drag, Ctrl+click, Ctrl+A", "Select"),
            ("Right-drag, middle-drag, wheel", "Pan and zoom"),
            ("F", "Fit the graph in the view"),
            ("C", "Add a comment"),
            ("G, Shift+G", "Put a frame round the selection; take it out of its frame"),
            ("Ctrl+G", "Collapse the selection into a Function"),
            ("Delete, Ctrl+D", "Delete, duplicate"),
            ("Ctrl+C, Ctrl+X, Ctrl+V", "Copy, cut and paste, as JSON"),
            ("Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"),
            ("Ctrl+F, Alt+Left", "Search; go back to the last graph"),
            ("Ctrl+S, Ctrl+Q", "Save and reload the game; close"),
            ("Ctrl+T, Ctrl+E", "Run all tests; export"),
        ],
    ),
    (
        "Scenes",
        &[
            (
                "Shift+drag, Ctrl+drag",
                "Keep to an axis, or the proportions; turn snapping on or off",
            ),
            ("Arrows, Shift+arrows", "Move by a pixel, or by a step of the grid"),
            (
                "Page Up, Page Down, Home, End",
                "Change the depth; bring to the front, send to the back",
            ),
            ("Double-click", "Open a location, or an object's tilemap, children or kind"),
            ("H, Shift+H", "Hide the selection while editing; show all"),
        ],
    ),
    (
        "Tiles",
        &[
            ("B, R, G, E", "Brush, rectangle, fill, eraser"),
            ("I, right-click, Alt+click", "Take a tile from the map"),
        ],
    ),
    (
        "Debugging",
        &[
            ("Click the game", "Give it keyboard focus, and select the object there"),
            ("F5, F6", "Restart; pause or resume"),
            ("F7, Shift+F7", "One game step forward, or back"),
            ("F8", "Back one node"),
            ("F9", "Toggle a breakpoint on the selected node"),
            ("F10, F11, Shift+F11", "Step over, into, out"),
        ],
    ),
];

pub fn toggle_pause(debugger: &mut Debugger) {
    if debugger.is_running() { debugger.pause() } else { debugger.resume() }
}

pub fn back_one_step(debugger: &mut Debugger) {
    debugger.go_to(debugger.step().saturating_sub(1), None);
}

pub fn shortcut(event: &Event, is_typing: bool, graph: &OpenGraph) -> Option<Command> {
    let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
    Some(match key {
        Key::S if modifiers.command => Command::Request(PendingAction::Save),
        Key::Q if modifiers.command => Command::Request(PendingAction::Close),
        Key::F if modifiers.command => Command::FocusSearch,
        Key::T if modifiers.command => Command::Test(TestAction::RunAll),
        Key::E if modifiers.command => Command::Export,
        Key::F1 => Command::Dialog(Dialog::Help),
        Key::F5 => Command::Restart,
        Key::F6 => Command::debug(toggle_pause),
        Key::F7 if modifiers.shift => Command::debug(back_one_step),
        Key::F7 => Command::debug(Debugger::advance_step),
        Key::F8 => Command::debug(Debugger::step_back),
        Key::F9 => Command::ToggleBreakpoint(graph.node_name(&graph.selected_card()?.1.id)),
        Key::F10 => Command::debug(Debugger::step_over),
        Key::F11 if modifiers.shift => Command::debug(Debugger::step_out),
        Key::F11 => Command::debug(Debugger::step_into),
        _ if is_typing => return None,
        Key::Z if modifiers.command && !modifiers.shift => Command::Undo,
        Key::Z | Key::Y if modifiers.command => Command::Redo,
        Key::ArrowLeft if modifiers.alt => Command::GoBack,
        _ => return None,
    })
}
