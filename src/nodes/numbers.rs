//! Arithmetic, rounding, random numbers and vectors.

use crate::base::arithmetic::{Operator, round_half_up};
use crate::base::words::number;
use crate::base::{Outcome, Type, Value, fail};
use crate::registry::{Behaviour, Call, Intrinsic, Native, Node, Port, PortType};

fn function(name: &'static str, help: &'static str, run: Native) -> Node {
    Node::data(name, help, Type::Number, Behaviour::Native(run)).numeric()
}

fn of_one(name: &'static str, help: &'static str, run: Native) -> Node {
    function(name, help, run).input(input("value", "The number."))
}

fn input(name: &'static str, help: &'static str) -> Port {
    Port::data(name, Type::Number, help)
}

pub fn nodes() -> Vec<Node> {
    vec![
        Node::data(
            "math",
            "Adds, subtracts, multiplies or divides numbers or vectors.",
            PortType::Inferred,
            Intrinsic::Math,
        )
        .input(Port::data("a", PortType::Inferred, "The left side."))
        .input(
            Port::choice(
                "op",
                &Operator::SYMBOLS,
                "The operator. `%` keeps the sign of the left side.",
            )
            .required(),
        )
        .input(Port::data("b", PortType::Inferred, "The right side."))
        .gives("math(7, '%', 4)", "3"),
        of_one("floor", "A number rounded down.", |call| Ok(call.number(0).floor().into()))
            .gives("floor(2.7)", "2"),
        of_one("ceil", "A number rounded up.", |call| Ok(call.number(0).ceil().into()))
            .gives("ceil(2.1)", "3"),
        of_one("round", "The nearest whole number; halves go up.", |call| {
            Ok(round_half_up(call.number(0)).into())
        })
        .gives("round(2.5)", "3"),
        of_one("abs", "A number without its sign.", |call| Ok(call.number(0).abs().into()))
            .gives("abs(-4)", "4"),
        of_one("sqrt", "The square root of a number.", |call| Ok(call.number(0).sqrt().into()))
            .gives("sqrt(81)", "9"),
        function("min", "The smallest of two or more numbers.", |call| {
            Ok(extreme(call, f64::min).into())
        })
        .any_number_of(Type::Number, 2, "A number.")
        .gives("min(4, 2, 8)", "2"),
        function("max", "The largest of two or more numbers.", |call| {
            Ok(extreme(call, f64::max).into())
        })
        .any_number_of(Type::Number, 2, "A number.")
        .gives("max(4, 2, 8)", "8"),
        function("clamp", "A number held between two others.", clamp)
            .input(input("value", "The number."))
            .input(input("min", "The least that it may be, which is tested first."))
            .input(input("max", "The most that it may be."))
            .gives("clamp(120, 0, 100)", "100"),
        function(
            "random",
            "A whole number drawn at random. It is drawn again for each flow node that reads it.",
            random,
        )
        .random()
        .input(input("min", "The least, rounded up."))
        .input(input("max", "The most, rounded down."))
        .gives("random(1, 6)", "2"),
        Node::data(
            "vec",
            "A vector. Its parts are read as `v.x` and `v.y`.",
            Type::Vector,
            Behaviour::Native(vector),
        )
        .input(input("x", "To the right."))
        .input(input("y", "Downward."))
        .gives("vec(3, 4)", "vec(3, 4)"),
    ]
}

/// A NaN among the inputs is the answer, as in JavaScript, and so an error.
fn extreme(call: &Call, pick: fn(f64, f64) -> f64) -> f64 {
    let numbers = call.inputs.iter().map(Value::to_scalar);
    numbers
        .reduce(|a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { pick(a, b) })
        .unwrap_or(f64::NAN)
}

fn clamp(call: &mut Call) -> Outcome<Value> {
    let [value, min, max] = [0, 1, 2].map(|input| call.number(input));
    Ok(Value::Number(if value < min {
        min
    } else if value > max {
        max
    } else {
        value
    }))
}

fn random(call: &mut Call) -> Outcome<Value> {
    let (min, max) = (call.number(0).ceil(), call.number(1).floor());
    if min > max {
        return fail!(
            "there is no whole number from {} to {}",
            number(call.number(0)),
            number(call.number(1))
        );
    }
    Ok((min + (call.world.draw_fraction() * (max - min + 1.0)).floor()).into())
}

fn vector(call: &mut Call) -> Outcome<Value> {
    Ok(Value::Vector([call.number(0), call.number(1)]))
}
