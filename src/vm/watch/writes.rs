//! Finds the last node in a step that wrote one variable.

use super::{Mark, Poke};
use crate::graph::{Operation, Vertex};
use crate::registry::{Needs, Role};
use crate::world::{Subject, World};

/// A heavier value is looked at only after a node that is known to write it, and between steps.
const LIGHT: u64 = 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    /// `None` if no node wrote it.
    pub mark: Option<Mark>,
    /// `None` before its object was made.
    pub before: Option<String>,
    pub after: String,
    pub is_change: bool,
    pub is_tween: bool,
    pub is_by_hand: bool,
}

pub struct Writes {
    subject: Subject,
    /// Whether setting it to what it was counts.
    counts_same: bool,
    /// Its checksum and its words. Holding the value itself would make changing it cost more.
    known: Option<(u64, String)>,
    was_tweening: bool,
    /// The node that has run since `known` was taken, and whether that names the subject.
    suspect: Option<(Mark, bool)>,
    is_by_hand: bool,
    pub last: Option<Write>,
}

pub fn may_write(vertex: &Vertex) -> bool {
    use Operation::{Assign, Create, Native, SetMode, SetState, Tween, WriteCell};
    match &vertex.operation {
        Native(node) => node.role == Role::Action && node.needs != Needs::Visit,
        other => matches!(
            other,
            Assign(_) | Tween(_) | WriteCell | Create(..) | SetMode(..) | SetState(_)
        ),
    }
}

impl Write {
    /// One that was made between steps.
    pub fn by_hand(after: String) -> Self {
        Self { mark: None, before: None, after, is_change: true, is_tween: false, is_by_hand: true }
    }
}

impl Writes {
    pub fn new(subject: Subject, counts_same: bool, world: &World) -> Self {
        let (known, suspect, last) = Default::default();
        let mut writes = Self {
            subject,
            counts_same,
            known,
            was_tweening: false,
            suspect,
            is_by_hand: false,
            last,
        };
        writes.settle(world, true);
        Self { last: None, ..writes }
    }

    pub(super) fn suspect(&mut self, mark: Mark) {
        self.suspect = Some((mark, false));
    }

    pub(super) fn aimed_at(&mut self, subject: Subject) {
        if let Some((_, is_aimed)) = &mut self.suspect {
            *is_aimed |= subject == self.subject;
        }
    }

    pub(super) fn poked(&mut self, poke: &Poke, mark: Mark) {
        if matches!(poke, Poke::World(subject, _) if *subject == self.subject) {
            (self.suspect, self.is_by_hand) = (Some((mark, true)), true);
        }
    }

    fn is_tweening(&self, world: &World) -> bool {
        let Subject::Variable(variable) = self.subject else { return false };
        world.tweens.0.range((variable, None)..=(variable, Some(1))).next().is_some()
    }

    /// Blames whatever has happened to the subject since this was last called.
    pub fn settle(&mut self, world: &World, is_thorough: bool) {
        let (suspect, is_by_hand) = (self.suspect.take(), std::mem::take(&mut self.is_by_hand));
        let is_aimed = suspect.is_some_and(|(_, is_aimed)| is_aimed);
        let value = world.read_subject(self.subject);
        let Some(value) = value.filter(|value| is_aimed || is_thorough || value.weight() <= LIGHT)
        else {
            return;
        };
        let (sum, is_tweening) = (world.checksum_of(&value), self.is_tweening(world));
        let was_tweening = std::mem::replace(&mut self.was_tweening, is_tweening);
        let is_change = self.known.as_ref().is_none_or(|(known, _)| *known != sum);
        let is_tween = is_aimed && is_tweening && !is_change;
        if !is_change && !(is_aimed && (self.counts_same || is_tween)) {
            return;
        }
        let after = world.show(&value);
        let before = self.known.replace((sum, after.clone())).map(|(_, words)| words);
        // What a tween does is the doing of the node that started it.
        if suspect.is_some() || !was_tweening {
            let mark = suspect.map(|(mark, _)| mark);
            self.last = Some(Write { mark, before, after, is_change, is_tween, is_by_hand });
        }
    }
}
