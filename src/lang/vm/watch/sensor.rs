//! Feedback for an explorer: which nodes and branches run for the first time, and how close each comparison comes
//! to the outcome that it has never had. A probe that has nothing more to tell is muted, so most cost only a jump.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Watch;
use super::distance::{gap, overhang, spelling, wrong_digits};
use crate::base::arithmetic::Comparison;
use crate::base::{ObjectId, Text, Value};
use crate::lang::check::Operation;
use crate::lang::frame::Source;
use crate::lang::program::{Action, Probe, Program, Site};
use crate::lang::vm::inspector::Inspector;
use crate::lang::vm::trace::Tracer;
use crate::lang::vm::{Machine, State};

/// How many of one object's runs of a comparison are measured in a step.
const MOST_RUNS: u32 = 256;
/// A loop that finds so many pairs equal is not checking a code.
const MOST_MATCHES: u32 = 32;

/// A node, and the branch or the mode that it took; 0 for one with neither.
pub type Branch = (Site, u32);

/// A way to tell how close a comparison is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// How much its sides differ.
    Gap,
    /// How much of the start of one side the other ends in, or how many digits of two numbers differ.
    Spelling,
    /// How seldom a loop found its sides equal.
    Mismatches,
}

/// Something that no earlier step has done.
#[derive(Debug)]
pub enum Reading {
    Covered(Branch),
    /// A comparison has had an outcome for the first time.
    Decided,
    /// `is_tie` if it is only as close as before, but in an earlier step.
    Closer {
        op: usize,
        measure: Measure,
        distance: f64,
        is_tie: bool,
        sides: Vec<Vec<Text>>,
    },
    /// There is nothing left to get closer to.
    Settled {
        op: usize,
        measure: Measure,
    },
}

#[derive(Default)]
struct Compared {
    /// Whether it has been false, and true.
    outcomes: [bool; 2],
    /// By measure: the least distance, and the earliest step that had it.
    closest: [Option<(f64, u64)>; 3],
    /// When and on what it last ran, and how often it ran and found its sides equal then.
    occasion: (u64, u64, Option<ObjectId>),
    runs: u32,
    matches: u32,
    ignores_matches: bool,
}

pub struct Sensor {
    program: Arc<Program>,
    pub covered: FxHashSet<Branch>,
    pub(super) muted: Vec<bool>,
    /// By op: a bit for each of its first branches that has been taken, which saves a look-up.
    taken: Vec<u64>,
    /// By op. It is empty if only coverage is wanted.
    compared: Vec<Option<Box<Compared>>>,
    readings: Vec<Reading>,
    /// How often the readings have been taken, which tells apart two runs of one step.
    round: u64,
}

impl Tracer {
    /// A tracer that shows nothing, and has a sensor for a program with probes.
    pub fn sensing(program: &Arc<Program>, measures: bool) -> Self {
        let ops = program.ops.len();
        let is_heard = |op| {
            program.is_probe(op)
                || (measures
                    && matches!(
                        program.action(program.ops[op]),
                        Some(Action::Probe(Probe::Compare(..)))
                    ))
        };
        let sensor = Sensor {
            program: Arc::clone(program),
            covered: FxHashSet::default(),
            muted: (0..ops).map(|op| !is_heard(op)).collect(),
            taken: vec![0; ops],
            compared: (0..if measures { ops } else { 0 }).map(|_| None).collect(),
            readings: Vec::new(),
            round: 0,
        };
        let mut tracer = Self::silent();
        tracer.watch = Some(Box::new(Watch { sensor: Some(sensor), ..Watch::default() }));
        tracer
    }

    pub fn sensor(&mut self) -> Option<&mut Sensor> {
        self.watch.as_mut()?.sensor.as_mut()
    }

    pub(in crate::lang::vm) fn senses(&mut self, program: &Program) -> bool {
        self.sensor().is_some_and(|sensor| std::ptr::eq(&*sensor.program, program))
    }
}

impl Machine {
    /// Tells the sensor of something, and says whether there is one.
    #[inline]
    pub(in crate::lang::vm) fn sense(&mut self, tell: impl FnOnce(&mut Sensor, Inspector)) -> bool {
        self.observe(|it| it.tracer.sensor().map(|sensor| tell(sensor, it.flow)))
            .flatten()
            .is_some()
    }
}

impl State {
    /// For each flow that waits: the op that it goes on at, and its registers.
    pub fn waiting_flows(&self) -> impl Iterator<Item = (usize, &[f64], &[Value])> {
        let frames = self.schedule.sleepers().map(|sleeper| &sleeper.frames);
        frames.filter(|it| it.op != 0).map(|it| (it.op, &it.scalars[..], &it.boxed[..]))
    }
}

impl Sensor {
    pub fn take_readings(&mut self) -> Vec<Reading> {
        self.round += 1;
        std::mem::take(&mut self.readings)
    }

