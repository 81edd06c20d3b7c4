//! The outline of a rounded rectangle, which is also that of an ellipse.

use std::f64::consts::FRAC_PI_2;

use crate::base::Region;

/// Points clockwise round `area`, moved `inset` pixels inward. Outlines of one shape have the same
/// number of points whatever their inset, so that a band between two is a strip of triangles.
pub fn outline(area: Region, radii: [f64; 2], inset: f64) -> Vec<[f32; 2]> {
    // Enough that no side strays a tenth of a pixel from the curve.
    let sides = (1.8 * radii[0].max(radii[1]).sqrt()).ceil().min(96.0) as usize;
    let half = [area.width, area.height].map(|side| (side / 2.0 - inset).max(0.0));
    let radii = [0, 1]
        .map(|axis| if sides == 0 { 0.0 } else { (radii[axis] - inset).clamp(0.0, half[axis]) });
    let center = area.center();
    let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
    let mut points = Vec::with_capacity(4 * (sides + 1));
    for (quarter, corner) in corners.into_iter().enumerate() {
        points.extend((0..=sides).map(|side| {
            let (sin, cos) =
                libm::sincos(FRAC_PI_2 * (quarter as f64 + side as f64 / sides.max(1) as f64));
            [0, 1].map(|axis| {
                (center[axis]
                    + corner[axis] * (half[axis] - radii[axis])
                    + radii[axis] * [cos, sin][axis]) as f32
            })
        }));
    }
    points
}
