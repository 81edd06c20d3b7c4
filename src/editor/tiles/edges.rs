//! The handles at a tilemap's four sides, which resize it.

use egui::{CursorIcon, Id, Key, Painter, Rect, Sense, Stroke, StrokeKind, Ui, Vec2};

use super::map_view::Grid;
use crate::base::tiles::{Bounds, Tilemap};
use crate::editor::assets::pictures::paint_label;
use crate::editor::style;

/// From a side to the middle of its handle.
const REACH: f32 = 10.0;

/// With the near or the far side along an axis moved to a line of the grid, as far as it may go.
fn moved(mut bounds: Bounds, axis: usize, is_far: bool, line: i64) -> Bounds {
    let end = i64::from(bounds.size[axis]);
    let length = if is_far { line } else { end - line }.clamp(1, Tilemap::LONGEST_SIDE as i64);
    (bounds.first[axis], bounds.size[axis]) =
        (if is_far { 0 } else { end - length }, length as u32);
    bounds
}

/// Shows the size that a tilemap is about to get.
pub fn paint_outline(painter: &Painter, grid: Grid, bounds: Bounds) {
    let (area, [columns, rows]) = (grid.area(bounds), bounds.size);
    painter.rect_stroke(area, 0, Stroke::new(2.0, style::LIVE), StrokeKind::Outside);
    let corner = area.intersect(painter.clip_rect()).min + Vec2::splat(4.0);
    paint_label(painter, corner, format!("{columns} × {rows}"), style::LIVE);
}

/// Returns the new bounds when a handle is let go.
pub fn show(ui: &Ui, painter: &Painter, grid: Grid, bounds: Bounds) -> Option<Bounds> {
    let (whole, mut resized) = (grid.area(bounds), None);
    for (axis, is_far) in [(0, false), (0, true), (1, false), (1, true)] {
        let (mut middle, mut size) =
            (whole.intersect(painter.clip_rect()).center(), Vec2::splat(40.0));
        let reach = if is_far { REACH } else { -REACH };
        (middle[axis], size[axis]) =
            (if is_far { whole.max } else { whole.min }[axis] + reach, 8.0);
        let handle = Rect::from_center_size(middle, size);
        let grip = handle.expand(4.0).intersect(painter.clip_rect());
        let response = ui.interact(grip, Id::unique(("map edge", axis, is_far)), Sense::DRAG);
        let is_lit = response.hovered() || response.dragged();
        painter.rect_filled(handle, 4, if is_lit { style::LIVE } else { style::DIM });
        let cursor = [CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis];
        let response =
            response.on_hover_and_drag_cursor(cursor).on_hover_text("Drag to resize the map");
        let Some(mut pointer) = response.interact_pointer_pos() else { continue };
        pointer[axis] -= reach;
        let wanted = moved(bounds, axis, is_far, grid.place(pointer)[axis].round() as i64);
        paint_outline(painter, grid, wanted);
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        resized = (response.drag_stopped() && !is_cancelled && wanted != bounds).then_some(wanted);
    }
    resized
}
