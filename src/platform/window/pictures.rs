//! Gets a picture from the player, by a chooser or a drop, and decodes it while the window goes on.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use macroquad::input::get_dropped_files;
use macroquad::miniquad::window::dropped_file_path;

use super::chooser::Chooser;
use crate::content::pictures::MAX_PICTURE_BYTES;
use crate::platform::files::read_limited;
use crate::world::{ChosenPicture, Input};

#[derive(Default)]
pub struct Pictures {
    pub chooser: Chooser,
    last_drop: Option<PathBuf>,
    /// Only the file that was chosen last is waited for.
    decoding: Option<JoinHandle<ChosenPicture>>,
}

impl Pictures {
    /// Starts on any new file, and gives a picture that has become ready.
    pub fn poll(&mut self) -> Option<Input> {
        if let Some(path) = self.chooser.poll() {
            self.decode(move || read(path));
        }
        if let Some(dropped) = get_dropped_files().into_iter().next() {
            self.decode(move || {
                dropped.bytes.unwrap_or_else(|| read(dropped.path.unwrap_or_default()))
            });
        }
        // On Windows miniquad notes a drop but sends no event, so only another path tells of one.
        if cfg!(windows)
            && let Some(path) = dropped_file_path(0)
            && self.last_drop.replace(path.clone()).as_ref() != Some(&path)
        {
            self.decode(move || read(path));
        }
        let decoded = self.decoding.take_if(|thread| thread.is_finished())?.join();
        Some(Input::Picture(decoded.unwrap_or_else(|_| ChosenPicture::decode(&[]))))
    }

    fn decode(&mut self, file: impl FnOnce() -> Vec<u8> + Send + 'static) {
        self.decoding = Some(thread::spawn(|| ChosenPicture::decode(&file())));
    }
}

/// To the game, a file that cannot be read is one with no picture in it.
fn read(path: PathBuf) -> Vec<u8> {
    read_limited(&path, MAX_PICTURE_BYTES).unwrap_or_default()
}
