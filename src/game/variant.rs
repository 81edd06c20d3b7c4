//! Games that differ a little from one that is loaded. They share its catalog, so they are quick to make.

use std::sync::Arc;

use super::{Game, Loaded, lower};
use crate::base::{Diagnostics, GraphId, Id};
use crate::content::format::GraphFile;
use crate::lang::check::Graph;

impl Game {
    /// Checks another version of a graph, as [`Declared::recheck`](crate::lang::check::Declared::recheck) does.
    pub(crate) fn recheck(&self, id: GraphId, file: &GraphFile) -> Option<Graph> {
        let Loaded { declared, program, catalog, registry, .. } = &*self.0;
        declared.recheck(file, (id, &program.graphs), (catalog, registry, &program.sources))
    }

    /// The game with another version of a graph, unless that cannot be lowered. It is for traced plays, so its one
    /// program has probes.
    pub(crate) fn with_graph(&self, id: GraphId, graph: Graph) -> Option<Game> {
        let Loaded { program, catalog, .. } = &*self.0;
        let (mut graphs, mut diagnostics) = (program.graphs.to_vec(), Diagnostics::default());
        graphs[id.index()] = graph;
        let program =
            lower(graphs.into(), program.sources.clone(), catalog, true, &mut diagnostics);
        let traced_program = Arc::clone(&program).into();
        let loaded = Loaded { program, traced_program, ..Loaded::clone(&self.0) };
        (!diagnostics.has_errors()).then(|| Game(loaded.into()))
    }

    /// The game with `limits.work` lowered to this, unless its own is lower.
    pub(crate) fn with_work_limit(&self, work: u64) -> Game {
        // Otherwise each copy would lower a traced program of its own.
        self.program(true);
        let work_limit = Some(work.min(self.catalog().limits.work));
        Game(Loaded { work_limit, ..Loaded::clone(&self.0) }.into())
    }
}
