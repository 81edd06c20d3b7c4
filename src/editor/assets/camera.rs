//! Panning and zooming a picture or a tilemap.

use egui::emath::{GuiRounding, TSTransform};
use egui::{PointerButton, Rect, Response, Vec2};

use crate::editor::pointing::{Motion, wheel_motions};

/// Round what is fitted to the view. It leaves room for the handles of a tilemap.
const MARGIN: f32 = 22.0;
/// In points to a pixel.
const LARGEST_FIT: f32 = 12.0;
const LARGEST_SCALE: f32 = 64.0;

#[derive(Default)]
pub struct Camera {
    /// From the content to the view's own corner, with the scale before it was rounded. Until it is
    /// moved, it fits the content in the view.
    moved: Option<(TSTransform, f32)>,
}

impl Camera {
    /// Follows the wheel, and drags with the right or the middle button. Gives the way from the
    /// content's pixels to the window. A length of `unit` covers a whole number of real pixels,
    /// unless it is tiny, which keeps tiles or pixels equal.
    pub fn look(
        &mut self,
        view: &Response,
        content: Rect,
        unit: f32,
        least_scale: f32,
    ) -> TSTransform {
        let (corner, density) = (view.rect.min.to_vec2(), view.ctx.pixels_per_point());
        let rounded = |scale: f32| match scale * unit * density {
            pixels @ 3.0.. => pixels.floor() / unit / density,
            _ => scale,
        };
        let before = self.moved.unwrap_or_else(|| {
            let room = view.rect.shrink(MARGIN).size() / content.size();
            let scale = rounded(room.min_elem().min(LARGEST_FIT).max(least_scale));
            let offset = view.rect.size() / 2.0 - content.center().to_vec2() * scale;
            (TSTransform::new(offset, scale), scale)
        });
        let (mut now, mut scale) = before;
        if view.dragged_by(PointerButton::Secondary) || view.dragged_by(PointerButton::Middle) {
            now.translation += view.drag_delta();
        }
        if let Some(pointer) = view.hover_pos().map(|pointer| pointer - corner) {
            for motion in wheel_motions(&view.ctx) {
                let factor = match motion {
                    Motion::Zoom(factor) => factor,
                    Motion::Pan(by) => {
                        now.translation += by;
                        continue;
                    }
                };
                scale = (scale * factor).min(LARGEST_SCALE).max(least_scale);
                now = TSTransform::new(
                    pointer - now.inverse() * pointer * rounded(scale),
                    rounded(scale),
                );
            }
        }
        if (now, scale) != before {
            self.moved = Some((now, scale));
        }
        TSTransform::new((now.translation + corner).round_to_pixels(density), now.scaling)
    }

    /// Keeps the view still when the content's origin moves to this point of it.
    pub fn move_origin(&mut self, to: Vec2) {
        self.moved.iter_mut().for_each(|(it, _)| it.translation += to * it.scaling);
    }
}
