//! Times loading and running chains of 5,000 and of 50,000 nodes, and fails if ten times the nodes
//! take fifteen times as long: `cargo bench --bench chain`.

#[path = "../tests/bad_input/shapes.rs"]
mod shapes;

use std::time::Duration;

use cpu_time::ProcessTime;
use serde_json::json;
use shapes::{SHAPES, Shape};
use wireplay::{Effect, Files, Game};

const LENGTHS: [usize; 2] = [5000, 50_000];
const MOST_GROWTH: f64 = 15.0;
const RUNS: usize = 7;

fn files(shape: &Shape, length: usize) -> (Files, usize) {
    let game = json!({ "format": 1, "name": "Chain", "variables": { "n": 0 },
        "objects": { "Main": { "components": ["Main"] } }, "scene": [{ "object": "Main" }] });
    let (mut files, graph) = (Files::new(), shape.graph(length));
    files.insert("game.json", game.to_string()).insert("components/main.json", &*graph);
    (files, graph.len())
}

fn load_and_run(files: &Files, prints: String) -> Duration {
    let start = ProcessTime::now();
    let game = Game::load(files).unwrap_or_else(|report| panic!("{report}"));
    assert_eq!(game.start(0).take_effects(), [Effect::Log(prints)]);
    start.elapsed()
}

fn main() {
    println!("{:22} {:>8} {:>10} {:>10} {:>6}", "CPU time", "file", "5,000", "50,000", "ratio");
    let mut steepest: f64 = 0.0;
    for shape in &SHAPES {
        let games = LENGTHS.map(|length| files(shape, length));
        let mut times = [Duration::MAX; 2];
        // Taking turns spreads a busy machine's noise over both.
        for size in (0..RUNS).flat_map(|_| [0, 1]) {
            times[size] =
                times[size].min(load_and_run(&games[size].0, shape.prints(LENGTHS[size])));
        }
        let ([short, long], megabytes) = (times, games[1].1 as f64 / 1e6);
        let growth = long.div_duration_f64(short);
        println!(
            "{:22} {megabytes:>5.1} MB {short:>10.2?} {long:>10.2?} {growth:>6.1}",
            shape.name
        );
        steepest = steepest.max(growth);
    }
    assert!(steepest < MOST_GROWTH, "ten times the nodes took {steepest:.1} times as long");
}
