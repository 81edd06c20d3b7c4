//! Rectangles on the canvas.

use crate::tools::diagram::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub min: Point,
    pub max: Point,
}

impl Area {
    pub fn at(corner: Point, size: Point) -> Area {
        Area { min: corner, max: sum(corner, size) }
    }

    /// The least area that holds them all, if there are any.
    pub fn around(areas: impl IntoIterator<Item = Area>) -> Option<Area> {
        areas.into_iter().reduce(Area::union)
    }

    pub fn size(self) -> Point {
        difference(self.max, self.min)
    }

    pub fn center(self) -> Point {
        [0, 1].map(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        self.min[0] <= x && x <= self.max[0] && self.min[1] <= y && y <= self.max[1]
    }

    /// Areas that only touch do not overlap.
    pub fn overlaps(self, other: Area) -> bool {
        self.min[0] < other.max[0]
            && other.min[0] < self.max[0]
            && self.min[1] < other.max[1]
            && other.min[1] < self.max[1]
    }

    pub fn union(self, other: Area) -> Area {
        Area {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    pub fn moved(self, by: Point) -> Area {
        Area { min: sum(self.min, by), max: sum(self.max, by) }
    }

    /// With `margin` added on every side.
    pub fn grown(self, margin: f32) -> Area {
        Area { min: sum(self.min, [-margin; 2]), max: sum(self.max, [margin; 2]) }
    }
}

pub fn sum(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn difference(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

/// The nearest multiple of 10, which is what places and sizes keep to.
pub fn snapped(length: f32) -> f32 {
    // Adding zero turns a negative zero into a plain one.
    (length / 10.0).round() * 10.0 + 0.0
}

pub fn snapped_up(length: f32) -> f32 {
    (length / 10.0).ceil() * 10.0 + 0.0
}
