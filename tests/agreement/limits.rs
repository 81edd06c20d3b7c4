//! Sweeps each limit upward. Wherever that stops a flow, the state stays sound, and tracing changes nothing.

use serde_json::json;

use super::case::{Case, once_failed};
use super::trial::{Trial, without_work};
use super::{scaled, seeds};
use crate::base::Limits;
use crate::content::format::shipped_games;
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
    fn sweep(
        &mut self,
        Limit { name, field }: Limit,
        least: u64,
        fineness: u64,
        most_stops: u64,
    ) -> u64 {
        let (mut value, mut stops) = (least, 0);
        let (usual, title) = (self.game.catalog().limits, self.name.clone());
        let options = TraceOptions { level: TraceLevel::Events, ..TraceOptions::default() };
        while stops < most_stops {
            self.name = format!("{title} with a `{name}` of {value}");
            self.game.alter_limits(|limits| *field(limits) = value);
            let plain = self.play(self.game.start(self.seed), |_, _| {});
            let traced = self.play(self.game.start_traced(self.seed, options.clone()), |_, _| {});
            self.assert_same("traced", &plain, &traced);

            let (found, free) = (without_work(&plain), without_work(&self.records));
            let Some(at) = (0..free.len()).find(|&at| found[at] != free[at]) else { break };
            let earlier_errors =
                at.checked_sub(1).map_or(Default::default(), |at| found[at].errors.clone());
            assert_ne!(
                found[at].errors, earlier_errors,
                "{}: step {at} differs with no error",
                self.name
            );
            assert!(value < *field(&mut { usual }), "{}: it still differs", self.name);
            // A runaway game passes even the usual limit, and would differ again beyond it.
            value = (value + 1 + (value - least) / fineness).min(*field(&mut { usual }));
            stops += 1;
        }
        self.name = title;
        self.game.alter_limits(|limits| *limits = usual);
        stops
    }
}

#[test]
fn every_work_limit_from_zero_leaves_a_generated_game_sound() {
    let sweep =
        |seed, fineness| Trial::generated(seed).cut_to(3).sweep(WORK, 0, fineness, u64::MAX);
    let every: u64 = seeds(1).map(|seed| sweep(seed, u64::MAX)).sum();
    let some: u64 = seeds(6).map(|seed| sweep(seed + 500_000, 5)).sum();
    println!("{} limits stopped a flow", every + some);
    assert!(every > 20 && some > 60, "{every} and {some}");
}

#[test]
fn every_work_limit_from_zero_leaves_a_game_that_once_failed_sound() {
    for (name, case) in once_failed() {
        assert!(Trial::of(name, &case).sweep(WORK, 0, u64::MAX, u64::MAX) > 0);
    }
}

#[test]
fn every_other_limit_leaves_a_generated_game_sound() {
    // A game with more than these from the start would not load.
    let limits = [(DEPTH, 0), (WAITS, 0), (OBJECTS, 5), (ITEMS, 4), (TEXT, 6), (BYTES, 0)];
    let mut stops = limits.map(|(limit, _)| (limit.name, 0));
    let least_games = seeds(4);
    for seed in least_games.start..least_games.end + 50 {
        if seed >= least_games.end && stops.iter().all(|&(_, stops)| stops > 0) {
            break;
        }
        let mut trial = Trial::generated(seed).cut_to(5);
        for (&(limit, least), (_, stops)) in limits.iter().zip(&mut stops) {
            *stops += trial.sweep(limit, least, 2, u64::MAX);
        }
    }
    println!("limits that stopped a flow: {stops:?}");
    assert!(stops.iter().all(|&(_, stops)| stops > 0), "{stops:?}");
}

/// For a game of one component, with the variable `$list`.
fn sweep_bytes(main: serde_json::Value) -> u64 {
    let game = json!({ "format": 1, "name": "Bytes", "variables": { "list": { "type": "list<number>" } },
        "objects": { "Main": { "components": ["Main"] } }, "scene": [{ "object": "Main" }] });
    let case = Case { game, graphs: vec![main], seed: 0, keys: vec![Vec::new(); 2] };
    Trial::of("bytes".into(), &case).sweep(BYTES, 0, 20, u64::MAX)
}

#[test]
fn a_local_that_is_set_to_itself_takes_as_much_memory_traced() {
    let held = json!({ "type": "list<text>", "value": ["a", "b", "c", "d"] });
    let grow = json!({ "expr": "filled(20, 0)" });
    let main = json!({ "format": 1, "component": "Main", "locals": { "held": held }, "nodes": {
        "tick": { "type": "on_step", "next": "each" },
        "each": { "type": "repeat", "times": 9, "body": "grow", "next": "same" },
        "grow": { "type": "set_variable", "variable": "$list", "value": grow },
        "same": { "type": "set_variable", "variable": "held", "value": { "expr": "held" } } } });
    assert!(sweep_bytes(main) > 0);
}

#[test]
fn the_last_item_of_a_loop_takes_no_memory_after_it_traced() {
    let [rows, grow] = ["[filled(30, 0)]", "filled(20, 0)"].map(|it| json!({ "expr": it }));
    let main = json!({ "format": 1, "component": "Main", "nodes": {
        "tick": { "type": "on_step", "next": "again" },
        "again": { "type": "repeat", "times": 9, "body": "each" },
        "each": { "type": "for_each", "list": rows, "note": "list<number>", "body": "say", "next": "grow" },
        "say": { "type": "log", "value": { "expr": "each.item[0]" } },
        "grow": { "type": "set_variable", "variable": "$list", "value": grow } } });
    assert!(sweep_bytes(main) > 0);
}

#[test]
fn low_limits_leave_a_shipped_game_sound() {
    for name in shipped_games() {
        let mut trial = Trial::shipped(&name, seeds(1).start, 3);
        let stops = [(WORK, 12), (VISIT, 2), (DEPTH, 2)]
            .map(|(limit, most)| (limit.name, trial.sweep(limit, 0, scaled(1), scaled(most))));
        println!("{name}: {stops:?}");
        assert!(stops[0].1 > 0, "{name}");
    }
}
