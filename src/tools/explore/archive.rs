//! The states that are worth going on from, and the choice of the next.
//!
//! A state is kept as the commands that lead to it. Copies of the states that are in use save replaying those, and
//! are dropped when memory runs short.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::command::{Command, merged};
use super::player::{Player, Stop};
use crate::base::Text;
use crate::lang::program::Site;
use crate::lang::vm::Snapshot;
use crate::world::Rng;

/// A state between two steps.
pub struct Waypoint {
    id: u64,
    /// There is none for the end of the given script.
    pub parent: Option<Rc<Waypoint>>,
    pub commands: Box<[Command]>,
    /// The bytes of all waypoints that exist.
    bytes: Rc<Cell<usize>>,
}

impl Waypoint {
    /// Itself, its parent, and so on.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Waypoint>> {
        std::iter::successors(Some(self), |waypoint| waypoint.parent.as_ref())
    }

    /// The commands that lead to it from the end of the given script.
    pub fn path(self: &Rc<Self>) -> Vec<Command> {
        let lineage = Vec::from_iter(self.lineage());
        merged(lineage.iter().rev().flat_map(|waypoint| waypoint.commands.iter().cloned()))
    }

    fn size(&self) -> usize {
        2 * size_of::<Self>() + size_of_val(&*self.commands)
    }
}

impl Drop for Waypoint {
    /// A lineage may be too long to drop by recursion.
    fn drop(&mut self) {
        self.bytes.set(self.bytes.get() - self.size());
        while let Some(mut parent) = self.parent.take().and_then(Rc::into_inner) {
            self.parent = parent.parent.take();
        }
    }
}

/// A reason to keep states. Each has a fixed share of the steps, so that none can crowd out the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    /// The closest that a comparison has come to an outcome that it has not had.
    Closer,
    Coverage,
    /// A new value of one variable.
    Value,
    /// A new combination of the values of all variables that have few.
    Combination,
    /// A new combination of those that seldom change, or a new place for the player under one.
    Situation,
    /// The end of one long play, for what only comes with time.
    Endurance,
}

const REASONS: [(Reason, u64); 6] = [
    (Reason::Closer, 30),
    (Reason::Coverage, 12),
    (Reason::Value, 23),
    (Reason::Combination, 10),
    (Reason::Situation, 20),
    (Reason::Endurance, 5),
];

/// How much more a comparison gets while it keeps a node from running.
pub const GUARD_WEIGHT: f64 = 24.0;

/// One comparison, one variable or the like, with a number that tells it from the others of its reason.
pub type LeadId = (Reason, u64);

/// The states that were kept for one lead. Leads take turns, however many states each has.
#[derive(Default)]
pub struct Lead {
    /// Oldest first, each with how often it has been chosen.
    pub states: Vec<(Rc<Waypoint>, u32)>,
    /// The steps spent on it since it last made headway.
    pub spent: u64,
    /// Its share, beside others of its reason.
    pub weight: f64,
    pub approach: Approach,
}

/// How a comparison has been brought closer so far.
#[derive(Clone, Default)]
pub struct Approach {
    /// The distance when it last made headway, and how often it has.
    pub distance: Option<f64>,
    pub successes: u32,
    /// How many steps the search had played when it first ran.
    pub first_seen: u64,
    /// The nodes that it decides on, and that have not run.
    pub guarded: Vec<Site>,
    /// Its sides, spelt out.
    pub sides: Vec<Vec<Text>>,
    /// If a variation last brought it closer: how many inputs came after the change.
    pub focus: Option<usize>,
}

pub struct Archive {
    pub root: Rc<Waypoint>,
    /// By reason, with the steps spent on that.
    leads: [(IndexMap<u64, Lead, FxBuildHasher>, u64); REASONS.len()],
    /// By waypoint, each with when it was last used.
    copies: FxHashMap<u64, (Snapshot, u64)>,
    by_use: BTreeMap<u64, u64>,
    copy_bytes: u64,
    memory: u64,
    /// Counts up, for ids and for times of use.
    clock: u64,
}

