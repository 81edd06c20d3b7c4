//! Makes a play shorter and plainer, for as long as it still does what it was kept for.

use super::command::{Command, Spot, merged, steps_in};
use super::player::{Player, Stop};

/// Plays commands, and says whether they do what is wanted. The player's trail is then as much of them as that took.
pub type Trial<'a> = &'a mut dyn FnMut(&mut Player, &[Command]) -> Result<bool, Stop>;

struct Shrinker<'a, 'h> {
    player: &'a mut Player<'h>,
    trial: Trial<'a>,
    best: Vec<Command>,
}

/// It stops early when the player's allowance is spent.
pub fn shrink(player: &mut Player, commands: Vec<Command>, trial: Trial) -> Vec<Command> {
    let mut shrinker = Shrinker { player, trial, best: commands };
    loop {
        let before = size(&shrinker.best);
        let outcome = shrinker.remove_runs().and_then(|()| shrinker.simplify_commands());
        if outcome.is_err() || size(&shrinker.best) == before {
            return shrinker.best;
        }
    }
}

/// What a reader has to take in, the hardest first. Every change must make it less, so shrinking ends.
fn size(commands: &[Command]) -> [u64; 5] {
    let count = |test: fn(&Command) -> bool| commands.iter().filter(|it| test(it)).count() as u64;
    [
        count(|command| !matches!(command, Command::Steps(_))),
        commands.len() as u64,
        count(|command| command.steps() == 0),
        count(|command| matches!(command.clone().spot_mut(), Some(Spot::At(..)))),
        steps_in(commands),
    ]
}

impl Shrinker<'_, '_> {
    /// Keeps a change to the commands if the result is smaller and still works.
    fn attempt(&mut self, change: impl FnOnce(&mut Vec<Command>)) -> Result<bool, Stop> {
        let mut commands = self.best.clone();
        change(&mut commands);
        let commands = merged(commands);
        if size(&commands) >= size(&self.best) || !(self.trial)(self.player, &commands)? {
            return Ok(false);
        }
        let played = merged(self.player.trail.drain(..));
        let is_smaller = size(&played) < size(&self.best);
        if is_smaller {
            self.best = played;
        }
        Ok(is_smaller)
    }

    /// Delta debugging: removes long runs of commands and then shorter ones, or waits for as long in their place.
    fn remove_runs(&mut self) -> Result<(), Stop> {
        let mut length = self.best.len();
        while length > 0 {
            let mut start = 0;
            while start < self.best.len() {
                let run = start..(start + length).min(self.best.len());
                let wait = Command::Steps(steps_in(&self.best[run.clone()]) as u32);
                let is_removed = self.attempt(|all| _ = all.drain(run.clone()))?
                    || self.attempt(|all| _ = all.splice(run.clone(), [wait]))?;
                // A press and its release lie close together, at any offset.
                start += if is_removed {
                    0
                } else if length <= 3 {
                    1
                } else {
                    length
                };
            }
            // A wrong try at a code must go whole, whatever its length.
            length = if length <= 32 { length - 1 } else { length.div_ceil(2).max(32) };
        }
        Ok(())
    }

    fn simplify_commands(&mut self) -> Result<(), Stop> {
        let mut at = 0;
        while let Some(mut command) = self.best.get(at).cloned() {
            if let Some(spot) = command.spot_mut()
                && let Spot::At(_, Some(name)) = *spot
            {
                *spot = Spot::Middle(name);
                self.attempt(|all| all[at] = command)?;
            }
            match self.best.get(at) {
                Some(&Command::Steps(steps)) => self.shorten_wait(at, steps)?,
                Some(&Command::KeyDown(key)) => {
                    self.tap(at, Command::Key(key), |it| *it == Command::KeyUp(key))?
                }
                Some(&Command::PointerDown(spot, button)) => {
                    let is_release =
                        |it: &Command| matches!(*it, Command::PointerUp(_, it) if it == button);
                    self.tap(at, Command::Click(spot, button), is_release)?
                }
                _ => {}
            }
            at += 1;
        }
        Ok(())
    }

    /// Finds the shortest wait by bisection.
    fn shorten_wait(&mut self, at: usize, mut enough: u32) -> Result<(), Stop> {
        let mut too_few = 0;
        while too_few + 1 < enough && self.best.get(at) == Some(&Command::Steps(enough)) {
            // Most waits are needed whole or hardly at all.
            let steps = if too_few == 0 { 1 } else { too_few.midpoint(enough) };
            let works = self.attempt(|all| all[at] = Command::Steps(steps))?;
            *(if works { &mut enough } else { &mut too_few }) = steps;
        }
        Ok(())
    }

    /// Drops a press and its release, or else puts one `whole` command in their place.
    fn tap(
        &mut self,
        at: usize,
        whole: Command,
        is_release: impl Fn(&Command) -> bool,
    ) -> Result<(), Stop> {
        let release = self.best[at..].iter().position(is_release).map(|offset| at + offset);
        for replacement in [Command::Steps(0), whole] {
            let change = |all: &mut Vec<Command>| {
                all[at] = replacement;
                release.into_iter().for_each(|release| _ = all.remove(release));
            };
            if self.attempt(change)? {
                break;
            }
        }
        Ok(())
    }
}
