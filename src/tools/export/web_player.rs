//! The runtime for browsers, which is built once on the author's machine.
//!
//! The command carries its own source. So it builds a player of just its own version, however it was
//! installed, and whether or not the checkout or Cargo's copy of it is still there.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use include_dir::{Dir, include_dir};
use serde_json::Value;

use crate::content::bundle;
use crate::content::format::{Files, is_litter};
use crate::platform::files::{cause, read_limited, write_atomically, write_new_folder};

const TARGET: &str = "wasm32-unknown-unknown";
const MOST_BYTES: usize = 64 << 20;

static SOURCES: [(&str, Dir); 3] = [
    ("src", include_dir!("$CARGO_MANIFEST_DIR/src")),
    ("assets/fonts", include_dir!("$CARGO_MANIFEST_DIR/assets/fonts")),
    ("assets/library", include_dir!("$CARGO_MANIFEST_DIR/assets/library")),
];

pub struct WebPlayer {
    pub wasm: Vec<u8>,
    /// miniquad's script, from the version of it that is in `wasm`.
    pub gl_js: Vec<u8>,
}

/// Where the player is kept.
pub fn path() -> Result<PathBuf, String> {
    let usual = || Some(directories::BaseDirs::new()?.cache_dir().join("wireplay/web-player.bin"));
    let chosen = std::env::var_os("WIREPLAY_WEB_PLAYER").filter(|path| !path.is_empty());
    chosen.map(PathBuf::from).or_else(usual).ok_or_else(|| {
        "there is no home folder to keep the web player in; set WIREPLAY_WEB_PLAYER to a file"
            .into()
    })
}

impl WebPlayer {
    pub fn open(path: &Path) -> Result<Self, String> {
        if path.symlink_metadata().is_err() {
            return Err("the web player has not been built yet".into());
        }
        let shown = path.display();
        let bytes = read_limited(path, MOST_BYTES)
            .map_err(|cause| format!("cannot read the web player {shown}: {cause}"))?;
        let mut parts = bundle::unpack(&bytes).unwrap_or_default().contents;
        let parts = ["version", "player.wasm", "gl.js"].map(|name| parts.remove(name));
        let [Some(built_by), Some(wasm), Some(gl_js)] = parts else {
            return Err(format!("the web player {shown} is damaged"));
        };
        let (built_by, own) = (String::from_utf8_lossy(&built_by), version());
        if built_by != own {
            let built_by = built_by.escape_debug();
            return Err(format!(
                "the web player {shown} is for wireplay {built_by}, and this is {own}"
            ));
        }
        Ok(Self { wasm: wasm.into(), gl_js: gl_js.into() })
    }

    pub fn save(self, path: &Path) -> Result<(), String> {
        let mut parts = Files::new();
        parts
            .insert("version", version())
            .insert("player.wasm", self.wasm)
            .insert("gl.js", self.gl_js);
        // If this fails, so does the write, which says why.
        let _ = path.parent().map(fs::create_dir_all);
        write_atomically(path, &bundle::pack(&parts))
    }

    /// Runs Cargo, which shows its progress on standard error.
    pub fn build() -> Result<Self, String> {
        let scratch = tempfile::tempdir()
            .map_err(|error| format!("cannot make a temporary folder: {}", cause(&error)))?;
        let mut package = sources();
        package
            .insert("Cargo.toml", library_manifest(include_str!("../../../Cargo.toml")))
            .insert("Cargo.lock", include_str!("../../../Cargo.lock"));
        let folder = scratch.path().join("wireplay");
        write_new_folder(&folder, &package)?;
        add_target(&folder)?;
        let mut cargo = Command::new("cargo");
        cargo
            .args(["rustc", "--lib", "--crate-type=cdylib", "--locked", "--profile=web"])
            .args(["--no-default-features", "--features=window", "--target", TARGET])
            .arg("--message-format=json-render-diagnostics")
            // Or the linker pads each address and each function's index to five bytes.
            .args(["--", "-Clink-arg=--compress-relocations"])
            .env("CARGO_ENCODED_RUSTFLAGS", compiler_flags());
        let messages = output(cargo.current_dir(&folder))?;
        let messages: Vec<Value> = messages.lines().flat_map(serde_json::from_str).collect();
        let path_in = |library: &str, pointer: &str| {
            let message = messages.iter().find(|message| message["target"]["name"] == library);
            Path::new(message.and_then(|it| it.pointer(pointer)?.as_str()).unwrap_or(library))
                .to_owned()
        };
        let read = |path: PathBuf| {
            read_limited(&path, MOST_BYTES)
                .map_err(|cause| format!("cannot read {}: {cause}", path.display()))
        };
        Ok(Self {
            wasm: read(path_in("wireplay", "/filenames/0"))?,
            gl_js: read(path_in("miniquad", "/manifest_path").with_file_name("js/gl.js"))?,
        })
    }
}

fn sources() -> Files {
    let mut files = Files::new();
    for (name, folder) in &SOURCES {
        let contents = super::embedded(folder).contents.into_iter();
        let contents = contents.filter(|(path, _)| !path.split('/').any(is_litter));
        files.contents.extend(contents.map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
    }
    files
}

/// Builds between two releases have one number, so a checksum of the source is a part of it.
fn version() -> String {
    let mut checksum = crc32fast::Hasher::new();
    sources().contents.values().for_each(|bytes| checksum.update(bytes));
    format!("{}+{:08x}", env!("CARGO_PKG_VERSION"), checksum.finalize())
}

/// The manifest without the targets whose files are not carried, and in no workspace but its own.
fn library_manifest(manifest: &str) -> String {
    let mut is_kept = true;
    let lines = manifest.lines().filter(|line| {
        if line.starts_with('[') {
            is_kept = !line.starts_with("[[");
        }
        is_kept && !line.starts_with("build = ")
    });
    lines.chain(["[workspace]"]).flat_map(|line| [line, "\n"]).collect()
}

/// Panic messages hold the paths of source files, which would publish the name of the author's home folder.
fn compiler_flags() -> OsString {
    let chosen = ["CARGO_HOME", "RUSTUP_HOME", "CARGO_TARGET_DIR"].map(std::env::var_os);
    let folders = chosen.into_iter().flatten().chain(std::env::home_dir().map(Into::into));
    let flag = |folder: OsString| {
        OsString::from_iter(["--remap-path-prefix=".into(), folder, "=~".into()])
    };
    Vec::from_iter(folders.filter(|folder| !folder.is_empty()).map(flag)).join("\x1f".as_ref())
}

/// Has rustup add the standard library for WebAssembly, unless it is there.
fn add_target(folder: &Path) -> Result<(), String> {
    let mut rustc = Command::new("rustc");
    let library =
        output(rustc.args(["--print=target-libdir", "--target", TARGET]).current_dir(folder))
            .map_err(|cause| {
                format!("{cause}; the web player is built with Rust, from https://rustup.rs")
            })?;
    if Path::new(library.trim()).is_dir() {
        return Ok(());
    }
    output(Command::new("rustup").args(["target", "add", TARGET]).current_dir(folder))
        .map(drop)
        .map_err(|cause| format!("the Rust target {TARGET} is not installed, and {cause}"))
}

fn output(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().to_string_lossy().into_owned();
    match command.stderr(Stdio::inherit()).output() {
        Ok(ran) if ran.status.success() => Ok(String::from_utf8_lossy(&ran.stdout).into()),
        Ok(_) => Err(format!("`{program}` has failed")),
        Err(error) => Err(format!("`{program}` cannot be run: {}", cause(&error))),
    }
}
