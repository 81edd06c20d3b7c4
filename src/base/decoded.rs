//! Remembers what files have been decoded to, which makes loading a game again quick.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// A file that is still in use gives the same thing again.
pub struct InUse<T>(Mutex<Files<T>>);

type Files<T> = Vec<(Vec<u8>, Weak<T>)>;

impl<T> InUse<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn get(&self, bytes: &[u8]) -> Option<Arc<T>> {
        let mut known = self.known();
        known.retain(|(_, decoded)| decoded.strong_count() > 0);
        known.iter().find(|(file, _)| file == bytes)?.1.upgrade()
    }

    /// Other threads may decode meanwhile.
    pub fn get_or_decode(
        &self,
        bytes: &[u8],
        decode: fn(&[u8]) -> Result<T, String>,
    ) -> Result<Arc<T>, String> {
        if let Some(decoded) = self.get(bytes) {
            return Ok(decoded);
        }
        let decoded = Arc::new(decode(bytes)?);
        self.known().push((bytes.into(), Arc::downgrade(&decoded)));
        Ok(decoded)
    }

    fn known(&self) -> MutexGuard<'_, Files<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
