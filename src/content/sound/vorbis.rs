//! Ogg Vorbis files.

use std::io::{Cursor, ErrorKind};

use ogg::{OggReadError, PacketReader};
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;

use super::track::{Track, unsupported};

pub const FORMAT: &str = "Ogg";
const DAMAGED: &str = "the Ogg file is damaged";
const IDENTITY_BYTES: usize = 30;
/// Many times what encoders use.
const MAX_CODEBOOK_VALUES: u64 = 4 << 20;
/// Silence packs to almost nothing, so a file of any size may hold this many samples.
const FREE_SAMPLES: usize = 8 << 20;
/// About five times what the lowest quality packs into a byte.
const MAX_SAMPLES_PER_BYTE: usize = 128;

pub fn max_samples(file_bytes: usize) -> usize {
    FREE_SAMPLES + file_bytes * MAX_SAMPLES_PER_BYTE
}

pub fn demux(file: &[u8]) -> Result<Track, String> {
    match first_packet(file).ok_or(DAMAGED)? {
        [1, b'v', b'o', b'r', b'b', b'i', b's', ..] => read_packets(file),
        [b'O', b'p', b'u', b's', ..] => Err(unsupported("Ogg Opus")),
        [0x7f, b'F', b'L', b'A', b'C', ..] => Err(unsupported("Ogg FLAC")),
        _ => Err("the Ogg file does not start with Vorbis sound".into()),
    }
}

fn first_packet(file: &[u8]) -> Option<&[u8]> {
    let (&segments, rest) = file.get(26..)?.split_first()?;
    rest.get(segments.into()..)
}

// Symphonia's own Ogg reader panics on some damaged codebooks, so only its decoder is used.
fn read_packets(file: &[u8]) -> Result<Track, String> {
    let mut reader = PacketReader::new(Cursor::new(file));
    let mut header = || reader.read_packet_expected().map_err(|_| DAMAGED);
    let (first, _comments, setup) = (header()?, header()?, header()?);
    let identity: &[u8; IDENTITY_BYTES] = first.data.first_chunk().ok_or(DAMAGED)?;
    if codebook_values(&setup.data) > MAX_CODEBOOK_VALUES {
        return Err(DAMAGED.into());
    }
    let mut codec = AudioCodecParameters::new();
    codec
        .for_codec(CODEC_ID_VORBIS)
        .with_channels(Channels::Discrete(identity[11].into()))
        .with_sample_rate(u32::from_le_bytes(identity.as_chunks().0[3]))
        .with_extra_data([&identity[..], &setup.data].concat().into());
    let (mut track, mut end) = (Track::new(FORMAT, codec)?, 0);
    while let Some(packet) = next_packet(&mut reader)? {
        if packet.stream_serial() != first.stream_serial() || packet.first_in_stream() {
            return Err("the Ogg file holds several streams; save it as one".into());
        }
        if !packet.data.is_empty() {
            track.push(&packet.data);
            end = packet.absgp_page();
        }
    }
    // The last position leaves out the padding, which would put a gap in a loop. It is no length in a
    // file that was cut from a longer stream.
    let packets = track.packet_count() as u64;
    let [short, long] = [identity[28] & 15, identity[28] >> 4].map(|exponent| (1 << exponent) / 2);
    let possible = packets.saturating_sub(2) * short..=packets * long;
    track.frames = usize::try_from(end).ok().filter(|_| possible.contains(&end));
    Ok(track)
}

fn next_packet(reader: &mut PacketReader<Cursor<&[u8]>>) -> Result<Option<ogg::Packet>, String> {
    match reader.read_packet() {
        Ok(packet) => Ok(packet),
        // A recording may break off, and a tag editor may add something after the last page.
        Err(OggReadError::ReadError(error)) if error.kind() == ErrorKind::UnexpectedEof => Ok(None),
        Err(OggReadError::NoCapturePatternFound) => Ok(None),
        Err(_) => Err(DAMAGED.into()),
    }
}

/// How many numbers the codebooks in a header unpack to. The decoder limits each book but not
/// their sum, so a few kilobytes could ask for gigabytes. A book may start at any bit, and looking
/// for its mark at every one saves parsing it.
fn codebook_values(header: &[u8]) -> u64 {
    const MARK: u64 = 0x56_4342;
    let bits = header.iter().flat_map(|&byte| (0..8).map(move |bit| u64::from(byte >> bit & 1)));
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
    use crate::content::sound::Clip;
    use crate::content::sound::testing::{FIFTH_OGG, with_ogg_checksums};

    #[test]
    fn the_length_is_exact_so_that_a_loop_has_no_gap() {
        assert_eq!(
            format!("{:?}", Clip::decode(FIFTH_OGG)),
            "Ok(Clip(11025 stereo frames at 22050 Hz))"
        );
        assert_eq!(with_ogg_checksums(FIFTH_OGG.into()), FIFTH_OGG);
    }

    #[test]
    fn codebooks_are_counted_at_any_bit() {
        let book: u128 = 0x56_4342 | 32 << 24 | 100_000 << 40;
        let headers = [book, book << 3].map(u128::to_le_bytes).concat();
        assert_eq!(codebook_values(&headers), 6_400_000);
    }
}
