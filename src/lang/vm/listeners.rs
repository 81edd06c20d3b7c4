//! Who listens for each signal, so that a broadcast costs by its listeners and not by all objects.

use smallvec::SmallVec;

use crate::base::{HandlerId, Id, ObjectId, SignalId};
use crate::lang::program::{Entry, Program};
use crate::lang::registry::Signal;
use crate::world::{Object, Objects, Presence};

#[derive(Clone, Copy, Debug)]
pub struct Listener {
    pub object: ObjectId,
    pub handler: HandlerId,
    /// A copy of the handler's unconditional entry.
    pub entry: Option<Entry>,
    /// The object's, which a destroyed one no longer has.
    serial: u64,
}

impl Listener {
    /// An object listens only for what reaches it in its presence.
    fn new(
        object: ObjectId,
        objects: &Objects,
        handler: HandlerId,
        program: &Program,
    ) -> Option<Self> {
        let (found, Object { presence, serial, .. }) =
            (&program.handlers[handler.index()], &objects.slots[object.slot as usize]);
        let furthest = match found.trigger.signal {
            Signal::Step | Signal::EndStep | Signal::Tile => Presence::Running,
            Signal::Follow => Presence::Inactive,
            _ => Presence::Paused,
        };
        (*presence <= furthest).then_some(Self {
            object,
            handler,
            entry: found.unconditional,
            serial: *serial,
        })
    }
}

#[derive(Clone, Debug, Default)]
struct Audience {
    /// In the order they fire. Destroyed objects stay until there are enough to be worth removing.
    /// Most events have one listener, and fetching it from elsewhere would cost more than its flow.
    listeners: SmallVec<[Listener; 1]>,
    destroyed: usize,
}

#[derive(Clone, Debug)]
pub struct Listeners {
    /// By signal; `None` for one that is only ever sent to one object.
    audiences: Vec<Option<Audience>>,
    untidy: Vec<SignalId>,
}

impl Listeners {
    /// What a listener counts as.
    pub const BYTES: u64 = 24;

    pub fn new(program: &Program) -> Self {
        let audiences =
            program.signals.iter().map(|signal| signal.reaches_many().then(Audience::default));
        Self { audiences: audiences.collect(), untidy: Vec::new() }
    }

    #[inline]
    pub fn of(&self, signal: SignalId) -> &[Listener] {
        self.audiences[signal.index()].as_ref().map_or(&[], |audience| &audience.listeners)
    }

    /// Adds a handler of an object that is no older than any that listens.
    pub fn add(
        &mut self,
        object: ObjectId,
        objects: &Objects,
        handler: HandlerId,
        program: &Program,
    ) {
        if let Some(audience) =
            &mut self.audiences[program.handlers[handler.index()].signal.index()]
        {
            audience.listeners.extend(Listener::new(object, objects, handler, program));
        }
    }

    /// Lists some objects anew, given oldest first with all their handlers. No dispatch may be running.
    pub fn renew(
        &mut self,
        handlers: impl Iterator<Item = (ObjectId, HandlerId)>,
        objects: &Objects,
        program: &Program,
    ) {
        let signal =
            |(_, handler): &(ObjectId, HandlerId)| program.handlers[handler.index()].signal;
        let serial =
            |(object, _): &(ObjectId, HandlerId)| objects.slots[object.slot as usize].serial;
        let mut all: Vec<_> = handlers.collect();
        all.sort_by_key(signal);
        for group in all.chunk_by(|a, b| signal(a) == signal(b)) {
            let Some(Audience { listeners, .. }) = &mut self.audiences[signal(&group[0]).index()]
            else {
                continue;
            };
            let serials: Vec<u64> = group.iter().map(serial).collect();
            let range = listeners.partition_point(|it| it.serial < serials[0])
                ..listeners.partition_point(|it| it.serial <= serials[serials.len() - 1]);
            let kept = listeners[range.clone()]
                .iter()
                .filter(|it| serials.binary_search(&it.serial).is_err());
            let renewed = group
                .iter()
                .filter_map(|&(object, handler)| Listener::new(object, objects, handler, program));
            let mut between: Vec<Listener> = kept.copied().chain(renewed).collect();
            between.sort_by_key(|it| it.serial);
            // What follows the range moves once, and only if the count has changed.
            let (same, more) = between.split_at(between.len().min(range.len()));
            let end = range.start + same.len();
            listeners[range.start..end].copy_from_slice(same);
            if more.is_empty() {
                listeners.drain(end..range.end);
            } else {
                listeners.insert_from_slice(end, more);
            }
        }
    }

    pub fn note_destroyed(&mut self, signal: SignalId) {
        if let Some(audience) = &mut self.audiences[signal.index()] {
            audience.destroyed += 1;
            if audience.destroyed * 4 > audience.listeners.len() {
                self.untidy.extend((self.untidy.last() != Some(&signal)).then_some(signal));
            }
        }
    }

    /// Must wait until no dispatch is running, since a dispatch keeps a position in its list.
    pub fn tidy(&mut self, objects: &Objects) {
        for signal in self.untidy.drain(..) {
            let Some(audience) = &mut self.audiences[signal.index()] else { continue };
            if audience.destroyed * 4 > audience.listeners.len() {
                audience.listeners.retain(|listener| objects.exists(listener.object));
                audience.destroyed = 0;
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        self.audiences
            .iter()
            .flatten()
            .map(|audience| Self::BYTES * audience.listeners.len() as u64)
            .sum()
    }
}
