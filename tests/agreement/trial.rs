//! A game with fixed inputs, generated or shipped, and the record of a play of it.

use std::collections::BTreeMap;
use std::path::Path;

use super::case::Case;
use super::engine::{files_of, inputs_of, load, step, take_log};
use super::evaluator::evaluate;
use super::generator::generate;
use super::monkey::Monkey;
use crate::content::format::Folder;
use crate::platform::files::DiskFolder;
use crate::{Files, Game, Input, Play, TraceLevel, TraceOptions};

pub struct Trial {
    pub name: String,
    pub files: Files,
    pub game: Game,
    pub seed: u64,
    /// For each step from 1.
    pub inputs: Vec<Vec<Input>>,
    /// Of a plain play, from step 0.
    pub records: Vec<Record>,
}

/// What one step has done.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub log: Vec<String>,
    pub checksum: u32,
    /// How often the nodes with each id have failed so far.
    pub errors: BTreeMap<String, u64>,
    pub work_left: i64,
}

impl Record {
    /// Also checks that the state is sound.
    pub fn take(play: &mut Play) -> Result<Record, String> {
        play.check_soundness().map_err(|why| format!("after step {}, {why}", play.steps()))?;
        play.take_trace_lines();
        let mut errors = BTreeMap::new();
        for (problem, times) in play.errors() {
            *errors.entry(problem.node.clone().unwrap_or_default()).or_default() += times;
        }
        let (checksum, work_left) = (play.world().checksum(), play.world().budget.work);
        Ok(Record { log: take_log(play), checksum, errors, work_left })
    }
}

pub fn without_work(records: &[Record]) -> Vec<Record> {
    records.iter().map(|record| Record { work_left: 0, ..record.clone() }).collect()
}

pub fn shipped_files(name: &str) -> Files {
    let folder = DiskFolder::new(&Path::new(env!("CARGO_MANIFEST_DIR")).join("graphs").join(name));
    let inside = ["assets", "components", "elements", "functions", "tables", "tests"];
    let mut files = Files::new();
    for path in inside.iter().flat_map(|it| folder.list(it).unwrap()).chain(["game.json".into()]) {
        files.insert(&path, folder.read(&path).unwrap());
    }
    files
}

/// A frame of a grid takes as long as a great many other steps.
pub fn steps_for(game: &Game, steps: u64) -> u64 {
    if game.catalog().elements.len() == 0 { steps } else { steps.div_ceil(50) }
}

pub fn tracing_all() -> TraceOptions {
    TraceOptions { level: TraceLevel::Values, ..TraceOptions::default() }
}

impl Trial {
    pub fn generated(seed: u64) -> Trial {
        Trial::of(format!("seed {seed}"), &generate(seed))
    }

    /// It stops short of a step that would run away.
    pub fn of(name: String, case: &Case) -> Trial {
        let (files, mut inputs) = (files_of(case), inputs_of(case));
        inputs.truncate(evaluate(case).sights.len().saturating_sub(1));
        let (game, seed) = (load(&files), case.seed);
        let mut trial = Trial { name, files, game, seed, inputs, records: Vec::new() };
        trial.records = trial.play(trial.game.start(seed), |_, _| {});
        trial
    }

    pub fn shipped(name: &str, seed: u64, steps: u64) -> Trial {
        let mut files = shipped_files(name);
        files.contents.retain(|path, _| !path.starts_with("tests/"));
        let (game, mut monkey) = (load(&files), Monkey::new(&files, seed));
        let (mut play, mut inputs) = (game.start(seed), Vec::new());
        let mut records = vec![Record::take(&mut play).unwrap()];
        for at in 0..steps_for(&game, steps) as usize {
            inputs.push(monkey.inputs(&mut play));
            step(&mut play, &inputs[at]);
            records.push(Record::take(&mut play).unwrap());
        }
        Trial { name: format!("{name} with seed {seed}"), files, game, seed, inputs, records }
    }

    /// `before` is called ahead of each step's inputs, with their position.
    pub fn play(&self, mut play: Play, mut before: impl FnMut(&mut Play, usize)) -> Vec<Record> {
        let record = |play: &mut Play| {
            Record::take(play).unwrap_or_else(|why| panic!("{}: {why}", self.name))
        };
        let mut records = vec![record(&mut play)];
        for (at, inputs) in self.inputs.iter().enumerate() {
            before(&mut play, at);
            step(&mut play, inputs);
            records.push(record(&mut play));
        }
        records
    }

    pub fn play_files(&self, files: &Files) -> Vec<Record> {
        self.play(load(files).start(self.seed), |_, _| {})
    }

    #[track_caller]
    pub fn assert_same(&self, how: &str, expected: &[Record], found: &[Record]) {
        assert_eq!(expected.len(), found.len());
        for (step, (expected, found)) in expected.iter().zip(found).enumerate() {
            assert_eq!(expected, found, "{}, step {step}, {how}", self.name);
        }
    }
}
