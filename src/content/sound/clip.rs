//! Sound files that are ready to play, and the limits that every format shares.
//!
//! A short one is decoded when it is loaded. A long one is streamed: it is decoded as it plays.

use std::fmt;

use super::track::{Decoder, Track, unsupported};
use super::{flac, mp3, vorbis, wav};
use crate::base::IS_WEB_PLAYER;

const MAX_FILE_BYTES: usize = 25 << 20;
const MAX_SECONDS: usize = 600;
/// The longest clip in stereo at 48 kHz.
const MAX_SAMPLES: usize = MAX_SECONDS * 48_000 * 2;
/// About six seconds of stereo.
const MAX_UNSTREAMED_SAMPLES: usize = 1 << 19;
/// What is decoded at once of a streamed clip, so that a loop's seam needs nothing more.
const HEAD_SAMPLES: usize = 4096;

/// The sound of a file, in mono or stereo and at the file's own rate.
pub struct Clip {
    pub(super) rate: u32,
    /// Samples in a frame.
    pub(super) width: usize,
    pub(super) frames: usize,
    /// The first samples, which are all of them unless it is streamed.
    pub(super) head: Vec<i16>,
    pub(super) streamed: Option<Track>,
    /// In a loop, its first half replaces the last samples and its second half the first.
    pub(super) seam: Vec<i16>,
}

impl Clip {
    /// Reads a WAV, Ogg Vorbis, MP3 or FLAC file. More than two channels are mixed down to mono.
    pub fn decode(file: &[u8]) -> Result<Clip, String> {
        if file.len() > MAX_FILE_BYTES {
            let most = MAX_FILE_BYTES >> 20;
            return Err(format!(
                "the file is larger than {most} MiB; Ogg Vorbis and MP3 take the least room"
            ));
        }
        let mut track = match without_id3(file) {
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', chunks @ ..] => {
                wav::demux(chunks)
            }
            file @ [b'O', b'g', b'g', b'S', ..] => vorbis::demux(file),
            file @ [b'f', b'L', b'a', b'C', ..] if !IS_WEB_PLAYER => flac::demux(file),
            file if file.starts_with(flac::SPLIT_SIGNATURE) => flac::demux_split(file),
            [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..] | [_, _, _, _, b'f', b't', b'y', b'p', ..] => {
                Err(unsupported("AAC"))
            }
            [b'F', b'O', b'R', b'M', ..] => Err(unsupported("AIFF")),
            [b'M', b'T', b'h', b'd', ..] => Err(unsupported("MIDI")),
            _ if is_mp3(file) => mp3::demux(without_id3(file)),
            _ => Err("this is not a WAV, Ogg Vorbis, MP3 or FLAC file".into()),
        }?;
        let width = track.width();
        let max_samples = match track.format {
            vorbis::FORMAT => vorbis::max_samples(file.len()).min(MAX_SAMPLES),
            _ => MAX_SAMPLES,
        };
        let max_frames = (MAX_SECONDS * track.rate as usize).min(max_samples / width);
        let frames = match track.frames {
            Some(frames) => frames,
            None => scan(&track, max_frames + 1, Vec::clear)?.0,
        };
        if frames > max_frames + mp3::uncertain_frames(&track) {
            return Err(too_long(max_frames / track.rate as usize));
        }
        let is_streamed = frames * width > MAX_UNSTREAMED_SAMPLES;
        let wanted = if is_streamed { HEAD_SAMPLES / width } else { frames };
        let (found, mut head) = scan(&track, wanted, |_| ())?;
        head.truncate(wanted * width);
        head.shrink_to_fit();
        if head.is_empty() {
            return Err("the file holds no sound".into());
        }
        let (rate, seam) = (track.rate, mp3::mended_seam(&track, &head));
        track.bytes.shrink_to_fit();
        let frames = if found < wanted { found } else { frames };
        Ok(Clip { rate, width, frames, head, streamed: is_streamed.then_some(track), seam })
    }

    #[cfg(feature = "cli")]
    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }

    /// Decodes all that loading has left for later, to find damage in it.
    pub fn verify(&self) -> Result<(), String> {
        self.streamed.iter().try_for_each(|track| scan(track, self.frames, Vec::clear).map(drop))
    }

    /// The memory that it takes. Silence packs to almost nothing, so a streamed clip counts as at least
    /// a sixteenth of its samples' size, which bounds the time to verify them all.
    pub fn bytes(&self) -> usize {
        let least = self.frames * self.width * size_of::<i16>() / 16;
        size_of_val(self.head.as_slice())
            + self.streamed.as_ref().map_or(0, |track| track.memory().max(least))
    }
}

impl PartialEq for Clip {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|clip| {
            (
                clip.rate,
                clip.width,
                clip.frames,
                &clip.head,
                clip.streamed.as_ref().map(|track| &track.bytes),
            )
        });
        own == others
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let layout = if self.width == 2 { "stereo" } else { "mono" };
        write!(formatter, "Clip({} {layout} frames at {} Hz)", self.frames, self.rate)
    }
}

/// Tag editors put these before a file of any format.
pub(super) fn without_id3(mut file: &[u8]) -> &[u8] {
    while let [b'I', b'D', b'3', _, _, flags, a, b, c, d, rest @ ..] = file {
        let length =
            [a, b, c, d].iter().fold(0, |length, &byte| length << 7 | usize::from(byte & 0x7f));
        let footer = if flags & 0x10 == 0 { 0 } else { 10 };
        file = rest.get(length + footer..).unwrap_or_default();
    }
    file
}

/// What no other format has claimed is MP3 if it has a tag, or starts with a frame after any zeros.
pub(super) fn is_mp3(file: &[u8]) -> bool {
    let zeros = file.iter().take_while(|&&byte| byte == 0).count();
    matches!(file[zeros..], [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xfd, ..])
}

/// Decodes until it has `wanted` frames or the track ends. Gives their number, and the samples that
/// `after_packet` has left.
fn scan(
    track: &Track,
    wanted: usize,
    after_packet: fn(&mut Vec<i16>),
) -> Result<(usize, Vec<i16>), String> {
    let mut decoder = Decoder::new(track).map_err(|_| track.damaged_at(0))?;
    let (mut frames, mut samples) = (0, Vec::new());
    while frames < wanted {
        let before = samples.len();
        if !decoder.read(track, &mut samples).map_err(|_| track.damaged_at(frames))? {
            break;
        }
        frames += (samples.len() - before) / track.width();
        after_packet(&mut samples);
    }
    Ok((frames, samples))
}

fn too_long(most_seconds: usize) -> String {
    match most_seconds {
        MAX_SECONDS => format!("the sound is longer than {} minutes", MAX_SECONDS / 60),
        seconds => format!(
            "the sound is longer than {seconds} seconds, the most for a file of this size and \
             sample rate"
        ),
    }
}
