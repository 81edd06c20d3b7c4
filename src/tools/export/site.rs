//! A static web site that plays a game.

use std::borrow::Cow;
use std::path::Path;

use super::Export;
use super::web_player::WebPlayer;
use crate::base::Report;
use crate::base::words::printable;
use crate::content::bundle;
use crate::content::format::{Change, Files};
use crate::content::pictures::{game_picture, png};
use crate::content::sound::split_flac;
use crate::game::Game;
use crate::platform::files::{has_contents, read_limited, save_changes, write_new_folder};

const PAGE: &str = include_str!("../../../assets/web/index.html");
/// One script, in a block so that its names meet none of gl.js's.
const SCRIPT: &str = concat!(
    "\"use strict\";\n{\n",
    include_str!("../../../assets/web/sound.js"),
    include_str!("../../../assets/web/pictures.js"),
    include_str!("../../../assets/web/storage.js"),
    include_str!("../../../assets/web/services.js"),
    include_str!("../../../assets/web/input.js"),
    include_str!("../../../assets/web/start.js"),
    "}\n"
);
const LICENCES: &str = include_str!("../../../assets/licences/web.txt");

/// Lists the other files, which tells a later export what it may replace.
const LIST: &str = "export.txt";
const LIST_HEADING: &str = "`wireplay export` wrote these files, with these checksums:\n";
const MOST_BYTES: usize = 1 << 31;

pub fn files(export: &Export, player: WebPlayer) -> Result<Files, Report> {
    let (game, mut site) = (converted(export.files.clone()), Files::new());
    // The command may have more nodes than the player.
    Game::with_nodes(&game, crate::lang::nodes::built_in())?;
    site.insert("game.bin", bundle::pack(&game))
        .insert("player.wasm", player.wasm)
        .insert("gl.js", player.gl_js)
        .insert("player.js", SCRIPT)
        .insert("licences.txt", LICENCES);
    site.insert("index.html", page(export.game.name(), &site));
    let lines: String = site.contents.iter().map(|(name, bytes)| listed(name, bytes)).collect();
    site.insert(LIST, LIST_HEADING.to_string() + &lines);
    Ok(site)
}

fn listed(name: &str, bytes: &[u8]) -> String {
    format!("{:08x} {name}\n", crc32fast::hash(bytes))
}

/// The web player has no AVIF decoder, and cannot find the packets of a FLAC file. Formats are told apart
/// by their contents, so the paths can stay.
fn converted(mut files: Files) -> Files {
    for bytes in files.contents.values_mut() {
        if bytes.get(4..8) == Some(b"ftyp")
            && let Ok(picture) = game_picture(bytes)
        {
            *bytes = png(picture.size(), &picture.rgba).into();
        } else if let Some(split) = split_flac(bytes) {
            *bytes = split.into();
        }
    }
    files
}

/// Fills the page's `{{holes}}` in one pass, so that a name which looks like one stays as it is.
fn page(name: &str, site: &Files) -> String {
    let fill = |hole: &str| match hole {
        "name" => quick_xml::escape::escape(printable(name)).into_owned(),
        "version" => env!("CARGO_PKG_VERSION").into(),
        "bytes" => {
            (site.contents["player.wasm"].len() + site.contents["game.bin"].len()).to_string()
        }
        // A browser's cache then cannot mix the files of two exports.
        file => format!("{file}?{:08x}", crc32fast::hash(&site.contents[file])),
    };
    let filled = |piece: &str| match piece.split_once("}}") {
        Some((hole, rest)) => fill(hole) + rest,
        None => piece.into(),
    };
    PAGE.split("{{").map(filled).collect()
}

/// Fills a new or empty folder, or replaces the files of an earlier export and leaves any others.
pub fn write(folder: &Path, site: &Files) -> Result<(), String> {
    if !has_contents(folder) {
        return write_new_folder(folder, site);
    }
    let list = read_limited(&folder.join(LIST), MOST_BYTES).unwrap_or_default();
    let list = String::from_utf8_lossy(&list);
    if !list.starts_with(LIST_HEADING) {
        return Err(format!("{} is not empty, and is not an earlier export", folder.display()));
    }
    let change = |(name, new): (&String, &Cow<[u8]>)| {
        let path = folder.join(name);
        let old = match read_limited(&path, MOST_BYTES) {
            _ if path.symlink_metadata().is_err() => None,
            Ok(old) if name == LIST || list.contains(&listed(name, &old)) => Some(old),
            _ => return Err(format!("{} has changed since it was exported", path.display())),
        };
        Ok(Change { path: name.clone(), old, new: Some(new.to_vec()) })
    };
    let changes: Vec<Change> = site.contents.iter().map(change).collect::<Result<_, _>>()?;
    save_changes(folder, &changes).map_err(|unsaved| unsaved.explained("nothing was written"))
}
