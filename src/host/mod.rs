//! The file system. Nothing above this module touches it.

mod disk;
mod output;

pub use disk::{DiskFolder, read_limited};
pub use output::{OutputFile, write_atomically};
