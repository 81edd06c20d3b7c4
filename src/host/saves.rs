//! The folder that keeps a game's saved values, a file for each.
//!
//! Nothing in it is lost: a file that cannot be read, or that something else has written since it was
//! read, is set aside before another takes its name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use serde_json::json;

use super::output::{failure, holds};
use super::place::{add_name, folder_of, make_folders};
use super::temporary::Temporary;
use super::{cause, read_limited, write_atomically};
use crate::base::words::{count, printable, quoted};
use crate::base::{Diagnostics, Problem, Report, Sources, Text, Value};
use crate::format::{FORMAT, Json, MAX_FILE_BYTES, Spanned, Version, read_file};
use crate::game::saves::{Decoder, SavedValues, encode};
use crate::world::{Catalog, Saves};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SaveFile {
    #[serde(rename = "format")]
    _format: Version,
    name: String,
    value: Spanned<Json>,
}

pub struct SaveFolder {
    path: PathBuf,
    /// What each file held when it was last read or written.
    known: BTreeMap<PathBuf, Vec<u8>>,
    damaged: BTreeSet<PathBuf>,
}

impl SaveFolder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, known: BTreeMap::new(), damaged: BTreeSet::new() }
    }

    /// The folder of the game with this name, in the user's data folder.
    pub fn usual_path(game: &str) -> Option<PathBuf> {
        Some(directories::BaseDirs::new()?.data_dir().join("wireplay").join(file_stem(game)))
    }

    /// The saved values, and a line for each file that cannot be read. It changes nothing, since the
    /// folder may hold files that are no saves at all.
    pub fn read(&mut self, catalog: &Catalog) -> (SavedValues, Vec<String>) {
        let (mut values, mut notes, mut misnamed) = (SavedValues::new(), Vec::new(), Vec::new());
        let listing = fs::read_dir(&self.path);
        if let Some(error) =
            listing.as_ref().err().filter(|it| it.kind() != io::ErrorKind::NotFound)
        {
            let (path, cause) = (self.path.display(), cause(error));
            notes.push(format!("the game starts without its saves: cannot read {path}: {cause}"));
        }
        let entries = listing.into_iter().flatten().flatten();
        let is_save = |path: &PathBuf| path.extension().is_some_and(|found| found == "json");
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_save).collect();
        paths.sort_unstable();
        let mut decoder = Decoder { catalog, room: Saves::MOST_BYTES };
        for path in paths {
            let (contents, room) = (read_limited(&path, MAX_FILE_BYTES), decoder.room);
            match decode(&path, contents.as_deref().map_err(String::clone), &mut decoder) {
                // A copy that the player has made under another name is theirs.
                Ok((name, _)) if path != self.file(&name) => {
                    decoder.room = room;
                    misnamed.push((path, name));
                }
                Ok((name, _)) if values.len() == Saves::MOST => notes.push(format!(
                    "the game starts without the save {}: it has {} others",
                    quoted(&name),
                    Saves::MOST
                )),
                Ok((name, value)) => {
                    values.insert(name, value);
                    self.known.insert(path, contents.unwrap_or_default());
                }
                Err(problem) => {
                    notes.push(format!(
                        "the game starts without a save that cannot be read: {problem}"
                    ));
                    self.damaged.insert(path);
                }
            }
        }
        if let [(path, name), others @ ..] = &misnamed[..] {
            let (own, name) = (self.file(name), quoted(name));
            let others = match others.len() {
                0 => String::new(),
                others => format!("; the same goes for {}", count(others, "other file")),
            };
            let (path, own) = (path.display(), own.display());
            notes.push(format!(
                "{path} is not read: it holds the save {name}, whose file is {own}{others}"
            ));
        }
        (values, notes.iter().map(|note| printable(note).into_owned()).collect())
    }

    /// Gives a line to tell the player, if the file had to be set aside first.
    pub fn write(
        &mut self,
        name: &str,
        value: &Value,
        catalog: &Catalog,
    ) -> Result<Option<String>, String> {
        let path = self.file(name);
        let contents = format!(
            "{}\n",
            json!({ "format": FORMAT, "name": name, "value": encode(value, catalog) })
        );
        if contents.len() > MAX_FILE_BYTES {
            return Err(format!(
                "cannot save {}: its file would pass {} MB",
                quoted(name),
                MAX_FILE_BYTES >> 20
            ));
        }
        make_folders(&self.path, &mut Vec::new()).map_err(|error| failure(&self.path, &error))?;
        let (label, why) = match self.damaged.contains(&path) {
            true => ("damaged", "was damaged"),
            false => ("other", "had changed on disk"),
        };
        let is_ours = self.known.get(&path).is_some_and(|known| holds(&path, Some(known)));
        let aside = match is_ours || holds(&path, None) {
            true => write_atomically(&path, contents.as_bytes()).map(|()| None),
            false => displace(&path, label, &contents).map(Some).map_err(|it| failure(&path, &it)),
        }?;
        self.damaged.remove(&path);
        self.known.insert(path, contents.into());
        Ok(aside.map(|aside| {
            format!("the save {} {why}, and that is kept as {}", quoted(name), aside.display())
        }))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.path.join(file_stem(name) + ".json")
    }
}

pub fn is_save(file: &[u8]) -> bool {
    let json = serde_json::from_slice::<serde_json::Value>(file);
    json.is_ok_and(|json| json.get("value").is_some())
}

fn decode(
    path: &Path,
    contents: Result<&[u8], String>,
    decoder: &mut Decoder,
) -> Result<(Text, Value), String> {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let file: Option<SaveFile> =
        read_file(path.display().to_string(), contents, &mut sources, &mut diagnostics);
    if let Some(file) = file.filter(|_| !diagnostics.has_errors()) {
        match decoder.saved(&file.name, &file.value) {
            Ok(value) => return Ok((file.name.into(), value)),
            Err(error) => _ = diagnostics.push(*error),
        }
    }
    let report = Report::new(diagnostics, &sources);
    Err(report.problems().first().map_or(String::new(), Problem::in_one_line))
}

/// Writes a file, and gives the name under which the old one is kept. That stays in its place until the
/// new one is ready.
fn displace(path: &Path, label: &str, contents: &str) -> io::Result<PathBuf> {
    let new = Temporary::new(folder_of(path))?.holding(contents.as_bytes())?;
    let mut names = (1..).map(|count: u64| path.with_added_extension(format!("{label}-{count}")));
    let aside = names.find(|aside| holds(aside, None)).unwrap_or_default();
    add_name(path, &aside)?;
    let put_back = |_: &io::Error| {
        let _ = if holds(path, None) { fs::rename(&aside, path) } else { fs::remove_file(&aside) };
    };
    new.replace(path).inspect_err(put_back)?;
    Ok(aside)
}

/// A name that every file system takes, and that no other text has. Any that is not plain already ends
/// in a hash of the text.
fn file_stem(name: &str) -> String {
    let stem = crate::base::words::slug(name);
    let hash = name.bytes().fold(0, |hash, byte| crate::base::arithmetic::mix(hash, byte.into()));
    if stem == name { stem } else { format!("{stem}.{:08x}", hash >> 32) }
}
