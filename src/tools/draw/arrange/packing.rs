//! Packs bands into columns, so that a graph has about the shape of a screen.

use super::bands::Band;
use crate::tools::diagram::Point;
use crate::tools::draw::area::sum;

/// Between columns, and between the bands of one.
const GAPS: Point = [100.0, 50.0];
/// Width over height.
const SHAPE: f32 = 1.6;
/// One column reads best, so one that is no taller than this is never split.
const COMFORTABLE_HEIGHT: f32 = 900.0;

/// Each card and its corner. What no trigger reaches goes beneath the rest.
pub fn packed(bands: Vec<Band>) -> Vec<(usize, Point)> {
    let (reached, unreached): (Vec<Band>, Vec<Band>) =
        bands.into_iter().partition(|it| it.is_reached);
    let (mut cards, mut top) = (Vec::new(), 0.0);
    for bands in [reached, unreached] {
        let (corners, size) = best_columns(&bands);
        for (band, corner) in bands.iter().zip(corners) {
            let corner = sum(corner, [0.0, top]);
            cards.extend(band.cards.iter().map(|&(card, within)| (card, sum(corner, within))));
        }
        top += size[1];
    }
    cards
}

fn best_columns(bands: &[Band]) -> (Vec<Point>, Point) {
    let extent = |[width, height]: Point| (width / SHAPE).max(height);
    let mut best = columns(bands, f32::INFINITY);
    // More columns have to be worth it, or a few small bands would stand far off by themselves.
    let (mut limit, mut to_beat) = (best.1[1], 0.75 * extent(best.1));
    while limit > COMFORTABLE_HEIGHT {
        limit *= 0.95;
        let shorter = columns(bands, limit);
        if extent(shorter.1) < to_beat {
            to_beat = 0.95 * extent(shorter.1);
            best = shorter;
        }
    }
    best
}

/// The corners of the bands in columns no taller than `limit`, and the size of them all.
fn columns(bands: &[Band], limit: f32) -> (Vec<Point>, Point) {
    let (mut pen, mut size) = ([0.0_f32; 2], [0.0_f32; 2]);
    let place = |band: &Band| {
        if pen[1] > 0.0 && pen[1] + band.size[1] > limit {
            pen = [size[0], 0.0];
        }
        let (corner, end) = (pen, sum(pen, sum(band.size, GAPS)));
        (pen[1], size) = (end[1], [size[0].max(end[0]), size[1].max(end[1])]);
        corner
    };
    let corners = bands.iter().map(place).collect();
    (corners, size)
}
