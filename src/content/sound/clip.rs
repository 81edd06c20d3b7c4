//! Decoded sound files, and the limits that every format shares.

use std::fmt;
use std::ops::RangeInclusive;

use super::{vorbis, wav};

const MAX_FILE_BYTES: usize = 25 << 20;
const MAX_SECONDS: usize = 600;
const RATES: RangeInclusive<u32> = 1_000..=384_000;
const MAX_CHANNELS: usize = 32;
/// The longest clip in stereo at 48 kHz.
const MAX_SAMPLES: usize = MAX_SECONDS * 48_000 * 2;
/// Silence packs to almost nothing, so a file of any size may hold this many samples.
const FREE_SAMPLES: usize = 8 << 20;
/// About five times what the lowest quality of Vorbis packs into a byte.
const MAX_SAMPLES_PER_BYTE: usize = 128;

/// The samples of a sound file, in mono or stereo and at the file's own rate.
#[derive(PartialEq)]
pub struct Clip {
    rate: u32,
    is_stereo: bool,
    samples: Vec<i16>,
}

impl Clip {
    /// Decodes a WAV or Ogg Vorbis file. More than two channels are mixed down to mono.
    pub fn decode(file: &[u8]) -> Result<Clip, String> {
        if file.len() > MAX_FILE_BYTES {
            return Err(format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20));
        }
        match file {
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', chunks @ ..] => {
                wav::decode(chunks)
            }
            [b'O', b'g', b'g', b'S', ..] => vorbis::decode(file),
            [b'f', b'L', b'a', b'C', ..] => Err(unsupported("FLAC")),
            [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..] => Err(unsupported("AAC")),
            [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xfd, ..] => Err(unsupported("MP3")),
            _ => Err("this is not a WAV or Ogg Vorbis file".into()),
        }
    }

    /// The memory that the samples take.
    pub fn bytes(&self) -> usize {
        size_of_val(self.samples.as_slice())
    }

    pub(super) fn rate(&self) -> u32 {
        self.rate
    }

    pub(super) fn frames(&self) -> usize {
        self.samples.len() / self.channels()
    }

    /// Left and right, which are silent past the end.
    pub(super) fn frame(&self, index: usize) -> [f32; 2] {
        let first = index * self.channels();
        [first, first + self.channels() - 1]
            .map(|at| self.samples.get(at).map_or(0.0, |&sample| f32::from(sample) / 32768.0))
    }

    fn channels(&self) -> usize {
        1 + usize::from(self.is_stereo)
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let layout = if self.is_stereo { "stereo" } else { "mono" };
        write!(formatter, "Clip({} {layout} frames at {} Hz)", self.frames(), self.rate)
    }
}

pub(super) fn unsupported(format: &str) -> String {
    format!("this is {format}, which cannot be played; convert it to WAV or Ogg Vorbis")
}

/// A clip that is being decoded. It grows by what a file holds, never by what a header claims.
pub(super) struct ClipBuilder {
    clip: Clip,
    max_frames: usize,
}

impl ClipBuilder {
    pub fn new(rate: u32, channels: usize, file_bytes: usize) -> Result<Self, String> {
        if !RATES.contains(&rate) {
            let (lowest, highest) = RATES.into_inner();
            return Err(format!("the sample rate is {rate} Hz, not from {lowest} to {highest}"));
        }
        if !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(format!("the sound has {channels} channels, not 1 to {MAX_CHANNELS}"));
        }
        let clip = Clip { rate, is_stereo: channels == 2, samples: Vec::new() };
        let max_samples = MAX_SAMPLES.min(FREE_SAMPLES + file_bytes * MAX_SAMPLES_PER_BYTE);
        let max_frames = (MAX_SECONDS * rate as usize).min(max_samples / clip.channels());
        Ok(Self { clip, max_frames })
    }

    pub fn frames(&self) -> usize {
        self.clip.frames()
    }

    /// Adds one sample of each of the file's channels.
    pub fn push(&mut self, frame: impl ExactSizeIterator<Item = f32>) -> Result<(), String> {
        if self.frames() == self.max_frames {
            return Err(self.too_long());
        }
        let channels = frame.len() as f32;
        let frame = frame.map(|sample| if sample.is_finite() { sample } else { 0.0 });
        let quantize = |sample: f32| (sample * 32768.0).round() as i16;
        if self.clip.is_stereo {
            self.clip.samples.extend(frame.map(quantize));
        } else {
            self.clip.samples.push(quantize(frame.sum::<f32>() / channels));
        }
        Ok(())
    }

    fn too_long(&self) -> String {
        match self.max_frames / self.clip.rate as usize {
            MAX_SECONDS => format!("the sound is longer than {} minutes", MAX_SECONDS / 60),
            seconds => format!(
                "the sound is longer than {seconds} seconds, the most for a file of this size \
                 and sample rate"
            ),
        }
    }

    pub fn finish(mut self) -> Result<Clip, String> {
        if self.clip.samples.is_empty() {
            return Err("the file holds no sound".into());
        }
        self.clip.samples.shrink_to_fit();
        Ok(self.clip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::sound::testing::{FIFTH_OGG, corrupted, sine_wav, wav};

    #[test]
    fn other_formats_are_named() {
        let opus = [b"OggS".as_slice(), &[0; 22], &[1, 19], b"OpusHead"].concat();
        for (file, expected) in [
            (b"ID3\x04".as_slice(), "is MP3"),
            (b"\xff\xfb\x90", "is MP3"),
            (b"fLaC", "is FLAC"),
            (&opus, "is Ogg Opus"),
            (b"", "not a WAV or Ogg Vorbis"),
        ] {
            let error = Clip::decode(file).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn limits_are_kept() {
        for (file, expected) in [
            (vec![0; MAX_FILE_BYTES + 1], "25 MiB"),
            (wav(1, 1, 1000, 8, &vec![0; 600_001]), "10 minutes"),
            (wav(1, 1, 0, 8, &[0]), "0 Hz"),
            (wav(1, 0, 8000, 8, &[0]), "0 channels"),
            (wav(1, 1, 8000, 8, &[]), "no sound"),
        ] {
            let error = Clip::decode(&file).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
        assert!(ClipBuilder::new(48_000, 2, 5000).unwrap().max_frames * 4 < 20 << 20);
    }

    #[test]
    fn damaged_files_give_a_clip_or_an_error() {
        for file in [&sine_wav(440.0, 8000, 50), FIFTH_OGG] {
            let truncated = (0..file.len()).step_by(file.len() / 100).map(|end| file[..end].into());
            for damaged in truncated.chain((0..300).map(|seed| corrupted(file, seed))) {
                assert!(Clip::decode(&damaged).map_or(true, |clip| clip.frames() > 0));
            }
        }
    }
}
