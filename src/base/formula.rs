//! The functions of plain numbers that the interpreter works out without calling their nodes.

use super::arithmetic::round_half_up;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    Floor,
    Ceil,
    Round,
    Abs,
    Sqrt,
    Sign,
    Sin,
    Cos,
    Min,
    Max,
    Difference,
    Pow,
    Atan2,
    Clamp,
}

impl Formula {
    pub fn inputs(self) -> usize {
        use Formula::*;
        match self {
            Floor | Ceil | Round | Abs | Sqrt | Sign | Sin | Cos => 1,
            Min | Max | Difference | Pow | Atan2 => 2,
            Clamp => 3,
        }
    }

    /// Inputs beyond those that it has are passed over.
    #[inline]
    pub fn of(self, a: f64, b: f64, c: f64) -> f64 {
        match self {
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Round => round_half_up(a),
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
            Self::Sign if a == 0.0 => 0.0,
            Self::Sign => a.signum(),
            Self::Sin => libm::sin(a),
            Self::Cos => libm::cos(a),
            // A NaN among the inputs is the answer, as in JavaScript.
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Difference => (a - b).abs(),
            Self::Pow => libm::pow(a, b),
            Self::Atan2 => libm::atan2(a, b),
            Self::Clamp if a < b => b,
            Self::Clamp if a > c => c,
            Self::Clamp => a,
        }
    }
}
