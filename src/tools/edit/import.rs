//! Adding a picture, a sound, a font or a Tiled map to a game.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::batch::Batch;
use super::{GAME_FILE, assets};
use crate::base::words::{capitalised, quoted, shortened, slug};
use crate::content::format::tiled::Content;
use crate::content::format::{
    FORMAT, Folder, MAX_FILE_BYTES, Snapshot, is_inside, is_litter, read_documents,
};
use crate::game::Game;
use crate::platform::files::{DiskFolder, read_limited, real_path};

const ASSETS: &str = "assets";

/// The files that one section of `game.json` takes.
#[derive(Debug)]
pub struct FileSort {
    pub section: &'static str,
    /// The key of an entry that has the path.
    key: &'static str,
    pub extensions: &'static [&'static str],
    /// These are taken for this sort only so that its reader says what is wrong with them.
    refused: &'static [&'static str],
}

pub const FILE_SORTS: [FileSort; 4] = [
    FileSort {
        section: "sprites",
        key: "picture",
        extensions: &["png", "jpg", "jpeg", "webp", "avif", "gif", "bmp", "aseprite", "ase"],
        refused: &["svg", "psd", "tif", "tiff", "heic"],
    },
    FileSort {
        section: "sounds",
        key: "file",
        extensions: &["wav", "ogg", "oga", "mp3", "flac"],
        refused: &["opus", "aac", "m4a", "aif", "aiff", "mid", "midi"],
    },
    FileSort {
        section: "fonts",
        key: "file",
        extensions: &["ttf", "otf", "ttc"],
        refused: &["woff", "woff2"],
    },
    FileSort {
        section: "tilemaps",
        key: "file",
        extensions: &["tmx"],
        refused: &["tmj", "tsx", "tsj", "tx"],
    },
];

/// A file that has been read and found to load.
#[derive(Clone, Debug)]
pub struct Import {
    sort: &'static FileSort,
    name: String,
    path: String,
    /// It and the files that it names, by their paths from the nearest folder that holds them all.
    /// There are none if it is in the game already, and `path` is then from the game's folder.
    copies: Vec<(String, Arc<[u8]>)>,
}

/// Any folder. Unlike a game's, its links may lead anywhere.
struct Outside(PathBuf);

impl Folder for Outside {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        read_limited(&self.0.join(path), MAX_FILE_BYTES).map(Cow::Owned)
    }

    fn list(&self, _: &str) -> Result<Vec<String>, String> {
        Ok(Vec::new())
    }

    fn shown(&self, path: &str) -> String {
        path.into()
    }
}

/// The last parts of a path, as far back as a game could name them.
fn nameable_tail(path: &Path) -> Vec<&str> {
    let parts = path.iter().rev().map_while(|part| part.to_str().filter(|part| is_inside(part)));
    let mut parts = Vec::from_iter(parts);
    parts.reverse();
    parts
}

/// Loads a game that has nothing but this file, so that it is judged as it will be in the real one.
fn load_alone(sort: &FileSort, path: &str, files: &mut Snapshot) -> Result<(), String> {
    let game = json!({ "format": FORMAT, "name": "", sort.section: { "It": { sort.key: path } } });
    files.replace(GAME_FILE, game.to_string().into());
    let Err(report) = Game::from_folder(files) else { return Ok(()) };
    let Some(error) = report.problems().iter().find(|it| it.is_error()) else { return Ok(()) };
    let own = format!("cannot load {}: ", quoted(path));
    let cause = error.message().strip_prefix(&own).unwrap_or(error.message());
    Err([cause].into_iter().chain(error.help.as_deref()).collect::<Vec<_>>().join("; "))
}

impl Import {
    /// `game` is the game's folder.
    pub fn read(file: &Path, game: &Path) -> Result<Self, String> {
        let ending = file.extension().and_then(OsStr::to_str).unwrap_or_default().to_lowercase();
        let is_meant =
            |it: &&FileSort| it.extensions.iter().chain(it.refused).any(|it| *it == ending);
        let meant = FILE_SORTS.iter().find(is_meant);
        let read = |sort| Self::read_as(sort, file, game);
        let outcome = read_limited(file, 0).and_then(|_| match meant {
            Some(sort) => read(sort),
            None => FILE_SORTS
                .iter()
                .find_map(|sort| read(sort).ok())
                .ok_or("it is not a picture, a sound, a font or a Tiled map".into()),
        });
        let name = file.file_name().unwrap_or(file.as_os_str()).to_string_lossy();
        outcome.map_err(|cause| format!("{} was not added: {cause}", quoted(&name)))
    }

