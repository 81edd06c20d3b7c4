//! Breaks text into lines and places its glyphs, in game pixels, so any screen shows the same lines.

use std::ops::Range;

use super::Font;
use super::shaping::{Glyph, Paragraph};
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
    pub glyphs: Vec<PlacedGlyph>,
    left: f32,
    right: f32,
    height: f32,
}

#[derive(Debug)]
pub struct PlacedGlyph {
    /// Which of the font's faces has it.
    pub face: u8,
    pub id: u16,
    /// Where its origin is.
    pub at: [f32; 2],
}

struct Line<'a> {
    text: &'a str,
    /// In the order of the text.
    glyphs: Vec<Glyph>,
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
        self.shaped_lines().into_iter().map(|line| line.text).collect()
    }

    pub fn layout(&self) -> TextLayout {
        let (lines, (line_height, below_middle)) = (self.shaped_lines(), self.font.line(self.size));
        let height = line_height * lines.len() as f32;
        let mut layout = TextLayout { height, left: f32::MAX, right: f32::MIN, glyphs: Vec::new() };
        for (row, line) in lines.into_iter().enumerate() {
            let glyphs = Glyph::left_to_right(line.glyphs);
            let width = self.pens(&glyphs).last().map_or(0.0, |(_, pen)| pen.end.max(0.0));
            let left = (self.width - width) * self.align.share() - self.width / 2.0;
            let baseline = (row as f32 + 0.5) * line_height - height / 2.0 + below_middle;
            layout.glyphs.extend(self.pens(&glyphs).map(
                |(&Glyph { face, id, offset, .. }, pen)| PlacedGlyph {
                    face,
                    id,
                    at: [left + pen.start + offset[0], baseline - offset[1]],
                },
            ));
            layout.left = layout.left.min(left);
            layout.right = layout.right.max(left + width);
        }
        if layout.glyphs.is_empty() { TextLayout::default() } else { layout }
    }

    fn shaped_lines(&self) -> Vec<Line<'_>> {
        let mut lines = Vec::new();
        self.shown().lines().for_each(|paragraph| self.wrap(paragraph, &mut lines));
        lines
    }

    /// Breaks at the last place that fits, or inside a word that is longer than a line.
    fn wrap<'a>(&self, text: &'a str, lines: &mut Vec<Line<'a>>) {
        let paragraph = Paragraph::new(text, &self.font, self.size);
        let whole = paragraph.shape(0..text.len());
        if self.overflow(&whole).is_none() {
            return lines.push(Line { text, glyphs: whole });
        }
        let (breaks, mut start) = (self.breaks(text), 0);
        while start < text.len() {
            let line_end = |glyphs: &[Glyph]| {
                let overflow = self.overflow(glyphs)?;
                let last = breaks[..breaks.partition_point(|&at| at <= overflow)].last();
                Some(last.copied().filter(|&at| at > start).unwrap_or(overflow))
            };
            let line_to = |end: Option<usize>| {
                let text = end.map_or(&text[start..], |end| text[start..end].trim_end());
                Line { text, glyphs: paragraph.shape(start..start + text.len()) }
            };
            let mut end = line_end(&whole[whole.partition_point(|it| it.cluster < start)..]);
            let mut line = line_to(end);
            // Letters at the ends of a line lose their neighbours, and may take wider forms.
            if let sooner @ Some(_) = line_end(&line.glyphs) {
                (end, line) = (sooner, line_to(sooner));
            }
            lines.push(line);
            start = text.len() - end.map_or(0, |end| text[end..].trim_start().len());
        }
    }

    /// Where the first cluster starts that does not fit on a line, which always has room for one.
    fn overflow(&self, glyphs: &[Glyph]) -> Option<usize> {
        let first = glyphs.first().filter(|_| self.width > 0.0)?.cluster;
        let found =
            self.pens(glyphs).find(|(glyph, pen)| glyph.cluster > first && pen.end > self.width);
        found.map(|(glyph, _)| glyph.cluster)
    }

    /// Where a line may end, before any spaces there.
    fn breaks(&self, text: &str) -> Vec<usize> {
        // Games rely on the lines of the built-in fonts, which have never broken after a hyphen.
        if self.font.is_built_in() {
            return text.match_indices(' ').map(|(at, _)| at).collect();
        }
        let mut from = 0;
        let before_spaces = |(at, _)| {
            let start = std::mem::replace(&mut from, at);
            start + text[start..at].trim_end().len()
        };
        unicode_linebreak::linebreaks(text).map(before_spaces).collect()
    }

    /// Each glyph, with where the pen stands before and after it.
    fn pens<'g>(&self, glyphs: &'g [Glyph]) -> impl Iterator<Item = (&'g Glyph, Range<f32>)> {
        // Widths are rounded up, so the last bit counts. The built-in fonts have always been summed as `f32`.
        let is_built_in = self.font.is_built_in();
        let kept = move |sum: f64| if is_built_in { f64::from(sum as f32) } else { sum };
        glyphs.iter().scan(None, move |end: &mut Option<f64>, glyph| {
            let start = end.map_or(0.0, |end| kept(end + f64::from(glyph.kerning)));
            Some((glyph, start as f32..*end.insert(kept(start + glyph.advance)) as f32))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(text: &str, align: Align, width: f32) -> TextBlock {
        TextBlock { text: text.into(), font: Font::Sans, size: 20.0, align, width }
    }

    #[test]
    fn lines_break_at_spaces_and_inside_long_words() {
        assert_eq!(block("one two three", Align::Left, 95.0).lines(), ["one two", "three"]);
        assert_eq!(block("mmmmmmmm", Align::Left, 95.0).lines(), ["mmmmm", "mmm"]);
        assert_eq!(block("one two-three", Align::Left, 95.0).lines(), ["one", "two-three"]);
        assert_eq!(block("ée\u{301}", Align::Left, 1.0).lines(), ["é", "e\u{301}"]);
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
