//! The whole picture: the world through its window with the screen layer over it, and what lies under a point.

use std::ops::Range;

use super::draw::Sight;
use super::{Drawing, Figure, Object, Presence, SceneView};
use crate::base::vectors::plus;
use crate::base::{ObjectId, Region};

/// What one frame's drawing leaves for the next, which is quicker for it but no different.
#[derive(Default)]
pub struct DrawingOrder {
    /// The runs of figures from back to front, by the order that they were made in. While that is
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
        self.stacked.sort_by_key(|&at| (shown[at as usize].0, at));
        &self.stacked
    }
}

impl<'a> SceneView<'a> {
    pub fn drawing(&self) -> Drawing<'a> {
        self.drawing_after(&mut DrawingOrder::default())
    }

    /// The same, for one frame after another.
    pub fn drawing_after(&self, order: &mut DrawingOrder) -> Drawing<'a> {
        let (screen, window, zoom) = (self.catalog.screen, self.window(), self.camera.zoom());
        let world = Sight {
            scroll: plus(self.scroll(), self.shake()).map(|along| along / zoom),
            view: window.scaled(zoom.recip(), zoom.recip()),
            zoom,
            has_parallax: self.camera.position.is_some(),
            is_pixel_art: screen.is_pixel_art,
        };
        let screen_layer = Sight {
            scroll: [0.0; 2],
            view: screen.area(),
            zoom: 1.0,
            has_parallax: false,
            ..world
        };
        self.drawing_through([world, screen_layer], window, order)
    }

    /// Any area of the world, with no camera and no window. The screen layer lies at its own coordinates.
    #[cfg(feature = "cli")]
    pub fn drawing_of(&self, area: Region) -> Drawing<'a> {
        let sight = Sight {
            scroll: [-area.x, -area.y],
            view: Region { x: 0.0, y: 0.0, ..area },
            zoom: 1.0,
            has_parallax: false,
            is_pixel_art: self.catalog.screen.is_pixel_art,
        };
        self.drawing_through([sight; 2], self.catalog.screen.area(), &mut DrawingOrder::default())
    }

    #[cfg(feature = "cli")]
    pub fn back_to_front(&self) -> Vec<ObjectId> {
        let mut all = self.objects.in_order();
        all.sort_by_cached_key(|&id| self.stacking(&self.objects[id]));
        all
    }

    fn drawing_through(
        &self,
        [world, screen_layer]: [Sight; 2],
        window: Region,
        order: &mut DrawingOrder,
    ) -> Drawing<'a> {
        let screen = self.catalog.screen;
        let sight = |scrolls| if scrolls { &world } else { &screen_layer };
        let mut figures = Vec::with_capacity(order.figures);
        let mut shown = Runs(Vec::with_capacity(order.figures));
        // Figures are made in the order of slots and stacked afterwards, since reading transforms in
        // the order of depth would miss the cache at each.
        for object in self.objects.iter().filter(|object| object.presence != Presence::Away) {
            let (transform, sight) = (&object.transform, sight(object.transform.scrolls));
            if !transform.shows() {
                continue;
            }
            if let Some(tiles) = transform.tiles(sight, object.time(self.step)) {
                let flat = self.stacking(object);
                tiles.draw(|figure, foot| {
                    sight.add(figure, sight.view, &mut figures);
                    shown.reach(figures.len(), || {
                        match foot.filter(|_| self.sorts_by_y(transform.scrolls)) {
                            Some(foot) => {
                                let y = transform.position[1] + foot;
                                Stacking::new(true, transform.depth, y, [0, object.serial])
                            }
                            None => flat,
                        }
                    });
                });
            }
            transform.draw(sight, &mut figures);
            shown.reach(figures.len(), || self.stacking(object));
        }
        for burst in &self.particles.bursts {
            let (style, sight) = (&self.catalog.particles[burst.style], sight(burst.scrolls));
            burst.draw(style, sight.scroll, sight.view, |it| {
                sight.add(it, sight.view, &mut figures)
            });
            let is_sorted = style.sorts_by_y && self.sorts_by_y(burst.scrolls);
            let y = if is_sorted { burst.position[1] } else { f64::INFINITY };
            let depth = style.depth.unwrap_or(burst.depth);
            shown.reach(figures.len(), || Stacking::new(burst.scrolls, depth, y, [u64::MAX; 2]));
        }
        if window != screen.area() {
            let Region { width, height, .. } = screen.area();
            let (right, bottom) = (window.x + window.width, window.y + window.height);
            let bars =
                [[window.x - width, 0.0], [right, 0.0], [0.0, window.y - height], [0.0, bottom]];
            figures.extend(
                bars.map(|[x, y]| Figure::plain(Region { x, y, width, height }, screen.background)),
            );
            shown.reach(figures.len(), || Stacking::BETWEEN_LAYERS);
        }
        let Runs(shown) = shown;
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
        let in_world = is_in_window.then(|| self.screen_to_world(point));
        let is_hit = |Object { transform, .. }: &Object| {
            let point = if transform.scrolls { in_world } else { Some(point) };
            transform.is_visible() && point.is_some_and(|point| transform.covers(point))
        };
        candidates
            .filter(|&id| self.objects.exists(id))
            .map(|id| (id, &self.objects[id]))
            .filter(|(_, object)| is_hit(object))
            .max_by_key(|(_, object)| self.stacking(object))
            .map(|(id, _)| id)
    }

    /// The screen layer never does.
    fn sorts_by_y(&self, scrolls: bool) -> bool {
        scrolls && self.catalog.screen.sorts_by_y
    }

    fn stacking(&self, object: &Object) -> Stacking {
        let Object { transform, serial, .. } = object;
        // A tilemap is the ground, wherever its corner is.
        let (y, ties) = if self.sorts_by_y(transform.scrolls) && transform.tilemap.is_none() {
            let root = transform.anchoring().inherited.root.and_then(|root| self.objects.get(root));
            let leader = root.filter(|root| root.transform.tilemap.is_none()).unwrap_or(object);
            (leader.transform.position[1], [leader.serial + 1, *serial])
        } else {
            (f64::NEG_INFINITY, [0, *serial])
        };
        Stacking::new(transform.scrolls, transform.depth, y, ties)
    }
}

