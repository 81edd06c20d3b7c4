//! GIF files.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::metadata::LoopCount;
use image::{AnimationDecoder, ImageDecoder, RgbaImage};

use super::flipbook::{self, Unpacked};
use super::reader::Reader;
use super::{DecodeError, Opened, Profile, Stored, damaged, read_upright};
use crate::base::Flipbook;

const EXTENSION: u8 = 0x21;
const IMAGE: u8 = 0x2c;
const TRAILER: u8 = 0x3b;
const GRAPHIC_CONTROL: u8 = 0xf9;
const APPLICATION: u8 = 0xff;
/// The applications whose extensions hold the repeat count and the colour profile.
const NEEDED: [&[u8]; 2] = [b"\x0bNETSCAPE2.0", b"\x0bICCRGBG1012"];

pub fn first_frame(bytes: &[u8]) -> Result<Stored, DecodeError> {
    let (file, frames) = scan(bytes)?;
    Unpacked::default().add(*frames.first().ok_or(DecodeError::Damaged)?)?;
    read_upright(Opened { decoder: Box::new(open(file)?), exif: None, profile: None })
}

pub fn decode(bytes: &[u8]) -> Result<(RgbaImage, Flipbook), DecodeError> {
    let (file, frames) = scan(bytes)?;
    let mut decoder = open(file)?;
    let frame_size = decoder.dimensions().into();
    let mut sheet = flipbook::sheet(frame_size, frames.len())?;
    Unpacked::default().add(frames.iter().sum())?;
    let profile = decoder.icc_profile().ok().flatten().and_then(|icc| Profile::from_icc(&icc));
    let repeats = match decoder.loop_count() {
        LoopCount::Infinite => 0,
        LoopCount::Finite(again) => again.get() + 1,
    };
    let mut milliseconds = Vec::new();
    for (index, frame) in decoder.into_frames().take(frames.len()).enumerate() {
        let frame = frame.map_err(damaged)?;
        flipbook::place(&mut sheet, index, frame.buffer());
        let (time, parts) = frame.delay().numer_denom_ms();
        // Browsers slow down the shortest delays, and files count on it.
        milliseconds.push(Some(time / parts).filter(|&delay| delay > 10).unwrap_or(100));
    }
    if milliseconds.len() < frames.len() {
        return Err(DecodeError::Damaged);
    }
    profile.iter().for_each(|profile| profile.convert(&mut sheet));
    Ok((sheet, Flipbook { frame_size, milliseconds, repeats, ..Flipbook::default() }))
}

pub fn without_metadata(bytes: &[u8]) -> Result<Vec<u8>, DecodeError> {
    scan(bytes).map(|(file, _)| file)
}

fn open(file: Vec<u8>) -> Result<GifDecoder<Cursor<Vec<u8>>>, DecodeError> {
    GifDecoder::new(Cursor::new(file)).map_err(damaged)
}

/// The blocks that decide the pixels and their timing, and how many pixels each frame declares.
fn scan(bytes: &[u8]) -> Result<(Vec<u8>, Vec<u64>), DecodeError> {
    let mut reader = Reader::new(bytes);
    let [.., flags, _, _] = reader.array::<13>()?;
    skip_palette(&mut reader, flags)?;
    let (mut file, mut frames) = (reader.since(bytes).to_vec(), Vec::new());
    loop {
        let start = reader.rest();
        // Some programs leave out the trailer, or write zeros between blocks.
        let is_needed = match reader.array().unwrap_or([TRAILER]) {
            [TRAILER] => break,
            [0] => continue,
            [EXTENSION] => match reader.array()? {
                [APPLICATION] => NEEDED.iter().any(|name| reader.rest().starts_with(name)),
                [label] => label == GRAPHIC_CONTROL,
            },
            [IMAGE] => {
                reader.take(4)?;
                frames.push(u64::from(reader.little_endian(2)? * reader.little_endian(2)?));
                let [flags] = reader.array()?;
                skip_palette(&mut reader, flags)?;
                let [_code_size] = reader.array()?;
                true
            }
            _ => return Err(DecodeError::Damaged),
        };
        while let [length @ 1..=u8::MAX] = reader.array()? {
            reader.take(length)?;
        }
        if is_needed {
            file.extend(reader.since(start));
        }
    }
    file.push(TRAILER);
    Ok((file, frames))
}

fn skip_palette(reader: &mut Reader, flags: u8) -> Result<(), DecodeError> {
    reader.take(if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) }).map(drop)
}
