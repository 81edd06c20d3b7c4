//! Tunes that are generated a sample at a time.

use std::f64::consts::TAU;
use std::sync::Arc;

/// Each note rises and falls over this long, so that it does not click.
const FADE_SECONDS: f64 = 0.004;
/// Noise takes a new value this often in each cycle, so that higher notes hiss and lower rumble.
const NOISE_VALUES_PER_CYCLE: f64 = 16.0;

/// The shape of a note's wave.
#[derive(Clone, Copy, Debug, PartialEq, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Wave {
    /// Hollow, like an old console.
    #[default]
    Square,
    /// Pure, like a whistle.
    Sine,
    /// Soft, like a flute.
    Triangle,
    /// Bright and buzzing.
    Saw,
    /// A hiss at high notes and a rumble at low ones.
    Noise,
}

impl Wave {
    /// Every wave.
    pub const ALL: [Self; 5] = [Self::Square, Self::Sine, Self::Triangle, Self::Saw, Self::Noise];
    /// What a game calls each of [`Self::ALL`].
    pub const NAMES: [&str; 5] = ["square", "sine", "triangle", "saw", "noise"];

    /// The peak that makes each wave about as loud as the others, with room for a few at once.
    fn level(self) -> f64 {
        match self {
            Self::Square => 0.15,
            Self::Saw | Self::Noise => 0.2,
            Self::Sine | Self::Triangle => 0.3,
        }
    }
}

/// A place in a list of notes.
pub struct Tune {
    wave: Wave,
    notes: Arc<[[f64; 2]]>,
    index: usize,
    seconds_in: f64,
    /// How far through its cycle the wave is, from 0 to 1.
    phase: f64,
    noise: u32,
}

impl Tune {
    /// There is no tune if no note has any length.
    pub fn new(wave: Wave, notes: Arc<[[f64; 2]]>) -> Option<Self> {
        let index = notes.iter().position(|&[_, seconds]| seconds > 0.0)?;
        Some(Self { wave, notes, index, seconds_in: 0.0, phase: 0.0, noise: 0x9e37_79b9 })
    }

    pub fn next_sample(&mut self, frame_seconds: f64, pitch: f64, is_looping: bool) -> Option<f32> {
        let &[hertz, seconds] = self.notes.get(self.index)?;
        let seconds = seconds.max(0.0);
        let to_nearer_end = self.seconds_in.min(seconds - self.seconds_in);
        let fade = (to_nearer_end / pitch / FADE_SECONDS).clamp(0.0, 1.0);
        let sample = self.oscillate(hertz * pitch * frame_seconds) * fade * self.wave.level();

        self.seconds_in += frame_seconds * pitch;
        // One note a frame at most, so that a loop of very short ones cannot hold up the mixer.
        if self.seconds_in >= seconds {
            self.seconds_in -= seconds;
            self.phase = 0.0;
            self.index += 1;
            if is_looping {
                self.index %= self.notes.len();
            }
        }
        Some(sample as f32)
    }

    /// The height of the wave, which then moves on by `step` of a cycle.
    fn oscillate(&mut self, step: f64) -> f64 {
        let step = match self.wave {
            Wave::Noise if step > 0.0 => (step * NOISE_VALUES_PER_CYCLE).min(1.0),
            // A note above half the rate would come out as a lower one.
            _ if step > 0.0 && step < 0.5 => step,
            _ => return 0.0,
        };
        let phase = self.phase;
        self.phase = (phase + step).fract();
        let saw = |phase: f64| 2.0 * phase - 1.0 - rounding_of_jump(phase, step);
        match self.wave {
            Wave::Square => saw((phase + 0.5).fract()) - saw(phase),
            Wave::Sine => libm::sin(phase * TAU),
            Wave::Triangle => 1.0 - 4.0 * (phase - 0.5).abs(),
            Wave::Saw => saw(phase),
            Wave::Noise => {
                if phase + step >= 1.0 {
                    self.noise ^= self.noise << 13;
                    self.noise ^= self.noise >> 17;
                    self.noise ^= self.noise << 5;
                }
                f64::from(self.noise) / f64::from(u32::MAX) * 2.0 - 1.0
            }
        }
    }
}

/// Softens the samples on either side of a jump (PolyBLEP), or high notes would sound out of tune.
fn rounding_of_jump(phase: f64, step: f64) -> f64 {
    let after = (1.0 - phase / step).max(0.0);
    let before = (1.0 - (1.0 - phase) / step).max(0.0);
    before * before - after * after
}
