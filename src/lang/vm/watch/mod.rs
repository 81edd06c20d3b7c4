//! What a debugger asks of one step: where to stop, what to note and what to change.
//!
//! A step is never suspended. To stop at a node, the watch copies the state as the node is about
//! to act, and the step runs on to its end. To go on from there, the step is run again.

mod activity;
mod distance;
mod halt;
mod hooks;
mod query;
mod sensor;
mod writes;

use rustc_hash::FxHashMap;

pub use activity::{Activity, Instance, Seen};
pub use distance::spelling;
pub use halt::{Halt, Held, Reason, Waiting, held_at};
pub use query::Query;
pub use sensor::{Branch, Measure, Reading};
pub use writes::{Write, Writes};

use super::Machine;
use crate::base::Value;
use crate::content::format::GraphKind;
use crate::lang::frame::Address;
use crate::lang::program::{Program, Site};
use crate::world::WatchedPart;

/// A moment in a step: one of the times that an op runs, or one of the step's errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepPoint {
    Probe { op: u32, nth: u32 },
    Error { nth: u32 },
}

/// Which flow node a debugger that is stepping stops at next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Any,
    /// One that is no deeper in calls and events than this.
    Within(usize),
    /// One that is less deep than this, or the trigger of another flow.
    OutOf(usize),
}

/// A change that is made in the middle of a step.
#[derive(Clone, Debug)]
pub enum Poke {
    World(WatchedPart, Value),
    Register(Address, Value),
}

#[derive(Default)]
pub struct Watch {
    /// Nothing stops the step until this has been passed.
    pub after: Option<StepPoint>,
    pub goal: Option<StepPoint>,
    pub stride: Option<Stride>,
    /// Each with its condition.
    pub breakpoints: FxHashMap<Site, Option<Query>>,
    /// Whether the first error at each place stops the step.
    pub stops_at_errors: bool,
    /// Whether a stride, and the search for the last node, go into the visits of a frame.
    pub enters_visits: bool,
    pub pokes: Vec<(StepPoint, Poke)>,
    pub activity: Option<Activity>,
    pub writes: Option<Writes>,
    /// If `Some`, the last flow node before the goal is noted here.
    pub last_node: Option<Option<StepPoint>>,
    pub halt: Option<Halt>,
    /// The first error of the step at a place that had none before.
    pub new_error: Option<StepPoint>,
    /// An explorer's. It takes the place of all the rest.
    sensor: Option<sensor::Sensor>,
    /// By op: whether it is a probe that nothing here needs.
    muted: Vec<bool>,
    /// By op: how often it has run.
    counts: Vec<u32>,
    errors: u32,
    /// Works out conditions.
    evaluator: Option<Box<Machine>>,
}

impl std::fmt::Debug for Watch {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Watch").field("goal", &self.goal).finish_non_exhaustive()
    }
}

impl Watch {
    /// Gets ready for one step of a program that has probes.
    pub fn arm(&mut self, program: &Program) {
        self.counts = vec![0; program.ops.len()];

        let is_shown = |site: Site| self.activity.as_ref().is_some_and(|it| it.graph == site.graph);
        let is_muted = |at| {
            !program.is_probe(at) || !(self.must_count(program, at) || is_shown(program.sites[at]))
        };
        self.muted = (0..program.ops.len()).map(is_muted).collect();
    }

    pub(super) fn muted(&self) -> &[bool] {
        self.sensor.as_ref().map_or(&self.muted, |sensor| &sensor.muted)
    }

    /// Whether a mark may be made at an op, so that every run of it has to be counted.
    fn must_count(&self, program: &Program, at: usize) -> bool {
        let site = program.sites[at];
        let graph = program.graph(site);
        let poked = self.pokes.iter().map(|(step_point, _)| *step_point);
        let mut step_points = self.after.into_iter().chain(self.goal).chain(poked);
        let is_walked = (self.stride.is_some() || self.last_node.is_some())
            && graph.is_flow_node(site.vertex)
            && (self.enters_visits || graph.kind != GraphKind::Element);
        is_walked
            || step_points.any(
                |step_point| matches!(step_point, StepPoint::Probe { op, .. } if op as usize == at),
            )
            || self.breakpoints.contains_key(&site)
            || (self.writes.is_some() && writes::may_write(program.vertex(site)))
    }
}
