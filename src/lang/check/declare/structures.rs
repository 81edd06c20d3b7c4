//! The `structures`. Each is a group of variables that a component can use, and a type.

use std::sync::Arc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::fields::{self, Field};
use super::{Context, saved};
use crate::base::words::{listed, quoted};
use crate::base::{List, Names, Structure, StructureField, Type};
use crate::content::format::{Declaration, Named, Spanned};
use crate::lang::check::names::check_variable;
use crate::world::Catalog;

/// The key of a structure that is no field, but what saves call the structure.
pub const SAVED_AS: &str = "$saved_as";

/// Gives the variables that each one adds to an object.
pub fn declare(catalog: &mut Catalog, context: &mut Context) -> Names<usize, Arc<[Field]>> {
    let written = context.game.structures.sorted();
    let position =
        |name: &str| written.binary_search_by(|(known, _)| known.as_str().cmp(name)).ok();
    let mut holds = DiGraph::<(), ()>::new();
    written.iter().for_each(|_| _ = holds.add_node(()));
    for (holder, (_, fields)) in written.iter().enumerate() {
        for ty in fields.iter().filter_map(|(_, Declaration(json))| json.get("type")?.as_text()) {
            _ = Type::parse_with(ty, &mut |name, _| {
                holds.add_edge(NodeIndex::new(holder), NodeIndex::new(position(name)?), ());
                Some(Type::Any)
            });
        }
    }
    let mut groups = vec![Arc::default(); written.len()];
    // Each comes after those that it holds.
    for mut cycle in kosaraju_scc(&holds) {
        cycle.sort_unstable();
        let names = || cycle.iter().map(|node| written[node.index()].0.as_str());
        let is_cycle = cycle.len() > 1 || holds.contains_edge(cycle[0], cycle[0]);
        if is_cycle {
            let first = &written[cycle[0].index()].0;
            let error = context
                .diagnostics
                .error(first.span, format!("the structure {} holds itself", quoted(first)));
            error.help("refer to another one by its index in a list, or by its key in a map");
            error.notes.extend(
                (cycle.len() > 1).then(|| format!("it goes round through {}", listed(names()))),
            );
            context.diagnostics.lose(names());
        }
        for node in &cycle {
            let (name, fields) = written[node.index()];
            groups[node.index()] = structure(name, fields, is_cycle, catalog, context);
        }
    }
    let mut by_name = Names::default();
    written.iter().zip(groups).for_each(|((name, _), group)| _ = by_name.add(name, group));
    by_name
}

fn structure(
    name: &Spanned<String>,
    written: &Named<Declaration>,
    holds_itself: bool,
    catalog: &mut Catalog,
    context: &mut Context,
) -> Arc<[Field]> {
    check_variable(name, context.diagnostics);
    if written.0.is_empty() && context.diagnostics.has_lost_names() {
        context.diagnostics.lose([name.as_str()]);
        return Arc::default();
    }
    let entries =
        Vec::from_iter(written.sorted().into_iter().filter(|(key, _)| key.value != SAVED_AS));
    let variables = fields::declare(&entries, &format!("{}.", name.value), catalog, context);
    if holds_itself || Type::is_built_in(name) {
        return variables;
    }
    let (diagnostics, mut saved_names) = (&mut *context.diagnostics, Names::<usize, ()>::default());
    let field =
        |((name, Declaration(json)), variable): (&&(Spanned<String>, Declaration), &Field)| {
            let saved_as = saved::text(json.get("saved_as"), diagnostics);
            saved::add(&mut saved_names, (), name, saved_as, diagnostics);
            let (saved_as, ty, start) = (
                saved_as.map_or(name.as_str(), |it| it.0).into(),
                variable.ty.clone(),
                variable.start.clone(),
            );
            StructureField { name: name.as_str().into(), saved_as, ty, start }
        };
    let fields = entries.iter().zip(&*variables).map(field).collect();
    let saved_as = saved::text(written.get(SAVED_AS).map(|Declaration(json)| json), diagnostics);
    let structure = Arc::new(Structure::new(
        name.as_str().into(),
        saved_as.map_or(name.as_str(), |it| it.0).into(),
        fields,
    ));
    let ty = Type::Structure(Arc::clone(&structure));
    // A group of variables is no value, so only its use as one can pass these limits.
    if ty.depth() <= List::MAX_DEPTH && ty.empty().weight() <= catalog.limits.bytes {
        let whole = catalog.fields.add(name, ty);
        catalog.members.insert(whole, variables.iter().map(|field| field.id).collect());
        saved::add(
            &mut catalog.saved.structures,
            Arc::clone(&structure),
            name,
            saved_as,
            diagnostics,
        );
        catalog.structures.add(name, structure);
    } else if structure.fields.iter().any(|field| field.ty.is_keyed()) {
        let what = if ty.depth() > List::MAX_DEPTH {
            format!("nests more than {} deep", List::MAX_DEPTH)
        } else {
            "takes more than `limits.bytes`".into()
        };
        diagnostics.error(name.span, format!("the structure {} {what}", quoted(name)));
        diagnostics.lose([name.as_str()]);
    }
    variables
}
