//! The canvas: the open graph's picture, and what the pointer and the keys do to it.

mod controls;
mod coverage;
mod field;
mod gestures;
mod heat;
mod hit_test;
mod live;
mod menu;
mod minimap;
mod paint;
mod palette;
mod tooltip;
mod wire_drag;

use egui::{Align2, Context, Pos2, Rect, Response, Ui, Vec2, vec2};

pub use field::FieldEditor;
pub use live::Live;
pub use menu::selection_details;

use super::open_graph::{Camera, OpenGraph};

use super::{Command, Project, style};
use crate::tools::diagram::{Content, Point};
use crate::tools::draw::Area;

use gestures::Gesture;
use hit_test::{Target, target_at};
use paint::Brush;
use palette::Palette;

pub struct Canvas {
    /// Where it is on the screen.
    pub area: Rect,
    snaps: bool,
    gesture: Gesture,
    palette: Option<Palette>,
    pub field: Option<FieldEditor>,
}

/// Where the canvas is on the screen, and what part of it shows.
#[derive(Clone, Copy)]
pub struct View {
    area: Rect,
    camera: Camera,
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

impl Default for Canvas {
    fn default() -> Self {
        let area = Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0));
        Self { area, snaps: true, gesture: Gesture::None, palette: None, field: None }
    }
}

impl Canvas {
    pub fn view(&self, graph: &mut OpenGraph) -> View {
        View { area: self.area, camera: *graph.camera(self.area.size()) }
    }

    /// Call this when the diagram changes: gestures and popups hold indexes into it.
    pub fn cancel_input(&mut self) {
        (self.gesture, self.field, self.palette) = (Gesture::None, None, None);
    }

    pub fn paint(&self, ui: &mut Ui, response: &Response, graph: &mut OpenGraph, live: &Live) {
        let view = self.view(graph);
        let brush = Brush { painter: ui.painter_at(view.area), view, graph };
        let pointer = response.hover_pos().filter(|_| matches!(self.gesture, Gesture::None));
        let hovered = pointer.map_or(Target::Nothing, |pointer| target_at(graph, view, pointer));
        brush.grid();
        brush.frames();
        heat::paint_glow(&brush, &live.heat);
        brush.wires(self.gesture.lifted_wire(), live);
        brush.cards(&hovered);
        heat::paint_badges(&brush, &live.heat);
        live.coverage.inspect(|covered| coverage::paint(&brush, covered));
        live.paint(&brush);
        self.gesture.paint(&brush, ui.ctx());
        if let Some(&Palette { wire: Some(end), at, .. }) = self.palette.as_ref() {
            brush.loose_wire(end, at, None);
        }
        if graph.diagram.cards.is_empty() {
            let (text, font) =
                ("Right-click, or press Shift+A, to add a node", style::font(15.0, false));
            brush.painter.text(view.area.center(), Align2::CENTER_CENTER, text, font, style::DIM);
        } else if let Some(by) =
            minimap::show(ui, graph, view, matches!(self.gesture, Gesture::Pan))
        {
            self.pan(graph, by);
        }
        if !self.has_popup() && !egui::Popup::is_any_open(ui.ctx()) {
            tooltip::show(response, graph, &hovered, live);
        }
    }

    fn has_popup(&self) -> bool {
        self.palette.is_some() || self.field.is_some()
    }

    pub fn show_palette(
        &mut self,
        context: &Context,
        graph: &mut OpenGraph,
        project: &Project,
    ) -> Option<Command> {
        let mut palette = self.palette.take()?;
        let corner = self.view(graph).to_screen(palette.at);
        let search =
            |text: &str, wire| project.analysis.offers(&graph.path, &graph.diagram, text, wire);
        let (picked, Palette { at, wire, .. }) = (palette.show(context, corner, &search), &palette);
        let add =
            |offer| graph.add_node(&project.workspace, &offer, *at, *wire, |it| self.snapped(it));
        let command = picked.map(add);
        self.palette = (!palette.is_closed).then_some(palette);
        command
    }

    pub fn open_missing_field(&mut self, graph: &mut OpenGraph, project: &Project, id: &str) {
        let (Some(card), view) = (graph.card(id), self.view(graph)) else { return };
        let is_missing =
            |row: usize| graph.diagram.cards[card].inputs[row].content == Content::Missing;
        let field = graph.geometry.cards[card].fields.iter().find(|(row, _)| is_missing(*row));
        self.field = field.map(|&(row, area)| {
            FieldEditor::new(graph, &project.analysis, card, row, view.to_screen(area.min))
        });
    }

    pub fn show_field(
        &mut self,
        context: &Context,
        graph: &OpenGraph,
        project: &Project,
    ) -> Option<Command> {
        let command = self.field.as_mut()?.show(context, graph, &project.analysis);
        command.inspect(|_| self.field = None)
    }

    /// Closes the field and returns its edit. It stays open if its text cannot be stored.
    pub fn commit_field(&mut self, graph: &OpenGraph, project: &Project) -> Option<Command> {
        self.field.as_mut()?.commit(graph, &project.analysis).ok().inspect(|_| self.field = None)
    }

    /// Under the pointer, or else in the middle of the view.
    fn insertion_point(&self, context: &Context, graph: &mut OpenGraph) -> Point {
        let pointer = context.pointer_latest_pos().filter(|point| self.area.contains(*point));
        self.snapped(self.view(graph).to_canvas(pointer.unwrap_or(self.area.center())))
    }

    fn snapped(&self, point: Point) -> Point {
        let step = if self.snaps { 10.0 } else { 1.0 };
        point.map(|along| (along / step).round() * step + 0.0)
    }

    fn pan(&self, graph: &mut OpenGraph, by: Vec2) {
        let camera = graph.camera(self.area.size());
        camera.corner -= by / camera.zoom;
    }

    fn zoom(&self, graph: &mut OpenGraph, factor: f32, about: Pos2) {
        let camera = graph.camera(self.area.size());
        *camera = camera.zoomed(factor, about - self.area.min);
    }
}
