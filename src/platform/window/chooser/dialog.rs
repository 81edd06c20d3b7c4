//! The window of our own file chooser: one folder's files and folders, and a box to search them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use egui::{
    Align, Button, CentralPanel, Key, Label, Layout, Modifiers, Panel, ScrollArea, TextEdit, Ui,
    ViewportCommand, vec2,
};

use super::Wanted;

const ROW_HEIGHT: f32 = 24.0;

/// They are listed in the order of these fields.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    is_file: bool,
    lowercase: String,
    name: String,
    path: PathBuf,
}

fn list(folder: &Path, wanted: &Wanted) -> std::io::Result<Vec<Entry>> {
    let entry = |found: fs::DirEntry| {
        let (path, name) = (found.path(), found.file_name().to_string_lossy().into_owned());
        let (is_file, ending) = (!path.is_dir(), path.extension().unwrap_or_default());
        let is_wanted = wanted.extensions.iter().any(|known| ending.eq_ignore_ascii_case(known));
        (is_wanted || !is_file).then(|| Entry {
            is_file,
            lowercase: name.to_lowercase(),
            name,
            path,
        })
    };
    let mut entries = Vec::from_iter(fs::read_dir(folder)?.flatten().filter_map(entry));
    entries.sort();
    Ok(entries)
}

pub struct Dialog<'a> {
    folder: PathBuf,
    entries: std::io::Result<Vec<Entry>>,
    search: String,
    /// Among the entries that match the search.
    selected: Option<usize>,
    /// The files that Ctrl or Shift has added to that one.
    others: BTreeSet<PathBuf>,
    wanted: &'a Wanted,
    chosen: &'a mut Vec<PathBuf>,
}

impl<'a> Dialog<'a> {
    pub fn new(folder: &Path, wanted: &'a Wanted, chosen: &'a mut Vec<PathBuf>) -> Self {
        let (entries, (search, selected, others)) = (list(folder, wanted), Default::default());
        let folder = fs::canonicalize(folder).unwrap_or(folder.into());
        Self { folder, entries, search, selected, others, wanted, chosen }
    }

    /// Goes into a folder, or chooses a file.
    fn open(&mut self, path: PathBuf) {
        let mut files = std::mem::take(&mut self.others);
        if path.is_dir() {
            (self.search, self.selected) = (String::new(), None);
            self.entries = list(&path, self.wanted);
            self.folder = fs::canonicalize(&path).unwrap_or(path);
        } else if !self.wanted.is_folder() {
            files.insert(path);
            self.chosen.extend(files);
        }
    }

    /// Ctrl adds a file to the selection or takes it out, and Shift adds all up to it.
    fn select(&mut self, at: usize, modifiers: Modifiers) {
        let (matches, from) = (self.matches(), self.selected.unwrap_or(at));
        let files = |from: usize, to: usize| {
            let entries = matches[from.min(to)..=from.max(to)].iter();
            entries.filter(|entry| entry.is_file).map(|entry| entry.path.clone())
        };
        let mut others = self.others.clone();
        let mut selected = Some(at);
        if !self.wanted.takes_several || !(modifiers.command || modifiers.shift) {
            others.clear();
        } else if modifiers.shift {
            others.extend(files(from, at));
        } else if others.remove(&matches[at].path) || self.selected == Some(at) {
            others.extend(files(from, from).filter(|_| from != at));
            selected = matches.iter().position(|entry| others.contains(&entry.path));
        } else {
            others.extend(files(from, from));
        }
        (self.selected, self.others) = (selected, others);
    }

    /// Hidden entries match only a search that starts with a dot.
    fn matches(&self) -> Vec<&Entry> {
        let search = self.search.to_lowercase();
        let fits = |entry: &&Entry| {
            entry.lowercase.contains(&search)
                && (search.starts_with('.') || !entry.name.starts_with('.'))
        };
        self.entries.iter().flatten().filter(fits).collect()
    }

    /// What Enter opens: the selected entry, or else the path that is typed, or else its first match.
    fn target(&self) -> Option<PathBuf> {
        let entry = |at: usize| Some(self.matches().get(at)?.path.clone());
        if self.selected.is_some() || self.search.is_empty() {
            return entry(self.selected?);
        }
        let typed = match Path::new(&self.search).strip_prefix("~") {
            Ok(rest) => env::home_dir()?.join(rest),
            Err(_) => self.folder.join(&self.search),
        };
        Some(typed).filter(|typed| typed.exists()).or_else(|| entry(0))
    }

    /// Returns the folder whose button is clicked.
    fn show_header(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut clicked = None;
        ui.horizontal(|ui| {
            for (label, place) in
                [("Up", self.folder.parent().map(Into::into)), ("Home", env::home_dir())]
            {
                if ui.add_enabled(place.is_some(), Button::new(label)).clicked() {
                    clicked = place;
                }
            }
            ui.add(Label::new(self.folder.to_string_lossy()).truncate());
        });
        let search = TextEdit::singleline(&mut self.search).hint_text("Search, or type a path");
        let search = ui.add(search.desired_width(f32::INFINITY).margin(vec2(6.0, 4.0)));
        if !ui.memory(|memory| memory.has_focus(search.id)) {
            search.request_focus();
        }
        if search.changed() {
            (self.selected, self.others) = Default::default();
        }
        clicked
    }

