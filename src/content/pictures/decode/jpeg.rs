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
    let decoder = Box::new(JpegDecoder::new(Cursor::new(bytes)).map_err(damaged)?);
    Ok(Opened { decoder, exif, profile: None })
}

/// The codec paints missing data grey, so this makes sure that the file reaches its end marker.
/// Searching for that marker would not do: an embedded thumbnail has one too.
fn check_segments_and_find_exif(bytes: &[u8]) -> Result<Option<&[u8]>, DecodeError> {
    let (mut exif, mut blocks, mut scan_bytes) = (None, 0, 0);
    for_each_segment(bytes, |marker, segment, scan| {
        match marker {
            0xc0..=0xc2 => blocks = count_blocks(segment)?,
            0xc3 | 0xc5..=0xc7 | 0xc9..=0xcb | 0xcd..=0xcf => {
                return Err(DecodeError::Unsupported("lossless or arithmetic-coded JPEG"));
            }
            // The codec would give the last of several, but browsers go by the first.
            APPLICATION_1 if segment.starts_with(EXIF_PREFIX) => exif = exif.or(Some(segment)),
            _ => scan_bytes += scan.len(),
        }
        Ok(())
    })?;
    // Even a blank block takes one bit.
    if scan_bytes * 8 < blocks { Err(DecodeError::Damaged) } else { Ok(exif) }
}

/// The segments that decide the pixels, and this EXIF data. Thumbnails go too, as does the video that a
/// phone may add at the end.
pub fn without_metadata(bytes: &[u8], exif: Option<&[u8]>) -> Result<Vec<u8>, DecodeError> {
    const JFIF_BYTES: usize = 14;
    let mut file = vec![0xff, START_OF_IMAGE];
    let mut write = |marker: u8, segment: &[u8], scan: &[u8]| {
        let length = (segment.len() as u16 + 2).to_be_bytes();
        [&[0xff, marker], &length, segment, scan].iter().for_each(|part| file.extend(*part));
    };
    exif.iter().for_each(|exif| write(APPLICATION_1, &[EXIF_PREFIX, exif].concat(), &[]));
    for_each_segment(bytes, |marker, segment, scan| {
        let is_kept = match marker {
            0xe0 => segment.len() <= JFIF_BYTES,
            0xe2 => segment.starts_with(b"ICC_PROFILE\0"),
            0xee => segment.starts_with(b"Adobe"),
            _ => marker < 0xe0,
        };
        if is_kept {
            write(marker, segment, scan);
        }
        Ok(())
    })?;
    file.extend([0xff, END_OF_IMAGE]);
    Ok(file)
}

/// Hands over each segment's marker and contents, and the scan that follows it if there is one.
fn for_each_segment<'a>(
    bytes: &'a [u8],
    mut visit: impl FnMut(u8, &'a [u8], &[u8]) -> Result<(), DecodeError>,
) -> Result<(), DecodeError> {
    let mut file = Reader::new(bytes);
    loop {
        let marker = match skip_past_marker(&mut file)? {
            START_OF_IMAGE => continue,
            END_OF_IMAGE => return Ok(()),
            marker => marker,
        };
        let length = file.big_endian(2)?.checked_sub(2).ok_or(DecodeError::Damaged)?;
        let segment = file.take(length)?;
        let scan_bytes = if marker == START_OF_SCAN { distance_to_marker(file.rest())? } else { 0 };
        visit(marker, segment, file.take(scan_bytes)?)?;
    }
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
