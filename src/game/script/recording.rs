//! Writes down a play as a script. The text only ever grows at its end, and is whole JSON after
//! every step, so it can be kept on disk as the play goes on.

use std::sync::Arc;

use super::attachments::{MOST_BYTES, MOST_PICTURES, MOST_SAVE_FILES};
use super::journal::{Journal, Listed, text};
use super::renewal::steps_entry;
use crate::base::words::number;
use crate::base::{FileId, Value};
use crate::content::format::json::parse;
use crate::content::format::{Button, FORMAT, MAX_FILE_BYTES, MAX_WEIGHT, to_strict_json};
use crate::content::pictures::without_metadata;
use crate::game::Play;
use crate::world::saves::{encode, file_text};
use crate::world::{Catalog, ChosenPicture, Dirty, Input, SaveEvent, SavedValues};

/// Fewer than a JSON array may have items.
const MOST_ENTRIES: usize = 1_400_000;
/// Saved values stand in the script until they have taken this much of it. After that, long ones get files.
const ROOM_FOR_VALUES: usize = 4 << 20;
const LONG_VALUE: usize = 16 << 10;

const END: &str = "\n  ]\n}\n";

pub struct Recording {
    /// Text that will not change again, and has not been taken yet.
    settled: String,
    /// How long the last ending was.
    ending: usize,
    journal: Option<Journal>,
    /// The last steps, whose entry may yet grow.
    open_steps: u64,
    steps: u64,
    /// Whether the last entry is a `call` that is taking steps of its own.
    is_in_call: bool,
    /// What the names of its files start with.
    stem: String,
    new_files: Vec<(String, Arc<[u8]>)>,
    size: Size,
    is_full: bool,
}

/// How much a recording holds of everything that a script has a limit on.
#[derive(Clone, Copy, Default)]
struct Size {
    bytes: usize,
    weight: usize,
    entries: usize,
    pictures: usize,
    picture_bytes: usize,
    save_files: usize,
    /// Of saved values: in memory, and in the script's text.
    value_bytes: usize,
    value_text: usize,
}

impl Size {
    /// It leaves room for the script's first lines and its last entry.
    fn is_readable(&self) -> bool {
        self.bytes <= MAX_FILE_BYTES - (1 << 20)
            && self.weight <= MAX_WEIGHT - 1000
            && self.entries <= MOST_ENTRIES
            && self.pictures <= MOST_PICTURES
            && self.save_files <= MOST_SAVE_FILES
            && self.picture_bytes.max(self.value_bytes) <= MOST_BYTES
    }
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
    pub fn new(
        seed: u64,
        saves: &SavedValues,
        catalog: &Catalog,
        stem: &str,
    ) -> Result<Self, String> {
        let mut recording = Self {
            settled: format!("{{\n  \"format\": {FORMAT},\n  \"seed\": {seed},"),
            ending: 0,
            journal: None,
            open_steps: 0,
            steps: 0,
            is_in_call: false,
            // No path in a script has these.
            stem: stem.replace([':', '\\'], "-"),
            new_files: Vec::new(),
            size: Size::default(),
            is_full: false,
        };
        let saves = saves.iter().map(|(name, value)| recording.saved_value(name, value, catalog));
        let saves =
            saves.collect::<Option<Vec<_>>>().map(|saves| format!("{{{}}}", saves.join(",")));
        if let Some(saves) = saves.as_ref().filter(|saves| *saves != "{}") {
            recording.append("\n  \"saves\": ", saves, ",");
        }
        recording.settled += "\n  \"script\": [";
        match saves.is_some() && recording.size.is_readable() {
            true => Ok(recording),
            false => Err("the saved values are too large for a recording".into()),
        }
    }

