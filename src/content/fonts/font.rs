//! The fonts built into the runtime.

use std::sync::OnceLock;

use super::pixel_font;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Font {
    Sans,
    SansBold,
    Pixel,
}

impl Font {
    pub const ALL: [Font; 3] = [Font::Sans, Font::SansBold, Font::Pixel];
    pub const NAMES: [&str; 3] =
        ["builtin:fonts/sans.otf", "builtin:fonts/sans-bold.otf", "builtin:fonts/pixel"];

    /// The OpenType file of a font that has one.
    pub fn file(self) -> Option<&'static [u8]> {
        static FILES: [&[u8]; 2] = [
            include_bytes!("../../../assets/fonts/sans.otf"),
            include_bytes!("../../../assets/fonts/sans-bold.otf"),
        ];
        FILES.get(self as usize).copied()
    }

    /// The outlines of a font that has them.
    pub fn face(self) -> Option<&'static fontdue::Font> {
        let file = self.file()?;
        static FACES: [OnceLock<fontdue::Font>; 2] = [OnceLock::new(), OnceLock::new()];
        Some(FACES.get(self as usize)?.get_or_init(|| {
            // Curves are flattened for this size, so it is the largest that looks perfectly round.
            let settings = fontdue::FontSettings { scale: 160.0, ..Default::default() };
            fontdue::Font::from_bytes(file, settings).expect("a built-in font is valid")
        }))
    }

    /// The height of a line, and how far its baseline lies below its middle, which centres capitals.
    pub fn line(self, size: f32) -> (f32, f32) {
        let (zoom, height) = (pixel_font::zoom(size), pixel_font::HEIGHT as f32);
        match self {
            Font::Pixel => (zoom * height, zoom * (pixel_font::ASCENT as f32 - height / 2.0)),
            _ => (size * 1.4, size * 0.36),
        }
    }

    /// A character's glyph, how far that moves toward the glyph `before` it, and its width.
    pub fn measure(self, character: char, before: Option<u16>, size: f32) -> (u16, f32, f32) {
        let Some(face) = self.face() else {
            let glyph = pixel_font::index(character);
            return (glyph, 0.0, pixel_font::glyph(glyph).advance as f32 * pixel_font::zoom(size));
        };
        let glyph = face.lookup_glyph_index(character);
        let kerning = before.and_then(|before| face.horizontal_kern_indexed(before, glyph, size));
        (glyph, kerning.unwrap_or(0.0), face.metrics_indexed(glyph, size).advance_width)
    }
}