/// Runs of figures, each of which is stacked as one.
struct Runs(Vec<(Stacking, Range<usize>)>);

impl Runs {
    /// Takes in the figures from the end of the last run up to `end`, if there are any.
    fn reach(&mut self, end: usize, stacking: impl FnOnce() -> Stacking) {
        let start = self.0.last().map_or(0, |(_, run)| run.end);
        if start < end {
            match (stacking(), self.0.last_mut()) {
                (stacking, Some((last, run))) if stacking == *last => run.end = end,
                (stacking, _) => self.0.push((stacking, start..end)),
            }
        }
    }
}

/// The greater is in front. From its highest bit: the screen layer, 64 bits of depth and 63 of y. Serials
/// break ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stacking(u128, [u64; 2]);

impl Stacking {
    /// In front of the whole world, and behind the whole screen layer.
    const BETWEEN_LAYERS: Self = Self(1 << 127, [0; 2]);

    fn new(scrolls: bool, depth: f64, y: f64, ties: [u64; 2]) -> Self {
        let [depth, y] = [depth, y].map(|number| {
            // Adding 0 turns -0 into 0, and every NaN counts as one number whatever its bits.
            let number = number.max(f64::NEG_INFINITY) + 0.0;
            u128::from(if number < 0.0 { !number.to_bits() } else { number.to_bits() | 1 << 63 })
        });
        Self(u128::from(!scrolls) << 127 | depth << 63 | y >> 1, ties)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_order_makes_no_difference() {
        let mut order = DrawingOrder::default();
        let mut sorted = |keys: &[u128]| {
            let shown: Vec<_> = keys.iter().map(|&key| (Stacking(key, [0; 2]), 0..0)).collect();
            order.sort(&shown).to_vec()
        };
        assert_eq!(sorted(&[30, 10, 20]), [1, 2, 0]);
        assert_eq!(sorted(&[10, 20]), [0, 1]);
        assert_eq!(sorted(&[40, 30, 10, 20]), [2, 3, 1, 0]);
    }
}
