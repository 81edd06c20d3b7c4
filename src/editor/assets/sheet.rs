//! A picture with the grid and the numbers of its frames over it.

use std::ops::Range;
use std::sync::Arc;

use egui::{Color32, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::camera::Camera;
use super::pictures::{self, rect};
use crate::base::{Picture, Sprite};
use crate::editor::style;

/// The least side of a frame, in points, at which it gets its outline, and its number.
const LEAST_OUTLINED: f32 = 6.0;
const LEAST_NUMBERED: f32 = 20.0;

pub struct Sheet<'a> {
    pub picture: &'a Arc<Picture>,
    /// With none, the frames do not fit.
    pub sprite: Option<&'a Sprite>,
    /// The frames that stand out, if frames can be clicked.
    pub marked: Option<&'a [u32]>,
    pub is_numbered: bool,
}

impl<'a> Sheet<'a> {
    pub fn to_pick_from(sprite: &'a Sprite, marked: &'a [u32]) -> Self {
        Self {
            picture: &sprite.picture,
            sprite: Some(sprite),
            marked: Some(marked),
            is_numbered: true,
        }
    }

    /// Takes all the room that there is. Returns the frame that is clicked.
    pub fn show(self, ui: &mut Ui, camera: &mut Camera) -> Option<u32> {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let size = Vec2::from(self.picture.size().map(|side| side as f32));
        let whole = Rect::from_min_size(egui::Pos2::ZERO, size);
        let view = camera.look(&response, whole, 1.0, 40.0 / size.max_elem().max(40.0));
        pictures::paint_backing(&painter, view * whole);
        pictures::paint(&painter, self.picture, whole, view * whole, Color32::WHITE);

        let sprite = self.sprite?;
        let area_of = |frame: u32| Some(view * rect(sprite.frame(frame.into())?));
        let side = area_of(0)?.size().min_elem();
        let within = |area: Rect| frames_within(sprite, view.inverse() * area);
        for frame in within(response.rect).take_while(|_| side >= LEAST_OUTLINED) {
            let Some(area) = area_of(frame) else { continue };
            let is_marked = self.marked.is_some_and(|marked| marked.contains(&frame));
            let color = if is_marked { style::LIVE } else { style::ACCENT };
            let line = Stroke::new(if is_marked { 2.0 } else { 1.0 }, color.gamma_multiply(0.8));
            painter.rect_stroke(area, 0, line, StrokeKind::Inside);
            if self.is_numbered && side >= LEAST_NUMBERED {
                pictures::paint_label(&painter, area.min + vec2(1.0, 1.0), frame, color);
            }
        }
        let pointer = response.hover_pos().filter(|_| self.marked.is_some())?;
        let is_under = |frame: &u32| area_of(*frame).is_some_and(|area| area.contains(pointer));
        let frame = within(Rect::from_pos(pointer)).find(is_under)?;
        painter.rect_filled(area_of(frame)?, 0, Color32::from_white_alpha(40));
        ui.set_cursor_icon(egui::CursorIcon::PointingHand);
        response.clicked().then_some(frame)
    }
}

/// The frames that may lie in a part of the picture.
fn frames_within(sprite: &Sprite, area: Rect) -> impl Iterator<Item = u32> + use<> {
    let (first, columns) = (rect(sprite.region).min, sprite.columns);
    let [across, down]: [Range<u32>; 2] = [0, 1].map(|axis| {
        let pitch = (sprite.frame_size()[axis] + sprite.spacing) as f32;
        let [from, to] = [area.min, area.max].map(|at| ((at[axis] - first[axis]) / pitch) as u32);
        from..to.saturating_add(1).min([sprite.columns, sprite.rows][axis])
    });
    down.flat_map(move |row| across.clone().map(move |column| row * columns + column))
}
