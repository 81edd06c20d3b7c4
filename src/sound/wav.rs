//! WAV files of whole or floating-point samples.

use super::clip::{Clip, ClipBuilder, unsupported};

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xfffe;

/// Decodes what follows the twelve bytes of the signature.
pub fn decode(chunks: &[u8]) -> Result<Clip, String> {
    let damaged = || "the WAV file is damaged".to_string();
    let format = find_chunk(chunks, b"fmt ").and_then(Format::read).ok_or_else(damaged)?;
    let read_sample = format.sample_reader()?;
    let data = find_chunk(chunks, b"data").ok_or_else(damaged)?;
    let mut clip = ClipBuilder::new(format.rate, format.channels, chunks.len())?;
    for frame in data.chunks_exact(format.sample_bytes * format.channels) {
        clip.push(frame.chunks_exact(format.sample_bytes).map(read_sample))?;
    }
    clip.finish()
}

pub fn find_chunk<'a>(mut chunks: &'a [u8], wanted: &[u8; 4]) -> Option<&'a [u8]> {
    loop {
        let (name, rest) = chunks.split_first_chunk::<4>()?;
        let (size, rest) = rest.split_first_chunk()?;
        // A program that writes to a pipe cannot know the size, and claims a huge one.
        let size = rest.len().min(u32::from_le_bytes(*size) as usize);
        if name == wanted {
            return Some(&rest[..size]);
        }
        chunks = rest.get(size.next_multiple_of(2)..)?;
    }
}

struct Format {
    encoding: u16,
    channels: usize,
    rate: u32,
    sample_bytes: usize,
}

impl Format {
    fn read(chunk: &[u8]) -> Option<Self> {
        let word = |at: usize| Some(u16::from_le_bytes(*chunk.get(at..)?.first_chunk()?));
        Some(Self {
            encoding: if word(0)? == EXTENSIBLE { word(24)? } else { word(0)? },
            channels: word(2)?.into(),
            rate: u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?),
            sample_bytes: word(14)?.div_ceil(8).into(),
        })
    }

    fn sample_reader(&self) -> Result<fn(&[u8]) -> f32, String> {
        Ok(match (self.encoding, self.sample_bytes) {
            (PCM, 1) => |bytes| (f32::from(bytes[0]) - 128.0) / 128.0,
            (PCM, 2..=4) => |bytes| i32::from_le_bytes(widen(bytes)) as f32 / -(i32::MIN as f32),
            (FLOAT, 4) => |bytes| f32::from_le_bytes(widen(bytes)),
            (FLOAT, 8) => |bytes| f64::from_le_bytes(widen(bytes)) as f32,
            (MP3, _) => return Err(unsupported("MP3")),
            _ => return Err("the WAV file's samples are not PCM or float; save it as PCM".into()),
        })
    }
}

/// Pads a little-endian number at its low end, so that samples of every width have one scale.
fn widen<const WIDTH: usize>(bytes: &[u8]) -> [u8; WIDTH] {
    let mut wide = [0; WIDTH];
    wide[WIDTH - bytes.len()..].copy_from_slice(bytes);
    wide
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::testing::wav;

    fn first_frame(file: &[u8]) -> [f32; 2] {
        Clip::decode(file).unwrap().frame(0)
    }

    #[test]
    fn every_width_has_the_same_scale() {
        for (encoding, sample) in [
            (PCM, [0x40].as_slice()),
            (PCM, &[0, 0xc0]),
            (PCM, &[0, 0, 0xc0]),
            (PCM, &[0, 0, 0, 0xc0]),
            (FLOAT, &(-0.5f32).to_le_bytes()),
            (FLOAT, &(-0.5f64).to_le_bytes()),
        ] {
            let mut file = wav(encoding, 1, 8000, 8 * sample.len() as u16, sample);
            assert_eq!(first_frame(&file), [-0.5; 2]);

            file[16] = 40;
            file[20..22].copy_from_slice(&EXTENSIBLE.to_le_bytes());
            let mut extension = [0; 24];
            extension[8] = encoding as u8;
            file.splice(36..36, extension);
            assert_eq!(first_frame(&file), [-0.5; 2]);
        }
    }

    #[test]
    fn stereo_is_kept_and_more_is_mixed_down() {
        assert_eq!(first_frame(&wav(PCM, 2, 8000, 8, &[192, 64])), [0.5, -0.5]);
        assert_eq!(first_frame(&wav(PCM, 4, 8000, 8, &[128, 128, 192, 192])), [0.25; 2]);
    }

    #[test]
    fn floats_that_are_not_finite_are_silent() {
        let samples = [f32::NAN, f32::INFINITY].map(f32::to_le_bytes).concat();
        assert_eq!(first_frame(&wav(FLOAT, 2, 8000, 32, &samples)), [0.0; 2]);
    }

    #[test]
    fn odd_chunks_and_unknown_sizes_are_read() {
        let mut file = wav(PCM, 1, 8000, 8, &[192; 3]);
        file[40..44].fill(0xff);
        file.splice(12..12, *b"LIST\x01\0\0\0x\0");
        assert_eq!(Clip::decode(&file).unwrap().bytes(), 6);
    }
}
