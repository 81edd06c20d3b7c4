//! Who listens for each signal, so that a broadcast costs by its listeners and not by all objects.

use crate::base::{HandlerId, Id, ObjectId, SignalId};
use crate::program::{Entry, Program};
use crate::registry::Signal;
use crate::world::{Objects, Presence};

#[derive(Clone, Copy, Debug)]
pub struct Listener {
    pub object: ObjectId,
    pub handler: HandlerId,
    /// A copy of the handler's unconditional entry.
    pub entry: Option<Entry>,
}

#[derive(Clone, Debug, Default)]
struct Audience {
    /// In the order they fire. Destroyed objects stay until there are enough to be worth removing.
    listeners: Vec<Listener>,
    destroyed: usize,
}

#[derive(Clone, Debug)]
pub struct Listeners {
    /// By signal; `None` for one that is only ever sent to one object.
    audiences: Vec<Option<Audience>>,
    untidy: Vec<SignalId>,
}

impl Listeners {
    pub const BYTES: u64 = size_of::<Listener>() as u64;

    pub fn new(program: &Program) -> Self {
        let audiences =
            program.signals.iter().map(|signal| signal.reaches_many().then(Audience::default));
        Self { audiences: audiences.collect(), untidy: Vec::new() }
    }

    #[inline]
    pub fn of(&self, signal: SignalId) -> &[Listener] {
        self.audiences[signal.index()].as_ref().map_or(&[], |audience| &audience.listeners)
    }

    /// An object listens only for what reaches it in its `presence`.
    pub fn add(
        &mut self,
        object: ObjectId,
        presence: Presence,
        handler: HandlerId,
        program: &Program,
    ) {
        let found = &program.handlers[handler.index()];
        let furthest = match found.trigger.signal {
            Signal::Step | Signal::EndStep | Signal::Tile => Presence::Running,
            Signal::Follow => Presence::Inactive,
            _ => Presence::Paused,
        };
        if let Some(audience) =
            self.audiences[found.signal.index()].as_mut().filter(|_| presence <= furthest)
        {
            audience.listeners.push(Listener { object, handler, entry: found.unconditional });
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
