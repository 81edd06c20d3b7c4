//! Arithmetic on vectors, with the same bits on every machine.

pub type Vector = [f64; 2];

#[inline]
pub fn plus(a: Vector, b: Vector) -> Vector {
    [a[0] + b[0], a[1] + b[1]]
}

#[inline]
pub fn minus(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1]]
}

#[inline]
pub fn times(vector: Vector, factor: f64) -> Vector {
    vector.map(|part| part * factor)
}

#[inline]
pub fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

pub fn length([x, y]: Vector) -> f64 {
    libm::hypot(x, y)
}

#[inline]
pub fn is_finite(vector: Vector) -> bool {
    vector.iter().all(|part| part.is_finite())
}

/// Clockwise on the screen, and exact for each right angle.
pub fn rotated(vector: Vector, degrees: f64) -> Vector {
    let degrees = libm::fmod(degrees, 360.0);
    let quarters = (degrees / 90.0).round();
    let (sine, cosine) = libm::sincos((degrees - 90.0 * quarters).to_radians());
    let [x, y] = (0..(quarters as i32).rem_euclid(4)).fold(vector, |[x, y], _| [-y, x]);
    [x * cosine - y * sine + 0.0, x * sine + y * cosine + 0.0]
}

pub const AXES: [&str; 2] = ["x", "y"];

pub fn axis_named(name: &str) -> Option<usize> {
    AXES.iter().position(|axis| *axis == name)
}
