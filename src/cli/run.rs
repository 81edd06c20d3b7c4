//! `wireplay run`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::games::{self, Found};
use super::{Ending, Refusal, exit_status, terminal};
use crate::base::words::count;
use crate::game::Play;
use crate::host::OutputFile;
use crate::script::{Progress, Runner, Script};
use crate::vm::trace::TraceOptions;
use crate::window::{self, Host};
use crate::world::Effect;

/// Plays a game, in a window or with none
#[derive(clap::Args, Clone)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[arg(default_value = games::DEFAULT, help = games::HELP)]
    game: PathBuf,
    /// Run with no window, as fast as possible: step 0, the script, and then --steps more
    #[arg(long)]
    headless: bool,
    /// Stop this many steps after the script, or after the start
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The seed of the random numbers [default: the script's; else 0, or a new one in a window]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play this script's inputs and run its checks
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Write a readable trace of what runs
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write a PNG of the game after its last step; needs no display
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  wireplay run my-game
  wireplay run my-game --headless --steps 60 --trace trace.txt --screenshot last.png";

pub fn run(arguments: Arguments) -> Result<Ending, Refusal> {
    let found = games::find(&arguments.game)?;
    let has_no_display = cfg!(all(unix, not(target_os = "macos")))
        && ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .all(|name| std::env::var_os(name).is_none_or(|value| value.is_empty()));
    let is_headless = arguments.headless || (arguments.screenshot.is_some() && has_no_display);
    let mut run = Run::start(&found, &arguments, is_headless)?;
    if is_headless {
        while run.step() {}
        return run.end();
    }
    let window::NoWindow = window::play(run);
    let help = "to run the game without a window, add `--headless`".to_string();
    Err(Refusal::with_help("cannot open a window: there is no display, or it has no OpenGL", help))
}

/// A play with its script, and where its output goes.
struct Run {
    play: Play,
    script: Option<Runner>,
    /// After the script; `None` to go on until the window is closed.
    steps_left: Option<u64>,
    trace: Option<OutputFile>,
    screenshot: Option<OutputFile>,
    errors_told: usize,
    has_failed: bool,
    /// Why the run cannot go on or its output is incomplete.
    refusal: Option<Refusal>,
    is_output_closed: bool,
    wants_picture: bool,
}

impl Run {
    fn start(found: &Found, arguments: &Arguments, is_headless: bool) -> Result<Self, Refusal> {
        let game = found.load()?;
        terminal::report(game.warnings());
        let script = arguments
            .script
            .as_ref()
            .map(|file| Script::open_in(&game, file, found.on_disk()))
            .transpose()?;
        script.iter().for_each(|script| terminal::report(script.warnings()));
        let create = |path: &Option<PathBuf>| {
            path.as_ref().map(|path| output(path, found, arguments)).transpose()
        };
        let (trace, screenshot) = (create(&arguments.trace)?, create(&arguments.screenshot)?);
        let fresh_seed = || {
            SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(0, |time| time.as_micros() as u64 % 1_000_000_000)
        };
        let seed = arguments
            .seed
            .or(script.as_ref().map(Script::seed))
            .unwrap_or_else(|| if is_headless { 0 } else { fresh_seed() });
        let mut run = Self {
            play: if trace.is_some() {
                game.start_traced(
                    seed,
                    script
                        .as_ref()
                        .map_or(TraceOptions::default(), |script| script.trace_options().clone()),
                )
            } else {
                game.start(seed)
            },
            script: script.map(Runner::new),
            steps_left: arguments.steps.or(is_headless.then_some(0)),
            trace,
            screenshot,
            errors_told: 0,
            has_failed: false,
            refusal: None,
            is_output_closed: false,
            wants_picture: false,
        };
        run.deliver();
        Ok(run)
    }

    /// Runs the script up to its next step, or else one more step. Gives false at the end.
    fn advance(&mut self) -> bool {
        match self.script.as_mut().map(|script| script.advance(&mut self.play)) {
            Some(Ok(Progress::Stepped | Progress::Screenshot(_))) => return true,
            Some(Err(problem)) => {
                self.deliver();
                terminal::problem(&problem);
                self.has_failed = true;
                return false;
            }
            Some(Ok(Progress::Finished)) | None => self.script = None,
        }
        if self.steps_left == Some(0) {
            return false;
        }
        self.steps_left = self.steps_left.map(|steps| steps - 1);
        self.play.step();
        true
    }

    /// Hands on what the play has given since the last time.
    fn deliver(&mut self) {
        for effect in self.play.take_effects() {
            match effect {
                Effect::Log(lines) => self.is_output_closed |= !terminal::print(&lines),
                Effect::ChoosePicture => self.wants_picture = self.script.is_none(),
            }
        }
        for (problem, _) in self.play.errors().skip(self.errors_told) {
            if self.errors_told < crate::base::Diagnostics::MOST_SHOWN {
                terminal::problem(problem);
            }
            self.errors_told += 1;
        }
        if let Some(Err(cause)) =
            self.trace.as_mut().map(|file| file.write(self.play.take_trace().as_bytes()))
        {
            (self.trace, self.refusal) = (None, Some(cause.into()));
        }
    }

    fn end(&mut self) -> Result<Ending, Refusal> {
        let errors: u64 = self.play.errors().map(|(_, times)| times).sum();
        if errors > 0 {
            let places = count(self.play.errors().len(), "place");
            terminal::tell(&format!("{}, in {places}", count(errors as usize, "run error")));
        }
        self.trace.take().map(OutputFile::finish).transpose()?;
        if let Some(mut file) = self.screenshot.take() {
            file.write(&self.play.screenshot().to_png())?;
            file.finish()?;
        }
        self.refusal.take().map_or(
            Ok(if self.has_failed || errors > 0 { Ending::Failed } else { Ending::Passed }),
            Err,
        )
    }
}

impl Host for Run {
    fn play(&mut self) -> &mut Play {
        &mut self.play
    }

    fn step(&mut self) -> bool {
        let goes_on = self.advance();
        self.deliver();
        // With no reader and no file to write, the rest of the run would be for no one.
        let is_unheard = self.is_output_closed && self.trace.is_none() && self.screenshot.is_none();
        goes_on && self.refusal.is_none() && !is_unheard
    }

    fn take_picture_request(&mut self) -> bool {
        std::mem::take(&mut self.wants_picture)
    }

    fn finish(&mut self) -> u8 {
        exit_status(self.end())
    }
}

/// Opens an output file before the game runs, so that a bad path costs no play.
fn output(path: &Path, found: &Found, arguments: &Arguments) -> Result<OutputFile, Refusal> {
    let is_script = arguments.script.iter().any(|script| {
        path.canonicalize()
            .is_ok_and(|real| script.canonicalize().is_ok_and(|script| script == real))
    });
    if is_script || found.on_disk().is_some_and(|folder| folder.is_source(path)) {
        let message = format!("{} is one of the files that this run reads", path.display());
        return Err(Refusal::with_help(message, "write to another file".to_string()));
    }
    Ok(OutputFile::create(path)?)
}
