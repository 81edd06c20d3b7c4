//! PNG files.
//!
//! `gAMA` and `cHRM` are passed over. Editors of pixel art write them without meaning to change a colour.

use std::io::Cursor;

use image::Limits;
use image::codecs::png::PngDecoder;

use super::reader::Reader;
use super::{DecodeError, MEGABYTE, Opened, Profile, check_dimensions, damaged};

const SIGNATURE_BYTES: usize = 8;
const CHECKSUM_BYTES: usize = 4;
/// A private chunk, with the timing of the frames that an export has laid on the picture.
const FLIPBOOK: [u8; 4] = *b"flIP";

/// Bounds what compressed text and colour profiles may inflate to. Pixels do not count.
const MAX_METADATA_BYTES: u64 = 64 * MEGABYTE as u64;

pub fn open(bytes: &[u8]) -> Result<Opened<'_>, DecodeError> {
    let (mut exif, mut profile) = (None, None);
    // The codec stops at the last pixel, but ImageMagick writes the EXIF chunk after it.
    for_each_chunk(bytes, |kind, mut chunk, _| {
        match (&kind, chunk.rest()) {
            (b"IHDR", _) => check_dimensions(chunk.big_endian(4)?, chunk.big_endian(4)?)?,
            (b"eXIf", contents) => exif = Some(contents),
            (b"cICP", &[primaries, transfer, ..]) if profile.is_none() => {
                profile = Profile::from_codes(primaries.into(), transfer.into());
            }
            _ => {}
        }
        Ok(())
    })?;
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_METADATA_BYTES);
    let decoder = Box::new(PngDecoder::with_limits(Cursor::new(bytes), limits).map_err(damaged)?);
    Ok(Opened { decoder, exif, profile })
}

/// The chunks that decide the pixels, and this EXIF chunk.
pub fn without_metadata(bytes: &[u8], exif: Option<&[u8]>) -> Result<Vec<u8>, DecodeError> {
    let mut file = bytes[..SIGNATURE_BYTES].to_vec();
    for_each_chunk(bytes, |kind, _, whole| {
        if matches!(
            &kind,
            b"IHDR" | b"PLTE" | b"tRNS" | b"iCCP" | b"cICP" | b"IDAT" | b"IEND" | &FLIPBOOK
        ) {
            file.extend(whole);
        }
        if let Some(exif) = exif.filter(|_| &kind == b"IHDR") {
            file.extend(chunk(*b"eXIf", exif));
        }
        Ok(())
    })?;
    Ok(file)
}

pub fn flipbook_chunk(bytes: &[u8]) -> Option<&[u8]> {
    let mut found = None;
    for_each_chunk(Some(bytes).filter(|it| it.starts_with(b"\x89PNG"))?, |kind, chunk, _| {
        found = found.or((kind == FLIPBOOK).then(|| chunk.rest()));
        Ok(())
    })
    .ok()?;
    found
}

pub fn with_flipbook(bytes: &[u8], contents: &[u8]) -> Vec<u8> {
    let (before, end) = bytes.split_at(bytes.len() - chunk(*b"IEND", &[]).len());
    [before, &chunk(FLIPBOOK, contents), end].concat()
}

fn chunk(kind: [u8; 4], contents: &[u8]) -> Vec<u8> {
    let body = [&kind, contents].concat();
    let [length, checksum] = [contents.len() as u32, crc32fast::hash(&body)].map(u32::to_be_bytes);
    [&length, &body[..], &checksum].concat()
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
