//! Runs a program again and again, with a fault in each of its changes to the disk in turn.
//!
//! The editor's own tests use this too.

#![allow(dead_code, reason = "each user needs only a part")]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use tempfile::TempDir;

/// See `faults.c`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Fail,
    Full,
    Gone,
    Kill,
}

/// Every file's bytes by its path. A folder's path ends in `/`.
pub type Tree = BTreeMap<String, Vec<u8>>;

pub fn tree(root: &Path) -> Tree {
    let (mut tree, mut folders) = (Tree::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).unwrap().map(Result::unwrap) {
            let path = format!("{folder}{}", entry.file_name().display());
            if entry.file_type().unwrap().is_dir() {
                folders.push(format!("{path}/"));
                tree.insert(format!("{path}/"), Vec::new());
            } else {
                tree.insert(path, fs::read(entry.path()).unwrap_or_default());
            }
        }
    }
    tree
}

fn is_temporary(path: &str) -> bool {
    path.contains(".wireplay-")
}

pub fn temporaries(root: &Path) -> Vec<String> {
    tree(root).into_keys().filter(|path| is_temporary(path)).collect()
}

/// The files that a user sees, without the times in a JUnit report or a new game's random id.
pub fn visible(root: &Path) -> Tree {
    let mut files = tree(root);
    files.retain(|path, _| !is_temporary(path) && !path.ends_with('/'));
    for (_, report) in files.iter_mut().filter(|(path, _)| path.ends_with(".xml")) {
        report.retain(|byte| !byte.is_ascii_digit());
    }
    for (_, game) in files.iter_mut().filter(|(path, _)| path.ends_with("game.json")) {
        let id = game.windows(7).position(|key| key == b"\"id\": \"");
        id.and_then(|at| game.get_mut(at + 7..at + 39)).into_iter().for_each(|id| id.fill(b'0'));
    }
    files
}

