//! Keeps a play's saved values and their storage in step, whether that is a folder or a browser's.
//!
//! An entry is replaced only if the play has read all of it, or wrote it. Any other is kept as a copy.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::Play;
use crate::base::words::{count, printable, quoted};
use crate::base::{Diagnostic, Text, Value};
use crate::world::saves::{Decoder, SaveFile, encode, file_text};
use crate::world::{Catalog, Input, SavedValues, Saves};

/// Looking for changes, and trying failed writes again, each take at most one part in this many of the time.
pub const SHARE_OF_TIME: u32 = 20;
/// Less than a step, so that a game in a window looks before nearly every one.
const LOOK_TIME: Duration = Duration::from_millis(10);
const RETRY_TIME: Duration = Duration::from_millis(500);

/// Where one game's saves are kept, as entries that each have a key.
pub trait Storage {
    /// Each entry's key, and a number that changes when the entry does.
    fn list(&self) -> Result<BTreeMap<String, u64>, String>;

    fn key(&self, name: &str) -> String;

    /// The name of the save, if its key tells that. Otherwise the entry holds its name.
    fn name(&self, key: &str) -> Option<String>;

    /// What a message calls an entry.
    fn shown(&self, key: &str) -> String;

    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, String>;

    /// Writes an entry whole or not at all. With `copy`, the old one is kept, and this tells where.
    fn write(&self, key: &str, text: &str, copy: Option<Cause>) -> Result<Option<String>, String>;

    /// The time since some fixed moment.
    fn now(&self) -> Duration;

    /// How long to wait after a write that took this long, since a save may change in every step.
    fn rest_after(&self, write: Duration) -> Duration;
}

/// Why an entry is kept as a copy when it is replaced.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Damaged,
    ReadInPart,
    /// Something else wrote it while this play had a change of its own to write.
    Changed,
}

impl Cause {
    /// The names that a save's copies may have. Once all are taken, the last is used again.
    pub fn copy_names(self) -> impl Iterator<Item = String> {
        let (label, most) = match self {
            Cause::Damaged => ("damaged", 20),
            Cause::ReadInPart => ("older", 20),
            Cause::Changed => ("other", 3),
        };
        (1..=most).map(move |number| format!("{label}-{number}"))
    }
}

/// Something that the player should know.
#[derive(Clone, PartialEq)]
pub struct Note {
    pub title: &'static str,
    pub line: String,
    pub is_error: bool,
}

impl Note {
    fn unread(line: String) -> Self {
        Self { title: "A save could not be read", line, is_error: true }
    }

    fn remark(line: String) -> Self {
        Self { title: "Saves", line, is_error: false }
    }
}

pub struct SaveStore<S> {
    storage: S,
    /// By key: each entry's number when it was last looked at.
    seen: BTreeMap<String, u64>,
    /// By key: what the play has read in full, or has written.
    known: BTreeMap<String, Vec<u8>>,
    flawed: BTreeMap<String, Cause>,
    /// The names that have been saved and not yet tried, and those whose write has failed.
    fresh: BTreeSet<Text>,
    failed: BTreeSet<Text>,
    /// The names whose failure the play has yet to hear of.
    unheard: BTreeSet<Text>,
    /// The names whose conflict has been told of.
    contested: BTreeSet<Text>,
    next_look: Duration,
    next_write: Duration,
    next_retry: Duration,
    notes: Vec<Note>,
    pub has_failed: bool,
}

impl<S: Storage> SaveStore<S> {
    fn new(storage: S) -> Self {
        let (seen, known, flawed, fresh, failed, unheard, contested) = Default::default();
        let [next_look, next_write, next_retry] = [Duration::ZERO; 3];
        Self {
            storage,
            seen,
            known,
            flawed,
            fresh,
            failed,
            unheard,
            contested,
            next_look,
            next_write,
            next_retry,
            notes: Vec::new(),
            has_failed: false,
        }
    }

    /// Gives the saved values too. Those that `storage` lacks come from `former`, which is never written.
    pub fn open(storage: S, former: Option<S>, catalog: &Catalog) -> (Self, SavedValues) {
        let (mut store, mut saves) = (Self::new(storage), Saves::default());
        store.read_all(&mut saves, &BTreeMap::new(), catalog);
        if let Some(mut former) = former.map(Self::new) {
            former.read_all(&mut saves, &store.seen, catalog);
            store.notes.append(&mut former.notes);
        }
        (store, saves.values)
    }

