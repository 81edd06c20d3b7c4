//! The limits on fonts.

use super::Limit;

pub fn limits() -> Vec<Limit> {
    vec![]
}
