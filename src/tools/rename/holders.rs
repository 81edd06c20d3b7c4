//! Tells apart the variables of one name that unrelated components declare.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;

use super::survey::{Survey, refusal};
use crate::base::{Access, Id, Report, Symbol, SymbolKind, Use};

/// Of the `uses` of an object's variable, those on objects that have it from `declaration`.
pub fn sharing<'s>(
    declaration: &Use,
    uses: Vec<&'s Use>,
    survey: &Survey,
) -> Result<Vec<&'s Use>, Report> {
    let holder = |used: &Use| survey.symbols.holders.get(&used.span);
    let Some(component) = holder(declaration) else { return Ok(uses) };
    let group = group_of(component, &uses.iter().filter_map(|used| holder(used)).collect(), survey);
    let is_in_group = |used: &&Use| holder(used).is_some_and(|holder| group.contains(holder));
    if uses.iter().filter(|used| used.access == Access::Declare).all(is_in_group) {
        return Ok(uses);
    }
    let Some(unknown) = uses.iter().find(|used| holder(used).is_none()) else {
        return Ok(uses.into_iter().filter(is_in_group).collect());
    };
    let lines = [
        "this may be the variable of another component",
        "which object it is read from is known only while the game runs",
        "leave out `--in` to rename the variable in every component",
    ];
    Err(refusal(unknown.span, &lines, &survey.sources))
}

/// `first`, the kinds that list it, those of their components that are among `users`, and so on.
fn group_of(first: &Symbol, users: &BTreeSet<&Symbol>, survey: &Survey) -> BTreeSet<Symbol> {
    let (kinds, graphs) = (&survey.game.catalog().kinds, &survey.game.program(false).graphs);
    let mut links = UnionFind::new(graphs.len() + kinds.len());
    let mut members = Vec::new();
    for (id, kind) in kinds.iter() {
        let position = graphs.len() + id.index();
        members.push((position, SymbolKind::Kind.named(kinds.name(id))));
        for id in &kind.components {
            let component = SymbolKind::Component.named(&graphs[id.index()].name);
            if users.contains(&component) {
                links.union(position, id.index());
                members.push((id.index(), component));
            }
        }
    }
    let start = members.iter().find(|(_, member)| member == first).map(|(position, _)| *position);
    members.retain(|(position, _)| start.is_some_and(|start| links.equiv(start, *position)));
    members.into_iter().map(|(_, member)| member).chain([first.clone()]).collect()
}
