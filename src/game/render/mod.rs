//! Draws a picture of the game with no display, and holds what the window's renderer shares with that.
//!
//! It never changes the game, and never knows about a graphics card.

mod glyphs;
mod seams;
mod shapes;
mod software;
mod text;

use std::sync::Arc;

pub use seams::Seams;
pub use shapes::outline;
pub use text::paint_letters;
#[cfg(feature = "window")]
pub use text::{letter, lettered_part};

use crate::base::{Picture, Region};
use crate::game::Play;

/// A picture of a game at the game's own size.
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot {
    size: [u32; 2],
    rgba: Vec<u8>,
}

impl Play {
    /// Draws the game as it stands. It needs no display.
    pub fn screenshot(&self) -> Screenshot {
        let drawing = self.world().view().drawing();
        Screenshot { size: drawing.screen.size, rgba: software::draw(&drawing) }
    }
}

impl Screenshot {
    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Rows from the top, four bytes a pixel.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// Reads a picture file, to compare a screenshot with.
    pub(crate) fn decode(file: &[u8]) -> Result<Self, String> {
        let picture = crate::content::pictures::game_picture(file)?;
        Ok(Self { size: picture.size(), rgba: picture.rgba.clone() })
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let rgb: Vec<u8> = self.rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        crate::content::pictures::opaque_png(self.size(), &rgb)
    }
}

impl std::fmt::Debug for Screenshot {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Screenshot({}x{})", self.size[0], self.size[1])
    }
}

/// Halves a picture until `source` is less than twice the size of an area, since blending four neighbouring
/// pixels would skip some of a larger one. Gives that picture, and where `source` lies in it.
/// Sharp pixels are never blended.
pub fn reduced(
    mut picture: &Arc<Picture>,
    mut source: Region,
    Region { width, height, .. }: Region,
    is_sharp: bool,
) -> (&Arc<Picture>, Region) {
    while !is_sharp
        && source.width >= 2.0 * width
        && source.height >= 2.0 * height
        && picture.width.min(picture.height) > 1
    {
        (picture, source) = (picture.half(), source.scaled(0.5, 0.5));
    }
    (picture, source)
}
