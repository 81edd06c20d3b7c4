//! What an excursion finds on its way, and how that goes into the archive.

use std::rc::Rc;

use super::Search;
use crate::base::Text;
use crate::base::arithmetic::mix;
use crate::game::Game;
use crate::lang::check::{Exit, Operation};
use crate::lang::program::Site;
use crate::lang::vm::watch::{Branch, Measure, Reading};
use crate::tools::explore::archive::{GUARD_WEIGHT, LeadId, Reason, Waypoint};
use crate::tools::explore::is_own;
use crate::tools::explore::targets::Origin;

/// How many of its closest states a comparison keeps, since the very closest may be a dead end.
const CLOSEST: usize = 12;
/// Each time that a comparison comes closer, its share grows, but only so often.
const MOST_SUCCESSES: u32 = 20;

/// A reason to keep the state after the first `at` commands of the trail.
pub struct Find {
    pub at: usize,
    pub lead: LeadId,
    pub weight: f64,
    pub sort: Sort,
}

pub enum Sort {
    Covered(Vec<Branch>),
    New { is_headway: bool },
    Closer { distance: f64, is_tie: bool, sides: Vec<Vec<Text>>, origin: Origin, op: usize },
}

impl Find {
    /// There can be only so many of these.
    fn is_always_kept(&self) -> bool {
        matches!(self.sort, Sort::Covered(_))
    }
}

impl Search<'_, '_> {
    /// Notes what the sensors have found, and if asked what is new about the state.
    pub(super) fn look(&mut self, at_values: bool) {
        let (at, mut covered) = (self.player.trail.len(), None::<Vec<Branch>>);
        for (origin, reading) in self.player.take_readings() {
            let lead = |op: usize, measure: Measure| {
                (Reason::Closer, mix(mix(origin.key, op as u64), measure as u64))
            };
            match reading {
                Reading::Covered(branch) => {
                    let is_own = origin.key == 0 && is_own(self.player.play.game(), branch);
                    self.nodes.extend(is_own.then_some(branch.0));
                    covered.get_or_insert_default().extend(is_own.then_some(branch));
                }
                Reading::Decided => _ = covered.get_or_insert_default(),
                Reading::Settled { op, measure } => {
                    self.finds.retain(|find| find.lead != lead(op, measure));
                    self.archive.close(lead(op, measure));
                }
                Reading::Closer { op, measure, distance, mut is_tie, sides } => {
                    let lead = lead(op, measure);
                    // Only the closest state of an excursion is kept.
                    for earlier in self.finds.extract_if(.., |find| find.lead == lead) {
                        is_tie &= matches!(earlier.sort, Sort::Closer { is_tie: true, .. });
                    }
                    let Origin { key, is_goal, met } = origin;
                    let of_target =
                        GUARD_WEIGHT * f64::from((1 + met) * if is_goal { 3 } else { 1 });
                    let weight = if key == 0 { 1.0 } else { of_target };
                    let sort = Sort::Closer { distance, is_tie, sides, origin, op };
                    self.finds.push(Find { at, lead, weight, sort });
                }
            }
        }
        self.player.progress.nodes = self.nodes.len();
        let lead = (Reason::Coverage, self.player.progress.steps + 1);
        self.finds.extend(covered.map(|it| Find {
            at,
            lead,
            weight: 1.0,
            sort: Sort::Covered(it),
        }));
        if at_values && self.is_guided {
            let news = self.novelty.look(self.player.play.state()).into_iter();
            self.finds.extend(news.map(|news| {
                let sort = Sort::New { is_headway: news.is_headway };
                Find { at, lead: news.lead, weight: news.weight, sort }
            }));
        }
    }

    /// Makes waypoints for the excursion's finds. Gives the last, and how much of the trail leads to it.
    pub(super) fn keep_finds(&mut self, has_stopped: bool) -> (Rc<Waypoint>, usize) {
        let (mut waypoint, mut done) = (Rc::clone(&self.base), 0);
        let (end, is_full) = (self.player.trail.len(), self.archive.is_full());
        let finds = std::mem::take(&mut self.finds).into_iter();
        for Find { at, lead, weight, sort } in finds.filter(|it| !is_full || it.is_always_kept()) {
            if at > done {
                waypoint = self.archive.waypoint(&waypoint, &self.player.trail[done..at]);
                done = at;
            }
            if let Sort::Covered(branches) = &sort {
                self.reached.push((Rc::clone(&waypoint), branches.clone()));
            }
            if has_stopped && at == end {
                continue;
            }
            let lead = self.archive.lead(lead);
            lead.weight = weight;
            match sort {
                Sort::New { is_headway: true } => lead.spent = 0,
                Sort::New { .. } | Sort::Covered(_) => {}
                Sort::Closer { distance, is_tie, sides, origin, op } => {
                    let approach = &mut lead.approach;
                    if approach.distance.is_none() {
                        approach.first_seen = self.player.progress.steps;
                        if origin.key == 0 {
                            approach.guarded = guarded_by(op, self.player.play.game());
                        }
                    } else if !is_tie {
                        (approach.successes, approach.focus) =
                            (approach.successes + 1, self.approach.focus);
                    }
                    // A distance that shrinks a little in each step, as a clock's does, earns no more steps for it.
                    if approach.distance.is_none_or(|before| distance < 0.98 * before) {
                        (approach.distance, lead.spent) = (Some(distance), 0);
                    }
                    // Most that were met early and have never come closer cannot have their other outcome.
                    let rarity = (approach.first_seen as f64).sqrt().sqrt() / 2.0;
                    lead.weight *= 1.0 + rarity + f64::from(approach.successes.min(MOST_SUCCESSES));
                    approach.sides = sides;
                    lead.states.truncate(lead.states.len().saturating_sub(is_tie.into()));
                    lead.states.drain(..lead.states.len().saturating_sub(CLOSEST - 1));
                    if origin.is_goal && !is_tie && origin.met >= self.closest.1 {
                        self.closest = (Rc::clone(&waypoint), origin.met);
                    }
                }
            }
            lead.states.push((Rc::clone(&waypoint), 0));
        }
        (waypoint, done)
    }
}

/// The game's own nodes that come first on the branches of the node which a comparison is for.
fn guarded_by(op: usize, game: &Game) -> Vec<Site> {
    let program = game.program(true);
    let (site, graph) = (program.sites[op], program.graph(program.sites[op]));
    let mut readers = std::iter::successors(Some(site.vertex), |&it| graph.readers(it).next());
    let node =
        readers.find(|&vertex| graph.is_flow_node(vertex)).filter(|_| is_own(game, (site, 0)));
    let exits = node.map_or(Vec::new(), |node| graph.exits(node)).into_iter();
    let is_waiting = node.is_some_and(|node| matches!(graph.operation(node), Operation::WaitUntil));
    let decided = exits.filter(|(exit, _)| is_waiting || *exit != Exit::Next);
    decided.map(|(_, vertex)| Site { vertex, ..site }).collect()
}
