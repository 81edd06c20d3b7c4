//! Compares the renamed game with the original, to be sure that it behaves the same.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draws::draws;
use super::survey::{Survey, refusal};
use crate::base::{Access, Place, Report, Span, SymbolKind, Use};
use crate::lang::check::Graph;
use crate::lang::program::Program;

const DRAWS: &[&str] = &[
    "this rename would change the order in which random numbers are drawn",
    "this node evaluates its entries in order of name, and the new name would move a random draw \
     before or after an entry that also draws or can give a run error",
    "choose a name that sorts in the same position, or draw the numbers first with `store_value` nodes",
];
const TRIGGERS: &[&str] = &[
    "this rename would change the order in which this trigger and others fire",
    "give them `order` numbers that are further apart",
];
const ELEMENTS: &[&str] = &[
    "this rename would change the numbers of the elements",
    "list them in order under `grid.elements` in game.json first",
];
const MEANING: &[&str] = &[
    "after this rename, this name would refer to something else",
    "choose another name, or change this use first",
];

/// `edited` are the uses in `before` that were renamed.
pub fn check_is_same(before: &Survey, after: &Survey, edited: &[&Use]) -> Result<(), Report> {
    check_meanings(before, after, edited)?;
    check_element_numbers(before, after, edited)?;
    for (old, new) in before.programs.iter().zip(&after.programs) {
        for (sequences, lines) in [(draws as fn(&_) -> _, DRAWS), (firings, TRIGGERS)] {
            if let Some(place) = first_reordered(old, new, sequences) {
                return Err(refusal(place, lines, &old.sources));
            }
        }
    }
    Ok(())
}

/// The elements that game.json does not list are numbered in order of name.
fn check_element_numbers(before: &Survey, after: &Survey, edited: &[&Use]) -> Result<(), Report> {
    let [old, new] = [before, after].map(|survey| &survey.game.catalog().grid.names);
    let changed = old.iter().zip(new.iter()).filter(|(old, new)| old != new).count();
    let renamed = edited.iter().find(|used| used.access == Access::Declare && changed > 1);
    renamed.map_or(Ok(()), |used| Err(refusal(used.span, ELEMENTS, &before.sources)))
}

/// The names that meant one thing must still mean one thing, and no others may join them.
fn check_meanings(before: &Survey, after: &Survey, edited: &[&Use]) -> Result<(), Report> {
    let edited: FxHashSet<_> = edited.iter().map(|used| (used.span, &used.symbol)).collect();
    let old = pattern(&before.symbols.uses, |used| edited.contains(&(used.span, &used.symbol)));
    let new = pattern(&after.symbols.uses, |_| false);
    let Some(at) = (0..old.len().max(new.len())).find(|&at| old.get(at) != new.get(at)) else {
        return Ok(());
    };
    let survey = if new.len() > old.len() { after } else { before };
    Err(refusal(survey.symbols.uses[at].span, MEANING, &survey.sources))
}

/// For each use, its kind and the position of the first that means the same.
fn pattern(uses: &[Use], is_set_apart: impl Fn(&Use) -> bool) -> Vec<(SymbolKind, usize)> {
    let mut firsts = FxHashMap::default();
    let mut first =
        |at, used: &Use| *firsts.entry((used.symbol.clone(), is_set_apart(used))).or_insert(at);
    uses.iter().enumerate().map(|(at, used)| (used.symbol.kind, first(at, used))).collect()
}

/// Somewhere that things happen in an order, and where each of them is written, in that order.
pub type Sequence = (Place, Vec<Span>);

/// Edits move spans but never past one another, so sequences are compared by the ranks of theirs.
fn first_reordered(
    old: &Program,
    new: &Program,
    sequences: fn(&Graph) -> Vec<Sequence>,
) -> Option<Place> {
    let [old, new] = [old, new].map(|program| {
        let mut all: Vec<Sequence> = program.graphs.iter().flat_map(sequences).collect();
        all.sort_by_key(|(place, _)| place.span);
        all
    });
    let ranks = |spans: &[Span]| {
        let mut ranks: Vec<usize> = (0..spans.len()).collect();
        ranks.sort_by_key(|&at| spans[at]);
        ranks
    };
    old.into_iter().zip(new).find(|(old, new)| ranks(&old.1) != ranks(&new.1)).map(|(old, _)| old.0)
}

fn firings(graph: &Graph) -> Vec<Sequence> {
    let mut by_signal: FxHashMap<_, Vec<&Place>> = FxHashMap::default();
    for (node, trigger) in graph.triggers() {
        by_signal.entry(&trigger.signal).or_default().push(&graph.model[node].place);
    }
    let sequence = |places: Vec<&Place>| {
        let first = places.iter().copied().min_by_key(|place| place.span)?;
        Some((first.clone(), places.iter().map(|place| place.span).collect()))
    };
    by_signal.into_values().filter_map(sequence).collect()
}
