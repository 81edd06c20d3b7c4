//! Sweeps each limit upward. Wherever that stops a flow, the state stays sound, and tracing changes nothing.

use super::trial::{Record, Trial};
use super::{scaled, seeds};
use crate::base::Limits;
use crate::format::shipped_games;
use crate::{TraceLevel, TraceOptions};

#[derive(Clone, Copy)]
struct Limit {
    name: &'static str,
    field: fn(&mut Limits) -> &mut u64,
}

const WORK: Limit = Limit { name: "work", field: |limits| &mut limits.work };
const VISIT: Limit = Limit { name: "visit", field: |limits| &mut limits.visit };
const DEPTH: Limit = Limit { name: "depth", field: |limits| &mut limits.depth };
const WAITS: Limit = Limit { name: "waits", field: |limits| &mut limits.waits };
const BYTES: Limit = Limit { name: "bytes", field: |limits| &mut limits.bytes };
const OBJECTS: Limit = Limit { name: "objects", field: |limits| &mut limits.objects };
const ITEMS: Limit = Limit { name: "items", field: |limits| &mut limits.items };
const TEXT: Limit = Limit { name: "text", field: |limits| &mut limits.text };

impl Trial {
    fn cut_to(mut self, steps: usize) -> Self {
        self.inputs.truncate(steps);
        self.records.truncate(steps + 1);
        self
    }

    /// Goes up from `least` until the limit stops nothing, and gives how many values did stop a flow.
    /// The gaps grow with the value, and are smaller for a greater `fineness`.
    fn sweep(&mut self, Limit { name, field }: Limit, least: u64, fineness: u64) -> u64 {
        let (mut value, mut stops) = (least, 0);
        let (usual, title) = (self.game.catalog().limits, self.name.clone());
        let options = TraceOptions { level: TraceLevel::Events, ..TraceOptions::default() };
        // Only the work that is left differs under a limit that is not passed.
        let results = |records: &[Record]| Vec::from_iter(records.iter().map(|it| Record { work_left: 0, ..it.clone() }));
        loop {
            self.name = format!("{title} with a `{name}` of {value}");
            self.game.alter_limits(|limits| *field(limits) = value);
            let plain = self.play(self.game.start(self.seed), |_, _| {});
            let traced = self.play(self.game.start_traced(self.seed, options.clone()), |_, _| {});
            self.assert_same("traced", &plain, &traced);

            let unstopped = plain.iter().zip(&self.records).take_while(|(a, b)| a.errors == b.errors).count();
            if unstopped == plain.len() && results(&plain) == results(&self.records) {
                self.name = title;
                self.game.alter_limits(|limits| *limits = usual);
                return stops;
            }
            assert!(value < *field(&mut { usual }), "{}: it still differs", self.name);
            (value, stops) = (value + 1 + (value - least) / fineness, stops + 1);
        }
    }
}

#[test]
fn every_work_limit_from_zero_leaves_a_generated_game_sound() {
    let sweep = |seed, fineness| Trial::generated(seed).cut_to(3).sweep(WORK, 0, fineness);
    let every: u64 = seeds(1).map(|seed| sweep(seed, u64::MAX)).sum();
    let some: u64 = seeds(6).map(|seed| sweep(seed + 500_000, 5)).sum();
    println!("{} limits stopped a flow", every + some);
    assert!(every > 20 && some > 60, "{every} and {some}");
}

#[test]
fn every_other_limit_leaves_a_generated_game_sound() {
    // A game with more than these from the start would not load.
    let limits = [(DEPTH, 0), (WAITS, 0), (OBJECTS, 5), (ITEMS, 4), (TEXT, 5), (BYTES, 0)];
    let mut stops = limits.map(|(limit, _)| (limit.name, 0));
    for seed in seeds(4) {
        let mut trial = Trial::generated(seed).cut_to(5);
        for (&(limit, least), (_, stops)) in limits.iter().zip(&mut stops) {
            *stops += trial.sweep(limit, least, 2);
        }
    }
    println!("limits that stopped a flow: {stops:?}");
    assert!(stops.iter().all(|&(_, stops)| stops > 0), "{stops:?}");
}

#[test]
fn low_limits_leave_a_shipped_game_sound() {
    for name in shipped_games() {
        let time = std::time::Instant::now();
        let mut trial = Trial::shipped(&name, seeds(1).start, scaled(3));
        let stops = [WORK, VISIT, DEPTH, WAITS].map(|limit| (limit.name, trial.sweep(limit, 0, scaled(1))));
        println!("{name}: {stops:?} {:?}", time.elapsed());
        assert!(stops[0].1 > 0, "{name}");
    }
}
