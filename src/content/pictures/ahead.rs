//! Decodes a game's pictures side by side, since that is most of the time that it takes to start.

use std::sync::Arc;
use std::thread;

use super::{PICTURES, decode, game_picture};
use crate::base::{Picture, parallel};

const MOST_THREADS: usize = 8;
/// Files and pixels together. The rest are left to be decoded in turn, so that a game with too many
/// is refused before they fill memory.
const MOST_BYTES: u64 = 256 << 20;

/// While the result is held, [`game_picture`] has these files at once. It also reports their faults.
pub fn decode_ahead<F: AsRef<[u8]> + Sync>(files: impl Iterator<Item = F>) -> Vec<Arc<Picture>> {
    let mut bytes = 0;
    let files: Vec<F> = files
        .map(|file| {
            let is_new =
                PICTURES.get(file.as_ref()).is_none() && !decode::is_flipbook(file.as_ref());
            (is_new.then(|| decode::declared_pixels(file.as_ref())).flatten(), file)
        })
        .take_while(|(pixels, file)| {
            bytes += 4 * pixels.unwrap_or(0) + file.as_ref().len() as u64;
            bytes <= MOST_BYTES
        })
        .filter_map(|(pixels, file)| pixels.and(Some(file)))
        .collect();
    if files.len() < 2 {
        return Vec::new();
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let decoded = parallel::map(&files, threads, |file| game_picture(file.as_ref()));
    decoded.into_iter().flatten().collect()
}
