//! What keys, menus and buttons do to the selection.

use egui::{Button, Event, Key, Ui};

use super::overlay::REACH;
use super::{Gesture, Prompt, Scenes};
use crate::base::SymbolKind;
use crate::base::vectors::{Vector, times};
use crate::editor::{Command, Model};
use crate::tools::edit::{Edit, List};
use crate::tools::stage::{Address, Entry, Restack, Role, Selection, Stage, Subject};

#[derive(Clone)]
pub enum Action {
    Copy,
    Cut,
    Paste(String),
    Duplicate,
    Delete,
    Rename,
    Restack(Restack),
    /// With `true`, by a step of the grid.
    Nudge(Vector, bool),
    SelectAll,
    Hide,
    ShowHidden,
    Cancel,
    Fit,
}

/// Each with its label and its key.
pub const RESTACKS: [(Restack, &str, Key); 4] = [
    (Restack::Front, "Bring to the front", Key::Home),
    (Restack::Forward, "Raise the depth by 1", Key::PageUp),
    (Restack::Backward, "Lower the depth by 1", Key::PageDown),
    (Restack::Back, "Send to the back", Key::End),
];

impl Action {
    pub fn of(event: &Event) -> Option<Self> {
        let (key, modifiers) = match event {
            Event::Copy => return Some(Self::Copy),
            Event::Cut => return Some(Self::Cut),
            Event::Paste(text) => return Some(Self::Paste(text.clone())),
            &Event::Key { key, pressed: true, modifiers, .. } => (key, modifiers),
            _ => return None,
        };
        Some(match key {
            Key::A if modifiers.command => Self::SelectAll,
            Key::D if modifiers.command => Self::Duplicate,
            Key::Delete | Key::Backspace => Self::Delete,
            Key::F2 => Self::Rename,
            Key::H if modifiers.shift => Self::ShowHidden,
            Key::H => Self::Hide,
            Key::F => Self::Fit,
            Key::Escape => Self::Cancel,
            Key::ArrowLeft => Self::Nudge([-1.0, 0.0], modifiers.shift),
            Key::ArrowRight => Self::Nudge([1.0, 0.0], modifiers.shift),
            Key::ArrowUp => Self::Nudge([0.0, -1.0], modifiers.shift),
            Key::ArrowDown => Self::Nudge([0.0, 1.0], modifiers.shift),
            _ => Self::Restack(RESTACKS.iter().find(|it| it.2 == key)?.0),
        })
    }
}

fn edit(edits: Result<Vec<Edit>, String>) -> Command {
    match edits {
        Ok(edits) if edits.is_empty() => Command::DONE,
        other => other.map_or_else(Command::Fail, Command::Edit),
    }
}

/// The item of a menu that lists where a placement's name is used, if it has one.
pub fn find_uses(ui: &mut Ui, entry: &Entry) -> Option<Command> {
    let symbol = SymbolKind::Placement.named(entry.name.as_ref()?);
    menu_item(ui, "Find uses", "").then(|| Command::FindUses(symbol))
}

pub fn menu_item(ui: &mut Ui, label: &str, keys: &str) -> bool {
    ui.add(Button::new(label).shortcut_text(keys)).clicked()
}

impl Scenes {
    /// Makes edits that add things, and selects those.
    pub(super) fn add(&mut self, added: Result<(Vec<Edit>, Selection), String>) -> Command {
        edit(added.map(|(edits, selection)| {
            self.selection = selection;
            edits
        }))
    }

    fn selected_locations(&self, stage: &Stage) -> Vec<usize> {
        let index = |address: &Address| match address {
            Address::Entry(List::Locations, at) if stage.subject == Subject::Map => Some(*at),
            _ => None,
        };
        self.selection.iter().filter_map(index).collect()
    }

