//! Levels of detail. From far out, a card is only its colour and its title, in letters that can still be read.

use super::area::Area;
use super::card::{RADIUS, border, card_draw_list};
use super::draw_list::{DrawList, Primitive, comment_draw_list};
use super::geometry::Geometry;
use super::text::Style;
use super::theme;
use crate::base::Color;
use crate::tools::diagram::Diagram;

/// Below this zoom, the words in a card's rows are too small to read.
const LEAST_DETAILED: f32 = 0.55;
/// The sizes that a title is tried at, in points of the screen.
const SIZES: [f32; 6] = [12.0, 11.0, 10.0, 9.0, 8.0, 7.0];
/// Round a title, in points of the screen.
const PADDING: f32 = 1.5;

/// A card as it is shown with `zoom` points of the screen to a unit of the canvas.
pub fn card_at_zoom(diagram: &Diagram, geometry: &Geometry, index: usize, zoom: f32) -> DrawList {
    if zoom >= LEAST_DETAILED {
        return card_draw_list(diagram, geometry, index);
    }
    let (card, area) = (&diagram.cards[index], geometry.cards[index].area);
    let (mut draw_list, (width, color)) = (DrawList::default(), border(card));
    draw_list.outlined(
        area,
        RADIUS,
        theme::card_color(card),
        (width * LEAST_DETAILED / zoom, color),
    );
    add_words(&mut draw_list, &card.title, area, zoom, theme::TEXT);
    if !card.is_reached {
        draw_list.groups.iter_mut().flatten().for_each(Primitive::dim);
    }
    draw_list
}

pub fn comment_at_zoom(
    diagram: &Diagram,
    geometry: &Geometry,
    index: usize,
    zoom: f32,
) -> DrawList {
    if zoom >= LEAST_DETAILED {
        return comment_draw_list(diagram, geometry, index);
    }
    let (mut draw_list, area) = (DrawList::default(), geometry.comments[index]);
    draw_list.outlined(area, 3.0, theme::COMMENT, (1.0, theme::COMMENT_BORDER));
    add_words(&mut draw_list, &diagram.comments[index].text, area, zoom, theme::COMMENT_TEXT);
    draw_list
}

/// Writes a text in the middle of an area, as large as fits with no word broken. At the least size it may be cut.
fn add_words(draw_list: &mut DrawList, text: &str, area: Area, zoom: f32, color: Color) {
    let [width, height] = area.grown(-PADDING / zoom).size();
    let mut best = None;
    for size in SIZES.map(|size| size / zoom) {
        let style = Style { size, is_bold: false, line_height: 1.1 * size };
        if height < 0.8 * size || width < 2.0 * size {
            continue;
        }
        let lines = style.wrap(text, width, (height / style.line_height) as usize);
        let splits_word = |pair: &[String]| {
            pair[0].ends_with(char::is_alphanumeric) && pair[1].starts_with(char::is_lowercase)
        };
        let is_whole = !lines.windows(2).any(splits_word) && !lines.concat().ends_with('…');
        best = Some((style, lines));
        if is_whole {
            break;
        }
    }
    let Some((style, lines)) = best else { return };
    let [x, y] = area.center();
    let top = y - (lines.len() - 1) as f32 * style.line_height / 2.0;
    draw_list.lines([x - style.widest(&lines) / 2.0, top], &lines, style, color);
}
