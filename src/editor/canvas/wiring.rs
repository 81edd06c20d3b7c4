//! Drawing a wire, from either end.

use egui::{Pos2, Stroke, vec2};

use super::paint::Brush;
use super::{REACH, Target, View};
use crate::base::words::capitalised;
use crate::editor::{Editor, style};
use crate::tools::diagram::{Content, Diagram, End, Link, Pin, Wire};

pub struct Wiring {
    /// The end that stays where it is.
    anchor: End,
    /// The wire that has been pulled off its input, if this is no new one.
    pub lifted: Option<Wire>,
}

/// What would come of letting go.
enum Landing {
    On(End, Link),
    Refused(String),
    Nowhere,
}

impl Wiring {
    pub fn from(diagram: &Diagram, end: End) -> Self {
        let lifted = diagram.wires.iter().rfind(|wire| wire.to == end && !wire.is_mention).copied();
        Self { anchor: lifted.map_or(end, |wire| wire.from), lifted }
    }
}

impl Editor {
    /// A wire snaps to a port near the pointer, or else to one that fits on the card under it.
    fn landing(&self, view: View, &Wiring { anchor, .. }: &Wiring, pointer: Pos2) -> Landing {
        let diagram = &self.graph.diagram;
        let fits = |end: End| diagram.link(anchor, end).is_ok();
        let aimed = self.pin_near(view, pointer, REACH, |end| end != anchor);
        let end = aimed.or_else(|| self.pin_near(view, pointer, 2.0 * REACH, fits));
        let end = match (end, self.target_at(view, pointer)) {
            (Some(end), _) => end,
            (None, Target::Field { card, row, .. }) if matches!(anchor.pin, Pin::Output(_)) => {
                End { card, pin: Pin::Input(row) }
            }
            (None, Target::Card(card) | Target::Field { card, .. }) if card != anchor.card => {
                let ends =
                    self.graph.geometry.cards[card].pins.iter().map(|&(pin, _)| End { card, pin });
                let is_taken = |end: &End| match end.pin {
                    Pin::Input(row) => diagram.cards[card].inputs[row].content != Content::Missing,
                    _ => self.graph.geometry.is_wired(*end),
                };
                let facing = ends.filter(|end| faces(anchor.pin, end.pin));
                match facing.min_by_key(|end| (!fits(*end), is_taken(end))) {
                    Some(end) => end,
                    None => {
                        return Landing::Refused("this node has no port for such a wire".into());
                    }
                }
            }
            _ => return Landing::Nowhere,
        };
        diagram.link(anchor, end).map_or_else(Landing::Refused, |link| Landing::On(end, link))
    }

    pub(super) fn drop_wire(&mut self, wiring: &Wiring, pointer: Pos2) {
        let view = self.view();
        let unlink = wiring.lifted.and_then(|wire| self.unlinking(wire));
        match self.landing(view, wiring, pointer) {
            Landing::On(end, _) if wiring.lifted.is_some_and(|wire| wire.to == end) => {}
            Landing::On(_, link) => {
                // A flow wire is written at the end that has stayed, so the new takes the old one's place.
                let unlink = unlink.filter(|_| matches!(wiring.anchor.pin, Pin::Output(_)));
                self.edit_graph([self.linking(link)].into_iter().chain(unlink).collect());
            }
            Landing::Refused(reason) => self.notices.refuse(reason),
            Landing::Nowhere if unlink.is_some() => _ = self.edit_graph(Vec::from_iter(unlink)),
            Landing::Nowhere
                if view.area.contains(pointer)
                    && self.target_at(view, pointer) == Target::Nothing =>
            {
                self.open_palette(view.to_canvas(pointer), Some(wiring.anchor));
            }
            Landing::Nowhere => {}
        }
    }

    pub(super) fn paint_wiring(&self, brush: &Brush, wiring: &Wiring, pointer: Pos2) {
        let (graph, view) = (&self.graph, brush.view);
        for (card, frame) in graph.geometry.cards.iter().enumerate() {
            let fitting = frame
                .pins
                .iter()
                .filter(|&&(pin, _)| graph.diagram.link(wiring.anchor, End { card, pin }).is_ok());
            for (_, at) in fitting {
                brush.painter.circle_stroke(
                    view.to_screen(*at),
                    10.0 * view.camera.zoom,
                    Stroke::new(1.5, style::ACCENT),
                );
            }
        }
        match self.landing(view, wiring, pointer) {
            Landing::On(end, _) => {
                brush.loose_wire(graph, wiring.anchor, graph.geometry.pin(end), None)
            }
            Landing::Nowhere => {
                brush.loose_wire(graph, wiring.anchor, view.to_canvas(pointer), None)
            }
            Landing::Refused(reason) => {
                brush.loose_wire(graph, wiring.anchor, view.to_canvas(pointer), Some(style::ERROR));
                brush.remark(pointer + vec2(14.0, 18.0), &capitalised(&reason), style::ERROR);
            }
        }
    }
}

fn faces(a: Pin, b: Pin) -> bool {
    matches!((a.min(b), a.max(b)), (Pin::FlowIn, Pin::Exit(_)) | (Pin::Input(_), Pin::Output(_)))
}
