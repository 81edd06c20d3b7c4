//! Makes and destroys objects.

use super::dispatch::Then;
use super::listeners::Listeners;
use super::{Machine, State};
use crate::base::words::quoted;
use crate::base::{GraphId, HandlerId, Id, KindId, Limits, ObjectId, Outcome, Value, fail};
use crate::lang::check::Member;
use crate::lang::frame::{Address, Register, Source};
use crate::lang::program::Program;
use crate::lang::registry::Signal;
use crate::world::{Anchoring, Objects, Property, Scope, Transform, World};

impl Machine {
    /// Makes every object of a new world listen, and counts what the world takes.
    pub fn add_listeners(&mut self, program: &Program) {
        self.state.relist(program);
        let is_heard = |has_begun| program.signal(&Signal::Overlap { has_begun }).is_some();
        self.state.world.space.watches_overlaps = is_heard(true) || is_heard(false);
        self.state.world.budget.bytes = self.census().bytes;
    }

    /// Fires `on_start` on each of these placements in turn.
    pub fn start(&mut self, program: &Program, objects: impl Iterator<Item = ObjectId>) {
        self.observe(|it| it.trace_cause(&Signal::Start, |_| "start".into()));
        self.fire_on_each(program, &Signal::Start, objects);
    }

    pub fn fire_on_each(
        &mut self,
        program: &Program,
        signal: &Signal,
        objects: impl Iterator<Item = ObjectId>,
    ) {
        if let Some(signal) = program.signal(signal) {
            objects.for_each(|object| self.fire_from_outside(program, signal, Some(object), None));
        }
    }

    pub(super) fn create(
        &mut self,
        program: &Program,
        kind: &Source,
        starts: &[(Member, Source)],
        is_local: bool,
        to: Option<Address>,
        frame: Register,
    ) -> Outcome<Then> {
        self.recount_if_due()?;
        let Value::Kind(kind) = self.frame().take(kind) else {
            return fail!("there is no object to make: the kind is `none`");
        };
        self.check_start_values(kind, starts)?;
        let is_parent = |member: &Member| matches!(member, Member::Property(Property::Parent));
        let parent = match starts.iter().find(|(member, _)| is_parent(member)) {
            Some((_, parent)) => self.frame().take(parent).as_object(),
            None => self.state.world.catalog.kinds[kind].transform.parent(),
        };
        let (world, maker) = (&mut self.state.world, self.stack.cursor.this);
        world.check_parent(parent)?;
        pay_for_object(program, world, kind)?;

        let scope = world.view().scope_for_made(maker);
        let object = world.objects.create(kind, &world.catalog.kinds[kind], scope);
        // Its kind's parent is only written, and not yet attached to.
        if world.objects[object].transform.parent().is_some() {
            world.objects.transform_mut(object).anchoring_mut().parent = None;
        }
        // The parent comes first, so that a `position` is kept. After a fault, the object is still finished.
        let mut outcome = parent.map_or(Ok(()), |_| world.set_parent(object, parent));
        for (member, value) in starts.iter().filter(|(member, _)| !is_parent(member)) {
            let value = self.frame().take(value);
            outcome = outcome.and(self.state.world.write(member.of(object), value));
        }
        let State { world, listeners, .. } = &mut self.state;
        if let Some(location) = (is_local && parent.is_none())
            .then(|| world.view().location_for_made(maker, object))
            .flatten()
        {
            world.objects.slots[object.slot as usize].scope = Scope::Within(location);
        }
        let mut descendants = Vec::new();
        if world.catalog.kinds[kind].descendants > 0 {
            world.make_contents(object, &mut descendants);
        }
        let made = || [object].into_iter().chain(descendants.iter().copied());
        for object in made() {
            let presence = world.view().due_presence(&world.objects[object]);
            world.objects.slots[object.slot as usize].set_presence(presence, world.step);
            handlers_of(program, world, object)
                .for_each(|handler| listeners.add(object, &world.objects, handler, program));
        }
        outcome?;
        if let Some(to) = to {
            self.frame().put(to, Value::Object(object));
        }
        self.observe(|it| it.trace_result(|world| world.printer().object_name(object)));
        match program.start {
            None => Ok(Then::GoOn),
            Some(start) if descendants.is_empty() => {
                self.fire(program, start, Some(object), 0, frame)
            }
            Some(start) => self.fire_on_all(program, start, made(), frame),
        }
    }

