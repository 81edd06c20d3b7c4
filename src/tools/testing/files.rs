//! The files that a test is made of, and the changes that accept, rename and delete them.

use super::Outcome;
use crate::base::words::slug;
use crate::content::format::{Change, Folder, decode_text, is_json, script_paths};

/// A script's path without its folder and its extension.
pub fn name_of(script: &str) -> &str {
    &script["tests/".len()..script.len() - ".json".len()]
}

pub fn snapshot_path(script: &str, ending: &str) -> String {
    format!("tests/{}.{ending}", name_of(script))
}

/// Where a picture that differs from this snapshot is left for a person to see.
pub fn new_picture_path(snapshot: &str) -> Option<String> {
    Some(format!("{}.new.png", snapshot.strip_suffix(".png")?))
}

/// Writes the snapshots of a run over the very bytes that they were compared with.
pub fn accept(folder: &dyn Folder, outcome: &Outcome) -> Vec<Change> {
    let mismatches = || outcome.mismatches.iter().filter(|_| outcome.is_acceptable());
    let written = mismatches().map(|it| Change {
        path: it.path.clone(),
        old: it.old.clone(),
        new: Some(it.new.clone()),
    });
    let leftovers = mismatches().filter_map(|it| removal(folder, new_picture_path(&it.path)?).ok());
    written.chain(leftovers).collect()
}

/// Deletes a script, its snapshots, and the files that were recorded with it and that no other script names.
pub fn delete(folder: &dyn Folder, script: &str) -> Result<Vec<Change>, String> {
    let Parts { snapshots, attachments } = Parts::of(folder, script)?;
    let paths = [script.into()].into_iter().chain(snapshots).chain(attachments);
    paths.map(|path| removal(folder, path)).collect()
}

/// Moves a script and its snapshots within their folder. The first change makes the new script. The files that it
/// names keep their names, so its text stays as it is.
pub fn rename(folder: &dyn Folder, script: &str, name: &str) -> Result<Vec<Change>, String> {
    let (parent, old_stem) = (script.rsplit_once('/').unwrap_or_default().0, stem_of(script));
    let new_stem = format!("{parent}/{}", free_stem(folder, parent, name)?);
    let mut changes = Vec::new();
    for path in [script.into()].into_iter().chain(Parts::of(folder, script)?.snapshots) {
        let (moved, gone) = (path.replacen(old_stem, &new_stem, 1), removal(folder, path)?);
        changes.extend([Change { path: moved, old: None, new: gone.old.clone() }, gone]);
    }
    Ok(changes)
}

/// The file name, less its extension, for a test that is to have this name.
pub fn free_stem(folder: &dyn Folder, parent: &str, name: &str) -> Result<String, String> {
    if name.trim().is_empty() {
        return Err("The test needs a name.".into());
    }
    let stem = slug(name);
    match folder.read(&format!("{parent}/{stem}.json")) {
        Ok(_) => Err(format!("There is a test called {stem} already.")),
        Err(_) => Ok(stem),
    }
}

fn stem_of(script: &str) -> &str {
    &script[..script.len() - ".json".len()]
}

fn removal(folder: &dyn Folder, path: String) -> Result<Change, String> {
    let old = folder.read(&path).map_err(|cause| format!("cannot read {path}: {cause}"))?;
    Ok(Change { old: Some(old.into()), new: None, path })
}

/// The files beside a script that are its alone. Their names start with its own.
#[derive(Default)]
struct Parts {
    snapshots: Vec<String>,
    attachments: Vec<String>,
}

impl Parts {
    fn of(folder: &dyn Folder, script: &str) -> Result<Self, String> {
        let scripts = script_paths(folder)?;
        let text = |path: &String| decode_text(&folder.read(path).unwrap_or_default()).text;
        let texts = Vec::from_iter(scripts.iter().map(|path| (path, text(path))));
        let mut parts = Self::default();
        for path in folder.list("tests")?.into_iter().filter(|path| !is_json(path)) {
            // `jump.high.trace` belongs to `jump.high.json`, if there is one, and not to `jump.json`.
            let is_named_after = |script: &&String| {
                let rest = path.strip_prefix(stem_of(script));
                rest.is_some_and(|rest| rest.starts_with('.') && !rest.contains('/'))
            };
            let owner = scripts.iter().filter(is_named_after).max_by_key(|script| script.len());
            if owner.is_none_or(|owner| owner != script) {
                continue;
            }
            let name = path.rsplit('/').next().unwrap_or_default();
            let mention = format!("{name}\"");
            let users = texts.iter().filter(|(_, text)| text.contains(&mention));
            let users = Vec::from_iter(users.map(|(path, _)| path.as_str()));
            let ending = &path[stem_of(script).len()..];
            let is_picture = ending.ends_with(".png") && ending != ".png";
            if ending == ".trace" || (is_picture && users.is_empty()) {
                parts.snapshots.push(path);
            } else if users == [script] {
                parts.attachments.push(path);
            }
        }
        Ok(parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::format::Files;

    fn folder() -> Files {
        let mut files = Files::new();
        let script = r#"[{ "picture": "jump.photo.png" }, { "picture": "jump.shared.png" }]"#;
        files.insert("tests/jump.json", script);
        files.insert("tests/jump.high.json", r#"[{ "picture": "./jump.shared.png" }]"#);
        let others = "trace won.png won.new.png photo.png shared.png high.trace notes.md png";
        others.split(' ').for_each(|it| _ = files.insert(&format!("tests/jump.{it}"), it));
        files.insert("tests/jumper.trace", "");
        files
    }

    fn paths(changes: &[Change], is_made: bool) -> String {
        let chosen = changes.iter().filter(|change| change.new.is_some() == is_made);
        Vec::from_iter(chosen.map(|change| &change.path["tests/".len()..])).join(" ")
    }

    #[test]
    fn deleting_takes_only_what_belongs_to_the_test() {
        assert_eq!(
            paths(&delete(&folder(), "tests/jump.json").unwrap(), false),
            "jump.json jump.trace jump.won.new.png jump.won.png jump.photo.png"
        );
    }

    #[test]
    fn renaming_moves_the_snapshots_and_leaves_what_the_script_names() {
        let changes = rename(&folder(), "tests/jump.json", "Long Leap").unwrap();
        assert_eq!(
            paths(&changes, true),
            "long-leap.json long-leap.trace long-leap.won.new.png long-leap.won.png"
        );
        assert_eq!(paths(&changes, false), "jump.json jump.trace jump.won.new.png jump.won.png");
        for (name, cause) in [(" ", "needs a name"), ("Jump", "already")] {
            assert!(rename(&folder(), "tests/jump.high.json", name).unwrap_err().contains(cause));
        }
    }
}
