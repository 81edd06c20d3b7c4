//! The whole graph in a corner, to see where the view is and to move it.

use egui::emath::RectTransform;
use egui::{Color32, Rect, Sense, Ui, Vec2, vec2};

use super::View;
use crate::editor::open_graph::{OpenGraph, rect};
use crate::editor::style;
use crate::tools::draw::theme;

/// Returns how far to pan, if it is clicked or dragged. It is left out while the whole graph is in view. Where it would
/// cover something it is only a small button, until the pointer comes to that or the view is panned.
pub fn show(ui: &mut Ui, graph: &OpenGraph, view: View, is_panning: bool) -> Option<Vec2> {
    let size = vec2(160.0, 110.0).min(view.area.size() / 3.0);
    let frame = Rect::from_min_size(view.area.max - size - vec2(10.0, 10.0), size);
    let bounds = rect(graph.geometry.bounds());
    let id = ui.scope_id().with("minimap");
    let is_in_use = ui.ctx().read_response(id).is_some_and(|it| it.hovered() || it.dragged());
    if !is_in_use && rect(view.visible()).contains_rect(bounds) {
        return None;
    }
    if !is_in_use && !is_panning && graph.areas().any(|(_, area)| view.rect(area).intersects(frame))
    {
        let button = Rect::from_min_max(frame.max - vec2(26.0, 20.0), frame.max);
        style::paint_outlined(ui.painter(), button, 4, style::RAISED, style::LINE);
        style::paint_outlined(
            ui.painter(),
            button.shrink(6.0),
            1,
            Color32::TRANSPARENT,
            style::DIM,
        );
        ui.interact(button, id, Sense::CLICK | Sense::DRAG);
        return None;
    }
    let scale = (bounds.size() / (size - vec2(16.0, 16.0)).max(vec2(1.0, 1.0))).max_elem().max(6.0);
    let to_map =
        RectTransform::from_to(Rect::from_center_size(bounds.center(), size * scale), frame);
    let painter = ui.painter_at(frame);
    style::paint_outlined(&painter, frame, 6, style::PANEL.gamma_multiply(0.94), style::LINE);
    for &area in &graph.geometry.frames {
        painter.rect_filled(
            to_map.transform_rect(rect(area)),
            2,
            style::paint(theme::FRAME_BORDER),
        );
    }
    let looks = graph.diagram.cards.iter().map(|card| match card.error {
        Some(_) => theme::ERROR,
        None => theme::card_color(card).mix(theme::TEXT, 0.18),
    });
    for ((id, area), color) in
        graph.areas().zip(looks.chain(std::iter::repeat(theme::COMMENT_BORDER)))
    {
        let color = if graph.selection.contains(id) { style::ACCENT } else { style::paint(color) };
        painter.rect_filled(to_map.transform_rect(rect(area)), 1, color);
    }
    let seen = to_map.transform_rect(rect(view.visible()));
    style::paint_outlined(&painter, seen, 2, Color32::TRANSPARENT, style::DIM);
    let response = ui.interact(frame, id, Sense::CLICK | Sense::DRAG);
    let middle = to_map.inverse().transform_pos(frame.clamp(response.interact_pointer_pos()?));
    Some(view.area.center() - view.to_screen(middle.into()))
}
