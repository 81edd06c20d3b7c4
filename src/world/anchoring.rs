//! How an object is anchored: to its parent, and by which of its own points.

use super::{Scope, Transform};
use crate::base::ObjectId;
use crate::base::vectors::{Vector, minus, plus, rotated};

/// The part of a transform that most objects do without, and so have no room for.
#[derive(Clone, Debug)]
pub struct Anchoring {
    pub parent: Option<ObjectId>,
    pub offset: Vector,
    pub origin: Vector,
    pub hitbox_offset: Vector,
    pub inherited: Inherited,
    /// While it has its parent's scope, the one that it had before.
    pub own_scope: Option<Scope>,
    /// The entry of a kind's `contents` that it was made from, by its position in the catalog.
    pub content: Option<u32>,
}

/// What an object's ancestors add up to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inherited {
    /// The ancestor that has no parent.
    pub root: Option<ObjectId>,
    scale: Vector,
    rotation: f64,
    visible: bool,
    active: bool,
    pausable: bool,
}

impl Anchoring {
    pub const DEFAULT: Self = Self {
        parent: None,
        offset: [0.0; 2],
        origin: [0.5; 2],
        hitbox_offset: [0.0; 2],
        inherited: Inherited {
            root: None,
            scale: [1.0; 2],
            rotation: 0.0,
            visible: true,
            active: true,
            pausable: true,
        },
        own_scope: None,
        content: None,
    };

    /// What one counts as, with its place among its parent's children.
    pub const BYTES: u64 = 160;
}

fn scaled(vector: Vector, by: Vector) -> Vector {
    [vector[0] * by[0], vector[1] * by[1]]
}

fn turned(vector: Vector, degrees: f64) -> Vector {
    if degrees == 0.0 || !degrees.is_finite() { vector } else { rotated(vector, degrees) }
}

impl Transform {
    #[inline]
    pub fn anchoring(&self) -> &Anchoring {
        self.anchoring.as_deref().unwrap_or(&Anchoring::DEFAULT)
    }

    pub fn anchoring_mut(&mut self) -> &mut Anchoring {
        self.anchoring.get_or_insert_with(|| Box::new(Anchoring::DEFAULT))
    }

    #[inline]
    pub fn parent(&self) -> Option<ObjectId> {
        self.anchoring().parent
    }

    /// Its `scale` with its ancestors'.
    #[inline]
    pub fn world_scale(&self) -> Vector {
        self.anchoring.as_ref().map_or(self.scale, |it| scaled(self.scale, it.inherited.scale))
    }

    /// Its `rotation` with its ancestors'. In a mirror, it turns the other way.
    #[inline]
    pub fn world_rotation(&self) -> f64 {
        let Some(anchoring) = &self.anchoring else { return self.rotation };
        let Inherited { scale: [x, y], rotation, .. } = anchoring.inherited;
        if (x < 0.0) == (y < 0.0) { rotation + self.rotation } else { rotation - self.rotation }
    }

    /// Whether it and all its ancestors are `visible`.
    #[inline]
    pub fn is_visible(&self) -> bool {
        self.visible && self.anchoring().inherited.visible
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.active && self.anchoring().inherited.active
    }

    pub fn is_pausable(&self) -> bool {
        self.pausable && self.anchoring().inherited.pausable
    }

    /// Where the middle of its shape and its sprite is.
    #[inline]
    pub fn middle(&self) -> Vector {
        match self.anchoring {
            None => self.position,
            Some(_) => plus(self.position, turned(self.way_to_middle(), self.world_rotation())),
        }
    }

    fn way_to_middle(&self) -> Vector {
        let size = scaled(self.scaled_size([0.0; 2]), self.world_scale().map(f64::signum));
        scaled(minus([0.5; 2], self.anchoring().origin), size)
    }

    /// The way from its position to the middle of its hitbox, if it were turned by these degrees.
    pub fn way_to_hitbox(&self, degrees: f64) -> Vector {
        let offset = scaled(self.anchoring().hitbox_offset, self.world_scale());
        turned(plus(self.way_to_middle(), offset), degrees)
    }

    #[inline]
    pub fn hitbox_middle(&self, degrees: f64) -> Vector {
        match self.anchoring {
            None => self.position,
            Some(_) => plus(self.position, self.way_to_hitbox(degrees)),
        }
    }

    /// Where a child with this `offset` is.
    pub fn point_at(&self, offset: Vector) -> Vector {
        plus(self.position, turned(scaled(offset, self.world_scale()), self.world_rotation()))
    }

    /// The `offset` that keeps a child where it is. Along an axis with no scale, any would do.
    pub fn offset_of(&self, child: &Transform) -> Vector {
        let way = turned(minus(child.position, self.position), -self.world_rotation());
        let (scale, old) = (self.world_scale(), child.anchoring().offset);
        [0, 1]
            .map(|axis| if scale[axis] == 0.0 { old[axis] } else { way[axis] / scale[axis] + 0.0 })
    }

    /// Takes its place on its parent. Says whether that has changed anything.
    pub fn inherit(&mut self, parent: &Transform) -> bool {
        let inherited = Inherited {
            root: parent.anchoring().inherited.root.or(self.parent()),
            scale: parent.world_scale(),
            rotation: parent.world_rotation(),
            visible: parent.is_visible(),
            active: parent.is_active(),
            pausable: parent.is_pausable(),
        };
        let before = (self.position, self.scrolls, self.anchoring().inherited);
        (self.position, self.scrolls) = (parent.point_at(self.anchoring().offset), parent.scrolls);
        self.anchoring_mut().inherited = inherited;
        before != (self.position, self.scrolls, inherited)
    }

    /// Leaves its parent, and keeps the size and the angle that it is seen at.
    pub(super) fn disinherit(&mut self) {
        (self.scale, self.rotation) = (self.world_scale(), self.world_rotation());
        self.anchoring_mut().inherited = Anchoring::DEFAULT.inherited;
    }
}
