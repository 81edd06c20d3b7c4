//! A game checked as loading checks it, and kept whatever errors it has.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::Usage;
use crate::base::{Diagnostics, Problem, Report, Sources, SymbolIndex, Text};
use crate::content::format::{
    Folder, GameFile, GraphFile, GraphKind, Spanned, Unprefixed, is_json, library, read_documents,
    read_file, to_strict_json,
};
use crate::game::Game;
use crate::lang::check::{self, Checked, Declared, Outline, Vocabulary};
use crate::lang::registry::Registry;
use crate::world::Catalog;

pub struct Analysis {
    pub(super) registry: Arc<Registry>,
    pub catalog: Arc<Catalog>,
    pub declared: Arc<Declared>,
    /// Whether `game.json` could be read. If not, the catalog is that of an empty game.
    pub(super) has_game: bool,
    pub symbols: SymbolIndex,
    pub sources: Sources,
    /// The game, if it has no errors.
    pub game: Option<Game>,
    graphs: Vec<Listing>,
    report: Report,
    pub(super) usages: OnceLock<Vec<Usage>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Listing {
    kind: GraphKind,
    name: String,
    path: String,
    about: String,
}

impl Analysis {
    /// Pictures and sounds are not decoded again while an earlier analysis is kept.
    pub fn of(folder: &dyn Folder) -> Analysis {
        let (folder, registry) = (&Unprefixed(folder), crate::lang::nodes::offered());
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let mut documents = read_documents(folder, &mut sources, &mut diagnostics);
        let has_game = documents.game.is_some();
        documents.game = documents.game.or_else(|| empty_game(&mut sources));
        // What an empty game lacks is no mistake of the graphs.
        let mut unheard = Diagnostics::default();
        let found = if has_game { &mut diagnostics } else { &mut unheard };
        found.symbols = SymbolIndex::recording();
        let checked = check::check(&documents, folder, &registry, &sources, found);
        let Checked { catalog, graphs, declared } =
            checked.expect("there is a game, if an empty one");
        let symbols = std::mem::take(&mut found.symbols).finish();
        let (catalog, declared) = (Arc::new(catalog), Arc::new(declared));
        // Only lowering finds a graph that is too large.
        let loaded = match diagnostics.has_errors() {
            true => Err(Report::new(diagnostics, &sources)),
            false => Game::from_checked(
                registry.clone(),
                catalog.clone(),
                declared.clone(),
                graphs,
                sources.clone(),
                diagnostics,
            ),
        };
        Analysis {
            game: loaded.as_ref().ok().cloned(),
            report: loaded.map_or_else(|report| report, |game| game.warnings().clone()),
            graphs: listings(&documents.graphs, &sources, folder),
            usages: OnceLock::new(),
            symbols,
            registry,
            catalog,
            declared,
            has_game,
            sources,
        }
    }

    /// Warnings, and then errors, each in the order of the files.
    pub fn problems(&self) -> &[Problem] {
        self.report.problems()
    }

    /// The errors that a graph's unreached nodes would draw if a trigger reached them.
    pub fn latent_errors(&self, path: &str) -> Vec<Problem> {
        let Some((text, (_, outline))) = self
            .text(path)
            .ok()
            .filter(|_| self.has_game)
            .and_then(|it| Some((it, self.outline(it)?)))
        else {
            return Vec::new();
        };
        let mut sources = Sources::default();
        sources.add(path.into(), text.into());
        let is_unreached = |id: &Text| outline.nodes.get(id).is_some_and(|node| !node.is_reached);
        let is_new = |error: &Problem| {
            let is_same =
                |it: &Problem| it.is_error() && it.path == path && it.bytes == error.bytes;
            !self.problems().iter().any(is_same)
        };
        let errors =
            outline.errors.iter().filter(|it| it.place.node.as_ref().is_some_and(is_unreached));
        errors.map(|error| Problem::new(error.clone(), &sources)).filter(is_new).collect()
    }

    fn listing(&self, kind: GraphKind, name: &str) -> Option<&Listing> {
        let first = self.graphs.partition_point(|graph| (graph.kind, &*graph.name) < (kind, name));
        self.graphs.get(first).filter(|graph| graph.kind == kind && graph.name == name)
    }

    /// The file of one of the game's graphs, or of the library's if the game calls that.
    pub fn path_of(&self, kind: GraphKind, name: &str) -> Option<&str> {
        self.listing(kind, name).map(|graph| &*graph.path)
    }

    /// What such a graph says that it is for.
    pub fn about(&self, kind: GraphKind, name: &str) -> &str {
        self.listing(kind, name).map_or("", |graph| &graph.about)
    }

    /// The kind, name and path of the game's own graphs, in that order. One whose name cannot be
    /// read goes by its path.
    pub fn graphs(&self) -> impl Iterator<Item = (GraphKind, &str, &str)> {
        let own = self.graphs.iter().filter(|graph| !library::has_path(&graph.path));
        own.map(|graph| (graph.kind, &*graph.name, &*graph.path))
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub fn vocabulary(&self) -> Vocabulary<'_> {
        (&self.catalog, &self.registry, &self.declared.functions)
    }

    /// A file as it was when the game was checked.
    pub(super) fn text(&self, path: &str) -> Result<&str, String> {
        self.sources.text_at(path).ok_or_else(|| format!("the game has no graph at {path}"))
    }

    /// Checks the text of a graph by itself, against what the game declares.
    pub(super) fn outline(&self, text: &str) -> Option<(GraphFile, Outline)> {
        let mut sources = Sources::default();
        let file = read_file(String::new(), Ok(text), &mut sources, &mut Diagnostics::default())?;
        let outline = self.declared.outline(&file, &sources, &self.catalog, &self.registry);
        Some((file, outline))
    }
}

/// The JSON object that a file holds.
pub(super) fn document(text: &str) -> Result<Value, String> {
    match serde_json::from_str(&to_strict_json(text)) {
        Ok(document @ Value::Object(_)) => Ok(document),
        Ok(_) => Err("this file should hold one JSON object".into()),
        Err(error) => Err(format!("this file is not JSON: {error}")),
    }
}

fn empty_game(sources: &mut Sources) -> Option<GameFile> {
    let text = r#"{ "format": 1, "name": "Unread" }"#;
    read_file(String::new(), Ok(text), sources, &mut Diagnostics::default())
}

fn listings(files: &[Spanned<GraphFile>], sources: &Sources, folder: &dyn Folder) -> Vec<Listing> {
    let named = |file: &Spanned<GraphFile>| {
        let path = sources.file(file.span.file).path.clone();
        let (name, about) = (file.name()?.value.clone(), file.about.clone().unwrap_or_default());
        Some(Listing { kind: file.kind(), name, path, about })
    };
    let mut listings: Vec<Listing> = files.iter().filter_map(named).collect();
    let listed: BTreeSet<String> = listings.iter().map(|graph| graph.path.clone()).collect();
    let paths = GraphKind::FOLDERS.iter().flat_map(|name| folder.list(name).unwrap_or_default());
    for path in paths.filter(|path| is_json(path) && !listed.contains(path)) {
        let kind = GraphKind::of_path(&path).unwrap_or_default();
        listings.push(Listing { kind, name: path.clone(), path, about: String::new() });
    }
    listings.sort();
    listings
}
