//! Arithmetic and rounding.

use crate::base::Type;
use crate::base::arithmetic::{Operator, floor, round_half_up};
use crate::lang::registry::{Inferred, Intrinsic, Measure, Rest, Unchecked, choices, nodes};

struct Division;

impl Division {
    const ALL: [fn(f64, f64) -> f64; 2] = [|a, b| a / b, libm::fmod];
}

choices! {
    Operator as Operator: Operator::SYMBOLS => Operator::ALL;
    Division as fn(f64, f64) -> f64: ["/", "%"] => Division::ALL;
}

nodes! {
    /// Adds, subtracts, multiplies or divides numbers or vectors.
    operator math(
        /// The value on the left of the operator.
        a: Inferred,
        /// The operator. The result of `%` has the sign of the left side.
        op: Operator [required],
        /// The value on the right of the operator.
        b: Inferred,
    ) -> Inferred { Intrinsic::Math }
    title "{a} {op} {b}"
    aliases "add, subtract, multiply, divide, plus, minus, times, arithmetic, modulo, mod, \
             remainder, operator"
    example Example::expression("math(7, '%', 4)", "3");

    /// Divides like `math`, but dividing by zero is no error: it gives `Infinity` or `NaN`, as in JavaScript.
    data unchecked_math(
        /// The number or vector to divide.
        a: Measure,
        /// `/` gives the quotient, and `%` the remainder.
        op: Division [required],
        /// The number or vector to divide it by.
        b: Measure,
    ) -> Unchecked<Measure> { a.zip(b, op) }
    title "{a} {op} {b}"
    example Example::expression("unchecked_math(1, '/', 0)", "Infinity");

    /// Whether a number is neither infinite nor `NaN`.
    data is_finite(
        /// The number to test.
        value: f64,
    ) -> bool { value.is_finite() }
    aliases "is nan"
    example Example::expression("is_finite(1e308 * 10)", "false");

    /// How far apart two numbers are, or each part of two vectors. It is never negative.
    data difference(
        /// The first number or vector.
        a: Measure,
        /// The second. If one is a number and one a vector, the number is compared with both parts.
        b: Measure,
    ) -> Unchecked<Measure> { a.zip(b, |a, b| (a - b).abs()) }
    example Example::expression("difference(3, 5)", "2");

    /// A number rounded down.
    data floor(
        /// The number to round, or a vector whose two parts are rounded.
        value: Measure,
    ) -> Measure { value.map(floor) }
    .numeric()
    aliases "round down, truncate, int"
    example Example::expression("floor(2.7)", "2");

    /// A number rounded up.
    data ceil(
        /// The number to round, or a vector whose two parts are rounded.
        value: Measure,
    ) -> Measure { value.map(|part| -floor(-part)) }
    .numeric()
    aliases "ceiling, round up"
    example Example::expression("ceil(2.1)", "3");

    /// The nearest whole number. Halves are rounded up.
    data round(
        /// The number to round, or a vector whose two parts are rounded.
        value: Measure,
    ) -> Measure { value.map(round_half_up) }
    .numeric()
    aliases "snap, integer"
    example Example::expression("round(2.5)", "3");

    /// A number without its sign.
    data abs(
        /// The number, or a vector whose two parts lose their signs.
        value: Measure,
    ) -> Measure { value.map(f64::abs) }
    .numeric()
    aliases "absolute"
    example Example::expression("abs(-4)", "4");

    /// The square root of a number.
    data sqrt(
        /// A number that is not negative.
        value: f64,
    ) -> f64 { value.sqrt() }
    .numeric()
    example Example::expression("sqrt(81)", "9");

    /// The smallest of two or more numbers.
    data min(
        /// One of the numbers to compare.
        numbers: Rest,
    ) -> f64 { extreme(numbers, f64::min) }
    .any_number_of(Type::Number, 2).numeric()
    aliases "minimum, lowest"
    example Example::expression("min(4, 2, 8)", "2");

    /// The largest of two or more numbers.
    data max(
        /// One of the numbers to compare.
        numbers: Rest,
    ) -> f64 { extreme(numbers, f64::max) }
    .any_number_of(Type::Number, 2).numeric()
    aliases "maximum, highest"
    example Example::expression("max(4, 2, 8)", "8");

    /// A number limited to a range.
    data clamp(
        /// The number to limit.
        value: f64,
        /// The least that the result may be. This is tested first.
        min: f64,
        /// The most that the result may be.
        max: f64,
    ) -> f64 { if value < min { min } else if value > max { max } else { value } }
    .numeric()
    aliases "limit, constrain, saturate"
    example Example::expression("clamp(120, 0, 100)", "100");
}

/// A `NaN` among the numbers is the answer, as in JavaScript.
#[inline]
fn extreme(Rest { reader, inputs }: Rest, pick: impl Fn(f64, f64) -> f64) -> f64 {
    let pick = |a: f64, b: f64| if a.is_nan() || b.is_nan() { f64::NAN } else { pick(a, b) };
    inputs.iter().map(|input| reader.word(input)).reduce(pick).unwrap_or(f64::NAN)
}
