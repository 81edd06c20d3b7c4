//! Runs tests on other threads, on the files as they stood when it began.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::comparison::Comparison;
use crate::base::parallel;
use crate::content::format::Unprefixed;
use crate::editor::session::first_error;
use crate::game::Game;
use crate::platform::files::{ReadTracker, Reads, load_with_reads};
use crate::tools::edit::Draft;
use crate::tools::testing::{Case, Outcome, Policy};

/// Dropping it stops the tests.
pub struct Run {
    pub total: usize,
    /// The scripts that have no result yet.
    pub waiting: Vec<String>,
    pub messages: Receiver<Message>,
    stop: Arc<AtomicBool>,
}

pub enum Message {
    /// Comes first. With what the game was loaded from, or else its first error.
    Loaded(Result<(Game, Reads), String>),
    Finished(String, Box<TestResult>),
}

pub struct TestResult {
    pub outcome: Outcome,
    /// One for each of its mismatches.
    pub comparisons: Vec<Comparison>,
    /// The test's own files, as they were.
    pub reads: Reads,
}

impl Run {
    pub fn start(files: Draft, scripts: Vec<String>) -> Self {
        let ((sender, messages), stop) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let (waiting, own_stop) = (scripts.clone(), stop.clone());
        parallel::spawn(move || run_all(&files, &scripts, &sender, &own_stop));
        Self { total: waiting.len(), waiting, messages, stop }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

fn run_all(files: &Draft, scripts: &[String], sender: &Sender<Message>, stop: &AtomicBool) {
    let files = Unprefixed(files);
    let (loaded, reads) = load_with_reads(&files);
    let told = loaded.as_ref().map(|game| (game.clone(), reads)).map_err(first_error);
    let (Ok(game), Ok(())) = (&loaded, sender.send(Message::Loaded(told))) else { return };
    let run = |script: &String| {
        let folder = &ReadTracker::new(&files);
        let (policy, stop) = (Policy::Review, Some(stop));
        let outcome = Case { game, folder, script, policy, counts_runs: true, stop }.run();
        let comparisons = outcome.mismatches.iter().map(Comparison::of).collect();
        let result = TestResult { outcome, comparisons, reads: folder.reads() };
        sender.send(Message::Finished(script.clone(), result.into())).is_ok()
    };
    // One core is left for the editor and its game.
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get().max(2) - 1);
    parallel::stream(scripts, threads, run, |sent| sent.take_while(|&is_heard| is_heard).count());
}
