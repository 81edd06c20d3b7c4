//! Suspends flows, starts timers, and wakes both when they are due.

use super::call::SCRIPT;
use super::dispatch::{Audience, Dispatch, Then};
use super::schedule::{Frames, Group, Schedule, Sleeper};
use super::timer_wheel::Entry;
use super::{CallFrame, Machine, State};
use crate::base::{HandlerId, Limits, ObjectId, Outcome, SignalId, Value};
use crate::lang::frame::{Cursor, REGISTERS, Register};
use crate::lang::program::{Program, Subgraph};

const MOST_SPARE: usize = 48;

impl Machine {
    /// Moves the running flow off the stacks, to go on after `steps`. A destroyed object's ends here.
    pub(super) fn suspend(
        &mut self,
        program: &Program,
        steps: u64,
        turn: u64,
        frame: Register,
    ) -> Outcome<Then> {
        self.recount_if_due()?;
        let owner = self.stack.cursor.this.filter(|&this| self.state.world.objects.exists(this));
        let Some(dispatch) = self.dispatches.last() else { return Ok(Then::Dispatch) };
        let Dispatch { base, boxed, calls, handler, .. } = *dispatch;
        if owner.is_some() || handler == SCRIPT {
            let mut frames = std::mem::take(&mut self.spare_frames);
            (frames.op, frames.base) = (self.stack.cursor.op, self.stack.cursor.base - base);
            frames.scalars.clear();
            frames.scalars.extend(
                self.scalars[base..self.stack.cursor.base + usize::from(frame)].iter().copied(),
            );
            frames.calls.clear();
            frames.calls.extend(self.calls[calls..].iter().copied());
            frames.has_boxed = self.stack.boxed.len() > boxed;
            if frames.has_boxed {
                self.put_boxed_aside(program, &mut frames)?;
            }
            match owner.filter(|_| handler != SCRIPT) {
                Some(owner) => self.state.schedule(Sleeper {
                    owner,
                    group: Group::Flows(handler),
                    due: self.state.time_of(owner) + steps,
                    started_in: self.state.world.step,
                    turn,
                    period: None,
                    frames,
                })?,
                None => self.state.put_call_aside(self.stack.cursor.this, steps, turn, frames),
            }
        }
        self.stack.boxed.truncate(boxed);
        self.calls.truncate(calls);
        Ok(Then::Dispatch)
    }

    /// Also pays for the room that [`Self::put_boxed_back`] will make.
    fn put_boxed_aside(&mut self, program: &Program, frames: &mut Frames) -> Outcome {
        let mut work = 0;
        for subgraph in subgraphs(program, &frames.calls, frames.op).rev() {
            #[cfg(test)]
            subgraph.assert_temporaries_are_empty(&self.stack.boxed);
            let kept = self.stack.boxed.len() - subgraph.kept_boxed as usize;
            frames.boxed.extend(self.stack.boxed.drain(kept..).rev());
            self.stack.boxed.truncate(kept - subgraph.temporaries as usize);
            work += u64::from(subgraph.frame_work);
        }
        self.state.world.budget.spend(work)
    }

    fn put_boxed_back(&mut self, program: &Program, frames: &mut Frames) {
        for subgraph in subgraphs(program, &frames.calls, frames.op) {
            let kept = frames.boxed.len() - subgraph.kept_boxed as usize;
            self.stack.boxed.resize_with(
                self.stack.boxed.len() + subgraph.temporaries as usize,
                Value::default,
            );
            self.stack.boxed.extend(frames.boxed.drain(kept..).rev());
        }
    }

    /// Rings the timers and resumes the flows that are due in this step, in the order they started.
    pub fn wake_due(&mut self, program: &Program) {
        let page = self.state.schedule.timer_wheel.take(self.state.world.step);
        let mut rest = &page[..];
        if let Some(turn) = self.state.due_call() {
            let earlier;
            (earlier, rest) = page.split_at(page.partition_point(|entry| entry.0 < turn));
            self.wake(program, earlier);
            self.resume_call(program);
        }
        self.wake(program, rest);
        self.state.schedule.timer_wheel.give_back(page);
    }

    fn wake(&mut self, program: &Program, entries: &[Entry]) {
        for &entry in entries {
            match self.state.schedule.wake(entry, self.state.world.step, &self.state.world.objects)
            {
                Some((owner, Group::Timer(signal), _)) => {
                    self.observe(|it| it.trace_timer(program, signal));
                    self.fire_from_outside(program, signal, Some(owner), None);
                }
                Some((owner, Group::Flows(handler), Some(frames))) => {
                    let cursor = self.cursor_on(owner, frames.op, frames.base);
                    self.put_back(program, cursor, handler, frames);
                    self.run(program, Then::GoOn);
                }
                _ => {}
            }
        }
    }

    /// Moves a flow that has waited back onto the stacks.
    #[inline(always)]
    pub(super) fn put_back(
        &mut self,
        program: &Program,
        cursor: Cursor,
        handler: HandlerId,
        mut frames: Frames,
    ) {
        self.push_dispatch(Audience::Nobody, 0..0, 0, 0).handler = handler;
        if self.scalars.len() <= frames.base + REGISTERS {
            self.scalars.resize(frames.base + 2 * REGISTERS, 0.0);
        }
        self.scalars.iter_mut().zip(&frames.scalars).for_each(|(register, kept)| *register = *kept);
        if frames.has_boxed {
            self.put_boxed_back(program, &mut frames);
        }
        if !frames.calls.is_empty() {
            self.calls.extend_from_slice(&frames.calls);
        }
        self.stack.cursor = cursor;
        // A sleeper counts only what it holds, so it is given no great room to spare.
        if frames.scalars.capacity() + frames.boxed.capacity() + frames.calls.capacity()
            <= MOST_SPARE
        {
            self.spare_frames = frames;
        }
        self.observe(|it| it.trace_resume(program));
    }
}

impl State {
    pub(super) fn time_of(&self, owner: ObjectId) -> u64 {
        self.world.objects[owner].time(self.world.step)
    }

    pub(super) fn schedule(&mut self, sleeper: Sleeper) -> Outcome {
        let world = &mut self.world;
        let most = world.budget.limits.waits;
        if self.schedule.len() as u64 >= most {
            return Err(Limits::passed("waits", "a game has at most", most, "waits and timers"));
        }
        world.budget.allocate(Schedule::SLEEPER_BYTES + sleeper.frames.bytes())?;
        self.schedule.add(sleeper, &world.objects);
        Ok(())
    }

    pub(super) fn start_timer(
        &mut self,
        owner: ObjectId,
        signal: SignalId,
        steps: u64,
        repeats: bool,
    ) -> Outcome {
        let (group, schedule) = (Group::Timer(signal), &mut self.schedule);
        schedule.drop_group(owner, group);
        let (turn, period) = (schedule.new_turn(), repeats.then_some(steps));
        self.schedule(Sleeper {
            owner,
            group,
            due: self.time_of(owner) + steps,
            started_in: self.world.step,
            turn,
            period,
            frames: Frames::default(),
        })
    }
}

/// The subgraph of each frame of a flow that is to go on at `op`, from the trigger's up.
fn subgraphs<'a>(
    program: &'a Program,
    calls: &[CallFrame],
    op: usize,
) -> impl DoubleEndedIterator<Item = &'a Subgraph> {
    let ops = calls.iter().map(|call| call.return_to as usize).chain([op]);
    ops.map(|op| &program.subgraphs[program.subgraph_of(op - 1)])
}
