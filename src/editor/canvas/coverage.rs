//! Coverage on the canvas: the nodes and the branches that no test ran.

use egui::{Color32, Rect, Stroke, vec2};

use super::paint::{Brush, CARD_RADIUS};
use crate::base::words::printable;
use crate::editor::style;
use crate::game::script::GraphCoverage;
use crate::tools::diagram::{End, Pin};
use crate::tools::edit::Slot;

/// Unlike the colours of errors, of selection and of what is running.
const UNTESTED: Color32 = Color32::from_rgb(0xFF, 0x7A, 0xD9);

/// Nodes are found by id, so the marks stay in place while the graph is edited.
pub fn paint(brush: &Brush, coverage: &GraphCoverage) {
    let (graph, view, zoom) = (brush.graph, brush.view, brush.view.camera.zoom);
    for node in &coverage.nodes {
        let is_untaken = |name: &str| node.branches.iter().any(|it| it.1 == 0 && it.0 == name);
        let has_gap = node.runs == 0 || node.branches.iter().any(|(_, runs)| *runs == 0);
        let Some(card) = has_gap.then(|| graph.card(&node.id)).flatten() else { continue };
        let area = view.rect(graph.geometry.cards[card].area);
        if node.runs == 0 {
            brush.painter.rect_filled(area, CARD_RADIUS * zoom, UNTESTED.gamma_multiply(0.12));
            if !graph.selection.contains(&node.id) {
                brush.ring(area, UNTESTED);
            }
            badge(brush, area, "never ran");
            continue;
        }
        for (row, exit) in graph.diagram.cards[card].exits.iter().enumerate() {
            let name = match &exit.slot {
                Slot::Entry(_, key) => format!("[{}]", printable(key)),
                slot => slot.to_string(),
            };
            if is_untaken(&name) {
                let port = view.to_screen(graph.geometry.pin(End { card, pin: Pin::Exit(row) }));
                brush.painter.circle_stroke(
                    port,
                    (11.0 * zoom).max(5.0),
                    Stroke::new(2.5, UNTESTED),
                );
            }
        }
        let untaken = node.branches.iter().filter(|(_, runs)| *runs == 0);
        match Vec::from_iter(untaken)[..] {
            [(name, _)] => badge(brush, area, &format!("never {name}")),
            ref several => badge(brush, area, &format!("{} never taken", several.len())),
        }
    }
}

/// It hangs under the card, and is left out where it would hide the cards around it.
fn badge(brush: &Brush, card: Rect, text: &str) {
    let (font, ink) = (style::font(11.0, true), Color32::from_rgb(0x24, 0x08, 0x1C));
    let galley = brush.painter.layout_no_wrap(text.into(), font, ink);
    let size = galley.size() + vec2(12.0, 3.0);
    if brush.view.camera.zoom > 0.3 {
        let corner = card.right_bottom() - vec2(size.x + 6.0, 3.0);
        brush.painter.rect_filled(Rect::from_min_size(corner, size), size.y / 2.0, UNTESTED);
        brush.painter.galley(corner + vec2(6.0, 1.5), galley, ink);
    }
}
