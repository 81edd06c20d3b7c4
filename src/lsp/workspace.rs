//! The editor's open files, and the games that they are in.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use gen_lsp_types::Uri;
use url::Url;

use super::revision::{Buffer, Buffers, Revision};
use crate::content::format::{GAME_FILE, MAX_FILE_BYTES, decode_text, is_litter};
use crate::platform::files::{read_limited, real_path};
use crate::tools::assist::{kind_of, looks_like_game};

/// The endings of the files other than JSON that a game reads as text, outside `tables/`.
const TILED_ENDINGS: [&str; 3] = [".tmx", ".tsx", ".tx"];
/// How many folders of the workspace are looked through for games.
const MOST_FOLDERS: usize = 20_000;

/// Where a file is in a game.
#[derive(Clone)]
struct Place {
    /// As the editor spells it, and with links followed.
    root: PathBuf,
    real_root: PathBuf,
    path: String,
}

struct Document {
    buffer: Arc<Buffer>,
    place: Option<Place>,
}

pub struct Workspace {
    pub folders: BTreeSet<PathBuf>,
    documents: BTreeMap<PathBuf, Document>,
    /// The current revision of each game that the editor has asked about, by its real folder.
    games: BTreeMap<PathBuf, Arc<Revision>>,
    /// Where each new revision goes to be checked.
    checker: Sender<Arc<Revision>>,
}

