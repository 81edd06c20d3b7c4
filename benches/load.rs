//! Times loading, checking and lowering Picture Puzzle beside `serde_json` parsing the same files:
//! `cargo bench --bench load`.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use serde_json::Value;
use wireplay::{Files, Game};

const RUNS: usize = 200;
const COLD_RUNS: usize = 10;

/// Adds every file below `folder`, by its path from `root`.
fn read_all(root: &Path, folder: &Path, files: &mut Vec<(String, Vec<u8>)>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            read_all(root, &path, files);
        } else {
            let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
            files.push((name, std::fs::read(path).unwrap()));
        }
    }
}

/// The CPU time that it takes to make something, without that of dropping it.
fn timed<T>(make: impl FnOnce() -> T) -> Duration {
    let start = ProcessTime::now();
    let _made = black_box(make());
    start.elapsed()
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("graphs/picture-puzzle");
    let (mut contents, mut files) = (Vec::new(), Files::new());
    read_all(&root, &root, &mut contents);
    contents.iter().for_each(|(path, bytes)| _ = files.insert(path, bytes.clone()));
    // Loading may read the tests too, for its warnings, but `serde_json` is not given them.
    contents.retain(|(path, _)| path.ends_with(".json") && !path.starts_with("tests/"));

    let load = || Game::load(&files).unwrap_or_else(|report| panic!("{report}"));
    let parse = || -> Vec<Value> {
        contents.iter().map(|(_, bytes)| serde_json::from_slice(bytes).unwrap()).collect()
    };
    // Pictures are decoded on several threads, so a cold start is timed by the clock as well.
    let (mut cold, mut cold_by_clock) = (Duration::MAX, Duration::MAX);
    for _ in 0..COLD_RUNS {
        let start = Instant::now();
        cold = cold.min(timed(load));
        cold_by_clock = cold_by_clock.min(start.elapsed());
    }
    // Pictures are not decoded again while a game holds them.
    let _held = load();
    let (mut parsing, mut loading) = (Duration::MAX, Duration::MAX);
    // Taking turns spreads a busy machine's noise over both.
    for _ in 0..RUNS {
        (parsing, loading) = (parsing.min(timed(parse)), loading.min(timed(load)));
    }

    let bytes: usize = contents.iter().map(|(_, bytes)| bytes.len()).sum();
    println!("{} files, {bytes} bytes", contents.len());
    println!("{:28} {:>10} {:>6}", "", "CPU time", "ratio");
    for (what, time) in [
        ("serde_json", parsing),
        ("loading, checking, lowering", loading),
        ("decoding the pictures", cold.saturating_sub(loading)),
        ("a cold start, by the clock", cold_by_clock),
    ] {
        println!("{what:28} {time:>10.2?} {:>6.1}", time.div_duration_f64(parsing));
    }
}
