//! Turns a play into a test: a script, and the snapshot of its trace.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::history::{Act, Edit, Start, Tick};
use super::{Debugger, is_same_version};
use crate::base::words::count;
use crate::content::format::{MAX_FILE_BYTES, TraceLevel};
use crate::game::Play;
use crate::game::script::{Progress, Recording, Runner, Script};
use crate::lang::vm::trace::{TraceOptions, Tracer};

/// A trace that is longer than this is too long to review, so a lower level is kept.
const LONGEST_DETAILED: usize = 64 << 10;

/// All that making a test needs, which takes as long as playing it and so belongs on a thread.
pub struct TestPlan {
    start: Start,
    ticks: BTreeMap<u64, Tick>,
    scripted_until: u64,
    last: u64,
    was_reloaded: bool,
}

pub struct SavedTest {
    /// By name: the script, its snapshot, and the files that it names.
    pub files: Vec<(String, Arc<[u8]>)>,
    /// How the test differs from the play.
    pub cautions: Vec<String>,
}

impl Debugger {
    /// Plans a test of the play up to here, on the newest version of the game. If the play began
    /// with a script, `script` is that, read for the newest version.
    pub fn plan_test(&self, script: Option<Script>) -> Result<TestPlan, String> {
        if self.history.first() > 0 {
            return Err("this play is so long that its first steps have been dropped from the \
                 history; restart the game"
                .into());
        }
        let (last, start) = (self.step(), &self.history.start);
        Ok(TestPlan {
            start: Start { game: self.latest.clone(), script, ..start.clone() },
            ticks: self
                .history
                .ticks
                .range(..=last)
                .map(|(&at, tick)| (at, tick.clone()))
                .collect(),
            scripted_until: self.history.scripted_until,
            last,
            was_reloaded: !is_same_version(&start.game, &self.latest),
        })
    }
}

impl TestPlan {
    /// `stem` is the script's file name without `.json`.
    pub fn make(&self, stem: &str) -> Result<SavedTest, String> {
        let levels = [
            (TraceLevel::Changes, LONGEST_DETAILED),
            (TraceLevel::Events, LONGEST_DETAILED),
            (TraceLevel::Summary, MAX_FILE_BYTES),
        ];
        let made = levels.into_iter().find_map(|(level, most)| self.play(stem, level, most));
        made.ok_or_else(|| "this play is too long for a test; go back to an earlier step".into())
    }

    fn play(&self, stem: &str, level: TraceLevel, longest: usize) -> Option<SavedTest> {
        let Start { game, seed, saves, script } = &self.start;
        let tracer = Tracer::new(TraceOptions { level, ..TraceOptions::default() });
        let mut play = self.start.play(tracer);
        let mut recording =
            Recording::new(*seed, saves, game.catalog(), stem).ok()?.with_trace_level(level.name());
        let (mut runner, mut trace, mut cautions) =
            (script.clone().map(Runner::renewing), String::new(), Vec::new());
        let (mut text, mut files, nothing) = (String::new(), Vec::new(), Tick::default());
        for step in 0..=self.last {
            let tick = self.ticks.get(&step).unwrap_or(&nothing);
            if step > 0 {
                if step > self.scripted_until || !advance(&mut runner, &mut play, &mut recording) {
                    tick.inputs.iter().for_each(|input| play.queue(input.clone()));
                    Recording::step(Some(&mut recording), &mut play);
                }
                trace += &play.take_trace_snapshot();
            }
            for (_, edit) in &tick.pokes {
                let is_kept = self.set(edit, &mut play, &mut recording, &mut cautions);
                cautions.extend(is_kept.then(|| {
                    format!(
                        "you made the change `{}` during step {step}, but the test \
                         makes it after that step",
                        edit.note
                    )
                }));
            }
            for act in &tick.acts {
                match act {
                    Act::Set(edit) => _ = self.set(edit, &mut play, &mut recording, &mut cautions),
                    Act::EndScript => _ = advance(&mut runner, &mut play, &mut recording),
                    Act::Reload(_) => {}
                }
            }
            play.take_effects();
            let addition = recording.take_addition();
            text += &addition.settled;
            files.extend(addition.files);
            if trace.len() > longest || recording.is_full() {
                return None;
            }
        }
        play.end_summary();
        trace += &play.take_trace_snapshot();
        recording.add_recorded(&play);
        let last = recording.take_addition();
        text.extend([last.settled, last.ending]);
        if trace.len() > longest {
            return None;
        }
        if self.was_reloaded {
            cautions.push(
                "the game was reloaded during the play, so the test replays the player \
                 input against the files as they are now saved"
                    .into(),
            );
        }
        if play.errors().len() > 0 {
            cautions.push(format!(
                "the test will fail until {} fixed",
                match play.errors().len() {
                    1 => "its run error is".into(),
                    several => format!("its {} are", count(several, "run error")),
                }
            ));
        }
        let own = [("json", text), ("trace", trace)];
        files.splice(
            ..0,
            own.map(|(ending, text)| (format!("{stem}.{ending}"), text.into_bytes().into())),
        );
        Some(SavedTest { files, cautions })
    }

    /// Says whether a script can make the change.
    fn set(
        &self,
        edit: &Edit,
        play: &mut Play,
        recording: &mut Recording,
        cautions: &mut Vec<String>,
    ) -> bool {
        let script = edit.entry.as_ref().and_then(|entry| {
            let text = format!(r#"{{ "format": 1, "script": [{entry}] }}"#);
            Script::parse(&self.start.game, "an edit", &text).ok()
        });
        let Some(script) = script else {
            cautions.push(format!(
                "`{}` is left out of the test, because a script cannot make that change",
                edit.note
            ));
            return false;
        };
        advance(&mut Some(Runner::new(script)), play, recording);
        true
    }
}

/// Runs a script through its next step, and says whether it had one.
fn advance(runner: &mut Option<Runner>, play: &mut Play, recording: &mut Recording) -> bool {
    while let Some(running) = runner {
        match running.advance_recording(play, Some(recording)) {
            Ok(Progress::Stepped) => return true,
            Ok(Progress::Screenshot(_)) => {}
            Ok(Progress::Finished) | Err(_) => *runner = None,
        }
    }
    false
}
