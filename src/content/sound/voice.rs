//! One sound that is playing.

use crate::base::Text;

use super::Sound;
use super::notes::Tune;
use super::playhead::Playhead;

/// A stop or a change of volume takes this long, so that it does not click.
const RAMP_SECONDS: f64 = 0.01;

pub struct Voice {
    pub name: Option<Text>,
    pub is_looping: bool,
    /// The volume it was played at, before the levels of its name and of the master.
    pub volume: f64,
    pub pitch: f64,
    source: Source,
    gain: f64,
    target_gain: f64,
    ramp_seconds_left: f64,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Playing,
    Stopping,
    Ended,
}

enum Source {
    Clip(Playhead),
    Tune(Tune),
}

impl Voice {
    /// There is no voice for a sound of no length.
    pub fn new(
        name: Option<Text>,
        sound: Sound,
        volume: f64,
        level: f64,
        pitch: f64,
        is_looping: bool,
    ) -> Option<Self> {
        let source = match sound {
            Sound::Clip(clip) => Source::Clip(Playhead::new(clip)),
            Sound::Notes { wave, notes } => Source::Tune(Tune::new(wave, notes)?),
        };
        Some(Self {
            name,
            is_looping,
            volume,
            pitch,
            source,
            gain: volume * level,
            target_gain: volume * level,
            ramp_seconds_left: 0.0,
            state: State::Playing,
        })
    }

    pub fn is_playing(&self) -> bool {
        self.state == State::Playing
    }

    pub fn has_ended(&self) -> bool {
        self.state == State::Ended
    }

    /// Moves towards its volume multiplied by `level`, unless it has been stopped.
    pub fn set_level(&mut self, level: f64) {
        if self.is_playing() {
            self.target_gain = self.volume * level;
            self.ramp_seconds_left = RAMP_SECONDS;
        }
    }

    pub fn stop(&mut self) {
        if self.is_playing() {
            self.set_level(0.0);
            self.state = State::Stopping;
        }
    }

    pub fn add_to(&mut self, frames: &mut [[f32; 2]], frame_seconds: f64) {
        for frame in frames {
            self.ramp(frame_seconds);
            if self.has_ended() {
                return;
            }
            let Some([left, right]) = self.next_frame(frame_seconds) else {
                self.state = State::Ended;
                return;
            };
            frame[0] += left * self.gain as f32;
            frame[1] += right * self.gain as f32;
        }
    }

    fn ramp(&mut self, frame_seconds: f64) {
        if self.ramp_seconds_left > frame_seconds {
            self.gain += (self.target_gain - self.gain) * frame_seconds / self.ramp_seconds_left;
            self.ramp_seconds_left -= frame_seconds;
        } else if self.is_playing() {
            self.gain = self.target_gain;
        } else {
            self.state = State::Ended;
        }
    }

    fn next_frame(&mut self, frame_seconds: f64) -> Option<[f32; 2]> {
        match &mut self.source {
            Source::Tune(tune) => {
                Some([tune.next_sample(frame_seconds, self.pitch, self.is_looping)?; 2])
            }
            Source::Clip(playhead) => {
                playhead.next_frame(frame_seconds, self.pitch, self.is_looping)
            }
        }
    }
}