impl Archive {
    /// Of `memory` bytes, copies may take a half and waypoints an eighth.
    pub fn new(memory: u64) -> Self {
        let root = Waypoint { id: 0, parent: None, commands: Box::default(), bytes: Rc::default() };
        root.bytes.set(root.size());
        let (leads, copies, by_use) = Default::default();
        Self { root: Rc::new(root), leads, copies, by_use, copy_bytes: 0, memory, clock: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.root.bytes.get() as u64 > self.memory / 8
    }

    pub fn waypoint(&mut self, parent: &Rc<Waypoint>, commands: &[Command]) -> Rc<Waypoint> {
        self.clock += 1;
        let (commands, bytes) = (merged(commands.iter().cloned()).into(), Rc::clone(&parent.bytes));
        let waypoint =
            Waypoint { id: self.clock, parent: Some(Rc::clone(parent)), commands, bytes };
        waypoint.bytes.set(waypoint.bytes.get() + waypoint.size());
        Rc::new(waypoint)
    }

    pub fn lead(&mut self, (reason, key): LeadId) -> &mut Lead {
        self.leads[reason as usize].0.entry(key).or_default()
    }

    pub fn close(&mut self, (reason, key): LeadId) {
        self.leads[reason as usize].0.swap_remove(&key);
    }

    pub fn charge(&mut self, (reason, key): LeadId, steps: u64) {
        let (leads, spent) = &mut self.leads[reason as usize];
        *spent += steps;
        leads.get_mut(&key).into_iter().for_each(|lead| lead.spent += steps);
    }

    /// The lead that is furthest behind its share, and one of its states: the newest, or a seldom chosen one.
    pub fn choose(&mut self, rng: &mut Rng) -> Option<(LeadId, Rc<Waypoint>)> {
        const CANDIDATES: usize = 6;
        const RECENT: usize = 24;
        let open = REASONS.iter().filter(|(reason, _)| !self.leads[*reason as usize].0.is_empty());
        let &(reason, _) =
            open.min_by_key(|&&(reason, share)| self.leads[reason as usize].1 * 100 / share)?;
        let due = |lead: &Lead| {
            let promise = if lead.approach.guarded.is_empty() { 1.0 } else { GUARD_WEIGHT };
            (lead.spent + 16) as f64 / (lead.weight * promise)
        };
        // Of equals, the newest comes first.
        let leads = self.leads[reason as usize].0.iter_mut().rev();
        let (&key, lead) = leads.min_by(|a, b| due(a.1).total_cmp(&due(b.1)))?;
        let count = lead.states.len();
        let newest_in_ten = match reason {
            Reason::Closer => 7,
            Reason::Value => 4,
            _ => 0,
        };
        let mut age = 0;
        if rng.below(10) >= newest_in_ten {
            let ages = (0..CANDIDATES).map(|at| rng.below([count, count.min(RECENT)][at % 2]));
            age = ages.min_by_key(|&age| (lead.states[count - 1 - age].1, age))?;
        }
        let (waypoint, times) = &mut lead.states[count - 1 - age];
        *times += 1;
        Some(((reason, key), Rc::clone(waypoint)))
    }

    /// Puts the player at a waypoint, by replaying from the nearest one that has a copy.
    pub fn visit(&mut self, waypoint: &Rc<Waypoint>, player: &mut Player) -> Result<(), Stop> {
        let has_copy = |it: &&Rc<Waypoint>| self.copies.contains_key(&it.id);
        let way = Vec::from_iter(waypoint.lineage().take_while(|it| !has_copy(it)));
        let nearest = waypoint.lineage().nth(way.len()).map(|it| it.id);
        nearest.into_iter().for_each(|id| self.touch(id));
        player.jump(nearest.map(|id| &self.copies[&id].0));
        let mut commands = way.iter().rev().flat_map(|waypoint| &waypoint.commands);
        commands.try_for_each(|command| player.run(command))?;
        if !player.trail.is_empty() {
            self.copy(waypoint, player);
        }
        player.trail.clear();
        Ok(())
    }

    /// Keeps a copy of the state of a player that is at a waypoint.
    pub fn copy(&mut self, waypoint: &Waypoint, player: &mut Player) {
        let snapshot = player.play.snapshot();
        player.effort += snapshot.bytes / 2;
        self.copy_bytes += snapshot.bytes;
        self.copies.insert(waypoint.id, (snapshot, 0));
        self.touch(waypoint.id);
        while self.copy_bytes > self.memory / 2
            && let Some((_, id)) = self.by_use.pop_first()
        {
            self.copy_bytes -= self.copies.remove(&id).map_or(0, |(copy, _)| copy.bytes);
        }
    }

    fn touch(&mut self, id: u64) {
        let Some((_, used)) = self.copies.get_mut(&id) else { return };
        self.clock += 1;
        self.by_use.remove(&std::mem::replace(used, self.clock));
        self.by_use.insert(self.clock, id);
    }
}
