//! Adds up the voices that are playing.

use crate::base::Text;
use std::collections::BTreeMap;

use super::voice::Voice;
use super::{Command, Cue};

const MAX_VOICES: usize = 32;
const MAX_VOLUME: f64 = 16.0;
const MAX_PITCH: f64 = 64.0;
/// A game that makes up names without end must not fill the memory with their levels.
const MAX_NAMED_LEVELS: usize = 4096;
/// How long the whole mix takes to come back after it was turned down for being too loud.
const LIMITER_RELEASE_SECONDS: f64 = 0.25;

/// Turns a game's [`Cue`]s into stereo samples.
///
/// It plays 32 sounds at once. After that the oldest that is not a loop gives way, and if all are
/// loops the new one is left out.
pub struct Mixer {
    frame_seconds: f64,
    /// Oldest first.
    voices: Vec<Voice>,
    levels: Levels,
    limiter_gain: f32,
}

impl Mixer {
    /// A silent mixer that gives `rate` frames for each second.
    pub fn new(rate: u32) -> Self {
        Self {
            frame_seconds: frame_seconds(rate),
            voices: Vec::with_capacity(MAX_VOICES),
            levels: Levels { master: 1.0, named: BTreeMap::new() },
            limiter_gain: 1.0,
        }
    }

    /// Goes on with the same sounds on a device of another rate.
    pub(crate) fn set_rate(&mut self, rate: u32) {
        self.frame_seconds = frame_seconds(rate);
    }

    /// Acts on a cue, from the next frame on.
    pub fn take(&mut self, cue: Cue) {
        // Done here because it may free a clip, which `fill` has no time for.
        self.voices.retain(|voice| !voice.has_ended());
        match cue.0 {
            Command::Play { name, sound, volume, pitch, is_looping } => {
                let (volume, pitch) = (sane_volume(volume), sane_pitch(pitch));
                let level = self.levels.of(name.as_deref());
                let is_same_loop =
                    |it: &&mut Voice| it.is_looping && it.is_playing() && it.name == name;
                if is_looping
                    && name.is_some()
                    && let Some(voice) = self.voices.iter_mut().find(is_same_loop)
                {
                    (voice.volume, voice.pitch) = (volume, pitch);
                    voice.set_level(level);
                } else {
                    self.admit(Voice::new(name, sound, volume, level, pitch, is_looping));
                }
            }
            Command::Stop(name) => {
                let is_meant = |voice: &&mut Voice| name.is_none() || voice.name == name;
                self.voices.iter_mut().filter(is_meant).for_each(Voice::stop);
            }
            Command::SetVolume(name, volume) => {
                self.levels.set(name, sane_volume(volume));
                for voice in &mut self.voices {
                    voice.set_level(self.levels.of(voice.name.as_deref()));
                }
            }
        }
    }

    /// Overwrites `frames` with the next left and right samples, each from -1 to 1. It waits for
    /// nothing, so a device's callback may call it. It allocates only to decode a long sound.
    pub fn fill(&mut self, frames: &mut [[f32; 2]]) {
        frames.fill([0.0; 2]);
        for voice in &mut self.voices {
            voice.add_to(frames, self.frame_seconds);
        }
        self.limit(frames);
    }

    fn admit(&mut self, voice: Option<Voice>) {
        let Some(voice) = voice else { return };
        if self.voices.len() == MAX_VOICES {
            let stopping = self.voices.iter().position(|voice| !voice.is_playing());
            let oldest = || self.voices.iter().position(|voice| !voice.is_looping);
            let Some(index) = stopping.or_else(oldest) else { return };
            self.voices.remove(index);
        }
        self.voices.push(voice);
    }

    /// Turns a mix that is too loud down, which is less harsh than cutting off its peaks.
    fn limit(&mut self, frames: &mut [[f32; 2]]) {
        let release = (self.frame_seconds / LIMITER_RELEASE_SECONDS) as f32;
        for frame in frames {
            let peak = frame[0].abs().max(frame[1].abs()).max(1.0);
            self.limiter_gain = (self.limiter_gain + release).min(1.0 / peak);
            *frame = frame.map(|sample| (sample * self.limiter_gain).clamp(-1.0, 1.0));
        }
    }
}

struct Levels {
    master: f64,
    named: BTreeMap<Text, f64>,
}

impl Levels {
    fn of(&self, name: Option<&str>) -> f64 {
        self.master * name.and_then(|name| self.named.get(name)).unwrap_or(&1.0)
    }

