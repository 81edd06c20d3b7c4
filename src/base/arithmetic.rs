//! The one definition of each operator, shared by constant folding and the interpreter.

use std::num::NonZeroU32;

use super::{Fault, Outcome, STEPS_PER_SECOND, Value, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// What `"numbers"` in `game.json` does to the result of an operator or a numeric function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Numbers {
    /// 64-bit floating point, as in JavaScript.
    #[default]
    Float,
    /// Every result is cut toward zero and wrapped into -32768..32767.
    Int16,
}

impl Numbers {
    pub fn finish(self, value: Value) -> Value {
        match (self, value) {
            (Numbers::Int16, Value::Number(number)) => Value::Number(wrap_int16(number)),
            (Numbers::Int16, Value::Vector(vector)) => Value::Vector(vector.map(wrap_int16)),
            (_, value) => value,
        }
    }
}

impl Operator {
    pub const ALL: [Operator; 5] =
        [Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Remainder];
    pub const SYMBOLS: [&str; 5] = ["+", "-", "*", "/", "%"];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS[self as usize]
    }

    #[inline]
    pub fn on_numbers(self, a: f64, b: f64) -> Outcome<f64> {
        match self {
            Self::Add => Ok(a + b),
            Self::Subtract => Ok(a - b),
            Self::Multiply => Ok(a * b),
            Self::Divide | Self::Remainder if b == 0.0 => Err(self.by_zero()),
            Self::Divide => Ok(a / b),
            Self::Remainder => Ok(remainder(a, b)),
        }
    }

    /// Whether a vector on one side may meet a number on the other.
    pub fn scales(self) -> bool {
        !matches!(self, Self::Add | Self::Subtract)
    }

    pub fn on_values(self, a: &Value, b: &Value) -> Outcome<Value> {
        let (a, b) = match (a, b) {
            (&Value::Number(a), &Value::Number(b)) => return Ok(self.on_numbers(a, b)?.into()),
            (&Value::Vector(a), &Value::Vector(b)) => (a, b),
            (&Value::Vector(a), &Value::Number(b)) if self.scales() => (a, [b; 2]),
            (&Value::Number(a), &Value::Vector(b)) if self.scales() => ([a; 2], b),
            _ => {
                let (a, b) = (a.described(), b.described());
                return fail!("`{}` does not work on {a} and {b}", self.symbol());
            }
        };
        Ok(Value::Vector([self.on_numbers(a[0], b[0])?, self.on_numbers(a[1], b[1])?]))
    }

    #[cold]
    pub fn by_zero(self) -> Fault {
        let what = if self == Self::Divide { "division" } else { "remainder of a division" };
        Fault::new(format!("{what} by zero"))
    }
}

impl Comparison {
    pub const ALL: [Comparison; 6] =
        [Self::Equal, Self::NotEqual, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];
    pub const SYMBOLS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS[self as usize]
    }

    pub fn orders(self) -> bool {
        !matches!(self, Self::Equal | Self::NotEqual)
    }

    /// The comparison that gives the same answer with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            same => same,
        }
    }

    pub fn holds(self, a: &Value, b: &Value) -> bool {
        match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a.to_scalar() < b.to_scalar(),
            Self::AtMost => a.to_scalar() <= b.to_scalar(),
            Self::Greater => a.to_scalar() > b.to_scalar(),
            Self::AtLeast => a.to_scalar() >= b.to_scalar(),
        }
    }
}

const TWO_TO_52: f64 = (1u64 << 52) as f64;

/// The number as an index from 0, if it is whole and below 2³².
#[inline(always)]
pub fn whole_index(number: f64) -> Option<usize> {
    // Adding 2⁵² leaves a small whole number in the low bits, more cheaply than a saturating cast.
    let low = (number + TWO_TO_52).to_bits() as u32;
    (f64::from(low) == number).then_some(low as usize)
}

/// `a % b` for a `b` that is not zero. Whole numbers skip the much slower floating-point way.
#[inline(always)]
pub fn remainder(a: f64, b: f64) -> f64 {
    match whole_index(b).and_then(|b| NonZeroU32::new(b as u32)) {
        Some(b) => remainder_by_whole(a, b),
        None => wide_remainder(a, b),
    }
}

