//! The questions that hold everything else up.

use egui::{Context, Grid, Id, Key, Modal, RichText, TextEdit, Ui, vec2};
use serde_json::{Value, json};

use super::backups::Offer;
use super::keys::GUIDE;
use super::widgets::{dim, focus, section};
use super::{Editor, style};
use crate::base::words::capitalised;
use crate::content::format::GraphKind;
use crate::tools::diagram::Point;
use crate::tools::edit::{Edit, Keep};

pub enum Dialog {
    Close,
    /// This file has changed on disk, and has unsaved edits.
    Conflict(String),
    Help,
    Offer(Offer),
    Prompt(Prompt),
}

pub struct Prompt {
    purpose: Purpose,
    text: String,
    refusal: Option<String>,
    is_new: bool,
}

#[derive(Clone)]
pub enum Purpose {
    NewGraph(GraphKind),
    RenameGraph(GraphKind, String),
    RenameNode(String),
    NewComment(Point),
    EditComment(String),
    /// `at` is the keys of a list in the file, and `value` is what a new entry starts as.
    Declare {
        what: &'static str,
        path: String,
        at: Vec<String>,
        value: Value,
    },
    SaveTest,
}

impl Dialog {
    pub fn prompt(purpose: Purpose, text: &str) -> Self {
        Self::Prompt(Prompt { purpose, text: text.into(), refusal: None, is_new: true })
    }

    pub fn new_comment(at: Point) -> Self {
        Self::prompt(Purpose::NewComment(at), "")
    }

    pub fn rename_node(id: &str) -> Self {
        Self::prompt(Purpose::RenameNode(id.into()), id)
    }
}

impl Purpose {
    fn is_comment(&self) -> bool {
        matches!(self, Self::NewComment(_) | Self::EditComment(_))
    }

    /// The title, a word of help, and the button that does it.
    fn words(&self) -> (String, &str, &str) {
        const RENAMING: &str = "Everything that names it follows.";
        const COMMENTING: &str = "Shift+Enter starts a new line.";
        match self {
            Self::NewGraph(kind) => {
                (format!("New {}", kind.key()), "Its name, which may have spaces.", "Make")
            }
            Self::RenameGraph(kind, _) => {
                (format!("Rename the {}", kind.key()), RENAMING, "Rename")
            }
            Self::RenameNode(_) => ("Rename the node".into(), RENAMING, "Rename"),
            Self::NewComment(_) => ("New comment".into(), COMMENTING, "Add"),
            Self::EditComment(_) => ("Comment".into(), COMMENTING, "Change"),
            Self::Declare { what, .. } => (format!("New {what}"), "Its name.", "Add"),
            Self::SaveTest => (
                "Save as test".into(),
                "The play up to this step becomes a script in tests/, with the snapshot of its trace.",
                "Save",
            ),
        }
    }
}

/// A row of buttons, of which Enter presses the first if `is_first_safe`.
pub fn buttons(ui: &mut Ui, labels: &[&str], is_first_safe: bool) -> Option<usize> {
    ui.add_space(8.0);
    let mut pressed = None;
    ui.horizontal(|ui| {
        for (at, label) in labels.iter().enumerate() {
            let button = egui::Button::new(*label)
                .min_size(vec2(80.0, 26.0))
                .selected(at == 0 && is_first_safe);
            pressed = pressed.or(ui.add(button).clicked().then_some(at));
        }
    });
    let is_entered = |event: &egui::Event| matches!(event, egui::Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if !modifiers.shift);
    pressed
        .or((is_first_safe && ui.input(|input| input.events.iter().any(is_entered))).then_some(0))
}

