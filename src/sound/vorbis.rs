//! Ogg Vorbis files.

use std::io::{Cursor, ErrorKind};

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::codecs::VorbisDecoder;
use symphonia::default::formats::OggReader;

use super::clip::{Clip, ClipBuilder, unsupported};

const DAMAGED: &str = "the Ogg file is damaged";
/// Many times what encoders use.
const MAX_CODEBOOK_VALUES: u64 = 4 << 20;

pub fn decode(file: &[u8]) -> Result<Clip, String> {
    match first_packet(file).ok_or(DAMAGED)? {
        [1, b'v', b'o', b'r', b'b', b'i', b's', ..] => {
            // A codec's bug on a strange file must not end the game.
            std::panic::catch_unwind(|| decode_packets(file)).unwrap_or(Err(DAMAGED.into()))
        }
        [b'O', b'p', b'u', b's', ..] => Err(unsupported("Ogg Opus")),
        [0x7f, b'F', b'L', b'A', b'C', ..] => Err(unsupported("Ogg FLAC")),
        _ => Err("the Ogg file does not start with Vorbis sound".into()),
    }
}

fn first_packet(file: &[u8]) -> Option<&[u8]> {
    let (&segments, rest) = file.get(26..)?.split_first()?;
    rest.get(segments.into()..)
}

fn decode_packets(file: &[u8]) -> Result<Clip, String> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
    let mut reader = OggReader::try_new(source, Default::default()).map_err(|_| DAMAGED)?;
    let track = reader.tracks().first().ok_or(DAMAGED)?.clone();
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(DAMAGED)?;
    if codebook_values(codec.extra_data.as_deref().ok_or(DAMAGED)?) > MAX_CODEBOOK_VALUES {
        return Err(DAMAGED.into());
    }
    let channels = codec.channels.as_ref().ok_or(DAMAGED)?.count();
    let mut clip = ClipBuilder::new(codec.sample_rate.ok_or(DAMAGED)?, channels, file.len())?;
    let mut decoder = VorbisDecoder::try_new(codec, &Default::default()).map_err(|_| DAMAGED)?;

    let mut samples = Vec::<f32>::new();
    let mut trimmed_frames = 0;
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            // Recordings often lack the mark on their last page.
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
            Err(Error::ResetRequired) => {
                return Err("the Ogg file is several joined end to end; save it as one".into());
            }
            Err(_) => return Err(DAMAGED.into()),
        };
        // These take time to decode without bringing the clip nearer to its limit.
        trimmed_frames += packet.trim_start.get() + packet.trim_end.get();
        if trimmed_frames > clip.max_frames() as u64 {
            return Err(DAMAGED.into());
        }
        decoder.decode(&packet).map_err(|_| DAMAGED)?.copy_to_vec_interleaved(&mut samples);
        for frame in samples.chunks_exact(channels) {
            clip.push(frame.iter().copied())?;
        }
    }
    clip.finish()
}

/// How many numbers the codebooks in the headers unpack to. The decoder limits each book but not
/// their sum, so a few kilobytes could ask for gigabytes. A book may start at any bit, and looking
/// for its mark at every one saves parsing it.
fn codebook_values(headers: &[u8]) -> u64 {
    const MARK: u64 = 0x56_4342;
    let bits = headers.iter().flat_map(|&byte| (0..8).map(move |bit| u64::from(byte >> bit & 1)));
    let windows = bits.scan(0, |window, bit| {
        *window = *window >> 1 | bit << 63;
        Some(*window)
    });
    windows
        .filter(|window| window & 0xff_ffff == MARK)
        .map(|window| (window >> 24 & 0xffff, window >> 40))
        // The decoder refuses larger books, so such a mark is as likely there by chance.
        .filter(|&(dimensions, entries)| dimensions <= 32 && entries <= 128 << 10)
        .map(|(dimensions, entries)| dimensions * entries)
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::testing::{FIFTH_OGG, with_ogg_checksums};

    #[test]
    fn the_length_is_exact_so_that_a_loop_has_no_gap() {
        assert_eq!(format!("{:?}", decode(FIFTH_OGG)), "Ok(Clip(11025 stereo frames at 22050 Hz))");
        assert_eq!(with_ogg_checksums(FIFTH_OGG.into()), FIFTH_OGG);
    }

    #[test]
    fn codebooks_are_counted_at_any_bit() {
        let book: u128 = 0x56_4342 | 32 << 24 | 100_000 << 40;
        let headers = [book, book << 3].map(u128::to_le_bytes).concat();
        assert_eq!(codebook_values(&headers), 6_400_000);
    }
}
