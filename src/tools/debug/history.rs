//! All that has happened in a play, from which any moment of it can be recreated.

use std::collections::BTreeMap;

use crate::base::STEPS_PER_SECOND;
use crate::game::script::{Runner, Script};
use crate::game::{Game, Play};
use crate::lang::vm::Snapshot;
use crate::lang::vm::trace::Tracer;
use crate::lang::vm::watch::{Poke, StepPoint};
use crate::world::Input;
use crate::world::SavedValues;

/// How far back a rewind always works, and is fast: five minutes.
pub const RECENT_STEPS: u64 = 5 * 60 * STEPS_PER_SECOND as u64;
/// The fewest steps between two checkpoints.
const SHORTEST_GAP: u64 = 30;
/// A large state is copied less often, so that no more than this is copied for each step.
const COPIED_PER_STEP: u64 = 64 << 10;

/// What a play starts from.
#[derive(Clone)]
pub struct Start {
    pub game: Game,
    pub seed: u64,
    pub saves: SavedValues,
    /// Plays the first steps.
    pub script: Option<Script>,
}

/// A change that a person has made to a running game.
#[derive(Clone, Debug)]
pub struct Edit {
    pub poke: Poke,
    /// What a trace says of it.
    pub note: String,
    /// The entry of a script that does the same, if there is one.
    pub entry: Option<String>,
}

/// Something that was done after a step.
#[derive(Clone, Debug)]
pub enum Act {
    Set(Edit),
    Reload(Game),
    /// The script ran the commands after its last step.
    EndScript,
}

/// What reached the game from outside in one step.
#[derive(Clone, Debug, Default)]
pub struct Tick {
    pub inputs: Vec<Input>,
    pub pokes: Vec<(StepPoint, Edit)>,
    pub acts: Vec<Act>,
}

/// The play after a step and the changes that followed it.
pub struct Checkpoint {
    pub game: Game,
    pub snapshot: Snapshot,
    pub runner: Option<Runner>,
    pub queued: Vec<Input>,
}

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub checkpoint_bytes: u64,
    pub tick_bytes: u64,
}

pub struct History {
    pub start: Start,
    pub ticks: BTreeMap<u64, Tick>,
    pub last: u64,
    /// The last step that the script plays; `u64::MAX` until it has ended.
    pub scripted_until: u64,
    pub bounds: Bounds,
    checkpoints: BTreeMap<u64, Checkpoint>,
    /// If the first steps have been dropped: the step of the oldest checkpoint.
    floor: Option<u64>,
    tick_bytes: u64,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { checkpoint_bytes: 192 << 20, tick_bytes: 64 << 20 }
    }
}

impl Start {
    pub fn of(game: Game, seed: u64) -> Self {
        Self { game, seed, saves: SavedValues::new(), script: None }
    }

    /// Runs step 0.
    pub(super) fn play(&self, tracer: Tracer) -> Play {
        Play::new(&self.game, self.seed, self.saves.clone(), Some(tracer))
    }

    pub fn scripted(script: Script) -> Self {
        let (game, seed, saves) = (script.game().clone(), script.seed(), script.saves.clone());
        Self { game, seed, saves, script: Some(script) }
    }
}

impl Tick {
    fn bytes(&self) -> u64 {
        /// A guess at a version of the game, whose pictures are shared with the others.
        const GAME_BYTES: usize = 2 << 20;
        let input = |input: &Input| match input {
            Input::Text(text) => text.len(),
            Input::Picture(chosen) => chosen.bytes(),
            _ => 0,
        };
        let inputs: usize = self.inputs.iter().map(|it| size_of::<Input>() + input(it)).sum();
        let reloads = self.acts.iter().filter(|act| matches!(act, Act::Reload(_))).count();
        (2 * size_of::<Tick>() + inputs + reloads * GAME_BYTES) as u64
    }
}

