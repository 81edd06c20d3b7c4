//! Times loading and running chains of 5,000 and of 50,000 nodes, and fails if ten times the nodes
//! take fifteen times as long: `cargo bench --bench chain`.

#[expect(dead_code, reason = "memory is not measured here")]
#[path = "scale/measure.rs"]
mod measure;
#[path = "../tests/safety/bad_input/shapes.rs"]
mod shapes;

use measure::{ALONE, answer, in_own_process, median_pair, timed};
use serde_json::json;
use shapes::{SHAPES, Shape};
use wireplay::{Effect, Files, Game};

const LENGTHS: [usize; 2] = [5000, 50_000];
const MOST_GROWTH: f64 = 15.0;
const RUNS: usize = 11;

fn files(shape: &Shape, length: usize) -> Files {
    let game = json!({ "format": 1, "name": "Chain", "variables": { "n": 0 },
        "objects": { "Main": { "components": ["Main"] } }, "scene": [{ "object": "Main" }] });
    let (mut files, graph) = (Files::new(), shape.graph(length));
    files.insert("game.json", game.to_string()).insert("components/main.json", &*graph);
    files
}

/// Answers with the seconds that it takes.
fn load_and_run(shape: &Shape, length: usize) {
    let files = files(shape, length);
    let (seconds, effects) = timed(|| {
        let game = Game::load(&files).unwrap_or_else(|report| panic!("{report}"));
        game.start(0).take_effects()
    });
    assert_eq!(effects, [Effect::Log(shape.prints(length))]);
    answer(&[seconds]);
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [ALONE, name, length] = arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        let shape = SHAPES.iter().find(|shape| shape.name == name).unwrap();
        return load_and_run(shape, length.parse().unwrap());
    }
    println!("{:22} {:>8} {:>10} {:>10} {:>6}", "CPU time", "file", "5,000", "50,000", "ratio");
    let mut steepest: f64 = 0.0;
    for shape in &SHAPES {
        // Each starts cold, as a game does.
        let time = |length: usize| 1e3 * in_own_process::<1>(&[shape.name, &length.to_string()])[0];
        let [short, long] = median_pair((0..RUNS).map(|_| LENGTHS.map(time)));
        let megabytes = shape.graph(LENGTHS[1]).len() as f64 / 1e6;
        let growth = long / short;
        println!(
            "{:22} {megabytes:>5.1} MB {short:>7.1} ms {long:>7.1} ms {growth:>6.1}",
            shape.name
        );
        steepest = steepest.max(growth);
    }
    assert!(steepest < MOST_GROWTH, "ten times the nodes took {steepest:.1} times as long");
}