/// Nothing for what is no file, such as an untitled buffer.
pub fn file_of(uri: &str) -> Option<PathBuf> {
    Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

fn path_in(root: &Path, file: &Path) -> Option<String> {
    let parts: Option<Vec<&str>> =
        file.strip_prefix(root).ok()?.iter().map(|it| it.to_str()).collect();
    Some(parts?.join("/"))
}

impl Workspace {
    pub fn new(checker: Sender<Arc<Revision>>) -> Self {
        let (folders, documents, games) = Default::default();
        Self { folders, documents, games, checker }
    }

    pub fn buffer(&self, uri: &Uri) -> Option<&Arc<Buffer>> {
        Some(&self.documents.get(&file_of(uri.as_ref())?)?.buffer)
    }

    /// Takes the new text of an open file.
    pub fn change(&mut self, buffer: Buffer) {
        let Some(file) = file_of(buffer.uri.as_ref()) else { return };
        let place = self
            .documents
            .get(&file)
            .and_then(|it| it.place.clone())
            .or_else(|| self.place_of(&file));
        self.documents.insert(file, Document { buffer: buffer.into(), place });
        self.update(None);
    }

    pub fn open(&mut self, buffer: Buffer) {
        let Some(file) = file_of(buffer.uri.as_ref()) else { return };
        self.documents.insert(file, Document { buffer: buffer.into(), place: None });
        self.refresh();
    }

    pub fn close(&mut self, uri: &Uri) {
        file_of(uri.as_ref()).and_then(|file| self.documents.remove(&file));
        self.refresh();
    }

    /// Looks at the disk again.
    pub fn refresh(&mut self) {
        self.reread(&[]);
    }

    /// The same, taking these files to have changed even if their stamps have not.
    pub fn reread(&mut self, files: &[PathBuf]) {
        let places = Vec::from_iter(self.documents.keys().map(|file| self.place_of(file)));
        self.documents
            .values_mut()
            .zip(places)
            .for_each(|(document, place)| document.place = place);
        self.update(Some(&files.iter().map(|file| real_path(file)).collect()));
    }

    /// The game that a file is in, and its path there. A file that is not open is as it is on disk.
    pub fn find(&mut self, uri: &str) -> Option<(Arc<Revision>, String)> {
        let file = file_of(uri)?;
        let known = self.documents.get(&file).and_then(|document| document.place.clone());
        let place = known.clone().or_else(|| self.place_of(&file))?;
        if known.is_none() && self.documents.contains_key(&file) {
            self.refresh();
        }
        self.add_game(&place);
        Some((self.games[&place.real_root].clone(), place.path))
    }

    pub fn revisions(&self) -> impl Iterator<Item = &Arc<Revision>> {
        self.games.values()
    }

    fn add_game(&mut self, place: &Place) {
        if !self.games.contains_key(&place.real_root) {
            let first =
                Arc::new(Revision::first(place.root.clone(), self.buffers_of(&place.real_root)));
            _ = self.checker.send(first.clone());
            self.games.insert(place.real_root.clone(), first);
        }
    }

    fn buffers_of(&self, real_root: &Path) -> Buffers {
        let placed =
            self.documents.values().filter_map(|it| Some((it.place.as_ref()?, &it.buffer)));
        let own = placed.filter(|(place, _)| place.real_root == real_root);
        own.map(|(place, buffer)| (place.path.clone(), buffer.clone())).collect()
    }

    /// Gives each game that has changed a new revision. The disk is looked at only if there are `suspects`.
    fn update(&mut self, suspects: Option<&BTreeSet<PathBuf>>) {
        for (real_root, current) in self.games.clone() {
            let buffers = self.buffers_of(&real_root);
            let disk = suspects
                .and_then(|it| current.disk.refreshed(|path| it.contains(&real_root.join(path))));
            let is_same = buffers.keys().eq(current.buffers.keys())
                && buffers.values().map(Arc::as_ptr).eq(current.buffers.values().map(Arc::as_ptr));
            if disk.is_some() || !is_same {
                let next =
                    Arc::new(current.next(disk.map_or(current.disk.clone(), Arc::new), buffers));
                self.games.insert(real_root, next.clone());
                _ = self.checker.send(next);
            }
        }
        let places = Vec::from_iter(self.documents.values().filter_map(|it| it.place.clone()));
        places.iter().for_each(|place| self.add_game(place));
    }

    fn place_of(&self, file: &Path) -> Option<Place> {
        self.place_as_spelt(file).or_else(|| self.place_as_spelt(&real_path(file)))
    }

    fn place_as_spelt(&self, file: &Path) -> Option<Place> {
        let mut roots = file.ancestors().skip(1).filter(|folder| self.has_game_file(folder));
        let root = roots.find(|root| !self.is_part_of_another(root))?;
        let path = path_in(root, file)?;
        let is_tiled =
            TILED_ENDINGS.iter().any(|ending| path.to_ascii_lowercase().ends_with(ending));
        let is_read = kind_of(&path).is_some() || path.starts_with("tables/") || is_tiled;
        is_read.then(|| Place { root: root.into(), real_root: real_path(root), path })
    }

    fn has_game_file(&self, folder: &Path) -> bool {
        let file = folder.join(GAME_FILE);
        self.documents.contains_key(&file) || file.is_file()
    }

    /// Whether a folder's `game.json` is only a graph or a script that happens to be called that.
    fn is_part_of_another(&self, folder: &Path) -> bool {
        let file = folder.join(GAME_FILE);
        let reads_it = |outer: &Path| {
            path_in(outer, &file).is_some_and(|path| kind_of(&path).is_some())
                && self.has_game_file(outer)
        };
        let is_game = || {
            let on_disk =
                || decode_text(&read_limited(&file, MAX_FILE_BYTES).unwrap_or_default()).text;
            let text = self.documents.get(&file).map_or_else(on_disk, |it| it.buffer.text.clone());
            looks_like_game(&text)
        };
        folder.ancestors().skip(1).any(reads_it) && !is_game()
    }
}

/// The folders of the games in these folders, those nearest the top first, and of the games that they are in.
pub fn games_in(folders: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let is_game = |folder: &Path| folder.join(GAME_FILE).is_file();
    let around = folders.iter().filter_map(|folder| folder.ancestors().find(|it| is_game(it)));
    let (mut games, mut waiting) =
        (Vec::from_iter(around.map(PathBuf::from)), VecDeque::from_iter(folders.clone()));
    for _ in 0..MOST_FOLDERS {
        let Some(folder) = waiting.pop_front() else { break };
        let has_game = is_game(&folder);
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_skipped = is_litter(&name)
                || ["node_modules", "target"].contains(&&*name)
                || (has_game && kind_of(&format!("{name}/{GAME_FILE}")).is_some());
            waiting.extend(
                (!is_skipped && entry.file_type().is_ok_and(|it| it.is_dir()))
                    .then(|| entry.path()),
            );
        }
        games.extend(has_game.then_some(folder));
    }
    games
}