    /// Finds any fault before the object is made, so that none is left half made.
    fn check_start_values(&mut self, kind: KindId, starts: &[(Member, Source)]) -> Outcome {
        for (member, value) in starts {
            let (value, world) = (self.inspect().peek(value), &mut self.state.world);
            match *member {
                Member::Property(property) if property.choices().is_empty() => {
                    world.catalog.check_property(property, &value)?
                }
                Member::Property(property) => Transform::default().set(property, value)?,
                Member::Field(field) => {
                    match world.catalog.field_type(&world.catalog.kinds[kind], field) {
                        Some(ty) if *ty == world.catalog.fields[field] => {}
                        Some(ty) => ty.check(&value, &mut world.budget)?,
                        None => {
                            let (kind, name) =
                                (world.catalog.kinds.name(kind), world.catalog.fields.name(field));
                            return fail!("a {} has no variable {}", quoted(kind), quoted(name));
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

impl State {
    /// Works out anew who listens and when each sleeper is due. No flow may be running.
    pub(super) fn relist(&mut self, program: &Program) {
        let State { world, listeners, schedule } = self;
        *listeners = Listeners::new(program);
        for object in world.objects.in_order() {
            handlers_of(program, world, object)
                .for_each(|handler| listeners.add(object, &world.objects, handler, program));
        }
        schedule.requeue(&world.objects);
    }

    /// The same for only these objects, oldest first, whose presence has changed.
    pub(super) fn relist_some(&mut self, program: &Program, changed: &[ObjectId]) {
        let State { world, listeners, schedule } = self;
        let handlers = changed.iter().flat_map(|&object| {
            handlers_of(program, world, object).map(move |handler| (object, handler))
        });
        listeners.renew(handlers, &world.objects, program);
        changed.iter().for_each(|&object| schedule.requeue_one(object, &world.objects));
    }

    /// Destroys an object that exists, with its descendants.
    pub(super) fn destroy(&mut self, program: &Program, object: ObjectId) {
        if self.world.objects[object].is_attached {
            // Each has been paid for in being made or attached, so no limit can leave one behind.
            self.world
                .objects
                .descendants(object)
                .into_iter()
                .for_each(|it| self.destroy_one(program, it));
        }
        self.destroy_one(program, object);
    }

    fn destroy_one(&mut self, program: &Program, object: ObjectId) {
        let world = &mut self.world;
        world.objects.destroy(object);
        world.tweens.stop(object);
        self.schedule.drop_all(object);
        let found = &world.objects[object];
        let content = world.catalog.content(&found.transform);
        let follows = content.map_or(&world.catalog.kinds[found.kind].follows, |it| &it.follows);
        for handler in handlers(program, found.kind, follows) {
            self.listeners.note_destroyed(program.handlers[handler.index()].signal);
        }
    }

    /// Frees what the objects destroyed in this step still hold.
    pub fn sweep(&mut self) {
        let world = &mut self.world;
        world.objects.sweep(&world.catalog.kinds);
        self.listeners.tidy(&world.objects);
    }
}

/// Counts a new object of a kind and its descendants against the limits, before any is made.
fn pay_for_object(program: &Program, world: &mut World, kind: KindId) -> Outcome {
    let World { objects, catalog, budget, .. } = world;
    let (descendants, most) = (catalog.kinds[kind].descendants, budget.limits.objects);
    let slots = descendants.saturating_add(u64::from(!objects.has_free_slot(kind)));
    if objects.alive().saturating_add(descendants) >= most
        || slots > (ObjectId::SLOTS - objects.slots.len()) as u64
    {
        return Err(Limits::passed("objects", "a game has at most", most, "objects"));
    }
    let (mut bytes, mut gaps) = (Anchoring::BYTES * descendants, 0);
    let mut count = |kind: KindId, follows: usize| {
        let declared = &catalog.kinds[kind];
        let listeners = (program.kind_handlers[kind.index()].len() + follows) as u64;
        bytes += Objects::SLOT_BYTES + declared.variable_bytes + Listeners::BYTES * listeners;
        gaps += declared.start.bytes() - declared.variable_bytes;
    };
    count(kind, catalog.kinds[kind].follows.len());
    if descendants > 0 {
        budget.spend(20 * descendants)?;
        catalog.visit_contents(kind, &mut |it| count(it.kind, it.follows.len()));
        budget.allow_bytes(bytes + gaps)?;
    }
    budget.allocate(bytes)?;
    budget.allocate_gaps(gaps)
}

fn handlers_of(
    program: &Program,
    world: &World,
    object: ObjectId,
) -> impl Iterator<Item = HandlerId> {
    let kind = world.objects[object].kind;
    let follows = world
        .catalog
        .source(object, &world.objects[object])
        .map_or(&world.catalog.kinds[kind].follows, |placement| &placement.follows);
    handlers(program, kind, follows)
}

fn handlers(
    program: &Program,
    kind: KindId,
    follows: &[(Property, GraphId)],
) -> impl Iterator<Item = HandlerId> {
    let followers =
        follows.iter().map(|(_, graph)| HandlerId(program.graph_handlers[graph.index()].start));
    program.kind_handlers[kind.index()].iter().map(|(_, handler)| *handler).chain(followers)
}
