//! Writes down a play as a script. The text only ever grows at its end, and is whole JSON after
//! every step, so it can be kept on disk as the play goes on.

use std::sync::Arc;

use serde_json::Value;

use super::checksums::{self, Runs};
use crate::base::Text;
use crate::base::words::number;
use crate::format::{Button, FORMAT, MAX_FILE_BYTES};
use crate::game::Play;
use crate::game::saves::{SavedValues, encode};
use crate::world::{Catalog, Input};

/// The most checksums on one line.
const RUNS_IN_ENTRY: usize = 6;

const END: &str = "\n  ]\n}\n";

pub struct Recording {
    /// Text that will not change again, and has not been taken yet.
    settled: String,
    /// The bytes of all the settled text that has been taken.
    taken: usize,
    has_entries: bool,
    /// The last steps, whose entry may yet grow.
    runs: Runs,
    /// What the names of its pictures start with.
    stem: String,
    pictures: usize,
    new_files: Vec<(String, Arc<[u8]>)>,
}

/// What has been added to a recording.
pub struct Addition {
    /// Goes after the `settled` text of all earlier additions.
    pub settled: String,
    /// Goes after that, until the next addition replaces it. The whole never gets shorter.
    pub ending: String,
    /// Files that the script names, which belong beside it.
    pub files: Vec<(String, Arc<[u8]>)>,
}

impl Recording {
    /// `stem` is the name of the recording's file without its extension.
    pub fn new(seed: u64, saves: &SavedValues, catalog: &Catalog, stem: &str) -> Self {
        let saved = |(name, value): (&Text, _)| (name.to_string(), encode(value, catalog));
        let saves = match saves.is_empty() {
            true => String::new(),
            false => {
                format!("\n  \"saves\": {},", Value::Object(saves.iter().map(saved).collect()))
            }
        };
        let settled =
            format!("{{\n  \"format\": {FORMAT},\n  \"seed\": {seed},{saves}\n  \"script\": [");
        Self {
            settled,
            taken: 0,
            has_entries: false,
            runs: Runs::new(),
            stem: stem.into(),
            pictures: 0,
            new_files: Vec::new(),
        }
    }

    /// Whether a script is as a recording leaves it, with nothing that a person has written.
    pub fn is_all_of(script: &str) -> bool {
        let has_key = |key: &str| script.contains(&format!("\"{key}\""));
        let by_hand = ["about", "note", "trace", "expect", "until", "screenshot"];
        let is_empty = script.strip_suffix(END).is_some_and(|rest| rest.ends_with("\"script\": ["));
        let has_comment = serde_json::from_str::<serde::de::IgnoredAny>(script).is_err();
        (has_key("checksums") || is_empty) && !has_comment && !by_hand.into_iter().any(has_key)
    }

    /// Makes the script ask for a trace of this level. Nothing may have been added yet.
    pub fn with_trace_level(mut self, level: &str) -> Self {
        let at = self.settled.rfind('\n').unwrap_or(0);
        self.settled.insert_str(at, &format!("\n  \"trace\": {{ \"level\": \"{level}\" }},"));
        self
    }

    /// Runs a step of the play, and records it if there is a recording.
    pub fn step(recording: Option<&mut Recording>, play: &mut Play) {
        let Some(recording) = recording else { return play.step() };
        play.queued().iter().for_each(|input| recording.add_input(input));
        play.step();
        recording.add_step(play.world().checksum());
    }

    fn add_step(&mut self, checksum: u32) {
        if self.runs.len() == RUNS_IN_ENTRY
            && self.runs.last().is_some_and(|(last, _)| *last != checksum)
        {
            self.settle_steps();
        }
        checksums::push(&mut self.runs, checksum);
    }

    fn add_input(&mut self, input: &Input) {
        let text = |text: &str| Value::from(text).to_string();
        let pointer = |[x, y]: [f64; 2], button: Button| {
            let named = if button == Button::Left {
                String::new()
            } else {
                format!(", \"button\": \"{}\"", Button::NAMES[button as usize])
            };
            format!("[{}, {}]{named}", number(x), number(y))
        };
        let (command, value) = match *input {
            Input::KeyDown(key) => ("key_down", text(&key.to_string())),
            Input::KeyUp(key) => ("key_up", text(&key.to_string())),
            Input::Text(ref typed) => ("type", text(typed)),
            Input::PointerDown(position, button) => ("pointer_down", pointer(position, button)),
            Input::PointerUp(position, button) => ("pointer_up", pointer(position, button)),
            Input::PointerMove(position) => ("pointer_move", pointer(position, Button::Left)),
            Input::Wheel(notches) => ("wheel", pointer(notches, Button::Left)),
            Input::PointerCancel => ("pointer_cancel", "true".into()),
            Input::FocusLost => ("focus", "false".into()),
            Input::Picture(ref chosen) => {
                self.pictures += 1;
                let extension = image::guess_format(&chosen.file)
                    .ok()
                    .and_then(|format| format.extensions_str().first().copied());
                let name = format!(
                    "{}.picture-{}.{}",
                    self.stem,
                    self.pictures,
                    extension.unwrap_or("bin")
                );
                ("picture", text(&self.new_files.push_mut((name, Arc::clone(&chosen.file))).0))
            }
        };
        self.add_entry(&format!("{{ \"{command}\": {value} }}"));
    }

    /// Adds one entry of a script, given as JSON.
    pub fn add_entry(&mut self, entry: &str) {
        self.settle_steps();
        self.settle(entry);
    }

    fn settle_steps(&mut self) {
        if let Some(entry) = self.steps_entry() {
            self.settle(&entry);
            self.runs.clear();
        }
    }

    fn settle(&mut self, entry: &str) {
        self.settled += &self.on_next_line(entry);
        self.has_entries = true;
    }

    fn on_next_line(&self, entry: &str) -> String {
        format!("{}\n    {entry}", if self.has_entries { "," } else { "" })
    }

    fn steps_entry(&self) -> Option<String> {
        let steps = checksums::steps_in(&self.runs);
        (steps > 0).then(|| {
            format!("{{ \"steps\": {steps}, \"checksums\": \"{}\" }}", checksums::write(&self.runs))
        })
    }

    /// Whether it is nearly as long as a script may be.
    pub fn is_full(&self) -> bool {
        self.taken > MAX_FILE_BYTES - (1 << 20)
    }

    pub fn take_addition(&mut self) -> Addition {
        self.taken += self.settled.len();
        let ending =
            self.steps_entry().map_or(String::new(), |entry| self.on_next_line(&entry)) + END;
        Addition {
            settled: std::mem::take(&mut self.settled),
            ending,
            files: std::mem::take(&mut self.new_files),
        }
    }
}
