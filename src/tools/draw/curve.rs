//! The shapes of wires, as cubic Bézier curves.

use super::area::{Area, difference};
use crate::tools::diagram::Point;

/// An S that leaves an output to the right and enters an input from the left.
pub fn curve_between(from: Point, to: Point) -> [Point; 4] {
    let [across, down] = difference(to, from);
    let forward = (across / 2.0).max((down.abs() / 2.0).min(44.0));
    // A wire that runs backwards swings wide of its ports, and sags if it would lie on itself.
    let back = (-across).max(0.0);
    let reach = forward + (back * 0.6).min(110.0 + back / 20.0);
    let sag = (back / 2.0).min(90.0 - down.abs()).max(0.0);
    [from, [from[0] + reach, from[1] + sag], [to[0] - reach, to[1] + sag], to]
}

/// The point `along` of the way through a curve, from 0 to 1.
pub fn point_on([a, b, c, d]: [Point; 4], along: f32) -> Point {
    let rest = 1.0 - along;
    let (inner, first, last) = (3.0 * rest * along, rest * rest * rest, along * along * along);
    [
        first * a[0] + inner * (rest * b[0] + along * c[0]) + last * d[0],
        first * a[1] + inner * (rest * b[1] + along * c[1]) + last * d[1],
    ]
}

/// The plain S if no card hides it; else the shape that is least hidden and least bent.
pub fn curve_around(from: Point, to: Point, cards: impl Iterator<Item = Area>) -> [Point; 4] {
    /// How far a handle may be moved up or down.
    const BOWS: [f32; 8] = [0.0, 50.0, -50.0, 110.0, -110.0, 190.0, -190.0, 300.0];
    /// Bowing a handle by 1 is as bad as hiding this much of the wire.
    const BOW_COST: f32 = 0.1;
    /// The lengths of the handles, as shares of the way across: even, turning late, turning early,
    /// and turning at both ends.
    const HANDLES: [[f32; 2]; 4] = [[0.35, 0.35], [1.0, 0.0], [0.0, 1.0], [0.0, 0.0]];

    let plain = curve_between(from, to);
    let across = to[0] - from[0];
    if across < -200.0 && to[1] > from[1] + 80.0 {
        return curve_back(from, to, cards);
    }
    if across < 120.0 {
        return plain;
    }
    let span = Area {
        min: [from[0] + 1.0, from[1].min(to[1]) - 200.0],
        max: [to[0] - 1.0, from[1].max(to[1]) + 300.0],
    };
    let near: Vec<Area> = cards.filter(|it| it.overlaps(span)).map(|it| it.grown(7.0)).collect();
    let mut best = (hidden_length(plain, &near, f32::MAX), plain);
    for leaving in BOWS {
        for entering in BOWS {
            let bent = 5.0 + (leaving.abs() + entering.abs()) * BOW_COST;
            for handles in HANDLES {
                if bent >= best.0 {
                    break;
                }
                // A steep end would hide which port the wire belongs to.
                let [out, back] = [(handles[0], leaving), (handles[1], entering)]
                    .map(|(share, bow)| (share * across).max(bow.abs() / 3.0).max(40.0));
                let curve = [
                    from,
                    [from[0] + out, from[1] + leaving],
                    [to[0] - back, to[1] + entering],
                    to,
                ];
                let cost = bent + hidden_length(curve, &near, best.0 - bent);
                if cost < best.0 {
                    best = (cost, curve);
                }
            }
        }
    }
    best.1
}

/// A wire from the end of one line of cards to the start of a lower one. It runs back just above that.
fn curve_back(from: Point, to: Point, cards: impl Iterator<Item = Area>) -> [Point; 4] {
    let span = Area { min: [to[0], from[1]], max: [from[0], to[1]] }.grown(200.0);
    let near: Vec<Area> = cards.filter(|it| it.overlaps(span)).map(|it| it.grown(4.0)).collect();
    let [back, down] = [from[0] - to[0], to[1] - from[1]];
    let mut best = (f32::MAX, curve_between(from, to));
    for reach in [0.1, 0.2, 0.35].map(|share| 90.0 + share * back) {
        for dive in [1.0, 1.3, 1.6, 2.0] {
            for rise in [60.0, 120.0, 200.0, 300.0] {
                let leaving = [from[0] + reach, from[1] + dive * down];
                let curve = [from, leaving, [to[0] - 90.0 - 0.1 * back, to[1] - rise], to];
                let bent = 0.05 * (reach + dive * down + rise);
                let cost = bent + hidden_length(curve, &near, best.0 - bent);
                if cost < best.0 {
                    best = (cost, curve);
                }
            }
        }
    }
    best.1
}

/// Roughly how much of a curve lies behind cards. It stops counting at `enough`.
pub fn hidden_length(curve: [Point; 4], cards: &[Area], enough: f32) -> f32 {
    const SAMPLES: usize = 40;
    let (mut hidden, mut last) = (0.0, curve[0]);
    for sample in 1..SAMPLES {
        // Samples crowd toward the ends, where a wire is most likely to clip a corner.
        let even = sample as f32 / SAMPLES as f32;
        let point = point_on(curve, even * even * (3.0 - 2.0 * even));
        if cards.iter().any(|card| card.contains(point)) {
            let [across, down] = difference(point, last);
            hidden += across.abs() + down.abs();
            if hidden >= enough {
                break;
            }
        }
        last = point;
    }
    hidden
}
