//! The packets of a sound file, and the decoding of them, which is the same for every format.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_ADPCM_IMA_WAV, CODEC_ID_ADPCM_MS, CODEC_ID_FLAC, CODEC_ID_MP3, CODEC_ID_VORBIS,
};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::PacketRef;
use symphonia::core::units::Timestamp;
use symphonia::default::codecs::{
    AdpcmDecoder, FlacDecoder, MpaDecoder, PcmDecoder, VorbisDecoder,
};

const RATES: RangeInclusive<u32> = 1_000..=384_000;
const MAX_CHANNELS: usize = 32;

/// Sound that is still encoded. Making one takes about as long as copying its file.
pub struct Track {
    /// The kind of file, for messages.
    pub format: &'static str,
    pub codec: AudioCodecParameters,
    pub rate: u32,
    pub channels: usize,
    /// The frames that the encoder put before the sound.
    pub delay: usize,
    /// The length without the encoder's delay and padding, if that is known before decoding.
    pub frames: Option<usize>,
    /// The packets, end to end.
    pub bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Track {
    pub fn new(format: &'static str, codec: AudioCodecParameters) -> Result<Self, String> {
        let rate = codec.sample_rate.unwrap_or(0);
        let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
        if !RATES.contains(&rate) {
            let (lowest, highest) = RATES.into_inner();
            return Err(format!("the sample rate is {rate} Hz, not from {lowest} to {highest}"));
        }
        if !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(format!("the sound has {channels} channels, not 1 to {MAX_CHANNELS}"));
        }
        Ok(Self {
            format,
            codec,
            rate,
            channels,
            delay: 0,
            frames: None,
            bytes: Vec::new(),
            ends: Vec::new(),
        })
    }

    pub fn push(&mut self, packet: &[u8]) {
        self.bytes.extend(packet);
        self.ends.push(self.bytes.len() as u32);
    }

    pub fn packet_count(&self) -> usize {
        self.ends.len()
    }

    pub fn memory(&self) -> usize {
        self.bytes.len() + size_of_val(self.ends.as_slice())
    }

    /// Samples in a decoded frame. More than two channels are mixed down to mono.
    pub fn width(&self) -> usize {
        1 + usize::from(self.channels == 2)
    }

    pub fn damaged_at(&self, frame: usize) -> String {
        let seconds = frame / self.rate as usize;
        format!(
            "the {} file is damaged or incomplete at {}:{:02}",
            self.format,
            seconds / 60,
            seconds % 60
        )
    }

    pub fn packet(&self, index: usize) -> Option<PacketRef<'_>> {
        let end = *self.ends.get(index)? as usize;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        let frames = self.codec.frames_per_block.unwrap_or(0);
        Some(PacketRef::new(0, Timestamp::ZERO, frames.into(), &self.bytes[start..end]))
    }
}

pub fn unsupported(format: &str) -> String {
    format!("this is {format}, which cannot be played; convert it to WAV, Ogg Vorbis, MP3 or FLAC")
}

/// Goes through the packets of one track.
pub struct Decoder {
    codec: Box<dyn AudioDecoder>,
    next_packet: usize,
    frames_to_skip: usize,
    floats: Vec<f32>,
}

/// A packet that could not be decoded.
pub struct Damaged;

impl Decoder {
    pub fn new(track: &Track) -> Result<Self, Damaged> {
        let codec = guarded(|| open_codec(&track.codec))?;
        Ok(Self { codec, next_packet: 0, frames_to_skip: track.delay, floats: Vec::new() })
    }

    /// Goes to a packet, and leaves out this many frames from there.
    pub fn seek(&mut self, packet: usize, frames_to_skip: usize) {
        self.codec.reset();
        (self.next_packet, self.frames_to_skip) = (packet, frames_to_skip);
    }

    /// Adds the next packet's frames to `samples`, and says whether there was one. A damaged packet adds
    /// as much silence as the one before had sound.
    pub fn read(&mut self, track: &Track, samples: &mut Vec<i16>) -> Result<bool, Damaged> {
        let Some(packet) = track.packet(self.next_packet) else { return Ok(false) };
        self.next_packet += 1;
        let Self { codec, floats, .. } = self;
        let decoded =
            guarded(|| codec.decode_ref(&packet).map(|it| it.copy_to_vec_interleaved(floats)));
        if decoded.is_err() {
            self.floats.resize(self.floats.len().max(256 * track.channels), 0.0);
            self.floats.fill(0.0);
        }
        let skipped = self.frames_to_skip.min(self.floats.len() / track.channels);
        self.frames_to_skip -= skipped;
        let finite = |&sample: &f32| if sample.is_finite() { sample } else { 0.0 };
        let quantize = |sample: f32| (sample * 32768.0 + 0.5f32.copysign(sample)) as i16;
        let floats = &self.floats[skipped * track.channels..];
        if track.channels <= 2 {
            samples.extend(floats.iter().map(finite).map(quantize));
        } else {
            let mean = |frame: &[f32]| frame.iter().map(finite).sum::<f32>() / frame.len() as f32;
            samples.extend(floats.chunks_exact(track.channels).map(mean).map(quantize));
        }
        decoded.map(|()| true)
    }
}

fn open_codec(
    codec: &AudioCodecParameters,
) -> symphonia::core::errors::Result<Box<dyn AudioDecoder>> {
    let options = &Default::default();
    Ok(match codec.codec {
        CODEC_ID_VORBIS => Box::new(VorbisDecoder::try_new(codec, options)?),
        CODEC_ID_MP3 => Box::new(MpaDecoder::try_new(codec, options)?),
        CODEC_ID_FLAC => Box::new(FlacDecoder::try_new(codec, options)?),
        CODEC_ID_ADPCM_MS | CODEC_ID_ADPCM_IMA_WAV => {
            Box::new(AdpcmDecoder::try_new(codec, options)?)
        }
        _ => Box::new(PcmDecoder::try_new(codec, options)?),
    })
}

/// A codec's bug on a strange file must not end the game, or its sound.
pub fn guarded<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<T, Damaged> {
    let finished = catch_unwind(AssertUnwindSafe(work));
    #[cfg(test)]
    assert!(finished.is_ok(), "a caught panic still prints, and would end the web player");
    finished.ok().and_then(Result::ok).ok_or(Damaged)
}
