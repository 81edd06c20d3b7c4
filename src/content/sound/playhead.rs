//! A place in a clip, which resamples it and decodes as much of a streamed one as it needs.

use std::sync::Arc;

use super::Clip;
use super::track::Decoder;

/// Decoding takes time in proportion to the pitch, and 32 voices must still keep up with the device.
const MAX_STREAMED_PITCH: f64 = 8.0;

pub struct Playhead {
    clip: Arc<Clip>,
    position: f64,
    /// In frames. It gets less if the stream ends before its file said that it would.
    length: usize,
    /// Made when it is first needed, as most voices of a flood give way before that.
    stream: Option<Stream>,
}

struct Stream {
    decoder: Decoder,
    /// The frame that `samples` starts with.
    start: usize,
    samples: Vec<i16>,
}

impl Playhead {
    pub fn new(clip: Arc<Clip>) -> Self {
        Self { position: 0.0, length: clip.frames, stream: None, clip }
    }

    /// Gives the frame at its position, and moves on by this much time.
    pub fn next_frame(&mut self, seconds: f64, pitch: f64, is_looping: bool) -> Option<[f32; 2]> {
        let from = loop {
            if self.position >= self.length as f64 {
                if !is_looping {
                    return None;
                }
                self.position %= self.length as f64;
            }
            if let Some(frame) = self.frame(self.position as usize, is_looping) {
                break frame;
            }
        };
        let index = self.position as usize;
        let after_end = |this: &mut Self| is_looping.then(|| this.frame(0, true)).flatten();
        let to = self.frame(index + 1, is_looping).or_else(|| after_end(self)).unwrap_or_default();
        let between = (self.position - index as f64) as f32;
        let pitch =
            if self.clip.streamed.is_some() { pitch.min(MAX_STREAMED_PITCH) } else { pitch };
        self.position += f64::from(self.clip.rate) * seconds * pitch;
        Some([0, 1].map(|side| from[side] + (to[side] - from[side]) * between))
    }

    /// Left and right. It gives nothing only for an index that is then past `length`.
    fn frame(&mut self, index: usize, is_looping: bool) -> Option<[f32; 2]> {
        let (width, frames_left) = (self.clip.width, self.length.checked_sub(index + 1)?);
        let sides =
            |frame: &[i16]| [frame[0], frame[width - 1]].map(|sample| f32::from(sample) / 32768.0);
        let Clip { head, seam, .. } = &*self.clip;
        let mended = if is_looping { seam.len() / width / 2 } else { 0 };
        let (samples, at) = match (index < mended, frames_left < mended) {
            (true, _) => (seam, mended + index),
            (_, true) => (seam, mended - 1 - frames_left),
            _ => (head, index),
        };
        match samples.get(at * width..(at + 1) * width) {
            Some(frame) => Some(sides(frame)),
            None => self.streamed(index).map(sides),
        }
    }

    /// The samples from a frame on.
    fn streamed(&mut self, index: usize) -> Option<&[i16]> {
        let (track, width) = (self.clip.streamed.as_ref(), self.clip.width);
        if self.stream.is_none() {
            let decoder = track.and_then(|track| Decoder::new(track).ok());
            self.stream = decoder.map(|decoder| Stream { decoder, start: 0, samples: Vec::new() });
        }
        let Some((track, Stream { decoder, start, samples })) = track.zip(self.stream.as_mut())
        else {
            self.length = self.clip.head.len() / width;
            return None;
        };
        if index < *start {
            decoder.seek(0, track.delay);
            samples.clear();
            *start = 0;
        }
        while *start + samples.len() / width <= index {
            // Resampling may ask for the last frame again.
            let passed = (samples.len() / width).saturating_sub(1);
            samples.drain(..passed * width);
            *start += passed;
            if let Ok(false) = decoder.read(track, samples) {
                self.length = (*start + samples.len() / width).max(1);
                return None;
            }
        }
        Some(&samples[(index - *start) * width..])
    }
}
