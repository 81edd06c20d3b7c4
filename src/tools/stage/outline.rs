//! The box that an object is seen in.

use crate::base::Region;
use crate::base::vectors::{Vector, is_finite, minus, plus, rotated};
use crate::world::{Body, Collider, Transform};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outline {
    pub center: Vector,
    pub size: Vector,
    /// How far it is turned clockwise about its middle.
    pub degrees: f64,
}

impl From<Region> for Outline {
    fn from(area: Region) -> Self {
        Self { center: area.center(), size: [area.width, area.height], degrees: 0.0 }
    }
}

impl Outline {
    /// That of its tiles, its shape, its text or its collider, whichever it has first.
    pub fn of(transform: &Transform) -> Self {
        let degrees = Some(transform.world_rotation()).filter(|it| it.is_finite()).unwrap_or(0.0);
        let own =
            Self { center: transform.middle(), size: transform.scaled_size([0.0; 2]), degrees };
        let outline = if let Some(tilemap) = &transform.tilemap {
            tilemap.area(transform.position).into()
        } else if own.has_area() {
            own
        } else if let Some(bounds) = transform.text_block().map(|block| block.bounds()) {
            let center = plus(own.center, rotated(bounds.center(), degrees));
            Self { center, degrees, ..bounds.into() }
        } else {
            let point = Self { center: transform.position, size: [0.0; 2], degrees };
            Self::of_collider(transform).unwrap_or(point)
        };
        if is_finite(outline.center) && is_finite(outline.size) { outline } else { Self::default() }
    }

    /// The box round its collider, or the one that stops it if it is `blocked` and has none.
    pub fn of_collider(transform: &Transform) -> Option<Self> {
        let degrees = match transform.collider {
            Collider::None if transform.blocked => 0.0,
            Collider::None => return None,
            _ => transform.world_rotation(),
        };
        let size = Body::unturned(transform).half.map(|half| 2.0 * half);
        Some(Self { center: transform.hitbox_middle(degrees), size, degrees })
            .filter(Self::has_area)
    }

    pub fn has_area(&self) -> bool {
        self.size[0] > 0.0 && self.size[1] > 0.0
    }

    /// `[-1, -1]` is its top left corner, and `[1, 0]` the middle of its right side.
    pub fn point(&self, [x, y]: Vector) -> Vector {
        plus(self.center, rotated([x * self.size[0] / 2.0, y * self.size[1] / 2.0], self.degrees))
    }

    /// Clockwise from the top left.
    pub fn corners(&self) -> [Vector; 4] {
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| self.point(corner))
    }

    /// Where a point is from its middle, along its own axes.
    pub fn local(&self, point: Vector) -> Vector {
        rotated(minus(point, self.center), -self.degrees)
    }

    /// The upright box round it.
    pub fn bounds(&self) -> Region {
        let [a, b, c, d] = self.corners().map(|corner| Region::around(corner, [0.0; 2]));
        union(union(a, b), union(c, d))
    }
}

pub fn union(a: Region, b: Region) -> Region {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    let (right, bottom) =
        ((a.x + a.width).max(b.x + b.width), (a.y + a.height).max(b.y + b.height));
    Region { x, y, width: right - x, height: bottom - y }
}
