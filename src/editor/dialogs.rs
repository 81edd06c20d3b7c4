//! The modal dialogs.

use egui::{Context, Event, Grid, Id, Key, Modal, TextEdit, Ui, vec2};
use serde_json::json;

use super::backups::BackupOffer;
use super::export::Exporter;
use super::keys::GUIDE;
use super::open_graph::OpenGraph;
use super::panels::NewDeclaration;
use super::testing::TestAction;
use super::widgets::{caution, dim, error_text, focus, section};
use super::{Command, Commands, Project, style};

use crate::base::words::{capitalised, printable};
use crate::content::format::{Change, GraphKind};
use crate::tools::diagram::Point;
use crate::tools::edit::{Edit, Keep, Workspace};
use crate::tools::testing::files::name_of;

pub enum Dialog {
    Close,
    /// This file has changed on disk, and has unsaved edits. The list says where the two disagree,
    /// and is empty if they cannot be merged at all.
    Conflict(String, Vec<String>),
    Help,
    Export,
    /// The changes that would delete it, the script's first.
    DeleteTest(Vec<Change>),
    Backup(BackupOffer),
    Prompt(Prompt),
}

#[derive(Clone)]
pub struct Prompt {
    purpose: Purpose,
    text: String,
    error: Option<String>,
    is_new: bool,
}

#[derive(Clone)]
pub enum Purpose {
    NewGraph(GraphKind),
    RenameGraph(GraphKind, String),
    RenameNode(String),
    NewComment(Point),
    EditComment(String),
    NewFrame,
    RetitleFrame(String),
    Collapse,
    Declare(NewDeclaration),
    SaveTest,
    /// With its script's path.
    RenameTest(String),
}

impl Purpose {
    /// Opens a prompt with `text` in its box.
    pub fn ask(self, text: &str) -> Command {
        let prompt = Prompt { purpose: self, text: text.into(), error: None, is_new: true };
        Command::Dialog(Dialog::Prompt(prompt))
    }

    fn is_comment(&self) -> bool {
        matches!(self, Self::NewComment(_) | Self::EditComment(_))
    }

    /// The title, a line of help, and the label of the button that confirms.
    fn words(&self) -> (String, &str, &str) {
        const RENAMING: &str = "Every reference to it is updated too.";
        const COMMENTING: &str = "Shift+Enter starts a new line.";
        match self {
            Self::NewGraph(kind) => {
                (format!("New {}", kind.key()), "Its name, which may have spaces.", "Create")
            }
            Self::RenameGraph(kind, _) => {
                (format!("Rename the {}", kind.key()), RENAMING, "Rename")
            }
            Self::RenameNode(_) => ("Rename the node".into(), RENAMING, "Rename"),
            Self::NewComment(_) => ("New comment".into(), COMMENTING, "Add"),
            Self::EditComment(_) => ("Comment".into(), COMMENTING, "Change"),
            Self::NewFrame => ("New frame".into(), "A title that says what these nodes do.", "Add"),
            Self::RetitleFrame(_) => ("Frame".into(), "Its title.", "Change"),
            Self::Collapse => (
                "Collapse into a Function".into(),
                "Its name. The selected nodes move into it, and a call takes their place.",
                "Collapse",
            ),
            Self::Declare(new) => (format!("New {}", new.what), "Its name.", "Add"),
            Self::RenameTest(_) => {
                ("Rename the test".into(), "Its snapshots are renamed too.", "Rename")
            }
            Self::SaveTest => (
                "Save as test".into(),
                "Saves the play up to this step as a script in tests/, with a snapshot of its trace.",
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
            let button = egui::Button::new(*label).min_size(vec2(80.0, 26.0));
            let button = button.selected(at == 0 && is_first_safe);
            pressed = pressed.or(ui.add(button).clicked().then_some(at));
        }
    });
    let is_enter = |event: &Event| match event {
        Event::Key { key: Key::Enter, pressed: true, modifiers, .. } => !modifiers.shift,
        _ => false,
    };
    let is_entered = ui.input(|input| input.events.iter().any(is_enter));
    pressed.or((is_first_safe && is_entered).then_some(0))
}

