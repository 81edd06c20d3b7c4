//! The limits on a change in place.

use super::{Budget, Fault, List, Outcome, Value};

/// What a value that is being changed may grow to, given the lists, maps and structures that it lies in.
pub struct Room<'a> {
    pub budget: &'a mut Budget,
    pub(super) outer_weight: u64,
    pub(super) outer_depth: u32,
}

impl<'a> Room<'a> {
    /// For a value that lies in no list.
    #[inline]
    pub fn new(budget: &'a mut Budget) -> Self {
        Self { budget, outer_weight: 0, outer_depth: 0 }
    }

    /// The room for a part of a value whose other parts have this weight.
    #[inline]
    pub(super) fn inside(&mut self, weight: u64) -> Room<'_> {
        Room {
            budget: self.budget,
            outer_weight: self.outer_weight + weight,
            outer_depth: self.outer_depth + 1,
        }
    }

    /// Refuses a value of this weight, with lists this deep.
    #[inline]
    pub fn allow(&self, weight: u64, depth: u32) -> Outcome {
        if self.outer_depth + depth > List::MAX_DEPTH {
            return Err(too_deep());
        }
        self.budget.allow_bytes(self.outer_weight + weight)
    }

    /// Refuses a value that would make the lists round it too large or too deep, if there are any.
    pub fn allow_in_list(&self, value: &Value) -> Outcome {
        if self.outer_depth == 0 { Ok(()) } else { self.allow(value.weight(), value.depth()) }
    }
}

#[cold]
fn too_deep() -> Fault {
    Fault::limit(format!("lists nest more than {} deep", List::MAX_DEPTH))
        .with_help(List::DEPTH_HELP.to_string())
}
