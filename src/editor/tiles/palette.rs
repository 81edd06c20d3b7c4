//! The tiles of a tileset: choosing one, adding one, and marking it as blocking.

use egui::{
    Align2, Button, Painter, Popup, PopupCloseBehavior, Rect, Sense, Stroke, StrokeKind, Ui, Vec2,
    vec2,
};
use serde_json::{Value, json};

use super::map_view::paint_blocking;
use crate::base::Color;
use crate::base::tiles::Tileset;
use crate::content::format::json::entries;
use crate::editor::assets::{Camera, Sheet, Shown, pictures};
use crate::editor::widgets::{dim, help_text, tool};
use crate::editor::{Command, Commands, GAME_FILE, style};
use crate::tools::edit::{Edit, free_characters, remove_tile, with_all_frames};

const SIDE: f32 = 36.0;
const COLORS: [&str; 12] = [
    "#F2F2F2", "#8A93A5", "#3B4252", "#8B5A2B", "#D9B26F", "#F2D43D", "#F28C28", "#D9433B",
    "#B65FCF", "#3B7DD9", "#5FD0E0", "#4CAF50",
];

/// `Shown` is the tileset throughout.
#[derive(Default)]
pub struct Palette {
    /// With none, it is the first of the legend.
    pub tile: Option<char>,
    camera: Camera,
}

fn keys(shown: Shown<'_>) -> impl Iterator<Item = char> {
    entries(&shown.entry()["legend"]).filter_map(|(key, _)| key.parse().ok())
}

fn set(shown: Shown, keys: &[&str], value: impl Into<Option<Value>>) -> Command {
    Command::edit(Edit::set(GAME_FILE, &[&shown.at()[..], &["legend"], keys].concat(), value))
}

fn blocks(shown: Shown, tile: char) -> bool {
    let blocks = &shown.entry()["legend"][tile.to_string()]["blocks"];
    *blocks == true || blocks.get(0).is_some()
}

fn toggle_blocking(shown: Shown, tile: char) -> Command {
    set(shown, &[&tile.to_string(), "blocks"], (!blocks(shown, tile)).then_some(json!(true)))
}

/// Draws a tile of the legend over `area`. Gives the sides that block.
pub fn paint_tile(painter: &Painter, tileset: &Tileset, character: char, area: Rect) -> Option<u8> {
    let look = tileset.look(tileset.tile((None, character.into()))?);
    let color = style::paint(look.color);
    match &look.image {
        Some(image) => {
            pictures::paint(painter, &image.picture, pictures::rect(image.source), area, color)
        }
        None => _ = painter.rect_filled(area, 0, color),
    }
    Some(look.blocks)
}

impl Palette {
    /// The chosen tile of the legend. There is none if the legend is empty, or if `empty` is chosen.
    pub fn chosen(&self, shown: Shown, empty: Option<char>) -> Option<char> {
        if self.tile.is_some() && self.tile == empty {
            return None;
        }
        keys(shown).find(|key| Some(*key) == self.tile).or_else(|| keys(shown).next())
    }

