//! The public face: load a game, and step a play of it.
//!
//! It never reads a clock or a file, so a step depends only on the state and its inputs.

#[cfg(all(test, feature = "cli"))]
#[path = "../../tests/agreement/inside/game.rs"]
mod agreement;
pub mod embed;
mod inputs;
mod keys;
mod motion;
mod play;
pub mod render;
pub(crate) mod save_store;
mod scenes;
pub mod script;
#[cfg(feature = "cli")]
mod sounds;
mod systems;
#[cfg(feature = "cli")]
mod variant;
mod writes;

use std::sync::{Arc, OnceLock};

pub use play::Play;

use crate::base::{Diagnostics, Report, Sources};
use crate::content::format::{Files, Folder, read_documents};
use crate::lang::check::{self, Checked, Declared, Graph, Vocabulary};
use crate::lang::compile::{compile, link};
use crate::lang::program::Program;
use crate::lang::registry::Registry;
use crate::lang::vm::trace::{TraceOptions, Tracer};
use crate::world::{Catalog, SavedValues};

/// A game that has been loaded and checked. It never changes, and is cheap to clone.
#[derive(Clone)]
pub struct Game(Arc<Loaded>);

#[derive(Clone)]
struct Loaded {
    registry: Arc<Registry>,
    catalog: Arc<Catalog>,
    declared: Arc<Declared>,
    warnings: Report,
    program: Arc<Program>,
    /// The same program with probes, lowered when a trace is first wanted.
    traced_program: OnceLock<Arc<Program>>,
    /// Stands in for the catalog's limit on the work of a step.
    work_limit: Option<u64>,
}

impl Game {
    /// Loads a game from files in memory.
    ///
    /// # Errors
    /// Gives every error in its files at once.
    pub fn load(files: &Files) -> Result<Game, Report> {
        Self::from_folder(files)
    }

    pub(crate) fn from_folder(folder: &dyn Folder) -> Result<Game, Report> {
        Self::with_nodes(folder, crate::lang::nodes::offered())
    }

    pub(crate) fn with_nodes(folder: &dyn Folder, registry: Arc<Registry>) -> Result<Game, Report> {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let documents = read_documents(folder, &mut sources, &mut diagnostics);
        let checked = check::check(&documents, folder, &registry, &sources, &mut diagnostics);
        drop(documents);
        let Some(Checked { catalog, graphs, declared }) =
            checked.filter(|_| !diagnostics.has_errors())
        else {
            return Err(Report::new(diagnostics, &sources));
        };
        Self::from_checked(registry, catalog.into(), declared.into(), graphs, sources, diagnostics)
    }

    /// Lowers a game whose check has found no error.
    pub(crate) fn from_checked(
        registry: Arc<Registry>,
        catalog: Arc<Catalog>,
        declared: Arc<Declared>,
        graphs: Vec<Graph>,
        sources: Sources,
        mut diagnostics: Diagnostics,
    ) -> Result<Game, Report> {
        let program = lower(graphs.into(), sources, &catalog, false, &mut diagnostics);
        let warnings = Report::new(diagnostics, &program.sources);
        if warnings.errors > 0 {
            return Err(warnings);
        }
        Ok(Game(Arc::new(Loaded {
            registry,
            catalog,
            declared,
            warnings,
            program,
            traced_program: OnceLock::new(),
            work_limit: None,
        })))
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        &self.0.catalog.name
    }

    /// What checking found that is probably a mistake.
    pub fn warnings(&self) -> &Report {
        &self.0.warnings
    }

    /// Starts a play, and runs its step 0. The same seed and inputs always give the same play.
    pub fn start(&self, seed: u64) -> Play {
        Play::new(self, seed, SavedValues::new(), None)
    }

    /// The same, keeping a trace for [`Play::take_trace`].
    pub fn start_traced(&self, seed: u64, options: TraceOptions) -> Play {
        Play::new(self, seed, SavedValues::new(), Some(Tracer::new(options)))
    }

    pub(crate) fn catalog(&self) -> &Arc<Catalog> {
        &self.0.catalog
    }

    #[cfg(feature = "cli")]
    pub(crate) fn uses_saves(&self) -> bool {
        self.catalog().saved.variables.len() > 0 || self.has_save_nodes()
    }

    /// Whether a save may hold the name of a kind or of an element.
    #[cfg(feature = "cli")]
    pub(crate) fn may_save_names(&self) -> bool {
        use crate::base::Type;
        use Type::{Boolean, Canvas, Color, Number, Text, Vector};
        let has_names = |ty: &Type| {
            !ty.leaves()
                .iter()
                .all(|it| matches!(it, Number | Boolean | Text | Vector | Color | Canvas))
        };
        let Catalog { saved, globals, .. } = &**self.catalog();
        saved.variables.iter().any(|(_, &id)| has_names(&globals[id].ty)) || self.has_save_nodes()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn has_save_nodes(&self) -> bool {
        let mut vertices =
            self.0.program.graphs.iter().flat_map(|graph| graph.model.node_weights());
        vertices.any(|it| it.operation.native().is_some_and(|node| node.uses_saves))
    }

    pub(crate) fn work_limit(&self) -> u64 {
        self.0.work_limit.unwrap_or(self.catalog().limits.work)
    }

    pub(crate) fn registry(&self) -> &Registry {
        &self.0.registry
    }

    pub(crate) fn vocabulary(&self) -> Vocabulary<'_> {
        (&self.0.catalog, &self.0.registry, &self.0.declared.functions)
    }

    pub(crate) fn program(&self, has_probes: bool) -> &Arc<Program> {
        let Loaded { program, catalog, traced_program, .. } = &*self.0;
        if !has_probes {
            return program;
        }
        let (graphs, sources) = (&program.graphs, &program.sources);
        traced_program.get_or_init(|| {
            lower(Arc::clone(graphs), sources.clone(), catalog, true, &mut Diagnostics::default())
        })
    }
}

fn lower(
    graphs: Arc<[Graph]>,
    sources: Sources,
    catalog: &Catalog,
    has_probes: bool,
    diagnostics: &mut Diagnostics,
) -> Arc<Program> {
    let mut program = compile(graphs, sources, catalog, has_probes, diagnostics);
    link(&mut program, catalog);
    Arc::new(program)
}

impl std::fmt::Debug for Game {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_tuple("Game").field(&self.name()).finish()
    }
}
