//! Bad input is refused clearly, and nothing is lost when a write fails.

#![cfg(unix)]

mod bad_input;
#[path = "../common/mod.rs"]
mod common;
mod exploring;
mod loss;
#[path = "../common/riddles.rs"]
mod riddles;
