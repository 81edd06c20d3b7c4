//! The whole picture: the world through its window with the screen layer over it, and what lies under a point.

use super::{Drawing, Figure, Object, Presence, Transform, World};
use crate::base::vectors::minus;
use crate::base::{ObjectId, Region};

/// How the shown objects were last stacked, as their places in the order of slots. Any order gives
/// the same drawing, but one that is still right is checked in a single pass.
#[derive(Default)]
pub struct DrawingOrder(Vec<u32>);

impl DrawingOrder {
    fn sort(&mut self, shown: &[(Stacking, &Transform)]) -> &[u32] {
        let count = shown.len() as u32;
        self.0.retain(|&at| at < count);
        self.0.extend(self.0.len() as u32..count);
        // The stable sort is the one that makes use of runs that are in order.
        self.0.sort_by_key(|&at| shown[at as usize].0);
        &self.0
    }
}

impl World {
    pub fn drawing(&self) -> Drawing<'_> {
        self.drawing_after(&mut DrawingOrder::default())
    }

    /// The same, for one frame after another.
    pub fn drawing_after(&self, order: &mut DrawingOrder) -> Drawing<'_> {
        let is_shown =
            |object: &&Object| object.presence != Presence::Away && object.transform.shows();
        let mut shown: Vec<(Stacking, &Transform)> = Vec::with_capacity(order.0.len());
        shown.extend(
            self.objects.iter().filter(is_shown).map(|it| (Stacking::of(it), &*it.transform)),
        );
        let (order, transform) = (order.sort(&shown), |&at: &u32| shown[at as usize].1);
        let (world, fixed) = order.split_at(order.partition_point(|at| transform(at).scrolls));
        let (screen, window, scroll) = (self.catalog.screen, self.window(), self.scroll());
        let mut figures = Vec::with_capacity(shown.len());
        for at in world {
            transform(at).draw(scroll, window, screen.is_pixel_art, &mut figures);
        }
        if window != screen.area() {
            let Region { width, height, .. } = screen.area();
            let (right, bottom) = (window.x + window.width, window.y + window.height);
            let bars =
                [[window.x - width, 0.0], [right, 0.0], [0.0, window.y - height], [0.0, bottom]];
            figures.extend(
                bars.map(|[x, y]| Figure::plain(Region { x, y, width, height }, screen.background)),
            );
        }
        for at in fixed {
            transform(at).draw([0.0; 2], screen.area(), screen.is_pixel_art, &mut figures);
        }
        let shows_cells = !self.grid.cells.is_empty() && figures.iter().any(Figure::shows_cells);
        Drawing { screen, figures, cells: shows_cells.then(|| self.grid_picture()) }
    }

    /// The topmost of `candidates` that is visible and covers a point of the screen.
    pub fn hit(
        &self,
        point: [f64; 2],
        candidates: impl Iterator<Item = ObjectId>,
    ) -> Option<ObjectId> {
        let window = self.window();
        let is_in_window = window == self.catalog.screen.area() || window.contains(point);
        let in_world = is_in_window.then(|| minus(point, self.scroll()));
        let is_hit = |Object { transform, .. }: &Object| {
            let point = if transform.scrolls { in_world } else { Some(point) };
            transform.visible && point.is_some_and(|point| transform.covers(point))
        };
        candidates
            .filter(|&id| self.objects.exists(id))
            .map(|id| (id, &self.objects.slots[id.slot as usize]))
            .filter(|(_, object)| is_hit(object))
            .max_by_key(|(_, object)| Stacking::of(object))
            .map(|(id, _)| id)
    }
}

/// The greater is in front. From its highest bit: the screen layer, 64 bits of depth, and the serial.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stacking(u128);

impl Stacking {
    fn of(Object { transform, serial, .. }: &Object) -> Self {
        // Adding 0 turns -0 into 0, and every NaN counts as one depth whatever its bits.
        let depth = transform.depth.max(f64::NEG_INFINITY) + 0.0;
        let rank = if depth < 0.0 { !depth.to_bits() } else { depth.to_bits() | 1 << 63 };
        Self(u128::from(!transform.scrolls) << 127 | u128::from(rank) << 63 | u128::from(*serial))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_order_makes_no_difference() {
        let (transform, mut order) = (Transform::default(), DrawingOrder::default());
        let mut sorted = |keys: &[u128]| {
            let shown: Vec<_> = keys.iter().map(|&key| (Stacking(key), &transform)).collect();
            order.sort(&shown).to_vec()
        };
        assert_eq!(sorted(&[30, 10, 20]), [1, 2, 0]);
        assert_eq!(sorted(&[10, 20]), [0, 1]);
        assert_eq!(sorted(&[40, 30, 10, 20]), [2, 3, 1, 0]);
    }
}