    fn read_all(&mut self, saves: &mut Saves, except: &BTreeMap<String, u64>, catalog: &Catalog) {
        let listing = self.storage.list().unwrap_or_else(|cause| {
            self.notes.push(Note::unread(format!("the game starts without its saves: {cause}")));
            BTreeMap::new()
        });
        let mut misnamed = Vec::new();
        for key in listing.keys().filter(|key| !except.contains_key(*key)) {
            let Some(contents) = self.storage.read(key).transpose() else { continue };
            match self.decode(key, contents, saves, catalog) {
                Ok(Entry::Misnamed(name)) => misnamed.push((key, name)),
                Ok(Entry::Read { name, value, missing }) => {
                    self.notes.extend(missing.map(|missing| {
                        let name = quoted(&name);
                        Note::remark(format!(
                            "the save {name} refers to {missing}, which the game no longer has"
                        ))
                    }));
                    saves.values.insert(name.into(), value);
                }
                Err(problem) => self.notes.push(Note::unread(format!(
                    "a save cannot be read, so the game starts without it: {problem}"
                ))),
            }
        }
        if let [(key, name), others @ ..] = &misnamed[..] {
            let others = match others.len() {
                0 => String::new(),
                others => format!("; the same goes for {}", count(others, "other file")),
            };
            let (shown, own) =
                (self.storage.shown(key), self.storage.shown(&self.storage.key(name)));
            self.notes.push(Note::unread(format!(
                "{shown} is ignored: it holds the save {}, which belongs in the file {own}{others}",
                quoted(name)
            )));
        }
        self.seen = listing;
    }

    /// Reads an entry that is to stand beside `saves`, and notes whether it may be replaced.
    fn decode(
        &mut self,
        key: &str,
        contents: Result<Vec<u8>, String>,
        saves: &Saves,
        catalog: &Catalog,
    ) -> Result<Entry, String> {
        let (storage, bytes) = (&self.storage, contents.as_deref().map_err(String::clone));
        let entry = SaveFile::read(storage.shown(key), bytes, |file| {
            let wrong = |message: String| Box::new(Diagnostic::error(file.value.span, message));
            let name = storage.name(key).or(file.name);
            let name = name.ok_or_else(|| wrong("this save has no `name`".into()))?;
            // A copy that the player has made under another name is theirs.
            if storage.key(&name) != key {
                return Ok(Entry::Misnamed(name));
            }
            let mut decoder = Decoder::new(catalog, Saves::MOST_BYTES);
            let value = decoder.saved(&name, &file.value)?;
            saves.check_room(&name, &value).map_err(|fault| wrong(fault.message().into()))?;
            Ok(Entry::Read { name, value, missing: decoder.missing })
        });
        self.known.remove(key);
        self.flawed.remove(key);
        match &entry {
            Ok(Entry::Misnamed(_)) => {}
            Ok(Entry::Read { missing: None, .. }) => {
                self.known.insert(key.into(), contents.unwrap_or_default());
            }
            Ok(Entry::Read { .. }) => _ = self.flawed.insert(key.into(), Cause::ReadInPart),
            Err(_) => _ = self.flawed.insert(key.into(), Cause::Damaged),
        }
        entry
    }

    /// Just before a step, tells the play of failed writes and of what something else has saved.
    pub fn inform(&mut self, play: &mut Play) {
        let mut inputs = Vec::new();
        let start = self.storage.now();
        if self.next_look <= start {
            self.fresh.append(&mut play.take_unwritten_saves());
            let listing = self.storage.list().unwrap_or_default();
            let now = self.storage.now();
            self.next_look = now + LOOK_TIME.max(now.saturating_sub(start) * SHARE_OF_TIME);
            let seen = std::mem::replace(&mut self.seen, listing.clone());
            let changed = listing.iter().filter(|(key, stamp)| seen.get(*key) != Some(stamp));
            inputs.extend(changed.filter_map(|(key, _)| self.take_up(key, play)));
        }
        let unheard = std::mem::take(&mut self.unheard);
        inputs.extend(unheard.iter().map(|name| Input::save_failed(name)));
        play.queue_first(inputs);
    }

    /// The input for an entry that has changed, unless the play has a change of its own to write there.
    fn take_up(&mut self, key: &str, play: &Play) -> Option<Input> {
        let (saves, catalog) = (&play.world().saves, &*play.world().catalog);
        let contents = self.storage.read(key).transpose()?;
        if contents.as_ref().ok().is_some_and(|contents| self.known.get(key) == Some(contents)) {
            return None;
        }
        let owed = self.fresh.iter().chain(&self.failed).find(|name| self.storage.key(name) == key);
        if let Some(name) = owed.cloned() {
            // Saving the same value again is no change.
            if !self.text(&name, play).is_ok_and(|text| self.is_known(key, &text)) {
                return None;
            }
            self.fresh.remove(&name);
            self.failed.remove(&name);
        }
        let Entry::Read { name, value, .. } = self.decode(key, contents, saves, catalog).ok()?
        else {
            return None;
        };
        let held = saves.values.get(&*name).map(|held| encode(held, catalog));
        (held != Some(encode(&value, catalog))).then(|| Input::save_changed(&name, value))
    }

