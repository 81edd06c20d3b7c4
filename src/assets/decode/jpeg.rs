//! JPEG files.

use std::io::Cursor;

use image::codecs::jpeg::JpegDecoder;

use super::reader::Reader;
use super::{DecodeError, Opened, check_dimensions, damaged};

pub const EXIF_PREFIX: &[u8] = b"Exif\0\0";

const START_OF_IMAGE: u8 = 0xd8;
const END_OF_IMAGE: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;
const APPLICATION_1: u8 = 0xe1;

pub fn open(bytes: &[u8]) -> Result<Opened<'_>, DecodeError> {
    let exif = check_segments_and_find_exif(bytes)?;
    Ok(Opened { decoder: Box::new(JpegDecoder::new(Cursor::new(bytes)).map_err(damaged)?), exif })
}

/// The codec paints missing data grey, so this makes sure that the file reaches its end marker.
/// Searching for that marker would not do: an embedded thumbnail has one too.
fn check_segments_and_find_exif(bytes: &[u8]) -> Result<Option<&[u8]>, DecodeError> {
    let mut file = Reader::new(bytes);
    let mut exif = None;
    let mut blocks = 0;
    let mut scan_bytes = 0;
    loop {
        let marker = match skip_past_marker(&mut file)? {
            START_OF_IMAGE => continue,
            END_OF_IMAGE => break,
            marker => marker,
        };
        let length = file.big_endian(2)?.checked_sub(2).ok_or(DecodeError::Damaged)?;
        let segment = file.take(length)?;
        match marker {
            0xc0..=0xc2 => blocks = count_blocks(segment)?,
            0xc3 | 0xc5..=0xc7 | 0xc9..=0xcb | 0xcd..=0xcf => {
                return Err(DecodeError::Unsupported("lossless or arithmetic-coded JPEG"));
            }
            START_OF_SCAN => scan_bytes += distance_to_marker(file.rest())?,
            APPLICATION_1 if segment.starts_with(EXIF_PREFIX) => exif = exif.or(Some(segment)),
            _ => {}
        }
    }
    // Even a blank block takes one bit.
    if scan_bytes * 8 < blocks { Err(DecodeError::Damaged) } else { Ok(exif) }
}

/// Checks a frame header, and gives the number of 8 x 8 blocks that it promises.
fn count_blocks(frame_header: &[u8]) -> Result<usize, DecodeError> {
    let mut header = Reader::new(frame_header);
    if header.big_endian(1)? == 12 {
        return Err(DecodeError::Unsupported("12-bit JPEG"));
    }
    let (height, width) = (header.big_endian(2)?, header.big_endian(2)?);
    check_dimensions(width, height)?;
    Ok((width.div_ceil(8) * height.div_ceil(8)) as usize)
}

fn skip_past_marker(file: &mut Reader) -> Result<u8, DecodeError> {
    file.take(distance_to_marker(file.rest())?)?;
    let [_, marker] = file.array()?;
    Ok(marker)
}

/// Escaped bytes, restart markers and padding are part of a scan, so they do not count.
fn distance_to_marker(bytes: &[u8]) -> Result<usize, DecodeError> {
    bytes
        .windows(2)
        .position(|pair| matches!(pair, [0xff, 0xc0..=0xcf | 0xd8..=0xfe]))
        .ok_or(DecodeError::Damaged)
}
