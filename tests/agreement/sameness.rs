//! The same play gives the same logs, checksums, errors and counted work, whatever else differs.

use std::collections::BTreeMap;

use super::case::once_failed;
use super::dice::Dice;
use super::engine::{load, step};
use super::renaming::rename_one;
use super::rewriting::{laid_out, shuffled};
use super::trial::{Record, Trial, tracing_all, without_work};
use super::{scaled, seeds};
use crate::base::arithmetic::mix;
use crate::content::format::shipped_games;
use crate::{Game, Play};

const SHIPPED_STEPS: u64 = 100;

impl Trial {
    fn check(&self, how: &str, records: &[Record]) {
        self.assert_same(how, &self.records, records);
    }

    fn check_all_but_renaming(&self) {
        let mut dice = Dice::new(self.seed);
        self.check(
            "traced",
            &self.play(self.game.start_traced(self.seed, tracing_all()), |_, _| {}),
        );
        let files = shuffled(&self.files, &mut dice);
        let other = load(&files);
        self.check("shuffled", &self.play(other.start(self.seed), |_, _| {}));
        self.check("formatted", &self.play_files(&laid_out(&files)));
        self.check_reloading(&load(&self.files), &mut dice);
        self.check_rolling_back(self.game.start(self.seed), &mut dice);
    }

    fn check_reloading(&self, twin: &Game, dice: &mut Dice) {
        let mut games = [&self.game, twin].into_iter().cycle().skip(1);
        let reload = |play: &mut Play, at| {
            if dice.below(self.inputs.len()) < 5 {
                let lost = play.reload(games.next().unwrap());
                assert!(lost.is_empty(), "{}: a reload after step {at} lost {lost:?}", self.name);
            }
        };
        // A reload makes the spatial index anew and copies lists, which shows in the next step's work.
        let records = self.play(self.game.start(self.seed), reload);
        self.assert_same("reloaded", &without_work(&self.records), &without_work(&records));
    }

    /// Now and then it plays some steps ahead, with the right inputs or with others, and goes back.
    fn check_rolling_back(&self, play: Play, dice: &mut Dice) {
        let wander = |play: &mut Play, at: usize| {
            if dice.below(self.inputs.len()) < 3 {
                let (snapshot, is_right) = (play.snapshot(), dice.percent(50));
                for ahead in (at..self.inputs.len()).take(dice.between(1, 6)) {
                    step(
                        play,
                        &self.inputs[if is_right { ahead } else { dice.below(self.inputs.len()) }],
                    );
                }
                play.roll_back(&snapshot);
            }
        };
        self.check("rolled back", &self.play(play, wander));
    }

    /// Gives the sorts of thing that it has renamed.
    fn check_renaming(&self, tries: usize) -> Vec<String> {
        let (mut files, mut dice) = (self.files.clone(), Dice::new(self.seed));
        let renamed = Vec::from_iter(
            (0..tries)
                .filter_map(|_| rename_one(&mut files, &mut dice))
                .map(|what| format!("{what:?}")),
        );
        let without_ids = |records: &[Record]| {
            let (mut records, mut failed_before) = (records.to_vec(), 0);
            for record in &mut records {
                let failed = record.errors.values().sum();
                record.errors = BTreeMap::from([(String::new(), failed)]);
                // Which arguments are read before one fails depends on their names.
                if std::mem::replace(&mut failed_before, failed) != failed {
                    record.work_left = 0;
                }
            }
            records
        };
        let how = format!("with a new name for {renamed:?}");
        self.assert_same(&how, &without_ids(&self.records), &without_ids(&self.play_files(&files)));
        renamed
    }

    /// It leaves out counted work and the words of errors, which a release may change.
    fn digest(&self) -> u64 {
        let of_record = |Record { log, checksum, errors, .. }: &Record| {
            format!("{}{checksum}{errors:?}", log.join("\n"))
        };
        String::from_iter(self.records.iter().map(of_record))
            .bytes()
            .fold(0, |sum, byte| mix(sum, byte.into()))
    }
}

#[test]
fn generated_games_agree_traced_shuffled_formatted_reloaded_and_rolled_back() {
    seeds(20).for_each(|seed| Trial::generated(seed).check_all_but_renaming());
}

#[test]
fn games_that_once_failed_agree_traced_shuffled_formatted_reloaded_and_rolled_back() {
    for (name, case) in once_failed() {
        Trial::of(name, &case).check_all_but_renaming();
    }
}

#[test]
fn generated_games_agree_after_renaming() {
    let mut sorts = BTreeMap::<String, u64>::new();
    for sort in seeds(6).flat_map(|seed| Trial::generated(seed).check_renaming(4)) {
        *sorts.entry(sort).or_default() += 1;
    }
    println!("renamed: {sorts:?}");
    assert!(sorts.len() >= 6, "{sorts:?}");
}

#[test]
fn shipped_games_agree_traced_shuffled_formatted_reloaded_rolled_back_and_renamed() {
    for name in shipped_games() {
        let trial = Trial::shipped(&name, seeds(1).start, scaled(SHIPPED_STEPS));
        trial.check_all_but_renaming();
        let renamed = trial.check_renaming(2);
        println!("{name}: {} steps, renamed {renamed:?}", trial.inputs.len());
    }
}

/// Debug and release builds, on every machine, must give these.
#[test]
fn digests_are_the_same_in_every_build() {
    let generated = (0..40).map(|seed| Trial::generated(1_000_000 + seed));
    let shipped =
        shipped_games().into_iter().map(|name| Trial::shipped(&name, 1, 3 * SHIPPED_STEPS));
    let lines =
        generated.chain(shipped).map(|trial| format!("{:016x} {}\n", trial.digest(), trial.name));
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("digests", String::from_iter(lines));
    });
}
