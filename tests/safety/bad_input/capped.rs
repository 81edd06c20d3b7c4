//! Runs the binary under caps on memory, stack and time.

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::{BINARY, Ran, Scratch};

pub const GRAPH: &str = "game/components/main.json";
pub const CHECK: &[&str] = &["check", "game"];
pub const RUN: &[&str] = &["game", "--headless"];

const MEMORY_KIB: usize = 4 << 20;
const CPU_SECONDS: u64 = 120;
/// As on Windows, which has the least.
const STACK_KIB: usize = 1024;
/// A process that waits on a pipe uses no CPU time.
const PATIENCE: Duration = Duration::from_secs(900);

impl Scratch {
    /// Colours are on, as for a terminal. `WIREPLAY_BINARY` may name another build.
    #[track_caller]
    pub fn capped(&self, arguments: &[&str]) -> Ran {
        let binary = std::env::var("WIREPLAY_BINARY").ok();
        // Unoptimised frames are several times as large.
        let stack = STACK_KIB * if binary.is_none() && cfg!(debug_assertions) { 4 } else { 1 };
        let caps = format!("ulimit -t {CPU_SECONDS}; ulimit -s {stack}; ulimit -v {MEMORY_KIB}");
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.path(name));
        let mut child = Command::new("sh")
            .args(["-c", &format!("{{ {caps}; }} 2>/dev/null; exec \"$0\" \"$@\"")])
            .arg(binary.as_deref().unwrap_or(BINARY))
            .args(arguments)
            .current_dir(self.path(""))
            .env("CLICOLOR_FORCE", "1")
            .env_remove("NO_COLOR")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .stdin(Stdio::null())
            .stdout(File::create(&stdout).unwrap())
            .stderr(File::create(&stderr).unwrap())
            .spawn()
            .unwrap();
        let started = Instant::now();
        while child.try_wait().unwrap().is_none() {
            if started.elapsed() > PATIENCE {
                child.kill().unwrap();
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        let status = child.wait().unwrap();
        let [stdout, stderr] =
            [stdout, stderr].map(|path| without_colors(&std::fs::read_to_string(path).unwrap()));
        match status.code() {
            Some(status @ 0..=2) => Ran { status, stdout, stderr },
            _ => panic!("{arguments:?} ended with {status}:\n{stderr}"),
        }
    }
}

/// Removes the colours that wireplay uses, and no other escape.
fn without_colors(text: &str) -> String {
    let codes = [0, 1].into_iter().chain(31..=37).chain(91..=97);
    codes.fold(text.into(), |text, code| text.replace(&format!("\x1b[{code}m"), ""))
}

/// A game that runs `node` at its start.
pub fn doing(declared: Value, node: Value) -> Scratch {
    Scratch::with_game(
        declared,
        json!({ "start": { "type": "on_start", "next": "it" }, "it": node }),
    )
}

pub fn printing(expression: &str) -> Scratch {
    let variables = json!({ "variables": { "n": 0, "thing": { "type": "any" } } });
    doing(variables, json!({ "type": "log", "value": { "expr": expression } }))
}

pub fn declaring(declared: Value) -> Scratch {
    Scratch::with_game(declared, json!({}))
}

pub fn with_script(scratch: Scratch, commands: Value) -> Scratch {
    scratch.write("game/tests/t.json", json!({ "format": 1, "script": commands }).to_string());
    scratch
}

/// A JSON object with the keys `k0`, `k1` and so on.
pub fn numbered(count: usize, value: impl Fn(usize) -> Value) -> Value {
    (0..count).map(|at| (format!("k{at}"), value(at))).collect()
}

/// A black PNG file.
pub fn png(width: usize, height: usize) -> Vec<u8> {
    let (mut file, picture) = (Vec::new(), image::GrayImage::new(width as u32, height as u32));
    picture.write_to(&mut std::io::Cursor::new(&mut file), image::ImageFormat::Png).unwrap();
    file
}

/// A WAV file with a byte for each sample.
pub fn wav(rate: usize, channels: usize, frames: usize) -> Vec<u8> {
    let [rate, channels, bytes] = [rate, channels, frames * channels].map(|number| number as u32);
    let layout = [16, 1 | channels << 16, rate, rate * channels, channels | 8 << 16];
    let mut file = [b"RIFF", &(36 + bytes).to_le_bytes()[..], b"WAVEfmt "].concat();
    file.extend(
        layout.into_iter().flat_map(u32::to_le_bytes).chain(*b"data").chain(bytes.to_le_bytes()),
    );
    [file, vec![128; bytes as usize]].concat()
}
