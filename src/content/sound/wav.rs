//! WAV files.
//!
//! Symphonia's reader refuses or misreads what real programs write: sizes that are wrong or unknown, 12-bit
//! samples, samples in slots that are too wide, and the last block of ADPCM. So only its decoders are used.

use std::borrow::Cow;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters, well_known as codecs};

use super::mp3;
use super::track::Track;

const DAMAGED: &str = "the WAV file is damaged";
const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xfffe;
const PCM_PACKET_FRAMES: usize = 1024;

/// The chunks that decide the sound.
struct Wav<'a> {
    /// It states no extensible encoding, and its samples fill their slots.
    format: Vec<u8>,
    /// How many frames there are before the padding of the last block.
    fact: Option<&'a [u8; 4]>,
    data: Cow<'a, [u8]>,
}

/// Reads what follows the twelve bytes of the signature.
pub fn demux(chunks: &[u8]) -> Result<Track, String> {
    let wav = Wav::read(chunks).ok_or(DAMAGED)?;
    let [encoding, channels, low, high, bits] = [0, 2, 4, 6, 14].map(|at| word(&wav.format, at));
    if encoding == MP3 {
        return mp3::demux(&wav.data);
    }
    let mut codec = AudioCodecParameters::new();
    codec
        .for_codec(codec_id(encoding, bits)?)
        .with_channels(Channels::Discrete(channels))
        .with_sample_rate(u32::from(low) | u32::from(high) << 16);
    let mut track = Track::new("WAV", codec)?;
    match encoding {
        MS_ADPCM => wav.add_blocks(&mut track, 7, 2)?,
        IMA_ADPCM => wav.add_blocks(&mut track, 4, 1)?,
        _ => {
            let frame_bytes = track.channels * usize::from(bits / 8);
            wav.data.chunks(PCM_PACKET_FRAMES * frame_bytes).for_each(|packet| track.push(packet));
            track.frames = Some(wav.data.len() / frame_bytes);
        }
    }
    Ok(track)
}

/// A file of nothing but those chunks.
pub fn plain(chunks: &[u8]) -> Option<Vec<u8>> {
    let chunk = |name: &[u8], contents: &[u8]| {
        let length = (contents.len() as u32).to_le_bytes();
        [name, &length, contents, &[0][..contents.len() % 2]].concat()
    };
    let Wav { format, fact, data } = Wav::read(chunks)?;
    let fact = fact.map_or(Vec::new(), |fact| chunk(b"fact", fact));
    Some(chunk(
        b"RIFF",
        &[b"WAVE".into(), chunk(b"fmt ", &format), fact, chunk(b"data", &data)].concat(),
    ))
}

fn codec_id(encoding: u16, bits: u16) -> Result<AudioCodecId, String> {
    Ok(match (encoding, bits) {
        (PCM, 8) => codecs::CODEC_ID_PCM_U8,
        (PCM, 16) => codecs::CODEC_ID_PCM_S16LE,
        (PCM, 24) => codecs::CODEC_ID_PCM_S24LE,
        (PCM, 32) => codecs::CODEC_ID_PCM_S32LE,
        (FLOAT, 32) => codecs::CODEC_ID_PCM_F32LE,
        (FLOAT, 64) => codecs::CODEC_ID_PCM_F64LE,
        (A_LAW, 8) => codecs::CODEC_ID_PCM_ALAW,
        (MU_LAW, 8) => codecs::CODEC_ID_PCM_MULAW,
        (MS_ADPCM, 4) => codecs::CODEC_ID_ADPCM_MS,
        (IMA_ADPCM, 4) => codecs::CODEC_ID_ADPCM_IMA_WAV,
        _ => {
            return Err(
                "the WAV file's samples are not PCM, float or 4-bit ADPCM; save it as PCM".into()
            );
        }
    })
}

impl<'a> Wav<'a> {
    fn read(chunks: &'a [u8]) -> Option<Self> {
        let (written, mut data) =
            (find_chunk(chunks, b"fmt ")?, Cow::from(find_chunk(chunks, b"data")?));
        let mut format = [written.get(..16)?, &[0; 2]].concat();
        let encoding = word(written, if word(written, 0) == EXTENSIBLE { 24 } else { 0 });
        format[..2].copy_from_slice(&encoding.to_le_bytes());
        let (filled, slot) =
            (word(written, 14).div_ceil(8), word(written, 12) / word(written, 2).max(1));
        if encoding == PCM {
            let slot = if (filled, slot) == (3, 4) { slot } else { filled };
            format[14..16].copy_from_slice(&slot.saturating_mul(8).to_le_bytes());
            // The standard puts the spare byte first, but ALSA puts it last.
            let is_spare_last =
                |slot: &[u8; 4]| matches!(slot, [.., 0] | [_, _, 0x80..=0xff, 0xff]);
            if slot > filled && data.as_chunks().0.iter().all(is_spare_last) {
                data.to_mut()
                    .as_chunks_mut::<4>()
                    .0
                    .iter_mut()
                    .for_each(|slot| slot.rotate_right(1));
            }
        }
        Some(Self { format, fact: find_chunk(chunks, b"fact").and_then(<[u8]>::first_chunk), data })
    }

    /// A block of ADPCM starts with a header for each channel, which holds a frame or two. Every other
    /// byte holds two samples.
    fn add_blocks(
        &self,
        track: &mut Track,
        header_bytes: usize,
        header_frames: usize,
    ) -> Result<(), String> {
        let (channels, block_bytes) = (track.channels, usize::from(word(&self.format, 12)));
        if channels > 2 {
            return Err("the WAV file has ADPCM in more than two channels; save it as PCM".into());
        }
        let frames_in = |bytes: usize| {
            Some(header_frames + bytes.checked_sub(header_bytes * channels)? * 2 / channels)
        };
        let block_frames = frames_in(block_bytes).ok_or(DAMAGED)?;
        track
            .codec
            .with_frames_per_block(block_frames as u64)
            .with_max_frames_per_packet(block_frames as u64);
        let mut frames = 0;
        for block in self.data.chunks(block_bytes) {
            frames += frames_in(block.len()).unwrap_or(0);
            track.push(&[block, &vec![0; block_bytes - block.len()]].concat());
        }
        // The padding would put a gap in a loop. Some programs write a count that is far off.
        let stated = self.fact.map(|fact| u32::from_le_bytes(*fact) as usize);
        let in_last_block = frames.saturating_sub(block_frames) + 1..=frames;
        track.frames = stated.filter(|stated| in_last_block.contains(stated)).or(Some(frames));
        Ok(())
    }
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
    use crate::content::sound::Clip;
    use crate::content::sound::testing::{fixture, played, wav};

    fn first_frame(file: &[u8]) -> [f32; 2] {
        played(file, 1)[0]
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
        const GSM: u16 = 0x31;
        assert!((first_frame(&wav(MU_LAW, 1, 8000, 8, &[0x8f]))[0] - 0.5).abs() < 0.02);
        assert!(
            Clip::decode(&wav(GSM, 1, 8000, 0, &[0; 4])).unwrap_err().contains("save it as PCM")
        );
        let mp3 = fixture("loop.mp3");
        assert_eq!(Clip::decode(&wav(MP3, 1, 8000, 0, &mp3)).unwrap(), Clip::decode(&mp3).unwrap());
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
