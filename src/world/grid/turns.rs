//! Transformations: the rotations and reflections that an element's directions go through.

use crate::base::arithmetic::round_half_up;

/// 0 to 7 are steps of 45° clockwise; the two after them flip x and y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn(pub u8);

/// A set of transformations, to pick from or to go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turns {
    Rotation,
    Reflection,
    Horizontal,
    Vertical,
}

impl Turn {
    const FLIP_X: Turn = Turn(8);
    const FLIP_Y: Turn = Turn(9);
    /// More than there are, so that a mask makes any turn an index.
    pub const SLOTS: usize = 16;

    pub fn apply(self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self {
            Turn(0) => [x, y],
            Turn::FLIP_X => [0.0 - x, y],
            Turn::FLIP_Y => [x, 0.0 - y],
            Turn(steps) => turned([x, y], steps.into()),
        }
    }

    pub fn inverse(self) -> Turn {
        if self.0 < 8 { Turn((8 - self.0) % 8) } else { self }
    }

    pub fn described(self) -> String {
        match self {
            Turn(0) => "unchanged".into(),
            Turn::FLIP_X => "x flipped".into(),
            Turn::FLIP_Y => "y flipped".into(),
            Turn(steps) => format!("turned {}°", 45 * u32::from(steps)),
        }
    }
}

impl Turns {
    pub const ALL: [Turns; 4] =
        [Self::Rotation, Self::Reflection, Self::Horizontal, Self::Vertical];
    pub const NAMES: [&str; 4] =
        ["rotation", "reflection", "horizontal_reflection", "vertical_reflection"];

    #[inline]
    pub fn members(self) -> &'static [Turn] {
        const ROTATIONS: [Turn; 8] =
            [Turn(0), Turn(1), Turn(2), Turn(3), Turn(4), Turn(5), Turn(6), Turn(7)];
        // Flipping both ways is half a turn.
        const SETS: [&[Turn]; 4] = [
            &ROTATIONS,
            &[Turn(0), Turn::FLIP_X, Turn::FLIP_Y, Turn(4)],
            &[Turn(0), Turn::FLIP_X],
            &[Turn(0), Turn::FLIP_Y],
        ];
        SETS[self as usize]
    }

    /// The member at a position, which is rounded and counts round and round.
    pub fn member(self, position: f64) -> Turn {
        let members = self.members();
        members[round_half_up(position).rem_euclid(members.len() as f64) as usize % members.len()]
    }
}

/// Slides a vector clockwise round the square that it lies on, by `steps` eighths of the way. Whole
/// steps therefore take whole vectors to whole vectors.
pub fn turned([x, y]: [f64; 2], steps: f64) -> [f64; 2] {
    let reach = x.abs().max(y.abs());
    if reach == 0.0 {
        return [x, y];
    }
    // Sides count clockwise from the right one, and each is two steps long.
    let sides = [[x, y], [y, -x], [-x, -y], [-y, x]];
    let side = sides.iter().position(|&[out, along]| out == reach && along < reach).unwrap_or(0);
    let steps = steps.rem_euclid(8.0);
    let (mut side, mut along) =
        (side + (steps / 2.0) as usize, sides[side][1] + steps % 2.0 * reach);
    if along > reach {
        (side, along) = (side + 1, along - 2.0 * reach);
    }
    [[reach, along], [-along, reach], [-reach, -along], [along, -reach]][side % 4]
        .map(|it| it + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_slides_a_vector_along_its_square() {
        assert_eq!(turned([2.0, 0.0], 1.0), [2.0, 2.0]);
        assert_eq!(turned([2.0, 1.0], 1.0), [1.0, 2.0]);
        assert_eq!(turned([1.0, 0.0], -1.0), [1.0, -1.0]);
        assert_eq!(turned([2.0, 0.0], 0.5), [2.0, 1.0]);
    }

    #[test]
    fn every_turn_is_undone_by_its_inverse_and_two_steps_are_a_right_angle() {
        for (x, y) in (-7..=7).flat_map(|x| (-7..=7).map(move |y| (f64::from(x), f64::from(y)))) {
            assert_eq!(turned(turned([x, y], 1.0), 1.0), [-y, x]);
            for turn in (0..10).map(Turn) {
                assert_eq!(turn.inverse().apply(turn.apply([x, y])), [x, y], "{turn:?}");
            }
        }
    }
}
