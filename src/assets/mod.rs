//! Pictures and fonts.

mod ahead;
mod decode;
mod font;
pub mod pixel_font;
mod scene;
mod text_bounds;
mod text_layout;

pub use ahead::decode_ahead;
pub use decode::MAX_FILE_BYTES as MAX_PICTURE_BYTES;
pub use font::Font;
pub use scene::{png, read_scene, write_scene};
pub use text_layout::{Align, TextBlock};

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::base::Picture;

/// Decodes a picture that a game names, at its full size.
/// A file that is in use already gives the same picture, which makes a reload quick.
pub fn game_picture(bytes: &[u8]) -> Result<Arc<Picture>, String> {
    if let Some(picture) = picture_in_use(bytes) {
        return Ok(picture);
    }
    let picture = Arc::new(decode_whole(bytes)?);
    in_use().push((bytes.into(), Arc::downgrade(&picture)));
    Ok(picture)
}

/// Files, and the pictures that they gave.
type Decoded = Vec<(Vec<u8>, Weak<Picture>)>;

fn in_use() -> MutexGuard<'static, Decoded> {
    static IN_USE: Mutex<Decoded> = Mutex::new(Vec::new());
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn picture_in_use(bytes: &[u8]) -> Option<Arc<Picture>> {
    let mut known = in_use();
    known.retain(|(_, picture)| picture.strong_count() > 0);
    known.iter().find(|(file, _)| file == bytes)?.1.upgrade()
}

fn decode_whole(bytes: &[u8]) -> Result<Picture, String> {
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

/// Decodes a canvas that has been saved.
pub fn read_canvas(bytes: &[u8]) -> Option<Picture> {
    let mut canvas =
        decode_whole(bytes).ok().filter(|it| it.width.max(it.height) <= Picture::LONGEST_CANVAS)?;
    canvas.is_canvas = true;
    Some(canvas)
}

/// Decodes a picture that the player chose, shrunk to a size that any graphics card takes.
pub fn chosen_picture(bytes: &[u8]) -> Result<Picture, String> {
    let image = decode::decode(bytes).map_err(|error| error.to_string())?;
    let image = decode::shrink_to_fit(image, 2048, 4096);
    Ok(Picture::new(image.width(), image.height(), image.into_raw()))
}
