//! The lists of placements in `game.json`, and the edits that add to them and take from them.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{Edit, GAME_FILE};

/// Each edit parses the file again, so more than this many are made as one.
const FEW: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    /// The top-level `scene`.
    Always,
    Scenes,
    Locations,
    /// The map's own `contents`.
    Map,
    /// The `contents` of this kind.
    Contents(String),
}

impl List {
    pub fn keys(&self) -> Vec<&str> {
        match self {
            Self::Always => vec!["scene"],
            Self::Scenes => vec!["scenes"],
            Self::Locations => vec!["map", "locations"],
            Self::Map => vec!["map", "contents"],
            Self::Contents(kind) => vec!["objects", kind, "contents"],
        }
    }

    /// The list that these keys lead into, and the index of the entry if they go that far.
    pub fn containing(at: &[&str]) -> Option<(Self, Option<usize>)> {
        let (list, rest) = match at {
            ["scene", rest @ ..] => (Self::Always, rest),
            ["scenes", rest @ ..] => (Self::Scenes, rest),
            ["map", "contents", rest @ ..] => (Self::Map, rest),
            ["map", rest @ ..] => (Self::Locations, rest.get(1..).unwrap_or_default()),
            ["objects", kind, "contents", rest @ ..] => (Self::Contents(kind.to_string()), rest),
            _ => return None,
        };
        Some((list, rest.first().and_then(|index| index.parse().ok())))
    }

    pub fn entries<'a>(&self, game: &'a Value) -> &'a [Value] {
        let list = self.keys().into_iter().fold(game, |json, key| &json[key]);
        list.as_array().map_or(&[], Vec::as_slice)
    }

    /// Sets or removes an entry, or the part of it that `inner` leads to.
    pub fn set(&self, index: usize, inner: &[&str], value: impl Into<Option<Value>>) -> Edit {
        let index = index.to_string();
        Edit::set(GAME_FILE, &[&self.keys()[..], &[&index], inner].concat(), value)
    }

    pub fn append(&self, game: &Value, new: Vec<Value>) -> Vec<Edit> {
        let old = self.entries(game);
        if old.is_empty() || new.len() > FEW {
            return vec![Edit::set(GAME_FILE, &self.keys(), Value::from([old, &new].concat()))];
        }
        (old.len()..).zip(new).map(|(at, entry)| self.set(at, &[], entry)).collect()
    }

    pub fn make_first(&self, index: usize) -> Edit {
        let at = self.keys().into_iter().map(String::from).chain([index.to_string()]).collect();
        Edit::Move { path: GAME_FILE.into(), at, to: 0 }
    }
}

/// If there are many, gathers the edits that remove an entry or change its transform into one for each list.
pub fn coalesced(game: &Value, mut edits: Vec<Edit>) -> Vec<Edit> {
    let mut lists = BTreeMap::<List, Vec<Value>>::new();
    let mut gather = |edit: &Edit| {
        let Edit::Set { at, value, .. } = edit else { return None };
        let at = Vec::from_iter(at.iter().map(String::as_str));
        let (list, index) = List::containing(&at)?;
        let inner = at.get(list.keys().len() + 1..)?;
        let entries = lists.entry(list).or_insert_with_key(|list| list.entries(game).to_vec());
        let index = index.filter(|&index| index < entries.len())?;
        match (inner, value) {
            ([], None) => _ = entries.remove(index),
            (["transform", property], _) => {
                let transform = entries[index].as_object_mut()?.entry("transform");
                let transform = transform.or_insert_with(|| Map::new().into()).as_object_mut()?;
                match value {
                    Some(value) => transform.insert(property.to_string(), value.clone()),
                    None => transform.shift_remove(*property),
                };
            }
            _ => return None,
        }
        Some(())
    };
    if edits.len() > FEW {
        edits.retain(|edit| gather(edit).is_none());
    }
    let whole =
        |(list, entries): (List, _)| Edit::set(GAME_FILE, &list.keys(), Value::Array(entries));
    lists.into_iter().map(whole).chain(edits).collect()
}

/// `wanted`, or else the same with the first number that frees it: `Door 2`, `Door 3`.
pub fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = wanted.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(wanted, |(stem, _)| stem);
    let mut names = [wanted.into()].into_iter().chain((2..).map(|it: u64| format!("{stem} {it}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
