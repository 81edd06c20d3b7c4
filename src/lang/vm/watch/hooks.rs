//! The moments at which a watch looks at the machine. With no watch, each does nothing.

use super::{Poke, Reason, StepPoint, Stride, Watch, writes};
use crate::base::{Fault, Value};
use crate::lang::program::{Program, Source};
use crate::lang::registry::Role;
use crate::lang::vm::Machine;
use crate::world::Watched;

impl Machine {
    /// Lends the watch out beside the machine, if there is one.
    #[inline]
    fn with_watch(&mut self, look: impl FnOnce(&mut Machine, &mut Watch)) {
        let Some(mut watch) = self.tracer.as_mut().and_then(|tracer| tracer.watch.take()) else {
            return;
        };
        look(self, &mut watch);
        if let Some(tracer) = &mut self.tracer {
            tracer.watch = Some(watch);
        }
    }

    pub(in crate::lang::vm) fn watch_probe(&mut self, program: &Program, sources: &[Source]) {
        self.with_watch(|machine, watch| {
            let op = machine.cursor.op - 1;
            watch.activity.iter_mut().for_each(|activity| activity.newest = None);
            if watch.muted[op] {
                return;
            }
            let step_point = StepPoint::Probe { op: op as u32, nth: watch.counts[op] };
            watch.counts[op] += 1;
            if let Some(writes) = watch.writes.as_mut().filter(|_| watch.halt.is_none()) {
                writes.settle(&machine.state.world, false);
            }
            for (_, poke) in watch.pokes.iter().filter(|(at, _)| *at == step_point) {
                machine.poke(poke);
                if let Some(writes) = watch.writes.as_mut().filter(|_| watch.halt.is_none()) {
                    writes.poked(poke, step_point);
                    writes.settle(&machine.state.world, true);
                }
            }
            if watch.halt.is_none() {
                machine.look_at_node(program, watch, step_point, sources);
            }
        });
    }

    fn poke(&mut self, poke: &Poke) {
        match poke {
            Poke::World(watched, value) => {
                // An earlier change may have led to a step in which the object is gone.
                let _ = self.state.world.write_watched(*watched, value.clone());
            }
            Poke::Register(cell, value) => self.put(*cell, value.clone()),
        }
    }

    fn look_at_node(
        &mut self,
        program: &Program,
        watch: &mut Watch,
        step_point: StepPoint,
        sources: &[Source],
    ) {
        let op = self.cursor.op - 1;
        let site = program.sites[op];
        if let Some(activity) = &mut watch.activity
            && self.note_activity(program, activity, sources, watch.counts[op])
        {
            watch.muted[op] = !watch.must_count(program, op);
        }
        let is_walked = program.graph(site).is_flow_node(site.vertex)
            && (watch.enters_visits || self.visits.current.is_none());
        if let Some(reason) = self.reason_to_stop(program, watch, step_point, is_walked) {
            watch.halt = Some(self.halt(program, step_point, reason, true));
            return;
        }
        if let Some(last) = watch.last_node.as_mut().filter(|_| is_walked) {
            *last = Some(step_point);
        }
        if let Some(writes) =
            watch.writes.as_mut().filter(|_| writes::may_write(program.vertex(site)))
        {
            writes.suspect(step_point);
        }
    }

    fn reason_to_stop(
        &mut self,
        program: &Program,
        watch: &mut Watch,
        step_point: StepPoint,
        is_walked: bool,
    ) -> Option<Reason> {
        if watch.goal == Some(step_point) {
            return Some(Reason::Asked);
        }
        if let Some(after) = watch.after {
            watch.after = (after != step_point).then_some(after);
            return None;
        }
        let site = program.sites[self.cursor.op - 1];
        match watch.breakpoints.get(&site) {
            Some(None) => return Some(Reason::Breakpoint),
            Some(Some(condition)) => match self.ask_here(condition, &mut watch.clerk) {
                Ok(Value::Boolean(false)) => {}
                Ok(_) => return Some(Reason::Breakpoint),
                Err(message) => return Some(Reason::BadCondition(message)),
            },
            None => {}
        }
        let is_trigger =
            program.vertex(site).node.as_ref().is_some_and(|it| it.role == Role::Trigger);
        let depth = self.depth();
        let is_far_enough = match watch.stride.filter(|_| is_walked)? {
            Stride::Any => true,
            Stride::Within(most) => depth <= most,
            Stride::OutOf(from) => depth < from || (depth == from && is_trigger),
        };
        is_far_enough.then_some(Reason::Asked)
    }

    pub(in crate::lang::vm) fn watch_error(
        &mut self,
        program: &Program,
        fault: &Fault,
        is_new: bool,
    ) {
        self.with_watch(|machine, watch| {
            let step_point = StepPoint::Error { nth: watch.errors };
            watch.errors += 1;
            watch.new_error = watch.new_error.or(is_new.then_some(step_point));
            let is_heeded = watch.after.is_none()
                && (watch.stride.is_some() || (is_new && watch.stops_at_errors));
            watch.after.take_if(|after| *after == step_point);
            if watch.halt.is_some() {
                return;
            }
            if is_heeded || watch.goal == Some(step_point) {
                watch.writes.iter_mut().for_each(|it| it.settle(&machine.state.world, true));
                let reason = Reason::Error(fault.message().into());
                // A limit can be passed before a frame has been set up.
                watch.halt = Some(machine.halt(program, step_point, reason, !fault.is_limit()));
            } else if let Some(last) = &mut watch.last_node {
                *last = Some(step_point);
            }
        });
    }

    /// Comes just before the running node sets `subject`, or starts a tween of it.
    #[inline]
    pub(in crate::lang::vm) fn watch_write(
        &mut self,
        watched: Option<Watched>,
        value: impl FnOnce(&Machine) -> Vec<(&'static str, Value)>,
    ) {
        self.with_watch(|machine, watch| {
            if watch.halt.is_none() {
                watch.writes.iter_mut().zip(watched).for_each(|(writes, it)| writes.aimed_at(it));
            }
            if let Some(activity) = &mut watch.activity {
                activity.add_inputs(&machine.state.world, || value(machine));
            }
        });
    }

    /// Comes when no flow is running any more.
    #[inline]
    pub(in crate::lang::vm) fn watch_rest(&mut self) {
        if self.tracer.is_none() {
            return;
        }
        self.meter_rest();
        self.with_watch(|machine, watch| {
            watch.activity.iter_mut().for_each(|activity| activity.newest = None);
            if let Some(writes) = watch.writes.as_mut().filter(|_| watch.halt.is_none()) {
                writes.settle(&machine.state.world, false);
            }
        });
    }
}
