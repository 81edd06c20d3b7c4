//! Checks a replay against its recording, step by step.

use std::sync::Arc;

use super::journal::Journal;
use super::runner::{Progress, Runner};
use super::{Command, drift};
use crate::base::{Diagnostic, IS_WEB_PLAYER, Problem, Span};
use crate::game::Play;

/// The most steps that are played on to see what a drift has changed. Only a time of no change has a longer entry.
const FURTHEST_AHEAD: u64 = 600;

type Checked = Result<(), Box<Problem>>;

impl Runner {
    /// The first drift that a [renewing](Self::renewing) runner has played past.
    pub fn drift(&self) -> Option<&Problem> {
        self.drift.as_deref()
    }

    fn needs_journal(&self) -> bool {
        let has_older_form = self.script.last_older_form.is_some_and(|last| self.next <= last);
        self.recorded < self.script.recorded.len() || (has_older_form && self.renewal.is_some())
    }

    pub(super) fn begin_replay(&mut self, play: &Play) -> Checked {
        self.journal = self.needs_journal().then(|| Journal::start(play.world()));
        self.check_step(play)
    }

    /// Checks the step that has just run.
    pub(super) fn check_step(&mut self, play: &Play) -> Checked {
        let (commands, step) = (Arc::clone(&self.script.commands), play.steps());
        if let (Some((Command::OlderForm(older), _)), 1..) =
            (commands.get(self.next), self.steps_taken)
        {
            if let Some((renewal, journal)) =
                self.renewal.as_mut().zip(self.journal.as_mut()).filter(|_| !IS_WEB_PLAYER)
            {
                renewal.add_step(journal, play.world());
            }
            if !self.has_drifted
                && let Err(drift) = older.check(self.steps_taken, play.world())
            {
                self.report(|_| drift)?;
            }
        }
        match (&self.journal, self.script.recorded.get(self.recorded)) {
            (Some(Journal { checksums, .. }), Some(recorded))
                if recorded.checksums.steps.contains(&step)
                    && recorded.checksums.of_step(step) != checksums.of_step(step) =>
            {
                self.report(|runner| runner.explain(play))
            }
            _ => Ok(()),
        }
    }

    /// Checks the steps since the last `recorded` entry against the one at `entry`.
    pub(super) fn check_entry(&mut self, entry: Span, play: &Play) -> Checked {
        let all = Arc::clone(&self.script.recorded);
        let (recorded, world) = (&all[self.recorded], play.world());
        let Some(journal) = &self.journal else { return Ok(()) };
        let (steps, found) = (&recorded.checksums.steps, &journal.checksums.steps);
        if steps != found {
            let [steps, found] = [steps, found].map(|it| format!("{}..{}", it.start, it.end - 1));
            let message = format!(
                "this entry is for steps {steps}, but the script has just run steps {found}"
            );
            let mut diagnostic = Diagnostic::error(recorded.span, message);
            diagnostic
                .help("after changing a recording's steps, renew it with `wireplay test --update`");
            self.report(|_| diagnostic)?;
        } else if recorded.checksums != journal.checksums {
            self.report(|runner| runner.explain(play))?;
        } else if !IS_WEB_PLAYER && let Some(drift) = drift::by_names(recorded, journal, world) {
            self.report(|_| drift)?;
        }
        if let Some(journal) = &mut self.journal {
            if let Some(renewal) = self.renewal.as_mut().filter(|_| !IS_WEB_PLAYER) {
                renewal.renew_entry(entry, recorded, journal, world);
            }
            journal.start_next();
        }
        self.recorded += 1;
        if !self.needs_journal() {
            self.journal = None;
        }
        Ok(())
    }

    /// Lets a renewal replace the next command, if that is in the older form. It comes before each of its steps, and after the last.
    pub(super) fn carry_over(&mut self, has_ended: bool, play: &Play) {
        let older_form = |at: usize| match self.script.commands.get(at)? {
            (Command::OlderForm(older), entry) => Some((older, *entry)),
            _ => None,
        };
        let (Some((older, entry)), Some(renewal), Some(journal)) =
            (older_form(self.next), &mut self.renewal, &mut self.journal)
        else {
            return;
        };
        if self.steps_taken == 0 {
            renewal.begin_older_form(entry, older.note.as_deref());
        }
        if has_ended && self.script.last_older_form == Some(self.next) {
            renewal.add_recorded(journal, play.world());
        }
        if has_ended {
            renewal.end_older_form(older_form(self.next + 1).map(|(_, entry)| entry));
        }
    }

    /// Keeps the first drift. It ends the script, unless that is being renewed.
    fn report(&mut self, explain: impl FnOnce(&Self) -> Diagnostic) -> Checked {
        if std::mem::replace(&mut self.has_drifted, true) {
            return Ok(());
        }
        let problem = self.script.problem(explain(self));
        self.drift = Some(problem.clone());
        if self.renewal.is_some() { Ok(()) } else { Err(problem) }
    }

    /// An entry tells how things stood at its end, so a copy of the play goes on to there.
    fn explain(&self, play: &Play) -> Diagnostic {
        let (recorded, step) = (&self.script.recorded[self.recorded], play.steps());
        let Some(journal) = self.journal.as_ref().filter(|_| !IS_WEB_PLAYER) else {
            return drift::at_step(step, recorded.span, &[]);
        };
        let in_step = journal.tracker.labels_since(step, play.world());
        let last =
            Some(recorded.checksums.steps.end - 1).filter(|last| last - step <= FURTHEST_AHEAD);
        let (mut runner, mut copy) = (Runner { renewal: None, ..self.clone() }, play.fork());
        while copy.steps() < last.unwrap_or(step)
            && runner.advance(&mut copy).is_ok_and(|progress| progress != Progress::Finished)
        {
        }
        let changes = runner.journal.map(|journal| journal.changes(copy.world()));
        drift::explain(
            step,
            recorded,
            &changes.unwrap_or_default(),
            &in_step,
            self.script.game.catalog(),
        )
    }
}
