//! What each collider overlapped when it was last tested.

use std::collections::BTreeSet;

use crate::base::ObjectId;

/// An object with its serial, so that the oldest sorts first.
pub type Aged = (u64, ObjectId);

/// A contact, after the generation of the object that has it: a slot may be taken again before the
/// contacts of the object that had it have ended.
type Contact = (u32, Aged);

/// The contacts of one slot. Most have one or two, and finding those follows no pointer.
#[derive(Clone, Debug, Default)]
struct Row {
    few: [Option<Contact>; 2],
    more: BTreeSet<Contact>,
}

impl Row {
    fn iter(&self) -> impl Iterator<Item = Contact> {
        self.few.iter().flatten().chain(&self.more).copied()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Contacts {
    rows: Vec<Row>,
    /// By slot: how many it has. Most have none, and this says so with fewer cache misses.
    counts: Vec<u32>,
    count: u64,
}

impl Contacts {
    /// What one of a pair counts as.
    pub const BYTES: u64 = 128;

    pub fn bytes(&self) -> u64 {
        Self::BYTES * self.count
    }

    #[inline]
    pub fn may_have(&self, id: ObjectId) -> bool {
        self.counts.get(id.slot as usize).is_some_and(|&count| count > 0)
    }

    /// Fills `others` with what an object overlaps, oldest first.
    pub fn list(&self, id: ObjectId, others: &mut Vec<Aged>) {
        others.clear();
        let contacts = self.rows.get(id.slot as usize).into_iter().flat_map(Row::iter);
        contacts.filter(|it| it.0 == id.generation).for_each(|(_, other)| others.push(other));
        others.sort_unstable();
    }

    pub fn contains(&self, id: ObjectId, other: Aged) -> bool {
        let contact = (id.generation, other);
        let row = self.rows.get(id.slot as usize);
        row.is_some_and(|row| row.few.contains(&Some(contact)) || row.more.contains(&contact))
    }

    /// Each object, with each that it overlaps.
    pub fn pairs(&self) -> impl Iterator<Item = (ObjectId, Aged)> {
        (0..).zip(&self.rows).flat_map(|(slot, row)| {
            row.iter().map(move |(generation, other)| (ObjectId { slot, generation }, other))
        })
    }

    pub fn insert(&mut self, id: ObjectId, other: Aged) {
        if self.rows.len() <= id.slot as usize {
            self.rows.resize(id.slot as usize + 1, Row::default());
            self.counts.resize(self.rows.len(), 0);
        }
        if self.contains(id, other) {
            return;
        }
        let (row, contact) = (&mut self.rows[id.slot as usize], (id.generation, other));
        self.count += 1;
        self.counts[id.slot as usize] += 1;
        match row.few.iter_mut().find(|place| place.is_none()) {
            Some(place) => *place = Some(contact),
            None => _ = row.more.insert(contact),
        }
    }

    pub fn remove(&mut self, id: ObjectId, other: Aged) {
        let Some(row) = self.rows.get_mut(id.slot as usize) else { return };
        let contact = (id.generation, other);
        let is_removed = match row.few.iter_mut().find(|place| **place == Some(contact)) {
            Some(place) => place.take().is_some(),
            None => row.more.remove(&contact),
        };
        self.count -= u64::from(is_removed);
        self.counts[id.slot as usize] -= u32::from(is_removed);
        // An emptied set keeps its last node until it is cleared.
        if row.more.is_empty() {
            row.more.clear();
        }
    }
}
