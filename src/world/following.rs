//! Which followed properties have yet to get this step's value, so that one which reads another can wait for it.

use super::{Property, World};
use crate::base::{ObjectId, Outcome};

/// It is empty except while they are being brought up to date.
#[derive(Clone, Debug, Default)]
pub struct Following {
    /// By slot: a bit for each property.
    pending: Vec<u64>,
    /// Whether the expression that is running may stop and wait. One in a cycle may not.
    pub may_wait: bool,
    /// What it has stopped for.
    pub wanted: Option<(u32, Property)>,
}

impl Following {
    pub fn set_pending(&mut self, slot: u32, property: Property, is_pending: bool) {
        self.pending.resize(self.pending.len().max(slot as usize + 1), 0);
        let bits = &mut self.pending[slot as usize];
        *bits = *bits & !(1 << property as u32) | u64::from(is_pending) << property as u32;
    }

    fn must_wait(&mut self, owner: ObjectId, property: Property) -> bool {
        let bits = self.pending.get(owner.slot as usize).filter(|_| self.may_wait).unwrap_or(&0);
        let pending = property.sources().find(|&source| bits >> source as u32 & 1 == 1);
        self.wanted = pending.map(|source| (owner.slot, source));
        pending.is_some()
    }
}

impl World {
    /// Whether the running expression must stop before it reads this property.
    pub fn must_wait(&mut self, owner: ObjectId, property: Property) -> Outcome<bool> {
        if self.following.must_wait(owner, property) {
            return Ok(true);
        }
        if property == Property::Position && self.following.may_wait {
            for ancestor in self.objects.ancestors(owner) {
                self.budget.spend(2)?;
                if Property::PLACING.into_iter().any(|it| self.following.must_wait(ancestor, it)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl Property {
    /// Those of a parent that say where its children are.
    pub const PLACING: [Property; 3] = [Property::Position, Property::Rotation, Property::Scale];

    /// Itself, and the properties whose setting changes it.
    pub fn sources(self) -> impl Iterator<Item = Property> {
        use Property::*;
        let others: &[Property] = match self {
            Frame | Sprite | AnimationStep => &[Animation, AnimationStep],
            Position => &[Timeline, TimelineStep, Parent, Offset],
            Offset => &[Position],
            TimelineStep => &[Timeline, TimelineStep],
            _ => &[],
        };
        others.iter().copied().chain([self])
    }

    /// Whether overlaps and searches go by it.
    pub fn is_spatial(self) -> bool {
        use Property::*;
        matches!(
            self,
            Position
                | Size
                | Scale
                | Rotation
                | Sprite
                | Tilemap
                | Scrolls
                | Timeline
                | TimelineStep
                | Collider
                | Hitbox
                | Layers
                | Checks
                | Active
                | Parent
                | Offset
                | Origin
                | HitboxOffset
        )
    }
}
