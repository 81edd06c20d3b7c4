//! Variables that nothing uses, and those that components disagree about.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::Mentions;
use super::{CheckedGame, Unit};
use crate::base::words::{quoted, shortened};
use crate::base::{Diagnostics, FieldId, GlobalId, Id, Lint, LocalId, Namespace, SymbolKind, Text};
use crate::content::format::Spanned;
use crate::lang::check::{Graph, Member, Operation};

/// The variables that some graphs read or set.
#[derive(Default)]
struct Uses {
    globals: FxHashSet<GlobalId>,
    /// Of whichever object has them.
    fields: FxHashSet<FieldId>,
    /// By graph: of its own object, as a component declares them itself.
    own_fields: FxHashSet<(usize, FieldId)>,
    locals: FxHashSet<(usize, LocalId)>,
    /// The structures that are used as values, which carry all their fields.
    structures: BTreeSet<Text>,
}

impl Uses {
    fn add(&mut self, id: usize, graph: &Graph, declared: &FxHashSet<FieldId>) {
        for vertex in graph.model.node_indices() {
            graph.model[vertex].ty.add_structures(&mut self.structures);
            let is_of_self = || graph.is_this(graph.inputs(vertex)[0]);
            match *graph.operation(vertex) {
                Operation::Global(global) => _ = self.globals.insert(global),
                Operation::Local(local) => _ = self.locals.insert((id, local)),
                Operation::Own(field, _) => _ = self.own_fields.insert((id, field)),
                Operation::Field(field) if declared.contains(&field) && is_of_self() => {
                    self.own_fields.insert((id, field));
                }
                Operation::Field(field) => _ = self.fields.insert(field),
                Operation::Create(ref members, _) => {
                    self.fields.extend(members.iter().filter_map(|member| match member {
                        Member::Field(field) => Some(field),
                        Member::Property(_) => None,
                    }));
                }
                _ => {}
            }
        }
    }

    /// The components of one object share a variable, so one's use of it counts for all.
    fn share(&mut self, checked: &CheckedGame) {
        let mut shared = FxHashSet::default();
        for (_, kind) in checked.scope.catalog.kinds.iter() {
            let declared = || {
                kind.components.iter().flat_map(|id| {
                    checked.units[id.index()].interface.fields().map(|field| (id.index(), field.id))
                })
            };
            let used: FxHashSet<FieldId> =
                declared().filter(|own| self.own_fields.contains(own)).map(|own| own.1).collect();
            shared.extend(declared().filter(|(_, field)| used.contains(field)));
        }
        self.own_fields.extend(shared);
    }
}

