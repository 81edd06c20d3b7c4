//! The queue of cues from the game to the device's thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};

use crate::content::sound::{Command, Cue, Mixer};

const MAX_WAITING: usize = 4096;
/// The rest of the queue is reserved for cues with a lasting effect, so that a stop is never dropped.
const MAX_WAITING_FOR_ONE_SHOT: usize = 1024;

pub struct CueSender {
    cues: SyncSender<Cue>,
    waiting: Arc<AtomicUsize>,
}

pub struct Feed {
    cues: Receiver<Cue>,
    waiting: Arc<AtomicUsize>,
}

pub fn open() -> (CueSender, Feed) {
    let (sender, receiver) = mpsc::sync_channel(MAX_WAITING);
    let waiting = Arc::new(AtomicUsize::new(0));
    (CueSender { cues: sender, waiting: waiting.clone() }, Feed { cues: receiver, waiting })
}

impl CueSender {
    pub fn send(&self, cue: Cue) {
        let is_one_shot = matches!(cue.0, Command::Play { is_looping: false, .. });
        let ahead = self.waiting.fetch_add(1, Relaxed);
        if (is_one_shot && ahead >= MAX_WAITING_FOR_ONE_SHOT) || self.cues.try_send(cue).is_err() {
            self.waiting.fetch_sub(1, Relaxed);
        }
    }
}

impl Feed {
    /// Hands the waiting cues to the mixer. Gives `None` once the speaker has been dropped.
    pub fn deliver(&self, mixer: &mut Mixer) -> Option<()> {
        for _ in 0..MAX_WAITING {
            match self.cues.try_recv() {
                Ok(cue) => mixer.take(cue),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return None,
            }
            self.waiting.fetch_sub(1, Relaxed);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::sound::{Sound, Wave};

    #[test]
    fn a_flood_of_sounds_neither_piles_up_nor_loses_a_stop() {
        let (sender, feed) = open();
        let sound = Sound::Notes { wave: Wave::Square, notes: [[440.0, 9.0]].into() };
        let beep = Command::Play { name: None, sound, volume: 1.0, pitch: 1.0, is_looping: false };
        (0..2 * MAX_WAITING).for_each(|_| sender.send(Cue(beep.clone())));
        sender.send(Cue(Command::Stop(None)));

        let (mut mixer, mut frames) = (Mixer::new(8000), [[0.0; 2]; 200]);
        assert_eq!(feed.deliver(&mut mixer), Some(()));
        assert_eq!(feed.waiting.load(Relaxed), 0);
        mixer.fill(&mut frames);
        assert!(frames[5] != [0.0; 2] && frames[100..] == [[0.0; 2]; 100]);

        drop(sender);
        assert_eq!(feed.deliver(&mut mixer), None);
    }
}
