//! A whole graph under a heading, ready to be written to a file.

use super::area::{Area, snapped_up};
use super::arrange::arrange;
use super::card::card_draw_list;
use super::curve::point_on;
use super::draw_list::{DrawList, Primitive, comment_draw_list, wire_primitive};
use super::frame::{frame_ground, frame_title};
use super::geometry::Geometry;
use super::text::Style;
use super::theme;
use crate::tools::diagram::Diagram;

const BORDER: f32 = 40.0;
/// `layout` may hold any number, and much beyond this a card's size is lost in rounding.
const FARTHEST: f32 = 3e7;

pub struct Sheet {
    pub(super) title: String,
    pub(super) area: Area,
    pub(super) draw_list: DrawList,
}

impl Sheet {
    pub fn of(diagram: &Diagram) -> Sheet {
        let mut places = arrange(diagram);
        for edge in places.cards.iter_mut().chain(&mut places.comments).flatten() {
            *edge = edge.clamp(-FARTHEST, FARTHEST);
        }
        let geometry = Geometry::new(diagram, &places);
        let wires: Vec<Primitive> =
            diagram.wires.iter().map(|wire| wire_primitive(diagram, &geometry, wire)).collect();
        let drawn = wires.iter().filter_map(curve_bounds).fold(geometry.bounds(), Area::union);

        let mut draw_list = DrawList::default();
        let heading = add_heading(&mut draw_list, diagram, drawn);
        draw_list
            .groups
            .extend(geometry.frames.iter().flat_map(|&it| frame_ground(it, 1.0).groups));
        for comment in 0..diagram.comments.len() {
            draw_list.groups.extend(comment_draw_list(diagram, &geometry, comment).groups);
        }
        wires.into_iter().for_each(|wire| draw_list.push(wire));
        for (&area, frame) in geometry.frames.iter().zip(&diagram.frames) {
            draw_list.groups.extend(frame_title(area, &frame.title, 1.0).groups);
        }
        for card in 0..diagram.cards.len() {
            draw_list.groups.extend(card_draw_list(diagram, &geometry, card).groups);
        }
        let Area { min, max } = drawn.union(heading).grown(BORDER);
        let area = Area { min: min.map(|edge| -snapped_up(-edge) + 0.0), max: max.map(snapped_up) };
        Sheet { title: diagram.name.clone(), area, draw_list }
    }
}

fn curve_bounds(primitive: &Primitive) -> Option<Area> {
    let Primitive::Curve { points, .. } = primitive else { return None };
    Area::around((0..=8).map(|step| Area::at(point_on(*points, step as f32 / 8.0), [0.0; 2])))
}

/// Writes the name and `about` above what is `drawn`, and gives their area.
fn add_heading(draw_list: &mut DrawList, diagram: &Diagram, drawn: Area) -> Area {
    let (name, kind) = (Style::HEADING.cut(&diagram.name, 1600.0), diagram.kind.key());
    let about = match diagram.about.trim() {
        "" => Vec::new(),
        about => Style::PROSE.wrap(about, drawn.size()[0].clamp(520.0, 900.0), 30),
    };
    let height = Style::HEADING.line_height + about.len() as f32 * Style::PROSE.line_height;
    let [left, top] = [drawn.min[0], drawn.min[1] - height - 30.0];

    let kind_indent = Style::HEADING.width(&name) + 14.0;
    draw_list.label([left, top + 12.0], &name, Style::HEADING, theme::TEXT);
    draw_list.label([left + kind_indent, top + 15.5], kind, Style::PROSE, theme::DIM_TEXT);
    let first_line = top + Style::HEADING.line_height + Style::PROSE.line_height / 2.0;
    draw_list.lines([left, first_line], &about, Style::PROSE, theme::LABEL);
    let width = Style::PROSE.widest(&about).max(kind_indent + Style::PROSE.width(kind));
    Area::at([left, top], [width, height])
}