impl Editor {
    pub(super) fn show_dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        self.game_has_keys = false;
        let modal = Modal::new(Id::new(std::mem::discriminant(&dialog)))
            .frame(style::popup().inner_margin(18));
        let shown = modal.show(context, |ui| {
            ui.set_width(if matches!(dialog, Dialog::Help) { 560.0 } else { 400.0 });
            match &mut dialog {
                Dialog::Close => self.ask_about_closing(ui),
                Dialog::Conflict(path) => self.ask_about_conflict(ui, path),
                Dialog::Help => guide(ui),
                Dialog::Offer(offer) => self.ask_about_backup(ui, offer),
                Dialog::Prompt(prompt) => self.ask(ui, prompt),
            }
        });
        let is_escaped = context.input(|input| input.key_pressed(Key::Escape));
        let is_dismissed = is_escaped && !matches!(dialog, Dialog::Conflict(_));
        if !shown.inner && !is_dismissed {
            self.dialog = Some(dialog);
        } else if matches!(dialog, Dialog::Conflict(_) | Dialog::Offer(_)) {
            self.ask_about_conflicts();
            self.offer_backup();
        }
    }

    /// Writes a comment that is being typed.
    pub(super) fn commit_comment(&mut self) {
        let is_comment =
            |dialog: &mut Dialog| matches!(dialog, Dialog::Prompt(it) if it.purpose.is_comment());
        if let Some(Dialog::Prompt(prompt)) = self.dialog.take_if(is_comment) {
            let _ = self.carry_out(prompt.purpose, prompt.text.trim());
        }
    }

    fn ask_about_closing(&mut self, ui: &mut Ui) -> bool {
        ui.heading("Save before closing?");
        let paths: Vec<String> =
            self.project.workspace.changes().into_iter().map(|it| it.path).collect();
        ui.label(format!("There is unsaved work in {}.", paths.join(", ")));
        let pressed = buttons(ui, &["Save", "Don't save", "Cancel"], true);
        self.is_closing = pressed == Some(1) || (pressed == Some(0) && self.save());
        if pressed == Some(1) {
            self.project.backup_writer.keep(Vec::new(), None);
        }
        pressed.is_some()
    }

    fn ask_about_conflict(&mut self, ui: &mut Ui, path: &str) -> bool {
        ui.heading("A file has changed on disk");
        ui.label(format!("Something else has saved {path}, and you have unsaved edits in it."));
        ui.label(dim("If you keep yours, your next save writes over the disk's. Whichever you choose, Undo brings the other back."));
        let pressed = buttons(ui, &["Keep mine", "Take the disk's"], false);
        if let Some(pressed) = pressed {
            self.project.workspace.settle(path, if pressed == 0 { Keep::Mine } else { Keep::Disk });
            self.read_back();
        }
        pressed.is_some() || !self.project.workspace.conflicts().iter().any(|other| other == path)
    }

    fn ask(&mut self, ui: &mut Ui, prompt: &mut Prompt) -> bool {
        let (id, (title, help, verb)) = (Id::new("prompt"), prompt.purpose.words());
        ui.heading(title);
        ui.label(dim(help));
        if std::mem::take(&mut prompt.is_new) {
            focus(ui.ctx(), id, &prompt.text);
        } else if !ui.ctx().wants_keyboard_input() {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let text = match prompt.purpose.is_comment() {
            true => TextEdit::multiline(&mut prompt.text)
                .return_key(egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, Key::Enter)),
            false => TextEdit::singleline(&mut prompt.text),
        };
        ui.add(text.id(id).desired_width(f32::INFINITY).margin(vec2(6.0, 4.0)));
        if let Some(refusal) = &prompt.refusal {
            ui.label(RichText::new(capitalised(refusal)).color(style::ERROR));
        }
        match buttons(ui, &[verb, "Cancel"], true) {
            Some(0) => {
                prompt.refusal = self.carry_out(prompt.purpose.clone(), prompt.text.trim()).err();
                prompt.refusal.is_none()
            }
            pressed => pressed.is_some(),
        }
    }

    fn carry_out(&mut self, purpose: Purpose, text: &str) -> Result<(), String> {
        let path = self.graph.path.clone();
        match purpose {
            Purpose::NewGraph(kind) => {
                let path = self.project.workspace.path_for(kind, text);
                self.try_apply(vec![Edit::MakeGraph {
                    path: path.clone(),
                    kind,
                    name: text.into(),
                }])?;
                self.open_file(&path);
            }
            Purpose::RenameGraph(kind, old) => {
                self.try_apply(vec![Edit::rename_graph(kind, &old, text)])?
            }
            Purpose::RenameNode(old) => self.rename_node(&old, text),
            Purpose::NewComment(_) if text.is_empty() => {}
            Purpose::NewComment(at) => self.add_comment(text, at),
            Purpose::EditComment(id) if text.is_empty() => {
                _ = self.edit_graph(vec![Edit::Delete { path, ids: vec![id] }])
            }
            Purpose::EditComment(id) => {
                self.edit_graph(vec![Edit::Set {
                    path,
                    at: vec!["comments".into(), id],
                    value: json!(text),
                }]);
            }
            Purpose::Declare { path, at, value, .. } => self.declare(path, at, text, value)?,
            Purpose::SaveTest => self.begin_test(text)?,
        }
        Ok(())
    }
}

fn guide(ui: &mut Ui) -> bool {
    ui.heading("Keys and the pointer");
    for (title, rows) in GUIDE {
        section(ui, title, |_| {});
        Grid::new(title).min_col_width(200.0).min_row_height(16.0).show(ui, |ui| {
            for (keys, effect) in rows {
                ui.label(RichText::new(*keys).color(style::TEXT));
                ui.label(*effect);
                ui.end_row();
            }
        });
    }
    buttons(ui, &["Close"], true).is_some()
}
