//! The shape and the draw lists of a frame.

use super::area::{Area, snapped_up};
use super::draw_list::DrawList;
use super::text::Style;
use super::theme;

/// Between a frame's edge and what it holds.
const PADDING: f32 = 20.0;
/// The height of the strip that has the title.
const HEADER: f32 = 30.0;
const RADIUS: f32 = 12.0;
const WIDEST_TITLE: f32 = 900.0;
const TITLE: Style = Style { size: 20.0, is_bold: true, line_height: 28.0 };
/// From far out a title is kept at the larger of these sizes, in points of the screen, or shrunk to the smaller to fit.
const SIZES_ON_SCREEN: [f32; 2] = [9.0, 13.0];

/// The area of a frame round `contents`.
pub fn frame_around(contents: Area, title: &str) -> Area {
    let Area { min: [left, top], max: [right, bottom] } = contents.grown(PADDING);
    let least_width = snapped_up(TITLE.width(title).min(WIDEST_TITLE) + 2.0 * PADDING + 1.0);
    Area { min: [left, top - HEADER], max: [right.max(left + least_width), bottom] }
}

/// What lies beneath the wires.
pub fn frame_ground(frame: Area, zoom: f32) -> DrawList {
    let mut draw_list = DrawList::default();
    draw_list.outlined(frame, RADIUS, theme::FRAME, ((1.0 / zoom).max(1.5), theme::FRAME_BORDER));
    draw_list
}

fn title_style(frame: Area, title: &str, zoom: f32) -> Style {
    let [least, most] = SIZES_ON_SCREEN.map(|size| (size / zoom).max(TITLE.size));
    let fitting =
        TITLE.size * (frame.size()[0] - 2.0 * PADDING - 1.0) / TITLE.width(title).max(1.0);
    let size = fitting.max(least).min(most);
    Style { size, line_height: size * TITLE.line_height / TITLE.size, ..TITLE }
}

/// The strip that has the title. From far out it reaches above the frame.
pub fn frame_header(frame: Area, title: &str, zoom: f32) -> Area {
    let bottom = frame.min[1] + HEADER + PADDING / 2.0;
    let top = frame.min[1].min(bottom - title_style(frame, title, zoom).line_height);
    Area { min: [frame.min[0], top], max: [frame.max[0], bottom] }
}

/// What lies over the wires, so that none strikes it through.
pub fn frame_title(frame: Area, title: &str, zoom: f32) -> DrawList {
    let (style, header) = (title_style(frame, title, zoom), frame_header(frame, title, zoom));
    let text = style.cut(title, frame.size()[0] - 2.0 * PADDING);
    let tab = Area::at(header.min, [style.width(&text) + 2.0 * PADDING, header.size()[1]]);
    let mut draw_list = DrawList::default();
    draw_list.fill(tab, [RADIUS, 0.0, RADIUS, 0.0], theme::FRAME_BORDER);
    draw_list.label([header.min[0] + PADDING, header.center()[1]], &text, style, theme::TEXT);
    draw_list
}
