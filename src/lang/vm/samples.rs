//! Samples where a step's counted work goes, so that the error for too much of it can say.
//!
//! A sample is due each time that about a hundredth of the limit has been used. An ordinary step takes none.

use std::cmp::Reverse;

use super::Machine;
use super::meters::Chore;
use crate::base::Outcome;
use crate::base::words::quoted;
use crate::lang::program::{Program, Site};

#[derive(Clone, Copy, Debug)]
pub enum Spender {
    Node(Site),
    Chore(Chore),
}

#[derive(Debug, Default)]
pub struct Samples {
    /// One is due when less work than this is left. It is never below 0.
    pub floor: i64,
    /// What the engine is doing outside flows.
    pub chore: Chore,
    left_at_last: i64,
    interval: i64,
    taken: Vec<(Spender, i64)>,
}

impl Samples {
    pub fn restart(&mut self, work: i64) {
        (self.left_at_last, self.interval) = (work, work / 100 + 1);
        self.floor = (work - self.interval).max(0);
        self.taken.clear();
    }

    /// Takes a sample, if one is due now that `spender` has counted some work.
    #[inline]
    pub fn note(&mut self, left: i64, spender: Spender) {
        if left < self.floor && self.floor > 0 {
            self.take(left, spender);
        }
    }

    #[cold]
    fn take(&mut self, left: i64, spender: Spender) {
        let spent = std::mem::replace(&mut self.left_at_last, left.max(0)) - left.max(0);
        self.taken.extend((spent > 0).then_some((spender, spent)));
        // An uneven interval cannot fall in step with a loop.
        self.floor = (left - self.interval - self.taken.len() as i64 * 37 % 101).max(0);
    }

    /// A line for each of the few that took the most.
    pub fn summary(&self, program: &Program) -> Vec<String> {
        let mut shares: Vec<(String, i64)> = Vec::new();
        for &(spender, spent) in &self.taken {
            let name = match spender {
                Spender::Chore(chore) => chore.label().to_string(),
                Spender::Node(site) => {
                    let graph = program.graph(site);
                    let what =
                        if graph.operation(site.vertex).is_loop() { "the loop " } else { "" };
                    format!("{what}{} of {}", quoted(graph.id(site.vertex)), quoted(&graph.name))
                }
            };
            match shares.iter_mut().find(|(known, _)| *known == name) {
                Some((_, sum)) => *sum += spent,
                None => shares.push((name, spent)),
            }
        }
        shares.sort_by_key(|&(_, spent)| Reverse(spent));
        let total = shares.iter().map(|(_, spent)| spent).sum::<i64>();
        let percents =
            shares.iter().map(|(name, spent)| (name, (200 * spent + total) / (2 * total)));
        let large = percents.take(3).filter(|&(_, percent)| percent >= 5);
        large
            .map(|(name, percent)| format!("about {percent}% of the work went to {name}"))
            .collect()
    }
}

impl Machine {
    /// Comes before each stage of a step.
    pub fn begin_chore(&mut self, chore: Chore) {
        let ended = std::mem::replace(&mut self.samples.chore, chore);
        self.samples.note(self.state.world.budget.work, Spender::Chore(ended));
        self.observe(|it| it.meter_chore(chore));
    }

    /// Blames the running op.
    pub(super) fn sample(&mut self, program: &Program) {
        let site = self.inspect().site(program);
        self.samples.note(self.state.world.budget.work, Spender::Node(site));
    }

    #[cold]
    pub(super) fn sample_or_stop(&mut self, program: &Program, work: i64) -> Outcome {
        self.state.world.budget.work -= work;
        self.sample(program);
        self.state.world.budget.spend(0)?;
        self.state.world.budget.work += work;
        Ok(())
    }
}
