//! Breaks text into lines and places its glyphs, in game pixels, so any screen shows the same lines.

use super::Font;
use crate::base::{Region, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Align {
    Left,
    Center,
    Right,
}

impl Align {
    pub const ALL: [Align; 3] = [Align::Left, Align::Center, Align::Right];
    pub const NAMES: [&str; 3] = ["left", "center", "right"];

    /// The share of a line that lies left of its anchor.
    fn share(self) -> f32 {
        self as u8 as f32 / 2.0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextBlock {
    pub text: Text,
    pub font: Font,
    pub size: f32,
    pub align: Align,
    /// The width that lines wrap at and are aligned in; 0 for no wrapping.
    pub width: f32,
}

/// Glyphs around the origin, which is the middle of the block's width and height.
#[derive(Debug, Default)]
pub struct TextLayout {
    /// Each glyph's index in the font, and where its pen stands on the baseline.
    pub glyphs: Vec<(u16, [f32; 2])>,
    left: f32,
    right: f32,
    height: f32,
}

impl TextLayout {
    pub fn bounds(&self) -> Region {
        let (width, height) = (f64::from(self.right - self.left), f64::from(self.height));
        Region { x: self.left.into(), y: -height / 2.0, width, height }
    }
}

impl TextBlock {
    /// More than fits on any screen at a size that can be read.
    pub const MOST_SHOWN: usize = 20_000;

    pub(super) fn shown(&self) -> &str {
        &self.text[..self.text.floor_char_boundary(Self::MOST_SHOWN)]
    }

    pub fn lines(&self) -> Vec<&str> {
        self.shown().lines().flat_map(|paragraph| self.wrap(paragraph)).collect()
    }

    pub fn layout(&self) -> TextLayout {
        let (lines, (line_height, below_middle)) = (self.lines(), self.font.line(self.size));
        let height = line_height * lines.len() as f32;
        let mut layout = TextLayout { height, left: f32::MAX, right: f32::MIN, glyphs: Vec::new() };
        for (row, line) in lines.into_iter().enumerate() {
            let width = self.pens(line).last().map_or(0.0, |pen| pen.end);
            let left = (self.width - width) * self.align.share() - self.width / 2.0;
            let baseline = (row as f32 + 0.5) * line_height - height / 2.0 + below_middle;
            layout
                .glyphs
                .extend(self.pens(line).map(|pen| (pen.glyph, [left + pen.start, baseline])));
            layout.left = layout.left.min(left);
            layout.right = layout.right.max(left + width);
        }
        if layout.glyphs.is_empty() { TextLayout::default() } else { layout }
    }

    /// Breaks at the last space that fits, or inside a word that is longer than a line.
    fn wrap<'a>(&self, mut rest: &'a str) -> Vec<&'a str> {
        let mut lines = Vec::new();
        let overflows = |pen: &Pen| self.width > 0.0 && pen.offset > 0 && pen.end > self.width;
        while let Some(Pen { offset, .. }) = self.pens(rest).find(overflows) {
            let through = rest.ceil_char_boundary(offset + 1);
            let end = rest[..through].rfind(' ').filter(|&space| space > 0).unwrap_or(offset);
            lines.push(rest[..end].trim_end());
            rest = rest[end..].trim_start();
        }
        if !rest.is_empty() || lines.is_empty() {
            lines.push(rest);
        }
        lines
    }

    fn pens(&self, line: &str) -> impl Iterator<Item = Pen> {
        line.char_indices().scan(None::<Pen>, move |last, (offset, character)| {
            let shown = if character.is_control() { ' ' } else { character };
            let (glyph, kerning, width) =
                self.font.measure(shown, last.map(|last| last.glyph), self.size);
            let start = last.map_or(0.0, |last| last.end + kerning);
            let end = start + width;
            *last = Some(Pen { offset, glyph, start, end });
            *last
        })
    }
}

#[derive(Clone, Copy)]
struct Pen {
    offset: usize,
    glyph: u16,
    start: f32,
    end: f32,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(text: &str, align: Align, width: f32) -> TextBlock {
        TextBlock { text: text.into(), font: Font::Sans, size: 20.0, align, width }
    }

    #[test]
    fn lines_break_at_spaces_and_inside_long_words() {
        let narrow = block("", Align::Left, 95.0);
        assert_eq!(narrow.wrap("one two three"), ["one two", "three"]);
        assert_eq!(narrow.wrap("mmmmmmmm"), ["mmmmm", "mmm"]);
        assert_eq!(block("", Align::Left, 1.0).wrap("éé"), ["é", "é"]);
    }

    #[test]
    fn text_without_a_width_is_aligned_on_its_position() {
        let [left, center, right] =
            Align::ALL.map(|align| block("Hi", align, 0.0).layout().bounds());
        assert_eq!(left.x, 0.0);
        assert_eq!(center.center(), [0.0, 0.0]);
        assert_eq!(right.x + right.width, 0.0);
    }
}
