//! The conditions that an explorer wants to change: a goal to make true, and each `always` to make false.
//!
//! The clauses of `a && b` are measured apart, and anew for each set of the others that is as wanted. So it does not
//! matter which of them must be reached first.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::Diagnostics;
use crate::base::arithmetic::mix;
use crate::game::script::Condition;
use crate::game::{Game, Play};
use crate::lang::check::expression::{Binary, Form, parse};
use crate::lang::compile::compile;
use crate::lang::vm::trace::Tracer;
use crate::lang::vm::watch::Reading;

/// A condition with more clauses is measured whole.
const MOST_CLAUSES: usize = 16;
const MOST_SENSORS: usize = 512;

/// Where a reading comes from.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// It is 0 for the game itself.
    pub key: u64,
    pub is_goal: bool,
    /// How many other clauses were as wanted.
    pub met: u32,
}

pub struct Target {
    pub condition: Condition,
    pub is_goal: bool,
    /// Each has probes, and comes with the value that is wanted of it.
    clauses: Vec<(Condition, bool)>,
    /// By the clauses that are as wanted, and the one that is measured.
    sensors: BTreeMap<(u32, usize), Tracer>,
}

/// What `&&`, `||` and `!` join, each with the value that helps to give the whole its `wanted` one.
fn clauses(text: &str, wanted: bool) -> Option<Vec<(&str, bool)>> {
    let terms = parse(text).ok()?.terms;
    let (mut open, mut clauses) = (vec![(terms.len() - 1, wanted)], Vec::new());
    while let Some((term, wanted)) = open.pop() {
        match terms[term].form {
            Form::Binary(Binary::And | Binary::Or, a, b) => open.extend([(b, wanted), (a, wanted)]),
            Form::Not(inner) => open.push((inner, !wanted)),
            _ => clauses.push((&text[terms[term].range.clone()], wanted)),
        }
    }
    (clauses.len() <= MOST_CLAUSES).then_some(clauses)
}

impl Target {
    pub fn new(condition: &Condition, is_goal: bool, game: &Game) -> Self {
        let parsed = |(text, wanted)| Some((Condition::parse(game, "", text).ok()?, wanted));
        let mut clauses: Vec<_> = clauses(&condition.text, is_goal)
            .and_then(|clauses| clauses.into_iter().map(parsed).collect())
            .unwrap_or_else(|| vec![(condition.clone(), is_goal)]);
        for (Condition { program, .. }, _) in &mut clauses {
            let (graphs, sources) = (Arc::clone(&program.graphs), program.sources.clone());
            *program =
                compile(graphs, sources, game.catalog(), true, &mut Diagnostics::default()).into();
        }
        Self { condition: condition.clone(), is_goal, clauses, sensors: BTreeMap::new() }
    }

    /// Gives what is new about how close it is. `position` tells it from other targets.
    pub fn measure(
        &mut self,
        play: &mut Play,
        position: usize,
        readings: &mut Vec<(Origin, Reading)>,
    ) {
        let mut met = 0u32;
        for (at, (clause, wanted)) in self.clauses.iter().enumerate() {
            met |= u32::from(self.clauses.len() > 1 && clause.holds(play) == Some(*wanted)) << at;
        }
        for (at, (clause, _)) in
            self.clauses.iter().enumerate().filter(|(at, _)| met >> at & 1 == 0)
        {
            if self.sensors.len() >= MOST_SENSORS && !self.sensors.contains_key(&(met, at)) {
                continue;
            }
            let kept = self
                .sensors
                .entry((met, at))
                .or_insert_with(|| Tracer::sensing(&clause.program, true));
            let key = [met.into(), at as u64].into_iter().fold(position as u64, mix);
            let origin = Origin { key, is_goal: self.is_goal, met: met.count_ones() };
            let swap = |play: &mut Play, kept: &mut Tracer| {
                play.tracer().iter_mut().for_each(|tracer| std::mem::swap(tracer, kept))
            };
            swap(play, kept);
            clause.holds(play);
            swap(play, kept);
            let new = kept.sensor().into_iter().flat_map(|sensor| sensor.take_readings());
            readings.extend(new.map(|reading| (origin, reading)));
        }
    }
}
