//! The start screen: a window of its own, which makes a game or finds one for the editor to open.

mod recent;

use std::path::{Path, PathBuf};

use egui::{Button, CentralPanel, Key, Panel, ScrollArea, Ui, ViewportCommand, vec2};

pub use recent::RecentGames;

use super::folder_box::{FolderBox, wide_text_box};
use super::session::first_error;
use super::widgets::{error_text, help_text, line, section, tinted};
use super::{GAME_FILE, style};
use crate::base::words::slug;
use crate::content::format::{Files, Folder};
use crate::platform::files::destinations::check_folder;
use crate::platform::files::{DiskFolder, has_contents, real_path, write_new_folder};
use crate::platform::window::{NoWindow, toolkit};
use crate::tools::templates::{self, heading};

/// Returns the folder of the game to edit, unless the window is just closed. `nearby` are offered after the recent ones.
pub fn choose_game(nearby: Vec<PathBuf>) -> Result<Option<PathBuf>, NoWindow> {
    let here = std::env::current_dir().unwrap_or_default();
    let mut screen = StartScreen::new(&here, [RecentGames::usual().read(), nearby].concat());
    toolkit::open("wireplay editor", [900.0, 580.0], |context| {
        style::install(context);
        &mut screen
    })?;
    Ok(screen.chosen)
}

pub struct StartScreen {
    /// Each with its name and what it is.
    templates: Vec<(Files, String, String)>,
    template: usize,
    name: String,
    parent: FolderBox,
    to_open: FolderBox,
    /// Each with its name.
    known: Vec<(PathBuf, String)>,
    /// Of making a game, and of opening one.
    errors: [Option<String>; 2],
    pub chosen: Option<PathBuf>,
}

impl StartScreen {
    pub fn new(parent: &Path, games: Vec<PathBuf>) -> Self {
        let own = [
            (templates::empty(), "Empty", "A blank screen and one graph. You add the rest."),
            (templates::starter(), "Starter", "A small game of catching sparks, with a test."),
        ];
        let copies = templates::built_in_names().filter_map(templates::built_in).map(|files| {
            let (name, about) = heading(&files);
            (files, format!("A copy of {name}"), about)
        });
        let own = own.map(|(files, name, about)| (files, name.into(), about.into()));
        let mut known: Vec<(PathBuf, String)> = Vec::new();
        for game in games.iter().filter_map(|game| game_at(game).ok()) {
            if known.iter().all(|(other, _)| *other != game) {
                let name = heading(&DiskFolder::new(&game)).0;
                known.push((game, name));
            }
        }
        Self {
            templates: own.into_iter().chain(copies).collect(),
            template: 0,
            name: "My Game".into(),
            parent: FolderBox::new(parent),
            to_open: FolderBox::default(),
            known,
            errors: [None, None],
            chosen: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let (frame, width) = (style::panel().inner_margin(22), ui.available_width() / 2.0);
        let scroll = || ScrollArea::vertical().auto_shrink(false);
        let panel = Panel::left("new").frame(frame).resizable(false).exact_size(width);
        panel.show(ui, |ui| scroll().show(ui, |ui| self.show_new(ui)));
        CentralPanel::default()
            .frame(frame)
            .show(ui, |ui| scroll().show(ui, |ui| self.show_open(ui)));
        if let Some(dropped) =
            ui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()))
        {
            self.open(&dropped);
        }
    }

    fn show_new(&mut self, ui: &mut Ui) {
        ui.heading("Make a game");
        section(ui, "Start from", |_| {});
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (at, (_, name, _)) in self.templates.iter().enumerate() {
                if line(ui, name, at == self.template).clicked() {
                    self.template = at;
                }
            }
        });
        ui.scope(|ui| {
            ui.set_min_height(48.0);
            help_text(ui, &self.templates[self.template].2);
        });
        section(ui, "Name", |_| {});
        let name = ui.add(wide_text_box(&mut self.name));
        let is_entered = name.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        section(ui, "In the folder", |_| {});
        self.parent.show(ui, "Where to put the game");
        help_text(ui, &format!("Its files will be in {}", self.new_folder().display()));
        ui.add_space(6.0);
        let create = Button::new("Create").min_size(vec2(100.0, 28.0)).selected(true);
        if ui.horizontal(|ui| ui.add(create)).inner.clicked() || is_entered {
            let made = self.create();
            (self.chosen, self.errors[0]) = (made.clone().ok(), made.err());
        }
        self.errors[0].iter().for_each(|cause| _ = ui.label(error_text(cause)));
    }

    /// One that is named after the game, and is free.
    fn new_folder(&self) -> PathBuf {
        let (parent, stem) = (self.parent.path(), slug(&self.name));
        let names = [stem.clone()].into_iter().chain((2..).map(|count| format!("{stem}-{count}")));
        let mut folders = names.map(|name| parent.join(name));
        folders.find(|folder| !has_contents(folder) && !folder.is_file()).unwrap_or_default()
    }

    fn create(&self) -> Result<PathBuf, String> {
        let (name, folder) = (self.name.trim(), self.new_folder());
        if name.is_empty() {
            return Err("The game needs a name.".into());
        }
        check_folder(&folder)?;
        let game = templates::new_game(self.templates[self.template].0.clone(), Some(name));
        write_new_folder(&folder, &game.map_err(|report| first_error(&report))?)?;
        Ok(folder)
    }

    fn show_open(&mut self, ui: &mut Ui) {
        ui.heading("Open a game");
        section(ui, "Its folder", |_| {});
        let is_chosen = self.to_open.show(ui, "The folder that has the game.json");
        let mut wanted = is_chosen.then(|| self.to_open.path());
        help_text(ui, "Type a path and press Enter, or drop the folder on this window.");
        self.errors[1].iter().for_each(|cause| _ = ui.label(error_text(cause)));
        section(ui, "Recent and nearby", |_| {});
        if self.known.is_empty() {
            help_text(ui, "The games that you open will be listed here.");
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        for (folder, name) in &self.known {
            let path = folder.display().to_string();
            let row = line(ui, tinted(&[(name, style::TEXT), (&path, style::DIM)]), false);
            if row.on_hover_text(path).clicked() {
                wanted = Some(folder.clone());
            }
        }
        wanted.inspect(|folder| self.open(folder));
    }

    fn open(&mut self, path: &Path) {
        let found = game_at(path);
        (self.chosen, self.errors[1]) = (found.clone().ok(), found.err());
    }
}

/// The folder of the game that a path is, or is in.
fn game_at(path: &Path) -> Result<PathBuf, String> {
    let real = real_path(path);
    let mut folders = real.ancestors().filter(|_| real.exists());
    let game = folders.find(|folder| folder.join(GAME_FILE).is_file()).ok_or_else(|| {
        format!(
            "There is no game in {}. A game is a folder with a game.json in it.",
            path.display()
        )
    })?;
    let read = DiskFolder::new(game).read(GAME_FILE).map(drop);
    read.map_err(|cause| format!("cannot read the game.json in {}: {cause}", game.display()))?;
    Ok(game.into())
}

impl eframe::App for &mut StartScreen {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.chosen.is_none() {
            self.show(ui);
        }
        let is_quit = ui.input(|input| input.modifiers.command && input.key_pressed(Key::Q));
        if self.chosen.is_some() || is_quit {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
