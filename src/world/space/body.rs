//! The room that an object takes up.

use super::index::Filter;
use crate::base::vectors::{Vector, dot, length, minus, plus, rotated};
use crate::world::{Collider, Transform};

/// Edges this close are touching and not overlapping, whatever rounding has done to them.
pub const SLACK: f64 = 1e-6;

const UPRIGHT: Vector = [1.0, 0.0];
const ALWAYS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
const NEVER: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

/// A box, or the circle that fills a square one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub center: Vector,
    pub half: Vector,
    /// The direction of its width, as a unit vector.
    axis: Vector,
    pub is_circle: bool,
}

/// All that decides whether two objects overlap, or one stops the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    pub body: Body,
    layers: i64,
    checks: i64,
    pub scrolls: bool,
    pub is_solid: bool,
    pub is_blocked: bool,
}

impl Hull {
    pub fn of(transform: &Transform) -> Self {
        Self::with_body(transform, Body::of(transform))
    }

    /// With the upright box that tiles and solids stop.
    pub fn of_mover(transform: &Transform) -> Self {
        let Body { center, half, .. } = Body::unturned(transform);
        Self::with_body(
            transform,
            Body::upright(center, half.map(|half| half.max(Body::LEAST_HALF))),
        )
    }

    fn with_body(transform: &Transform, body: Body) -> Self {
        let Transform { scrolls, layers, checks, solid, blocked, collider, .. } = *transform;
        let (layers, checks, is_solid) =
            (layers as i64, checks as i64, solid && collider != Collider::None);
        Self { body, layers, checks, scrolls, is_solid, is_blocked: blocked }
    }

    pub fn filter(&self) -> Filter {
        Filter { layers: self.layers, checks: self.checks, is_solid: self.is_solid }
    }

    /// The query that finds all that it may meet.
    pub fn query(&self) -> Option<Filter> {
        Some(Filter { is_solid: false, ..self.filter() })
    }

    /// Whether one of this object's `checks` is one of the other's `layers`.
    fn checks(&self, other: &Hull) -> bool {
        self.scrolls == other.scrolls && self.checks & other.layers != 0
    }

    pub fn is_stopped_by(&self, other: &Hull) -> bool {
        self.is_blocked && other.is_solid && self.checks(other)
    }

    pub fn may_meet(&self, other: &Hull) -> bool {
        self.checks(other) || other.checks(self)
    }

    pub fn meets(&self, other: &Hull) -> bool {
        self.may_meet(other) && self.body.overlaps(other.body)
    }
}

impl Body {
    /// A mere point would slip through the seams between tiles.
    pub const LEAST_HALF: f64 = 1.0 / 1024.0;

    pub fn upright(center: Vector, half: Vector) -> Self {
        Self { center, half, axis: UPRIGHT, is_circle: false }
    }

    pub fn of(transform: &Transform) -> Self {
        let degrees = transform.world_rotation();
        Self::around(transform.hitbox_middle(degrees), transform).turned(degrees)
    }

    pub fn unturned(transform: &Transform) -> Self {
        Self::around(transform.hitbox_middle(0.0), transform)
    }

    fn around(center: Vector, transform: &Transform) -> Self {
        let half = transform.scaled_size(transform.hitbox).map(|side| side / 2.0);
        let is_circle = transform.collider == Collider::Circle;
        let half = if is_circle { [half[0].min(half[1]); 2] } else { half };
        Self { is_circle, ..Self::upright(center, half) }
    }

    /// After quarter turns a box is upright again, and so exact.
    pub fn turned(self, degrees: f64) -> Self {
        if degrees == 0.0 || self.is_circle || !degrees.is_finite() {
            return self;
        }
        match rotated(self.axis, degrees) {
            [_, 0.0] => Self::upright(self.center, self.half),
            [0.0, _] => Self::upright(self.center, [self.half[1], self.half[0]]),
            axis => Self { axis, ..self },
        }
    }

    pub fn at(self, center: Vector) -> Self {
        Self { center, ..self }
    }

    pub fn is_turned(self) -> bool {
        self.axis != UPRIGHT
    }

    /// The directions of its width and of its height.
    pub fn axes(self) -> [Vector; 2] {
        [self.axis, [-self.axis[1], self.axis[0]]]
    }

    /// How far its box reaches from its middle in the direction of a unit vector.
    pub fn reach(self, direction: Vector) -> f64 {
        dot(self.half, self.axes().map(|axis| dot(axis, direction).abs()))
    }

    /// How far it reaches across and down from its middle.
    #[inline]
    pub fn reaches(self) -> Vector {
        if self.is_turned() { [self.reach([1.0, 0.0]), self.reach([0.0, 1.0])] } else { self.half }
    }

