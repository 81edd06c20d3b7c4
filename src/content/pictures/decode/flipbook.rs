//! Lays the frames of an animated file on one sheet, and stores their timing for an export.

use image::{RgbaImage, imageops};

use super::reader::Reader;
use super::{DecodeError, check_dimensions};
use crate::base::words::{count, grouped};
use crate::base::{Flipbook, Sprite, Tag};
use crate::content::pictures::LONGEST_SIDE;

const MOST_FRAMES: usize = Sprite::MAX_CUTS as usize;
/// Every graphics card takes a texture of this width.
const USUAL_WIDTH: u32 = 4096;
/// What the parts of all of a file's frames may unpack to. Layers overlap, so it is more than a sheet.
const MOST_UNPACKED_PIXELS: u64 = 256_000_000;

/// A clear picture with room for the frames.
pub fn sheet([width, height]: [u32; 2], frames: usize) -> Result<RgbaImage, DecodeError> {
    check_dimensions(width, height)?;
    let [most_columns, most_rows] = [width, height].map(|side| LONGEST_SIDE / side);
    if frames > MOST_FRAMES.min((most_columns * most_rows) as usize) {
        return Err(DecodeError::PastLimit(format!(
            "it has {} of {width} by {height} pixels; the limit is {} frames, which must fit on a \
             sheet of {LONGEST_SIDE} by {LONGEST_SIDE}",
            count(frames, "frame"),
            grouped(MOST_FRAMES as u64),
        )));
    }
    let frames = Some(frames as u32).filter(|&frames| frames > 0).ok_or(DecodeError::Damaged)?;
    let columns = (USUAL_WIDTH / width).max(frames.div_ceil(most_rows)).min(frames);
    Ok(RgbaImage::new(columns * width, frames.div_ceil(columns) * height))
}

pub fn place(sheet: &mut RgbaImage, index: usize, frame: &RgbaImage) {
    let (width, height) = (frame.width() as usize, frame.height() as usize);
    let (columns, stride) = (sheet.width() as usize / width, 4 * sheet.width() as usize);
    let lines = sheet.chunks_exact_mut(stride).skip(index / columns * height);
    for (line, row) in lines.zip(frame.chunks_exact(4 * width)) {
        line[index % columns * row.len()..][..row.len()].copy_from_slice(row);
    }
}

pub fn first_frame((sheet, flipbook): (RgbaImage, Flipbook)) -> RgbaImage {
    let [width, height] = flipbook.frame_size;
    imageops::crop_imm(&sheet, 0, 0, width, height).to_image()
}

/// Counts the pixels that a file unpacks to, before they are unpacked.
#[derive(Default)]
pub struct Unpacked(u64);

impl Unpacked {
    pub fn add(&mut self, pixels: u64) -> Result<(), DecodeError> {
        self.0 = self.0.saturating_add(pixels);
        if self.0 > MOST_UNPACKED_PIXELS {
            let most = MOST_UNPACKED_PIXELS / 1_000_000;
            let limit = format!("its frames and layers unpack to more than {most} million pixels");
            return Err(DecodeError::PastLimit(limit));
        }
        Ok(())
    }
}

pub fn check_tags(flipbook: &Flipbook) -> Result<(), DecodeError> {
    let is_inside = |tag: &Tag| tag.first <= tag.last && tag.last < flipbook.frame_count();
    flipbook.tags.iter().all(is_inside).then_some(()).ok_or(DecodeError::Damaged)
}

/// The contents of the PNG chunk that [`read_chunk`] reads.
pub fn chunk(flipbook: &Flipbook) -> Vec<u8> {
    let head = flipbook.frame_size.into_iter().chain([flipbook.repeats, flipbook.frame_count()]);
    let numbers = head.chain(flipbook.milliseconds.iter().copied());
    let mut chunk = Vec::from_iter(numbers.flat_map(u32::to_be_bytes));
    for Tag { name, first, last, is_reversed, is_ping_pong, repeats } in &flipbook.tags {
        chunk.extend(
            [*first, *last, *repeats, name.len() as u32].map(u32::to_be_bytes).as_flattened(),
        );
        chunk.extend(name.bytes().chain([*is_reversed, *is_ping_pong].map(u8::from)));
    }
    chunk
}

pub fn read_chunk(chunk: &[u8], sheet: RgbaImage) -> Result<(RgbaImage, Flipbook), DecodeError> {
    let mut chunk = Reader::new(chunk);
    let [width, height, repeats, frames] = four_numbers(&mut chunk)?;
    if self::sheet([width, height], frames as usize)?.dimensions() != sheet.dimensions() {
        return Err(DecodeError::Damaged);
    }
    let mut flipbook = Flipbook { frame_size: [width, height], repeats, ..Flipbook::default() };
    for _ in 0..frames {
        flipbook.milliseconds.push(chunk.big_endian(4)?.max(1));
    }
    while !chunk.rest().is_empty() {
        let [first, last, repeats, length] = four_numbers(&mut chunk)?;
        let name = String::from_utf8_lossy(chunk.take(length)?).into();
        let [is_reversed, is_ping_pong] = chunk.array()?.map(|flag| flag != 0);
        flipbook.tags.push(Tag { name, first, last, is_reversed, is_ping_pong, repeats });
    }
    check_tags(&flipbook).map(|()| (sheet, flipbook))
}

fn four_numbers(chunk: &mut Reader) -> Result<[u32; 4], DecodeError> {
    Ok([chunk.big_endian(4)?, chunk.big_endian(4)?, chunk.big_endian(4)?, chunk.big_endian(4)?])
}
