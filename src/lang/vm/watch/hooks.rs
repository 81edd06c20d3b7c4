//! The moments at which a watch looks at the machine.

use super::{Poke, Reason, StepPoint, Stride, Watch, writes};
use crate::base::{Fault, Value};
use crate::lang::frame::{Place, Reader, Source, Step};
use crate::lang::program::Program;
use crate::lang::registry::Role;
use crate::lang::vm::Machine;
use crate::world::Watched;

impl Watch {
    pub(in crate::lang::vm) fn at_probe(
        &mut self,
        machine: &mut Machine,
        program: &Program,
        sources: &[Source],
    ) {
        let op = machine.stack.cursor.op - 1;
        self.activity.iter_mut().for_each(|activity| activity.newest = None);
        if self.muted[op] {
            return;
        }
        let step_point = StepPoint::Probe { op: op as u32, nth: self.counts[op] };
        self.counts[op] += 1;
        if let Some(writes) = self.writes.as_mut().filter(|_| self.halt.is_none()) {
            writes.settle(&machine.state.world, false);
        }
        for (_, poke) in self.pokes.iter().filter(|(at, _)| *at == step_point) {
            poke.apply(machine);
            if let Some(writes) = self.writes.as_mut().filter(|_| self.halt.is_none()) {
                writes.poked(poke, step_point, &machine.state.world.catalog);
                writes.settle(&machine.state.world, true);
            }
        }
        if self.halt.is_none() {
            self.look_at_node(program, machine, step_point, sources);
        }
    }

    fn look_at_node(
        &mut self,
        program: &Program,
        machine: &mut Machine,
        step_point: StepPoint,
        sources: &[Source],
    ) {
        let op = machine.stack.cursor.op - 1;
        let site = program.sites[op];
        if let Some(activity) = &mut self.activity
            && machine.inspect().note_activity(program, activity, sources, self.counts[op])
        {
            self.muted[op] = !self.must_count(program, op);
        }
        let is_walked = program.graph(site).is_flow_node(site.vertex)
            && (self.enters_visits || machine.visits.current.is_none());
        if let Some(reason) = self.reason_to_stop(program, machine, step_point, is_walked) {
            self.halt = Some(machine.inspect().halt(program, step_point, reason, true));
            return;
        }
        if let Some(last) = self.last_node.as_mut().filter(|_| is_walked) {
            *last = Some(step_point);
        }
        if let Some(writes) =
            self.writes.as_mut().filter(|_| writes::may_write(program.vertex(site)))
        {
            writes.suspect(step_point);
        }
    }

    fn reason_to_stop(
        &mut self,
        program: &Program,
        machine: &mut Machine,
        step_point: StepPoint,
        is_walked: bool,
    ) -> Option<Reason> {
        if self.goal == Some(step_point) {
            return Some(Reason::Asked);
        }
        if let Some(after) = self.after {
            self.after = (after != step_point).then_some(after);
            return None;
        }
        let site = program.sites[machine.stack.cursor.op - 1];
        match self.breakpoints.get(&site) {
            Some(None) => return Some(Reason::Breakpoint),
            Some(Some(condition)) => match condition.ask_here(machine, &mut self.evaluator) {
                Ok(Value::Boolean(false)) => {}
                Ok(_) => return Some(Reason::Breakpoint),
                Err(message) => return Some(Reason::BadCondition(message)),
            },
            None => {}
        }
        let is_trigger =
            program.vertex(site).node.as_ref().is_some_and(|it| it.role == Role::Trigger);
        let depth = machine.inspect().depth(program);
        let is_far_enough = match self.stride.filter(|_| is_walked)? {
            Stride::Any => true,
            Stride::Within(most) => depth <= most,
            Stride::OutOf(from) => depth < from || (depth == from && is_trigger),
        };
        is_far_enough.then_some(Reason::Asked)
    }

    pub(in crate::lang::vm) fn at_error(
        &mut self,
        machine: &Machine,
        program: &Program,
        fault: &Fault,
        is_new: bool,
    ) {
        let step_point = StepPoint::Error { nth: self.errors };
        self.errors += 1;
        self.new_error = self.new_error.or(is_new.then_some(step_point));
        let is_heeded =
            self.after.is_none() && (self.stride.is_some() || (is_new && self.stops_at_errors));
        self.after.take_if(|after| *after == step_point);
        if self.halt.is_some() {
            return;
        }
        if is_heeded || self.goal == Some(step_point) {
            self.writes.iter_mut().for_each(|it| it.settle(&machine.state.world, true));
            let reason = Reason::Error(fault.message().into());
            // A limit can be passed before a frame has been set up.
            self.halt =
                Some(machine.inspect().halt(program, step_point, reason, !fault.is_limit()));
        } else if let Some(last) = &mut self.last_node {
            *last = Some(step_point);
        }
    }

    /// Comes just before the running node sets `watched`, or starts a tween of it.
    pub(in crate::lang::vm) fn at_write(
        &mut self,
        machine: &Machine,
        watched: Option<Watched>,
        value: impl FnOnce(&Machine) -> Vec<(&'static str, Value)>,
    ) {
        self.at_write_of_part(machine, watched, None, value);
    }

    /// The same, for the part of `watched` that `place` leads to.
    pub(in crate::lang::vm) fn at_write_of_part(
        &mut self,
        machine: &Machine,
        watched: Option<Watched>,
        place: Option<&Place>,
        value: impl FnOnce(&Machine) -> Vec<(&'static str, Value)>,
    ) {
        if let (None, Some(writes), Some(watched)) = (&self.halt, &mut self.writes, watched) {
            let path = place.map_or(Vec::new(), |place| path_of(place, machine.inspect().reader()));
            writes.aimed_at(watched, &path, &machine.state.world.catalog);
        }
        if let Some(activity) = &mut self.activity {
            activity.add_inputs(&machine.state.world, || value(machine));
        }
    }

    /// Comes when no flow is running any more.
    pub(in crate::lang::vm) fn at_rest(&mut self, machine: &Machine) {
        self.activity.iter_mut().for_each(|activity| activity.newest = None);
        if let Some(writes) = self.writes.as_mut().filter(|_| self.halt.is_none()) {
            writes.settle(&machine.state.world, false);
        }
    }
}

/// The indexes, keys and names of fields that lead from a variable to a place in it.
fn path_of(place: &Place, reader: Reader) -> Vec<Value> {
    let key = |(at, step): (usize, &Step)| match step {
        Step::Item(index) => Some(Value::Number(reader.registers[usize::from(*index)])),
        Step::Key(lookup) => Some(reader.value(&lookup.key)),
        Step::Field(field) => {
            let holder = Place { root: place.root.clone(), steps: place.steps[..at].into() };
            let Value::Structure(record) = &*reader.read(&holder).ok()? else { return None };
            Some(Value::Text(record.structure().fields[*field].name.clone()))
        }
        Step::Axis(_) => None,
    };
    place.steps.iter().enumerate().map_while(key).collect()
}

impl Poke {
    fn apply(&self, machine: &mut Machine) {
        match self {
            Poke::World(watched, value) => {
                // An earlier change may have led to a step in which the object is gone.
                let _ = watched.write(&mut machine.state.world, value.clone());
            }
            Poke::Register(cell, value) => machine.frame().put(*cell, value.clone()),
        }
    }
}
