//! The file system: reading folders, watching them, and writing files atomically.
//!
//! It never knows about the tools whose changes it writes.

#[cfg(feature = "cli")]
mod backup_writer;
#[cfg(feature = "cli")]
mod backups;
#[cfg(feature = "cli")]
mod changes;
#[cfg(feature = "cli")]
pub mod destinations;
mod disk;
mod growth;
#[cfg(feature = "cli")]
mod new_folder;
mod output;
#[cfg(feature = "cli")]
mod pictures;
mod place;
#[cfg(feature = "cli")]
mod plan;
#[cfg(feature = "cli")]
mod recovery;
#[cfg(feature = "cli")]
mod saves;
#[cfg(feature = "cli")]
mod sources;
mod temporary;
#[cfg(feature = "cli")]
mod watch;

pub use disk::{DiskFolder, cause, read_limited};
pub use output::{OutputFile, Rewrite, write_atomically, write_if_unchanged, write_under_name};
pub use place::{make_folders, real_path};
#[cfg(feature = "cli")]
pub use {
    backup_writer::BackupWriter,
    backups::{Backup, Backups},
    changes::save_changes,
    new_folder::{has_contents, write_new_folder},
    pictures::PictureFolder,
    recovery::recover,
    saves::SaveFolder,
    sources::{is_game_file, is_place_for_recording},
    watch::{GameWatcher, ReadTracker, Reads, load_with_reads, wait_for_change},
};