    pub(super) fn act(&mut self, action: Action, stage: &Stage, model: Model) -> Command {
        let (step, locations) = (self.grid(stage).step, self.selected_locations(stage));
        let context = self.context.clone();
        match action {
            Action::Copy | Action::Cut => match stage.copy(&self.selection) {
                Ok(text) => {
                    text.zip(context).into_iter().for_each(|(text, it)| it.copy_text(text));
                    if let Action::Cut = action {
                        self.selection.retain(|it| !matches!(it, Address::Marker(..)));
                        return edit(stage.delete(&std::mem::take(&mut self.selection)));
                    }
                }
                Err(cause) => return Command::Fail(cause),
            },
            Action::Paste(text) => {
                let pointer = context.and_then(|context| context.pointer_latest_pos());
                let over =
                    pointer.zip(self.view(stage)).filter(|(at, view)| view.area.contains(*at));
                let snap = self.snap(stage, Default::default());
                return self.add(stage.paste(
                    &text,
                    over.map(|(at, view)| view.to_world(at)),
                    snap,
                ));
            }
            Action::Duplicate => match locations[..] {
                [at] => self.prompt = Some(Prompt::copy_of(&stage.layout, &Subject::Location(at))),
                _ => return self.add(stage.duplicate(&self.selection, [step; 2])),
            },
            Action::Delete => {
                let places = stage.layout.delete_places(
                    &List::Locations,
                    &locations,
                    &model.project.analysis,
                );
                let edits =
                    stage.delete(&self.selection).map(|own| ([own, places].concat(), [].into()));
                return self.add(edits);
            }
            Action::Rename => {
                let chosen = self.selection.first().and_then(|address| stage.find(address));
                let item = chosen.map(|at| &stage.items[at]).or(stage.subject_item());
                let item = item.filter(|it| matches!(it.entry.address, Address::Entry(..)));
                self.prompt = item.map(|item| Prompt::rename(&item.entry));
            }
            Action::Restack(how) => {
                return edit(stage.restacked(&self.selection, how).map(|it| stage.edits(&it)));
            }
            Action::Nudge(way, is_far) => {
                let moved =
                    stage.moved(&self.selection, times(way, if is_far { step } else { 1.0 }));
                return edit(moved.map(|changes| stage.edits(&changes)));
            }
            Action::SelectAll => {
                let roots = stage.tree().into_iter().filter(|(_, level)| *level == 0);
                self.selection =
                    roots.map(|(at, _)| stage.items[at].entry.address.clone()).collect();
            }
            Action::Hide => {
                self.hidden.add(&stage.layout, &std::mem::take(&mut self.selection));
                self.stage = None;
            }
            Action::ShowHidden => (self.hidden, self.stage) = Default::default(),
            Action::Cancel => {
                let gesture = std::mem::take(&mut self.gesture);
                if self.placing.take().is_none() && matches!(gesture, Gesture::None) {
                    self.selection.clear();
                }
            }
            Action::Fit => _ = self.cameras.remove(&stage.subject),
        }
        Command::DONE
    }

    /// The items of a menu that act on the selection.
    pub(super) fn show_actions(
        &mut self,
        ui: &mut Ui,
        stage: &Stage,
        model: Model,
    ) -> Option<Command> {
        let locations = self.selected_locations(stage);
        if let ([at], 1) = (&locations[..], self.selection.len()) {
            return self.show_place_menu(ui, stage, &Subject::Location(*at), model);
        }
        let mut chosen = None;
        let mut offer = |ui: &mut Ui, label, keys, action| {
            if menu_item(ui, label, keys) {
                chosen = Some(action);
            }
        };
        if locations.is_empty()
            && !self.selection.iter().all(|it| matches!(it, Address::Marker(..)))
        {
            RESTACKS
                .iter()
                .for_each(|(how, label, key)| offer(ui, label, key.name(), Action::Restack(*how)));
            ui.separator();
            if self.selection.len() == 1 {
                offer(ui, "Rename", "F2", Action::Rename);
                let only = self.selection.first().and_then(|address| stage.find(address));
                if let Some(command) = only.and_then(|at| find_uses(ui, &stage.items[at].entry)) {
                    return Some(command);
                }
            }
            offer(ui, "Copy", "Ctrl+C", Action::Copy);
            offer(ui, "Duplicate", "Ctrl+D", Action::Duplicate);
            offer(ui, "Hide while editing", "H", Action::Hide);
        }
        offer(ui, "Delete", "Delete", Action::Delete);
        chosen.map(|action| self.act(action, stage, model))
    }

    /// The menu of a right-click in the view.
    pub(super) fn show_menu(
        &mut self,
        ui: &mut Ui,
        stage: &Stage,
        model: Model,
    ) -> Option<Command> {
        let mut command = None;
        if !self.selection.is_empty() {
            command = self.show_actions(ui, stage, model);
            ui.separator();
        }
        let reach = self.view(stage).map_or(0.0, |view| view.length(REACH));
        let hits = stage.pick(self.clicked, reach, &self.selection).into_iter();
        for item in hits.map(|at| &stage.items[at]).take(8) {
            let (entry, is_new) = (&item.entry, !self.selection.contains(&item.entry.address));
            if item.role == Role::Object
                && is_new
                && menu_item(ui, &format!("Select {}", entry.title()), "")
            {
                self.selection = [entry.address.clone()].into();
            }
        }
        if stage.subject_item().is_some() && menu_item(ui, "Add a marker here", "") {
            self.prompt = Some(Prompt::new_marker(self.clicked));
        }
        if stage.hidden_count() > 0 && menu_item(ui, "Show what is hidden", "Shift+H") {
            command = Some(self.act(Action::ShowHidden, stage, model));
        }
        if menu_item(ui, "Select all", "Ctrl+A") {
            command = Some(self.act(Action::SelectAll, stage, model));
        }
        command
    }
}
