//! `--mutants`: lists the small changes to a game that none of its tests would notice.

mod baseline;
mod look;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::{Suite, failures, verdict};
use crate::base::words::{count, grouped, printable, quoted, suggestion, tidied};
use crate::base::{GraphId, Id, parallel};
use crate::cli::{Ending, Refusal, terminal};
use crate::content::format::Folder;
use crate::lang::program::Site;
use crate::tools::mutants::{self, Mutant};
use baseline::Baseline;

const LONGEST_CHANGE: usize = 400;

#[derive(Clone, Copy)]
enum Fate {
    Caught,
    Uncaught,
    Unreached,
}

impl Suite<'_> {
    /// With no `graphs` named, it changes them all.
    pub(super) fn run_mutants(&self, graphs: &[String]) -> Result<Ending, Refusal> {
        let (started, graphs) = (Instant::now(), self.chosen_graphs(graphs)?);
        let trials = Trials { baselines: self.baselines()?, scores: Mutex::default() };
        let mutants =
            Vec::from_iter(graphs.iter().flat_map(|&id| mutants::of_graph(&self.game, id)));
        let (graphs, tests) = (count(graphs.len(), "graph"), count(self.scripts.len(), "test"));
        terminal::print(&format!("\ntrying the mutants of {graphs} with {tests}\n"));

        let (mut caught, mut uncaught, mut unreached) = (0, 0, Vec::new());
        let judge = |mutant: &Mutant| self.fate(mutant, &trials);
        parallel::stream(&mutants, self.threads, judge, |fates| {
            for (done, (mutant, fate)) in mutants.iter().zip(fates).enumerate() {
                match fate {
                    None => {}
                    Some(Fate::Caught) => caught += 1,
                    Some(Fate::Unreached) => unreached.push(mutant),
                    Some(Fate::Uncaught) => {
                        terminal::status("");
                        let heading = if uncaught == 0 { "\nnot caught:\n" } else { "" };
                        uncaught += 1;
                        if !terminal::print(&format!("{heading}{}", self.line(mutant))) {
                            break;
                        }
                    }
                }
                let percent = 100 * (done + 1) / mutants.len();
                terminal::status(&format!("{percent}%: {caught} caught; {uncaught} not caught"));
            }
        });
        terminal::status("");
        if !unreached.is_empty() {
            let lines = String::from_iter(unreached.iter().map(|mutant| self.line(mutant)));
            terminal::print(&format!("\nnot reached by any test:\n{lines}"));
        }

        let (has_passed, seconds) =
            (uncaught == 0 && unreached.is_empty(), started.elapsed().as_secs_f64());
        let [caught, uncaught, unreached] = [caught, uncaught, unreached.len() as u64].map(grouped);
        terminal::print_styled(&format!(
            "\nmutant result: {}. {caught} caught; {uncaught} not caught; {unreached} not reached; \
             finished in {seconds:.2}s\n\n",
            verdict(has_passed)
        ));
        Ok(if has_passed { Ending::Passed } else { Ending::Failed })
    }

    /// Each of `wanted` is a graph's name, its file, or a folder of graphs.
    fn chosen_graphs(&self, wanted: &[String]) -> Result<Vec<GraphId>, Refusal> {
        let (all, root) = (mutants::own_graphs(&self.game), self.folder.shown(""));
        let name = |id: GraphId| &*self.game.program(false).graphs[id.index()].name;
        // A shell completes a path from the current folder, so it ends with the path within the game.
        let is_meant = |wanted: &String, &(path, id): &(&str, GraphId)| {
            let mut places = Path::new(path.strip_prefix(&root).unwrap_or(path)).ancestors();
            name(id) == wanted || places.any(|it| it != "" && Path::new(wanted).ends_with(it))
        };
        if let Some(unknown) = wanted.iter().find(|it| !all.iter().any(|own| is_meant(it, own))) {
            let help = suggestion(unknown, all.iter().map(|&(_, id)| name(id)));
            let message = format!("there is no graph {}", quoted(unknown));
            return Err(Refusal::Message { message, help });
        }
        let is_chosen = |own: &&_| wanted.is_empty() || wanted.iter().any(|it| is_meant(it, own));
        Ok(all.iter().filter(is_chosen).map(|&(_, id)| id).collect())
    }

    /// A test that fails already would seem to catch every mutant.
    fn baselines(&self) -> Result<Vec<Baseline<'_>>, Refusal> {
        let run = |&script: &_| {
            let mut outcome = self.case(script, true).run();
            for mismatch in std::mem::take(&mut outcome.mismatches) {
                outcome.failures.push(self.failure(&mismatch, None));
            }
            let runs = outcome.has_passed().then(|| std::mem::take(&mut outcome.runs));
            (runs.and_then(|runs| Baseline::new(&self.game, self.folder, script, runs)), outcome)
        };
        let scripts = Vec::from_iter(self.scripts.iter().map(String::as_str));
        let (baselines, outcomes): (Vec<_>, Vec<_>) =
            parallel::stream(&scripts, self.threads, run, |results| results.unzip());
        baselines.into_iter().collect::<Option<_>>().ok_or_else(|| {
            terminal::print_styled(&(failures(&outcomes) + "\n"));
            Refusal::with_help(
                "the tests fail without any mutant",
                "make `wireplay test` pass first",
            )
        })
    }

    /// Gives nothing for a mutant that does not load.
    fn fate(&self, mutant: &Mutant, trials: &Trials) -> Option<Fate> {
        let (graph, tests) = (mutant.graph(&self.game)?, trials.reaching(mutant));
        if tests.is_empty() {
            return Some(Fate::Unreached);
        }
        let game = self.game.with_graph(mutant.site.graph, graph)?;
        let catches = |test: usize| {
            let is_caught = trials.baselines[test].catches(&game);
            trials.note(mutant.site, test, is_caught);
            is_caught
        };
        Some(if tests.into_iter().any(catches) { Fate::Caught } else { Fate::Uncaught })
    }

    fn line(&self, mutant: &Mutant) -> String {
        let place = self.game.program(false).sources.locate(mutant.span);
        let change = tidied(&mutant.change, LONGEST_CHANGE);
        format!("{}: in {}, {change}\n", printable(&place), quoted(&mutant.node))
    }
}

