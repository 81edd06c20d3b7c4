//! The whole graph in a corner, to see where the view is and to move it.

use egui::emath::RectTransform;
use egui::{Color32, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use super::View;
use crate::editor::open_graph::rect;
use crate::editor::{Editor, style};
use crate::tools::draw::theme;

impl Editor {
    pub(super) fn minimap(&mut self, ui: &mut Ui, view: View) {
        if self.graph.diagram.cards.is_empty() {
            return;
        }
        let size = vec2(160.0, 110.0).min(view.area.size() / 3.0);
        let frame = Rect::from_min_size(view.area.max - size - vec2(10.0, 10.0), size);
        let bounds = rect(self.graph.geometry.bounds());
        let scale =
            (bounds.size() / (size - vec2(16.0, 16.0)).max(vec2(1.0, 1.0))).max_elem().max(6.0);
        let to_map =
            RectTransform::from_to(Rect::from_center_size(bounds.center(), size * scale), frame);
        let painter = ui.painter_at(frame);
        painter.rect(
            frame,
            6,
            style::PANEL.gamma_multiply(0.94),
            Stroke::new(1.0, style::LINE),
            StrokeKind::Inside,
        );
        let looks = self.graph.diagram.cards.iter().map(|card| match card.error {
            Some(_) => theme::ERROR,
            None => theme::title_color(card.look).mix(theme::TEXT, 0.18),
        });
        for ((id, area), color) in
            self.graph.areas().zip(looks.chain(std::iter::repeat(theme::COMMENT_BORDER)))
        {
            let color =
                if self.graph.selection.contains(id) { style::ACCENT } else { style::paint(color) };
            painter.rect_filled(to_map.transform_rect(rect(area)), 1, color);
        }
        let seen = to_map.transform_rect(rect(view.visible()));
        painter.rect(
            seen,
            2,
            Color32::TRANSPARENT,
            Stroke::new(1.0, style::DIM),
            StrokeKind::Inside,
        );
        let response = ui.interact(frame, ui.id().with("minimap"), Sense::CLICK | Sense::DRAG);
        if let Some(pointer) = response.interact_pointer_pos() {
            let middle = to_map.inverse().transform_pos(frame.clamp(pointer));
            self.pan(view.area.center() - view.to_screen(middle.into()));
        }
    }
}
