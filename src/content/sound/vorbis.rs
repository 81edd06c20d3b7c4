//! Ogg Vorbis files.

use std::io::{Cursor, ErrorKind};

use ogg::{OggReadError, PacketReader};
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};
use symphonia::default::codecs::VorbisDecoder;

use super::clip::{Clip, ClipBuilder, unsupported};

const DAMAGED: &str = "the Ogg file is damaged";
const IDENTITY_BYTES: usize = 30;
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

// Symphonia's own Ogg reader panics on some damaged codebooks, so only its decoder is used.
fn decode_packets(file: &[u8]) -> Result<Clip, String> {
    let mut reader = PacketReader::new(Cursor::new(file));
    let mut header = || reader.read_packet_expected().map_err(|_| DAMAGED);
    let (identity, _comments, setup) = (header()?, header()?, header()?);
    let mut decoder = start_decoder(&identity.data, &setup.data).ok_or(DAMAGED)?;
    let format = decoder.last_decoded().spec().clone();
    let channels = format.channels().count();
    let mut clip = ClipBuilder::new(format.rate(), channels, file.len())?;

    let mut samples = Vec::<f32>::new();
    while let Some(packet) = next_packet(&mut reader)? {
        if packet.stream_serial() != identity.stream_serial() || packet.first_in_stream() {
            return Err("the Ogg file holds several streams; save it as one".into());
        }
        if packet.data.is_empty() {
            continue;
        }
        let length = packet.last_in_stream().then(|| packet.absgp_page());
        let packet = Packet::new(0, Timestamp::ZERO, Duration::ZERO, packet.data);
        decoder.decode(&packet).map_err(|_| DAMAGED)?.copy_to_vec_interleaved(&mut samples);
        for frame in samples.chunks_exact(channels) {
            // The last packet is padded, which would put a gap in a loop.
            if length == Some(clip.frames() as u64) {
                break;
            }
            clip.push(frame.iter().copied())?;
        }
    }
    clip.finish()
}

fn start_decoder(identity: &[u8], setup: &[u8]) -> Option<VorbisDecoder> {
    if codebook_values(setup) > MAX_CODEBOOK_VALUES {
        return None;
    }
    let headers = [identity.get(..IDENTITY_BYTES)?, setup].concat();
    let mut codec = AudioCodecParameters::new();
    codec.for_codec(CODEC_ID_VORBIS).with_extra_data(headers.into());
    VorbisDecoder::try_new(&codec, &Default::default()).ok()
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
    use crate::content::sound::testing::{FIFTH_OGG, with_ogg_checksums};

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
