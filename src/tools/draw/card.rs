//! The draw list of a card.

use super::area::{Area, sum};
use super::draw_list::{DrawList, Primitive, pin_type};
use super::face::{
    CAPTION_RISE, FIELD_PADDING, Face, Field, MARGIN, NOTE_PADDING, Row, SPACING, SWATCH_ROOM,
    TITLE_Y,
};
use super::geometry::{CardFrame, Geometry};
use super::text::Style;
use super::theme;
use crate::base::{Color, Type};
use crate::tools::diagram::{Card, Content, Diagram, End, Pin, Point};

pub const RADIUS: f32 = 7.0;

pub fn card_draw_list(diagram: &Diagram, geometry: &Geometry, index: usize) -> DrawList {
    let (card, frame) = (&diagram.cards[index], &geometry.cards[index]);
    let (face, corner) = (Face::of(card), frame.area.min);
    let mut draw_list = DrawList::default();
    add_body(&mut draw_list, card, &face, frame);
    for row in &face.rows {
        let at = sum(corner, face.port(row));
        let inward =
            if row.pin.is_output() { -MARGIN - Style::PLAIN.width(&row.label) } else { MARGIN };
        draw_list.label(sum(at, [inward, 0.0]), &row.label, Style::PLAIN, label_color(card, row));
        if let (Pin::Input(input), Some(field)) = (row.pin, &row.field) {
            add_field(&mut draw_list, field, &card.inputs[input].content, corner, at[1]);
        }
        let end = End { card: index, pin: row.pin };
        match pin_type(diagram, end) {
            _ if !row.has_port => {}
            Some(ty) => add_data_port(&mut draw_list, at, ty, geometry.is_wired(end)),
            None => {
                add_arrows(&mut draw_list, at, arrow_color(card, row.pin, geometry.is_wired(end)))
            }
        }
    }
    if !card.is_reached {
        draw_list.groups.iter_mut().flatten().for_each(Primitive::dim);
    }
    draw_list
}

fn add_body(draw_list: &mut DrawList, card: &Card, face: &Face, frame: &CardFrame) {
    let CardFrame { area, title, .. } = *frame;
    let below_title = if area == title { RADIUS } else { 0.0 };
    draw_list.fill(area, [RADIUS; 4], theme::CARD);
    let title_color = theme::card_color(card);
    draw_list.fill(title, [RADIUS, RADIUS, below_title, below_title], title_color);

    draw_list.lines(sum(title.min, [MARGIN, TITLE_Y]), &face.title, Style::TITLE, theme::TEXT);
    let start = [title.min[0] + MARGIN, title.max[1] - CAPTION_RISE];
    draw_list.label(start, &face.type_name, Style::CAPTION, title_color.mix(theme::TEXT, 0.6));
    let after_type = sum(start, [Style::CAPTION.width(&face.type_name) + SPACING, 0.0]);
    draw_list.label(after_type, &face.id, Style::CAPTION, title_color.mix(theme::TEXT, 0.82));

    if let Some((note, lines)) = &face.note {
        let note = note.moved(area.min);
        draw_list.fill(note, [0.0, 0.0, RADIUS, RADIUS], theme::NOTE_GROUND);
        let start = sum(note.min, [MARGIN, NOTE_PADDING + Style::SMALL.line_height / 2.0]);
        draw_list.lines(start, lines, Style::SMALL, theme::NOTE);
    }
    draw_list.outlined(area, RADIUS, Color::CLEAR, border(card));
}

pub fn border(card: &Card) -> (f32, Color) {
    if card.error.is_some() { (2.0, theme::ERROR) } else { (1.0, theme::BORDER) }
}

fn label_color(card: &Card, row: &Row) -> Color {
    match row.pin {
        Pin::Exit(exit) if card.exits[exit].broken.is_some() => theme::ERROR,
        Pin::Exit(exit) if card.exits[exit].is_spare => theme::DIM_TEXT,
        Pin::Exit(_) | Pin::FlowIn => theme::TEXT,
        Pin::Input(input) => match card.inputs[input].content {
            Content::Missing | Content::Broken(_) => theme::ERROR,
            Content::Default(_) => theme::DIM_TEXT,
            _ => theme::LABEL,
        },
        Pin::Output(_) => theme::LABEL,
    }
}

/// `y` is the middle of the first line.
fn add_field(draw_list: &mut DrawList, field: &Field, content: &Content, corner: Point, y: f32) {
    if field.lines.is_empty() {
        return;
    }
    let (ground, ink) = match content {
        Content::Expression(_) => (theme::EXPRESSION_FIELD, theme::EXPRESSION),
        Content::Missing | Content::Broken(_) => (theme::ERROR_FIELD, theme::ERROR),
        Content::Default(_) => (theme::QUIET_FIELD, theme::DIM_TEXT),
        Content::Literal(_) | Content::Wired => (theme::FIELD, theme::TEXT),
    };
    let area = field.area.moved(corner);
    draw_list.fill(area, [4.0; 4], ground);
    let mut left = area.min[0] + FIELD_PADDING;
    if let Some(fill) = field.swatch {
        let area = Area::at([left, y - 6.0], [12.0; 2]);
        draw_list.outlined(area, 2.0, fill, (1.0, theme::BORDER));
        left += SWATCH_ROOM;
    }
    draw_list.lines([left, y], &field.lines, Style::PLAIN, ink);
}

/// A dot, a square for a list, or a diamond for a map.
fn add_data_port(draw_list: &mut DrawList, center: Point, ty: &Type, is_wired: bool) {
    let color = theme::type_color(ty);
    let (fill, stroke) = (if is_wired { color } else { theme::CARD }, Some((1.6, color)));
    match ty {
        Type::List(_) => {
            let area = Area::at(center, [0.0; 2]).grown(4.0);
            draw_list.push(Primitive::Box { area, radii: [1.0; 4], fill, stroke });
        }
        // A polygon has no outline, so a larger one lies under it.
        Type::Map(_) => {
            for (reach, fill) in [(6.4, color), (4.1, fill)] {
                let corners = [[0.0, -reach], [reach, 0.0], [0.0, reach], [-reach, 0.0]];
                draw_list.push(Primitive::Polygon {
                    points: corners.map(|it| sum(center, it)).into(),
                    fill,
                });
            }
        }
        _ => draw_list.push(Primitive::Dot { center, radius: 4.2, fill, stroke }),
    }
}

fn arrow_color(card: &Card, pin: Pin, is_wired: bool) -> Color {
    match pin {
        Pin::Exit(exit) if card.exits[exit].broken.is_some() => theme::ERROR,
        Pin::Exit(exit) if card.exits[exit].is_spare => theme::dimmed(theme::LABEL),
        _ if is_wired => theme::FLOW,
        _ => theme::LABEL,
    }
}

fn add_arrows(draw_list: &mut DrawList, center: Point, fill: Color) {
    for left in [-6.5, 0.0] {
        let corners = [[left, -6.0], [left + 7.5, 0.0], [left, 6.0]];
        draw_list
            .push(Primitive::Polygon { points: corners.map(|it| sum(center, it)).into(), fill });
    }
}
