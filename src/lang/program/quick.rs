//! Ops that stand in front of an action, and do its usual case without leaving the inner loop.
//!
//! One that succeeds skips its action. One that cannot changes nothing, and the action then runs,
//! so errors and limits have one home.

use super::{Address, Home, Register};
use crate::base::Bank;

/// Where a boxed value is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Boxed {
    pub home: Home,
    pub at: u16,
}

impl Boxed {
    pub fn of(Address { home, bank, at }: Address) -> Option<Self> {
        Some(Self { home, at: at.try_into().ok().filter(|_| bank == Bank::Boxed)? })
    }
}

/// The object whose variable is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    This,
    In(Register),
}

/// The parts of a vector that a change is for. A number counts as an x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parts {
    X,
    Y,
    Both,
}