#[inline(always)]
pub fn remainder_by_whole(a: f64, b: NonZeroU32) -> f64 {
    match whole_index(a) {
        Some(a) => f64::from(a as u32 % b),
        None => wide_remainder(a, b.get().into()),
    }
}

/// For whole numbers below 2⁵², each step here is exact, and all are much quicker than `fmod`.
#[inline(never)]
fn wide_remainder(a: f64, b: f64) -> f64 {
    let rounded = |number: f64| (number + TWO_TO_52) - TWO_TO_52;
    let [size, divisor] = [a.abs(), b.abs()];
    if [size, divisor].iter().any(|&it| it >= TWO_TO_52 || rounded(it) != it) {
        return libm::fmod(a, b);
    }
    let rest = size - rounded(size / divisor) * divisor;
    (if rest < 0.0 { rest + divisor } else { rest }).copysign(a)
}

#[inline]
pub fn wrap_int16(number: f64) -> f64 {
    let near = if number.abs() < 1e18 { number } else { libm::fmod(number, 65_536.0) };
    f64::from(near as i64 as i16)
}

/// `f64::floor` is a call on most x86-64 builds, and this is not.
#[inline]
pub fn floor(number: f64) -> f64 {
    let nearest = ((number.abs() + TWO_TO_52) - TWO_TO_52).copysign(number);
    let below = if nearest > number { nearest - 1.0 } else { nearest };
    if number.abs() < TWO_TO_52 { below } else { number }
}

/// Rounds halves up, so -2.5 gives -2.
#[inline]
pub fn round_half_up(number: f64) -> f64 {
    let below = floor(number);
    if number - below >= 0.5 { below + 1.0 } else { below }
}

/// The finaliser of SplitMix64, over two words.
pub fn mix(a: u64, b: u64) -> u64 {
    let mut mixed = a.rotate_left(23).wrapping_add(b).wrapping_add(0x9E37_79B9_7F4A_7C15);
    mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}

/// The steps that `seconds` lasts; 0 if it is not positive.
pub fn steps_in(seconds: f64) -> u64 {
    // Far beyond any play, and still safe to add to a step's number.
    const FOREVER: u64 = 1 << 60;
    let exact = seconds * f64::from(STEPS_PER_SECOND) - 1e-6;
    // Rounds up without `ceil`, which is a call on most processors.
    let below = (exact as i64).clamp(0, FOREVER as i64);
    (below as u64 + u64::from((below as f64) < exact)).min(FOREVER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_remainder_agrees_with_the_exact_one() {
        let numbers = [0.0, 1.0, 3.0, -7.0, 5.5, 4294967295.0, 4294967296.0, 9e15, 1e300, -0.25];
        let numbers =
            [&numbers[..], &[2147483647.0, 4503599627370495.0, -36092757307129.0]].concat();
        for &a in &numbers {
            for &b in numbers.iter().filter(|b| **b != 0.0) {
                assert_eq!(remainder(a, b), libm::fmod(a, b), "{a} % {b}");
            }
        }
    }

    #[test]
    fn floor_agrees_with_the_standard_one() {
        let sizes = [0.0, 0.3, 0.5, 0.7, 1.0, 2.5, TWO_TO_52 - 0.5, TWO_TO_52 + 1.0, f64::INFINITY];
        for number in sizes.into_iter().flat_map(|size| [size, -size]) {
            assert_eq!(floor(number).to_bits(), number.floor().to_bits(), "{number}");
        }
    }

    #[test]
    fn only_whole_numbers_from_zero_are_indexes() {
        assert_eq!([0.0, -0.0, 7.0].map(whole_index), [Some(0), Some(0), Some(7)]);
        assert_eq!([-1.0, 0.5, 4294967296.0, f64::NAN, f64::INFINITY].map(whole_index), [None; 5]);
    }

    #[test]
    fn int16_wraps_even_huge_numbers() {
        let wrapped = [32768.0, -3.9, 1e19 + 2048.0, f64::INFINITY].map(wrap_int16);
        assert_eq!(wrapped, [-32768.0, -3.0, 2048.0, 0.0]);
    }

    #[test]
    fn rounding_does_not_lift_the_number_just_below_a_half() {
        assert_eq!([0.49999999999999994, 0.5, -2.5].map(round_half_up), [0.0, 1.0, -2.0]);
    }
}
