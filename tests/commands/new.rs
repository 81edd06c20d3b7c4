//! `wireplay new`.

use std::fs;
use std::path::Path;

use crate::common::{Scratch, repository};

/// Every file below a folder, by its path from there.
fn files(folder: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => found.extend(files(&entry.path()).iter().map(|path| format!("{name}/{path}"))),
            false => found.push(name),
        }
    }
    found.sort();
    found
}

/// The game has the original's files, changed only in its id and in their links, which lead to its own schemas.
fn assert_is_copy(game: &Path, original: &Path) {
    let (schemas, copied): (Vec<_>, Vec<_>) =
        files(game).into_iter().partition(|path| path.starts_with("schema/"));
    assert_eq!(
        (schemas.len(), &*copied[0], &copied[1..]),
        (3, ".gitattributes", &*files(original))
    );
    for path in files(original) {
        let [copy, source] = [game, original].map(|folder| fs::read(folder.join(&path)).unwrap());
        if !path.ends_with(".json") {
            assert!(copy == source, "{path} differs");
            continue;
        }
        let [copy, source] = [copy, source].map(|bytes| String::from_utf8(bytes).unwrap());
        let without_ids = |text: &str| {
            let is_id =
                |line: &&str| line.starts_with("  \"id\"") || line.starts_with("  \"former_id\"");
            String::from_iter(text.split_inclusive('\n').filter(|line| !is_id(line)))
        };
        assert_eq!(without_ids(&copy), without_ids(&source.replacen("\"../../", "\"", 1)));
        let file: serde_json::Value = serde_json::from_str(&copy).unwrap();
        let link = game.join(&path).with_file_name(file["$schema"].as_str().unwrap());
        assert!(link.canonicalize().unwrap().starts_with(game.canonicalize().unwrap()));
    }
}

#[test]
fn the_starter_stands_alone_checks_clean_and_passes_its_test() {
    let scratch = Scratch::new();
    scratch.run(&["new", "games/My Game"]).exits(0);
    assert_is_copy(&scratch.path("games/My Game"), &repository().join("assets/starter"));
    assert!(!scratch.run(&["check", "games/My Game"]).exits(0).stderr.contains("warning"));
    scratch.run(&["test", "games/My Game"]).exits(0).says("1 passed");
    scratch.run(&["fmt", "--check", "games/My Game"]).exits(0);

    scratch.edit("games/My Game/components/drop-sparks.json", "$score / 5", "$score / 2");
    scratch.run(&["test", "games/My Game"]).exits(1);
}

#[test]
fn the_empty_game_checks_clean_and_runs() {
    let scratch = Scratch::new();
    scratch.run(&["new", "blank", "--empty"]).exits(0);
    assert_is_copy(&scratch.path("blank"), &repository().join("assets/empty"));
    assert!(!scratch.run(&["check", "blank"]).exits(0).stderr.contains("warning"));
    scratch.run(&["fmt", "--check", "blank"]).exits(0);
    scratch.run(&["blank", "--headless", "--steps", "1"]).exits(0).says("The game has started");
}

#[test]
fn every_built_in_game_can_be_copied() {
    for original in fs::read_dir(repository().join("graphs")).unwrap().map(Result::unwrap) {
        let scratch = Scratch::new();
        scratch.run(&["new", "copy", "--from", original.file_name().to_str().unwrap()]).exits(0);
        assert_is_copy(&scratch.path("copy"), &original.path());
    }
}

#[test]
fn an_empty_folder_is_filled() {
    let expected = files(&repository().join("assets/starter")).len() + 4;
    for folder in [".", "empty", "empty/", "fresh/."] {
        let scratch = Scratch::new();
        if folder.starts_with("empty") {
            fs::create_dir(scratch.path(folder)).unwrap();
        }
        scratch.run(&["new", folder]).exits(0);
        assert!(scratch.path(folder).join("game.json").is_file());
        assert_eq!(files(&scratch.path("")).len(), expected);
    }
}

#[test]
fn a_refusal_leaves_everything_as_it_was() {
    let scratch = Scratch::new();
    scratch.write("used/.hidden", "mine");
    scratch.write("file", "mine");
    scratch.run(&["new", "used"]).exits(2).says("`used` is not empty");
    scratch.run(&["new", "file"]).exits(2).says("a file is in the way");
    scratch.run(&["new", "file/game"]).exits(2).says("a file is in the way");
    scratch.run(&["new", "missing/../used"]).exits(2);
    scratch.run(&["new", &format!("deep/{}", "long".repeat(100))]).exits(2).says("cannot write");
    scratch.run(&["new", "copy", "--from", "picture-puzle"]).exits(2).says("`picture-puzzle`");
    assert_eq!(files(&scratch.path("")), ["file", "used/.hidden"]);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn the_next_commands_can_be_pasted_into_a_shell() {
    for folder in ["plain", "My Game", "Ada's $5 game", "-dash", "test"] {
        let scratch = Scratch::new();
        let advice = scratch.run(&["new", "--", folder]).exits(0).stdout;
        let check =
            advice.lines().find_map(|line| line.trim().strip_prefix("wireplay check ")).unwrap();
        let pasted = std::process::Command::new("sh")
            .args(["-c", &format!("\"$0\" check {check}"), crate::common::BINARY])
            .current_dir(scratch.path(""))
            .output();
        assert!(pasted.unwrap().status.success(), "{advice}");
    }
}
