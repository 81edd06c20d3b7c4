//! Paints a diagram's draw lists with egui.

use egui::epaint::{PathShape, PathStroke};
use egui::{Color32, CornerRadius, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};

use super::live::Live;
use super::{Target, View};
use crate::editor::open_graph::OpenGraph;
use crate::editor::style::{self, paint};
use crate::editor::widgets::marked;
use crate::tools::diagram::{End, Pin, Point, Wire};
use crate::tools::draw::{
    DrawList, Primitive, card_at_zoom, comment_at_zoom, curve_between, frame_ground, frame_title,
    pin_color, point_on, theme,
};

/// Smaller text cannot be read, and is left out.
const SMALLEST_TEXT: f32 = 4.0;
pub const CARD_RADIUS: f32 = 8.0;

pub struct Brush<'a> {
    pub painter: Painter,
    pub view: View,
    pub graph: &'a OpenGraph,
}

impl Brush<'_> {
    pub fn grid(&self) {
        let (View { area, camera }, visible) = (self.view, self.view.visible());
        let levels = [(theme::GRID_STEP, theme::GRID), (theme::GRID_MAJOR_STEP, theme::GRID_MAJOR)];
        for (step, color) in levels.into_iter().filter(|(step, _)| step * camera.zoom >= 9.0) {
            let lines = |axis: usize| {
                let [first, last] =
                    [visible.min, visible.max].map(|corner| (corner[axis] / step).ceil() as i64);
                (first..last).take(2000).map(move |line| {
                    self.view.to_screen([line as f32 * step; 2])[axis].round() + 0.5
                })
            };
            let stroke = Stroke::new(1.0, paint(color));
            lines(0).for_each(|x| _ = self.painter.vline(x, area.y_range(), stroke));
            lines(1).for_each(|y| _ = self.painter.hline(area.x_range(), y, stroke));
        }
    }

    fn draw(&self, draw_list: &DrawList) {
        draw_list.primitives().for_each(|primitive| self.primitive(primitive));
    }

    fn primitive(&self, primitive: &Primitive) {
        let (view, zoom) = (self.view, self.view.camera.zoom);
        let outline = |stroke: &Option<(f32, _)>| {
            stroke.map_or(Stroke::NONE, |(width, color)| Stroke::new(width * zoom, paint(color)))
        };
        match primitive {
            Primitive::Box { area, radii, fill, stroke } => {
                let [nw, ne, se, sw] = radii.map(|radius| (radius * zoom).round() as u8);
                let radii = CornerRadius { nw, ne, sw, se };
                let (area, fill) = (view.rect(*area), paint(*fill));
                self.painter.rect(area, radii, fill, outline(stroke), StrokeKind::Middle);
            }
            Primitive::Dot { center, radius, fill, stroke } => {
                let center = view.to_screen(*center);
                self.painter.circle(center, radius * zoom, paint(*fill), outline(stroke));
            }
            Primitive::Polygon { points, fill } => {
                let points = points.iter().map(|point| view.to_screen(*point)).collect();
                self.painter.add(Shape::convex_polygon(points, paint(*fill), Stroke::NONE));
            }
            Primitive::Curve { points, width, from, to, is_dashed } => {
                self.curve(*points, width * zoom, [*from, *to].map(paint), *is_dashed);
            }
            Primitive::Label { at, text, size, color, is_bold } if size * zoom >= SMALLEST_TEXT => {
                self.label(*at, text, *size, paint(*color), *is_bold);
            }
            Primitive::Label { .. } => {}
        }
    }

    /// Font sizes and glyph positions are rounded, so a label is squeezed if it would be too wide.
    fn label(&self, at: Point, text: &str, size: f32, color: Color32, is_bold: bool) {
        let zoom = self.view.camera.zoom;
        let room = crate::tools::draw::text_width(text, size, is_bold) * zoom;
        let lay_out =
            |size: f32| self.painter.layout_no_wrap(text.into(), style::font(size, is_bold), color);
        let galley = lay_out((size * zoom).round());
        let squeeze = ((room + 3.0 * zoom) / galley.size().x.max(1.0)).min(1.0);
        let corner = self.view.to_screen(at) - vec2(0.0, squeeze * galley.size().y / 2.0);
        let mut shape = Shape::galley(Pos2::ZERO, galley, color);
        if squeeze < 1.0 {
            shape.transform(egui::emath::TSTransform::from_scaling(squeeze));
        }
        shape.translate(corner.to_vec2());
        self.painter.add(shape);
    }

    fn curve(&self, curve: [Point; 4], width: f32, [from, to]: [Color32; 2], is_dashed: bool) {
        const PIECES: u8 = 40;
        let hull = curve.map(|point| self.view.to_screen(point));
        if !Rect::from_points(&hull).expand(width).intersects(self.view.area) {
            return;
        }
        let along =
            |piece: u8| self.view.to_screen(point_on(curve, f32::from(piece) / f32::from(PIECES)));
        let (points, [start, .., end]): (Vec<Pos2>, _) = ((0..=PIECES).map(along).collect(), hull);
        if is_dashed && start.distance(end) < 20_000.0 {
            let [dash, gap] =
                Primitive::DASHES.map(|length| (length * self.view.camera.zoom).max(2.0));
            self.painter.extend(Shape::dashed_line(&points, Stroke::new(width, from), dash, gap));
            return;
        }
        let fade = move |_, point: Pos2| {
            let share = (point - start).dot(end - start) / (end - start).length_sq().max(1.0);
            from.lerp_to_gamma(to, share.clamp(0.0, 1.0))
        };
        let stroke =
            if from == to { PathStroke::new(width, from) } else { PathStroke::new_uv(width, fade) };
        self.painter.add(PathShape::line(points, stroke));
    }

    /// What lies beneath the wires.
    pub fn frames(&self) {
        for (frame, &area) in self.graph.geometry.frames.iter().enumerate() {
            self.draw(&frame_ground(area, self.view.camera.zoom));
            if self.graph.is_frame_selected(frame) {
                self.ring(self.view.rect(area), style::ACCENT);
            }
        }
    }

    pub fn wires(&self, lifted: Option<Wire>, live: &Live) {
        let (graph, zoom) = (self.graph, self.view.camera.zoom);
        let wires = graph.diagram.wires.iter().zip(&graph.wires).zip(&live.wires);
        for ((wire, primitive), glow) in wires.filter(|((wire, _), _)| Some(**wire) != lifted) {
            let Primitive::Curve { points, width, from, to, is_dashed } = *primitive else {
                continue;
            };
            if graph.selected_wire == Some(*wire) {
                self.curve(points, (width + 5.0) * zoom, [style::ACCENT; 2], false);
            }
            let is_flow = wire.to.pin == Pin::FlowIn;
            let lit = [from, to].map(|color| if is_flow { style::LIVE } else { paint(color) });
            if *glow > 0.0 && !is_dashed {
                let halo = lit.map(|it| it.gamma_multiply(0.28 * glow));
                self.curve(points, (width + 7.0) * zoom, halo, false);
            }
            let colors = [(from, lit[0]), (to, lit[1])]
                .map(|(usual, lit)| paint(usual).lerp_to_gamma(lit, *glow));
            self.curve(points, (width + glow) * zoom, colors, is_dashed);
        }
    }

    pub fn cards(&self, hovered: &Target) {
        let (graph, visible) = (self.graph, self.view.visible().grown(20.0));
        let (diagram, geometry) = (&graph.diagram, &graph.geometry);
        for (&area, frame) in geometry.frames.iter().zip(&diagram.frames) {
            self.draw(&frame_title(area, &frame.title, self.view.camera.zoom));
        }
        for (comment, area) in
            geometry.comments.iter().enumerate().filter(|(_, area)| area.overlaps(visible))
        {
            self.draw(&comment_at_zoom(diagram, geometry, comment, self.view.camera.zoom));
            if graph.selection.contains(&diagram.comments[comment].id) {
                self.ring(self.view.rect(*area), style::ACCENT);
            }
        }
        for card in graph.paint_order().filter(|&card| geometry.cards[card].area.overlaps(visible))
        {
            if graph.selection.contains(&diagram.cards[card].id) {
                self.ring(self.view.rect(geometry.cards[card].area), style::ACCENT);
            }
            self.draw(&card_at_zoom(diagram, geometry, card, self.view.camera.zoom));
        }
        let stroke = Stroke::new(1.0, style::ACCENT);
        match *hovered {
            Target::Field { area, .. } => {
                _ = self.painter.rect_stroke(self.view.rect(area), 3, stroke, StrokeKind::Outside)
            }
            Target::Pin(end) => self.port_ring(geometry.pin(end), 1.0),
            _ => {}
        }
    }

    pub fn port_ring(&self, port: Point, width: f32) {
        let (center, radius) = (self.view.to_screen(port), 10.0 * self.view.camera.zoom);
        self.painter.circle_stroke(center, radius, Stroke::new(width, style::ACCENT));
    }

    pub fn ring(&self, area: Rect, color: Color32) {
        let radius = CARD_RADIUS * self.view.camera.zoom;
        self.painter.rect_stroke(area, radius, Stroke::new(2.5, color), StrokeKind::Outside);
    }

    /// A wire with one end at a port and the other not connected.
    pub fn loose_wire(&self, anchor: End, other: Point, color: Option<Color32>) {
        let own = self.graph.geometry.pin(anchor);
        let is_output = anchor.pin.is_output();
        let curve = if is_output { curve_between(own, other) } else { curve_between(other, own) };
        let color = color.unwrap_or(paint(pin_color(&self.graph.diagram, anchor)));
        self.curve(curve, 2.5 * self.view.camera.zoom.max(0.6), [color; 2], false);
    }

    /// Text in a box, which keeps its size at any zoom and stays in view.
    pub fn callout(&self, corner: Pos2, text: &str, color: Color32) {
        let mut words = marked(text, 13.0, style::TEXT);
        words.wrap.max_width = 320.0;
        let galley = self.painter.layout_job(words);
        let area = Rect::from_min_size(corner, galley.size() + vec2(16.0, 10.0));
        let area = area.translate((self.view.area.shrink(4.0).max - area.max).min(vec2(0.0, 0.0)));
        style::paint_outlined(&self.painter, area, 6, style::RAISED, color);
        self.painter.galley(area.min + vec2(8.0, 5.0), galley, style::TEXT);
    }
}