    fn set(&mut self, name: Option<Text>, level: f64) {
        match name {
            None => self.master = level,
            Some(name) if self.named.len() < MAX_NAMED_LEVELS || self.named.contains_key(&name) => {
                self.named.insert(name, level);
            }
            Some(_) => {}
        }
    }
}

fn frame_seconds(rate: u32) -> f64 {
    1.0 / f64::from(rate.max(1))
}

fn sane_volume(volume: f64) -> f64 {
    if volume.is_nan() { 0.0 } else { volume.clamp(0.0, MAX_VOLUME) }
}

fn sane_pitch(pitch: f64) -> f64 {
    if pitch.is_nan() { 1.0 } else { pitch.clamp(1.0 / MAX_PITCH, MAX_PITCH) }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::content::sound::Sound;
    use crate::content::sound::testing::{FIFTH_OGG, sine_wav, wav};
    use crate::content::sound::{Clip, Wave};

    const RATE: u32 = 48_000;

    fn clip(file: &[u8]) -> Sound {
        Sound::Clip(Arc::new(Clip::decode(file).unwrap()))
    }

    fn notes(wave: Wave, notes: &[[f64; 2]]) -> Sound {
        Sound::Notes { wave, notes: notes.into() }
    }

    /// A second in which every sample is 0.5, so that the mix shows the volumes.
    fn steady() -> Sound {
        clip(&wav(1, 1, 1000, 8, &[192; 1000]))
    }

    fn play(name: &str, sound: Sound, volume: f64, pitch: f64, is_looping: bool) -> Cue {
        let name = (!name.is_empty()).then(|| name.into());
        Cue(Command::Play { name, sound, volume, pitch, is_looping })
    }

    fn mix(mixer: &mut Mixer, cues: impl IntoIterator<Item = Cue>, seconds: f64) -> Vec<[f32; 2]> {
        cues.into_iter().for_each(|cue| mixer.take(cue));
        let mut frames = vec![[9.0; 2]; (seconds / mixer.frame_seconds).round() as usize];
        frames.chunks_mut(333).for_each(|block| mixer.fill(block));
        frames
    }

    #[track_caller]
    fn assert_settles(mixer: &mut Mixer, cues: impl IntoIterator<Item = Cue>, expected: f32) {
        let [found, _] = *mix(mixer, cues, 0.02).last().unwrap();
        assert!((found - expected).abs() < 1e-5, "{found}");
    }

    #[track_caller]
    fn assert_tone(frames: &[[f32; 2]], side: usize, rate: u32, hertz: f64, seconds: f64) {
        let length = frames.iter().rposition(|frame| frame[side] != 0.0).unwrap();
        let found = length as f64 / f64::from(rate);
        assert!((found - seconds).abs() < 0.001, "{found} seconds");
        let rises = frames.windows(2).filter(|pair| pair[0][side] < 0.0 && pair[1][side] >= 0.0);
        let found = rises.count() as f64 / seconds;
        assert!((found / hertz - 1.0).abs() < 0.015, "{found} Hz");
    }

    #[test]
    fn sounds_keep_their_pitch_and_length_at_any_rate_and_speed() {
        let tones = Wave::ALL[..4].iter().map(|&wave| (notes(wave, &[[440.0, 0.5]]), 440.0));
        let files = [(clip(&sine_wav(440.0, 8000, 4000)), 440.0), (clip(FIFTH_OGG), 660.0)];
        for (sound, right_hertz) in tones.chain(files) {
            for (rate, pitch) in [(RATE, 1.0), (11_025, 1.0), (44_100, 2.0), (22_050, 0.75)] {
                let cue = play("", sound.clone(), 1.0, pitch, false);
                let frames = mix(&mut Mixer::new(rate), [cue], 0.7);
                assert_tone(&frames, 0, rate, 440.0 * pitch, 0.5 / pitch);
                assert_tone(&frames, 1, rate, right_hertz * pitch, 0.5 / pitch);
            }
        }
    }

    #[test]
    fn notes_fade_at_their_ends_and_rests_are_silent() {
        for wave in Wave::ALL {
            let tune = notes(wave, &[[440.0, 0.1], [0.0, 0.1], [880.0, 0.1]]);
            let frames = mix(&mut Mixer::new(RATE), [play("", tune, 1.0, 1.0, true)], 0.4);
            let peak = |from: usize, to: usize| {
                frames[from..to].iter().fold(0.0, |peak, frame| frame[0].abs().max(peak))
            };
            assert!(peak(0, 5) < 0.01 && peak(4795, 4800) < 0.01, "{wave:?}");
            assert_eq!(peak(4801, 9599), 0.0);
            assert!((0.1..0.31).contains(&peak(9600, 14_400)), "{wave:?}");
            assert!(peak(14_500, 19_200) > 0.1, "{wave:?} did not loop");
        }
    }

    #[test]
    fn a_loop_has_no_seam_and_playing_it_again_only_adjusts_it() {
        let mixer = &mut Mixer::new(RATE);
        let hum =
            |volume, pitch| [play("hum", clip(&sine_wav(400.0, 8000, 20)), volume, pitch, true)];
        assert_tone(&mix(mixer, hum(1.0, 1.0), 0.5), 0, RATE, 400.0, 0.5);
        assert_tone(&mix(mixer, hum(0.5, 2.0), 0.5), 0, RATE, 800.0, 0.5);

        let mixer = &mut Mixer::new(RATE);
        let frames = mix(mixer, [play("hum", steady(), 1.0, 8.0, true)], 0.3);
        assert!(frames.iter().all(|&frame| frame == [0.5; 2]));
        assert_settles(mixer, [play("hum", steady(), 0.5, 1.0, true)], 0.25);
        assert_settles(mixer, [play("hum", steady(), 0.5, 1.0, false)], 0.5);
    }

    #[test]
    fn stopping_fades_one_name_or_all() {
        let mixer = &mut Mixer::new(RATE);
        let start = |name| play(name, steady(), 0.5, 1.0, true);
        assert_settles(mixer, ["a", "b", ""].map(start), 0.75);
        assert_settles(mixer, [Cue(Command::Stop(Some("a".into())))], 0.5);
        assert_settles(mixer, [Cue(Command::Stop(Some("b".into()))), start("b")], 0.5);
        let frames =
            mix(mixer, [Cue(Command::Stop(None)), Cue(Command::SetVolume(None, 1.0))], 0.02);
        assert!(frames[0][0] > 0.49 && frames[500] == [0.0; 2]);
        assert!(frames.windows(2).all(|pair| (pair[0][0] - pair[1][0]).abs() < 0.003));
    }

    #[test]
    fn levels_multiply_and_last() {
        let mixer = &mut Mixer::new(RATE);
        let set = |name: Option<&str>, level| Cue(Command::SetVolume(name.map(Text::from), level));
        assert_settles(mixer, [set(Some("a"), 0.5), play("a", steady(), 0.8, 1.0, false)], 0.2);
        assert_settles(mixer, [set(None, 0.5), set(Some("b"), 0.0)], 0.1);
        assert_settles(mixer, [set(Some("a"), 1.0), play("b", steady(), 1.0, 1.0, false)], 0.2);
    }

    #[test]
    fn the_oldest_voice_that_is_not_a_loop_gives_way() {
        let mixer = &mut Mixer::new(RATE);
        let voice = |volume, is_looping| play("", steady(), volume, 1.0, is_looping);
        assert_settles(mixer, [voice(0.2, true), voice(0.4, false)], 0.3);
        assert_settles(mixer, vec![voice(0.0, false); 30], 0.3);
        assert_settles(mixer, [voice(0.0, false)], 0.1);
        assert_settles(mixer, vec![voice(0.0, true); 40], 0.1);
        assert_settles(mixer, [voice(1.0, false)], 0.1);
        assert_eq!(mixer.voices.len(), MAX_VOICES);
    }

    #[test]
    fn any_numbers_give_samples_in_range() {
        let odd = [f64::NAN, f64::INFINITY, -f64::INFINITY, -1.0, 0.0, 5e-324, 440.0, f64::MAX];
        let pairs = || odd.into_iter().flat_map(|first| odd.map(|second| [first, second]));
        let mut sounds = vec![notes(Wave::Saw, &[]), clip(&wav(1, 1, 384_000, 8, &[255]))];
        for wave in Wave::ALL {
            sounds.extend(pairs().map(|note| notes(wave, &[[440.0, 1e-300], note])));
        }
        for rate in [0, 8000, u32::MAX] {
            for (turn, sound) in sounds.iter().enumerate() {
                let mut mixer = Mixer::new(rate);
                for [volume, pitch] in pairs() {
                    mixer.take(play("", sound.clone(), volume, pitch, pitch == 0.0));
                }
                mixer.take(Cue(Command::SetVolume(None, odd[turn % 7])));
                let mut frames = [[0.0; 2]; 32];
                mixer.fill(&mut frames);
                let is_in_range = |sample| (-1.0..=1.0).contains(sample);
                assert!(frames.as_flattened().iter().all(is_in_range), "{sound:?}");
            }
        }
    }
}
