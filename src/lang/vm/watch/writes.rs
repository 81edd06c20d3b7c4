//! Finds the last node in a step that wrote one variable, or one part of it.

use super::{Poke, StepPoint};
use crate::base::Value;
use crate::lang::check::{Operation, Vertex};
use crate::lang::registry::{Needs, Role};
use crate::world::{Catalog, Hasher, Watched, WatchedPart, World};

/// A heavier value is looked at only after a node that is known to write it, and between steps.
const LIGHT: u64 = 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    /// `None` if no node wrote it.
    pub step_point: Option<StepPoint>,
    /// `None` before its object was made.
    pub before: Option<String>,
    pub after: String,
    pub is_change: bool,
    pub is_tween: bool,
    pub is_by_hand: bool,
}

/// How near a node's target is to what is watched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Aim {
    Elsewhere,
    /// Something that holds it. Most such writes are meant for another part.
    Around,
    /// The thing itself, or a part of it.
    At,
}

pub struct Writes {
    watched: WatchedPart,
    /// Whether setting it to what it was counts.
    counts_same: bool,
    /// Its checksum and its words. Holding the value itself would make changing it cost more.
    known: Option<(Option<u64>, String)>,
    was_tweening: bool,
    /// The node that has run since `known` was taken, and what it is known to write.
    suspect: Option<(StepPoint, Aim)>,
    is_by_hand: bool,
    pub last: Option<Write>,
}

pub fn may_write(vertex: &Vertex) -> bool {
    use Operation::{Assign, Create, Native, SetMode, Tween};
    match &vertex.operation {
        Native(node) => node.role == Role::Action && node.needs != Needs::Visit,
        other => matches!(other, Assign(_) | Tween(_) | Create(..) | SetMode(..)),
    }
}

impl Write {
    /// The words for an item or an entry that is not there.
    pub const NO_ENTRY: &str = "(no entry)";

    /// One that was made between steps.
    pub fn by_hand(after: String) -> Self {
        Self {
            step_point: None,
            before: None,
            after,
            is_change: true,
            is_tween: false,
            is_by_hand: true,
        }
    }
}

impl Writes {
    pub fn new(watched: WatchedPart, counts_same: bool, world: &World) -> Self {
        let (known, suspect, last) = Default::default();
        let mut writes = Self {
            watched,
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

    pub(super) fn suspect(&mut self, step_point: StepPoint) {
        self.suspect = Some((step_point, Aim::Elsewhere));
    }

    fn aim(&self, whole: Watched, path: &[Value], catalog: &Catalog) -> Aim {
        let own = &self.watched;
        if whole == own.whole && path.starts_with(&own.path) {
            Aim::At
        } else if whole.covers(own.whole, catalog) && own.path.starts_with(path) {
            Aim::Around
        } else {
            Aim::Elsewhere
        }
    }

    pub(super) fn aimed_at(&mut self, whole: Watched, path: &[Value], catalog: &Catalog) {
        let new = self.aim(whole, path, catalog);
        if let Some((_, aim)) = &mut self.suspect {
            *aim = new.max(*aim);
        }
    }

    pub(super) fn poked(&mut self, poke: &Poke, step_point: StepPoint, catalog: &Catalog) {
        let Poke::World(part, _) = poke else { return };
        let aim = self.aim(part.whole, &part.path, catalog);
        if aim != Aim::Elsewhere {
            (self.suspect, self.is_by_hand) = (Some((step_point, aim)), true);
        }
    }

    fn is_tweening(&self, world: &World) -> bool {
        let Watched::Variable(variable) = self.watched.whole else { return false };
        world.tweens.0.range((variable, None)..=(variable, Some(1))).next().is_some()
    }

    /// Blames whatever has happened to the subject since this was last called.
    pub fn settle(&mut self, world: &World, is_thorough: bool) {
        let (suspect, is_by_hand) = (self.suspect.take(), std::mem::take(&mut self.is_by_hand));
        let aim = suspect.map_or(Aim::Elsewhere, |(_, aim)| aim);
        let is_light = |value: &Option<Value>| value.as_ref().is_none_or(|it| it.weight() <= LIGHT);
        let value = self.watched.read(world);
        let Some(value) = value.filter(|it| aim != Aim::Elsewhere || is_thorough || is_light(it))
        else {
            return;
        };
        let sum = value.as_ref().map(|value| Hasher::new(world).value(value));
        let (is_aimed, is_tweening) = (aim == Aim::At, self.is_tweening(world));
        let was_tweening = std::mem::replace(&mut self.was_tweening, is_tweening);
        let is_change = self.known.as_ref().is_none_or(|(known, _)| *known != sum);
        let is_tween = is_aimed && is_tweening && !is_change;
        if !is_change && !(is_aimed && (self.counts_same || is_tween)) {
            return;
        }
        let after = value.map_or(Write::NO_ENTRY.into(), |value| world.show(&value));
        let before = self.known.replace((sum, after.clone())).map(|(_, words)| words);
        // What a tween does is the doing of the node that started it.
        if suspect.is_some() || !was_tweening {
            let step_point = suspect.map(|(step_point, _)| step_point);
            self.last = Some(Write { step_point, before, after, is_change, is_tween, is_by_hand });
        }
    }
}