impl History {
    pub fn new(start: Start, bounds: Bounds) -> Self {
        let scripted_until = if start.script.is_some() { u64::MAX } else { 0 };
        let (ticks, checkpoints) = Default::default();
        Self {
            start,
            ticks,
            last: 0,
            scripted_until,
            bounds,
            checkpoints,
            floor: None,
            tick_bytes: 0,
        }
    }

    /// The first step that can be run again.
    pub fn first(&self) -> u64 {
        self.floor.map_or(0, |floor| floor + 1)
    }

    pub fn bytes(&self) -> u64 {
        self.checkpoint_bytes() + self.tick_bytes
    }

    fn checkpoint_bytes(&self) -> u64 {
        self.checkpoints.values().map(|checkpoint| checkpoint.snapshot.bytes).sum()
    }

    pub fn checkpoint_before(&self, step: u64) -> Option<(u64, &Checkpoint)> {
        self.checkpoints.range(..step).next_back().map(|(&at, checkpoint)| (at, checkpoint))
    }

    pub fn wants_checkpoint(&self, step: u64) -> bool {
        self.checkpoint_before(step + 1).is_none_or(|(at, Checkpoint { snapshot, .. })| {
            step - at >= SHORTEST_GAP.max(snapshot.bytes / COPIED_PER_STEP)
        })
    }

    /// Keeps a checkpoint, and makes room by dropping the least useful ones.
    pub fn keep(&mut self, step: u64, checkpoint: Checkpoint) {
        self.checkpoints.insert(step, checkpoint);
        if step == self.last {
            self.forget_the_oldest();
        }
        while self.checkpoint_bytes() > self.bounds.checkpoint_bytes {
            let steps: Vec<u64> = self.checkpoints.keys().copied().collect();
            let loss = |at: usize| {
                let before = at.checked_sub(1).map_or(0, |before| steps[before]);
                let gap = steps.get(at + 1).map_or(self.last.max(step), |&after| after) - before;
                let distance = steps[at].abs_diff(step).min(self.last.abs_diff(steps[at]));
                let is_newest = steps[at] == step;
                (is_newest, 1000 * gap / (1 + 4 * (distance / RECENT_STEPS)))
            };
            let spare = (0..steps.len()).filter(|&at| Some(steps[at]) != self.floor);
            let Some(least) = spare.min_by_key(|&at| loss(at)) else { return };
            self.checkpoints.remove(&steps[least]);
        }
    }

    /// Changes what a step is given, and drops the checkpoints that depended on it.
    pub fn change(&mut self, step: u64, change: impl FnOnce(&mut Tick)) {
        self.checkpoints.split_off(&step);
        self.tick_bytes -= self.ticks.get(&step).map_or(0, Tick::bytes);
        let tick = self.ticks.entry(step).or_default();
        change(tick);
        self.tick_bytes += tick.bytes();
    }

    fn forget_the_oldest(&mut self) {
        while self.tick_bytes > self.bounds.tick_bytes {
            let old = self.checkpoints.range(self.first()..).next().map(|(&at, _)| at);
            let Some(floor) = old.filter(|at| at + RECENT_STEPS < self.last) else { return };
            self.checkpoints = self.checkpoints.split_off(&floor);
            self.ticks = self.ticks.split_off(&(floor + 1));
            self.floor = Some(floor);
            self.recount();
        }
    }

    fn recount(&mut self) {
        self.tick_bytes = self.ticks.values().map(Tick::bytes).sum();
    }

    /// Drops all that came after a step.
    pub fn cut_after(&mut self, step: u64) {
        self.ticks.split_off(&(step + 1));
        self.checkpoints.split_off(&(step + 1));
        (self.last, self.scripted_until) = (step, self.scripted_until.min(step));
        self.recount();
    }

    /// Keeps only the inputs of the steps after `step`, which are all that still makes sense once
    /// that has been changed.
    pub fn keep_only_inputs_after(&mut self, step: u64) {
        if step < self.scripted_until {
            return self.cut_after(step);
        }
        for (_, tick) in self.ticks.range_mut(step + 1..) {
            (tick.pokes, tick.acts) = Default::default();
        }
        self.checkpoints.split_off(&(step + 1));
        self.recount();
    }
}