/// Makes it long ago that the temporary files were left.
pub fn age_temporaries(root: &Path) {
    for path in temporaries(root) {
        File::open(root.join(path)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
}

pub struct Call {
    pub name: String,
    pub paths: [PathBuf; 2],
}

pub struct Trial {
    pub fault: Fault,
    /// `None` if it was killed.
    pub status: Option<i32>,
    pub said: String,
    /// What it left, of the files that a user sees.
    pub files: Tree,
    /// For a failed assertion.
    pub label: String,
}

pub struct Sweep<'a> {
    pub root: PathBuf,
    command: Box<dyn Fn() -> Command + 'a>,
    workshop: TempDir,
    start: Tree,
    pub old: Tree,
    pub new: Tree,
    /// Those of a run with no fault.
    pub calls: Vec<Call>,
}

impl<'a> Sweep<'a> {
    /// `command` runs in `root`, and changes nothing outside it.
    pub fn new(root: &Path, command: impl Fn() -> Command + 'a) -> Self {
        let (root, workshop) = (root.canonicalize().unwrap(), tempfile::tempdir().unwrap());
        fs::write(workshop.path().join("faults.c"), include_str!("faults.c")).unwrap();
        // Rust links with `cc`, so it is there.
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-o", "faults.so", "faults.c"]).current_dir(&workshop);
        assert!(compiler.status().unwrap().success());
        let (start, old, command) = (tree(&root), visible(&root), Box::new(command));
        let mut sweep =
            Self { root, command, workshop, start, old, new: Tree::new(), calls: Vec::new() };

        let log = sweep.workshop.path().join("log");
        let output = sweep.preloaded().env("FAULT_LOG", &log).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let call = |line: &str| {
            let [name, path, other] = Vec::from_iter(line.split('\t')).try_into().unwrap();
            let whole = |path: &str| sweep.root.join(path).components().collect();
            Call { name: name.into(), paths: [path, other].map(whole) }
        };
        sweep.calls = fs::read_to_string(log).unwrap().lines().map(call).collect();
        sweep.new = visible(&sweep.root);
        assert!(sweep.new != sweep.old);
        assert_eq!(temporaries(&sweep.root), [""; 0]);
        sweep
    }

    fn preloaded(&self) -> Command {
        let mut command = (self.command)();
        command.env("LD_PRELOAD", self.workshop.path().join("faults.so"));
        command
    }

    /// Starts from the old files, and spoils the call of this index.
    pub fn trial(&self, fault: Fault, at: usize) -> Trial {
        fs::remove_dir_all(&self.root).unwrap();
        fs::create_dir(&self.root).unwrap();
        for (path, bytes) in &self.start {
            let whole = self.root.join(path);
            if path.ends_with('/') { fs::create_dir(whole) } else { fs::write(whole, bytes) }
                .unwrap();
        }
        let mut command = self.preloaded();
        command.env("FAULT", format!("{fault:?}").to_lowercase()).env("FAULT_AT", at.to_string());
        let output = command.output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let (status, Call { name, paths }) = (output.status.code(), &self.calls[at]);
        let label = format!("{fault:?} in call {at}, {name} {paths:?}: {status:?}\n{said}");
        assert!(!said.contains("panicked"), "{label}");
        assert_eq!(status.is_none(), fault == Fault::Kill, "{label}");
        let is_removal = name == "remove";
        let began_clean = !self.start.keys().any(|path| is_temporary(path));
        if began_clean && (fault == Fault::Full || (fault == Fault::Fail && !is_removal)) {
            assert_eq!(temporaries(&self.root), [""; 0], "{label}");
        }
        Trial { fault, status, said, files: visible(&self.root), label }
    }

    /// Each fault in each call, or an even spread of at most `most` of those trials unless
    /// `WIREPLAY_EVERY_FAULT` is set.
    pub fn trials(&self, most: usize) -> impl Iterator<Item = Trial> {
        let faults = [Fault::Fail, Fault::Full, Fault::Gone, Fault::Kill];
        let all = Vec::from_iter((0..self.calls.len()).flat_map(|at| faults.map(|it| (it, at))));
        // An odd stride meets every fault.
        let is_thorough = std::env::var_os("WIREPLAY_EVERY_FAULT").is_some();
        let stride = if is_thorough { 1 } else { all.len().div_ceil(most) | 1 };
        println!("{} trials in {} calls", all.len().div_ceil(stride), self.calls.len());
        all.into_iter().step_by(stride).map(|(fault, at)| self.trial(fault, at))
    }

    /// Every file is whole, and a run that says nothing else has done all of its work.
    pub fn assert_old_or_new(&self, Trial { status, said, files, label, .. }: &Trial) {
        for path in self.old.keys().chain(files.keys()) {
            let is_known = [&self.old, &self.new].iter().any(|it| it.get(path) == files.get(path));
            assert!(is_known, "{path} is neither old nor new after {label}");
        }
        let names_cause = said.contains("no space left") || said.contains("input/output error");
        assert!(
            if *status == Some(0) { *files == self.new } else { names_cause || status.is_none() },
            "{label}"
        );
    }

    /// The files are all old or all new: at once if that could be, and else after `next`, which says so.
    pub fn assert_all_or_none(&self, trial: &Trial, next: impl Fn() -> String) {
        self.assert_old_or_new(trial);
        let (label, is_mixed) = (&trial.label, ![&self.old, &self.new].contains(&&trial.files));
        if trial.status.is_some_and(|status| status != 0) && trial.files != self.old {
            assert!(trial.fault == Fault::Gone && trial.said.contains("some files"), "{label}");
        }
        if is_mixed || !temporaries(&self.root).is_empty() {
            age_temporaries(&self.root);
            let said = next();
            assert_eq!(said.contains("has now been finished"), is_mixed, "{said}\nafter {label}");
            assert!(
                visible(&self.root) == *if is_mixed { &self.new } else { &trial.files },
                "{label}"
            );
            assert_eq!(temporaries(&self.root), [""; 0], "{label}");
        }
    }

    /// What a power cut needs: a file is synced before it gets its name, and its folder afterwards.
    pub fn assert_durable(&self) {
        let is_sync_of = |call: &Call, path: &Path| call.name == "sync" && call.paths[0] == path;
        for (at, Call { name, paths: [from, to] }) in self.calls.iter().enumerate() {
            let named = match name.as_str() {
                "rename" | "link" => to,
                "mkdir" => from,
                _ => continue,
            };
            if is_temporary(&named.to_string_lossy()) {
                continue;
            }
            for (written, call) in self.calls[..at].iter().enumerate() {
                let (path, since) = (&call.paths[0], &self.calls[written..at]);
                let needs_sync = call.name == "write" && path.starts_with(from);
                assert!(!needs_sync || since.iter().any(|it| is_sync_of(it, path)), "{path:?}");
            }
            let folder = named.parent().unwrap();
            assert!(self.calls[at..].iter().any(|call| is_sync_of(call, folder)), "{named:?}");
        }
    }
}
