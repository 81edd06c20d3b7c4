//! Messages for the game's author, drawn over the top of the window.

use super::macroquad_card::MacroquadCard;
use super::painter::Painter;
use super::viewport::Viewport;
use crate::base::{Color, Region};
use crate::content::fonts::{Align, Font, TextBlock};
use crate::world::Figure;

#[derive(Clone, Debug)]
pub struct Notice {
    pub title: String,
    pub lines: Vec<String>,
    pub is_error: bool,
}

const MARGIN: f64 = 10.0;
const PADDING: f64 = 12.0;

/// Its size follows the display and not the game, whose own pixels may be very large.
pub fn draw(notices: &[Notice], painter: &mut Painter<MacroquadCard>, window: [f64; 2]) {
    let scale = f64::from(macroquad::miniquad::window::dpi_scale()).max(1.0);
    let area = Region { x: 0.0, y: 0.0, width: window[0], height: window[1] };
    let viewport = Viewport { window, area, scale, is_pixel_art: false };
    let (width, mut top) = ((window[0] / scale - 2.0 * MARGIN).max(100.0), MARGIN);
    for notice in notices {
        let (figures, height) = lay_out(notice, top, width);
        painter.figures(&figures, viewport);
        top += height + MARGIN / 2.0;
    }
}

fn lay_out(notice: &Notice, top: f64, room: f64) -> (Vec<Figure<'static>>, f64) {
    let (fill, border_color) = match notice.is_error {
        true => (Color([64, 14, 20, 245]), Color([255, 107, 107, 255])),
        false => (Color([14, 48, 30, 245]), Color([63, 185, 80, 255])),
    };
    let parts = [
        (notice.title.clone(), Font::SansBold, Color::WHITE),
        (notice.lines.join("\n"), Font::Sans, Color([240, 228, 228, 255])),
    ];
    let (mut figures, mut bottom, mut widest) = (Vec::new(), top + PADDING * 0.75, 0.0_f64);
    for (text, font, color) in parts.into_iter().filter(|(text, ..)| !text.is_empty()) {
        let width = (room - 2.0 * PADDING) as f32;
        let block = TextBlock { text: text.into(), font, size: 14.0, align: Align::Left, width };
        let bounds = block.bounds();
        let center = [MARGIN + room / 2.0, bottom + bounds.height / 2.0];
        figures.push(Figure::Text { center, block, color });
        (bottom, widest) = (bottom + bounds.height, widest.max(bounds.width));
    }
    let width = if notice.is_error { room } else { widest + 2.0 * PADDING };
    let area = Region {
        x: MARGIN,
        y: top,
        width: width.round(),
        height: (bottom + PADDING * 0.75 - top).round(),
    };
    figures
        .insert(0, Figure::Shape { area, radii: [8.0; 2], fill, border_width: 1.0, border_color });
    (figures, area.height)
}
