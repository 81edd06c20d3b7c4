//! Folders that are built into the command.

use std::borrow::Cow;

use include_dir::{Dir, DirEntry};

use crate::content::format::Files;

/// Every file below a folder, by its path from there.
pub fn embedded(folder: &Dir<'static>) -> Files {
    let mut files = Files::new();
    let mut entries: Vec<&DirEntry> = folder.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        if let (Some(file), Ok(path)) = (entry.as_file(), entry.path().strip_prefix(folder.path()))
        {
            let path = path.to_string_lossy().replace('\\', "/");
            files.contents.insert(path, Cow::Borrowed(file.contents()));
        }
    }
    files
}
