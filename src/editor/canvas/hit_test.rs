//! Finding what is under the pointer.

use egui::{Pos2, Rect};

use super::View;
use crate::editor::open_graph::OpenGraph;
use crate::tools::diagram::{Diagram, End, Wire};
use crate::tools::draw::{Area, Primitive, frame_header, point_on};

/// How near to a port or a wire the pointer must be, in points of the screen.
pub const REACH: f32 = 10.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Pin(End),
    Field {
        card: usize,
        row: usize,
        area: Area,
    },
    Card(usize),
    Comment(usize),
    /// The strip that has its title.
    Frame(usize),
    Wire(Wire),
    Nothing,
}

impl Target {
    /// The nodes and comments that clicking it selects.
    pub fn ids(&self, diagram: &Diagram) -> Vec<String> {
        match *self {
            Self::Card(card) | Self::Field { card, .. } | Self::Pin(End { card, .. }) => {
                vec![diagram.cards[card].id.clone()]
            }
            Self::Comment(comment) => vec![diagram.comments[comment].id.clone()],
            Self::Frame(frame) => diagram.members(frame).cloned().collect(),
            Self::Wire(_) | Self::Nothing => Vec::new(),
        }
    }
}

pub fn pin_near(
    graph: &OpenGraph,
    view: View,
    pointer: Pos2,
    reach: f32,
    is_wanted: impl Fn(End) -> bool,
) -> Option<End> {
    let frames = graph.geometry.cards.iter().enumerate();
    let pins = frames
        .flat_map(|(card, frame)| frame.pins.iter().map(move |&(pin, at)| (End { card, pin }, at)));
    let near = pins.map(|(end, at)| (end, view.to_screen(at).distance(pointer)));
    let near = near.filter(|&(end, distance)| distance <= reach && is_wanted(end));
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(end, _)| end)
}

pub fn target_at(graph: &OpenGraph, view: View, pointer: Pos2) -> Target {
    let (geometry, point) = (&graph.geometry, view.to_canvas(pointer));
    let card = graph.paint_order().rfind(|&card| geometry.cards[card].area.contains(point));
    let is_uncovered = |end: End| card.is_none_or(|card| card == end.card);
    if let Some(end) =
        pin_near(graph, view, pointer, REACH * view.camera.zoom.clamp(0.4, 1.2), is_uncovered)
    {
        return Target::Pin(end);
    }
    if let Some(card) = card {
        let field = geometry.cards[card].fields.iter().find(|(_, area)| area.contains(point));
        return field.map_or(Target::Card(card), |&(row, area)| Target::Field { card, row, area });
    }
    if let Some(comment) = geometry.comments.iter().rposition(|area| area.contains(point)) {
        return Target::Comment(comment);
    }
    let is_touched = |&(wire, primitive): &(&Wire, &Primitive)| {
        let Primitive::Curve { points: curve, .. } = *primitive else { return false };
        let is_near = |step: u8| {
            view.to_screen(point_on(curve, f32::from(step) / 200.0)).distance(pointer) < REACH / 2.0
        };
        !wire.is_mention
            && Rect::from_points(&curve.map(|it| view.to_screen(it)))
                .expand(REACH)
                .contains(pointer)
            && (0..=200).any(is_near)
    };
    let mut wires = graph.diagram.wires.iter().zip(&graph.wires);
    let mut frames = geometry.frames.iter().zip(&graph.diagram.frames);
    let frame = frames
        .rposition(|(&area, it)| frame_header(area, &it.title, view.camera.zoom).contains(point));
    let wire = wires.find(is_touched).map(|(&wire, _)| Target::Wire(wire));
    wire.or(frame.map(Target::Frame)).unwrap_or(Target::Nothing)
}
