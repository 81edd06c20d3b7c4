//! The page of pictures, sounds, fonts and tiles.

mod adding;
mod animation;
mod camera;
mod dial;
mod font;
mod list;
pub mod pictures;
mod sheet;
mod shown;
mod sound;
mod sprite;

use std::sync::Arc;

use egui::{Event, Key, Panel, Ui};
use serde_json::Value;

pub use adding::show_drop_hint;
pub use camera::Camera;
pub use dial::dial;
pub use sheet::Sheet;
pub(super) use shown::{FORM_WIDTH, Shown};

use super::tiles::TilePainter;
use super::widgets::{broken_file, dim, tool};
use super::{Command, Commands, GAME_FILE, Model, Page, forms, style};
use crate::content::format::json::entries;
use crate::platform::window::chooser::Chooser;
use crate::tools::edit::NewAsset;
use crate::world::Catalog;
use font::FontView;
use sound::SoundView;
use sprite::SpriteView;

const SECTIONS: [&str; 6] = ["sprites", "animations", "tilesets", "tilemaps", "sounds", "fonts"];
const INVITATION: &str = "Drop pictures, sounds, fonts or Tiled maps on this window,\nor use Add files. \
                          The + beside Tilemaps starts a level.";

#[derive(Default)]
pub struct Assets {
    /// A section, and the name of one of its entries.
    chosen: Option<(&'static str, String)>,
    /// Of that entry in its section.
    place: usize,
    /// The version of the game that the chosen entry's view was made from.
    loaded: Option<Arc<Catalog>>,
    /// It waits until the middle has been shown, where a box may still hold what was typed for the last entry.
    clicked: Option<Command>,
    scrolls_to_chosen: bool,
    filter: String,
    chooser: Chooser,
    camera: Camera,
    sprite: SpriteView,
    sound: SoundView,
    font: FontView,
    tiles: TilePainter,
}

/// Adds an entry, and shows it.
pub fn add(NewAsset { section, name, edits }: NewAsset) -> Command {
    Command::Edit(edits).then(Command::show(&[section, &name]))
}

impl Assets {
    fn choose(&mut self, chosen: Option<(&'static str, String)>) {
        if chosen != self.chosen {
            (self.chosen, self.loaded, self.camera) = (chosen, None, Camera::default());
            self.scrolls_to_chosen = true;
        }
    }

    /// If the chosen entry has been renamed or deleted, the one in its place is shown.
    fn keep_a_choice(&mut self, game: &Value) {
        let names = |section| entries(&game[section]).map(move |(name, _)| (section, name));
        let place = |(section, name): &(_, String)| names(*section).position(|it| it.1 == name);
        if let Some(place) = self.chosen.as_ref().and_then(place) {
            self.place = place;
            return;
        }
        let heir = self.chosen.as_ref().and_then(|it| names(it.0).take(self.place + 1).last());
        let heir = heir.or_else(|| SECTIONS.into_iter().flat_map(names).next());
        self.choose(heir.map(|(section, name)| (section, name.clone())));
    }

    fn load(&mut self, shown: Shown, commands: &mut Commands) {
        let catalog = &shown.model.project.analysis.catalog;
        if self.loaded.as_ref().is_some_and(|loaded| Arc::ptr_eq(loaded, catalog)) {
            return;
        }
        self.loaded = Some(Arc::clone(catalog));
        let sound = catalog.sounds.get(shown.name).filter(|_| shown.section == "sounds");
        commands.extend(self.sound.load(sound));
        self.sprite = SpriteView::new(shown);
        self.tiles.load(shown);
    }

    fn show_entry(&mut self, ui: &mut Ui, shown: Shown, commands: &mut Commands) {
        self.load(shown, commands);
        let title = Panel::top("asset title").frame(style::panel());
        title.show(ui, |ui| forms::title(ui, shown.model, &shown.at(), commands));
        let camera = &mut self.camera;
        match shown.section {
            _ if !shown.entry().is_object() => shown.page(ui, |ui| shown.form(ui, &[], commands)),
            "sprites" => self.sprite.show(ui, shown, camera, commands),
            "animations" => animation::show(ui, shown, camera, commands),
            "sounds" => self.sound.show(ui, shown, commands),
            "fonts" => self.font.show(ui, shown, commands),
            "tilesets" => self.tiles.show_tileset(ui, shown, commands),
            _ => self.tiles.show_tilemap(ui, shown, camera, commands),
        }
    }

    fn has_camera(&self) -> bool {
        matches!(self.chosen, Some(("sprites" | "animations" | "tilemaps", _)))
    }
}

impl Page for Assets {
    fn title(&self) -> &'static str {
        "Assets"
    }

    fn poll(&mut self, is_open: bool, commands: &mut Commands) {
        let files = self.chooser.poll();
        commands.extend((!files.is_empty()).then_some(Command::AddFiles(files)));
        if !is_open || self.chosen.is_none() {
            commands.extend(self.sound.stop());
        }
    }

    fn show_side(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        if let Some(game) = model.project.workspace.json(GAME_FILE) {
            self.keep_a_choice(&game);
            self.show_list(ui, model, &game, commands);
        }
    }

    fn show_middle(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        let Some(game) = model.project.workspace.json(GAME_FILE) else {
            return broken_file(ui, "the file is not valid JSON", GAME_FILE);
        };
        self.keep_a_choice(&game);
        match self.chosen.clone() {
            Some((section, name)) => {
                self.show_entry(ui, Shown { model, game: &game, section, name: &name }, commands)
            }
            None => _ = ui.centered_and_justified(|ui| ui.label(dim(INVITATION))),
        }
        commands.extend(self.clicked.take());
    }

    fn show_tools(&mut self, ui: &mut Ui, _: Model, _: &mut Commands) {
        let help = "Fit it in the view (F). The wheel zooms, and a right or middle drag pans";
        if self.has_camera() && tool(ui, "Fit", help, true) {
            self.camera = Camera::default();
        }
    }

    fn shortcut(&mut self, event: &Event, _: Model) -> Option<Command> {
        let &Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event else {
            return None;
        };
        match key {
            _ if modifiers.any() => return None,
            Key::F => self.camera = Camera::default(),
            Key::Space => return self.sound.toggle(),
            _ => self.tiles.press(key),
        }
        None
    }

    fn turn_to(&mut self, at: &[String], model: Model) -> bool {
        let section = at.first().and_then(|key| SECTIONS.into_iter().find(|it| it == key));
        let Some(section) = section else { return false };
        let game = model.project.workspace.json(GAME_FILE).unwrap_or_default();
        let name = at.get(1).or_else(|| Some(entries(&game[section]).last()?.0));
        if let ("tilesets", [_, tileset, _, tile, ..]) = (section, at) {
            self.tiles.choose_tile(tile);
            // Undoing a change to the palette does not lead away from the map that is being painted.
            if let Some(("tilemaps", map)) = &self.chosen
                && game["tilemaps"][map]["tileset"] == *tileset
                && at.get(4).is_none_or(|key| key == "blocks")
            {
                return true;
            }
        }
        if name.is_some_and(|name| !name.to_lowercase().contains(&self.filter.to_lowercase())) {
            self.filter.clear();
        }
        self.choose(name.map(|name| (section, name.clone())));
        true
    }
}
