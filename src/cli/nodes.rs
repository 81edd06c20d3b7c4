//! `wireplay nodes`.

use super::{Ending, Refusal};

/// Not available yet
#[derive(clap::Args)]
pub struct Arguments {}

pub fn nodes(_: &Arguments) -> Result<Ending, Refusal> {
    Err(String::from("`wireplay nodes` is not available yet").into())
}
