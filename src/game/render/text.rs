//! Turns a block of text into pixels at the size that it is seen at, which keeps it sharp.

use crate::base::Region;
use crate::content::fonts::{TextBlock, pixel_font};

/// How much of each pixel of a rectangle the letters cover.
#[derive(Debug)]
pub struct Lettering {
    /// The top left corner, in pixels from the middle of the block.
    pub corner: [i32; 2],
    pub size: [usize; 2],
    pub coverage: Vec<u8>,
}

impl Lettering {
    /// Adds a letter of the pixel font, each of whose pixels is `zoom` game pixels wide.
    fn add_pixels(&mut self, glyph: u16, [x, y]: [f32; 2], zoom: f32, scale: f32) {
        let origin = [x.floor(), y.floor() - zoom * pixel_font::ASCENT as f32];
        let covered = |axis: usize, pixel: usize| {
            let edge = |pixel: usize| {
                ((origin[axis] + pixel as f32 * zoom) * scale).round() as i32 - self.corner[axis]
            };
            let [first, end] =
                [pixel, pixel + 1].map(|pixel| (edge(pixel).max(0) as usize).min(self.size[axis]));
            first..end
        };
        for (row, bits) in pixel_font::glyph(glyph).rows.into_iter().enumerate() {
            for column in (0..8).filter(|column| bits & 0x80 >> column != 0) {
                covered(1, row).for_each(|y| {
                    self.coverage[y * self.size[0]..][covered(0, column)].fill(u8::MAX)
                });
            }
        }
    }
}

/// The left, top, right and bottom of what [`letter`] draws. It stays the same while a text moves in full view.
pub fn lettered_part(block: &TextBlock, scale: f32, visible: Region) -> Option<[i32; 4]> {
    let bounds = block.bounds().scaled(scale.into(), scale.into());
    let margin = f64::from(block.size * scale) / 2.0 + 1.0;
    let [left, top] = [(bounds.x - margin).max(visible.x), (bounds.y - margin).max(visible.y)]
        .map(|edge| edge.floor() as i32);
    let right = (bounds.x + bounds.width + margin).min(visible.x + visible.width).ceil() as i32;
    let bottom = (bounds.y + bounds.height + margin).min(visible.y + visible.height).ceil() as i32;
    (left < right && top < bottom).then_some([left, top, right, bottom])
}

/// Draws `block` at `scale` pixels to a game pixel, leaving out what lies outside `visible`, which
/// is in pixels from the middle of the block.
pub fn letter(block: &TextBlock, scale: f32, visible: Region) -> Option<Lettering> {
    /// Glyphs are drawn this many times too wide and then narrowed, so each can stand between pixels.
    const FINENESS: i32 = 3;
    let (face, size) = (block.font.face(), block.size * scale);
    let [left, top, right, bottom] = lettered_part(block, scale, visible)?;
    let layout = block.layout();
    if layout.glyphs.is_empty() {
        return None;
    }
    let (width, height) = (right - left, bottom - top);
    let (corner, sides) = ([left, top], [width as usize, height as usize]);
    let Some(face) = face else {
        let mut lettering =
            Lettering { corner, size: sides, coverage: vec![0; sides[0] * sides[1]] };
        for (glyph, pen) in layout.glyphs {
            lettering.add_pixels(glyph, pen, pixel_font::zoom(block.size), scale);
        }
        return Some(lettering);
    };
    let mut sums = vec![0u16; sides[0] * sides[1]];
    for (glyph, [x, y]) in layout.glyphs {
        let metrics = face.metrics_indexed(glyph, size);
        let x = (x * scale * FINENESS as f32).round() as i32 + (metrics.xmin - left) * FINENESS;
        let y = (y * scale).round() as i32 - metrics.ymin - metrics.height as i32 - top;
        let fine_width = metrics.width as i32 * FINENESS;
        if fine_width == 0
            || x >= width * FINENESS
            || y >= height
            || x + fine_width <= 0
            || y + metrics.height as i32 <= 0
        {
            continue;
        }
        let (_, fine) = face.rasterize_indexed_subpixel(glyph, size);
        for (row, line) in
            (y..).zip(fine.chunks(fine_width as usize)).filter(|(row, _)| (0..height).contains(row))
        {
            for (column, &coverage) in
                (x..).zip(line).filter(|(column, _)| (0..width * FINENESS).contains(column))
            {
                let sum = &mut sums[(row * width + column / FINENESS) as usize];
                *sum = sum.saturating_add(coverage.into());
            }
        }
    }
    let coverage = sums.into_iter().map(|sum| (sum / FINENESS as u16).min(255) as u8).collect();
    Some(Lettering { corner, size: sides, coverage })
}

/// Gives `paint` each pixel that `block` covers, and how much, in a picture of this size.
pub fn paint_letters(
    block: &TextBlock,
    scale: f32,
    center: [f64; 2],
    [width, height]: [u32; 2],
    mut paint: impl FnMut([usize; 2], u8),
) {
    let [x, y] = center.map(f64::round);
    let visible = Region { x: -x, y: -y, width: width.into(), height: height.into() };
    let Some(Lettering { corner, size, coverage }) = letter(block, scale, visible) else { return };
    let [left, top] = [x as i32 + corner[0], y as i32 + corner[1]].map(|edge| edge as usize);
    for (row, line) in coverage.chunks(size[0]).enumerate() {
        for (column, &coverage) in line.iter().enumerate().filter(|(_, coverage)| **coverage > 0) {
            paint([left + column, top + row], coverage);
        }
    }
}
