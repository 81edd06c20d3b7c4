//! Sharing work among threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, panic, thread};

/// As much as a main thread has, since the limits on nesting are made to fit in that.
#[cfg(feature = "cli")]
const STACK_BYTES: usize = 8 << 20;

/// [`thread::spawn`], with room on the stack to load and play any game.
#[cfg(feature = "cli")]
pub fn spawn<R: Send + 'static>(
    work: impl FnOnce() -> R + Send + 'static,
) -> thread::JoinHandle<R> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).expect("a thread can be started")
}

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

/// Gives `take` the result of `work` for each item, in order, each as soon as it and those before it are ready.
/// No more work is begun once `take` has returned.
#[cfg(feature = "cli")]
pub fn stream<T: Sync, R: Send, O>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    take: impl FnOnce(&mut dyn Iterator<Item = R>) -> O,
) -> O {
    let (next, work) = (&AtomicUsize::new(0), &work);
    thread::scope(|scope| {
        let (sender, results) = std::sync::mpsc::channel();
        let spawn = |sender: std::sync::mpsc::Sender<_>| {
            let share = move || {
                let indexes = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let mut done = indexes.map_while(|index| Some((index, work(items.get(index)?))));
                let _ = done.try_for_each(|result| sender.send(result));
            };
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, share).ok()
        };
        if iter::repeat_n(sender, threads.min(items.len())).filter_map(spawn).count() == 0 {
            return take(&mut items.iter().map(work));
        }
        let mut early = std::collections::BTreeMap::new();
        take(&mut (0..items.len()).map(|wanted| {
            loop {
                if let Some(result) = early.remove(&wanted) {
                    break result;
                }
                early.extend([results.recv().expect("a thread has panicked")]);
            }
        }))
    })
}
