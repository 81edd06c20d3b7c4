//! Ways to write a game's files that must not change what it does.

use serde_json::Value as Json;

use super::dice::Dice;
use crate::Files;
use crate::content::format::{is_json, to_strict_json};
use crate::tools::fmt::formatted;

pub fn json_of(bytes: &[u8]) -> Json {
    serde_json::from_str(&to_strict_json(str::from_utf8(bytes).unwrap())).unwrap()
}

/// With the keys of every object in another order, and every graph in another file.
pub fn shuffled(files: &Files, dice: &mut Dice) -> Files {
    let mut shuffled = Files::new();
    for (path, bytes) in &files.contents {
        if !is_json(path) {
            shuffled.insert(path, &**bytes);
            continue;
        }
        let mut json = json_of(bytes);
        shuffle_keys(&mut json, dice);
        let path = match path.split_once('/') {
            Some((folder, _)) => format!("{folder}/{}/{}.json", dice.below(3), dice.next()),
            None => path.clone(),
        };
        shuffled.insert(&path, serde_json::to_vec_pretty(&json).unwrap());
    }
    shuffled
}

fn shuffle_keys(json: &mut Json, dice: &mut Dice) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| shuffle_keys(item, dice)),
        Json::Object(map) => {
            let mut entries = Vec::from_iter(std::mem::take(map));
            dice.shuffle(&mut entries);
            entries.iter_mut().for_each(|(_, value)| shuffle_keys(value, dice));
            map.extend(entries);
        }
        _ => {}
    }
}

/// As `wireplay fmt` leaves them.
pub fn laid_out(files: &Files) -> Files {
    let mut laid_out = files.clone();
    for (path, bytes) in files.contents.iter().filter(|(path, _)| is_json(path)) {
        laid_out.insert(path, formatted(path, bytes).unwrap_or_else(|report| panic!("{report}")));
    }
    laid_out
}
