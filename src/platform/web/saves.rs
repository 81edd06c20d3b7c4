//! A game's saved values in the browser's local storage, an item for each.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::json;

use super::page;
use crate::game::save_store::{Cause, SHARE_OF_TIME, Storage};
use crate::platform::window::now;

pub struct LocalStorage {
    /// What the game's items' keys start with.
    prefix: String,
}

impl LocalStorage {
    pub fn of_game(id: &str) -> Self {
        Self { prefix: format!("wireplay/{}/", id.replace('%', "%25").replace('/', "%2F")) }
    }
}

/// A key is the name of a save.
impl Storage for LocalStorage {
    /// Where storage is forbidden, that is reported only if the game tries to save.
    fn list(&self) -> Result<BTreeMap<String, u64>, String> {
        let stamps = page::ask("storedStamps", &self.prefix, &[]).ok().flatten();
        Ok(serde_json::from_slice(&stamps.unwrap_or_default()).unwrap_or_default())
    }

    fn key(&self, name: &str) -> String {
        name.into()
    }

    fn name(&self, key: &str) -> Option<String> {
        Some(key.into())
    }

    fn shown(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, String> {
        page::ask("stored", &self.shown(key), &[])
    }

    fn write(&self, key: &str, text: &str, copy: Option<Cause>) -> Result<Option<String>, String> {
        let key = self.shown(key);
        let copies = copy.into_iter().flat_map(Cause::copy_names);
        let copies = Vec::from_iter(copies.map(|name| format!("{name}/{key}")));
        let order = json!({ "key": key, "copies": copies }).to_string();
        let kept = page::ask("store", &order, text.as_bytes())?;
        Ok(kept.map(|key| String::from_utf8_lossy(&key).into()))
    }

    fn now(&self) -> Duration {
        now()
    }

    /// A page may be closed at any moment, so the wait is as short as the game's speed allows.
    fn rest_after(&self, write: Duration) -> Duration {
        write * SHARE_OF_TIME
    }
}
