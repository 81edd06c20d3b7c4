//! MP3 files, and what it takes to loop them without a gap or a click.

use std::io::Cursor;
use std::iter;

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::default::formats::MpaReader;

use super::seam::{self, NEEDED_FRAMES};
use super::track::{Decoder, Track, guarded, unsupported};

const FORMAT: &str = "MP3";
const DAMAGED: &str = "the MP3 file is damaged or incomplete";
/// The frames that LAME and the decoder put before a sound, and the most that they put after it.
const USUAL_DELAY: usize = 1105;
const MOST_PADDING: usize = 1200;
/// A packet may take its bits from this many before it.
const RESERVOIR_PACKETS: usize = 32;
/// The bytes of a cover picture can look like a packet, but not like this many alike in a row.
const CONVINCING_PACKETS: usize = 8;

pub fn demux(file: &[u8]) -> Result<Track, String> {
    read(file).map(|(track, _)| track)
}

/// The file without whatever follows its last packet.
pub fn plain(file: &[u8]) -> Option<&[u8]> {
    read(file).ok().map(|(_, end)| &file[..end])
}

/// Also gives where the packets end.
fn read(file: &[u8]) -> Result<(Track, usize), String> {
    // From a source that it can seek in, the reader would guess a length.
    let source = Box::new(ReadOnlySource::new(Cursor::new(file)));
    let stream = MediaSourceStream::new(source, Default::default());
    let mut reader =
        guarded(|| MpaReader::try_new(stream, Default::default())).map_err(|_| DAMAGED)?;
    let about = reader.tracks().first().ok_or(DAMAGED)?.clone();
    let codec = about.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(DAMAGED)?;
    if codec.codec != CODEC_ID_MP3 {
        return Err(unsupported("MPEG Layer 1 or 2"));
    }
    let mut track = Track::new(FORMAT, codec.clone())?;
    let mut packets =
        iter::from_fn(|| Some(guarded(|| reader.next_packet()).ok()??.data)).peekable();
    let first = packets.peek().ok_or(DAMAGED)?.clone();
    let mut end = file.windows(first.len()).position(|bytes| *bytes == *first).ok_or(DAMAGED)?;
    // The reader passes over what is no packet, which may be a tag at the end or may be damage.
    let is_alike =
        |packet: &[u8]| packet[1] | 1 == first[1] | 1 && (packet[2] ^ first[2]) & 0x0c == 0;
    while let Some(packet) =
        packets.next_if(|packet| is_alike(packet) && file[end..].starts_with(packet))
    {
        track.push(&packet);
        end += packet.len();
    }
    let found = track.packet_count() * packet_frames(&track);
    let mut runs = packets.scan(0, |run, packet| {
        *run = if is_alike(&packet) { *run + 1 } else { 0 };
        Some(*run)
    });
    if runs.any(|run| run == CONVINCING_PACKETS) {
        return Err(track.damaged_at(found) + ", or is several files joined together");
    }
    let [delay, padding] = [about.delay, about.padding].map(|frames| frames.unwrap_or(0) as usize);
    let declared = about.num_frames.map(|frames| frames + (delay + padding) as u64);
    // Some encoders count the packet that holds the count.
    if declared.is_some_and(|declared| declared > (found + packet_frames(&track)) as u64) {
        return Err(track.damaged_at(found));
    }
    let (delay, padding) = if delay > 0 { (delay, padding) } else { guess_silence(&track, found) };
    (track.delay, track.frames) = (delay, Some(found.saturating_sub(delay + padding)));
    Ok((track, end))
}

fn packet_frames(track: &Track) -> usize {
    if track.rate < 32_000 { 576 } else { 1152 }
}

/// How much longer than its sound a track may be, since not every file says where that ends.
pub fn uncertain_frames(track: &Track) -> usize {
    if track.format == FORMAT { USUAL_DELAY + MOST_PADDING } else { 0 }
}

/// The delay and the padding of a file that does not state them: the quiet frames at each end, up to as
/// many as an encoder adds.
fn guess_silence(track: &Track, frames: usize) -> (usize, usize) {
    let heard = frames.min(2 * MOST_PADDING);
    let [start, mut end] = [0, frames - heard].map(|from| excerpt(track, from, heard));
    end.reverse();
    let quiet = |samples: &[i16], most: usize| {
        let peak = samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0);
        let quiet = samples.iter().take_while(|sample| sample.unsigned_abs() <= peak / 8);
        most.min(quiet.count() / track.width())
    };
    let (delay, padding) = (quiet(&start, USUAL_DELAY), quiet(&end, MOST_PADDING));
    if delay + padding < frames { (delay, padding) } else { (0, 0) }
}

/// What a loop plays around its seam. Other formats keep a sound's ends as they were, so they get nothing.
pub fn mended_seam(track: &Track, head: &[i16]) -> Vec<i16> {
    let before_end = track.frames.and_then(|frames| frames.checked_sub(NEEDED_FRAMES));
    match (track.format, before_end, head.get(..NEEDED_FRAMES * track.width())) {
        (FORMAT, Some(from), Some(start)) => {
            seam::mend(&excerpt(track, track.delay + from, NEEDED_FRAMES), start, track.width())
        }
        _ => Vec::new(),
    }
}

/// Some frames, counted from the start of the first packet. Damage is silent here, and reported elsewhere.
fn excerpt(track: &Track, from: usize, frames: usize) -> Vec<i16> {
    let (mut samples, wanted) = (Vec::new(), frames * track.width());
    if let Ok(mut decoder) = Decoder::new(track) {
        let packet = (from / packet_frames(track)).saturating_sub(RESERVOIR_PACKETS);
        decoder.seek(packet, from - packet * packet_frames(track));
        while samples.len() < wanted && decoder.read(track, &mut samples).unwrap_or(true) {}
    }
    samples.resize(wanted, 0);
    samples
}
