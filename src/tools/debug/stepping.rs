//! Moving through a play: running, stepping and jumping.

use super::{Debugger, News, Stop};
use crate::content::format::GraphKind;
use crate::lang::vm::watch::{Instance, StepPoint, Stride, Watch};

impl Debugger {
    /// Runs a step, or the rest of one, if the game is running.
    pub fn tick(&mut self) {
        if self.test_run.is_some() || !self.is_running {
            return;
        }
        let mut watch = Watch::default();
        (watch.stride, watch.enters_visits) = (self.stride, self.enters_visits());
        self.stride = self.stride.map(|_| Stride::Any);
        self.go_on(watch, true);
        if self.stop.is_some() || self.world().scenes.has_quit {
            self.pause();
        }
    }

    fn go_on(&mut self, mut watch: Watch, stops_at_breakpoints: bool) {
        watch.after = self.stop.as_ref().map(|stop| stop.halt.step_point);
        watch.stops_at_errors = true;
        let is_again = watch.after.is_some();
        if is_again {
            self.go_before(self.step(), true);
        } else if self.player.next() > self.history.last {
            self.take_inputs();
        }
        if stops_at_breakpoints {
            watch.breakpoints = self.breakpoints.armed(self.player.game(&self.history));
        }
        let ran = if is_again { self.run(watch, true) } else { self.play(watch) };
        if !is_again {
            self.effects.extend(ran.effects);
        }
        self.arrive();
    }

    /// At a stop, the ports show the values of whatever is stopped.
    fn arrive(&mut self) {
        let stopped_instance = self.stop.as_ref().and_then(|Stop { halt, .. }| {
            let object = self.focus.instance.and(halt.this).map(Instance::Object);
            halt.cell.map(Instance::Cell).or(object).filter(|&it| Some(it) != self.focus.instance)
        });
        if std::mem::replace(&mut self.stopped_instance, stopped_instance) != stopped_instance {
            self.activity = None;
            if self.stop.is_some() {
                self.show_again();
            }
        }
        self.news.extend(self.stop.is_some().then_some(News::Stopped));
    }

    /// There are so many cell visits that stepping enters them only from a visit or an element's graph.
    pub(super) fn enters_visits(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.halt.cell.is_some())
            || self.focus.graph.as_ref().is_some_and(|(kind, _)| *kind == GraphKind::Element)
    }

    pub fn pause(&mut self) {
        (self.is_running, self.stride, self.search) = (false, None, None);
    }

    /// Goes on: through what was recorded, if this is the past, and then with new inputs.
    pub fn resume(&mut self) {
        (self.is_running, self.stride, self.search) = (true, None, None);
    }

    fn stride(&mut self, stride: fn(usize) -> Stride) {
        self.resume();
        self.stride = Some(self.stop.as_ref().map_or(Stride::Any, |stop| stride(stop.halt.depth)));
        self.tick();
    }

    /// Goes to the next node that runs. The game plays on until one does.
    pub fn step_into(&mut self) {
        self.stride(|_| Stride::Any);
    }

    /// The same, passing over the functions and the triggers that this node sets off.
    pub fn step_over(&mut self) {
        self.stride(Stride::Within);
    }

    /// The same, passing over the rest of this function or flow.
    pub fn step_out(&mut self) {
        self.stride(Stride::OutOf);
    }

    /// Goes to the end of this step or, from there, of the next. Only an error stops it sooner.
    pub fn advance_step(&mut self) {
        self.pause();
        if self.test_run.is_none() {
            self.go_on(Watch::default(), false);
        }
    }

    /// Goes to a moment in a step, or else to the step's end.
    pub fn go_to(&mut self, step: u64, step_point: Option<StepPoint>) {
        if self.test_run.is_none() {
            self.pause();
            self.show(step.clamp(self.history.first(), self.history.last), step_point);
            self.arrive();
        }
    }

    pub(super) fn show(&mut self, step: u64, step_point: Option<StepPoint>) {
        self.go_before(step, step_point.is_some());
        let mut watch = Watch::default();
        watch.goal = step_point;
        self.run(watch, true);
    }

    /// Recreates the moment that is shown, replaying a few steps before it for the ports' values.
    pub(super) fn show_again(&mut self) {
        const LEAD: u64 = 20;
        let (step, stop) = (self.step(), self.stop.take());
        let lead = if self.stopped_instance.is_some() { 0 } else { LEAD };
        self.go_before(step.saturating_sub(lead).max(self.history.first()), false);
        while self.player.next() < step {
            self.run(Watch::default(), false);
        }
        self.show(step, stop.as_ref().map(|stop| stop.halt.step_point));
        if let (Some(new), Some(old)) = (&mut self.stop, stop) {
            new.halt.reason = old.halt.reason;
        }
    }

    /// `is_wanted_again` keeps a checkpoint there, since each move within a step runs it anew.
    fn go_before(&mut self, step: u64, is_wanted_again: bool) {
        let was_next = self.player.next();
        self.player.approach(&self.history, step);
        let next = self.player.next();
        if let Some((_, activity)) = self.activity.as_mut().filter(|_| next != was_next) {
            // After a rewind, the runs that came before the new position are still the latest.
            activity.seen.retain(|_, seen| next < was_next && seen.step < next);
        }
        while self.player.next() < step {
            self.run(Watch::default(), false);
        }
        if is_wanted_again {
            self.player.keep_checkpoint(&mut self.history);
        }
    }
}
