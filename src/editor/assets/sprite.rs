//! A sprite: its sheet, how that is cut, and the animations that show it.

use std::sync::Arc;

use egui::{ScrollArea, Sense, Ui, vec2};
use serde_json::{Value, json};

use super::animation::paint_playing;
use super::dial::dial;
use super::sheet::Sheet;
use super::{Camera, Shown, add, pictures};
use crate::base::words::{count, number};
use crate::base::{Diagnostics, Picture, Sprite};
use crate::content::format::{Folder, SpriteEntry, is_inside, read_leniently};
use crate::content::pictures::{LONGEST_SIDE, sprite_picture};
use crate::editor::widgets::{dim, help_text, tool};
use crate::editor::{Command, Commands, GAME_FILE, style};
use crate::lang::check::cut_sheet;
use crate::tools::edit::{Edit, NewAsset};

const CUTTING_KEYS: [&str; 5] = ["size", "columns", "rows", "margin", "spacing"];

#[derive(Default)]
pub struct SpriteView {
    picture: Option<Arc<Picture>>,
}

impl SpriteView {
    /// A sprite whose frames do not fit is not in the catalog, and then its picture is most needed.
    pub fn new(shown: Shown) -> Self {
        if shown.section != "sprites" {
            return Self::default();
        }
        let load = || {
            let path = shown.entry()["picture"].as_str().filter(|path| is_inside(path))?;
            sprite_picture(&shown.model.project.workspace.draft().read(path).ok()?).ok()
        };
        let sprite = pictures::sprite(shown.catalog(), shown.name);
        Self { picture: sprite.map(|it| it.picture.clone()).or_else(load) }
    }

    pub fn show(&self, ui: &mut Ui, shown: Shown, camera: &mut Camera, commands: &mut Commands) {
        let (saved, mut trial) = (pictures::sprite(shown.catalog(), shown.name), None);
        let Some(picture) = &self.picture else {
            return shown.page(ui, |ui| shown.form(ui, &[], commands));
        };
        let has_own_frames = picture.flipbook.as_ref().is_some_and(|it| it.frame_count() > 1);
        let is_cut = CUTTING_KEYS.iter().any(|key| shown.entry().get(key).is_some());
        let has_dials = !has_own_frames || is_cut;
        shown.bar(ui, |ui| {
            if has_dials {
                trial = dials(ui, shown, saved, picture, commands);
            } else {
                help_text(ui, "This file has frames and animations of its own.");
            }
        });
        let trial = trial.map(|entry| {
            let entry: SpriteEntry = read_leniently(entry.to_string().as_bytes())?;
            let whole = Sprite::whole(shown.name.into(), picture.clone());
            cut_sheet(Some(whole), &entry, &[], &mut Diagnostics::default())
        });
        let sprite = trial.as_ref().map_or(saved, Option::as_ref);
        shown.details(ui, |ui| {
            ui.label(dim(summary(picture, sprite)));
            ui.horizontal_wrapped(|ui| actions(ui, shown, saved, commands));
            animations(ui, shown, commands);
            shown.form(ui, &CUTTING_KEYS, commands);
        });
        Sheet { picture, sprite, marked: None, is_numbered: true }.show(ui, camera);
    }
}

fn summary(picture: &Picture, sprite: Option<&Sprite>) -> String {
    let frames = sprite.map_or("which is too small for these frames".into(), |sprite| {
        let [width, height] =
            sprite.frame_size().map(|side| number((side * 100.0).round() / 100.0));
        format!("in {} of {width} × {height}", count(sprite.frame_count() as usize, "frame"))
    });
    format!("{} × {} pixels, {frames}", picture.width, picture.height)
}

