//! `wireplay fmt`.

use super::{Ending, Refusal};

/// Not available yet
#[derive(clap::Args)]
pub struct Arguments {}

pub fn fmt(_: &Arguments) -> Result<Ending, Refusal> {
    Err(String::from("`wireplay fmt` is not available yet").into())
}
