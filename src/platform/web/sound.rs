//! Mixes the game's sounds a little ahead of the page's Web Audio clock.

use super::page;
use crate::content::sound::{Cue, Mixer};

/// The page's audio context has this rate too.
const RATE: u32 = 48_000;

/// It mixes from the first cue on, so a silent game never opens the device.
#[derive(Default)]
pub struct Speaker(Option<Mixer>);

impl Speaker {
    pub fn play(&mut self, cue: Cue) {
        self.0.get_or_insert_with(|| Mixer::new(RATE)).take(cue);
    }

    pub fn feed(&mut self) {
        let Some(mixer) = &mut self.0 else { return };
        let wanted = || str::from_utf8(&page::poll("soundWanted")?).ok()?.parse().ok();
        let Some(wanted) = wanted() else { return };
        let mut frames = vec![[0.0; 2]; wanted];
        mixer.fill(&mut frames);
        if frames.iter().any(|frame| *frame != [0.0; 2]) {
            let channel = |side: usize| frames.iter().map(move |frame| frame[side]);
            let samples: Vec<u8> =
                channel(0).chain(channel(1)).flat_map(f32::to_le_bytes).collect();
            let _ = page::ask("playSound", "", &samples);
        }
    }
}
