//! Chooses the width at which long chains wrap.

use super::bands::{Band, bands};
use super::order::order;
use super::packing::packed;
use super::wiring::{Wiring, is_flow};
use crate::tools::diagram::Point;
use crate::tools::draw::Area;

/// No chain is wrapped to less than this.
const NARROWEST: f32 = 1400.0;
/// The width of the editor's canvas over its height.
const SHAPE: f32 = 1.3;
/// A wrapped chain is harder to follow, so the graph must come out this much smaller.
const LEAST_GAIN: f32 = 0.92;
/// A wire that goes back and falls further than this crosses other lines of cards.
const LONGEST_DROP: f32 = 400.0;
const MOST_TRIALS: usize = 5;

/// Packs these bands, wrapped if the whole then fits the view at a larger zoom.
pub fn wrapped(wiring: &Wiring, straight: Vec<Band>) -> Vec<(usize, Point)> {
    let widest = straight.iter().map(|band| band.size[0]).fold(0.0, f32::max);
    let mut best = packed(straight);
    let mut is_wanted = vec![false; wiring.count()];
    best.iter().for_each(|&(card, _)| is_wanted[card] = true);
    let ground: f32 = best.iter().map(|&(card, _)| wiring.size(card).iter().product::<f32>()).sum();

    let mut to_beat = LEAST_GAIN * extent(wiring, &best);
    let first = (0.8 * widest).min((3.5 * ground.sqrt()).max(NARROWEST));
    let widths = std::iter::successors(Some(first), |width| Some(0.85 * width));
    for width in widths.take(MOST_TRIALS).take_while(|&width| width >= NARROWEST) {
        let mut trial = bands(wiring, width);
        trial.retain(|band| band.cards.iter().all(|&(card, _)| is_wanted[card]));
        let trial = packed(trial);
        let Some(returns) = wires_back(wiring, &trial) else { continue };
        // A tree that wraps in every branch is all wires.
        let cost = extent(wiring, &trial) * (1.0 + 2.0 * returns as f32 / trial.len() as f32);
        if cost < to_beat {
            (to_beat, best) = (0.97 * cost, trial);
        }
    }
    best
}

/// The height of the view that they would fit in.
fn extent(wiring: &Wiring, cards: &[(usize, Point)]) -> f32 {
    let areas = cards.iter().map(|&(card, corner)| wiring.area(card, corner));
    let [width, height] = Area::around(areas).unwrap_or_default().size();
    (width / SHAPE).max(height)
}

/// How many flow wires lead back to the left, not counting those that close a cycle. It gives nothing if any wire
/// leads back to anywhere but a little further down.
fn wires_back(wiring: &Wiring, cards: &[(usize, Point)]) -> Option<usize> {
    let mut areas = vec![Area::default(); wiring.count()];
    cards.iter().for_each(|&(card, corner)| areas[card] = wiring.area(card, corner));
    let (rank, mut count) = (order(wiring).rank, 0);
    for wire in cards.iter().flat_map(|&(card, _)| &wiring.outgoing[card]) {
        let [from, to] = [wire.from.card, wire.to.card];
        if rank[from] < rank[to] && areas[from].max[0] >= areas[to].min[0] {
            if !(1.0..LONGEST_DROP).contains(&(areas[to].min[1] - areas[from].max[1])) {
                return None;
            }
            count += usize::from(is_flow(wire));
        }
    }
    Some(count)
}
