//! Takes the readings that a profile is made from.
//!
//! In a program with probes, a meter comes before each op that counts work. One account is open at
//! a time, and gets all the work until the next opens, so the accounts add up to what was counted.
//! The clock is only read: nothing here reaches the game.

mod hooks;

use std::time::Instant;

use crate::lang::program::Program;

/// What a step does outside any node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Chore {
    #[default]
    Input,
    Waking,
    Triggers,
    Tweens,
    Motion,
    Overlaps,
    Tiles,
    Sweep,
    Following,
    Upkeep,
}

impl Chore {
    /// Its name in profiles and errors.
    pub fn label(self) -> &'static str {
        match self {
            Chore::Input => "player input",
            Chore::Waking => "timers and resuming flows",
            Chore::Triggers => "finding triggers",
            Chore::Tweens => "tweens",
            Chore::Motion => "motion and animation",
            Chore::Overlaps => "overlaps",
            Chore::Tiles => "touched tiles",
            Chore::Sweep => "scanning the grid's cells",
            Chore::Following => "property expressions",
            Chore::Upkeep => "scenes, camera and saves",
        }
    }

    pub const ALL: [Chore; 10] = [
        Chore::Input,
        Chore::Waking,
        Chore::Triggers,
        Chore::Tweens,
        Chore::Motion,
        Chore::Overlaps,
        Chore::Tiles,
        Chore::Sweep,
        Chore::Following,
        Chore::Upkeep,
    ];
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    pub runs: u64,
    pub work: u64,
    /// With the cost of reading the clock, once for each of the `timings`.
    pub nanoseconds: u64,
    pub timings: u64,
}

impl Reading {
    /// Cuts short a time that neither its work nor the earlier ones explain. Most likely the
    /// system ran another program meanwhile, which would swamp a million true readings.
    fn believable(&self, nanoseconds: u64, work: u64) -> u64 {
        const ALWAYS: u64 = 50_000;
        const FOR_EACH_UNIT: u64 = 2_000;
        const TIMES_THE_MEAN: u64 = 8;
        if nanoseconds <= ALWAYS || self.timings == 0 {
            return nanoseconds;
        }
        let usual = TIMES_THE_MEAN * (self.nanoseconds / self.timings);
        nanoseconds.min(usual.max(ALWAYS).max(work.saturating_mul(FOR_EACH_UNIT)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Account {
    /// An op that has a meter, or the first op of a flow or a visit.
    Op(usize),
    Chore(Chore),
    /// Between steps.
    Nobody,
}

#[derive(Debug)]
pub struct Meters {
    pub steps: u64,
    /// By op of the program with probes. That of a probe has only its runs.
    pub ops: Vec<Reading>,
    pub chores: [Reading; Chore::ALL.len()],
    /// By op. Most are over too soon for a clock.
    pub is_timed: Vec<bool>,
    open: Account,
    /// The account that opens when no flow is running.
    resting: Account,
    /// The work that was left at the last reading.
    work_left: i64,
    timed_since: Option<Instant>,
    is_in_frame: bool,
}

impl Meters {
    /// For a program with probes.
    pub fn new(probed: &Program) -> Self {
        Self {
            steps: 0,
            ops: vec![Reading::default(); probed.ops.len()],
            chores: Default::default(),
            is_timed: probed.ops.iter().map(|&op| probed.is_timed(op)).collect(),
            open: Account::Nobody,
            resting: Account::Nobody,
            work_left: 0,
            timed_since: None,
            is_in_frame: false,
        }
    }

    fn open_reading(&mut self) -> Option<&mut Reading> {
        match self.open {
            Account::Op(op) => Some(&mut self.ops[op]),
            Account::Chore(chore) => Some(&mut self.chores[chore as usize]),
            Account::Nobody => None,
        }
    }

    /// Gives the open account its time and its work so far, and stops the clock.
    fn settle(&mut self, work_left: i64) {
        let taken = self.timed_since.take().map(|since| since.elapsed().as_nanos() as u64);
        // If more is left than before, the allowance has been renewed.
        let spent = (std::mem::replace(&mut self.work_left, work_left) - work_left).max(0) as u64;
        // A change of scene really does take far longer than usual, and counts no work.
        let is_steady = self.open != Account::Chore(Chore::Upkeep);
        let Some(reading) = self.open_reading() else { return };
        reading.work += spent;
        if let Some(taken) = taken {
            reading.nanoseconds += if is_steady { reading.believable(taken, spent) } else { taken };
            reading.timings += 1;
        }
    }

    fn switch(&mut self, account: Account, work_left: i64) {
        self.settle(work_left);
        self.open = account;
        let is_timed = match account {
            Account::Op(op) => {
                self.ops[op].runs += 1;
                self.is_timed[op]
            }
            Account::Chore(_) => true,
            Account::Nobody => false,
        };
        self.timed_since = is_timed.then(Instant::now);
    }
}
