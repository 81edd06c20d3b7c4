//! A play in a page, and where what it gives goes.

use std::time::Duration;

use super::saves::Saves;
use super::sound::Speaker;
use super::{console, page};
use crate::base::words::slug;
use crate::base::{Diagnostics, Problem};
use crate::game::{Game, Play};
use crate::window::{Host, Notice, now};
use crate::world::{Effect, Input};

const NOTICE_TIME: Duration = Duration::from_secs(10);
/// Keeps a runaway game from burying its player in downloads.
const MOST_PICTURES: usize = 1000;

pub struct Visit {
    play: Play,
    seed: u64,
    saves: Saves,
    speaker: Speaker,
    wants_picture: bool,
    pictures_saved: usize,
    /// What last went wrong, and until when it is shown.
    notice: Option<(Notice, Duration)>,
}

impl Visit {
    pub fn new(game: &Game) -> Self {
        let seed = now().as_micros() as u64 % 1_000_000_000;
        let (saves, values, problems) = Saves::open(game.catalog());
        let mut visit = Self {
            play: Play::new(game, seed, values, None),
            seed,
            saves,
            speaker: Speaker::default(),
            wants_picture: false,
            pictures_saved: 0,
            notice: None,
        };
        visit.warn("Saves", problems);
        visit
    }

    fn warn(&mut self, title: &str, mut lines: Vec<String>) {
        lines.iter().for_each(|line| page::tell("warn", line));
        lines.truncate(3);
        if !lines.is_empty() {
            let notice = Notice { title: title.into(), lines, is_error: true };
            self.notice = Some((notice, now() + NOTICE_TIME));
        }
    }

    fn deliver(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::Log(lines) => page::tell("log", lines.trim_end_matches('\n')),
                Effect::ChoosePicture => self.wants_picture = true,
                Effect::Sound(cue) => self.speaker.play(cue),
                Effect::SavePicture { name, png } => self.download(&name, &png),
                Effect::Quit | Effect::Action { .. } => {}
            }
        }
        let places = self.play.errors().len();
        let new = Vec::from_iter(self.play.take_new_errors());
        let room = Diagnostics::MOST_SHOWN.saturating_sub(places - new.len());
        let lines = new.into_iter().take(room).map(Problem::in_one_line).collect();
        self.warn("Run error", lines);
    }

    fn download(&mut self, name: &str, png: &[u8]) {
        self.pictures_saved += 1;
        let outcome = match self.pictures_saved {
            ..=MOST_PICTURES => page::ask("download", &format!("{}.png", slug(name)), png),
            _ => Err(format!("one visit saves at most {MOST_PICTURES} pictures")),
        };
        self.warn("Picture not saved", Vec::from_iter(outcome.err()));
    }

    fn write_saves(&mut self) {
        let problems = self.saves.write(&mut self.play);
        self.warn("Saves", problems);
    }
}

impl Host for Visit {
    fn play(&self) -> &Play {
        &self.play
    }

    fn begin_frame(&mut self) {
        let effects = console::serve(&mut self.play);
        self.deliver(effects);
        self.speaker.feed();
    }

    fn receive(&mut self, input: Input) {
        self.play.queue(input);
    }

    fn restart(&mut self) {
        self.write_saves();
        let saved = self.play.world().saves.values.clone();
        self.play = Play::new(self.play.game(), self.seed, saved, None);
        self.speaker = Speaker::default();
    }

    fn notices(&mut self) -> Vec<Notice> {
        self.notice.take_if(|(_, until)| *until < now());
        self.notice.iter().map(|(notice, _)| notice.clone()).collect()
    }

    fn step(&mut self) -> bool {
        self.play.step();
        let effects = self.play.take_effects();
        self.deliver(effects);
        if self.saves.is_rested() {
            self.write_saves();
        }
        !self.play.world().stage.has_quit
    }

    fn take_picture_request(&mut self) -> bool {
        std::mem::take(&mut self.wants_picture)
    }

    fn finish(&mut self) -> u8 {
        self.write_saves();
        page::tell("ended", "");
        0
    }
}