impl Dialog {
    pub fn is_comment(&self) -> bool {
        matches!(self, Self::Prompt(prompt) if prompt.purpose.is_comment())
    }

    /// Returns whether it has been closed.
    pub fn show(
        &mut self,
        context: &Context,
        project: &Project,
        exporter: &mut Exporter,
        commands: &mut Commands,
    ) -> bool {
        let modal = Modal::new(Id::unique(std::mem::discriminant(self)));
        let shown = modal.frame(style::popup().inner_margin(18)).show(context, |ui| {
            ui.set_width(if matches!(self, Self::Help) { 560.0 } else { 400.0 });
            match self {
                Self::Close => ask_about_closing(ui, &project.workspace, commands),
                Self::Conflict(path, disagreements) => {
                    ask_about_conflict(ui, path, disagreements, commands)
                        || !project.workspace.conflicts().contains(path)
                }
                Self::Help => guide(ui),
                Self::Export => exporter.show(ui, project),
                Self::DeleteTest(changes) => ask_about_deleting(ui, changes, commands),
                Self::Backup(offer) => offer.show(ui, commands),
                Self::Prompt(prompt) => prompt.show(ui, commands),
            }
        });
        let is_escaped = context.input(|input| input.key_pressed(Key::Escape));
        let is_closed = shown.inner || (is_escaped && !matches!(self, Self::Conflict(..)));
        if is_closed && matches!(self, Self::Conflict(..) | Self::Backup(_)) {
            commands.push(Command::NextDialog);
        }
        is_closed
    }
}

fn ask_about_closing(ui: &mut Ui, workspace: &Workspace, commands: &mut Commands) -> bool {
    ui.heading("Save before closing?");
    let paths: Vec<String> = workspace.changes().into_iter().map(|it| it.path).collect();
    ui.label(format!("There is unsaved work in {}.", paths.join(", ")));
    let pressed = buttons(ui, &["Save", "Don't save", "Cancel"], true);
    match pressed {
        Some(0) => commands.push(Command::SaveAndClose),
        Some(1) => commands.push(Command::DiscardAndClose),
        _ => {}
    }
    pressed.is_some()
}

fn ask_about_deleting(ui: &mut Ui, changes: &[Change], commands: &mut Commands) -> bool {
    ui.heading(format!("Delete the test {}?", printable(name_of(&changes[0].path))));
    ui.label("These files are deleted at once, and Undo does not bring them back:");
    egui::ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
        changes.iter().for_each(|change| _ = ui.label(dim(printable(&change.path))));
    });
    let pressed = buttons(ui, &["Delete files", "Cancel"], false);
    commands
        .extend((pressed == Some(0)).then(|| Command::Test(TestAction::Delete(changes.into()))));
    pressed.is_some()
}

fn ask_about_conflict(
    ui: &mut Ui,
    path: &str,
    disagreements: &[String],
    commands: &mut Commands,
) -> bool {
    const MOST_SHOWN: usize = 6;

    ui.heading("A file has changed on disk");
    ui.label(format!("Another program has saved {path}, and you have unsaved edits in it."));
    for cause in disagreements.iter().take(MOST_SHOWN) {
        caution(ui, &capitalised(&printable(cause)));
    }
    if disagreements.len() > MOST_SHOWN {
        ui.label(dim(format!("And {} more.", disagreements.len() - MOST_SHOWN)));
    }
    let (outcome, theirs) = match disagreements {
        [] => (
            "If you keep yours, your next save overwrites the file on disk.",
            "Use the file on disk",
        ),
        _ => ("Your choice settles only these, and all other changes are merged.", "Take theirs"),
    };
    ui.label(dim(format!("{outcome} Whichever you choose, Undo brings the other version back.")));
    let pressed = buttons(ui, &["Keep mine", theirs], false);
    let keep = pressed.map(|at| if at == 0 { Keep::Mine } else { Keep::Disk });
    commands.extend(keep.map(|keep| Command::ResolveConflict(path.into(), keep)));
    pressed.is_some()
}

