//! The file system. Nothing above this module touches it.

#[cfg(feature = "cli")]
mod changes;
mod disk;
mod new_folder;
mod output;
#[cfg(feature = "cli")]
mod pictures;
#[cfg(feature = "cli")]
mod saves;
#[cfg(feature = "window")]
mod speaker;
#[cfg(feature = "cli")]
mod transaction;
#[cfg(feature = "cli")]
mod watch;

#[cfg(feature = "cli")]
pub use changes::save_changes;
pub use disk::{DiskFolder, cause, read_limited};
pub use new_folder::write_new_folder;
pub use output::{OutputFile, write_atomically};
#[cfg(feature = "cli")]
pub use pictures::PictureFolder;
#[cfg(feature = "cli")]
pub use saves::SaveFolder;
#[cfg(feature = "window")]
pub use speaker::Speaker;
#[cfg(feature = "cli")]
pub use transaction::{Replacement, replace_all};
#[cfg(feature = "cli")]
pub use watch::{GameWatcher, Reads, load_noting};
