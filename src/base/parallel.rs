//! Sharing work among threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, panic, thread};

/// Gives the result of `work` for each item, in order. It uses at most `threads`, counting this one.
pub fn map<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let share = || {
        let indexes = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(indexes.map_while(|index| Some((index, work(items.get(index)?)))))
    };
    let mut results = thread::scope(|scope| {
        // Where no thread can be had, as on the web, this one does it all.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, share).ok();
        let others = Vec::from_iter((1..threads.min(items.len())).filter_map(spawn));
        let mut results = share();
        for other in others {
            results.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
