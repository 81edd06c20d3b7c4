//! An animation: its preview, its frames in turn, and the sheet that they are picked from.

use egui::{Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use serde_json::{Value, json};

use super::sheet::Sheet;
use super::{Camera, Shown, pictures};
use crate::base::{STEPS_PER_SECOND, Sprite};
use crate::content::format::json::entries;
use crate::editor::widgets::{help_text, tool};
use crate::editor::{Command, Commands, style};
use crate::tools::edit::change_frames;
use crate::world::Animation;

/// An animation that does not loop rests for this many steps before it is shown again.
const REST: f64 = 40.0;
const PREVIEW_SIDE: f32 = 104.0;
const FRAME_SIDE: f32 = 48.0;
/// The most frames that one click adds.
const MOST_AT_ONCE: u32 = 1024;

/// The place in the strip of the frame that is being dragged.
struct Dragged(usize);

pub fn paint_playing(ui: &Ui, animation: &Animation, sprite: &Sprite, area: Rect) {
    let steps = ui.input(|input| input.time) * f64::from(STEPS_PER_SECOND);
    let step = steps % (animation.steps() + if animation.loops { 0.0 } else { REST });
    pictures::paint_frame(ui.painter(), sprite, animation.frame_at(step) as u32, area);
    ui.ctx().request_repaint_after(std::time::Duration::from_millis(16));
}

/// Its own sprite, or else that of a kind that starts with it, or else the first.
pub fn sprite_of<'a>(shown: Shown<'a>) -> Option<&'a Sprite> {
    let mut transforms = entries(&shown.game["objects"]).map(|(_, kind)| &kind["transform"]);
    let of_kind = || transforms.find(|it| it["animation"] == shown.name)?["sprite"].as_str();
    let first = || Some(entries(&shown.game["sprites"]).next()?.0.as_str());
    let name = shown.entry()["sprite"].as_str().or_else(of_kind).or_else(first)?;
    pictures::sprite(shown.catalog(), name)
}

pub fn show(ui: &mut Ui, shown: Shown, camera: &mut Camera, commands: &mut Commands) {
    let Some(sprite) = sprite_of(shown) else {
        return shown.page(ui, |ui| shown.form(ui, &[], commands));
    };
    let written = shown.entry()["frames"].as_array().into_iter().flatten();
    let frame = |json: &Value| json.as_u64().and_then(|it| it.try_into().ok()).unwrap_or(u32::MAX);
    let frames = Vec::from_iter(written.map(frame));
    let mut added = Vec::new();
    shown.details(ui, |ui| {
        ui.horizontal_top(|ui| {
            let (area, _) = ui.allocate_exact_size(Vec2::splat(PREVIEW_SIDE), Sense::hover());
            pictures::paint_backing(ui.painter(), area);
            let animation = shown.catalog().animations.get(shown.name);
            if let Some(animation) = animation.filter(|_| !frames.is_empty()) {
                paint_playing(ui, animation, sprite, area);
            }
            ui.vertical(|ui| {
                commands.extend(strip(ui, shown, sprite, &frames));
                ui.horizontal(|ui| {
                    if tool(ui, "Add all", "Add each frame of the sprite in turn", true) {
                        added.extend(0..sprite.frame_count().min(MOST_AT_ONCE));
                    }
                    if tool(ui, "Clear", "Take out all its frames", !frames.is_empty()) {
                        commands.push(Command::Edit(change_frames(
                            shown.game,
                            shown.name,
                            Vec::clear,
                        )));
                    }
                });
                if shown.entry().get("sprite").is_none() {
                    let name = &*sprite.name;
                    help_text(ui, &format!("It shows each object's own sprite. This is {name}."));
                }
            });
        });
        shown.form(ui, &["frames"], commands);
    });
    shown.bar(ui, |ui| {
        help_text(
            ui,
            "Click frames to add them. Below, drag one to move it, or click it to take it out.",
        )
    });
    added.extend(Sheet::to_pick_from(sprite, &frames).show(ui, camera));
    if !added.is_empty() {
        let added = added.into_iter().map(|frame| (json!(frame), None));
        commands.push(Command::Edit(change_frames(shown.game, shown.name, |it| it.extend(added))));
    }
}

fn strip(ui: &mut Ui, shown: Shown, sprite: &Sprite, frames: &[u32]) -> Option<Command> {
    let mut moved = None;
    ScrollArea::horizontal().id_salt("frames").stick_to_right(true).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(FRAME_SIDE);
            ui.spacing_mut().item_spacing.x = 3.0;
            for (at, &frame) in frames.iter().enumerate() {
                let (area, response) =
                    ui.allocate_exact_size(Vec2::splat(FRAME_SIDE), Sense::CLICK | Sense::DRAG);
                if !ui.is_rect_visible(area) {
                    continue;
                }
                let painter = ui.painter();
                pictures::paint_backing(painter, area);
                pictures::paint_frame(painter, sprite, frame, area);
                let color = if frame < sprite.frame_count() { style::LIVE } else { style::ERROR };
                pictures::paint_label(painter, area.min, &shown.entry()["frames"][at], color);
                if response.dragged() || response.dnd_hover_payload::<Dragged>().is_some() {
                    painter.rect_stroke(
                        area,
                        0,
                        Stroke::new(2.0, style::ACCENT),
                        StrokeKind::Inside,
                    );
                } else if response.hovered() {
                    pictures::paint_label(
                        painter,
                        area.right_top() - vec2(11.0, 0.0),
                        "×",
                        style::TEXT,
                    );
                }
                response.dnd_set_drag_payload(Dragged(at));
                let dropped =
                    response.dnd_release_payload::<Dragged>().map(|from| (from.0, Some(at)));
                moved = moved.or(dropped).or(response.clicked().then_some((at, None)));
            }
        });
    });
    let (from, to) = moved.filter(|(from, _)| *from < frames.len())?;
    Some(Command::Edit(change_frames(shown.game, shown.name, |frames| {
        let frame = frames.remove(from);
        if let Some(to) = to {
            frames.insert(to, frame);
        }
    })))
}
