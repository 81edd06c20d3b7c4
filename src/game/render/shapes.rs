//! The outline of a rounded rectangle, which is also that of an ellipse.

use std::f64::consts::FRAC_PI_2;
use std::sync::OnceLock;

use crate::base::Region;

/// The most sides to a corner.
const MOST_SIDES: usize = 96;

/// A point of an outline: the corner that it belongs to, and its direction from that corner's middle.
struct Spoke {
    corner: [f64; 2],
    direction: [f64; 2],
}

/// Points clockwise round `area`, moved `inset` pixels inward. Outlines of one shape have the same
/// number of points whatever their inset, so that a band between two is a strip of triangles.
pub fn outline(
    area: Region,
    radii: [f64; 2],
    inset: f64,
) -> impl ExactSizeIterator<Item = [f32; 2]> {
    // Enough that no side strays a tenth of a pixel from the curve.
    let sides = (1.8 * radii[0].max(radii[1]).sqrt()).ceil().min(MOST_SIDES as f64) as usize;
    let half = [area.width, area.height].map(|side| (side / 2.0 - inset).max(0.0));
    let radii = [0, 1]
        .map(|axis| if sides == 0 { 0.0 } else { (radii[axis] - inset).clamp(0.0, half[axis]) });
    let center = area.center();
    spokes(sides).iter().map(move |Spoke { corner, direction }| {
        [0, 1].map(|axis| {
            (center[axis]
                + corner[axis] * (half[axis] - radii[axis])
                + radii[axis] * direction[axis]) as f32
        })
    })
}

/// They are worked out once for each number of sides, since sines are most of an outline's cost.
fn spokes(sides: usize) -> &'static [Spoke] {
    const CORNERS: [[f64; 2]; 4] = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
    static BY_SIDES: [OnceLock<Vec<Spoke>>; MOST_SIDES + 1] = [const { OnceLock::new() }; _];
    let spoke = move |quarter: usize, side: usize| {
        let (sin, cos) =
            libm::sincos(FRAC_PI_2 * (quarter as f64 + side as f64 / sides.max(1) as f64));
        Spoke { corner: CORNERS[quarter], direction: [cos, sin] }
    };
    BY_SIDES[sides].get_or_init(|| {
        (0..4).flat_map(|quarter| (0..=sides).map(move |side| spoke(quarter, side))).collect()
    })
}
