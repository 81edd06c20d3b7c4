//! `wireplay test`.

use super::{Ending, Refusal};

/// Not available yet
#[derive(clap::Args)]
pub struct Arguments {}

pub fn test(_: &Arguments) -> Result<Ending, Refusal> {
    Err(String::from("`wireplay test` is not available yet").into())
}