/// Gives the entry as it would be, while a number is being changed. A size and a count of frames each
/// follow from the other, so setting one removes the other.
fn dials(
    ui: &mut Ui,
    shown: Shown,
    sprite: Option<&Sprite>,
    picture: &Picture,
    commands: &mut Commands,
) -> Option<Value> {
    let written = |json: &Value| json.as_u64().map(|it| it.min(u32::MAX.into()) as u32);
    let entry = shown.entry();
    let size = [0, 1].map(|axis| {
        let found = sprite.map_or(picture.size()[axis], |it| it.frame_size()[axis] as u32);
        written(&entry["size"][axis]).unwrap_or(found)
    });
    let found = sprite.map_or([1; 2], |it| [it.columns, it.rows]);
    let counts =
        [0, 1].map(|axis| written(&entry[["columns", "rows"][axis]]).unwrap_or(found[axis]));
    let [margin, spacing] = ["margin", "spacing"].map(|key| [written(&entry[key]).unwrap_or(0)]);
    let groups: [(&str, &str, &[u32], _); 4] = [
        ("Frame", "The width and height of a frame", &size, 1..=LONGEST_SIDE),
        ("Grid", "The columns and rows of frames", &counts, 1..=Sprite::MAX_CUTS),
        (
            "Margin",
            "The pixels between the picture's edges and its frames",
            &margin,
            0..=LONGEST_SIDE,
        ),
        ("Spacing", "The pixels between two frames", &spacing, 0..=LONGEST_SIDE),
    ];
    let mut changed = None;
    for (label, help, numbers, range) in groups {
        ui.label(label).on_hover_text(help);
        for (at, &current) in numbers.iter().enumerate() {
            if let Some((new, is_done)) = dial(ui, (shown.name, label, at), current, range.clone())
            {
                let mut numbers = numbers.to_vec();
                numbers[at] = new;
                changed = Some((label, numbers, is_done));
            }
        }
        ui.add_space(4.0);
    }
    let (label, numbers, is_done) = changed?;
    let unless = |at: usize, usual: u32| (numbers[at] != usual).then(|| json!(numbers[at]));
    let changes = match label {
        "Frame" => vec![("size", Some(json!(numbers))), ("columns", None), ("rows", None)],
        "Grid" => vec![("columns", unless(0, 1)), ("rows", unless(1, 1)), ("size", None)],
        "Margin" => vec![("margin", unless(0, 0))],
        _ => vec![("spacing", unless(0, 0))],
    };
    let mut trial = entry.as_object()?.clone();
    let mut edits = Vec::new();
    for (key, value) in changes {
        edits.push(Edit::set(GAME_FILE, &["sprites", shown.name, key], value.clone()));
        trial.remove(key);
        trial.extend(value.map(|value| (key.into(), value)));
    }
    commands.extend(is_done.then_some(Command::Edit(edits)));
    Some(trial.into())
}

fn actions(ui: &mut Ui, shown: Shown, sprite: Option<&Sprite>, commands: &mut Commands) {
    let (game, catalog) = (shown.game, shown.catalog());
    shown.offer_kind(ui, commands);
    if tool(ui, "New animation", "Then click its frames in turn", sprite.is_some()) {
        commands.push(add(NewAsset::animation(game, catalog, shown.name)));
    }
    if tool(ui, "New tileset", "With a tile for each frame that is not blank", sprite.is_some()) {
        commands.push(add(NewAsset::tileset(game, sprite, catalog.screen).0));
    }
    let help = "An empty map of the screen's size, with a new tileset of these frames";
    if tool(ui, "New tilemap", help, sprite.is_some()) {
        commands.push(add(NewAsset::tilemap_of(game, sprite, catalog.screen)));
    }
}

/// They all play, those from the sprite's file too.
fn animations(ui: &mut Ui, shown: Shown, commands: &mut Commands) {
    let all = &shown.catalog().animations;
    let own = all.iter().filter_map(|(id, it)| Some((all.name(id), it, it.sprite.as_deref()?)));
    let own = Vec::from_iter(own.filter(|(.., sprite)| *sprite.name == *shown.name));
    if own.is_empty() {
        return;
    }
    ScrollArea::horizontal().id_salt("animations").show(ui, |ui| {
        ui.horizontal(|ui| {
            for (name, animation, sprite) in own {
                let (area, response) = ui.allocate_exact_size(vec2(76.0, 62.0), Sense::click());
                if !ui.is_rect_visible(area) {
                    continue;
                }
                let (picture, label) = area.split_top_bottom_at_y(area.bottom() - 14.0);
                pictures::paint_backing(ui.painter(), picture);
                paint_playing(ui, animation, sprite, picture);
                let (painter, font) = (ui.painter_at(label), style::font(11.0, false));
                painter.text(
                    label.left_center(),
                    egui::Align2::LEFT_CENTER,
                    &**name,
                    font,
                    style::DIM,
                );
                let is_declared = shown.game["animations"].get(&**name).is_some();
                if response.on_hover_text(&**name).clicked() && is_declared {
                    commands.push(Command::show(&["animations", name]));
                }
            }
        });
    });
}
