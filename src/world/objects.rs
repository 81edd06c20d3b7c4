//! The objects that exist, and their Per Instance Variables.

use std::collections::BTreeMap;
use std::ops::Index;

use super::scenes::Clock;
use super::{Kind, Placement, Presence, Scope, Slot, Store, Transform};
use crate::base::{Bank, Id, KindId, Names, ObjectId, Shared, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Alive,
    /// Destroyed in this step: it hears nothing, but its variables are still there.
    Destroyed,
    /// The slot is free.
    Gone,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub kind: KindId,
    pub generation: u32,
    pub status: Status,
    pub scope: Scope,
    pub presence: Presence,
    pub clock: Clock,
    /// Whether its slot is among [`Objects::touched`].
    is_touched: bool,
    /// Whether its transform was unhindered when it was last taken, and it has not been touched since.
    pub is_unhindered: bool,
    /// Whether it has ever had a parent or a child, so that a change to its transform may involve others.
    pub is_attached: bool,
    /// Where its variables start in each bank of [`Objects::variables`].
    pub scalars: u32,
    pub values: u32,
    /// How many objects were made before it, in all and of its kind.
    pub serial: u64,
    pub serial_in_kind: u64,
    /// Shared with its kind until either changes.
    pub transform: Shared<Transform>,
}

#[derive(Clone, Debug)]
pub struct Objects {
    pub slots: Vec<Object>,
    pub variables: Store,
    /// A slot stays with one kind, so that it keeps its room in `variables`.
    free_by_kind: Vec<Vec<u32>>,
    by_kind: Vec<Members>,
    pub counts: Counts,
    alive: u64,
    destroyed: Vec<u32>,
    /// The slots whose place, look or presence may have changed since they were last taken.
    pub touched: Vec<u32>,
    /// In a step that is being recorded: the slots that have been taken from `touched`, or have moved without being in it.
    /// It is dropped if any object may have changed.
    pub noted: Option<Vec<u32>>,
    /// The children that exist, in order of parent and then of age.
    pub(super) children: BTreeMap<u64, ObjectId>,
    /// The first slots are those of placements, which no other object ever takes.
    placements: usize,
    /// The kind of each destroyed object that a reload has left with no slot, if that kind is still there.
    left_behind: Vec<Option<KindId>>,
}

/// The objects of one kind, oldest first. Destroyed ones stay until they are half of them.
#[derive(Clone, Debug, Default)]
struct Members {
    ids: Vec<ObjectId>,
    destroyed: usize,
}

/// How many objects have ever been made.
#[derive(Clone, Debug)]
pub struct Counts {
    pub all: u64,
    pub by_kind: Vec<u64>,
}

impl Object {
    #[inline]
    pub fn touch(&mut self, slot: u32, touched: &mut Vec<u32>) -> &mut Self {
        self.is_unhindered = false;
        if !std::mem::replace(&mut self.is_touched, true) {
            touched.push(slot);
        }
        self
    }

    /// Where its own variable of this slot lies in its bank.
    pub fn position_of(&self, slot: &Slot) -> usize {
        self.base(slot.bank()) + slot.offset as usize
    }

    pub fn base(&self, bank: Bank) -> usize {
        (if bank == Bank::Boxed { self.values } else { self.scalars }) as usize
    }
}

impl Objects {
    /// What a slot counts as, with a transform of its own.
    pub const SLOT_BYTES: u64 = 384;

    pub fn new(kinds: usize, placements: usize) -> Self {
        Self {
            slots: Vec::new(),
            variables: Store::default(),
            free_by_kind: vec![Vec::new(); kinds],
            by_kind: vec![Members::default(); kinds],
            counts: Counts { all: 0, by_kind: vec![0; kinds] },
            alive: 0,
            destroyed: Vec::new(),
            touched: Vec::new(),
            noted: None,
            children: BTreeMap::new(),
            placements,
            left_behind: Vec::new(),
        }
    }

