//! The two built-in outline fonts. They have only pairs of kerning, so two tables do for shaping.

use std::sync::LazyLock;

use read_fonts::TableProvider;
use read_fonts::tables::kern::SubtableKind;
use rustc_hash::FxHashMap;

use super::FontFile;

pub static REGULAR: LazyLock<Sans> =
    LazyLock::new(|| Sans::new(include_bytes!("../../../assets/fonts/sans.otf")));
pub static BOLD: LazyLock<Sans> =
    LazyLock::new(|| Sans::new(include_bytes!("../../../assets/fonts/sans-bold.otf")));

/// Lengths are in the font's units.
pub struct Sans {
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the editor reads it"))]
    pub bytes: &'static [u8],
    pub(super) file: FontFile,
    /// With their advances.
    glyphs: FxHashMap<char, (u16, f32)>,
    kerning: FxHashMap<[u16; 2], f32>,
}

impl Sans {
    fn new(bytes: &'static [u8]) -> Self {
        let file = FontFile::built_in(bytes);
        let glyphs = file.font.charmap().unicodes().filter_map(|(code, glyph)| {
            let glyph = glyph.to_u32() as u16;
            Some((char::from_u32(code)?, (glyph, file.advance(glyph))))
        });
        let (glyphs, mut kerning) = (glyphs.collect(), FxHashMap::default());
        for subtable in file.font.tables().kern().iter().flat_map(|it| it.subtables()).flatten() {
            let Ok(SubtableKind::Format0(subtable)) = subtable.kind() else { continue };
            for pair in subtable.pairs() {
                kerning.insert([pair.left().to_u16(), pair.right().to_u16()], pair.value().into());
            }
        }
        Self { bytes, file, glyphs, kerning }
    }

    pub(super) fn look_up(&self, character: char, size: f32) -> (u16, f32) {
        let known = self.glyphs.get(&character).copied();
        let (glyph, advance) = known.unwrap_or_else(|| (0, self.file.advance(0)));
        (glyph, self.file.scale(size) * advance)
    }

    pub(super) fn kerning(&self, pair: [u16; 2], size: f32) -> f32 {
        self.kerning.get(&pair).map_or(0.0, |units| units * self.file.scale(size))
    }
}
