//! The room that an object takes up.

use crate::base::vectors::{Vector, dot, minus, plus};
use crate::world::{Collider, Transform};

/// Edges this close are touching and not overlapping, whatever rounding has done to them.
pub const SLACK: f64 = 1e-6;

/// An upright box, or the circle that fills a square one.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub center: Vector,
    pub half: Vector,
    pub is_circle: bool,
}

/// All that decides whether two objects overlap.
#[derive(Clone, Copy, Debug)]
pub struct Hull {
    pub body: Body,
    pub scrolls: bool,
    layers: i64,
    checks: i64,
}

impl Hull {
    pub fn of(transform: &Transform) -> Self {
        let Transform { scrolls, layers, checks, .. } = *transform;
        Self { body: Body::of(transform), scrolls, layers: layers as i64, checks: checks as i64 }
    }

    /// Whether one of this object's `checks` is one of the other's `layers`.
    pub fn checks(&self, other: &Hull) -> bool {
        self.scrolls == other.scrolls && self.checks & other.layers != 0
    }

    pub fn meets(&self, other: &Hull) -> bool {
        (self.checks(other) || other.checks(self)) && self.body.overlaps(other.body)
    }
}

impl Body {
    pub fn of(transform: &Transform) -> Self {
        let half = transform.scaled_size(transform.hitbox).map(|side| side / 2.0);
        let is_circle = transform.collider == Collider::Circle;
        let half = if is_circle { [half[0].min(half[1]); 2] } else { half };
        Self { center: transform.position, half, is_circle }
    }

    pub fn least(self) -> Vector {
        minus(self.center, self.half)
    }

    pub fn most(self) -> Vector {
        plus(self.center, self.half)
    }

    pub fn corners(self) -> [Vector; 2] {
        [self.least(), self.most()]
    }

    /// A body is a box, which may have no size, grown by a radius, which may be 0.
    fn core(self) -> (Vector, f64) {
        if self.is_circle { ([0.0; 2], self.half[0]) } else { (self.half, 0.0) }
    }

    pub fn overlaps(self, other: Body) -> bool {
        let ((own, radius), (others, other_radius)) = (self.core(), other.core());
        let gap = minus(minus(self.center, other.center).map(f64::abs), plus(own, others));
        let (reach, outside) = (radius + other_radius - SLACK, gap.map(|along| along.max(0.0)));
        match reach > 0.0 {
            true => !gap[0].is_nan() && !gap[1].is_nan() && dot(outside, outside) < reach * reach,
            false => gap.iter().all(|along| *along < -SLACK),
        }
    }

    /// The left and top edges of a box are inside it, as for the pointer.
    pub fn contains(self, point: Vector) -> bool {
        let offset = minus(point, self.center);
        match self.is_circle {
            true => dot(offset, offset) <= self.half[0] * self.half[0],
            false => (0..2).all(|axis| (-self.half[axis]..self.half[axis]).contains(&offset[axis])),
        }
    }
}
