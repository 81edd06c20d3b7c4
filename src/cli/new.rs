//! `wireplay new`.

use super::{Ending, Refusal};

/// Not available yet
#[derive(clap::Args)]
pub struct Arguments {}

pub fn new(_: &Arguments) -> Result<Ending, Refusal> {
    Err(String::from("`wireplay new` is not available yet").into())
}