    /// `empty` is offered too. Returns whether a tile has been chosen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shown: Shown,
        empty: Option<char>,
        commands: &mut Commands,
    ) -> bool {
        let Some(tileset) = shown.catalog().tilesets.get(shown.name) else { return false };
        let (chosen, mut is_chosen) = (self.chosen(shown, empty).or(empty), false);
        let proportions = Vec2::from(tileset.size.map(|side| side as f32));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(3.0);
            // It comes first, so that it stays under its popup as the tiles grow in number.
            let adding =
                ui.add(Button::new("+").min_size(Vec2::splat(SIDE))).on_hover_text("Add a tile");
            Popup::menu(&adding).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
                |ui| {
                    is_chosen |= self.offer_tiles(ui, shown, commands);
                },
            );
            for key in
                empty.into_iter().filter(|it| keys(shown).all(|key| key != *it)).chain(keys(shown))
            {
                let (area, response) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::CLICK);
                if !ui.is_rect_visible(area) {
                    continue;
                }
                let (painter, inside) = (ui.painter(), area.shrink(2.0));
                let inside = pictures::fitted(proportions, inside, ui.pixels_per_point());
                pictures::paint_backing(painter, inside);
                paint_blocking(
                    painter,
                    inside,
                    paint_tile(painter, tileset, key, inside).unwrap_or(0),
                    false,
                );
                if Some(key) == empty {
                    painter.text(
                        area.center(),
                        Align2::CENTER_CENTER,
                        "none",
                        style::font(10.0, false),
                        style::DIM,
                    );
                }
                if chosen == Some(key) || response.hovered() {
                    let color = if chosen == Some(key) { style::LIVE } else { style::DIM };
                    painter.rect_stroke(
                        area.expand(1.0),
                        3,
                        Stroke::new(2.0, color),
                        StrokeKind::Inside,
                    );
                }
                if Some(key) != empty {
                    let ty = shown.entry()["legend"][key.to_string()]["type"].as_str();
                    let help = format!(
                        "\"{key}\" {}\nA right click changes whether it blocks",
                        ty.unwrap_or_default()
                    );
                    let is_toggled = response.clone().on_hover_text(help).secondary_clicked();
                    commands.extend(is_toggled.then(|| toggle_blocking(shown, key)));
                }
                if response.clicked() {
                    (self.tile, is_chosen) = (Some(key), true);
                }
            }
        });
        is_chosen
    }

    fn offer_tiles(&mut self, ui: &mut Ui, shown: Shown, commands: &mut Commands) -> bool {
        let (legend, mut picked) = (&shown.entry()["legend"], None);
        ui.set_width(340.0);
        if let Some(sprite) =
            shown.entry()["sprite"].as_str().and_then(|it| pictures::sprite(shown.catalog(), it))
        {
            ui.horizontal(|ui| {
                ui.label(dim("Click a frame, or"));
                if ui.link("add all that are missing").clicked() {
                    commands.push(set(shown, &[], with_all_frames(legend, sprite)));
                }
            });
            let frames =
                entries(legend).filter_map(|(_, tile)| Some(tile["frame"].as_u64()? as u32));
            let frames = Vec::from_iter(frames);
            let sheet = Sheet { is_numbered: false, ..Sheet::to_pick_from(sprite, &frames) };
            let frame =
                ui.allocate_ui(vec2(340.0, 220.0), |ui| sheet.show(ui, &mut self.camera)).inner;
            picked = frame.map(|frame| json!({ "frame": frame }));
        }
        ui.label(dim("A plain colour, which you can change afterwards"));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for color in COLORS {
                let fill = style::paint(Color::parse(color).unwrap_or(Color::WHITE));
                if ui.add(Button::new("").fill(fill).min_size(Vec2::splat(25.0))).clicked() {
                    picked = Some(json!({ "color": color }));
                    ui.close();
                }
            }
        });
        let Some((tile, key)) = picked.zip(free_characters(legend).next()) else { return false };
        commands.push(set(shown, &[&key.to_string()], tile));
        self.tile = Some(key);
        true
    }
}

/// What is most often changed about a tile, in one row.
pub fn tile_controls(ui: &mut Ui, shown: Shown, tile: Option<char>, commands: &mut Commands) {
    let Some(tile) = tile else {
        let is_bare = keys(shown).next().is_none();
        return help_text(
            ui,
            if is_bare { "The + adds a tile." } else { "Painting with no tile erases." },
        );
    };
    let key = tile.to_string();
    let mut is_blocking = blocks(shown, tile);
    let mut is_one_way = shown.entry()["legend"][&key]["blocks"] == json!(["top"]);
    tile_heading(ui, shown, tile, commands);
    if ui
        .checkbox(&mut is_blocking, "Blocks")
        .on_hover_text("It stops objects that are blocked")
        .changed()
    {
        commands.push(toggle_blocking(shown, tile));
    }
    if ui.checkbox(&mut is_one_way, "One-way").on_hover_text("It blocks only from above").changed()
    {
        commands.push(set(
            shown,
            &[&key, "blocks"],
            if is_one_way { json!(["top"]) } else { json!(true) },
        ));
    }
}

pub fn tile_heading(ui: &mut Ui, shown: Shown, tile: char, commands: &mut Commands) {
    ui.label(dim(format!("Tile \"{tile}\"")));
    if tool(ui, "Remove", "Take it out of the tileset, and erase it from the tilemaps", true) {
        commands.push(Command::Edit(remove_tile(shown.game, shown.name, tile)));
    }
}
