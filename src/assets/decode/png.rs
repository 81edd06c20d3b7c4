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
    let mut exif = None;
    for_each_chunk(bytes, |kind, mut chunk, _| {
        match &kind {
            b"IHDR" => check_dimensions(chunk.big_endian(4)?, chunk.big_endian(4)?)?,
            b"eXIf" => exif = Some(chunk.rest()),
            _ => {}
        }
        Ok(())
    })?;
    Ok(exif)
}

/// The chunks that decide the pixels, and this EXIF chunk.
pub fn without_metadata(bytes: &[u8], exif: Option<&[u8]>) -> Result<Vec<u8>, DecodeError> {
    let mut file = bytes[..SIGNATURE_BYTES].to_vec();
    for_each_chunk(bytes, |kind, _, whole| {
        if matches!(&kind, b"IHDR" | b"PLTE" | b"tRNS" | b"iCCP" | b"cICP" | b"IDAT" | b"IEND") {
            file.extend(whole);
        }
        if let Some(exif) = exif.filter(|_| &kind == b"IHDR") {
            let chunk = [b"eXIf", exif].concat();
            let [length, checksum] =
                [exif.len() as u32, crc32fast::hash(&chunk)].map(u32::to_be_bytes);
            file.extend([&length, &chunk[..], &checksum].concat());
        }
        Ok(())
    })?;
    Ok(file)
}

/// Hands over each chunk's kind, its contents and the whole of it.
fn for_each_chunk<'a>(
    bytes: &'a [u8],
    mut visit: impl FnMut([u8; 4], Reader<'a>, &[u8]) -> Result<(), DecodeError>,
) -> Result<(), DecodeError> {
    let mut file = Reader::new(bytes);
    file.take(SIGNATURE_BYTES)?;
    loop {
        let start = file.rest();
        let length = file.big_endian(4)?;
        let kind = file.array()?;
        let chunk = Reader::new(file.take(length)?);
        file.take(CHECKSUM_BYTES)?;
        visit(kind, chunk, file.since(start))?;
        if &kind == b"IEND" {
            return Ok(());
        }
    }
}
