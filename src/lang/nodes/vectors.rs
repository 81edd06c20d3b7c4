//! Vectors: their parts, lengths and directions.

use super::numbers::{function, number};
use crate::base::vectors::{AXES, Vector, dot, length, minus, rotated, times};
use crate::base::{Outcome, Type, Value};
use crate::lang::registry::{Behaviour, Call, Node, Port, Shortcut};
use crate::world::turned;

fn vector(name: &'static str, help: &'static str) -> Port {
    Port::data(name, Type::Vector, help)
}

pub fn nodes() -> Vec<Node> {
    let of_vector =
        |name, help, ty, run| function(name, help, ty, run).input(vector("vector", "The vector."));
    let of_two = |name, help, run| {
        function(name, help, Type::Number, run)
            .input(vector("a", "One."))
            .input(vector("b", "The other."))
    };
    let degrees = || number("degrees", "Clockwise on the screen.");
    vec![
        Node::data("vec",
            "A vector. Its parts are read as `v.x` and `v.y`.",
            Type::Vector,
            Behaviour::Native(from_parts),
        )
        .with_shortcut(Shortcut::Vector)
        .input(number("x", "To the right."))
        .input(number("y", "Downward."))
        .gives("vec(3, 4)", "vec(3, 4)"),
        Node::data("magnitude", "The length of a vector.", Type::Number, Behaviour::Native(magnitude))
            .input(vector("vector", "The vector.")).gives("magnitude([3,4])", "5"),
        Node::data("turn_direction", "A vector turned by steps of 45° along the square that it lies on, so that it leads from cell to cell.", Type::Vector, Behaviour::Native(turn_direction))
            .input(vector("vector", "The vector."))
            .input(number("steps", "How many steps: clockwise, or the other way if negative."))
            .gives("turn_direction('right', 1)", "vec(1, 1)"),
        Node::data(
            "vector_part",
            "The x or the y of a vector, as `v.x`.",
            Type::Number,
            Behaviour::Native(|call| Ok(call.vector(0)[call.number(1) as usize].into())),
        )
        .input(vector("vector", "The vector."))
        .input(Port::choice("part", &AXES, "Which.").required())
        .gives("vector_part([3,4], 'y')", "4"),
        of_two("distance", "How far apart two points are.", |call| {
            Ok(length(minus(call.vector(0), call.vector(1))).into())
        })
        .gives("distance([1,1], [4,5])", "5"),
        of_two("dot", "The dot product of two vectors.", |call| {
            Ok(dot(call.vector(0), call.vector(1)).into())
        })
        .gives("dot([1,2], [3,4])", "11"),
        of_vector(
            "normalize",
            "A vector in the same direction with another length. One of no length stays so.",
            Type::Vector,
            |call| Ok(Value::Vector(with_length(call.vector(0), call.number(1)))),
        )
        .input(number("length", "The length that it is to have.").or(1.0))
        .gives("normalize([3,4], 10)", "vec(6, 8)"),
        of_vector("rotate", "A vector turned by an angle.", Type::Vector, |call| {
            Ok(Value::Vector(rotated(call.vector(0), call.number(1))))
        })
        .input(degrees())
        .gives("rotate([2,0], 90)", "vec(0, 2)"),
        of_vector("reflect", "A vector as it bounces off a surface.", Type::Vector, reflect)
            .input(vector("normal", "The direction that the surface faces."))
            .gives("reflect([3,4], [0,-1])", "vec(3, -4)"),
        of_vector(
            "angle_of",
            "The direction of a vector, in degrees clockwise from the right: from -180 to 180.",
            Type::Number,
            |call| Ok(libm::atan2(call.vector(0)[1], call.vector(0)[0]).to_degrees().into()),
        )
        .gives("angle_of([0,5])", "90"),
        function(
            "from_angle",
            "The vector with a direction, where 0 is to the right, and a length.",
            Type::Vector,
            |call| Ok(Value::Vector(rotated([call.number(1), 0.0], call.number(0)))),
        )
        .input(degrees())
        .input(number("length", "Its length.").or(1.0))
        .gives("from_angle(-90, 3)", "vec(0, -3)"),
    ]
}

fn from_parts(call: &mut Call) -> Outcome<Value> {
    Ok(Value::Vector([call.number(0), call.number(1)]))
}

fn magnitude(call: &mut Call) -> Outcome<Value> {
    Ok(call.world.catalog.numbers.finish(length(call.vector(0)).into()))
}

fn turn_direction(call: &mut Call) -> Outcome<Value> {
    Ok(call.world.catalog.numbers.finish(Value::Vector(turned(call.vector(0), call.number(1)))))
}

pub fn with_length(vector: Vector, wanted: f64) -> Vector {
    let now = length(vector);
    if now == 0.0 { vector } else { vector.map(|part| part * wanted / now) }
}

fn reflect(call: &mut Call) -> Outcome<Value> {
    let (vector, normal) = (call.vector(0), with_length(call.vector(1), 1.0));
    Ok(Value::Vector(minus(vector, times(normal, 2.0 * dot(vector, normal)))))
}
