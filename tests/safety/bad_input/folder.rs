//! A game reads and writes only in its own folders, and nothing in them hangs a command.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::bad_input::capped::{CHECK, GRAPH, RUN, declaring, png, wav, with_script};
use crate::common::Scratch;

const PLAY: &[&str] = &["game", "--headless", "--script", "game/tests/t.json"];
const COMMANDS: [&[&str]; 8] = [
    CHECK,
    RUN,
    &["test", "game"],
    &["test", "game", "--update"],
    &["draw", "game", "Main", "--out", "out/main.svg"],
    &["rename", "game", "component", "Main", "Other"],
    &["schema", "game"],
    &["fmt", "game"],
];

/// A key that names a file.
struct Key {
    /// Where such a file belongs, and how a path to it starts.
    folder: &'static str,
    prefix: &'static str,
    file: Vec<u8>,
    game: fn(&str) -> Scratch,
    commands: &'static [&'static [&'static str]],
}

fn with_scene(path: &str) -> Scratch {
    let scratch =
        declaring(json!({ "grid": { "size": [1, 1], "elements": ["Air"], "scene": path } }));
    let air = json!({ "format": 1, "element": "Air", "colors": ["#000", "#000"], "nodes": {} });
    scratch.write_json("game/elements/air.json", &air);
    scratch
}

fn keys() -> [Key; 5] {
    let asset =
        |file, game| Key { folder: "assets", prefix: "assets/", file, game, commands: &[CHECK] };
    let table = |path: &str| {
        declaring(json!({ "tables": { "T": { "columns": { "a": "text" }, "file": path } } }))
    };
    let script = |path: &str| with_script(declaring(json!({})), json!([{ "picture": path }]));
    [
        asset(png(1, 1), |path| declaring(json!({ "sprites": { "S": { "picture": path } } }))),
        asset(wav(8000, 1, 2), |path| declaring(json!({ "sounds": { "S": { "file": path } } }))),
        asset(png(1, 1), with_scene),
        Key { folder: "tables", prefix: "tables/", ..asset(b"a\nb".into(), table) },
        Key { folder: "tests", prefix: "", commands: &[CHECK, PLAY], ..asset(png(1, 1), script) },
    ]
}

fn make_pipe(path: &Path) {
    assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
}

/// One that gives zeros without end. Only root can make a device, so anyone else gets a link to one.
fn make_device(path: &Path) {
    let made = std::process::Command::new("mknod").arg(path).args(["c", "1", "5"]).output();
    if !made.unwrap().status.success() {
        symlink("/dev/zero", path).unwrap();
    }
}

#[test]
fn no_key_reads_outside_the_folder_or_waits_on_a_pipe_or_a_device() {
    let elsewhere = Scratch::new();
    for Key { folder, prefix, file, game, commands } in keys() {
        elsewhere.write("file", &file);
        let whole = elsewhere.path("file").display().to_string();
        let inside = ["inside", "./inside", "linked"].map(|name| (format!("{prefix}{name}"), 0));
        let led_out =
            ["../../file", "..\\..\\file", "out", "up/file", "loop", "pipe", "device", "socket"];
        let absolute = [&whole, "C:\\file", "C:/file", "C:file", "\\\\?\\C:\\file", "../../file"];
        let refused = led_out
            .map(|name| format!("{prefix}{name}"))
            .into_iter()
            .chain(absolute.map(String::from));
        for (path, status) in inside.into_iter().chain(refused.map(|path| (path, 2))) {
            let scratch = game(&path);
            let own = |name: &str| scratch.path(&format!("game/{folder}/{name}"));
            scratch.write("file", &file);
            scratch.write(&format!("game/{folder}/inside"), &file);
            // Where a Windows path is a file's name, it is refused all the same.
            if path.contains(['\\', ':']) && !path.contains('/') {
                [scratch.path("game").join(&path), own(&path)]
                    .iter()
                    .for_each(|it| fs::write(it, &file).unwrap());
            }
            match path.strip_prefix(prefix).unwrap_or_default() {
                "linked" => symlink("inside", own("linked")).unwrap(),
                "out" => symlink(&whole, own("out")).unwrap(),
                "up/file" => symlink("../..", own("up")).unwrap(),
                "loop" => symlink("loop", own("loop")).unwrap(),
                "pipe" => make_pipe(&own("pipe")),
                "device" => make_device(&own("device")),
                "socket" => _ = std::os::unix::net::UnixListener::bind(own("socket")).unwrap(),
                _ => {}
            }
            for command in commands {
                let ran = scratch.capped(command);
                assert_eq!(ran.status, status, "{path}: {ran:?}");
                assert!(status == 0 || ran.stderr.contains("error: cannot "), "{path}: {ran:?}");
            }
        }
    }
}

/// Every file in the scratch folder that is not below one of these.
fn files_outside(scratch: &Scratch, own: &[&str]) -> BTreeMap<PathBuf, Vec<u8>> {
    let own =
        Vec::from_iter(own.iter().chain(&["stdout", "stderr"]).map(|name| scratch.path(name)));
    let (mut files, mut folders) = (BTreeMap::new(), vec![scratch.path("")]);
    while let Some(folder) = folders.pop() {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| !own.contains(path)) {
            files.insert(path.clone(), fs::read(&path).unwrap_or_default());
            folders.extend(path.is_dir().then_some(path));
        }
    }
    files
}

