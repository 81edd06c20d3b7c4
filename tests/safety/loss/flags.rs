//! No output is written over, or among, the files of a game.

use std::fs;
use std::os::unix::fs::symlink;

use crate::common::Scratch;
use crate::loss::sweep::tree;
use crate::loss::{game, words};

/// Each command and flag, what else it needs, and how the name of its file must end.
const FILE_FLAGS: [(&str, &str, &str); 8] = [
    ("run --record", "game --headless", ""),
    ("run --trace", "game --headless", ""),
    ("run --screenshot", "game --headless", ""),
    ("test --lcov", "game", ""),
    ("test --junit", "game", ""),
    ("explore --out", "game", ""),
    ("export --out", "game", ""),
    ("draw --out", "game Main", ".png"),
];
const FOLDER_FLAGS: [(&str, &str); 3] =
    [("run --saves", "game --headless"), ("schema --out", ""), ("export --web", "game")];
const TESTS_FLAG: &str = "explore --tests";
const INPUT_FLAGS: [&str; 3] = ["run --script", "edit --script", "explore --script"];

fn line(flag: &str, path: &str, rest: &str) -> String {
    format!("{flag} {path} {rest}").trim().into()
}

#[test]
fn every_flag_that_takes_a_path_is_in_these_tables() {
    let scratch = Scratch::new();
    let help = scratch.run(&["--help"]).exits(0).stdout;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut found = Vec::new();
    for command in commands.map_while(|line| line.split_whitespace().next()) {
        let help = scratch.run(&["help", command]).stdout;
        for pair in Vec::from_iter(help.split_whitespace()).windows(2) {
            if pair[0].starts_with("--") && ["<FILE>", "<FOLDER>"].contains(&pair[1]) {
                found.push(format!("{command} {}", pair[0]));
            }
        }
    }
    let mut known =
        [&FILE_FLAGS.map(|it| it.0)[..], &FOLDER_FLAGS.map(|it| it.0), &INPUT_FLAGS].concat();
    known.push(TESTS_FLAG);
    known.sort();
    found.sort();
    found.dedup();
    assert_eq!(found, known);
}

/// With a file of each sort, and a link to its folder.
fn full_game() -> Scratch {
    let scratch = game();
    let more = r#""sprites": { "Hero": { "picture": "hero.png" } }, "variables""#;
    scratch.edit("game/game.json", r#""variables""#, more);
    for path in ["game/hero.png", "game/assets/spare.png", "game/tests/play.end.png"] {
        scratch.copy("tests/fixtures/pictures/grey.png", path);
    }
    for path in ["game/tables/prices.csv", "game/tests/play.trace", "game/schema/game.schema.json"]
    {
        scratch.write(path, "old");
    }
    scratch.write("game/drafts/linked.json", scratch.read("game/tests/play.json"));
    symlink("../drafts/linked.json", scratch.path("game/tests/linked.json")).unwrap();
    scratch.write("other/game.json", scratch.read("game/game.json"));
    symlink("game", scratch.path("door")).unwrap();
    scratch
}

fn assert_all_refused(scratch: &Scratch, lines: Vec<String>) {
    let before = tree(&scratch.path(""));
    println!("{} commands", lines.len());
    for line in lines {
        let ran = scratch.run(&words(&line));
        assert!(ran.status == 2 && ran.stderr.contains("the game's own files"), "{line}: {ran:?}");
        assert!(tree(&scratch.path("")) == before, "{line}");
    }
}

#[test]
fn no_flag_writes_over_a_file_of_a_game() {
    let scratch = full_game();
    let sources = "game.json components/main.json components/new.json hero.png assets/spare.png \
                   tables/prices.csv tests/play.json tests/play.trace tests/play.end.png \
                   drafts/linked.json schema/game.schema.json ../other/game.json";
    let mut paths = Vec::from_iter(words(sources).into_iter().map(|it| format!("game/{it}")));
    for (index, source) in ["game.json", "hero.png", "components/main.json"].iter().enumerate() {
        let whole = scratch.path("game").join(source);
        symlink(&whole, scratch.path(&format!("soft{index}"))).unwrap();
        fs::hard_link(&whole, scratch.path(&format!("hard{index}"))).unwrap();
        paths.extend([format!("soft{index}"), format!("hard{index}"), format!("door/{source}")]);
        paths.push(format!("game/tests/../../game/./{source}"));
        // Only a disk that is blind to case has this.
        paths.extend(
            Some(format!("GAME/{}", source.to_uppercase())).filter(|it| scratch.path(it).exists()),
        );
    }
    let mut lines = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        for (flag, rest, ending) in FILE_FLAGS {
            let link = format!("link{index}{ending}");
            let path = if path.to_lowercase().ends_with(ending) { path } else { &link };
            let _ = symlink(&paths[index], scratch.path(&link));
            lines.push(line(flag, path, rest));
        }
    }
    assert_all_refused(&scratch, lines);
}

#[test]
fn no_folder_of_files_is_made_among_graphs_or_tests() {
    let scratch = full_game();
    let commands = [("new", ""), ("import sandspiel export.json", "")];
    let folders = "game/components door/tests/new game/Functions game/missing/../elements/deep";
    let mut lines =
        Vec::from_iter(["game", "door/."].map(|it| line("run --saves", it, "game --headless")));
    for (flag, rest) in FOLDER_FLAGS.into_iter().chain(commands) {
        lines.extend(words(folders).into_iter().map(|folder| line(flag, folder, rest)));
    }
    let among_graphs = words(folders).into_iter().filter(|folder| !folder.contains("tests"));
    lines.extend(among_graphs.map(|folder| line(TESTS_FLAG, folder, "game")));
    assert_all_refused(&scratch, lines);
}

#[test]
fn only_a_recording_replaces_a_recording_and_only_one_with_no_remark() {
    let (scratch, path) = (game(), "game/tests/take.json");
    let [record, others @ .., _] = FILE_FLAGS.map(|(flag, rest, _)| line(flag, path, rest));
    for steps in [0, 1, 2] {
        scratch.run(&words(&format!("{record} --steps {steps}"))).exits(0);
    }
    assert_all_refused(&scratch, others.into());
    scratch.write(path, scratch.read(path) + "// The jump that went wrong.\n");
    assert_all_refused(&scratch, vec![record]);
}

#[test]
fn two_flags_cannot_name_one_file() {
    let scratch = game();
    symlink("out", scratch.path("link")).unwrap();
    for line in ["test game --lcov out --junit ./out", "game --headless --trace out --record link"]
    {
        scratch.run(&words(line)).exits(2).says("is given to two flags");
    }
}

#[test]
fn a_save_named_game_does_not_make_its_folder_a_game() {
    let scratch = game();
    scratch.edit("game/components/main.json", "best", "game");
    for _ in 0..2 {
        scratch.run(&words("game --headless --script game/tests/play.json --saves saves")).exits(0);
    }
    assert!(scratch.path("saves/game.json").exists());
}
