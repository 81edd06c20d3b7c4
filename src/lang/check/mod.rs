//! Checks a game's documents, and turns each graph into a typed petgraph.
//!
//! It never knows how a graph is compiled or run.

mod build;
mod cases;
mod declare;
mod declared;
mod draft;
pub mod expression;
mod functions;
mod lints;
mod literal;
mod loops;
mod model;
mod names;
mod outputs;
#[cfg(feature = "cli")]
mod recheck;
mod shape;
mod snippet;
mod symbols;
mod visits;

use std::collections::BTreeSet;

pub use build::{NodeOutline, Outline};
pub use cases::Cases;
#[cfg(feature = "cli")]
pub use declare::cut_sheet;
pub use declare::{NO_GRID, SAVED_AS, declared_cell, unknown_key};
pub use declared::Declared;
pub use draft::{Draft, DraftId, Drafts};
pub use functions::{Functions, call_name, with_callers};
#[cfg(feature = "cli")]
pub use literal::typed as typed_literal;
pub use loops::{Enclosure, enclosures};
pub use model::*;
pub use names::{check_identifier, check_variable, is_allowed_name};
pub use outputs::uncertain_producers;
pub use snippet::{Returned, Snippets, Vocabulary};
pub use symbols::index_script;

use crate::base::{Diagnostics, IS_WEB_PLAYER, Id, KindId, Names, Sources};
use crate::content::format::{Documents, Folder};
use crate::lang::registry::Registry;
use crate::world::Catalog;
use build::GraphChecker;
use declare::{Context, Declarations};

/// What the names in a graph can mean.
#[derive(Clone, Copy)]
struct Scope<'a> {
    catalog: &'a Catalog,
    registry: &'a Registry,
    sources: &'a Sources,
    functions: &'a Functions,
    /// Whether a graph could not be read, so that the functions or variables of one may be missing.
    is_partial: bool,
    lacks_components: bool,
}

pub struct Checked {
    pub catalog: Catalog,
    /// By id. They can be lowered only if checking found no error.
    pub graphs: Vec<Graph>,
    pub declared: Declared,
}

/// Gives nothing if `game.json` could not be read.
pub fn check(
    documents: &Documents,
    folder: &dyn Folder,
    registry: &Registry,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Checked> {
    let (game, is_partial) = (documents.game.as_ref()?, documents.is_partial);
    let lacks_components = diagnostics.has_lost_names();
    let pictures = declare::AssetFiles::new(folder, "pictures");
    let mut context = Context {
        game,
        folder,
        pictures,
        sources,
        registry,
        is_partial,
        lacks_components,
        diagnostics,
    };
    let Declarations { catalog, graphs: files, interfaces, functions, follows } =
        declare::declare(&documents.graphs, &mut context);
    let Context { is_partial, lacks_components, .. } = context;
    let mut declared =
        Declared { functions, components: Names::default(), is_partial, lacks_components };
    let scope = declared.scope(&catalog, registry, sources);

    let mut users: Vec<Vec<KindId>> = vec![Vec::new(); files.len()];
    for (id, kind) in catalog.kinds.iter() {
        kind.components.iter().for_each(|component| users[component.index()].push(id));
    }
    let (mut graphs, mut shapes, mut room) = (Vec::new(), Vec::new(), build::MOST_VERTICES);
    for ((file, interface), kinds) in files.iter().zip(&interfaces).zip(&users) {
        let (graph, shape) =
            GraphChecker { file, interface, kinds, scope }.graph(room, diagnostics);
        room = room.saturating_sub(graph.model.node_count());
        graphs.push(graph);
        shapes.push(shape);
    }
    declared.functions.judge(&graphs);
    let scope = declared.scope(&catalog, registry, sources);
    graphs.iter_mut().for_each(|graph| scope.functions.check_calls(graph, sources, diagnostics));
    let followed =
        Vec::from_iter(BTreeSet::from_iter(follows.iter().map(|(_, property, _)| *property)));
    for (count, follow @ (_, _, json)) in follows.into_iter().enumerate() {
        if !snippet::has_room(count, json.span, diagnostics) {
            break;
        }
        graphs.push(snippet::follower(follow, &followed, scope, diagnostics));
    }
    // A Function that a property follows must wait for other properties, as the expression itself does.
    for id in functions::reached(&graphs[files.len()..], &graphs).into_iter().map(Id::index) {
        let checker =
            GraphChecker { file: files[id], interface: &interfaces[id], kinds: &[], scope };
        graphs[id] = checker.following(&followed);
    }
    snippet::schedule_followers(&mut graphs, &followed);
    visits::check(&graphs, diagnostics);
    graphs.iter().for_each(|graph| outputs::check_none_is_hidden(graph, diagnostics));
    let unit = |(id, shape): (usize, _)| lints::Unit {
        file: files[id],
        nodes: files[id].nodes.sorted(),
        shape,
        graph: &graphs[id],
        interface: &interfaces[id],
        kinds: &users[id],
    };
    let units: Vec<_> = shapes.into_iter().enumerate().map(unit).collect();
    let checked =
        lints::CheckedGame { game, units: &units, followers: &graphs[units.len()..], scope };
    if !IS_WEB_PLAYER {
        lints::check(&checked, folder, diagnostics);
    }
    if diagnostics.symbols.is_recording() {
        let mut quiet = Diagnostics::indexing();
        quiet.symbols = std::mem::take(&mut diagnostics.symbols);
        symbols::index_game(game, (&catalog, sources), &mut quiet.symbols);
        symbols::index_unplaced(game, scope, &mut quiet);
        units.iter().for_each(|unit| unit.index_unreached(scope, &mut quiet));
        diagnostics.symbols = quiet.symbols;
    }

    for (file, owner) in files.iter().zip(interfaces.into_iter().zip(users)) {
        if let Some(name) = &file.component {
            declared.components.add(name, owner);
        }
    }
    Some(Checked { catalog, graphs, declared })
}
