//! Recording and replaying cost what changes, and a long recording is replayed in little memory.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use wireplay::{Game, Script};

use crate::games::{drift, in_rows, maker};
use crate::measure::{answer, in_own_process, peak, timed};

const STEPS: u32 = 20_000;
const RUNS: usize = 3;

/// Writes a game with one object that changes in every step, and `count` of something that never does.
fn write_game(folder: &Path, sort: &str, count: u32) {
    let of = |wanted: &str| if sort == wanted { count } else { 0 };
    let rows = vec![json!({ "price": 1 }); of("table rows") as usize];
    let mut game = json!({
        "format": 1,
        "name": "Scale",
        "variables": { "list": { "type": "list<number>" } },
        "tables": { "Shop": { "columns": { "price": "number" }, "rows": rows } },
        "objects": { "Main": { "components": ["MakeIdler", "Fill", "Drift"] }, "Idler": { "components": ["Idle"] } },
        "scene": [{ "object": "Main", "name": "Main" }]
    });
    let fill = json!({ "expr": format!("filled({}, 1)", of("list items")) });
    let mut nodes = json!({
        "start": { "type": "on_start", "next": "fill" },
        "fill": { "type": "set_variable", "variable": "$list", "value": fill }
    });
    if sort == "cells, paused" {
        game["grid"] = json!({ "size": [count.isqrt().max(1), count.isqrt().max(1)] });
        (nodes["fill"]["next"], nodes["rest"]) = (json!("rest"), json!({ "type": "pause_grid" }));
    }
    let components = [
        maker("Idler", of("objects"), in_rows()),
        json!({ "component": "Fill", "nodes": nodes }),
        json!({ "component": "Idle", "instance": { "lives": 3, "name": "idle" }, "nodes": {} }),
        drift(),
    ];
    std::fs::create_dir_all(folder.join("components")).unwrap();
    std::fs::create_dir_all(folder.join("tests")).unwrap();
    std::fs::write(folder.join("game.json"), game.to_string()).unwrap();
    for (number, mut component) in components.into_iter().enumerate() {
        component["format"] = Value::from(1);
        std::fs::write(folder.join(format!("components/{number}.json")), component.to_string())
            .unwrap();
    }
}

/// Runs the binary in a game's folder, and gives the seconds that it took.
fn run(binary: &str, folder: &Path, arguments: &[&str]) -> f64 {
    let start = std::time::Instant::now();
    let output = Command::new(binary).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    start.elapsed().as_secs_f64()
}

fn replay(folder: &Path) -> f64 {
    let game = Game::open(folder).unwrap();
    let script = Script::open(&game, folder.join("tests/take.json")).unwrap();
    let mut play = game.start(script.seed());
    timed(|| script.run(&mut play).unwrap()).0
}

/// The microseconds that a step takes to record and to replay, less what the start takes.
fn step_times(binary: &str, sort: &str, count: u32) -> [f64; 2] {
    let folder = tempfile::tempdir().unwrap();
    write_game(folder.path(), sort, count);
    let [short, long] = [STEPS, 2 * STEPS].map(|steps| {
        let arguments =
            [".", "--headless", "--steps", &steps.to_string(), "--record", "tests/take.json"];
        let least = |time: &dyn Fn() -> f64| (0..RUNS).map(|_| time()).fold(f64::MAX, f64::min);
        [least(&|| run(binary, folder.path(), &arguments)), least(&|| replay(folder.path()))]
    });
    [0, 1].map(|at| (long[at] - short[at]) * 1e6 / f64::from(STEPS))
}

/// A recording as the first release wrote it, of 31 MB, in which the pointer moves in every step.
fn write_long_recording(folder: &Path) {
    let mut play = Game::open(folder).unwrap().start(0);
    let mut text = String::from("{ \"format\": 1, \"script\": [");
    while text.len() < 31_000_000 {
        play.step();
        let (x, checksum) = (play.steps() % 900, play.checksum());
        let _ = write!(text, "\n    {{ \"pointer_move\": [{x}, 600] }},");
        let _ = write!(text, "\n    {{ \"steps\": 1, \"checksums\": \"{checksum:08x}\" }},");
    }
    std::fs::write(folder.join("tests/take.json"), text + "\n] }\n").unwrap();
}

pub fn replay_alone(folder: &str) {
    replay(Path::new(folder));
    answer(&[peak()]);
}

pub fn report() {
    let Some(binary) = option_env!("CARGO_BIN_EXE_wireplay") else {
        return println!("Recording needs the feature `cli`.");
    };
    println!(
        "{:32} {:>12} {:>8} {:>12} {:>8}",
        "A step beside idle things", "recorded", "ratio", "replayed", "ratio"
    );
    let alone = step_times(binary, "nothing", 0);
    let crowds = [
        ("objects", 10_000),
        ("objects", 100_000),
        ("list items", 1_000_000),
        ("table rows", 100_000),
        ("cells, paused", 1_000_000),
    ];
    let times =
        crowds.map(|(sort, count)| (format!("{count} {sort}"), step_times(binary, sort, count)));
    for (name, [recorded, replayed]) in [("none".into(), alone)].into_iter().chain(times) {
        let ratios = [recorded / alone[0], replayed / alone[1]];
        println!(
            "{name:32} {recorded:>9.2} µs {:>8.2} {replayed:>9.2} µs {:>8.2}",
            ratios[0], ratios[1]
        );
    }

    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    write_game(folder, "nothing", 0);
    write_long_recording(folder);
    println!("\n{:32} {:>12} {:>12}", "Replaying two hours", "file", "peak");
    for form in ["in the older form", "after `test --update`"] {
        let size = std::fs::metadata(folder.join("tests/take.json")).unwrap().len() as f64 / 1e6;
        let [peak] = in_own_process(&["replay", folder.to_str().unwrap()]);
        println!("{form:32} {size:>9.1} MB {peak:>9.1} MB");
        run(binary, folder, &["test", ".", "--update"]);
    }
}
