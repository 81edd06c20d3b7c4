//! Times each game under `workloads/` beside its twin in Lua 5.4 and, where it is installed, LuaJIT:
//! `cargo bench --bench lua [WORKLOAD…]`.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};

const BINARY: &str = env!("CARGO_BIN_EXE_wireplay");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Each workload's name, its steps and what it does.
const WORKLOADS: &str = include_str!("workloads/steps.json");
const PEERS: [(&str, &[&str]); 3] =
    [("Lua 5.4", &["lua5.4"]), ("LuaJIT -joff", &["luajit", "-joff"]), ("LuaJIT", &["luajit"])];
const RUNS: usize = 7;

/// The time that a whole process takes and what it prints, if it can be run at all.
fn timed(words: &[&str]) -> Option<(Duration, Vec<u8>)> {
    let start = Instant::now();
    let output = Command::new(words[0]).args(&words[1..]).output().ok()?;
    output.status.success().then(|| (start.elapsed(), output.stdout))
}

/// Gives wireplay's time over that of each peer that can run the twin.
fn compare(name: &str, steps: &str) -> [Option<f64>; PEERS.len()] {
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
    let ratios = theirs.map(|theirs| theirs.map(|it| ours.div_duration_f64(it)));
    println!("{name:8} {ours:>9.0?} {lua:>9.0?}{}", columns(ratios));
    ratios
}

fn columns(ratios: [Option<f64>; PEERS.len()]) -> String {
    ratios.map(|ratio| ratio.map_or(format!("{:>14}", "-"), |it| format!("{it:14.2}"))).concat()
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
    let workloads: Map<String, Value> = serde_json::from_str(WORKLOADS).expect("it is JSON");
    let wanted = workloads.iter().filter(|(name, _)| is_wanted(name));
    let all = Vec::from_iter(wanted.map(|(name, it)| compare(name, &it["steps"].to_string())));
    let of_peer = |peer: usize| all.iter().filter_map(move |ratios| ratios[peer]);
    let sum_of_logs = |peer| of_peer(peer).map(libm::log).reduce(|a, b| a + b);
    let mean = |peer| Some(libm::exp(sum_of_logs(peer)? / of_peer(peer).count() as f64));
    println!("{:28}{}", "Geometric mean", columns(std::array::from_fn(mean)));
    println!(
        "{:28}{}",
        "Worst",
        columns(std::array::from_fn(|peer| of_peer(peer).reduce(f64::max)))
    );
    if is_wanted("puzzle") {
        sort_the_puzzle();
    }
}