/// A game whose test takes a screenshot that differs from its snapshot.
fn tested() -> Scratch {
    let scratch = with_script(
        declaring(json!({ "screen": { "size": [2, 2] } })),
        json!([{ "screenshot": "s" }]),
    );
    scratch.write("game/tests/t.s.png", png(1, 1));
    scratch.write("game/schema/readme", "");
    scratch.write("out/main.svg", "");
    scratch
}

const PLACES: [&str; 8] = [
    "game/game.json",
    GRAPH,
    "game/components",
    "game/tests/t.json",
    "game/tests/t.trace",
    "game/tests/t.s.png",
    "game/tests/t.s.new.png",
    "game/schema/game.schema.json",
];

/// Moves what is at `place` out of the game, or makes a file there if there is nothing.
fn moved_out(scratch: &Scratch, place: &str) -> PathBuf {
    if fs::rename(scratch.path(place), scratch.path("moved")).is_err() {
        scratch.write("moved", "someone else's");
    }
    scratch.path("moved")
}

#[test]
fn no_command_follows_a_link_out_of_the_folder() {
    for (number, place) in PLACES.into_iter().enumerate() {
        let scratch = tested();
        symlink(moved_out(&scratch, place), scratch.path(place)).unwrap();
        let before = files_outside(&scratch, &["game", "out"]);
        if number < 4 {
            scratch.capped(CHECK).exits(2).says("outside the game's folder");
        }
        for command in COMMANDS {
            scratch.capped(command);
            assert!(files_outside(&scratch, &["game", "out"]) == before, "{command:?} on {place}");
        }
    }
}

#[test]
fn no_command_waits_on_a_pipe_or_a_device() {
    for make in [make_pipe, make_device] {
        for (number, place) in PLACES.into_iter().enumerate() {
            let scratch = tested();
            moved_out(&scratch, place);
            make(&scratch.path(place));
            assert_eq!(scratch.capped(CHECK).status, if number < 4 { 2 } else { 0 }, "{place}");
            COMMANDS[1..].iter().for_each(|command| _ = scratch.capped(command));
        }
    }
}

#[test]
fn a_link_that_loops_is_listed_once_or_is_an_error() {
    let scratch = tested();
    symlink(".", scratch.path("game/components/again")).unwrap();
    symlink("../tests", scratch.path("game/tests/again")).unwrap();
    scratch.capped(CHECK).exits(0).says("1 test:");
    symlink("b.json", scratch.path("game/components/a.json")).unwrap();
    symlink("a.json", scratch.path("game/components/b.json")).unwrap();
    for command in COMMANDS.into_iter().filter(|command| command[0] != "draw") {
        scratch.capped(command).says("a.json");
    }
}

#[test]
fn a_snapshot_is_not_written_through_a_link_to_a_hidden_file() {
    let scratch = tested();
    scratch.write("game/.git/config", "as it was");
    symlink("../.git/config", scratch.path("game/tests/t.trace")).unwrap();
    scratch.capped(&["test", "game", "--update"]).exits(1).says("a hidden file");
    assert_eq!(scratch.read("game/.git/config"), "as it was");
}

#[test]
fn a_screenshots_name_steers_no_path() {
    for name in ["../../../a", "/a", "a\\b", "C:a"] {
        let scratch = with_script(declaring(json!({})), json!([{ "screenshot": name }]));
        scratch.capped(&["test", "game", "--update"]).exits(2).says("a screenshot's name must be");
    }
}

#[test]
fn the_names_of_saves_and_pictures_steer_no_path() {
    let names = ["../../a", "..", ".", "/a", "a/b", "..\\a", "C:a", "nul", "a\0b"];
    let (name, canvas) = (json!({ "from": "each.item" }), json!({ "expr": "make_canvas([1, 1])" }));
    let nodes: Value = json!({
        "start": { "type": "on_start", "next": "each" },
        "each": { "type": "for_each", "list": names, "body": "value" },
        "value": { "type": "save_value", "name": name, "value": 1, "next": "picture" },
        "picture": { "type": "save_picture", "canvas": canvas, "name": name } });
    let scratch = Scratch::with_game(json!({}), nodes);
    fs::create_dir_all(scratch.path("a/b/saves")).unwrap();
    let before = files_outside(&scratch, &["a/b/saves"]);
    scratch.capped(&["game", "--headless", "--saves", "a/b/saves"]).exits(0);
    assert!(files_outside(&scratch, &["a/b/saves"]) == before);
    let count = |folder: &str| scratch.path(folder).read_dir().unwrap().count();
    assert_eq!([count("a/b/saves"), count("a/b/saves/pictures")], [names.len() + 1, names.len()]);
}

#[test]
fn a_pipe_or_a_device_among_the_saves_is_not_waited_on() {
    for make in [make_pipe, make_device] {
        let scratch = declaring(json!({}));
        fs::create_dir(scratch.path("saves")).unwrap();
        make(&scratch.path("saves/best.json"));
        scratch.capped(&["game", "--headless", "--saves", "saves"]).says("not an ordinary file");
    }
}
