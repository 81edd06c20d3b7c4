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

#[cfg(feature = "cli")]
pub use backup_writer::BackupWriter;
#[cfg(feature = "cli")]
pub use backups::{Backup, Backups};
#[cfg(feature = "cli")]
pub use changes::save_changes;
pub use disk::{DiskFolder, cause, read_limited};
#[cfg(feature = "cli")]
pub use new_folder::{has_contents, write_new_folder};
pub use output::{OutputFile, Rewrite, write_atomically, write_if_unchanged, write_under_name};
#[cfg(feature = "cli")]
pub use pictures::PictureFolder;
pub use place::{make_folders, real_path};
#[cfg(feature = "cli")]
pub use recovery::recover;
#[cfg(feature = "cli")]
pub use saves::SaveFolder;
#[cfg(feature = "cli")]
pub use sources::{is_game_file, is_place_for_recording};
#[cfg(feature = "cli")]
pub use watch::{GameWatcher, Reads, load_with_reads};
