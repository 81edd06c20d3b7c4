//! A set of objects in order of age that is walked in every step, and so is kept as an array.

use super::Aged;
use crate::base::ObjectId;

#[derive(Clone, Debug, Default)]
pub struct Roster {
    members: Vec<Aged>,
    /// Who has joined, with true, or left since the last walk, in the order in which they did.
    changes: Vec<(Aged, bool)>,
}

impl Roster {
    pub fn note(&mut self, object: Aged, is_member: bool) {
        self.changes.push((object, is_member));
        // A paused game takes no walk.
        if self.changes.len() > 2 * self.members.len() + 1024 {
            self.settle();
        }
    }

    fn settle(&mut self) {
        self.changes.sort_by_key(|&(object, _)| object);
        let mut changes = self.changes.iter().peekable();
        self.members.retain(|member| {
            while changes.next_if(|(object, _)| object < member).is_some() {}
            changes.peek().is_none_or(|(object, _)| object != member)
        });
        let latest = self.changes.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
        self.members.extend(latest.filter(|(_, is_member)| *is_member).map(|(object, _)| object));
        if !self.members.is_sorted() {
            self.members.sort();
        }
        self.changes.clear();
    }

    pub fn walk(&mut self) -> impl Iterator<Item = ObjectId> {
        if !self.changes.is_empty() {
            self.settle();
        }
        self.members.iter().map(|&(_, id)| id)
    }
}
