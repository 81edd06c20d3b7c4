//! The canvas: the open graph's picture, and what the pointer does to it.

mod gestures;
mod heat;
mod live;
mod menu;
mod minimap;
mod paint;
mod wiring;

use egui::{Align2, Context, Pos2, Rect, RichText, Sense, Ui, Vec2};

pub use gestures::Gesture;

use super::open_graph::{Camera, rect};
use super::widgets::{bold, dim};
use super::{Editor, style};
use crate::base::words::capitalised;
use crate::tools::diagram::{Content, End, Pin, Point, Wire};
use crate::tools::draw::{Area, Primitive, point_on};
use paint::Brush;

/// How near to a port or a wire the pointer must be, in points of the screen.
const REACH: f32 = 10.0;

/// Where the canvas is on the screen, and what part of it shows.
#[derive(Clone, Copy)]
pub struct View {
    area: Rect,
    camera: Camera,
}

/// What is under the pointer.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Pin(End),
    Field { card: usize, row: usize, area: Area },
    Card(usize),
    Comment(usize),
    Wire(Wire),
    Nothing,
}

impl View {
    pub fn to_screen(self, point: Point) -> Pos2 {
        self.area.min + (Pos2::from(point) - self.camera.corner) * self.camera.zoom
    }

    fn to_canvas(self, point: Pos2) -> Point {
        (self.camera.corner + (point - self.area.min) / self.camera.zoom).into()
    }

    fn rect(self, area: Area) -> Rect {
        Rect::from_min_max(self.to_screen(area.min), self.to_screen(area.max))
    }

    fn visible(self) -> Area {
        Area { min: self.to_canvas(self.area.min), max: self.to_canvas(self.area.max) }
    }
}

impl Editor {
    pub(super) fn view(&mut self) -> View {
        View { area: self.canvas_area, camera: *self.graph.camera(self.canvas_area.size()) }
    }

    /// Under the pointer, or else in the middle of the view.
    pub(super) fn spot_for_new(&mut self, context: &Context) -> Point {
        let pointer =
            context.pointer_latest_pos().filter(|point| self.canvas_area.contains(*point));
        let point = self.view().to_canvas(pointer.unwrap_or(self.canvas_area.center()));
        self.snapped(point)
    }

    pub(super) fn snapped(&self, point: Point) -> Point {
        let step = if self.panels.snaps { 10.0 } else { 1.0 };
        point.map(|along| (along / step).round() * step + 0.0)
    }

    pub(super) fn canvas(&mut self, ui: &mut Ui) {
        if let Some(failure) = &self.graph.failure {
            let words = format!(
                "{}\n\nMend {} in a text editor; it is read again when you save it.",
                capitalised(failure),
                self.graph.path
            );
            ui.centered_and_justified(|ui| ui.label(RichText::new(words).color(style::ERROR)));
            return;
        }
        let response = ui.allocate_rect(self.canvas_area, Sense::CLICK | Sense::DRAG);
        self.follow_pointer(&response);
        let view = self.view();
        let brush = Brush { painter: ui.painter_at(view.area), view };
        let pointer = response.hover_pos().filter(|_| matches!(self.gesture, Gesture::None));
        let hovered = pointer.map_or(Target::Nothing, |pointer| self.target_at(view, pointer));
        let (live, heat) = (self.live(), self.heat());
        brush.grid();
        self.paint_glow(&brush, &heat);
        brush.wires(&self.graph, self.gesture.lifted_wire(), &live);
        brush.cards(&self.graph, &hovered);
        self.paint_heat(&brush, &heat);
        self.paint_live(&brush, &live);
        self.paint_gesture(&brush, ui.ctx());
        if self.graph.diagram.cards.is_empty() {
            let words = "Right-click, or press Shift+A, to add a node";
            brush.painter.text(
                view.area.center(),
                Align2::CENTER_CENTER,
                words,
                style::font(15.0, false),
                style::DIM,
            );
        }
        self.minimap(ui, view);
        if self.palette.is_none()
            && self.field.is_none()
            && !ui.memory(|memory| memory.any_popup_open())
        {
            self.explain(&response, &hovered, &live);
        }
        self.context_menu(ui.ctx());
    }

