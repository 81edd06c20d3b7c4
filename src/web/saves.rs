//! A game's saved values in the browser's local storage, an item for each.
//!
//! As on disk, nothing is lost: an item that cannot be read, or that another tab has written since, is
//! set aside before its key is used again.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::page;
use crate::base::words::quoted;
use crate::base::{Diagnostics, Sources, Text, Value};
use crate::format::{FORMAT, Json, Spanned, Version, read_file};
use crate::game::Play;
use crate::game::saves::{Decoder, SavedValues, encode};
use crate::window::now;
use crate::world::{self, Catalog};

/// A page may be closed at any moment, so saves are written at once, unless that would take more than
/// one part in this many of the time.
const SHARE_OF_TIME: u32 = 20;
const RETRY_TIME: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
struct Item {
    #[serde(rename = "format")]
    _format: Version,
    value: Spanned<Json>,
}

pub struct Saves {
    /// What the game's keys start with.
    prefix: String,
    /// By name, what each sound item held when it was last read or written.
    known: BTreeMap<String, String>,
    /// The names that could not be written, and are tried again.
    owed: BTreeSet<Text>,
    rests_until: Duration,
}

impl Saves {
    /// Also gives the saved values, and a line for each problem.
    pub fn open(catalog: &Catalog) -> (Self, SavedValues, Vec<String>) {
        let prefix = format!("wireplay/{}/", catalog.name.replace('%', "%25").replace('/', "%2F"));
        let (mut known, mut values, mut problems) = (BTreeMap::new(), SavedValues::new(), vec![]);
        // Where storage is forbidden, that is told when the game first tries to save.
        let items = page::ask("storedItems", &prefix, &[]).ok().flatten().unwrap_or_default();
        let items: BTreeMap<String, String> = serde_json::from_slice(&items).unwrap_or_default();
        let mut decoder = Decoder { catalog, room: world::Saves::MOST_BYTES };
        for (name, text) in items {
            match decode(&name, &text, &mut decoder).filter(|_| values.len() < world::Saves::MOST) {
                Some(value) => {
                    values.insert(name.as_str().into(), value);
                    known.insert(name, text);
                }
                None => problems.push(format!(
                    "the game starts without the save {}, which cannot be read",
                    quoted(&name)
                )),
            }
        }
        (
            Self { prefix, known, owed: BTreeSet::new(), rests_until: Duration::ZERO },
            values,
            problems,
        )
    }

    pub fn is_rested(&self) -> bool {
        self.rests_until <= now()
    }

    /// Writes what the play has saved since the last time. Gives a line for each problem.
    pub fn write(&mut self, play: &mut Play) -> Vec<String> {
        let (start, mut problems) = (now(), Vec::new());
        let owed = std::mem::take(&mut self.owed);
        for name in &play.take_unwritten_saves() | &owed {
            let value = encode(&play.world().saves.values[&name], &play.world().catalog);
            let written =
                self.write_item(&name, json!({ "format": FORMAT, "value": value }).to_string());
            self.rests_until = start + now().saturating_sub(start) * SHARE_OF_TIME;
            match written {
                Ok(note) => problems.extend(note),
                Err(cause) => {
                    let is_new = !owed.contains(&name);
                    problems
                        .extend(is_new.then(|| format!("cannot save {}: {cause}", quoted(&name))));
                    self.owed.insert(name);
                    self.rests_until += RETRY_TIME;
                }
            }
        }
        problems
    }

    /// Gives a line to tell the player, if an item had to be set aside first.
    fn write_item(&mut self, name: &str, text: String) -> Result<Option<String>, String> {
        let key = format!("{}{name}", self.prefix);
        let known = self.known.get(name).map(String::as_bytes);
        let mut note = None;
        if page::ask("stored", &key, &[])?.is_some_and(|stored| Some(&*stored) != known) {
            let aside = page::ask("setAside", &key, &[])?.unwrap_or_default();
            note = Some(format!(
                "the save {} was damaged or had changed, and that is kept as {}",
                quoted(name),
                String::from_utf8_lossy(&aside)
            ));
        }
        page::ask("store", &key, text.as_bytes())?;
        self.known.insert(name.into(), text);
        Ok(note)
    }
}

fn decode(name: &str, text: &str, decoder: &mut Decoder) -> Option<Value> {
    let mut diagnostics = Diagnostics::default();
    let item: Item = read_file(name.into(), Ok(text), &mut Sources::default(), &mut diagnostics)?;
    (!diagnostics.has_errors()).then(|| decoder.saved(name, &item.value).ok())?
}
