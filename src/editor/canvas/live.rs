//! The running game on the canvas: wires that fire, last values, breakpoints and the stopped node.

use std::collections::{BTreeMap, HashMap};

use egui::{Align2, Color32, Rect, Stroke, vec2};

use super::paint::Brush;
use crate::base::words::{capitalised, shortened};
use crate::editor::style;
use crate::editor::widgets::rounded;
use crate::game::script::GraphCoverage;
use crate::lang::check::Exit;
use crate::lang::vm::watch::{Reason, Seen};
use crate::tools::debug::{Debugger, NodeName};
use crate::tools::diagram::{Card, Content, Diagram, End, Look, Pin, Wire};
use crate::tools::edit::Slot;

/// The number of steps over which a highlight fades while the game runs.
const FADE_STEPS: f32 = 40.0;

#[derive(Default)]
pub struct Live<'a> {
    debugger: Option<&'a Debugger>,
    /// By wire and by card: how brightly each is lit, from 0 to 1.
    pub wires: Vec<f32>,
    cards: Vec<f32>,
    pub values: BTreeMap<End, String>,
    /// The cards that the profile highlights, with their shares of the cost.
    pub heat: Vec<(usize, f64)>,
    /// What the tests have run, if that is to be shown.
    pub coverage: Option<&'a GraphCoverage>,
}

/// Whether a card's flow output is the one that the interpreter calls `exit`.
fn is_exit(card: &Card, row: usize, exit: Exit) -> bool {
    let next = Slot::key("next");
    let Exit::Branch(branch) = exit else { return card.exits[row].slot == next };
    let mut branches: Vec<&Slot> =
        card.exits.iter().map(|it| &it.slot).filter(|slot| **slot != next).collect();
    if matches!(branches.first(), Some(Slot::Entry(..))) {
        branches.sort();
    }
    branches.get(branch as usize) == Some(&&card.exits[row].slot)
}

impl<'a> Live<'a> {
    pub fn new(diagram: &Diagram, debugger: Option<&'a Debugger>, heat: Vec<(usize, f64)>) -> Self {
        let wires = vec![0.0; diagram.wires.len()];
        let mut live = Self { debugger, wires, heat, ..Self::default() };
        let Some(debugger) = debugger else { return live };
        let shown = debugger.activity().filter(|(graph, _)| *graph.name == *diagram.name);
        let Some((graph, activity)) = shown else { return live };
        let by_id: HashMap<&str, &Seen> =
            activity.seen.iter().map(|(&vertex, seen)| (graph.id(vertex), seen)).collect();
        let seen: Vec<Option<&Seen>> =
            diagram.cards.iter().map(|card| by_id.get(&*card.id).copied()).collect();
        let glow = |seen: &Seen| match debugger.world().step.saturating_sub(seen.step) {
            age if debugger.is_running() => (1.0 - age as f32 / FADE_STEPS).max(0.0),
            age => f32::from(age == 0),
        };
        live.cards = seen.iter().map(|seen| seen.map_or(0.0, glow)).collect();
        let fired = |&Wire { from, to, .. }: &Wire| {
            let source = &diagram.cards[from.card];
            let Pin::Exit(row) = from.pin else {
                let most = if source.look == Look::Data { live.cards[from.card] } else { 1.0 };
                return live.cards[to.card].min(most);
            };
            let entrance = seen[to.card].and_then(|seen| seen.entrance);
            let is_taken = entrance.is_some_and(|(node, exit)| {
                graph.id(node) == source.id && is_exit(source, row, exit)
            });
            if is_taken { live.cards[to.card] } else { 0.0 }
        };
        live.wires = diagram.wires.iter().map(fired).collect();
        for (index, (card, seen)) in diagram.cards.iter().zip(seen).enumerate() {
            let Some(Seen { inputs, outputs, .. }) = seen else { continue };
            let input = |port: &str| {
                card.inputs.iter().position(|row| row.slot.to_string() == port).map(Pin::Input)
            };
            let output =
                |port: &str| card.outputs.iter().position(|row| row.name == port).map(Pin::Output);
            let inputs = inputs.iter().map(|(port, value)| (input(port), value));
            let pins = inputs.chain(outputs.iter().map(|(port, value)| (output(port), value)));
            let ends = pins.filter_map(|(pin, it)| Some((End { card: index, pin: pin? }, it)));
            live.values.extend(ends.map(|(end, value)| (end, value.clone())));
        }
        live
    }

