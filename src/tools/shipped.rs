//! The games under `graphs/`, in memory, for tests.
//!
//! It is never part of a release build.

use std::path::Path;

use crate::content::format::{self, Files};

pub fn shipped_games() -> impl Iterator<Item = Files> {
    format::shipped_games().into_iter().map(|name| {
        let mut files = Files::new();
        add_folder(
            &mut files,
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("graphs").join(name),
            "",
        );
        files
    })
}

fn add_folder(files: &mut Files, folder: &Path, prefix: &str) {
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let (on_disk, path) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        if on_disk.is_dir() {
            add_folder(files, &on_disk, &format!("{path}/"));
        } else {
            files.insert(&path, std::fs::read(on_disk).unwrap());
        }
    }
}
