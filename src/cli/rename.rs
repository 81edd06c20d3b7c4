//! `wireplay rename`.

use super::{Ending, Refusal};

/// Not available yet
#[derive(clap::Args)]
pub struct Arguments {}

pub fn rename(_: &Arguments) -> Result<Ending, Refusal> {
    Err(String::from("`wireplay rename` is not available yet").into())
}