    /// Returns the entry that is double-clicked.
    fn show_entries(&mut self, ui: &mut Ui, moved: isize) -> Option<PathBuf> {
        let (matches, mut opened, mut clicked) = (self.matches(), None, None);
        let Some(last) = matches.len().checked_sub(1) else {
            ui.weak(match &self.entries {
                Err(cause) => format!("This folder cannot be read: {cause}"),
                Ok(_) if self.search.is_empty() => {
                    format!("There are no {} here.", self.wanted.noun)
                }
                Ok(_) => "Nothing here has that name.".into(),
            });
            return None;
        };
        let selected = match self.selected {
            Some(at) => Some(at.saturating_add_signed(moved).min(last)),
            None => (moved != 0).then_some(0),
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut scroll =
            ScrollArea::vertical().id_salt((&self.folder, &self.search)).auto_shrink(false);
        if let Some(at) = selected.filter(|_| moved != 0) {
            let middle = (at as f32 + 0.5) * ROW_HEIGHT - ui.available_height() / 2.0;
            scroll = scroll.vertical_scroll_offset(middle.max(0.0));
        }
        scroll.show_rows(ui, ROW_HEIGHT, matches.len(), |ui, rows| {
            for at in rows {
                let Entry { is_file, name, path, .. } = matches[at];
                let label = format!("{name}{}", if *is_file { "" } else { "/" });
                let is_selected = selected == Some(at) || self.others.contains(path);
                let row = Button::selectable(is_selected, label).right_text("").truncate();
                let row = ui.add(row.min_size(vec2(ui.available_width(), ROW_HEIGHT)));
                if row.double_clicked() && selected == Some(at) {
                    opened = Some(path.clone());
                } else if row.clicked() {
                    clicked = Some(at);
                }
            }
        });
        self.selected = selected;
        if let Some(at) = clicked {
            self.select(at, ui.input(|input| input.modifiers));
        }
        opened
    }
}

impl eframe::App for Dialog<'_> {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let [down, up, enter, escape] = [Key::ArrowDown, Key::ArrowUp, Key::Enter, Key::Escape]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let (mut is_confirmed, mut is_cancelled) = (enter > 0, escape > 0);
        ui.spacing_mut().button_padding = vec2(10.0, 4.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        let frame = egui::Frame::central_panel(ui.style());
        let place = Panel::top("header").frame(frame).show(ui, |ui| self.show_header(ui)).inner;
        Panel::bottom("buttons").frame(frame).exact_size(42.0).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if !self.wanted.is_folder() {
                    let open = ui.add_enabled(self.target().is_some(), Button::new("Open"));
                    is_confirmed |= open.clicked();
                } else if ui.button("Choose").clicked()
                    || (is_confirmed && self.target().is_none() && self.search.is_empty())
                {
                    let selected = self.target().filter(|path| path.is_dir());
                    self.chosen.push(selected.unwrap_or(self.folder.clone()));
                }
                is_cancelled |= ui.button("Cancel").clicked();
                if self.wanted.takes_several {
                    ui.weak("Ctrl+click or Shift+click selects several files");
                }
            })
        });
        let moved = down as isize - up as isize;
        let entry = CentralPanel::default().show(ui, |ui| self.show_entries(ui, moved)).inner;
        let dropped = ui.input(|input| Some(input.raw.dropped_files.first()?.path().into()));
        if let Some(path) =
            place.or(entry).or(dropped).or_else(|| is_confirmed.then(|| self.target())?)
        {
            self.open(path);
            ui.ctx().request_repaint();
        }
        if is_cancelled || !self.chosen.is_empty() {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_come_before_pictures_and_a_typed_path_reaches_any_file() {
        let folder = tempfile::tempdir().unwrap();
        let root = fs::canonicalize(folder.path()).unwrap();
        fs::create_dir(root.join("trips")).unwrap();
        for name in ["B.JPG", "a.png", ".hidden.png", "notes.txt", "trips/sea"] {
            fs::write(root.join(name), "").unwrap();
        }
        let (mut chosen, wanted) = (Vec::new(), Wanted::file("", "", &["png", "jpg"]));
        let mut dialog = Dialog::new(&root, &wanted, &mut chosen);
        let names = Vec::from_iter(dialog.matches().into_iter().map(|entry| &entry.name));
        assert_eq!(names, ["trips", "a.png", "B.JPG"]);
        for (typed, target) in
            [("", None), ("jpg", Some("B.JPG")), (".h", Some(".hidden.png")), ("z", None)]
        {
            dialog.search = typed.into();
            assert_eq!(dialog.target(), target.map(|name| root.join(name)), "{typed}");
        }
        for typed in ["tri", "..", "trips/sea"] {
            dialog.search = typed.into();
            dialog.open(dialog.target().unwrap());
        }
        assert_eq!(chosen, [root.join("trips/sea")]);
    }

    #[test]
    fn ctrl_and_shift_select_several_files() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b", "c", "d", "e"].map(|it| folder.path().join(format!("{it}.png")));
        paths.iter().for_each(|path| fs::write(path, "").unwrap());
        let (mut chosen, wanted) = (Vec::new(), Wanted::files("", "", &["png"]));
        let mut dialog = Dialog::new(folder.path(), &wanted, &mut chosen);
        let [plain, shift, ctrl] = [Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND];
        for (at, modifiers) in [(3, plain), (0, plain), (2, shift), (4, ctrl), (1, ctrl)] {
            dialog.select(at, modifiers);
        }
        dialog.open(dialog.target().unwrap());
        assert_eq!(chosen, [0, 2, 4].map(|at| paths[at].clone()));
    }
}