pub fn unused(checked: &CheckedGame, mentions: &Mentions, diagnostics: &mut Diagnostics) {
    use SymbolKind::{Field, Global, Input, Instance, Local, Shared, Structure};
    let (game, catalog) = (checked.game, checked.scope.catalog);
    let mut uses = Uses::default();
    for (id, unit) in checked.units.iter().enumerate() {
        let shared = unit.file.shared.keys();
        let declared = shared.filter_map(|name| catalog.fields.find(&format!("@{}", name.value)));
        uses.add(id, unit.graph, &declared.collect());
    }
    for (id, graph) in (checked.units.len()..).zip(checked.followers) {
        uses.add(id, graph, &FxHashSet::default());
    }
    uses.share(checked);

    let mut warn = |name: &Spanned<String>, what: &str, among: Namespace| {
        let symbol = among.named(name);
        if !mentions.has(&symbol) {
            let message = format!("the {what} {} is never used", quoted(name));
            let help = format!("use it as {}, or remove it", quoted(&symbol.written()));
            diagnostics.warn(Lint::UnusedVariable, name.span, message).help(help);
        }
    };
    let is_watched = |unit: &Unit| !unit.file.allow.contains(&Lint::UnusedVariable);
    for (id, unit) in checked.units.iter().enumerate().filter(|(_, unit)| is_watched(unit)) {
        let file = unit.file;
        let inputs = file.inputs.keys().map(|name| (name, Input));
        for (name, kind) in inputs.chain(file.locals.keys().map(|name| (name, Local))) {
            if unit.graph.locals.find(name).is_some_and(|local| !uses.locals.contains(&(id, local)))
            {
                warn(name, kind.noun(), kind.of(file.symbol()));
            }
        }
        let is_unused =
            |field| !uses.fields.contains(&field) && !uses.own_fields.contains(&(id, field));
        // A component that never runs has drawn a warning already.
        for (names, at, kind) in [(&file.shared, "@", Shared), (&file.instance, "", Instance)] {
            for name in names.keys().filter(|_| !unit.kinds.is_empty()) {
                if catalog.fields.find(&format!("{at}{}", name.value)).is_some_and(is_unused) {
                    warn(name, "variable", kind.into());
                }
            }
        }
    }
    if game.allow.contains(&Lint::UnusedVariable) {
        return;
    }
    for name in game.variables.keys() {
        if catalog.globals.find(name).is_some_and(|global| !uses.globals.contains(&global)) {
            warn(name, "game variable", Global.into());
        }
    }
    uses.fields.extend(uses.own_fields.iter().map(|(_, field)| field));
    let columns =
        catalog.tables.iter().flat_map(|(_, table)| table.columns.iter().map(|(_, ty)| ty));
    catalog
        .globals
        .iter()
        .map(|(_, slot)| &slot.ty)
        .chain(columns)
        .for_each(|ty| ty.add_structures(&mut uses.structures));
    for (structure, fields) in
        game.structures.iter().filter(|(name, _)| !uses.structures.contains(name.as_str()))
    {
        for name in fields.keys() {
            let field = catalog.fields.find(&format!("{}.{}", structure.value, name.value));
            if field.is_some_and(|field| !uses.fields.contains(&field)) {
                warn(name, "variable", Field.of(Structure.named(structure)));
            }
        }
    }
}

pub fn conflicting_starts(checked: &CheckedGame, diagnostics: &mut Diagnostics) {
    const LINT: Lint = Lint::ConflictingStart;
    let (catalog, sources) = (checked.scope.catalog, checked.scope.sources);
    let mut warned = FxHashSet::default();
    for (kind, entry) in checked.game.objects.sorted() {
        let Some(components) = catalog.kinds.get(kind).map(|kind| &kind.components) else {
            continue;
        };
        let shared = entry.shared.keys().map(|name| format!("@{}", name.value));
        let settled = shared.chain(entry.instance.keys().map(|name| name.value.clone()));
        let settled: FxHashSet<_> = settled.filter_map(|name| catalog.fields.find(&name)).collect();
        let mut firsts = FxHashMap::default();
        for unit in components.iter().map(|id| &checked.units[id.index()]) {
            for field in unit.interface.fields() {
                let (first, giver) = *firsts.entry(field.id).or_insert((field, unit));
                let allowed = [&checked.game.allow, &unit.file.allow, &giver.file.allow];
                if first.span == field.span
                    || field.start_span.is_none()
                    || first.start == field.start
                    || settled.contains(&field.id)
                    || allowed.iter().any(|allow| allow.contains(&LINT))
                    || !warned.insert(field.span)
                {
                    continue;
                }
                let name = catalog.fields.name(field.id);
                let section = if name.starts_with('@') { "shared" } else { "instance" };
                let [name, kind, giver] =
                    [name.trim_start_matches('@'), kind, &giver.graph.name].map(quoted);
                let message =
                    format!("two components of {kind} give {name} different start values");
                let written = first.start_span.map(|span| shortened(sources.text(span), 40));
                let start = written.map_or("empty".into(), |written| format!("as {written}"));
                let place = sources.locate(first.span);
                diagnostics
                    .warn(LINT, field.span, message)
                    .note(format!("{giver} is listed first, so it starts {start}, as at {place}"))
                    .help(format!(
                        "they share it: rename one, make them agree, or set it in the object's `{section}`"
                    ));
            }
        }
    }
}
