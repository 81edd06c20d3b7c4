//! Tells whether writing to a path would harm a game, by whatever way the path leads there.

use std::path::{Path, PathBuf};

use super::disk::{DiskFolder, read_limited};
use super::place::{Identity, real_path};
use super::saves::is_save;
use crate::content::format::{
    Folder, GAME_FILE, GraphKind, MAX_FILE_BYTES, SCHEMA_FOLDER, is_json,
};
use crate::game::script::Recording;

const TESTS: &str = "tests";
/// The endings of snapshots, and of the files that scripts name.
const KEPT_WITH_TESTS: [&str; 10] =
    ["trace", "png", "jpg", "jpeg", "webp", "avif", "gif", "bmp", "bin", "save"];

/// Whether a path leads to a file that some game is made of, or to one that would become part of it.
/// A game that has been `loaded` comes with the paths that it has read, which may be anywhere in it.
pub fn is_game_file<'a>(
    path: &Path,
    loaded: Option<(&DiskFolder, impl Iterator<Item = &'a str>)>,
) -> bool {
    let real = real_path(path);
    let (exists, ends_in_json) = (real.exists(), is_json(&real.to_string_lossy()));
    let is_kept_with_tests = real
        .extension()
        .is_some_and(|found| KEPT_WITH_TESTS.iter().any(|it| found.eq_ignore_ascii_case(it)));
    let is_part = |game: &PathBuf| {
        let is_in = |folders: &[&str]| folders.iter().any(|folder| is_within(&real, game, folder));
        ((exists || ends_in_json) && is_in(&GraphKind::FOLDERS))
            || (exists && is_in(&[GAME_FILE, "assets", "tables", SCHEMA_FOLDER]))
            || ((ends_in_json || (exists && is_kept_with_tests)) && is_in(&[TESTS]))
    };
    let is_read = |(folder, mut read): (&DiskFolder, _)| {
        let identity = Identity::of(&real);
        let is_it = |path: &str| Identity::of(&folder.path.join(path)) == identity;
        let tests = folder.list(TESTS).unwrap_or_default();
        Iterator::any(&mut read, is_it) || tests.iter().any(|path| is_json(path) && is_it(path))
    };
    games_around(&real).iter().any(is_part) || (exists && loaded.is_some_and(is_read))
}

/// Whether JSON files in this folder would be read as part of some game.
pub fn is_read_by_game(folder: &Path) -> bool {
    let real = real_path(folder);
    let parts = || GraphKind::FOLDERS.into_iter().chain([TESTS]);
    games_around(&real).iter().any(|game| parts().any(|part| is_within(&real, game, part)))
}

/// Whether a path is the place of a test that is missing or as `--record` wrote it, so that recording
/// there loses no one's writing.
pub fn is_place_for_recording(path: &Path) -> bool {
    let real = real_path(path);
    let is_plain_recording =
        |bytes: Vec<u8>| Recording::is_all_of(&String::from_utf8_lossy(&bytes));
    is_json(&real.to_string_lossy())
        && games_around(&real).first().is_some_and(|game| is_within(&real, game, TESTS))
        && (!real.exists() || read_limited(&real, MAX_FILE_BYTES).is_ok_and(is_plain_recording))
}

/// Whether a folder has a `game.json`, other than a save of the name `game`.
fn is_game(folder: &Path) -> bool {
    read_limited(&real_path(folder).join(GAME_FILE), MAX_FILE_BYTES).is_ok_and(|it| !is_save(&it))
}

/// The games that a real path is in, the nearest first.
fn games_around(real: &Path) -> Vec<PathBuf> {
    real.ancestors().filter(|folder| is_game(folder)).map(Into::into).collect()
}

/// Whether a real path is a game's file or folder of this name, or lies in it.
fn is_within(real: &Path, game: &Path, name: &str) -> bool {
    let part = game.join(name);
    if part.exists() {
        let identity = Identity::of(&part);
        return real.ancestors().any(|place| Identity::of(place) == identity);
    }
    // On a disk that ignores case, a folder that is yet to be made could be spelt in any way.
    let first = real.strip_prefix(game).ok().and_then(|inner| inner.iter().next());
    first.is_some_and(|first| first.eq_ignore_ascii_case(name) && !game.join(first).exists())
}
