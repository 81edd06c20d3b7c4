//! Decodes one still AV1 frame.

use re_rav1d::{Decoder, Picture, Settings};

use super::{DecodeError, Reader};

/// A progressive picture has up to four layers, each a frame.
const MAX_FRAMES: usize = 4;

const FRAME_HEADER_UNIT: u8 = 3;
const FRAME_UNIT: u8 = 6;

/// Decodes a frame that must have the size its container declared.
pub fn decode_frame(stream: Vec<u8>, width: u32, height: u32) -> Result<Picture, DecodeError> {
    if !(1..=MAX_FRAMES).contains(&count_frames(&stream)?) {
        return Err(DecodeError::Damaged);
    }
    run_decoder(stream, width * height)
        .ok()
        .filter(|frame| (frame.width(), frame.height()) == (width, height))
        .ok_or(DecodeError::Damaged)
}

fn run_decoder(stream: Vec<u8>, max_pixels: u32) -> Result<Picture, re_rav1d::Error> {
    let mut settings = Settings::new();
    settings.set_n_threads(1);
    settings.set_max_frame_delay(1);
    settings.set_all_layers(false);
    settings.set_frame_size_limit(max_pixels);
    let mut decoder = Decoder::with_settings(&settings)?;
    decoder.send_data(stream, None, None, None)?;
    decoder.get_picture()
}

/// The decoder works through any number of hidden frames, each a few bytes long, and cannot
/// be interrupted.
fn count_frames(stream: &[u8]) -> Result<usize, DecodeError> {
    let mut units = Reader::new(stream);
    let mut frames = 0;
    while !units.rest().is_empty() {
        let [header] = units.array()?;
        let (kind, has_extension, has_length) =
            (header >> 3 & 15, header & 4 != 0, header & 2 != 0);
        units.take(usize::from(has_extension))?;
        let length = if has_length { read_leb128(&mut units)? } else { units.rest().len() as u64 };
        units.take(length)?;
        frames += usize::from(matches!(kind, FRAME_HEADER_UNIT | FRAME_UNIT));
    }
    Ok(frames)
}

fn read_leb128(reader: &mut Reader) -> Result<u64, DecodeError> {
    let mut number = 0;
    for index in 0..8 {
        let [byte] = reader.array()?;
        number |= u64::from(byte & 0x7f) << (7 * index);
        if byte & 0x80 == 0 {
            return Ok(number);
        }
    }
    Err(DecodeError::Damaged)
}
