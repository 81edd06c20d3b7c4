//! The file chooser: the system's own or, where there is none, one drawn in the window.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use egui_file_dialog::{DialogState, FileDialog};
use rfd::{AsyncFileDialog, FileHandle};

use super::gui::Gui;

const TITLE: &str = "Choose a picture";
const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "webp", "avif", "gif", "bmp"];
/// A system with no chooser answers as if the player had cancelled, but sooner than anyone could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

type Asking = Pin<Box<dyn Future<Output = Option<FileHandle>>>>;

#[derive(Default)]
pub struct Chooser {
    /// With when it was opened, and how many frames ago.
    system: Option<(Asking, Instant, u32)>,
    /// Made when the system turns out to have no chooser.
    own: Option<(Gui, FileDialog)>,
}

impl Chooser {
    pub fn open(&mut self) {
        if self.system.is_some() || self.is_in_window() {
            return;
        }
        if let Some((_, dialog)) = &mut self.own {
            return dialog.pick_file();
        }
        // Some systems match extensions by case, and cameras write them in capitals.
        let extensions: Vec<String> =
            EXTENSIONS.iter().flat_map(|known| [known.to_string(), known.to_uppercase()]).collect();
        let dialog = AsyncFileDialog::new().set_title(TITLE).add_filter("Pictures", &extensions);
        self.system = Some((Box::pin(dialog.pick_file()), Instant::now(), 0));
    }

    pub fn is_in_window(&self) -> bool {
        self.own.as_ref().is_some_and(|(_, dialog)| dialog.state() == DialogState::Open)
    }

    /// The file that the player has just chosen.
    pub fn poll(&mut self) -> Option<PathBuf> {
        if let Some((_, dialog)) = &mut self.own {
            return dialog.take_picked();
        }
        let (asking, since, frames) = self.system.as_mut()?;
        *frames += 1;
        let Poll::Ready(answer) = asking.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        else {
            return None;
        };
        let is_missing = answer.is_none() && (since.elapsed() < QUICKEST_CANCEL || *frames <= 3);
        self.system = None;
        if is_missing {
            self.own = Some((Gui::new(), own_dialog()));
            self.open();
        }
        answer.map(|file| file.path().into())
    }

    pub fn draw(&mut self) {
        let is_open = self.is_in_window();
        match &mut self.own {
            Some((gui, dialog)) if is_open => gui.frame(|context| _ = dialog.update(context)),
            Some((gui, _)) => gui.skip_frame(),
            None => {}
        }
    }
}

fn own_dialog() -> FileDialog {
    let is_picture = |path: &Path| {
        path.extension()
            .is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    FileDialog::new()
        .title(TITLE)
        .add_file_filter("Pictures", Arc::new(is_picture))
        .default_file_filter("Pictures")
        .show_new_folder_button(false)
        .default_size([720.0, 440.0])
        .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0])
}
