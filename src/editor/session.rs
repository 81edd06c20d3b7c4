//! The game that runs beside the canvas, under its debugger.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::Editor;
use super::notices::Banner;
use crate::base::words::{capitalised, slug};
use crate::base::{Problem, Report};
use crate::content::format::Change;
use crate::content::format::{Folder, MAX_FILE_BYTES, decode_text};
use crate::game::Game;
use crate::game::script::Script;
use crate::platform::audio::Speaker;
use crate::platform::files::{DiskFolder, read_limited, save_changes};
use crate::tools::debug::{Bounds, Debugger, Focus, News, NodeName, SavedTest, Start};
use crate::world::Effect;

/// How much of a frame a search, or the playing of a script, may take.
const WORK_TIME: Duration = Duration::from_millis(40);
const NO_TEST: &str = "no test was saved";

#[derive(Default)]
pub struct Session {
    /// `None` until the saved files are free of errors.
    pub(super) debugger: Option<Debugger>,
    pub(super) is_muted: bool,
    pub(super) wants_picture: bool,
    seed: u64,
    script: Option<PathBuf>,
    pub(super) speaker: Speaker,
    pub(super) test_in_the_making: Option<JoinHandle<Result<SavedTest, String>>>,
}

impl Session {
    pub fn new(seed: u64, script: Option<PathBuf>) -> Self {
        Self { seed, script, ..Self::default() }
    }

    fn read_script(&self, game: &Game, folder: &DiskFolder) -> Result<Option<Script>, Report> {
        self.script.as_ref().map(|path| Script::open_in(game, path, Some(folder))).transpose()
    }

    /// Starts from step 0, with the script if there is one.
    pub fn start(&mut self, game: Game, folder: &DiskFolder) -> Result<(), Report> {
        let script = self.read_script(&game, folder)?;
        let start = script.map_or_else(|| Start::of(game, self.seed), Start::scripted);
        let kept = self.debugger.take().map(|old| (old.focus().clone(), old.breakpoints));
        let (focus, breakpoints) = kept.unwrap_or_default();
        let focus = Focus { instance: None, ..focus };
        let debugger =
            self.debugger.insert(Debugger::new(start, breakpoints, focus, Bounds::default()));
        let snapshot =
            |script: &Path| read_limited(&script.with_extension("trace"), MAX_FILE_BYTES).ok();
        if let Some(snapshot) = self.script.as_deref().and_then(snapshot) {
            debugger.expect_trace(&decode_text(&snapshot).text);
        }
        self.speaker.hush();
        Ok(())
    }

    /// Gives what the author should know. A script is read for one version, so it is played again.
    pub(super) fn reload(
        &mut self,
        game: Game,
        folder: &DiskFolder,
    ) -> Result<Vec<String>, Report> {
        match self.debugger.as_mut().filter(|debugger| !debugger.is_in_script()) {
            Some(debugger) => Ok(debugger.reload(game)),
            None => self.start(game, folder).map(|()| Vec::new()),
        }
    }

    /// Does what has been put off, and what the steps have asked for.
    pub(super) fn work(&mut self) {
        let Some(debugger) = &mut self.debugger else { return };
        let began = Instant::now();
        debugger.work(|| began.elapsed() < WORK_TIME);
        for effect in debugger.take_effects() {
            match effect {
                Effect::Sound(cue) if !self.is_muted => self.speaker.play(cue),
                Effect::ChoosePicture => self.wants_picture = !debugger.is_in_the_past(),
                _ => {}
            }
        }
    }

    pub(super) fn is_making_test(&self) -> bool {
        self.test_in_the_making.is_some()
    }
}

pub(super) fn first_error(report: &Report) -> String {
    let first = report.problems().iter().find(|problem| problem.is_error());
    first.map_or(String::new(), Problem::in_one_line)
}

