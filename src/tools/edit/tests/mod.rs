mod assets;
mod files;
mod random;
mod text;
mod tiles;
mod values;

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::{Edit, Slot, Workspace};
use crate::content::format::{Files, Folder};

const MAIN: &str = "components/main.json";
const GAME: &str = r#"{ "format": 1, "name": "G", "variables": { "n": 0 }, "objects": { "O": { "components": ["Main"] } } }"#;

/// Files that can change under a workspace.
#[derive(Default)]
struct Disk(Mutex<Files>);

impl Disk {
    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        self.0.lock().unwrap().insert(path, bytes.as_ref());
    }
}

impl Folder for Disk {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        Ok(self.0.lock().unwrap().read(path)?.into_owned().into())
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        self.0.lock().unwrap().list(folder)
    }

    fn shown(&self, path: &str) -> String {
        path.into()
    }
}

fn open(main: impl AsRef<[u8]>) -> (Arc<Disk>, Workspace) {
    let disk = Arc::new(Disk::default());
    disk.write("game.json", GAME);
    disk.write(MAIN, main);
    (disk.clone(), Workspace::open(disk).unwrap())
}

fn strings(words: &str) -> Vec<String> {
    words.split(' ').map(String::from).collect()
}

fn set(at: &str, value: Value) -> Edit {
    Edit::Set { path: MAIN.into(), at: strings(at), value: Some(value) }
}

fn remove(at: &str) -> Edit {
    Edit::Set { path: MAIN.into(), at: strings(at), value: None }
}

fn set_slot(node: &str, slot: Slot, value: Value) -> Edit {
    Edit::SetSlot { path: MAIN.into(), node: node.into(), slot, value: Some(value) }
}

fn clear_slot(node: &str, slot: Slot) -> Edit {
    Edit::SetSlot { path: MAIN.into(), node: node.into(), slot, value: None }
}

const SAMPLE: &str = r#"{
  "format": 1,
  "component": "Main",
  "nodes": {
    // The start.
    "start": { "type": "on_key", "key": "A", "mode": "On", "modes": { "On": "both" } }, // A key.
    "both": { "type": "sequence", "steps": ["say", "send"] },
    "say": { "type": "log", "value": { "expr": "text('dice', dice.value, $n)" } }, // Says.
    "send": { "type": "broadcast", "event": "e", "args": { "x": { "from": "dice" } } },
    "dice": { "type": "random", "min": 1.0, "max": 6 }
  },
  "layout": {
    "dice": [0, 90],
    "say": [200, 0]
  }
}
"#;
