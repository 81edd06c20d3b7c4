//! The Export dialog. What it starts goes on after it is closed.

use std::path::PathBuf;
use std::thread::JoinHandle;

use egui::Ui;

use super::dialogs::buttons;
use super::folder_box::{FolderBox, wide_text_box};
use super::notices::Banner;
use super::session::first_error;
use super::widgets::{caution, dim, error_text, help_text, section, tabs};
use super::{Command, Project, style};
use crate::base::parallel;
use crate::base::words::{capitalised, slug};
use crate::content::format::Unprefixed;
use crate::platform::files::{DiskFolder, real_path};
use crate::tools::edit::Draft;
use crate::tools::export::web_player::{self, WebPlayer};
use crate::tools::export::{Export, Form, Unwritten};

/// With each one's name, and what it is.
const FORMS: [(Form, &str, &str); 2] = [
    (
        Form::Executable,
        "An executable",
        "One file that plays the game, on computers like this one.",
    ),
    (Form::Site, "A web site", "A folder to upload to any web host. It plays in a browser."),
];

type Outcome = Result<String, String>;

#[derive(Default)]
pub struct Exporter {
    form: Form,
    folder: FolderBox,
    /// Of the file and of the site's folder.
    names: [String; 2],
    /// The game's name when those were suggested.
    game: Option<String>,
    /// Why no site can be made.
    no_player: Option<String>,
    exporting: Option<JoinHandle<Outcome>>,
    building: Option<JoinHandle<Outcome>>,
    outcome: Option<Outcome>,
}

impl Exporter {
    /// Gets ready to be shown. At first it suggests a place beside the game's folder.
    pub fn open(&mut self, project: &Project) {
        let name = project.name();
        if self.game.is_none() {
            let game = real_path(&project.folder.path);
            self.folder = FolderBox::new(game.parent().unwrap_or(&game));
        }
        if self.game.replace(name.clone()).as_ref() != Some(&name) {
            let (stem, ending) = (slug(&name), if cfg!(windows) { "exe" } else { "run" });
            self.names = [format!("{stem}.{ending}"), format!("{stem}-web")];
        }
        self.outcome = None;
        self.look_for_player();
    }

    fn look_for_player(&mut self) {
        let player = || web_player::path().and_then(|path| WebPlayer::open(&path)).err();
        self.no_player = (self.form == Form::Site).then(player).flatten();
    }

    /// Gives a banner for work that has ended while the dialog is closed.
    pub fn poll(&mut self, is_shown: bool) -> Option<Command> {
        let finished = |job: &mut Option<JoinHandle<Outcome>>| job.take_if(|it| it.is_finished());
        let ended = finished(&mut self.exporting).or_else(|| finished(&mut self.building))?.join();
        self.look_for_player();
        let outcome = self.outcome.insert(ended.unwrap_or(Err("wireplay failed meanwhile".into())));
        (!is_shown).then(|| Command::Banner(Banner::outcome(outcome)))
    }

    /// Returns whether to close the dialog.
    pub fn show(&mut self, ui: &mut Ui, project: &Project) -> bool {
        ui.heading("Export");
        let titles = FORMS.map(|(form, name, _)| (form, name.into()));
        if let Some(form) = ui.horizontal(|ui| tabs(ui, Some(self.form), &titles)).inner {
            (self.form, self.outcome) = (form, None);
            self.look_for_player();
        }
        help_text(ui, FORMS[self.form as usize].2);
        section(ui, "Name", |_| {});
        ui.add(wide_text_box(&mut self.names[self.form as usize]));
        section(ui, "In the folder", |_| {});
        self.folder.show(ui, "Where to put the export");
        help_text(ui, "An earlier export of that name is replaced. Nothing else is.");
        ui.add_space(4.0);
        let can_export = self.show_state(ui, project);
        if !can_export {
            return buttons(ui, &["Close"], false).is_some();
        }
        let pressed = buttons(ui, &["Export", "Close"], true);
        if pressed == Some(0) {
            self.start(project);
        }
        pressed == Some(1)
    }

    /// Returns whether an export can be started.
    fn show_state(&mut self, ui: &mut Ui, project: &Project) -> bool {
        match &self.outcome {
            Some(Ok(text)) => {
                _ = ui.add(egui::Label::new(dim(text).color(style::GOOD)).selectable(true))
            }
            Some(Err(cause)) => _ = ui.label(error_text(cause)),
            None => {}
        }
        if self.exporting.is_some() {
            return show_busy(ui, "Exporting…");
        }
        if let Some(error) = project.analysis.problems().iter().find(|it| it.is_error()) {
            let text = format!("A game with errors cannot be exported: {}", error.in_one_line());
            ui.label(error_text(&text));
            return false;
        }
        match &self.no_player {
            Some(_) if self.building.is_some() => {
                return show_busy(ui, "Building the web player. You can go on working.");
            }
            Some(cause) => {
                ui.colored_label(style::WARNING, format!("{}.", capitalised(cause)));
                help_text(
                    ui,
                    "A site needs it. Building it takes a few minutes, once, and needs Rust and the internet.",
                );
                if ui.button("Build the web player").clicked() {
                    (self.building, self.outcome) = (Some(parallel::spawn(build_player)), None);
                }
            }
            None if project.workspace.is_unsaved() => {
                caution(ui, "The export includes your unsaved edits.")
            }
            None => {}
        }
        self.no_player.is_none()
    }

    fn start(&mut self, project: &Project) {
        let (form, name) = (self.form, self.names[self.form as usize].trim());
        self.outcome = name.is_empty().then(|| Err("The export needs a name.".into()));
        if self.outcome.is_none() {
            let (files, source) = (project.workspace.draft(), project.folder.clone());
            let path = self.folder.path().join(name);
            self.exporting = Some(parallel::spawn(move || export(&files, &source, form, path)));
        }
    }
}

impl Drop for Exporter {
    /// The editor waits for an export before it exits.
    fn drop(&mut self) {
        self.exporting.take().map(JoinHandle::join);
    }
}

fn show_busy(ui: &mut Ui, text: &str) -> bool {
    ui.horizontal(|ui| (ui.spinner(), ui.label(text)));
    false
}

fn build_player() -> Outcome {
    let built = web_player::path().and_then(|path| WebPlayer::build()?.save(&path));
    built.map_err(|cause| format!("the web player was not built: {cause}"))?;
    Ok("The web player is ready, so you can export a web site.".into())
}

fn export(files: &Draft, source: &DiskFolder, form: Form, path: PathBuf) -> Outcome {
    let failure = |cause: String| format!("Nothing was exported: {cause}");
    let export = Export::of(&Unprefixed(files)).map_err(|report| failure(first_error(&report)))?;
    let mut notes = Vec::from_iter(export.caution().map(String::from));
    let written = export.write(form, &path, Some(source), |note| notes.push(note));
    let written = written.map_err(|unwritten| match unwritten {
        Unwritten::Refused(cause, Some(_)) => failure(cause) + ". Choose another name or folder.",
        Unwritten::Refused(cause, None) | Unwritten::NoWebPlayer(cause) => failure(cause),
        Unwritten::NotForTheWeb(report) => {
            failure(format!("{}. {}", Unwritten::NOT_FOR_THE_WEB, first_error(&report)))
        }
    })?;
    let summary = export.summary(&written, &written.path.display().to_string());
    Ok(summary + &String::from_iter(notes.iter().map(|note| format!("\n{}.", capitalised(note)))))
}
