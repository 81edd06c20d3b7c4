//! Measures, on a small game, the time of a simple op and the overhead of reading the clock.

use std::sync::OnceLock;
use std::time::Instant;

use super::{ledger, meters_for};
use crate::content::format::{Files, GAME_FILE};
use crate::game::{Game, Play};
use crate::lang::program::Op;
use crate::lang::vm::trace::Tracer;

/// In seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Calibration {
    pub op: f64,
    /// What a meter reads when nothing comes between it and the next.
    pub timing: f64,
}

const GAME: &str = r#"{ "format": 1, "name": "Calibration", "variables": { "total": 0 },
  "objects": { "Main": { "components": ["Main"] } }, "scene": [{ "object": "Main" }] }"#;
const MAIN: &str = r#"{ "format": 1, "component": "Main", "nodes": {
  "tick": { "type": "on_step", "next": "each" },
  "each": { "type": "repeat", "times": 1000, "body": "test" },
  "test": { "type": "if", "a": { "expr": "each.index * 2" }, "b": 7, "false": "add" },
  "add": { "type": "set_variable", "variable": "$total", "op": "+=",
           "value": { "expr": "each.index * each.index - 3" } } } }"#;
/// The median round is used, so that an interruption does not skew the result.
const ROUNDS: usize = 9;

pub fn of_this_machine() -> Calibration {
    static MEASURED: OnceLock<Calibration> = OnceLock::new();
    *MEASURED.get_or_init(|| measure().unwrap_or_default())
}

pub(super) fn measure() -> Option<Calibration> {
    let mut files = Files::new();
    let game = Game::load(files.insert(GAME_FILE, GAME).insert("components/main.json", MAIN));
    let game = game.ok()?;
    let pass = game.program(true).ops.iter().position(|op| matches!(op, Op::Pass { .. }))?;
    let mut plain = game.start(0);
    let mut metered = Play::new(&game, 0, Default::default(), Some(Tracer::silent()));
    let (mut ops, mut timings) = ([0.0; ROUNDS], [0.0; ROUNDS]);
    for (op, timing) in ops.iter_mut().zip(&mut timings) {
        let mut meters = meters_for(&game);
        meters.is_timed[pass] = true;
        metered.swap_meters(Some(meters));
        metered.step();
        let meters = metered.swap_meters(None)?;
        *timing = meters.ops[pass].nanoseconds as f64 / 1e9 / meters.ops[pass].timings as f64;

        let counted = ledger::profile(&game, &meters, Calibration { op: 1.0, timing: 1.0 });
        let began = Instant::now();
        plain.step();
        *op = began.elapsed().as_secs_f64() / counted.total.seconds;
    }
    let [op, timing] = [ops, timings].map(|mut rounds| {
        rounds.sort_by(f64::total_cmp);
        rounds[ROUNDS / 2]
    });
    Some(Calibration { op, timing })
}