    pub(in crate::lang::vm) fn at_node(&mut self, flow: Inspector, sources: &[Source]) {
        let op = flow.cursor.op - 1;
        if self.muted[op] {
            return;
        }
        let vertex = self.program.vertex(self.program.sites[op]);
        let branch = flow.branch_taken(vertex, sources);
        let has_yet_to_choose =
            vertex.operation.native().is_some_and(|node| !node.choices().is_empty());
        let yes = Source::Constant(true.into());
        let (comparison, is_fixed) = match (&vertex.operation, sources) {
            (&Operation::If(comparison), [a, b]) => (Some((comparison, [a, b])), false),
            // Each way out of a computed condition has a probe of its own.
            (Operation::Branch, [Source::Constant(_)]) => (None, true),
            (Operation::Branch, [condition]) => {
                (Some((Comparison::Equal, [condition, &yes])), false)
            }
            _ => (None, branch.is_none()),
        };
        if !has_yet_to_choose {
            self.cover(op, branch.unwrap_or(0));
        }
        match comparison {
            Some(_) if self.compared.is_empty() => self.muted[op] = self.taken[op] == 0b11,
            Some((comparison, sides)) => self.at_comparison(flow, comparison, sides),
            None => self.muted[op] = is_fixed,
        }
    }

    /// Comes after a native action, with its outputs and then its exit.
    pub(in crate::lang::vm) fn at_results(&mut self, flow: Inspector, results: &[Value]) {
        let op = flow.cursor.op - 1;
        let node = self.program.vertex(self.program.sites[op]).node.as_ref();
        if let Some(exit) = node.and_then(|node| results.get(node.outputs.len())) {
            self.cover(op, exit.to_scalar() as u32);
        }
    }

    fn cover(&mut self, op: usize, branch: u32) {
        let bit = 1u64.checked_shl(branch).unwrap_or(0);
        if self.taken[op] & bit == 0 {
            self.taken[op] |= bit;
            let branch = (self.program.sites[op], branch);
            self.readings.extend(self.covered.insert(branch).then_some(Reading::Covered(branch)));
        }
    }

    pub(in crate::lang::vm) fn at_comparison(
        &mut self,
        flow: Inspector,
        comparison: Comparison,
        sides: [&Source; 2],
    ) {
        let (op, step, reader) = (flow.cursor.op - 1, flow.state.world.step, flow.reader());
        let Some(compared) = self.compared.get_mut(op) else { return };
        let (compared, readings) = (compared.get_or_insert_default(), &mut self.readings);
        let (a, b) = (reader.get(sides[0]), reader.get(sides[1]));
        let (a, b, occasion) = (&*a, &*b, (self.round, step, flow.cursor.this));
        if std::mem::replace(&mut compared.occasion, occasion) != occasion {
            (compared.runs, compared.matches) = (0, 0);
        }
        let holds = comparison.holds(a, b);
        let are_equal = !comparison.orders() && holds == (comparison == Comparison::Equal);
        compared.runs = compared.runs.saturating_add(1);
        compared.matches = compared.matches.saturating_add(are_equal.into());
        let settled = |measure| Reading::Settled { op, measure };
        if !std::mem::replace(&mut compared.outcomes[usize::from(holds)], true) {
            readings.push(Reading::Decided);
            if compared.outcomes == [true; 2] {
                readings.extend([Measure::Gap, Measure::Spelling].map(settled));
            }
        }
        let is_no_code = comparison.orders()
            || matches!(a, Value::Boolean(_))
            || compared.runs > MOST_RUNS
            || compared.matches > MOST_MATCHES;
        if is_no_code && !std::mem::replace(&mut compared.ignores_matches, true) {
            readings.push(settled(Measure::Mismatches));
        }
        let is_open = compared.outcomes != [true; 2];
        self.muted[op] = !is_open && compared.ignores_matches;

        let mut distances = [None; 3];
        if is_open && compared.runs <= MOST_RUNS {
            distances[0] = Some((Measure::Gap, gap(a, b)));
            if !are_equal && !comparison.orders() {
                let distance = overhang(a, b).or_else(|| wrong_digits(a, b));
                distances[1] = distance.map(|distance| (Measure::Spelling, distance));
            }
        }
        if !compared.ignores_matches && compared.runs > 1 && compared.matches > 0 {
            distances[2] = Some((Measure::Mismatches, 1.0 / f64::from(compared.matches)));
        }
        for (measure, distance) in distances.into_iter().flatten() {
            let closest = &mut compared.closest[measure as usize];
            if closest.is_none_or(|closest| (distance, step) < closest) {
                let is_tie = closest.replace((distance, step)).is_some_and(|it| it.0 == distance);
                let sides = [a, b].into_iter().filter(|_| !comparison.orders());
                let sides = sides.filter_map(spelling).collect();
                readings.push(Reading::Closer { op, measure, distance, is_tie, sides });
            }
        }
    }
}
