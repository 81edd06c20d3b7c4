//! Brings the properties that follow an expression up to date, each after those that it reads.
//!
//! What an expression reads is known only as it runs. One that comes to a property which is still to be
//! worked out stops there, having changed nothing, and runs again after that one.

use rustc_hash::FxHashMap;

use super::Machine;
use super::dispatch::{Audience, Then};
use crate::base::{Id, SignalId};
use crate::lang::check::Follower;
use crate::lang::program::Program;
use crate::lang::registry::Signal;
use crate::world::Property;

/// An object's slot, and one of its properties.
type Target = (u32, Property);

#[derive(Default)]
struct Waits {
    /// The followers that wait for each target, by their positions among the listeners.
    waiters: FxHashMap<Target, Vec<usize>>,
    /// For each target whose own follower waits: that one's position, and what it waits for.
    stopped: FxHashMap<Target, (usize, Target)>,
}

impl Machine {
    pub fn follow(&mut self, program: &Program) {
        self.observe(|it| it.trace_cause(&Signal::Follow, |_| "follow".into()));
        let Some(signal) = program.signal(&Signal::Follow) else { return };
        self.tracer.iter_mut().for_each(|tracer| tracer.is_following = true);
        match program.has_dependent_followers {
            true => self.follow_in_order(program, signal),
            false => self.fire_from_outside(program, signal, None, None),
        }
        self.tracer.iter_mut().for_each(|tracer| tracer.is_following = false);
    }

    fn follow_in_order(&mut self, program: &Program, signal: SignalId) {
        let all = 0..self.state.listeners.of(signal).len();
        for at in all.clone() {
            if let Some(((slot, property), _)) = self.follower(program, signal, at) {
                self.state.world.following.set_pending(slot, property, true);
            }
        }
        let mut waits = Waits::default();
        for (round, at) in
            (0..Follower::ROUNDS).flat_map(|round| all.clone().map(move |at| (round, at)))
        {
            if self
                .follower(program, signal, at)
                .is_some_and(|(_, follower)| follower.round() == round)
            {
                self.run_followers(program, signal, at, true, &mut waits);
            }
        }
        // Those that are left are in a cycle, or behind one.
        for at in all {
            while let Some(first) =
                self.follower(program, signal, at).and_then(|(target, _)| waits.cycle_from(target))
            {
                self.run_followers(program, signal, first, false, &mut waits);
            }
        }
    }

    fn follower(
        &self,
        program: &Program,
        signal: SignalId,
        at: usize,
    ) -> Option<(Target, Follower)> {
        let listener = self.state.listeners.of(signal)[at];
        let follower = program.graph(program.handlers[listener.handler.index()].site).follower?;
        let exists = self.state.world.objects.exists(listener.object);
        exists.then_some(((listener.object.slot, follower.property), follower))
    }

    /// Runs one, and then those that have been waiting for it.
    fn run_followers(
        &mut self,
        program: &Program,
        signal: SignalId,
        first: usize,
        may_wait: bool,
        waits: &mut Waits,
    ) {
        let (mut next, mut ready) = (Some((first, may_wait)), Vec::new());
        while let Some((at, may_wait)) = next {
            if let Some((target @ (slot, property), _)) = self.follower(program, signal, at) {
                let following = &mut self.state.world.following;
                // An expression that reads its own property gets the last value.
                following.set_pending(slot, property, false);
                following.may_wait = may_wait;
                self.push_dispatch(Audience::Everyone(signal), at..at + 1, 0, 0);
                self.run(program, Then::Dispatch);
                let following = &mut self.state.world.following;
                match following.wanted.take() {
                    Some(wanted) => {
                        following.set_pending(slot, property, true);
                        waits.waiters.entry(wanted).or_default().push(at);
                        waits.stopped.insert(target, (at, wanted));
                    }
                    None => ready.extend(waits.end(target).into_iter().rev()),
                }
            }
            next = ready.pop().map(|at| (at, true));
        }
    }
}

impl Waits {
    /// Notes that a target has its value, and gives those that can go on.
    fn end(&mut self, target: Target) -> Vec<usize> {
        if let Some((at, wanted)) = self.stopped.remove(&target) {
            // One that has broken a cycle is not to run again.
            self.waiters.entry(wanted).and_modify(|waiters| waiters.retain(|other| *other != at));
        }
        self.waiters.remove(&target).unwrap_or_default()
    }

    /// The first follower of the cycle that keeps a target waiting, if it waits.
    fn cycle_from(&self, mut target: Target) -> Option<usize> {
        let (mut order, mut seen) = (Vec::new(), FxHashMap::default());
        while !seen.contains_key(&target) {
            let &(at, wanted) = self.stopped.get(&target)?;
            seen.insert(target, order.len());
            order.push(at);
            target = wanted;
        }
        order[seen[&target]..].iter().copied().min()
    }
}