    /// After a reload, reads every entry again: the new version may make more of one, or less.
    pub fn read_again(&mut self, play: &Play) {
        self.seen.retain(|key, _| !self.flawed.contains_key(key));
        let world = play.world();
        for (key, contents) in std::mem::take(&mut self.known) {
            _ = self.decode(&key, Ok(contents), &world.saves, &world.catalog);
        }
    }

    /// Writes what the play has saved, unless there has just been a write.
    pub fn write_soon(&mut self, play: &mut Play) {
        self.fresh.append(&mut play.take_unwritten_saves());
        if self.fresh.is_empty() && self.failed.is_empty() {
            return;
        }
        let start = self.storage.now();
        if !self.failed.is_empty() && self.next_retry <= start {
            self.write_each(self.failed.clone(), play);
        }
        if !self.fresh.is_empty() && self.next_write <= start {
            self.write_each(self.fresh.clone(), play);
            let now = self.storage.now();
            self.next_write = now + self.storage.rest_after(now.saturating_sub(start));
        }
    }

    pub fn write_now(&mut self, play: &mut Play) {
        self.fresh.append(&mut play.take_unwritten_saves());
        self.write_each(&self.fresh | &self.failed, play);
    }

    fn write_each(&mut self, names: BTreeSet<Text>, play: &Play) {
        let start = self.storage.now();
        for name in names {
            let is_fresh = self.fresh.remove(&name);
            let had_failed = self.failed.remove(&name);
            if let Err(cause) = self.write(&name, play) {
                let line = format!("{} is not saved: {cause}", quoted(&name));
                let note = Note { title: "The game could not be saved", line, is_error: true };
                self.notes.extend((!had_failed).then_some(note));
                self.unheard.extend(is_fresh.then(|| name.clone()));
                self.failed.insert(name);
                self.has_failed = true;
                let now = self.storage.now();
                self.next_retry = now + RETRY_TIME.max(now.saturating_sub(start) * SHARE_OF_TIME);
            }
        }
    }

    fn write(&mut self, name: &Text, play: &Play) -> Result<(), String> {
        let (key, text) = (self.storage.key(name), self.text(name, play)?);
        let copy = match self.storage.read(&key) {
            Ok(None) => None,
            Ok(Some(stored)) if stored == text.as_bytes() && !self.flawed.contains_key(&key) => {
                self.known.insert(key, stored);
                return Ok(());
            }
            Ok(Some(stored)) if self.known.get(&key) == Some(&stored) => None,
            _ => Some(self.flawed.get(&key).copied().unwrap_or(Cause::Changed)),
        };
        let kept = self.storage.write(&key, &text, copy)?;
        self.flawed.remove(&key);
        self.known.insert(key, text.into());
        let why = match copy {
            Some(Cause::Damaged) => "was damaged",
            Some(Cause::ReadInPart) => "could be read only in part",
            Some(Cause::Changed) if self.contested.insert(name.clone()) => {
                "was changed by another program or another window of the game"
            }
            _ => return Ok(()),
        };
        let (name, kept) = (quoted(name), kept.unwrap_or_default());
        self.notes.push(Note::remark(format!(
            "the save {name} {why}; it has been overwritten, and the old version is kept as {kept}"
        )));
        Ok(())
    }

    fn text(&self, name: &str, play: &Play) -> Result<String, String> {
        let (world, key) = (play.world(), self.storage.key(name));
        let value = world.saves.values.get(name).unwrap_or(&Value::None);
        file_text(self.storage.name(&key).is_none().then_some(name), value, &world.catalog)
    }

    fn is_known(&self, key: &str, text: &str) -> bool {
        self.known.get(key).is_some_and(|known| known == text.as_bytes())
    }

    /// Lets the play hear that a picture, which is written elsewhere, was not saved.
    pub fn note_failure(&mut self, name: &str) {
        self.unheard.insert(name.into());
        self.has_failed = true;
    }

    pub fn take_notes(&mut self) -> impl Iterator<Item = Note> + use<S> {
        let notes = std::mem::take(&mut self.notes).into_iter();
        notes.map(|note| Note { line: printable(&note.line).into(), ..note })
    }
}

enum Entry {
    /// With something in it that the game no longer has, if there is any.
    Read { name: String, value: Value, missing: Option<String> },
    /// It holds the save of this name, whose key is another.
    Misnamed(String),
}
