//! The search: choose a kept state, play on from it or vary the way to it, and keep what is new.

mod finds;

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Settings;
use super::archive::{Approach, Archive, LeadId, Reason, Waypoint};
use super::command::{Command, merged, steps_in};
use super::controls::Controls;
use super::gestures::{Hands, Style, pick, weighted};
use super::novelty::Novelty;
use super::player::{Finding, Player, Sensing, Stop};
use crate::base::arithmetic::mix;
use crate::lang::program::Site;
use crate::lang::vm::watch::Branch;
use crate::world::Rng;
use finds::{Find, Sort};

/// How many steps an excursion takes, and how often. Each length gets a like share of all steps.
const LENGTHS: [(u64, usize); 5] = [(1, 48), (8, 32), (32, 12), (128, 4), (512, 1)];
/// The most steps of an excursion that keeps getting closer.
const LONGEST: u64 = 2048;
/// An excursion takes a step for each so many bytes of the state, so that copying does not take most of the time.
const BYTES_PER_STEP: u64 = 16 << 10;
/// So much effort counts as one more step.
const SLOW_STEP: u64 = 30_000;
/// The most steps of one play: of plain random input, and for endurance in a game that has controls.
const RANDOM_PLAY: u64 = 5000;
const LONG_PLAY: u64 = 100_000;
const ENDURANCE: LeadId = (Reason::Endurance, 0);
/// How many steps of a wait pass between two looks at the state.
const GLANCE: u32 = 6;
/// The first state in which each of the game's own nodes and branches had run.
pub type Reached = Vec<(Rc<Waypoint>, Vec<Branch>)>;

pub struct Search<'a, 'h> {
    player: &'a mut Player<'h>,
    hands: Hands,
    archive: Archive,
    novelty: Novelty,
    is_guided: bool,
    /// Where the running excursion began, and what it has found.
    base: Rc<Waypoint>,
    finds: Vec<Find>,
    /// That of the running excursion's lead. Its focus becomes this excursion's.
    approach: Approach,
    nodes: FxHashSet<Site>,
    reached: Reached,
    /// The last state that brought the goal closer, and how many of the goal's clauses it has met.
    closest: (Rc<Waypoint>, u32),
}

impl<'a, 'h> Search<'a, 'h> {
    /// `covered` is what the given script has run.
    pub fn new(player: &'a mut Player<'h>, settings: &Settings, covered: &[Branch]) -> Self {
        let (controls, archive) = (Controls::of(player.play.game()), Archive::new(settings.memory));
        player.sense(Sensing::Everything);
        Self {
            novelty: Novelty::new(controls.steered.clone(), settings.memory),
            is_guided: !settings.is_random && !controls.all.is_empty(),
            hands: Hands { controls, rng: Rng::new(mix(settings.seed, 1)) },
            base: Rc::clone(&archive.root),
            closest: (Rc::clone(&archive.root), 0),
            archive,
            player,
            finds: Vec::new(),
            approach: Approach::default(),
            nodes: covered.iter().map(|&(site, _)| site).collect(),
            reached: Vec::new(),
        }
    }

