//! What an object's `font` is: a built-in font, or one of the game's with its fallbacks.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use super::sans::{BOLD, REGULAR, Sans};
use super::{FontFile, pixel_font};

#[derive(Clone)]
pub enum Font {
    Sans,
    SansBold,
    Pixel,
    Own(Arc<OwnFont>),
}

/// An entry of `fonts`.
pub struct OwnFont {
    name: String,
    id: u64,
    /// Its own, and then its fallbacks.
    faces: Vec<Face>,
    /// As a multiple of the size.
    line_height: Option<f32>,
}

/// One set of glyphs.
#[derive(Clone)]
pub enum Face {
    Sans(&'static LazyLock<Sans>),
    Pixel,
    File(Arc<FontFile>),
}

impl Font {
    pub const BUILT_IN: [Font; 3] = [Font::Sans, Font::SansBold, Font::Pixel];
    pub const NAMES: [&str; 3] =
        ["builtin:fonts/sans.otf", "builtin:fonts/sans-bold.otf", "builtin:fonts/pixel"];
    pub const MOST_OWN: usize = 100;
    /// The most faces in a font, each of which may have to shape the whole of a text.
    pub const MOST_FACES: usize = 16;

    /// There is at least one face.
    pub fn own(name: &str, faces: Vec<Face>, line_height: Option<f32>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(Font::BUILT_IN.len() as u64);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Font::Own(Arc::new(OwnFont { name: name.into(), id, faces, line_height }))
    }

    pub fn built_in(name: &str) -> Option<Self> {
        Self::BUILT_IN.into_iter().find(|font| font.name() == name)
    }

    pub fn name(&self) -> &str {
        if let Font::Own(own) = self { &own.name } else { Self::NAMES[self.id() as usize] }
    }

    /// Differs for each load of a game's font, so a cache needs neither clearing nor the font itself.
    pub fn id(&self) -> u64 {
        match self {
            Font::Sans => 0,
            Font::SansBold => 1,
            Font::Pixel => 2,
            Font::Own(own) => own.id,
        }
    }

    pub fn is_built_in(&self) -> bool {
        !matches!(self, Font::Own(_))
    }

    /// In the order that they are tried.
    pub fn faces(&self) -> &[Face] {
        static FACES: [Face; 3] = [Face::Sans(&REGULAR), Face::Sans(&BOLD), Face::Pixel];
        match self {
            Font::Own(own) => &own.faces,
            _ => std::slice::from_ref(&FACES[self.id() as usize]),
        }
    }

    /// The height of a line, and how far its baseline lies below its middle, which centres capitals.
    pub fn line(&self, size: f32) -> (f32, f32) {
        let (zoom, rows) = (pixel_font::zoom(size), pixel_font::HEIGHT as f32);
        let (height, below_middle) = match self.faces()[0] {
            Face::Pixel => (zoom * rows, zoom * (pixel_font::ASCENT as f32 - rows / 2.0)),
            _ => (size * 1.4, size * 0.36),
        };
        let multiple = if let Font::Own(own) = self { own.line_height } else { None };
        (multiple.map_or(height, |multiple| size * multiple), below_middle)
    }

    /// The units of work that laying out one byte of text counts.
    pub fn work(&self) -> u64 {
        if self.is_built_in() { 8 } else { 64 * self.faces().len() as u64 }
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Font {}

impl Hash for Font {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id().hash(hasher)
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.name())
    }
}

impl Face {
    /// The pixel font has none.
    pub fn file(&self) -> Option<&FontFile> {
        match self {
            Face::Sans(sans) => Some(&sans.file),
            Face::Pixel => None,
            Face::File(file) => Some(file),
        }
    }

    /// A character's glyph, and its advance before any shaping. Glyph 0 stands for what a face lacks.
    pub fn look_up(&self, character: char, size: f32) -> (u16, f32) {
        match self {
            Face::Sans(sans) => sans.look_up(character, size),
            Face::File(file) => {
                let glyph = file.glyph(character);
                (glyph, file.scale(size) * file.advance(glyph))
            }
            Face::Pixel => {
                let glyph = pixel_font::index(character);
                (glyph, pixel_font::glyph(glyph).advance as f32 * pixel_font::zoom(size))
            }
        }
    }

    pub(super) fn has(&self, character: char) -> bool {
        self.look_up(character, 1.0).0 != 0
    }
}
