//! The list of assets in the left panel, and the menus that add to it.

use egui::{Align2, Button, Rect, ScrollArea, Sense, TextEdit, Ui, Vec2, vec2};
use serde_json::{Value, json};

use super::{Assets, SECTIONS, Shown, add, animation, pictures};
use crate::base::Sprite;
use crate::content::fonts::Font;
use crate::content::format::json::entries;
use crate::editor::widgets::{dim, section};
use crate::editor::{Command, Commands, Model, forms, style};
use crate::platform::window::chooser::Wanted;
use crate::tools::edit::{FILE_SORTS, NewAsset};
use crate::world::Catalog;

const LINE_HEIGHT: f32 = 24.0;

/// The files of one section, or of all.
fn wanted(section: Option<&str>) -> Wanted {
    let sorts = FILE_SORTS.iter().filter(|sort| section.is_none_or(|it| it == sort.section));
    let noun = match section {
        Some("sprites") => "pictures",
        Some("tilemaps") => "Tiled maps",
        other => other.unwrap_or("pictures, sounds, fonts or Tiled maps"),
    };
    let extensions = Vec::from_iter(sorts.flat_map(|sort| sort.extensions).copied());
    Wanted::files(&format!("Add {noun}"), noun, &extensions)
}

impl Assets {
    pub(super) fn show_list(
        &mut self,
        ui: &mut Ui,
        model: Model,
        game: &Value,
        commands: &mut Commands,
    ) {
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            let help =
                "Pictures, sounds, fonts and Tiled maps. You can also drop them on the window";
            if ui.button("Add files…").on_hover_text(help).clicked() {
                self.chooser.open(wanted(None));
            }
            let filter = TextEdit::singleline(&mut self.filter).hint_text("Filter");
            ui.add(filter.desired_width(f32::INFINITY).margin(vec2(4.0, 3.0)));
        });
        let filter = self.filter.to_lowercase();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for key in SECTIONS {
                section(ui, key, |ui| {
                    ui.add_space(6.0);
                    let button = ui.add(Button::new("+").frame(false).min_size(Vec2::splat(18.0)));
                    if key == "sprites" && button.clicked() {
                        self.chooser.open(wanted(Some(key)));
                    } else if key != "sprites" {
                        egui::Popup::menu(&button).show(|ui| {
                            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                            let list = ScrollArea::vertical().max_height(420.0);
                            let new = list.show(ui, |ui| {
                                self.offer_new(ui, key, game, &model.project.analysis.catalog)
                            });
                            commands.extend(new.inner.map(add));
                        });
                    }
                });
                for (name, _) in
                    entries(&game[key]).filter(|(it, _)| it.to_lowercase().contains(&filter))
                {
                    self.show_line(ui, Shown { model, game, section: key, name });
                }
            }
        });
    }

    fn show_line(&mut self, ui: &mut Ui, shown: Shown) {
        let size = vec2(ui.available_width(), LINE_HEIGHT);
        let (area, response) = ui.allocate_exact_size(size, Sense::CLICK);
        let is_chosen = self
            .chosen
            .as_ref()
            .is_some_and(|(it, name)| (*it, &**name) == (shown.section, shown.name));
        if is_chosen && std::mem::take(&mut self.scrolls_to_chosen) {
            response.scroll_to_me(None);
        }
        if !ui.is_rect_visible(area) {
            return;
        }
        let (painter, visuals) = (ui.painter_at(area), ui.visuals());
        let hovered = response.hovered().then_some(visuals.widgets.inactive.bg_fill);
        if let Some(fill) = is_chosen.then_some(visuals.selection.bg_fill).or(hovered) {
            painter.rect_filled(area, 4, fill);
        }
        let icon = Rect::from_center_size(area.left_center() + vec2(14.0, 0.0), Vec2::splat(20.0));
        match thumbnail(shown) {
            Some((sprite, frame)) => pictures::paint_frame(&painter, sprite, frame, icon),
            None => {
                let symbol = match shown.section {
                    "sounds" => "♪",
                    "fonts" => "Aa",
                    "tilemaps" | "tilesets" => "#",
                    _ => "?",
                };
                painter.text(
                    icon.center(),
                    Align2::CENTER_CENTER,
                    symbol,
                    style::font(13.0, false),
                    style::DIM,
                );
            }
        }
        let form = forms::current(ui.ctx(), shown.model);
        let has_error = form.and_then(|it| it.worst(&shown.at().map(String::from))) == Some(true);
        let plain = if is_chosen { style::TEXT } else { visuals.text_color() };
        let (start, color) =
            (icon.right_center() + vec2(6.0, 0.0), if has_error { style::ERROR } else { plain });
        painter.text(
            start,
            Align2::LEFT_CENTER,
            shown.name.replace(char::is_control, " "),
            style::font(13.0, false),
            color,
        );
        if response.clicked() {
            self.clicked = Some(Command::show(&shown.at()));
        }
    }

    fn offer_new(
        &mut self,
        ui: &mut Ui,
        key: &'static str,
        game: &Value,
        catalog: &Catalog,
    ) -> Option<NewAsset> {
        let (mut new, screen) = (None, catalog.screen);
        let from_file = match key {
            "sounds" | "fonts" => Some("From a file…"),
            "tilemaps" => Some("From a Tiled map…"),
            _ => None,
        };
        if from_file.is_some_and(|label| ui.button(label).clicked()) {
            self.chooser.open(wanted(Some(key)));
        }
        let mut offer = |ui: &mut Ui, label: &str, make: &dyn Fn() -> NewAsset| {
            if ui.button(label).clicked() {
                new = Some(make());
            }
        };
        let names = |key: &str| entries(&game[key]).map(|(name, _)| name.as_str());
        let sprites =
            Vec::from_iter(names("sprites").filter_map(|it| pictures::sprite(catalog, it)));
        let of_sprite = |sprite: &Sprite| format!("Of the sprite {}", &*sprite.name);
        match key {
            "animations" if sprites.is_empty() => _ = ui.label(dim("Add a picture first")),
            "animations" => sprites.iter().for_each(|it| {
                offer(ui, &of_sprite(it), &|| NewAsset::animation(game, catalog, &it.name))
            }),
            "sounds" => offer(ui, "From notes", &|| {
                let entry = json!({ "wave": "square", "notes": [[660, 0.08], [990, 0.16]] });
                NewAsset::new(game, key, "Blip", entry)
            }),
            "fonts" => Font::NAMES.iter().for_each(|name| {
                offer(ui, name, &|| NewAsset::new(game, key, "Font", json!({ "file": name })))
            }),
            "tilesets" => {
                offer(ui, "Of plain colours", &|| NewAsset::tileset(game, None, screen).0);
                for &it in &sprites {
                    offer(ui, &of_sprite(it), &|| NewAsset::tileset(game, Some(it), screen).0);
                }
            }
            _ => {
                for (name, tileset) in
                    names("tilesets").filter_map(|it| Some((it, catalog.tilesets.get(it)?)))
                {
                    let make = || NewAsset::tilemap(game, name, tileset.size, screen);
                    offer(ui, &format!("With the tileset {name}"), &make);
                }
                ui.separator();
                ui.label(dim("With a new tileset"));
                offer(ui, "Of plain colours", &|| NewAsset::tilemap_of(game, None, screen));
                for &it in &sprites {
                    offer(ui, &of_sprite(it), &|| NewAsset::tilemap_of(game, Some(it), screen));
                }
            }
        }
        new
    }
}

fn thumbnail(shown: Shown<'_>) -> Option<(&Sprite, u32)> {
    let (entry, sprite) = (shown.entry(), |name| pictures::sprite(shown.catalog(), name));
    let frame = |json: &Value| json.as_u64().unwrap_or(0) as u32;
    match shown.section {
        "sprites" => Some((sprite(shown.name)?, 0)),
        "animations" => Some((animation::sprite_of(shown)?, frame(&entry["frames"][0]))),
        "tilesets" => {
            let (_, first) = entries(&entry["legend"]).next()?;
            Some((sprite(entry["sprite"].as_str()?)?, frame(&first["frame"])))
        }
        _ => None,
    }
}
