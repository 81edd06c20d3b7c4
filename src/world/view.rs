//! The whole picture: the world through its window with the screen layer over it, and what lies under a point.

use std::cmp::Ordering;

use super::{Drawing, Figure, Object, Presence, World};
use crate::base::vectors::minus;
use crate::base::{ObjectId, Region};

impl World {
    pub fn drawing(&self) -> Drawing {
        let is_shown =
            |object: &&Object| object.presence != Presence::Away && object.transform.shows();
        let mut shown: Vec<&Object> = self.objects.iter().filter(is_shown).collect();
        shown.sort_unstable_by(|a, b| stacking(a, b));
        let (world, fixed) =
            shown.split_at(shown.partition_point(|object| object.transform.scrolls));
        let (screen, window, scroll) = (self.catalog.screen, self.window(), self.scroll());
        let mut figures = Vec::with_capacity(shown.len());
        for object in world {
            object.transform.draw(scroll, window, screen.is_pixel_art, &mut figures);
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
        for object in fixed {
            object.transform.draw([0.0; 2], screen.area(), screen.is_pixel_art, &mut figures);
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
            .max_by(|(_, a), (_, b)| stacking(a, b))
            .map(|(id, _)| id)
    }
}

fn stacking(a: &Object, b: &Object) -> Ordering {
    // Adding 0 turns -0 into 0, and every NaN counts as one depth whatever its bits.
    let depth = |object: &Object| object.transform.depth.max(f64::NEG_INFINITY) + 0.0;
    let layer = b.transform.scrolls.cmp(&a.transform.scrolls);
    layer.then(depth(a).total_cmp(&depth(b))).then(a.serial.cmp(&b.serial))
}
