//! Once a game has settled, its steps allocate nothing.

use wireplay::Game;

/// Games under `benches/workloads/`, with the steps that each takes to settle and the steps that are
/// then counted. Those must end before the game prints its answer.
const WORKLOADS: &[(&str, u32, u32)] = &[
    ("objects", 2, 10),
    ("sand", 2, 10),
    ("events", 2, 10),
    ("timers", 250, 20),
    ("waits", 250, 20),
    ("churn", 20, 10),
    ("vectors", 2, 10),
    ("boards", 2, 10),
];

#[test]
fn a_steady_step_of_each_workload_allocates_nothing() {
    for &(name, settling, counted) in WORKLOADS {
        let folder = format!("{}/benches/workloads/{name}", env!("CARGO_MANIFEST_DIR"));
        let mut play = Game::open(folder).unwrap_or_else(|report| panic!("{report}")).start(0);
        (0..settling).for_each(|_| play.step());
        let allocations = allocation_counter::measure(|| (0..counted).for_each(|_| play.step()));
        assert_eq!(play.errors().len(), 0, "{name} has run errors");
        assert_eq!(allocations.count_total, 0, "{name} allocates");
    }
}
