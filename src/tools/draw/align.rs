//! Lining areas up, and spacing them evenly.

use super::area::{Area, snapped_up};
use crate::tools::diagram::Point;

/// Between areas that would otherwise overlap.
const LEAST_GAP: f32 = 20.0;

/// Each has an axis: 0 for x, and 1 for y.
#[derive(Clone, Copy, Debug)]
pub enum Alignment {
    /// The left or top edges.
    Start(usize),
    Middle(usize),
    End(usize),
    /// Equal gaps, between the first area and the last.
    Distribute(usize),
}

/// How far to move each area. None overlaps another afterwards.
pub fn aligned(areas: &[Area], alignment: Alignment) -> Vec<Point> {
    use Alignment::*;
    let (Start(axis) | Middle(axis) | End(axis) | Distribute(axis)) = alignment;
    let bounds = Area::around(areas.iter().copied()).unwrap_or_default();
    let in_order = |axis: usize| {
        let mut order = Vec::from_iter(0..areas.len());
        order.sort_by(|&a, &b| areas[a].center()[axis].total_cmp(&areas[b].center()[axis]));
        order
    };
    let spare = bounds.size()[axis] - areas.iter().map(|area| area.size()[axis]).sum::<f32>();
    let gap = (spare / (areas.len() as f32 - 1.0).max(1.0)).max(LEAST_GAP);
    let (mut moves, mut pen) = (vec![[0.0; 2]; areas.len()], bounds.min[axis]);
    for at in in_order(axis) {
        let area = areas[at];
        let by = match alignment {
            Start(_) => bounds.min[axis] - area.min[axis],
            Middle(_) => bounds.center()[axis] - area.center()[axis],
            End(_) => bounds.max[axis] - area.max[axis],
            Distribute(_) => pen - area.min[axis],
        };
        moves[at][axis] = by.round();
        pen += area.size()[axis] + gap;
    }
    // Those that have come to lie on one another make way along the other axis.
    let (across, mut reached) = (1 - axis, f32::NEG_INFINITY);
    for at in in_order(across).into_iter().filter(|_| !matches!(alignment, Distribute(_))) {
        if areas[at].min[across] < reached {
            moves[at][across] = snapped_up(reached + LEAST_GAP - areas[at].min[across]);
        }
        reached = areas[at].max[across] + moves[at][across];
    }
    moves
}
