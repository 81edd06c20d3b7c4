//! A recording made by this build plays the same in another.

use std::process::Command;

use super::engine::take_log;
use super::seeds;
use super::trial::Trial;
use crate::content::format::shipped_games;
use crate::game::script::Recording;
use crate::platform::files::write_new_folder;

impl Trial {
    fn check_replay_by(&self, binary: &str) {
        let mut play = self.game.start(self.seed);
        let mut recording =
            Recording::new(self.seed, &Default::default(), self.game.catalog(), "play").unwrap();
        for inputs in &self.inputs {
            inputs.iter().for_each(|input| play.queue(input.clone()));
            Recording::step(Some(&mut recording), &mut play);
        }
        recording.add_recorded(&play);
        let (mut files, recorded) = (self.files.clone(), recording.take_addition());
        let own = recorded.settled + &recorded.ending;
        files.insert("play.json", self.with_whole_checksums(&own));
        recorded.files.iter().for_each(|(name, bytes)| _ = files.insert(name, bytes.to_vec()));
        let scratch = tempfile::tempdir().unwrap();
        let game = scratch.path().join("game");
        write_new_folder(&game, &files).unwrap();

        let mut command = Command::new(binary);
        command.arg(&game).args(["--headless", "--record"]).arg(scratch.path().join("play.json"));
        let ran = command.arg("--script").arg(game.join("play.json")).output().unwrap();
        let [log, told] = [ran.stdout, ran.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(Vec::from_iter(log.lines()), take_log(&mut play), "{}: {told}", self.name);
        assert_eq!(
            ran.status.code(),
            Some((play.errors().len() > 0).into()),
            "{}: {told}",
            self.name
        );
        // A run error gives the same status as a drift.
        let other = std::fs::read_to_string(scratch.path().join("play.json")).unwrap();
        assert!(!told.contains("differs from the recording"), "{}: {told}", self.name);
        assert_eq!(own, other, "{}: {told}", self.name);
    }

    /// Gives each `steps` of a recording the checksums of the whole state, which cover looks too.
    fn with_whole_checksums(&self, recording: &str) -> String {
        let mut recording: serde_json::Value = serde_json::from_str(recording).unwrap();
        let mut checksums = self.records[1..].iter().map(|it| format!("{:08x}", it.checksum));
        for entry in recording["script"].as_array_mut().unwrap() {
            if let Some(steps) = entry["steps"].as_u64() {
                let checksums = Vec::from_iter(checksums.by_ref().take(steps as usize));
                entry["checksums"] = checksums.join(" ").into();
            }
        }
        recording.to_string()
    }
}

#[test]
#[ignore = "it needs an optimised binary, in WIREPLAY_BINARY"]
fn another_build_gives_the_same_logs_and_checksums() {
    let binary = std::env::var("WIREPLAY_BINARY").expect("WIREPLAY_BINARY names a binary");
    let shipped =
        shipped_games().into_iter().map(|name| Trial::shipped(&name, seeds(1).start, 600));
    seeds(60).map(Trial::generated).chain(shipped).for_each(|trial| trial.check_replay_by(&binary));
}