impl Prompt {
    fn show(&mut self, ui: &mut Ui, commands: &mut Commands) -> bool {
        let (id, (title, help, verb)) = (Id::unique("prompt"), self.purpose.words());
        ui.heading(title);
        ui.label(dim(help));
        if std::mem::take(&mut self.is_new) {
            focus(ui.ctx(), id, &self.text);
        } else if !ui.ctx().egui_wants_keyboard_input() {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let text = match self.purpose.is_comment() {
            true => TextEdit::multiline(&mut self.text)
                .return_key(egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, Key::Enter)),
            false => TextEdit::singleline(&mut self.text),
        };
        ui.add(text.id(id).desired_width(f32::INFINITY).margin(vec2(6.0, 4.0)));
        if let Some(error) = &self.error {
            ui.label(error_text(error));
        }
        let pressed = buttons(ui, &[verb, "Cancel"], true);
        commands.extend((pressed == Some(0)).then(|| Command::Submit(self.clone())));
        pressed.is_some()
    }

    /// What confirming it does.
    pub fn command(&self, workspace: &Workspace, graph: &OpenGraph) -> Command {
        let (path, text) = (graph.path.clone(), self.text.trim());
        match self.purpose.clone() {
            Purpose::NewGraph(kind) => {
                let path = workspace.path_for(kind, text);
                let create = Edit::MakeGraph { path: path.clone(), kind, name: text.into() };
                Command::edit(create).then(Command::OpenFile(path))
            }
            Purpose::RenameGraph(kind, old) => Command::edit(Edit::rename_graph(kind, &old, text)),
            Purpose::RenameNode(old) => Command::RenameNode(old, text.into()),
            Purpose::NewComment(_) if text.is_empty() => Command::DONE,
            Purpose::NewComment(at) => graph.add_comment(workspace, text, at),
            Purpose::EditComment(id) => Command::EditGraph(vec![match text {
                "" => Edit::Delete { path, ids: vec![id] },
                _ => Edit::set(&path, &["comments", &id], json!(text)),
            }]),
            Purpose::NewFrame => graph.set_frame(workspace, None, text),
            Purpose::RetitleFrame(id) => graph.set_frame(workspace, Some(&id), text),
            Purpose::Collapse => Command::Collapse(text.into()),
            Purpose::Declare(new) => new.command(text, workspace, graph),
            Purpose::SaveTest => Command::SaveTest(text.into()),
            Purpose::RenameTest(script) => Command::Test(TestAction::Rename(script, text.into())),
        }
    }

    /// The errors of other prompts are shown as a toast.
    pub fn reopens_on_error(&self) -> bool {
        !self.purpose.is_comment() && !matches!(self.purpose, Purpose::RenameNode(_))
    }

    pub fn with_error(self, cause: String) -> Dialog {
        Dialog::Prompt(Self { error: Some(cause), ..self })
    }
}

fn guide(ui: &mut Ui) -> bool {
    ui.heading("Keyboard and mouse");
    // A floating bar would hide that there is more.
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    let scroll = egui::ScrollArea::vertical().max_height(ui.content_rect().height() - 160.0);
    scroll.show(ui, |ui| {
        for (title, rows) in GUIDE {
            section(ui, title, |_| {});
            Grid::new(title).min_col_width(215.0).min_row_height(16.0).show(ui, |ui| {
                for (keys, effect) in rows {
                    ui.colored_label(style::TEXT, *keys);
                    ui.label(*effect);
                    ui.end_row();
                }
            });
        }
    });
    buttons(ui, &["Close"], true).is_some()
}