    fn read_as(sort: &'static FileSort, file: &Path, game: &Path) -> Result<Self, String> {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let words = stem.split(|c: char| c.is_whitespace() || c.is_control() || "_-:".contains(c));
        let words = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        let name = if words.is_empty() { "Unnamed".into() } else { shortened(&words, 60) };
        let import = |path, copies| Self { sort, name: capitalised(&name), path, copies };

        let (real, game) = (real_path(file), real_path(game));
        let parts = nameable_tail(&real);
        let depth = real.strip_prefix(&game).map(|inner| inner.iter().count()).ok();
        let inner = depth.and_then(|depth| parts.get(parts.len().checked_sub(depth)?..));
        if let Some(inner) = inner.filter(|inner| !inner.iter().any(|part| is_litter(part))) {
            let (path, folder) = (inner.join("/"), DiskFolder::new(&game));
            folder.read(&path)?;
            load_alone(sort, &path, &mut Snapshot::new(&Outside(game)))?;
            return Ok(import(path, Vec::new()));
        }
        if sort.section == "tilemaps" {
            let root = real.ancestors().nth(parts.len()).filter(|_| !parts.is_empty());
            let root = root.ok_or("its name has a character that a game's paths cannot have")?;
            // The reader knows each file only by its path from that root.
            let in_full = format!("cannot load `{}", root.join("").display());
            let (path, copies) = map_with_its_files(sort, &Outside(root.into()), &parts.join("/"))
                .map_err(|cause| cause.replace("cannot load `", &in_full))?;
            return Ok(import(path, copies));
        }
        let ending = file.extension().and_then(OsStr::to_str).map_or("bin".into(), slug);
        let (path, bytes) =
            (format!("{}.{ending}", slug(&stem)), read_limited(file, MAX_FILE_BYTES)?);
        let (folder, inner) = (Outside(game), format!("{ASSETS}/{path}"));
        let mut files = Snapshot::new(&folder);
        files.replace(&inner, bytes.clone());
        load_alone(sort, &inner, &mut files)?;
        Ok(import(path.clone(), vec![(path, bytes.into())]))
    }

    /// What it copies into the game.
    pub fn bytes(&self) -> usize {
        self.copies.iter().map(|(_, bytes)| bytes.len()).sum()
    }

    /// The nth choice of a place for one of its files. A map's files name each other, so they keep
    /// their names and move to a folder together.
    fn place(&self, path: &str, number: usize) -> String {
        let (stem, ending) = self.path.rsplit_once('.').unwrap_or((&self.path, ""));
        match (number, self.copies.len()) {
            (1, _) => format!("{ASSETS}/{path}"),
            (_, 1) => format!("{ASSETS}/{stem}-{number}.{ending}"),
            _ => format!("{ASSETS}/{}-{number}/{path}", slug(&self.name)),
        }
    }
}

/// The map's path, and [`Import::copies`].
type MapFiles = (String, Vec<(String, Arc<[u8]>)>);

fn map_with_its_files(sort: &FileSort, folder: &Outside, path: &str) -> Result<MapFiles, String> {
    let mut files = Snapshot::new(folder);
    load_alone(sort, path, &mut files)?;
    // The game does not read the picture of a hidden layer, but Tiled does.
    let game = read_documents(&files, &mut Default::default(), &mut Default::default()).game;
    let maps = game.iter().flat_map(|game| game.tilemaps.iter()).flat_map(|(_, it)| &it.map);
    for layer in maps.flat_map(|map| &map.layers) {
        if let Content::Image(Some(image), _) = &layer.content {
            let is_picture =
                |file: Cow<[u8]>| crate::content::pictures::game_picture(&file).is_ok();
            if folder.read(&image.path).is_ok_and(is_picture) {
                files.read(&image.path)?;
            }
        }
    }
    let mut files = files.into_files().contents;
    files.remove(GAME_FILE);
    let starts = path.match_indices('/').map(|(slash, _)| slash + 1);
    let is_shared = |&start: &usize| files.keys().all(|other| other.starts_with(&path[..start]));
    let start = starts.take_while(is_shared).last().unwrap_or(0);
    if let Some(hidden) = files.keys().find(|path| path[start..].split('/').any(is_litter)) {
        return Err(format!("{} is hidden, or is in a hidden folder", quoted(&hidden[start..])));
    }
    let copies = files.iter().map(|(path, bytes)| (path[start..].into(), Arc::from(&bytes[..])));
    Ok((path[start..].into(), copies.collect()))
}

impl Batch {
    pub fn import(&mut self, import: &Import) -> Result<(), String> {
        let mut path = import.path.clone();
        let mut copies = Vec::new();
        if !import.copies.is_empty() {
            let listed = self.draft.list(ASSETS).map_err(|it| format!("Cannot read {it}."))?;
            // Some file systems ignore letter case, and none has a file and a folder of one name.
            let taken = Vec::from_iter(listed.iter().map(|path| path.to_lowercase() + "/"));
            let is_free = |path: &str| {
                let path = path.to_lowercase() + "/";
                !taken.iter().any(|other| other.starts_with(&path) || path.starts_with(other))
            };
            // A file that is there already, such as the tileset of another map, is shared.
            let fits = |&number: &usize| {
                import.copies.iter().all(|(path, bytes)| {
                    let path = import.place(path, number);
                    is_free(&path) || self.draft.read(&path).is_ok_and(|it| *it == **bytes)
                })
            };
            let number = (1..listed.len() + 3).find(fits);
            let number = number.ok_or("There is no free name for that in assets/.")?;
            path = import.place(&path, number);
            copies
                .extend(import.copies.iter().map(|(it, bytes)| (import.place(it, number), bytes)));
            copies.retain(|(path, _)| is_free(path));
        }
        let FileSort { section, key, .. } = import.sort;
        self.edit(GAME_FILE, |file, game| {
            let name = assets::free_name(&game[section], &import.name);
            file.set(&[section, &name], &json!({ *key: path }))
        })?;
        copies.into_iter().for_each(|(path, bytes)| self.put(&path, Some(bytes.clone())));
        Ok(())
    }
}
