//! The game's tests, their latest results, and whether those are still true.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::TryRecvError;
use std::time::Instant;

use super::run::{Message, Run, TestResult};
use crate::content::format::script_paths;
use crate::editor::Project;
use crate::game::Game;
use crate::game::script::{GraphCoverage, coverage};
use crate::lang::vm::trace::Runs;
use crate::platform::files::Reads;
use crate::tools::testing::add_runs;
use crate::world::Catalog;

#[derive(Default)]
pub struct Suite {
    pub scripts: Vec<String>,
    /// Why the tests cannot be listed.
    pub unlisted: Option<String>,
    /// Why the last run ended early.
    pub failure: Option<String>,
    /// Of the results for the version of the game that ran last.
    pub coverage: Vec<GraphCoverage>,
    /// How many results that is.
    pub covering: usize,
    results: BTreeMap<String, Kept>,
    run: Option<Run>,
    queue: BTreeSet<String>,
    /// The version of the game that ran last.
    version: Option<(Game, Reads)>,
    has_game_changed: bool,
    /// The project's analysis and its last scan of the disk, when they were last compared with the results.
    surveyed: (Option<Arc<Catalog>>, Option<Instant>),
}

struct Kept {
    result: TestResult,
    is_of_older_game: bool,
    have_files_changed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    NotRun,
    Waiting,
    Passed,
    /// It differs from its snapshots, which can be accepted.
    Differs,
    Failed,
}

impl Suite {
    pub fn result(&self, script: &str) -> Option<&TestResult> {
        self.results.get(script).map(|kept| &kept.result)
    }

    pub fn status(&self, script: &str) -> Status {
        let is_running = self.run.iter().flat_map(|run| &run.waiting).any(|it| it == script);
        match self.result(script).map(|result| &result.outcome) {
            _ if is_running || self.queue.contains(script) => Status::Waiting,
            None => Status::NotRun,
            Some(outcome) if outcome.has_passed() => Status::Passed,
            Some(outcome) if outcome.is_acceptable() => Status::Differs,
            Some(_) => Status::Failed,
        }
    }

    /// What has changed since a test ran, if anything.
    pub fn staleness(&self, script: &str) -> Option<&'static str> {
        let kept = self.results.get(script)?;
        match kept.is_of_older_game || self.has_game_changed {
            true => Some("the game has changed"),
            false => kept.have_files_changed.then_some("the test's files have changed"),
        }
    }

    /// The same, for the first of all results that is out of date.
    pub fn any_staleness(&self) -> Option<&'static str> {
        self.results.keys().find_map(|script| self.staleness(script))
    }

    pub fn has_results(&self) -> bool {
        !self.results.is_empty()
    }

    /// How many tests are done, and how many are to be.
    pub fn progress(&self) -> Option<(usize, usize)> {
        let run = self.run.as_ref().map(|run| (run.total - run.waiting.len(), run.total));
        run.or((!self.queue.is_empty()).then_some((0, 0)))
            .map(|(done, total)| (done, total + self.queue.len()))
    }

    /// They start when the tests that are running have ended.
    pub fn run(&mut self, script: &str) {
        self.queue.insert(script.into());
    }

    pub fn run_all(&mut self) {
        self.stop();
        self.queue.extend(self.scripts.clone());
    }

    pub fn stop(&mut self) {
        self.queue.clear();
        if self.run.take().is_some() {
            self.expect_changes();
            self.count_coverage();
        }
    }

    /// Takes in the results that have come, and starts what is waiting.
    pub fn poll(&mut self, project: &Project) {
        while let Some(run) = &mut self.run {
            match run.messages.try_recv() {
                Err(TryRecvError::Empty) => return,
                Ok(Message::Loaded(Ok(version))) => self.begin(version),
                Ok(Message::Loaded(Err(cause))) => self.failure = Some(cause),
                Ok(Message::Finished(script, result)) => {
                    run.waiting.retain(|it| *it != script);
                    let kept = Kept {
                        result: *result,
                        is_of_older_game: false,
                        have_files_changed: false,
                    };
                    self.results.insert(script, kept);
                }
                Err(TryRecvError::Disconnected) => {
                    if !run.waiting.is_empty() {
                        self.failure.get_or_insert("wireplay failed while it ran them".into());
                    }
                    (self.run, self.surveyed.1) = (None, None);
                    self.count_coverage();
                }
            }
        }
        if !self.queue.is_empty() {
            let scripts = std::mem::take(&mut self.queue).into_iter().collect();
            (self.run, self.failure) = (Some(Run::start(project.workspace.draft(), scripts)), None);
        }
    }

    fn begin(&mut self, version: (Game, Reads)) {
        if self.version.as_ref().is_none_or(|(_, reads)| *reads != version.1) {
            self.results.values_mut().for_each(|kept| kept.is_of_older_game = true);
        }
        (self.version, self.surveyed.0) = (Some(version), None);
    }

    fn count_coverage(&mut self) {
        let Some((game, _)) = &self.version else { return };
        let (mut runs, current) =
            (Runs::default(), self.results.values().filter(|kept| !kept.is_of_older_game));
        self.covering = current.map(|kept| add_runs(&mut runs, &kept.result.outcome.runs)).count();
        self.coverage = coverage(game.program(true), &runs);
        self.coverage.retain(|_| self.covering > 0);
    }

    /// Has the next survey read the tests' files, whenever they were last read.
    pub fn expect_changes(&mut self) {
        self.surveyed.1 = None;
    }

    /// Lists the tests, and finds which results are out of date. It reads files only when the project has.
    pub fn survey(&mut self, project: &Project) {
        let (files, catalog) = (project.workspace.draft(), &project.analysis.catalog);
        if self.surveyed.0.replace(catalog.clone()).is_none_or(|old| !Arc::ptr_eq(&old, catalog)) {
            self.failure = None;
            self.has_game_changed = self.version.iter().any(|(_, it)| !it.are_true_of(&files));
        }
        if self.surveyed.1.replace(project.last_scan) == Some(project.last_scan) {
            return;
        }
        let listed = script_paths(&files);
        (self.unlisted, self.scripts) = (listed.clone().err(), listed.unwrap_or_default());
        let had = self.results.len();
        self.results.retain(|script, _| self.scripts.contains(script));
        for kept in self.results.values_mut() {
            kept.have_files_changed = !kept.result.reads.are_true_of(&files);
        }
        if self.results.len() != had {
            self.count_coverage();
        }
    }
}
