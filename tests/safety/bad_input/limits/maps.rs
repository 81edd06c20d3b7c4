//! The limits on maps.

use super::Limit;

pub fn limits() -> Vec<Limit> {
    vec![]
}
