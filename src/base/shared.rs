//! Reference-counted allocations.

/// It has no weak count, so seeing that nothing else holds it takes no atomic read-modify-write.
pub use triomphe::Arc as Shared;

/// A pointer that several values may hold.
pub trait Counted {
    fn address(&self) -> usize;
    fn holders(&self) -> usize;
}

impl<T> Counted for Shared<T> {
    fn address(&self) -> usize {
        self.as_ptr().addr()
    }

    fn holders(&self) -> usize {
        Self::strong_count(self)
    }
}

impl<T> Counted for std::sync::Arc<T> {
    fn address(&self) -> usize {
        Self::as_ptr(self).addr()
    }

    fn holders(&self) -> usize {
        Self::strong_count(self)
    }
}