    /// Whether a script is as a recording leaves it, with nothing that a person has written.
    pub fn is_all_of(script: &str) -> bool {
        let has_key = |key: &str| script.contains(&format!("\"{key}\""));
        let by_hand = [
            "about",
            "note",
            "allow",
            "trace",
            "expect",
            "until",
            "screenshot",
            "print",
            "print_cells",
            "set",
            "set_cells",
            "send",
            "call",
            "always",
        ];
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

    /// Takes in step 0. It must come before anything else happens to the play.
    pub(super) fn begin(&mut self, play: &Play) {
        self.journal.get_or_insert_with(|| Journal::start(play.world()));
    }

    /// Runs a step of the play, and records it if there is a recording.
    pub fn step(recording: Option<&mut Recording>, play: &mut Play) {
        match recording {
            Some(recording) => _ = recording.add_step(play),
            None => play.step(),
        }
    }

    /// Runs a step, and gives what that may have changed.
    pub(super) fn add_step(&mut self, play: &mut Play) -> Option<Dirty> {
        self.begin(play);
        self.add_inputs(play);
        let dirty = play.step_noting_writes();
        self.journal.as_mut()?.add_step(play.world(), dirty.as_ref());
        self.add(|it| {
            (it.steps, it.open_steps) = (it.steps + 1, it.open_steps + u64::from(!it.is_in_call));
            Some(())
        });
        if self.journal.as_ref()?.is_due() {
            self.add_recorded(play);
        }
        dirty
    }

    /// Tells what the game has done since it last did. It must come once more when the play has ended.
    pub fn add_recorded(&mut self, play: &Play) {
        self.begin(play);
        if let Some(journal) = self.journal.as_mut().filter(|_| !self.is_in_call) {
            let entry = journal.entry(&journal.listed(play.world()), None);
            journal.start_next();
            entry.iter().for_each(|entry| self.add_entry(entry));
        }
    }

    fn add_inputs(&mut self, play: &Play) {
        let (catalog, inputs) =
            (&play.world().catalog, if self.is_in_call { &[] } else { play.queued() });
        self.add(|it| inputs.iter().try_for_each(|input| it.add_input(input, catalog)));
    }

    /// Follows a `call`, whose `entry` is given when it starts. One that waits comes after the inputs of its first step.
    pub(super) fn add_call(&mut self, entry: Option<&str>, is_waiting: bool, play: &Play) {
        if is_waiting {
            self.add_inputs(play);
        }
        entry.into_iter().for_each(|entry| self.add_entry(entry));
        self.is_in_call = is_waiting;
    }

    /// Adds one entry of a script, given as JSON.
    pub fn add_entry(&mut self, entry: &str) {
        self.add(|it| it.settle_entry(&to_strict_json(entry)));
    }

    /// Adds all of something, or else none of it and nothing ever after, so that the script can be read.
    fn add(&mut self, add: impl FnOnce(&mut Self) -> Option<()>) {
        let (text, files) = (self.settled.len(), self.new_files.len());
        let before = (self.open_steps, self.steps, self.size);
        if !self.is_full && (add(self).is_none() || !self.size.is_readable()) {
            self.settled.truncate(text);
            self.new_files.truncate(files);
            ((self.open_steps, self.steps, self.size), self.is_full) = (before, true);
        }
    }

    fn add_input(&mut self, input: &Input, catalog: &Catalog) -> Option<()> {
        let pointer = |[x, y]: [f64; 2], button: Button| {
            let named = match button {
                Button::Left => String::new(),
                _ => format!(", \"button\": \"{}\"", Button::NAMES[button as usize]),
            };
            format!("[{}, {}]{named}", number(x), number(y))
        };
        let (command, value) = match *input {
            Input::KeyDown(key) => ("key_down", text(&key.to_string())),
            Input::KeyUp(key) => ("key_up", text(&key.to_string())),
            Input::Stick(side, tilt) => {
                ("stick", format!("\"{}\", \"to\": {}", side.name(), pointer(tilt, Button::Left)))
            }
            Input::Trigger(side, pull) => {
                ("trigger", format!("\"{}\", \"to\": {}", side.name(), number(pull)))
            }
            Input::Fullscreen(is_on) => ("fullscreen", is_on.to_string()),
            Input::Text(ref typed) => ("type", text(typed)),
            Input::PointerDown(position, button) => ("pointer_down", pointer(position, button)),
            Input::PointerUp(position, button) => ("pointer_up", pointer(position, button)),
            Input::PointerMove(position) => ("pointer_move", pointer(position, Button::Left)),
            Input::Wheel(notches) => ("wheel", pointer(notches, Button::Left)),
            Input::PointerCancel => ("pointer_cancel", "true".into()),
            Input::FocusLost => ("focus", "false".into()),
            // A file that is no picture could be anything, and private.
            Input::Picture(ChosenPicture { picture: Err(ref reason), .. }) => {
                ("picture_failed", text(reason))
            }
            Input::Picture(ref chosen) => ("picture", self.picture(chosen)?),
            Input::Save(SaveEvent { ref name, value: None }) => ("save_failed", text(name)),
            Input::Save(SaveEvent { ref name, value: Some(ref value) }) => {
                ("save_changed", format!("{{ {} }}", self.saved_value(name, value, catalog)?))
            }
        };
        self.settle_entry(&format!("{{ \"{command}\": {value} }}"))
    }

    /// The path of a copy, as JSON.
    fn picture(&mut self, chosen: &ChosenPicture) -> Option<String> {
        let file = without_metadata(&chosen.file).ok()?;
        self.size.pictures += 1;
        self.size.picture_bytes += chosen.bytes().max(file.len());
        let format = image::guess_format(&file).ok();
        let extension = format.and_then(|format| format.extensions_str().first().copied());
        let name = format!("picture-{}.{}", self.size.pictures, extension.unwrap_or("avif"));
        Some(self.attach(&name, file))
    }

    /// A key and a value, as JSON. There is none for a value that no file could hold.
    fn saved_value(&mut self, name: &str, value: &Value, catalog: &Catalog) -> Option<String> {
        let mut json = encode(value, catalog);
        self.size.value_bytes += value.weight() as usize;
        if json.len() > LONG_VALUE && self.size.value_text + json.len() > ROOM_FOR_VALUES {
            let file = file_text(None, value, catalog).ok()?;
            self.size.save_files += 1;
            let path = self.attach(&format!("value-{}.save", self.size.save_files), file.into());
            json = format!("{{\"file\":{path}}}");
        }
        self.size.value_text += json.len();
        Some(format!("{}:{json}", text(name)))
    }

    fn attach(&mut self, name: &str, contents: Vec<u8>) -> String {
        text(&self.new_files.push_mut((format!("{}.{name}", self.stem), contents.into())).0)
    }

    fn settle_entry(&mut self, entry: &str) -> Option<()> {
        self.settle_steps();
        self.settle(entry);
        Some(())
    }

    fn settle_steps(&mut self) {
        if self.open_steps > 0 {
            let entry = steps_entry(std::mem::take(&mut self.open_steps));
            self.settle(&entry);
        }
    }

    fn settle(&mut self, entry: &str) {
        self.append(self.line_break(), entry, "");
        self.size.entries += 1;
    }

    fn append(&mut self, before: &str, json: &str, after: &str) {
        self.settled.extend([before, json, after]);
        self.size.bytes += before.len() + json.len() + after.len();
        self.size.weight += parse(json, FileId(0)).weight;
    }

    fn line_break(&self) -> &'static str {
        if self.size.entries > 0 { ",\n    " } else { "\n    " }
    }

    /// Whether something has not been recorded, since a script could not have held it.
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn take_addition(&mut self) -> Addition {
        // The last steps have only their checksums, in case the program is killed.
        let journal = self.journal.as_ref().filter(|_| !self.is_in_call && !self.is_full);
        let steps = (self.open_steps > 0).then(|| steps_entry(self.open_steps));
        let (mut ending, mut line_break) = (String::new(), self.line_break());
        for entry in steps.into_iter().chain(journal.and_then(|it| it.entry(&Listed::new(), None)))
        {
            ending.extend([std::mem::replace(&mut line_break, ",\n    "), &entry]);
        }
        let shortfall = self.ending.saturating_sub(self.settled.len() + ending.len());
        ending.extend(std::iter::repeat_n(' ', shortfall));
        self.ending = ending.len();
        Addition {
            settled: std::mem::take(&mut self.settled),
            ending: ending + END,
            files: std::mem::take(&mut self.new_files),
        }
    }
}
