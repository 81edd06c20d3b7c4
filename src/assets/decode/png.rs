//! PNG files.

use std::io::Cursor;

use image::Limits;
use image::codecs::png::PngDecoder;

use super::reader::Reader;
use super::{DecodeError, MEGABYTE, Opened, check_dimensions, damaged};

const SIGNATURE_BYTES: usize = 8;
const CHECKSUM_BYTES: usize = 4;

/// Bounds what compressed text and colour profiles may inflate to. Pixels do not count.
const MAX_METADATA_BYTES: u64 = 64 * MEGABYTE as u64;

pub fn open(bytes: &[u8]) -> Result<Opened<'_>, DecodeError> {
    let exif = check_chunks_and_find_exif(bytes)?;
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_METADATA_BYTES);
    Ok(Opened {
        decoder: Box::new(PngDecoder::with_limits(Cursor::new(bytes), limits).map_err(damaged)?),
        exif,
    })
}

/// The codec stops at the last pixel, but ImageMagick writes the EXIF chunk after it.
fn check_chunks_and_find_exif(bytes: &[u8]) -> Result<Option<&[u8]>, DecodeError> {
    let mut file = Reader::new(bytes);
    file.take(SIGNATURE_BYTES)?;
    let mut exif = None;
    loop {
        let length = file.big_endian(4)?;
        let kind = file.array()?;
        let mut chunk = Reader::new(file.take(length)?);
        file.take(CHECKSUM_BYTES)?;
        match &kind {
            b"IHDR" => check_dimensions(chunk.big_endian(4)?, chunk.big_endian(4)?)?,
            b"eXIf" => exif = Some(chunk.rest()),
            b"IEND" => return Ok(exif),
            _ => {}
        }
    }
}
