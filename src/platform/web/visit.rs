//! A play in a web page, and the handling of its effects.

use std::time::Duration;

use super::saves::LocalStorage;
use super::sound::Speaker;
use super::{console, page};
use crate::base::words::slug;
use crate::base::{Diagnostics, Problem};
use crate::game::save_store::{Note, SaveStore};
use crate::game::{Game, Play};
use crate::platform::window::{App, Notice, now};
use crate::world::{Effect, Input};

const NOTICE_TIME: Duration = Duration::from_secs(10);
/// Keeps a runaway game from burying its player in downloads.
const MOST_PICTURES: usize = 1000;

pub struct Visit {
    play: Play,
    seed: u64,
    saves: SaveStore<LocalStorage>,
    speaker: Speaker,
    wants_picture: bool,
    pictures_saved: usize,
    /// What last went wrong, and until when it is shown.
    notice: Option<(Notice, Duration)>,
}

impl Visit {
    pub fn new(game: &Game) -> Self {
        let seed = now().as_micros() as u64 % 1_000_000_000;
        let names = &game.catalog().saved;
        let former = names.former_id.as_deref().map(LocalStorage::of_game);
        let (saves, values) =
            SaveStore::open(LocalStorage::of_game(&names.id), former, game.catalog());
        let mut visit = Self {
            play: Play::new(game, seed, values, None),
            seed,
            saves,
            speaker: Speaker::default(),
            wants_picture: false,
            pictures_saved: 0,
            notice: None,
        };
        visit.tell_of_saves();
        visit
    }

    fn tell_of_saves(&mut self) {
        // A remark names items that only the console can reach.
        let (errors, remarks): (Vec<Note>, Vec<Note>) =
            self.saves.take_notes().partition(|note| note.is_error);
        remarks.iter().for_each(|note| page::tell("warn", &note.line));
        let title = errors.first().map_or("", |note| note.title);
        self.warn(title, errors.into_iter().map(|note| note.line).collect());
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
            _ => Err(format!(
                "a game can save at most {MOST_PICTURES} pictures until the page is reloaded"
            )),
        };
        if let Err(cause) = outcome {
            self.saves.note_failure(name);
            self.warn("The picture could not be saved", vec![cause]);
        }
    }

    pub fn write_saves(&mut self) {
        self.saves.write_now(&mut self.play);
        self.tell_of_saves();
    }
}

impl App for Visit {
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
        self.saves.inform(&mut self.play);
        self.play.step();
        let effects = self.play.take_effects();
        self.deliver(effects);
        self.saves.write_soon(&mut self.play);
        self.tell_of_saves();
        !self.play.world().scenes.has_quit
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
