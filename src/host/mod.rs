//! The file system. Nothing above this module touches it.

mod disk;
mod new_folder;
mod output;

pub use disk::{DiskFolder, cause, read_limited};
pub use new_folder::write_new_folder;
pub use output::{OutputFile, write_atomically};
