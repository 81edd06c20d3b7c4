//! Vectors: their parts, lengths and directions.

use crate::base::vectors::{self, AXES, Vector, dot, minus, rotated, times};
use crate::lang::registry::{Primitive, Unchecked, choices, nodes};
use crate::world::turned;

struct Axis;

choices! { Axis as usize: AXES => [0, 1]; }

nodes! {
    /// A vector. Its parts are read as `v.x` and `v.y`.
    data vec(
        /// The part that points to the right.
        x: f64,
        /// The part that points downward.
        y: f64,
    ) -> Vector { [x, y] }
    .primitive(Primitive::Vector)
    aliases "make vector, vector2, vector, point, coordinates"
    example Example::expression("vec(3, 4)", "vec(3, 4)");

    /// The length of a vector.
    data magnitude(
        /// The vector to measure.
        vector: Vector,
    ) -> Unchecked<f64> { vectors::length(vector) }
    aliases "vector length, norm, speed"
    example Example::expression("magnitude([3,4])", "5");

    /// A vector turned by steps of 45°. It stays on the same square round the origin, so a direction to a
    /// neighbouring cell becomes another.
    data turn_direction(
        /// The vector to turn.
        vector: Vector,
        /// How many steps to turn: clockwise, or anticlockwise if negative.
        steps: f64,
    ) -> Unchecked<Vector> { turned(vector, steps) }
    example Example::expression("turn_direction('right', 1)", "vec(1, 1)");

    /// The x or the y of a vector, as `v.x`.
    data vector_part(
        /// The vector to read.
        vector: Vector,
        /// Which of its two parts to give.
        part: Axis [required],
    ) -> f64 { vector[part] }
    title "{vector}.{part}"
    aliases "break vector, split vector, x position, y position"
    example Example::expression("vector_part([3,4], 'y')", "4");

    /// How far apart two points are.
    data distance(
        /// The point to measure from.
        a: Vector,
        /// The point to measure to.
        b: Vector,
    ) -> f64 { vectors::length(minus(a, b)) }
    .numeric()
    aliases "distance to"
    example Example::expression("distance([1,1], [4,5])", "5");

    /// The dot product of two vectors.
    data dot(
        /// The first vector.
        a: Vector,
        /// The vector to multiply it by.
        b: Vector,
    ) -> f64 { dot(a, b) }
    .numeric()
    aliases "dot product"
    example Example::expression("dot([1,2], [3,4])", "11");

    /// A vector in the same direction with another length. `[0, 0]` stays as it is.
    data normalize(
        /// The vector whose direction is kept.
        vector: Vector,
        /// The length that the result is to have.
        length: f64 = 1.0,
    ) -> Vector { with_length(vector, length) }
    .numeric()
    aliases "normalise, normalized, unit vector, direction"
    example Example::expression("normalize([3,4], 10)", "vec(6, 8)");

    /// A vector turned by an angle.
    data rotate(
        /// The vector to turn.
        vector: Vector,
        /// The angle, clockwise on the screen.
        degrees: f64,
    ) -> Vector { rotated(vector, degrees) }
    .numeric()
    aliases "rotated, rotate vector"
    example Example::expression("rotate([2,0], 90)", "vec(0, 2)");

    /// A vector as it bounces off a surface.
    data reflect(
        /// The vector that meets the surface, such as a velocity.
        vector: Vector,
        /// The direction that the surface faces.
        normal: Vector,
    ) -> Vector {
        let normal = with_length(normal, 1.0);
        minus(vector, times(normal, 2.0 * dot(vector, normal)))
    }
    .numeric()
    aliases "bounce, mirror"
    example Example::expression("reflect([3,4], [0,-1])", "vec(3, -4)");

    /// The direction of a vector, in degrees clockwise from the right: from -180 to 180.
    data angle_of(
        /// The vector whose direction is wanted.
        vector: Vector,
    ) -> f64 { libm::atan2(vector[1], vector[0]).to_degrees() }
    .numeric()
    aliases "look at, point towards, heading, direction"
    example Example::expression("angle_of([0,5])", "90");

    /// The vector that has a direction and a length.
    data from_angle(
        /// The direction, clockwise on the screen, where 0 is to the right.
        degrees: f64,
        /// The length that the vector is to have.
        length: f64 = 1.0,
    ) -> Vector { rotated([length, 0.0], degrees) }
    .numeric()
    aliases "forward vector, polar, direction"
    example Example::expression("from_angle(-90, 3)", "vec(0, -3)");
}

pub fn with_length(vector: Vector, wanted: f64) -> Vector {
    let now = vectors::length(vector);
    if now == 0.0 { vector } else { vector.map(|part| part * wanted / now) }
}