/// The tests, and how well each has done so far. That decides only their order, which no result depends on.
struct Trials<'a> {
    baselines: Vec<Baseline<'a>>,
    scores: Mutex<FxHashMap<(GraphId, usize), Score>>,
}

/// Of one test, on the mutants of one graph.
#[derive(Clone, Copy, Default)]
struct Score {
    tried: u32,
    caught: u32,
    last_caught: Option<Site>,
}

impl Trials<'_> {
    /// The tests that reach a mutant, by the time that each is expected to take to catch one.
    fn reaching(&self, mutant: &Mutant) -> Vec<usize> {
        let reaches =
            |&test: &usize| mutant.is_reached(|site| self.baselines[test].reached.contains(&site));
        let mut tests = Vec::from_iter((0..self.baselines.len()).filter(reaches));
        let scores = self.scores();
        tests.sort_by_cached_key(|&test| {
            let score = scores.get(&(mutant.site.graph, test)).copied().unwrap_or_default();
            let odds = match score.last_caught == Some(mutant.site) {
                true => 1.0,
                false => f64::from(score.tried + 2) / f64::from(score.caught + 1),
            };
            self.baselines[test].time.mul_f64(odds)
        });
        tests
    }

    fn note(&self, site: Site, test: usize, is_caught: bool) {
        let mut scores = self.scores();
        let score = scores.entry((site.graph, test)).or_default();
        score.tried += 1;
        if is_caught {
            (score.caught, score.last_caught) = (score.caught + 1, Some(site));
        }
    }

    fn scores(&self) -> MutexGuard<'_, FxHashMap<(GraphId, usize), Score>> {
        self.scores.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
