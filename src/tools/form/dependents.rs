//! What must be deleted with a part of the file, as it would be an error without it.

use serde_json::Value;

use super::{Form, lookup};
use crate::content::format::json::entries;

type Keys = Vec<String>;

fn below(at: &[impl ToString], keys: &[&str]) -> Keys {
    at.iter().map(ToString::to_string).chain(keys.iter().map(|key| key.to_string())).collect()
}

impl Form {
    /// A column's cells, a kind's placements, and the start values of a kind's component. Those in one list are in order.
    pub fn dependents(&self, at: &[String]) -> Vec<Keys> {
        match Vec::from_iter(at.iter().map(String::as_str))[..] {
            ["tables", table, "columns", column] => {
                let rows = self.items(&["tables", table, "rows"]).into_iter();
                rows.filter(|(_, row)| row.get(column).is_some())
                    .map(|(at, _)| below(&at, &[column]))
                    .collect()
            }
            ["objects", kind] => self.placements_of(kind),
            ["objects", kind, "components", index] => self.start_values_of(kind, index),
            _ => Vec::new(),
        }
    }

    fn items(&self, list: &[&str]) -> Vec<(Keys, &Value)> {
        let all = lookup(&self.game, list).as_array().into_iter().flatten().enumerate();
        all.map(|(index, item)| (below(list, &[&index.to_string()]), item)).collect()
    }

    fn placements_of(&self, kind: &str) -> Vec<Keys> {
        let others = entries(&self.game["objects"]).filter(|(other, _)| *other != kind);
        let contents = others.flat_map(|(other, _)| self.items(&["objects", other, "contents"]));
        let lists: [&[&str]; 4] =
            [&["scene"], &["scenes"], &["map", "locations"], &["map", "contents"]];
        let all = contents.chain(lists.into_iter().flat_map(|list| self.items(list)));
        all.filter(|(_, placement)| placement["object"] == kind).map(|(at, _)| at).collect()
    }

    /// Those that none of the kind's other components has a variable for.
    fn start_values_of(&self, kind: &str, index: &str) -> Vec<Keys> {
        let listed = self.items(&["objects", kind, "components"]);
        let declares = |name: &Value, section: &str, key: &str| {
            let Some((_, file)) = self.components.iter().find(|it| *name == *it.0) else {
                return false;
            };
            let mut used = file["uses"].as_array().into_iter().flatten();
            file[section].get(key).is_some()
                || section == "instance" && used.any(|it| it.as_str() == key.split('.').next())
        };
        let mut found = Vec::new();
        for owner in self.placements_of(kind).into_iter().chain([below(&["objects"], &[kind])]) {
            for section in ["instance", "shared"] {
                for (key, _) in entries(&lookup(&self.game, &owner)[section]) {
                    let sources =
                        Vec::from_iter(listed.iter().filter(|it| declares(it.1, section, key)));
                    let is_its_own = matches!(sources[..], [(at, _)] if at[3] == index);
                    found.extend(is_its_own.then(|| below(&owner, &[section, key])));
                }
            }
        }
        found
    }
}
