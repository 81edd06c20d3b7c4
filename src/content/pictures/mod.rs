//! Decodes picture files into pixels, and encodes PNG files.
//!
//! It never knows where a file came from, or how a picture is drawn.

mod ahead;
mod decode;
mod encode;
mod scene;

pub use ahead::decode_ahead;
pub use decode::{MAX_FILE_BYTES as MAX_PICTURE_BYTES, without_metadata};
pub use encode::{opaque_png, png};
pub use scene::{read_scene, write_scene};

use std::sync::Arc;

use crate::base::{InUse, Picture};
use decode::DecodeError;

/// Of a game's own picture, in pixels.
pub const LONGEST_SIDE: u32 = 8192;

static PICTURES: InUse<Picture> = InUse::new();
static FLIPBOOKS: InUse<Picture> = InUse::new();

/// Decodes a picture that a game names, at its full size. An animated one gives its first frame.
pub fn game_picture(bytes: &[u8]) -> Result<Arc<Picture>, String> {
    PICTURES.get_or_decode(bytes, |bytes| match decode::decode(bytes) {
        Err(error @ DecodeError::UnknownFormat) => {
            Err(format!("{error}, nor a GIF, BMP or Aseprite file"))
        }
        decoded => whole(decoded),
    })
}

/// The same, but a GIF or an Aseprite file gives all its frames, with their [`Picture::flipbook`].
pub fn sprite_picture(bytes: &[u8]) -> Result<Arc<Picture>, String> {
    if !decode::is_flipbook(bytes) {
        return game_picture(bytes);
    }
    FLIPBOOKS.get_or_decode(bytes, |bytes| {
        let (sheet, flipbook) =
            decode::decode_flipbook(bytes).map_err(|error| error.to_string())?;
        let mut picture = whole(Ok(sheet))?;
        picture.flipbook = Some(Box::new(flipbook));
        Ok(picture)
    })
}

fn whole(decoded: Result<image::RgbaImage, DecodeError>) -> Result<Picture, String> {
    let image = decoded.map_err(|error| error.to_string())?;
    let (width, height) = image.dimensions();
    if width.max(height) > LONGEST_SIDE {
        return Err(format!(
            "it is {width} by {height} pixels; a side may be {LONGEST_SIDE} at most"
        ));
    }
    Ok(Picture::new(width, height, image.into_raw()))
}

/// Decodes a canvas that has been saved.
pub fn read_canvas(bytes: &[u8]) -> Option<Picture> {
    let mut canvas = whole(decode::decode_as_stored(bytes))
        .ok()
        .filter(|it| it.width.max(it.height) <= Picture::LONGEST_CANVAS)?;
    canvas.is_canvas = true;
    Some(canvas)
}

/// Decodes a picture that the player chose, shrunk to a size that any graphics card takes.
pub fn chosen_picture(bytes: &[u8]) -> Result<Picture, String> {
    let image = decode::decode(bytes).map_err(|error| error.to_string())?;
    let image = decode::shrink_to_fit(image, 2048, 4096);
    Ok(Picture::new(image.width(), image.height(), image.into_raw()))
}
