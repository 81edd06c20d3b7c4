//! Changing a game's files by operations that touch only what they mean to.

mod slot;

pub use slot::Slot;
