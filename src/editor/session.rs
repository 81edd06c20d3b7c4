//! The game that runs beside the canvas, under its debugger.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::mode::Mode;
use super::notices::Banner;
use super::panels::ReportTab;
use super::testing::TestAction;
use super::{Command, Commands, style};
use crate::base::{Id, Problem, Report, parallel};
use crate::content::format::{Change, GraphKind, decode_text};
use crate::game::Game;
use crate::lang::vm::watch::Instance;
use crate::platform::audio::Speaker;
use crate::platform::files::{DiskFolder, save_changes};
use crate::tools::debug::{Bounds, Debugger, Focus, News, NodeName, SavedTest, Start, can_run};
use crate::tools::diagram::Diagram;
use crate::tools::testing::files::free_stem;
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
    pub(super) mode: Mode,
    /// The last version of the saved files that had no errors.
    saved: Option<Game>,
    pub(super) speaker: Speaker,
    /// With the path of the script that it is making.
    test_thread: Option<(String, JoinHandle<Result<SavedTest, String>>)>,
}

impl Session {
    pub fn new(seed: u64, script: Option<PathBuf>) -> Self {
        Self { seed, mode: script.map_or(Mode::Free, Mode::Script), ..Self::default() }
    }

    /// Starts the saved game from step 0, with the script if there is one.
    pub fn start(&mut self, game: Game, folder: &DiskFolder) -> Result<(), Report> {
        self.saved = Some(game.clone());
        self.begin(self.mode.clone(), game, folder)
    }

    /// Starts any version of the game from step 0. If the mode's script has errors, nothing changes.
    pub(super) fn play(
        &mut self,
        mode: Mode,
        game: Game,
        folder: &DiskFolder,
    ) -> Result<(), String> {
        self.begin(mode, game, folder).map_err(|report| first_error(&report))
    }

    pub(super) fn play_freely(&mut self, folder: &DiskFolder) -> Result<(), String> {
        self.mode = Mode::Free;
        self.restart(folder)
    }

    fn begin(&mut self, mode: Mode, game: Game, folder: &DiskFolder) -> Result<(), Report> {
        let script = mode.read_script(&game, folder)?;
        let start = script.map_or_else(|| Start::of(game, self.seed), Start::scripted);
        let kept = self.debugger.take().map(|old| (old.focus().clone(), old.breakpoints));
        let (focus, breakpoints) = kept.unwrap_or_default();
        let focus = Focus { instance: None, ..focus };
        let debugger =
            self.debugger.insert(Debugger::new(start, breakpoints, focus, Bounds::default()));
        if let Some(snapshot) = mode.read_snapshot("trace") {
            debugger.expect_trace(&decode_text(&snapshot).text);
        }
        self.mode = mode.clone();
        debugger.expect_pictures(move |label| mode.read_snapshot(&format!("{label}.png")));
        self.speaker.hush();
        Ok(())
    }

    /// Returns notes for the author. A script is compiled for one version of the game, so if the
    /// timeline is inside it, it is played again.
    pub fn reload(&mut self, game: Game, folder: &DiskFolder) -> Result<Vec<String>, Report> {
        self.saved = Some(game.clone());
        if let Mode::Test(_, files) = &mut self.mode {
            *files = Arc::new(folder.clone());
        }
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
        // A test may have been played on unsaved files, which free play is not.
        let saved = self.saved.as_ref().filter(|_| matches!(self.mode, Mode::Free));
        self.play(self.mode.clone(), saved.unwrap_or(debugger.latest()).clone(), folder)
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
        let debugger = self.debugger.as_ref().ok_or("The game is not running.")?;
        let stem = free_stem(folder, "tests", name)?;
        let script = self.mode.read_script(debugger.latest(), folder);
        let plan = debugger.plan_test(script.map_err(|report| first_error(&report))?)?;
        self.test_thread =
            Some((format!("tests/{stem}.json"), parallel::spawn(move || plan.make(&stem))));
        Ok(())
    }

    /// Waits for the test that is being made, if there is one, and saves it. Returns what to say.
    pub(super) fn wait_for_test(&mut self, folder: &DiskFolder) -> Option<Result<String, String>> {
        let made = self.test_thread.take()?.1.join();
        Some(save_test(made.unwrap_or_else(|_| Err("replaying the game failed".into())), folder))
    }

    /// Reports what has happened since the last frame.
    pub(super) fn poll(&mut self, folder: &DiskFolder, commands: &mut Commands) {
        let finished = self.test_thread.as_ref().filter(|(_, thread)| thread.is_finished());
        if let Some(script) = finished.map(|(script, _)| script.clone())
            && let Some(outcome) = self.wait_for_test(folder)
        {
            commands.push(Command::Banner(Banner::outcome(&outcome)));
            commands.extend(outcome.is_ok().then_some(Command::Test(TestAction::Add(script))));
            if outcome.is_ok() && matches!(self.mode, Mode::Recording) {
                self.mode = Mode::Free;
            }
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
