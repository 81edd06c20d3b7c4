//! The few shapes that a picture is made of, and those of wires and comments.

use super::area::{Area, sum};
use super::face::{COMMENT_PADDING, comment_face};
use super::geometry::Geometry;
use super::text::Style;
use super::theme;
use crate::base::{Color, Type};
use crate::tools::diagram::{Diagram, End, Pin, Point, Wire};

/// A stroke is a width and a colour, and is centred on the outline.
#[derive(Clone, Debug, PartialEq)]
pub enum Primitive {
    /// `radii` go clockwise from the top left.
    Box {
        area: Area,
        radii: [f32; 4],
        fill: Color,
        stroke: Option<(f32, Color)>,
    },
    Dot {
        center: Point,
        radius: f32,
        fill: Color,
        stroke: Option<(f32, Color)>,
    },
    /// Convex, and clockwise.
    Polygon {
        points: Vec<Point>,
        fill: Color,
    },
    /// A cubic Bézier curve whose colour fades from one end to the other.
    Curve {
        points: [Point; 4],
        width: f32,
        from: Color,
        to: Color,
        is_dashed: bool,
    },
    /// One line. `at` is its left end, in the middle of its height.
    Label {
        at: Point,
        text: String,
        size: f32,
        color: Color,
        is_bold: bool,
    },
}

impl Primitive {
    /// The length of a dash, and of the gap after it.
    pub const DASHES: [f32; 2] = [5.0, 4.0];

    pub(super) fn dim(&mut self) {
        let dim = |color: &mut Color| *color = theme::dimmed(*color);
        match self {
            Primitive::Box { fill, stroke, .. } | Primitive::Dot { fill, stroke, .. } => {
                dim(fill);
                stroke.iter_mut().for_each(|(_, color)| dim(color));
            }
            Primitive::Curve { from, to, .. } => [from, to].into_iter().for_each(dim),
            Primitive::Polygon { fill: color, .. } | Primitive::Label { color, .. } => dim(color),
        }
    }
}

/// Primitives from back to front. The lines of a wrapped text are one group; any other is alone.
#[derive(Default)]
pub struct DrawList {
    pub groups: Vec<Vec<Primitive>>,
}

impl DrawList {
    pub fn push(&mut self, primitive: Primitive) {
        self.groups.push(vec![primitive]);
    }

    pub fn fill(&mut self, area: Area, radii: [f32; 4], fill: Color) {
        self.push(Primitive::Box { area, radii, fill, stroke: None });
    }

    pub fn outlined(&mut self, area: Area, radius: f32, fill: Color, stroke: (f32, Color)) {
        self.push(Primitive::Box { area, radii: [radius; 4], fill, stroke: Some(stroke) });
    }

    pub fn label(&mut self, at: Point, text: &str, style: Style, color: Color) {
        self.lines(at, &[text.into()], style, color);
    }

    /// `at` is that of the first line.
    pub fn lines(&mut self, at: Point, lines: &[String], style: Style, color: Color) {
        let labels = lines.iter().enumerate().map(|(row, line)| Primitive::Label {
            at: sum(at, [0.0, row as f32 * style.line_height]),
            text: line.clone(),
            size: style.size,
            color,
            is_bold: style.is_bold,
        });
        if lines.iter().any(|line| !line.is_empty()) {
            self.groups.push(labels.collect());
        }
    }

    pub fn primitives(&self) -> impl Iterator<Item = &Primitive> {
        self.groups.iter().flatten()
    }
}

/// The type of a data port; `None` for a flow port.
pub(super) fn pin_type(diagram: &Diagram, end: End) -> Option<&Type> {
    let card = &diagram.cards[end.card];
    match end.pin {
        Pin::FlowIn | Pin::Exit(_) => None,
        Pin::Input(row) => Some(card.inputs.get(row).map_or(&Type::Any, |input| &input.ty)),
        Pin::Output(row) => Some(card.outputs.get(row).map_or(&Type::Any, |output| &output.ty)),
    }
}

pub fn pin_color(diagram: &Diagram, end: End) -> Color {
    pin_type(diagram, end).map_or(theme::FLOW, theme::type_color)
}

pub fn wire_primitive(diagram: &Diagram, geometry: &Geometry, wire: &Wire) -> Primitive {
    let [from, to] = [wire.from, wire.to].map(|end| pin_color(diagram, end));
    let (width, from, to) = match wire.to.pin {
        Pin::FlowIn => (2.2, theme::FLOW_WIRE, theme::FLOW_WIRE),
        // The expression stands between the two ports, so the input's type says nothing of the wire.
        _ if wire.is_mention => {
            let faint = from.mix(theme::BACKGROUND, 0.2);
            (1.2, faint, faint)
        }
        _ => (2.0, from, to),
    };
    let points = geometry.curve(wire);
    let mut primitive = Primitive::Curve { points, width, from, to, is_dashed: wire.is_mention };
    if [wire.from, wire.to].iter().any(|end| !diagram.cards[end.card].is_reached) {
        primitive.dim();
    }
    primitive
}

pub fn comment_draw_list(diagram: &Diagram, geometry: &Geometry, at: usize) -> DrawList {
    let (area, (_, lines)) = (geometry.comments[at], comment_face(&diagram.comments[at].text));
    let mut draw_list = DrawList::default();
    draw_list.outlined(area, 3.0, theme::COMMENT, (1.0, theme::COMMENT_BORDER));
    let start = sum(area.min, [COMMENT_PADDING, COMMENT_PADDING + Style::PROSE.line_height / 2.0]);
    draw_list.lines(start, &lines, Style::PROSE, theme::COMMENT_TEXT);
    draw_list
}
