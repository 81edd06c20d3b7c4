//! Scripts: inputs and checks that play a game with no player.

mod load;
mod runner;

use std::sync::Arc;

pub use load::Attachments;
pub use runner::{Progress, Runner};

use crate::base::{GraphId, Problem, Report, Span};
use crate::format::Button;
use crate::game::{Game, Play};
use crate::program::Program;
use crate::world::Input;

/// A script that has been checked against one game.
#[derive(Clone)]
pub struct Script {
    game: Game,
    /// Its expressions, each as a function.
    program: Arc<Program>,
    commands: Arc<[Command]>,
    seed: u64,
    warnings: Report,
}

#[derive(Debug)]
enum Command {
    Steps(u64),
    Input(Input),
    /// The function gives the position, when the command's turn comes.
    Pointer(GraphId, fn([f64; 2], Button) -> Input, Button),
    /// Presses and releases at one position, even if what was there moves.
    Click(GraphId, Button),
    /// Fails unless the condition holds within so many steps; an `expect` has none.
    Check {
        condition: GraphId,
        text: String,
        span: Span,
        within: Option<u64>,
    },
    Print(GraphId),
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

impl Script {
    /// Reads a script for `game` from JSON text. Messages call its file `name`.
    ///
    /// # Errors
    /// Gives every error in it at once. A script that names a picture file needs [`Script::open`].
    pub fn parse(game: &Game, name: &str, json: &str) -> Result<Script, Report> {
        load::load(game, name.into(), Ok(json.into()), &|_| Err("this script has no folder".into()))
    }

    pub(crate) fn load(
        game: &Game,
        name: String,
        contents: Result<Vec<u8>, String>,
        files: Attachments,
    ) -> Result<Script, Report> {
        load::load(game, name, contents, files)
    }

    /// The seed that the script asks for.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// What checking found that is probably a mistake.
    pub fn warnings(&self) -> &Report {
        &self.warnings
    }

    /// Runs the whole script on a play of its game.
    ///
    /// # Errors
    /// Stops at the first `expect` or `until` that fails, and gives it with the values involved.
    ///
    /// # Panics
    /// If the play is of another game than the script was read for.
    pub fn run(&self, play: &mut Play) -> Result<(), Box<Problem>> {
        let mut runner = Runner::new(self.clone());
        while runner.advance(play)? == Progress::Stepped {}
        Ok(())
    }
}

impl std::fmt::Debug for Script {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_list().entries(self.commands.iter()).finish()
    }
}
