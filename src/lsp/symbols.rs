//! The requests that survey: a file's outline and colours, and the names in the whole workspace.

#![expect(deprecated, reason = "the protocol's symbols still have the field `deprecated`")]

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Location,
    Position, SemanticToken, SemanticTokens, SemanticTokensParams, SymbolInformation, SymbolKind,
};

use super::answers::{Answer, Asked, locations};
use super::revision::{Buffers, Revision};
use super::workspace::games_in;
use crate::platform::files::real_path;
use crate::tools::assist::{self, Color, Heading, category_of, kind_of};
use crate::tools::diagram::Category;

/// The most names that one search gives of each game. An editor asks again as more is typed.
const MOST_FOUND: usize = 1000;

fn symbol_kind(category: Category) -> SymbolKind {
    match category {
        Category::Variable => SymbolKind::Variable,
        Category::Field => SymbolKind::Field,
        Category::Function => SymbolKind::Function,
        Category::Structure => SymbolKind::Struct,
        Category::Event => SymbolKind::Event,
        Category::Graph => SymbolKind::Class,
        Category::Node | Category::Keyword => SymbolKind::Method,
        Category::Key => SymbolKind::Namespace,
        Category::Value => SymbolKind::Constant,
        Category::File => SymbolKind::File,
    }
}

fn information(
    name: String,
    category: Category,
    container_name: Option<String>,
    location: Location,
) -> SymbolInformation {
    let base_symbol_information =
        BaseSymbolInformation { name, kind: symbol_kind(category), tags: None, container_name };
    SymbolInformation { deprecated: None, location, base_symbol_information }
}

pub fn outline(asked: &Asked, _: DocumentSymbolParams) -> Answer<DocumentSymbolResponse> {
    let Some(kind) = kind_of(&asked.path) else { return Ok(None) };
    let headings = assist::outline(kind, &asked.lines.text);
    if asked.abilities.has_nested_symbols {
        return Ok(Some(nested(asked, headings).into()));
    }
    let (uri, mut flat) = (asked.revision.uri(&asked.path), Vec::new());
    for top in &headings {
        let children = top.children.iter().map(|child| (child, Some(top.name.clone())));
        flat.extend([(top, None)].into_iter().chain(children).map(|(it, container)| {
            let location =
                Location { uri: uri.clone(), range: asked.lines.range(it.range.clone()) };
            information(it.name.clone(), it.category, container, location)
        }));
    }
    Ok(Some(flat.into()))
}

fn nested(asked: &Asked, headings: Vec<Heading>) -> Vec<DocumentSymbol> {
    let symbol = |heading: Heading| DocumentSymbol {
        name: heading.name,
        detail: Some(heading.detail).filter(|detail| !detail.is_empty()),
        kind: symbol_kind(heading.category),
        tags: None,
        deprecated: None,
        range: asked.lines.range(heading.range),
        selection_range: asked.lines.range(heading.name_range),
        children: Some(nested(asked, heading.children)),
    };
    headings.into_iter().map(symbol).collect()
}

pub fn colors(asked: &Asked, _: SemanticTokensParams) -> Answer<SemanticTokens> {
    let Some(kind) = kind_of(&asked.path) else { return Ok(None) };
    let mut last = Position::default();
    let token = |(range, color): (_, Color)| {
        let range = asked.lines.range(range);
        let Position { line, character } = std::mem::replace(&mut last, range.start);
        SemanticToken {
            delta_line: range.start.line - line,
            delta_start: range.start.character
                - if range.start.line == line { character } else { 0 },
            length: range.end.character - range.start.character,
            token_type: color as u32,
            token_modifiers_bitset: 0,
        }
    };
    let data = assist::colors(kind, &asked.lines.text).into_iter().map(token).collect();
    Ok(Some(SemanticTokens { result_id: None, data }))
}

/// The games of the workspace that have no open file. They are kept from one search to the next.
#[derive(Default)]
pub struct Unopened(BTreeMap<PathBuf, Arc<Revision>>);

impl Unopened {
    /// `games` are those that the editor has asked about.
    pub fn search(
        &mut self,
        games: &[Arc<Revision>],
        folders: &BTreeSet<PathBuf>,
        query: &str,
    ) -> Vec<SymbolInformation> {
        let mut seen: BTreeSet<PathBuf> = games.iter().map(|game| real_path(&game.root)).collect();
        let others = games_in(folders).into_iter().filter(|root| seen.insert(real_path(root)));
        let current = |root: PathBuf| {
            let known =
                self.0.remove(&root).filter(|known| known.disk.refreshed(|_| false).is_none());
            (root.clone(), known.unwrap_or_else(|| Revision::first(root, Buffers::new()).into()))
        };
        self.0 = others.map(current).collect();
        games.iter().chain(self.0.values()).flat_map(|game| search(game, query)).collect()
    }
}

fn search(game: &Revision, query: &str) -> Vec<SymbolInformation> {
    let mut found = game.index().search(query);
    found.truncate(MOST_FOUND);
    let places = locations(game, found.iter().map(|it| (it.path.clone(), it.range.clone())));
    let named = found.into_iter().zip(places).map(|(it, location)| {
        let container = it.symbol.owner.as_ref().map_or(it.symbol.kind.noun(), |owner| &owner.name);
        information(
            it.symbol.name.to_string(),
            category_of(it.symbol.kind),
            Some(container.into()),
            location,
        )
    });
    named.collect()
}
