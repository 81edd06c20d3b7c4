//! A sound: its waveform, and playing it.

use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Instant;

use egui::{Button, Rect, Sense, Stroke, Ui, pos2, vec2};

use super::Shown;
use crate::content::sound::{self, Cue, Mixer, Sound};
use crate::editor::widgets::dim;
use crate::editor::{Command, Commands, style};

/// No sound of a game has this name.
const VOICE: &str = "\0preview";
const BARS: usize = 400;
/// Each bar of a short sound is still the peak of many samples.
const WAVEFORM_RATES: [f64; 2] = [8000.0, 400_000.0];
/// Notes can be of any length.
const LONGEST_DRAWN: f64 = 600.0;

#[derive(Default)]
pub struct SoundView {
    /// With the peak of each bar, which a thread works out.
    drawn: Option<(Sound, Arc<OnceLock<Vec<f32>>>)>,
    /// When it began to play.
    since: Option<Instant>,
    is_looping: bool,
}

fn seconds(sound: &Sound) -> f64 {
    match sound {
        Sound::Clip(clip) => clip.seconds(),
        Sound::Notes { notes, .. } => notes.iter().map(|[_, seconds]| seconds.max(0.0)).sum(),
    }
}

fn cue(sound: Sound, is_looping: bool) -> Cue {
    Cue(sound::Command::Play {
        name: Some(VOICE.into()),
        sound,
        volume: 1.0,
        pitch: 1.0,
        is_looping,
    })
}

/// The loudest is 1. It gives up once nothing waits for it.
fn peaks(sound: Sound, is_wanted: impl Fn() -> bool) -> Vec<f32> {
    let (seconds, [least, most]) = (seconds(&sound).min(LONGEST_DRAWN), WAVEFORM_RATES);
    let rate = (64.0 * BARS as f64 / seconds).clamp(least, most).floor();
    let (length, mut mixer, mut frames) = (seconds * rate, Mixer::new(rate as u32), Vec::new());
    mixer.take(cue(sound, false));
    let end = |bar: usize| (length * bar as f64 / BARS as f64) as usize;
    let peaks = Vec::from_iter((0..BARS).take_while(|_| is_wanted()).map(|bar| {
        frames.resize(end(bar + 1) - end(bar), [0.0; 2]);
        mixer.fill(&mut frames);
        frames.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }));
    let loudest = peaks.iter().fold(1e-3, |most, peak| peak.max(most));
    peaks.into_iter().map(|peak| peak / loudest).collect()
}

impl SoundView {
    pub fn stop(&mut self) -> Option<Command> {
        self.since.take().map(|_| Command::Play(Cue(sound::Command::Stop(Some(VOICE.into())))))
    }

    pub fn toggle(&mut self) -> Option<Command> {
        self.stop().or_else(|| {
            let (sound, _) = self.drawn.as_ref().filter(|(sound, _)| seconds(sound) > 0.0)?;
            self.since = Some(Instant::now());
            Some(Command::Play(cue(sound.clone(), self.is_looping)))
        })
    }

    /// Turns to a sound, unless it has that already.
    pub fn load(&mut self, sound: Option<&Sound>) -> Option<Command> {
        if sound == self.drawn.as_ref().map(|(sound, _)| sound) {
            return None;
        }
        self.drawn = sound.map(|sound| {
            let (bars, copy) = (Arc::new(OnceLock::new()), sound.clone());
            let shared = Arc::clone(&bars);
            thread::spawn(move || shared.set(peaks(copy, || Arc::strong_count(&shared) > 1)));
            (sound.clone(), bars)
        });
        self.stop()
    }

    pub fn show(&mut self, ui: &mut Ui, shown: Shown, commands: &mut Commands) {
        let length = self.drawn.as_ref().map_or(0.0, |(sound, _)| seconds(sound));
        self.since.take_if(|since| !self.is_looping && since.elapsed().as_secs_f64() > length);
        shown.bar(ui, |ui| {
            let label = if self.since.is_some() { "Stop" } else { "Play" };
            let button = Button::new(label).selected(length > 0.0).min_size(vec2(70.0, 24.0));
            if ui.add_enabled(length > 0.0, button).on_hover_text("Space").clicked() {
                commands.extend(self.toggle());
            }
            if ui.checkbox(&mut self.is_looping, "Loop").changed() && self.since.is_some() {
                commands.extend([self.stop(), self.toggle()].into_iter().flatten());
            }
            ui.label(dim(format!("{length:.2} seconds")));
        });
        let (area, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 110.0), Sense::CLICK);
        commands.extend(response.clicked().then(|| self.toggle()).flatten());
        let area = area.shrink(12.0);
        ui.painter().hline(area.x_range(), area.center().y, Stroke::new(1.0, style::LINE));
        let played =
            self.since.map_or(0.0, |since| (since.elapsed().as_secs_f64() / length).fract() as f32);
        let bars = self.drawn.iter().flat_map(|(_, bars)| bars.get()).flatten();
        for (at, peak) in bars.enumerate() {
            let (share, width) = (at as f32 / BARS as f32, area.width() / BARS as f32);
            let middle = pos2(area.left() + (at as f32 + 0.5) * width, area.center().y);
            let bar = Rect::from_center_size(middle, vec2(width + 0.5, peak * area.height()));
            ui.painter().rect_filled(
                bar,
                0,
                if share < played { style::LIVE } else { style::ACCENT },
            );
        }
        if self.since.is_some() {
            ui.ctx().request_repaint();
        }
        let has = |key: &&str| shown.entry().get(key).is_some();
        let left_out: &[&str] = match (has(&"file"), ["wave", "notes"].iter().any(has)) {
            (true, false) => &["wave", "notes"],
            (false, true) => &["file"],
            _ => &[],
        };
        shown.page(ui, |ui| shown.form(ui, left_out, commands));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rest_is_a_gap_in_the_waveform() {
        let notes = [[440.0, 0.4], [0.0, 0.4], [440.0, 0.2]].into();
        let peaks = peaks(Sound::Notes { wave: sound::Wave::Square, notes }, || true);
        assert_eq!([80, 240, 360].map(|bar| peaks[bar].round()), [1.0, 0.0, 1.0]);
    }
}
