//! WAV files.
//!
//! Symphonia refuses or misreads headers that real programs write: sizes that are wrong or unknown, 12-bit
//! samples, and samples in slots that are too wide. So it is given a plain file with the same sound.

use std::io::Cursor;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::codecs::PcmDecoder;
use symphonia::default::formats::WavReader;

use super::clip::{Clip, ClipBuilder, unsupported};

const DAMAGED: &str = "the WAV file is damaged";
const PCM: u16 = 1;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xfffe;

/// Decodes what follows the twelve bytes of the signature.
pub fn decode(chunks: &[u8]) -> Result<Clip, String> {
    let mut file = plain(chunks).ok_or(DAMAGED)?;
    let (encoding, channels) = (word(&file, 20), word(&file, 22).into());
    let rate = u32::from(word(&file, 24)) | u32::from(word(&file, 26)) << 16;
    let mut clip = ClipBuilder::new(rate, channels, chunks.len())?;
    let explained = |_| match encoding {
        MP3 => unsupported("MP3"),
        _ => "the WAV file's samples are not PCM or float; save it as PCM".to_string(),
    };
    // It knows fewer channels than a clip may have, so it is told of one.
    file[22..24].copy_from_slice(&[1, 0]);
    let stream = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
    let mut reader = WavReader::try_new(stream, Default::default()).map_err(explained)?;
    let codec = reader
        .tracks()
        .first()
        .and_then(|track| track.codec_params.as_ref()?.audio())
        .ok_or(DAMAGED)?;
    let mut decoder = PcmDecoder::try_new(codec, &Default::default()).map_err(explained)?;
    let (mut samples, mut frame) = (Vec::<f32>::new(), Vec::new());
    while let Some(packet) = reader.next_packet().map_err(explained)? {
        decoder.decode(&packet).map_err(explained)?.copy_to_vec_interleaved(&mut samples);
        for &sample in &samples {
            frame.push(sample);
            if frame.len() == channels {
                clip.push(frame.drain(..))?;
            }
        }
    }
    clip.finish()
}

/// A file of nothing but the shortest header and the samples, which fill their slots.
pub fn plain(chunks: &[u8]) -> Option<Vec<u8>> {
    let (format, mut data) = (find_chunk(chunks, b"fmt ")?, find_chunk(chunks, b"data")?.to_vec());
    let mut header = [format.get(..16)?, &[0; 2]].concat();
    let encoding = if word(format, 0) == EXTENSIBLE { word(format, 24) } else { word(format, 0) };
    header[..2].copy_from_slice(&encoding.to_le_bytes());
    let (filled, slot) = (word(format, 14).div_ceil(8), word(format, 12) / word(format, 2).max(1));
    if encoding == PCM {
        let slot = if (filled, slot) == (3, 4) { slot } else { filled };
        header[14..16].copy_from_slice(&slot.saturating_mul(8).to_le_bytes());
        // The standard puts the spare byte first, but ALSA puts it last.
        let (slots, _) = data.as_chunks_mut::<4>();
        if slot > filled
            && slots.iter().all(|slot| matches!(slot, [.., 0] | [_, _, 0x80..=0xff, 0xff]))
        {
            slots.iter_mut().for_each(|slot| slot.rotate_right(1));
        }
    }
    let chunk = |name: &[u8], contents: &[u8]| {
        let length = (contents.len() as u32).to_le_bytes();
        [name, &length, contents, &[0][..contents.len() % 2]].concat()
    };
    Some(chunk(b"RIFF", &[b"WAVE".into(), chunk(b"fmt ", &header), chunk(b"data", &data)].concat()))
}

fn word(bytes: &[u8], at: usize) -> u16 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |word| u16::from_le_bytes(*word))
}

fn find_chunk<'a>(mut chunks: &'a [u8], wanted: &[u8; 4]) -> Option<&'a [u8]> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::sound::testing::wav;

    const FLOAT: u16 = 3;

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
    fn samples_that_do_not_fill_their_slots_have_that_scale_too() {
        for (bits, samples) in [
            (24, [0, 0, 0x40, 0, 0, 0, 0xc0, 0].as_slice()),
            (24, &[0, 0, 0x40, 0, 0, 0, 0xc0, 0xff]),
            (24, &[0, 0, 0, 0x40, 0, 0, 0, 0xc0]),
            (20, &[0, 0, 0x40, 0, 0, 0xc0]),
            (12, &[0, 0x40, 0, 0xc0]),
        ] {
            let mut file = wav(PCM, 2, 8000, 4 * samples.len() as u16, samples);
            file[34] = bits;
            assert_eq!(first_frame(&file), [0.5, -0.5], "{samples:?}");
            assert_eq!(first_frame(&plain(&file[12..]).unwrap()), [0.5, -0.5], "{samples:?}");
        }
    }

    #[test]
    fn other_encodings_are_read_or_named() {
        const MU_LAW: u16 = 7;
        assert!((first_frame(&wav(MU_LAW, 1, 8000, 8, &[0x8f]))[0] - 0.5).abs() < 0.02);
        assert!(Clip::decode(&wav(MP3, 1, 8000, 0, &[0; 4])).unwrap_err().contains("is MP3"));
        for adpcm in [2, 0x11] {
            assert!(
                Clip::decode(&wav(adpcm, 1, 8000, 4, &[0; 4]))
                    .unwrap_err()
                    .contains("save it as PCM")
            );
        }
    }

    #[test]
    fn stereo_is_kept_and_more_is_mixed_down() {
        assert_eq!(first_frame(&wav(PCM, 2, 8000, 8, &[192, 64])), [0.5, -0.5]);
        assert_eq!(first_frame(&wav(PCM, 4, 8000, 8, &[128, 128, 192, 192])), [0.25; 2]);
        assert_eq!(first_frame(&wav(PCM, 32, 8000, 8, &[192; 32])), [0.5; 2]);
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
