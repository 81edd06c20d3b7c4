//! Makes and destroys objects.

use std::sync::Arc;

use super::Machine;
use super::dispatch::Then;
use super::listeners::Listeners;
use crate::base::words::quoted;
use crate::base::{GraphId, HandlerId, Id, KindId, Limits, ObjectId, Outcome, Value, fail};
use crate::graph::Member;
use crate::program::{Cell, Program, Register, Source};
use crate::registry::Signal;
use crate::world::{Objects, Transform, Variable};

impl Machine {
    /// Makes the scene's objects. None of them hears `on_start` yet.
    pub fn make_scene(&mut self, program: &Program) {
        let catalog = Arc::clone(&self.state.world.catalog);
        for placement in &catalog.scene {
            let id = self.add_object(program, placement.kind, &placement.follows);
            let objects = &mut self.state.world.objects;
            let object = &mut objects.slots[id.slot as usize];
            object.transform = Arc::clone(&placement.transform);
            for (field, value) in &placement.instance {
                if let Some(slot) = catalog.kinds[placement.kind].slot(*field) {
                    objects.variables.set(
                        slot.bank(),
                        object.base(slot.bank()) + slot.offset as usize,
                        value.clone(),
                    );
                }
            }
        }
        self.state.world.budget.bytes =
            self.state.world.census().bytes + self.state.listeners.bytes();
    }

    /// Fires `on_start` on each of the scene's objects in turn.
    pub fn start(&mut self, program: &Program, objects: impl Iterator<Item = ObjectId>) {
        let Some(start) = program.start else { return };
        self.trace_cause(&Signal::Start, |_| "start".into());
        objects.for_each(|object| self.fire_from_outside(program, start, Some(object), None));
    }

    fn add_object(&mut self, program: &Program, kind: KindId, follows: &[GraphId]) -> ObjectId {
        let world = &mut self.state.world;
        let object = world.objects.create(kind, &world.catalog.kinds[kind]);
        for handler in handlers(program, kind, follows) {
            self.state.listeners.add(object, handler, program);
        }
        object
    }

    pub(super) fn create(
        &mut self,
        program: &Program,
        kind: &Source,
        starts: &[(Member, Source)],
        to: Option<Cell>,
        frame: Register,
    ) -> Outcome<Then> {
        self.recount_if_due()?;
        let Value::Kind(kind) = self.take(kind) else {
            return fail!("there is no object to make: the kind is `none`");
        };
        self.check_start_values(kind, starts)?;
        let world = &mut self.state.world;
        let (objects, most) = (&world.objects, world.budget.limits.objects);
        let needs_slot = !objects.has_free_slot(kind);
        if objects.alive() >= most || (needs_slot && objects.slots.len() >= ObjectId::SLOTS) {
            return Err(Limits::passed("objects", "a game has at most", most, "objects"));
        }
        let declared = &world.catalog.kinds[kind];
        let follows = declared.follows.clone();
        let listeners = (program.kind_handlers[kind.index()].len() + follows.len()) as u64;
        world.budget.allocate(
            Objects::SLOT_BYTES + declared.start.bytes() + Listeners::BYTES * listeners,
        )?;

        let object = self.add_object(program, kind, &follows);
        for (member, value) in starts {
            let value = self.take(value);
            self.state.world.change(member.of(object), |variable, _, _| Ok(*variable = value))?;
        }
        if let Some(to) = to {
            self.put(to, Value::Object(object));
        }
        self.trace_result(|world| world.object_name(object));
        program
            .start
            .map_or(Ok(Then::GoOn), |start| self.fire(program, start, Some(object), 0, frame))
    }

    /// Finds any fault before the object is made, so that none is left half made.
    fn check_start_values(&mut self, kind: KindId, starts: &[(Member, Source)]) -> Outcome {
        for (member, value) in starts {
            let (value, world) = (self.peek(value), &mut self.state.world);
            match *member {
                Member::Property(property) if property.choices().is_empty() => {}
                Member::Property(property) => Transform::default().set(property, value)?,
                Member::Field(field) => match world.catalog.kinds[kind].slot(field) {
                    Some(slot) if slot.ty == world.catalog.fields[field] => {}
                    Some(slot) => super::actions::check(&value, &slot.ty, &mut world.budget)?,
                    None => {
                        let (kind, name) =
                            (world.catalog.kinds.name(kind), world.catalog.fields.name(field));
                        return fail!("a {} has no variable {}", quoted(kind), quoted(name));
                    }
                },
            }
        }
        Ok(())
    }

    pub(super) fn destroy(&mut self, program: &Program, object: ObjectId) {
        let world = &mut self.state.world;
        world.objects.destroy(object);
        world.tweens.stop(object);
        self.state.schedule.drop_all(object);
        let kind = world.objects.slots[object.slot as usize].kind;
        for handler in handlers(program, kind, &world.catalog.kinds[kind].follows) {
            self.state.listeners.note_destroyed(program.handlers[handler.index()].signal);
        }
    }

    /// Frees what the objects destroyed in this step still hold.
    pub fn sweep(&mut self) {
        let world = &mut self.state.world;
        world.objects.sweep(&world.catalog.kinds);
        self.state.listeners.tidy(&world.objects);
    }
}

fn handlers(
    program: &Program,
    kind: KindId,
    follows: &[GraphId],
) -> impl Iterator<Item = HandlerId> {
    let followers =
        follows.iter().map(|graph| HandlerId(program.graph_handlers[graph.index()].start));
    program.kind_handlers[kind.index()].iter().map(|(_, handler)| *handler).chain(followers)
}

impl Member {
    pub(super) fn of(self, owner: ObjectId) -> Variable {
        match self {
            Member::Field(field) => Variable::Field(owner, field),
            Member::Property(property) => Variable::Transform(owner, property),
        }
    }
}
