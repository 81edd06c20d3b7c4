//! Draws a block of text from the atlas.

use super::{Card, Painter, Viewport};
use crate::base::{Color, Region};
use crate::content::fonts::TextBlock;

impl<C: Card> Painter<C> {
    pub(super) fn text(
        &mut self,
        center: [f64; 2],
        block: &TextBlock,
        color: Color,
        viewport: Viewport,
    ) {
        /// The visible part grows by this much at a time, so moving text is seldom drawn anew.
        const TILE: f64 = 512.0;
        /// Larger letters are drawn at this size and stretched.
        const LARGEST_GLYPH: f64 = 1024.0;
        let [x, y] = center.map(f64::round);
        let [left, top] = [-x, -y].map(|edge| (edge / TILE).floor() * TILE);
        let [width, height] = viewport.window.map(|side| ((side / TILE).ceil() + 1.0) * TILE);
        let stretch = match viewport.is_pixel_art {
            true => viewport.scale,
            false => (f64::from(block.size) * viewport.scale / LARGEST_GLYPH).max(1.0),
        };
        let scale = (viewport.scale / stretch) as f32;
        let visible =
            Region { x: left, y: top, width, height }.scaled(stretch.recip(), stretch.recip());
        if let Some((patch, area)) =
            self.textures.text(&self.batch.card, block, scale, visible, viewport.is_pixel_art)
        {
            let area = area.scaled(stretch, stretch);
            self.batch.patch(Region { x: x + area.x, y: y + area.y, ..area }, patch, color);
        }
    }
}
