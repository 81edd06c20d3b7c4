//! Angles, powers, bits and blends. Each gives the same bits on every machine.

use super::numbers::{function, measure, number, parts};
use super::vectors::with_length;
use crate::base::vectors::{Vector, length, minus, plus, times};
use crate::base::{Formula, Outcome, Type, Value, fail};
use crate::lang::registry::{Call, Node, Port, PortType};

fn of_one(call: &Call, function: fn(f64) -> f64) -> Outcome<Value> {
    Ok(function(call.number(0)).into())
}

pub fn nodes() -> Vec<Node> {
    let of_number = |name, help, run| {
        function(name, help, Type::Number, run).input(number("value", "The number."))
    };
    let of_angle = |name, help, run| {
        function(name, help, Type::Number, run).input(number("angle", "In radians."))
    };
    vec![
        of_number("sign", "-1 for a number below 0, 1 for one above, and 0 for 0.", |call| {
            call.by(Formula::Sign)
        })
        .by(Formula::Sign)
        .gives("sign(-7)", "-1"),
        of_number(
            "wrap",
            "A number taken round into the range from 0 up to another, which is left out.",
            wrap,
        )
        .input(number("end", "Where it starts again at 0."))
        .gives("wrap(-1, 4)", "3"),
        of_number("pow", "A number to a power.", |call| call.by(Formula::Pow))
            .by(Formula::Pow)
            .input(number("exponent", "The power."))
            .gives("pow(2, 10)", "1024"),
        of_number("exp", "e to the power of a number.", |call| of_one(call, libm::exp))
            .gives("exp(0)", "1"),
        of_number("ln", "The natural logarithm of a number.", |call| of_one(call, libm::log))
            .gives("ln(1)", "0"),
        function(
            "lerp",
            "The number or the vector that is a share of the way from one to another.",
            PortType::Measure,
            lerp,
        )
        .input(measure("a", "What it gives at 0."))
        .input(measure("b", "What it gives at 1."))
        .input(number("share", "How far along. It may lie outside 0 to 1."))
        .gives("lerp(10, 20, 0.25)", "12.5"),
        function(
            "move_toward",
            "A number or a vector moved toward another, by at most a distance.",
            PortType::Measure,
            move_toward,
        )
        .input(measure("a", "Where it is."))
        .input(measure("b", "Where it is going."))
        .input(number("distance", "The most that it moves."))
        .gives("move_toward(0, 10, 3)", "3"),
        function(
            "bitwise",
            "Combines the bits of two whole numbers. `xor` with -1 turns every bit over.",
            Type::Number,
            bitwise,
        )
        .input(number("a", "One side."))
        .input(Port::choice("op", &["and", "or", "xor"], "The operator.").required())
        .input(number("b", "The other."))
        .gives("bitwise(10, 'and', 2)", "2"),
        of_angle("sin", "The sine of an angle.", |call| call.by(Formula::Sin))
            .by(Formula::Sin)
            .gives("sin(1)", "0.8414709848078965"),
        of_angle("cos", "The cosine of an angle.", |call| call.by(Formula::Cos))
            .by(Formula::Cos)
            .gives("cos(0)", "1"),
        of_angle("tan", "The tangent of an angle.", |call| of_one(call, libm::tan))
            .gives("tan(0)", "0"),
        function(
            "atan2",
            "The angle of a point from the x axis, in radians.",
            Type::Number,
            |call| call.by(Formula::Atan2),
        )
        .by(Formula::Atan2)
        .input(number("y", "Downward."))
        .input(number("x", "To the right."))
        .gives("atan2(0, -1)", "3.141592653589793"),
        function("degrees", "An angle in degrees.", Type::Number, |call| {
            of_one(call, f64::to_degrees)
        })
        .input(number("radians", "The angle."))
        .gives("degrees(3.141592653589793)", "180"),
        function("radians", "An angle in radians.", Type::Number, |call| {
            of_one(call, f64::to_radians)
        })
        .input(number("degrees", "The angle."))
        .gives("radians(180)", "3.141592653589793"),
    ]
}

fn wrap(call: &mut Call) -> Outcome<Value> {
    let (rest, end) = (libm::fmod(call.number(0), call.number(1)), call.number(1).abs());
    // A tiny negative rest would otherwise round up to the end itself.
    Ok(libm::fmod(if rest < 0.0 { rest + end } else { rest + 0.0 }, end).into())
}

fn bitwise(call: &mut Call) -> Outcome<Value> {
    const EXACT: f64 = (1u64 << 53) as f64;
    let sides = [call.number(0), call.number(2)];
    if let Some(side) = sides.into_iter().find(|side| side.fract() != 0.0 || side.abs() > EXACT) {
        return fail!(
            "`bitwise` takes whole numbers, and not {}",
            crate::base::words::number(side)
        );
    }
    let [a, b] = sides.map(|side| side as i64);
    Ok(([a & b, a | b, a ^ b][call.number(1) as usize] as f64).into())
}

/// A function of two numbers or two vectors.
fn of_measures(call: &Call, function: impl Fn(Vector, Vector) -> Vector) -> Outcome<Value> {
    Ok(match &call.inputs[..2] {
        &[Value::Number(a), Value::Number(b)] => function([a, 0.0], [b, 0.0])[0].into(),
        sides => Value::Vector(function(parts(&sides[0]), parts(&sides[1]))),
    })
}

fn lerp(call: &mut Call) -> Outcome<Value> {
    let share = call.number(2);
    of_measures(call, |a, b| if share == 1.0 { b } else { plus(a, times(minus(b, a), share)) })
}

fn move_toward(call: &mut Call) -> Outcome<Value> {
    let most = call.number(2);
    of_measures(call, |a, b| match minus(b, a) {
        way if length(way) <= most => b,
        [x, 0.0] => [a[0] + x.signum() * most, a[1]],
        way => plus(a, with_length(way, most)),
    })
}
