//! The file system. Nothing above this module touches it.

mod disk;
mod new_folder;
mod output;
#[cfg(feature = "cli")]
mod transaction;

pub use disk::{DiskFolder, cause, read_limited};
pub use new_folder::write_new_folder;
pub use output::{OutputFile, write_atomically};
#[cfg(feature = "cli")]
pub use transaction::{Replacement, replace_all};
