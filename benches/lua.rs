//! Times each game under `workloads/` beside its twin in Lua 5.4 and, where it is installed, LuaJIT:
//! `cargo bench --bench lua [WORKLOAD…]`.

use std::process::Command;
use std::time::{Duration, Instant};

const BINARY: &str = env!("CARGO_BIN_EXE_wireplay");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Each with its steps.
const WORKLOADS: [(&str, &str); 12] = [
    ("loop", "0"),
    ("calls", "0"),
    ("table", "0"),
    ("objects", "300"),
    ("sand", "200"),
    ("events", "1000"),
    ("timers", "1000"),
    ("waits", "500"),
    ("churn", "400"),
    ("lists", "100"),
    ("vectors", "300"),
    ("boards", "300"),
];
const PEERS: [(&str, &[&str]); 3] =
    [("Lua 5.4", &["lua5.4"]), ("LuaJIT -joff", &["luajit", "-joff"]), ("LuaJIT", &["luajit"])];
const RUNS: usize = 11;

/// The time that a whole process takes and what it prints, if it can be run at all.
fn timed(words: &[&str]) -> Option<(Duration, Vec<u8>)> {
    let start = Instant::now();
    let output = Command::new(words[0]).args(&words[1..]).output().ok()?;
    output.status.success().then(|| (start.elapsed(), output.stdout))
}

fn compare(name: &str, steps: &str) {
    let (game, twin) = (
        format!("{ROOT}/benches/workloads/{name}"),
        format!("{ROOT}/benches/workloads/{name}.lua"),
    );
    let (mut ours, mut theirs) = (Duration::MAX, [None; PEERS.len()]);
    // Taking turns spreads a busy machine's noise over all.
    for _ in 0..RUNS {
        let (time, printed) =
            timed(&[BINARY, &game, "--headless", "--steps", steps]).expect("the game runs");
        ours = ours.min(time);
        for ((peer, command), least) in PEERS.iter().zip(&mut theirs) {
            let Some((time, expected)) = timed(&[command, &[twin.as_str()][..]].concat()) else {
                continue;
            };
            assert_eq!(printed, expected, "{name} gives another answer than {peer}");
            *least = Some(least.unwrap_or(time).min(time));
        }
    }
    let lua = theirs[0].expect("lua5.4 runs the twin");
    let ratio = |theirs: Option<Duration>| {
        theirs.map_or("-".into(), |it| format!("{:.2}", ours.div_duration_f64(it)))
    };
    let [a, b, c] = theirs.map(ratio);
    println!("{name:8} {ours:>9.0?} {lua:>9.0?} {a:>13} {b:>13} {c:>13}");
}

/// The puzzle has no twin, so its sort is set beside the same steps with no sort.
fn sort_the_puzzle() {
    let (game, script) = (
        format!("{ROOT}/graphs/picture-puzzle"),
        format!("{ROOT}/benches/workloads/puzzle-sort.json"),
    );
    let least =
        |words: &[&str]| (0..RUNS).filter_map(|_| timed(words)).min().expect("the puzzle runs");
    let (sorting, printed) = least(&[BINARY, &game, "--headless", "--script", &script]);
    let steps = String::from_utf8_lossy(&printed).trim().to_string();
    let (idle, _) = least(&[BINARY, &game, "--headless", "--steps", &steps]);
    println!(
        "\nThe puzzle sorts 64 pieces in {steps} steps, which take {sorting:.0?}; as many idle steps take {idle:.0?}."
    );
}

fn main() {
    let named: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str| named.is_empty() || named.iter().any(|wanted| wanted == name);
    let [a, b, c] = PEERS.map(|(peer, _)| format!("/{peer}"));
    println!("{:8} {:>9} {:>9} {a:>13} {b:>13} {c:>13}", "", "wireplay", "Lua 5.4");
    WORKLOADS
        .iter()
        .filter(|(name, _)| is_wanted(name))
        .for_each(|(name, steps)| compare(name, steps));
    if is_wanted("puzzle") {
        sort_the_puzzle();
    }
}
