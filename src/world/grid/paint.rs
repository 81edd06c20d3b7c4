//! Painting strokes of an element on the grid.

use super::{ElementSet, Grid};
use crate::base::{Budget, Outcome};
use crate::world::Rng;

/// All the cells within `radius` of the line between two points.
pub struct Stroke {
    pub from: [f64; 2],
    pub to: [f64; 2],
    pub radius: f64,
}

impl Stroke {
    /// At this width even the thinnest line has a cell in every column and row that it crosses.
    const THINNEST: f64 = 0.5;

    fn covers(&self, point: [f64; 2], radius: f64) -> bool {
        let [along, out] =
            [self.to, point].map(|end| [end[0] - self.from[0], end[1] - self.from[1]]);
        let length = along[0] * along[0] + along[1] * along[1];
        let share =
            if length > 0.0 { (out[0] * along[0] + out[1] * along[1]) / length } else { 0.0 };
        let [x, y] = [0, 1].map(|axis| out[axis] - along[axis] * share.clamp(0.0, 1.0));
        x * x + y * y <= radius * radius
    }
}

impl Grid {
    /// Changes the cells under a stroke that are among `over`. What lies off the grid is left off.
    pub fn paint(
        &mut self,
        stroke: &Stroke,
        element: u8,
        over: Option<&ElementSet>,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Outcome {
        let radius = stroke.radius.max(Stroke::THINNEST);
        let [columns, rows] = [0, 1].map(|axis| {
            let (from, to) = (stroke.from[axis], stroke.to[axis]);
            let end = ((from.max(to) + radius).floor() + 1.0) as u32;
            (from.min(to) - radius).ceil() as u32..end.min(self.shape.size[axis])
        });
        budget.spend((columns.len() * rows.len()) as u64 / 2)?;
        for spot in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
            if stroke.covers(spot.map(f64::from), radius)
                && over.is_none_or(|over| over.has(self.read(Some(spot))))
            {
                self.change(Some(spot), element, true, rng);
            }
        }
        Ok(())
    }
}
