//! The profile on the canvas: each node glows by its share of the whole game's cost.

use egui::{Color32, Rect, Shadow, Stroke, StrokeKind, vec2};

use super::paint::{Brush, CARD_RADIUS};
use crate::editor::style;
use crate::tools::profile::percent;

/// Goes under the cards, and so under their ports.
pub fn paint_glow(brush: &Brush, heat: &[(usize, f64)]) {
    let zoom = brush.view.camera.zoom;
    for &(card, share) in heat {
        let warmth = style::warmth(share);
        let glow = Shadow {
            offset: [0, 0],
            blur: ((12.0 + 36.0 * warmth) * zoom.max(0.5)) as u8,
            spread: (6.0 * warmth * zoom) as u8,
            color: style::heat(share).gamma_multiply(0.15 + 0.45 * warmth),
        };
        let area = brush.view.rect(brush.graph.geometry.cards[card].area);
        brush.painter.add(glow.as_shape(area, CARD_RADIUS * zoom));
        let outline = Stroke::new((1.5 + warmth) * zoom.max(0.7), style::heat(share));
        brush.painter.rect_stroke(area, CARD_RADIUS * zoom, outline, StrokeKind::Outside);
    }
}

/// Goes over the cards. A badge stays readable at any zoom, so that hot nodes can be found.
pub fn paint_badges(brush: &Brush, heat: &[(usize, f64)]) {
    let zoom = brush.view.camera.zoom;
    for &(card, share) in heat {
        let (color, warmth) = (style::heat(share), style::warmth(share));
        let area = brush.view.rect(brush.graph.geometry.cards[card].area);
        let tint = color.gamma_multiply(0.03 + 0.13 * warmth);
        brush.painter.rect_filled(area, CARD_RADIUS * zoom, tint);

        let font = style::font((12.0 * zoom).round().max(11.0), true);
        let ink = Color32::from_rgb(0x1A, 0x0C, 0x08);
        let galley = brush.painter.layout_no_wrap(percent(share), font, ink);
        let size = galley.size() + vec2(12.0, 3.0);
        let corner = area.right_top() - size + vec2(-4.0 * zoom, 3.0 * zoom);
        brush.painter.rect_filled(Rect::from_min_size(corner, size), size.y / 2.0, color);
        brush.painter.galley(corner + vec2(6.0, 1.5), galley, ink);
    }
}
