//! Turns a block of text into pixels at the size that it is seen at, which keeps it sharp.

use super::glyphs::{GlyphPainter, Lettering};
use crate::base::Region;
use crate::content::fonts::TextBlock;

/// The left, top, right and bottom of what [`letter`] draws. It stays the same while a text moves in full view.
pub fn lettered_part(block: &TextBlock, scale: f32, visible: Region) -> Option<[i32; 4]> {
    let bounds = block.bounds().scaled(scale.into(), scale.into());
    // A game's font may have swashes, or accents on accents.
    let overhang = if block.font.is_built_in() { 0.5 } else { 1.25 };
    let margin = f64::from(block.size * scale) * overhang + 1.0;
    let [left, top] = [(bounds.x - margin).max(visible.x), (bounds.y - margin).max(visible.y)]
        .map(|edge| edge.floor() as i32);
    let right = (bounds.x + bounds.width + margin).min(visible.x + visible.width).ceil() as i32;
    let bottom = (bounds.y + bounds.height + margin).min(visible.y + visible.height).ceil() as i32;
    (left < right && top < bottom).then_some([left, top, right, bottom])
}

/// Draws `block` at `scale` pixels to a game pixel, leaving out what lies outside `visible`, which
/// is in pixels from the middle of the block.
pub fn letter(block: &TextBlock, scale: f32, visible: Region) -> Option<Lettering> {
    let [left, top, right, bottom] = lettered_part(block, scale, visible)?;
    let glyphs = Some(block.layout().glyphs).filter(|glyphs| !glyphs.is_empty())?;
    let size = [right - left, bottom - top].map(|side| side as usize);
    let mut painter = GlyphPainter::new([left, top], size, block.size, scale);
    // Most of a long text is far above or below, and its outlines need not be read.
    let reach = 4.0 * block.size.max(10.0);
    let near = top as f32 / scale - reach..bottom as f32 / scale + reach;
    for glyph in glyphs.into_iter().filter(|glyph| near.contains(&glyph.at[1])) {
        painter.add(&block.font.faces()[usize::from(glyph.face)], glyph.id, glyph.at);
    }
    Some(painter.lettering)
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
