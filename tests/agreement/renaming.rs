//! Renames things at random, as `wireplay rename` would.

use serde_json::Value as Json;

use super::dice::Dice;
use super::rewriting::json_of;
use crate::Files;
use crate::content::format::is_json;
use crate::tools::rename::{Request, What, plan};

/// A sort of thing, its name, and its owner's.
type Name = (What, String, Option<String>);

/// Gives what it has renamed. It leaves a name that is refused, or that the game may print or compute.
pub fn rename_one(files: &mut Files, dice: &mut Dice) -> Option<What> {
    let names = names(files);
    let mut sorts = Vec::from_iter(names.iter().map(|(what, ..)| *what));
    sorts.dedup();
    let sort = dice.pick(&sorts);
    let (what, old, within) = dice.pick_if(&names, |(what, ..)| *what == sort)?;
    // It goes to one end of the alphabet or the other.
    let new = format!("{}{}", dice.pick(&["AA", "zz"]), old.rsplit(['.', '$']).next()?);
    let plan =
        plan(files, &Request { what, old: &old, new: &new, within: within.as_deref() }).ok()?;
    plan.warnings.is_empty().then(|| {
        plan.files.into_iter().for_each(|file| _ = files.insert(&file.path, file.new.bytes));
        what
    })
}

/// In order of sort.
fn names(files: &Files) -> Vec<Name> {
    let mut names = Vec::new();
    let keys = |json: &Json| -> Vec<String> {
        json.as_object().into_iter().flat_map(|map| map.keys().cloned()).collect()
    };
    let texts = |json: &Json| Vec::from_iter(json.as_str().map(String::from));
    let mut add = |what: What, prefix: &str, found: Vec<String>, within: Option<&str>| {
        names.extend(
            found.iter().map(|name| (what, format!("{prefix}{name}"), within.map(String::from))),
        );
    };
    for (_, bytes) in files.contents.iter().filter(|(path, _)| is_json(path)) {
        let json = json_of(bytes);
        let within = json["component"].as_str().or(json["function"].as_str());
        add(What::Variable, "$", keys(&json["variables"]), None);
        add(What::Variable, "self.", keys(&json["instance"]), None);
        add(What::Variable, "@self.", keys(&json["shared"]), None);
        add(What::Variable, "", keys(&json["locals"]), within);
        add(What::Structure, "", keys(&json["structures"]), None);
        add(What::Object, "", keys(&json["objects"]), None);
        add(What::Table, "", keys(&json["tables"]), None);
        add(What::Component, "", texts(&json["component"]), None);
        add(What::Function, "", texts(&json["function"]), None);
        add(What::Element, "", texts(&json["element"]), None);
        add(What::Output, "", keys(&json["outputs"]), within);
        add(What::Input, "", within.map_or(Vec::new(), |_| keys(&json["inputs"])), within);
        add(What::Context, "", keys(&json["contexts"]), None);
        add(What::Sprite, "", keys(&json["sprites"]), None);
        add(What::Sound, "", keys(&json["sounds"]), None);
        for table in keys(&json["tables"]) {
            for row in json["tables"][&table]["rows"].as_array().into_iter().flatten() {
                add(What::Row, "", texts(&row["name"]), Some(&table));
            }
            add(What::Column, "", keys(&json["tables"][&table]["columns"]), Some(&table));
        }
        for event in keys(&json["events"]) {
            add(What::Input, "", keys(&json["events"][&event]), Some(&event));
        }
        for state in json["states"].as_array().into_iter().flatten() {
            add(What::State, "", texts(state), None);
        }
        for placement in json["scene"].as_array().into_iter().flatten() {
            add(What::Placement, "", texts(&placement["name"]), None);
        }
        for (id, node) in json["nodes"].as_object().into_iter().flatten() {
            // A trigger's id has a part in the order of firing, so it gets more chances.
            let is_trigger = node["type"].as_str().is_some_and(|ty| ty.starts_with("on_"));
            add(What::Node, "", vec![id.clone(); if is_trigger { 20 } else { 1 }], within);
            add(What::Mode, "", keys(&node["modes"]), Some(id));
            add(What::Event, "", texts(&node["event"]), None);
            add(What::Timer, "", texts(&node["timer"]), None);
        }
    }
    names.sort_by_key(|(what, ..)| *what as u8);
    names
}
