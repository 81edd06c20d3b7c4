//! Rasterises glyphs into a rectangle of coverage.

use ab_glyph_rasterizer::{Point, Rasterizer, point};

use crate::content::fonts::{Face, Outline, pixel_font};

/// How much of each pixel of a rectangle the letters cover.
#[derive(Debug)]
pub struct Lettering {
    /// The top left corner, in pixels from the middle of the block.
    pub corner: [i32; 2],
    pub size: [usize; 2],
    pub coverage: Vec<u8>,
}

/// Adds the glyphs of one text to a [`Lettering`]. Their origins are in game pixels.
pub struct GlyphPainter {
    pub lettering: Lettering,
    text_size: f32,
    /// Pixels to a game pixel.
    scale: f32,
    rasterizer: Rasterizer,
    /// Pixels and edges. Only a heap of large glyphs on one spot uses them up, and is then left unfinished.
    work_left: usize,
}

impl GlyphPainter {
    pub fn new(corner: [i32; 2], size: [usize; 2], text_size: f32, scale: f32) -> Self {
        let lettering = Lettering { corner, size, coverage: vec![0; size[0] * size[1]] };
        let work_left = 16 * lettering.coverage.len() + (32 << 20);
        Self { lettering, text_size, scale, rasterizer: Rasterizer::new(0, 0), work_left }
    }

    /// Adds a letter of the built-in pixel font.
    fn add_pixels(&mut self, glyph: u16, [x, y]: [f32; 2]) {
        let Lettering { corner, size, ref mut coverage } = self.lettering;
        let (zoom, scale) = (pixel_font::zoom(self.text_size), self.scale);
        let origin = [x.floor(), y.floor() - zoom * pixel_font::ASCENT as f32];
        let covered = |axis: usize, pixel: usize| {
            let edge = |pixel: usize| {
                let edge = ((origin[axis] + pixel as f32 * zoom) * scale).round() as i32;
                edge.saturating_sub(corner[axis])
            };
            let [first, end] =
                [pixel, pixel + 1].map(|pixel| (edge(pixel).max(0) as usize).min(size[axis]));
            first..end
        };
        for (row, bits) in pixel_font::glyph(glyph).rows.into_iter().enumerate() {
            for column in (0..8).filter(|column| bits & 0x80 >> column != 0) {
                covered(1, row)
                    .for_each(|y| coverage[y * size[0]..][covered(0, column)].fill(u8::MAX));
            }
        }
    }

    /// A damaged glyph is drawn as the font's box.
    pub fn add(&mut self, face: &Face, glyph: u16, at: [f32; 2]) {
        let Some(file) = face.file() else { return self.add_pixels(glyph, at) };
        let read = || file.outline(glyph).or_else(|| file.outline(0));
        let Some(outline) = (self.work_left > 0).then(read).flatten() else { return };
        let (scale, corner) = (self.scale, self.lettering.corner.map(|edge| edge as f32));
        let unit = file.scale(self.text_size * scale);
        // Hard edges would lose the strokes of a pixel font that is seen smaller than it was drawn.
        if file.pixel.is_some_and(|pixel| pixel * unit > 0.9) {
            // Neither a whole nor a half pixel may lie where rounding errors decide.
            let [left, base] = at.map(|along| (along + 0.25).floor() * scale);
            let snap = |along: f32, axis: usize| (along + 0.47).floor() - corner[axis];
            self.fill(&outline, true, |[x, y]| {
                [snap(left + x * unit, 0), snap(base - y * unit, 1)]
            });
        } else {
            // The built-in letters lie a little toward the pixel edge on their left, as in games' kept screenshots.
            let bearing = if let Face::Sans(_) = face { outline.bounds[0][0] * unit } else { 0.0 };
            let thirds = (at[0] * scale * 3.0).round() - 2.0 * (bearing - bearing.floor());
            let left = thirds / 3.0 - corner[0];
            let base = (at[1] * scale).round() - corner[1];
            self.fill(&outline, false, |[x, y]| [left + x * unit, base - y * unit]);
        }
    }

    /// `place` turns a point of the outline into one of the lettering.
    fn fill(&mut self, outline: &Outline, is_sharp: bool, place: impl Fn([f32; 2]) -> [f32; 2]) {
        let Lettering { size, ref mut coverage, .. } = self.lettering;
        let [[left, bottom], [right, top]] = outline.bounds.map(&place);
        let [left, top] = [left, top].map(|edge| edge.floor() as usize);
        let width = (right.ceil() as usize).min(size[0]).saturating_sub(left);
        let height = (bottom.ceil() as usize).min(size[1]).saturating_sub(top);
        let work = width * height + outline.edges.len() * (1 + width.min(1) * height / 8);
        self.work_left = self.work_left.saturating_sub(work);
        if width == 0 || height == 0 {
            return;
        }
        // A spare column on each side takes what is cut off.
        self.rasterizer.reset(width + 2, height);
        for edge in &outline.edges {
            let ends = edge.map(&place).map(|[x, y]| point(x - left as f32 + 1.0, y - top as f32));
            draw_between(&mut self.rasterizer, ends, [0.5, width as f32 + 1.5]);
        }
        let (mut column, mut row_start) = (0, top * size[0] + left);
        self.rasterizer.for_each_pixel(|_, share| {
            if (1..=width).contains(&column) {
                let share = if is_sharp { share.round() } else { share };
                let pixel = &mut coverage[row_start + column - 1];
                *pixel = pixel.saturating_add((share * 255.9) as u8);
            }
            column += 1;
            if column == width + 2 {
                (column, row_start) = (0, row_start + size[0]);
            }
        });
    }
}

/// The rasteriser clips only above and below, so the parts of an edge beyond a side are laid along that side.
fn draw_between(rasterizer: &mut Rasterizer, [a, b]: [Point; 2], [left, right]: [f32; 2]) {
    if a.x.min(b.x) >= left && a.x.max(b.x) <= right {
        return rasterizer.draw_line(a, b);
    }
    let [c, d] = [a, b].map(|end| {
        let x = end.x.clamp(left, right);
        let along = if a.x == b.x { 0.0 } else { ((x - a.x) / (b.x - a.x)).clamp(0.0, 1.0) };
        point(x, a.y + (b.y - a.y) * along)
    });
    for [from, to] in [[point(c.x, a.y), c], [c, d], [d, point(d.x, b.y)]] {
        rasterizer.draw_line(from, to);
    }
}
