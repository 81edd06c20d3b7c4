//! Scripts: inputs and checks that play a game with no player.
//!
//! It never knows where a script is stored, or who reads its results.

mod attachments;
mod calls;
mod cells;
mod checksums;
mod conditions;
mod coverage;
mod drift;
mod journal;
mod load;
mod older_form;
mod recording;
mod renewal;
mod replay;
mod runner;

use std::sync::Arc;

pub use conditions::Condition;
pub use coverage::{GraphCoverage, coverage, tally};
pub use load::check_filters;
pub use recording::Recording;
pub use runner::{Progress, Runner};

use crate::base::{FileId, GraphId, Problem, Report, Span};
use crate::content::format::{Button, Folder, Spanned, TraceLevel};
use crate::game::{Game, Play};
use crate::lang::program::Program;
use crate::lang::vm::trace::{TraceOptions, Tracer};
use crate::world::{Input, SavedValues};

/// A script that has been checked against one game.
#[derive(Clone)]
pub struct Script {
    game: Game,
    /// Its expressions, each as a function.
    pub(crate) program: Arc<Program>,
    /// Each with the entry that it comes from.
    commands: Arc<Vec<(Command, Span)>>,
    /// One for each [`Command::Recorded`].
    recorded: Arc<[journal::Recorded]>,
    /// The position of the last [`Command::OlderForm`].
    last_older_form: Option<usize>,
    file: FileId,
    always: Arc<[Condition]>,
    trace: TraceOptions,
    /// Whether it says what its trace shows.
    has_trace_entry: bool,
    seed: u64,
    pub(crate) saves: SavedValues,
    warnings: Report,
}

#[derive(Debug)]
enum Command {
    Steps(u64),
    /// The steps since the last of these must have been as they were recorded.
    Recorded,
    OlderForm(older_form::OlderForm),
    /// Starts or stops the trace.
    Trace(bool),
    Screenshot(String),
    Input(Input),
    Pointer(Position, fn([f64; 2], Button) -> Input, Button),
    /// Presses and releases at one position, even if what was there moves.
    Click(Position, Button),
    /// Fails unless the condition holds within so many steps; an `expect` has none.
    Check(Box<Check>, Option<u64>),
    Call(Box<calls::CallCommand>),
    Print(GraphId),
    Cells(cells::CellCommand),
    Set {
        assignment: GraphId,
        note: String,
    },
    Send {
        event: String,
        target: Option<GraphId>,
        values: GraphId,
    },
}

#[derive(Debug)]
struct Check {
    condition: GraphId,
    text: Spanned<String>,
}

#[derive(Clone, Copy, Debug)]
enum Position {
    At([f64; 2]),
    /// The function gives a vector or an object, when the command's turn comes.
    Computed(GraphId),
}

impl Script {
    /// Reads a script for `game` from JSON text. Messages call its file `name`.
    ///
    /// # Errors
    /// Gives every error in it at once. A script that names other files needs [`Script::open`].
    pub fn parse(game: &Game, name: &str, json: &str) -> Result<Script, Report> {
        let no_file = |_: &str| Err("this script has no folder".into());
        Self::load(game, name.into(), Ok(json.into()), Some(&no_file))
    }

    /// Reads one of a game's own scripts, whose files may lie anywhere in the game's folder.
    pub(crate) fn in_folder(
        game: &Game,
        folder: &dyn Folder,
        path: &str,
    ) -> Result<Script, Report> {
        let attachment = |name: &str| {
            let mut parts: Vec<&str> = path.split('/').collect();
            for part in [".."].into_iter().chain(name.split('/')) {
                match part {
                    "." => {}
                    ".." if parts.pop().is_some() => {}
                    _ if crate::content::format::is_inside(part) => parts.push(part),
                    _ => return Err("it lies outside the game's folder".to_string()),
                }
            }
            folder.read(&parts.join("/")).map(Vec::from)
        };
        Self::load(game, folder.shown(path), folder.read(path).map(Vec::from), Some(&attachment))
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// What the script's `trace` asks to be shown. For a recording that does not say, it is a summary.
    pub fn trace_options(&self) -> &TraceOptions {
        &self.trace
    }

    /// The same, for someone who is following one run and not keeping a snapshot.
    pub(crate) fn detailed_trace_options(&self) -> TraceOptions {
        let level = if self.has_trace_entry { self.trace.level } else { TraceLevel::default() };
        TraceOptions { level, ..self.trace.clone() }
    }

    /// The same, once its checks have been renewed.
    pub(crate) fn renewed_trace_options(&self) -> TraceOptions {
        let is_summary = self.is_in_older_form() && !self.has_trace_entry;
        let level = if is_summary { TraceLevel::Summary } else { self.trace.level };
        TraceOptions { level, ..self.trace.clone() }
    }

    pub(crate) fn is_in_older_form(&self) -> bool {
        self.last_older_form.is_some()
    }

    /// Whether one of its expressions draws from the game's random numbers.
    pub(crate) fn draws(&self) -> bool {
        self.program.graphs.iter().any(|graph| graph.first_draw().is_some())
    }

    /// The seed that the script asks for.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Starts a play of its game as the script asks: with its seed, its saved values and its trace.
    pub fn start(&self) -> Play {
        Play::new(&self.game, self.seed, self.saves.clone(), Some(Tracer::new(self.trace.clone())))
    }

    /// What checking found that is probably a mistake.
    pub fn warnings(&self) -> &Report {
        &self.warnings
    }

    /// Runs the whole script on a play of its game.
    ///
    /// # Errors
    /// Stops at the first check that fails, such as an `expect` or an `always`, and gives it with the values involved.
    ///
    /// # Panics
    /// If the play is of another game than the script was read for.
    pub fn run(&self, play: &mut Play) -> Result<(), Box<Problem>> {
        let mut runner = Runner::new(self.clone());
        while runner.advance(play)? != Progress::Finished {}
        Ok(())
    }
}

impl std::fmt::Debug for Script {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_list().entries(self.commands.iter().map(|(command, _)| command)).finish()
    }
}
