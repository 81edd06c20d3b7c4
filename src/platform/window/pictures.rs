//! Gets a picture from the player, by a chooser or a drop, and decodes it while the window goes on.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use super::chooser::{Chooser, Wanted};
use crate::content::pictures::MAX_PICTURE_BYTES;
use crate::platform::files::read_limited;
use crate::world::{ChosenPicture, Input};

#[derive(Default)]
pub struct Pictures {
    chooser: Chooser,
    /// Only the file that was chosen last is waited for.
    decoding: Option<JoinHandle<ChosenPicture>>,
}

impl Pictures {
    pub fn choose(&mut self) {
        let extensions = ["png", "jpg", "jpeg", "webp", "avif", "gif", "bmp"];
        self.chooser.open(Wanted::file("Choose a picture", "pictures", &extensions));
    }

    pub fn is_choosing(&self) -> bool {
        self.chooser.is_open()
    }

    /// Starts on any new file, and gives a picture that has become ready.
    pub fn poll(&mut self) -> Option<Input> {
        if let Some(path) = self.chooser.poll().pop() {
            self.open(path);
        }
        let decoded = self.decoding.take_if(|thread| thread.is_finished())?.join();
        Some(Input::Picture(decoded.unwrap_or_else(|_| ChosenPicture::decode(&[]))))
    }

    /// To the game, a file that cannot be read is one with no picture in it.
    pub fn open(&mut self, path: PathBuf) {
        self.decode(move || read_limited(&path, MAX_PICTURE_BYTES).unwrap_or_default());
    }

    pub(super) fn decode(&mut self, file: impl FnOnce() -> Vec<u8> + Send + 'static) {
        self.decoding = Some(thread::spawn(|| ChosenPicture::decode(&file())));
    }
}
