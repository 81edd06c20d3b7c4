//! Smooth noise, from which new cells can take their fade.

use super::Spot;
use crate::base::GridCell;
use crate::base::arithmetic::mix;

/// The cells across and down, and the frames, between one random value and the next.
const SPACING: [u64; 3] = [3, 3, 5];

/// Blends the random values at the corners of a lattice, in whole numbers.
pub fn fade([x, y]: Spot, frame: u64) -> u8 {
    let point = [x.into(), y.into(), frame];
    let corner = |corner: u64| {
        let (mut hash, mut weight) = (0, 1);
        for (axis, spacing) in SPACING.into_iter().enumerate() {
            let (is_far, along) = (corner >> axis & 1, point[axis] % spacing);
            hash = (hash << 16) + point[axis] / spacing + is_far;
            weight *= if is_far == 1 { along } else { spacing - along };
        }
        weight * (mix(0, hash) % (u64::from(GridCell::MOST) + 1))
    };
    ((0..8).map(corner).sum::<u64>() / SPACING.iter().product::<u64>()) as u8
}
