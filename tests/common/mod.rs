//! Runs the real binary on games in scratch folders.

#![allow(dead_code, reason = "each test file uses only some of these")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

pub const BINARY: &str = env!("CARGO_BIN_EXE_wireplay");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().expect("wireplay was killed by a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status, status,
            "\n--- stdout\n{}\n--- stderr\n{}",
            self.stdout, self.stderr
        );
        self
    }

    /// Standard output or standard error has this in it.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let is_said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(
            is_said,
            "expected {text:?} in\n--- stdout\n{}\n--- stderr\n{}",
            self.stdout, self.stderr
        );
        self
    }
}

/// A folder that commands run in, removed when it is dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a game in `game/` whose one placement, `Main`, has the component `Main` with these
    /// `nodes`. The keys of `extra` are added to its game.json.
    pub fn with_game(extra: Value, nodes: Value) -> Self {
        let mut game = json!({
            "format": 1,
            "name": "Test",
            "objects": { "Main": { "components": ["Main"] } },
            "scene": [{ "object": "Main", "name": "Main" }]
        });
        game.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        let scratch = Self::new();
        scratch.write_json("game/game.json", &game);
        scratch.write_json(
            "game/components/main.json",
            &json!({ "format": 1, "component": "Main", "nodes": nodes }),
        );
        scratch
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn write_json(&self, path: &str, json: &Value) {
        self.write(path, serde_json::to_string_pretty(json).unwrap());
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Replaces the one place where a file has `old`.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert_eq!(text.matches(old).count(), 1, "{old:?} should be in {path} once");
        self.write(path, text.replace(old, new));
    }

    /// Copies a file or a folder of the repository here.
    pub fn copy(&self, from: &str, to: &str) {
        let source = repository().join(from);
        if source.is_file() {
            return self.write(to, fs::read(source).unwrap());
        }
        for entry in fs::read_dir(source).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            self.copy(&format!("{from}/{name}"), &format!("{to}/{name}"));
        }
    }

    /// The binary, set to run here with no display.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments).current_dir(self.0.path());
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}
