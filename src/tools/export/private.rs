//! Takes out of an export what its author would not know is there.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::ops::Range;

use crate::base::words::spliced;
use crate::base::{Diagnostics, Sources};
use crate::content::format::sheet::{Headings, Sheet};
use crate::content::format::{Files, GraphKind, read_documents};
use crate::content::pictures;
use crate::content::sound;

/// The folders of the machine that built this program, one on each line. See `build.rs`.
static BUILD_FOLDERS: &str = include_str!(concat!(env!("OUT_DIR"), "/build-folders.txt"));

pub fn remove_tags(files: &mut Files) {
    let is_media =
        |path: &String| GraphKind::of_path(path).is_none() && !path.starts_with("tables/");
    for (_, file) in files.contents.iter_mut().filter(|(path, _)| is_media(path)) {
        let stripped =
            pictures::without_metadata(file).ok().or_else(|| sound::without_metadata(file));
        stripped.into_iter().for_each(|stripped| *file = stripped.into());
    }
}

/// Leaves each table's file in UTF-8, with a `?` for every cell that no table reads. An empty cell would
/// not do, since a row of those is not counted.
pub fn remove_unread_cells(files: &mut Files) {
    let mut sources = Sources::default();
    let game = read_documents(files, &mut sources, &mut Diagnostics::default()).game;
    let mut unread: BTreeMap<&str, (&str, Vec<Range<usize>>)> = BTreeMap::new();
    for (_, table) in game.iter().flat_map(|game| game.tables.iter()) {
        let Some(source) = table.sheet.map(|file| sources.file(file)) else { continue };
        let names = table.columns.keys().map(|name| name.as_str());
        let columns = Headings::new(&Vec::from_iter(names.chain(["name"])));
        let own = Sheet::open(&source.text, &columns).map_or(Vec::new(), |it| it.unread(&columns));
        let (_, cells) = unread.entry(&source.path).or_insert((&source.text, own.clone()));
        cells.retain(|cell| own.binary_search_by_key(&cell.start, |it| it.start).is_ok());
    }
    // Tiled's files go as UTF-8 too, which is all that the web player reads.
    for source in game.iter().flat_map(|game| &game.tiled_files).map(|&file| sources.file(file)) {
        files.insert(&source.path, source.text.as_str());
    }
    for (path, (text, cells)) in unread {
        files.insert(path, spliced(text, cells.into_iter().map(|cell| (cell, "?"))));
    }
}

/// Panic messages hold the paths of source files, which start with the builder's home folder.
pub fn blank_build_folders(program: &mut [u8]) {
    for folder in black_box(BUILD_FOLDERS).lines() {
        for start in Vec::from_iter(memchr::memmem::find_iter(program, folder)) {
            program[start..][..folder.len()].fill(b'_');
        }
    }
}
