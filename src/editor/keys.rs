//! The keyboard's shortcuts.

use egui::{Context, Event, Key, Modifiers};

use super::Editor;
use super::dialogs::Dialog;
use super::project::PendingAction;
use crate::tools::debug::Debugger;

/// For the help dialog.
pub const GUIDE: [(&str, &[(&str, &str)]); 2] = [
    (
        "Editing",
        &[
            ("Right-click, Shift+A", "Add a node"),
            ("Drag from a port", "Draw a wire; drop it on nothing to add a node"),
            ("Drag a wire's input end", "Move the wire, or drop it to delete it"),
            ("Click a field", "Type a value, or = and an expression"),
            ("Double-click", "Open a call's function; rename a node; edit a comment"),
            ("Drag, Ctrl+click, Ctrl+A", "Select"),
            ("Right-drag, middle-drag, wheel", "Pan and zoom"),
            ("F", "Fit the graph in the view"),
            ("C", "Add a comment"),
            ("Delete, Ctrl+D", "Delete, duplicate"),
            ("Ctrl+C, Ctrl+X, Ctrl+V", "Copy, cut and paste, as JSON"),
            ("Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"),
            ("Ctrl+F, Alt+Left", "Search; go back to the last graph"),
            ("Ctrl+S, Ctrl+Q", "Save and reload the game; close"),
        ],
    ),
    (
        "Debugging",
        &[
            ("Click the game", "Give it the keys, and choose the object there"),
            ("F5, F6", "Restart; pause or go on"),
            ("F7, Shift+F7", "One game step forward, or back"),
            ("F8", "Back one node"),
            ("F9", "A breakpoint on the selected node"),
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

impl Editor {
    pub(super) fn press_keys(&mut self, context: &Context) {
        let is_typing = context.wants_keyboard_input();
        self.game_has_keys &= !is_typing;
        if self.dialog.is_some() {
            return;
        }
        for event in context.input(|input| input.events.clone()) {
            let is_on_canvas = !is_typing && !self.shows_game_file;
            match event {
                Event::Key { key, pressed: true, modifiers, .. } => {
                    let is_taken = self.press_anywhere(context, key, modifiers)
                        || (!is_typing && self.press_outside_text(key, modifiers))
                        || (is_on_canvas && self.press_on_canvas(context, key, modifiers));
                    if is_taken {
                        // The letter must not reach a box that its key has just opened.
                        context.input_mut(|input| {
                            input.events.retain(|it| !matches!(it, Event::Text(_)))
                        });
                    }
                }
                Event::Copy | Event::Cut if is_on_canvas => {
                    self.copied().into_iter().for_each(|text| context.copy_text(text));
                    if event == Event::Cut {
                        self.delete_selection();
                    }
                }
                Event::Paste(text) if is_on_canvas => {
                    let at = self.spot_for_new(context);
                    self.paste(&text, at);
                }
                _ => {}
            }
        }
    }

    fn press_anywhere(&mut self, context: &Context, key: Key, modifiers: Modifiers) -> bool {
        let stride = match (key, modifiers.shift) {
            (Key::F6, _) => Some(toggle_pause as fn(&mut Debugger)),
            (Key::F7, false) => Some(Debugger::advance_step as _),
            (Key::F7, true) => Some(back_one_step as _),
            (Key::F8, _) => Some(Debugger::step_back as _),
            (Key::F10, _) => Some(Debugger::step_over as _),
            (Key::F11, false) => Some(Debugger::step_into as _),
            (Key::F11, true) => Some(Debugger::step_out as _),
            _ => None,
        };
        match (key, modifiers.command) {
            (Key::S, true) => self.ask_to(PendingAction::Save, context),
            (Key::Q, true) => self.ask_to(PendingAction::Close, context),
            (Key::F, true) => self.panels.focus_search(context),
            (Key::F1, _) => self.dialog = Some(Dialog::Help),
            (Key::F5, _) => self.restart(),
            (Key::F9, _) => {
                let selected = self.graph.selected_card().map(|(_, card)| card.id.clone());
                selected.iter().for_each(|id| self.toggle_breakpoint(id));
            }
            _ => {
                return stride
                    .zip(self.session.debugger.as_mut())
                    .map(|(stride, it)| stride(it))
                    .is_some();
            }
        }
        true
    }

    fn press_outside_text(&mut self, key: Key, modifiers: Modifiers) -> bool {
        match key {
            Key::Z if modifiers.command => self.retrace(modifiers.shift),
            Key::Y if modifiers.command => self.retrace(true),
            Key::ArrowLeft if modifiers.alt => self.go_back(),
            _ => return false,
        }
        true
    }

    fn press_on_canvas(&mut self, context: &Context, key: Key, modifiers: Modifiers) -> bool {
        match (key, modifiers.command) {
            (Key::A, true) => {
                self.graph.selection = self.graph.areas().map(|(id, _)| id.clone()).collect()
            }
            (Key::A, false) if modifiers.shift => {
                let at = self.spot_for_new(context);
                self.open_palette(at, None);
            }
            (Key::D, true) => self.duplicate(),
            (Key::F, false) => self.graph.fit(self.canvas_area.size()),
            (Key::C, false) => self.dialog = Some(Dialog::new_comment(self.spot_for_new(context))),
            (Key::F2, _) => {
                self.dialog =
                    self.graph.selected_card().map(|(_, card)| Dialog::rename_node(&card.id))
            }
            (Key::Delete | Key::Backspace, _) => self.delete_selection(),
            (Key::Escape, _) if self.palette.is_none() && self.field.is_none() => {
                self.abandon_gesture()
            }
            _ => return false,
        }
        true
    }
}
