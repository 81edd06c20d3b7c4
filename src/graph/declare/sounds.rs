//! Loads the files and the notes that `sounds` names.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::Context;
use super::sprites::{OUTSIDE, report_unloaded};
use crate::format::{Folder, is_inside};
use crate::sound::{Clip, Sound};
use crate::world::Catalog;

/// The most that all of a game's sounds may take once decoded.
const MAX_MEGABYTES: usize = 512;

pub fn declare(catalog: &mut Catalog, folder: &dyn Folder, context: &mut Context) {
    let (mut clips, mut bytes) = (BTreeMap::new(), 0);
    for (name, entry) in context.game.sounds.sorted() {
        let diagnostics = &mut *context.diagnostics;
        if entry.file.is_some() != entry.notes.is_empty()
            || (entry.file.is_some() && entry.wave.is_some())
        {
            diagnostics
                .error(name.span, "a sound has either a `file`, or `notes` and perhaps a `wave`");
        }
        for note in entry.notes.iter().filter(|note| !(note[0] >= 0.0 && note[1] > 0.0)) {
            if !diagnostics.is_wrong(note.span) {
                diagnostics.error(
                    note.span,
                    "a note is `[hertz, seconds]`, with hertz from 0 and seconds above 0",
                );
            }
        }
        let clip = entry.file.as_ref().and_then(|path| {
            let load = || {
                load(path, folder, &mut bytes)
                    .map_err(|cause| report_unloaded(path, &cause, folder, diagnostics))
                    .ok()
            };
            clips.entry(path.as_str()).or_insert_with(load).clone()
        });
        let notes = || Sound::Notes {
            wave: entry.wave.unwrap_or_default(),
            notes: entry.notes.iter().map(|note| note.value).collect(),
        };
        catalog.sounds.add(name, clip.map_or_else(notes, Sound::Clip));
    }
}

fn load(path: &str, folder: &dyn Folder, bytes_so_far: &mut usize) -> Result<Arc<Clip>, String> {
    if !is_inside(path) {
        return Err(OUTSIDE.into());
    }
    let within = |bytes: usize| {
        (bytes <= MAX_MEGABYTES << 20)
            .then_some(())
            .ok_or(format!("a game's sounds may take {MAX_MEGABYTES} MB in all, once decoded"))
    };
    within(*bytes_so_far)?;
    let clip = decoded(&folder.read(path)?)?;
    *bytes_so_far += clip.bytes();
    within(*bytes_so_far).map(|()| clip)
}

/// A file that is in use already gives the same clip, which makes checking a game again quick.
fn decoded(bytes: &[u8]) -> Result<Arc<Clip>, String> {
    static IN_USE: Mutex<Vec<(Vec<u8>, Weak<Clip>)>> = Mutex::new(Vec::new());
    let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    in_use().retain(|(_, clip)| clip.strong_count() > 0);
    if let Some(clip) =
        in_use().iter().find(|(file, _)| file == bytes).and_then(|(_, clip)| clip.upgrade())
    {
        return Ok(clip);
    }
    let clip = Arc::new(Clip::decode(bytes)?);
    in_use().push((bytes.into(), Arc::downgrade(&clip)));
    Ok(clip)
}
