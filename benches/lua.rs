//! Times each game under `workloads/` beside its twin in Lua 5.4: `cargo bench --bench lua`.

use std::process::Command;
use std::time::{Duration, Instant};

const WORKLOADS: [(&str, &str); 5] =
    [("loop", "0"), ("calls", "0"), ("table", "0"), ("objects", "300"), ("sand", "200")];
const RUNS: usize = 41;

/// The time that a whole process takes, and what it prints.
fn timed(command: &mut Command) -> (Duration, Vec<u8>) {
    let start = Instant::now();
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed");
    (start.elapsed(), output.stdout)
}

fn main() {
    println!("{:8} {:>10} {:>10} {:>6}", "", "wireplay", "Lua 5.4", "ratio");
    for (name, steps) in WORKLOADS {
        let game = format!("{}/benches/workloads/{name}", env!("CARGO_MANIFEST_DIR"));
        let (mut ours, mut lua) = (Duration::MAX, Duration::MAX);
        // Taking turns spreads a busy machine's noise over both.
        for _ in 0..RUNS {
            let (time, printed) = timed(Command::new(env!("CARGO_BIN_EXE_wireplay")).args([
                &game,
                "--headless",
                "--steps",
                steps,
            ]));
            let (lua_time, expected) = timed(Command::new("lua5.4").arg(format!("{game}.lua")));
            assert_eq!(printed, expected, "{name} gives another answer than its twin");
            (ours, lua) = (ours.min(time), lua.min(lua_time));
        }
        println!("{name:8} {ours:>10.1?} {lua:>10.1?} {:>6.2}", ours.div_duration_f64(lua));
    }
}
