//! The lower edge of what has been placed, for stacking more beneath it.

use std::collections::BTreeMap;

use crate::tools::draw::Area;

/// From each x on, the least y that is free.
#[derive(Default)]
pub struct Skyline(BTreeMap<i64, f32>);

impl Skyline {
    /// How far down an area has to move to be clear. It is negative if there is room to spare.
    pub fn push_needed(&self, area: Area) -> f32 {
        self.deepest(span(area)) - area.min[1]
    }

    /// Takes an area, and all that is above it.
    pub fn cover(&mut self, area: Area) {
        let (left, right) = span(area);
        let (depth, after) = (self.deepest((left, right)).max(area.max[1]), self.depth_at(right));
        while let Some((&x, _)) = self.0.range(left..right).next() {
            self.0.remove(&x);
        }
        self.0.extend([(left, depth), (right, after)]);
    }

    fn depth_at(&self, x: i64) -> f32 {
        self.0.range(..=x).next_back().map_or(f32::NEG_INFINITY, |(_, depth)| *depth)
    }

    fn deepest(&self, (left, right): (i64, i64)) -> f32 {
        self.0.range(left..right).map(|(_, depth)| *depth).fold(self.depth_at(left), f32::max)
    }
}

fn span(area: Area) -> (i64, i64) {
    let left = area.min[0] as i64;
    (left, (area.max[0] as i64).max(left + 1))
}