    /// The top left and bottom right of the upright box round it.
    #[inline]
    pub fn corners(self) -> [Vector; 2] {
        [minus(self.center, self.reaches()), plus(self.center, self.reaches())]
    }

    /// A body is a box, which may have no size, grown by a radius, which may be 0.
    fn core(self) -> (Vector, f64) {
        if self.is_circle { ([0.0; 2], self.half[0]) } else { (self.half, 0.0) }
    }

    pub fn overlaps(self, other: Body) -> bool {
        if self.is_turned() || other.is_turned() {
            return self.first_overlap(other, [0.0; 2]).is_some();
        }
        let ((own, radius), (others, other_radius)) = (self.core(), other.core());
        let gap = minus(minus(self.center, other.center).map(f64::abs), plus(own, others));
        let (reach, outside) = (radius + other_radius - SLACK, gap.map(|along| along.max(0.0)));
        match reach > 0.0 {
            true => !gap[0].is_nan() && !gap[1].is_nan() && dot(outside, outside) < reach * reach,
            false => gap.iter().all(|along| *along < -SLACK),
        }
    }

    /// The share of a straight move after which it overlaps a body that stands still.
    pub fn first_overlap(self, other: Body, way: Vector) -> Option<f64> {
        let offset = minus(self.center, other.center);
        let along = |axis: Vector, reach: f64| within(dot(offset, axis), dot(way, axis), reach);
        if !self.is_circle && !other.is_circle {
            // Two boxes overlap unless a side of one parts them: the separating axis theorem.
            let axes = self.axes().into_iter().chain(other.axes());
            return earliest(
                axes.map(|axis| along(axis, self.reach(axis) + other.reach(axis) - SLACK)),
            );
        }
        // The circle's middle against a box with round corners, which is two boxes and four circles.
        let (circle, frame) = if self.is_circle { (self, other) } else { (other, self) };
        let (([width, height], radius), [x, y]) = (frame.core(), frame.axes());
        let radius = radius + circle.half[0] - SLACK;
        let boxes = [[width + radius, height], [width, height + radius]];
        let boxes = boxes.map(|[across, down]| earliest([along(x, across), along(y, down)]));
        let ([offset, way], distance) =
            ([offset, way].map(|it| [dot(it, x), dot(it, y)]), length(way));
        let heading = if distance > 0.0 { way.map(|along| along / distance) } else { UPRIGHT };
        let round = |&corner: &Vector| {
            let offset = minus(offset, corner);
            let aside = offset[0] * heading[1] - offset[1] * heading[0];
            let chord = (radius * radius.abs() - aside * aside).sqrt();
            earliest([within(dot(offset, heading), distance, chord)])
        };
        let corners = [[width, height], [-width, height], [width, -height], [-width, -height]];
        let corners = corners[..if frame.is_circle { 1 } else { 4 }].iter().map(round);
        corners.chain(boxes).flatten().reduce(f64::min)
    }

    /// The left and top edges of a box are inside it, as for the pointer.
    pub fn contains(self, point: Vector) -> bool {
        let offset = minus(point, self.center);
        let offset =
            if self.is_turned() { self.axes().map(|axis| dot(offset, axis)) } else { offset };
        match self.is_circle {
            true => dot(offset, offset) <= self.half[0] * self.half[0],
            false => (0..2).all(|axis| (-self.half[axis]..self.half[axis]).contains(&offset[axis])),
        }
    }
}

/// The least box that holds two others, each given by its corners.
#[inline]
pub fn union([a, b]: [Vector; 2], [c, d]: [Vector; 2]) -> [Vector; 2] {
    // `min` and `max` take longer, to allow for `NaN`.
    let (least, most) =
        (|a: f64, b| if b < a { b } else { a }, |a: f64, b| if b > a { b } else { a });
    [[least(a[0], c[0]), least(a[1], c[1])], [most(b[0], d[0]), most(b[1], d[1])]]
}

/// The shares of a `way` between which a number that starts `at` is less than `reach` from 0.
fn within(at: f64, way: f64, reach: f64) -> [f64; 2] {
    match way {
        0.0 if at.abs() < reach => ALWAYS,
        _ if way > 0.0 && reach > 0.0 => [(-reach - at) / way, (reach - at) / way],
        _ if way < 0.0 && reach > 0.0 => [(reach - at) / way, (-reach - at) / way],
        _ => NEVER,
    }
}

/// The first share from 0 to 1 that lies in all of these spans.
fn earliest(spans: impl IntoIterator<Item = [f64; 2]>) -> Option<f64> {
    let shared = |[start, end]: [f64; 2], [from, to]: [f64; 2]| [start.max(from), end.min(to)];
    let [start, end] = spans.into_iter().fold([0.0, 1.0], shared);
    (start < end).then_some(start)
}
