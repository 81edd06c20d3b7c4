//! The length of names.

use crate::base::words::{grouped, quoted};
use crate::base::{Diagnostics, Place};

/// In bytes. A trace may repeat a name a million times in a step.
pub const LONGEST_NAME: usize = 1000;

pub fn check_length(name: &str, place: impl Into<Place>, diagnostics: &mut Diagnostics) {
    if name.len() > LONGEST_NAME {
        let most = grouped(LONGEST_NAME as u64);
        diagnostics.error(place, format!("the name {} is longer than {most} bytes", quoted(name)));
    }
}
