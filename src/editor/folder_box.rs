//! A folder that is typed, or picked in a chooser.

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Align, Layout, TextEdit, Ui, vec2};

use crate::platform::window::chooser::{Chooser, Wanted};

#[derive(Default)]
pub struct FolderBox {
    text: String,
    /// What `text` was made from, which may not be Unicode.
    chosen: PathBuf,
    chooser: Chooser,
}

impl FolderBox {
    pub fn new(folder: &Path) -> Self {
        Self { text: folder.display().to_string(), chosen: folder.into(), ..Self::default() }
    }

    /// Takes a path as people paste it: in quotes, or with `~` for their home.
    pub fn path(&self) -> PathBuf {
        if self.text == self.chosen.display().to_string() {
            return self.chosen.clone();
        }
        let typed = Path::new(self.text.trim().trim_matches(['"', '\'']));
        let at_home = std::env::home_dir().zip(typed.strip_prefix("~").ok());
        let path = at_home.map_or(typed.into(), |(home, rest)| home.join(rest));
        std::path::absolute(&path).unwrap_or(path)
    }

    /// Returns whether a folder has just been chosen, or confirmed with Enter.
    pub fn show(&mut self, ui: &mut Ui, title: &str) -> bool {
        let size = vec2(ui.available_width(), 24.0);
        let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Choose…").clicked() {
                self.chooser.open(Wanted::folder(title));
            }
            ui.add(wide_text_box(&mut self.text).hint_text(title)).lost_focus()
        });
        if self.chooser.is_open() {
            ui.ctx().request_repaint_after(Duration::from_millis(30));
        }
        let Some(chosen) = self.chooser.poll().pop() else {
            return row.inner && ui.input(|input| input.key_pressed(egui::Key::Enter));
        };
        (self.text, self.chosen) = (chosen.display().to_string(), chosen);
        true
    }
}

pub fn wide_text_box(text: &mut String) -> TextEdit<'_> {
    TextEdit::singleline(text).desired_width(f32::INFINITY).margin(vec2(6.0, 4.0))
}
