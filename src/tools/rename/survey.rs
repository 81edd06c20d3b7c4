//! A game and its scripts, loaded, with the index of every name in them.

use std::sync::Arc;

use crate::base::{Diagnostics, Place, Report, Sources, SymbolIndex};
use crate::content::format::{Folder, GraphFile, ScriptFile, Spanned, read_documents};
use crate::game::Game;
use crate::game::script::Script;
use crate::lang::check;
use crate::lang::program::Program;

pub struct Survey {
    pub game: Game,
    pub sources: Sources,
    pub graphs: Vec<Spanned<GraphFile>>,
    /// The game's, and then each script's. Each has sources of its own.
    pub programs: Vec<Arc<Program>>,
    pub symbols: SymbolIndex,
    /// Whether a script is a recording in the older form, whose checksums cover the names of animations.
    pub has_checksums: bool,
}

impl Survey {
    /// `scripts` are paths in the folder. Gives the errors of the game, or else of a script.
    pub fn take(folder: &dyn Folder, scripts: &[String]) -> Result<Survey, Report> {
        let game = Game::from_folder(folder)?;
        let registry = game.registry();
        let (mut sources, mut quiet) = (Sources::default(), Diagnostics::indexing());
        let documents = read_documents(folder, &mut sources, &mut quiet);
        check::check(&documents, folder, registry, &sources, &mut quiet);
        let (mut programs, mut has_checksums) = (vec![Arc::clone(game.program(false))], false);
        for path in scripts {
            // A rename changes none of the files that a script names, so they are not read.
            let contents = folder.read(path).map(Vec::from);
            let script = Script::load(&game, folder.shown(path), contents, None)?;
            has_checksums |= script.is_in_older_form();
            programs.push(script.program);
            let (path, contents) = (folder.shown(path), folder.read(path));
            let file = ScriptFile::read_for_names(path, contents, &mut sources, &mut quiet);
            if let Some(file) = file {
                check::index_script(&file, game.vocabulary(), &sources, &mut quiet);
            }
        }
        let (graphs, symbols) = (documents.graphs, quiet.symbols.finish());
        Ok(Survey { game, sources, graphs, programs, symbols, has_checksums })
    }
}

/// Why a rename is refused. The lines are the message, any notes, and the help.
pub fn refusal(place: impl Into<Place>, lines: &[&str], sources: &Sources) -> Report {
    let mut diagnostics = Diagnostics::default();
    if let [message, notes @ .., help] = lines {
        let error = diagnostics.error(place, *message).help(*help);
        error.notes.extend(notes.iter().map(|note| note.to_string()));
    }
    Report::new(diagnostics, sources)
}
