//! A game and its scripts, loaded, with every name in them found.

use std::sync::Arc;

use super::find::{Finder, Found, Types, reach_every_node};
use crate::base::{Diagnostic, Diagnostics, FileId, Report, Sources};
use crate::content::format::{
    Documents, Folder, GraphFile, Json, ScriptFile, Spanned, parse_json, read_documents, read_file,
};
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
    pub found: Found,
}

impl Survey {
    /// `scripts` are paths in the folder. Gives the errors of the game, or else of a script.
    pub fn take(folder: &dyn Folder, scripts: &[String]) -> Result<Survey, Report> {
        let game = Game::from_folder(folder)?;
        let (mut sources, mut ignored) = (Sources::default(), Diagnostics::default());
        let Documents { game: game_file, mut graphs, is_partial } =
            read_documents(folder, &mut sources, &mut ignored);

        let mut programs = vec![Arc::clone(game.program(false))];
        let (mut types, mut script_files) = (Types::default(), Vec::new());
        for path in scripts {
            // A rename changes none of the files that a script names, so they are not read.
            let contents = folder.read(path).map(Vec::from);
            let script = Script::load(&game, folder.shown(path), contents, None)?;
            let file: Option<Spanned<ScriptFile>> =
                read_file(folder.shown(path), folder.read(path), &mut sources, &mut ignored);
            let id = file.as_ref().map(|file| file.span.file);
            script.program.graphs.iter().for_each(|graph| types.learn(graph, id));
            script_files.extend(file);
            programs.push(script.program);
        }

        let mut finder = Finder::new(game.catalog(), game.registry(), &sources);
        game_file.iter().for_each(|file| finder.game(file));
        graphs.iter().for_each(|file| finder.graph(file));
        script_files.iter().for_each(|file| finder.script(file, &graphs));
        let mut found = finder.finish();

        let registry = game.registry();
        graphs.iter_mut().for_each(|file| reach_every_node(&mut file.value, registry));
        if let Some(game) = &game_file {
            let inputs = check::Inputs {
                game,
                graphs: &graphs,
                is_partial,
                folder,
                registry,
                sources: &sources,
            };
            check::check(inputs, &mut ignored)
                .graphs
                .iter()
                .for_each(|graph| types.learn(graph, None));
        }
        types.settle(&mut found);
        Ok(Survey { game, sources, graphs, programs, found })
    }

    /// One of the files as plain JSON, with the place of every key.
    pub fn json(&self, file: FileId) -> Option<Spanned<Json>> {
        parse_json(&self.sources.file(file).text, file)
    }
}

pub fn report(error: Diagnostic, sources: &Sources) -> Report {
    let mut diagnostics = Diagnostics::default();
    diagnostics.push(error);
    Report::new(diagnostics, sources)
}
