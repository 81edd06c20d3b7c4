//! Aseprite files, with their layers flattened.
//!
//! The crate's own loader leaves out groups, the opacity and z-index of cels, and tilemaps, and it panics
//! on damaged files. So only its parsers of single chunks and its blend modes are used.

mod document;
mod flatten;

use image::RgbaImage;

use super::{DecodeError, flipbook};
use crate::base::Flipbook;
use document::Document;
use flatten::Flattener;

pub fn decode(bytes: &[u8]) -> Result<(RgbaImage, Flipbook), DecodeError> {
    let document = Document::read(bytes)?;
    let mut sheet = flipbook::sheet(document.flipbook.frame_size, document.frames.len())?;
    let mut flattener = Flattener::new(&document);
    for (index, frame) in document.frames.iter().enumerate() {
        flipbook::place(&mut sheet, index, &flattener.flatten(frame)?);
    }
    document.profile.iter().for_each(|profile| profile.convert(&mut sheet));
    Ok((sheet, document.flipbook))
}
