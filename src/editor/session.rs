//! The game that runs beside the canvas, under its debugger.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::notices::Banner;
use super::panels::ReportTab;
use super::{Command, Commands, style};
use crate::base::words::slug;
use crate::base::{Id, Problem, Report};
use crate::content::format::{Change, Folder, GraphKind, MAX_FILE_BYTES, decode_text};
use crate::game::Game;
use crate::game::script::Script;
use crate::lang::vm::watch::Instance;
use crate::platform::audio::Speaker;
use crate::platform::files::{DiskFolder, read_limited, save_changes};
use crate::tools::debug::{Bounds, Debugger, Focus, News, NodeName, SavedTest, Start, can_run};
use crate::tools::diagram::Diagram;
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
    test_thread: Option<JoinHandle<Result<SavedTest, String>>>,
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

    /// Returns notes for the author. A script is compiled for one version of the game, so if the
    /// timeline is inside it, it is played again.
    pub fn reload(&mut self, game: Game, folder: &DiskFolder) -> Result<Vec<String>, Report> {
        match self.debugger.as_mut().filter(|debugger| !debugger.is_in_script()) {
            Some(debugger) => Ok(debugger.reload(game)),
            None => self.start(game, folder).map(|()| Vec::new()),
        }
    }

    /// Continues a search or a script for a while, and carries out the steps' effects.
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
        self.test_thread.is_some()
    }

    pub(super) fn is_idle(&self) -> bool {
        self.debugger.as_ref().is_none_or(|it| !it.is_running() && it.busy_at().is_none())
    }

    pub(super) fn running(&mut self) -> Result<&mut Debugger, String> {
        self.debugger.as_mut().ok_or_else(|| "The game is not running".into())
    }

    pub(super) fn restart(&mut self, folder: &DiskFolder) -> Result<(), String> {
        let Some(debugger) = &self.debugger else { return Ok(()) };
        self.start(debugger.latest().clone(), folder).map_err(|report| first_error(&report))
    }

    pub(super) fn toggle_breakpoint(&mut self, node: NodeName) -> Result<(), String> {
        let breakpoints = &mut self.running()?.breakpoints;
        let condition = breakpoints.condition(&node).is_none().then(String::new);
        breakpoints.set(node, condition);
        Ok(())
    }

    pub(super) fn move_breakpoint(&mut self, from: NodeName, to: NodeName) {
        let Some(Debugger { breakpoints, .. }) = &mut self.debugger else { return };
        let condition = breakpoints.condition(&from).map(String::from);
        breakpoints.set(from, None);
        breakpoints.set(to, condition);
    }

    /// Selects an object or a cell. Returns a graph of it to open, unless it runs the open graph.
    pub(super) fn select(&mut self, instance: Option<Instance>) -> Option<(GraphKind, String)> {
        let debugger = self.debugger.as_mut()?;
        debugger.look_at(Focus { instance, ..debugger.focus().clone() });
        let (world, open) = (debugger.world(), debugger.activity().map(|(_, it)| it.graph));
        match instance? {
            Instance::Object(id)
                if open.is_some_and(|it| can_run(debugger.game(), world, id, it)) =>
            {
                None
            }
            Instance::Object(id) => {
                let first = world.catalog.kinds[world.objects.get(id)?.kind].components.first()?;
                let graph = &debugger.program().graphs[first.index()];
                Some((graph.kind, graph.name.to_string()))
            }
            Instance::Cell(at) => {
                let element = world.catalog.element_name(world.grid.read(Some(at)).element());
                Some((GraphKind::Element, element.to_string()))
            }
        }
    }

    /// Starts making a test on another thread.
    pub(super) fn begin_test(&mut self, name: &str, folder: &DiskFolder) -> Result<(), String> {
        let (debugger, stem) =
            (self.debugger.as_ref().ok_or("The game is not running.")?, slug(name));
        if name.trim().is_empty() {
            return Err("The test needs a name.".into());
        }
        if folder.read(&format!("tests/{stem}.json")).is_ok() {
            return Err(format!("tests/{stem}.json already exists."));
        }
        let script = self.read_script(debugger.latest(), folder);
        let plan = debugger.plan_test(script.map_err(|report| first_error(&report))?)?;
        self.test_thread = Some(thread::spawn(move || plan.make(&stem)));
        Ok(())
    }

    /// Waits for the test that is being made, if there is one, and saves it. Returns what to say.
    pub(super) fn wait_for_test(&mut self, folder: &DiskFolder) -> Option<Result<String, String>> {
        let made = self.test_thread.take()?.join();
        Some(save_test(made.unwrap_or_else(|_| Err("replaying the game failed".into())), folder))
    }

    /// Reports what has happened since the last frame.
    pub(super) fn poll(&mut self, folder: &DiskFolder, commands: &mut Commands) {
        if self.test_thread.as_ref().is_some_and(JoinHandle::is_finished) {
            commands
                .extend(self.wait_for_test(folder).map(|it| Command::Banner(Banner::outcome(&it))));
        }
        let Some(debugger) = &mut self.debugger else { return };
        let banner = |text, color| Command::Banner(Banner::new(text, color));
        for news in debugger.take_news() {
            match news {
                News::Stopped => {
                    let node =
                        debugger.stop().map(|it| NodeName::of(debugger.program(), it.halt.site));
                    commands.extend(node.map(Command::RevealNode));
                }
                News::Answer(answer) => {
                    commands.push(Command::Banner(Banner::answer(answer, debugger.moment())));
                }
                News::ScriptEnded(None) => {
                    commands.push(banner(
                        "The script played to its end, and passed".into(),
                        style::GOOD,
                    ));
                }
                News::ScriptEnded(Some((cause, node))) => {
                    commands.push(banner(cause, style::ERROR));
                    commands.extend(node.map(Command::RevealNode));
                }
            }
        }
    }

    /// Tells the debugger what is on screen, so that it records only that.
    pub(super) fn set_focus(&mut self, diagram: Option<&Diagram>, tab: Option<ReportTab>) {
        let Some(debugger) = &mut self.debugger else { return };
        let graph = diagram.map(|it| (it.kind, it.name.as_str().into()));
        let is_profiled = tab == Some(ReportTab::Profile);
        let is_traced = tab == Some(ReportTab::Trace);
        let trace = (is_traced && !debugger.is_running()).then(Default::default);
        debugger.look_at(Focus { graph, trace, is_profiled, ..debugger.focus().clone() });
    }
}

pub(super) fn first_error(report: &Report) -> String {
    let first = report.problems().iter().find(|problem| problem.is_error());
    first.map_or(String::new(), Problem::in_one_line)
}

fn save_test(made: Result<SavedTest, String>, folder: &DiskFolder) -> Result<String, String> {
    let SavedTest { files, cautions } = made.map_err(|cause| format!("{NO_TEST}: {cause}"))?;
    let changes = Vec::from_iter(files.iter().map(|(name, bytes)| Change {
        path: format!("tests/{name}"),
        old: None,
        new: Some(bytes.to_vec()),
    }));
    save_changes(&folder.path, &changes).map_err(|it| it.explained(NO_TEST))?;
    let saved = format!("Saved {} with its snapshot", changes[0].path);
    Ok([saved].into_iter().chain(cautions).collect::<Vec<_>>().join("; "))
}
