//! The entry that the page shows, and the parts that all its views are laid out with.

use egui::{CentralPanel, Label, Panel, ScrollArea, Ui};
use serde_json::Value;

use crate::base::words::quoted;
use crate::editor::widgets::{caution, error_text, tool};
use crate::editor::{Command, Commands, Model, forms, style};
use crate::tools::edit::NewAsset;
use crate::world::Catalog;

pub const FORM_WIDTH: f32 = 520.0;

#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub model: Model<'a>,
    /// What `game.json` holds.
    pub game: &'a Value,
    pub section: &'static str,
    pub name: &'a str,
}

impl<'a> Shown<'a> {
    pub fn at(self) -> [&'a str; 2] {
        [self.section, self.name]
    }

    pub fn entry(self) -> &'a Value {
        &self.game[self.section][self.name]
    }

    pub fn catalog(self) -> &'a Catalog {
        &self.model.project.analysis.catalog
    }

    /// A row of controls above the preview.
    pub fn bar(self, ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
        let panel = Panel::top(("asset bar", self.section)).frame(style::panel());
        panel.show(ui, |ui| ui.horizontal_wrapped(contents));
    }

    /// The panel below the preview. It is as high as what it holds, up to half of the page.
    pub fn details(self, ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
        let most = 0.5 * ui.available_height();
        Panel::bottom(("asset details", self.section)).frame(style::panel()).show(ui, |ui| {
            let list = ScrollArea::vertical().id_salt(self.at()).auto_shrink([false, true]);
            list.max_height(most).min_scrolled_height(most).show(ui, contents);
        });
    }

    /// The rest of the page, where no preview needs it.
    pub fn page(self, ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
        CentralPanel::default().frame(style::panel()).show(ui, |ui| {
            ScrollArea::vertical().id_salt(self.at()).auto_shrink(false).show(ui, contents);
        });
    }

    /// `left_out` are the keys that the page has controls of its own for.
    pub fn form(self, ui: &mut Ui, left_out: &[&str], commands: &mut Commands) {
        left_out.iter().for_each(|key| self.problems(ui, Some(key)));
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width().min(FORM_WIDTH));
            forms::form_without(ui, self.model, &self.at(), left_out, commands);
        });
    }

    /// The first few in one key of the entry, or in all of it.
    pub fn problems(self, ui: &mut Ui, key: Option<&str>) {
        let Some(form) = forms::current(ui.ctx(), self.model) else { return };
        let at = Vec::from_iter(self.at().into_iter().chain(key).map(String::from));
        for problem in form.problems(&at, true).take(2) {
            match problem.is_error() {
                true => _ = ui.add(Label::new(error_text(problem.message())).wrap()),
                false => caution(ui, problem.message()),
            }
        }
    }

    /// For a sprite or a tilemap.
    pub fn offer_kind(self, ui: &mut Ui, commands: &mut Commands) {
        let is_location =
            self.section == "tilemaps" && self.game["map"]["locations"].get(0).is_some();
        let (label, help) = match is_location {
            true => ("Add as a location", "Make a kind that shows it, at the right of the map"),
            false => ("Put in the game", "Make a kind of object that shows it, and place one"),
        };
        if !tool(ui, label, help, true) {
            return;
        }
        let (kind, placement) = NewAsset::kind(self.game, self.catalog(), self.section, self.name);
        commands.push(match placement {
            Some(keys) => Command::Edit(kind.edits).then(Command::Show(keys)),
            None => {
                let name = quoted(&kind.name);
                let note = format!(
                    "Made the kind {name}. Place it in a scene or a location on the Scenes page"
                );
                super::add(kind).then(Command::Info(note))
            }
        });
    }
}
