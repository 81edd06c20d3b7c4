//! `wireplay schema`.

use super::{Ending, Refusal};

/// Not available yet
#[derive(clap::Args)]
pub struct Arguments {}

pub fn schema(_: &Arguments) -> Result<Ending, Refusal> {
    Err(String::from("`wireplay schema` is not available yet").into())
}
