//! FLAC files.
//!
//! Finding the packets takes more code than decoding them. So a web export stores them already split,
//! each after its length, and the web player reads only that.

use std::io::Cursor;

use symphonia::core::codecs::audio::well_known::CODEC_ID_FLAC;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::formats::FormatReader;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::codecs::FlacDecoder;
use symphonia::default::formats::FlacReader;

use super::track::{Track, guarded};

const FORMAT: &str = "FLAC";
pub const SPLIT_SIGNATURE: &[u8] = b"wireflac";
const DAMAGED: &str = "the FLAC file is damaged or incomplete";
const IS_LAST_BLOCK: u8 = 0x80;
const STREAM_INFO_BYTES: usize = 34;
const ID3V1_BYTES: usize = 128;

pub fn demux(file: &[u8]) -> Result<Track, String> {
    // The reader would believe the sizes inside tags and cover pictures.
    let source = Box::new(Cursor::new(plain(file).ok_or(DAMAGED)?));
    let stream = MediaSourceStream::new(source, Default::default());
    let mut reader =
        guarded(|| FlacReader::try_new(stream, Default::default())).map_err(|_| DAMAGED)?;
    let about = reader.tracks().first().ok_or(DAMAGED)?;
    let codec = about.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(DAMAGED)?;
    let (mut track, declared) = (Track::new(FORMAT, codec.clone())?, about.num_frames);
    let (mut first, mut frames) = (None, 0_usize);
    // It passes over packets whose checksums are wrong, which shows as a gap in their times.
    while let Some(packet) =
        guarded(|| reader.next_packet()).map_err(|_| track.damaged_at(frames))?
    {
        if packet.pts.get() - *first.get_or_insert(packet.pts.get()) != frames as i64 {
            return Err(track.damaged_at(frames));
        }
        track.push(&packet.data);
        frames = frames.saturating_add(packet.dur.get() as usize);
    }
    if declared.is_some_and(|declared| declared > frames as u64) {
        return Err(track.damaged_at(if first == Some(0) { frames } else { 0 }));
    }
    track.frames = Some(frames);
    Ok(track)
}

/// A file of nothing but the stream's description and its packets.
pub fn plain(file: &[u8]) -> Option<Vec<u8>> {
    let (signature, mut rest) = file.split_at_checked(4)?;
    let stream_info = rest.get(1..4 + STREAM_INFO_BYTES)?;
    loop {
        let &[kind, high, middle, low] = rest.first_chunk()?;
        rest = rest.get(4 + u32::from_be_bytes([0, high, middle, low]) as usize..)?;
        if kind & IS_LAST_BLOCK != 0 {
            break;
        }
    }
    let packets = match rest.split_last_chunk::<ID3V1_BYTES>() {
        Some((packets, [b'T', b'A', b'G', ..])) => packets,
        _ => rest,
    };
    Some([signature, &[IS_LAST_BLOCK], stream_info, packets].concat())
}

/// The file as the web player reads it. Gives nothing for one that is no FLAC.
pub fn split(file: &[u8]) -> Option<Vec<u8>> {
    let track = demux(Some(file).filter(|file| file.starts_with(b"fLaC"))?).ok()?;
    let frames = (track.frames? as u32).to_le_bytes();
    let mut file = [SPLIT_SIGNATURE, track.codec.extra_data.as_ref()?, &frames].concat();
    for packet in (0..).map_while(|index| track.packet(index)) {
        file.extend((packet.data.len() as u32).to_le_bytes().iter().chain(packet.data));
    }
    Some(file)
}

pub fn demux_split(file: &[u8]) -> Result<Track, String> {
    let mut rest = &file[SPLIT_SIGNATURE.len()..];
    let stream_info = rest.split_off(..STREAM_INFO_BYTES).ok_or(DAMAGED)?;
    let mut codec = AudioCodecParameters::new();
    codec.for_codec(CODEC_ID_FLAC).with_extra_data(stream_info.into());
    let decoder = FlacDecoder::try_new(&codec, &Default::default()).map_err(|_| DAMAGED)?;
    let mut track = Track::new(FORMAT, decoder.codec_params().clone())?;
    let number =
        |rest: &mut &[u8]| Some(u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?) as usize);
    track.frames = number(&mut rest);
    while let Some(length) = number(&mut rest) {
        track.push(rest.split_off(..length).ok_or(DAMAGED)?);
    }
    Ok(track)
}
