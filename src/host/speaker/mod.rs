//! Plays a game's cues on the default sound device. Without one, the game is silent.

#[cfg(target_os = "linux")]
mod alsa;
mod feed;
#[cfg(not(target_os = "linux"))]
mod portable;

use std::thread;

#[cfg(target_os = "linux")]
use alsa::play_until_closed;
use feed::CueSender;
#[cfg(not(target_os = "linux"))]
use portable::play_until_closed;

use crate::sound::Cue;

/// The default sound device, which is opened at the first cue and closed when this is dropped.
#[derive(Default)]
pub struct Speaker {
    cues: Option<CueSender>,
}

impl Speaker {
    /// Passes a cue on without waiting for the device.
    pub fn play(&mut self, cue: Cue) {
        self.cues.get_or_insert_with(start_thread).send(cue);
    }
}

fn start_thread() -> CueSender {
    let (sender, feed) = feed::open();
    // With no thread or no device the feed is dropped, and then so is every cue.
    let _ = thread::Builder::new().name("sound".into()).spawn(|| play_until_closed(feed));
    sender
}
