//! Decodes sound files, makes notes, and mixes them into samples.
//!
//! It never knows about a sound device, and nothing that it does reaches back into a game.

mod clip;
mod flac;
#[cfg(feature = "cli")]
mod metadata;
mod mixer;
mod mp3;
mod notes;
mod playhead;
mod seam;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod track;
mod voice;
mod vorbis;
mod wav;

use crate::base::Text;
use std::sync::Arc;

pub use clip::Clip;
#[cfg(feature = "cli")]
pub use flac::split as split_flac;
#[cfg(feature = "cli")]
pub use metadata::without_metadata;
pub use mixer::Mixer;
pub use notes::Wave;

/// Something to play.
#[derive(Clone, Debug, PartialEq)]
pub enum Sound {
    Clip(Arc<Clip>),
    /// Each note is `[hertz, seconds]`, and 0 hertz is a rest.
    Notes {
        wave: Wave,
        notes: Arc<[[f64; 2]]>,
    },
}

/// What a game asks of the mixer.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// `pitch` multiplies the speed. Looping a name that is already looping only changes its
    /// volume and pitch.
    Play { name: Option<Text>, sound: Sound, volume: f64, pitch: f64, is_looping: bool },
    /// Stops every voice of that name, or all of them.
    Stop(Option<Text>),
    /// Sets the level of a name, whether it plays now or later, or else the master level.
    SetVolume(Option<Text>, f64),
}

/// A game's request to play a sound, stop one or change a volume. Hand it to [`Mixer::take`].
#[derive(Clone, Debug, PartialEq)]
pub struct Cue(pub(crate) Command);
