//! Dragging a wire, from either end.

use egui::{Pos2, vec2};

use super::hit_test::{REACH, pin_near, target_at};
use super::paint::Brush;
use super::{Palette, Target, View};
use crate::base::words::capitalised;
use crate::editor::open_graph::OpenGraph;
use crate::editor::{Command, style};
use crate::tools::diagram::{Content, Diagram, End, Link, Pin, Wire};

const NO_PORT: &str = "this node has no port that this wire can connect to";

pub struct WireDrag {
    /// The end that stays where it is.
    anchor: End,
    /// The wire that has been pulled off its input port, unless this is a new wire.
    pub lifted: Option<Wire>,
}

/// What releasing the button would do.
enum DropTarget {
    On(End, Link),
    Refused(String),
    Nowhere,
}

impl WireDrag {
    pub fn new(diagram: &Diagram, end: End) -> Self {
        let lifted = diagram.wires.iter().rfind(|wire| wire.to == end && !wire.is_mention).copied();
        Self { anchor: lifted.map_or(end, |wire| wire.from), lifted }
    }

    /// A wire snaps to a port near the pointer, or else to one that fits on the card under it.
    fn drop_target(&self, graph: &OpenGraph, view: View, pointer: Pos2) -> DropTarget {
        let (diagram, anchor) = (&graph.diagram, self.anchor);
        let fits = |end: End| diagram.link(anchor, end).is_ok();
        let aimed = pin_near(graph, view, pointer, REACH, |end| end != anchor);
        let end = aimed.or_else(|| pin_near(graph, view, pointer, 2.0 * REACH, fits));
        let end = match (end, target_at(graph, view, pointer)) {
            (Some(end), _) => end,
            (None, Target::Field { card, row, .. }) if matches!(anchor.pin, Pin::Output(_)) => {
                End { card, pin: Pin::Input(row) }
            }
            (None, Target::Card(card) | Target::Field { card, .. }) if card != anchor.card => {
                let ends =
                    graph.geometry.cards[card].pins.iter().map(|&(pin, _)| End { card, pin });
                let is_taken = |end: &End| match end.pin {
                    Pin::Input(row) => diagram.cards[card].inputs[row].content != Content::Missing,
                    _ => graph.geometry.is_wired(*end),
                };
                let facing = ends.filter(|end| are_opposite(anchor.pin, end.pin));
                match facing.min_by_key(|end| (!fits(*end), is_taken(end))) {
                    Some(end) => end,
                    None => return DropTarget::Refused(NO_PORT.into()),
                }
            }
            _ => return DropTarget::Nowhere,
        };
        diagram.link(anchor, end).map_or_else(DropTarget::Refused, |link| DropTarget::On(end, link))
    }

    /// A new wire that is dropped on empty canvas opens the palette.
    pub fn release(
        &self,
        graph: &OpenGraph,
        view: View,
        pointer: Pos2,
        palette: &mut Option<Palette>,
    ) -> Option<Command> {
        let unlink = self.lifted.and_then(|wire| graph.unlink(wire));
        match self.drop_target(graph, view, pointer) {
            DropTarget::On(end, _) if self.lifted.is_some_and(|wire| wire.to == end) => None,
            DropTarget::On(_, Link { node, slot, value }) => {
                // A flow wire is stored at the anchored end, so the new wire overwrites the old.
                let unlink = unlink.filter(|_| matches!(self.anchor.pin, Pin::Output(_)));
                let link = graph.set_slot(&node, slot, Some(value));
                Some(Command::EditGraph([link].into_iter().chain(unlink).collect()))
            }
            DropTarget::Refused(reason) => Some(Command::Fail(reason)),
            DropTarget::Nowhere => {
                let is_empty = view.area.contains(pointer)
                    && target_at(graph, view, pointer) == Target::Nothing;
                if unlink.is_none() && is_empty {
                    *palette = Some(Palette::new(view.to_canvas(pointer), Some(self.anchor)));
                }
                unlink.map(|edit| Command::EditGraph(vec![edit]))
            }
        }
    }

    pub fn paint(&self, brush: &Brush, pointer: Pos2) {
        let (graph, view) = (brush.graph, brush.view);
        for (card, frame) in graph.geometry.cards.iter().enumerate() {
            let fits = |pin| graph.diagram.link(self.anchor, End { card, pin }).is_ok();
            frame.pins.iter().filter(|it| fits(it.0)).for_each(|it| brush.port_ring(it.1, 1.5));
        }
        match self.drop_target(graph, view, pointer) {
            DropTarget::On(end, _) => brush.loose_wire(self.anchor, graph.geometry.pin(end), None),
            DropTarget::Nowhere => brush.loose_wire(self.anchor, view.to_canvas(pointer), None),
            DropTarget::Refused(reason) => {
                brush.loose_wire(self.anchor, view.to_canvas(pointer), Some(style::ERROR));
                brush.callout(pointer + vec2(14.0, 18.0), &capitalised(&reason), style::ERROR);
            }
        }
    }
}

fn are_opposite(a: Pin, b: Pin) -> bool {
    matches!((a.min(b), a.max(b)), (Pin::FlowIn, Pin::Exit(_)) | (Pin::Input(_), Pin::Output(_)))
}
