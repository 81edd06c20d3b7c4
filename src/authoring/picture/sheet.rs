//! A whole graph under a heading, ready to be written to a file.

use super::area::{Area, snapped_up};
use super::arrange::arrange;
use super::card::grouped_card_marks;
use super::curve::point_on;
use super::geometry::Geometry;
use super::marks::{Mark, Marks, grouped_comment_marks, wire_mark};
use super::text::Style;
use super::theme;
use crate::authoring::diagram::{Diagram, Point};

const BORDER: f32 = 40.0;
/// `layout` may hold any number, and much beyond this a card's size is lost in rounding.
const FARTHEST: f32 = 3e7;

pub struct Sheet {
    pub(super) title: String,
    pub(super) area: Area,
    pub(super) marks: Marks,
}

impl Sheet {
    pub fn of(diagram: &Diagram) -> Sheet {
        let mut places = arrange(diagram);
        for edge in places.cards.iter_mut().chain(&mut places.comments).flatten() {
            *edge = edge.clamp(-FARTHEST, FARTHEST);
        }
        let geometry = Geometry::new(diagram, &places);
        let wires: Vec<Mark> =
            diagram.wires.iter().map(|wire| wire_mark(diagram, &geometry, wire)).collect();
        let drawn = wires.iter().filter_map(curve_bounds).fold(geometry.bounds(), Area::union);

        let mut marks = Marks::default();
        let heading = add_heading(&mut marks, diagram, drawn);
        for comment in 0..diagram.comments.len() {
            marks.groups.extend(grouped_comment_marks(diagram, &geometry, comment).groups);
        }
        wires.into_iter().for_each(|wire| marks.push(wire));
        for card in 0..diagram.cards.len() {
            marks.groups.extend(grouped_card_marks(diagram, &geometry, card).groups);
        }
        let Area { min, max } = drawn.union(heading).grown(BORDER);
        let area = Area { min: min.map(|edge| -snapped_up(-edge) + 0.0), max: max.map(snapped_up) };
        Sheet { title: diagram.name.clone(), area, marks }
    }

    pub(super) fn size(&self) -> Point {
        self.area.size()
    }
}

fn curve_bounds(mark: &Mark) -> Option<Area> {
    let Mark::Curve { points, .. } = mark else { return None };
    Area::around((0..=8).map(|step| Area::at(point_on(*points, step as f32 / 8.0), [0.0; 2])))
}

/// Writes the name and `about` above what is `drawn`, and gives their area.
fn add_heading(marks: &mut Marks, diagram: &Diagram, drawn: Area) -> Area {
    let (name, kind) = (Style::HEADING.cut(&diagram.name, 1600.0), diagram.kind.key());
    let about = match diagram.about.trim() {
        "" => Vec::new(),
        about => Style::PROSE.wrap(about, drawn.size()[0].clamp(520.0, 900.0), 30),
    };
    let height = Style::HEADING.line_height + about.len() as f32 * Style::PROSE.line_height;
    let [left, top] = [drawn.min[0], drawn.min[1] - height - 30.0];

    let kind_indent = Style::HEADING.width(&name) + 14.0;
    marks.label([left, top + 12.0], &name, Style::HEADING, theme::TEXT);
    marks.label([left + kind_indent, top + 15.5], kind, Style::PROSE, theme::DIM_TEXT);
    let first_line = top + Style::HEADING.line_height + Style::PROSE.line_height / 2.0;
    marks.lines([left, first_line], &about, Style::PROSE, theme::LABEL);
    let width = Style::PROSE.widest(&about).max(kind_indent + Style::PROSE.width(kind));
    Area::at([left, top], [width, height])
}
