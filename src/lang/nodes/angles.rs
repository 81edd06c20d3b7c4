//! Angles, powers, bits and blends. Each gives the same bits on every machine.

use super::vectors::with_length;
use crate::base::arithmetic::remainder;
use crate::base::fail;
use crate::base::vectors::{Vector, length, minus, plus, times};
use crate::base::words::number;
use crate::lang::registry::{Measure, choices, nodes};

struct BitOperator;

impl BitOperator {
    const ALL: [fn(i64, i64) -> i64; 3] = [|a, b| a & b, |a, b| a | b, |a, b| a ^ b];
}

choices! { BitOperator as fn(i64, i64) -> i64: ["and", "or", "xor"] => BitOperator::ALL; }

nodes! {
    /// -1 for a number below 0, 1 for a number above 0, and 0 for 0.
    data sign(
        /// The number whose sign is wanted.
        value: f64,
    ) -> f64 { if value == 0.0 { 0.0 } else { value.signum() } }
    example Example::expression("sign(-7)", "-1");

    /// A number wrapped round so that it is at least 0 and less than `end`. Unlike `%`, it is never negative.
    data wrap(
        /// The number to wrap.
        value: f64,
        /// The number at which it starts again from 0.
        end: f64,
    ) -> f64 {
        let (rest, end) = (remainder(value, end), end.abs());
        // A tiny negative rest would otherwise round up to the end itself.
        if rest < 0.0 { remainder(rest + end, end) } else { rest + 0.0 }
    }
    aliases "modulo, mod, posmod"
    example Example::expression("wrap(-1, 4)", "3");

    /// A number raised to a power.
    data pow(
        /// The number to raise.
        value: f64,
        /// The power to raise it to.
        exponent: f64,
    ) -> f64 { libm::pow(value, exponent) }
    aliases "power, squared"
    example Example::expression("pow(2, 10)", "1024");

    /// e raised to a power.
    data exp(
        /// The power to raise e to.
        value: f64,
    ) -> f64 { libm::exp(value) }
    example Example::expression("exp(0)", "1");

    /// The natural logarithm of a number.
    data ln(
        /// A number above 0.
        value: f64,
    ) -> f64 { libm::log(value) }
    aliases "logarithm"
    example Example::expression("ln(1)", "0");

    /// Linear interpolation: the number or vector that lies a share of the way from one to another.
    data lerp(
        /// The result when `share` is 0.
        a: Measure,
        /// The result when `share` is 1.
        b: Measure,
        /// How far to go from `a` to `b`. It may lie outside 0 to 1.
        share: f64,
    ) -> Measure {
        as_vectors(a, b, |a, b| if share == 1.0 { b } else { plus(a, times(minus(b, a), share)) })
    }
    aliases "interpolate, mix, blend"
    example Example::expression("lerp(10, 20, 0.25)", "12.5");

    /// A number or a vector moved toward another, by at most a distance.
    data move_toward(
        /// The value to start from.
        a: Measure,
        /// The value to move toward, which is never passed.
        b: Measure,
        /// The furthest that it moves.
        distance: f64,
    ) -> Measure {
        as_vectors(a, b, |a, b| match minus(b, a) {
            way if length(way) <= distance => b,
            [x, 0.0] => [a[0] + x.signum() * distance, a[1]],
            way => plus(a, with_length(way, distance)),
        })
    }
    aliases "move towards, approach, interp to"
    example Example::expression("move_toward(0, 10, 3)", "3");

    /// Combines the bits of two whole numbers. `xor` with -1 flips every bit.
    data bitwise(
        /// The first whole number.
        a: f64,
        /// How each pair of bits is combined.
        op: BitOperator [required],
        /// The second whole number.
        b: f64,
    ) -> f64 {
        const EXACT: f64 = (1u64 << 53) as f64;
        if let Some(side) = [a, b].into_iter().find(|side| side.fract() != 0.0 || side.abs() > EXACT) {
            return fail!("`bitwise` takes whole numbers, and not {}", number(side));
        }
        op(a as i64, b as i64) as f64
    }
    title "{a} {op} {b}"
    aliases "xor, bit mask, flags"
    example Example::expression("bitwise(10, 'and', 2)", "2");

    /// The sine of an angle.
    data sin(
        /// The angle, in radians.
        angle: f64,
    ) -> f64 { libm::sin(angle) }
    aliases "sine, trigonometry"
    example Example::expression("sin(1)", "0.8414709848078965");

    /// The cosine of an angle.
    data cos(
        /// The angle, in radians.
        angle: f64,
    ) -> f64 { libm::cos(angle) }
    aliases "cosine, trigonometry"
    example Example::expression("cos(0)", "1");

    /// The tangent of an angle.
    data tan(
        /// The angle, in radians.
        angle: f64,
    ) -> f64 { libm::tan(angle) }
    aliases "tangent, trigonometry"
    example Example::expression("tan(0)", "0");

    /// The angle of a point from the x axis, in radians.
    data atan2(
        /// How far down the point lies.
        y: f64,
        /// How far to the right the point lies.
        x: f64,
    ) -> f64 { libm::atan2(y, x) }
    aliases "arctangent, trigonometry"
    example Example::expression("atan2(0, -1)", "3.141592653589793");

    /// An angle converted to degrees.
    data degrees(
        /// The angle, in radians.
        radians: f64,
    ) -> f64 { radians.to_degrees() }
    aliases "rad to deg, rad2deg"
    example Example::expression("degrees(3.141592653589793)", "180");

    /// An angle converted to radians.
    data radians(
        /// The angle, in degrees.
        degrees: f64,
    ) -> f64 { degrees.to_radians() }
    aliases "deg to rad, deg2rad"
    example Example::expression("radians(180)", "3.141592653589793");
}

/// Two numbers are taken as points on the x axis.
fn as_vectors(a: Measure, b: Measure, function: impl Fn(Vector, Vector) -> Vector) -> Measure {
    match (a, b) {
        (Measure::Number(a), Measure::Number(b)) => {
            Measure::Number(function([a, 0.0], [b, 0.0])[0])
        }
        _ => Measure::Vector(function(a.parts(), b.parts())),
    }
}
