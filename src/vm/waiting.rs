//! Suspends flows, starts timers, and wakes both when they are due.

use super::Machine;
use super::dispatch::{Audience, Then};
use super::schedule::{Frames, Group, Schedule, Sleeper};
use crate::base::{Limits, ObjectId, Outcome, SignalId};
use crate::program::{Program, Register};

impl Machine {
    /// Moves the running flow off the stacks, to go on after `steps`. A destroyed object's ends here.
    pub(super) fn suspend(&mut self, steps: u64, turn: u64, frame: Register) -> Outcome<Then> {
        self.recount_if_due()?;
        let owner = self.cursor.this.filter(|&this| self.state.world.objects.exists(this));
        let Some(dispatch) = self.dispatches.last() else { return Ok(Then::Dispatch) };
        let (base, boxed, calls, group) =
            (dispatch.base, dispatch.boxed, dispatch.calls, Group::Flows(dispatch.handler));
        if let Some(owner) = owner {
            let frames = Frames {
                op: self.cursor.op,
                base: self.cursor.base - base,
                scalars: self.scalars[base..self.cursor.base + usize::from(frame)].to_vec(),
                boxed: self.boxed.split_off(boxed),
                calls: self.calls[calls..].to_vec(),
            };
            self.schedule(Sleeper {
                owner,
                group,
                due: self.time_of(owner) + steps,
                turn,
                period: None,
                frames,
            })?;
        }
        self.boxed.truncate(boxed);
        self.calls.truncate(calls);
        Ok(Then::Dispatch)
    }

    pub(super) fn start_timer(
        &mut self,
        owner: ObjectId,
        signal: SignalId,
        steps: u64,
        repeats: bool,
    ) -> Outcome {
        self.recount_if_due()?;
        let (group, schedule) = (Group::Timer(signal), &mut self.state.schedule);
        schedule.drop_group(owner, group);
        let (turn, period) = (schedule.new_turn(), repeats.then_some(steps));
        self.schedule(Sleeper {
            owner,
            group,
            due: self.time_of(owner) + steps,
            turn,
            period,
            frames: Frames::default(),
        })
    }

    fn time_of(&self, owner: ObjectId) -> u64 {
        self.state.world.objects.slots[owner.slot as usize].time(self.state.world.step)
    }

    fn schedule(&mut self, sleeper: Sleeper) -> Outcome {
        let world = &mut self.state.world;
        let most = world.budget.limits.waits;
        if self.state.schedule.len() as u64 >= most {
            return Err(Limits::passed("waits", "a game has at most", most, "waits and timers"));
        }
        world.budget.allocate(Schedule::SLEEPER_BYTES + sleeper.frames.bytes())?;
        self.state.schedule.add(sleeper, &world.objects);
        Ok(())
    }

    /// Rings the timers and resumes the flows that are due in this step, in the order they started.
    pub fn wake_due(&mut self, program: &Program) {
        let step = self.state.world.step;
        while let Some(sleeper) = self.state.schedule.pop_due(step) {
            let owner = sleeper.owner;
            match sleeper.group {
                Group::Timer(signal) => {
                    if let Some(period) = sleeper.period {
                        self.state.schedule.add(
                            Sleeper { due: sleeper.due + period, ..sleeper },
                            &self.state.world.objects,
                        );
                    }
                    self.trace_timer(program, signal);
                    self.fire_from_outside(program, signal, Some(owner), None);
                }
                Group::Flows(handler) => {
                    let Frames { op, base, scalars, mut boxed, calls } = sleeper.frames;
                    self.push_dispatch(Audience::Nobody, 0..0, 0, 0).handler = handler;
                    self.scalars.resize(self.scalars.len().max(scalars.len()), 0.0);
                    self.scalars[..scalars.len()].copy_from_slice(&scalars);
                    self.boxed.append(&mut boxed);
                    self.calls.extend(calls);
                    self.cursor = self.cursor_on(owner, op, base);
                    self.trace_resume(program, handler);
                    self.run(program, Then::GoOn);
                }
            }
        }
    }
}
