//! Chooses the order of triggers that share cards, since a wire to a shared card may cross the rest.

use rustc_hash::FxHashMap;

use super::bands::Band;
use super::wiring::{Wiring, is_flow};
use crate::tools::draw::area::sum;
use crate::tools::draw::curve::{curve_around, hidden_length};

/// Each trial lays a band out again and tests its wires against its cards, so only small ones get any.
const MOST_ROOTS: usize = 8;
const MOST_CARDS: usize = 80;
/// The order of the file is kept unless another is this much less tangled.
const LEAST_GAIN: f32 = 60.0;

/// Tries each root at the bottom and at the top.
pub fn least_tangled(
    wiring: &Wiring,
    mut roots: Vec<usize>,
    lay_out: impl Fn(&[usize]) -> Band,
) -> Band {
    let mut best = lay_out(&roots);
    if !(2..=MOST_ROOTS).contains(&roots.len()) || best.cards.len() > MOST_CARDS {
        return best;
    }
    let mut least = tangle(wiring, &best);
    for root in roots.clone() {
        for place in [roots.len() - 1, 0] {
            if least < LEAST_GAIN {
                return best;
            }
            let mut moved: Vec<usize> = roots.iter().copied().filter(|&it| it != root).collect();
            moved.insert(place, root);
            let band = lay_out(&moved);
            let tangled = tangle(wiring, &band);
            if tangled + LEAST_GAIN <= least {
                (best, least, roots) = (band, tangled, moved);
            }
        }
    }
    best
}

/// How much of a band's flow wires lies behind its cards, or has to bend round them.
fn tangle(wiring: &Wiring, band: &Band) -> f32 {
    let corners: FxHashMap<_, _> = band.cards.iter().copied().collect();
    let areas = Vec::from_iter(band.cards.iter().map(|&(card, at)| wiring.area(card, at)));
    let wires = band.cards.iter().flat_map(|&(card, _)| &wiring.outgoing[card]);
    let costs = wires.filter(|wire| is_flow(wire)).map(|wire| {
        let [from, to] =
            [wire.from, wire.to].map(|end| sum(corners[&end.card], wiring.geometry.pin(end)));
        let curve = curve_around(from, to, areas.iter().copied());
        let bows = (curve[1][1] - from[1]).abs() + (curve[2][1] - to[1]).abs();
        hidden_length(curve, &areas, f32::MAX) + bows / 3.0
    });
    costs.sum()
}
