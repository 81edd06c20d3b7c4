//! The whole picture: the world through its window with the screen layer over it, and what lies under a point.

use std::ops::Range;

use super::draw::Sight;
use super::{Drawing, Figure, Object, Presence, SceneView};
use crate::base::vectors::minus;
use crate::base::{ObjectId, Region};

/// What one frame's drawing leaves for the next, which is quicker for it but no different.
#[derive(Default)]
pub struct DrawingOrder {
    /// The shown objects from back to front, by their places in the order of slots. While that is
    /// still right, a single pass checks it.
    stacked: Vec<u32>,
    /// How many figures to make room for.
    figures: usize,
}

impl DrawingOrder {
    fn sort(&mut self, shown: &[(Stacking, Range<usize>)]) -> &[u32] {
        let count = shown.len() as u32;
        self.stacked.retain(|&at| at < count);
        self.stacked.extend(self.stacked.len() as u32..count);
        // The stable sort is the one that makes use of runs that are in order.
        self.stacked.sort_by_key(|&at| shown[at as usize].0);
        &self.stacked
    }
}

impl<'a> SceneView<'a> {
    pub fn drawing(&self) -> Drawing<'a> {
        self.drawing_after(&mut DrawingOrder::default())
    }

    /// The same, for one frame after another.
    pub fn drawing_after(&self, order: &mut DrawingOrder) -> Drawing<'a> {
        let (screen, window, scroll) = (self.catalog.screen, self.window(), self.scroll());
        let (is_pixel_art, has_parallax) = (screen.is_pixel_art, self.camera.position.is_some());
        let world = Sight { scroll, view: window, has_parallax, is_pixel_art };
        let screen_layer =
            Sight { scroll: [0.0; 2], view: screen.area(), has_parallax: false, is_pixel_art };
        let mut figures = Vec::with_capacity(order.figures);
        let mut shown = Vec::with_capacity(order.figures);
        // Figures are made in the order of slots and stacked afterwards, since reading transforms in
        // the order of depth would miss the cache at each.
        for object in self.objects.iter().filter(|object| object.presence != Presence::Away) {
            let (transform, first) = (&object.transform, figures.len());
            if transform.shows() {
                let sight = if transform.scrolls { world } else { screen_layer };
                transform.draw(sight, object.time(self.step), &mut figures);
            }
            if figures.len() > first {
                shown.push((Stacking::of(object), first..figures.len()));
            }
        }
        if window != screen.area() {
            let Region { width, height, .. } = screen.area();
            let (right, bottom) = (window.x + window.width, window.y + window.height);
            let bars =
                [[window.x - width, 0.0], [right, 0.0], [0.0, window.y - height], [0.0, bottom]];
            shown.push((Stacking::BETWEEN_LAYERS, figures.len()..figures.len() + bars.len()));
            figures.extend(
                bars.map(|[x, y]| Figure::plain(Region { x, y, width, height }, screen.background)),
            );
        }
        if !shown.is_sorted_by_key(|&(stacking, _)| stacking) {
            let unstacked = figures;
            figures = Vec::with_capacity(unstacked.len());
            for &at in order.sort(&shown) {
                figures.extend_from_slice(&unstacked[shown[at as usize].1.clone()]);
            }
        }
        order.figures = figures.len();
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
            .map(|id| (id, &self.objects[id]))
            .filter(|(_, object)| is_hit(object))
            .max_by_key(|(_, object)| Stacking::of(object))
            .map(|(id, _)| id)
    }
}

/// The greater is in front. From its highest bit: the screen layer, 64 bits of depth, and the serial.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stacking(u128);

impl Stacking {
    /// In front of the whole world, and behind the whole screen layer.
    const BETWEEN_LAYERS: Self = Self(1 << 127);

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
        let mut order = DrawingOrder::default();
        let mut sorted = |keys: &[u128]| {
            let shown: Vec<_> = keys.iter().map(|&key| (Stacking(key), 0..0)).collect();
            order.sort(&shown).to_vec()
        };
        assert_eq!(sorted(&[30, 10, 20]), [1, 2, 0]);
        assert_eq!(sorted(&[10, 20]), [0, 1]);
        assert_eq!(sorted(&[40, 30, 10, 20]), [2, 3, 1, 0]);
    }
}