    fn pin_near(
        &self,
        view: View,
        pointer: Pos2,
        reach: f32,
        is_wanted: impl Fn(End) -> bool,
    ) -> Option<End> {
        let frames = self.graph.geometry.cards.iter().enumerate();
        let pins = frames.flat_map(|(card, frame)| {
            frame.pins.iter().map(move |&(pin, at)| (End { card, pin }, at))
        });
        let near = pins.map(|(end, at)| (end, view.to_screen(at).distance(pointer)));
        let near = near.filter(|&(end, distance)| distance <= reach && is_wanted(end));
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(end, _)| end)
    }

    fn target_at(&self, view: View, pointer: Pos2) -> Target {
        let (geometry, point) = (&self.graph.geometry, view.to_canvas(pointer));
        let card = self.graph.stacking().rfind(|&card| geometry.cards[card].area.contains(point));
        let is_uncovered = |end: End| card.is_none_or(|card| card == end.card);
        if let Some(end) =
            self.pin_near(view, pointer, REACH * view.camera.zoom.clamp(0.4, 1.2), is_uncovered)
        {
            return Target::Pin(end);
        }
        if let Some(card) = card {
            let field = geometry.cards[card].fields.iter().find(|(_, area)| area.contains(point));
            return field.map_or(Target::Card(card), |&(row, area)| Target::Field {
                card,
                row,
                area,
            });
        }
        if let Some(comment) = geometry.comments.iter().rposition(|area| area.contains(point)) {
            return Target::Comment(comment);
        }
        let is_touched = |&(wire, primitive): &(&Wire, &Primitive)| {
            let Primitive::Curve { points: curve, .. } = *primitive else { return false };
            let is_near = |step: u8| {
                view.to_screen(point_on(curve, f32::from(step) / 200.0)).distance(pointer)
                    < REACH / 2.0
            };
            !wire.is_mention
                && Rect::from_points(&curve.map(|it| view.to_screen(it)))
                    .expand(REACH)
                    .contains(pointer)
                && (0..=200).any(is_near)
        };
        let mut wires = self.graph.diagram.wires.iter().zip(&self.graph.wires);
        wires.find(is_touched).map_or(Target::Nothing, |(&wire, _)| Target::Wire(wire))
    }

    /// Says what a port is for and what it last held, or what is wrong with a node.
    fn explain(&self, response: &egui::Response, hovered: &Target, live: &live::Live) {
        let (card, pin) = match *hovered {
            Target::Pin(End { card, pin }) => (card, Some(pin)),
            Target::Field { card, row, .. } => (card, Some(Pin::Input(row))),
            Target::Card(card) => (card, None),
            _ => return,
        };
        let last = pin.and_then(|pin| live.values.get(&End { card, pin }));
        let card = &self.graph.diagram.cards[card];
        let (title, help) = match pin {
            Some(Pin::Input(row)) => (
                format!("{}: {}", card.inputs[row].slot, card.inputs[row].ty),
                &card.inputs[row].help,
            ),
            Some(Pin::Output(row)) => (
                format!("{}: {}", card.outputs[row].name, card.outputs[row].ty),
                &card.outputs[row].help,
            ),
            Some(Pin::Exit(row)) => (card.exits[row].slot.to_string(), &card.exits[row].help),
            _ if card.error.is_some() && !self.graph.selection.contains(&card.id) => {
                (card.id.clone(), &String::new())
            }
            _ => return,
        };
        if response.ctx.input(|input| input.pointer.time_since_last_movement()) < 0.5 {
            return;
        }
        egui::show_tooltip_at_pointer(
            &response.ctx,
            response.layer_id,
            response.id.with("help"),
            |ui| {
                ui.set_max_width(320.0);
                ui.label(bold(title));
                if !help.is_empty() {
                    ui.label(dim(help));
                }
                if let Some(Pin::Input(row)) = pin
                    && let Content::Broken(from) = &card.inputs[row].content
                {
                    ui.label(
                        RichText::new(format!("Wired to {from}, which gives nothing"))
                            .color(style::ERROR),
                    );
                }
                last.into_iter().for_each(|last| {
                    _ = ui.label(RichText::new(format!("Last: {last}")).color(style::LIVE))
                });
                card.error.iter().for_each(|error| {
                    _ = ui.label(RichText::new(capitalised(error)).color(style::ERROR))
                });
            },
        );
    }

    fn pan(&mut self, by: Vec2) {
        let camera = self.graph.camera(self.canvas_area.size());
        camera.corner -= by / camera.zoom;
    }

    pub(super) fn zoom(&mut self, factor: f32, about: Pos2) {
        let camera = self.graph.camera(self.canvas_area.size());
        *camera = camera.zoomed(factor, about - self.canvas_area.min);
    }

    pub(super) fn zoom_percent(&mut self) -> f32 {
        (100.0 * self.view().camera.zoom).round()
    }

    fn ids_within(&self, area: Rect) -> impl Iterator<Item = String> {
        self.graph
            .areas()
            .filter(move |(_, own)| area.intersects(rect(*own)))
            .map(|(id, _)| id.clone())
    }
}
