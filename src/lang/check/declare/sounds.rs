//! Loads the files and the notes that `sounds` names.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Context;
use super::asset_files::AssetFiles;
use crate::base::InUse;
use crate::content::sound::{Clip, Sound};
use crate::world::Catalog;

pub fn sounds(catalog: &mut Catalog, context: &mut Context) {
    let (mut clips, mut files) = (BTreeMap::new(), AssetFiles::new(context.folder, "sounds"));
    for (name, entry) in context.game.sounds.sorted() {
        let diagnostics = &mut *context.diagnostics;
        if entry.file.is_some() != entry.notes.is_empty()
            || (entry.file.is_some() && entry.wave.is_some())
        {
            diagnostics
                .error(name.span, "a sound has either a `file`, or `notes` and perhaps a `wave`");
        }
        for note in entry.notes.iter().filter(|note| !(note[0] >= 0.0 && note[1] > 0.0)) {
            let message = "a note is `[hertz, seconds]`, with hertz from 0 and seconds above 0";
            diagnostics.error_once(note.span, message);
        }
        let clip = entry.file.as_ref().and_then(|path| {
            let load = || files.load(path, diagnostics, decode);
            clips.entry(path.as_str()).or_insert_with(load).clone()
        });
        let notes = || Sound::Notes {
            wave: entry.wave.unwrap_or_default(),
            notes: entry.notes.iter().map(|note| note.value).collect(),
        };
        catalog.sounds.add(name, clip.map_or_else(notes, Sound::Clip));
    }
}

fn decode(file: &[u8]) -> Result<(Arc<Clip>, usize), String> {
    static CLIPS: InUse<Clip> = InUse::new();
    CLIPS.get_or_decode(file, Clip::decode).map(|clip| (Arc::clone(&clip), clip.bytes()))
}
