//! Arithmetic and rounding.

use crate::base::arithmetic::Operator;
use crate::base::{Formula, Outcome, Type, Value};
use crate::lang::registry::{Behaviour, Call, Intrinsic, Native, Node, Port, PortType};

pub fn function(
    name: &'static str,
    help: &'static str,
    ty: impl Into<PortType>,
    run: Native,
) -> Node {
    Node::data(name, help, ty, Behaviour::Native(run)).numeric()
}

fn of_each_part(name: &'static str, help: &'static str, run: Native) -> Node {
    function(name, help, PortType::Measure, run)
        .input(measure("value", "The number, or a vector of two."))
}

pub fn measure(name: &'static str, help: &'static str) -> Port {
    Port::data(name, PortType::Measure, help)
}

pub fn number(name: &'static str, help: &'static str) -> Port {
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
        Node::data("unchecked_math", "As `math`, but dividing by zero gives `Infinity` or `NaN`, as in JavaScript, and is no error.", PortType::Measure, Behaviour::Native(unchecked_math))
            .input(measure("a", "The left side."))
            .input(Port::choice("op", &["/", "%"], "The operator.").required())
            .input(measure("b", "The right side."))
            .gives("unchecked_math(1, '/', 0)", "Infinity"),
        Node::data("is_finite", "Whether a number is neither infinite nor `NaN`.", Type::Boolean, Behaviour::Native(|call| Ok(call.number(0).is_finite().into())))
            .input(number("value", "The number.")).gives("is_finite(1e308 * 10)", "false"),
        Node::data("difference", "How far apart two numbers are, or each part of two vectors.", PortType::Measure, Behaviour::Native(|call| Ok(by_parts(call, [0, 1], |a, b| Formula::Difference.of(a, b, 0.0))))).by(Formula::Difference)
            .input(measure("a", "One side.")).input(measure("b", "The other. A number beside a vector meets both its parts.")).gives("difference(3, 5)", "2"),
        of_each_part("floor", "A number rounded down.", |call| each_part(call, Formula::Floor)).by(Formula::Floor).gives("floor(2.7)", "2"),
        of_each_part("ceil", "A number rounded up.", |call| each_part(call, Formula::Ceil)).by(Formula::Ceil).gives("ceil(2.1)", "3"),
        of_each_part("round", "The nearest whole number; halves go up.", |call| each_part(call, Formula::Round)).by(Formula::Round).gives("round(2.5)", "3"),
        of_each_part("abs", "A number without its sign.", |call| each_part(call, Formula::Abs)).by(Formula::Abs).gives("abs(-4)", "4"),
        function("sqrt", "The square root of a number.", Type::Number, |call| call.by(Formula::Sqrt)).by(Formula::Sqrt).input(number("value", "The number."))
            .gives("sqrt(81)", "9"),
        function("min", "The smallest of two or more numbers.", Type::Number, |call| {
            Ok(extreme(call, Formula::Min).into())
        })
        .by(Formula::Min)
        .any_number_of(Type::Number, 2, "A number.")
        .gives("min(4, 2, 8)", "2"),
        function("max", "The largest of two or more numbers.", Type::Number, |call| {
            Ok(extreme(call, Formula::Max).into())
        })
        .by(Formula::Max)
        .any_number_of(Type::Number, 2, "A number.")
        .gives("max(4, 2, 8)", "8"),
        function("clamp", "A number held between two others.", Type::Number, |call| call.by(Formula::Clamp))
            .by(Formula::Clamp)
            .input(number("value", "The number."))
            .input(number("min", "The least that it may be, which is tested first."))
            .input(number("max", "The most that it may be."))
            .gives("clamp(120, 0, 100)", "100"),
    ]
}

fn extreme(call: &Call, pick: Formula) -> f64 {
    call.inputs.iter().map(Value::to_scalar).reduce(|a, b| pick.of(a, b, 0.0)).unwrap_or(f64::NAN)
}

fn each_part(call: &Call, formula: Formula) -> Outcome<Value> {
    let function = |part| formula.of(part, 0.0, 0.0);
    Ok(match call.inputs[0] {
        Value::Vector(vector) => Value::Vector(vector.map(function)),
        _ => Value::Number(function(call.number(0))),
    })
}

/// A number beside a vector stands for both its parts.
pub fn parts(side: &Value) -> [f64; 2] {
    if let Value::Vector(vector) = *side { vector } else { [side.to_scalar(); 2] }
}

/// A function of two inputs that are numbers or vectors. Its answer need not be finite.
fn by_parts(call: &Call, sides: [usize; 2], function: fn(f64, f64) -> f64) -> Value {
    call.world.catalog.numbers.finish(match sides.map(|side| &call.inputs[side]) {
        [&Value::Number(a), &Value::Number(b)] => Value::Number(function(a, b)),
        [a, b] => Value::Vector([0, 1].map(|axis| function(parts(a)[axis], parts(b)[axis]))),
    })
}

fn unchecked_math(call: &mut Call) -> Outcome<Value> {
    Ok(by_parts(call, [0, 2], if call.number(1) == 0.0 { |a, b| a / b } else { libm::fmod }))
}