    /// A reference to a destroyed object, unlike every other.
    pub fn leave_behind(&mut self, kind: Option<KindId>) -> ObjectId {
        self.left_behind.push(kind);
        ObjectId::gone(self.left_behind.len() as u32 - 1)
    }

    /// The kind of an object, even of a destroyed one.
    pub fn kind_of(&self, id: ObjectId) -> Option<KindId> {
        match self.slots.get(id.slot as usize) {
            Some(object) => Some(object.kind),
            None => *self.left_behind.get(id.generation as usize)?,
        }
    }

    pub fn alive(&self) -> u64 {
        self.alive
    }

    pub fn has_free_slot(&self, kind: KindId) -> bool {
        !self.free_by_kind[kind.index()].is_empty()
    }

    /// What a slot holds now.
    pub fn id(&self, slot: u32) -> ObjectId {
        ObjectId { slot, generation: self.slots[slot as usize].generation }
    }

    /// The object, unless it was destroyed in an earlier step.
    #[inline]
    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        self.slots.get(id.slot as usize).filter(|object| object.generation == id.generation)
    }

    #[inline]
    pub fn exists(&self, id: ObjectId) -> bool {
        self.get(id).is_some_and(|object| object.status == Status::Alive)
    }

    /// The objects that exist, in no meaningful order.
    pub fn iter(&self) -> impl Iterator<Item = &Object> {
        self.slots.iter().filter(|object| object.status == Status::Alive)
    }

    /// The objects that exist, in the order they were made.
    pub fn in_order(&self) -> Vec<ObjectId> {
        self.matching(|_| true)
    }

    /// The same, for those that pass a test.
    pub fn matching(&self, test: impl Fn(&Object) -> bool) -> Vec<ObjectId> {
        let ids = (0..)
            .zip(&self.slots)
            .map(|(slot, object)| ObjectId { slot, generation: object.generation });
        let mut ids: Vec<ObjectId> =
            ids.filter(|&id| self.exists(id) && test(&self.slots[id.slot as usize])).collect();
        ids.sort_by_key(|id| self.slots[id.slot as usize].serial);
        ids
    }

    /// The objects of a kind, oldest first, among some that no longer exist.
    #[inline]
    pub fn of_kind(&self, kind: KindId) -> &[ObjectId] {
        &self.by_kind[kind.index()].ids
    }

    /// Lists the objects of each kind anew, after some have been revived or given other serials.
    pub fn relist(&mut self) {
        self.by_kind.fill(Members::default());
        for id in self.in_order() {
            self.by_kind[self.slots[id.slot as usize].kind.index()].ids.push(id);
        }
    }

    /// An object that is about to change.
    #[inline]
    pub fn touch(&mut self, slot: u32) -> &mut Object {
        self.slots[slot as usize].touch(slot, &mut self.touched)
    }

    /// For an object that is still there.
    #[inline]
    pub fn transform_mut(&mut self, id: ObjectId) -> &mut Transform {
        Shared::make_mut(&mut self.touch(id.slot).transform)
    }

    #[inline]
    pub(super) fn note(&mut self, slot: u32) {
        if let Some(noted) = &mut self.noted {
            std::hint::cold_path();
            noted.extend((noted.last() != Some(&slot)).then_some(slot));
        }
    }

    #[inline]
    pub fn take_touched(&mut self) -> Option<(ObjectId, &Object)> {
        let slot = self.touched.pop()?;
        self.note(slot);
        let object = &mut self.slots[slot as usize];
        object.is_touched = false;
        object.is_unhindered = !object.is_attached && object.transform.is_unhindered();
        Some((ObjectId { slot, generation: object.generation }, object))
    }

    /// Brings back a placement that has been swept away, with the variables of its kind.
    pub fn revive(&mut self, id: ObjectId, kind: &Kind) {
        (self.alive, self.noted) = (self.alive + 1, None);
        let object = self.touch(id.slot);
        (object.status, object.generation) = (Status::Alive, id.generation);
        self.restore_variables(id.slot, kind);
    }

    /// Gives an object what is written for it, on top of what its kind has.
    pub(super) fn set_up(&mut self, slot: u32, placement: &Placement, kind: &Kind) {
        let object = &mut self.slots[slot as usize];
        object.transform = placement.transform.clone();
        for (slot, value) in
            placement.instance.iter().filter_map(|(field, value)| Some((kind.slot(*field)?, value)))
        {
            self.variables.set(slot.bank(), object.position_of(slot), value.clone());
        }
    }

    fn restore_variables(&mut self, slot: u32, Kind { start, .. }: &Kind) {
        let (object, Store { scalars, values }) = (&self.slots[slot as usize], &mut self.variables);
        scalars[object.scalars as usize..][..start.scalars.len()].copy_from_slice(&start.scalars);
        values[object.values as usize..][..start.values.len()].clone_from_slice(&start.values);
    }

    pub fn create(&mut self, id: KindId, kind: &Kind, scope: Scope) -> ObjectId {
        let made = self.take_slot(id, kind, scope);
        self.by_kind[id.index()].ids.push(made);
        made
    }

    fn take_slot(&mut self, id: KindId, kind: &Kind, scope: Scope) -> ObjectId {
        let (Store { scalars, values }, is_placement) =
            (&mut self.variables, self.slots.len() < self.placements);
        let mut object = Object {
            kind: id,
            generation: if is_placement {
                0
            } else {
                self.counts.all.min(ObjectId::AGES.into()) as u32
            },
            status: Status::Alive,
            scope,
            presence: Presence::Running,
            clock: Clock::default(),
            is_touched: false,
            is_unhindered: false,
            is_attached: false,
            scalars: scalars.len() as u32,
            values: values.len() as u32,
            serial: self.counts.all,
            serial_in_kind: self.counts.by_kind[id.index()],
            transform: kind.transform.clone(),
        };
        self.counts.all += 1;
        self.counts.by_kind[id.index()] += 1;
        self.alive += 1;
        let Some(slot) = self.free_by_kind[id.index()].pop() else {
            scalars.extend_from_slice(&kind.start.scalars);
            values.extend_from_slice(&kind.start.values);
            self.slots.push(object);
            let slot = self.slots.len() as u32 - 1;
            return ObjectId { slot, generation: self.touch(slot).generation };
        };
        let old = &mut self.slots[slot as usize];
        (object.generation, object.scalars, object.values) =
            (object.generation.max(old.generation), old.scalars, old.values);
        object.is_touched = old.is_touched;
        *old = object;
        self.restore_variables(slot, kind);
        ObjectId { slot, generation: self.touch(slot).generation }
    }

    /// Destroys an object that exists. The caller must destroy its descendants too.
    pub fn destroy(&mut self, id: ObjectId) {
        if self[id].is_attached {
            self.unlink(id);
        }
        self.touch(id.slot).status = Status::Destroyed;
        self.destroyed.push(id.slot);
        self.alive -= 1;
    }

    /// Frees the objects destroyed in this step.
    pub fn sweep(&mut self, kinds: &Names<KindId, Kind>) {
        for slot in self.destroyed.drain(..) {
            let object = &mut self.slots[slot as usize];
            let kind = &kinds[object.kind];
            self.variables.values[object.values as usize..][..kind.start.values.len()]
                .fill(Value::None);
            object.transform = kind.transform.clone();
            object.status = Status::Gone;
            object.generation += 1;
            if object.generation < ObjectId::LAST_GENERATION && slot as usize >= self.placements {
                self.free_by_kind[object.kind.index()].push(slot);
            }
            let Members { ids, destroyed } = &mut self.by_kind[object.kind.index()];
            *destroyed += 1;
            if 2 * *destroyed > ids.len() {
                ids.retain(|id| self.slots[id.slot as usize].generation == id.generation);
                *destroyed = 0;
            }
        }
    }
}

/// The slot that a reference names, even if its object has been destroyed or another has it now.
impl Index<ObjectId> for Objects {
    type Output = Object;

    #[inline]
    fn index(&self, id: ObjectId) -> &Object {
        &self.slots[id.slot as usize]
    }
}
