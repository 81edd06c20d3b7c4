//! `wireplay schema`.

use std::path::{Path, PathBuf};

use super::{Ending, Refusal, games, terminal};
use crate::base::words::count;
use crate::content::format::{Folder, GAME_FILE, Room, SCHEMA_FOLDER};
use crate::platform::files::{DiskFolder, cause, destinations, make_folders, write_under_name};
use crate::tools::schema::{FileKind, linked_files, with_link};

/// Writes the JSON Schemas that let a text editor check and complete a game's files
///
/// They go into the game's schema/ folder, and the "$schema" link of each game file, graph and test
/// script is pointed at them. Nothing else in a file changes. Run it after upgrading wireplay or
/// moving a file.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  wireplay schema my-game\n  wireplay schema --out schemas")]
pub struct Arguments {
    /// A game's folder
    #[arg(default_value = ".")]
    game: PathBuf,
    /// Only write the three schemas, into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "game")]
    out: Option<PathBuf>,
}

pub fn schema(arguments: &Arguments) -> Result<Ending, Refusal> {
    if let Some(folder) = &arguments.out {
        destinations::check_folder(folder)?;
        write_schemas(folder)?;
        return Ok(Ending::Passed);
    }
    let found = games::find(&arguments.game)?;
    let game = found.to_change()?;
    let files = linked_files(game)?;
    // A game of a newer format must keep its newer schemas.
    with_link(game, GAME_FILE, FileKind::Game)?;
    check_stays_inside(game)?;
    write_schemas(&game.path.join(SCHEMA_FOLDER))?;

    let (mut updated, mut ending) = (0, Ending::Passed);
    let (mut throttle, mut room) = (terminal::Throttle::default(), Room::in_game(game));
    for (path, kind) in files {
        match update_link(game, &path, kind, &mut room) {
            Ok(has_changed) => updated += usize::from(has_changed),
            Err(refusal) => {
                // One broken file does not hold up the others.
                throttle.refusal(&refusal);
                ending = Ending::Failed;
            }
        }
    }
    throttle.end();
    terminal::print(&format!("Updated the `$schema` link in {}.\n", count(updated, "file")));
    Ok(ending)
}

/// Says whether the file had to change.
fn update_link(
    game: &DiskFolder,
    path: &str,
    kind: FileKind,
    room: &mut Room,
) -> Result<bool, Refusal> {
    let old = game.read(path).ok();
    let Some(new) = with_link(game, path, kind)? else { return Ok(false) };
    room.take(path, old.as_deref().unwrap_or_default(), &new)?;
    game.replace(path, old.as_deref(), &new)?;
    Ok(true)
}

/// A game may come from a stranger, so no symbolic link in it gets to choose what is overwritten.
fn check_stays_inside(game: &DiskFolder) -> Result<(), String> {
    let files = FileKind::ALL.map(|kind| format!("{SCHEMA_FOLDER}/{}", kind.schema_name()));
    let mut paths = std::iter::once(SCHEMA_FOLDER).chain(files.iter().map(String::as_str));
    match paths.find(|path| game.path.join(path).is_symlink()) {
        Some(link) => Err(format!("cannot write {}: it is a symbolic link", game.shown(link))),
        None => Ok(()),
    }
}

fn write_schemas(folder: &Path) -> Result<(), String> {
    make_folders(folder, &mut Vec::new()).map_err(|error| {
        format!("cannot make the folder {}: {}", folder.display(), cause(&error))
    })?;
    let registry = crate::lang::nodes::offered();
    for kind in FileKind::ALL {
        let path = folder.join(kind.schema_name());
        write_under_name(&path, kind.schema(&registry).as_bytes())?;
        terminal::print(&format!("Wrote {}\n", path.display()));
    }
    Ok(())
}
