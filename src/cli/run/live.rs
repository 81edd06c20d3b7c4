//! A run in a window: it reloads saved files, and tells the author how that went.

use std::time::{Duration, Instant};

use super::playback::Playback;
use crate::base::words::{count, grouped, printable};
use crate::base::{Problem, Report};
use crate::cli::{exit_status, terminal};
use crate::game::save_store::Note;
use crate::game::{Game, Play};
use crate::platform::files::{DiskFolder, GameWatcher, Reads};
use crate::platform::window::{App, Notice};
use crate::world::Input;

/// The most problems or notes in one banner; the terminal has them all.
const MOST_LISTED: usize = 3;
/// How long a run error stays in view after it last happened.
const ERROR_TIME: Duration = Duration::from_secs(10);

pub struct Live {
    playback: Playback,
    watcher: Option<GameWatcher>,
    /// A newly loaded version that waits for the script to end, since a script is checked against one version.
    waiting: Option<Game>,
    reload_error: Option<Notice>,
    /// What last happened, and until when it is shown.
    news: Option<(Notice, Instant)>,
    /// How many run errors there have been, and when the last was.
    errors: (u64, Instant),
}

impl Live {
    pub fn new(playback: Playback, folder: Option<DiskFolder>, reads: Reads) -> Self {
        let watcher = folder.map(|folder| GameWatcher::start(folder, reads));
        Self {
            playback,
            watcher,
            waiting: None,
            reload_error: None,
            news: None,
            errors: (0, Instant::now()),
        }
    }

    fn announce(&mut self, title: String, notes: Vec<String>) {
        let lines = notes.iter().map(|note| format!("\n  {}", printable(note)));
        terminal::tell(&(title.to_lowercase() + &String::from_iter(lines)));
        let time = Duration::from_millis(if notes.is_empty() { 1200 } else { 6000 });
        let lines = listed(notes.len(), notes.into_iter());
        self.news = Some((Notice { title, lines, is_error: false }, Instant::now() + time));
    }

    fn refuse(&mut self, report: &Report) {
        terminal::report(report);
        terminal::tell("not reloaded: the last version without errors keeps running");
        let errors = report.problems().iter().filter(|problem| problem.is_error());
        let title = format!(
            "Not reloaded: {}. The last version without errors keeps running.",
            count(report.errors, "error")
        );
        let lines = listed(report.errors, errors.map(in_brief));
        self.reload_error = Some(Notice { title, lines, is_error: true });
    }

    fn run_errors(&mut self) -> Option<Notice> {
        let play = &self.playback.play;
        let total = play.errors().map(|(_, times)| times).sum();
        if total != self.errors.0 {
            self.errors = (total, Instant::now());
        }
        let line = |(problem, times): (&Problem, u64)| match times {
            1 => in_brief(problem),
            _ => format!("{}  ×{}", in_brief(problem), grouped(times)),
        };
        let title = if play.errors().len() == 1 { "Run error" } else { "Run errors" }.into();
        (total > 0 && self.errors.1.elapsed() < ERROR_TIME).then(|| Notice {
            title,
            lines: listed(play.errors().len(), play.errors().map(line)),
            is_error: true,
        })
    }
}

fn listed(total: usize, lines: impl Iterator<Item = String>) -> Vec<String> {
    let more =
        (total > MOST_LISTED).then(|| format!("and {} more in the terminal", total - MOST_LISTED));
    lines.take(MOST_LISTED).chain(more).collect()
}

fn in_brief(problem: &Problem) -> String {
    let node = problem.node.as_ref().map_or(String::new(), |node| format!(", node {node}"));
    let help = problem.help.as_ref().map_or(String::new(), |help| format!(" — {help}"));
    format!("{}{node}: {}{help}", problem.location(), problem.message)
}

impl App for Live {
    fn play(&self) -> &Play {
        &self.playback.play
    }

    fn receive(&mut self, input: Input) {
        if !self.playback.is_scripted() {
            self.playback.play.queue(input);
        }
    }

    fn begin_frame(&mut self) {
        match self.watcher.as_ref().and_then(GameWatcher::poll) {
            Some(Ok(game)) => {
                terminal::report(game.warnings());
                (self.waiting, self.reload_error) = (Some(game), None);
            }
            Some(Err(report)) => self.refuse(&report),
            None => {}
        }
        let notes = std::mem::take(&mut self.playback.persistence.notes);
        if let Some(&Note { title, is_error, .. }) = notes.iter().max_by_key(|note| note.is_error) {
            let lines = listed(notes.len(), notes.into_iter().map(|note| note.line));
            let until = Instant::now() + if is_error { ERROR_TIME } else { ERROR_TIME / 3 };
            self.news = Some((Notice { title: title.into(), lines, is_error }, until));
        }
        if let Some(game) = self.waiting.take_if(|_| !self.playback.is_scripted()) {
            let notes = self.playback.reload(&game);
            self.announce(format!("Reloaded after step {}", self.play().steps()), notes);
        }
    }

    fn restart(&mut self) {
        let game = self.waiting.take().unwrap_or_else(|| self.play().game().clone());
        let notes = self.playback.restart(&game);
        self.announce("Restarted".into(), notes);
    }

    fn step(&mut self) -> bool {
        self.playback.step()
    }

    fn take_picture_request(&mut self) -> bool {
        std::mem::take(&mut self.playback.wants_picture)
    }

    fn notices(&mut self) -> Vec<Notice> {
        self.news.take_if(|(_, until)| *until < Instant::now());
        [self.reload_error.clone(), self.run_errors(), self.news.clone().map(|(notice, _)| notice)]
            .into_iter()
            .flatten()
            .collect()
    }

    fn finish(&mut self) -> u8 {
        exit_status(self.playback.finish())
    }
}