impl Editor {
    pub(super) fn restart(&mut self) {
        let Some(game) = self.session.debugger.as_ref().map(|it| it.latest().clone()) else {
            return;
        };
        self.notices.banner = None;
        if let Err(report) = self.session.start(game, &self.project.folder) {
            self.notices.refuse(first_error(&report));
        }
    }

    pub(super) fn begin_test(&mut self, name: &str) -> Result<(), String> {
        let (session, stem) = (&mut self.session, slug(name));
        let debugger = session.debugger.as_ref().ok_or("The game is not running.")?;
        if name.trim().is_empty() {
            return Err("Give it a name.".into());
        }
        if self.project.folder.read(&format!("tests/{stem}.json")).is_ok() {
            return Err(format!("There is a tests/{stem}.json already."));
        }
        let script = session.read_script(debugger.latest(), &self.project.folder);
        let plan = debugger.plan_test(script.map_err(|report| first_error(&report))?)?;
        session.test_in_the_making = Some(thread::spawn(move || plan.make(&stem)));
        Ok(())
    }

    pub(super) fn finish_test(
        &mut self,
        made: Result<SavedTest, String>,
    ) -> Result<String, String> {
        let SavedTest { files, cautions } = made.map_err(|cause| format!("{NO_TEST}: {cause}"))?;
        let new = |(name, bytes): &(String, std::sync::Arc<[u8]>)| Change {
            path: format!("tests/{name}"),
            old: None,
            new: Some(bytes.to_vec()),
        };
        let changes: Vec<Change> = files.iter().map(new).collect();
        save_changes(&self.project.folder.path, &changes).map_err(|it| it.explained(NO_TEST))?;
        let saved = format!("Saved {} with its snapshot", changes[0].path);
        Ok([saved].into_iter().chain(cautions).collect::<Vec<_>>().join("; "))
    }

    /// Says whether the test that was in the making has been saved.
    pub(super) fn wait_for_test(&mut self) -> bool {
        let Some(thread) = self.session.test_in_the_making.take() else { return false };
        let made = thread.join().unwrap_or_else(|_| Err("the play failed".into()));
        let outcome = self.finish_test(made);
        self.notices.banner = Some(match &outcome {
            Ok(words) => Banner::good(words),
            Err(cause) => Banner::bad(capitalised(cause)),
        });
        outcome.is_ok()
    }

    pub(super) fn hear_debugger(&mut self) {
        if self.session.test_in_the_making.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait_for_test();
        }
        for news in self.session.debugger.as_mut().map(Debugger::take_news).unwrap_or_default() {
            match news {
                News::Stopped => self.go_to_stop(),
                News::Answer(answer) => {
                    let moment = self.session.debugger.as_ref().map(Debugger::moment);
                    self.notices.banner = Some(Banner::answer(answer, moment));
                }
                News::Rehearsed(None) => {
                    self.notices.banner =
                        Some(Banner::good("The script has played to its end, and passes"));
                }
                News::Rehearsed(Some((cause, node))) => {
                    self.notices.banner = Some(Banner::bad(cause));
                    node.iter().for_each(|node| self.reveal_node(node));
                }
            }
        }
    }

    pub(super) fn go_to_stop(&mut self) {
        let Some(debugger) = &mut self.session.debugger else { return };
        let Some(halt) = debugger.stop().map(|stop| &stop.halt) else { return };
        let node = NodeName::of(debugger.program(), halt.site);
        self.reveal_node(&node);
    }

    pub(super) fn tell_debugger(&mut self) {
        let Some(debugger) = &mut self.session.debugger else { return };
        let diagram = &self.graph.diagram;
        let graph = (!self.shows_game_file).then(|| (diagram.kind, diagram.name.as_str().into()));
        let trace = (self.panels.wants_trace() && !debugger.is_running()).then(Default::default);
        let is_profiled = self.panels.wants_profile();
        debugger.look_at(Focus { graph, trace, is_profiled, ..debugger.focus().clone() });
    }
}