    /// Searches until the player's allowance is spent. Gives what it found, and the way there.
    pub fn run(&mut self) -> Option<(Finding, Vec<Command>)> {
        match self.player.check() {
            Err(Stop::Found(finding)) => return Some((finding, Vec::new())),
            Err(_) => return None,
            Ok(()) => {}
        }
        self.finds.push(Find {
            at: 0,
            lead: (Reason::Coverage, 0),
            weight: 1.0,
            sort: Sort::Covered(Vec::new()),
        });
        self.look(true);
        self.keep_finds(false);
        let mut furthest = Rc::clone(&self.archive.root);
        self.endure_from(&furthest);
        loop {
            let chosen = self.is_guided.then(|| self.archive.choose(&mut self.hands.rng)).flatten();
            let (lead, waypoint) = chosen.unwrap_or((ENDURANCE, Rc::clone(&furthest)));
            let before = (self.player.progress.steps, self.player.effort);
            let outcome = self.excursion(lead, &waypoint);
            // Slow steps count for more, so that the slowest part of a game does not take all of the time.
            let slowness = (self.player.effort - before.1) / SLOW_STEP;
            self.archive.charge(lead, self.player.progress.steps - before.0 + slowness);
            let end = self.player.trail.len();
            // A state that has failed or ended leads nowhere, but the way to an end may cover something.
            self.finds.retain(|find| match outcome {
                Ok(()) | Err(Stop::Spent) => true,
                Err(Stop::Quit) => find.at < end || matches!(find.sort, Sort::Covered(_)),
                Err(Stop::Found(_)) => find.at < end,
            });
            let last = self.keep_finds(outcome.is_err());
            match outcome {
                Err(Stop::Found(finding)) => {
                    let path = self.base.path().into_iter().chain(self.player.trail.drain(..));
                    return Some((finding, merged(path)));
                }
                Err(Stop::Spent) => return None,
                // With no controls, every play is the same.
                Err(Stop::Quit) if self.hands.controls.all.is_empty() => return None,
                _ if lead != ENDURANCE => continue,
                Ok(()) if !self.is_play_over() => {
                    furthest = self.archive.waypoint(&last.0, &self.player.trail[last.1..]);
                    self.archive.copy(&furthest, self.player);
                }
                _ => furthest = Rc::clone(&self.archive.root),
            }
            self.endure_from(&furthest);
        }
    }

    /// Frees all but the first state that covered each branch, and the one that came closest to the goal.
    pub fn into_waypoints(self) -> (Reached, Rc<Waypoint>) {
        (self.reached, self.closest.0)
    }

    fn is_play_over(&self) -> bool {
        let steps = self.player.play.steps() - self.player.first_step;
        let most = if self.is_guided { LONG_PLAY } else { RANDOM_PLAY };
        !self.hands.controls.all.is_empty() && (steps >= most || self.archive.is_full())
    }

    fn endure_from(&mut self, waypoint: &Rc<Waypoint>) {
        let lead = self.archive.lead(ENDURANCE);
        (lead.states, lead.weight) = (vec![(Rc::clone(waypoint), 0)], 1.0);
    }

    fn excursion(&mut self, lead: LeadId, waypoint: &Rc<Waypoint>) -> Result<(), Stop> {
        let approach = &mut self.archive.lead(lead).approach;
        approach.guarded.retain(|node| !self.nodes.contains(node));
        self.approach = approach.clone();
        let (style, rng, focus) =
            (self.hands.style(), &mut self.hands.rng, self.approach.focus.take());
        let variations_in_ten = match lead.0 {
            Reason::Closer if focus.is_some() => 8,
            Reason::Closer => 3,
            Reason::Coverage => 2,
            Reason::Endurance => 0,
            _ => 1,
        };
        if waypoint.parent.is_some() && rng.below(10) < variations_in_ten {
            return self.vary(lead, waypoint, &style, focus);
        }
        let length = match lead {
            ENDURANCE if self.hands.controls.all.is_empty() => LONG_PLAY,
            ENDURANCE => 1000,
            _ => *weighted(rng, &LENGTHS),
        };
        // A comparison that runs only on some input is not tried without it.
        let last_input = waypoint.commands.iter().rposition(is_input);
        let retry = last_input.filter(|_| lead.0 == Reason::Closer && rng.one_in(2.0));
        let retry = retry.map_or(&[][..], |at| &waypoint.commands[at..]);
        let retry = if steps_in(retry) <= 2 { retry } else { &[] };
        self.begin(waypoint)?;
        let start = self.player.progress.steps;
        let end = start + length.max(self.player.state_bytes() / BYTES_PER_STEP);
        while self.player.progress.steps < end {
            let gesture = [&self.gesture(&style), retry].concat();
            // What has brought a comparison closer may do so again.
            while self.perform(&gesture, lead)? && self.player.progress.steps < start + LONGEST {}
        }
        Ok(())
    }

