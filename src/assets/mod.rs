//! Pictures and fonts.

mod decode;
mod font;
mod text_layout;

pub use decode::MAX_FILE_BYTES as MAX_PICTURE_BYTES;
pub use font::Font;
pub use text_layout::{Align, TextBlock, TextLayout};

use crate::base::Picture;

/// Decodes a picture that a game names, at its full size.
pub fn game_picture(bytes: &[u8]) -> Result<Picture, String> {
    const LONGEST_SIDE: u32 = 8192;
    let image = decode::decode(bytes).map_err(|error| error.to_string())?;
    let (width, height) = image.dimensions();
    if width.max(height) > LONGEST_SIDE {
        return Err(format!(
            "it is {width} by {height} pixels; a side may be {LONGEST_SIDE} at most"
        ));
    }
    Ok(Picture::new(width, height, image.into_raw()))
}

/// Decodes a picture that the player chose, shrunk to a size that any graphics card takes.
pub fn chosen_picture(bytes: &[u8]) -> Result<Picture, String> {
    let image = decode::decode(bytes).map_err(|error| error.to_string())?;
    let image = decode::shrink_to_fit(image, 2048, 4096);
    Ok(Picture::new(image.width(), image.height(), image.into_raw()))
}
