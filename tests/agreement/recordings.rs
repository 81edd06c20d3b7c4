//! A recording looks only at what a step may have changed, and must find all that a look at everything would.

use super::seeds;
use super::trial::{Record, Trial};
use crate::content::format::shipped_games;
use crate::world::Tracker;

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
    seeds(100).map(Trial::generated).for_each(|trial| trial.check_tracking());
}

#[test]
fn no_change_in_a_shipped_game_is_missed() {
    for name in shipped_games() {
        seeds(1).for_each(|seed| Trial::shipped(&name, seed, 150).check_tracking());
    }
}
