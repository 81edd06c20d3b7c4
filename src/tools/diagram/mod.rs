//! Reading a graph as cards and wires, and what may be done to them.
//!
//! It never knows where anything lies on the screen.

mod analysis;
mod candidates;
mod cards;
mod choices;
mod context;
mod expects;
mod field;
mod inputs;
mod link;
mod model;
mod palette;
mod scope;
#[cfg(test)]
mod tests;
mod title;
mod typed;
mod uses;
mod wires;

pub use analysis::Analysis;
pub use context::{Wanted, last_operand, open_brackets};
pub use field::Field;
pub use inputs::start_values;
pub use link::{Link, wire_from};
pub use model::*;
pub use palette::{Joint, Offer};
pub use scope::{Category, Word, last_word};
pub use uses::{Usage, entry_at};
