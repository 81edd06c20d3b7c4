//! Plays a game's cues on the default sound device. Without one, the game is silent.
//!
//! It never reports back to a game, which must not depend on the device.

#[cfg(target_os = "linux")]
mod alsa;
mod feed;
#[cfg(not(target_os = "linux"))]
mod portable;

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

#[cfg(target_os = "linux")]
use alsa::play_on_device;
use feed::{CueSender, Feed};
#[cfg(not(target_os = "linux"))]
use portable::play_on_device;

use crate::content::sound::{Command, Cue, Mixer};

/// With no device, sounds run on unheard at this rate, a tenth of a second at a time.
const SILENT_RATE: u32 = 1000;
const SILENT_BLOCK: Duration = Duration::from_millis(100);
/// The most blocks between two tries at opening a device.
const MOST_SILENT_BLOCKS: u32 = 32;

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

    /// Stops every sound, without opening a device for that.
    pub fn hush(&mut self) {
        self.cues.iter_mut().for_each(|cues| cues.send(Cue(Command::Stop(None))));
    }
}

fn start_thread() -> CueSender {
    let (sender, feed) = feed::open();
    let source = Arc::new(Mutex::new(Source { feed, mixer: Mixer::new(SILENT_RATE) }));
    // With no thread the feed is dropped, and then so is every cue.
    let thread = thread::Builder::new().name("sound".into());
    let _ = thread.spawn(move || play_until_closed(&source, play_on_device));
    sender
}

/// What a device plays. It outlasts the device, so that music goes on from the next one.
struct Source {
    feed: Feed,
    mixer: Mixer,
}

/// Gives `None` once the speaker has been dropped.
fn fill(source: &Mutex<Source>, rate: u32, frames: &mut [[f32; 2]]) -> Option<()> {
    let Source { feed, mixer } = &mut *source.lock().ok()?;
    feed.deliver(mixer)?;
    mixer.set_rate(rate);
    mixer.fill(frames);
    Some(())
}

/// A device is lost when it is unplugged, when a sound server restarts, and on Windows whenever
/// another becomes the default.
fn play_until_closed(
    source: &Arc<Mutex<Source>>,
    mut play_on_device: impl FnMut(&Arc<Mutex<Source>>) -> Option<()>,
) -> Option<()> {
    let mut blocks = 1;
    loop {
        play_on_device(source);
        for _ in 0..blocks {
            fill(source, SILENT_RATE, &mut [[0.0; 2]; SILENT_RATE as usize / 10])?;
            thread::sleep(SILENT_BLOCK);
        }
        blocks = MOST_SILENT_BLOCKS.min(2 * blocks);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::sound::{Command, Sound, Wave};

    #[test]
    fn music_goes_on_from_the_next_device_at_its_own_rate() {
        let (sender, feed) = feed::open();
        let sound = Sound::Notes { wave: Wave::Square, notes: [[100.0, 60.0]].into() };
        sender.send(Cue(Command::Play {
            name: None,
            sound,
            volume: 1.0,
            pitch: 1.0,
            is_looping: true,
        }));
        let (mut rates, mut sender, mut periods) = (vec![16_000, 8000], Some(sender), Vec::new());
        let source = Arc::new(Mutex::new(Source { feed, mixer: Mixer::new(1) }));
        play_until_closed(&source, |source| {
            let mut frames = [[0.0; 2]; 1600];
            fill(source, rates.pop()?, &mut frames)?;
            periods.push(frames.windows(2).filter(|it| it[0][0] > 0.0 && it[1][0] <= 0.0).count());
            sender.take_if(|_| rates.is_empty());
            None
        });
        assert_eq!(periods, [20, 10]);
    }
}
