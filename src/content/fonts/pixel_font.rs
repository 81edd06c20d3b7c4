//! The pixel font. Its letters are trimmed to their own width, so more fit on a small screen.

use std::sync::LazyLock;

/// Rows in a line, and those above the baseline.
pub const HEIGHT: usize = 10;
pub const ASCENT: usize = 8;

const SPACE: u32 = 4;
const DIGIT: u32 = 6;

pub struct Glyph {
    character: char,
    /// From the top. The high bit is the left pixel.
    pub rows: [u8; HEIGHT],
    pub advance: u32,
}

/// The first stands for any that the font lacks, and is the file's last. The others are in order of character.
static GLYPHS: LazyLock<Vec<Glyph>> = LazyLock::new(|| {
    let lines = include_str!("../../../assets/fonts/pixel.txt").lines();
    let mut glyphs = Vec::from_iter(lines.filter_map(parse));
    glyphs.rotate_right(1);
    glyphs
});

fn parse(line: &str) -> Option<Glyph> {
    let (code, rows) = line.split_once(' ')?;
    let character = char::from_u32(u32::from_str_radix(code, 16).ok()?)?;
    let rows: [u8; HEIGHT] = *u128::from_str_radix(rows, 16).ok()?.to_be_bytes().last_chunk()?;
    let columns = rows.iter().fold(0, |all, row| all | row);
    // Digits keep one width, so that a score does not shake as it counts.
    let (left, advance) = match columns {
        0 => (0, SPACE),
        _ if character.is_ascii_digit() => (0, DIGIT),
        _ => (
            columns.leading_zeros(),
            u8::BITS - columns.leading_zeros() - columns.trailing_zeros() + 1,
        ),
    };
    Some(Glyph { character, rows: rows.map(|row| row << left), advance })
}

pub fn index(character: char) -> u16 {
    let found = GLYPHS[1..].binary_search_by_key(&character, |glyph| glyph.character);
    found.map_or(0, |at| at as u16 + 1)
}

pub fn glyph(index: u16) -> &'static Glyph {
    &GLYPHS[usize::from(index)]
}

/// The game pixels to one of the font's, at a size of text.
pub fn zoom(size: f32) -> f32 {
    (size / HEIGHT as f32).round().max(1.0)
}
