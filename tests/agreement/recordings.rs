//! A recording looks only at what a step may have changed, and must find all that a look at everything would.

use super::seeds;
use super::trial::{Record, Trial};
use crate::content::format::shipped_games;
use crate::game::script::{Progress, Recording, Runner};
use crate::world::Tracker;
use crate::{Game, Script};

impl Trial {
    fn check_tracking(&self) {
        let mut play = self.game.start(self.seed);
        let mut trackers = [(); 2].map(|()| Tracker::new(play.world()));
        trackers.iter_mut().for_each(|tracker| _ = tracker.add_step(play.world(), None));
        let mut records = vec![Record::take(&mut play).unwrap()];
        for inputs in &self.inputs {
            inputs.iter().for_each(|input| play.queue(input.clone()));
            let (dirty, [sparing, thorough]) = (play.step_noting_writes(), &mut trackers);
            let found = sparing.add_step(play.world(), dirty.as_ref());
            assert_eq!(
                found,
                thorough.add_step(play.world(), None),
                "{}, step {}",
                self.name,
                play.steps()
            );
            records.push(Record::take(&mut play).unwrap());
        }
        self.assert_same("recorded", &self.records, &records);
    }
}

#[test]
fn no_change_in_a_generated_game_is_missed() {
    seeds(20).map(Trial::generated).for_each(|trial| trial.check_tracking());
}

#[test]
fn no_change_in_a_shipped_game_is_missed() {
    for name in shipped_games() {
        seeds(1).for_each(|seed| Trial::shipped(&name, seed, 100).check_tracking());
    }
}

/// Between them, these scripts run every node, change scenes and tiles, and restart.
#[test]
fn a_recording_of_a_script_passes_a_replay_that_looks_at_everything() {
    for (game, script) in [
        ("tests/fixtures/format-1/game", "every-node"),
        ("graphs/platformer", "game-over"),
        ("graphs/adventure", "shop"),
        ("graphs/picture-puzzle", "slide"),
    ] {
        let folder = format!("{}/{game}", env!("CARGO_MANIFEST_DIR"));
        let game = Game::open(&folder).unwrap();
        let script = Script::open(&game, format!("{folder}/tests/{script}.json")).unwrap();
        let mut recording =
            Recording::new(script.seed(), &script.saves, game.catalog(), "").unwrap();
        let (mut play, mut runner) = (script.start(), Runner::new(script));
        while runner.advance_recording(&mut play, Some(&mut recording)).unwrap()
            != Progress::Finished
        {}
        recording.add_recorded(&play);

        let recorded = recording.take_addition();
        let file =
            |name: &str| Ok(recorded.files.iter().find(|it| it.0 == name).unwrap().1.to_vec());
        let text = recorded.settled.clone() + &recorded.ending;
        let script = Script::load(&game, folder, Ok(text.into()), Some(&file)).unwrap();
        let (mut play, mut runner) = (script.start(), Runner::new(script));
        while runner.advance(&mut play).unwrap() != Progress::Finished {
            play.restore(&game, &play.snapshot());
        }
    }
}
