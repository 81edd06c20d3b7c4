//! What each graph and node of a game has cost, in counted work and in time.
//!
//! It never changes what a game does.

mod calibration;
mod ledger;
mod table;
#[cfg(test)]
mod tests;

use std::ops::AddAssign;

use crate::base::{Span, Text};
use crate::content::format::GraphKind;
use crate::game::Game;
use crate::lang::vm::meters::Meters;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub work: u64,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    #[default]
    Work,
    Time,
}

#[derive(Debug, Default)]
pub struct Profile {
    pub steps: u64,
    pub total: Cost,
    /// Each of these has only what has run, the most work first.
    pub graphs: Vec<GraphCost>,
    pub nodes: Vec<NodeCost>,
    pub chores: Vec<(&'static str, Cost)>,
}

/// The sum of a graph's own nodes, without the functions that they call.
#[derive(Debug)]
pub struct GraphCost {
    pub kind: GraphKind,
    pub name: Text,
    /// Its flows, calls or visits.
    pub runs: u64,
    pub cost: Cost,
}

/// A node, with the expressions that are written in it.
#[derive(Debug)]
pub struct NodeCost {
    pub kind: GraphKind,
    pub graph: Text,
    pub id: Text,
    pub ty: &'static str,
    pub span: Span,
    pub runs: u64,
    pub cost: Cost,
}

/// Meters for a play of `game` that has a tracer.
pub fn meters_for(game: &Game) -> Box<Meters> {
    Box::new(Meters::new(game.program(true)))
}

impl Profile {
    pub fn new(game: &Game, meters: &Meters) -> Self {
        ledger::profile(game, meters, calibration::of_this_machine())
    }

    /// A cost's part of the whole, from 0 to 1.
    pub fn share(&self, cost: Cost, measure: Measure) -> f64 {
        let (part, whole) = match measure {
            Measure::Work => (cost.work as f64, self.total.work as f64),
            Measure::Time => (cost.seconds, self.total.seconds),
        };
        if whole > 0.0 { part / whole } else { 0.0 }
    }
}

impl Cost {
    fn of_work(work: u64) -> Self {
        Self { work, seconds: 0.0 }
    }

    fn of_time(seconds: f64) -> Self {
        Self { work: 0, seconds }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.work += other.work;
        self.seconds += other.seconds;
    }
}

/// "12.5%".
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// "1.25 ms", in a unit that suits it.
pub fn duration(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{seconds:.2} s"),
        0.1.. => format!("{:.0} ms", seconds * 1e3),
        0.001.. => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{:.0} µs", seconds * 1e6),
    }
}