    /// Replays the last part of the way to a waypoint, with a few commands changed. A code that is only checked once
    /// it is whole is found in this way.
    fn vary(
        &mut self,
        lead: LeadId,
        waypoint: &Rc<Waypoint>,
        style: &Style,
        focus: Option<usize>,
    ) -> Result<(), Stop> {
        let focus = focus.filter(|_| !self.hands.rng.one_in(3.0));
        let reach = focus.map_or(*pick(&mut self.hands.rng, &[2, 6, 16, 16, 40]), |it| 2 * it + 1);
        let (mut commands, mut base) = (Vec::new(), waypoint);
        while let Some(parent) = base.parent.as_ref().filter(|_| commands.len() < reach) {
            commands.splice(..0, base.commands.iter().cloned());
            base = parent;
        }
        let rng = &mut self.hands.rng;
        // The next part of a code comes just after the last one that was put right.
        let mut inputs = (0..commands.len()).rev().filter(|&at| is_input(&commands[at]));
        let next =
            focus.and_then(|after| inputs.nth(after.checked_sub(*pick(rng, &[0, 1, 1, 1, 2]))?));
        let at = next.unwrap_or(commands.len() - 1 - rng.below(commands.len().min(reach)));
        let changes =
            [((1, 1), 12), ((2, 2), 2), ((0, 1), 4), ((1, 0), 2), ((4, 0), 1), ((0, 3), 1)];
        let &(removed, added) = weighted(rng, &changes);
        self.begin(base)?;
        commands[..at].iter().try_for_each(|command| self.player.run(command))?;
        for _ in 0..added {
            let gesture = self.gesture(style);
            self.perform(&gesture, lead)?;
        }
        let mut rest = commands.split_off((at + removed).min(commands.len()));
        self.approach.focus = Some(rest.iter().filter(|command| is_input(command)).count());
        rest.extend(rest.last().is_none_or(|last| last.steps() == 0).then_some(Command::Steps(1)));
        self.perform(&rest, lead).map(drop)
    }

    fn begin(&mut self, waypoint: &Rc<Waypoint>) -> Result<(), Stop> {
        self.novelty.has_jumped = true;
        let outcome = self.archive.visit(waypoint, self.player);
        self.base = Rc::clone(waypoint);
        outcome
    }

    /// Now and then it enters what a comparison is looking for.
    fn gesture(&mut self, style: &Style) -> Vec<Command> {
        let sides = &self.approach.sides;
        let rng = &mut self.hands.rng;
        let word = (!sides.is_empty() && rng.one_in(8.0)).then(|| {
            let word = pick(rng, sides);
            word[if rng.one_in(2.0) { 0 } else { rng.below(word.len()) }..].to_vec()
        });
        let entered = word.and_then(|word| self.hands.enter(&word));
        entered.unwrap_or_else(|| self.hands.gesture(style, self.player.play.world()))
    }

    /// Runs commands, and looks at the state as it goes. Says whether they brought `lead` closer.
    fn perform(&mut self, commands: &[Command], lead: LeadId) -> Result<bool, Stop> {
        let before = self.player.trail.len();
        for command in commands {
            let (command, times) = match *command {
                Command::Steps(steps) => (&Command::Steps(1), steps),
                _ => (command, 1),
            };
            for left in (0..times).rev() {
                let outcome = self.player.run(command);
                if command.steps() > 0 && outcome != Err(Stop::Spent) {
                    self.look(left % GLANCE == 0);
                }
                outcome?;
            }
        }
        let is_closer = |find: &Find| matches!(find.sort, Sort::Closer { is_tie: false, .. });
        Ok(self.finds.iter().any(|find| find.lead == lead && find.at > before && is_closer(find)))
    }
}

fn is_input(command: &Command) -> bool {
    !matches!(command, Command::Steps(_))
}
