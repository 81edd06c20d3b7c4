//! The whole `wireplay` command, with one more node. It shows up wherever the built-in ones do:
//!
//! ```sh
//! cargo run --example custom_node -- examples/hills
//! cargo run --example custom_node -- edit examples/hills
//! cargo run --example custom_node -- check examples/hills
//! cargo run --example custom_node -- nodes Noise
//! ```

use std::process::ExitCode;

use wireplay::{Node, Runtime, Value};

/// Plays, checks or edits, as the arguments ask.
pub fn main() -> ExitCode {
    let noise = Node::data("Noise", "A number from 0 to 1 that wanders smoothly.", "number", noise)
        .input("at", "number", "How far along. It turns about once for each whole number.")
        .input_or("seed", "number", 0.0, "Each gives another line.");
    Runtime::new().with(noise).expect("the node is well formed").command_line()
}

fn noise(inputs: &[Value]) -> Result<Value, String> {
    let &[Value::Number(at), Value::Number(seed)] = inputs else {
        unreachable!("each input has the type that it was declared with")
    };
    let height = |whole: f64| {
        let mixed = (whole as i64 as u64 ^ seed.to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (mixed >> 32) as f64 / f64::from(u32::MAX)
    };
    let (left, share) = (at.floor(), at - at.floor());
    let eased = share * share * (3.0 - 2.0 * share);
    Ok(Value::Number(height(left) + (height(left + 1.0) - height(left)) * eased))
}