    pub(super) fn paint(&self, brush: &Brush) {
        let (diagram, geometry, view) = (&brush.graph.diagram, &brush.graph.geometry, brush.view);
        let Some(debugger) = self.debugger else { return };
        let zoom = view.camera.zoom;
        for (frame, glow) in geometry.cards.iter().zip(&self.cards).filter(|(_, glow)| **glow > 0.0)
        {
            let title = view.rect(frame.title);
            let stroke = Stroke::new(2.0 * zoom, style::LIVE.gamma_multiply(*glow));
            brush.painter.hline(title.x_range(), title.bottom(), stroke);
        }
        for (&end, value) in self.values.iter().filter(|_| zoom > 0.5) {
            let inputs = &diagram.cards[end.card].inputs;
            let side = match end.pin {
                Pin::Input(row) if matches!(inputs[row].content, Content::Expression(_)) => -1.0,
                Pin::Output(_) => 1.0,
                _ => continue,
            };
            let color = style::LIVE.lerp_to_gamma(style::DIM, 0.7 * (1.0 - self.cards[end.card]));
            value_tag(brush, view.to_screen(geometry.pin(end)), side, value, color);
        }
        let area_of = |node: &NodeName| {
            let card =
                brush.graph.card(&node.id).filter(|_| *node == brush.graph.node_name(&node.id))?;
            Some(view.rect(geometry.cards[card].area))
        };
        if let Some(halt) = debugger.stop().map(|stop| &stop.halt)
            && let Some(area) = area_of(&NodeName::of(debugger.program(), halt.site))
        {
            let error = match &halt.reason {
                Reason::Error(cause) => Some(capitalised(cause)),
                Reason::BadCondition(cause) => {
                    Some(format!("The breakpoint's condition gave an error: {cause}"))
                }
                Reason::Asked | Reason::Breakpoint => None,
            };
            brush.ring(area, if error.is_some() { style::ERROR } else { style::LIVE });
            if let Some(error) = error.filter(|_| view.area.intersects(area)) {
                brush.callout(area.left_bottom() + vec2(0.0, 10.0), &error, style::ERROR);
            }
        }
        for (area, condition) in
            debugger.breakpoints.iter().filter_map(|(node, it)| Some((area_of(node)?, it)))
        {
            let (radius, red) = (7.0 * zoom.max(0.7), Color32::from_rgb(0xE5, 0x3B, 0x3B));
            brush.painter.circle(area.min, radius, red, Stroke::new(1.5, style::TEXT));
            if !condition.is_empty() {
                let font = style::font(11.0, true);
                brush.painter.text(area.min, Align2::CENTER_CENTER, "?", font, style::TEXT);
            }
        }
    }
}

/// A value just outside a port, on its left if `side` is -1 and its right if that is 1.
fn value_tag(brush: &Brush, port: egui::Pos2, side: f32, value: &str, color: Color32) {
    let zoom = brush.view.camera.zoom;
    let font = style::font((11.0 * zoom).round().max(9.0), false);
    let galley = brush.painter.layout_no_wrap(shortened(&rounded(value), 16).into(), font, color);
    let size = galley.size() + vec2(8.0, 2.0);
    let area = Rect::from_center_size(port + vec2(side * (size.x / 2.0 + 9.0 * zoom), 0.0), size);
    brush.painter.rect_filled(area, 4, Color32::from_rgba_unmultiplied(0x0B, 0x0B, 0x0D, 235));
    brush.painter.galley(area.min + vec2(4.0, 1.0), galley, color);
}
