//! WebP files.

use std::io::Cursor;

use image::codecs::webp::WebPDecoder;

use super::reader::Reader;
use super::{DecodeError, Opened, check_dimensions, damaged};

pub fn open(bytes: &[u8]) -> Result<Opened<'_>, DecodeError> {
    check_chunks(bytes)?;
    let decoder = Box::new(WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?);
    Ok(Opened { decoder, exif: None, profile: None })
}

/// The codec allocates what a chunk or a lossy frame declares before comparing it with anything.
fn check_chunks(bytes: &[u8]) -> Result<(), DecodeError> {
    let (_, mut chunks) = next_chunk(&mut Reader::new(bytes))?;
    chunks.take(b"WEBP".len())?;
    let mut canvas = None;
    while !chunks.rest().is_empty() {
        let (kind, mut chunk) = next_chunk(&mut chunks)?;
        match &kind {
            b"VP8X" => {
                let _flags = chunk.take(4)?;
                canvas = Some(read_size(&mut chunk)?);
            }
            b"VP8 " => check_lossy_frame(chunk, canvas)?,
            b"ANMF" => check_animation_frame(chunk)?,
            _ => {}
        }
    }
    Ok(())
}

/// The chunks that decide the pixels, and this EXIF chunk.
pub fn without_metadata(bytes: &[u8], exif: Option<&[u8]>) -> Result<Vec<u8>, DecodeError> {
    const HAS_XMP: u8 = 4;
    const HAS_EXIF: u8 = 8;
    let chunk = |kind: &[u8], contents: &[u8]| {
        let length = (contents.len() as u32).to_le_bytes();
        [kind, &length, contents, &[0][..contents.len() % 2]].concat()
    };
    let (_, mut chunks) = next_chunk(&mut Reader::new(bytes))?;
    let mut kept = chunks.take(b"WEBP".len())?.to_vec();
    while !chunks.rest().is_empty() {
        let (kind, contents) = next_chunk(&mut chunks)?;
        match (&kind, contents.rest()) {
            (b"VP8X", [flags, rest @ ..]) => {
                let flags = flags & !(HAS_XMP | HAS_EXIF) | exif.map_or(0, |_| HAS_EXIF);
                kept.extend(chunk(&kind, &[&[flags], rest].concat()));
            }
            (b"VP8 " | b"VP8L" | b"ALPH" | b"ICCP" | b"ANIM" | b"ANMF", contents) => {
                kept.extend(chunk(&kind, contents));
            }
            _ => {}
        }
    }
    kept.extend(exif.into_iter().flat_map(|exif| chunk(b"EXIF", exif)));
    Ok(chunk(b"RIFF", &kept))
}

fn next_chunk<'a>(chunks: &mut Reader<'a>) -> Result<([u8; 4], Reader<'a>), DecodeError> {
    let kind = chunks.array()?;
    let length = chunks.little_endian(4)?;
    let chunk = Reader::new(chunks.take(length)?);
    // Some programs leave out the padding after the last chunk.
    if !chunks.rest().is_empty() {
        chunks.take(length % 2)?;
    }
    Ok((kind, chunk))
}

fn read_size(chunk: &mut Reader) -> Result<(u32, u32), DecodeError> {
    let (width, height) = (chunk.little_endian(3)? + 1, chunk.little_endian(3)? + 1);
    check_dimensions(width, height)?;
    Ok((width, height))
}

fn check_animation_frame(mut frame: Reader) -> Result<(), DecodeError> {
    let _position = frame.take(6)?;
    let size = read_size(&mut frame)?;
    let _duration_and_flags = frame.take(4)?;
    while !frame.rest().is_empty() {
        let (kind, chunk) = next_chunk(&mut frame)?;
        if &kind == b"VP8 " {
            check_lossy_frame(chunk, Some(size))?;
        }
    }
    Ok(())
}

fn check_lossy_frame(mut frame: Reader, expected: Option<(u32, u32)>) -> Result<(), DecodeError> {
    const SIDE_MASK: u32 = 0x3fff;
    let _tag_and_start_code = frame.take(6)?;
    let (width, height) =
        (frame.little_endian(2)? & SIDE_MASK, frame.little_endian(2)? & SIDE_MASK);
    if expected.is_some_and(|expected| expected != (width, height)) {
        return Err(DecodeError::Damaged);
    }
    check_dimensions(width, height)
}
