//! Takes out of a game's JSON what no play needs: the nodes that no trigger reaches, and what is
//! there for authors. It all becomes white space, so a run error has the line and column of the source.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::base::{Diagnostics, Sources};
use crate::content::format::json::{Item, Json, Spanned, to_strict_json};
use crate::content::format::{Files, Folder, GAME_FILE, GraphKind, library, read_file};
use crate::game::Game;
use crate::lang::check::Operation;

const FOR_AUTHORS: [&str; 4] = ["$schema", "comments", "frames", "layout"];

/// `files` are what `game` has been loaded from, in `folder`. Gives the number of nodes that are left out.
pub fn trim(files: &mut Files, game: &Game, folder: &dyn Folder) -> usize {
    let mut sources = Sources::default();
    let mut read = |path: &String| {
        let contents = files.read(path);
        let root: Spanned<Json> =
            read_file(folder.shown(path), contents, &mut sources, &mut Diagnostics::default())?;
        Some((path.clone(), root))
    };
    let is_json = |path: &&String| *path == GAME_FILE || GraphKind::of_path(path).is_some();
    let documents = Vec::from_iter(files.contents.keys().filter(is_json).filter_map(&mut read));

    let mut kept = reached(game);
    let name =
        |node: Item| (sources.file(node.json.span.file).path.clone(), node.name().to_string());
    let all_nodes = || documents.iter().flat_map(|(_, root)| entries(root.get("nodes")));
    // A call is what brings the library's objects and events into a game, even if it never runs.
    let library_calls =
        || all_nodes().filter(|node| library::is_named_by(node.json.get("function"))).map(name);
    if !library_calls().any(|call| kept.contains(&call)) {
        kept.extend(library_calls().next());
    }

    let mut left_out = 0;
    for (path, root) in &documents {
        // A game can show an element's `about`.
        let is_for_authors = |key: &str| {
            FOR_AUTHORS.contains(&key) || (key == "about" && root.get("element").is_none())
        };
        let mut cuts = Vec::from_iter(entries(Some(root)).filter(|it| is_for_authors(it.name())));
        for node in entries(root.get("nodes")) {
            if kept.contains(&name(node)) {
                cuts.extend(entries(Some(node.json)).filter(|it| it.name() == "note"));
            } else {
                cuts.push(node);
                left_out += 1;
            }
        }
        let cuts = cuts.into_iter().map(|it| it.start()..it.range().end);
        files.insert(path, blanked(&sources.file(root.span.file).text, cuts));
    }
    left_out
}

/// The path and id of each node that has been compiled. A data node has a vertex only if it is read.
fn reached(game: &Game) -> FxHashSet<(String, String)> {
    let program = game.program(false);
    let places = program.graphs.iter().flat_map(|graph| {
        // A `reset_gate` needs its gate, even one that no trigger reaches.
        let gate = |&node: &_| {
            if let Operation::ResetGate(gate, _) = *graph.operation(node) {
                Some(gate)
            } else {
                None
            }
        };
        let gates = graph.flow_order.iter().filter_map(gate);
        let vertices = graph.flow_order.iter().copied().chain(graph.data_vertices()).chain(gates);
        vertices.map(|vertex| &graph.model[vertex].place)
    });
    let name = |place: &crate::base::Place| {
        Some((program.sources.file(place.span.file).path.clone(), place.node.as_deref()?.into()))
    };
    places.filter_map(name).collect()
}

fn entries(object: Option<&Spanned<Json>>) -> impl Iterator<Item = Item<'_>> {
    object.into_iter().map(Item::new).flat_map(Item::children)
}

/// `text` without its comments, these entries and the comma after each.
fn blanked(text: &str, entries: impl Iterator<Item = Range<usize>>) -> String {
    let strict = to_strict_json(text);
    let mut is_blank: Vec<bool> = strict.bytes().map(|byte| byte == b' ').collect();
    for Range { start, end } in entries {
        let after_comma = strict[end..].trim_start().strip_prefix(',');
        is_blank[start..after_comma.map_or(end, |rest| strict.len() - rest.len())].fill(true);
    }
    let shown = |(at, character): (usize, char)| match character {
        _ if is_blank[at] && character != '\n' => ' ',
        _ => character,
    };
    let spaced: String = text.char_indices().map(shown).collect();
    spaced.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
